"""The command line: help, wrong usage, and exit statuses."""

import json
import re
import shlex

from support import Case, thalweg

BAKE = ["bake", "--sample", "bangkok", "-o", "a.thalweg"]


def commands():
    return re.findall(r"^  (\w+) ", thalweg("--help").stdout, re.MULTILINE)


class Help(Case):
    def test_the_overview_lists_the_commands(self):
        self.assertLessEqual({"bake", "info", "query", "export"}, set(commands()))
        self.assertEqual(thalweg(status=2).stderr, thalweg("help").stdout)
        self.assertRegex(thalweg("--version").stdout, r"^thalweg \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_with_an_example_and_json(self):
        for command in commands():
            text = thalweg(command, "--help").stdout
            self.assertRegex(text, f"(?s)Usage: thalweg {command} .*--json.*Example:\n  thalweg")
            self.assertEqual(thalweg("help", command).stdout, text)
            self.assertEqual(thalweg(command, "--nonsense", "-h").stdout, text)

    def test_the_examples_work_one_after_another(self):
        for command in "bake", "info", "query", "export":
            words = shlex.split(thalweg(command, "--help").stdout.splitlines()[-1])[1:]
            output = thalweg(*words, "--json", cwd=self.folder).stdout
            self.assertIsInstance(json.loads(output.splitlines()[0]), dict)


class WrongUsage(Case):
    def assert_wrong(self, words, *mentions):
        self.assert_fails(words, *mentions, status=2, cwd=self.folder)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_a_misspelling_gets_a_suggestion(self):
        self.assert_wrong(["baek"], "did you mean bake?")
        self.assert_wrong([*BAKE, "--centre", "1,2"], "did you mean --center?")
        for command in commands():
            self.assert_wrong([command, "--nonsense"], "--nonsense")

    def test_what_is_missing_is_named(self):
        self.assert_wrong(["bake"], "--rivers")
        self.assert_wrong(["bake", "--rivers", "r.shp", "-o", "a"], "--center")
        self.assert_wrong(BAKE[:3], "-o")
        self.assert_wrong(BAKE[:4], "-o needs")
        self.assert_wrong(["info"], "the area's file")
        self.assert_wrong(["query", "a"], "positions")
        self.assert_wrong(["export", "a", "-o", "b"], "--to")

    def test_what_is_too_much_is_named(self):
        self.assert_wrong([*BAKE, "extra"], "'extra'")
        self.assert_wrong([*BAKE, "-o", "b"], "twice")
        self.assert_wrong([*BAKE, "--no-sea=yes"], "--no-sea")
        self.assert_wrong([*BAKE, "--no-sea", "--land", "l.shp"], "only one of")
        self.assert_wrong(["query", "a", "1,2", "--points", "p.csv"], "either")

    def test_a_wrong_value_names_its_flag(self):
        wrong = {"--size": ["200mi", "1,500", "-5km", "99", "2001km", "km", "1e999"],
                 "--resolution": ["15", "16385", "1.5", "4294967312", "-1"],
                 "--center": ["100.5,13.85", "13.85", "here"],
                 "--width-coefficient": ["0", "nan"], "--min-width": ["60ft", "51km"],
                 "--max-extension": ["201km"], "--smooth": ["11km"], "--threads": ["1025", ""],
                 "--backend": ["vulkan"]}
        for flag, values in wrong.items():
            for value in values:
                self.assert_wrong([*BAKE, flag, value], flag)
        self.assert_wrong(["export", "a", "--to", "pdf", "-o", "b"], "geotiff", "geojson")


class RightUsage(Case):
    def test_lengths_take_m_or_km_or_nothing(self):
        for words in ["--size", "2.5km"], ["--size", "2500m"], ["--size=2500"], ["--size=2.5 KM"]:
            result = thalweg(*BAKE, "--resolution", 16, *words, "--json", cwd=self.folder)
            self.assertEqual(json.loads(result.stdout)["size_m"], 2500)

    def test_the_extremes_of_every_range_bake(self):
        for flags in ("--size 100m --resolution 16", "--size 2000km --resolution 16",
                      "--width-coefficient 0.001 --min-width 0 --resolution 256",
                      "--width-coefficient 1000 --resolution 64",
                      "--smooth 10km --max-extension 200km --resolution 64",
                      "--smooth 0.001 --max-extension 0 --resolution 64 --threads 64"):
            thalweg(*BAKE, *flags.split(), cwd=self.folder)
            self.assertIn("309 read", thalweg("info", "a.thalweg", cwd=self.folder).stdout)
