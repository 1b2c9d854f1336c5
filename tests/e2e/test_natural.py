"""`bake --natural`, measured through queries against the law and against the bake without it."""

import json
import math

import numpy as np
from osgeo import gdal, ogr

import measure
from centre_lines import Lines
from made import (COLUMNS, MadeCase, Reach, box, cut_into_reaches, densified, geometry,
                  random_basin, staircase, write_polygons, write_rivers, write_shapefile)
from pictures import Shot
from support import Area, Frame, case_count, thalweg
from worlds import World, WorldCase, assert_no_seams

LAW_M = 13.9 * math.sqrt(828)
SOUTH = box(-90e3, -90e3, 90e3, -10e3)


def southward(first_id=1, top=30e3, end=-30e3, discharge=828, x=0):
    return cut_into_reaches(densified([(x, top), (x, end)], 460), first_id, [discharge] * 12)


def cuts_across(area, ys, half_m, count):
    """For each y, the x of `count` points across the y axis and their distances to a bank."""
    xs = np.linspace(-half_m, half_m, count)
    return xs, area.banks([(x, y) for y in ys for x in xs]).reshape(len(ys), count)


def wet_widths(xs, banks):
    """The length under zero of each row, taken as linear between its points."""
    low, high = np.minimum(banks[:, :-1], banks[:, 1:]), np.maximum(banks[:, :-1], banks[:, 1:])
    return np.clip(-low / np.maximum(high - low, 1e-9), 0, 1).sum(axis=1) * (xs[1] - xs[0])


def islands_of(area):
    """The outlines of the land that the exported water surrounds, and the count of waters."""
    features = json.loads(area.export("banks", ".geojson").read_text())["features"]
    polygons = [polygon for shape in (feature["geometry"] for feature in features)
                for polygon in (shape["coordinates"] if shape["type"] == "MultiPolygon"
                                else [shape["coordinates"]])]
    holes = [area.frame.metres(ring) for rings in polygons for ring in rings[1:]]
    # The field may show a bead at the tip of one.
    return [h for h in holes if np.ptp(h, axis=0).min() > area.report["texel_m"]], len(polygons)


class Natural(MadeCase):
    def natural(self, reaches, *flags, size="50km", resolution=64):
        return self.bake(reaches, "--natural", "--no-globe", "--backend", "cpu", *flags, size=size,
                         resolution=resolution)

    def both(self, *flags, size="50km"):
        """The lines without the flag, and with it."""
        return (Lines(Area(self.new_path(".thalweg"), *flags, *more, "--center", self.frame.center,
                           "--size", size, "--resolution", 64, "--no-globe", "--backend", "cpu"))
                for more in ([], ["--natural"]))


