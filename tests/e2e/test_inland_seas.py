"""Seas that don't lie at 0, and the rivers of basins that drain to no ocean."""

import numpy as np

from made import MadeCase, Reach, box
from support import Frame, thalweg
from test_draping import DrapedCase

CASPIAN = Frame(46.9, 51.7)
SOUTH = box(-300e3, -300e3, 300e3, -5e3)
SINK = Reach(1, [(0, 10e3), (0, 0)], 300, endorheic=1)


def plain(sea):
    """Land that falls south to -28 m at the coast, and then `sea`."""
    return lambda x, y: np.where(y > -5e3, -28 + (y + 5e3) / 5000, sea(y))


class SeaLevel(DrapedCase):
    def levels(self, ground, *flags):
        """Of the river 10 km from its mouth, and of the sea; and the warnings."""
        area = self.drape([Reach(1, [(0, 10e3), (0, -6e3)], 300)], ground,
                          "--sea", self.polygons([SOUTH]), *flags)
        return [at["level_m"] for at in area.ask([(0, 5e3), (0, -9e3)])], area.stderr

    def test_a_level_surface_in_the_heights_is_the_sea(self):
        levels, warning = self.levels(plain(lambda y: -28))
        self.assert_close(levels, [-26.3, -28], 0.1)
        self.assertIn("-28 m", warning)
        self.assertIn("--sea-level", warning)

    def test_the_flag_wins(self):
        levels, warning = self.levels(plain(lambda y: -28), "--sea-level", -28.5)
        self.assert_close(levels, [-26.3, -28.5], 0.1)
        self.assertEqual(warning, "")

    def test_the_ocean_is_at_0_over_a_floor_or_a_fill(self):
        for sea in lambda y: (y + 5e3) / 500, lambda y: -30, lambda y: -999, lambda y: 0:
            levels, warning = self.levels(lambda x, y: np.where(y > -5e3, 2 + y / 5e3, sea(y)))
            self.assertEqual((levels[1], warning), (0, ""))

    def test_the_caspian_takes_its_shore_where_its_surface_is_not_shown(self):
        self.frame = CASPIAN
        for sea in lambda y: -28 + (y + 5e3) / 500, lambda y: np.nan:
            self.assert_close(self.levels(plain(sea))[0], [-26.3, -28], 0.2)

    def test_a_river_is_not_raised_to_0_where_the_caspian_lies_outside_the_area(self):
        self.frame = CASPIAN
        river = Reach(1, [(0, 10e3), (0, -23e3)], 300)
        for flags in ["--sea", self.polygons([box(-300e3, -300e3, 300e3, -22e3)])], ["--no-sea"]:
            area = self.drape([river], lambda x, y: -24 + y / 10e3, *flags)
            self.assert_close(area.ask([(0, 5e3)])[0]["level_m"], -23.8, 0.2)
            self.assertEqual("at -28 m; give --sea-level" in area.stderr, "--sea" in flags)

    def test_the_flag_needs_heights(self):
        words = ["bake", "--sample", "bangkok", "--sea-level", 3, "-o", self.folder / "a"]
        self.assert_fails(words, "--sea-level", "--dem", status=2)
        self.assertIn("--sea-level", thalweg("bake", "--help").stdout)


class Basins(MadeCase):
    def end(self, *flags, river=SINK):
        area = self.bake([river], *flags, resolution=128)
        self.assertEqual(area.stderr, "")
        return area.reaches()[1]["end"], area.kinds([(0, -2500)])[0]

    def test_a_sink_is_carried_to_the_caspian_but_not_to_the_ocean(self):
        self.assertEqual(self.end("--sea", self.polygons([SOUTH])), ("sink", "land"))
        self.frame = CASPIAN
        self.assertEqual(self.end("--sea", self.polygons([SOUTH])), ("sea", "river"))
        self.assertEqual(self.end("--sea", self.polygons([SOUTH]), "--max-extension", "4km"),
                         ("sink", "land"))

    def test_one_that_lies_in_the_built_in_caspian_is_a_mouth(self):
        self.frame = CASPIAN
        self.assertEqual(self.end(river=Reach(1, [(0, 20e3), (0, 0)], endorheic=1)), ("sea", "sea"))

    def test_it_is_carried_to_an_enclosed_sea_but_not_from_an_island(self):
        water = box(-9e3, -20e3, 9e3, -5e3)
        self.assertEqual(self.end("--sea", self.polygons([water])), ("sea", "river"))
        island = box(-9e3, -5e3, 9e3, 20e3)
        self.assertEqual(self.end("--sea", self.polygons([box(-3e5, -3e5, 3e5, 3e5), island])),
                         ("sink", "land"))

    def test_it_is_carried_to_a_lake_but_not_to_a_far_pond(self):
        lake, pond = box(-9e3, -20e3, 9e3, -5e3), box(2e3, -200, 2400, 200)
        self.assertEqual(self.end("--no-sea", "--lakes", self.polygons([lake], [pond])),
                         ("lake", "river"))
        self.assertEqual(self.end("--no-sea", "--lakes", self.polygons([pond])), ("sink", "land"))
