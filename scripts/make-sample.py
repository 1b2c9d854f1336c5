#!/usr/bin/python3
"""Make the Bangkok sample in data/hydrorivers/ from GSHHG 2.3.7.

bangkok_standin.shp has the form of a HydroRIVERS file, but its lines are the World Data Bank II
rivers that come with GSHHG. bangkok_land.shp is GSHHG's shoreline as land polygons.
Needs Debian's gmt, gmt-gshhg-full and python3-gdal.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, groupby, pairwise
from pathlib import Path

from osgeo import ogr, osr

Point = tuple[float, float]  # Longitude, latitude.
Line = list[Point]
Curve = Sequence[tuple[float, float]]  # (x, y) by rising x; an x given twice is a step.
Row = dict[str, float]


@dataclass(frozen=True)
class River:
    name: str
    # "3.9" is segment 9, from 0, of what `gmt coast` prints for river class 3. Source first.
    pieces: str
    # HydroRIVERS' mean discharge: (km from the sea along its lines, m³/s).
    discharge: Curve
    # The river this one joins, and where in that river's `discharge` it makes its step.
    parent: str | None = None
    joins_km: float = 0
    # Where to end the line, if short of its last piece's end.
    end: Point | None = None


RIVERS = [
    River("Chao Phraya", "2.0 2.4",
          [(0, 836), (17, 832), (40, 828), (61, 818), (100, 777), (100, 538), (122, 512),
           (199, 492)],
          end=(100.552, 13.620)),  # HydroRIVERS stops here, well short of the gulf.
    River("Pa Sak", "3.8 3.2",
          [(102, 236), (129, 219), (130, 188), (174, 167), (224, 147)],
          parent="Chao Phraya", joins_km=100),
    River("Tha Chin", "2.1 2.5",
          [(0, 152), (41, 134), (74, 124), (117, 101), (121, 61), (198, 43)]),
    River("Mae Klong", "3.0 3.15 3.20 3.16 3.21",
          [(0, 589), (71, 601), (123, 616), (128, 616), (128, 440)]),
    # Above the Prachin Buri this line is the Nakhon Nayok.
    River("Bang Pakong", "4.10 4.3 3.9 3.27 3.22 3.28 3.23",
          [(0, 477), (13, 416), (62, 387), (62, 316), (89, 309), (89, 78), (107, 52), (120, 44),
           (124, 27), (140, 21)]),
    River("Prachin Buri", "3.29 3.10 3.30",
          [(89, 232), (123, 205), (174, 161), (177, 119), (200, 97)],
          parent="Bang Pakong", joins_km=89),
    River("Tha Lat", "4.15", [(62, 70)], parent="Bang Pakong", joins_km=62),
]

# Name, width and decimals of each column, as in HydroRIVERS v1.0.
RIVER_COLUMNS = [
    ("HYRIV_ID", 9, 0), ("NEXT_DOWN", 9, 0), ("MAIN_RIV", 9, 0), ("LENGTH_KM", 7, 2),
    ("DIST_DN_KM", 7, 1), ("DIST_UP_KM", 7, 1), ("CATCH_SKM", 7, 2), ("UPLAND_SKM", 10, 1),
    ("ENDORHEIC", 4, 0), ("DIS_AV_CMS", 10, 3), ("ORD_STRA", 4, 0), ("ORD_CLAS", 4, 0),
    ("ORD_FLOW", 4, 0), ("HYBAS_L12", 11, 0),
]
LAND_COLUMNS = [("ID", 4, 0)]

# West, east, south, north. The piece numbers in RIVERS hold for this box only.
RIVER_BOX = (99.4, 101.6, 12.8, 14.9)
LAND_BOX = (98.7, 102.3, 12.1, 15.6)
# GSHHG is stored in bins of one degree, and gmt prints whole bins.
SHORE_BOX = (98, 103, 12, 16)

KM_PER_DEGREE = 111.195  # On a sphere of the Earth's mean radius.
REACH_KM = 4.2  # HydroRIVERS' mean reach.
MAX_GAP_KM = 0.3  # Just over the widest real gap, from 4.3 to 3.9: more means a wrong piece.
INLET_HALF_WIDTH_DEG = 0.012  # 1.3 km: closes each estuary down to where it flares.
ESTUARY_RADIUS_DEG = 0.1  # Holds the longest inlet, the Chao Phraya's.
SHORE_TOLERANCE_DEG = 0.0001  # 11 m, a quarter of the default texel.
DBF_DATE = "2017-06-15"  # GSHHG 2.3.7's release; today's date would change the bytes daily.
DEFAULT_FOLDER = Path(__file__).resolve().parent.parent / "data" / "hydrorivers"


# GSHHG, through gmt

def gmt(*arguments: str, text: str = "") -> str:
    with tempfile.TemporaryDirectory() as folder:  # gmt leaves a history file where it runs.
        return subprocess.run(["gmt", *arguments], input=text, cwd=folder, check=True,
                              stdout=subprocess.PIPE, text=True).stdout


def parse_point(row: str) -> Point:
    lon, lat = row.split()[:2]
    return float(lon), float(lat)


@cache
def gshhg_lines(box: tuple[float, ...], *selection: str) -> list[Line]:
    dump = gmt("coast", "-R" + "/".join(map(str, box)), "-Df", "-M", *selection)
    return [[parse_point(row) for row in segment.splitlines()[1:]]
            for segment in dump.split(">")[1:]]


def indices_on_land(points: list[Point]) -> list[int]:
    """Lakes count as land: the sample's polygons only say where the sea is."""
    rows = "".join(f"{lon} {lat} {index}\n" for index, (lon, lat) in enumerate(points))
    kept = gmt("select", "-Df", "-Ns/k/k/k/k", "-fg", text=rows)
    return [int(row.split()[2]) for row in kept.splitlines()]


