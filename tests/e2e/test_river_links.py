"""Which reach flows into which, when the files don't quite say, or say it twice."""

from dataclasses import replace

import numpy as np

from made import Reach, box, densified, random_basin
from saved import BASIN, SavedCase, collection, feature, irregular
from support import case_count

NO_IDS = ["HYRIV_ID", "NEXT_DOWN"]


def turned(reaches, ids):
    return [replace(r, line=r.line[::-1]) if r.id in ids else r for r in reaches]


def ends(area):
    return {key: reach["end"] for key, reach in area.reaches().items()}


class Links(SavedCase):
    def setUp(self):
        super().setUp()
        self.clean = self.baked(self.rivers(BASIN))

    def unlinked(self, reaches, *flags):
        return self.baked(self.geojson(reaches, ["NEXT_DOWN"]), *flags)


class SharedEnds(Links):
    def test_with_no_next_down(self):
        area = self.unlinked(BASIN)
        self.assert_same_rivers(area, self.clean)
        self.assertEqual(irregular(area), {"linked_by_ends": 4})

    def test_with_no_ids_or_ids_of_zero(self):
        for path in self.geojson(BASIN, NO_IDS), self.geojson(BASIN, HYRIV_ID=lambda _: 0):
            area = self.baked(path)
            self.assert_same_field(area, self.clean)
            self.assertEqual(ends(area), {-1: "join", -2: "join", -3: "sink", -4: "join"})

    def test_ends_that_are_a_hair_apart_wherever_they_round_to(self):
        line = densified([(-9e3, 9e3), (9e3, -9e3)], 500)
        nudges = np.random.default_rng(1).uniform(-0.3, 0.3, line.shape)
        reaches = [Reach(i, [line[i - 1] + nudges[i], line[i]]) for i in range(1, len(line))]
        self.assertEqual(list(ends(self.unlinked(reaches)).values()).count("join"), len(line) - 2)

    def test_a_brook_may_share_its_mouth_with_a_smaller_one(self):
        area = self.unlinked([Reach(1, [(0, 9e3), (0, 4e3)], 0.4),
                              Reach(2, [(0, 4e3), (0, 0)], 0.5),
                              Reach(3, [(5e3, 2e3), (0, 0)], 0.6)], "--min-width", 0)
        self.assertEqual(irregular(area), {"linked_by_ends": 3})

    def test_a_sliver_of_a_line_does_not_stop_a_river(self):
        sliver = Reach(5, [(0, 4e3), (0.01, 4e3)], 900)
        area = self.unlinked([*BASIN, sliver])
        self.assertNotIn("cycles", irregular(area))
        self.assertEqual([key for key, end in ends(area).items() if end != "join"], [3])

    def test_a_channel_that_splits_round_an_island_keeps_both_sides(self):
        area = self.unlinked([Reach(1, [(0, 12e3), (0, 5e3)]),
                              Reach(2, [(0, 5e3), (3e3, 0), (0, -5e3)], 400),
                              Reach(3, [(0, 5e3), (-3e3, 0), (0, -5e3)], 400),
                              Reach(4, [(0, -5e3), (0, -12e3)], endorheic=1)])
        self.assertEqual(irregular(area), {"linked_by_ends": 4, "splits": 1})
        self.assertEqual(area.kinds([(-1500, -2500), (0, 0), (1500, -2500)]),
                         ["river", "land", "river"])
        for reach in area.reaches().values():
            self.assertLess(area.banks(densified(reach["line"], 50)).max(), -60)

    def test_each_arm_of_a_delta_finds_the_sea(self):
        area = self.unlinked([Reach(1, [(0, 12e3), (0, 0)]), Reach(2, [(0, 0), (5e3, -7e3)], 500),
                              Reach(3, [(0, 0), (-5e3, -8e3)], 300)],
                             "--sea", self.polygons([box(-9e4, -9e4, 9e4, -10e3)]))
        self.assertEqual(ends(area), {1: "join", 2: "sea", 3: "sea"})

    def test_rivers_cut_by_a_clip_are_not_carried_to_the_sea(self):
        lines = [[(x, 47.05), (x, 46.95)] for x in (74.9, 75, 75.1)]
        features = [feature("LineString", line, {"DIS_AV_CMS": 400}) for line in lines]
        area = self.baked(self.write(collection(features)),
                          "--sea", self.polygons([box(-9e4, -9e4, 9e4, -10e3)]))
        self.assertEqual(list(ends(area).values()), ["edge"] * 3)

    def test_two_mouths_of_a_large_island_may_share_a_side_of_its_box(self):
        lines = [[(x, 47.05), (x, 46.95)] for x in (74.9, 75.1)]
        brooks = [[(74.95 + i * 5e-5, 47.01), (74.95 + i * 5e-5, 47)] for i in range(2000)]
        features = [feature("LineString", line, {"DIS_AV_CMS": 400 if line in lines else 1})
                    for line in lines + brooks]
        area = self.baked(self.write(collection(features)),
                          "--sea", self.polygons([box(-9e4, -9e4, 9e4, -10e3)]))
        self.assertEqual(list(ends(area).values()), ["sea"] * 2)

    def test_a_line_that_ends_on_the_side_of_another(self):
        area = self.unlinked([Reach(1, [(0, 9e3), (0, 0), (-3e3, -9e3)]),
                              Reach(2, [(9e3, 0), (0, 0)])])
        reaches = area.reaches()
        self.assertEqual((irregular(area)["unjoined"], len(reaches)), (1, 3))
        self.assertEqual(reaches[1]["next_id"], reaches[2]["next_id"])
        self.assert_close(reaches[2]["line"][-1], reaches[reaches[2]["next_id"]]["line"][0], 0)


