"""--ground and --sea-from-ground, against gdalwarp and the shapes that were painted."""

import os

import numpy as np
from osgeo import gdal, gdal_array

from map_features import FeatureCase, imagery
from support import Area, Frame, real_data, thalweg

LAND, BLUE, NAVY, TURQUOISE = (90, 100, 50), (26, 71, 128), (7, 22, 53), (60, 180, 170)


def picture(frame, paint, half_degrees=0.6, side=400):
    """A GDAL dataset in degrees round the frame's centre, coloured by paint(x, y) in degrees."""
    step = 2 * half_degrees / side
    offsets = (np.arange(side) + 0.5) * step - half_degrees
    colours = paint(*np.meshgrid(offsets, -offsets))
    dataset = gdal_array.OpenArray(np.moveaxis(colours, 2, 0).round().astype("u1", order="C"))
    dataset.SetGeoTransform((frame.lon - half_degrees, step, 0, frame.lat + half_degrees, 0, -step))
    dataset.SetProjection("EPSG:4326")
    return dataset


def fields(x, y):
    """Colours of land that change by up to 10 a pixel, so that half a pixel's shift shows."""
    return np.stack([150 + 50 * np.sin(x * 70), 130 + 50 * np.sin(y * 70), 40 + 20 * x], axis=2)


def painted(*layers):
    colours = np.full((*layers[0][0].shape, 3), LAND)
    for where, colour in layers:
        colours[where] = colour
    return colours


def shore_line(west, east):
    x = np.linspace(west, east, 1000)
    return np.stack([x, shore(x)], axis=1)


def shore(x):
    return -0.1 + 0.03 * np.sin(x * 15)


def coast(x, y):
    return painted((y < shore(x), BLUE), (y < -0.3, NAVY),
                   (np.hypot(x, y + 0.35) < 0.03, (0, 0, 2)),  # a shadow on the sea floor
                   (np.hypot(x - 0.25, y + 0.25) < 0.04, LAND),  # an island
                   (np.hypot(x + 0.2, y + 0.2) < 0.003, LAND),  # a speck
                   (np.hypot(x - 0.2, y - 0.2) < 0.06, BLUE),  # a lake
                   ((x < -0.3) & (abs(y - 0.4) < 0.03), BLUE),  # a reservoir that runs off the edge
                   (np.hypot(x + 0.2, y - 0.1) < 0.03, TURQUOISE))


def warped(source, area):
    half, side = area.report["size_m"] / 2, len(imagery(area))
    result = gdal.Warp("", source, format="MEM", dstSRS=area.frame.system.ExportToWkt(), width=side,
                       height=side, outputBounds=(-half, -half, half, half), resampleAlg="cubic",
                       errorThreshold=0)
    return np.moveaxis(result.ReadAsArray(), 0, 2)[..., :3].astype(int)


class ImageryCase(FeatureCase):
    def save(self, name, dataset, *options, **translation):
        path = self.folder / name
        with_world_file = [] if path.suffix == ".tif" else ["WORLDFILE=YES"]
        gdal.Translate(str(path), dataset, creationOptions=[*with_world_file, *options],
                       **translation)
        return path


