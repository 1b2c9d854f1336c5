"""Towns and roads on land that is generated or traced, read back through `place`."""

import csv

import numpy as np
from osgeo import gdal

from map_features import collection, feature, stored
from support import Case, Frame, thalweg

CENTER = (45, 10)


class Made:
    """As much of an Area as `stored` needs."""

    def __init__(self, path, *words):
        self.path = path
        thalweg(*words, "--backend", "cpu", "-o", path)

    def things(self, x, y, radius, kinds):
        table = self.path.with_suffix(".csv")
        thalweg("place", self.path, "--xy", "--around", f"{x},{y}", "--radius", radius, "--kinds",
                kinds, "-o", table)
        with open(table) as rows:
            return list(csv.DictReader(rows))


class Settled(Case):
    def valley(self, *flags):
        """A river runs south along x = 0, on a floor 1.6 km wide between slopes of 1 in 2."""
        x, y = np.meshgrid(*[np.linspace(-2985, 2985, 200)] * 2)
        heights = 100 - 0.01 * y + 0.02 * abs(x) + 0.5 * np.maximum(abs(x) - 800, 0)
        path = self.folder / "valley.tif"
        raster = gdal.GetDriverByName("GTiff").Create(str(path), 200, 200, 1, gdal.GDT_Float32)
        raster.SetProjection(f"+proj=tmerc +lat_0={CENTER[0]} +lon_0={CENTER[1]} +datum=WGS84")
        raster.SetGeoTransform((-3000, 30, 0, 3000, 0, -30))
        raster.GetRasterBand(1).WriteArray(heights)
        raster = None
        return Made(self.folder / "a.thalweg", "trace", "--dem", path, "--stream-area", 1, *flags)

    def paths(self, *flags):
        return Made(self.folder / "a.thalweg", "generate", "paths", "--size", "20km",
                    "--resolution", 128, "--sources", 5, *flags)

    def test_traced_land_is_wild_unless_it_is_given_people(self):
        kinds = {row["kind"] for row in self.valley().things(0, 0, 900, "building,road,field,tree")}
        self.assertEqual(kinds, {"tree"})

    def test_towns_are_founded_on_the_floor_by_the_river(self):
        land = self.valley("--population", 12000)
        towns = stored(land, "TOWN")
        self.assertGreater(len(towns), 1)
        self.assert_close(towns["population"].sum(), 12000, len(towns))
        self.assert_close(towns["population"][0], 2 * towns["population"][1], 2)
        self.assertLess(abs(towns["at"][:, 0]).max(), 800)
        x, y = towns["at"][0]
        self.assertTrue(abs(x) < 100 and y < -1000)
        kinds = [row["kind"] for row in land.things(x, y, 500, "building,road")]
        self.assertTrue(kinds.count("building") > 300 and "road" in kinds)
        self.assertEqual(land.things(2000, 0, 900, "building,road,field"), [])

    def test_traced_land_takes_real_towns_and_roads(self):
        frame = Frame(*CENTER)
        (lon, lat), *line = frame.degrees([(300, 1000), (-500, 0), (500, 0)]).tolist()
        (self.folder / "towns.csv").write_text(f"lat,lon,population\n{lat},{lon},5000\n")
        (self.folder / "roads.geojson").write_text(
            collection(feature("LineString", line, highway="primary")))
        land = self.valley("--towns", self.folder / "towns.csv",
                           "--roads", self.folder / "roads.geojson")
        self.assert_close(stored(land, "TOWN")["at"], [(300, 1000)], 1)
        self.assertGreater(len(land.things(300, 1000, 400, "building")), 100)
        spans = land.things(0, 0, 50, "bridge")
        self.assertTrue(spans and all(span["given"] == "1" for span in spans))
        self.assertIn("Roads: ", thalweg("info", land.path).stdout)

    def test_land_off_the_earth_takes_towns_in_metres(self):
        (self.folder / "towns.csv").write_text("x,y,population\n1500,-2500,9000\n")
        towns = stored(self.paths("--towns", self.folder / "towns.csv"), "TOWN")
        self.assertEqual([(*town["at"], town["population"]) for town in towns],
                         [(1500, -2500, 9000)])

    def test_what_makes_no_sense_is_refused(self):
        (self.folder / "a.geojson").write_text(collection(feature("Point", (1, 1))))
        (self.folder / "degrees.csv").write_text("lat,lon\n1,1\n")
        land = ["generate", "fan", "-o", self.folder / "a.thalweg"]
        self.assert_fails([*land, "--population", -1], "--population", status=2)
        self.assert_fails([*land, "--roads", self.folder / "a.geojson"], "--roads", status=2)
        self.assert_fails([*land, "--towns", self.folder / "a.geojson"], "CSV with x and y")
        self.assert_fails([*land, "--towns", self.folder / "degrees.csv"], "x and y")
        self.assert_fails(["generate", "fan", "--population", 9, "-o", self.folder / "a.txt"],
                          ".thalweg", status=2)
