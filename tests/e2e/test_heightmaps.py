"""Reading heightmaps, and writing grids like them, against GDAL and PROJ.

The made-up valley has no hollow, so the filled surface that `trace` saves is what it read."""

import gzip
import json
import os
import struct
import subprocess
import zipfile
import zlib

import numpy as np
from osgeo import gdal, gdal_array, osr

from support import Case, position, real_data, thalweg
from test_limits import cap_memory

ROWS, COLUMNS, FLOOR = 37, 45, 14
UTM = (500000, 30, 0, 5000000, 0, -30)
DEGREES = (7, 3e-4, 0, 46, 0, -3e-4)
BY_HAND = "--size", "1350m", "--height-range", "0,65535"
HEADER = f"ncols {COLUMNS}\nnrows {ROWS}\nxllcorner 1000\nyllcorner 2000\ncellsize 30\n"


def valley(rows=ROWS, columns=COLUMNS):
    """It falls towards its last row, along column FLOOR."""
    y, x = np.mgrid[:rows, :columns]
    return 5.0 + (rows - y) + 2 * abs(x - FLOOR)


def with_void(value):
    heights = valley()
    heights[:4, 35:] = value
    return heights


def system(name):
    result = osr.SpatialReference()
    result.SetFromUserInput(name)
    result.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return result


def raster(values, kind="f4", crs="EPSG:32632", transform=UTM):
    bands = np.array(values, ndmin=3).astype(kind)
    data = gdal.GetDriverByName("MEM").Create(
        "", *bands.shape[:0:-1], len(bands), gdal_array.NumericTypeCodeToGDALTypeCode(bands.dtype))
    for number, band in enumerate(bands, 1):
        data.GetRasterBand(number).WriteArray(band)
    if crs:
        data.SetSpatialRef(system(crs))
    if transform:
        data.SetGeoTransform(transform)
    return data


def save(path, data, *options):
    driver = {".png": "PNG", ".asc": "AAIGrid"}.get(path.suffix, "GTiff")
    gdal.GetDriverByName(driver).CreateCopy(str(path), data, options=list(options))
    return path


def ascii_grid(values, header=HEADER):
    return header + "".join(" ".join(f"{v:.9g}" for v in row) + "\n" for row in values)


