"""What the end-to-end tests share: running the program, and reading its results with GDAL."""

import csv
import io
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
from osgeo import gdal, ogr, osr

gdal.UseExceptions()
ogr.UseExceptions()
osr.UseExceptions()

ROOT = Path(__file__).resolve().parents[2]
THALWEG = Path(os.environ.get("THALWEG", ROOT / "build" / "release" / "thalweg")).resolve()
SANITIZED = bool(os.environ.get("THALWEG_TEST_SANITIZED"))


def case_count(sample, full):
    """How many cases to try: `full` under THALWEG_TEST_LONG, otherwise `sample`."""
    return full if os.environ.get("THALWEG_TEST_LONG") else sample


def real_data(name):
    """The path of a file of real data. Skips the test if there is none."""
    if not os.environ.get("THALWEG_TEST_DATA"):
        raise unittest.SkipTest("THALWEG_TEST_DATA is not set")
    return Path(os.environ["THALWEG_TEST_DATA"]).resolve() / name


def thalweg(*words, status=0, **options):
    """Runs the program, and fails unless it exits with `status`. Options go to subprocess.run."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8",
               "errors": "surrogateescape", **options}
    result = subprocess.run([THALWEG, *map(str, words)], **options)
    if result.returncode != status:
        raise AssertionError(f"thalweg {' '.join(map(str, words))} exited with "
                             f"{result.returncode}, not {status}:\n{result.stderr}")
    return result


def position(lat, lon):
    return f"{lat:.10f},{lon:.10f}"


class Frame:
    """Metres east and north of a centre, by PROJ. Degrees are (longitude, latitude)."""

    def __init__(self, lat, lon):
        self.lat, self.lon = lat, lon
        self.center = position(lat, lon)
        degrees, self.system = osr.SpatialReference(), osr.SpatialReference()
        degrees.ImportFromProj4("+proj=longlat +datum=WGS84")
        self.system.ImportFromProj4(f"+proj=tmerc +lat_0={lat} +lon_0={lon} +datum=WGS84")
        self.forward = osr.CoordinateTransformation(degrees, self.system)
        self.inverse = osr.CoordinateTransformation(self.system, degrees)

    def metres(self, degrees):
        return np.array(self.forward.TransformPoints(np.asarray(degrees, float).tolist()))[:, :2]

    def degrees(self, metres):
        return np.array(self.inverse.TransformPoints(np.asarray(metres, float).tolist()))[:, :2]


class Area:
    """A baked area. The bake and each opening run the network's checker."""

    def __init__(self, path, *flags):
        result = thalweg("bake", *flags, "-o", path, "--json")
        self.path, self.stderr = Path(path), result.stderr
        self.report = json.loads(result.stdout)
        self.frame = Frame(*self.report["center"])

    def ask(self, metres):
        """All that `query --json` says of each point."""
        return [json.loads(line) for line in self._query(metres, "--json").splitlines()]

    def kinds(self, metres):
        return [row["kind"] for row in csv.DictReader(io.StringIO(self._query(metres)))]

    def banks(self, metres):
        rows = csv.DictReader(io.StringIO(self._query(metres)))
        return np.array([float(row["bank_m"] or "nan") for row in rows])

    def _query(self, metres, *flags):
        table = "x,y\n" + "".join(f"{x:.4f},{y:.4f}\n" for x, y in metres)
        return thalweg("query", self.path, "--xy", "--points", "-", *flags, input=table).stdout

    def export(self, form, suffix):
        path = self.path.with_suffix(suffix)
        thalweg("export", self.path, "--to", form, "-o", path)
        return path

    def field(self):
        """The exported field in metres, north first."""
        return gdal.Open(str(self.export("geotiff", ".tif"))).ReadAsArray()

    def reaches(self):
        """The exported reaches by id, each with its `line` in the area's metres."""
        dataset = ogr.Open(str(self.export("geojson", ".geojson")))
        return {feature["id"]: {**feature.items(),
                                "line": self.frame.metres(feature.geometry().GetPoints())}
                for feature in dataset.GetLayer()}


class Case(unittest.TestCase):
    """Gives each test an empty `folder`, and each class a `shared_folder`."""

    @classmethod
    def setUpClass(cls):
        cls.shared_folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def assert_fails(self, words, *mentions, status=1, **options):
        """The program prints no result, and one message that has each of `mentions` in it."""
        result = thalweg(*words, status=status, **options)
        messages = [line for line in result.stderr.splitlines() if not line.startswith("See '")]
        self.assertEqual(len(messages), 1, result.stderr)
        self.assertFalse(result.stdout)
        for mention in mentions:
            self.assertIn(str(mention), messages[0])

    def assert_close(self, actual, expected, tolerance):
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance, equal_nan=False)
