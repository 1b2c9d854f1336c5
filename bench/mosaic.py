"""Worlds on ever larger mosaics of made-up heights: their peak memory, beside one area's."""

import json
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from osgeo import gdal, osr

import measure

SIDES = (1, 2, 4)  # tiles of one degree
TILE_CELLS = 1200  # 3 arc-seconds
WEST, SOUTH = 70, 44
VALLEYS_A_DEGREE = 4
SETTINGS = ["--size", "50km", "--resolution", "1024", "--no-sea", "--backend", "cpu", "--threads",
            "1", "--json"]


def aside(lat: NDArray[np.float64]) -> NDArray[np.float64]:
    """How far east of its meridian each valley lies, in degrees."""
    return np.asarray(0.02 * np.sin(40 * lat))


def write_tile(path: Path, west: int, south: int) -> None:
    steps = (np.arange(TILE_CELLS) + 0.5) / TILE_CELLS
    lon, lat = np.meshgrid(west + steps, south + 1 - steps)
    ridges = np.abs(np.sin(np.pi * VALLEYS_A_DEGREE * (lon - aside(lat))))
    peaks = 600 + 80 * np.sin(150 * lon) * np.sin(190 * lat)
    heights = 100 + 150 * (lat - SOUTH) + ridges * peaks
    driver = gdal.GetDriverByName("GTiff")
    file = driver.Create(str(path), TILE_CELLS, TILE_CELLS, 1, gdal.GDT_Int16)
    file.SetGeoTransform((west, 1 / TILE_CELLS, 0, south + 1, 0, -1 / TILE_CELLS))
    file.SetProjection(osr.GetWellKnownGeogCSAsWKT("WGS84"))
    file.GetRasterBand(1).WriteArray(heights)
    file.FlushCache()


def write_rivers(path: Path, side: int) -> None:
    """One down each valley, drawn 800 m beside it."""
    lat = np.linspace(SOUTH + side, SOUTH, 240 * side)
    features = [{"type": "Feature",
                 "properties": {"HYRIV_ID": k, "NEXT_DOWN": 0, "DIS_AV_CMS": 100},
                 "geometry": {"type": "LineString", "coordinates": np.column_stack(
                     [WEST + k / VALLEYS_A_DEGREE + aside(lat) + 0.01, lat]).tolist()}}
                for k in range(1, VALLEYS_A_DEGREE * side)]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))


def row(label: str, command: measure.Command) -> list[str]:
    before_ms = measure.childrens_cpu_ms()
    done = measure.run_under_time(command)
    cpu_ms = measure.childrens_cpu_ms() - before_ms
    areas = json.loads(done.stdout).get("areas", {"baked": 1})["baked"]
    return [label, str(areas), f"{cpu_ms / areas:.0f} ms", f"{measure.peak_mib_of(done):.0f} MiB"]


def report(program: Path, folder: Path) -> None:
    print(f"Areas of 50 km on heights of 3″, with one thread, on {measure.machine()}\n", flush=True)
    tiles, rivers = folder / "tiles", folder / "rivers.geojson"
    tiles.mkdir()
    inputs: measure.Command = ["--rivers", rivers, "--dem", tiles, *SETTINGS]
    rows = [["Mosaic", "Areas", "Processor time an area", "Peak memory"]]
    for side in SIDES:
        for west in range(WEST, WEST + side):
            for south in range(SOUTH, SOUTH + side):
                write_tile(tiles / f"{west}_{south}.tif", west, south)
        write_rivers(rivers, side)
        if side == SIDES[0]:
            rows.append(row("`bake`, on one tile", [
                program, "bake", *inputs, "--center", f"{SOUTH + 0.5},{WEST + 0.5}", "-o",
                folder / "area.thalweg"]))
        size_mib = (side * TILE_CELLS)**2 * 4 / 2**20
        rows.append(row(f"{side} by {side} tiles, {size_mib:.0f} MiB of floats",
                        [program, "world", *inputs, "-o", folder / "world"]))
        shutil.rmtree(folder / "world")
    # A world holds all its rivers. This tells their share from the mosaic's.
    write_rivers(rivers, SIDES[0])
    bbox = f"{SOUTH},{WEST},{SOUTH + SIDES[-1]},{WEST + SIDES[-1]}"
    rows.append(row("The same, with the rivers of one tile",
                    [program, "world", *inputs, "--bbox", bbox, "-o", folder / "world"]))
    measure.print_table(rows)