# Lines and curves

def offset_km(origin: Point, point: Point) -> tuple[float, float]:
    shrink = math.cos(math.radians((origin[1] + point[1]) / 2))
    return (point[0] - origin[0]) * shrink * KM_PER_DEGREE, (point[1] - origin[1]) * KM_PER_DEGREE


def distance_km(a: Point, b: Point) -> float:
    return math.hypot(*offset_km(a, b))


def chainage_km(line: Line) -> list[float]:
    return [0, *accumulate(distance_km(a, b) for a, b in pairwise(line))]


def nearest_on_segment(a: Point, b: Point, point: Point) -> Point:
    (bx, by), (px, py) = offset_km(a, b), offset_km(a, point)
    t = (px * bx + py * by) / (bx * bx + by * by)
    if not 0 < t < 1:
        return a if t <= 0 else b
    return round(a[0] + t * (b[0] - a[0]), 7), round(a[1] + t * (b[1] - a[1]), 7)


def insert_nearest(line: Line, point: Point) -> Point:
    """Make the line's nearest approach to the point one of its vertices, and return it."""
    candidates = [nearest_on_segment(a, b, point) for a, b in pairwise(line)]
    nearest = min(candidates, key=lambda candidate: distance_km(candidate, point))
    if nearest not in line:
        line.insert(candidates.index(nearest) + 1, nearest)
    return nearest


def interpolate(curve: Curve, x: float) -> float:
    """Level past the last knot; at a step, the value after it."""
    after = bisect_right(curve, x, key=lambda knot: knot[0])
    if after == len(curve):
        return curve[-1][1]
    (x0, y0), (x1, y1) = curve[after - 1], curve[after]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)


# Rivers

@dataclass
class Reach:
    id: int
    line: Line
    discharge_m3s: float
    down: "Reach | None" = None


def read_piece(piece: str) -> Line:
    river_class, segment = piece.split(".")
    return gshhg_lines(RIVER_BOX, f"-I{river_class}")[int(segment)]


def check_gap(river: River, a: Point, b: Point) -> None:
    if distance_km(a, b) > MAX_GAP_KM:
        sys.exit(f"the {river.name} has a gap at {a}: is this GSHHG 2.3.7?")


def draw_river(river: River) -> Line:
    pieces = [read_piece(piece) for piece in river.pieces.split()]
    for upper, lower in pairwise(pieces):
        check_gap(river, upper[-1], lower[0])
    line = [point for point, _ in groupby(chain(*pieces))]
    if river.end:
        end = insert_nearest(line, river.end)
        del line[line.index(end) + 1:]
    return line


