"""Each export, read back by GDAL or OpenEXR, agrees with `query`."""

import json
import os
import subprocess

import numpy as np
from osgeo import gdal, ogr, osr

from exported import (HALF_M, QUERY_ROUNDING_M, TEXEL_M, ExportCase, export, half_float_step,
                      read_samples, read_values, sample)
from made import Reach, box, random_basin
from support import Frame, case_count, thalweg
from test_output import limit_files_to

PNGS = ["mask", "png16", "png8", "flow"]
FILES = {"geotiff": "a.tif", "geojson": "a.geojson", "banks": "a.geojson", "exr": "a.exr",
         **dict.fromkeys(PNGS, "a.png")}
OLD = '{"generator": "thalweg 0.0.1"}'
FOLDERS = dict.fromkeys(["godot", "unity", "unreal"], "a")


class Images(ExportCase):
    def export(self, form, *flags):
        return export(self.area, form, self.folder / FILES[form], *flags)

    def texel_banks(self):
        """What `query` says at the middle of every fifth texel, and how to pick those texels."""
        middles = (np.arange(2, 400, 5) + 0.5) * TEXEL_M - HALF_M
        banks = self.area.banks([(x, -y) for y in middles for x in middles])
        return banks.reshape(80, 80), np.s_[2::5, 2::5]

    def test_every_manifest_says_how_to_read_it(self):
        for form, name in {**FILES, **FOLDERS}.items():
            manifest = export(self.area, form, self.folder / name)
            self.assertEqual((manifest["format"], manifest["sign"]), (form, "negative in water"))
            self.assertIn('Río "Test" @ 100%', manifest["credits"])
            self.assertEqual(manifest["grid"]["texel_m"], TEXEL_M)
            self.assertEqual(manifest["grid"]["bounds_m"], [-HALF_M, -HALF_M, HALF_M, HALF_M])
            self.assertEqual(manifest["projection"]["center"], [47, 75])
            for notation in "proj", "wkt":
                system = osr.SpatialReference()
                system.SetFromUserInput(manifest["projection"][notation])
                self.assertEqual(system.ExportToProj4(), self.frame.system.ExportToProj4())

    def test_distances_agree_within_their_step(self):
        for form, step_m in ("geotiff", 0), ("png16", 0), ("exr", half_float_step(self.banks)):
            manifest = self.export(form)
            banks = sample(read_values(self.folder, manifest, "distance"), manifest, self.points)
            self.assert_within(banks, self.banks, step_m / 2 + QUERY_ROUNDING_M)

    def test_gdal_places_each_image_on_earth(self):
        degrees = self.frame.degrees(self.points[:200])
        places = "".join(f"{lon:.12f} {lat:.12f}\n" for lon, lat in degrees)
        for form in "geotiff", *PNGS:
            self.export(form)
            pixels = subprocess.check_output(
                ["gdaltransform", "-i", "-output_xy", "-t_srs", "EPSG:4326", FILES[form]],
                input=places, text=True, cwd=self.folder)
            self.assert_close(np.array(pixels.split(), float).reshape(-1, 2),
                              (self.points[:200] * (1, -1) + HALF_M) / TEXEL_M, 1e-4)

    def test_the_world_file_alone_places_a_png(self):
        self.export("mask")
        (self.folder / "a.png.aux.xml").unlink()
        self.assertEqual(gdal.Open(str(self.folder / "a.png")).GetGeoTransform(),
                         (-HALF_M, TEXEL_M, 0, HALF_M, 0, -TEXEL_M))

    def test_an_exr_is_one_channel_of_the_nearest_half_floats(self):
        halves = read_samples(self.folder, self.export("exr"), "distance")
        exact = read_values(self.folder, self.export("png16"), "distance")
        np.testing.assert_array_equal(halves, exact.astype(np.float16))
        header = subprocess.check_output(["exrheader", self.folder / "a.exr"], text=True)
        self.assertRegex(header, r"chlist\):\n +R, 16-bit floating-point, sampling 1 1\n\w")

    def test_an_exr_of_huge_texels_stays_finite(self):
        area = self.bake([Reach(1, [(0, 9e3), (0, -9e3)])], "--no-sea", size="500km", resolution=64)
        manifest = export(area, "exr", self.folder / "a.exr")
        self.assertEqual(read_values(self.folder, manifest, "distance").max(), 65504)

    def test_png8_is_a_band_that_keeps_every_sign(self):
        banks, texels = self.texel_banks()
        for flags, range_m in ([], 200), (["--range", "1km"], 1000):
            values = read_values(self.folder, self.export("png8", *flags), "distance")[texels]
            self.assert_close(values, banks.clip(-range_m, range_m),
                              range_m / 255 + QUERY_ROUNDING_M)
            np.testing.assert_array_equal(values < 0, banks < 0)

    def test_a_range_under_a_texel_gets_a_warning(self):
        result = thalweg("export", self.area.path, "--to", "png8", "--range", 20, "-o", os.devnull)
        self.assertIn("--range 71", result.stderr)

    def test_a_mask_is_white_within_its_margin(self):
        banks, texels = self.texel_banks()
        for flags, margin_m in ([], 0), (["--margin", "150m"], 150):
            mask = read_samples(self.folder, self.export("mask", *flags), "mask")
            np.testing.assert_array_equal(mask[texels], 255 * (banks < margin_m))

    def test_a_mask_and_png8_see_past_the_clamp(self):
        """The texel is 2 m, so the field stops at 84 m. The river is 400 m wide."""
        area = self.bake([Reach(1, [(0, -9e3), (0, 9e3)])], "--no-sea", size=1024, resolution=512)
        banks = np.abs(np.arange(512) - 255.5) * 2 - 200
        self.assertGreater(banks.max(), 200)
        manifest = export(area, "png8", self.folder / "a.png")
        self.assertEqual(manifest["layers"]["distance"]["limit"], 200)
        self.assert_close(read_values(self.folder, manifest, "distance")[100],
                          banks.clip(-200, 200), 200 / 255 + 0.1)
        manifest = export(area, "mask", self.folder / "b.png", "--margin", 150)
        np.testing.assert_array_equal(read_samples(self.folder, manifest, "mask")[100],
                                      255 * (banks < 150))

    def test_flow_agrees_and_still_water_is_exactly_zero(self):
        manifest = self.export("flow")
        flow = sample(read_values(self.folder, manifest, "flow")[:2], manifest, self.points).T
        self.assert_flow(flow, manifest["layers"]["flow"]["scale"])
        open_sea = (self.banks < 0) & (self.points[:, 0] > 4e3) & (self.points[:, 1] < 0)
        self.assertEqual(set(flow[open_sea].flat), {0})
        blend = sample(read_samples(self.folder, manifest, "flow")[2], manifest, self.points)
        self.assert_close(blend[open_sea], 255, 1e-9)

    def test_a_length_that_cannot_apply_is_wrong_usage(self):
        for form, flag, value in (("exr", "--margin", 5), ("mask", "--range", 5),
                                  ("png8", "--range", 0), ("mask", "--margin", "3km")):
            self.assert_fails(["export", self.area.path, "--to", form, flag, value, "-o", "a"],
                              flag, status=2, cwd=self.folder)
        self.assertEqual(list(self.folder.iterdir()), [])