class Directions(Links):
    def test_lines_drawn_upstream_are_turned(self):
        for ids in {1}, {3}, {2, 4}, {1, 2, 3, 4}:
            area = self.baked(self.rivers(turned(BASIN, ids)))
            self.assert_same_rivers(area, self.clean)
            self.assertEqual(irregular(area), {"reversed": len(ids)})

    def test_and_so_with_no_next_down(self):
        for ids in {1}, {2}, {3}, {4}, {2, 4}:
            with self.subTest(ids):
                area = self.unlinked(turned(BASIN, ids))
                self.assertEqual(irregular(area), {"linked_by_ends": 4, "reversed": len(ids)})
                self.assert_same_rivers(area, self.clean)

    def test_and_so_is_a_whole_basin(self):
        basin = random_basin(1)
        area = self.unlinked(turned(basin, {reach.id for reach in basin}))
        self.assertEqual(irregular(area), {"linked_by_ends": 88, "reversed": 88})
        self.assert_same_rivers(area, self.baked(self.rivers(basin)))

    def test_a_cycle_ends_as_a_sink(self):
        corners = [(0, 0), (6e3, 0), (3e3, 6e3), (0, 0)]
        ring = [Reach(i + 1, corners[i:i + 2], next=(i + 1) % 3 + 1) for i in range(3)]
        for area in (self.baked(self.rivers(ring)), self.unlinked(ring),
                     self.unlinked([Reach(1, corners)])):
            self.assertEqual(irregular(area)["cycles"], 1)
            self.assertEqual([end for end in ends(area).values() if end != "join"], ["sink"])