def draw_rivers() -> dict[str, Line]:
    """Each river's line, downstream; a tributary ends on a vertex of the river it joins."""
    lines = {river.name: draw_river(river) for river in RIVERS}
    for river in RIVERS:
        if river.parent:
            line = lines[river.name]
            junction = insert_nearest(lines[river.parent], line[-1])
            check_gap(river, line[-1], junction)
            line[-1] = junction  # Moved rather than added to, since an end may overshoot.
    return lines


def choose_cuts(km: list[float], junctions: Iterable[int]) -> list[int]:
    """The vertices where reaches meet: every junction, and evenly between them."""
    cuts = {0, len(km) - 1, *junctions}
    for first, last in pairwise(sorted(cuts)):
        span_km = km[last] - km[first]
        count = round(span_km / REACH_KM)
        cuts.update(bisect_right(km, km[first] + span_km * i / count) for i in range(1, count))
    return sorted(cuts)


def table_scale(river: River, km: list[float], junctions: dict[int, float]) -> Curve:
    """Drawn km to HydroRIVERS' km, stretched so that each step falls at its drawn junction."""
    knots = [(0.0, river.discharge[0][0]), *((km[i], junctions[i]) for i in sorted(junctions))]
    drawn_km, table_km = knots[-1]
    return [*knots, (km[-1], table_km + km[-1] - drawn_km)]


def cut_river(river: River, lines: dict[str, Line], first_id: int) -> Iterator[Reach]:
    """From the mouth up. As in HydroRIVERS, a reach has the discharge at its lower end."""
    upstream = lines[river.name][::-1]
    km = chainage_km(upstream)
    junctions = {upstream.index(lines[tributary.name][-1]): tributary.joins_km
                 for tributary in RIVERS if tributary.parent == river.name}
    scale = table_scale(river, km, junctions)
    for reach_id, (low, high) in enumerate(pairwise(choose_cuts(km, junctions)), first_id):
        discharge_m3s = interpolate(river.discharge, interpolate(scale, km[low]))
        yield Reach(reach_id, upstream[low:high + 1][::-1], discharge_m3s)


def make_reaches() -> list[Reach]:
    """Ids are 1001, 1002... up the first river, and so on: too short to pass for real ones."""
    lines = draw_rivers()
    reaches = [reach for number, river in enumerate(RIVERS, 1)
               for reach in cut_river(river, lines, 1000 * number + 1)]
    starting_at = {reach.line[0]: reach for reach in reaches}
    for reach in reaches:
        reach.down = starting_at.get(reach.line[-1])
    return reaches


def path_to_sea(reach: Reach) -> list[Reach]:
    return [reach, *path_to_sea(reach.down)] if reach.down else [reach]


def is_lesser_branch(reach: Reach, reaches: list[Reach]) -> bool:
    return reach.down is not None and any(
        other.down is reach.down and other.discharge_m3s > reach.discharge_m3s
        for other in reaches)


def describe(reach: Reach, reaches: list[Reach]) -> Row:
    """The columns left out need the whole basin, which the sample lacks; they are written as 0."""
    path = path_to_sea(reach)
    return {
        "HYRIV_ID": reach.id,
        "NEXT_DOWN": reach.down.id if reach.down else 0,
        "MAIN_RIV": path[-1].id,
        "LENGTH_KM": chainage_km(reach.line)[-1],
        "DIST_DN_KM": sum(chainage_km(below.line)[-1] for below in path[1:]),
        "ENDORHEIC": 0,
        "DIS_AV_CMS": reach.discharge_m3s,
        "ORD_CLAS": 1 + sum(is_lesser_branch(step, reaches) for step in path),
        "ORD_FLOW": 6 - math.floor(math.log10(reach.discharge_m3s)),
    }


# Land

def geometry(kind: str, coordinates: object) -> ogr.Geometry:
    return ogr.CreateGeometryFromJson(json.dumps({"type": kind, "coordinates": coordinates}))


