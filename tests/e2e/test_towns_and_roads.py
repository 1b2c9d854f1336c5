"""--towns, --roads, and GeoJSON for --land and --sea, against PROJ and OGR."""

import json

import numpy as np
from osgeo import ogr

from made import geometry as made_geometry
from map_features import FeatureCase, collection, feature, sections, stored
from support import Area, Frame, real_data

TOWNS = [((100.5, 13.75), 1500000), ((100.2, 13.25), 12345), ((101.3, 13.5), 800)]
POINTS = [feature("Point", at, POP_MAX=population) for at, population in TOWNS]


def square(west, south, side):
    return [(west, south), (west + side, south), (west + side, south + side), (west, south + side),
            (west, south)]


def geometry(kind, coordinates):
    return made_geometry(kind, np.asarray(coordinates).tolist())


class Towns(FeatureCase):
    def assert_towns(self, path):
        area = self.bake("--towns", path)
        towns = stored(area, "TOWN")
        self.assert_close(towns["at"], self.frame.metres([at for at, _ in TOWNS]), 0.01)
        self.assertEqual(list(towns["population"]), [population for _, population in TOWNS])
        self.assertEqual(area.report["warnings"], [])

    def test_a_bake_without_them_stores_no_sections_for_them(self):
        tags = set(sections(self.bake()))
        self.assertFalse(tags & {"GRND", "GPIX", "TOWN", "TWPT", "TWRG", "ROAD"})

    def test_the_sample_has_bangkok(self):
        area = Area(self.folder / "a.thalweg", "--sample", "bangkok", "--resolution", 256)
        largest = max(stored(area, "TOWN"), key=lambda town: town["population"])
        self.assert_close(largest["at"], area.frame.metres([(100.52, 13.745)])[0], 0.01)

    def test_tables(self):
        for table in [
            "lat,lon,population\n13.75,100.5,1500000\n13.25,100.2,12345\n13.5,101.3,800\n",
            'Y,X,Pop\r\n13.75,100.5,"1,500,000"\r\n13.25,100.2,"12,345"\r\n13.5,101.3,800.0',
            "Towns\n\nPOP_MAX;lon;lat\n1.500.000;100,5;13,75\n"
            "12\u00a0345;100,2;13,25\n800;101,3;13,5",
            "lat,lon,Population (2020 census)\n13.75,100.5,1500000\n13.25,100.2,12345\n"
            "13.5,101.3,800",
            'lat,lon,Population (thousands)\n13.75,100.5,"1,500"\n13.25,100.2,12.345\n'
            "13.5,101.3,0.8",
            "lat;lon;Pop ['000s]\n13,75;100,5;1.500\n13,25;100,2;12,345\n13,5;101,3;0,800",
            'lat,lon,"pop (x 1,000)"\n13.75,100.5,1 500.0\n13.25,100.2,12.345\n13.5,101.3,.8',
            "lat,lon,pop (in millions)\n13.75,100.5,1.500\n13.25,100.2,0.012345\n13.5,101.3,8e-4",
        ]:
            with self.subTest(table):
                self.assert_towns(self.write("towns.csv", table))

    def test_a_population_in_unknown_units_is_refused(self):
        for heading, cell, named in [("pop (%)", 5, "pop (%)"), ("pop (per km2)", 5, "per km2"),
                                     ("pop (100k)", 5, "100k"), ("pop (k)", "1'500", "line 2")]:
            path = self.write("towns.csv", f"lat,lon,{heading}\n13.5,100.5,{cell}")
            self.assert_fails(["bake", "--sample", "bangkok", "--resolution", 64, "--towns", path,
                               "-o", self.folder / "a"], path, named)

    def test_shapefile(self):
        self.assert_towns(self.shapefile("towns.shp", *POINTS))

    def test_forms_of_geojson(self):
        plain = collection(*POINTS)
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
        as_text = [feature("MultiPoint", [[str(x), str(y), "0"]], Population=str(population))
                   for (x, y), population in TOWNS]
        for name, content in {
            "plain": plain,
            "marked": plain.encode("utf-8-sig"),
            "UTF-16": plain.encode("utf-16"),
            "Latin-1": plain.replace('"POP_MAX"', '"name": "Mâcon", "POP_MAX"').encode("latin-1"),
            "script": f"var json_towns_1 = {plain};\n",
            "crs": collection(*POINTS, crs=crs),
            "text": collection(*as_text),
            "null": collection({"type": "Feature", "properties": None, "geometry": None}, *POINTS),
            "sequence": "\n".join(map(json.dumps, POINTS)),
        }.items():
            with self.subTest(name):
                self.assert_towns(self.write("towns.json", content))

    def test_towns_count_up_to_50_km_outside(self):
        points = [feature("Point", at, pop=5) for at in self.frame.degrees([(99e3, 0), (0, 101e3)])]
        area = self.bake("--towns", self.write("towns.geojson", collection(*points)))
        self.assert_close(stored(area, "TOWN")["at"], [(99e3, 0)], 0.01)

    def test_a_missing_population_gets_the_default_and_a_warning(self):
        path = self.write("towns.csv", "lat,lon,pop\n13.5,100.5,\n13.6,100.5,-99")
        area = self.bake("--towns", path)
        self.assertEqual(list(stored(area, "TOWN")["population"]), [10000, 10000])
        self.assertRegex(area.stderr, "2 of the towns .* get 10000")

    def test_towns_elsewhere_get_a_warning(self):
        area = self.bake("--towns", self.write("towns.csv", "lat,lon,pop\n48.8,2.3,5"))
        self.assertIn("latitudes 48.80 to 48.80", area.stderr)

    def test_polygons_are_merged(self):
        shapes = [[square(100.3, 13.3, 0.2), square(100.32, 13.32, 0.05)],
                  [square(100.4, 13.4, 0.2)]]
        a, b = (geometry("Polygon", list(map(self.frame.metres, rings))) for rings in shapes)
        features = [feature("Polygon", rings) for rings in shapes]
        for path in self.shapefile("t.shp", *features), self.write("t.json", collection(*features)):
            area = self.bake("--towns", path)
            points = stored(area, "TWPT")["at"]
            filled = ogr.Geometry(ogr.wkbPolygon)
            for first, count, _ in stored(area, "TWRG"):
                filled = filled.SymDifference(geometry("Polygon", [points[first:first + count]]))
            self.assertEqual(len(stored(area, "TWRG")), 2)
            self.assertLess(filled.SymDifference(a.Union(b)).Area(), 0.001 * filled.Area())

    def test_bad_files(self):
        unknown = {"type": "name", "properties": {"name": "Old Grid"}}
        for content, *mentions in [
            ("lat,lon,pop\n13.5,100.5,5\n13.5,100.5,many", "line 3", "'many'"),
            ("lat,lon,pop\n13.5,100.5,500.000", "line 2", "plain digits"),
            ("lat,lon,pop\n13.5,100.5,1e11", "line 2", "impossible"),
            ("lat,lon,pop\n100.5,13.5,5", "line 2", "latitude"),
            ("name,pop\nBangkok,5", "lat and lon"),
            (b"SQLite format 3\0", "ogr2ogr"),
            (collection(*POINTS, crs=unknown), "Old Grid", "ogr2ogr -t_srs"),
            (collection(feature("Point", (660000, 1500000))), "feature 1", "-s_srs"),
            (collection(POINTS[0], feature("Point", [100.5])), "feature 2", "two numbers"),
            (collection(feature("LineString", square(100, 13, 1))), "Line String",
             "must be points"),
            (collection(*POINTS).replace("12345", "12 345"), "damaged", "line"),
            ('{"type": "Topology"}', "no GeoJSON geometry"),
        ]:
            with self.subTest(content):
                path = self.write("towns.txt", content)
                self.assert_refused(["--towns", path], path, *mentions)

    def test_geojson_cut_anywhere_is_refused(self):
        whole = json.dumps({"type": "FeatureCollection", "features": POINTS[:2]})
        for length in range(0, len(whole), 5):
            self.assert_refused(["--towns", self.write("cut.json", whole[:length])], "cut.json")

    def test_the_output_never_replaces_them(self):
        path = self.shapefile("towns.shp", *POINTS)
        self.assert_protected(["--towns", path], path.with_suffix(".dbf"))


