"""Files that are wrong get one message with the file, the cause and the fix. Odd ones work."""

import subprocess

from osgeo import ogr

from made import COLUMNS, MadeCase, Reach, box, geometry, write_shapefile
from support import Area, thalweg

LINE = [(0, 9e3), (0, -9e3)]
SOUND = [Reach(1, LINE, next=2), Reach(2, [(0, -9e3), (5e3, -9e3)], endorheic=1)]


def without(name):
    return {column: kind for column, kind in COLUMNS.items() if column != name}


class Input(MadeCase):
    def converted(self, name, *options):
        path = self.folder / name
        subprocess.run(["ogr2ogr", *options, path, self.rivers(SOUND)], check=True,
                       capture_output=True)
        return path


class Refused(Input):
    def assert_refused(self, rivers, *mentions, flags=(), center="47,75"):
        """The output that was there before is still there, and nothing else is new."""
        output = self.folder / "old.thalweg"
        output.write_text("precious")
        before = set(self.folder.iterdir())
        self.assert_fails(["bake", "--rivers", rivers, "--center", center, "-o", output, *flags],
                          *mentions)
        self.assertEqual((output.read_text(), set(self.folder.iterdir())), ("precious", before))

    def test_a_part_that_is_missing_empty_or_cut(self):
        for suffix in ".shp", ".shx", ".dbf":
            rivers = self.rivers(SOUND)
            part = rivers.with_suffix(suffix)
            for damaged in part.read_bytes()[:-9], b"<html>Not found</html>" * 9, b"":
                part.write_bytes(damaged)
                self.assert_refused(rivers, rivers.stem, "again")
            if suffix != ".shx":
                part.unlink()
                self.assert_refused(rivers, part)

    def test_another_format(self):
        path = self.converted("r.dxf")
        self.assert_refused(path, path, "ogr2ogr")

    def test_a_folder_with_no_rivers(self):
        (self.folder / "unzipped").mkdir()
        self.assert_refused(self.folder / "unzipped", "unzipped", "no .shp or .geojson")

    def test_shapes_of_the_wrong_sort(self):
        rivers, polygons = self.rivers(SOUND), self.polygons([box(0, 0, 900, 900)])
        self.assert_refused(polygons, polygons, "must be lines")
        self.assert_refused(rivers, rivers, "must be polygons", flags=["--land", rivers])

    def test_projected_coordinates_with_no_prj(self):
        utm = self.converted("utm.shp", "-t_srs", "EPSG:32643")
        utm.with_suffix(".prj").unlink()
        self.assert_refused(utm, utm, "aren't degrees")

    def test_no_column_that_gives_a_size(self):
        self.assert_refused(self.rivers(SOUND, columns=without("DIS_AV_CMS")),
                            "no DIS_AV_CMS column", "--width-field",
                            "HYRIV_ID, NEXT_DOWN, ENDORHEIC")

    def test_cells_that_make_no_sense(self):
        as_text = dict.fromkeys(COLUMNS, ogr.OFTString)
        for reach, words in ((Reach(1, LINE, "a lot"), "row 1, DIS_AV_CMS is 'a lot'"),
                             (Reach(1.5, LINE), "row 1, HYRIV_ID must be a whole number"),
                             (Reach(1, LINE, 1e9), "Check its discharge")):
            self.assert_refused(self.rivers([reach], columns=as_text), ".dbf", words)

    def test_rivers_that_make_no_sense(self):
        for reaches, words in (([], "no rows"),
                               ([Reach(7, LINE, next=8), Reach(7, LINE)], "7 is used twice"),
                               ([Reach(1, LINE, 4)], "the widest is 27.8 m. Lower --min-width")):
            self.assert_refused(self.rivers(reaches), ".dbf", words)

    def test_a_table_from_another_file(self):
        rivers = self.rivers(SOUND)
        self.rivers(SOUND[:1]).with_suffix(".dbf").replace(rivers.with_suffix(".dbf"))
        self.assert_refused(rivers, "Export the two together")

    def test_a_centre_far_from_the_rivers(self):
        rivers = self.rivers(SOUND)
        self.assert_refused(rivers, rivers, "Move --center", center="0,0")
        self.assert_refused(rivers, rivers, "latitude first", center="75,47")
        self.assert_refused(rivers, "too near the pole", center="89.5,75")

    def test_an_area_that_is_cut_or_changed_is_refused_by_every_command(self):
        path = self.bake(SOUND).path
        whole = path.read_bytes()
        for damaged, cause in ((whole[:-1], "cut short"), (b"GIF89a" + whole, "isn't a Thalweg"),
                               (whole[:-1] + bytes([whole[-1] ^ 1]), "checksum")):
            path.write_bytes(damaged)
            for words in (["info", path], ["query", path, "47,75"],
                          ["export", path, "--to", "geojson", "-o", self.folder / "out"]):
                self.assert_fails(words, path, cause)


