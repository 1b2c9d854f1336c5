"""Rivers that split: their links, their shares of the water, and widths beside discharges."""

import json

import numpy as np

from made import Reach
from measure import POINT, read_section
from saved import irregular
from support import Area, case_count
from surveyed import SOUTH, SurveyedCase
from test_draping import DrapedCase

# A river, the two ways round an island, the eastern in two pieces, and the river below.
ISLAND = [[(0, 12e3), (0, 5e3)], [(0, 5e3), (-3e3, 0), (0, -5e3)], [(0, 5e3), (3e3, 100)],
          [(3e3, 100), (0, -5e3)], [(0, -5e3), (200, -12e3)]]


def in_order(area, key):
    """Reaches with no id are numbered -1, -2 and so on."""
    features = json.loads(area.export("geojson", ".geojson").read_text())["features"]
    return [reach[key] for reach in sorted((feature["properties"] for feature in features),
                                           key=lambda reach: -reach["id"])]


def lattice(seed, share_turned=0.0):
    """Lines that run south at random between jittered rows of junctions, splitting and joining."""
    dice = np.random.default_rng(seed)
    nodes = np.stack(np.meshgrid(np.arange(-6e3, 7e3, 3e3), np.arange(9e3, -12e3, -4e3)), axis=-1)
    nodes += dice.uniform(-700, 700, nodes.shape)
    lines, wet = [], {2}
    for above, below in zip(nodes, nodes[1:]):
        pairs = {(x, int(np.clip(x + step, 0, 4))) for x in wet
                 for step in dice.choice([-1, 0, 1], 2, replace=bool(lines))}
        lines += [[above[a], below[b]][::-1 if dice.random() < share_turned else 1]
                  for a, b in sorted(pairs)]
        wet = {b for _, b in pairs}
    return [[nodes[0, 2] + (0, 2e3), nodes[0, 2]], *lines]


class Graph(SurveyedCase):
    def island(self, discharges=(None,) * 5, widths=(None,) * 5, flags=()):
        path = self.drawn([(line, {"q": q, "w": w})
                           for line, q, w in zip(ISLAND, discharges, widths)])
        return self.baked(path, *(["--discharge-field", "q"] if any(discharges) else []),
                          *(["--width-field", "w"] if any(widths) else []), *flags)

    def test_both_arms_are_linked_the_larger_first(self):
        area = self.island([900, 300, 600, 600, 900])
        self.assertEqual(in_order(area, "downstream_ids"), [[-3, -2], [-5], [-4], [-5], []])
        self.assertEqual([sorted(ids) for ids in in_order(area, "upstream_ids")],
                         [[], [-1], [-1], [-3], [-4, -2]])
        self.assertEqual(in_order(area, "next_id"), [-3, -5, -4, -5, 0])

    def test_no_arm_is_a_spring_in_the_table_and_it_reads_back(self):
        area = self.island([900, 300, 600, 600, 900])
        path = area.export("waterways", ".json")
        table = json.loads(path.read_text())
        self.assertEqual([reach["id"] for reach in table["reaches"]
                          if reach["from"]["kind"] != "confluence"], [-1])
        self.assertIn(([-1], [-3, -2]),
                      [(c["inflows"], c["outflows"]) for c in table["confluences"]])
        again = Area(self.new_path(".thalweg"), "--waterways", path)
        self.assertEqual(in_order(again, "downstream_ids"), in_order(area, "downstream_ids"))

    def test_an_arm_is_kept_however_narrow_at_its_measured_width(self):
        area = self.island(widths=[200, 190, 12, 14, 200])
        self.assertEqual(in_order(area, "width_m"), [200, 190, 12, 14, 200])

    def test_the_arms_share_the_discharge(self):
        for given, widths, shared in (
                ([900, 300, 600, 600, 900], [None] * 5, [900, 300, 600, 600, 900]),
                ([900, 900, 900, 900, 900], [None] * 5, [900, 450, 450, 450, 900]),
                ([900, 900, 0, 5, 905], [None] * 5, [900, 810, 90, 95, 905]),
                ([900, 700, None, None, 900], [None] * 5, [900, 700, 200, 200, 900]),
                ([900, None, None, None, None], [90, 80, 40, 40, 90], [900, 720, 180, 180, 900])):
            with self.subTest(given):
                area = self.island(given, widths)
                self.assert_close(in_order(area, "discharge_m3s"), shared, 0.001)
                self.assert_close(in_order(area, "width_m"),
                                  widths if any(widths) else 13.9 * np.sqrt(shared), 0.01)

    def test_any_web_of_channels_loses_no_water(self):
        for seed in range(case_count(4, 100)):
            first, *rest = lattice(seed)
            rest = [(line, {"q": 1000 if seed % 2 else None}) for line in rest]
            area = self.baked(self.drawn([(first, {"q": 1000}), *rest]), "--discharge-field", "q")
            reaches = area.reaches().values()
            self.assertEqual(in_order(area, "upstream_ids").count([]), 1)
            self.assertAlmostEqual(sum(reach["discharge_m3s"] for reach in reaches
                                       if reach["end"] != "join"), 1000, delta=0.1)

    def test_an_arm_that_leaves_and_rejoins_the_side_of_its_river(self):
        area = self.surveyed([[(0, 12e3), (0, -12e3)], [(0, 5e3), (3e3, 100), (0, -5e3)]])
        counts = (map(len, in_order(area, key)) for key in ("upstream_ids", "downstream_ids"))
        self.assertEqual(sorted(zip(*counts)), [(0, 2), (1, 1), (1, 1), (2, 0)])

    def test_an_arm_that_next_down_has_no_room_for(self):
        lines = [np.linspace(line[0], line[-1], 200) for line in (ISLAND[0], ISLAND[2])]
        west = np.linspace((0, 5e3), (-3e3, 0), 200)
        area = self.baked(self.rivers([Reach(1, lines[0], 100, 2), Reach(2, lines[1], 100),
                                       Reach(3, west, 0)]))
        self.assertEqual(in_order(area, "downstream_ids")[-1], [2, 3])

    def test_an_arm_that_leads_back_upstream_ends_as_a_sink(self):
        back = [(0, -5e3), (3e3, 100), (0, 5e3)]
        area = self.baked(self.drawn([(line, {"q": q}) for line, q in zip(
            [ISLAND[0], ISLAND[1], back, ISLAND[4]], [900, 900, 100, 800])]),
            "--discharge-field", "q")
        self.assertEqual(irregular(area)["cycles"], 1)
        self.assertEqual(in_order(area, "end")[:3], ["join", "join", "sink"])


