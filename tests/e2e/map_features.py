"""What the tests of imagery, towns and roads share: a quick bake, and its stored sections."""

import json
from typing import NamedTuple

import numpy as np
from osgeo import gdal

from support import Area, Case, Frame
from test_format import read_sections

RECORDS = {
    "TOWN": [("at", "f8", 2), ("population", "f8")],
    "ROAD": [("from", "f8", 2), ("to", "f8", 2), ("width_m", "f4"), ("is_main", "u4"),
             ("sort", "u4"), ("is_bridge", "u4")],
    "TWPT": [("at", "f8", 2)],
    "TWRG": [("first", "u4"), ("count", "u4"), ("tag", "u4")],
    "BLDG": [("ring_count", "u4"), ("height_m", "f4"), ("roof", "u4")],
    "PHGD": [("corner", "f8", 2), ("pixel_m", "f8"), ("columns", "u4"), ("rows", "u4")],
}
RECORDS.update(TRCK=RECORDS["ROAD"], BLPT=RECORDS["TWPT"], BLRG=RECORDS["TWRG"])


class Building(NamedTuple):
    rings: list
    height_m: float
    roof: int


def sections(area):
    return read_sections(area.path.read_bytes())


def stored(area, tag):
    return sections(area)[tag].records.view(RECORDS[tag])[:, 0]


def imagery(area):
    """The stored picture, as rows of (red, green, blue, known)."""
    found = sections(area)
    columns, rows = found["GRND"].records.view("u4")[0]
    return found["GPIX"].records.reshape(rows, columns, 4).astype(int)


def buildings(area):
    points = stored(area, "BLPT")["at"]
    rings = (points[first:first + count] for first, count, _ in stored(area, "BLRG").tolist())
    return [Building([next(rings) for _ in range(count)], height_m, roof)
            for count, height_m, roof in stored(area, "BLDG").tolist()]


def photos(area):
    """Each one's grid, and its rows of (red, green, blue, opacity)."""
    grids = stored(area, "PHGD")
    ends = np.cumsum(grids["columns"] * grids["rows"])
    return [(grid, pixels.reshape(grid["rows"], grid["columns"], 4).astype(int))
            for grid, pixels in zip(grids, np.split(sections(area)["PHPX"].records, ends[:-1]))]


def feature(kind, coordinates, **properties):
    return {"type": "Feature", "properties": properties,
            "geometry": {"type": kind, "coordinates": np.asarray(coordinates).tolist()}}


def collection(*features, **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": features}, indent=1)


class FeatureCase(Case):
    """Bakes 100 km round `frame`, with one river that runs south to the centre."""

    frame = Frame(13.5, 100.5)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def shapefile(self, name, *features):
        path = self.folder / name
        gdal.VectorTranslate(str(path), collection(*features), format="ESRI Shapefile")
        return path

    def words(self, *flags):
        line = self.frame.degrees([(-2000, 30000), (-2000, 0)])
        rivers = self.folder / f"rivers at {self.frame.center}.shp"
        if not rivers.exists():
            self.shapefile(rivers.name, feature("LineString", line, HYRIV_ID=1, NEXT_DOWN=0,
                                                ENDORHEIC=0, DIS_AV_CMS=900))
        has_coast = {"--land", "--sea", "--sea-from-ground"} & set(flags)
        return ["--rivers", rivers, "--center", self.frame.center, "--size", "100km",
                "--resolution", 512, "--backend", "cpu",
                *([] if has_coast else ["--no-sea"]), *flags]

    def bake(self, *flags, name="area"):
        return Area(self.folder / f"{name}.thalweg", *self.words(*flags))

    def assert_refused(self, flags, *mentions, status=1):
        output = self.folder / "refused.thalweg"
        self.assert_fails(["bake", *self.words(*flags), "-o", output], *mentions, status=status)
        self.assertFalse(output.exists())

    def assert_protected(self, flags, path):
        before = path.read_bytes()
        self.assert_fails(["bake", *self.words(*flags), "-o", path], "would destroy", status=2)
        self.assertEqual(path.read_bytes(), before)
