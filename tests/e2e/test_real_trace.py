"""Tracing real heightmaps, and TauDEM's answers for one of them."""

import json

import numpy as np
from osgeo import gdal

from support import Case, real_data, thalweg


def read(path):
    """With NaN for no data."""
    dataset = gdal.Open(str(path))
    values = dataset.ReadAsArray().astype(float)
    return np.where(dataset.GetRasterBand(1).GetMaskBand().ReadAsArray(), values, np.nan)


def outlets_of(directions):
    """The cell in which the water of each ends."""
    row = directions.shape[1]
    steps = np.array([0, 1, 1 - row, -row, -1 - row, -1, row - 1, row, row + 1])
    ends = np.arange(directions.size) + steps[np.nan_to_num(directions).astype(int).ravel()]
    while (ends[ends] != ends).any():
        ends = ends[ends]
    return ends


class RealTrace(Case):
    def trace(self, name, *flags):
        """Tracing runs the network's checker."""
        return json.loads(thalweg("trace", "--dem", real_data(f"elevation/{name}"), *flags,
                                  "--json", "--backend", "cpu", "-o", self.folder / "area").stdout)

    def kinds(self, *places):
        lines = thalweg("query", self.folder / "area", "--xy", "--json", *places).stdout
        return [json.loads(line)["kind"] for line in lines.splitlines()]

    def test_the_routing_is_taudems(self):
        self.trace("enogeo.tif", "--save-grids", self.folder)
        ground, filled, directions, counts = (read(real_data(f"elevation/enogeo{part}.tif"))
                                              for part in ("", "fel", "p", "ad8"))
        np.testing.assert_array_equal(read(self.folder / "filled.tif"), filled)
        self.assertEqual((filled > ground).sum(), 20050)

        ours = read(self.folder / "accumulation.tif")
        self.assert_close(ours.flat[np.nanargmax(counts)] / np.nanmax(counts), 1, 0.02)
        # TauDEM gives no count below a cell that the edge drains into, so the counts at the map's
        # outlets are taken from its directions.
        at_outlets = np.bincount(outlets_of(directions))
        for cell in np.argsort(at_outlets)[-10:]:
            y, x = np.unravel_index(cell, ours.shape)
            near = ours[max(y - 3, 0):y + 4, max(x - 3, 0):x + 4]
            self.assert_close(near.max() / at_outlets[cell], 1, 0.02)

    def test_every_heightmap_gives_a_sound_network(self):
        for name in "S16E166.hgt", "bigtujunga.tif", "rhine_elv0.tif", "sample.asc":
            with self.subTest(name):
                report = self.trace(name)
                self.assertGreater(report["confluences"], 20)
                self.assertEqual(bool(report["mouths"]), name == "S16E166.hgt")

    def test_mont_blanc_has_junctions_lakes_and_falls(self):
        report = self.trace("alps-montblanc.png", "--size", "60km", "--height-range", "454,4810")
        for found in "confluences", "breached", "falls":
            self.assertGreater(report[found], 20, found)
        self.assertIn(report["lakes"], range(2, 10))
        # The reservoirs of Emosson and Roselend.
        self.assertEqual(self.kinds("3600,28400", "-17300,-15300"), ["lake", "lake"])

    def test_the_rhine_has_lake_constance(self):
        self.trace("rhine_elv0.tif")
        answer = json.loads(thalweg("query", self.folder / "area", "47.6,9.4", "--json").stdout)
        self.assertEqual(answer["kind"], "lake")
        self.assert_close(answer["level_m"], 395, 1)

    def test_measured_heights_have_few_lakes(self):
        for name in ("S16E166.hgt", "bigtujunga.tif", "../liechtenstein/srtm1.tif",
                     "../porto/eudem_gaia_3035.tif", "../rasters/copernicus_lisbon_clip.tif"):
            with self.subTest(name):
                report = self.trace(name)
                self.assertLess(report["lakes"], 6)
                self.assertGreater(report["breached"], 50)
                self.assertEqual(bool(report["mouths"]),
                                 "tujunga" not in name and "liechtenstein" not in name)
