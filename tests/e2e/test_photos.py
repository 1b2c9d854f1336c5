"""Fine imagery is kept and drawn as it is, against gdalwarp and the colours that were painted."""

import numpy as np
from osgeo import gdal, gdal_array

from map_features import FeatureCase, photos, sections
from pictures import Shot
from support import Area, real_data

RED, BLUE = (200, 40, 40), (30, 60, 190)


def waves(x, y):
    """Of pixels. Half a pixel's shift changes it by up to 20, and much of it is water's blue."""
    return np.stack([120 + 80 * np.sin(x / 2), 120 + 80 * np.sin(y / 2), 200 + 0 * x], axis=2)


def warped(source, area, grid):
    (west, north), pixel_m, columns, rows = grid.tolist()
    return np.moveaxis(gdal.Warp(
        "", str(source), format="MEM", dstSRS=area.frame.system.ExportToWkt(), width=columns,
        height=rows, outputBounds=(west, north - rows * pixel_m, west + columns * pixel_m, north),
        resampleAlg="cubic", errorThreshold=0).ReadAsArray()[:3], 0, 2)


class Photos(FeatureCase):
    def picture(self, name, pixel_m, paint=waves, side=200, turned=True):
        """Round the centre: in UTM, which lies at an angle to the frame, or in the frame itself."""
        colours = paint(*np.meshgrid(np.arange(side), np.arange(side)))
        dataset = gdal_array.OpenArray(np.moveaxis(colours, 2, 0).round().astype("u1", order="C"))
        x, y = (662350, 1492900) if turned else (0, 0)
        half_m = side * pixel_m / 2
        dataset.SetGeoTransform((x - half_m, pixel_m, 0, y + half_m, 0, -pixel_m))
        dataset.SetProjection("EPSG:32647" if turned else self.frame.system.ExportToWkt())
        gdal.Translate(str(self.folder / name), dataset)
        return self.folder / name

    def near(self, *pictures, size="500m"):
        words = [{"100km": size, 512: 64}.get(word, word) for word in self.words("--no-globe")]
        return Area(self.folder / "area.thalweg", *words,
                    *(word for path in pictures for word in ("--ground", path)))

    def test_each_fine_picture_keeps_its_own_pixels_and_a_coarse_one_only_tints(self):
        paths = [self.picture(f"{size}.tif", size) for size in (5, 10, 60)]
        area = self.near(*reversed(paths), size="2200m")
        self.assert_close([grid["pixel_m"] for grid, _ in photos(area)], [5, 10], 0.01)
        for path, (grid, pixels) in zip(paths, photos(area)):
            whole = pixels[..., 3] == 255
            self.assert_close(whole.sum(), 192 ** 2, 800)
            self.assert_close(pixels[whole][:, :3], warped(path, area, grid)[whole], 3)
        self.assertNotIn("PHGD", sections(self.near(paths[2])))

    def test_black_is_clear_only_where_it_reaches_the_outside(self):
        def paint(x, y):
            border = (x < 30) | ((x < 120) & (abs(y - 50) < 10))
            shadow = np.hypot(x - 100, y - 140) < 15
            return np.where((border | shadow)[..., None], 0, waves(x, y))
        (grid, pixels), = photos(self.near(self.picture("a.tif", 2, paint, turned=False)))
        margin = (grid["columns"] - 200) // 2
        opacity = pixels[margin:, margin:, 3]
        self.assertEqual([opacity[y, x] for x, y in ((20, 100), (100, 50), (100, 140), (40, 100))],
                         [0, 0, 255, 255])

    def test_it_is_drawn_where_it_lies_and_as_sharply(self):
        def paint(x, y):
            return np.where(((x // 8 + y // 25) % 2 == 0)[..., None], RED, BLUE)
        area = self.near(self.picture("a.tif", 1, paint, turned=False))
        shot = Shot(area, (10, 20), 100, "--sun", "0,90")
        x, y = np.moveaxis(shot.ground(), 2, 0)
        is_red = paint(np.floor(x + 100), np.floor(100 - y))[..., 0] == RED[0]
        self.assertGreater(np.mean((shot.color[..., 0] > shot.color[..., 2]) == is_red), 0.85)

    def test_real_sentinel_2_is_kept_without_its_black_border(self):
        path = real_data("bangkok/khlong_toei_sentinel2.tif")
        area = Area(self.folder / "area.thalweg", "--sample", "bangkok", "--center", "13.71,100.57",
                    "--size", "20km", "--resolution", 64, "--backend", "cpu", "--ground", path)
        (grid, pixels), = photos(area)
        self.assert_close(grid["pixel_m"], 10, 0.2)
        theirs, whole = warped(path, area, grid), pixels[..., 3] == 255
        self.assert_close(whole.sum() / theirs.any(axis=2).sum(), 0.93, 0.07)
        for c in range(3):
            self.assertGreater(np.corrcoef(pixels[whole][:, c], theirs[whole][:, c])[0, 1], 0.97)