def outline(box: tuple[float, ...]) -> Line:
    west, east, south, north = box
    return [(west, south), (east, south), (east, north), (west, north), (west, south)]


def union(polygons: Iterable[ogr.Geometry]) -> ogr.Geometry:
    collection = ogr.Geometry(ogr.wkbMultiPolygon)
    for polygon in polygons:
        collection.AddGeometry(polygon)
    return collection.UnionCascaded()


def gshhg_land() -> ogr.Geometry:
    """gmt prints the shore as loose lines: find the faces they enclose, and ask which are dry."""
    shore = geometry("MultiLineString", gshhg_lines(SHORE_BOX, "-W", "-A0/1/1"))
    faces = shore.Union(geometry("LineString", outline(SHORE_BOX))).Polygonize()
    inner_points = [face.PointOnSurface().GetPoint_2D() for face in faces]
    return union(faces.GetGeometryRef(index) for index in indices_on_land(inner_points))


def close_estuary(land: ogr.Geometry, mouth: Point) -> ogr.Geometry:
    """GSHHG runs the sea up each river as a thin inlet. Fill it: the river is drawn there."""
    estuary = geometry("Point", mouth).Buffer(ESTUARY_RADIUS_DEG)
    nearby = land.Intersection(estuary.Buffer(3 * INLET_HALF_WIDTH_DEG))
    closed = nearby.Buffer(INLET_HALF_WIDTH_DEG).Buffer(-INLET_HALF_WIDTH_DEG)
    return land.Union(closed.Intersection(estuary))


def without_holes(polygon: ogr.Geometry) -> ogr.Geometry:
    return geometry("Polygon", [polygon.GetGeometryRef(0).GetPoints()])


def make_land(mouths: list[Point]) -> list[ogr.Geometry]:
    land = gshhg_land()
    for mouth in mouths:
        land = close_estuary(land, mouth)
    # Closing leaves hairline holes along the old shore, and no sea here is ringed by land.
    land = union(map(without_holes, land)).Intersection(geometry("Polygon", [outline(LAND_BOX)]))
    land = land.SimplifyPreserveTopology(SHORE_TOLERANCE_DEG)
    return sorted((part.Clone() for part in land), key=ogr.Geometry.GetArea, reverse=True)


# Shapefiles

def define_column(name: str, width: int, decimals: int) -> ogr.FieldDefn:
    whole = ogr.OFTInteger if width < 10 else ogr.OFTInteger64
    column = ogr.FieldDefn(name, ogr.OFTReal if decimals else whole)
    column.SetWidth(width)
    column.SetPrecision(decimals)
    return column


def write_shapefile(path: Path, columns: list[tuple[str, int, int]],
                    records: list[tuple[ogr.Geometry, Row]]) -> None:
    wgs84 = osr.SpatialReference()
    wgs84.SetWellKnownGeogCS("WGS84")
    dataset = ogr.GetDriverByName("ESRI Shapefile").CreateDataSource(str(path))
    layer = dataset.CreateLayer(path.stem, wgs84, records[0][0].GetGeometryType(),
                                [f"DBF_DATE_LAST_UPDATE={DBF_DATE}"])
    layer.CreateFields([define_column(*column) for column in columns])
    for shape, row in records:
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(shape)
        for name, _, _ in columns:
            feature.SetField(name, row.get(name, 0))
        layer.CreateFeature(feature)
    print(f"{path}: {len(records)} records")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--into", type=Path, default=DEFAULT_FOLDER, metavar="DIR")
    folder = parser.parse_args().into

    ogr.UseExceptions()
    reaches = make_reaches()
    land = make_land([reach.line[-1] for reach in reaches if reach.down is None])
    folder.mkdir(parents=True, exist_ok=True)
    write_shapefile(folder / "bangkok_standin.shp", RIVER_COLUMNS,
                    [(geometry("LineString", reach.line), describe(reach, reaches))
                     for reach in reaches])
    write_shapefile(folder / "bangkok_land.shp", LAND_COLUMNS,
                    [(polygon, {"ID": number}) for number, polygon in enumerate(land, 1)])


if __name__ == "__main__":
    main()
