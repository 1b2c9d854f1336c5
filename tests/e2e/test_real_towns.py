"""What `place` stands in the real Porto, against GDAL's own reading of the same files."""

import csv

import numpy as np
from osgeo import gdal, ogr, osr

from support import Area, Case, real_data, thalweg

CENTER = (41.14, -8.61)


def corners(row):
    return np.array([[float(row[f"{axis}{i}_m"]) for axis in "xy"] for i in (1, 2, 3, 4)])


def footprint(row):
    ring = ",".join(f"{x} {y}" for x, y in corners(row)[[0, 1, 2, 3, 0]])
    return ogr.CreateGeometryFromWkt(row["outline"] or f"POLYGON (({ring}))")


def deck_m(span):
    return float(span["ground_m"]) + (float(span["height_m"]) + float(span["top_height_m"])) / 2


class Porto(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.extract = real_data("porto/porto.osm.pbf")
        cls.dem = real_data("porto/srtm1_porto.tif")
        cls.area = Area(cls.shared_folder / "a.thalweg", "--osm", cls.extract, "--dem", cls.dem,
                        "--center", "%s,%s" % CENTER, "--size", "5km", "--resolution", 512,
                        "--backend", "cpu")
        table = cls.shared_folder / "things.csv"
        thalweg("place", cls.area.path, "--xy", "--around", "0,0", "--radius", "1km", "--kinds",
                "building,bridge", "-o", table)
        with open(table) as rows:
            cls.things = list(csv.DictReader(rows))

    def mapped(self, layer, where):
        """The extract's shapes, in the area's frame."""
        frame = osr.SpatialReference()
        frame.ImportFromProj4("+proj=tmerc +lat_0=%s +lon_0=%s +datum=WGS84" % CENTER)
        extract = ogr.Open(str(self.extract))
        found = extract.ExecuteSQL(f"SELECT * FROM {layer} WHERE {where}")
        shapes = [feature.geometry().Clone() for feature in found]
        extract.ReleaseResultSet(found)
        for shape in shapes:
            shape.TransformTo(frame)
        return shapes

    def ground_m(self, at):
        """The least and the greatest of the four nearest heights."""
        raster = gdal.Open(str(self.dem))
        column, row = gdal.ApplyGeoTransform(gdal.InvGeoTransform(raster.GetGeoTransform()),
                                             *self.area.frame.degrees([at])[0])
        near = raster.ReadAsArray(int(column - 0.5), int(row - 0.5), 2, 2)
        return near.min(), near.max()

    def test_the_town_is_the_mapped_one(self):
        mapped = [shape for shape in self.mapped("multipolygons", "building IS NOT NULL")
                  if np.hypot(*shape.Centroid().GetPoint_2D()) < 1000]
        given = [footprint(row) for row in self.things
                 if row["kind"] == "building" and row["given"] == "1"]
        self.assertGreater(len(given), 3000)
        self.assert_close(len(given) / len(mapped), 1, 0.02)
        self.assert_close(sum(s.Area() for s in given) / sum(s.Area() for s in mapped), 1, 0.03)
        made_up = [row for row in self.things if row["given"] == "0"]
        self.assertLess(len(made_up), len(given) / 20)

    def test_the_metro_crosses_the_gorge_at_the_height_of_its_rims(self):
        """It has the upper deck of the Luís I bridge, and a road has the lower."""
        middle = self.area.frame.metres([(-8.60945, 41.13995)])[0]
        point = ogr.CreateGeometryFromWkt(f"POINT ({middle[0]} {middle[1]})")
        line = min(self.mapped("lines", "railway IS NOT NULL AND other_tags LIKE '%bridge%'"),
                   key=point.Distance)
        rims = np.array([self.ground_m(line.GetPoint_2D(i)) for i in (0, line.GetPointCount() - 1)])
        spans = [row for row in self.things
                 if row["kind"] == "bridge" and footprint(row).Distance(point) < 20]
        upper = [deck_m(span) for span in spans if span["form"] == "railway"]
        lower = [deck_m(span) for span in spans if span["form"] == "plain"]
        self.assertGreater(rims.min(), 35)
        self.assertTrue(rims.min() < min(upper) <= max(upper) < rims.max(), (rims, upper))
        self.assertTrue(3 < min(lower) <= max(lower) < min(upper) - 20, (lower, upper))
