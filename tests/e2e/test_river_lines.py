"""The size and the shape of rivers: width, the keep rule, stems, joins and smoothing."""

import numpy as np

import measure
from made import MadeCase, Reach, box, cut_into_reaches, random_basin, staircase
from support import Area, Frame, position, thalweg

DIAGONAL_STAIRS = staircase((-15e3, 15e3), [(1, 0), (0, -1)] * 60)


def width_across(area, middle, direction):
    """The length of the wet part of a line of 3 km through `middle`."""
    offsets = np.arange(-1500, 1500, 0.5)
    return (area.banks(np.array(middle) + offsets[:, None] * direction) < 0).sum() * 0.5


class Width(MadeCase):
    def wet_length_on_the_ground(self, area, lon, lat, direction):
        """Measured in degrees, by PROJ's scale at that very place."""
        transect = Frame(lat, lon).degrees(np.arange(-300, 300, 0.25)[:, None] * direction)
        table = "lat,lon\n" + "\n".join(position(y, x) for x, y in transect)
        return thalweg("query", area.path, "--points", "-", input=table).stdout.count("river") / 4

    def test_828_cubic_metres_a_second_is_400_m_wide_anywhere(self):
        for lat, lon in (0, 20), (45, -100), (70, 100), (-45, 170), (0, 180), (70, -180):
            self.frame = Frame(lat, lon)
            area = self.bake([Reach(1, [(0, 90e3), (0, 70e3)]),
                              Reach(2, [(-10e3, 0), (10e3, 0)]),
                              Reach(3, [(80e3, -70e3), (80e3, -90e3)]),
                              Reach(4, [(-90e3, -80e3), (-70e3, -80e3)])],
                             "--no-sea", size="200km", resolution=4096)
            middles = self.frame.degrees([(0, 80e3), (0, 0), (80e3, -80e3), (-80e3, -80e3)])
            widths = [self.wet_length_on_the_ground(area, *middle, across)
                      for middle, across in zip(middles, [(1, 0), (0, 1)] * 2)]
            measure.show(f"width at {lat},{lon}", least_m=min(widths), most_m=max(widths))
            self.assert_close(widths, 400, 2)

    def test_the_coefficient_and_the_minimum_are_settings(self):
        rivers = [Reach(1, [(0, 9e3), (0, -9e3)], 100), Reach(2, [(5e3, 9e3), (5e3, -9e3)], 4)]
        self.assertEqual(list(self.bake(rivers).reaches()), [1])
        area = self.bake(rivers, "--width-coefficient", 7.5, "--min-width", "15m")
        self.assertAlmostEqual(width_across(area, (0, 0), (1, 0)), 75, delta=1)
        self.assertAlmostEqual(width_across(area, (5e3, 0), (1, 0)), 15, delta=1)

    def test_a_river_that_dwindles_leaves_no_gap(self):
        line = staircase((0, 20e3), [(0, -1)] * 80)
        area = self.bake(cut_into_reaches(line, 1, [10, 30, 2, 0, 25]))
        self.assertEqual(area.report["reaches"], {"read": 5, "kept_in_file": 4, "kept": 4})
        self.assertEqual(set(area.kinds(line[:16])), {"land"})
        self.assertEqual(set(area.kinds(line[16:])), {"river"})
        self.assertAlmostEqual(width_across(area, line[48], (1, 0)), 60, delta=1)

    def test_widths_blend_along_a_stem(self):
        area = self.bake(cut_into_reaches(staircase((0, 18400), [(0, -1)] * 80), 1, [400, 800]))
        widths = [water["width_m"] for water in area.ask((0, y) for y in range(3000, -3000, -50))]
        self.assert_close([widths[0], widths[-1]], 13.9 * np.sqrt([400, 800]), 0.1)
        self.assertGreaterEqual(np.diff(widths).min(), 0)
        self.assertLess(np.diff(widths).max(), 6)


