"""Every format that GDAL reads for us gives the area of a shapefile, and layers can be chosen."""

import json
import os
import subprocess

from osgeo import gdal

from made import box
from map_features import stored
from saved import BASIN, SavedCase, collection, feature, parts_of, zipped
from support import THALWEG, Area

KML = "-f LIBKML -mapFieldType Integer64=Real"


class Files(SavedCase):
    def lake(self, *corners, **properties):
        ring = box(*corners)
        return feature("Polygon", [self.frame.degrees([*ring, ring[0]]).tolist()], properties)

    def line(self, points, **properties):
        return feature("LineString", self.frame.degrees(points).tolist(), properties)

    def package(self, suffix=".gpkg", options="", **layers):
        path = self.new_path(suffix)
        for name, features in layers.items():
            gdal.VectorTranslate(str(path), collection(features),
                                 options=f"-nln {name} {options} {'-update' * path.exists()}")
        return path


class Formats(Files):
    def setUp(self):
        super().setUp()
        self.source = self.rivers(BASIN)
        self.clean = self.baked(self.source)

    def test_each_gives_the_bytes_of_a_shapefile(self):
        for suffix in ".gpkg", ".fgb":
            with self.subTest(suffix):
                path = self.converted(self.source, suffix)
                self.assert_same_bytes(self.baked(path), self.clean)
                archive = zipped(self.new_path(".zip"), {f"a b/{path.name}": path.read_bytes()})
                self.assert_same_bytes(self.baked(archive), self.clean)

    def test_those_that_round_positions_or_are_projected(self):
        for suffix, options in ((".kml", KML), (".kmz", KML), (".gpkg", "-t_srs EPSG:28413"),
                                (".fgb", "-t_srs EPSG:32643"), (".gpkg", "-nlt MULTICURVE"),
                                (".gpkg", "-dim XYZM")):
            with self.subTest((suffix, options)):
                self.assert_same_rivers(self.baked(self.converted(self.source, suffix, options)),
                                        self.clean)

    def test_a_kmz_of_one_kml_keeps_the_columns_that_it_declares(self):
        kml = self.converted(self.source, ".kml", "-f KML -mapFieldType Integer64=Real")
        kmz = zipped(self.new_path(".kmz"), {"doc.kml": kml.read_bytes(), "files/icon.png": b""})
        self.assert_same_rivers(self.baked(kmz), self.clean)

    def test_gml_and_mapinfo_and_nothing_is_left_beside_them(self):
        for suffix in ".gml", ".mif":
            path = self.converted(self.source, suffix, "-mapFieldType Integer64=Real")
            path.with_suffix(".xsd").unlink(missing_ok=True)
            before = set(self.folder.glob(f"{path.stem}.*"))
            area = Area(self.folder / "area.thalweg", *self.words(path))
            self.assertEqual(set(self.folder.glob(f"{path.stem}.*")), before)
            self.assert_same_rivers(area, self.clean)

    def test_a_geodatabase_by_itself_in_a_folder_or_in_a_zip(self):
        (self.folder / "download").mkdir()
        path = self.folder / "download/r.gdb"
        gdal.VectorTranslate(str(path), str(self.source), format="OpenFileGDB")
        archive = zipped(self.new_path(".zip"),
                         {f"r.gdb/{part.name}": part.read_bytes() for part in path.iterdir()})
        for name in path, f"{path}/", path.parent, archive, f"{path}:{self.source.stem}":
            with self.subTest(name):
                self.assert_same_rivers(self.baked(name), self.clean)

    def test_json_that_is_not_quite_geojson(self):
        features = self.features(BASIN)
        esri = {"geometryType": "esriGeometryPolyline", "spatialReference": {"wkid": 4326},
                "fields": [{"name": name, "type": "esriFieldTypeDouble"}
                           for name in features[0]["properties"]],
                "features": [{"attributes": f["properties"],
                              "geometry": {"paths": [f["geometry"]["coordinates"]]}}
                             for f in features]}
        untyped = [{key: value for key, value in f.items() if key != "type"} for f in features]
        for name, text in {
            "NaN": collection(self.features(BASIN, name=lambda _: float("nan"))),
            "collections": collection(features[:2]) + collection(features[2:]),
            "indented run": "".join(json.dumps(f, indent=1) for f in features),
            "untyped": json.dumps({"features": untyped}),
            "capitals": collection(features).replace('"Feature"', '"FEATURE"'),
            "Esri": json.dumps(esri),
        }.items():
            with self.subTest(name):
                self.assert_same_bytes(self.baked(self.write(text, ".json")), self.clean)

    def test_a_crs_after_the_features(self):
        data = json.loads(self.converted(self.source, ".geojson", "-t_srs EPSG:32643").read_text())
        data["crs"] = data.pop("crs")
        self.assert_same_rivers(self.baked(self.write(json.dumps(data))), self.clean)

    def test_overpass_json_is_told_how_to_be_read(self):
        self.assert_refused(self.write('{"version": 0.6, "elements": []}', ".json"),
                            "Overpass", "export it as GeoJSON")

    def test_a_file_that_is_cut_short_is_refused(self):
        for suffix in ".gpkg", ".fgb", ".kml":
            path = self.converted(self.source, suffix, KML if suffix == ".kml" else "")
            os.truncate(path, path.stat().st_size * (50 if suffix == ".gpkg" else 95) // 100)
            self.assert_refused(path, path)

    def test_only_what_needs_gdal_loads_it(self):
        def loads(*words):
            result = subprocess.run([THALWEG, "bake", *map(str, words), "-o", self.folder / "a"],
                                    env={**os.environ, "LD_DEBUG": "files"}, check=True,
                                    capture_output=True)
            return b"libgdal" in result.stderr
        archive = zipped(self.new_path(".zip"), parts_of(self.source, "r"))
        self.assertEqual([loads(*self.words(self.source)), loads(*self.words(archive)),
                          loads("--sample", "bangkok", "--resolution", 64, "--backend", "cpu"),
                          loads(*self.words(self.geojson(BASIN)))], [False, False, False, True])


class Layers(Files):
    def test_the_only_one_of_its_sort_or_the_one_whose_name_suits(self):
        path = self.package(a=self.features(BASIN), catchments=[self.lake(-9e3, -9e3, 9e3, 9e3)],
                            Waterbodies=[self.lake(5e3, 5e3, 7e3, 7e3)])
        area = self.baked(path, "--lakes", path)
        self.assertEqual(area.kinds([(6e3, 6e3), (-6e3, 6e3), (0, 8e3)]), ["lake", "land", "river"])
        named = self.baked(path, "--lakes", f"{path}:CATCHMENTS")
        self.assertEqual(named.kinds([(-6e3, 6e3)]), ["lake"])

    def test_where_names_do_not_tell_the_advice_works(self):
        path = self.package(a=self.features(BASIN), b=self.features(BASIN[2:3]))
        self.assert_refused(path, "a, b", f"such as: {path}:a")
        self.assertEqual(set(self.baked(f"{path}:a").reaches()), {1, 2, 3, 4})
        self.assertEqual(set(self.baked(f"{path}:b").reaches()), {3})
        self.assert_refused(f"{path}:c", "no layer named c", "a, b")
        self.assert_refused(f"{path}:a", "no layer will do", flags=["--lakes", path])
        self.assert_refused(f"{self.rivers(BASIN)}:a", "has no layers")
        self.assert_refused(f"{path}:a", "would destroy", output=path, status=2)

    def test_a_colon_in_a_name_is_no_layer(self):
        path = self.package(a=self.features(BASIN))
        path = path.rename(self.folder / "at 12:30.gpkg")
        for name in path, f"{path}:a":
            self.assertEqual(len(self.baked(name).reaches()), 4)

    def test_the_files_of_a_download_are_chosen_by_their_names(self):
        road = self.write(collection([self.line([(3e3, 0), (3e3, 400)], fclass="primary")]))
        path = zipped(self.new_path(".zip"), {
            **parts_of(self.rivers(BASIN), "gis_osm_waterways_free_1"),
            **parts_of(self.converted(road), "gis_osm_roads_free_1"),
            **parts_of(self.rivers(BASIN[:1]), "gis_osm_railways_free_1")})
        area = self.baked(path, "--roads", path)
        self.assertEqual((len(area.reaches()), list(stored(area, "ROAD")["width_m"])), (4, [14]))

    def test_what_an_index_finds_is_all_there_and_in_order(self):
        places = self.frame.degrees([(9e3, 0), (-9e3, 3e3), (400e3, 0), (4e3, -60e3), (0, 0)])
        towns = [feature("Point", at.tolist(), {"pop": pop})
                 for at, pop in zip(places, range(1, 6))]
        for options in "", "-t_srs EPSG:32643":
            path = self.package(options=options, towns=towns)
            found = stored(self.baked(self.rivers(BASIN), "--towns", path), "TOWN")
            self.assertEqual(list(found["population"]), [1, 2, 4, 5])


class Repeats(Files):
    def test_lakes_land_roads_and_towns(self):
        def files(flag, *features):
            return [word for one in features for word in (flag, self.write(collection([one])))]
        town = feature("Point", [75, 47], {"pop": 5})
        area = self.baked(
            self.rivers(BASIN),
            *files("--lakes", self.lake(3e3, 5e3, 6e3, 7e3), self.lake(5e3, 5e3, 8e3, 7e3)),
            *files("--land", self.lake(-20e3, -20e3, 1e3, 20e3), self.lake(0, -12e3, 20e3, 20e3)),
            *files("--roads", self.line([(0, 0), (0, 400)], highway="service"),
                   self.line([(0, 0), (400, 0)])),
            *files("--towns", town, town, self.lake(0, 0, 900, 900), self.lake(500, 0, 1500, 900)))
        self.assertEqual(area.kinds([(4e3, 6e3), (5.5e3, 6e3), (7e3, 6e3)]), ["lake"] * 3)
        self.assertEqual(area.kinds([(-9e3, -14e3), (800, 13e3), (9e3, 9e3), (9e3, -14e3)]),
                         ["land", "land", "land", "sea"])
        self.assertEqual(list(stored(area, "ROAD")["width_m"]), [5, 12])
        self.assertEqual((len(stored(area, "TOWN")), len(stored(area, "TWRG"))), (2, 1))
        self.assertEqual(area.stderr, "")

    def test_polygons_of_water_bake_on_their_own(self):
        path = self.write(collection([self.lake(-9e3, -200, 9e3, 200)]))
        self.assert_refused(path, "Polygon", "--water")
        area = Area(self.new_path(".thalweg"), "--lakes", path, *self.words([]))
        self.assertEqual((area.kinds([(0, 0), (0, 900)]), area.stderr), (["lake", "land"], ""))
