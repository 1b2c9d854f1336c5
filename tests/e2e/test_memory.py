"""A continent's file costs little memory."""

import json
import struct
import subprocess
import unittest

import numpy as np

import measure
from support import SANITIZED, THALWEG, Case

REACHES_A_RIVER = 100
SHAPE = np.dtype([("number", ">i4"), ("words", ">i4"), ("type", "<i4"), ("box", "<f8", 4),
                  ("parts", "<i4"), ("count", "<i4"), ("start", "<i4"), ("points", "<f8", (5, 2))])


def write_shapes(path, count):
    """Rivers that run south for 2 degrees, in rows of 1,000 from 60 E, 50 N.

    OGR would take a minute over so many records, so these two functions write the bytes."""
    river, reach = np.divmod(np.arange(count), REACHES_A_RIVER)
    shapes = np.zeros(count, SHAPE)
    shapes["points"][..., 0] = (60 + river % 1000 * 0.06)[:, None]
    shapes["points"][..., 1] = (50 - river // 1000 * 3 - reach * 0.02)[:, None] - np.arange(5) / 200
    shapes["box"] = shapes["points"][:, [-1, 0]].reshape(-1, 4)
    shapes["number"], shapes["words"] = np.arange(count) + 1, SHAPE.itemsize // 2 - 4
    shapes["type"], shapes["parts"], shapes["count"] = 3, 1, 5
    index = np.column_stack([50 + np.arange(count) * (SHAPE.itemsize // 2), shapes["words"]])
    for suffix, records in (".shp", shapes), (".shx", index.astype(">i4")):
        with open(path.with_suffix(suffix), "wb") as file:
            file.write(struct.pack(">i20xi", 9994, 50 + records.nbytes // 2))
            file.write(struct.pack("<ii4d32x", 1000, 3, 60, 0, 120, 50))
            records.tofile(file)


def write_table(path, count):
    """One river in ten is wide enough to keep, about as in HydroRIVERS."""
    ids = np.arange(count) + 1
    columns = {"HYRIV_ID": ids, "NEXT_DOWN": np.where(ids % REACHES_A_RIVER, ids + 1, 0),
               "DIS_AV_CMS": np.where((ids - 1) // REACHES_A_RIVER % 10, 1, 500),
               "ENDORHEIC": ids > 0}
    rows = np.full((count, 1 + 9 * len(columns)), ord(" "), np.uint8)
    for i, values in enumerate(columns.values()):
        for digit in range(9):
            rows[:, 9 + 9 * i - digit] = values // 10 ** digit % 10 + ord("0")
    with open(path.with_suffix(".dbf"), "wb") as file:
        file.write(struct.pack("<B3xIHH20x", 3, count, 33 + 32 * len(columns), rows.shape[1]))
        file.writelines(struct.pack("<11sc4xB15x", name.encode(), b"N", 9) for name in columns)
        file.write(b"\r")
        rows.tofile(file)


@unittest.skipIf(SANITIZED, "the sanitizers' own memory would be measured")
class Memory(Case):
    def test_a_file_the_size_of_asias_bakes_in_under_100_mib(self):
        count = 1_430_000
        rivers = self.folder / "asia.shp"
        write_shapes(rivers, count)
        write_table(rivers, count)
        result = subprocess.run(
            ["/usr/bin/time", "-f", "%M", THALWEG, "bake", "--rivers", rivers, "--center", "46,90",
             "--backend", "cpu", "--threads", "2", "-o", self.folder / "a.thalweg", "--json"],
            capture_output=True, check=True)
        reaches, peak_mib = json.loads(result.stdout)["reaches"], int(result.stderr) / 1024
        measure.show(f"memory, {count} reaches", peak_mib=peak_mib)
        self.assertEqual((reaches["read"], reaches["kept_in_file"]), (count, count // 10))
        self.assertGreater(reaches["kept"], 300)
        self.assertLess(peak_mib, 100)