class Roads(FeatureCase):
    def road(self, metres, **properties):
        return feature("LineString", self.frame.degrees(metres), **properties)

    def roads(self, *features):
        area = self.bake("--roads", self.write("roads.geojson", collection(*features)))
        return stored(area, "ROAD"), area.stderr

    def test_a_line_is_clipped_and_cut_with_no_gap(self):
        for self.frame in Frame(13.5, 100.5), Frame(-16.5, 179.9):
            line = self.frame.degrees([(-80e3, -9e3), (1e3, 2e3), (70e3, 90e3)])
            unwrapped = geometry("LineString", np.stack([line[:, 0] % 360, line[:, 1]], axis=1))
            unwrapped.Segmentize(0.001)
            inside = geometry("LineString", self.frame.metres(unwrapped.GetPoints())).Intersection(
                geometry("Polygon", [square(-50e3, -50e3, 100e3)]))
            roads, _ = self.roads(feature("LineString", line))
            lengths = np.linalg.norm(roads["to"] - roads["from"], axis=1)
            self.assertLessEqual(lengths.max(), 500)
            self.assert_close(lengths.sum(), inside.Length(), 0.1)
            self.assert_close(roads["from"][1:], roads["to"][:-1], 0)
            self.assertLess(max(inside.Distance(geometry("Point", at)) for at in roads["to"]), 0.01)
            self.assertTrue(roads["is_main"].all())

    def test_classes(self):
        names = ["motorway", "Primary_link", "footway", "residential", "cycleway", "mystery"]
        roads, stderr = self.roads(*(self.road([(0, 0), (100, 0)], highway=name) for name in names))
        self.assertEqual(roads[["width_m", "is_main"]].tolist(), [(24, 1), (14, 1), (7, 0), (7, 0)])
        self.assertIn("1 of the roads", stderr)

    def test_parts_are_not_joined_and_a_shapefile_agrees(self):
        parts = [self.frame.degrees([(x, 0), (x, 300)]) for x in (0, 5000)]
        road = feature("MultiLineString", parts, FCLASS="tertiary")
        roads, _ = self.roads(road)
        self.assertEqual(roads[["width_m", "is_main"]].tolist(), [(9, 0), (9, 0)])
        area = self.bake("--roads", self.shapefile("roads.shp", road))
        self.assertEqual(stored(area, "ROAD").tobytes(), roads.tobytes())

    def test_other_shapes(self):
        _, stderr = self.roads(self.road([(0, 0), (100, 0)]), *POINTS)
        self.assertIn("3 of the shapes", stderr)
        self.assert_refused(["--roads", self.shapefile("p.shp", *POINTS)], "roads must be lines")

    def test_the_output_never_replaces_them(self):
        path = self.write("roads.geojson", collection(self.road([(0, 0), (100, 0)])))
        self.assert_protected(["--roads", path], path)


class Coasts(FeatureCase):
    def assert_same_field(self, flag, geojson, shapefile):
        a, b = (self.bake(flag, path).field() for path in (geojson, shapefile))
        self.assertTrue(0.1 < (a < 0).mean() < 0.9)
        self.assert_close(a, b, 0.25)

    def test_geojson_gives_the_field_that_a_shapefile_does(self):
        shapes = [feature("Polygon", [square(100.2, 13.4, 0.5), square(100.6, 13.7, 0.05)]),
                  feature("MultiPolygon", [[square(100.1, 13.3, 0.2)], [square(100.8, 13.1, 0.1)]])]
        paths = self.write("c.geojson", collection(*shapes)), self.shapefile("c.shp", *shapes)
        for flag in "--land", "--sea":
            self.assert_same_field(flag, *paths)

    def test_sri_lanka(self):
        self.frame, path = Frame(6.2, 80.3), real_data("sri-lanka/land.geojson")
        features = json.loads(path.read_text())["features"]
        self.assert_same_field("--land", path, self.shapefile("land.shp", *features))
