"""thalweg query: positions as people type them, and tables as spreadsheets save them."""

import csv
import io
import json
from math import radians

from made import MadeCase, Reach, write_rivers
from support import Area, Frame, thalweg

TABLE = "name,lat,lon\nferry,-10.25,-60.5\nfarm,-10.25,-60.49\ncity,-3.5,-60.5\n"
KINDS = ["river", "land", "outside"]


class Query(MadeCase):
    """A river 400 m wide runs south through 10.25 S, 60.5 W."""

    frame = Frame(-10.25, -60.5)

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        rivers = write_rivers(cls.shared_folder / "r.shp", cls.frame,
                              [Reach(5_000_000_001, [(0, 9e3), (0, -9e3)])])
        cls.area = Area(cls.shared_folder / "a.thalweg", "--rivers", rivers, "--no-sea",
                        "--center", "-10.25,-60.5", "--size", "20km", "--resolution", 401)

    def ask(self, *words, **options):
        output = thalweg("query", self.area.path, *words, "--json", **options).stdout
        return [json.loads(line) for line in output.splitlines()]

    def table(self, text, encoding="utf-8"):
        path = self.new_path(".csv")
        path.write_bytes(text.encode(encoding))
        return path


class Positions(Query):
    def test_each_gets_a_line_of_json(self):
        river, land, outside = self.ask("-10.25,-60.5", "-10.25,-60.49", "-3.5,-60.5")
        self.assertEqual([river["kind"], land["kind"], outside["kind"]], KINDS)
        self.assertEqual((river["reach"], river["discharge_m3s"]), (5_000_000_001, 828))
        self.assert_close([river["bank_m"], land["bank_m"]],
                          [-200, self.frame.metres([(-60.49, -10.25)])[0, 0] - 200], 0.1)
        self.assertIsNone(outside["bank_m"])

    def test_or_a_line_of_words(self):
        lines = thalweg("query", self.area.path, "--xy", "-150,0", "5000,0", "0,1e6").stdout
        self.assertRegex(lines, r"^-150,0: river, 50.0 m from the bank \(reach 5000000001, .*\n"
                                r"5000,0: land, over 2091.9 m from the bank\n0,1e6: outside\n$")

    def test_they_may_be_typed_in_many_ways(self):
        expected = self.ask("-10.25,-60.5")
        for words in (["-10.25,", "-60.5"], ["-10.25, -60.5"], ["10.25S,60.5W"], ["-10.25,299.5"],
                      ["60.5°W,10.25°S"], ["S 10.25,W 60.5"], ["−10.25,−60.5"]):
            self.assertEqual(self.ask(*words), expected, words)

    def test_anything_else_is_wrong_usage(self):
        for typed in "-10.25", "91,0", "0,361", "1,2,3", "-10.25S,60.5W", "nan,0", "10E,20W", "":
            self.assert_fails(["query", self.area.path, "0,0", typed], f"'{typed}'", status=2)


