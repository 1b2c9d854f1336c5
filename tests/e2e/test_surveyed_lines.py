"""HydroRIVERS' rules are for lines like HydroRIVERS'. Other lines stay as they were drawn."""

import numpy as np

from made import Reach, densified, staircase
from measure import distances_to_line, turns_degrees
from saved import irregular
from surveyed import SOUTH, SurveyedCase, ends, meander
from test_draping import DrapedCase, along_valley, valley

WINDING = meander((-3e3, 0), (3e3, 0))
MOVES = np.random.default_rng(1).choice([(1, 0), (1, 1), (1, -1), (0, 1)], 60)


def line_of(area):
    [reach] = area.reaches().values()
    return reach["line"]


class Smoothing(SurveyedCase):
    def test_a_surveyed_line_keeps_every_vertex(self):
        for area in (self.surveyed([WINDING]), self.baked(self.rivers([Reach(1, WINDING, 20)]))):
            self.assertLess(distances_to_line(WINDING, line_of(area)).max(), 0.02)
            self.assertEqual(area.report["settings"]["smooth_m"], 0)

    def test_and_so_does_a_sketch_of_a_few(self):
        sketch = [(-9e3, 0), (-3e3, 4e3), (2e3, -3e3), (9e3, 1e3)]
        self.assertLess(distances_to_line(sketch, line_of(self.surveyed([sketch]))).max(), 0.02)

    def test_unless_smoothing_is_asked_for_even_at_its_usual_scale(self):
        line = line_of(self.surveyed([WINDING], "--smooth", 460))
        self.assertLess(np.abs(line[:, 1]).max(), 5)

    def test_a_staircase_of_degrees_is_smoothed_by_one_stair(self):
        for seconds, sigma in (15, 460), (3, 92), (30, 920):
            degrees = (74.9, 46.95) + np.cumsum(MOVES, axis=0) * seconds / 3600
            stairs = self.frame.metres(degrees.round(6))
            area = self.surveyed([stairs])
            self.assertEqual(area.report["settings"]["smooth_m"], sigma)
            self.assert_close(line_of(area), line_of(self.surveyed([stairs], "--smooth", sigma)), 0)
            self.assertLess(turns_degrees(line_of(area)).max(), 35)  # a stair turns by 45

    def test_and_so_is_one_of_metres_at_any_angle_with_points_between_its_corners(self):
        turn = np.array([(0.8, 0.6), (-0.6, 0.8)])
        stairs = densified(staircase((0, 0), MOVES) * 30 / 460, 10) @ turn
        self.assertEqual(self.surveyed([stairs]).report["settings"]["smooth_m"], 30)

    def test_each_file_is_judged_alone(self):
        stairs = staircase((-12e3, 3e3), [(1, 0), (0, 1)] * 12)
        area = self.baked([self.rivers([Reach(1, stairs)]), self.drawn([WINDING])], "--width", 60)
        lines = {key > 0: reach["line"] for key, reach in area.reaches().items()}
        self.assertLess(turns_degrees(lines[True]).max(), 16)
        self.assertLess(distances_to_line(WINDING, lines[False]).max(), 0.02)


class Draping(SurveyedCase, DrapedCase):
    def test_a_surveyed_line_is_moved_to_its_valley_only_if_asked(self):
        heights, line = self.heights(valley), along_valley(1000)
        for flags, corridor, moved in ([], 0, 0), (["--corridor", 2000], 2000, 1000):
            terrain = self.surveyed([line], "--dem", heights, *flags).report["terrain"]
            self.assertEqual(terrain["corridor_m"], corridor)
            self.assert_close(terrain["moved_m"]["max"], moved, moved / 4)


