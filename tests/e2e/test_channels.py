"""Drawn rivers move into surveyed channels: one river, not two.

A discharge of 828 m3/s is 400 m wide by the rule, and one of 33 m3/s is 80 m wide."""

import numpy as np

from banks import channel_along, polygon, rings, union
from centre_lines import ENDS, Lines, assert_no_step, length_of
from extracts import Extract
from made import MadeCase, Reach, box, cut_into_reaches, densified
from measure import distances_to_line, length
from support import Area
from worlds import World, assert_no_seams


def coarse(*corners):
    """A line with its points as far apart as HydroRIVERS has them."""
    return densified(corners, 500)


def south_along(x, count=4, discharge=828, north=14e3, south=-14e3):
    line = np.linspace((x, north), (x, south), int((north - south) / 500) + 1)
    return cut_into_reaches(line, 1, [discharge] * count)


def arc(center, radius, start, end):
    turn = np.radians(np.linspace(start, end, int(abs(end - start) / 4) + 2))
    return center + radius * np.column_stack([np.cos(turn), np.sin(turn)])


def straight(x, north, south, width):
    return polygon(box(x - width / 2, south, x + width / 2, north))


class ChannelCase(MadeCase):
    def water(self, *shapes):
        return self.polygons(*rings(union(shapes)))

    def moved(self, reaches, shapes, *flags):
        return Lines(self.bake(reaches, "--water", self.water(*shapes), *flags, size="20km",
                               resolution=128))

    def exact(self, *lines):
        """An extract that has only waterways. Each is a class and a line."""
        extract = Extract(self.frame)
        for kind, line in lines:
            extract.way(line, waterway=kind)
        path = self.new_path(".osm")
        path.write_text(extract.xml())
        return path

    def assert_follows(self, lines, real, tolerance_m, half_m=9e3):
        """The river keeps to the real line, and leaves none of it out."""
        river = lines.river(1, 2, 3, 4)["at"]
        for ours, theirs in (river, real), (densified(real, 200), river):
            ours = ours[np.abs(ours[:, 1]) < half_m]
            self.assertLess(distances_to_line(ours, theirs).max(), tolerance_m)

    def assert_dry(self, lines, *points):
        self.assertEqual(lines.area.kinds(points), ["land"] * len(points))


def meanders(north, south, x=600):
    y = np.linspace(north, south, int((north - south) / 40))
    return np.column_stack([x + 500 * np.sin(y / 700), y])


def between(points, south, north):
    return points[(points["at"][:, 1] > south) & (points["at"][:, 1] < north)]