class Joins(MadeCase):
    def confluence(self, discharge):
        """Reach 3 comes from the south-west to join 1 and 2, a river on diagonal stairs."""
        side = staircase((0, 0), [(1, 0), (0, 1)] * 20)
        return [*cut_into_reaches(DIAGONAL_STAIRS, 1, [5000, 5100]),
                Reach(3, side - side[-1] + DIAGONAL_STAIRS[60], discharge, next=2)]

    def test_a_tributary_ends_on_the_smoothed_line_with_no_gap_or_overshoot(self):
        area = self.bake(self.confluence(20))
        lines = {i: reach["line"] for i, reach in area.reaches().items()}
        self.assert_close([lines[1][-1], lines[3][-1]], [lines[2][0]] * 2, 0.002)
        self.assertGreater(measure.length(lines[2][0] - DIAGONAL_STAIRS[60]), 100)
        to_parent = measure.distances_to_line(lines[3], np.vstack([lines[1], lines[2]]))
        self.assertLess(np.diff(to_parent).max(), 0)
        self.assertEqual(set(area.kinds(measure.densified(lines[3], 5))), {"river"})

    def test_a_tributary_keeps_its_own_width_to_its_end(self):
        area = self.bake(self.confluence(20))
        points = measure.read_section(area.path, b"PNTS", measure.POINT)
        self.assert_close(points["width"][points["discharge"] == 20], 13.9 * 20 ** 0.5, 0.01)

    def test_the_stem_follows_the_larger_discharge(self):
        for discharge, upper in (4000, 1), (6000, 3):
            reaches = self.bake(self.confluence(discharge)).reaches()
            joint = np.vstack([reaches[upper]["line"][-10:], reaches[2]["line"][1:10]])
            self.assertLess(measure.turns_degrees(joint).max(), 16)

    def test_a_small_gap_in_the_source_is_closed(self):
        area = self.bake([Reach(1, [(0, 9e3), (0, 300)], 20, 2), Reach(2, [(0, 0), (0, -9e3)], 20)])
        self.assertEqual(set(area.kinds((0, y) for y in range(-500, 800, 5))), {"river"})

    def test_reaches_of_no_length_join_like_any_other(self):
        area = self.bake([Reach(1, [(0, 9e3), (0, 0)], next=2), Reach(2, [(0, 0)] * 2, next=3),
                          Reach(3, [(0, 0), (0, 0), (0, -9e3)], next=4),
                          Reach(4, [(0, -9e3)] * 2, endorheic=1)])
        self.assert_close(area.banks((0, y) for y in range(-8000, 8000, 50)), -200, 25)


class Smoothing(MadeCase):
    def whole_line(self, *flags):
        reaches = self.bake(cut_into_reaches(DIAGONAL_STAIRS, 1, [100] * 17), *flags).reaches()
        return np.vstack([reaches[1]["line"][:1], *(reaches[i]["line"][1:] for i in range(1, 18))])

    def test_stairs_become_the_straight_line_through_their_middles(self):
        line = self.whole_line()
        middles = (DIAGONAL_STAIRS[:-1] + DIAGONAL_STAIRS[1:]) / 2
        self.assertLess(measure.distances_to_line(line[20:-20], middles).max(), 2)
        self.assertLess(measure.turns_degrees(line).max(), 16)
        self.assert_close(line[[0, -1]], DIAGONAL_STAIRS[[0, -1]], 0.002)

    def test_with_none_the_corners_stay(self):
        line = self.whole_line("--smooth", 0)
        self.assertLess(measure.distances_to_line(line, DIAGONAL_STAIRS).max(), 0.02)
        self.assertLess(measure.distances_to_line(DIAGONAL_STAIRS, line).max(), 0.02)

    def test_a_corner_is_cut_as_a_gaussian_cuts_it(self):
        """By sigma / sqrt(pi), where sigma is 460 m or half of the width."""
        for discharge, sigma in (100, 460), (40000, 1390):
            area = self.bake([Reach(1, [(-11500, 0), (0, 0), (0, -11500)], discharge)])
            cut = measure.distances_to_line([(0, 0)], area.reaches()[1]["line"])
            self.assert_close(cut, sigma / np.pi ** 0.5, sigma / 100)


class Basin(MadeCase):
    def setUp(self):
        super().setUp()
        self.flags = ["--rivers", self.rivers(random_basin(1)),
                      "--sea", self.polygons([box(-200e3, -200e3, 200e3, -52e3)])]
        self.area = Area(self.folder / "a.thalweg", *self.flags, "--center", self.frame.center)

    def test_bank_error(self):
        measure.assert_true_banks(self, "a made basin", self.area)

    def test_a_neighbouring_area_holds_the_same_rivers(self):
        other = Area(self.folder / "b.thalweg", *self.flags, "--center", "46.31,75.43")
        measure.assert_same_rivers(self, "a made basin", self.area, other)

    def test_a_small_area_holds_the_same_lines_as_a_large_one(self):
        small = Area(self.folder / "b.thalweg", *self.flags, "--center", self.frame.center,
                     "--size", "20km", "--max-extension", 0)
        whole = self.area.reaches()
        self.assertGreater(len(small.reaches()), 4)
        for i, reach in small.reaches().items():
            self.assert_close(reach["line"], whole[i]["line"], 0.1)

    def test_the_order_of_the_records_changes_no_water(self):
        other = Area(self.folder / "b.thalweg", "--rivers", self.rivers(random_basin(1)[::-1]),
                     *self.flags[2:], "--center", self.frame.center)
        self.assertTrue((other.field() == self.area.field()).all())


class Edge(MadeCase):
    def test_a_river_just_outside_counts_at_the_edge(self):
        area = self.bake([Reach(1, [(25.1e3, 20e3), (25.1e3, -20e3)]),
                          Reach(2, [(-26.5e3, 20e3), (-26.5e3, -20e3)]),
                          Reach(3, [(-20e3, 40e3), (20e3, 40e3)])])
        self.assert_close(area.banks([(24990, 0), (24000, 0), (-24990, 0)]), [-90, 900, 1310], 0.5)
        self.assertEqual(area.report["reaches"], {"read": 3, "kept_in_file": 3, "kept": 1})
