"""What the water shows, and what is on it and beside it, against figures worked by hand."""

import csv
import json

import numpy as np

from made import MadeCase, Reach, box
from map_features import collection, feature
from pictures import Shot
from support import thalweg

# It runs south along x = 0, and is 400 m wide.
RIVER = Reach(1, [(0, 9000), (0, -9000)], endorheic=1)
SMALL = {"size": "12km", "resolution": 256}


def place(area, kinds, around, radius, *flags):
    path = area.with_suffix(".csv")
    thalweg("place", area, "--xy", "--around", "{},{}".format(*around), "--radius", radius,
            "--kinds", kinds, "-o", path, *flags)
    return list(csv.DictReader(path.read_text().splitlines()))


def column(rows, *names):
    return np.array([[float(row[name]) for name in names] for row in rows]).squeeze()


class WatersideCase(MadeCase):
    def polygon_file(self, corners, **cells):
        path = self.new_path(".geojson")
        ring = self.frame.degrees(box(*corners) + box(*corners)[:1])
        path.write_text(collection(feature("Polygon", [ring], **cells)))
        return path

    def country(self, *flags):
        return self.bake([RIVER], "--no-sea", "--no-globe", *flags, **SMALL)


class Looks(WatersideCase):
    def test_a_tower_is_reflected_where_a_mirror_would_show_it_and_the_mask_is_unchanged(self):
        tower = self.polygon_file((210, -20, 250, 20), height=90)
        shots = [Shot(area, (-100, 0), 30, "--sun", "270,60", heading=90, pitch=-10)
                 for area in (self.country(), self.country("--buildings", tower))]
        east, north, up = shots[0].rays()
        # Where each ray, carried on through the water, meets the plane of the tower's face.
        aside_m, under_m = abs(north) * 310 / east, -up * 310 / east - 30
        change = abs(shots[0].color - shots[1].color).sum(axis=2)
        self.assertGreater(change[(aside_m < 12) & (under_m > 25) & (under_m < 75)].mean(), 20)
        self.assertLess(change[(under_m > 25) & ((aside_m > 35) | (under_m > 115))].mean(), 0.5)
        self.assertTrue((shots[0].water == shots[1].water).all())

    def test_the_bed_shows_in_the_shallows_and_a_narrow_lens_magnifies(self):
        area = self.country()
        shot = Shot(area, (180, 0), 80)
        east = shot.ground()[..., 0]
        shallow, deep = (shot.color[abs(east - x) < 2][:, 0].mean() for x in (197.5, 130))
        self.assertGreater(shallow, deep + 20)
        for fov in 30, 90:
            width = Shot(area, (0, 0), 1500, "--fov", fov).water[64].sum()
            self.assert_close(width, 128 * 200 / 1500 / np.tan(np.radians(fov / 2)), 0.7)
        self.assert_fails(["shot", area.path, "--fov", 170, "-o", self.folder / "no.png"], "--fov",
                          status=2)

    def test_silt_makes_a_river_brown_and_spreads_at_sea(self):
        area = self.bake([Reach(1, [(0, 20e3), (0, 0)])], "--sea",
                         self.polygons([box(-40e3, -40e3, 40e3, 0)]), resolution=256)
        clear, silty = (Shot(area, (0, -5000), 30e3, "--water-style", style, pixels=(256, 256))
                        for style in ("clear", "silty"))
        self.assertTrue((clear.water == silty.water).all())
        east, north = np.moveaxis(clear.ground(), 2, 0)
        out_m, at_sea = np.hypot(east, north), north < -500
        warmer = (silty.color - clear.color) @ [1, 0, -1]
        self.assertGreater(warmer[(clear.water > 0.9) & (north > 3000)].mean(), 40)
        self.assertGreater(warmer[at_sea & (out_m < 2000)].min(), 40)
        self.assertLess((silty.color @ [1, 0, -1])[at_sea & (out_m > 14e3)].max(), -40)