class Moving(ChannelCase):
    def test_a_line_moves_into_its_channel_and_takes_its_width(self):
        for off_m in 150, 900, 6000:
            with self.subTest(off_m):
                lines = self.moved(south_along(off_m, 8, north=28e3, south=-28e3),
                                   [straight(0, 30e3, -30e3, 300)])
                river = between(lines.river(3, 4, 5, 6), -9e3, 9e3)
                self.assert_close(river["at"][:, 0], 0, 2)
                self.assertTrue((river["width"] <= 2 * lines.to_shores(river["at"])).all())
                self.assert_close(river["width"], 297, 3)
                self.assert_close(river["discharge"], 828, 0.01)
                self.assert_close(lines.river(5)["at"][0], (0, 0), 120)
                self.assert_close(lines.course(5)["width"][0], 300, 6)
                self.assert_dry(lines, (off_m + 100, 0))
                counts = lines.area.report["channels"]
                self.assert_close([counts["moved_m"], counts["farthest_m"]], [20e3, off_m], 200)
                self.assertEqual([counts["bridged_m"], counts["left_m"]], [0, 0])

    def test_it_goes_round_the_loop_and_not_through_the_flood_canal(self):
        loop = np.vstack([[(-1000, 15e3)], arc((0, 1500), 1000, 180, 270),
                          arc((4500, 0), 2500, 150, -150), arc((0, -1500), 1000, 90, 180),
                          [(-1000, -15e3)]])
        for canal_m in 0, 70:
            with self.subTest(canal_m):
                canal = [straight(0, 500, -500, canal_m)] if canal_m else []
                lines = self.moved(south_along(-600), [channel_along(loop, 380), *canal])
                self.assert_follows(lines, loop, 70)
                self.assert_dry(lines, (-600, 0))

    def test_a_small_river_keeps_out_of_other_water(self):
        others = {"pond": polygon(box(200, -200, 300, 200)),
                  "ditch": straight(150, 15e3, -15e3, 8),
                  "large river": straight(900, 15e3, -15e3, 700),
                  "passing canal": channel_along([(9e3, 1500), (300, 1000), (300, -1000),
                                                  (9e3, -1500)], 60),
                  "winding tributary": channel_along(meanders(2500, 300, 0)[:, ::-1], 70)}
        for name, shape in others.items():
            with self.subTest(name):
                lines = self.moved(south_along(0, discharge=33), [shape])
                river = lines.river(1, 2, 3, 4)
                self.assert_close(river["at"][:, 0], 0, 1)
                self.assert_close(river["width"], 13.9 * 33 ** 0.5, 0.01)

    def test_two_rivers_side_by_side_each_take_their_own(self):
        """The small one's line lies in the large one's channel."""
        small = cut_into_reaches(coarse((0, 14e3), (0, -14e3)), 11, [33] * 4)
        lines = self.moved([*south_along(-700), *small],
                           [straight(0, 15e3, -15e3, 400), straight(700, 15e3, -15e3, 70)])
        self.assert_close(between(lines.river(1, 2, 3, 4), -9e3, 9e3)["at"][:, 0], 0, 2)
        self.assert_close(between(lines.river(11, 12, 13, 14), -9e3, 9e3)["at"][:, 0], 700, 2)

    def test_it_takes_the_wide_arm_of_a_braid_though_the_line_lies_in_the_other(self):
        wide = np.vstack([[(0, 15e3)], [(-600 - 600 * np.cos(t), -800 * t)
                                        for t in np.linspace(-np.pi, np.pi, 30)], [(0, -15e3)]])
        lines = self.moved(south_along(0), [channel_along(wide, 450), straight(0, 3e3, -3e3, 200)])
        river = between(lines.river(1, 2, 3, 4), -800, 800)["at"]
        self.assertLess(distances_to_line(river, wide).max(), 40)

    def test_it_threads_a_braids_narrows_and_crosses_no_bar(self):
        dead_end = straight(0, 600, -300, 110)
        slot = channel_along([(0, 1000), (400, 600), (400, -600), (0, -1000)], 35)
        lines = self.moved(south_along(0), [straight(0, 15e3, 600, 400), dead_end, slot,
                                            straight(0, -500, -15e3, 400)])
        self.assertEqual(lines.area.report["channels"]["gaps"], 0)
        self.assert_dry(lines, (0, -400))

    def test_a_line_that_was_drawn_upstream_moves_too(self):
        reaches = [Reach(r.id, r.line[::-1], r.discharge, r.next) for r in south_along(700)]
        lines = self.moved(reaches, [straight(0, 15e3, -15e3, 300)])
        self.assert_follows(lines, [(0, 15e3), (0, -15e3)], 2)
        self.assertLess(lines.area.ask([(0, 0)])[0]["flow_mps"][1], -0.1)

    def test_it_runs_in_and_out_of_a_reservoir(self):
        lines = self.moved(south_along(700), [straight(0, 15e3, -15e3, 300),
                                              polygon(box(-2000, -2500, 2000, 2500))])
        river = between(lines.river(1, 2, 3, 4), -9e3, 9e3)
        self.assert_close(river["at"][:, 0], 0, 20)
        self.assert_dry(lines, (700, 3500), (700, -3500))


