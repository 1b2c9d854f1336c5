"""Programs and scripts that were written against a release go on working.

tests/kept/0.1.0/ holds what that release offered, and never changes. Run as a script, with THALWEG
naming a release's program, this writes the lists of flags and keys for that release's folder."""

import csv
import json
import re
import shlex
import sys
import tempfile
from pathlib import Path

import glen
import valley
from installed import BUILD, run
from support import ROOT, Case, thalweg

KEPT = ROOT / "tests" / "kept"
RELEASE = KEPT / "0.1.0"
LIBRARIES = {"water.h": "libthalweg.so", "bake.h": "libthalweg-bake.so"}
SMALL_ISLAND = '{"map": {"size_m": 2560, "cells": 128}}'


def without_comments(header):
    return re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL)


def functions(header):
    """Each exported function's declaration, by its name."""
    found = re.findall(r"^TW_API ([^;(]*?(\w+)\([^;]*;)", without_comments(header), re.MULTILINE)
    return {name: declaration for declaration, name in found}


def structs(header):
    """Each struct's body, by its name."""
    return dict(re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", without_comments(header),
                           re.DOTALL))


def fields(body):
    plain = re.sub(r"\(\*(\w+)\)\(.*?\)", r"\1", re.sub(r"\[.*?\]", "", body))
    return re.findall(r"(\w+)\s*[,;]", plain)


def compatibility_proof(old, new):
    """C that compiles only if the header `new` keeps all that `old` declares."""
    def claim(holds, what):
        lines.append(f'_Static_assert({holds}, "{what}");')

    # C lets each of these be given twice, but only with the same type or value.
    lines = [new, *functions(old).values(),
             *re.findall(r"^(?:typedef bool .*|#define TW_\w+ \d.*)", old, re.MULTILINE)]
    for name, value in re.findall(r"^ +(TW_\w+) = (\d+),", old, re.MULTILINE):
        claim(f"{name} == {value}", f"{name} has changed")
    for name, body in structs(old).items():
        was = f"struct old_{name}"
        lines.append(f"{was} {{{body}}};")
        for field in fields(body):
            claim(f"offsetof({name}, {field}) == offsetof({was}, {field})",
                  f"{name}.{field} has moved")
            claim(f"__builtin_types_compatible_p(__typeof__(&(({name} *)0)->{field}), "
                  f"__typeof__(&(({was} *)0)->{field}))", f"{name}.{field} has another type")
        # An old program's padding holds anything, and its `size` covers it.
        for field in set(fields(structs(new)[name])) - set(fields(body)):
            claim(f"offsetof({name}, {field}) >= sizeof({was})", f"{name}.{field} is in padding")
        if re.search(rf"never grows\. \*/\ntypedef struct {name} ", old):
            claim(f"sizeof({name}) == sizeof({was})", f"{name} has grown")
    return "\n".join(lines)


def prove_compatible(old, new):
    run("gcc", "-x", "c", "-std=c11", "-Werror", "-fsyntax-only", f"-I{ROOT}/include", "-",
        input=compatibility_proof(old, new))


def released(header):
    return (RELEASE / "thalweg" / header).read_text()


class Headers(Case):
    def test_functions_structs_and_constants_are_as_released(self):
        for header in LIBRARIES:
            prove_compatible(released(header), (ROOT / "include/thalweg" / header).read_text())

    def test_every_function_is_still_exported(self):
        for header, library in LIBRARIES.items():
            names = set(functions(released(header)))
            self.assertEqual(len(names), released(header).count("\nTW_API "))
            exported = run("nm", "--dynamic", "--defined-only", BUILD / library).split()
            self.assertEqual(names - set(exported), set())

    def test_the_proof_allows_growth_and_notices_each_kind_of_break(self):
        old = released("water.h")
        prove_compatible(old, old.replace("} tw_water;", "double more;\n} tw_water;"))
        for before, after, complaint in [
                ("TW_SEA = 3", "TW_SEA = 5", "TW_SEA has changed"),
                ("TW_SHEET_STRANDS 5", "TW_SHEET_STRANDS 7", "redefined"),
                ("double tw_bank_at", "float tw_bank_at", "conflicting types"),
                ("ground_m, uncarved_m", "uncarved_m, ground_m", "ground_m has moved"),
                ("int64_t reach_id;", "double reach_id;", "reach_id has another type"),
                ("} tw_sight;", "bool more;\n} tw_sight;", "more is in padding"),
                ("} tw_texel;", "uint8_t more;\n} tw_texel;", "tw_texel has grown")]:
            with self.assertRaisesRegex(AssertionError, complaint):
                prove_compatible(old, old.replace(before, after))


