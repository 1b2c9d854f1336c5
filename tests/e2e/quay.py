"""A made-up river town with one of all that a survey brings, 1 km wide. Positions are in metres.

A river 100 m wide runs south down x = 0, past an islet and a pier. A canal 15 m wide leaves it to
the east. A street bridges it, beside a house with a courtyard, a railway and a park.
It is written as an extract, so its area credits OpenStreetMap, but it has none of that data."""

import numpy as np
from osgeo import gdal

from extracts import Extract
from support import Frame

FRAME = Frame(46.85, 74.98)
OUTLINE = [(-50, 900), (-50, -100), (-20, -100), (-20, -104), (-50, -104), (-50, -900), (50, -900),
           (50, 200), (400, 200), (400, 215), (50, 215), (50, 900), (-50, 900)]

# Worked out from the drawing: x, y, the kind, and the metres to the nearest bank.
DRAWN = [(-10, 400, "river", -40), (-51, 400, "land", 1), (200, 207, "river", -7),
         (200, 216, "land", 1), (-30, -102, "land", 2), (-19, -102, "river", -1),
         (25, -295, "land", 5), (-300, 330, "lake", -20), (501, 0, "outside", None)]


def height_m(y):
    return 100 + y / 500


def extract():
    town = Extract(FRAME)
    town.multipolygon([town.way(OUTLINE)], [town.area(20, -300, 30, -280)], natural="water",
                      water="river")
    town.way([(0, 900), (0, -900)], waterway="river")
    town.area(-320, 300, -280, 360, natural="water", water="pond")
    for line, bridge in [([(-300, 0), (-60, 0)], "no"), ([(-60, 0), (60, 0)], "yes")]:
        town.way(line, highway="primary", bridge=bridge)
    town.way([(-200, -400), (-200, 400)], railway="rail")
    town.multipolygon([town.area(-140, 20, -100, 60)], [town.area(-130, 30, -110, 50)],
                      building="yes", height=21)
    town.area(100, -200, 300, 0, leisure="park")
    return town.xml()


def write_raster(path, bands, pixel_m, kind=gdal.GDT_Byte):
    """Centred on the town."""
    count, rows, columns = bands.shape
    raster = gdal.GetDriverByName("GTiff").Create(str(path), columns, rows, count, kind)
    raster.SetSpatialRef(FRAME.system)
    raster.SetGeoTransform((-columns * pixel_m / 2, pixel_m, 0, rows * pixel_m / 2, 0, -pixel_m))
    raster.WriteArray(bands)
    return path


def bake_words(folder, resolution):
    """Writes the inputs, and returns the command that bakes them, less its output."""
    (folder / "quay.osm").write_text(extract())
    cover = write_raster(folder / "cover.tif", np.array([[[10, 40], [30, 60]]]), 500)
    photo = write_raster(folder / "photo.tif", np.full((3, 12, 12), 120), 10)
    slope = np.tile(height_m(np.linspace(950, -950, 20))[:, None], (1, 1, 20))
    heights = write_raster(folder / "heights.tif", slope, 100, gdal.GDT_Float32)
    return ["bake", "--osm", folder / "quay.osm", "--cover", cover, "--ground", photo, "--dem",
            heights, "--no-sea", "--center", FRAME.center, "--size", "1km", "--resolution",
            resolution, "--backend", "cpu", "--credits", "Made up, for Thalweg's tests."]