class Gaps(ChannelCase):
    def test_a_ribbon_carries_on_through_a_gap_and_past_the_edge(self):
        lines = self.moved(south_along(500), [straight(0, 6000, 2000, 250),
                                              straight(0, -2000, -6000, 300)])
        river = lines.river(1, 2, 3, 4)
        assert_no_step(self, river)
        for y, width_m in (6000, 250), (2000, 250), (0, 275), (-2000, 300), (-6000, 300):
            self.assert_close(np.interp(-y, -river["at"][:, 1], river["width"]), width_m, 6)
        for y in 6000, 2000, -2000, -6000:
            self.assert_close(np.interp(-y, -river["at"][:, 1], river["at"][:, 0]), 0, 20)
        self.assert_close(between(river, 9e3, 14e3)["at"][:, 0], 500, 1)
        counts = lines.area.report["channels"]
        self.assertEqual(counts["gaps"], 1)
        self.assert_close([counts["moved_m"], counts["bridged_m"]], [7450, 4400], 300)

    def test_a_loop_that_is_all_the_survey_shows_is_the_rivers(self):
        loop = arc((3000, 0), 1800, 135, -135)
        water = channel_along(loop, 380).Intersection(polygon(box(2000, -9e3, 9e3, 9e3)))
        lines = self.moved(south_along(0), [water])
        river = lines.river(1, 2, 3, 4)
        self.assertLess(distances_to_line(loop[loop[:, 0] > 2400], river["at"]).max(), 30)
        assert_no_step(self, river, most_turn=30)
        self.assertLess(lines.area.ask([(4800, 0)])[0]["flow_mps"][1], -0.1)
        self.assert_dry(lines, (0, 0))

    def test_a_ribbon_that_enters_a_ring_of_channels_does_not_cross_the_island(self):
        ring = arc((0, -2000), 2000, 0, 360)
        lines = self.moved(south_along(0), [channel_along(ring, 400), straight(0, -4e3, -15e3, 400),
                                            straight(0, -3400, -4000, 130)])
        river = between(lines.points, -3000, -500)["at"]
        self.assertLess(distances_to_line(river, ring).max(), 60)
        self.assert_dry(lines, (0, -2000))

    def test_a_piece_that_ends_where_two_arms_meet_is_still_the_rivers(self):
        arms = [channel_along([(0, 5000), (0, 1000), (x, 0), (x, -1500), (0, -3000)], 300)
                for x in (-500, 500)]
        lines = self.moved(south_along(1100), arms)
        self.assert_dry(lines, (1100, 3000), (1100, 0))
        self.assertEqual(lines.course(1)["id"][-1], 4)

    def test_it_crosses_a_dam_and_not_by_the_mill_race(self):
        race = channel_along([(0, 300), (350, 200), (350, -200), (0, -300)], 10)
        lines = self.moved(south_along(300), [straight(0, 15e3, 20, 400), race,
                                              straight(0, -20, -15e3, 400)])
        self.assert_follows(lines, [(0, 15e3), (0, -15e3)], 30)

    def test_bridges_that_part_a_far_channel_do_not_send_it_back_to_the_line(self):
        pieces = [straight(0, y + 2470, y, 300) for y in range(-20000, 20000, 2500)]
        lines = self.moved(south_along(2500, north=20e3, south=-20e3), pieces)
        river = between(lines.river(1, 2, 3, 4), -9e3, 9e3)
        self.assert_close(river["at"][:, 0], 0, 10)
        self.assert_close(river["width"], 295, 8)


class Junctions(ChannelCase):
    MAIN = straight(0, 15e3, -15e3, 400)

    def with_tributary(self, line, *shapes, main_x=600):
        reaches = [*south_along(main_x), Reach(9, coarse(*line, (main_x, 0)), 33, 3)]
        lines = self.moved(reaches, [self.MAIN, *shapes])
        self.assertEqual(lines.course(9)["id"].tolist()[:2], [9, 3])
        return lines

    def test_a_junction_moves_to_the_real_confluence(self):
        real = [(14e3, 2300), (0, 2300)]
        lines = self.with_tributary([(12e3, 2000), (2000, 2000)], channel_along(real, 70))
        tributary = lines.river(9)
        self.assertLess(distances_to_line(tributary["at"], real).max(), 30)
        self.assert_close(lines.river(3)["at"][0], (0, 2300), 40)
        self.assertLess(tributary["width"].max(), 90)
        self.assert_dry(lines, (1300, 1000), (5000, 2000))

    def test_a_tributary_that_the_survey_lacks_stays_and_meets_the_bank(self):
        for name, start in ("falls short", 9000), ("would cross", -9000):
            with self.subTest(name):
                lines = self.with_tributary([(start, 0)])
                tributary = lines.river(9)
                self.assert_close(tributary["at"][:, 1], 0, 10)
                self.assert_close(tributary["at"][-1], (0, 0), 10)
                self.assertGreater((tributary["at"][:, 0] * np.sign(start)).min(), -10)
                self.assert_close(tributary["width"], 13.9 * 33 ** 0.5, 0.01)

    def test_a_tributary_ends_in_the_side_arm_that_it_comes_to_first(self):
        arm = channel_along(arc((0, 0), 2500, 90, -90), 220)
        reaches = [*south_along(0), Reach(9, coarse((9000, 0), (1000, 0)), 33, 10),
                   Reach(10, coarse((1000, 0), (0, 0)), 55, 3),
                   Reach(11, coarse((7000, 8000), (1000, 0)), 22, 10)]
        lines = self.moved(reaches, [self.MAIN, arm])
        self.assert_dry(lines, (1200, 0), (1300, 400))
        self.assert_close(length(lines.river(11)["at"][-1:]), 2500, 60)
        self.assert_close(lines.river(9)["at"][-1], (2500, 0), 120)
        for answer in lines.area.ask([(1770, 1770), (1770, -1770)]):
            self.assertLess(answer["flow_mps"][1], -0.05)

    def test_tributaries_may_meet_in_the_other_order(self):
        reaches = [*south_along(300, 28), Reach(90, coarse((9000, 0), (300, 0)), 33, 15),
                   Reach(91, coarse((-9000, -1000), (300, -1000)), 33, 16)]
        lines = self.moved(reaches, [self.MAIN, channel_along([(12e3, -800), (0, -800)], 70),
                                     channel_along([(-12e3, -200), (0, -200)], 70)])
        self.assert_close(lines.river(90)["at"][-1], (0, -800), 40)
        self.assert_close(lines.river(91)["at"][-1], (0, -200), 40)
        ids = lines.course(10)["id"]
        self.assertEqual(np.unique(ids).tolist()[:10], list(range(10, 20)))
        self.assertTrue((np.diff(ids) >= 0).all())