class Programs(Case):
    def output(self, name, headers, link, *arguments):
        cache = (BUILD / "CMakeCache.txt").read_text()
        compiler, flags = (re.search(rf"^CMAKE_C_{key}:\w+=(.*)", cache, re.MULTILINE)[1]
                           for key in ("COMPILER", "FLAGS"))
        run(compiler, *flags.split(), "-O0", "-Wall", "-Werror", f"-I{headers}",
            RELEASE / f"{name}.c", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}", *link, "-lm", "-o",
            self.folder / name)
        return run(self.folder / name, *arguments)

    def assert_runs(self, name, libraries, *arguments):
        """With either kind of library it says what it says when compiled with today's headers."""
        shared = [f"-l{library}" for library in libraries]
        needs = run("pkg-config", "--static", "--libs", libraries[0],
                    environment={"PKG_CONFIG_PATH": str(BUILD)}).split()
        static = [f"-l:lib{word[2:]}.a" if word in shared else word for word in needs]
        today = self.output(name, ROOT / "include", shared, *arguments)
        self.assertTrue(today)
        for link in shared, static:
            self.assertEqual(self.output(name, RELEASE, link, *arguments), today)

    def test_a_game(self):
        self.assert_runs("game", ["thalweg"], KEPT / "version1.thalweg",
                         KEPT / "traced/glen.thalweg", KEPT / "world1")

    def test_a_baker(self):
        write_inputs(self.folder)
        self.assert_runs("baker", ["thalweg-bake", "thalweg"], self.folder / "rivers.geojson",
                         self.folder / "glen.raw", self.folder / "recipe.json")


# A value for each placeholder of the help.
VALUES = {"PATH": "a", "NAME": "cpu", "LENGTH": "1.5km", "HEIGHT": "-3m", "NUMBER": "0.5",
          "DEGREES": "20", "N": "3", "LAT,LON": "-1.5,2", "X,Y": "-1.5,2", "S,W,N,E": "-1,2,3,4",
          "LOW,HIGH": "-5,90", "WxH": "64x32", "I/N": "1/2", "X,Y,SIZE": "-1,0,64",
          "RRGGBB": "10a0ff", "HEADING,HEIGHT": "200,30"}

# The names that a flag takes, less the formats of `export`, which are in SCRIPT.
CHOICES = {"bake --rivers no.shp --center 0,0 -o a --backend": "auto gpu cpu cpu-portable",
           "shot no.thalweg -o a --view": "city plain mouth fall",
           "shot no.thalweg -o a --overlay": "none field mask",
           "fly no.thalweg --quality": "auto low medium high"}


def flags_in_help():
    """Each command's flags, with their placeholders."""
    found = {}
    for command in re.findall(r"^  (\w+) ", thalweg("--help").stdout, re.MULTILINE):
        for page in thalweg(command, "--help").stdout.split("Usage: thalweg ")[1:]:
            flags = re.findall(r"^  (-[\w-]+(?: [A-Z][\w,/]*)?) ", page, re.MULTILINE)
            found[re.match(r"[a-z]+( [a-z]+)?", page)[0]] = flags
    return found


class Flags(Case):
    def test_every_command_takes_its_flags(self):
        for command, flags in json.loads((RELEASE / "flags.json").read_text()).items():
            words = [VALUES.get(word, word) for flag in flags for word in flag.split()]
            # Flags are read in order, and nothing is done until all have been.
            self.assert_fails([*command.split(), *words, "--the-end"], "no flag --the-end",
                              status=2, cwd=self.folder)

    def test_every_choice_gets_as_far_as_the_missing_file(self):
        for command, names in CHOICES.items():
            for name in names.split():
                self.assert_fails([*command.split(), name], "No such file", cwd=self.folder)

    def test_the_other_spellings(self):
        self.assertRegex(thalweg("--version").stdout, r"^thalweg \d+\.\d+\.\d+\n$")
        thalweg("generate", "fan", "--seed=1", "--output", self.folder / "fan.txt")
        self.assertTrue((self.folder / "fan.txt").exists())


