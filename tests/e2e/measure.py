"""Measurements of a baked area, by numpy alone: its own reader, and distances by brute force."""

import ctypes
import heapq
import itertools
import struct
import zlib

import numpy as np

from made import densified

POINT = np.dtype([("at", "<f8", 2), ("height", "<f4"), ("width", "<f4"), ("depth", "<f4"),
                  ("discharge", "<f4"), ("flow", "<f4", 2), ("blend", "<f4"), ("reach", "<u4")])
RING = np.dtype([("first", "<u4"), ("count", "<u4"), ("tag", "<u4")])

OPEN_SEA_M = 1500  # farther from a bank than the middle of any river here


def read_section(path, tag, record):
    """The records of one section of an area file."""
    data = path.read_bytes()
    magic, crc, _, size, count, _ = struct.unpack_from("<8sIIQII", data)
    table_end = 32 + 32 * count
    assert (magic, size, crc) == (b"THALWEG\x1a", len(data), zlib.crc32(data[12:table_end]))
    table = {name: rest for name, *rest in struct.iter_unpack("<4sIIIQII", data[32:table_end])}
    _, record_size, record_count, offset, stored, crc = table[tag]
    packed = data[offset:offset + stored]
    assert (record_size, crc) == (record.itemsize, zlib.crc32(packed))
    records = np.zeros(record_count, record)
    size = ctypes.CDLL("libzstd.so.1").ZSTD_decompress(
        ctypes.c_void_p(records.ctypes.data), ctypes.c_size_t(records.nbytes), packed,
        ctypes.c_size_t(stored))
    assert size == records.nbytes
    return records


def length(vectors):
    return np.hypot(vectors[..., 0], vectors[..., 1])


def nearest_on_segments(points, starts, ends):
    """For each point and each segment: the distance, and how far along the segment that is."""
    spans = ends - starts
    offsets = np.asarray(points, float)[:, None] - starts
    along = np.clip((offsets * spans).sum(-1) / np.maximum((spans ** 2).sum(-1), 1e-30), 0, 1)
    return length(offsets - along[..., None] * spans), along


def distances_to_line(points, line):
    line = np.asarray(line, float)
    return nearest_on_segments(points, line[:-1], line[1:])[0].min(axis=1)


def turns_degrees(line):
    """How much a line turns at each of its inner points."""
    steps = np.diff(line, axis=0)
    return np.degrees(np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])))))


