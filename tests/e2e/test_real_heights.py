"""Surveyed rivers and worlds on real heights."""

import numpy as np

from levels import ask_heights, measure_seams
from measure import POINT, length, read_section, show
from pictures import survey
from support import Area, Case, case_count, real_data
from worlds import World


def liechtenstein():
    return ["--osm", real_data("liechtenstein/liechtenstein.osm.pbf"),
            "--dem", real_data("liechtenstein/srtm1.tif")]


class SurveyedRivers(Case):
    def check(self, name, lowest_m, highest_m, *flags):
        """The main river is level across, never rises along a reach, and lies over its bed."""
        area = Area(self.folder / "area", *flags, "--resolution", case_count(256, 4096))
        points = read_section(area.path, b"PNTS", POINT)
        inside = np.abs(points["at"]).max(axis=1) < area.report["size_m"] / 2 - 400
        points = points[inside & (points["width"] > 50) & (length(points["flow"]) > 0)]
        left = points["flow"][:, ::-1] * (-1, 1) / length(points["flow"])[:, None]
        rows = [points["at"] + left * share * points["width"][:, None] for share in (-.45, 0, .45)]
        ground, level = np.array([ask_heights(area.path, area.frame.degrees(row))
                                  for row in rows]).transpose(2, 0, 1)
        tilt = np.ptp(level, axis=0)
        rise = np.diff(level[1])[np.diff(points["reach"]) == 0]
        show(name, sections=len(tilt), tilt_median_m=np.median(tilt), tilt_m=tilt.max(),
             rise_m=rise.max(), least_depth_m=(level - ground).min())
        self.assertGreater(len(tilt), 300)
        self.assertLess(np.percentile(tilt, 95), 0.1)
        self.assertLess(tilt.max(), 0.5)
        self.assertLess(rise.max(), 0.05)  # where an arm lies in the water of another
        self.assertGreater((level - ground).min(), 0.3)
        self.assertTrue(lowest_m <= level.min() and level.max() <= highest_m)
        if case_count(0, 1):
            self.assertEqual(survey(area, self.folder / "survey")["dry_runs"], 0)

    def test_the_douro_in_its_gorge(self):
        self.check("Douro", 0, 6, "--center", "41.14,-8.61", "--size", "12km",
                   "--rivers", real_data("porto/riveratlas_porto.zip"),
                   "--osm", real_data("porto/porto.osm.pbf"),
                   "--dem", real_data("porto/eudem_porto_3035.tif"),
                   "--dem", real_data("porto/eudem_gaia_3035.tif"))

    def test_the_alpine_rhine(self):
        if not case_count(0, 1):
            self.skipTest("it is slow")
        self.check("Alpine Rhine", 425, 480, "--center", "47.15,9.53", "--size", "20km",
                   *liechtenstein())


class Worlds(Case):
    def check(self, name, bbox, *flags):
        if not case_count(0, 1):
            self.skipTest("it is slow")
        world = World(self.folder / "world", [*flags, "--resolution", 256], bbox).bake()
        self.assertLess(measure_seams(name, world)[0].max(), 0.1)

    def test_the_rhine(self):
        self.check("Rhine", "50.1,6.6,51.2,8.0", "--size", "50km",
                   "--rivers", real_data("riveratlas/north_europe.zip"),
                   "--dem", real_data("elevation/rhine_elv0.tif"))

    def test_liechtenstein(self):
        self.check("Liechtenstein", "47.08,9.48,47.2,9.56", "--size", "10km", *liechtenstein())