class Heightmaps(Case):
    def words(self, path, *flags):
        return ["trace", "--dem", path, "-o", self.folder / "area", "--backend", "cpu",
                "--threads", 1, *flags]

    def trace(self, path, *flags, **options):
        """Returns the filled heights, and keeps the report."""
        words = self.words(path, *flags, "--save-grids", self.folder / "grids", "--json")
        self.report = json.loads(thalweg(*words, **options).stdout)
        self.grid = gdal.Open(str(self.folder / "grids" / "filled.tif"))
        return self.grid.ReadAsArray()

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def tiff(self, data, *options):
        return save(self.folder / "a.tif", data, *options)

    def assert_reads(self, path, expected, *flags, warning=None, **options):
        np.testing.assert_array_equal(self.trace(path, *flags, **options), expected.astype("f4"))
        self.assertEqual([warning in text for text in self.report["warnings"]] if warning
                         else self.report["warnings"], [True] if warning else [])

    def assert_on_grid_of(self, path):
        source = gdal.Open(str(path))
        np.testing.assert_allclose(self.grid.GetGeoTransform(), source.GetGeoTransform(), 1e-14)
        self.assertTrue(np.isnan(self.grid.GetRasterBand(1).GetNoDataValue()))
        ours, theirs = self.grid.GetSpatialRef(), source.GetSpatialRef()
        same = ours and theirs and ours.IsSame(theirs, ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES"])
        self.assertTrue(same or ours is theirs is None, f"{ours}\n{theirs}")

    def assert_refused(self, path, mention, *flags, status=1):
        (self.folder / "area").unlink(missing_ok=True)
        self.assert_fails(self.words(path, *flags), path.name, mention, status=status,
                          preexec_fn=cap_memory)
        self.assertFalse((self.folder / "area").exists())


class GeoTiff(Heightmaps):
    def test_sample_types_and_layouts(self):
        tiles = "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=32"
        for kind, options in [
                ("u1", "COMPRESS=PACKBITS"), ("u2", "COMPRESS=LZW PREDICTOR=2 BLOCKYSIZE=5"),
                ("i2", f"{tiles} ENDIANNESS=BIG"), ("u4", "COMPRESS=ZSTD BIGTIFF=YES"),
                ("i4", "BIGTIFF=YES ENDIANNESS=BIG"), ("f4", "COMPRESS=LERC"),
                ("f4", f"{tiles} COMPRESS=DEFLATE PREDICTOR=3"), ("f8", "COMPRESS=LZMA"),
                ("i8", "")]:
            with self.subTest(kind=kind, options=options):
                heights = valley() * {"u": 1, "i": 2, "f": 1.1}[kind[0]] - 99 * (kind[0] == "i")
                data = raster(heights, kind, "EPSG:4326", DEGREES)
                self.assert_reads(self.tiff(data, *options.split()), heights, "--no-sea")

    def test_every_nodata_gives_the_same_area(self):
        areas = set()
        undeclared = np.nan, -32768, -9999, 32767, 3.4e38, -3.4e38, np.inf, -np.inf
        for value, declared in [(v, False) for v in undeclared] + [(0, True), (-1.1, True)]:
            heights = with_void(value)
            heights[20, 30] = value
            data = raster(heights, crs=None)
            if declared:
                data.GetRasterBand(1).SetNoDataValue(value)
            self.assertEqual(np.isnan(self.trace(self.tiff(data))).sum(), 40, value)
            areas.add((self.folder / "area").read_bytes())
        self.assertEqual(len(areas), 1)

    def test_nodata_by_a_flag(self):
        path = self.tiff(raster(with_void(-999), crs=None))
        self.assert_reads(path, with_void(np.nan), "--nodata", -999)

    def test_masks(self):
        mask = 255 * (with_void(0) > 0)
        for inside in "YES", "NO":
            data = raster(valley(), crs=None)
            data.CreateMaskBand(gdal.GMF_PER_DATASET)
            data.GetRasterBand(1).GetMaskBand().WriteArray(mask)
            gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", inside)
            self.addCleanup(gdal.SetConfigOption, "GDAL_TIFF_INTERNAL_MASK", None)
            self.assert_reads(self.tiff(data), with_void(np.nan))
        for order in "PIXEL", "BAND":
            data = raster([valley(), mask], "u2", None)
            path = self.tiff(data, "ALPHA=YES", f"INTERLEAVE={order}")
            self.assert_reads(path, with_void(np.nan))

    def test_blocks_that_a_sparse_file_leaves_out(self):
        heights = valley()
        heights[:16, 32:] = np.nan
        data = raster(heights, crs=None)
        data.GetRasterBand(1).SetNoDataValue(np.nan)
        path = self.tiff(data, "SPARSE_OK=YES", "TILED=YES", "BLOCKXSIZE=16", "BLOCKYSIZE=16")
        self.assert_reads(path, heights)

    def test_scale_offset_and_unit(self):
        for crs, unit, metres in [(None, "", 1), (None, "ft", 0.3048), ("EPSG:4326+3855", "", 1),
                                  ("EPSG:2229+6360", "", 1200 / 3937)]:
            with self.subTest(crs=crs, unit=unit):
                place = DEGREES if "4326" in str(crs) else (6e6, 99, 0, 2e6, 0, -99)
                data = raster(valley(), "i2", crs, place)
                band = data.GetRasterBand(1)
                band.SetScale(0.25)
                band.SetOffset(100)
                band.SetUnitType(unit)
                self.assert_reads(self.tiff(data), (valley() / 4 + 100) * metres)

    def test_notes_beside_the_file(self):
        data = raster(with_void(0), "i2", None)
        band = data.GetRasterBand(1)
        band.SetNoDataValue(0)
        band.SetScale(0.5)
        band.SetOffset(8)
        path = self.tiff(data, "PROFILE=GeoTIFF")
        self.assertIn("<Scale>", (self.folder / "a.tif.aux.xml").read_text())
        self.assert_reads(path, with_void(np.nan) / 2 + 8)

    def test_what_is_guessed_is_warned_of(self):
        self.assert_reads(self.tiff(raster([valley(), -valley()], crs=None)), valley(),
                          warning="2 bands")
        self.assert_reads(self.tiff(raster(valley(), crs="EPSG:2229")), valley(), warning="feet")
        mars = raster(valley(), "f4", "+proj=longlat +R=3396190", DEGREES)
        self.assert_reads(self.tiff(mars), valley(), warning="3396190 m")
        path = self.tiff(raster(valley(), crs=None, transform=DEGREES))
        self.assert_reads(path, valley(), warning="degrees")
        self.assert_close(self.report["center"], (46 - 1.5e-4 * ROWS, 7 + 1.5e-4 * COLUMNS), 1e-6)
        self.assert_on_grid_of(path)

    def test_no_coordinate_system(self):
        path = self.tiff(raster(valley(), crs=None))
        for flags, size_m in ((), 1350), (("--size", "900m"), 900):
            self.assert_reads(path, valley(), *flags)
            self.assertEqual((self.report["center"], self.report["size_m"]), (None, size_m))
            self.assert_on_grid_of(path)

    def test_no_placement(self):
        path = self.tiff(raster(valley(), "u2", None, None))
        self.assert_refused(path, "--size", status=2)
        self.assert_reads(path, valley(), "--size", "1km")
        self.assert_reads(path, valley() / 2, "--size", "1km", "--height-range", "0,32767.5")

    def test_needless_hints_are_warned_of(self):
        path = self.tiff(raster(valley()))
        for flag, value in ("--size", "1km"), ("--height-range", "0,9"), ("--cells", "9x9"):
            self.assert_reads(path, valley(), flag, value, warning=flag)

    def test_other_formats(self):
        for name in "a.nc", "a.img", "a.bil", "a.gpkg", "a.bt", "a.sdat":
            with self.subTest(name):
                gdal.Translate(str(self.folder / name), raster(valley()))
                self.assert_reads(self.folder / name, valley())
                self.assertEqual(self.grid.GetGeoTransform(), UTM)

    def test_a_pipe(self):
        content = self.tiff(raster(valley(), crs=None)).read_bytes()
        self.assert_reads("/dev/stdin", valley(), input=content.decode(errors="surrogateescape"))


class Places(Heightmaps):
    def assert_valley_in_place(self, path):
        """Its floor is river and its side is land, at the degrees that GDAL gives for them."""
        source = gdal.Open(str(path))
        to_degrees = osr.CoordinateTransformation(source.GetSpatialRef(), system("EPSG:4326"))
        self.trace(path, "--min-width", "12m", "--stream-cells", 100)
        self.assert_on_grid_of(path)
        places = []
        for column, row in (FLOOR, 12), (FLOOR, 33), (FLOOR + 0.5, 20), (FLOOR - 0.5, 20):
            at = gdal.ApplyGeoTransform(source.GetGeoTransform(), column + 0.5, row + 0.5)
            lon, lat, _ = to_degrees.TransformPoint(*at)
            places.append(position(lat, (lon + 180) % 360 - 180))
        answers = thalweg("query", self.folder / "area", *places, "--json").stdout.splitlines()
        self.assertEqual([json.loads(line)["kind"] for line in answers],
                         ["river", "river", "land", "land"])

    def test_geotiffs(self):
        for name, crs, transform in [
                ("degrees", "EPSG:4326", (7, 4e-4, 0, 46, 0, -4e-4)),
                ("another datum", "EPSG:4230", (7, 4e-4, 0, 46, 0, -4e-4)),
                ("UTM", "EPSG:32632", (300000, 30, 0, 5000000, 0, -30)),
                ("Web Mercator", "EPSG:3857", (1e6, 60, 0, 8.4e6, 0, -60)),
                ("feet", "EPSG:2229", (6.5e6, 100, 0, 1.9e6, 0, -100)),
                ("no code", "+proj=laea +lat_0=47 +lon_0=75 +datum=WGS84", (9e4, 30, 0, 0, 0, -30)),
                ("rotated", "EPSG:32632", (400000, 24, 18, 5000000, 18, -24)),
                ("south up", "EPSG:4326", (-70, 4e-4, 0, -33, 0, 4e-4)),
                ("past 180", "EPSG:4326", (179.997, 4e-4, 0, -17, 0, -4e-4)),
                ("before -180", "EPSG:4326", (-180.012, 4e-4, 0, -17, 0, -4e-4)),
                ("0 to 360", "EPSG:4326", (250, 4e-4, 0, 40, 0, -4e-4)),
                ("UTM across 180", "EPSG:32760", (818900, 30, 0, 8118000, 0, -30)),
                ("polar", "EPSG:3413", (-1400600, 30, 0, 1400600, 0, -30))]:
            with self.subTest(name):
                self.assert_valley_in_place(self.tiff(raster(valley(), "f4", crs, transform)))

    def test_pixel_is_point(self):
        data = raster(valley())
        data.SetMetadataItem("AREA_OR_POINT", "Point")
        self.assert_valley_in_place(self.tiff(data))

    def test_ascii_with_a_prj(self):
        for crs, transform in ("EPSG:32632", UTM), ("EPSG:4326", (7, 4e-4, 0, 46, 0, -4e-4)):
            with self.subTest(crs):
                path = save(self.folder / "a.asc", raster(valley(), "f4", crs, transform))
                self.assert_valley_in_place(path)
                center = self.report["center"]
                self.trace(self.write("again.tif", (self.folder / "grids/filled.tif").read_bytes()))
                self.assertEqual(self.report["center"], center)

    def test_a_gzipped_grid_with_a_prj(self):
        path = save(self.folder / "a.asc", raster(valley()))
        self.assert_reads(self.write("a.asc.gz", gzip.compress(path.read_bytes())), valley())
        self.assert_on_grid_of(path)

    def test_ascii_with_a_prj_of_keywords(self):
        self.write("a.prj", "Projection    UTM\r\nZone          11\r\nDatum         NAD83\r\n"
                            "Zunits        NO\r\nUnits         METERS\r\nParameters\r\n")
        header = HEADER.replace("1000", "400000").replace("2000", "3800000")
        self.assert_valley_in_place(self.write("a.asc", ascii_grid(valley(), header)))

    def test_a_tiff_with_a_world_file(self):
        path = self.tiff(raster(valley(), crs=None), "PROFILE=BASELINE", "TFW=YES")
        self.write("a.prj", system("EPSG:32632").ExportToWkt())
        self.assert_reads(path, valley())
        self.assertEqual(self.grid.GetGeoTransform(), UTM)
        self.assertAlmostEqual(self.report["center"][1], 9.0086, 3)
        world = self.folder / "a.tfw"
        self.write("a.tiffw", world.read_text().replace("\n", " ").encode("utf-16"))
        world.unlink()
        self.assert_reads(path, valley())
        self.assertEqual(self.grid.GetGeoTransform(), UTM)


class Srtm(Heightmaps):
    def test_a_tile(self):
        heights = valley(1201, 1201)
        heights[:9, 900:] = -32768
        path = self.write("S16W071.hgt", heights.astype(">i2").tobytes())
        expected = np.where(heights < 0, np.nan, gdal.Open(str(path)).ReadAsArray())
        self.assert_reads(path, expected, "--stream-area", 1000)
        self.assert_on_grid_of(path)
        zipped = self.write("S16W071.hgt.gz", gzip.compress(path.read_bytes(), 1))
        self.assert_reads(zipped, expected, "--stream-area", 1000)
        self.assert_on_grid_of(path)

    def test_names_and_zips(self):
        content = valley(41, 41).astype(">i2").tobytes()
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("L32/N45E006.hgt", content)
            archive.writestr("__MACOSX/L32/._N45E006.hgt", "litter")
        for path in (self.write("n45e006.SRTMGL1.HGT", content), self.folder / "a.zip",
                     self.write("N45E006 (1).hgt.gz", gzip.compress(content))):
            self.assert_reads(path, valley(41, 41))
            self.assertEqual(self.report["center"], [45.5, 6.5])

    def test_a_tile_cut_short_or_renamed(self):
        content = valley(41, 41).astype(">i2").tobytes()
        self.assert_refused(self.write("N45E006.hgt", content[:-2]), "cut short")
        path = self.write("tile.hgt", content)
        self.assert_refused(path, "--size", status=2)
        self.assert_reads(path, valley(41, 41), "--size", "2km")


class Ascii(Heightmaps):
    def test_ways_to_write_it(self):
        heights = with_void(np.nan) / 4
        text = ascii_grid(heights)
        other = (f"DY\t30\nDX 30\nYllCenter 2015\nXLLCENTER 1015\nNROWS {ROWS}\nNCOLS {COLUMNS}\n"
                 "NODATA_value -1\n")
        for content in (text, text.replace("\n", "\r\n").encode("utf-8-sig"), text.encode("utf-16"),
                        text.replace(".", ","), text.replace("\n", " "),
                        text.replace("nan", "-9999"),
                        text.replace("yllcorner 2000", "yllcenter 2015"),
                        ascii_grid(heights, other).replace("nan", "-1.0")):
            self.assert_reads(self.write("a.txt", content), heights)
            self.assertEqual(self.grid.GetGeoTransform(), (1000, 30, 0, 2000 + 30 * ROWS, 0, -30))

    def test_mistakes(self):
        text = ascii_grid(valley())
        for content, mention in [
                (text + "7\n", "follows the last cell"), (text[:-9], "cut short"),
                (text.replace(" 68 ", " 6B ", 1), 'line 6: "6B"'),
                (text.replace("70 68", "70.5 1,068", 1), "points and commas"),
                (text.replace("cellsize 30\n", ""), "cellsize"), ("ncols 9\n" + text, "twice"),
                (text.replace("xllcorner", "left"), '"left"'),
                (text.replace("45", "4.5", 1), "ncols")]:
            self.assert_refused(self.write("a.asc", content), mention)


def interlaced_png(samples):
    def chunk(tag, data):
        return struct.pack(">I", len(data)) + tag + data + struct.pack(">I", zlib.crc32(tag + data))
    passes = (0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), \
        (0, 1, 1, 2)
    rows = [b"\0" + row.astype(">u2").tobytes()
            for x, y, across, down in passes for row in samples[y::down, x::across]]
    header = struct.pack(">IIBBBBB", *samples.shape[::-1], 16, 0, 0, 0, 1)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header)
            + chunk(b"IDAT", zlib.compress(b"".join(rows))) + chunk(b"IEND", b""))


