"""bake --dem, on valleys whose floors are known, with lines that were drawn beside them."""

import unittest

import numpy as np
from osgeo import gdal

from made import COLUMNS, MadeCase, Reach, box, cut_into_reaches, random_basin
from measure import POINT, distances_to_line, length, read_section, show, turns_degrees
from support import Area, Case, Frame, real_data

CELL_M = 100
LAKE = np.dtype([("id", "<i8"), ("area", "<f8"), ("level", "<f4"), ("depth", "<f4"),
                 ("rest", "<u4", 4)])
LINK = np.dtype([("from", "<u4"), ("to", "<u4")])


def winding(y):
    """The x of a valley that runs south."""
    return 600 * np.sin(y / 1200)


def floor(y):
    return 200 + 0.004 * y


def valley(x, y):
    return floor(y) + 0.08 * np.abs(x - winding(y))


def along_valley(aside=0.0, north=9e3, south=-9e3):
    y = np.linspace(north, south, 181)
    return np.column_stack([winding(y) + aside, y])


def points_of(area):
    return read_section(area.path, b"PNTS", POINT)


def crossings(points):
    """How many pairs of segments cross, ends aside."""
    joined = points["reach"][:-1] == points["reach"][1:]
    a, b = points["at"][:-1][joined], points["at"][1:][joined]
    order = np.argsort(a[:, 0])
    a, b = a[order], b[order]
    ends = np.searchsorted(a[:, 0], a[:, 0] + 2 * length(b - a).max())
    i = np.repeat(np.arange(len(a)), ends - np.arange(len(a)))
    k = np.concatenate([np.arange(first, end) for first, end in enumerate(ends)])

    def straddles(one, other):
        sides = [np.cross(b[one] - a[one], end[other] - a[one]) for end in (a, b)]
        return sides[0] * sides[1] < 0

    return np.sum(straddles(i, k) & straddles(k, i))


def heights_at(path, degrees):
    """Between the four cells round each point."""
    file = gdal.Open(str(path))
    cells, to_cell = file.ReadAsArray(), gdal.InvGeoTransform(file.GetGeoTransform())
    cells[cells == file.GetRasterBand(1).GetNoDataValue()] = np.nan
    x, y = (degrees * (to_cell[1], to_cell[5]) + (to_cell[0], to_cell[3]) - 0.5).T
    return sum(cells[y.astype(int) + j, x.astype(int) + i]
               * (1 - abs(x % 1 - i)) * (1 - abs(y % 1 - j)) for i in (0, 1) for j in (0, 1))


class DrapedCase(MadeCase):
    def heights(self, ground, half=14e3, cell=CELL_M, placed=True):
        x = np.arange(-half + cell / 2, half, cell)
        values = ground(*np.meshgrid(x, -x))
        path = self.new_path(".tif")
        file = gdal.GetDriverByName("GTiff").Create(str(path), len(x), len(x), 1, gdal.GDT_Float32)
        file.SetGeoTransform((-half, cell, 0, half, 0, -cell))
        if placed:
            file.SetSpatialRef(self.frame.system)
        file.GetRasterBand(1).WriteArray(values)
        file.FlushCache()
        return path

    def drape(self, reaches, ground, *flags):
        sea = [] if "--sea" in flags else ["--no-sea"]
        return self.bake(reaches, "--dem", self.heights(ground), "--smooth", 100, *sea, *flags,
                         size="24km", resolution=128)

    def assert_on_floor(self, points):
        x, y = points["at"].T
        self.assertLess(np.abs(x - winding(y)).max(), CELL_M)


