"""Each input is credited for what it is, or else by its name, and the credits go with the data."""

import json

import numpy as np
from osgeo import gdal, gdal_array

import valley
from made import box
from saved import BASIN, SavedCase, collection, feature
from support import thalweg

NOTICE = ("This product incorporates data from the HydroSHEDS version 1 database which is © World "
          "Wildlife Fund, Inc. (2006-2022) and has been used herein under license.")


def credits(path):
    return json.loads(thalweg("info", path, "--json").stdout)["credits"]


class Credits(SavedCase):
    def baked(self, rivers, *flags):
        """The built-in land's own credits are checked with it."""
        return super().baked(rivers, "--no-globe", *flags)

    def named(self, name, *features):
        return self.write(collection(list(features))).rename(self.folder / name)

    def polygon(self, *corners, **cells):
        ring = [*box(*corners), box(*corners)[0]]
        return feature("Polygon", [self.frame.degrees(ring).tolist()], cells)

    def heights(self, name):
        data = gdal_array.OpenArray(np.linspace(90, 10, 20 * 20, dtype="f4").reshape(20, 20))
        gdal.Translate(str(self.folder / name), data,
                       options="-a_srs EPSG:4326 -a_ullr 74.6 47.3 75.4 46.7")
        return self.folder / name

    def others(self):
        land = self.polygon(-9e4, -9e4, 9e4, 9e4, featurecla="Land")
        return ["--lakes", self.named("a.geojson", self.polygon(5e3, 5e3, 7e3, 7e3, Hylak_id=1)),
                "--lakes", self.named("ponds.geojson", self.polygon(5e3, 8e3, 7e3, 9e3)),
                "--land", self.named("b.geojson", land),
                "--roads", self.named("c.geojson", feature("LineString", [[75, 47], [75.1, 47]],
                                                           {"osm_id": 1, "highway": "primary"})),
                "--towns", self.named("ours.geojson", feature("Point", [75, 47], {"pop": 5}))]

    def test_hydrorivers_has_its_notice_and_no_other_file_does(self):
        self.assertRegex(credits(self.baked(self.rivers(BASIN)).path), "^Rivers: HydroRIVERS")
        self.assertIn(NOTICE, credits(self.baked(self.rivers(BASIN)).path))
        atlas = self.baked(self.geojson(BASIN, dis_m3_pyr=lambda reach: reach.discharge))
        self.assertRegex(credits(atlas.path), r"^Rivers: RiverATLAS.*CC BY 4\.0\.$")
        own = self.geojson(BASIN, ["HYRIV_ID", "DIS_AV_CMS"])
        self.assertEqual(credits(self.baked(own, "--width", 90).path), f"Rivers: {own.name}")

    def test_every_input_has_a_line_and_given_credits_replace_only_the_rivers(self):
        area = self.baked(self.rivers(BASIN), "--credits", "Ours", *self.others(),
                          "--ground", valley.write_ground(self.folder / "marble.tif"),
                          "--dem", self.heights("Copernicus_DSM_COG_10_N47_00_E075_00_DEM.tif"))
        starts = ["Ours", "Ground: marble.tif", "Heights: produced using Copernicus WorldDEM-30",
                  "Coast: Natural Earth", "Lakes: HydroLAKES", "Lakes: ponds.geojson",
                  "Towns: ours.geojson", "Roads: © OpenStreetMap contributors"]
        lines = credits(area.path).splitlines()
        self.assertEqual([line[:len(start)] for line, start in zip(lines, starts)], starts)
        self.assertEqual(len(lines), len(starts))

    def test_a_credit_beside_a_file_wins_and_none_is_repeated(self):
        rivers = [self.rivers(BASIN[:2]), self.rivers(BASIN[2:])]
        self.assertEqual(credits(self.baked(rivers).path).count(NOTICE), 1)
        for path in rivers:
            path.with_suffix(".credit").write_bytes("\ufeffOur survey\r\nCC0\r\n".encode())
        self.assertEqual(credits(self.baked(rivers).path), "Rivers: Our survey\nCC0")

    def test_they_reach_every_export_that_holds_text(self):
        area = self.baked(self.rivers(BASIN), "--dem", self.heights("hills.tif"),
                          "--preview", self.folder / "map.png")
        text = credits(area.path)
        self.assertIn(text.encode(), (self.folder / "map.png").read_bytes())
        for form, name in (("mask", "a.png"), ("png16", "b.png"), ("flow", "c.png"),
                           ("heightmap", "d.png"), ("exr", "f.exr"),
                           ("geotiff", "g.tif"), ("heightmap", "h.tif")):
            thalweg("export", area.path, "--to", form, "-o", self.folder / name)
            self.assertIn(text.encode(), (self.folder / name).read_bytes(), form)
        for form, key in ("geojson", "attribution"), ("waterways", "credits"):
            self.assertEqual(json.loads(area.export(form, ".json").read_text())[key], text)

    def test_a_table_credits_the_heights_that_it_is_laid_on(self):
        heights = self.heights("hills.tif")
        area = self.baked(self.rivers(BASIN), "--credits", "Ours", "--dem", heights)
        table = area.export("waterways", ".json")
        thalweg("bake", "--waterways", table, "--credits", "Edited", "--dem", area.path,
                "--backend", "cpu", "-o", self.folder / "again")
        self.assertEqual(credits(self.folder / "again"), "Edited\nOurs\nHeights: hills.tif")

    def test_a_world_and_its_areas_have_those_of_a_bake(self):
        rivers, others = self.rivers(BASIN), self.others()
        expected = credits(self.baked(rivers, *others).path)
        world = self.folder / "world"
        thalweg("world", "--rivers", rivers, *others, "--size", "30km", "--resolution", 64,
                "--bbox", "46.99,74.99,47.01,75.01", "--backend", "cpu", "--no-globe",
                "-o", world)
        self.assertEqual({credits(path) for path in [world, *world.glob("areas/*")]}, {expected})
