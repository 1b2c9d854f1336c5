"""Real surveyed rivers, against their own polygons: the figures in docs/banks.md."""

import unittest

import banks
from banks import polygon
from made import box
from pictures import survey
from support import ROOT, Area, Case, Frame, case_count, real_data

COUNT = case_count(200, 1000)
STEPS_M = case_count([30], [5, 30])
IS_LONG = case_count(False, True)
OSM_WATER = "natural = 'water' OR other_tags LIKE '%\"riverbank\"%'"

long_only = unittest.skipUnless(IS_LONG, "THALWEG_TEST_LONG is not set")


def without_canals(water):
    """The largest piece of the water that is over 120 m wide."""
    return banks.largest(water.Simplify(10).Buffer(-60, 2)).Buffer(90, 2).Intersection(water)


class Place(Case):
    """`window` is where the survey is whole and inland, and `beside` a neighbouring area."""

    near_m = 500

    def bake(self, frame, flags):
        return Area(self.folder / f"{frame.center}.thalweg", *flags, "--center", frame.center,
                    "--size", self.size, "--resolution", 512, "--backend", "cpu")

    def check(self, name, flags, water, channel, window=None, **options):
        window = window or self.window
        area = self.bake(self.frame, flags)
        channel = channel.Intersection(window)
        near = channel.Simplify(self.near_m / 10).Buffer(self.near_m, 2).Intersection(window)
        banks.assert_real_river(self, name, area, water, channel, near, STEPS_M, COUNT, **options)
        if IS_LONG:
            banks.assert_neighbours_agree(self, name, area, self.bake(self.beside, flags), channel,
                                          COUNT)
            self.assertEqual(survey(area, self.folder / "survey", "--sample", 2)["dry_runs"], 0)
        return area


class Bangkok(Place):
    frame, beside, size = Frame(13.72, 100.53), Frame(13.6, 100.7), "60km"
    window = polygon(box(-9e3, -17e3, 9e3, 22e3))

    def check_sample(self, name, *flags):
        water = banks.read_polygons(self.frame, ROOT / "data/bangkok-osm/osm_water.shp")
        water = water.Intersection(self.window)
        self.check(name, flags, water, without_canals(water))

    def test_the_sample(self):
        self.check_sample("Bangkok", "--sample", "bangkok-osm")

    @long_only
    def test_the_samples_water_alone(self):
        self.check_sample("Bangkok alone", "--water", ROOT / "data/bangkok-osm/osm_water.shp")

    def test_the_stand_in_moves_into_the_banks_at_bang_krachao(self):
        path = real_data("bangkok/osm_banks.geojson")
        water = banks.read_polygons(self.frame, path)
        self.check("Bang Krachao", ["--sample", "bangkok", "--water", path], water, water,
                   polygon(box(0, -3800, 8e3, 1e3)))

    def test_polygons_with_gaps_and_a_line_that_skips_the_loop_make_one_river(self):
        path = real_data("bangkok/bbbike/natural.shp")
        water = banks.read_polygons(self.frame, path, where="type IN ('water', 'riverbank')")
        windows = [polygon(box(-8e3, -11e3, 9e3, 2.5e3)), polygon(box(-8e3, 11.5e3, 9e3, 27e3))]
        below, above = (without_canals(water.Intersection(window)) for window in windows)
        flags = ["--water", path, "--rivers", real_data("bangkok/chao_phraya_30s_flow.gpkg"),
                 "--discharge-field", "qav_av_dw"]
        area = self.check("Bangkok with gaps", flags, water, banks.union([below, above]),
                          banks.union(windows))
        fates, _ = banks.drift(area, banks.scatter(above, 40)[0], 10)
        self.assertGreaterEqual(fates.count("sea"), 38)
        loop, cut = area.ask([(6450, -3300), (1010, -5900)])
        self.assertGreater(loop["discharge_m3s"], 3 * cut["discharge_m3s"])


class Extract(Place):
    size = "20km"

    def check_extract(self, name, *flags):
        path = real_data(self.extract)
        water = banks.read_polygons(self.frame, path, "multipolygons", OSM_WATER)
        self.check(name, ["--osm", path, *flags], water, banks.largest(water))


class Porto(Extract):
    frame, beside, extract = Frame(41.14, -8.61), Frame(41.11, -8.53), "porto/porto.osm.pbf"
    window, near_m = polygon(box(-5000, -7000, 7400, 7000)), 300

    def test_with_riveratlas(self):
        self.check_extract("Porto", "--rivers", real_data("porto/riveratlas_porto.zip"))

    @long_only
    def test_alone(self):
        self.check_extract("Porto alone")


class Liechtenstein(Extract):
    frame, beside = Frame(47.15, 9.52), Frame(47.23, 9.56)
    extract = "liechtenstein/liechtenstein.osm.pbf"
    window, near_m = polygon(box(-9900, -9900, 9900, 9900)), 100

    def test_the_rhine(self):
        self.check_extract("Liechtenstein")


class Colville(Place):
    frame, beside, size = Frame(70.3, -150.72), Frame(70.45, -150.3), "50km"
    window = polygon([(-16e3, -22e3), (12e3, -22e3), (12e3, 6e3), (0, 12e3), (-16e3, 9e3)])

    def check_mask(self, name, *flags):
        path = real_data("colville/colville_mask.tif")
        water, snap = banks.read_mask(self.frame, path)
        self.check(name, ["--water", path, *flags], water, water, snap=snap)

    def test_with_riveratlas(self):
        self.check_mask("Colville", "--rivers", real_data("colville/riveratlas_colville.zip"))

    @long_only
    def test_alone(self):
        self.check_mask("Colville alone")