class Mouths(ChannelCase):
    def test_it_follows_the_channel_to_the_sea_and_ends_there(self):
        """The line stops 5 km short, and its nearest sea is not where the channel goes."""
        real = np.vstack([[(0, 15e3)], arc((2000, 0), 2000, 180, 270),
                          arc((4000, -4000), 2000, 90, 0),
                          [(6000, -7000)]])
        sea = self.polygons([box(-9e4, -9e4, 9e4, -6000)])
        lines = self.moved(south_along(-400, south=-1000), [channel_along(real, 350)], "--sea", sea)
        river = lines.river(2, 3, 4)
        self.assertLess(distances_to_line(river["at"], real).max(), 60)
        self.assert_close(river["at"][-1], (6000, -6000), 500)
        self.assertEqual(ENDS[lines.course(4)["end"][-1]], "sea")
        to_mouth_m = np.append(np.cumsum(length(np.diff(river["at"][::-1], axis=0)))[::-1], 0)
        self.assert_close(river["blend"], np.maximum(1 - to_mouth_m / 2500, 0), 0.15)
        self.assertEqual(len(lines.area.report["mouths"]), 1)
        self.assert_dry(lines, (-400, -4000))

    def test_a_mouth_that_is_carried_into_an_estuary_goes_on_down_it(self):
        sea = self.polygons([box(-9e4, -9e4, 9e4, -9000)])
        lines = self.moved(south_along(-2500, south=0), [straight(0, -1500, -9500, 600)],
                           "--sea", sea)
        self.assert_close(lines.river(4)["at"][-1], (0, -9000), 700)
        self.assertEqual(ENDS[lines.course(4)["end"][-1]], "sea")


