"""Real lines in real channels: one unbroken river, and no ribbon where the survey shows land."""

import numpy as np

from centre_lines import ENDS, Lines
from measure import distances_to_line, length, show
from support import Area, Case, real_data


class RealChannels(Case):
    def bake(self, center, size, *flags):
        return Lines(Area(self.folder / "area.thalweg", *flags, "--center", center, "--size", size,
                          "--resolution", 128, "--backend", "cpu"))

    def river_from(self, lines, lat, lon):
        """The points from the wide reach nearest a place, down the largest arms to the sea."""
        wide = lines.points[lines.points["width"] > 100]
        start = lines.area.frame.metres([(lon, lat)])
        course = [wide["reach"][np.argmin(length(wide["at"] - start))]]
        while (below := lines.below(course[-1])) is not None:
            course.append(below)
        self.assertEqual(ENDS[lines.reaches["end"][course[-1]]], "sea")
        return lines.along(lines.reaches[course])

    def assert_no_ghost(self, name, lines, west, south, east, north):
        """In a box that the survey covers, no wide ribbon runs over land."""
        x, y = lines.points["at"].T
        points = lines.points[(west < x) & (x < east) & (south < y) & (y < north)
                              & (lines.points["width"] > 50)]["at"]
        dry = ~lines.in_shores(points)
        show(f"channels, {name}", **lines.area.report["channels"], points=len(dry), dry=dry.sum())
        self.assertGreater(len(dry), 50)
        self.assertEqual(dry.sum(), 0)

    def assert_goes_round_bang_krachao(self, lines):
        river = self.river_from(lines, 13.85, 100.49)
        loop = lines.area.frame.metres([(100.5546, 13.7046), (100.5765, 13.7000)])
        self.assertLess(distances_to_line(loop, river["at"]).max(), 250)
        self.assertGreater(river["width"].min(), 100)

    def thirty_seconds(self, water):
        return self.bake("13.72,100.53", "60km", "--water", real_data(water), "--rivers",
                         real_data("bangkok/chao_phraya_30s_flow.gpkg"),
                         "--discharge-field", "qav_av_dw")

    def test_the_gaps_in_bangkok_are_bridged(self):
        lines = self.thirty_seconds("bangkok/bbbike/natural.shp")
        self.assert_goes_round_bang_krachao(lines)
        self.assert_no_ghost("Bangkok with gaps", lines, -8e3, -11e3, 9e3, 2e3)

    def test_the_loop_alone_is_joined_to_the_line_that_skips_it(self):
        self.assert_goes_round_bang_krachao(self.thirty_seconds("bangkok/osm_banks.geojson"))

    def test_the_douro_keeps_its_id_and_discharge(self):
        lines = self.bake("41.14,-8.61", "12km", "--osm", real_data("porto/porto.osm.pbf"),
                          "--rivers", real_data("porto/riveratlas_porto.zip"))
        river = self.river_from(lines, 41.13, -8.57)
        self.assertGreater(lines.reaches["id"][river["reach"]].min(), 0)
        self.assertGreater(river["discharge"].min(), 200)
        self.assert_no_ghost("Porto", lines, -5e3, -3e3, 5e3, 3e3)

    def test_the_colville_crosses_no_island(self):
        lines = self.bake("70.2,-150.95", "30km",
                          "--water", real_data("colville/colville_mask.tif"),
                          "--rivers", real_data("colville/riveratlas_colville.zip"))
        self.assert_no_ghost("Colville", lines, -8e3, -12e3, 8e3, 5e3)
