"""trace on heights with the faults of measured ones: noise, dams, level lakes, borders and seas."""

import json

import numpy as np
from osgeo import gdal

from support import Case, thalweg

SIDE, CELL_M = 96, 30
X, Y = np.meshgrid(*[(np.arange(SIDE) - (SIDE - 1) / 2) * CELL_M * way for way in (1, -1)])
AWAY = np.hypot(X, Y)
MIDDLE, SOUTH, CORNER = (0, 0), (0, -1300), (1400, 1400)


def noise(low, high):
    return np.random.default_rng(1).uniform(low, high, X.shape)


def dammed_gorge():
    return 500 + 0.03 * Y + 0.6 * abs(X) + 25 * (abs(Y + 300) < 40) * (abs(X) < 40)


def hydro_flattened():
    """A lake at 400 m in a funnel, with an outlet to the south."""
    ground = 400 + 0.1 * np.maximum(AWAY - 450, 0)
    return np.where((abs(X) < 40) & (Y < -450), 400 + 0.02 * (Y + 450), ground)


class Traced(Case):
    def trace(self, heights, *flags):
        path, self.area = self.folder / "heights.tif", self.folder / "area"
        file = gdal.GetDriverByName("GTiff").Create(str(path), *heights.shape[::-1], 1,
                                                    gdal.GDT_Float32)
        file.SetGeoTransform((0, CELL_M, 0, 0, 0, -CELL_M))
        file.GetRasterBand(1).WriteArray(heights)
        del file
        self.words = ["trace", "--dem", path, "--backend", "cpu", "-o", self.area, *flags]
        result = thalweg(*self.words, "--json")
        self.warnings = result.stderr
        return json.loads(result.stdout)

    def at(self, place):
        answer = thalweg("query", self.area, "--xy", "--json", "{},{}".format(*place))
        return json.loads(answer.stdout)

    def assert_water(self, place, kind, level_m, within_m=0.01):
        self.assertEqual(self.at(place)["kind"], kind)
        self.assert_close(self.at(place)["level_m"], level_m, within_m)


class Depressions(Traced):
    def test_noise_is_breached_unless_the_heights_are_exact(self):
        plain = np.round(100 + 0.004 * Y + noise(-3, 3))
        report = self.trace(plain)
        self.assertEqual(report["lakes"], 0)
        self.assertGreater(report["breached"], 20)
        self.assertIn("--exact-heights", thalweg(*self.words).stdout)
        exact = self.trace(plain, "--exact-heights")
        self.assertEqual((exact["lakes"], exact["breached"]), (report["breached"], 0))

    def test_a_bowl_stands_out_from_noise(self):
        bowl = 100 + 0.004 * Y - 25 * np.maximum(1 - (AWAY / 500) ** 2, 0)
        for rough_m in 0, 1.5:
            self.assertEqual(self.trace(bowl + noise(-rough_m, rough_m))["lakes"], 1)
            self.assert_water(MIDDLE, "lake", 98, 0.1 + rough_m)

    def test_a_dam_in_a_gorge_is_cut_through_along_the_floor(self):
        self.assertEqual(self.trace(dammed_gorge(), "--exact-heights")["lakes"], 1)
        self.assertEqual(self.trace(dammed_gorge())["lakes"], 0)
        for y in 200, 0, -200, -600:
            floor = min((self.at((x, y)) for x in (-15, 0, 15)), key=lambda at: at["bank_m"])
            self.assertLess(floor["bank_m"], 8)

    def test_a_wide_valley_behind_a_gorge_is_breached_on_a_noisy_map(self):
        floor = 500 + 0.01 * Y + 0.02 * abs(X) + noise(-2, 2)
        across = np.maximum(1 - abs(Y - 500) / 300, 0) * 60
        basin = np.maximum(1 - abs(Y - 800) / 600, 0) * np.maximum(abs(X) - 900, 0)
        for wall_slope, lakes in (0.02, 0), (0, 1):
            ground = floor + basin + np.maximum(Y - 1100, 0) + across * (1 + wall_slope * abs(X))
            self.assertEqual(self.trace(ground)["lakes"], lakes)

    def test_an_embankment_is_breached_but_a_broad_dam_is_not(self):
        valley = 500 + 0.01 * Y + 0.05 * abs(X)
        for half_m, lakes in (40, 0), (400, 1):
            dam = 507 - 12 * (abs(Y + 315) / half_m) ** 2
            self.assertEqual(self.trace(np.maximum(valley, dam))["lakes"], lakes)