class Things(WatersideCase):
    def test_boats_go_down_the_river_2_m_a_second_faster_than_the_water(self):
        area = self.country()
        before, after = ({row["variety"]: row for row in place(area.path, "boat", (0, 0), 5000,
                                                               "--time", time)}
                         for time in (1000, 1050))
        both = sorted(before.keys() & after.keys())
        self.assertGreater(len(both), 6)
        was, now = (column([boats[key] for key in both], "x_m", "y_m") for boats in (before, after))
        speed = json.loads(thalweg("query", area.path, "--xy", "0,0", "--json").stdout)["flow_mps"]
        self.assert_close(now - was, [[0, -50 * (2 + np.hypot(*speed))]] * len(both), 1)
        self.assertLess(abs(column(before.values(), "x1_m", "x2_m", "x3_m", "x4_m")).max(), 199)
        self.assertNotIn("boat", {row["kind"] for row in place(area.path, "all", was[0], 30)})

    def test_a_town_has_quays_and_the_country_has_reeds_and_trees(self):
        area = self.country("--cover", self.polygon_file((-900, 0, 900, 1000), landuse="retail"),
                            "--cover", self.polygon_file((-900, -5e3, 900, 0), landuse="farmland"))
        quays = place(area.path, "quay", (0, 0), 3000)
        xs, ys = column(quays, "x1_m", "x3_m"), column(quays, "y1_m", "y3_m")
        self.assertTrue(199.8 < abs(xs).min() and abs(xs).max() < 202)
        self.assertTrue(-20 < ys.min() and ys.max() < 1020)
        self.assert_close(abs(ys[:, 0] - ys[:, 1]).sum(), 2000, 60)
        self.assertEqual([row for row in place(area.path, "plant", (200, 500), 200)
                          if row["form"] == "reeds"], [])
        reeds = [row for y in (-2000, -3000) for row in place(area.path, "plant", (200, y), 120)
                 if row["form"] == "reeds"]
        self.assertGreater(len(reeds), 100)
        self.assertTrue((abs(column(reeds, "x_m") - 203.5) < 3.6).all())
        trees = abs(column(place(area.path, "tree", (0, -3000), 2000), "x_m"))
        self.assertGreater((trees < 225).sum(), 100 + 2 * (abs(trees - 412.5) < 12.5).sum())

    def test_no_tree_stands_between_the_eye_and_the_fall(self):
        path = self.folder / "island.thalweg"
        thalweg("generate", "island", "--seed", 2, "--variant", "small", "-o", path)
        thalweg("export", path, "--to", "waterways", "-o", self.folder / "table.json")
        table = json.loads((self.folder / "table.json").read_text())
        grid = table["grid"]
        middle = np.array([grid["columns"], grid["rows"], 0]) * grid["texel_m"] / 2
        falls = np.array([[fall["lip"], fall["foot"]] for fall in table["falls"]]) - middle
        falls[..., 1] *= -1  # a table's y runs south
        camera = json.loads(thalweg("shot", path, "--view", "fall", "--pixels", "16x16", "--json",
                                    "-o", self.folder / "fall.png").stdout)["camera"]
        under = json.loads(thalweg("query", path, "--xy", "{},{}".format(*camera["xy"]),
                                   "--json").stdout)
        eye = np.array([*camera["xy"], camera["altitude_m"] + under["ground_m"]])
        trees = place(path, "tree", camera["xy"], 300)
        self.assertGreater(len(trees), 100)
        x, y, foot, height, crown = column(trees, "x_m", "y_m", "ground_m", "height_m", "crown_m").T
        for end in min(falls, key=lambda ends: np.linalg.norm(ends[1] - eye)):
            for at in np.linspace(eye, end, 300):
                is_near = np.hypot(x - at[0], y - at[1]) < crown / 2
                self.assertFalse((is_near & (at[2] < foot + 0.6 * height)).any(), end)
