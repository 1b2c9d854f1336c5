"""Holds a baked area to the polygons that it was baked from, as OGR sees them, and sails it."""

import subprocess
from collections import Counter

import numpy as np
from osgeo import gdal, ogr, osr

from made import geometry
from measure import length, show
from support import THALWEG

FLOWING_MPS = 0.02
GHOST_M = 30  # water this far from its bank, where the survey has none, is a second channel


def union(shapes):
    whole = ogr.Geometry(ogr.wkbMultiPolygon)
    for shape in shapes:
        for part in parts(shape if shape.IsValid() else shape.MakeValid()):
            whole.AddGeometry(part)
    return whole.UnionCascaded()


def parts(shape):
    """The polygons in any geometry."""
    if shape.GetGeometryName() == "POLYGON":
        return [shape.Clone()]
    return [part for member in shape if member.GetDimension() == 2 for part in parts(member)]


def polygon(corners):
    corners = np.asarray(corners, float).tolist()
    return geometry("Polygon", [[*corners, corners[0]]])


def channel_along(line, width):
    """Water of one width, with round ends."""
    return geometry("LineString", np.asarray(line, float).tolist()).Buffer(width / 2, 6)


def largest(shape):
    return max(parts(shape), key=lambda part: part.Area())


def rings(shape):
    """Each polygon as a list of rings, for made.write_polygons."""
    return [[ring.GetPoints()[:-1] for ring in part] for part in parts(shape)]


def in_frame(frame, layer):
    """All of a layer's polygons as one geometry in the frame's metres."""
    system = layer.GetSpatialRef().Clone()
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    whole = union([feature.geometry().Clone() for feature in layer])
    whole.Transform(osr.CoordinateTransformation(system, frame.system))
    return whole


def read_polygons(frame, path, layer=0, where=None):
    dataset = ogr.Open(str(path))
    layer = dataset.GetLayer(layer)
    layer.SetAttributeFilter(where)
    return in_frame(frame, layer)


def read_mask(frame, path):
    """The cells that hold 1, with their corners as they are; and a function that moves points to
    the middles of their cells, which is all that a mask speaks of."""
    raster = gdal.Open(str(path))
    system = raster.GetSpatialRef()
    dataset = ogr.GetDriverByName("Memory").CreateDataSource("")
    layer = dataset.CreateLayer("cells", system)
    layer.CreateField(ogr.FieldDefn("value", ogr.OFTInteger))
    gdal.Polygonize(raster.GetRasterBand(1), raster.GetRasterBand(1), layer, 0)
    corner, cell = np.take(raster.GetGeoTransform(), [(0, 3), (1, 5)])

    def moved(points, source, target):
        moving = osr.CoordinateTransformation(source, target)
        return np.array(moving.TransformPoints(points.tolist()))[:, :2]

    def snap(points):
        cells = np.floor((moved(points, frame.system, system) - corner) / cell)
        return moved(corner + (cells + 0.5) * cell, system, frame.system)

    return in_frame(frame, layer), snap


def scatter(region, count, *others):
    """About `count` points spread through a region, and for each other shape which lie in it."""
    west, east, south, north = region.GetEnvelope()
    cell = np.sqrt(region.Area() / count / 8)  # one in eight is taken, so that no rows show
    size = int((east - west) / cell) + 1, int((north - south) / cell) + 1

    def burn(shape):
        raster = gdal.GetDriverByName("MEM").Create("", *size)
        raster.SetGeoTransform((west, cell, 0, south, 0, cell))
        dataset = ogr.GetDriverByName("Memory").CreateDataSource("")
        layer = dataset.CreateLayer("shape")
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(shape)
        layer.CreateFeature(feature)
        gdal.PushErrorHandler("CPLQuietErrorHandler")  # it warns that neither has a place
        gdal.RasterizeLayer(raster, [1], layer, burn_values=[1])
        gdal.PopErrorHandler()
        return raster.ReadAsArray() == 1

    rows, columns = np.nonzero(burn(region))
    taken = np.random.default_rng(1).permutation(len(rows))[:count]
    rows, columns = rows[taken], columns[taken]
    points = np.column_stack([west + (columns + 0.5) * cell, south + (rows + 0.5) * cell])
    return points, *(burn(shape)[rows, columns] for shape in others)