class Shapes(Natural):
    def test_the_width_wanders_and_its_mean_is_the_laws(self):
        for case in range(case_count(2, 60)):
            self.frame = Frame((47, -12, 68, 0)[case % 4], 75 - 4 * case)
            discharge = (828, 25, 3000)[case % 3]
            law_m = 13.9 * math.sqrt(discharge)
            area = self.natural(southward(top=60e3, end=-60e3, discharge=discharge), "--no-sea")
            ys = np.linspace(-1, 1, 300) * min(24e3, 60 * law_m)
            widths = wet_widths(*cuts_across(area, ys, 1.6 * law_m, 65)) / law_m
            measure.show(f"width over the law's {law_m:.0f} m", mean=widths.mean(),
                         deviation=widths.std(), least=widths.min(), most=widths.max())
            self.assertAlmostEqual(widths.mean(), 1, delta=0.02)
            self.assertTrue(0.07 < widths.std() < 0.25 and widths.min() > 0.4)

    def test_islands_are_dry_and_the_river_parts_round_them(self):
        area = self.natural(southward(), "--no-sea", resolution=1024)
        islands, waters = islands_of(area)
        self.assertEqual((waters, len(islands)), (1, area.report["natural"]["islands"]))
        self.assertIn(len(islands), range(1, 9))
        for outline in islands:
            def arms_at(share):
                """What is in the middle of each arm, west first, so far down the island."""
                y = outline[:, 1].max() - share * np.ptp(outline[:, 1])
                row = area.ask([(x, y) for x in range(-700, 700, 10)])
                wet = np.flatnonzero([answer["kind"] == "river" for answer in row])
                return [row[run[len(run) // 2]]
                        for run in np.split(wet, np.flatnonzero(np.diff(wet) > 1) + 1)]

            for share, parting in (0.1, 1), (0.8, -1):
                west, east = arms_at(share)
                self.assertAlmostEqual(west["discharge_m3s"] + east["discharge_m3s"], 828, 1)
                self.assertGreater(parting * (east["flow_mps"][0] - west["flow_mps"][0]), 0.02)
                for arm in west, east:
                    self.assertLess(arm["flow_mps"][1], -0.3)
                    self.assertIn(arm["reach"], range(1, 13))

    def test_a_bend_has_a_bar_on_its_inside(self):
        line = staircase((0, 20e3), [(0, -1)] * 40 + [(1, 0)] * 40)
        area = self.natural([Reach(1, line)], "--no-sea", size="8km", resolution=512)
        self.assertEqual(area.report["natural"]["bars"], 1)
        inward = np.linspace(-500, 900, 281)
        wet = np.flatnonzero(area.banks(line[40] + 180 + np.outer(inward, [0.7071, 0.7071])) < 0)
        channel, chute = np.split(wet, np.flatnonzero(np.diff(wet) > 1) + 1)
        self.assertGreater(len(channel), 3 * len(chute))
        on_bar = line[40] + 180 + 0.7071 * inward[(channel[-1] + chute[0]) // 2]
        shot = Shot(area, on_bar, 30, pixels=(16, 16))
        red, green, _ = shot.color.mean(axis=(0, 1))
        self.assertGreater(red, green, "it is sand")

    def test_a_tributary_points_downstream_and_its_corners_are_rounded(self):
        for from_degrees in 90, -115:  # from the host's upstream, clockwise
            host = southward()
            junction = host[6].line[0]
            turn = math.radians(from_degrees)
            head = junction + 15e3 * np.array([math.sin(turn), math.cos(turn)])
            area = self.natural([*host, Reach(50, densified([head, junction], 460), 200, 7)],
                                "--no-sea")
            lines = Lines(area)
            points = lines.river(50)
            side = np.sign(from_degrees)
            entry = points[np.argmin(np.abs(side * (points["at"][:, 0] - points["at"][-1, 0])
                                            - LAW_M / 2))]
            degrees = math.degrees(math.atan2(-side * entry["flow"][0], -entry["flow"][1]))

            # The bank from the tributary's downstream side round into the host's.
            ys = entry["at"][1] - np.arange(0, 700, 35)
            xs, banks = cuts_across(area, ys, 700, 281)
            edge = np.array([(side * xs)[row < 0].max() for row in banks])
            turns = measure.turns_degrees(np.column_stack([edge, ys])[::2])
            measure.show(f"junction from {from_degrees}", degrees=degrees, sharpest=turns.max())
            self.assertTrue(20 < degrees < 55)
            self.assertLess(turns.max(), 25)
            self.assertEqual(area.report["natural"]["junctions"], 1)
        printed = thalweg("survey", area.path, "-o", self.folder / "survey", "--json").stdout
        [site] = json.loads(printed)["sites"]
        self.assertEqual((site["kind"], site["dry_runs"]), ("confluence", []))

    def test_a_carried_mouth_meanders_and_flares(self):
        area = self.natural(southward(end=5e3), "--sea", self.polygons([SOUTH]), resolution=256)
        lines = Lines(area)
        line = lines.along(lines.course(1))["at"]
        drawn, carried = line[line[:, 1] > 5e3], line[line[:, 1] < 5e3]
        self.assertLess(np.abs(drawn[:, 0]).max(), 0.75 * LAW_M)
        swings = np.sign(np.diff(np.interp(np.arange(-10e3, 5e3, 500), *carried[::-1].T[::-1])))
        self.assertGreater(np.ptp(carried[:, 0]), 2.5 * LAW_M)
        self.assertGreaterEqual(np.count_nonzero(np.diff(swings)), 4)
        widths = wet_widths(*cuts_across(area, [-9990, -9700, -9400], 2000, 201)) / LAW_M
        measure.show("flare", shore=widths[0], inland=widths[2])
        self.assertTrue(widths[0] > 2 and widths[0] > widths[1] > widths[2])
        self.assertEqual(set(area.kinds(densified(line[line[:, 1] < 24e3], 20))), {"river", "sea"})
        self.assertEqual(area.report["mouths"][0]["extended_m"], 15000)

    def test_waters_that_lie_close_stay_apart(self):
        rivers = [*southward(), *southward(20, x=LAW_M + 150), *southward(40, end=5e3, x=-2e3)]
        lake = self.polygons([box(-2e3, -9e3, -LAW_M / 2 - 40, -2e3)])
        area = self.natural(rivers, "--no-sea", "--lakes", lake)
        between = densified([(LAW_M / 2 + 75, 24e3), (LAW_M / 2 + 75, -24e3)], 20)
        by_lake = densified([(-LAW_M / 2 - 20, -2e3), (-LAW_M / 2 - 20, -9e3)], 20)
        self.assertEqual(set(area.kinds([*between, *by_lake])), {"land"})


class LeftAlone(Natural):
    def test_it_is_off_unless_it_is_asked_for_or_the_sample_is_the_city(self):
        def bake(*flags):
            return Area(self.new_path(".thalweg"), *flags, "--center", "14.2,100.5", "--size",
                        "10km", "--resolution", 64, "--backend", "cpu")
        self.assertNotIn("natural", bake("--sample", "bangkok").report)
        self.assertNotIn("natural", bake("--sample", "bangkok-osm", "--no-natural").report)
        self.assertEqual(bake("--sample", "bangkok-osm").report["natural"]["junctions"], 1)
        self.assert_fails(["bake", "--sample", "bangkok", "--natural", "--no-natural", "-o",
                           self.folder / "a"], "--natural", "--no-natural", status=2)

    def test_measured_widths_and_exact_lines(self):
        y = np.arange(20e3, -20e3, -50)
        exact = write_shapefile(
            self.new_path(".shp"), ogr.wkbLineString, {"Q": ogr.OFTReal},
            [(geometry("LineString", self.frame.degrees(np.column_stack([900 * np.sin(y / 700), y]))
                       .tolist()), {"Q": 828})])
        measured = self.rivers(southward(), columns=COLUMNS)
        for flags in [exact, "--discharge-field", "Q"], [measured, "--width-field", "DIS_AV_CMS"]:
            plain, natural = self.both("--rivers", *flags, "--no-sea")
            self.assertEqual(plain.points.tobytes(), natural.points.tobytes())
            self.assertEqual(natural.area.report["natural"]["shaped_m"], 0)

    def test_surveyed_banks_which_it_joins_with_no_step(self):
        water = self.polygons([box(-150, -8e3, 150, 8e3)])
        plain, natural = self.both("--rivers", self.rivers(southward()), "--water", water,
                                   "--no-sea")
        ys = np.arange(-16e3, 16e3, 100) + 50
        before, after = (wet_widths(*cuts_across(lines.area, ys, 600, 31))
                         for lines in (plain, natural))
        change = np.abs(after - before)
        self.assertEqual(change[np.abs(ys) < 8e3].max(), 0)
        self.assertLess(change[np.abs(ys) < 8.4e3].max(), 15)
        self.assertGreater(change.max(), 60)


class WithHeights(Natural):
    def heights(self, ground):
        path, xs = self.new_path(".tif"), np.arange(-30e3, 30e3, 200) + 100
        file = gdal.GetDriverByName("GTiff").Create(str(path), 300, 300, 1, gdal.GDT_Float32)
        file.SetGeoTransform((-30e3, 200, 0, 30e3, 0, -200))
        file.SetSpatialRef(self.frame.system)
        file.GetRasterBand(1).WriteArray(ground(*np.meshgrid(xs, -xs)))
        file.FlushCache()
        return path

    @staticmethod
    def gorge_and_plain(x, y):
        """The gorge is north of y = 12 km, and has a fall."""
        walls = 0.3 * np.abs(x) * np.clip((y - 10e3) / 2e3, 0, 1)
        return 100 + 0.001 * y + walls + 300 * (y > 18e3)

    def test_it_runs_downhill_keeps_its_fall_and_stays_in_a_gorge(self):
        plain, natural = self.both("--rivers", self.rivers(southward()), "--no-sea", "--dem",
                                   self.heights(self.gorge_and_plain), "--corridor", 0)
        report = natural.area.report
        self.assertGreater(report["natural"]["islands"], 0)
        points = natural.points[np.abs(natural.points["at"][:, 1]) < 24e3]
        x, y = points["at"].T
        reach = np.abs(x) + points["width"] / 2 - LAW_M / 2
        self.assertLess(reach[y > 12e3].max(), 20)
        self.assertGreater(reach[y < 8e3].max(), 100)
        # Both arms have the level that the river had there.
        drawn = plain.points[np.argsort(plain.points["at"][:, 1])]
        self.assert_close(points["height"], np.interp(y, drawn["at"][:, 1], drawn["height"]), 0.01)

        tables = [json.loads(lines.area.export("waterways", ".json").read_text())
                  for lines in (plain, natural)]
        [before], [after] = (table["falls"] for table in tables)
        self.assertEqual((before["lip"], before["foot"]), (after["lip"], after["foot"]))
        again = Area(self.new_path(".thalweg"), "--waterways",
                     natural.area.path.with_suffix(".json"), "--backend", "cpu")
        self.assert_close(again.field(), natural.area.field(), 0)

    def test_a_worlds_areas_agree(self):
        def hills(x, y):
            return 100 + 0.001 * y + 0.02 * np.abs(x) * (1 + np.sin(y / 2e3))
        world = World(self.folder / "world",
                      ["--rivers", self.rivers(southward()), "--dem", self.heights(hills),
                       "--natural", "--no-sea", "--no-globe", "--size", "16km", "--resolution", 64,
                       "--backend", "cpu"], "46.93,74.99,47.07,75.01").bake()
        assert_no_seams(self, "natural, with heights", world, 1)


class Neighbours(WorldCase):
    bbox = "46.4,74.7,47.3,75.3"

    @classmethod
    def settings(cls, natural=True, **changes):
        return [*super().settings(resolution=64, **changes), "--no-globe", *["--natural"] * natural]

    def test_they_agree(self):
        assert_no_seams(self, "natural", self.whole, 3)

    def test_they_agree_on_a_great_river(self):
        basin = [Reach(r.id, r.line, 40 * r.discharge, r.next) for r in random_basin(2)]
        rivers = write_rivers(self.folder / "great.shp", self.frame, basin)
        land = write_polygons(self.folder / "land.shp", self.frame,
                              [[box(-400e3, -70e3, 400e3, 400e3)]])
        world = self.world(rivers=rivers, land=land).bake()
        assert_no_seams(self, "natural, 2.6 km wide", world, 3)

    def test_a_world_remembers_the_flag(self):
        world = self.world(bbox="47,75,47.01,75.01", natural=False).bake()
        self.assertEqual([world.bake(*flags).counts["baked"]
                          for flags in (["--natural"], ["--natural"], [])], [1, 0, 1])