class Repeats(Links):
    def test_files_that_overlap(self):
        for without in [], ["NEXT_DOWN"], NO_IDS:
            utm = self.converted(self.geojson(BASIN[1:], without), options="-t_srs EPSG:32643")
            area = self.baked([self.geojson(BASIN[:3], without), utm])
            self.assertEqual(irregular(area)["duplicates"], 2)
            self.assert_same_field(area, self.clean)

    def test_a_reach_in_pieces_that_meet_overlap_or_fall_short(self):
        line = densified(BASIN[1].line, 100)
        for stop, start in (31, 30), (55, 20), (25, 30):
            upper, lower = (replace(BASIN[1], line=part) for part in (line[:stop], line[start:]))
            clean = self.baked(self.rivers([BASIN[0], replace(upper, line=line[:start + 1], next=5),
                                            replace(lower, id=5), *BASIN[2:]]))
            for without in [], ["NEXT_DOWN"]:
                with self.subTest(stop=stop, without=without):
                    area = self.baked([self.geojson([lower, *BASIN[2:]], without),
                                       self.geojson([BASIN[0], upper], without)])
                    self.assertEqual(irregular(area)["pieces"], 1)
                    self.assert_same_field(area, clean)

    def test_files_with_their_own_numbering(self):
        west = [Reach(1, [(-9e3, 9e3), (-5e3, -9e3)], 400, endorheic=1)]
        for line in [(9e3, 9e3), (9e3, -9e3)], [(-6e3, 8e3), (-6e3, 5e3)]:
            east = [Reach(1, line, 700, endorheic=1)]
            self.assert_refused([self.geojson(west), self.geojson(east)], "1 is used twice")
            area = self.baked([self.geojson(side, ["NEXT_DOWN"]) for side in (west, east)])
            self.assert_same_field(area, self.baked(self.rivers([*west, replace(east[0], id=2)])))


class Parts(Links):
    def dissolved(self, reaches, **cells):
        lines = [self.frame.degrees(reach.line).tolist() for reach in reaches]
        path = self.write(collection([feature("MultiLineString", lines,
                                              {"DIS_AV_CMS": 400, "ENDORHEIC": 1, **cells})]))
        return path, self.converted(path)

    def test_a_dissolved_record_is_many_rivers(self):
        reaches = [replace(reach, discharge=400, endorheic=1)
                   for reach in [*BASIN, Reach(5, [(-9e3, 9e3), (-9e3, -9e3)])]]
        clean = self.baked(self.geojson(reaches, NO_IDS))
        for path in *self.dissolved(reaches), *self.dissolved(reaches, HYRIV_ID=7):
            area = self.baked(path)
            self.assertEqual(irregular(area), {"linked_by_ends": 5, "multipart": 1})
            self.assertEqual(area.kinds([(-9e3, 0), (-5e3, -1e3), (5e3, -5e3), (8e3, 1500)]),
                             ["river", "land", "land", "river"])
            if -1 in area.reaches():
                self.assert_same_field(area, clean)

    def test_a_wide_gap_that_next_down_bridges_is_warned_of(self):
        apart = [replace(BASIN[0], next=3), BASIN[2]]
        for path in *self.dissolved(apart, HYRIV_ID=1, NEXT_DOWN=0), self.rivers(apart):
            area = self.baked(path)
            self.assertEqual(irregular(area), {"bridged": 1})
            self.assertIn("straight channel", area.stderr)


class AnyMix(SavedCase):
    size = "110km"

    def saved(self, dice, reaches, without):
        path = self.geojson([reaches[i] for i in dice.permutation(len(reaches))], without)
        system = dice.choice(["EPSG:4326", "EPSG:32643", "EPSG:3857"])
        return self.converted(path, dice.choice([".shp", ".shp.zip", ".geojson"]),
                              f"-t_srs {system}")

    def test_a_random_basin_in_a_random_mix_of_forms(self):
        sea = ["--sea", self.polygons([box(-2e5, -2e5, 2e5, -51e3)])]
        for seed in range(case_count(6, 100)):
            dice, basin = np.random.default_rng(seed), random_basin(seed)
            without = [[], ["NEXT_DOWN"]][seed % 2]
            share = dice.choice([0, 0.1, 0.5, 1])
            drawn = turned(basin, {reach.id for reach in basin if dice.random() < share})
            homes = dice.integers(1, 8, len(drawn))  # a bit for each file that holds it
            files = [self.saved(dice, [r for r, home in zip(drawn, homes) if home & bit], without)
                     for bit in (1, 2, 4)]
            with self.subTest(seed):
                area, clean = self.baked(files, *sea), self.baked(self.rivers(basin), *sea)
                self.assertEqual(ends(area), ends(clean))
                self.assertEqual(irregular(area)["duplicates"],
                                 sum(bin(home).count("1") - 1 for home in homes))
                self.assert_same_field(area, clean, 0.6)