def flows(answers):
    return np.array([answer["flow_mps"] for answer in answers], float)


def drift(area, starts, step_m):
    """For each boat: its fate ("sea", "lake", "outside", "land", "stalled", "lost"), and where."""
    result = subprocess.run([THALWEG.parent / "tests" / "drift", area.path, str(step_m)],
                            input="".join(f"{x} {y}\n" for x, y in starts), text=True,
                            stdout=subprocess.PIPE, check=True)
    rows = [line.split() for line in result.stdout.splitlines()]
    return [row[0] for row in rows], np.array([row[1:3] for row in rows], float)


def overlap(area, water, near, count, snap):
    """Within the region `near`: the intersection over union of the baked and the surveyed water,
    and the share of that union which is the middle of a channel that the survey lacks."""
    points, surveyed = scatter(near, count, water)
    banks_m = area.banks(snap(points))
    either = ((banks_m < 0) | surveyed).sum()
    return {"overlap": ((banks_m < 0) & surveyed).sum() / either,
            "ghost": ((banks_m < -GHOST_M) & ~surveyed).sum() / either}


def judge(name, area, water, channel, near, steps_m=(5, 30), count=300, goal=None,
          snap=np.asarray):
    """Measures and shows the overlap; the share of the channel that is river and flows; and for
    each length of step, the share of boats that reach the sea, the area's edge or `goal`."""
    figures = overlap(area, water, near, 20 * count, snap)
    starts = snap(scatter(channel, count)[0])
    answers = area.ask(starts)
    is_river = np.array([answer["kind"] == "river" for answer in answers])
    figures["flowing"] = np.mean(is_river & (length(flows(answers)) > FLOWING_MPS))
    lost = {}
    for step_m in steps_m:
        fates, ends = drift(area, starts, step_m)
        missed = [fate for fate, end in zip(fates, ends) if fate not in ("sea", "outside")
                  and not (goal and goal.Contains(geometry("Point", end.tolist())))]
        figures[f"boats_{step_m}_m"] = 1 - len(missed) / len(starts)
        lost.update({f"{fate}_{step_m}_m": n for fate, n in Counter(missed).items()})
    show(name, **figures, **lost)
    return figures


def assert_real_river(case, *arguments, **options):
    """The limits that every surveyed river is held to. See `judge` for the arguments."""
    for figure, value in judge(*arguments, **options).items():
        with case.subTest(figure):
            if figure == "ghost":
                case.assertLess(value, 0.001)
            else:
                case.assertGreaterEqual(value, 0.97 if figure == "overlap" else 0.95)


def assert_neighbours_agree(case, name, first, second, channel, count=300):
    """In the part of a channel that both hold: the same water, bank, reach and flow, each for 95%
    of it. `channel` is in the first one's frame."""
    points, = scatter(channel, count)
    there = second.frame.metres(first.frame.degrees(points))
    pairs = [(a, b) for a, b in zip(first.ask(points), second.ask(there))
             if "outside" not in (a["kind"], b["kind"])]
    ours, theirs = (flows(side) for side in zip(*pairs))
    figures = {"kind": np.mean([a["kind"] == b["kind"] for a, b in pairs]),
               "bank": np.mean([abs(a["bank_m"] - b["bank_m"]) < 1 for a, b in pairs]),
               "reach": np.mean([a.get("reach") == b.get("reach") for a, b in pairs]),
               "flow": np.mean(length(ours - theirs) <= 0.1 * length(ours) + 0.01)}
    show(f"neighbours, {name}", **figures, points=len(pairs))
    case.assertGreater(len(pairs), count / 10)
    for figure, value in figures.items():
        with case.subTest(figure):
            case.assertGreaterEqual(value, 0.95)
