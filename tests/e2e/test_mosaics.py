"""Rasters in several files, folders and VRTs, and reading only what an area needs of them."""

import json
import zipfile
from types import SimpleNamespace

import numpy as np
from osgeo import gdal, osr

from map_features import imagery
from support import Frame, real_data, thalweg
from test_heightmaps import COLUMNS, ROWS, Heightmaps, packed, raster, save, system, valley
from test_imagery import LAND, ImageryCase, fields, picture, warped
from test_limits import cap_memory

HALF_EQUATOR_M = np.pi * 6378137


def quarters(folder, source, suffix=".tif", **options):
    """Cuts a dataset in four, unevenly."""
    folder.mkdir()
    columns, rows = source.RasterXSize, source.RasterYSize
    x, y = columns // 3, rows // 2 + 1
    paths = [folder / f"{name}{suffix}" for name in "abcd"]
    for path, window in zip(paths, [(x, y, columns - x, rows - y), (0, 0, x, y),
                                    (x, 0, columns - x, y), (0, y, x, rows - y)]):
        gdal.Translate(str(path), source, srcWin=window, **options)
    return paths


def repeated(flag, paths):
    return [word for path in paths for word in (flag, path)]


def degrees_of(data):
    """The longitude and latitude of the middle of each cell."""
    west, across, _, north, _, down = data.GetGeoTransform()
    y, x = np.mgrid[:data.RasterYSize, :data.RasterXSize] + 0.5
    points = np.column_stack([(west + x * across).ravel(), (north + y * down).ravel()])
    transform = osr.CoordinateTransformation(data.GetSpatialRef(), system("EPSG:4326"))
    return np.array(transform.TransformPoints(points))[:, :2].T.reshape(2, *x.shape)


def slope(lon, lat):
    return 500 + 2000 * (lon - 9) + 3000 * (lat - 45.1)


def sloping(columns, rows, crs, transform):
    data = raster(np.zeros((rows, columns)), "f4", crs, transform)
    data.GetRasterBand(1).WriteArray(slope(*degrees_of(data)))
    return data


