"""However rivers were saved, they give the area of a clean shapefile, or a message."""

from osgeo import ogr, osr

from made import COLUMNS, Reach, box, write_polygons
from saved import (BASIN, SavedCase, collection, delete_row, feature, irregular, parts_of, zipped)
from support import Frame


class Forms(SavedCase):
    def setUp(self):
        super().setUp()
        self.source = self.rivers(BASIN)
        self.clean = self.baked(self.source)


class Containers(Forms):
    def test_a_clean_file_has_nothing_irregular(self):
        self.assertEqual((irregular(self.clean), self.clean.stderr), ({}, ""))
        self.assertEqual(set(self.clean.reaches()), {1, 2, 3, 4})

    def test_zips(self):
        nested = parts_of(self.source, "v1.0 แม่น้ำ/shp/rivers")
        litter = {f"__MACOSX/._{name}": b"\0\5\26\7" for name in parts_of(self.source, "rivers")}
        lakes = parts_of(self.polygons([box(0, 0, 900, 900)]), "lakes")
        for name, files in {
            "as downloaded": {**nested, **litter, "TechDoc.pdf": b"%PDF"},
            "with polygons": {**nested, **lakes},
            "capitals": {name.upper(): content for name, content in nested.items()},
            "bare": {k: v for k, v in nested.items() if k.endswith(("shp", "dbf"))},
            "GeoJSON": {"a/r.geojson": collection(self.features(BASIN))},
        }.items():
            with self.subTest(name):
                self.assert_same_bytes(self.baked(zipped(self.new_path(" น้ำ.ZIP"), files)),
                                       self.clean)

    def test_of_several_in_a_zip_one_must_be_named(self):
        path = zipped(self.new_path(".zip"), {**parts_of(self.rivers(BASIN[:1]), "a/r"),
                                              **parts_of(self.source, "b/r")})
        self.assert_refused(path, "Name one", path / "b/r.shp")
        self.assert_same_bytes(self.baked(path / "b/r.shp"), self.clean)
        self.assert_refused(path / "c/r.shp", "no such file")

    def test_thousands_in_a_zip_are_not_each_looked_into(self):
        path = zipped(self.new_path(".zip"), {f"{i}.shp": bytes(100) for i in range(5000)})
        self.assert_refused(path, "5000 files", "Name one")

    def test_a_prj_with_a_capital_is_not_overlooked(self):
        path = self.converted(self.source, options="-t_srs EPSG:4284")
        path.with_suffix(".prj").rename(path.with_suffix(".Prj"))
        self.assert_same_rivers(self.baked(path), self.clean)

    def unzipped(self):
        folder = self.new_path("")
        (folder / "deep er").mkdir(parents=True)
        for name, content in parts_of(self.source, "deep er/r").items():
            (folder / name).write_bytes(content)
        return folder

    def test_a_folder(self):
        folder = self.unzipped()
        (folder / "deep er/._r.shp").write_bytes(b"\0\5\26\7")
        for name in folder, f"{folder}/":
            self.assert_same_bytes(self.baked(name), self.clean)

    def test_an_output_never_replaces_what_is_read_from_a_folder_or_a_zip(self):
        folder, archive = self.unzipped(), zipped(self.new_path(".zip"), parts_of(self.source, "r"))
        lakes = zipped(self.new_path(".zip"), parts_of(self.polygons([box(0, 0, 90, 90)]), "l"))
        for files, output in ((folder, folder / "deep er/r.dbf"), (archive, archive),
                              (archive / "r.shp", archive), (self.source, lakes),
                              ([self.source, folder], folder / "deep er/r.shp")):
            before = output.read_bytes()
            self.assert_refused(files, "would destroy", flags=["--lakes", lakes], output=output,
                                status=2)
            self.assertEqual(output.read_bytes(), before)

    def test_geojson(self):
        features = self.features(BASIN)
        plain = collection(features)
        crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
        multi = [feature("MultiLineString", [f["geometry"]["coordinates"]], f["properties"])
                 for f in features]
        flags = self.features(BASIN, ENDORHEIC=lambda reach: bool(reach.endorheic))
        for name, content in {"plain": plain, "script": f"var json_r_1 = {plain};\n",
                              "marked": plain.encode("utf-8-sig"), "multi": collection(multi),
                              "crs": collection(features, crs=crs), "flags": collection(flags),
                              "lower case": plain.replace("HYRIV_ID", "hyriv_id")}.items():
            with self.subTest(name):
                self.assert_same_bytes(self.baked(self.write(content)), self.clean)

    def test_points_as_rivers(self):
        self.assert_refused(self.write(collection([feature("Point", [75, 47], {})])),
                            "Point", "rivers must be lines")


