"""River and coast files that the tests make with OGR, from drawings in metres."""

import json
from dataclasses import dataclass

import numpy as np
from osgeo import ogr, osr

from support import Area, Case, Frame

COLUMNS = {"HYRIV_ID": ogr.OFTInteger64, "NEXT_DOWN": ogr.OFTInteger64,
           "DIS_AV_CMS": ogr.OFTReal, "ENDORHEIC": ogr.OFTInteger}
STAIR_M = 460  # HydroRIVERS' 15 arc-second grid


@dataclass
class Reach:
    id: int
    line: object  # points in metres, downstream; None for a record with no shape
    discharge: object = 828
    next: object = 0
    endorheic: int = 0


def geometry(kind, coordinates):
    return ogr.CreateGeometryFromJson(json.dumps({"type": kind, "coordinates": coordinates}))


def write_shapefile(path, shape_type, columns, records):
    """Each record is a geometry in degrees, and a dict that may hold more than the columns."""
    degrees = osr.SpatialReference()
    degrees.SetWellKnownGeogCS("WGS84")
    dataset = ogr.GetDriverByName("ESRI Shapefile").CreateDataSource(str(path))
    layer = dataset.CreateLayer(path.stem, degrees, shape_type)
    for name, kind in columns.items():
        layer.CreateField(ogr.FieldDefn(name, kind))
    for shape, values in records:
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(shape)
        for name in columns:
            feature[name] = values.get(name.upper())
        layer.CreateFeature(feature)
    return path


def write_rivers(path, frame, reaches, columns=COLUMNS):
    def record(reach):
        drawn = reach.line is not None
        shape = geometry("LineString", frame.degrees(reach.line).tolist()) if drawn else None
        return shape, dict(zip(COLUMNS, (reach.id, reach.next, reach.discharge, reach.endorheic)))
    return write_shapefile(path, ogr.wkbLineString, columns, map(record, reaches))


def write_polygons(path, frame, polygons):
    """A polygon is a list of rings in metres. With no frame, they are in degrees already."""
    def ring(corners):
        closed = [*corners, corners[0]]
        return frame.degrees(densified(closed, 1000)).tolist() if frame else closed
    records = [(geometry("Polygon", list(map(ring, rings))), {}) for rings in polygons]
    return write_shapefile(path, ogr.wkbPolygon, {"ID": ogr.OFTInteger}, records)


def box(west, south, east, north):
    return [(west, south), (east, south), (east, north), (west, north)]


def densified(line, spacing):
    """The line with its corners, and points between them at most `spacing` apart."""
    line = np.asarray(line, float)
    pieces = [np.linspace(a, b, int(np.hypot(*(b - a)) / spacing) + 1, endpoint=False)
              for a, b in zip(line, line[1:])]
    return np.vstack([*pieces, line[-1:]])


def staircase(start, moves):
    """A line as HydroRIVERS draws one. Each move is a count of cells east and north."""
    return np.array(start) + STAIR_M * np.cumsum([(0, 0), *moves], axis=0)


def cut_into_reaches(line, first_id, discharges, next_id=0):
    """One river as a chain of reaches, numbered downstream."""
    cuts = np.linspace(0, len(line) - 1, len(discharges) + 1).astype(int)
    ids = [*range(first_id, first_id + len(discharges)), next_id]
    return [Reach(ids[i], line[cuts[i]:cuts[i + 1] + 1], discharge, ids[i + 1])
            for i, discharge in enumerate(discharges)]


def random_basin(seed):
    """A river that wanders 130 km south to y = -48 km, with six tributaries."""
    dice = np.random.default_rng(seed)

    def wander(end, count, moves):
        line = staircase((0, 0), dice.choice(moves, count))
        return line - line[-1] + end

    stem = cut_into_reaches(wander((0, -48e3), 400, [(0, -1), (1, -1), (-1, -1), (0, -1)]), 1,
                            np.linspace(300, 900, 40))
    basin = list(stem)
    for k, parent in enumerate(stem[20:38:3], 1):
        side = (-1) ** k
        line = wander(parent.line[0], 80, [(side, 0), (side, -1), (side, 0), (side, 1)])
        basin += cut_into_reaches(line, 100 * k, np.linspace(19, 40 * k, 8), parent.id)
    return basin


class MadeCase(Case):
    """Bakes drawings, by default far from any real coast."""

    frame = Frame(47, 75)

    def rivers(self, reaches, **options):
        return write_rivers(self.new_path(".shp"), self.frame, reaches, **options)

    def polygons(self, *polygons):
        return write_polygons(self.new_path(".shp"), self.frame, polygons)

    def new_path(self, suffix):
        return self.folder / f"made{len(list(self.folder.iterdir()))}{suffix}"

    def bake(self, reaches, *flags, size="50km", resolution=1024):
        return Area(self.new_path(".thalweg"), "--rivers", self.rivers(reaches), "--center",
                    self.frame.center, "--size", size, "--resolution", resolution, *flags)