class Heights(Heightmaps):
    def test_tiles_give_what_the_whole_does(self):
        whole = self.tiff(raster(valley()))
        for suffix in ".tif", ".asc", ".bil", ".img":
            paths = quarters(self.folder / suffix[1:], gdal.Open(str(whole)), suffix)
            self.assert_reads(paths[0].parent, valley())
            self.assertEqual(self.grid.GetGeoTransform(), gdal.Open(str(whole)).GetGeoTransform())
        paths = sorted((self.folder / "tif").iterdir())
        self.assert_reads(paths[0], valley(), *repeated("--dem", paths[1:]))
        self.assert_on_grid_of(whole)
        gdal.BuildVRT(str(self.folder / "a.vrt"), [str(path) for path in paths])
        self.assert_reads(self.folder / "a.vrt", valley())

    def test_a_folder_of_zips_among_other_things(self):
        (self.folder / "zips").mkdir()
        for path in quarters(self.folder / "tiles", raster(valley())):
            with zipfile.ZipFile(self.folder / "zips" / f"{path.stem}.zip", "w") as archive:
                archive.write(path, "DEM/a.tif")
                for name in "AUXFILES/a.tif", "a_num.tif", "preview.png", "README":
                    archive.writestr(name, "not heights")
        self.assert_reads(self.folder / "zips", valley())

    def test_a_shell_pattern_names_them_all(self):
        first, *others = quarters(self.folder / "tiles", raster(valley()))
        self.assert_reads(self.tiff(raster(valley()[:9, :9])), valley(), "--dem", first, *others)

    def test_strays_in_a_folder_hide_no_heights(self):
        tiles = quarters(self.folder / "tiles", raster(valley()))[0].parent
        for stray, warning in [(raster(valley() + 99, "u1"), "doesn't look like heights"),
                               (raster([valley(), 2 * valley(), valley()], "u2"), "doesn't look"),
                               (raster(valley(), "f4", None, None), "has no place")]:
            save(tiles / "0.tif", stray, *["PHOTOMETRIC=RGB"] * (stray.RasterCount == 3))
            self.assert_reads(tiles, valley(), warning=warning)
        (tiles / "0.tif").unlink()
        gdal.Translate(str(tiles / "slope.tif"), str(tiles / "a.tif"), scaleParams=[[0, 9, 0, 1]])
        self.assert_reads(tiles, valley(), warning="slope.tif lies under")

    def test_a_vrt_that_has_lost_a_tile(self):
        paths = quarters(self.folder / "tiles", raster(valley()))
        gdal.BuildVRT(str(self.folder / "a.vrt"), [str(path) for path in paths])
        paths[1].unlink()
        self.assert_refused(self.folder / "a.vrt", "is missing")

    def test_web_tiles_that_are_numbered_from_the_south(self):
        tile = raster(packed(valley(40, 40), "terrarium"), "u1", None, None)
        (self.folder / "tms/12/2150").mkdir(parents=True)
        save(self.folder / f"tms/12/2150/{4095 - 1400}.png", tile)
        self.write("tms/tilemapresource.xml", "<TileMap/>")
        self.assert_reads(self.folder / "tms", valley(40, 40), "--encoding", "terrarium")
        self.assert_close(self.grid.GetGeoTransform()[3], HALF_EQUATOR_M * (1 - 1400 / 2048), 1e-3)

    def test_the_first_wins_and_the_next_fills_its_voids(self):
        holed = valley()
        holed[:4, 35:] = -9999
        first = self.tiff(raster(holed))
        second = save(self.folder / "b.tif", raster(valley() + 7))
        self.assert_reads(first, np.where(holed < 0, valley() + 7, holed), "--dem", second)
        self.assert_reads(second, valley() + 7, "--dem", first)

    def test_systems_and_resolutions_may_differ(self):
        fine = self.tiff(sloping(COLUMNS, ROWS, "EPSG:32632", (500000, 30, 0, 5000000, 0, -30)))
        west, east = (
            save(self.folder / f"{lon}.tif", sloping(20, 30, "EPSG:4326",
                                                     (lon, 1e-3, 0, 45.165, 0, -1e-3)))
            for lon in (8.99, 9.01))
        heights = self.trace(west, "--dem", east, "--dem", fine)
        self.assertEqual(self.grid.GetGeoTransform()[1], 30)
        lon, lat = degrees_of(self.grid)
        # Within half a coarse cell of the edge there is nothing to interpolate towards.
        inside = (abs(lon - 9.01) < 0.0195) & (abs(lat - 45.15) < 0.0145)
        self.assertGreater(inside.sum(), 6 * ROWS * COLUMNS)
        self.assert_close(heights[inside], slope(lon, lat)[inside], 0.01)

    def test_tiles_on_both_sides_of_180_degrees(self):
        heights = valley(41, 81)
        self.write("S17E179.hgt", heights[:, :41].astype(">i2").tobytes())
        self.write("S17W180.hgt", heights[:, 40:].astype(">i2").tobytes())
        self.assert_reads(self.folder, heights)
        self.assertEqual(abs(self.report["center"][1]), 180)

    def test_a_pyramid_of_web_tiles(self):
        heights = valley(32, 32) * 1.5
        for z, x, y in [(11, 5, 5), *((12, 2150 + i % 2, 1440 + i // 2) for i in range(4))]:
            path = self.folder / f"tiles/{z}/{x}/{y}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            part = heights[y % 2 * 16:, x % 2 * 16:][:16, :16]
            save(path, raster(packed(part, "terrarium"), "u1", None, None))
        self.assert_reads(self.folder / "tiles", heights, "--encoding", "terrarium")
        lat = np.degrees(np.arctan(np.sinh(np.pi * (1 - 1441 / 2048))))
        self.assert_close(self.report["center"], (lat, 2151 / 4096 * 360 - 180), 1e-6)

    def test_credits(self):
        paths = quarters(self.folder / "tiles", raster(valley()))
        paths[0].rename(paths[0].with_name("Copernicus_DSM_COG_10_N45_00_E009_00_DEM.tif"))
        self.trace(paths[0].parent, "--dem", self.tiff(raster(valley())))
        text = thalweg("info", self.folder / "area").stdout
        for credit in "produced using Copernicus", "tiles", "a.tif":
            self.assertEqual(text.count(f"Heights: {credit}"), 1)

    def test_mistakes(self):
        (self.folder / "empty").mkdir()
        self.assert_refused(self.folder / "empty", "no raster in it")
        near = self.tiff(raster(valley()))
        self.assert_refused(save(self.folder / "b.tif", raster(valley(), "u2", None, None)),
                            "no place", "--dem", near)
        far = save(self.folder / "far.tif", raster(valley(), transform=(0, 30, 0, 5e6, 0, -30)))
        self.assert_refused(near, "16384 a side", "--dem", far)

    def test_no_tile_is_overwritten(self):
        paths = quarters(self.folder / "tiles", raster(valley()))
        gdal.BuildVRT(str(self.folder / "inner.vrt"), [str(path) for path in paths])
        gdal.BuildVRT(str(self.folder / "a.vrt"), [str(self.folder / "inner.vrt")])
        for dems in paths, [paths[0].parent], [self.folder / "a.vrt"]:
            self.assert_fails(["trace", *repeated("--dem", dems), "-o", paths[2]], "destroy",
                              status=2)


class Parts(ImageryCase):
    def vast(self, name, bands, kind, value):
        """Four degrees at 4 m, with data only in its overviews."""
        path = self.folder / name
        data = gdal.GetDriverByName("GTiff").Create(str(path), 102400, 102400, bands, kind, [
            "SPARSE_OK=YES", "TILED=YES", "BLOCKXSIZE=1024", "BLOCKYSIZE=1024", "COMPRESS=ZSTD"])
        data.SetGeoTransform((98.5, 4 / 102400, 0, 15.5, 0, -4 / 102400))
        data.SetProjection("EPSG:4326")
        if value:
            data.BuildOverviews("NONE", [64])
            for band in range(bands):
                data.GetRasterBand(band + 1).GetOverview(0).Fill(value[band])
        return path

    def heights(self, *flags, points):
        area = self.bake(*flags, "--corridor", 0)
        words = [f"{x},{y}" for x, y in points]
        lines = thalweg("query", area.path, *words, "--xy", "--json").stdout.splitlines()
        return [json.loads(line)["ground_m"] for line in lines]

    def test_tiles_of_imagery_give_what_the_whole_does(self):
        source = picture(self.frame, fields)
        whole = imagery(self.bake("--ground", self.save("a.tif", source)))
        tiffs = quarters(self.folder / "tiffs", source)
        pngs = quarters(self.folder / "pngs", source, ".png", creationOptions=["WORLDFILE=YES"])
        gdal.BuildVRT(str(self.folder / "a.vrt"), [str(path) for path in tiffs])
        for paths in tiffs, [pngs[0].parent], [self.folder / "a.vrt"]:
            self.assert_close(imagery(self.bake(*repeated("--ground", paths))), whole, 1)
        self.assert_refused(["--ground", pngs[0].parent, "--ground-bounds", "13,100,14,101"],
                            "4 files", status=2)

    def test_fine_imagery_lies_over_coarse(self):
        source = picture(self.frame, fields)
        town = gdal.Warp("", picture(self.frame, lambda x, y: 0 * fields(x, y) + LAND, 0.1, 100),
                         format="MEM", dstSRS="EPSG:32647", dstAlpha=True)
        area = self.bake("--ground", self.save("a.tif", source), "--ground",
                         self.save("town.tif", town))
        pixels = imagery(area)
        side = len(pixels)
        self.assertEqual((area.report["warnings"], pixels[..., 3].min()), ([], 255))
        self.assert_close(pixels[side // 2 - 40:side // 2 + 40, side // 2, :3] - LAND, 0, 0)
        self.assert_close(pixels[:side // 3, :, :3], warped(source, area)[:side // 3], 2)

    def test_only_the_tiles_under_the_area_are_read(self):
        paths = quarters(self.folder / "tiles", picture(self.frame, fields, 3, 300))
        paths[1].write_bytes(paths[1].read_bytes()[:2000])
        self.assertEqual(self.bake("--ground", paths[0].parent).report["warnings"], [])
        self.frame = Frame(15, 98.5)
        self.assert_refused(["--ground", paths[0].parent], paths[1], "cut short")

    def test_imagery_comes_from_an_overview(self):
        path = self.vast("a.tif", 3, gdal.GDT_Byte, LAND)
        output = self.folder / "b.thalweg"
        words = self.words("--ground", path, "-o", output)
        words[words.index("100km")] = "800km"
        thalweg("bake", *words, "--threads", 1, preexec_fn=cap_memory)
        pixels = imagery(SimpleNamespace(path=output))
        self.assertEqual(tuple(pixels[1024, 1024]), (*LAND, 255))

    def test_a_window_too_large_to_read_is_refused(self):
        path = self.vast("a.tif", 1, gdal.GDT_Byte, None)
        for flag in "--ground", "--dem":
            self.assert_refused([flag, path], "limit of 268 million", "gdaladdo")

    def test_heights_come_from_a_window_of_a_vast_mosaic(self):
        y, x = (np.mgrid[:150, :150] + 0.5) / 100
        tile = save(self.folder / "a.tif", raster(100 + 200 * x + 300 * y, "f4", "EPSG:4326",
                                                  (99.75, 0.01, 0, 14.25, 0, -0.01)))
        gdal.BuildVRT(str(self.folder / "a.vrt"), [str(tile)], outputBounds=(-180, -90, 180, 90))
        points = [(30000, 40000), (-49000, -49000)]
        lon, lat = self.frame.degrees(points).T
        self.assert_close(self.heights("--dem", self.folder / "a.vrt", points=points),
                          100 + 200 * (lon - 99.75) + 300 * (14.25 - lat), 0.1)

    def test_heights_of_the_world_join_at_180_degrees(self):
        self.frame = Frame(-16.5, 179.9)
        lon = np.arange(3600) / 10 - 179.95
        heights = np.tile(500 + 100 * (lon % 360 - 180), (40, 1)).clip(1, 999)
        path = save(self.folder / "a.tif",
                    raster(heights, "f4", "EPSG:4326", (-180, 0.1, 0, -14.5, 0, -0.1)))
        points = [(30000, 0), (-30000, 0)]
        expected = 500 + 100 * (self.frame.degrees(points)[:, 0] % 360 - 180)
        self.assert_close(self.heights("--dem", path, points=points), expected, 0.1)


class RealFiles(Heightmaps):
    def test_two_tiles_of_eu_dem_are_what_gdal_joins(self):
        paths = [real_data(f"porto/eudem_{name}_3035.tif") for name in ("porto", "gaia")]
        filled = self.trace(paths[0], "--dem", paths[1], "--stream-cells", 20000)
        joined = gdal.BuildVRT("", [str(path) for path in reversed(paths)])
        self.assertEqual(self.grid.GetGeoTransform(), joined.GetGeoTransform())
        heights = joined.ReadAsArray()
        rise = (filled - heights)[heights > 2]
        self.assertGreater((rise == 0).mean(), 0.9)

    def test_summits_in_packed_colours(self):
        fuji = self.trace(real_data("rasters/terrain-rgb_fuji.png"), "--encoding", "terrain-rgb",
                          "--size", "30km")
        self.assertEqual(round(fuji.max()), 3751)
        alps = self.trace(real_data("rasters/terrarium"), "--encoding", "terrarium")
        self.assertEqual(alps.shape, (512, 512))
        self.assert_close(self.grid.GetGeoTransform()[0], (268 / 256 - 1) * HALF_EQUATOR_M, 1e-6)
