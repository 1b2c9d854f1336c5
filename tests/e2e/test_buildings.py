"""--buildings, and the buildings, bridges, railways and paths of --osm."""

import csv
import gzip
import json

import numpy as np
from osgeo import gdal, ogr

from extracts import Extract
from made import Reach, box
from map_features import buildings, sections, stored
from saved import SavedCase, collection, feature
from support import Area, real_data, thalweg

FLAT, PITCHED = 1, 2


def lot(index, side=20):
    """The corners of one of a row of plots, west of the river."""
    return -900, 50 * index, -900 + side, 50 * index + side


def size_of(ring):
    x, y = (ring - ring[0]).T
    return abs(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2


def outline_of(building):
    """The areas of its walls and courtyards, and its height."""
    return [round(size_of(ring)) for ring in building.rings], round(building.height_m, 1)


class TownCase(SavedCase):
    """4 km, with a river 100 m wide down the middle."""

    def words(self, *flags):
        rivers = self.rivers([Reach(1, [(0, 5e3), (0, -5e3)], (100 / 13.9) ** 2, endorheic=1)])
        return ["--rivers", rivers, "--no-sea", "--resolution", 64, "--backend", "cpu",
                "--threads", 1, *flags]

    def town(self, *flags):
        return Area(self.new_path(".thalweg"), "--center", self.frame.center, "--size", "4km",
                    *self.words(*flags))

    def ring(self, corners):
        return self.frame.degrees([*corners, corners[0]]).tolist()

    def footprint(self, corners, **cells):
        return feature("Polygon", [self.ring(box(*corners))], cells)

    def credits(self, area):
        return json.loads(thalweg("info", area.path, "--json").stdout)["credits"]


class Footprints(TownCase):
    def test_each_dataset_gives_its_heights(self):
        overture = {"version": 1, "sources": "", "subtype": "civic"}
        datasets = [
            [({"height": 7.5, "confidence": 0.9}, 7.5), ({"height": -1, "confidence": -1}, 0)],
            [({**overture, "height": 31, "num_floors": 2}, 31),
             ({**overture, "num_floors": 4, "roof_shape": "flat", "is_underground": False}, 12),
             ({**overture, "is_underground": True}, None), ({**overture, "class": "roof"}, None)],
            [({"osm_id": "1", "fclass": "building", "type": "church"}, 0),
             ({"osm_id": "2", "fclass": "building", "type": "roof"}, None)],
            [({"HEIGHT_M": "40 ft", "type": "non-residential"}, 12.2), ({"Floors": "2"}, 7.5),
             ({"HEIGHT_M": "9,5"}, 9.5), ({"HEIGHT_M": "NA"}, 0), ({"HEIGHT_M": "tall"}, 0),
             ({"HEIGHT_M": "9999"}, 0)],
        ]
        flags, expected, index = [], [], 0
        for cases in datasets:
            features = [self.footprint(lot(index + i), **case[0]) for i, case in enumerate(cases)]
            expected += [([400], height) for _, height in cases if height is not None]
            index += len(cases)
            flags += ["--buildings", self.write(collection(features))]
        area = self.town(*flags)
        self.assertEqual(list(map(outline_of, buildings(area))), expected)
        self.assertEqual(area.report["buildings"],
                         {"kept": 11, "with_height": 6, "set_back": 0, "in_water": 0,
                          "repeated": 0})
        self.assertRegex(area.stderr, r"^thalweg: warning: 2 of the heights in [^\n]*\n$")
        self.assertIn("Buildings: Overture Maps Foundation, and © OpenStreetMap contributors, ODbL",
                      self.credits(area))

    def test_microsofts_gzipped_lines(self):
        lines = "".join(json.dumps(self.footprint(lot(i), height=5.0 + i)) + "\n" for i in range(2))
        area = self.town("--buildings", self.write(gzip.compress(lines.encode()), ".csv.gz"))
        self.assertEqual(list(map(outline_of, buildings(area))), [([400], 5), ([400], 6)])

    def test_courtyards_stay_with_their_walls_in_any_format(self):
        parts = [[box(500, 0, 600, 100), box(510, 10, 540, 40), box(550, 50, 590, 90)],
                 [box(560, 60, 570, 70)], [box(600, 0, 620, 100), box(605, 5, 615, 10)]]
        path = self.write(collection([feature(
            "MultiPolygon", [list(map(self.ring, part)) for part in parts], {"height": 9})]))
        shapefile = self.new_path(".shp")
        gdal.VectorTranslate(str(shapefile), str(path))
        for name in path, shapefile:
            self.assertEqual(sorted(map(outline_of, buildings(self.town("--buildings", name)))),
                             [([100], 9), ([2000, 50], 9), ([10000, 1600, 900], 9)])

    def test_none_touches_water_or_the_edge(self):
        dry = [(51, 0, 70, 20), (-70, 0, -51, 20), (1201, 500, 1220, 520)]
        wet = [(48, 100, 70, 120), (-10, 200, 10, 220), (-80, 300, 80, 310),  # the river
               (1100, 500, 1120, 520), (1198, 600, 1220, 620), (900, -600, 1100, -400)]
        ponds = self.polygons([box(1000, 400, 1200, 700)], [box(990, -510, 1010, -490)])
        path = self.write(collection(list(map(self.footprint, [*wet, (1990, 0, 2010, 20), *dry]))))
        area = self.town("--buildings", path, "--lakes", ponds)
        self.assert_close([[*b.rings[0].min(axis=0), *b.rings[0].max(axis=0)]
                           for b in buildings(area)], dry, 0.01)
        self.assertEqual(area.report["buildings"]["in_water"], len(wet))

    def test_walls_on_the_bank_are_set_back_and_a_courtyard_may_have_a_pond(self):
        ponds = self.polygons([box(1000, 400, 1200, 700)], [box(990, -510, 1010, -490)])
        cloister = [box(900, -600, 1100, -400), box(950, -550, 1050, -450)]
        path = self.write(collection([
            self.footprint((1200, 500, 1220, 520)), self.footprint((49, 0, 70, 20)),
            feature("Polygon", [self.ring(box(1100, 380, 1120, 400.3)[::-1])], {}),
            feature("Polygon", list(map(self.ring, cloister)), {})]))
        area = self.town("--buildings", path, "--lakes", ponds)
        self.assert_close([[*b.rings[0].min(axis=0), *b.rings[0].max(axis=0)]
                           for b in buildings(area)],
                          [(1200.05, 500, 1220, 520), (50.5, 0, 70, 20), (1100, 380, 1120, 399.8),
                           (900, -600, 1100, -400)], 0.01)
        self.assertEqual(area.report["buildings"]["set_back"], 3)
        placed = self.folder / "placed.csv"
        thalweg("place", area.path, "--xy", "--around", "0,0", "--kinds", "building", "-o", placed)
        self.assertEqual([row["given"] for row in csv.DictReader(placed.read_text().splitlines())]
                         .count("1"), 4)

    def test_the_first_file_wins_where_two_have_a_building(self):
        made = Extract(self.frame)
        ell = [(500, 0), (540, 0), (540, 5), (505, 5), (505, 40), (500, 40)]
        made.way([*ell, ell[0]], building="yes", height=1)
        made.area(-899, 1, -879, 21, building="yes", height=2)
        made.area(-880, 50, -860, 70, building="yes", height=3)  # next door
        made.area(515, 15, 530, 30, building="yes", height=4)  # in the crook of the L
        given = self.write(collection([feature("Polygon", [self.ring(ell)], {"height": 10}),
                                       *(self.footprint(lot(i), height=11 + i) for i in (0, 1))]))
        area = self.town("--osm", self.write(made.xml(), ".osm"), "--buildings", given)
        self.assertEqual([b.height_m for b in buildings(area)], [10, 11, 12, 3, 4])
        self.assertEqual(area.report["buildings"]["repeated"], 2)

    def test_lines_are_refused(self):
        self.assert_fails(["bake", "--center", self.frame.center, "-o", self.folder / "no.thalweg",
                           *self.words("--buildings", self.rivers([Reach(1, [(0, 0), (9, 9)])]))],
                          "buildings must be polygons")

    def test_a_world_notices_a_changed_height_and_refuses_to_lose_buildings(self):
        path = self.write(collection([self.footprint(lot(0), height=8)]))
        world = ["world", "-o", self.folder / "world", "--size", "100km", "--bbox",
                 "46.99,74.99,47.01,75.01", *self.words()]

        def baked_count():
            done = thalweg(*world, "--buildings", path, "--json")
            return json.loads(done.stdout)["areas"]["baked"]
        self.assertGreater(baked_count(), 0)
        self.assertEqual(baked_count(), 0)
        path.write_text(collection([self.footprint(lot(0), height=9)]))
        self.assertGreater(baked_count(), 0)
        self.assert_fails(world, "would lose", "buildings", f"--buildings {path.name}", status=2)


class Extracts(TownCase):
    def test_buildings_have_their_outlines_heights_and_roofs(self):
        made = Extract(self.frame)
        made.multipolygon([made.way([(500, 0), (560, 0), (560, 60)]),
                           made.way([(500, 0), (500, 60), (560, 60)]), made.area(600, 0, 610, 10)],
                          [made.area(520, 20, 540, 40)], building="palace", height="20 m")
        cases = [({"height": "12.5", "building__levels": 9}, 12.5, 0), ({"height": "30'"}, 9.1, 0),
                 ({"building__levels": 3, "roof__shape": "gabled"}, 12, PITCHED),
                 ({"building__levels": 3, "roof__shape": "flat"}, 9, FLAT),
                 ({"height": "high"}, 0, 0)]
        for i, (tags, _, _) in enumerate(cases):
            made.area(*lot(i), building="house", **tags)
        for i, tags in enumerate([{"building": "no"}, {"building": "roof"}, {"amenity": "school"},
                                  {"building": "yes", "location": "underground"}]):
            made.area(*lot(10 + i), **tags)
        area = self.town("--osm", self.write(made.xml(), ".osm"))
        self.assertCountEqual([(*outline_of(b), b.roof) for b in buildings(area)],
                              [([3600, 400], 20, 0), ([100], 20, 0),
                               *(([400], height, roof) for _, height, roof in cases)])
        self.assertEqual(area.stderr, "")
        self.assertIn("Buildings: © OpenStreetMap contributors, ODbL", self.credits(area))

    def test_roads_railways_and_paths_with_their_bridges(self):
        street, railway, path = range(3)
        cases = [({"highway": "primary", "bridge": "viaduct"}, (street, 14, 1)),
                 ({"highway": "primary", "bridge": "no", "lanes": 2}, (street, 7.5, 0)),
                 ({"highway": "motorway", "oneway": "yes"}, (street, 13, 0)),
                 ({"highway": "residential", "width": "4 m", "lanes": 2}, (street, 4, 0)),
                 ({"highway": "primary", "tunnel": "yes"}, None),
                 ({"railway": "rail", "bridge": "yes"}, (railway, 4, 1)),
                 ({"railway": "disused", "bridge": "yes"}, (railway, 4, 1)),
                 ({"railway": "disused"}, None), ({"railway": "tram"}, None),
                 ({"railway": "subway", "tunnel": "yes"}, None), ({"railway": "platform"}, None),
                 ({"highway": "footway", "bridge": "yes"}, (path, 2, 1)),
                 ({"highway": "footway", "footway": "sidewalk"}, None)]
        made = Extract(self.frame)
        for i, (tags, _) in enumerate(cases):
            made.way([(-100, 100 * i), (100, 100 * i)], **tags)
        area = self.town("--osm", self.write(made.xml(), ".osm"))
        found = {round(road["from"][1] / 100): (road["sort"], road["width_m"], road["is_bridge"])
                 for tag in ("ROAD", "TRCK") for road in stored(area, tag)}
        self.assertEqual(found, {i: case[1] for i, case in enumerate(cases) if case[1]})
        self.assertEqual(set(stored(area, "ROAD")["sort"]), {street})  # all that old readers see
        self.assertEqual(area.report["roads"], {"streets_m": 800, "railways_m": 400, "paths_m": 200,
                                                "bridges_m": 800})


class Traced(TownCase):
    def heights(self, on_earth=True):
        """A valley 4 km by 2, with its stream down the middle."""
        x, y = np.meshgrid(np.arange(-1975, 2000, 50), np.arange(975, -1000, -50))
        path = self.new_path(".tif")
        raster = gdal.GetDriverByName("GTiff").Create(str(path), 80, 40, 1, gdal.GDT_Float32)
        raster.SetGeoTransform((-2000, 50, 0, 1000, 0, -50))
        if on_earth:
            raster.SetSpatialRef(self.frame.system)
        raster.WriteArray(200 + 0.1 * abs(x) + 0.02 * y)
        return path

    def trace(self, *flags):
        area = Area.__new__(Area)
        area.path = self.new_path(".thalweg")
        done = thalweg("trace", "--dem", self.heights(), "--backend", "cpu", "-o", area.path,
                       "--json", *flags)
        area.report = json.loads(done.stdout)
        return area

    def test_an_extract_gives_all_but_its_water(self):
        made = Extract(self.frame)
        made.area(1800, 800, 1820, 830, building="yes", height=6)
        made.area(-300, -510, 300, -500, building="yes")
        made.area(1800, 1200, 1820, 1230, building="yes")
        made.area(-1500, 0, -1000, 500, natural="water")
        made.area(500, 0, 900, 500, landuse="forest")
        made.way([(1000, 0), (1000, 3000)], highway="primary")
        made.node((1000, 500), place="village")
        wild, area = self.trace(), self.trace("--osm", self.write(made.xml(), ".osm"))
        self.assert_close(buildings(area)[0].rings[0].min(axis=0), (1800, 800), 0.5)
        self.assertEqual((len(buildings(area)), area.report["buildings"]["in_water"]), (1, 1))
        self.assert_close(area.report["roads"]["streets_m"], 1000, 1)
        before, after = sections(wild), sections(area)
        self.assertEqual(after["DIST"].records.tobytes(), before["DIST"].records.tobytes())
        self.assertLessEqual({"TOWN", "PRCL", "GLOB"}, after.keys() - before.keys())
        self.assertNotEqual(after["CLIM"].records.tobytes(), before["CLIM"].records.tobytes())
        self.assertRegex(self.credits(area), "(?s)Heights: .*Buildings: © OpenStreetMap")

    def test_heights_with_no_place_take_no_buildings(self):
        path = self.write(collection([self.footprint(lot(0))]))
        self.assert_fails(["trace", "--dem", self.heights(on_earth=False), "--buildings", path,
                           "-o", self.folder / "no.thalweg"], "no place on Earth", status=2)


class RealTowns(TownCase):
    def test_real_porto_has_the_buildings_that_gdal_finds(self):
        path = real_data("porto/porto.osm.pbf")
        area = Area(self.new_path(".thalweg"), "--osm", path, "--center", "41.14,-8.61", "--size",
                    "12km", "--resolution", 256, "--backend", "cpu")
        theirs = gdal.VectorTranslate(
            "", str(path), format="Memory", layers=["multipolygons"], dstSRS=area.frame.system,
            where="building IS NOT NULL AND building NOT IN ('no', 'roof')")
        shapes = [ogr.ForceToMultiPolygon(f.geometry()) for f in theirs.GetLayer()]
        ours = buildings(area)
        self.assert_close(len(ours) / sum(shape.GetGeometryCount() for shape in shapes), 1, 0.01)
        floor_m2 = sum(size_of(b.rings[0]) - sum(map(size_of, b.rings[1:])) for b in ours)
        self.assert_close(floor_m2 / sum(shape.Area() for shape in shapes), 1, 0.01)
        self.assertGreater(area.banks(stored(area, "BLPT")["at"][::5]).min(), -0.01)
        self.assertEqual(area.stderr, "")