def exr(channels, kind="<f4"):
    """Uncompressed scanlines, as OpenEXR's description of its layout has them."""
    rows, columns = next(iter(channels.values())).shape
    listed = b"".join(name.encode() + struct.pack("<xi4xii", 1 + (kind == "<f4"), 1, 1)
                      for name in channels) + b"\0"
    window = struct.pack("<4i", 0, 0, columns - 1, rows - 1)
    one = struct.pack("<f", 1)
    head = b"v/1\1\2\0\0\0" + b"".join(
        f"{name}\0{form}\0".encode() + struct.pack("<i", len(value)) + value
        for name, form, value in [
            ("channels", "chlist", listed), ("compression", "compression", b"\0"),
            ("dataWindow", "box2i", window), ("displayWindow", "box2i", window),
            ("lineOrder", "lineOrder", b"\0"), ("pixelAspectRatio", "float", one),
            ("screenWindowCenter", "v2f", bytes(8)), ("screenWindowWidth", "float", one)]) + b"\0"
    lines = [row.tobytes() for row in np.hstack(list(channels.values())).astype(kind)]
    offsets = len(head) + 8 * rows + np.arange(rows) * (8 + len(lines[0]))
    return head + offsets.astype("<u8").tobytes() + b"".join(
        struct.pack("<ii", y, len(line)) + line for y, line in enumerate(lines))