class LevelSurfaces(Traced):
    def outflow(self):
        thalweg("export", self.area, "--to", "waterways", "-o", self.folder / "table.json")
        table = json.loads((self.folder / "table.json").read_text())
        return [reach for reach in table["reaches"] if reach["from"]["kind"] == "lake"]

    def test_one_with_banks_is_a_lake(self):
        self.assertEqual(self.trace(hydro_flattened())["lakes"], 1)
        self.assert_water(MIDDLE, "lake", 400)
        self.assertEqual([self.at((x, 0))["kind"] for x in (420, 490)], ["lake", "land"])
        self.assertEqual(len(self.outflow()), 1)
        for flags in ["--exact-heights"], ["--lake-area", 70]:
            self.assertEqual(self.trace(hydro_flattened(), *flags)["lakes"], 0)

    def test_it_keeps_its_level_behind_a_dam(self):
        self.trace(hydro_flattened() + 12 * ((abs(X) < 40) & (abs(Y + 600) < 40)))
        self.assert_water(MIDDLE, "lake", 400)
        self.assertEqual(len(self.outflow()), 1)

    def test_a_crater_lake_has_no_outlet(self):
        self.trace(np.minimum(400 + 0.6 * np.maximum(AWAY - 600, 0), 800 - 0.3 * AWAY))
        self.assert_water(MIDDLE, "lake", 400)
        self.assertEqual(self.outflow(), [])

    def test_the_ripples_of_resampling_are_part_of_it(self):
        ground = np.float32(hydro_flattened())
        source = gdal.GetDriverByName("MEM").Create("", SIDE, SIDE, 1, gdal.GDT_Float32)
        source.GetRasterBand(1).WriteArray(ground)
        fine = gdal.Translate("", source, format="MEM", width=3 * SIDE, height=3 * SIDE,
                              resampleAlg="lanczos").ReadAsArray()
        self.assertEqual(self.trace(np.round(fine * 256) / 256)["lakes"], 1)
        for x in 0, 3 * 400:
            self.assert_water((x, 0), "lake", 400)

    def test_plateaus_plains_and_terraces_are_land(self):
        for ground in (np.minimum(500 - 0.1 * AWAY, 460), np.maximum(500 - 0.1 * AWAY, 460),
                       np.round(100 + 0.002 * Y + 0.002 * abs(X))):
            self.assertEqual(self.trace(ground)["lakes"], 0)


class Edges(Traced):
    SLOPE = 0.08 * (Y + 600) + 0.01 * abs(X)

    def test_a_sea_is_noticed_and_each_flag_overrules_it(self):
        for floor, level_m in (self.SLOPE, 0), (noise(-0.5, 0.5), 1), (np.nan, 0):
            ground = np.where(self.SLOPE > 0, self.SLOPE, floor)
            self.trace(ground)
            self.assert_water(SOUTH, "sea", level_m)
            self.assertRegex(self.warnings, "--sea-level or --no-sea")
            self.trace(ground, "--sea-level", 3)
            self.assert_water(SOUTH, "sea", 3)
            self.assertEqual((self.trace(ground, "--no-sea")["mouths"], self.warnings), ([], ""))

    def test_a_level_sea_under_0_keeps_its_level(self):
        self.trace(np.maximum(self.SLOPE, -28))
        self.assert_water(SOUTH, "sea", -28)

    def test_a_polder_is_only_warned_of(self):
        self.assertEqual(self.trace(self.SLOPE / 15)["mouths"], [])
        self.assertIn("--sea-level", self.warnings)
        self.assertTrue(self.trace(self.SLOPE / 15, "--sea-level", 0)["mouths"])

    def test_land_that_begins_near_0_is_no_sea(self):
        ground = self.SLOPE - self.SLOPE.min() + 0.2
        self.assertEqual((self.trace(ground)["mouths"], self.warnings), ([], ""))

    def test_a_border_is_no_data(self):
        for fill in 0, -999:
            ground = np.where(np.maximum(abs(X), abs(Y)) > 1250, fill, 700 + self.SLOPE)
            self.assertEqual(self.trace(ground)["mouths"], [])
            self.assertIsNone(self.at(CORNER).get("ground_m"))
            self.assertRegex(self.warnings, f"of {fill}, .*--nodata")
            self.trace(ground, "--nodata", fill)
            self.assertEqual((self.at(CORNER).get("ground_m"), self.warnings), (None, ""))

    def test_a_border_of_0_can_be_called_a_sea(self):
        self.trace(np.where(AWAY > 1250, 0, 700 + self.SLOPE), "--sea-level", 0)
        self.assert_water(CORNER, "sea", 0)
