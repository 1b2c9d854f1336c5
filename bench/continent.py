"""One bake from a made-up shapefile with the size and the columns of HydroRIVERS' Asia.

The basins are combs on a grid: a wide trunk runs south to a sink, and a narrow tributary joins each
of its reaches from the east. numpy writes the files, since a loop over so many is slow.
"""

import struct
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

import measure

Wholes = NDArray[np.int64]

ASIA_REACHES = 1_400_000
ASPECT = 1.4  # columns of reaches for each row
BASIN_COLUMNS, BASIN_ROWS = 10, 100  # a trunk is the first column, so a tenth is wide enough
CELL_DEGREES = 15 / 3600
REACH_CELLS = 8  # about 4 km
POINTS = 5  # with these, a record is about as long as Asia's mean
WEST, NORTH = 60, 58
CENTER = "41.5,83.3"
FIRST_ID = 40_000_001

# Name, width and decimals.
FIELDS = [("HYRIV_ID", 9, 0), ("NEXT_DOWN", 9, 0), ("MAIN_RIV", 9, 0), ("LENGTH_KM", 7, 2),
          ("DIST_DN_KM", 7, 1), ("DIST_UP_KM", 7, 1), ("CATCH_SKM", 7, 2), ("UPLAND_SKM", 10, 1),
          ("ENDORHEIC", 4, 0), ("DIS_AV_CMS", 10, 3), ("ORD_STRA", 4, 0), ("ORD_CLAS", 4, 0),
          ("ORD_FLOW", 4, 0), ("HYBAS_L12", 11, 0)]
RECORD = np.dtype([("number", ">i4"), ("words", ">i4"), ("type", "<i4"), ("box", "<f8", 4),
                   ("parts", "<i4"), ("count", "<i4"), ("start", "<i4"),
                   ("points", "<f8", (POINTS, 2))])
POLYLINE = 3
HEADER_BYTES, INDEX_BYTES = 100, 8
ROW_BYTES = 1 + sum(width for _, width, _ in FIELDS)


def make_lines(row: Wholes, column: Wholes) -> NDArray[np.float64]:
    trunk = column % BASIN_COLUMNS == 0
    ahead = np.linspace(0, REACH_CELLS, POINTS)
    aside = np.random.default_rng(1).integers(-1, 2, (len(row), POINTS))
    aside[:, [0, -1]] = 0
    east = column[:, None] * REACH_CELLS + np.where(trunk[:, None], aside, -ahead)
    south = row[:, None] * REACH_CELLS + np.where(trunk[:, None], ahead, aside)
    return np.stack([WEST + east * CELL_DEGREES, NORTH - south * CELL_DEGREES], axis=2)


def make_values(row: Wholes, column: Wholes, columns: int) -> dict[str, Wholes]:
    """Each in units of its column's last decimal."""
    ids = FIRST_ID + row * columns + column
    trunk = column % BASIN_COLUMNS == 0
    down = row % BASIN_ROWS
    trunk_below = np.where(down == BASIN_ROWS - 1, 0, ids + columns)
    return {"HYRIV_ID": ids,
            "NEXT_DOWN": np.where(trunk, trunk_below, ids - 1),
            "ENDORHEIC": np.ones_like(ids),
            "DIS_AV_CMS": np.where(trunk, 20 + 8 * down, 8) * 1000}


def shape_records(first: int, lines: NDArray[np.float64]) -> tuple[bytes, bytes]:
    """For the .shp and the .shx."""
    index = first + np.arange(len(lines))
    records = np.zeros(len(lines), RECORD)
    records["number"] = index + 1
    records["words"] = RECORD.itemsize // 2 - 4
    records["type"], records["parts"], records["count"] = POLYLINE, 1, POINTS
    records["box"] = np.hstack([lines.min(axis=1), lines.max(axis=1)])
    records["points"] = lines
    offsets = (HEADER_BYTES + index * RECORD.itemsize) // 2
    return records.tobytes(), np.column_stack([offsets, records["words"]]).astype(">i4").tobytes()


def shape_header(rows: int, columns: int, record_bytes: int) -> bytes:
    reach = REACH_CELLS * CELL_DEGREES
    extent = WEST - reach, NORTH - rows * reach, WEST + columns * reach, NORTH + reach
    return (struct.pack(">i20xi", 9994, (HEADER_BYTES + rows * columns * record_bytes) // 2)
            + struct.pack("<ii4d32x", 1000, POLYLINE, *extent))


def spell(values: Wholes, width: int, decimals: int) -> NDArray[np.uint8]:
    """A row of characters for each value, aligned right."""
    places = 10 ** np.arange(width - (decimals > 0))[::-1]
    shown = (values[:, None] >= places) | (places <= 10 ** decimals)
    text = np.where(shown, values[:, None] // places % 10 + ord("0"), ord(" ")).astype(np.uint8)
    return np.insert(text, -decimals, ord("."), axis=1) if decimals else text


def table_header(count: int) -> bytes:
    fields = (struct.pack("<11sc4xBB14x", name.encode(), b"N", width, decimals)
              for name, width, decimals in FIELDS)
    return (struct.pack("<4BIHH20x", 3, 100, 1, 1, count, 33 + 32 * len(FIELDS), ROW_BYTES)
            + b"".join(fields) + b"\r")


def table_rows(count: int, values: dict[str, Wholes]) -> bytes:
    rows = np.full((count, ROW_BYTES), ord(" "), np.uint8)
    at = 1
    for name, width, decimals in FIELDS:
        rows[:, at:at + width] = spell(values.get(name, np.zeros(1, np.int64)), width, decimals)
        at += width
    return rows.tobytes()


def write_shapefile(path: Path, reaches: int) -> None:
    """With about that many reaches, in whole basins. It is made one row of basins at a time."""
    rows = max(round((reaches / ASPECT) ** 0.5 / BASIN_ROWS), 1) * BASIN_ROWS
    columns = max(round(reaches / rows / BASIN_COLUMNS), 1) * BASIN_COLUMNS
    with (path.open("wb") as shp, path.with_suffix(".shx").open("wb") as shx,
          path.with_suffix(".dbf").open("wb") as dbf):
        shp.write(shape_header(rows, columns, RECORD.itemsize))
        shx.write(shape_header(rows, columns, INDEX_BYTES))
        dbf.write(table_header(rows * columns))
        for first in range(0, rows * columns, BASIN_ROWS * columns):
            row, column = np.divmod(first + np.arange(BASIN_ROWS * columns), columns)
            shapes, index = shape_records(first, make_lines(row, column))
            shp.write(shapes)
            shx.write(index)
            dbf.write(table_rows(len(row), make_values(row, column, columns)))


def report(program: Path, reach_count: int, runs: int, folder: Path) -> None:
    rivers = folder / "continent.shp"
    write_shapefile(rivers, reach_count)
    size_mb = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
    bake: measure.Command = [program, "bake", "--rivers", rivers, "--center", CENTER,
                             "--backend", "cpu", "--json", "-o", folder / "area.thalweg"]
    timing = measure.take_turns([bake], runs)[0]
    reaches = timing.reports[0]["reaches"]
    print(f"A made-up continent of {size_mb:.0f} MB, on {measure.machine()}; medians of {runs}\n")
    measure.print_table([
        ["Reaches", "Wide enough", "In the area", "Whole job (range)", "CPU time", "Peak memory"],
        [*(f"{reaches[key]:,}" for key in ("read", "kept_in_file", "kept")), timing.summary(),
         f"{median(timing.cpu_ms):.0f} ms", f"{timing.peak_mib:.0f} MiB"],
    ])
    print(f"\nThalweg: {timing.steps()}")
