"""No run takes anything from a world without saying so first."""

import dataclasses
import json
import re
import resource
import shutil
import signal
import subprocess
import time

import numpy as np

import valley
from made import Reach, box, densified, write_polygons, write_rivers
from support import Case, Frame, case_count, position, thalweg
from test_kept_areas import KEPT
from test_kept_world import valley_world
from worlds import World, digests

FRAME = Frame(47, 75)
WEST = Reach(1, densified([(-100e3, 0), (20e3, 0)], 2000), 900, endorheic=1)
EAST = Reach(2, densified([(0, 9e3), (120e3, 9e3)], 2000), 900, endorheic=1)
BROOK = Reach(3, densified([(-60e3, 5e3), (-50e3, 5e3)], 2000), 1, endorheic=1)
STUB = dataclasses.replace(BROOK, id=4, discharge=100)


def moved(reach, north_m):
    return dataclasses.replace(reach, line=reach.line + (0, north_m))


class Losses(Case):
    def rivers(self, name, *reaches):
        (self.folder / name).parent.mkdir(exist_ok=True)
        return ["--rivers", write_rivers(self.folder / name, FRAME, reaches)]

    def polygons(self, flag, name, *rings):
        return [flag, write_polygons(self.folder / name, FRAME, [[ring] for ring in rings])]

    def world(self, *flags, size="50km", resolution=64, name="world"):
        return World(self.folder / name,
                     [*flags, "--size", size, "--resolution", resolution, "--backend", "cpu"])

    def kinds(self, world, points):
        return set(world.ask(FRAME.degrees(points))[0])

    def assert_holds(self, world, *reaches):
        for reach in reaches:
            self.assertEqual(self.kinds(world, reach.line[1:-1]), {"river"}, reach.id)

    def assert_refused(self, world, *flags):
        """Returns the message."""
        before = digests(world.path)
        said = thalweg("world", *world.flags, *flags, status=2).stderr
        self.assertIn("--allow-loss", said)
        self.assertEqual(digests(world.path), before)
        return said

    def amount(self, said, unit):
        return float(re.search(rf"([\d.]+) {unit}", said)[1])

    def start(self, world, *flags):
        run = subprocess.Popen([*world.command, "--threads", "1", *flags], text=True,
                               stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        self.addCleanup(run.communicate)
        self.addCleanup(run.kill)
        return run


class Refusing(Losses):
    def test_another_file_may_not_erase_the_first(self):
        west, east = self.rivers("west.shp", WEST), self.rivers("east.shp", EAST)
        self.world(*west, "--credits", "West's licence").bake()
        second = self.world(*east, "--credits", "East's licence")
        said = self.assert_refused(second)
        self.assertIn("--rivers west.shp", said)
        for shard in "1/2", "2/2", "40/40":
            self.assertEqual(self.assert_refused(second, "--shard", shard), said)

        # What it foretold is what then goes.
        second.bake("--allow-loss")
        kinds = second.ask(FRAME.degrees(densified(WEST.line, 100)))[0]
        self.assert_close(self.amount(said, "km of river"), kinds.count("land") / 10, 1)
        self.assertGreater(kinds.count("river"), 100)
        self.assertLessEqual({"West's licence", "East's licence"},
                             set(second.info()["credits"].splitlines()))

    def test_the_advice_to_give_both_files_works(self):
        west, east = self.rivers("west.shp", WEST), self.rivers("east.shp", EAST)
        self.world(*west).bake()
        both = self.world(*west, *east).bake()
        self.assert_holds(both, WEST, EAST)
        self.assertEqual(both.info(), self.world(*west, *east, name="fresh").bake().info())

    def test_neither_a_name_nor_an_id_makes_a_stranger_the_same(self):
        self.world(*self.rivers("a/rivers.shp", WEST)).bake()
        self.assert_refused(self.world(*self.rivers("b/rivers.shp", EAST)))
        self.assert_refused(self.world(*self.rivers("other.shp", moved(WEST, 5e3))))

    def test_nor_do_both_at_once_in_another_folder(self):
        self.world(*self.rivers("a/rivers.shp", WEST)).bake()
        stranger = self.world(*self.rivers("b/rivers.shp", dataclasses.replace(EAST, id=WEST.id)))
        self.assert_refused(stranger)
        shutil.rmtree(stranger.path / "stamps")
        self.assert_refused(stranger)

    def test_a_namesake_may_not_stand_in_for_one_of_several_files(self):
        west = self.rivers("a/rivers.shp", WEST)
        self.world(*west, *self.rivers("b/rivers.shp", STUB)).bake()
        self.assert_refused(self.world(*west, *self.rivers("c/rivers.shp", EAST)))

    def test_nor_for_the_lakes_of_one_corner(self):
        west = self.rivers("a/west.shp", WEST)
        lakes = [box(x, 3e3, x + 2e3, 5e3) for x in (-9e4, 0)]
        self.world(*west, *self.polygons("--lakes", "lakes.shp", *lakes)).bake()
        other = self.polygons("--lakes", "a/lakes.shp", box(5e3, 3e3, 6e3, 4e3))
        self.assert_refused(self.world(*west, *other), "--bbox", "47.03,75,47.04,75.01")

    def test_nor_does_an_overlap_with_the_next_region(self):
        ahead = Reach(2, densified([(-40e3, 0), (120e3, 0)], 2000), 900, endorheic=1)
        self.world(*self.rivers("west.shp", WEST)).bake()
        self.assert_refused(self.world(*self.rivers("east.shp", ahead)))

    def test_a_forgotten_file_however_small(self):
        west, stub = self.rivers("west.shp", WEST), self.rivers("stub.shp", STUB)
        self.world(*west, *stub).bake()
        self.assert_close(self.amount(self.assert_refused(self.world(*west)), "km of river"),
                          10, 0.2)

    def test_a_forgotten_setting(self):
        rivers = self.rivers("rivers.shp", WEST, BROOK)
        self.world(*rivers, "--min-width", "10m").bake()
        said = self.assert_refused(self.world(*rivers))
        self.assertIn("--min-width 10m", said)
        self.assert_close(self.amount(said, "km of river"), 10, 0.2)

    def test_forgotten_lakes_from_a_pond_to_one_that_fills_cells(self):
        west = self.rivers("west.shp", WEST)
        for name, ring, km2 in [("pond", box(-5e3, 3e3, -4.8e3, 3.1e3), 0.02),
                                ("lake", box(-90e3, 2e3, 10e3, 12e3), 1000)]:
            self.world(*west, *self.polygons("--lakes", f"{name}.shp", ring), name=name).bake()
            said = self.assert_refused(self.world(*west, name=name))
            self.assert_close(self.amount(said, "km2 of lakes") / km2, 1, 0.05)

    def test_a_mouth_that_would_no_longer_be_carried_to_the_sea(self):
        flags = [*self.rivers("west.shp", dataclasses.replace(WEST, endorheic=0)),
                 *self.polygons("--land", "land.shp", box(-400e3, -400e3, 60e3, 400e3))]
        self.world(*flags, "--max-extension", "50km").bake()
        self.assertGreater(self.amount(self.assert_refused(self.world(*flags)), "km of river"), 30)

    def test_a_forgotten_coast_and_its_open_sea(self):
        flags = [*self.rivers("west.shp", WEST), "--bbox", "45.5,74.9,47.1,75.1"]
        land = self.polygons("--land", "land.shp", box(-400e3, -20e3, 400e3, 400e3))
        self.assertTrue(self.world(*flags, *land).bake().cells("open_sea"))
        self.assertIn("km2 of sea", self.assert_refused(self.world(*flags)))
        self.assertIn("km2 of sea", self.assert_refused(self.world(*flags, "--no-sea")))

    def test_forgotten_towns_roads_and_imagery(self):
        world = valley_world(self.folder, self.folder / "world").bake()
        for flag, words in ("--towns", "towns"), ("--roads", "of road"), ("--ground", "imagery"):
            at = world.flags.index(flag)
            self.assertRegex(
                self.assert_refused(World(world.path, world.flags[:at] + world.flags[at + 2:-2])),
                rf"lose [\d.]+ [a-z' ]*{words}, ")

    def test_a_forgotten_size(self):
        west = self.rivers("west.shp", WEST)
        self.world(*west).bake()
        other = self.world(*west, size="80km")
        self.assertIn("--size 50km", self.assert_refused(other))
        self.assertIn("not in the index", other.bake("--allow-loss").stderr)
        self.assertEqual(other.info(), self.world(*west, size="80km", name="new").bake().info())

    def test_another_resolution_must_cover_the_world(self):
        west = self.rivers("west.shp", WEST)
        self.world(*west).bake()
        finer = self.world(*west, resolution=96)
        self.assertIn("--resolution 64", self.assert_refused(finer, "--bbox", "47,75,47.01,75.01"))
        for _ in range(2):
            finer.bake("--bbox", "47,75,47.01,75.01", "--allow-loss")
            self.assertEqual((len(finer.cells()), finer.info()["resolution"]), (1, 96))


class Updating(Losses):
    def test_a_changed_file_may_move_and_remove_rivers(self):
        self.world(*self.rivers("rivers.shp", WEST, STUB)).bake()
        world = self.world(*self.rivers("rivers.shp", moved(WEST, -8e3), STUB)).bake()
        self.assert_holds(world, moved(WEST, -8e3), STUB)
        self.assertEqual(self.kinds(world, WEST.line), {"land"})

        world = self.world(*self.rivers("rivers.shp", moved(WEST, -8e3))).bake()
        self.assert_close(self.amount(world.stderr, "km of river"), 10, 0.2)
        self.assertEqual(self.kinds(world, STUB.line), {"land"})

    def test_so_it_may_in_shards_and_in_one_corner(self):
        far = moved(STUB, 100e3)
        for name, runs in [("shards", [["--shard", f"{i}/3"] for i in (1, 2, 3)]),
                           ("corner", [["--bbox", "47.9,74.15,47.99,74.4"]])]:
            self.world(*self.rivers("rivers.shp", WEST, far, moved(EAST, 100e3)), name=name).bake()
            world = self.world(*self.rivers("rivers.shp", WEST, moved(EAST, 100e3)), name=name)
            for flags in runs:
                world.bake(*flags)
            self.assertEqual(self.kinds(world, far.line), {"land"})
            self.assert_holds(world, WEST)

    def test_rivers_that_stay_beyond_a_shortened_file_are_warned_of(self):
        self.world(*self.rivers("rivers.shp", WEST)).bake()
        short = dataclasses.replace(WEST, line=WEST.line[:20])
        world = self.world(*self.rivers("rivers.shp", short)).bake()
        self.assertIn("keep the old ones", world.stderr)
        self.assertEqual(self.kinds(world, WEST.line[-2:]), {"river"})
        self.assertNotIn("keep the old ones", world.bake("--bbox", "46.9,73.6,47.1,75.3").stderr)
        self.assertEqual(self.kinds(world, WEST.line[21:]), {"land"})

    def test_a_new_version_may_have_a_new_name(self):
        self.world(*self.rivers("2024.shp", WEST, STUB)).bake()
        world = self.world(*self.rivers("2025.shp", moved(WEST, 500))).bake()
        self.assertIn("take away", world.stderr)
        self.assert_holds(world, moved(WEST, 500))

    def test_what_is_left_of_it_is_not_judged_by_itself(self):
        stubs = [dataclasses.replace(moved(STUB, y), id=10 + i)
                 for i, y in enumerate((0, 50e3, 100e3))]
        self.world(*self.rivers("2024.shp", WEST, *stubs)).bake()
        world = self.world(*self.rivers("2025.shp", WEST, *stubs[::2]))
        count = len(world.cells())
        for shard in range(1, count + 1):
            world.bake("--shard", f"{shard}/{count}")
            if shard == 1:
                self.assert_refused(self.world(*self.rivers("east.shp", EAST)))
        self.assertEqual(self.kinds(world, stubs[1].line), {"land"})
        fresh = self.world("--rivers", self.folder / "2025.shp", name="fresh").bake()
        self.assertEqual(digests(world.path).keys(), digests(fresh.path).keys())
        self.assertEqual(world.info(), fresh.info())

    def test_or_a_new_folder_which_is_then_remembered(self):
        self.world(*self.rivers("2024/rivers.shp", WEST, STUB, EAST)).bake()
        self.assertIn("take away",
                      self.world(*self.rivers("2025/rivers.shp", WEST, EAST)).bake().stderr)
        world = self.world(*self.rivers("2025/rivers.shp", WEST, moved(EAST, -3e3))).bake()
        self.assert_holds(world, WEST, moved(EAST, -3e3))

    def test_a_lake_may_go_from_its_file(self):
        west, lakes = self.rivers("west.shp", WEST), [box(x, 3e3, x + 2e3, 5e3) for x in (-9e4, 0)]
        self.world(*west, *self.polygons("--lakes", "lakes.shp", *lakes)).bake()
        world = self.world(*west, *self.polygons("--lakes", "lakes.shp", lakes[0])).bake()
        self.assertEqual(world.ask(FRAME.degrees([(-89e3, 4e3), (1e3, 4e3)]))[0], ["lake", "land"])

    def test_regions_apart_are_all_kept_and_credited(self):
        far = moved(EAST, 200e3)
        self.world(*self.rivers("west.shp", WEST), "--credits", "West's licence").bake()
        shutil.rmtree(self.folder / "world/stamps")
        world = self.world(*self.rivers("far.shp", far), "--credits", "Far's", "--smooth", 0).bake()
        self.assertIn("other settings", world.stderr)
        self.assert_holds(world, WEST, far)
        self.assertLessEqual({"West's licence", "Far's"}, set(world.info()["credits"].splitlines()))

    def test_a_credit_goes_with_the_last_of_its_water(self):
        west = self.rivers("west.shp", WEST)
        self.world(*west, "--credits", "First").bake()
        world = self.world(*west, "--credits", "Second")
        self.assertIn("First", world.bake("--shard", "1/2").info()["credits"])
        self.assertIn('no longer have the credit "First"', world.stderr)
        self.assertNotIn("First", world.bake("--shard", "2/2").info()["credits"])


class LostFiles(Losses):
    def test_without_stamps_a_world_still_grows_and_knows_its_inputs(self):
        rivers, more = self.rivers("rivers.shp", WEST, STUB), ["--bbox", "47,75,47.9,75.1"]
        whole = self.world(*rivers, name="whole").bake().bake(*more)
        world = self.world(*rivers).bake()
        shutil.rmtree(world.path / "stamps")
        self.assert_refused(self.world(*self.rivers("east.shp", EAST)))
        world.bake(*more)
        for name in "index", "overview.png":
            self.assertEqual(digests(world.path)[name], digests(whole.path)[name], name)
        self.assertIn("take away", self.world(*self.rivers("rivers.shp", WEST)).bake().stderr)

    def test_without_the_index_too_the_areas_speak_for_themselves(self):
        west = self.rivers("west.shp", WEST)
        world = self.world(*west, "--credits", "West's licence").bake()
        cells = world.cells()
        for path in world.path / "index", *world.path.glob("stamps/*"):
            path.unlink()
        self.assert_refused(self.world(*self.rivers("east.shp", EAST)))
        world = self.world(*west).bake("--bbox", "47,75,47.01,75.01")
        self.assertEqual(world.cells(), cells)
        self.assertIn("West's licence", world.info()["credits"])

    def test_files_that_are_gone_count_as_missing(self):
        world = self.world(*self.rivers("west.shp", WEST)).bake()
        cells = world.cells()
        for cell in cells[:2]:
            world.area_path(cell).unlink()
        for _ in range(2):
            self.assertEqual([c["name"] for c in world.cells("missing")],
                             [c["name"] for c in cells[:2]])
            self.assertIn(f"{len(cells) - 2} baked, 0 of open sea, 2 missing",
                          thalweg("info", world.path).stdout)
            self.assertEqual(world.bake("--bbox", "47,75,47.01,75.01").report["missing"], 2)
        self.assertEqual(world.bake().cells(), cells)

    def test_an_area_that_fails_keeps_its_old_file(self):
        world = self.world(*self.rivers("west.shp", WEST), resolution=512).bake()
        changed = self.world(*self.rivers("west.shp", moved(WEST, 500)), resolution=512)
        room = max(path.stat().st_size for path in world.path.glob("areas/*")) // 2
        result = thalweg("world", *changed.flags, status=1,
                         preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
        self.assertIn("of the areas failed", result.stderr)
        self.assert_holds(world, WEST)
        self.assert_holds(changed.bake(), moved(WEST, 500))


class ReleasedWorlds(Losses):
    """tests/kept/world1 has no record of its inputs."""

    def setUp(self):
        super().setUp()
        self.kept = valley_world(self.folder,
                                 shutil.copytree(KEPT / "world1", self.folder / "world"))
        self.grid = {"size": "20km", "resolution": 128}

    def test_it_grows_with_its_stamps_or_without(self):
        areas, cells = digests(self.kept.path / "areas"), self.kept.cells()
        for north_m in 60e3, 120e3:
            far = moved(STUB, north_m)
            world = self.world(*self.rivers(f"{north_m}.shp", far), "--credits", "Far's",
                               **self.grid).bake()
            self.assert_holds(world, far)
            self.assertEqual(world.cells()[:len(cells)], cells)
            self.assertLess(areas.items(), digests(world.path / "areas").items())
            self.assertLessEqual({"Made up, for Thalweg's tests.", "Far's"},
                                 set(world.info()["credits"].splitlines()))
            shutil.rmtree(world.path / "stamps")

    def test_it_loses_nothing_unasked(self):
        near = Reach(77, valley.FRAME.metres([(74.99, 47.03), (75.01, 47.03)]), endorheic=1)
        self.assertIn("km of river",
                      self.assert_refused(self.world(*self.rivers("near.shp", near), **self.grid)))
        at = self.kept.flags.index("--lakes")
        self.assertIn("km2 of lakes", self.assert_refused(
            World(self.kept.path, self.kept.flags[:at] + self.kept.flags[at + 2:-2])))


class Interruptions(Losses):
    def wait_for(self, run, condition):
        while run.poll() is None and not condition():
            pass

    def test_killed_at_any_moment_of_any_change_the_world_answers(self):
        west, dice, killed = self.rivers("west.shp", WEST), np.random.default_rng(3), 0
        bbox = ["--bbox", "46.1,73.6,47.1,75.3"]
        land = self.polygons("--land", "land.shp", box(-400e3, -200e3, 400e3, 400e3))
        first = self.world(*west, *land, *bbox, name="first").bake()
        flood = self.polygons("--land", "flood.shp", box(-400e3, -5e3, 400e3, 400e3))
        changes = [self.world(*west, *land, *bbox, resolution=512),
                   self.world(*west, *land, *bbox, "--allow-loss", size="30km"),
                   self.world(*west, *land, *bbox, "--smooth", 0),
                   self.world(*west, *flood, *bbox),
                   self.world(*west, *land, *self.rivers("east.shp", EAST))]
        centers = [cell["center"][::-1] for cell in first.cells()]
        for i in range(case_count(10, 300)):
            world = changes[i % len(changes)]
            shutil.rmtree(world.path, ignore_errors=True)
            shutil.copytree(first.path, world.path)
            before, run = world.versions(), self.start(world)
            self.wait_for(run, lambda: (world.path / ".lock").exists() if i < len(changes)
                          else world.versions() != before)
            time.sleep(dice.uniform(0, 0.01))
            run.kill()
            killed += run.wait() == -signal.SIGKILL
            self.assert_holds(world, WEST)
            self.assertNotIn("outside", world.ask(centers)[0])
            self.assertEqual(world.bake().report["missing"], 0)
            self.assertFalse(list(world.path.rglob(".*")))
        self.assertGreater(killed, 0)

    def test_what_a_first_run_baked_before_it_was_killed_can_be_used(self):
        world = self.world(*self.rivers("rivers.shp", WEST, moved(EAST, 300e3)), resolution=1024)
        run = self.start(world)
        self.wait_for(run, lambda: len(world.versions()) >= 3)
        run.kill()
        run.wait()
        baked = world.cells("baked")
        self.assertEqual({cell["name"] for cell in baked}, set(world.versions()))
        thalweg("query", world.path, *(position(*cell["center"]) for cell in baked))

    def test_a_run_with_other_settings_or_inputs_is_turned_away_while_one_works(self):
        rivers = self.rivers("rivers.shp", WEST, moved(EAST, 300e3))
        world = self.world(*rivers, resolution=1024)
        run = self.start(world)
        self.wait_for(run, world.versions)
        run.send_signal(signal.SIGSTOP)
        for other in [self.world(*rivers), self.world(*rivers, "--smooth", 0, resolution=1024),
                      self.world(*self.rivers("b/rivers.shp", EAST), resolution=1024)]:
            self.assert_fails(["world", *other.flags, "--allow-loss"], "another run")
        world.bake("--shard", "1/4")
        run.send_signal(signal.SIGCONT)
        self.assertEqual(run.wait(), 0)
        self.assertEqual(digests(world.path),
                         digests(self.world(*rivers, resolution=1024, name="alone").bake().path))

    def test_two_unlike_runs_started_together_leave_a_whole_world(self):
        west = self.rivers("west.shp", WEST)
        for i in range(case_count(6, 200)):
            change = {"size": "80km"} if i % 2 else {"resolution": 96}
            worlds = [self.world(*west, name=f"{i}"), self.world(*west, name=f"{i}", **change)]
            runs = [self.start(world) for world in worlds]
            self.assertIn(0, [run.wait() for run in runs])
            info = json.loads(thalweg("info", worlds[0].path, "--json").stdout)
            self.assertEqual(info["areas"]["missing"], 0)
            self.assert_holds(worlds[0], WEST)