class Tables(Query):
    def test_rows_come_back_with_two_more_columns(self):
        lines = thalweg("query", self.area.path, "--points", "-", input=TABLE).stdout.splitlines()
        self.assertEqual([line.rsplit(",", 2)[0] for line in lines], TABLE.splitlines())
        self.assertEqual([line.split(",")[3] for line in lines], ["kind", *KINDS])
        self.assertAlmostEqual(float(lines[1].split(",")[4]), -200, delta=0.1)

    def test_distances_come_back_with_the_table_s_own_decimal_mark(self):
        def answer(table):
            return thalweg("query", self.area.path, "--points", "-", input=table).stdout

        semicolons = TABLE.replace(",", ";")
        self.assertEqual(answer(semicolons), answer(TABLE).replace(",", ";"))
        self.assertEqual(answer(semicolons.replace(".", ",")), answer(semicolons).replace(".", ","))

    def test_every_form_gives_the_same_answers(self):
        forms = {
            "Windows": TABLE.replace("\n", "\r\n"),
            "old Mac": TABLE.replace("\n", "\r"),
            "no last newline": TABLE.strip(),
            "byte-order mark": "\ufeff" + TABLE,
            "tabs": TABLE.replace(",", "\t"),
            "bars": TABLE.replace(",", "|"),
            "decimal commas": TABLE.replace(",", ";").replace(".", ","),
            "Excel's hint": "sep=;\n" + TABLE.replace(",", ";"),
            "a title": "Survey of 2020, final\n\n" + TABLE,
            "empty rows": TABLE.replace("\n", "\n,,\n\n"),
            "empty columns": TABLE.replace("\n", ",,\n"),
            "spaces": TABLE.replace(",", " , "),
            "all quoted": '"' + TABLE.strip().replace(",", '","').replace("\n", '"\n"') + '"',
            "a long cell": TABLE.replace("farm", '"the ""old""\nfarm, east"'),
            "other names": TABLE.replace("lat,lon", "Latitude (deg),LONGITUDE"),
            "lng": TABLE.replace("lat,lon", "LAT,lng"),
            "long": TABLE.replace("lat,lon", "latitude,Long"),
            "longitude first": "lon,name,lat\n-60.5,a,-10.25\n-60.49,b,-10.25\n-60.5,c,-3.5\n",
            "x and y": TABLE.replace("lat,lon", "Y,X"),
            "letters": TABLE.replace("-10.25", "10.25°S").replace("-60.5", "60.5 W"),
        }
        expected = self.ask("-10.25,-60.5", "-10.25,-60.49", "-3.5,-60.5")
        for name, text in forms.items():
            self.assertEqual(self.ask("--points", self.table(text)), expected, name)
        for encoding in "utf-16", "utf-16-le", "utf-16-be", "cp1252":
            path = self.table(TABLE.replace("farm", "café"), encoding)
            self.assertEqual(self.ask("--points", path), expected, encoding)

    def test_text_in_a_cell_comes_back_as_it_was(self):
        names = ['the "old", farm', "two\nlines", "<b>แม่น้ำ</b>", "back\\slash", "007"]
        table = io.StringIO()
        csv.writer(table).writerows([("name", "lat", "lon"), *((n, -10.25, -60.5) for n in names)])
        output = thalweg("query", self.area.path, "--points", self.table(table.getvalue())).stdout
        rows = csv.DictReader(io.StringIO(output))
        self.assertEqual([(row["name"], row["kind"]) for row in rows],
                         [(name, "river") for name in names])

    def test_a_bad_row_keeps_its_place_and_is_named(self):
        for row in "farm,north,-60", "farm,,", "farm,-10", "a,b,-10,-60", '"farm,-10,-60':
            path = self.table(TABLE.replace("farm,-10.25,-60.49", row))
            result = thalweg("query", self.area.path, "--points", path, "--json", status=1)
            self.assertEqual([json.loads(line)["kind"] for line in result.stdout.splitlines()],
                             ["river", None, "outside"], row)
            self.assertIn(f"{path}, line 3", result.stderr)

    def test_metres_with_a_mark_for_thousands_are_not_guessed_at(self):
        path = self.table('x,y\n"1,200",0\n')
        result = thalweg("query", self.area.path, "--xy", "--points", path, status=1)
        self.assertIn("thousands", result.stderr)

    def test_other_tools_names_for_the_columns(self):
        expected = self.ask("-10.25,-60.5")
        for names in ("@lat\t@lon", "POINT_Y\tPOINT_X", "ycoord\txcoord",
                      "Decimal Latitude\tdecimal_longitude"):
            self.assertEqual(self.ask("--points", self.table(f"{names}\n-10.25\t-60.5\n")),
                             expected, names)

    def test_a_hemisphere_or_unit_in_brackets_is_honoured(self):
        expected = self.ask("-10.25,-60.499")
        for table in ("Latitude (S),Longitude (W)\n10.25,60.499",
                      "lat [°S],lon [degrees_west]\n10.25 S,60.499°",
                      '"Lat (deg, south)",Lon (deg) W\n10.25,299.501E',
                      "Latitude (N),Longitude (°E)\n-10.25,-60.499",
                      "lat (N/S),lon (E/W)\n10.25S,-60.499",
                      "lat (WGS 84),lon (EPSG:4326)\n-10.25,-60.499",
                      "lat (WGS-84),lon (DD.dddd)\n-10.25,-60.499",
                      "Latitude (generated),Longitude (generated)\n-10.25,-60.499",
                      'lat[unit="degrees_north"],lon[unit="degrees_west"]\n-10.25,60.499',
                      f"lat (rad),lon (radians W)\n{radians(-10.25)},{radians(60.499)}"):
            for encoding in "utf-8", "cp1252":
                self.assertEqual(self.ask("--points", self.table(table, encoding)), expected, table)
        expected = self.ask("--xy", "152.4,-3048")
        for table in ("x (km),y (km)\n0.1524,-3.048", "Easting [ft],Northing [feet]\n500,-10000",
                      "x (m west),y (Kilometres S)\n-152.4,3.048"):
            self.assertEqual(self.ask("--xy", "--points", self.table(table)), expected, table)

    def test_anything_else_in_brackets_is_refused_by_name(self):
        for header, named, *flags in [
                ("lat (DMS),lon (DMS)", "lon (DMS)"), ("lat (W),lon", "lat (W)"),
                ("lat (NAD27),lon", "lat (NAD27)"), ("lat (1e-7 deg),lon", "lat (1e-7 deg)"),
                ("lat (deg),lat (min),lon (deg),lon (min)", "lat (min)"), ("x (m),y (m)", "--xy"),
                ("x (px),y (px)", "x (px)", "--xy"), ("x,y (deg)", "y (deg)", "--xy"),
                ("x (100 m),y", "x (100 m)", "--xy"), ("x (km or m),y", "x (km or m)", "--xy")]:
            path = self.table(f"{header}\n1,2\n")
            self.assert_fails(["query", self.area.path, *flags, "--points", path], named)

    def test_a_negative_number_of_degrees_west_is_not_guessed_at(self):
        path = self.table("lat,Longitude (W)\n-10.25,-60.5\n")
        self.assertIn("line 2: it is negative in a column of degrees west",
                      thalweg("query", self.area.path, "--points", path, status=1).stderr)

    def test_no_column_gets_a_name_that_the_table_has(self):
        table = TABLE.replace("name", "Kind")
        for added in "kind_2,bank_m", "kind_3,bank_m_2":
            result = thalweg("query", self.area.path, "--points", "-", input=table)
            self.assertEqual(result.stdout.split("\n")[0], table.split("\n")[0] + "," + added)
            self.assertIn(added.split(",")[0], result.stderr)
            table = result.stdout
        self.assertEqual([(row["Kind"], row["kind_3"]) for row in csv.DictReader(table.split())],
                         list(zip(["ferry", "farm", "city"], KINDS)))

    def test_a_byte_order_mark_is_kept_but_not_in_json(self):
        plain = thalweg("query", self.area.path, "--points", self.table(TABLE)).stdout
        self.assertTrue(plain.startswith("name,"))
        for encoding in "utf-8-sig", "utf-16":
            words = ["query", self.area.path, "--points", self.table(TABLE, encoding)]
            self.assertEqual(thalweg(*words).stdout, "\ufeff" + plain)
            self.assertEqual(thalweg(*words, "--json").stdout[0], "{")

    def test_many_bad_rows_are_counted_for_each_fault(self):
        path = self.table("lat,lon\n" + "north,0\n" * 300 + "0,east\n")
        lines = thalweg("query", self.area.path, "--points", path, status=1).stderr.splitlines()
        self.assertEqual(len(lines), 7)
        self.assertRegex(lines[4], r"line 6: the latitude .* \(and 295 more like this\)$")
        self.assertIn("line 302: the longitude", lines[5])

    def test_a_header_that_is_missing_or_ambiguous_is_refused(self):
        for text, fix in ("", "a header"), ("1,2\n", "a header"), ("lat,lon,LAT", "Rename"):
            path = self.table(text)
            self.assert_fails(["query", self.area.path, "--points", path], path, fix)
