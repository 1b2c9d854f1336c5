"""A file of each format version is kept in tests/kept/, and must always give the same answers.

Run as a script, this bakes valley.py into the file of a new version. It replaces none."""

import json
import sys
import tempfile
from pathlib import Path

import valley
from support import ROOT, Case, thalweg
from test_format import read_sections

KEPT = ROOT / "tests" / "kept"

# Worked out from the drawing: x, y, the kind, and the metres to the nearest bank. A river's width
# is 13.9 times the root of its discharge: 556 m for the main stem, and 139 m for the tributary.
DRAWN = [(150, -3000, "river", -128), (1000, -3000, "land", 722), (-5000, 1000, "river", -69.5),
         (-5000, 1500, "land", 430.5), (-1500, 5500, "lake", -500), (2500, 5200, "land", 200),
         (5000, -8500, "sea", -1500), (-5000, -6000, "land", 1000), (0, -6800, "river", None),
         (10001, 0, "outside", None)]


def ask(path):
    table = "x,y\n" + "".join(f"{x},{y}\n" for x, y, *_ in DRAWN)
    return thalweg("query", path, "--xy", "--points", "-", "--json", input=table).stdout


def keep_current_version():
    with tempfile.TemporaryDirectory() as folder:
        area = Path(folder) / "area"
        thalweg(*valley.bake_words(Path(folder), 128), "-o", area)
        path = KEPT / f"version{area.read_bytes()[12]}.thalweg"
        if path.exists():
            sys.exit(f"{path} is kept already")
        path.write_bytes(area.read_bytes())
    path.with_suffix(".jsonl").write_text(ask(path))


class KeptAreas(Case):
    paths = sorted(KEPT.glob("*.thalweg"))

    def test_the_current_version_is_kept(self):
        thalweg(*valley.bake_words(self.folder, 16), "-o", self.folder / "area")
        version = (self.folder / "area").read_bytes()[12]
        self.assertEqual([path.read_bytes()[12] for path in self.paths], [*range(1, version + 1)])

    def test_answers_are_those_that_were_kept(self):
        for path in self.paths:
            kept = path.with_suffix(".jsonl").read_text().splitlines()
            for now, then in zip(ask(path).splitlines(), kept, strict=True):
                self.assertEqual(json.loads(now), json.loads(now) | json.loads(then))

    def test_answers_are_those_of_the_drawing(self):
        for path in self.paths:
            for line, (_, _, kind, bank_m) in zip(ask(path).splitlines(), DRAWN, strict=True):
                answer = json.loads(line)
                self.assertEqual(answer["kind"], kind)
                if bank_m is not None:
                    self.assert_close(answer["bank_m"], bank_m, 5)

    def test_the_first_holds_every_section_of_its_version(self):
        sections = read_sections(self.paths[0].read_bytes())
        self.assertEqual(sum(len(section.records) > 0 for section in sections.values()), 20)

    def test_the_outlined_town_is_built_on(self):
        def buildings(path, x, y):
            lon, lat = valley.FRAME.degrees([(x, y)])[0]
            output = self.folder / "placed.csv"
            thalweg("place", path, "--around", f"{lat},{lon}", "--radius", 500, "-o", output)
            return output.read_text().count("building")
        for path in self.paths:
            self.assertGreater(buildings(path, 5000, -3000), 3 * buildings(path, -5000, -3000))


if __name__ == "__main__":
    keep_current_version()
