"""What --water and --osm take for water: polygons by their tags, masks, and clipped extracts."""

import gzip
import json

import numpy as np
from osgeo import gdal, osr

from extracts import Extract
from made import Reach, box, densified
from saved import SavedCase, collection, feature, zipped
from support import Area, Frame, thalweg


class SurveyCase(SavedCase):
    size = "12km"

    def surveyed(self, *flags):
        return Area(self.new_path(".thalweg"), "--center", self.frame.center, "--size", self.size,
                    "--resolution", 256, "--backend", "cpu", "--threads", 1, *flags)

    def assert_wet(self, area, places):
        """Each place is True for water of any kind, or names the kind."""
        kinds = area.kinds(places)
        self.assertEqual({at: kind if isinstance(places[at], str) else kind != "land"
                          for at, kind in zip(places, kinds)}, places)

    def assert_refuses(self, flag, path, *mentions):
        self.assert_fails(["bake", flag, path, "--center", self.frame.center, "-o",
                           self.folder / "no.thalweg"], path.name, *mentions)

    def credits(self, area):
        return json.loads(thalweg("info", area.path, "--json").stdout)["credits"]


class Polygons(SurveyCase):
    def test_each_dataset_gives_its_water_and_nothing_else(self):
        datasets = [
            [({"natural": "water"}, True), ({"natural": "water", "water": "pond"}, True),
             ({"waterway": "riverbank"}, True), ({"natural": "wetland"}, False),
             ({"natural": "water", "leisure": "swimming_pool"}, False),
             ({"natural": "water", "amenity": "fountain"}, False), ({"natural": "bay"}, False),
             ({"natural": "water", "covered": "yes"}, False),
             ({"natural": "water", "location": "underground"}, False)],
            [({"osm_id": 1, "fclass": kind}, wet) for kind, wet in
             (("reservoir", True), ("dock", True), ("wetland", False), ("glacier", False))],
            [({"subtype": subtype, "class": kind, "sources": ""}, wet) for subtype, kind, wet in
             (("reservoir", "basin", True), ("human_made", "swimming_pool", False))],
            [({"COMID": 1, "FTYPE": kind}, wet) for kind, wet in
             (("StreamRiver", True), ("LakePond", True), ("SwampMarsh", False))],
            [({"type": kind}, wet) for kind, wet in (("See", True), ("park", False))],
        ]
        flags, places = [], {}
        for y, cases in zip(range(-4000, 5000, 2000), datasets):
            features = []
            for x, (cells, wet) in zip(range(-4000, 5000, 1000), cases):
                ring = self.frame.degrees(box(x - 200, y - 200, x + 200, y + 200)).tolist()
                features.append(feature("Polygon", [[*ring, ring[0]]], cells))
                places[x, y] = wet
            flags += ["--water", self.write(collection(features))]
        area = self.surveyed(*flags)
        self.assert_wet(area, places)
        wet_count = sum(places.values())
        self.assertEqual(area.report["surveyed"], {"polygons": wet_count, "repaired": 0,
                                                   "left_out": len(places) - wet_count})
        self.assertIn("Water: © OpenStreetMap contributors, ODbL", self.credits(area))

    def test_a_polygon_that_crosses_itself_is_repaired_and_counted(self):
        bow_tie = [(-2e3, -1e3), (2e3, 1.1e3), (2e3, -1e3), (-2e3, 1e3)]
        area = self.surveyed("--water", self.polygons([bow_tie], [box(0, 3e3, 500, 3500)]))
        self.assert_wet(area, {(-1500, 0): True, (1500, 0): True, (0, 700): False})
        self.assertEqual(area.report["surveyed"], {"polygons": 2, "repaired": 1, "left_out": 0})