class Accepted(Input):
    def bake_file(self, rivers):
        return Area(self.new_path(".thalweg"), "--rivers", rivers, "--center", "47,75", "--size",
                    "30km", "--resolution", 512, "--backend", "cpu")

    def assert_same_area(self, rivers):
        self.assertTrue(self.bake_file(rivers).path.read_bytes()
                        == self.bake_file(self.rivers(SOUND)).path.read_bytes(), rivers)

    def test_a_zip_a_folder_or_no_index(self):
        self.assert_same_area(self.converted("r.shp.zip"))
        self.assert_same_area(self.converted("unzipped"))
        rivers = self.rivers(SOUND)
        rivers.with_suffix(".shx").unlink()
        self.assert_same_area(rivers)

    def test_heights_and_measures(self):
        for dimensions in "XYZ", "XYM", "XYZM":
            self.assert_same_area(self.converted(f"{dimensions}.shp", "-dim", dimensions))

    def test_columns_in_any_order_case_or_type(self):
        columns = {"NAME": ogr.OFTString, **{name.lower(): ogr.OFTReal for name in COLUMNS}}
        self.assert_same_area(self.rivers(SOUND, columns=dict(reversed(columns.items()))))
        self.assert_same_area(self.rivers(SOUND, columns=dict.fromkeys(COLUMNS, ogr.OFTString)))

    def test_any_name_for_the_file(self):
        rivers = self.converted("แม่น้ำ v1.0.shp")
        for suffix in ".dbf", ".shx":
            self.assert_same_area(rivers.with_suffix(suffix))
        rivers.with_suffix(".prj").unlink()
        for suffix in ".shp", ".shx", ".dbf":
            rivers.with_suffix(suffix).rename(self.folder / f"R{suffix.upper()}")
        self.assert_same_area(self.folder / "R.SHP")
        self.assert_same_area(self.folder / "R")

    def test_a_record_in_several_parts_is_one_line_whatever_their_order(self):
        first, second = (self.frame.degrees(part).tolist() for part in
                         ([(0, 9e3), (0, 0)], [(0, 0), (9e3, 0)]))
        row = {"HYRIV_ID": 1, "NEXT_DOWN": 0, "DIS_AV_CMS": 828, "ENDORHEIC": 1}
        for parts in [first, second], [second, first]:
            area = self.bake_file(write_shapefile(self.new_path(".shp"), ogr.wkbLineString, COLUMNS,
                                                  [(geometry("MultiLineString", parts), row)]))
            self.assertEqual(area.kinds([(0, 4500), (4500, 0), (4500, 4500)]),
                             ["river", "river", "land"])
            self.assert_close(area.reaches()[1]["line"][-1], (9e3, 0), 0.01)

    def test_gaps_in_the_data_are_warned_of(self):
        for rivers, words in ((self.rivers(SOUND, columns=without("ENDORHEIC")), "no ENDORHEIC"),
                              (self.rivers([*SOUND, Reach(3, LINE, None)]), "taken as 0"),
                              (self.rivers([*SOUND, Reach(3, LINE, -9999)]), "taken as 0"),
                              (self.rivers([SOUND[0], Reach(2, None)]), "have no line"),
                              (self.rivers(SOUND, columns=without("NEXT_DOWN")), "shared ends"),
                              (self.rivers(SOUND, columns=without("HYRIV_ID")), "shared ends"),
                              (self.rivers([Reach(1, LINE, next=1)]), "close a circle"),
                              (self.rivers([Reach(1, [(2e4, 0), (3e4, 0)], next=9)]), "no river")):
            area = self.bake_file(rivers)
            self.assertIn(words, area.stderr)
            self.assertIn(words, thalweg("info", area.path).stdout)
