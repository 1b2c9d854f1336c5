"""Asks areas and worlds for their heights, and measures how far neighbours disagree."""

import csv
import io
import itertools

import numpy as np

from measure import POINT, read_section, show
from support import Frame, position, thalweg
from worlds import center_of


def ask_heights(path, degrees):
    """The ground and the water's level at each place, with NaN for none."""
    table = "lat,lon\n" + "".join(f"{position(lat, lon)}\n" for lon, lat in degrees)
    rows = csv.DictReader(io.StringIO(thalweg("query", path, "--points", "-", input=table).stdout))
    return np.array([[float(row[key] or "nan") for key in ("ground_m", "level_m")] for row in rows])


def measure_seams(name, world, wet=()):
    """How far any two areas differ: in level, on their rivers and at the `wet` degrees, and in
    ground, along the borders of their cells."""
    cells = world.cells("baked")
    rivers = [Frame(*center_of(cell["name"])).degrees(points["at"][::3]) for cell in cells
              if len(points := read_section(world.area_path(cell), b"PNTS", POINT))]
    borders = [np.linspace(a, b, 300)
               for cell in cells for south, west, north, east in [cell["bbox"]]
               for a, b in (((west, south), (east, south)), ((west, south), (west, north)))]
    waters, borders = np.vstack([*rivers, *wet]), np.vstack(borders)
    answers = [ask_heights(world.area_path(cell), np.vstack([waters, borders])) for cell in cells]
    levels, grounds = [], []
    for (a, one), (b, other) in itertools.combinations(zip(cells, answers), 2):
        apart = np.abs(one - other)
        shared = np.all([(np.array(c["bbox"][1::-1]) - 1e-9 <= borders)
                         & (borders <= np.array(c["bbox"][:1:-1]) + 1e-9) for c in (a, b)], (0, 2))
        levels.extend(apart[:len(waters), 1][~np.isnan(apart[:len(waters), 1])])
        grounds.extend(apart[len(waters):, 0][shared])
    show(f"heights at seams, {name}", levels=len(levels), level_m=max(levels),
         grounds=len(grounds), ground_median_m=np.median(grounds),
         ground_99_m=np.percentile(grounds, 99), ground_m=np.max(grounds))
    return np.array(levels), np.array(grounds)
