"""--lakes, and polygons of land, sea and lakes however they were drawn."""

import html
import json
from dataclasses import replace

import numpy as np

from made import Reach, box, densified, write_polygons
from saved import SavedCase, collection, delete_row, feature, parts_of, zipped
from support import Area, thalweg

RIVER = [Reach(1, [(0, 12e3), (0, 0)], 400, 2), Reach(2, [(0, 0), (0, -9e3)], 400)]
LAKE, ISLAND = box(-5e3, -3e3, 5e3, 3e3), box(2e3, -1e3, 4e3, 1e3)
SEA = box(-9e4, -9e4, 9e4, -10e3)


class Lakes(SavedCase):
    def with_lakes(self, *polygons, reaches=RIVER):
        return self.baked(self.rivers(reaches), "--lakes", self.polygons(*polygons),
                          "--sea", self.polygons([SEA]))

    def test_kinds_and_distances(self):
        area = self.with_lakes([LAKE, ISLAND], [box(2600, -400, 3400, 400)])
        points = [(0, 6e3), (0, 0), (-4e3, 0), (-6e3, 0), (2300, 0), (2800, 0), (0, -13e3)]
        self.assertEqual(area.kinds(points), "river lake lake land land lake sea".split())
        self.assert_close(area.banks([(-4e3, 0), (-6e3, 0), (2150, 0)]), [-1e3, 1e3, 150], 1)
        self.assertEqual(area.stderr, "")

    def test_a_river_runs_in_and_out_with_no_dry_bar(self):
        area = self.with_lakes([LAKE])
        course = densified([(0, 11e3), (0, -14e3)], 20)
        self.assertLess(area.banks(course).max(), -60)
        kinds = np.array(area.kinds(course))
        self.assertEqual(set(kinds[np.abs(course[:, 1]) < 2900]), {"lake"})
        self.assertEqual(set(kinds[course[:, 1] > 3100]), {"river"})

    def test_a_survey_finds_no_dry_run(self):
        tributary = Reach(3, [(-9e3, 0), (0, 0)], 300, 2)
        area = self.with_lakes([LAKE], reaches=[*RIVER, tributary])
        report = json.loads(thalweg("survey", area.path, "-o", self.folder / "s", "--json").stdout)
        self.assertGreaterEqual(len(report["sites"]), 2)

    def test_names_stay_text_in_the_report_and_the_survey(self):
        name = '<img src=x> & "น้ำ\\'
        lakes = self.folder / f"{name}.geojson"
        lakes.write_text(collection([]))
        area = Area(self.folder / f"{name}.thalweg",
                    *self.words(self.rivers(RIVER), "--lakes", lakes, "--credits", name))
        self.assertIn(f"{lakes} has no lake near the area", area.report["warnings"])
        json.loads(thalweg("survey", area.path, "-o", self.folder / "s", "--json").stdout)
        page = (self.folder / "s/index.html").read_text()
        self.assertNotIn("<img src=x>", page)
        self.assertIn(name, html.unescape(page))

    def test_one_that_touches_the_sea_is_sea(self):
        area = self.with_lakes([box(4e3, -11e3, 9e3, -5e3)], [LAKE])
        self.assertEqual(area.kinds([(6e3, -7e3), (-3e3, 0)]), ["sea", "lake"])
        self.assertLess(area.banks([(6500, -10e3)])[0], -2000)

    def test_a_sink_in_one_ends_there(self):
        area = self.with_lakes([LAKE], reaches=[replace(RIVER[0], next=0, endorheic=1)])
        self.assertEqual((area.reaches()[1]["end"], area.report["mouths"]), ("lake", []))

    def test_and_so_does_a_mouth_that_finds_no_sea(self):
        area = self.baked(self.rivers([replace(RIVER[0], next=0)]),
                          "--lakes", self.polygons([LAKE]),
                          "--sea", self.polygons([SEA]), "--max-extension", "2km")
        self.assertEqual((area.reaches()[1]["end"], area.report["mouths"], area.stderr),
                         ("lake", [], ""))

    def test_lakes_elsewhere_are_warned_of_and_lines_refused(self):
        self.assertIn("no lake near", self.with_lakes([box(4e5, 0, 5e5, 1e4)]).stderr)
        rivers = self.rivers(RIVER)
        self.assert_refused(rivers, "must be polygons", flags=["--lakes", rivers])


class Polygons(SavedCase):
    """In degrees, so that tiles meet exactly. The whole has a hole across the seam of two."""

    WHOLE, HOLE = box(74.9, 46.92, 75.1, 47.06), box(75.02, 46.98, 75.06, 47.02)

    def geojson_of(self, *polygons):
        return self.write(collection([feature("Polygon", [[*r, r[0]] for r in rings], {})
                                      for rings in polygons]))

    def shapefile_of(self, *polygons):
        return write_polygons(self.new_path(".shp"), None, polygons)

    def forms(self):
        whole, hole = self.WHOLE, self.HOLE
        tiles = [[box(74.9, 46.92, 75.02, 47.06)], [box(75.06, 46.92, 75.1, 47.06)],
                 [box(75.02, 46.92, 75.06, 46.98)], [box(75.02, 47.02, 75.06, 47.06)]]
        return {
            "wound the other way": self.geojson_of([whole[::-1], hole]),
            "both wound alike": self.geojson_of([whole, hole]),
            "overlapping": self.shapefile_of([box(74.9, 46.92, 75, 47.06)], [whole, hole],
                                             [whole, hole]),
            "tiles": self.shapefile_of(*tiles),
            "a deleted row": delete_row(self.shapefile_of([hole], [whole, hole]), 0),
            "zipped": zipped(self.new_path(".zip"), parts_of(self.shapefile_of(*tiles), "a/b")),
            "Mercator tiles": self.converted(self.geojson_of(*tiles), options="-t_srs EPSG:3857"),
        }

    def test_parts_of_one_record_that_overlap_add_up(self):
        rivers = self.rivers([Reach(1, [(0, 5e3), (0, 0)], endorheic=1)])
        parts = [box(74.9, 46.92, 75.05, 47.06), box(74.95, 46.92, 75.1, 47.06)]
        self.assert_close(self.baked(rivers, "--lakes", self.shapefile_of(parts)).field(),
                          self.baked(rivers, "--lakes", self.shapefile_of([self.WHOLE])).field(), 1)

    def test_every_form_has_the_same_shores(self):
        rivers = self.rivers([Reach(1, [(0, 5e3), (0, 0)], endorheic=1)])
        forms = self.forms()
        for flag, kinds in {"--lakes": ["lake", "land"], "--sea": ["sea", "land"],
                            "--land": ["land", "sea"]}.items():
            clean = self.baked(rivers, flag, self.shapefile_of([self.WHOLE, self.HOLE]))
            self.assertEqual(clean.kinds([(-4e3, 0), (3e3, 0)]), kinds)
            self.assertEqual("runs past the extent" in clean.stderr, flag == "--land")
            expected = clean.field()
            for name, path in forms.items():
                with self.subTest(flag=flag, form=name):
                    self.assert_close(self.baked(rivers, flag, path).field(), expected, 1)