def packed(heights, encoding):
    number = (heights + 32768) * 256 if encoding == "terrarium" else (heights + 10000) * 10
    return [number.round().astype(int) >> shift & 255 for shift in (16, 8, 0)]


class PngAndRaw(Heightmaps):
    def png(self, values, kind="u2"):
        return save(self.folder / "a.png", raster(values, kind, None, None))

    def test_samples_span_the_range(self):
        samples = valley() * 500
        samples[0, -1], samples[-1, FLOOR] = 65535, 0
        raw = self.write("a.R16", samples.astype("<u2").tobytes())
        for path, *flags in [self.png(samples)], [raw, "--cells", f"{COLUMNS}x{ROWS}"]:
            heights = self.trace(path, "--size", "900m", "--height-range", "-20,4810", *flags)
            self.assert_close(heights, samples / 65535 * 4830 - 20, 3e-4)
            self.assertEqual((heights.min(), heights.max()), (-20, 4810))
            self.assertEqual(self.grid.GetGeoTransform(), (0, 20, 0, 0, 0, -20))

    def test_no_sample_of_a_range_is_taken_for_nodata(self):
        samples = valley()
        samples[0, -2:] = 32767, 65535
        self.assert_reads(self.png(samples), samples, *BY_HAND)

    def test_forms_of_png(self):
        self.assert_reads(self.write("a", interlaced_png(valley())), valley(), *BY_HAND)
        self.assert_reads(self.png([valley()] * 3), valley(), *BY_HAND)
        self.assert_reads(self.png([valley(), with_void(0)]), with_void(np.nan), *BY_HAND)
        self.assert_reads(self.png(valley(), "u1"), 257 * valley(), *BY_HAND, warning="8 bits")

    def test_only_a_sidecar_loads_gdal(self):
        raw = self.write("b.r16", valley(40, 40).astype("<u2").tobytes())
        png = self.write("b.png", interlaced_png(valley()))
        placed = save(self.folder / "a.png", raster(valley(), "u2"))
        for path, loads in (raw, False), (png, False), (placed, True):
            log = thalweg(*self.words(path, *BY_HAND), env={**os.environ, "LD_DEBUG": "files"})
            self.assertEqual("libgdal" in log.stderr, loads)

    def test_an_interlaced_png_with_sidecars(self):
        self.write("a.pgw", "30\n0\n0\n-30\n500015\n4999985\n")
        self.write("a.prj", system("EPSG:32632").ExportToWkt())
        self.assert_reads(self.write("a.png", interlaced_png(valley())), valley(), *BY_HAND[2:])
        self.assert_on_grid_of(self.tiff(raster(valley())))

    def test_grey_that_is_nearly_equal_channels(self):
        blue = valley()
        blue[5, 5] += 1
        data = raster([valley(), valley(), blue], "u1", None, None)
        for name in "a.png", "a.tif":
            self.assert_reads(save(self.folder / name, data), 257 * valley(), *BY_HAND,
                              warning="8 bits")

    def test_kinds_of_raw(self):
        heights = valley(40, 40)
        for kind, name, *flags in [
                ("u1", "a.raw", "--cells", "40x40"), ("u1", "a.r8"),
                ("u1", "a.raw", "--encoding", "uint8"), (">u2", "a", "--encoding", "uint16-be")]:
            path = self.write(name, heights.astype(kind).tobytes())
            self.assert_reads(path, heights * (257 if kind == "u1" else 1), *BY_HAND, *flags,
                              warning="8 bits" if kind == "u1" else None)
        for kind, name, *flags in [
                ("<f4", "a.r32"), ("<f4", "a.raw", "--cells", "40x40"),
                (">f4", "a.r32", "--encoding", "float32-be"), ("<i2", "a", "--encoding", "int16"),
                (">i2", "a.raw", "--encoding", "int16-be")]:
            path = self.write(name, (heights - 50).astype(kind).tobytes())
            self.assert_reads(path, heights - 50, *BY_HAND[:2], "--no-sea", *flags)
        self.assert_refused(self.write("a.raw", bytes(1600)), "--encoding uint8", *BY_HAND)

    def test_swapped_bytes_are_noticed(self):
        samples = valley(40, 40) * 77
        for kind, flags, advice in [(">u2", [], "--encoding uint16-be"),
                                    ("<u2", ["--encoding", "uint16-be"], "--encoding uint16")]:
            self.trace(self.write("a.raw", samples.astype(kind).tobytes()), *BY_HAND, *flags)
            self.assertTrue(self.report["warnings"][0].endswith(advice), self.report["warnings"])
        widened = self.write("a.raw", (256 * valley(40, 40)).astype("<u2").tobytes())
        self.assert_reads(widened, 256 * valley(40, 40), *BY_HAND)

    def test_floats_from_0_to_1_span_the_range(self):
        for path in (self.tiff(raster(valley(40, 40) / 128, crs=None, transform=None)),
                     self.write("a.r32", (valley(40, 40) / 128).astype("<f4").tobytes())):
            self.assert_reads(path, valley(40, 40) * 2 + 10, "--size", "1km", "--height-range",
                              "10,266")
            self.trace(path, "--size", "1km")
            self.assertIn("--height-range", self.report["warnings"][0])

    def test_exr(self):
        plain = self.write("a.exr", exr({"A": valley() * 0 + 1, "B": -valley(), "R": valley()}))
        tiled = self.folder / "tiled.exr"
        subprocess.run(["exrmaketiled", "-t", "16", "16", "-z", "piz", plain, tiled], check=True)
        for path in plain, tiled:
            self.assert_reads(path, valley(), "--size", "1km")
        self.assert_reads(self.write("a.exr", exr({"Y": valley() / 128}, "<f2")), valley(),
                          "--size", "1km", "--height-range", "0,128")
        self.assert_refused(self.write("a.exr", plain.read_bytes()[:-99]), "damaged", *BY_HAND)

    def test_heights_packed_into_colours(self):
        for name, heights in ("terrarium", valley() * 7.25), ("terrain-rgb", valley() * 7.5):
            path = self.png(packed(heights, name), "u1")
            self.assert_refused(path, f"--encoding {name}", "--size", "1km")
            self.assert_reads(path, heights, "--size", "1km", "--encoding", name)

    def test_missing_flags_are_named(self):
        raw = self.write("a.raw", valley(40, 40).astype("<u2").tobytes())
        for path in raw, self.png(valley()):
            self.assert_refused(path, "--size", *BY_HAND[2:], status=2)
            self.assert_refused(path, "--height-range", *BY_HAND[:2], status=2)
        self.assert_refused(raw, "--cells", *BY_HAND, "--cells", "40x41")
        self.assert_refused(self.write("b.raw", bytes(2 * 40 * 41)), "--cells", *BY_HAND)


