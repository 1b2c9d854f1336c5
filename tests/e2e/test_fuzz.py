"""The fuzz targets, without libFuzzer: they accept their seeds, and survive changes to them."""

import random
import subprocess
import unittest

import fuzz_seeds
from map_features import collection, feature
from support import ROOT, SANITIZED, THALWEG, Case, case_count

TARGETS = sorted(path.stem.removeprefix("fuzz_") for path in ROOT.glob("tests/fuzz/fuzz_*.c"))


def changed(seed, dice):
    data = bytearray(seed)
    for _ in range(dice.randint(1, 3)):
        data[dice.randrange(len(data))] = dice.choice([0, 255, dice.randrange(256), *b"0-9"])
    return data[:dice.choice([len(data)] * 4 + [dice.randrange(len(data))])]


class Fuzz(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        fuzz_seeds.write_seeds(cls.shared_folder)

    def seeds(self, target):
        return [path.read_bytes() for path in sorted((self.shared_folder / target).iterdir())]

    def replay(self, target, inputs):
        """What the target prints: for each input, "accepted" or the error."""
        paths = [self.folder / str(i) for i in range(len(inputs))]
        for path, data in zip(paths, inputs):
            path.write_bytes(data)
        result = subprocess.run([THALWEG.parent / "tests" / "fuzz" / f"fuzz_{target}", *paths],
                                capture_output=True, encoding="utf-8", errors="replace")
        self.assertEqual((result.returncode, result.stderr), (0, ""), target)
        return result.stdout.splitlines()

    def test_every_seed_is_accepted(self):
        for target in TARGETS:
            self.assertEqual(set(self.replay(target, self.seeds(target))), {"accepted"}, target)

    def test_changed_seeds_are_accepted_or_refused(self):
        dice = random.Random(1)
        for target in TARGETS:
            seeds = self.seeds(target)
            count = case_count(12 if target in ("area", "heightmap") else 100, 1000)
            inputs = [changed(dice.choice(seeds), dice) for _ in range(count)]
            self.assertGreater(len(set(self.replay(target, inputs))), 1, target)

    def assert_takes_a_spike(self, far_side):
        """A lake whose spike, of no width, is all of it that reaches the area."""
        ring = [(80, 46), (80, 47), (75, 47), (80, 47), (80, 48), *far_side, (80, 46)]
        lake = collection(feature("Polygon", [ring])).encode()
        data = fuzz_seeds.ROLES["lakes"] + fuzz_seeds.SEPARATOR + lake
        self.assertEqual(self.replay("geojson", [data]), ["accepted"])

    def test_finding_a_spike_across_the_windows_edge(self):
        self.assert_takes_a_spike([(81, 47)])

    @unittest.skipIf(SANITIZED, "GEOS leaks when its first try at a long ring fails")
    def test_finding_the_same_spike_on_a_long_ring(self):
        self.assert_takes_a_spike([(81, 48 - i / 1000) for i in range(2000)])