class Joins(SurveyedCase):
    MAIN = [(0, 12e3), (500, 0), (0, -11e3)]

    def test_a_small_gap_is_closed_and_reported(self):
        area = self.by_the_sea([[(-7e3, 7e3), (-15, 5e3)], [(15, 5e3), (7e3, 3e3), (6e3, -11e3)]])
        self.assertEqual(ends(area), ["join", "sea"])
        self.assertEqual(irregular(area), {"linked_by_ends": 2, "gaps_closed": 1, "added_m": 30})
        self.assertIn("30 m of channel was added", area.stderr)

    def test_a_wide_one_is_left_and_is_no_mouth(self):
        area = self.by_the_sea([[(-7e3, 7e3), (-200, 5e3)], [(200, 5e3), (7e3, 3e3), (6e3, -11e3)]])
        self.assertEqual(ends(area), ["sea", "sink"])
        self.assertEqual(irregular(area), {"linked_by_ends": 2, "dead_ends": 1})
        self.assertEqual(area.kinds([(0, 5e3)]), ["land"])

    def test_tributaries_that_end_on_the_side_at_the_bank_or_beyond(self):
        sides = [[(6e3, 7e3), (250, 6e3)], [(-6e3, 6e3), (250, 6e3)], [(6e3, 0), (540, 0)],
                 [(6e3, -5500), (230, -5500)]]
        area = self.by_the_sea([self.MAIN, *sides])
        reaches = area.reaches()
        self.assertEqual((irregular(area)["unjoined"], ends(area)), (4, ["join"] * 7 + ["sea"]))
        for reach in reaches.values():
            if reach["end"] == "join":
                self.assert_close(reach["line"][-1], reaches[reach["next_id"]]["line"][0], 0)
                self.assertLess(distances_to_line(reach["line"][-1:], self.MAIN)[0], 1)

    def test_an_end_does_not_join_the_lines_above_it(self):
        area = self.surveyed([[(0, 9e3), (0, 30)], [(0, 30), (0, 15)], [(0, 15), (0, 0)]])
        self.assertFalse({"cycles", "gaps_closed", "splits"} & set(irregular(area)))

    def test_nor_does_one_mouth_join_another(self):
        area = self.by_the_sea([self.MAIN, [(5e3, 0), (60, -10500)]])
        self.assertEqual(ends(area), ["sea", "sea"])

    def test_a_tributary_meets_the_side_of_the_reach_that_it_names(self):
        main, side = densified(self.MAIN, 50), densified([(6e3, -5500), (290, -5500)], 50)
        area = self.baked(self.rivers([Reach(1, main, 30, endorheic=1), Reach(2, side, 20, 1)]))
        self.assertEqual(irregular(area), {"unjoined": 1, "gaps_closed": 1, "added_m": 40})
        self.assertEqual(ends(area), ["join", "join", "sink"])
        self.assert_close(area.reaches()[2]["line"][-1], (250, -5500), 3)


class Mouths(SurveyedCase):
    def test_a_lone_river_that_heads_for_the_sea_is_carried_to_it(self):
        for lines in [[(0, 5e3), (0, -7e3)]], [[(0, 5e3), (0, 0)], [(0, 0), (0, -7e3)]]:
            area = self.by_the_sea(lines)
            self.assertEqual([mouth["extended_m"] for mouth in area.report["mouths"]], [3000])
            self.assertEqual(irregular(area)["added_m"], 3000)
            self.assertEqual(area.kinds([(0, -9e3)]), ["river"])

    def test_but_not_one_that_is_short_far_heading_away_or_behind_another(self):
        across = [(-9e3, -7e3), (9e3, -9e3), (9500, -11e3)]
        for lines in ([[(0, -5e3), (100, -7e3)]], [[(0, 14e3), (100, -3e3)]],
                      [[(-9e3, -9e3), (0, -8e3), (100, -7e3)]], [[(0, 5e3), (100, -7e3)], across]):
            area = self.by_the_sea(lines)
            self.assertNotIn("added_m", irregular(area))
            self.assertEqual(len(area.report["mouths"]), len(lines) - 1)
            self.assertEqual(area.kinds([(100, -9500)]), ["land"])

    def test_the_nearest_of_a_shores_many_points_is_found(self):
        x = np.linspace(-9e4, 9e4, 6001)
        bay = [*zip(x, -10e3 - np.abs(x - 3e3) / 2), (9e4, -9e4), (-9e4, -9e4)]
        area = self.surveyed([[(3e3, 9e3), (3e3, -8e3)]], "--sea", self.polygons([bay]))
        self.assertAlmostEqual(irregular(area)["added_m"], 2000, delta=10)

    def test_mouths_in_the_sea_are_no_clip(self):
        self.assertEqual(ends(self.by_the_sea([[(x, 5e3), (x / 2, -11e3)] for x in (-3e3, 3e3)])),
                         ["sea", "sea"])

    def test_a_river_that_the_data_cuts_off_is_warned_of_only_inside_the_area(self):
        for south, count in (-8e3, 3), (-16e3, 0):
            area = self.surveyed([[(x, 20e3 + x), (x / 2, south)] for x in (-3e3, 0, 3e3)])
            self.assertEqual((ends(area), irregular(area).get("cut_off", 0)), (["edge"] * 3, count))
            self.assertEqual("cut off by the edge of the data" in area.stderr, count > 0)