class Lines(DrapedCase):
    def test_a_line_beside_its_valley_ends_on_the_floor(self):
        for aside in 1000, -1900:
            area = self.drape(cut_into_reaches(along_valley(aside), 1, [30, 40, 50]), valley)
            points = points_of(area)
            self.assert_on_floor(points)
            self.assertGreater(np.ptp(points["at"][:, 1]), 16e3)
            self.assert_close(points["height"], floor(points["at"][:, 1]), 5)
            self.assertTrue((np.diff(points["height"]) <= 0).all())
            self.assert_close(points["depth"], 0.27 * points["discharge"] ** 0.39, 1e-4)
            # A stair turns by 45 degrees, and a bend as tight as the river is wide by 32.
            self.assertLess(turns_degrees(points["at"][points["reach"] == 1]).max(), 20)
            moved = distances_to_line(points["at"], along_valley(aside))
            report = area.report["terrain"]["moved_m"]
            self.assert_close([report["mean"], report["max"]], [moved.mean(), moved.max()], 40)
            self.assertEqual(area.stderr, "")
            self.assertEqual(set(area.kinds(along_valley()[20:-20])) - {"land"}, {"river"})

    def test_a_straight_line_finds_the_bends(self):
        self.assert_on_floor(points_of(self.drape([Reach(1, [(900, 9e3), (900, -9e3)], 30)],
                                                  valley)))

    def test_the_corridor_bounds_the_move(self):
        for corridor in 0, 500:
            area = self.drape([Reach(1, along_valley(1500), 30)], valley, "--corridor", corridor)
            moved = distances_to_line(points_of(area)["at"], along_valley(1500))
            self.assert_close(moved.max(), corridor, 30)

    def test_a_junction_moves_to_where_the_valleys_meet(self):
        def forked(x, y):
            side = floor(0) + 0.01 * np.abs(x) + 0.08 * np.hypot(y, np.minimum(x, 0))
            return np.minimum(valley(x, y), side)

        shift = np.array([-1100, 1200])
        main = along_valley() + shift
        area = self.drape([Reach(1, main[:91], 60, 2), Reach(2, main[90:], 90),
                           Reach(3, [shift + (9e3, 0), main[90]], 30, 2)], forked)
        points = points_of(area)
        upper, lower, side = (points[points["discharge"] == q] for q in (60, 90, 30))
        for key in "at", "height":
            self.assert_close([upper[-1][key], side[-1][key]], [lower[0][key]] * 2, 0)
        self.assertLess(length(lower[0]["at"]), 2.5 * CELL_M)
        self.assertLess(np.abs(side["at"][side["at"][:, 0] > 400, 1]).max(), CELL_M)
        self.assert_on_floor(lower)
        self.assertEqual((crossings(points), area.report["terrain"]["falls"]), (0, 0))

    def test_meanders_on_a_plain_stay(self):
        t = np.linspace(0, 8 * np.pi, 400)
        heading = 1.9 * np.sin(t)
        line = np.cumsum(80 * np.column_stack([np.sin(heading), -np.cos(heading)]), 0) + (0, 5e3)
        for noise, within in (0, 5), (1, 2 * CELL_M):
            def plain(x, y, noise=noise):
                return 50 + 0.0005 * y + np.random.default_rng(1).normal(0, noise, x.shape)

            reaches = [Reach(1, line[:201], 30, 2), Reach(2, line[200:], 60),
                       Reach(3, [line[200] + (-6e3, 0), line[200]], 25, 2)]
            drawn = points_of(self.drape(reaches, plain, "--corridor", 0))
            points = points_of(self.drape(reaches, plain))
            for reach in range(3):
                before, after = (p["at"][p["reach"] == reach] for p in (drawn, points))
                self.assertLess(distances_to_line(before, after).max(), within)

    def test_a_river_keeps_out_of_a_deeper_valley_beyond_a_ridge(self):
        def two(x, y):
            return np.minimum(valley(x, y), valley(x - 1700, y) - 50)

        self.assert_on_floor(points_of(self.drape([Reach(1, along_valley(200), 30)], two)))

    def test_two_rivers_in_one_valley_stay_apart(self):
        points = points_of(self.drape([Reach(1, along_valley(700), 90),
                                       Reach(2, along_valley(-700), 30)], valley))
        self.assert_on_floor(points[points["discharge"] == 90])
        self.assertEqual(crossings(points), 0)

    def test_a_branch_still_leaves_its_river(self):
        main = along_valley(1200)
        rivers = self.rivers([Reach(1, main[:91], 90), Reach(2, main[90:], 60),
                              Reach(3, [main[90], (9e3, -9e3)], 30)],
                             columns={"DIS_AV_CMS": COLUMNS["DIS_AV_CMS"]})
        points = points_of(Area(self.folder / "area", "--rivers", rivers, "--center",
                                self.frame.center, "--size", "24km", "--resolution", 128,
                                "--no-sea", "--dem", self.heights(valley)))
        river, branch = (points[points["discharge"] == q][0] for q in (60, 30))
        self.assert_close([*branch["at"], branch["height"]], [*river["at"], river["height"]], 0)

    def test_rough_ground_gives_sound_rivers_at_any_thread_count(self):
        dice = np.random.default_rng(3)
        waves = dice.normal(0, 1e-3, (30, 2))

        def rough(x, y):
            return 400 + 0.004 * y + sum(12 * np.sin(a * x + b * y + 9e3 * a) for a, b in waves)

        heights = self.heights(rough, half=60e3, cell=400)
        areas = [self.bake(random_basin(1), "--dem", heights, "--no-sea", "--threads", threads,
                           size="100km", resolution=128) for threads in (1, 3)]
        self.assertEqual(areas[0].path.read_bytes(), areas[1].path.read_bytes())
        points = points_of(areas[0])
        self.assertGreater(areas[0].report["terrain"]["moved_m"]["mean"], 200)
        self.assertEqual(crossings(points), 0)