# Run in order. What each prints, and each table or JSON file that it writes, has its keys kept.
BAKING = "--rivers rivers.geojson --sea sea.geojson --size 20km --resolution 64 --backend cpu"
GLEN = "--dem glen.raw --cells 21x40 --size 800 --height-range 0,65535"
PART = "--xy --around 0,-280 --radius 40m"
SCRIPT = [
    f"bake {BAKING} --center 47,75 --lakes lakes.geojson --towns towns.geojson "
    "--roads roads.geojson --ground ground.tif -o valley",
    f"bake {BAKING} --center 47,75 --dem slope.tif -o draped",
    "bake --rivers plain.geojson --center 47,75 --size 20km --resolution 64 --width 90 -o plain",
    "bake --sample bangkok --size 60km --center 13.6,100.5 --resolution 64 -o bangkok",
    f"world {BAKING} -o world",
    f"trace {GLEN} --sea-level 2 --stream-area 0 --step 20 -o glen",
    "generate island --print-recipe",
    "generate island --seed 1 --recipe recipe.json -o island",
    "generate paths --seed 1 --sources 5 --resolution 64 -o paths",
    "generate drainage --seed 1 --window 0,0,2048 --level 1 -o drainage",
    "generate arroyo --seed 1 --flood -o arroyo.thalweg",
    "generate fan --seed 1 -o fan.thalweg",
    "generate braided --seed 1 -o braided.thalweg",
    "generate fan --seed 1 -o fan.tmj",
    *(f"info {name}" for name in ("valley", "glen", "world")),
    *(f"query {what}{form}" for form in ("", " > csv") for what in (
        "valley 47,75 47,75.05 0,0", "glen --xy 0,200 30,-20 150,0", "world 46.97,75",
        "valley --points points.csv")),
    "query valley --points bad.csv",
    *(f"sight glen --xy --landmark 0,0 --height 50 100,200{form}" for form in ("", " > csv")),
    *(f"place {where} --radius 300 -o things.{form}" for form in ("csv", "geojson")
      for where in ("valley --around 47,75.008", "glen --xy --around 0,200")),
    *(f"export valley --to {form} -o {form}" for form in (
        "godot", "unity", "unreal", "geotiff", "exr", "png16", "png8", "mask", "flow")),
    *(f"export {area} --to {form} -o {form}.json" for form in ("geojson", "banks", "waterways")
      for area in ("valley", "glen")),
    f"bake --waterways waterways.json {GLEN} -o edited",
    *(f"export glen --to {form} {PART} -o glen-{form}" for form in ("godot", "unity", "unreal")),
    f"export glen --to gltf {PART} -o glen.gltf",
    f"export glen --to heightmap {PART} -o heights.png",
    "shot valley --at 47,75 --altitude 5km --pixels 32x32 -o shot.png",
    "fly valley --benchmark --seconds 0.1 --pixels 32x32 --quality low",
    "survey valley --sample 1 -o survey",
    "survey glen --sample 1 -o glen-survey",
]


def write_inputs(folder):
    valley.bake_words(folder, 64)
    valley.write_slope(folder / "slope.tif")
    glen.heights().astype("<u2").tofile(folder / "glen.raw")
    (folder / "recipe.json").write_text(SMALL_ISLAND)
    (folder / "points.csv").write_text("name,lat,lon\nbridge,47,75\n")
    (folder / "bad.csv").write_text("lat,lon\nnorth,75\n")
    (folder / "plain.geojson").write_text(json.dumps(valley.line([(0, 9000), (0, 0)], name="a")))


def json_keys(value, path=""):
    """Such as `.mouths[].reach:number`."""
    if isinstance(value, dict):
        return {key for name in value for key in json_keys(value[name], f"{path}.{name}")} | {path}
    if isinstance(value, list):
        return {key for item in value for key in json_keys(item, f"{path}[]")} | {path}
    kind = {bool: ":bool", str: ":string", int: ":number", float: ":number"}.get(type(value), "")
    return {path, path + kind}


def keys_of(text, is_csv):
    """A column's key has its place in it, since scripts cut by that."""
    if is_csv:
        return {f"{i}:{name}" for i, name in enumerate(next(csv.reader(text.splitlines())), 1)}
    documents = [text] if text.startswith("{\n") or "[\n" in text else text.splitlines()
    return {key for document in documents for key in json_keys(json.loads(document))}


def keys_given(folder):
    """The keys of each line of SCRIPT."""
    def tables():
        return {(path, path.stat().st_mtime_ns) for path in folder.rglob("*")
                if path.suffix in (".json", ".geojson", ".tmj", ".gltf", ".csv")}

    write_inputs(folder)
    given = {}
    for line in SCRIPT:
        command, is_csv, _ = line.partition(" > csv")
        before = tables()
        result = thalweg(*shlex.split(command), *([] if is_csv else ["--json"]), cwd=folder,
                         status=1 if "bad.csv" in line else 0)
        given[line] = keys_of(result.stdout, is_csv)
        for path, _ in tables() - before:
            keys = keys_of(path.read_text(), path.suffix == ".csv")
            given[line] |= {f"{path.relative_to(folder)}#{key}" for key in keys}
    return given


class Keys(Case):
    def test_every_json_key_and_csv_column_is_still_given(self):
        given = keys_given(self.folder)
        for line, keys in json.loads((RELEASE / "keys.json").read_text()).items():
            with self.subTest(line):
                self.assertEqual(set(keys) - given[line], set())


def leaves(keys):
    """Those that no other implies."""
    return sorted(key for key in keys
                  if not any(other.startswith((f"{key}.", f"{key}[", f"{key}:")) for other in keys))


def keep_release():
    folder = KEPT / thalweg("--version").stdout.split()[1]
    if (folder / "keys.json").exists():
        sys.exit(f"{folder} is kept already")
    with tempfile.TemporaryDirectory() as work:
        keys = {line: leaves(found) for line, found in keys_given(Path(work)).items()}
    folder.mkdir(exist_ok=True)
    for name, table in ("flags.json", flags_in_help()), ("keys.json", keys):
        rows = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
        (folder / name).write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    keep_release()