class Banks(ExportCase):
    def outlines(self, area):
        """The polygons in the area's metres, once they are known to be valid and apart."""
        path = self.folder / "banks.geojson"
        export(area, "banks", path)
        dataset = ogr.Open(str(path))
        water = ogr.Geometry(ogr.wkbMultiPolygon)
        for feature in dataset.GetLayer():
            polygon = feature.geometry().Clone()
            self.assertTrue(polygon.IsValid())
            polygon.Transform(area.frame.forward)
            rounding_m2 = 1e-3 * polygon.Boundary().Length()
            self.assert_close(feature["area_m2"], polygon.Area(), rounding_m2)
            for i, ring in enumerate(polygon):
                x, y = np.array(ring.GetPoints())[:, :2].T
                self.assertEqual(np.sum(x[:-1] * y[1:] - x[1:] * y[:-1]) > 0, i == 0)
            water.AddGeometry(polygon)
        self.assertTrue(water.IsValid())
        return water

    def test_islands_are_holes_and_a_lagoon_is_a_polygon(self):
        self.assertEqual([p.GetGeometryCount() for p in self.outlines(self.area)], [3, 1])

    def test_every_corner_is_on_a_bank_or_the_edge(self):
        water = self.outlines(self.area)
        corners = np.vstack([ring.GetPoints() for polygon in water for ring in polygon])[:, :2]
        inner = np.abs(corners).max(axis=1) < HALF_M - TEXEL_M / 2
        self.assert_close(self.area.banks(corners[inner]), 0, TEXEL_M / 781.25)
        self.assert_close(np.abs(corners - (HALF_M, -HALF_M)).sum(axis=1).min(), 0, 0.01)

    def test_what_is_inside_is_water(self):
        water = self.outlines(self.area)
        inside = np.array([water.Contains(ogr.CreateGeometryFromWkt(f"POINT ({x} {y})"))
                           for x, y in self.points[:2000]])
        clear = np.abs(self.banks[:2000]) > 1
        np.testing.assert_array_equal(inside[clear], self.banks[:2000][clear] < 0)

    def test_thin_water_is_widened_and_unbroken(self):
        area = self.bake([Reach(1, [(-9e3, 9e3), (9e3, -9e3)], 20)], "--no-sea", resolution=128)
        water = self.outlines(area)
        self.assertEqual(water.GetGeometryCount(), 1)
        self.assert_close(water.Area() / np.hypot(18e3, 18e3) / (50e3 / 128), 1.2, 0.1)

    def test_tangled_water_is_valid_across_the_180th_meridian(self):
        self.frame = Frame(-40, 179.99)
        for seed in range(case_count(3, 30)):
            corners = np.random.default_rng(seed).uniform(-30e3, 30e3, (60, 3, 2))
            sea = self.polygons(*([triangle.tolist()] for triangle in corners[:8]),
                                *([(t[0] + t / 20).tolist()] for t in corners[8:]))
            area = self.bake(random_basin(seed), "--sea", sea, resolution=97)
            self.assertGreater(self.outlines(area).GetGeometryCount(), 1)

    def test_an_area_that_is_all_sea_is_one_square(self):
        sea = self.polygons([box(-90e3, -90e3, 90e3, 90e3)])
        area = self.bake([Reach(1, [(0, 9e3), (0, -9e3)])], "--sea", sea, resolution=16)
        self.assert_close(self.outlines(area).Area(), 50e3 ** 2, 200)


