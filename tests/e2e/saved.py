"""Rivers and polygons as other tools save them, and how to compare a bake with the clean one."""

import json
import zipfile

import numpy as np
from osgeo import gdal

from made import COLUMNS, MadeCase, Reach
from support import Area

# A stem of three reaches that bends on its way south, and a tributary from the east.
BASIN = [Reach(1, [(-1e3, 12e3), (0, 8e3), (0, 4e3)], 412.5, 2),
         Reach(2, [(0, 4e3), (-2e3, 1e3), (0, -2e3)], 640.25, 3),
         Reach(3, [(0, -2e3), (1e3, -6e3), (0, -11e3)], 1200, endorheic=1),
         Reach(4, [(11e3, 2e3), (5e3, 1e3), (0, -2e3)], 300, 3)]


def feature(kind, coordinates, properties):
    return {"type": "Feature", "properties": properties,
            "geometry": {"type": kind, "coordinates": coordinates} if coordinates else None}


def collection(features, **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": features})


def irregular(area):
    """The counts that aren't zero."""
    return {key: count for key, count in area.report["irregular"].items() if count}


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def parts_of(shapefile, stem):
    """Its files' contents, by their names under another stem."""
    return {stem + part.suffix: part.read_bytes()
            for part in shapefile.parent.glob(f"{shapefile.stem}.*")}


def delete_row(shapefile, index):
    """Marks it as dBASE does, and leaves the shape where it is."""
    table = bytearray(shapefile.with_suffix(".dbf").read_bytes())
    header_size, row_size = np.frombuffer(table[8:12], "<u2").tolist()
    table[header_size + index * row_size] = ord("*")
    shapefile.with_suffix(".dbf").write_bytes(table)
    return shapefile


class SavedCase(MadeCase):
    size = "30km"

    def features(self, reaches, without=(), **changes):
        """Each change is a column, and a function of the reach that gives its cell."""
        def one(reach):
            cells = dict(zip(COLUMNS, (reach.id, reach.next, reach.discharge, reach.endorheic)))
            cells.update({name: change(reach) for name, change in changes.items()})
            line = None if reach.line is None else self.frame.degrees(reach.line).tolist()
            return feature("LineString", line, {k: v for k, v in cells.items() if k not in without})
        return list(map(one, reaches))

    def write(self, content, suffix=".geojson"):
        path = self.new_path(suffix)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def geojson(self, reaches, without=(), **changes):
        return self.write(collection(self.features(reaches, without, **changes)))

    def converted(self, source, suffix=".shp", options=""):
        path = self.new_path(suffix)
        gdal.VectorTranslate(str(path), str(source), options=options)
        return path

    def words(self, files, *flags):
        files = files if isinstance(files, list) else [files]
        has_coast = {"--land", "--sea"} & set(flags)
        return [*(word for path in files for word in ("--rivers", path)), "--center",
                self.frame.center, "--size", self.size, "--resolution", 256, "--backend", "cpu",
                "--threads", 1, *([] if has_coast else ["--no-sea"]), *flags]

    def baked(self, files, *flags):
        return Area(self.new_path(".thalweg"), *self.words(files, *flags))

    def assert_refused(self, files, *mentions, flags=(), output=None, status=1):
        self.assert_fails(["bake", *self.words(files, *flags), "-o", output or self.folder / "no"],
                          *mentions, status=status)

    def assert_same_bytes(self, area, clean):
        self.assertEqual(area.stderr, clean.stderr)
        self.assertTrue(area.path.read_bytes() == clean.path.read_bytes())

    def assert_same_field(self, area, clean, tolerance_m=0.2):
        """By default within a step of the field, at this size."""
        self.assert_close(area.field(), clean.field(), tolerance_m)

    def assert_same_rivers(self, area, clean):
        found, expected = area.reaches(), clean.reaches()
        self.assertEqual(set(found), set(expected))
        for key, reach in expected.items():
            self.assertEqual(found[key]["end"], reach["end"])
            self.assert_close(found[key]["line"], reach["line"], 0.05)
        self.assert_same_field(area, clean)