class Systems(Forms):
    def test_any_in_the_prj(self):
        """UTM, Web Mercator, another datum, northing first, a prime meridian of Paris, and feet."""
        for system in ("EPSG:32643", "EPSG:3857", "EPSG:4284", "EPSG:28413",
                       "'+proj=longlat +datum=WGS84 +pm=paris'",
                       "'+proj=laea +lat_0=50 +lon_0=70 +datum=WGS84 +units=us-ft'"):
            with self.subTest(system):
                path = self.converted(self.source, options="-t_srs " + system.replace("'", '"'))
                self.assert_same_rivers(self.baked(path), self.clean)

    def test_a_prj_whose_axes_put_north_first_or_that_is_bound_to_wgs_84(self):
        for name in "EPSG:28413", "+proj=longlat +ellps=krass +towgs84=300,-200,100":
            system = osr.SpatialReference()
            system.SetFromUserInput(name)
            path = self.converted(self.source, options=["-t_srs", name])
            path.with_suffix(".prj").write_text(system.ExportToWkt(["FORMAT=WKT2_2019"]))
            self.assert_same_rivers(self.baked(path), self.clean)

    def test_only_a_datum_with_no_known_shift_is_warned_of(self):
        for code, unknown in (32643, 0), (3857, 0), (4284, 0), (4024, 1):
            area = self.baked(self.converted(self.source, options=f"-t_srs EPSG:{code}"))
            self.assertEqual(area.stderr.count("knows no shift"), unknown, code)

    def test_a_projected_crs_in_geojson(self):
        path = self.converted(self.source, ".geojson", "-t_srs EPSG:32643")
        self.assert_same_rivers(self.baked(path), self.clean)
        path.write_text(path.read_text().replace('"crs"', '"lost"'))
        self.assert_refused(path, "-s_srs")


class Longitudes(SavedCase):
    def test_rivers_and_lakes_in_either_range_and_across_its_seam(self):
        for lon, west in (-60, 0), (0, 0), (180, -180):
            self.frame = Frame(47, lon)
            lake = self.frame.degrees(box(-4e3, 5e3, 4e3, 7e3))
            areas = []
            for start in lon - 180, west:
                def wrapped(line):
                    return [((x - start) % 360 + start, y) for x, y in line]
                features = self.features(BASIN)
                for shape in (f["geometry"] for f in features):
                    shape["coordinates"] = wrapped(shape["coordinates"])
                lakes = write_polygons(self.new_path(".shp"), None, [[wrapped(lake)]])
                rivers = self.converted(self.write(collection(features)))
                areas.append(self.baked(rivers, "--lakes", lakes))
            with self.subTest(lon):
                self.assertEqual(areas[1].kinds([(3e3, 6e3), (9e3, 6e3)]), ["lake", "land"])
                self.assert_same_rivers(*areas)