class Safety(ExportCase):
    def words(self, form, path):
        return ["export", self.area.path, "--to", form, "-o", path]

    def written(self, form, path):
        result = thalweg(*self.words(form, path), "--json", cwd=self.folder)
        return [self.folder / name for name in json.loads(result.stdout)["files"]]

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def assert_harmless(self, words, *mentions, **options):
        before = self.contents()
        self.assert_fails(words, *mentions, cwd=self.folder, **options)
        self.assertTrue(self.contents() == before)

    def each_format(self):
        """Gives each format a folder of its own, with the files of an old export in it."""
        for form, name in {**FILES, **FOLDERS}.items():
            self.setUp()
            files = self.written(form, name)
            sizes = [file.stat().st_size for file in files]
            for file in files:
                file.write_text(OLD)
            yield self.words(form, name), files, sizes

    def test_json_lists_exactly_the_files_written(self):
        for _, files, _ in self.each_format():
            self.assertCountEqual(files, [path for path, data in self.contents().items() if data])

    def test_a_full_disk_leaves_every_old_file(self):
        for words, _, sizes in self.each_format():
            for room in 0, max(sizes) // 2, max(sizes) - 1:
                self.assert_harmless(words, "File too large", preexec_fn=limit_files_to(room))

    def test_any_one_file_that_cannot_be_written_leaves_all_the_others(self):
        for words, files, _ in self.each_format():
            for file in files:
                file.unlink()
                file.mkdir()
                self.assert_harmless(words, file.name, "can't write it")
                file.rmdir()
                file.write_text(OLD)

    def test_no_file_may_replace_the_area(self):
        for words, files, _ in self.each_format():
            for file in files:
                file.write_bytes(self.area.path.read_bytes())
                self.assert_harmless(["export", file, *words[2:]], "would destroy", status=2)

    def test_no_file_may_replace_another_of_the_same_export(self):
        (self.folder / "a.png").write_text("old")
        (self.folder / "a.pgw").symlink_to("a.png")
        self.assert_harmless(self.words("mask", "a.png"), "would destroy", status=2)

    def test_a_failure_leaves_no_new_folder(self):
        self.assert_harmless(self.words("unity", "a"), "too large", preexec_fn=limit_files_to(99))
        self.assert_harmless(self.words("unity", "absent/a"), "absent/a", "can't make")
        (self.folder / "a").write_text("mine")
        self.assert_harmless(self.words("unity", "a"), "can't make")

    def test_the_users_files_in_a_folder_survive(self):
        for name in "README.md", "manifest.json", "water.gd":
            (self.folder / name).write_text("mine")
        before = self.contents()
        for form in FOLDERS:
            self.written(form, "./")
        self.assertLess(before.items(), self.contents().items())

    def test_a_pipe_gets_the_file_alone(self):
        result = thalweg(*self.words("banks", "/dev/stdout"), "--json", cwd=self.folder)
        self.assertEqual(len(json.loads(result.stdout)["features"]), 2)
        self.assertEqual(list(map(str, self.written("mask", os.devnull))), [os.devnull])
