"""`survey` passes sound water, and catches water that was broken on purpose."""

import json

from made import MadeCase, Reach, box
from pictures import assert_sound_survey, read_picture, survey
from support import Area, thalweg
from test_format import read_sections, write_sections

FORK = [Reach(1, [(-5000, 9000), (0, 3000)], 100, 3), Reach(2, [(5000, 9000), (0, 3000)], 300, 3),
        Reach(3, [(0, 3000), (0, 0)], 400)]


class Survey(MadeCase):
    def bake_fork(self, *flags):
        return self.bake(FORK, "--sea", self.polygons([box(-40e3, -40e3, 40e3, -600)]), *flags)

    def test_the_sample_has_no_dry_run(self):
        area = Area(self.folder / "bangkok.thalweg", "--sample", "bangkok")
        report = assert_sound_survey(self, area)
        folder = self.folder / "survey"
        self.assertEqual(json.loads((folder / "survey.json").read_text()), report)
        for site in report["sites"]:
            self.assertIn(f'src="{site["picture"]}"', (folder / "index.html").read_text())
            self.assertGreater(read_picture(folder / site["picture"]).std(), 5)

    def test_a_gap_in_the_field_is_caught(self):
        """The tiles round the confluence are made dry, and the lines are left as they were."""
        area = self.bake_fork()
        sections = read_sections(area.path.read_bytes())
        below_confluence = (512 - 56) // 16 * 64 + 512 // 16
        tiles = sections["BINS"].records.view("u4")[:, 0]
        distances = sections["DIST"].records.copy()
        distances[tiles == below_confluence] = 0
        distances[tiles == below_confluence, 256] = 16  # its first texel, which the rest repeat
        sections["DIST"] = sections["DIST"]._replace(records=distances)
        area.path.write_bytes(write_sections(sections))
        report = survey(area, self.folder / "survey", status=1)
        self.assertIn("confluence", [site["kind"] for site in report["sites"] if site["dry_runs"]])

    def test_a_mouth_that_stops_short_is_caught_and_marked(self):
        area = self.bake_fork("--max-extension", 0)
        report = survey(area, self.folder, status=1)
        [site] = [site for site in report["sites"] if site["dry_runs"]]
        [run] = site["dry_runs"]
        self.assertEqual((site["kind"], site["reach"]), ("mouth", 3))
        self.assertAlmostEqual(run["length_m"], 600 - 13.9 * 400**0.5 / 2, delta=20)
        red, green, _ = read_picture(self.folder / site["picture"]).T
        self.assertGreater((red - green > 200).sum(), 100)

    def test_the_contact_sheet_escapes_names_and_credits(self):
        area = self.bake([Reach(1, FORK[0].line, endorheic=1)], "--no-sea",
                         "--credits", "<script>Tom & Jerry")
        thalweg("survey", area.path.rename(self.folder / "<i>.thalweg"), "-o", self.folder)
        page = (self.folder / "index.html").read_text()
        self.assertIn("&#60;i&#62;.thalweg", page)
        self.assertIn("&#60;script&#62;Tom &#38; Jerry", page)