class Tables(Forms):
    def test_over_255_columns(self):
        columns = {**{f"C{i}": ogr.OFTInteger for i in range(300)}, **COLUMNS}
        self.assert_same_bytes(self.baked(self.rivers(BASIN, columns=columns)), self.clean)

    def test_a_deleted_row(self):
        path = self.rivers([*BASIN[:2], Reach(9, [(-9e3, 0), (-5e3, 0)]), *BASIN[2:]])
        self.assert_same_bytes(self.baked(delete_row(path, 2)), self.clean)

    def test_a_mouth_marked_with_minus_one(self):
        path = self.geojson(BASIN, NEXT_DOWN=lambda reach: reach.next or -1)
        self.assert_same_bytes(self.baked(path), self.clean)

    def spelt(self, *discharges):
        path = self.geojson(BASIN, DIS_AV_CMS=lambda reach: discharges[reach.id - 1],
                            HYRIV_ID=lambda reach: f" {reach.id}.0")
        return path, self.converted(path)

    def test_numbers_as_text(self):
        for discharges in (("412.5", "640.250", "1200", "3e2"), ("412,5", "640,250", "1200", "300"),
                           ("412,500", "640,250", "1200,000", "300,000")):
            for path in self.spelt(*discharges):
                self.assert_same_bytes(self.baked(path), self.clean)

    def test_a_mark_that_may_be_for_thousands_is_not_guessed_at(self):
        for discharges in (("412", "640", "1,200", "300"), ("412.5", "640.25", "1,200", "300.0"),
                           ("412,5", "640,25", "1.200", "300")):
            for path in self.spelt(*discharges):
                self.assert_refused(path, " 3, DIS_AV_CMS", discharges[2], "thousands")

    def test_a_reach_with_no_line_still_keeps_what_is_below_it(self):
        reaches = [BASIN[0], Reach(2, None, 640, 3), Reach(3, BASIN[2].line, 1)]
        shapefile = self.baked(self.rivers(reaches))
        self.assertEqual((irregular(shapefile), set(shapefile.reaches())), ({"no_line": 1}, {1, 3}))
        self.assert_same_bytes(self.baked(self.geojson(reaches)), shapefile)


class Sizes(Forms):
    def test_another_column_of_discharge_or_of_width(self):
        path = self.geojson(BASIN, ["DIS_AV_CMS"], Flow=lambda reach: reach.discharge,
                            Wide=lambda reach: 13.9 * reach.discharge ** 0.5)
        self.assert_same_bytes(self.baked(path, "--discharge-field", "flow"), self.clean)
        self.assert_same_rivers(self.baked(path, "--width-field", "WIDE"), self.clean)
        self.assert_refused(path, "--discharge-field", "ENDORHEIC, Flow, Wide")
        self.assert_refused(path, "no Flux column", flags=["--discharge-field", "Flux"])

    def test_one_width_even_the_minimum(self):
        area = self.baked(self.geojson(BASIN, ["DIS_AV_CMS"]), "--width", "60m")
        self.assert_close([reach["width_m"] for reach in area.reaches().values()], [60] * 4, 0.01)

    def test_estimates(self):
        for column, discharge in ({"ORD_FLOW": lambda _: 4}, 316.228), \
                                 ({"UPLAND_SKM": lambda _: 50000}, 500):
            area = self.baked(self.geojson(BASIN, ["DIS_AV_CMS"], **column))
            self.assertAlmostEqual(area.reaches()[2]["discharge_m3s"], discharge, delta=0.01)
            self.assertEqual(irregular(area), {"estimated_discharge": 4})
            self.assertIn("estimated", area.stderr)

    def test_zero_empty_and_negative_discharge_leave_no_gap(self):
        cells = {1: 400, 2: 0, 3: None, 4: -9999}
        area = self.baked(self.geojson(BASIN, DIS_AV_CMS=lambda reach: cells[reach.id]))
        self.assertEqual(irregular(area), {"zero_discharge": 1, "no_discharge": 2})
        self.assertEqual(set(area.reaches()), {1, 2, 3})
        self.assertEqual(area.kinds([(500, -8500)]), ["river"])