class Heights(DrapedCase):
    def test_pits_dams_and_noise_leave_the_surface_alone(self):
        def flawed(x, y):
            noise = np.random.default_rng(1).normal(0, 1, x.shape)
            return valley(x, y) + noise - 40 * (abs(y - 5e3) < 100) + 40 * (abs(y + 3e3) < 600)

        area = self.drape([Reach(1, along_valley(), 30)], flawed)
        points = points_of(area)
        self.assert_close(points["height"], floor(points["at"][:, 1]), 6)
        self.assert_close(area.report["terrain"]["cut_m"]["max"], 42, 6)

    def test_a_cliff_makes_a_fall(self):
        area = self.drape([Reach(1, along_valley(800), 30)],
                          lambda x, y: valley(x, y) + 150 * (y > 0))
        self.assertEqual(area.report["terrain"]["falls"], 1)
        points = points_of(area)
        self.assert_on_floor(points[np.abs(points["at"][:, 1]) > 600])
        self.assertLess(distances_to_line(points["at"], along_valley()).max(), 3 * CELL_M)
        points = points[np.abs(points["at"][:, 1]) > 200]
        y = points["at"][:, 1]
        self.assert_close(points["height"], floor(y) + 150 * (y > 0), 6)

    def test_a_mouth_reaches_the_sea_at_its_level(self):
        area = self.drape([Reach(1, along_valley(1000, south=-6e3), 30)],
                          lambda x, y: np.where(y < -8e3, -30, valley(x, y) - floor(-8e3) + 5),
                          "--sea", self.polygons([box(-9e4, -9e4, 9e4, -8e3)]))
        points = points_of(area)
        self.assertTrue(area.report["mouths"][0]["reaches_sea"])
        self.assertEqual(area.kinds([points[-1]["at"]]), ["sea"])
        self.assertEqual((points[-1]["height"], points[-1]["blend"]), (0, 1))
        self.assert_on_floor(points[points["at"][:, 1] > -7500])
        self.assertEqual(area.report["terrain"]["falls"], 0)

    def test_a_lake_has_one_level_and_so_have_its_rivers(self):
        def flooded(x, y):
            return np.where((abs(x) < 2e3) & (abs(y) < 2e3), floor(-2e3) + 3, valley(x, y))

        lakes = self.polygons([box(-2e3, -2e3, 2e3, 2e3), box(1e3, 1e3, 1500, 1500)],
                              [box(6e3, 6e3, 7e3, 7e3)])
        area = self.drape([Reach(1, along_valley(600), 90),
                           Reach(2, [(-9e3, 0), (-1500, 0)], 30, endorheic=1)],
                          flooded, "--lakes", lakes)
        large, small = np.sort(read_section(area.path, b"LAKE", LAKE), order="level")
        self.assert_close(large["level"], floor(-2e3) + 3, 0.01)
        self.assert_close(large["area"], 15.75e6, 1e4)
        self.assert_close(small["level"], valley(6e3, 6.5e3), 25)
        points = points_of(area)
        inside = points[np.abs(points["at"]).max(axis=1) < 2e3]
        self.assertEqual(set(inside["reach"]), {0, 1})
        self.assert_close(inside["height"], large["level"], 0)
        self.assertEqual(len(read_section(area.path, b"INFL", LINK)), 1)

    def test_without_heights_a_line_stays_and_the_user_is_told(self):
        def holed(x, y):
            return np.where((y > 6e3) | (abs(y + 2e3) < 2e3), np.nan, valley(x, y))

        area = self.drape([Reach(1, along_valley(300), 30)], holed)
        self.assertIn("has no heights under", area.stderr)
        self.assert_close(area.report["terrain"]["without_heights_m"], 7.5e3, 500)
        points = points_of(area)
        y = points["at"][:, 1]
        bare = (y > 7.2e3) | (abs(y + 2e3) < 800)
        self.assertLess(distances_to_line(points["at"][bare], along_valley(300)).max(), 10)
        self.assert_close(points["height"][y < 5.8e3], floor(y[y < 5.8e3]), 8)
        (level,) = set(points["height"][y > 7.2e3])
        self.assertTrue(floor(6e3) <= level <= floor(6e3) + 0.08 * 300)
        # The ground is stretched over the void, and comes down to the river.
        across = np.column_stack([np.arange(-6e3, 6e3, 100), np.full(120, -2e3)])
        ground = np.array([answer["ground_m"] for answer in area.ask(across)], float)
        self.assert_close(ground, valley(*across.T), 120)
        self.assert_close(ground.min(), floor(-2e3), 12)

    def test_a_river_off_the_heights_stays_under_a_tributary_that_is_on_them(self):
        def cornered(x, y):
            return np.select([y > 7e3, x > 2e3], [500, 100 + 0.002 * x], np.nan)

        points = points_of(self.drape([Reach(1, [(0, 9e3), (0, 0)], 60, 2),
                                       Reach(2, [(0, 0), (0, -9e3)], 90),
                                       Reach(3, [(9e3, 0), (0, 0)], 30, 2)], cornered))
        side = points[(points["discharge"] == 30) & (points["at"][:, 0] > 2e3)]
        self.assert_close(side["height"], 100 + 0.002 * side["at"][:, 0], 2)


