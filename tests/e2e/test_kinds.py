"""Telling river, lake and sea apart, in water that is drawn here: see docs/banks.md."""

import csv
import io
import json
import unittest

import numpy as np
from osgeo import gdal, ogr

import banks
from banks import channel_along, polygon, union
from made import Reach, box, cut_into_reaches, densified, geometry, write_polygons, write_rivers
from saved import collection
from support import Area, Case, Frame, thalweg
from surveyed import meander
from worlds import World

FRAME = Frame(47, 75)
FAR = 150e3


def rectangle(*sides):
    return polygon(box(*sides))


def disc(x, y, radius):
    return geometry("Point", [x, y]).Buffer(radius, 8)


def sea_south_of(y):
    return rectangle(-FAR, -FAR, FAR, y)


def river(line, width, first_id=1):
    """Reaches of the discharge that the rule makes so wide."""
    line = densified(line, 460)
    return cut_into_reaches(line, first_id, [(width / 13.9) ** 2] * (1 + len(line) // 12))


class Drawn(Case):
    def path(self, suffix):
        return self.folder / f"made{len(list(self.folder.iterdir()))}{suffix}"

    def shapes(self, shape):
        return write_polygons(self.path(".shp"), FRAME, banks.rings(shape))

    def lines(self, reaches):
        return write_rivers(self.path(".shp"), FRAME, reaches)

    def tagged(self, **shapes):
        """Each name is a value of OpenStreetMap's `water`."""
        def one(tag, shape):
            shape = shape.Clone()
            shape.Transform(FRAME.inverse)
            return {"type": "Feature", "properties": {"natural": "water", "water": tag},
                    "geometry": json.loads(shape.ExportToJson())}
        path = self.path(".geojson")
        path.write_text(collection([one(*item) for item in shapes.items()]))
        return path

    def mask(self, shape, half_m, cell_m):
        path, size = self.path(".tif"), int(2 * half_m / cell_m)
        raster = gdal.GetDriverByName("GTiff").Create(str(path), size, size)
        raster.SetGeoTransform((-half_m, cell_m, 0, half_m, 0, -cell_m))
        raster.SetSpatialRef(FRAME.system)
        dataset = ogr.GetDriverByName("Memory").CreateDataSource("")
        layer = dataset.CreateLayer("water", FRAME.system)
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(shape)
        layer.CreateFeature(feature)
        gdal.RasterizeLayer(raster, [1], layer, burn_values=[1])
        return path

    def bake(self, *flags, sea=None, size="24km", frame=FRAME):
        coast = ["--sea", self.shapes(sea)] if sea else ["--no-sea"]
        return self.bake_on_earth(*flags, *coast, size=size, frame=frame)

    def bake_on_earth(self, *flags, size, frame):
        return Area(self.path(".thalweg"), *flags, "--center", frame.center, "--size", size,
                    "--resolution", 128, "--backend", "cpu", "--threads", 1, "--no-globe")

    def assert_kinds(self, area, **regions):
        """98% of each region, or of each of a list, is of the kind that it is named for."""
        named = [(kind, region, banks.scatter(region, 100)[0]) for kind, some in regions.items()
                 for region in (some if isinstance(some, list) else [some])]
        found = iter(area.kinds(np.vstack([points for *_, points in named])))
        for kind, region, points in named:
            kinds = [next(found) for _ in points]
            self.assertGreaterEqual(kinds.count(kind), 0.98 * len(kinds),
                                    f"{kind} in {region.GetEnvelope()}: {set(kinds)}")


class Inland(Drawn):
    COURSE = meander((0, 15e3), (0, -15e3), 400, 5000, 100)
    CHANNEL = channel_along(COURSE, 200)
    VIEW = rectangle(-11e3, -11e3, 11e3, 11e3)

    def with_and_without_a_line(self, water):
        for flags in ([], ["--rivers", self.lines(river([(150, 20e3), (150, -20e3)], 200))]):
            yield self.bake("--water", water, *flags)

    def test_side_arms_and_canals_are_river_and_ponds_are_not(self):
        arm = channel_along([(0, 10e3), (-1500, 8500), (-1500, 6500), (0, 5000)], 70)
        canal = channel_along([(0, 0), (6000, 0), (6000, 3000)], 20)
        lone_canal = channel_along([(-9000, -9000), (-8000, -2000)], 25)
        ponds = [disc(3000, -3000, 300), rectangle(4000, -6000, 4150, -5000)]
        oxbow = channel_along([(1500 + 900 * np.sin(a), 7000 + 900 * np.cos(a))
                               for a in np.linspace(-0.5, 3.6, 20)], 150)
        farm = union([rectangle(x, -10e3, x + 50, -7500) for x in range(6000, 6300, 60)])
        water = union([self.CHANNEL, arm, canal, lone_canal, *ponds, oxbow, farm])
        for area in self.with_and_without_a_line(self.shapes(water)):
            self.assert_kinds(area, lake=[*ponds, oxbow, farm],
                              river=[self.CHANNEL.Intersection(self.VIEW), arm, canal, lone_canal])

    def test_a_reservoir_is_a_lake_that_the_river_runs_into_and_out_of(self):
        reservoir = union([disc(0, 0, 1500), channel_along([(0, 0), (3500, 1000)], 500)])
        ends = [self.CHANNEL.Intersection(rectangle(-1e3, y, 1e3, y + 8500)) for y in (2500, -11e3)]
        for area in self.with_and_without_a_line(self.shapes(union([self.CHANNEL, reservoir]))):
            self.assert_kinds(area, lake=reservoir, river=ends)
        above, within, below = banks.flows(area.ask([(0, 5000), (0, 0), (0, -5000)]))
        self.assertLess(max(above[1], below[1]), -0.1)
        self.assertEqual(list(within), [0, 0])

    def test_a_long_lake_is_not_the_stream_that_runs_through_it(self):
        lake = channel_along([(0, 6000), (300, 0), (0, -6000)], 700)
        area = self.bake("--water", self.shapes(lake),
                         "--rivers", self.lines(river([(0, 20e3), (0, -20e3)], 65)))
        self.assert_kinds(area, lake=lake.Buffer(-80).Intersection(rectangle(-1e3, -5e3, 1e3, 5e3)))

    def test_a_line_whose_width_is_a_guess_makes_no_lake_of_a_river(self):
        piece = channel_along(self.COURSE, 400).Intersection(rectangle(-1e3, -4e3, 1e3, 4e3))
        line = write_rivers(self.path(".shp"), FRAME, [Reach(1, self.COURSE)],
                            {"HYRIV_ID": ogr.OFTInteger})
        self.assert_kinds(self.bake("--water", self.shapes(piece), "--rivers", line, "--width", 20),
                          river=piece)

    def test_a_braided_river_is_river_and_a_lake_with_islands_is_not(self):
        dice = np.random.default_rng(1)
        bars = union([channel_along([at, at + (0, dice.uniform(100, 400))], dice.uniform(40, 160))
                      for at in dice.uniform((-450, -8000), (450, 8000), (90, 2))])
        belt = channel_along([(0, 15e3), (0, -15e3)], 900).Difference(bars)
        belt = max(banks.parts(belt), key=lambda part: part.Area())
        islets = union([disc(*at, 90) for at in dice.uniform((4e3, -2e3), (8e3, 2e3), (40, 2))])
        lake = disc(6000, 0, 2500).Difference(islets)
        self.assert_kinds(self.bake("--water", self.shapes(union([belt, lake]))),
                          river=belt.Intersection(self.VIEW), lake=lake)

    def test_tags_beat_shapes(self):
        pool = disc(0, 0, 600)
        strip = channel_along([(5000, -9000), (5000, 9000)], 100)
        area = self.bake("--water", self.tagged(river=union([self.CHANNEL, pool]), lake=strip))
        self.assert_kinds(area, river=pool, lake=strip)

    def test_a_mask_s_river_runs_on_under_its_bridges(self):
        channel = channel_along([(0, 5000), (0, -5000)], 160)
        bridges = union([rectangle(-200, y, 200, y + 40) for y in (-1200, 0, 1000)])
        ponds = union([disc(2000, y, 200) for y in (0, 440)])
        mask = self.mask(union([channel.Difference(bridges), ponds]), 4000, 20)
        area = self.bake("--water", mask, size="6km")
        self.assert_kinds(area, river=rectangle(-60, -2900, 60, 2900), lake=ponds.Buffer(-20))
        answers = area.ask([(0, -1180), (0, 20), (0, 1020), (2000, 220)])
        self.assertEqual([answer["kind"] for answer in answers], ["river"] * 3 + ["land"])
        self.assertEqual(len(set(np.sign(banks.flows(answers[:3])[:, 1]))), 1)


class Mouths(Drawn):
    """A river 300 m wide comes from the north to a shore at y = -5 km."""

    CHANNEL = channel_along([(0, 16e3), (0, -5500)], 300)
    BOTH = union([CHANNEL, rectangle(-16e3, -16e3, 16e3, -5000)])
    RIVER = rectangle(-150, -4500, 150, 11e3)
    SEA = rectangle(-11e3, -11e3, 11e3, -5050)

    def line(self):
        return ["--rivers", self.lines(river([(100, 30e3), (100, -4000)], 300))]

    def test_the_sea_begins_at_the_mouth_and_the_blend_lies_above_it(self):
        for flags in (["--water", self.shapes(self.BOTH)],
                      ["--water", self.shapes(self.BOTH), *self.line()],
                      ["--water", self.tagged(river=self.BOTH), *self.line()]):
            area = self.bake(*flags, sea=sea_south_of(-5000))
            self.assert_kinds(area, river=self.RIVER, sea=self.SEA)
            blends = [a["blend"] for a in area.ask([(0, y) for y in (-4600, -3750, -2000, 5000)])]
            self.assertGreater(blends[0], 0.8)
            self.assertAlmostEqual(blends[1], 0.5, delta=0.15)
            self.assertEqual(blends[2:], [0, 0])

    def test_a_coast_that_lies_too_far_in_leaves_no_ghost_sea(self):
        island = disc(4000, -8000, 500)
        area = self.bake("--water", self.shapes(self.BOTH.Difference(island)), *self.line(),
                         sea=sea_south_of(-3500))
        self.assert_kinds(area, land=[rectangle(300, -4900, 11e3, -3000), island.Buffer(-10)],
                          river=self.RIVER, sea=self.SEA.Difference(island))

    def test_a_coast_that_lies_too_far_out_leaves_no_ghost_land(self):
        """The survey ends 1.5 km short of the coast's sea, and the mask has a blank border too."""
        water = self.BOTH.Intersection(rectangle(-7500, -7500, 7500, 7500))
        for survey in (self.shapes(water), self.mask(water, 8000, 40)):
            area = self.bake("--water", survey, *self.line(), sea=sea_south_of(-9000))
            self.assert_kinds(area, sea=rectangle(-7000, -11e3, 7000, -5100),
                              river=rectangle(-100, -4500, 100, 7000))

    def test_a_ragged_edge_of_the_survey_leaves_no_hair_of_land(self):
        edge = [(x, -7500 + 12 * (x % 1000 == 0)) for x in range(-7500, 7501, 500)]
        water = self.BOTH.Intersection(polygon([*edge, (7500, 7500), (-7500, 7500)]))
        area = self.bake("--water", self.shapes(water), sea=sea_south_of(-9000))
        self.assert_kinds(area, sea=rectangle(-7000, -7505, 7000, -7485))

    def test_a_delta_s_small_arm_is_carried_on_to_a_coast_that_lies_too_far_out(self):
        arm = channel_along([(0, 2000), (3000, 0), (3000, -6000)], 70)
        delta = union([self.CHANNEL, arm]).Intersection(rectangle(-FAR, -4400, FAR, FAR))
        area = self.bake("--water", self.shapes(delta), sea=sea_south_of(-5000))
        self.assertNotIn("land", area.kinds([(x, -4700) for x in (0, 3000)]))
        self.assertEqual(area.kinds([(1500, -4700)]), ["land"])

    def test_a_surveyed_river_keeps_its_banks_where_the_coast_has_sea(self):
        channel = channel_along(meander((0, 16e3), (0, -5000), 200, 1400, 100), 250)
        inlet = polygon([(-700, -5100), (0, 500), (700, -5100)])
        area = self.bake("--water", self.tagged(river=channel),
                         sea=union([sea_south_of(-5000), inlet]))
        above = rectangle(-1e3, -4000, 1e3, 11e3)
        self.assert_kinds(area, river=channel.Intersection(above), sea=self.SEA.Buffer(-300),
                          land=inlet.Intersection(above).Difference(channel.Buffer(10)))

    def test_neighbours_and_a_world_s_cells_agree(self):
        water = union([self.BOTH, disc(0, 4000, 1500),
                       channel_along([(0, 0), (3000, -1500), (4000, -5500)], 120)])
        flags = ["--water", self.shapes(water), *self.line(),
                 "--sea", self.shapes(sea_south_of(-6000))]
        whole = self.bake_on_earth(*flags, size="24km", frame=FRAME)
        points, = banks.scatter(water.Intersection(rectangle(-5e3, -6e3, 5e3, 8e3)), 600)
        degrees, expected = FRAME.degrees(points), np.array(whole.kinds(points))
        self.assertEqual(set(expected), {"river", "lake", "sea"})
        for lon, lat in FRAME.degrees([(2000, -3000), (-2000, 6000)]):
            part = self.bake_on_earth(*flags, size="8km", frame=Frame(lat, lon))
            found = np.array(part.kinds(part.frame.metres(degrees)))
            self.assertGreater(np.mean((found == expected)[found != "outside"]), 0.99)
        (west, south), (east, north) = degrees.min(0), degrees.max(0)
        world = World(self.folder / "world", [*flags, "--size", "12km", "--resolution", 128,
                                              "--backend", "cpu", "--no-globe"],
                      f"{south},{west},{north},{east}").bake()
        self.assertGreater(len(world.cells()), 1)
        table = "lat,lon\n" + "".join(f"{lat},{lon}\n" for lon, lat in degrees)
        rows = thalweg("query", world.path, "--points", "-", input=table).stdout
        found = [row["kind"] for row in csv.DictReader(io.StringIO(rows))]
        self.assertGreater(np.mean(found == expected), 0.99)


class Estuaries(Drawn):
    """With no survey: the coast alone runs up the river."""

    INLET = polygon([(-1000, -15.1e3), (-400, 20e3), (400, 20e3), (1000, -15.1e3)])
    UPPER = INLET.Intersection(rectangle(-2e3, -11e3, 2e3, 19e3))
    OPEN_SEA = rectangle(-24e3, -24e3, 24e3, -15.2e3)

    def bake_inlet(self, end_y, width, inlet=INLET):
        return self.bake("--rivers", self.lines(river([(0, 40e3), (0, end_y)], width)),
                         sea=union([sea_south_of(-15e3), inlet]), size="50km")

    def test_an_estuary_is_river_wherever_a_great_river_s_line_ends(self):
        for end_y in (-14e3, 19e3, 23e3):
            area = self.bake_inlet(end_y, 450)
            self.assert_kinds(area, river=self.UPPER, sea=self.OPEN_SEA)
            upper, = area.ask([(0, 5000)])
            self.assertEqual(upper["blend"], 0)
            self.assertLess(upper["flow_mps"][1], -0.02)

    def test_a_fjord_and_a_bay_stay_sea(self):
        for width in (80, 240):
            self.assert_kinds(self.bake_inlet(19e3, width), sea=self.UPPER.Buffer(-150))
        bay = disc(0, -15e3, 6000)
        self.assert_kinds(self.bake_inlet(-9e3, 450, bay), sea=bay.Buffer(-300))

    def test_the_built_in_coast_s_great_estuaries(self):
        """The lines are made up. Places are (longitude, latitude)."""
        for name, width, line, in_river, in_sea in (
            ("Yangtze", 2400, [(119.6, 32.25), (120.1, 31.95), (120.5, 32.02), (120.8, 32.0),
                               (121.0, 31.78), (121.7, 31.35)], (121.1, 31.74), (122.2, 31.3)),
            ("Amazon", 5900, [(-52.0, -1.45), (-51.6, -0.9), (-51.1, -0.1), (-50.4, 0.4)],
             (-50.9, 0.03), (-49.6, 1.0)),
            ("Elbe", 390, [(10.4, 53.4), (9.95, 53.53), (9.7, 53.56), (9.48, 53.7), (9.3, 53.85)],
             (9.39, 53.78), (8.5, 54.0)),
            ("St Lawrence", 1450, [(-73.1, 46.05), (-72.55, 46.3), (-71.9, 46.65), (-71.15, 46.8)],
             (-72.82, 46.2), (-70.1, 47.5)),
            ("Plata", 1850, [(-59.4, -33.7), (-58.8, -33.95), (-58.4, -34.0)],
             (-58.9, -33.91), (-57.8, -34.7))):
            with self.subTest(name):
                frame = Frame(*np.mean([in_river, in_sea], 0)[::-1])
                rivers = write_rivers(self.path(".shp"), frame, river(frame.metres(line), width))
                area = self.bake_on_earth("--rivers", rivers, size="240km", frame=frame)
                answers = area.ask(frame.metres([in_river, in_sea]))
                self.assertEqual([(a["kind"], a["blend"]) for a in answers],
                                 [("river", 0), ("sea", 1)])

    @unittest.expectedFailure
    def test_an_area_that_is_far_from_the_line_knows_its_estuary(self):
        """An area reads no river that is more than 25 km or so beyond it."""
        inlet = rectangle(-600, -15.1e3, 600, 80e3)
        area = self.bake("--rivers", self.lines([*river([(0, 99e3), (0, 79e3)], 450),
                                                 *river([(9e3, 9e3), (9e3, -15e3)], 70, 100)]),
                         sea=union([sea_south_of(-15e3), inlet]))
        self.assertEqual(area.kinds([(0, 0)]), ["river"])