class Picture(ImageryCase):
    def assert_shows(self, source, *flags, tolerance=2):
        area = self.bake("--ground", *flags)
        self.assert_close(imagery(area)[..., :3], warped(source, area), tolerance)
        self.assertTrue((imagery(area)[..., 3] == 255).all())
        self.assertEqual(area.report["warnings"], [])
        return area

    def test_png_and_jpeg_with_each_name_of_world_file(self):
        source = picture(self.frame, fields)
        self.assert_shows(source, self.save("j.jpg", source, "QUALITY=98"), tolerance=8)
        path = self.save("a.png", source)
        world = path.with_suffix(".wld")
        for suffix in ".wld", ".pgw", ".PGW", ".pngw":
            world = world.rename(path.with_suffix(suffix))
            area = self.assert_shows(source, path)
        self.assert_close(len(imagery(area)), 100e3 / 325, 2)

    def test_bounds_need_no_world_file(self):
        for self.frame, bounds in [(Frame(13.5, 100.5), "12.9,99.9,14.1,101.1"),
                                   (Frame(-16.5, -179.9), "-17.1,179.5,-15.9,-179.3")]:
            source = picture(self.frame, fields)
            path = self.save("a.png", source)
            path.with_suffix(".wld").unlink()
            self.assert_shows(source, path, "--ground-bounds", bounds)

    def test_geotiffs_in_any_system(self):
        for system, *options in [
            ("EPSG:4326", "TILED=YES", "COMPRESS=DEFLATE"),
            ("EPSG:4326", "INTERLEAVE=BAND", "BIGTIFF=YES", "ENDIANNESS=BIG"),
            ("EPSG:4326", "PHOTOMETRIC=MINISBLACK"),
            ("EPSG:4326", "PHOTOMETRIC=MINISBLACK", "INTERLEAVE=BAND", "TILED=YES"),
            ("EPSG:4240",),  # a datum that lies 400 m from WGS 84
            ("EPSG:3857",),
            ("EPSG:3857", "GEOTIFF_KEYS_FLAVOR=ESRI_PE"),
            ("EPSG:32647",),
            ("+proj=laea +lat_0=10 +lon_0=95 +datum=WGS84",),
        ]:
            with self.subTest(system=system, options=options):
                source = gdal.Warp("", picture(self.frame, fields), format="MEM", dstSRS=system,
                                   resampleAlg="cubic")
                self.assert_shows(source, self.save("a.tif", source, *options))

    def test_a_fourth_band_that_is_not_alpha_is_ignored(self):
        source = picture(self.frame, fields)
        for photometric in "RGB", "MINISBLACK":
            path = self.save("a.tif", source, f"PHOTOMETRIC={photometric}", bandList=[1, 2, 3, 3])
            self.assert_shows(source, path)

    def test_bands_are_known_by_their_names(self):
        source = picture(self.frame, fields)
        for names in "B1 B2 B3 B4", "coastal Blue Green Red":
            path = self.save("a.tif", source, "PHOTOMETRIC=MINISBLACK", bandList=[2, 3, 2, 1])
            stack = gdal.Open(str(path), gdal.GA_Update)
            for number, name in enumerate(names.split(), 1):
                stack.GetRasterBand(number).SetColorInterpretation(gdal.GCI_Undefined)
                stack.GetRasterBand(number).SetDescription(name)
            stack = None
            self.assert_shows(source, path)

    def test_rotated_and_pixel_is_point(self):
        source = picture(self.frame, fields, 0.8, 500)
        west, step, _, north, _, _ = source.GetGeoTransform()
        source.SetGeoTransform((west, step, step / 10, north, step / 20, -step))
        source.SetMetadataItem("AREA_OR_POINT", "Point")
        for name in "a.tif", "a.png":
            self.assert_shows(source, self.save(name, source))

    def test_only_a_geographic_raster_loads_gdal(self):
        path = self.save("a.tif", picture(self.frame, fields))
        plain = self.save("b.jpg", picture(self.frame, fields))
        (self.folder / "b.jpg.aux.xml").unlink()
        for words, loads in [(self.words("--ground", path), True), (self.words(), False),
                             (self.words("--ground", plain), False),
                             (["--sample", "bangkok", "--resolution", 64, "--backend", "cpu"],
                              False)]:
            log = thalweg("bake", *words, "-o", self.folder / "a",
                          env={**os.environ, "LD_DEBUG": "files"}).stderr
            self.assertEqual(("libgdal" in log, "libproj" in log), (loads, loads))

    def test_16_bits_that_fill_their_range(self):
        source = picture(self.frame, fields)
        for name in "a.tif", "a.png":
            self.assert_shows(source, self.save(name, source, outputType=gdal.GDT_UInt16,
                                                scaleParams=[[0, 255, 0, 65535]]))
        (self.folder / "a.png.aux.xml").unlink()
        self.assert_shows(source, self.folder / "a.png")

    def test_reflectances_are_stretched_alike_in_every_file_and_channel(self):
        source = picture(self.frame, lambda x, y: painted((x > 0, (135, 150, 75))))
        for kind, white in (gdal.GDT_UInt16, 2550), (gdal.GDT_Float32, 0.255):
            west, east = (self.save(f"{x}.tif", source, outputType=kind, srcWin=(x, 0, width, 400),
                                    scaleParams=[[0, 255, 0, white]])
                          for x, width in [(0, 200), (200, 200)])
            row = imagery(self.bake("--ground", west, "--ground", east))[150, :, :3]
            # The median of the brightest channel becomes 0.4 of white.
            self.assert_close(row[[20, -20]], np.array([LAND, (135, 150, 75)]) * 102 / 150, 1)

    def test_a_picture_of_the_world_joins_at_180_degrees(self):
        def paint(x, y):
            return np.stack([150 + 90 * np.sin(x * np.pi / 9), 120 + y / 2, 0 * x], axis=2)

        world = gdal.Translate("", picture(Frame(0, 0), paint, 180, 1440), format="MEM",
                               projWin=(-180, 80, 180, -80))
        for self.frame in Frame(-16.5, 179.9), Frame(-16.5, -179.9):
            for system, east in ("EPSG:4326", 180), ("EPSG:3857", np.pi * 6378137):
                source = gdal.Warp("", world, format="MEM", dstSRS=system, width=1440, height=360,
                                   outputBounds=(-east, -east / 4, east, east / 4))
                row = imagery(self.bake("--ground", self.save("a.tif", source)))[128]
                x = (np.arange(256) + 0.5) / 256 * 100e3 - 50e3
                lon = self.frame.degrees(np.stack([x, 0 * x], axis=1))[:, 0]
                self.assert_close(row[:, 0], 150 + 90 * np.sin(lon * np.pi / 9), 2)
                self.assertTrue((row[:, 3] == 255).all())

    def test_fine_detail_is_averaged(self):
        stripes = np.zeros((3, 300, 12000), "u1")
        stripes[:2] = np.tile([60, 60, 200, 200], 3000)
        path = self.save("a.png", gdal_array.OpenArray(stripes))
        pixels = imagery(self.bake("--ground", path, "--ground-bounds", "12.9,99.9,14.1,101.1"))
        self.assertEqual(pixels.shape, (2048, 2048, 4))
        self.assert_close(pixels[..., 0], 130, 1)

    def test_water_and_its_fringe_take_the_colour_of_land(self):
        path = self.save("a.tif", picture(self.frame, coast, side=1200), width=400, height=400,
                         resampleAlg="average")
        self.assert_close(imagery(self.bake("--ground", path))[..., :3] - LAND, 0, 1)

    def test_sea_green_is_a_lagoon_where_it_is_rare_and_forest_where_it_is_not(self):
        sea_green = (53, 88, 56)
        for radius, expected in (0.05, LAND), (0.4, sea_green):
            source = picture(self.frame, lambda x, y: painted((np.hypot(x, y) < radius, sea_green)))
            pixels = imagery(self.bake("--ground", self.save("a.tif", source)))
            self.assert_close(pixels[154, 154, :3], expected, 1)

    def test_snow_and_concrete_stay(self):
        source = picture(self.frame, lambda x, y: painted((x > 0, (215, 225, 240)),
                                                          (y > 0, (120, 122, 128))))
        self.assert_shows(source, self.save("a.tif", source))

    def test_known_falls_beyond_the_picture(self):
        source = picture(self.frame, lambda x, y: fields(x, y) * (x < 0)[..., None])
        for path in (self.save("cut.png", source, srcWin=(0, 0, 200, 400)),
                     self.save("nodata.tif", source, noData=0),
                     self.save("alpha.png", gdal.Warp("", source, format="MEM", srcNodata=0,
                                                      dstAlpha=True))):
            area = self.bake("--ground", path)
            known = imagery(area)[..., 3]
            middle = len(known) // 2
            self.assertTrue((known[:, :middle] == 255).all() and not known[:, middle + 5:].any())
            self.assertRegex(area.stderr, "covers only (49|50)% of the area")

    def test_credit(self):
        path = self.save("marble.png", picture(self.frame, fields))
        for flags, credit in ([], "marble.png"), (["--ground-credit", "NASA"], "NASA"):
            area = self.bake("--ground", path, *flags)
            self.assertIn(f"Ground: {credit}", thalweg("info", area.path).stdout)

    def test_bad_files(self):
        source = picture(self.frame, fields)
        png, tiff = self.save("a.png", source).read_bytes(), self.save("a.tif", source).read_bytes()
        self.write("short.pgw", "0.1\n0\n0\n")
        self.write("metres.pgw", "30\n0\n0\n-30\n660000\n1500000\n")
        vast = png[:16] + (16385).to_bytes(4, "big") * 2 + png[24:]
        for path, *mentions in [
            (self.folder / "absent.png",),
            (self.write("page.png", "<html>"), "isn't a PNG, JPEG or TIFF"),
            (self.write("cut.png", png[:len(png) // 2]), "can't be decoded"),
            (self.write("cut.tif", tiff[:len(tiff) // 2]), "damaged"),
            (self.write("vast.png", vast), "over the limit"),
            (self.write("alone.png", png), "--ground-bounds"),
            (self.write("short.png", png), "six numbers"),
            (self.write("metres.png", png), "-a_srs"),
            (self.save("far.png", picture(Frame(41, 0.3), fields)), "none of", "41.00,0.30"),
        ]:
            with self.subTest(path.name):
                self.assert_refused(["--ground", path], path.stem, *mentions)

    def test_bad_flags(self):
        path = self.save("a.png", picture(self.frame, fields))
        for flags, mention in [
            (["--sea-from-ground"], "--ground IMAGE"),
            (["--ground", path, "--sea-from-ground", "--no-sea"], "only one of"),
            (["--ground", path, "--ground-bounds", "14,99,13,101"], "in that order"),
            (["--ground", path, "--ground-bounds", "99,13,101,14"], "south, west"),
            (["--ground", path, "--ground-bounds", "13,99,14"], "south, west"),
        ]:
            self.assert_refused(flags, mention, status=2)

    def test_the_output_never_replaces_it(self):
        path = self.save("a.png", picture(self.frame, fields))
        for output in path, path.with_suffix(".wld"):
            self.assert_protected(["--ground", path], output)


class Sea(ImageryCase):
    def bake_sea(self, path):
        return self.bake("--ground", path, "--sea-from-ground")

    def metres(self, area, offsets, frame=None):
        frame = frame or self.frame
        return area.frame.metres(np.add(offsets, (frame.lon, frame.lat)))

    def test_connected_sea_with_a_smooth_shore(self):
        source = picture(self.frame, coast)
        utm = gdal.Warp("", source, format="MEM", dstSRS="EPSG:32647", resampleAlg="bilinear")
        for dataset in source, utm:
            area = self.bake_sea(self.save("a.tif", dataset))
            places = {(0.3, -0.15): "sea", (0, -0.35): "sea", (-0.2, -0.2): "sea",
                      (0.25, -0.25): "land", (0.2, 0.2): "land", (-0.4, 0.4): "land",
                      (-0.2, 0.1): "land"}
            self.assertEqual(area.kinds(self.metres(area, list(places))), list(places.values()))
            # A pixel is 330 m.
            self.assert_close(area.banks(self.metres(area, shore_line(0.05, 0.44))), 0, 200)
            self.assertEqual(area.report["warnings"], [])

    def test_the_mouth_is_carried_to_that_shore(self):
        area = self.bake_sea(self.save("a.png", picture(self.frame, coast)))
        gap = np.linalg.norm(self.metres(area, shore_line(-0.2, 0.2)) - (-2000, 0), axis=1)
        self.assert_close(area.report["mouths"][0]["extended_m"], gap.min(), 150)

    def test_neighbours_agree(self):
        home = self.frame
        path, banks = self.save("a.png", picture(home, coast, 2, 1300)), []
        for self.frame in home, Frame(13.3, 100.95):
            area = self.bake("--ground", path, "--sea-from-ground", "--max-extension", 0)
            banks.append(area.banks(self.metres(area, shore_line(0.1, 0.4), home)))
        self.assert_close(*banks, 10)

    def test_the_edge_of_the_picture_is_no_shore(self):
        for self.frame in Frame(13.5, 100.5), Frame(-16.5, 179.9):
            source = picture(self.frame, lambda x, y: painted((y < -0.1, BLUE)), 0.3)
            field = self.bake_sea(self.save("a.png", source)).field()
            self.assertLess(field[-100:].max(), -8000)
            self.assertGreater(field[:200, :100].min(), 8000)

    def test_a_picture_with_no_sea_gets_a_warning(self):
        area = self.bake_sea(self.save("a.png", picture(self.frame, fields)))
        self.assertIn("no clear blue sea", area.stderr)

    def test_sea_that_is_not_on_the_map_gets_a_warning(self):
        self.frame = Frame(25, 10)
        area = self.bake_sea(self.save("a.png", picture(self.frame, coast)))
        self.assertEqual(area.kinds(self.metres(area, [(0, -0.2), (-0.4, 0.4)])), ["sea", "land"])
        self.assertIn("built-in coast has none", area.stderr)


class BlueMarble(ImageryCase):
    def test_colours_and_coast(self):
        for name, self.frame in [("bangkok/ground.png", Frame(13.5, 100.5)),
                                 ("ebro/ground.jpg", Frame(40.75, 0.7)),
                                 ("sri-lanka/ground_3857.tif", Frame(6.3, 81.4))]:
            path = real_data(name)
            with self.subTest(name):
                area = self.bake("--ground", path, "--sea-from-ground")
                pixels = imagery(area)[..., :3]
                source = gdal.Translate("", str(path), format="VRT",
                                        outputSRS=None if path.suffix == ".tif" else "EPSG:4326")
                expected = warped(source, area)
                inland = expected[..., 2] < 0.7 * expected[..., 0]
                self.assertLess(np.median(abs(pixels - expected)[inland]), 1)
                self.assertLess((pixels[..., 2] - pixels[..., :2].max(axis=2)).max(), 5)
                self.assertTrue(area.report["mouths"][0]["reaches_sea"])
                charted = Area(self.folder / "b.thalweg", *self.words()[:-1])
                self.assertGreater(((area.field() < 0) == (charted.field() < 0)).mean(), 0.94)