class Directions(SurveyedCase):
    LOWER, UPPER = [(0, 0), (1e3, -5e3), (0, -11e3)], [(-4e3, 9e3), (0, 0)]
    SIDE = [(6e3, 5e3), (0, 0)]

    def assert_runs_south_to_the_sea(self, area, turned):
        self.assertEqual([mouth["extended_m"] for mouth in area.report["mouths"]], [0])
        self.assertEqual(irregular(area).get("reversed", 0), turned)
        for reach in area.reaches().values():
            self.assertGreater(reach["line"][0][1], reach["line"][-1][1])

    def test_a_line_that_begins_in_the_sea_is_turned(self):
        self.assert_runs_south_to_the_sea(self.by_the_sea([self.LOWER[::-1]]), 1)

    def test_and_so_is_one_whose_columns_call_it_a_mouth(self):
        rivers = self.rivers([Reach(1, densified(self.LOWER[::-1], 50))])
        self.assert_runs_south_to_the_sea(self.baked(rivers, "--sea", self.polygons([SOUTH])), 1)

    def test_and_all_above_it_that_must_be(self):
        for turned in {0}, {0, 1}, {0, 2}, {0, 1, 2}, set():
            lines = [line[::-1] if i in turned else line
                     for i, line in enumerate([self.LOWER, self.UPPER, self.SIDE])]
            with self.subTest(turned):
                self.assert_runs_south_to_the_sea(self.by_the_sea(lines), len(turned))

    def test_even_where_the_sea_is_far_from_the_area(self):
        sea = self.polygons([[(-9e4, -3e5), (9e4, -3e5), (9e4, -2e5), (-9e4, -2e5)]])
        area = self.surveyed([[(0, -21e4), (500, 0), (0, 9e3)]], "--sea", sea)
        self.assertLess(area.ask([(500, 0)])[0]["flow_mps"][1], 0)

    def test_but_not_a_staircase_that_names_its_next_though_other_lines_name_none(self):
        stairs = self.rivers([Reach(1, staircase((0, -10500), [(0, 1), (1, 1)] * 6))])
        area = self.baked([stairs, self.drawn([[(-9e3, 9e3), (-9e3, 0)]])], "--width", 60,
                          "--sea", self.polygons([SOUTH]))
        self.assertNotIn("reversed", irregular(area))

    def test_a_basin_with_a_loop_that_is_drawn_upstream_is_told_of_the_flag(self):
        stem = [[(0, y), (0, y + 2e3)] for y in range(-8000, 4000, 2000)]
        sides = [[(0, y), (3e3 + y / 10, y + 900)] for y in range(-6000, 6000, 2000)]
        lines = [*stem, *sides, [(0, -6e3), (-900, -5e3), (0, -4e3)]]
        self.assertIn("--drawn-upstream", self.surveyed(lines).stderr)
        area = self.surveyed(lines, "--drawn-upstream")
        self.assertNotIn("--drawn-upstream", area.stderr)
        self.assertEqual(ends(area).count("join"), len(lines) - 1)


class Tunnels(SurveyedCase):
    def test_a_tunnel_is_no_water_and_its_ends_are_no_mouths(self):
        area = self.by_the_sea([
            ([(0, 9e3), (100, -7e3)], {"waterway": "river"}),
            ([(100, -7e3), (0, -8e3)], {"waterway": "river", "tunnel": "culvert"}),
            ([(0, -8e3), (300, -11e3)], {"waterway": "river"})])
        self.assertEqual(area.kinds([(100, -6900), (50, -7500), (10, -8100)]),
                         ["river", "land", "river"])
        self.assertEqual(ends(area), ["sea", "sink"])
        self.assertEqual(irregular(area), {"linked_by_ends": 3, "covered": 1})