class Vectors:
    """The rivers and shores that an area was baked from."""

    def __init__(self, area):
        self.half_side = area.report["size_m"] / 2 - area.report["texel_m"]
        points = read_section(area.path, b"PNTS", POINT)
        joined = points["reach"][:-1] == points["reach"][1:]
        self.starts, self.ends = points[:-1][joined], points[1:][joined]
        corners = read_section(area.path, b"SHPT", np.dtype([("at", "<f8", 2)]))["at"]
        self.shores = [corners[first:first + count]
                       for first, count, _ in read_section(area.path, b"SHRG", RING)]

    def river_banks(self):
        """Points on the rivers' true outline, about evenly spread, inside the area."""
        dice = np.random.default_rng(1)
        spans = self.ends["at"] - self.starts["at"]
        left = spans[:, ::-1] * (-1, 1) / np.maximum(length(spans), 1e-9)[:, None]
        along = dice.random((4, len(spans)))
        half = (self.starts["width"] + along * (self.ends["width"] - self.starts["width"])) / 2
        aside = half * [[1], [1], [-1], [-1]]
        points = self.starts["at"] + along[..., None] * spans + aside[..., None] * left
        points = self._exposed(points.transpose(1, 0, 2).reshape(-1, 2))
        return points[~self._in_sea(points)]

    def sea_shores(self):
        return self._exposed(np.vstack([densified(ring, 60) for ring in self.shores]))

    def _exposed(self, points):
        points = points[np.abs(points).max(axis=1) < self.half_side]
        runs = np.array_split(points, len(points) // 100 + 1)
        return np.vstack([run[self._to_rivers(run) > -0.01] for run in runs])

    def _to_rivers(self, points):
        reach = (length(self.ends["at"] - self.starts["at"]) + self.starts["width"])[:, None]
        near = ((self.starts["at"] + reach > points.min(axis=0))
                & (self.starts["at"] - reach < points.max(axis=0))).all(axis=1)
        a, b = self.starts[near], self.ends[near]
        distance, along = nearest_on_segments(points, a["at"], b["at"])
        half = (a["width"] + along * (b["width"] - a["width"])) / 2
        return (distance - half).min(axis=1, initial=np.inf)

    def _in_sea(self, points):
        inside = np.zeros(len(points), bool)
        x, y = points.T
        for ring in self.shores:
            for (ax, ay), (bx, by) in zip(ring, ring[1:]):
                inside ^= ((ay > y) != (by > y)) & (((x - ax) * (by - ay) < (y - ay) * (bx - ax))
                                                    == (by > ay))
        return inside


class Field:
    """An area's field, as GDAL reads it from the exported GeoTIFF."""

    def __init__(self, area):
        self.metres, self.texel_m = area.field(), area.report["texel_m"]

    def _rows_and_columns(self, points):
        middle = (len(self.metres) - 1) / 2
        return middle - points[:, 1] / self.texel_m, middle + points[:, 0] / self.texel_m

    def at(self, points):
        rows, columns = self._rows_and_columns(np.asarray(points, float))
        r, c, v, u = rows.astype(int), columns.astype(int), rows % 1, columns % 1
        north = self.metres[r, c] * (1 - u) + self.metres[r, c + 1] * u
        south = self.metres[r + 1, c] * (1 - u) + self.metres[r + 1, c + 1] * u
        return north * (1 - v) + south * v

    def leads_to_open_sea(self, point):
        """Whether wet texels lead from the point to open water, trying the deepest first."""
        start = tuple(round(value[0]) for value in self._rows_and_columns(np.array([point])))
        frontier, seen = [(0, start)], {start}
        while frontier and frontier[0][0] > -OPEN_SEA_M:
            row, column = heapq.heappop(frontier)[1]
            for texel in itertools.product((row - 1, row, row + 1),
                                           (column - 1, column, column + 1)):
                inside = min(texel) >= 0 and max(texel) < len(self.metres)
                if inside and texel not in seen and self.metres[texel] < 0:
                    seen.add(texel)
                    heapq.heappush(frontier, (self.metres[texel], texel))
        return bool(frontier)


def show(name, **figures):
    """Prints measured figures, for `ctest --verbose`."""
    print(f"\nmeasured {name}:", ", ".join(f"{key} {value:.4g}" for key, value in figures.items()))


def assert_true_banks(case, name, area):
    """On the true outline, the field is within 0.5 m of zero on average, and 5 m for 99%."""
    vectors, field = Vectors(area), Field(area)
    rivers, shores = (np.abs(field.at(p)) for p in (vectors.river_banks(), vectors.sea_shores()))
    for part, errors in ("rivers", rivers), ("rivers and shores", np.hstack([rivers, shores])):
        mean, p99 = errors.mean(), np.percentile(errors, 99)
        show(f"bank error, {name}, {part}", mean_m=mean, p99_m=p99, points=len(errors))
        case.assertGreater(len(errors), 1000)
        case.assertLess(mean, 0.5)
        case.assertLess(p99, 5)


def assert_mouths_reach_open_sea(case, area):
    field, reaches = Field(area), area.reaches()
    case.assertTrue(area.report["mouths"])
    for mouth in area.report["mouths"]:
        with case.subTest(mouth=mouth["reach"]):
            line = reaches[mouth["reach"]]["line"]
            kinds = area.kinds(densified(line, 5))
            case.assertTrue(mouth["reaches_sea"])
            case.assertLessEqual(set(kinds), {"river", "sea"})
            case.assertIn("sea", kinds)
            case.assertTrue(field.leads_to_open_sea(line[0]))


def assert_same_rivers(case, name, first, second):
    """Where two areas overlap, lines agree within 0.1 m, and 99% of banks within 4 m."""
    def in_second(points):
        return second.frame.metres(first.frame.degrees(points))

    def inside(points):
        return np.abs(points).max(axis=1) < second.report["size_m"] / 2 - second.report["texel_m"]

    theirs, gaps = second.reaches(), []
    for reach_id, reach in first.reaches().items():
        line = in_second(reach["line"])
        shared = inside(reach["line"]) & inside(line)
        if shared.any():
            gaps.extend(length(line - theirs[reach_id]["line"])[shared])
    banks = Vectors(first).river_banks()
    banks = banks[inside(in_second(banks))]
    p99 = np.percentile(np.abs(Field(first).at(banks) - Field(second).at(in_second(banks))), 99)
    show(f"overlap, {name}", lines_m=max(gaps), banks_p99_m=p99, points=len(banks))
    case.assertGreater(len(gaps), 500)
    case.assertLess(max(gaps), 0.1)
    case.assertLess(p99, 4)
