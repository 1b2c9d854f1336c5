"""A made-up valley with one of everything, 20 km round 47 N, 75 E. Positions are in metres.

A river runs south down x = 0, through a lake with an island, to the sea. A tributary joins it from
the west, and a road from a town crosses it."""

import numpy as np
from osgeo import gdal, osr

from made import box
from map_features import collection, feature
from support import Frame

FRAME = Frame(47, 75)
# An edge is straight in degrees, so a long one would bend in metres.
SHORE = [(x, -7000) for x in (-30e3, -10e3, -5000, 0, 5000, 10e3, 30e3)]


def line(points, **properties):
    return feature("LineString", FRAME.degrees(points).round(7), **properties)


def polygon(*rings):
    return feature("Polygon", [FRAME.degrees([*ring, ring[0]]).round(7) for ring in rings])


def reach(number, next_number, discharge, *points):
    return line(points, HYRIV_ID=number, NEXT_DOWN=next_number, DIS_AV_CMS=discharge, ENDORHEIC=0)


LAYERS = {
    "rivers": [reach(1, 3, 900, (0, 9000), (0, 1000)), reach(2, 3, 100, (-8000, 1000), (0, 1000)),
               reach(3, 0, 1600, (0, 1000), (0, -6000))],
    "land": [polygon([*SHORE, (30e3, 30e3), (-30e3, 30e3)])],
    "sea": [polygon([*SHORE, (30e3, -30e3), (-30e3, -30e3)])],
    "lakes": [polygon(box(-2000, 4000, 4000, 7000), box(2000, 5000, 3000, 6000))],
    "towns": [feature("Point", FRAME.degrees([(500, 0)])[0].round(7), population=50000),
              polygon(box(4000, -4000, 6000, -2000))],
    "roads": [line([(-900, 0), (900, 0)], highway="primary")],
}


def write_layer(folder, name):
    path = folder / f"{name}.geojson"
    path.write_text(collection(*LAYERS[name]))
    return path


def write_ground(path, system="EPSG:4326", transform=(74.8, 0.1, 0, 47.2, 0, -0.1)):
    """Four by four pixels of one green."""
    picture = gdal.GetDriverByName("GTiff").Create(str(path), 4, 4, 3)
    reference = osr.SpatialReference()
    reference.SetFromUserInput(system)
    picture.SetSpatialRef(reference)
    picture.SetGeoTransform(transform)
    picture.WriteArray(np.full((4, 4, 3), (70, 110, 50), np.uint8).transpose(2, 0, 1))
    return path


def write_slope(path):
    """Heights that fall to the river and to the sea, in 100 m cells."""
    y, x = np.mgrid[12e3:-12e3:-100, -12e3:12e3:100]
    heights = gdal.GetDriverByName("GTiff").Create(str(path), *x.shape, 1, gdal.GDT_Float32)
    heights.SetSpatialRef(FRAME.system)
    heights.SetGeoTransform((-12e3, 100, 0, 12e3, 0, -100))
    heights.WriteArray(np.maximum(y + 7000, 0) * (0.005 + abs(x) * 1e-6))
    return path


def bake_words(folder, resolution):
    """Writes the inputs, and returns the command that bakes them, less its output."""
    layers = [word for name in LAYERS if name != "land"
              for word in (f"--{name}", write_layer(folder, name))]
    return ["bake", *layers, "--ground", write_ground(folder / "ground.tif"), "--center",
            FRAME.center, "--size", "20km", "--resolution", resolution, "--backend", "cpu",
            "--credits", "Made up, for Thalweg's tests."]