class Masks(SurveyCase):
    CELL_M, HALF_M = 25, 5000

    def grid(self):
        x = np.arange(-self.HALF_M, self.HALF_M, self.CELL_M) + self.CELL_M / 2
        return np.meshgrid(x, -x)

    def raster(self, name, values, nodata=None, west=-HALF_M):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        made = gdal.GetDriverByName("GTiff").Create(str(path), *values.shape[::-1])
        made.SetGeoTransform([west, self.CELL_M, 0, self.HALF_M, 0, -self.CELL_M])
        made.SetSpatialRef(self.frame.system)
        made.GetRasterBand(1).WriteArray(values)
        if nodata is not None:
            made.GetRasterBand(1).SetNoDataValue(nodata)
        return path

    def test_every_legend_gives_the_same_lake_with_no_seam_between_tiles(self):
        radius = np.hypot(*self.grid())
        wet = (radius < 3000) & (radius > 1000)
        tiles = [self.raster("tiles/west.tif", wet[:, :190] * 1, nodata=0),
                 self.raster("tiles/east.tif", wet[:, 190:] * 255, west=190 * 25 - self.HALF_M)]
        cover = np.where(wet, 80, np.where(radius < 1000, 90, 10))
        in_degrees = self.folder / "degrees.tif"
        gdal.Warp(str(in_degrees), str(self.raster("cover.tif", cover, 0)),
                  dstSRS=osr.SRS_WKT_WGS84_LAT_LONG, xRes=2e-4, yRes=1.5e-4)
        turns = np.linspace(0, 2 * np.pi, 60)
        way = np.column_stack([np.cos(turns), np.sin(turns)])
        for path, error_m in ((tiles[0].parent, 9), (in_degrees, 22)):
            area = self.surveyed("--water", path)
            self.assertEqual(area.report["surveyed"]["polygons"], 1)
            banks = area.banks([*way * 3000, *way * 1000])
            self.assert_close(banks, 0, error_m)
            self.assertLess(abs(banks.mean()), 2)
            self.assert_wet(area, {(-250, 2000): "lake", (0, 0): "land"})

    def test_copernicus_classes_name_the_waters_and_leave_no_land_between(self):
        x, y = self.grid()
        classes = np.select([y < -3000, np.hypot(x, y - 2000) < 800, abs(x) < 100], [1, 2, 3])
        self.raster("tile/Copernicus_DSM_COG_10_N47_00_E075_00_DEM.tif", (x + y).astype(int) % 200)
        path = self.raster("tile/Copernicus_DSM_COG_10_N47_00_E075_00_WBM.tif", classes)
        area = self.surveyed("--water", path.parent)
        self.assert_wet(area, {(0, -1000): "river", (400, 2000): "lake", (3000, -4000): "sea",
                               (2000, 0): "land",
                               **{(60, y): True for y in range(-3100, 3000, 10)}})
        self.assertIn("Water: produced using Copernicus", self.credits(area))

    def test_a_mask_replaces_the_coast_but_not_where_it_has_no_data(self):
        self.frame = Frame(-30, -20)
        x, y = self.grid()
        area = self.surveyed("--water", self.raster(
            "island.tif", np.select([np.hypot(x, y) < 1000, x > 3000], [0, 255], 1), nodata=255))
        self.assert_wet(area, {(0, 0): "land", **{(x, 0): "sea" for x in range(1100, 5900, 10)}})

    def test_heights_are_no_mask(self):
        x, y = self.grid()
        self.assert_refuses("--water", self.raster("dem.tif", np.hypot(x, y) // 40), "no mask")


class Extracts(SurveyCase):
    def clipped(self):
        """A river with an island crosses it, and the sea lies to the south."""
        made = Extract(self.frame)
        banks = [made.way(densified([(-9e3, y), (9e3, y)], 300)) for y in (2000, 2400)]
        made.multipolygon([*banks, 998, 999], [made.area(0, 2100, 600, 2300)],
                          natural="water", water="river")
        made.way([(-3900, 2200), (-500, 2200), (0, 2050), (600, 2050), (3900, 2200)],
                 waterway="river")
        made.way(densified([(-9e3, -2000), (0, -2500)], 300), natural="coastline")
        made.way(densified([(0, -2500), (9e3, -2000)], 300), natural="coastline")
        made.area(1000, -3500, 1500, -3000, natural="coastline", place="islet")
        made.way([(-3000, 0), (-3000, -2600)], waterway="canal", width=30)
        made.multipolygon([made.area(1000, 0, 2000, 1000, natural="water")],
                          [made.area(1400, 400, 1600, 600)])
        made.multipolygon([997], [made.area(-1000, 0, -500, 500)], natural="water")
        made.way([(-2000, 1000), (-1500, 1000)], highway="residential")
        made.area(3000, 0, 3300, 300, landuse="basin")
        return made.xml(half_side=4000)

    def test_a_clip_keeps_its_river_its_coast_and_its_canals(self):
        area = self.surveyed("--osm", self.write(gzip.compress(self.clipped().encode()), ".osm.gz"))
        self.assert_wet(area, {
            (-3950, 2350): "river", (3950, 2350): "river", (300, 2200): "land", (0, 3000): "land",
            (0, -2400): "land", (0, -2600): "sea", (3950, -3950): "sea", (1200, -3200): "land",
            (0, -4100): "land", (-3000, -1000): "river", (1200, 500): "lake", (1500, 500): "land",
            (-700, 200): "land"})
        self.assertEqual((area.report["surveyed"]["repaired"], area.stderr), (1, ""))
        self.assertIn("Water: © OpenStreetMap contributors, ODbL", self.credits(area))

    def test_a_lake_that_fills_most_of_a_clip_is_told_from_its_town(self):
        made = Extract(self.frame)
        made.multipolygon([made.way(densified([(2e3, -9e3), (2e3, 9e3)], 300)), 999],
                          natural="water")
        made.way([(3000, -500), (3000, 500)], highway="residential")
        area = self.surveyed("--osm", zipped(self.new_path(".zip"), {"map.osm": made.xml(4000)}))
        self.assert_wet(area, {(-3900, 3900): True, (1900, 0): True, (2100, 0): False})

    def test_its_lines_leave_other_rivers_linked_by_their_ids(self):
        rivers = self.rivers([Reach(1, [(5e3, 9e3), (5e3, 0)], 50, 2),
                              Reach(2, [(5e3, 0), (5e3, -9e3)], 50, endorheic=1)])
        area = self.surveyed("--osm", self.write(self.clipped(), ".osm"), "--rivers", rivers,
                             "--no-sea")
        self.assertEqual((area.report["irregular"]["linked_by_ends"], area.stderr), (2, ""))
        self.assert_wet(area, {(5e3, -1000): "river", (-3000, -1000): "river", (0, -2600): "land"})

    def test_missing_columns_are_warned_of_only_where_they_may_have_done_harm(self):
        extract = self.write(self.clipped(), ".osm")

        def warnings(end_y):
            lines = self.features([Reach(1, [(3500, 1000), (3500, end_y)], 50)],
                                  without=("ENDORHEIC", "NEXT_DOWN"))
            return self.surveyed("--osm", extract, "--rivers", self.write(collection(lines))).stderr
        self.assertEqual(warnings(-2600), "")
        self.assertIn("no ENDORHEIC", warnings(-1500))

    def test_what_is_no_whole_extract_is_refused(self):
        self.assert_refuses("--osm", self.write(self.clipped()[:3000], ".osm"), "cut short")
        self.assert_refuses("--osm", self.polygons([box(0, 0, 9, 9)]), "--water")

    def test_a_world_notices_a_changed_survey_and_refuses_to_lose_it(self):
        path = self.write(self.clipped(), ".osm")
        rivers = self.rivers([Reach(1, [(5e3, 3e3), (5e3, 0)], 50, endorheic=1)])
        world = ["world", "-o", self.folder / "world", "--size", "100km", "--resolution", 64,
                 "--bbox", "46.99,74.99,47.01,75.01", "--backend", "cpu", "--rivers", rivers]

        def baked_count():
            return json.loads(thalweg(*world, "--osm", path, "--json").stdout)["areas"]["baked"]
        self.assertGreater(baked_count(), 0)
        self.assertEqual(baked_count(), 0)
        path.write_text(self.clipped().replace('v="basin"', 'v="reservoir"'))
        self.assertGreater(baked_count(), 0)
        self.assert_fails(world, "would lose", "surveyed rivers", f"--osm {path.name}", status=2)
