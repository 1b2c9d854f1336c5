"""Land use from polygons, from WorldCover and from the built-in globe, seen in what is placed."""

import json

import numpy as np
from osgeo import gdal, gdal_array

from made import box
from map_features import FeatureCase, feature, sections
from support import Frame, thalweg

FOREST, SHRUB, GRASS, FARM, TOWN, PARK, DESERT, ICE, TUNDRA = 1, 2, 3, 4, 5, 7, 8, 9, 11


def globe_use(area):
    """That of the cell under the area's centre."""
    found = sections(area)
    columns, rows = found["GGRD"].records[0, 32:].view("u4")
    west, north, east_step, south_step = found["GGRD"].records[0, :32].view("f8")
    longitude, latitude = found["AREA"].records[0, 16:32].view("f8")
    cells = found["GLOB"].records.reshape(rows, columns, 4)
    return cells[int((north - latitude) / south_step), int((longitude - west) / east_step), 3]


class LandCase(FeatureCase):
    def placed(self, area, x, y, radius):
        """The positions of the buildings, and of the trees."""
        path = self.folder / "placed.csv"
        thalweg("place", area.path, "--xy", "--around", f"{x},{y}", "--radius", f"{radius}m",
                "-o", path)
        rows = np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True, dtype=None,
                                           encoding="utf-8", usecols=("kind", "x_m", "y_m")))
        return [np.column_stack([rows["x_m"], rows["y_m"]])[rows["kind"] == kind]
                if len(rows) else [] for kind in ("building", "tree")]

    def parcel(self, *corners, **cells):
        ring = [*box(*corners), box(*corners)[0]]
        return feature("Polygon", [self.frame.degrees(ring)], **cells)


class Given(LandCase):
    def test_the_smaller_parcel_wins_whatever_the_order_and_the_water_is_the_same(self):
        cover = self.shapefile("uses.shp",
                               self.parcel(9700, 9700, 10300, 10300, landuse="forest"),
                               self.parcel(9000, 9000, 11000, 11000, landuse="residential"),
                               self.parcel(-9e5, -9e5, 9e5, 9e5, landuse="sand"),
                               self.parcel(9000, 9000, 9500, 9500, landuse="military"))
        area, plain = self.bake("--cover", cover), self.bake("--no-globe", name="plain")
        self.assertEqual(list(sections(area)["PRCL"].records.view("u4")[:, 2]),
                         [DESERT, TOWN, FOREST])
        buildings, trees = self.placed(area, 10000, 10000, 1500)
        out = np.abs(buildings - 10000).max(axis=1)
        self.assertGreater(len(out), 1000)
        self.assertTrue(300 < out.min() and out.max() < 1000, (out.min(), out.max()))
        out = np.abs(trees - 10000).max(axis=1)
        self.assertGreater((out < 300).sum(), 600 * 600 / 200)
        self.assertLess(out.max(), 1003)  # A street tree may stand across the line.
        for tag in "PNTS", "DIST", "SURF":
            self.assertEqual(sections(area)[tag].records.tobytes(),
                             sections(plain)[tag].records.tobytes())

    def test_corines_codes_are_known_and_a_file_with_no_classes_is_warned_of(self):
        codes = {"112": TOWN, "141": PARK, "231": GRASS, "211": FARM, "312": FOREST, "323": SHRUB,
                 "335": ICE, "331": DESERT}
        corine = self.shapefile("clc.shp", *(self.parcel(0, 0, 900 - 9 * i, 900, Code_18=code)
                                             for i, code in enumerate([*codes, "512"])))
        area = self.bake("--cover", corine)
        self.assertEqual(list(sections(area)["PRCL"].records.view("u4")[:, 2]), [*codes.values()])
        for cells in {"name": "Home"}, {"landuse": "moon"}:
            other = self.shapefile(f"{len(str(cells))}.shp", self.parcel(0, 0, 900, 900, **cells))
            self.assertIn("column named landuse", self.bake("--cover", other).stderr)

    def raster(self, name, classes):
        gdal.Translate(str(self.folder / name), gdal_array.OpenArray(np.array(classes, "u1")),
                       options="-a_srs EPSG:4326 -a_ullr 100.6 13.6 100.7 13.5 -outsize 600 600")
        return self.folder / name

    def test_worldcover_lies_where_it_says_and_other_numbers_are_refused(self):
        area = self.bake("--cover", self.raster("cover.tif", [[10, 50], [60, 80]]), "--no-globe")
        counts = [[len(things) for things in self.placed(area, *self.frame.metres([at])[0], 300)]
                  for at in [(100.625, 13.575), (100.675, 13.575), (100.625, 13.525)]]
        (wood_houses, wood_trees), (town_houses, _), bare = counts
        self.assertEqual((wood_houses, bare), (0, [0, 0]))
        self.assertGreater(wood_trees, 1500)
        self.assertGreater(town_houses, 100)
        self.assert_refused(["--cover", self.raster("other.tif", [[1, 2], [3, 10]])], "Renumber")


class Globe(LandCase):
    def test_well_known_places_have_their_kind_of_land(self):
        for place, use in {(25, 20): DESERT, (-4, -64): FOREST, (62.3, -163.5): TUNDRA,
                           (73, -40): ICE, (42, -93.5): FARM, (67.5, 179.99): TUNDRA}.items():
            self.frame = Frame(*place)
            self.assertEqual(globe_use(self.bake()), use, place)

    def test_a_desert_is_empty_but_for_its_rivers_banks(self):
        self.frame = Frame(25, 20)
        area = self.bake()
        self.assertEqual([len(things) for things in self.placed(area, 20000, 0, 2000)], [0, 0])
        self.assertGreater(len(self.placed(area, -2000, 15000, 1500)[1]), 100)
        self.assertGreater(len(self.placed(self.bake("--no-globe"), 20000, 0, 2000)[1]), 100)

    def test_its_cities_stand_and_are_credited_unless_towns_are_given(self):
        self.frame = Frame(48.86, 2.35)  # Paris
        own = self.write("towns.csv", "lat,lon,population\n49.2,2.9,500\n")
        for flags, has_city in ([], True), (["--towns", own], False), (["--no-globe"], False):
            area = self.bake(*flags)
            credits = json.loads(thalweg("info", area.path, "--json").stdout)["credits"]
            self.assertEqual(len(self.placed(area, 0, 0, 600)[0]) > 400, has_city, flags)
            self.assertEqual("GeoNames" in credits, has_city)
