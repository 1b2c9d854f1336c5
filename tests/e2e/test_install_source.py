"""Building from the source, as a game does: inside its own build, or libthalweg alone."""

import json
import re
import shlex

from installed import ANSWERS, GAMES, Prefix, cmake_build, files_under, run
from support import ROOT, Case, thalweg

PARENT = """
cmake_minimum_required(VERSION 3.25)
project(game CXX)

function(write_variables file)
  get_cmake_property(names VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(ARG|file$)")
  foreach(name IN LISTS names)
    file(APPEND "${PROJECT_BINARY_DIR}/${file}" "${name}=${${name}}\\n")
  endforeach()
endfunction()

include(FetchContent)
FetchContent_Declare(thalweg GIT_REPOSITORY "${URL}" GIT_TAG main)
write_variables(before)
FetchContent_MakeAvailable(thalweg)
write_variables(after)

foreach(target thalweg thalweg_static bake bake_static)
  add_executable(game_${target} ${target}.cpp)
  target_link_libraries(game_${target} PRIVATE thalweg::${target})
endforeach()
add_custom_target(area ALL
  thalweg::program bake --sample bangkok --resolution 256 -o bangkok.thalweg)
"""


def repository(path):
    """The URL of a repository of the working tree as it is now, committed or not."""
    git = ["git", "--git-dir", path, "--work-tree", ROOT]
    run("git", "init", "--bare", "--initial-branch", "main", path)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "All")
    return path.as_uri()


class FetchContent(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        (cls.shared_folder / "CMakeLists.txt").write_text(PARENT)
        for target, source in GAMES.items():
            (cls.shared_folder / f"{target}.cpp").write_text(source)
        cls.build = cmake_build(cls.shared_folder, cls.shared_folder / "a build",
                                f"-DURL={repository(cls.shared_folder / 'thalweg.git')}",
                                "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")

    def variables(self, name):
        return dict(re.findall(r"^(\w+)=(.*)", (self.build / name).read_text(), re.MULTILINE))

    def test_it_bakes_and_answers_through_every_target(self):
        for target in GAMES:
            self.assertEqual(run(self.build / f"game_{target}", cwd=self.build), ANSWERS, target)

    def test_the_parent_keeps_its_settings(self):
        before, after = self.variables("before"), self.variables("after")
        self.assertEqual({name: after.get(name) for name in before}, before)
        settings = "CMAKE_(BUILD_TYPE|INSTALL_|PROJECT_VERSION|C_STANDARD$|POSITION)|CPACK|BUILD_"
        self.assertEqual([name for name in after.keys() - before if re.match(settings, name)], [])

    def test_the_parent_is_compiled_with_our_headers_and_no_other_flag(self):
        commands = json.loads((self.build / "compile_commands.json").read_text())
        [words] = [shlex.split(c["command"]) for c in commands if "bake_static.cpp" in c["file"]]
        self.assertEqual(words[1:words.index("-o")], [f"-I{self.build}/_deps/thalweg-src/include"])

    def test_the_parent_installs_nothing_of_ours(self):
        run("cmake", "--install", self.build, "--prefix", self.folder)
        self.assertEqual(files_under(self.folder), set())


class RuntimeOnly(Case):
    def test_it_needs_only_zstd_and_plants_trees(self):
        build = cmake_build(ROOT, self.folder / "build", "-DTHALWEG_RUNTIME_ONLY=ON")
        cache = (build / "CMakeCache.txt").read_text()
        self.assertEqual(set(re.findall(r"^(?!CMAKE_|_)(\w+):(?:FILE)?PATH=", cache, re.MULTILINE)),
                         {"TW_ZSTD_INCLUDE", "TW_ZSTD_LIBRARY"})

        run("cmake", "--install", build, "--prefix", self.folder / "prefix")
        prefix = Prefix(self.folder / "prefix")
        self.assertNotRegex(" ".join(files_under(prefix.path)), "bake|bin/")
        examples = cmake_build(ROOT / "examples", self.folder / "examples",
                               f"-DCMAKE_PREFIX_PATH={prefix.path}")
        thalweg("bake", "--sample", "bangkok", "--size", "30km", "--resolution", 512,
                "-o", self.folder / "area")
        trees = run(examples / "plant_trees", self.folder / "area")
        self.assertGreater(len(trees.splitlines()), 2800)