class Refusals(Heightmaps):
    def test_files_that_hold_no_terrain(self):
        colours = raster([valley(), valley() + 4, valley()], "u1")
        self.assert_refused(self.tiff(colours), "colour picture")
        self.assert_refused(save(self.folder / "a.png", colours), "colour picture", *BY_HAND)
        self.assert_refused(self.tiff(raster(np.full((9, 9), -9999))), "every cell is nodata")
        self.assert_refused(self.tiff(raster(valley(2, 9))), "too small")
        self.assert_refused(self.tiff(raster(valley(), crs="EPSG:4326")), "degrees")
        self.assert_refused(self.write("b.tif", ""), "empty")
        self.assert_refused(self.write("b.tif", "<html>Not found</html>"), "isn't a GeoTIFF")

    def test_files_cut_short(self):
        data = raster(valley(), "u2", None)
        for path in (self.tiff(data), save(self.folder / "a.png", data),
                     save(self.folder / "b.tif", data, "TILED=YES", "COMPRESS=LZW")):
            content = path.read_bytes()
            # The last 12 bytes of a PNG only mark its end.
            last = len(content) - (13 if path.suffix == ".png" else 1)
            for length in 9, min(100, last), len(content) - 99, last:
                self.assert_refused(self.write(path.name, content[:length]), "cut short", *BY_HAND)
        plain = interlaced_png(valley())
        for content in plain[:20], plain[:-1], plain[:60] + b"?" + plain[61:]:
            self.assert_refused(self.write("c.png", content), "cut short", *BY_HAND)

    def test_too_large_before_any_memory_is_taken(self):
        gdal.GetDriverByName("GTiff").Create(str(self.folder / "a.tif"), 16385, 20000, 1,
                                             gdal.GDT_Float32, ["SPARSE_OK=YES", "TILED=YES"])
        self.write("a.asc", HEADER.replace("45", "2000000000"))
        self.write("a.png", interlaced_png(valley(5, 16385)))
        for name in "a.raw", "N45E006.hgt":
            with open(self.folder / name, "wb") as file:
                file.truncate(2 * 20000**2)
        for path in sorted(self.folder.iterdir()):
            self.assert_refused(path, "16384 a side", *BY_HAND)
        header = HEADER.replace("45", "16384").replace("37", "16384")
        self.assert_refused(self.write("a.asc", header + "1 2 3"), "cut short")

    def test_inputs_are_never_overwritten(self):
        path = save(self.folder / "a.asc", raster(valley()))
        filled = save(self.folder / "filled.tif", raster(valley(), crs=None), "TFW=YES")
        with zipfile.ZipFile(self.folder / "a.zip", "w") as archive:
            archive.write(path, "a.asc")
        (self.folder / "link").symlink_to(path)
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        for dem, flag, name in [(path, "-o", "a.asc"), (path, "-o", "a.prj"), (path, "-o", "link"),
                                (path, "--preview", "a.prj"), (filled, "-o", "filled.tfw"),
                                (self.folder / "a.zip/a.asc", "-o", "a.zip"),
                                (filled, "--save-grids", ".")]:
            area = [] if flag == "-o" else ["-o", self.folder / "area"]
            self.assert_fails(["trace", "--dem", dem, *area, flag, self.folder / name], "destroy",
                              status=2)
        self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)


class RealFiles(Heightmaps):
    def test_filling_only_raises_what_gdal_reads(self):
        for name in ("bigtujunga.tif", "enogeofel.tif", "rhine_elv0.tif", "sample.asc",
                     "S16E166.hgt"):
            with self.subTest(name):
                path = real_data("elevation") / name
                filled = self.trace(path, "--stream-cells", 20000)
                self.assert_on_grid_of(path)
                source = gdal.Open(str(path))
                known = source.GetRasterBand(1).GetMaskBand().ReadAsArray() > 0
                rise = filled[known] - source.ReadAsArray()[known]
                self.assertEqual(rise.min(), 0)
                self.assertGreater((rise == 0).mean(), 0.9)