class Sizes(SurveyedCase):
    def water(self, properties, *flags):
        area = self.baked(self.drawn([([(0, 9e3), (0, -9e3)], properties)]), *flags)
        [water] = area.ask([(0, 0)])
        [reach] = area.reaches().values()
        sizes = water["width_m"], water["discharge_m3s"]
        self.assertEqual((reach["width_m"], reach["discharge_m3s"]), sizes)
        return (*sizes, -water["flow_mps"][1])

    def test_a_width_gives_no_discharge_and_the_usual_speed(self):
        usual = self.water({"q": 100}, "--discharge-field", "q")
        self.assert_close(self.water({"w": 139}, "--width-field", "w"), (139, 0, usual[2]), 0.002)
        self.assert_close(self.water({}, "--width", 139), (139, 0, usual[2]), 0.002)

    def test_and_keeps_that_speed_through_a_table(self):
        area = self.surveyed([[(0, 9e3), (0, -9e3)]])
        again = Area(self.new_path(".thalweg"), "--waterways", area.export("waterways", ".json"))
        self.assertEqual(again.ask([(0, 0)]), area.ask([(0, 0)]))

    def test_with_both_the_water_runs_at_the_speed_that_carries_it(self):
        speed = 100 / (70 * 0.27 * 100 ** 0.39)
        self.assert_close(self.water({"w": 70, "q": 100}, "--width-field", "w",
                                     "--discharge-field", "q"), (70, 100, speed), 0.002)


class Draping(SurveyedCase, DrapedCase):
    def test_any_web_on_any_ground_stays_linked_and_runs_downhill(self):
        """The bake runs the checker. Lines drawn at random make circles too."""
        sea = self.polygons([SOUTH])
        for seed in range(case_count(4, 200)):
            waves = np.random.default_rng(seed).uniform(-1e-3, 1e-3, (2, 2))

            def ground(x, y):
                return 150 + 0.01 * y + sum(40 * np.sin(a * x + b * y) for a, b in waves)

            with self.subTest(seed):
                area = self.surveyed(lattice(seed, seed % 2 * 0.3), "--sea", sea, "--corridor",
                                     seed % 4 // 2 * 800, "--dem", self.heights(ground))
                self.assertGreater(irregular(area)["splits"], 0)
                self.assertTrue(any(len(ids) > 1 for ids in in_order(area, "downstream_ids")))

    def test_the_arms_begin_at_the_height_of_their_river(self):
        area = self.surveyed(ISLAND, "--dem", self.heights(lambda x, y: 200 + 0.004 * y))
        points = read_section(area.path, b"PNTS", POINT)
        self.assert_close(points["height"], 200 + 0.004 * points["at"][:, 1], 1.6)
        at_split = points["height"][np.hypot(*(points["at"] - (0, 5e3)).T) < 1]
        self.assertEqual((len(at_split), np.ptp(at_split)), (3, 0))
