"""`place`, `export` and `survey` on a world, across the borders of four cells.

One border runs along y = 0. North of it another runs along x = 0, and south of it x = 1,498."""

import csv
import json
import shutil

import numpy as np
from osgeo import gdal, ogr

from banks import channel_along, polygon, read_polygons, rings, union
from exported import manifest_of
from made import Reach, box, densified, geometry, write_polygons, write_rivers
from measure import length
from scenes import Scene, open_edges, plan_areas
from support import Area, Case, Frame, position, thalweg
from worlds import World

FRAME, BOUNDS = Frame(47.033557047, 74.995067412), "47.0,74.96,47.07,75.05"
HALF_M = 2000
SQUARE = polygon(box(-HALF_M, -HALF_M, HALF_M, HALF_M))

FORK, MOUTH = (600, -300), (1550, -1750)
REACHES = [Reach(1, densified([(-4200, 3300), FORK], 460), 100, 3),
           Reach(2, densified([(3000, 3300), FORK], 460), 25, 3),
           Reach(3, densified([FORK, MOUTH], 460), 144)]
LAKE = [box(-1700, -500, -700, 400), box(-1300, -100, -1100, 100)]
SEA = box(-30e3, -30e3, 30e3, -1700)
STILL_WATER = union([polygon(LAKE[0]).Difference(polygon(LAKE[1])), polygon(SEA)])


class PartCase(Case):
    @classmethod
    def bake_world(cls, *flags):
        folder = cls.shared_folder
        cls.inputs = ["--rivers", write_rivers(folder / "rivers.shp", FRAME, REACHES),
                      "--lakes", write_polygons(folder / "lakes.shp", FRAME, [LAKE]),
                      "--sea", write_polygons(folder / "sea.shp", FRAME, [[SEA]]),
                      "--backend", "cpu", *flags]
        cls.world = World(folder / "world", [*cls.inputs, "--size", "10km", "--resolution", 200],
                          BOUNDS).bake()
        assert cls.world.counts["baked"] == 4

    def words(self, form, name, *flags):
        return ["export", self.world.path, "--around", FRAME.center, "--radius", HALF_M, "--to",
                form, "-o", self.folder / name, *flags]

    def export(self, form, name, *flags):
        self.assertEqual(thalweg(*self.words(form, name, *flags)).stderr, "")
        return self.folder / name

    def place(self, path, *flags, radius=HALF_M):
        thalweg("place", path, "--around", FRAME.center, "--radius", radius, "-o",
                self.folder / "things.csv", *flags)
        with open(self.folder / "things.csv") as table:
            return list(csv.DictReader(table))

    def survey(self, *flags):
        report = json.loads(thalweg("survey", self.world.path, "-o", self.folder, "--json",
                                    *flags).stdout)
        self.assertEqual(report["dry_runs"], 0)
        return report["sites"]


def middles(rows):
    return np.array([(row["x_m"], row["y_m"]) for row in rows], float)


def cell_middles(side):
    steps = ((np.arange(side) + 0.5) / side * 2 - 1) * HALF_M
    return np.stack(np.meshgrid(steps, -steps), axis=2).reshape(-1, 2)


