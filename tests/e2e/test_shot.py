"""`shot`: its water against `query`, its colours, and what it says when it can't draw."""

import os

import numpy as np

from made import MadeCase, Reach, box
from pictures import Shot
from support import Area
from test_imagery import BLUE, ImageryCase, painted, picture

RIVER = Reach(1, [(-3000, 9000), (0, 0)])
COAST = [box(-40e3, -40e3, 40e3, -1000)]


class Water(MadeCase):
    def assert_agrees_with_query(self, area, shot):
        """Only within a pixel of the bank may the picture differ."""
        ground = shot.ground()
        banks = area.banks(ground.reshape(-1, 2)).reshape(shot.water.shape)
        pixel_m = np.maximum(*(np.linalg.norm(np.gradient(ground, axis=k), axis=2) for k in (0, 1)))
        wet, dry = banks < -pixel_m, banks > pixel_m
        self.assertGreater(min(wet.sum(), dry.sum()), 100)
        self.assertGreater(shot.water[wet].min(), 0.75)
        self.assertLess(shot.water[dry].max(), 0.25)

    def test_the_sample_from_above_and_at_a_slant(self):
        area = Area(self.folder / "bangkok.thalweg", "--sample", "bangkok")
        city, mouth = area.frame.metres([(100.51, 13.73), (100.59, 13.56)])
        self.assert_agrees_with_query(area, Shot(area, city, 3000, heading=70))
        self.assert_agrees_with_query(area, Shot(area, mouth, 5000, heading=160, pitch=-38))

    def test_a_far_corner_is_exact_to_a_few_centimetres(self):
        corner = Reach(1, [(190e3, 199e3), (199e3, 190e3)], endorheic=1)
        area = self.bake([corner], "--no-sea", size="400km", resolution=4096)
        across = 194.5e3 + np.arange(0, 300, 0.1)
        bank = across[np.argmax(area.banks(np.stack([across, across], axis=1)) > 0)]
        for nudge in 0, 0.013:
            self.assert_agrees_with_query(area, Shot(area, (bank + nudge, bank), 4, heading=10))

    def test_a_river_thinner_than_a_texel_has_its_true_width(self):
        area = self.bake([Reach(1, RIVER.line, discharge=1, endorheic=1)], "--no-sea",
                         "--min-width", 5)
        self.assert_agrees_with_query(area, Shot(area, (-1500, 4500), 150))
        self.assert_agrees_with_query(area, Shot(area, (-1500, 4450), 60, pitch=-45))


class Edges(MadeCase):
    def test_land_and_sea_go_on_past_the_edge_but_the_mask_stops(self):
        area = self.bake([RIVER], "--sea", self.polygons(COAST))
        shot = Shot(area, (24.9e3, -1000), 30e3)
        east, north = np.moveaxis(shot.ground(), 2, 0)
        wider = self.bake([RIVER], "--sea", self.polygons(COAST), size="75km", resolution=1536)
        truth = Shot(wider, (24.9e3, -1000), 30e3)
        for side in north > 6000, north < -8000:
            past = side & (abs(east - 28e3) < 2500)
            self.assert_close(shot.color[past].mean(axis=0), truth.color[past].mean(axis=0), 8)
        self.assertEqual(shot.water[(north < -3000) & (east < 24.5e3)].min(), 1)
        self.assertEqual(shot.water[east > 25.5e3].max(), 0)


class Colours(MadeCase):
    def river_and_sea(self, area, *flags):
        shot = Shot(area, (0, 0), 12e3, *flags)
        north, wet = shot.ground()[..., 1], shot.water == 1
        return [shot.color[wet & where].mean(axis=0) for where in (north > 3000, north < -3000)]

    def test_the_river_is_greener_than_the_sea_and_both_can_be_set(self):
        area = self.bake([RIVER], "--sea", self.polygons(COAST))
        (red, green, blue), sea = self.river_and_sea(area)
        self.assertGreater(min(green, blue), red)
        self.assertGreater(green - blue, sea[1] - sea[2] + 15)
        river, sea = self.river_and_sea(area, "--river-color", "c02020", "--sea-color", "20c020")
        self.assertEqual((river.argmax(), sea.argmax()), (0, 1))

    def test_without_opengl_it_says_what_to_install(self):
        area, output = self.bake([RIVER], "--no-sea"), self.folder / "shot.png"
        no_driver = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": str(self.folder / "none")}
        for words in ("shot", "-o", output), ("fly", "--benchmark"), ("survey", "-o", self.folder):
            self.assert_fails([*words, area.path], "OpenGL 3.3", "apt install", env=no_driver)
        self.assertFalse(output.exists())


class Ground(ImageryCase):
    def test_a_pictures_own_blue_never_shows_on_land(self):
        def lake_and_river(x, y):
            return painted((np.hypot(x - 0.1, y) < 0.02, BLUE), (abs(x - 0.07) < 0.003, BLUE))

        area = self.bake("--ground", self.save("ground.tif", picture(self.frame, lake_and_river)))
        for altitude in 500, 8000:
            shot = Shot(area, (10e3, 0), altitude)
            patches = shot.color.reshape(16, 8, 24, 8, 3).mean(axis=(1, 3))
            self.assertEqual(shot.water.max(), 0)
            self.assertLess((patches[..., 2] - patches[..., 1]).max(), 0)