class Refusals(DrapedCase):
    def words(self, *flags):
        return ["bake", "--rivers", self.rivers([Reach(1, along_valley(), 30)]), "--center",
                self.frame.center, "--size", "24km", "-o", self.folder / "area", *flags]

    def test_heights_that_are_elsewhere_or_nowhere(self):
        nowhere = self.heights(valley, placed=False)
        self.assert_fails(self.words("--dem", nowhere), nowhere, "no place on Earth")
        for self.frame in Frame(40, 70), Frame(-47, -105):
            elsewhere = self.heights(valley)
            del self.frame
            self.assert_fails(self.words("--dem", elsewhere), elsewhere, "no heights in the area")
        self.assert_fails(self.words("--dem", "absent.tif"), "absent.tif")
        self.assertFalse((self.folder / "area").exists())

    def test_wrong_usage(self):
        self.assert_fails(self.words("--corridor", "1km"), "--corridor needs --dem", status=2)
        self.assert_fails(self.words("--dem", "a.tif", "--corridor", "11km"), "--corridor",
                          status=2)
        self.assert_fails(["world", "--rivers", "a", "-o", self.folder / "w", "--corridor", "1km"],
                          "--corridor needs --dem", status=2)


class Liechtenstein(Case):
    def drape(self, *flags):
        return Area(self.folder / "area", "--center", "47.15,9.53", "--size", "20km",
                    "--rivers", real_data("liechtenstein/liechtenstein.osm.pbf"),
                    "--dem", real_data("liechtenstein/srtm1.tif"), "--resolution", 256,
                    *flags).report

    def test_surveyed_streams_lie_on_the_ground_and_a_wide_corridor_warns(self):
        self.assertLess(self.drape()["terrain"]["levee_m"]["max"], 20)
        self.assertIn("lower --corridor", str(self.drape("--corridor", "2km")["warnings"]))

    @unittest.expectedFailure
    def test_a_wide_corridor_leaves_no_stream_high_above_the_ground(self):
        self.assertLess(self.drape("--corridor", "2km")["terrain"]["levee_m"]["max"], 100)


class Rhine(Case):
    def drape(self, heights, corridor):
        """The points in the area, and by how much the ground there is over the lowest within 1 km
        to either side."""
        area = Area(self.folder / "area", "--rivers", real_data("riveratlas/north_europe.zip"),
                    "--center", "50.7,7.2", "--dem", heights, "--corridor", corridor,
                    "--resolution", 256)
        points = points_of(area)
        self.assertEqual(crossings(points), 0)
        points = points[np.abs(points["at"]).max(axis=1) < 100e3][::5]
        left = points["flow"][:, ::-1] * (-1, 1) / length(points["flow"])[:, None]
        asides = np.arange(-1000, 1001, 100)
        across = np.array([heights_at(heights, area.frame.degrees(points["at"] + left * aside))
                           for aside in asides])
        over_floor = np.nanmean(across[10] - np.nanmin(across, axis=0))
        show(f"{heights.name}, corridor {corridor}", ground_m=np.nanmean(across[10]),
             over_floor_m=over_floor,
             from_floor_m=np.abs(asides[np.nanargmin(across, axis=0)]).mean(),
             **{f"{key}_{which}": area.report["terrain"][key][which]
                for key in ("moved_m", "cut_m", "levee_m") for which in ("mean", "max")})
        return over_floor

    def test_its_rivers_come_nearer_to_their_floors(self):
        heights = real_data("elevation/rhine_elv0.tif")
        self.assertLess(self.drape(heights, 2000), 0.8 * self.drape(heights, 0))

    def test_they_find_valleys_that_are_moved_by_a_kilometre_and_a_half(self):
        heights = self.folder / "moved.tif"
        file = gdal.Translate(str(heights), str(real_data("elevation/rhine_elv0.tif")))
        file.SetGeoTransform(np.add(file.GetGeoTransform(), (0.017, 0, 0, 0.008, 0, 0)))
        del file
        self.assertLess(self.drape(heights, 2000), 0.25 * self.drape(heights, 0))
