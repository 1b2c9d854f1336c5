"""`survey` on areas with heights."""

import json

import numpy as np

import glen
from pictures import read_picture
from support import Case, case_count, real_data, thalweg

KINDS = ["mouth", "confluence", "lake_inflow", "lake_outflow", "fall"]


class SurveyHeights(Case):
    def survey(self, area, *flags):
        """It must find nothing dry, and have seen most of each join."""
        report = json.loads(thalweg("survey", area, "-o", self.folder, *flags, "--json").stdout)
        self.assertEqual(report["dry_runs"], 0)
        for site in report["sites"]:
            if site["kind"] != "fall":
                self.assertGreater(site["walked_m"], site["unseen_m"], site)
            self.assertEqual("aslant" in site, site["kind"] != "fall")
        return report

    def test_a_glen_has_every_kind_of_site_and_none_is_dry(self):
        report = self.survey(glen.trace(self.folder), "--all")
        self.assertEqual([tally["kind"] for tally in report["kinds"]], KINDS)
        for tally in report["kinds"]:
            sites = [site for site in report["sites"] if site["kind"] == tally["kind"]]
            self.assertEqual((tally["found"], tally["surveyed"]), (len(sites), len(sites)))
            self.assertGreater(max(site["walked_m"] for site in sites), 10)
            self.assertGreater(read_picture(self.folder / sites[0]["picture"]).std(), 5)
        [outflow] = [site for site in report["sites"] if site["kind"] == "lake_outflow"]
        self.assert_close(outflow["camera"]["height_m"], glen.LAKE_LEVEL_M + 40, 0.05)
        aslant = outflow["aslant"]
        self.assertTrue(-50 < aslant["camera"]["pitch"] < -30, aslant)
        self.assertGreater(aslant["walked_m"], 10)
        self.assertGreater(read_picture(self.folder / aslant["picture"]).std(), 5)
        self.assertIn(aslant["picture"], (self.folder / "index.html").read_text())

    def test_a_sample_is_stated(self):
        """The land is noise, with many small lakes."""
        raw, area = self.folder / "noise.raw", self.folder / "noise.thalweg"
        np.random.default_rng(1).integers(0, 65535, (40, 40), "<u2").tofile(raw)
        thalweg("trace", "--dem", raw, "--cells", "40x40", "--size", 2000, "--height-range",
                "100,160", "--exact-heights", "--backend", "cpu", "-o", area)
        text = thalweg("survey", area, "-o", self.folder, "--sample", 1).stdout
        self.assertRegex(text, r"lake_inflow +1 of \d\d+\n(.*\n){2}This is an evenly spread sample")
        self.assertIn("confluence 1 of ", (self.folder / "index.html").read_text())
        for flags in ["--sample", 0], ["--sample", 1, "--all"]:
            self.assert_fails(["survey", area, "-o", self.folder, *flags], "--sample", status=2)

    def test_a_real_heightmap(self):
        area = self.folder / "real.thalweg"
        thalweg("trace", "--dem", real_data("elevation/enogeo.tif"), "--backend", "cpu", "-o", area)
        self.survey(area, "--sample", case_count(1, 40))