class Flat(PartCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        town = write_polygons(cls.shared_folder / "town.shp", FRAME, [[box(-600, -600, 600, 600)]])
        cls.bake_world("--towns", town)
        cls.alone = Area(cls.shared_folder / "alone.thalweg", *cls.inputs, "--center",
                         FRAME.center, "--size", 2 * HALF_M, "--resolution", 80)

    def test_the_field_is_that_of_one_area_baked_there(self):
        path = self.export("geotiff", "field.tif")
        self.assert_close(gdal.Open(str(path)).ReadAsArray(), self.alone.field(), 0.2)
        self.assert_close(manifest_of(path)["projection"]["center"], [FRAME.lat, FRAME.lon], 1e-8)

    def test_each_reach_comes_once_and_whole(self):
        dataset = ogr.Open(str(self.export("geojson", "lines.geojson")))
        lines = sorted((each["id"], each["next_id"], each["end"],
                        FRAME.metres(each.geometry().GetPoints())) for each in dataset.GetLayer())
        alone = self.alone.reaches()
        self.assertEqual([line[:3] for line in lines],
                         [(i, alone[i]["next_id"], alone[i]["end"]) for i in (1, 2, 3)])
        for number, *_, line in lines:
            inside = [channel_along(each, 2).Intersection(SQUARE)
                      for each in (line, alone[number]["line"])]
            self.assertLess(inside[0].SymDifference(inside[1]).Area(), 0.01 * inside[1].Area())

    def test_no_bank_runs_along_a_border(self):
        water = read_polygons(FRAME, self.export("banks", "banks.geojson", "--resolution", 200))
        self.assertEqual(sorted(len(each) for each in rings(water)), [1, 2])
        self.assertLess(STILL_WATER.Intersection(SQUARE).Difference(water).Area(), 3000)

    def test_its_table_bakes_and_an_engine_gets_a_folder(self):
        again = Area(self.folder / "again.thalweg", "--waterways",
                     self.export("waterways", "table.json"), "--backend", "cpu")
        self.assert_close(again.field(), self.alone.field(), 0.2)
        self.assertEqual(manifest_of(self.export("godot", "godot"))["grid"]["columns"], 80)

    def test_things_come_once_and_none_is_missing_at_a_border(self):
        rows = self.place(self.world.path, radius=550)
        at = middles(rows)
        self.assert_close(FRAME.metres([(row["lon"], row["lat"]) for row in rows]), at, 0.01)
        self.assertLessEqual(length(at).max(), 550)
        water = channel_along(REACHES[0].line[:-1], 139)
        self.assertFalse(water.Intersects(geometry("MultiPoint", at.tolist())))
        # A world of larger areas has the same town, and no border in it.
        large = World(self.folder / "large", [*self.inputs, "--size", "30km", "--resolution", 64],
                      "47.02,74.98,47.05,75.01").bake()
        self.assertEqual(large.counts["baked"], 1)
        ours, theirs = (middles([row for row in each if row["kind"] == "building"])
                        for each in (rows, self.place(large.path, radius=550)))
        self.assertGreater(np.sum(abs(ours).min(axis=1) < 10), 30)
        near = length(ours[:, None] - theirs) < 0.05
        self.assertEqual({*near.sum(axis=0), *near.sum(axis=1)}, {1})

    def test_the_geojson_has_the_same_things(self):
        rows = self.place(self.world.path, radius=200)
        thalweg("place", self.world.path, "--around", FRAME.center, "--radius", 200, "-o",
                self.folder / "things.geojson")
        dataset = ogr.Open(str(self.folder / "things.geojson"))
        degrees = [each.geometry().Centroid().GetPoint_2D() for each in dataset.GetLayer()]
        self.assert_close(FRAME.metres(degrees), middles(rows), 0.5)

    def test_a_survey_has_each_site_once(self):
        sites = sorted(self.survey("--all"), key=lambda site: site["kind"])
        self.assertEqual([(site["kind"], site["reach"]) for site in sites],
                         [("confluence", 3), ("mouth", 3)])
        self.assert_close(FRAME.metres([site["at"][::-1] for site in sites]), [FORK, MOUTH], 150)
        self.assertTrue(all((self.folder / site["picture"]).is_file() for site in sites))

    def test_what_a_world_cannot_give_is_named(self):
        world, out = self.world.path, ["-o", self.folder / "out.csv"]
        for words, mention, status in [
                (["export", world, "--to", "mask", *out], "--around LAT,LON", 2),
                (["export", world, "--to", "mask", "--around", "48,75", *out], "outside", 2),
                (self.words("mask", "a.png", "--resolution", 5), "--resolution", 2),
                (self.words("gltf", "a.glb"), "no heights", 1),
                (["place", world, "--xy", "--around", "0,0", *out], "Leave out --xy", 2),
                (["place", world, "--around", "48,75", *out], "outside the world", 2),
                (["place", world, "--around", FRAME.center, "--max-slope", 5, *out], "--dem", 1)]:
            self.assert_fails(words, mention, status=status)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_missing_area_is_an_error_and_the_worlds_edge_a_warning(self):
        edge = position(*FRAME.degrees([(-8900, 100)])[0][::-1])
        for command, *flags in ["export", "--to", "mask"], ["place"]:
            result = thalweg(command, self.world.path, "--around", edge, "--radius", 200, *flags,
                             "-o", self.folder / f"{command}.csv")
            self.assertIn("outside the world", result.stderr)
        holed = shutil.copytree(self.world.path, self.folder / "holed")
        lost = sorted(holed.glob("areas/*"))[-1]
        lost.unlink()
        for words in (["place", "--around", FRAME.center, "--radius", 50], ["survey"],
                      ["export", "--around", FRAME.center, "--to", "mask"]):
            self.assert_fails([*words, holed, "-o", self.folder / "out.csv"], lost.stem)
        self.assertFalse((self.folder / "out.csv").exists())


class Surveyed(PartCase):
    """The main river is 300 m wide. A canal, a pier and an islet each lie across a border."""

    river = union([channel_along([(-4200, 3300), FORK, MOUTH], 300),
                   polygon(box(-7, 150, 8, 1500))]).Difference(union([
                       polygon(box(190, -10, 210, 10)), polygon(box(-60, -3, 60, 3))]))

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.bake_world("--water", write_polygons(cls.shared_folder / "water.shp", FRAME,
                                                 rings(cls.river)))
        tributary = channel_along(REACHES[1].line, 13.9 * 25**0.5)
        cls.water = union([cls.river, STILL_WATER, tributary])

    def test_queries_keep_to_the_survey_on_both_sides_of_a_border(self):
        places = [(x, y) for x in np.arange(-70.25, 220, 3) for y in (-11, -9, -2, 2, 4, 9, 11)]
        places += [(x, 1000) for x in np.arange(-12.5, 12)]
        edge = self.water.Boundary()
        points = [geometry("Point", at) for at in places]
        truth = [edge.Distance(at) * (-1 if self.water.Contains(at) else 1) for at in points]
        self.assert_close(self.world.ask(FRAME.degrees(places))[1], truth, 0.1)

    def test_the_outlines_are_the_surveys(self):
        water = read_polygons(FRAME, self.export("banks", "banks.geojson"))
        self.assertEqual(len(rings(water)), len(rings(self.water.Intersection(SQUARE))))
        near = SQUARE.Difference(channel_along(REACHES[1].line, 300))
        self.assertLess(water.SymDifference(self.water).Intersection(near).Area(), 300)

    def test_the_flow_is_the_worlds(self):
        path = self.export("flow", "flow.png")
        layer = manifest_of(path)["layers"]["flow"]
        flows = (gdal.Open(str(path)).ReadAsArray()[:2].reshape(2, -1).T - 128.0) * layer["scale"]
        table = "lon,lat\n" + "".join(f"{x},{y}\n" for x, y in FRAME.degrees(cell_middles(80)))
        printed = thalweg("query", self.world.path, "--points", "-", "--json", input=table).stdout
        answers = [json.loads(line) for line in printed.splitlines()]
        rivers = [answer["kind"] == "river" for answer in answers]
        asked = np.array([answer["flow_mps"] for answer in answers if answer["kind"] == "river"])
        self.assertGreater(length(asked).mean(), 20 * layer["scale"])
        self.assertLess(np.percentile(length(flows[rivers] - asked), 99), 2 * layer["scale"])


def hills(x, y):
    """Rough ground that falls to the sea, in a valley along the main river."""
    rough = 12 * np.sin(x / 170) * np.sin(y / 210)
    return np.maximum(y + 1700, 0) * 0.01 + np.clip(y + 1700, 0, 1000) / 1000 * (20 + rough)


class Hills(PartCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        path = cls.shared_folder / "heights.tif"
        steps = np.arange(-13e3, 13e3, 100) + 50
        heights = gdal.GetDriverByName("GTiff").Create(str(path), 260, 260, 1, gdal.GDT_Float32)
        heights.SetSpatialRef(FRAME.system)
        heights.SetGeoTransform((-13e3, 100, 0, 13e3, 0, -100))
        heights.WriteArray(hills(*np.meshgrid(steps, -steps)))
        del heights
        cls.bake_world("--dem", path)

    def ground(self, metres):
        table = "lon,lat\n" + "".join(f"{x},{y}\n" for x, y in FRAME.degrees(metres))
        printed = thalweg("query", self.world.path, "--points", "-", input=table).stdout
        return np.array([float(row["ground_m"]) for row in csv.DictReader(printed.splitlines())])

    def test_the_heightmap_is_the_worlds_carved_ground(self):
        path = self.folder / "ground.tif"
        thalweg(*self.words("heightmap", path.name, "--resolution", 125))
        errors = abs(gdal.Open(str(path)).ReadAsArray().ravel() - self.ground(cell_middles(125)))
        self.assertLess(errors.max(), 0.1)

    def test_the_mesh_covers_the_square_once_with_no_crack(self):
        ground = Scene(self.export("gltf", "ground.glb", "--spacing", 40)).joined("ground")
        self.assert_close(plan_areas(ground).sum(), (2 * HALF_M)**2, 1)
        self.assert_close(abs(sum(open_edges(ground))[:, :2] / 2).max(axis=1), HALF_M, 0.01)

    def test_things_stand_on_the_ground(self):
        trees = [row for row in self.place(self.world.path, radius=500) if row["kind"] == "tree"]
        self.assertEqual(len({tuple(each) for each in np.sign(middles(trees))}), 4)
        self.assert_close([float(row["ground_m"]) for row in trees], self.ground(middles(trees)),
                          0.02)

    def test_a_survey_looks_closely(self):
        sites = self.survey("--sample", 1)
        self.assertLessEqual({"confluence", "mouth"}, {site["kind"] for site in sites})
        self.assertTrue(all("camera" in site for site in sites))