class ExactLines(ChannelCase):
    def test_canals_stay_where_they_are(self):
        canals = [densified([(x, 4000), (x, -4000)], 400) for x in (260, 2040)]
        crossing = densified([(-3000, 5000), (3000, 5000)], 400)
        lines = self.moved(south_along(-300), [straight(0, 15e3, -15e3, 400),
                                               straight(2000, 5000, -5000, 20)],
                           "--osm", self.exact(*[("canal", c) for c in (*canals, crossing)]))
        ours = lines.points[lines.points["width"] == 10]["at"]
        off_m = np.min([distances_to_line(ours, line) for line in (*canals, crossing)], axis=0)
        self.assertLess(off_m.max(), 0.5)
        self.assert_close(sum(length_of(lines.along([reach])["at"]) for reach in lines.reaches
                              if reach["width"] == 10), 22e3, 5)

    def test_a_line_in_its_channel_is_centred_and_widened(self):
        line = densified([(60, 14e3), (60, -14e3)], 100)
        lines = Lines(Area(self.new_path(".thalweg"), "--osm", self.exact(("river", line)),
                           "--water", self.water(straight(0, 15e3, -3000, 200)), "--center",
                           self.frame.center, "--size", "20km", "--resolution", 128))
        river = lines.river(lines.reaches["id"][np.argmax(lines.reaches["count"])])
        self.assert_close(between(river, -2800, 9e3)["at"][:, 0], 0, 2)
        self.assert_close(between(river, -3000, 9e3)["width"], 197, 4)
        self.assert_close(between(river, -9e3, -5e3)["at"][:, 0], 60, 0.1)
        assert_no_step(self, river)

    def test_a_coarse_river_and_its_exact_line_are_one_with_no_banks(self):
        line = meanders(8000, -8000)
        brook = densified([line[200] + (3000, 0), line[200]], 100)
        canal = densified([(-400, 5000), (-400, -5000)], 200)
        exact = self.exact(("river", line[:201]), ("river", line[200:]), ("stream", brook),
                           ("canal", canal))
        lines = Lines(self.bake(south_along(0, discharge=33), "--osm", exact, size="20km",
                                resolution=128))
        self.assertEqual(sorted(set(lines.reaches["width"].round())), [3, 10, 80])
        self.assert_follows(lines, line, 1, 7900)
        self.assert_close(lines.river(1, 2, 3, 4)["discharge"], 33, 0.01)
        brook, = np.flatnonzero(lines.reaches["width"] == 3)
        self.assertEqual(lines.reaches["discharge"][lines.below(brook)], 33)
        self.assertEqual(lines.area.report["channels"]["merged"], 2)
        self.assertEqual(lines.course(1)["id"][[0, -1]].tolist(), [1, 4])

    def test_natural_shapes_leave_it_on_its_exact_line(self):
        exact = self.exact(("river", meanders(5000, -5000)))
        plain, natural = (Lines(self.bake(south_along(0, discharge=33), "--osm", exact, *flags,
                                          size="20km", resolution=64))
                          for flags in ([], ["--natural"]))
        self.assertGreater(natural.area.report["natural"]["shaped_m"], 5000)
        self.assertEqual(*(between(lines.river(1, 2, 3, 4), -4900, 4900).tobytes()
                           for lines in (plain, natural)))

    def test_the_exact_line_holds_through_a_gap_with_an_oxbow_and_through_a_reservoir(self):
        line = meanders(14e3, -14e3)
        oxbow = channel_along(arc((-500, 3000), 300, 60, 300), 80)
        shapes = [channel_along(part, 90) for part in (line[:230], line[330:])]
        lines = self.moved(south_along(0, discharge=33),
                           [*shapes, oxbow, polygon(box(-600, -6000, 1800, -3000))],
                           "--osm", self.exact(("river", line)))
        river = lines.river(1, 2, 3, 4)
        self.assertLess(distances_to_line(between(river, -2500, 9e3)["at"], line).max(), 15)
        self.assertGreater(between(lines.points, -9e3, 9e3)["discharge"].min(), 0)

    def test_waterways_do_not_change_how_another_file_ends(self):
        """With no sea, a surveyed line that names no reach below it is a stranded mouth."""
        reaches = cut_into_reaches(meanders(5000, -5000), 1, [33, 33])
        canal = self.exact(("canal", densified([(-5000, 5000), (-5000, -5000)], 200)))
        alone, beside = (Lines(self.bake(reaches, *flags, size="20km", resolution=128))
                         for flags in ([], ["--osm", canal]))
        for field in "id", "end", "width":
            self.assertEqual(alone.course(1)[field].tolist(), beside.course(1)[field].tolist())


class Neighbours(ChannelCase):
    def test_a_worlds_cells_agree_on_loops_and_gaps_at_their_borders(self):
        y = np.linspace(35e3, -35e3, 420)
        real = np.column_stack([1200 * np.sin(y / 1100), y])
        pieces = [channel_along(real[first:first + 45], 300) for first in range(0, 420, 60)]
        flags = ["--rivers", self.rivers(south_along(900, 12, north=40e3, south=-40e3)),
                 "--water", self.water(*pieces), "--size", "20km", "--resolution", 64,
                 "--backend", "cpu"]
        world = World(self.folder / "world", flags, "46.8,74.99,47.2,75.01").bake()
        assert_no_seams(self, "channels", world, 4)
