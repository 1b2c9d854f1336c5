"""libthalweg, built for 32-bit x86, passes its own tests and answers as the 64-bit build does.

Its compiler's warnings are errors, since a size that is cut or changes its sign shows there first.
`./run test` unpacks the 32-bit zstd and cmocka into build/i386."""

import platform
import subprocess
import unittest

import numpy as np

import valley
from installed import BUILD, run
from support import ROOT, SANITIZED, Case, thalweg

KEPT = ROOT / "tests" / "kept"
LIBRARIES = ROOT / "build/i386/usr/lib/i386-linux-gnu"
FLAGS = ["-m32", "-O1", "-fsanitize=signed-integer-overflow,shift,float-cast-overflow",
         "-fsanitize-undefined-trap-on-error"]

# The other unit tests bake their areas, and the baker's libraries are not at hand in 32 bits.
UNIT_TESTS = ["base", "checker", "flood", "geometry", "outputs", "topology", "write_faults"]


@unittest.skipIf(SANITIZED, "it builds its own library, so once is enough")
@unittest.skipIf(platform.machine() != "x86_64", "this processor can't run x86 programs")
class ThirtyTwoBits(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        run("cmake", "-G", "Ninja", "-S", ROOT, "-B", BUILD / "i386", "-DTHALWEG_RUNTIME_ONLY=ON",
            "-DTHALWEG_WERROR=ON", "-DCMAKE_BUILD_TYPE=None", f"-DCMAKE_C_FLAGS={' '.join(FLAGS)}",
            f"-DTW_ZSTD_LIBRARY={LIBRARIES}/libzstd.a")
        run("cmake", "--build", BUILD / "i386", "--parallel", 2, "--target", "thalweg_static")
        cls.narrow = cls.compile("narrow", ROOT / "tests/tour/tour.c")
        cls.wide = cls.shared_folder / "wide"
        run("gcc", f"-I{ROOT}/include", ROOT / "tests/tour/tour.c", BUILD / "libthalweg.a",
            "-lzstd", "-lm", "-o", cls.wide)

    @classmethod
    def compile(cls, name, *words):
        run("gcc", "-m32", "-msse2", "-mfpmath=sse", "-D_GNU_SOURCE", "-D_FILE_OFFSET_BITS=64",
            *(f"-I{ROOT / folder}" for folder in ("include", "src", "tests")), *words,
            BUILD / "i386/libthalweg.a", LIBRARIES / "libzstd.a", "-lm", f"-Wl,-rpath,{LIBRARIES}",
            "-o", cls.shared_folder / name)
        return cls.shared_folder / name

    def assert_alike(self, path, *topics):
        for topic in topics:
            with self.subTest(topic):
                narrow, wide = (np.frombuffer(subprocess.check_output([program, topic, path]))
                                for program in (self.narrow, self.wide))
                self.assertGreater(len(np.unique(wide)), 5)
                # The two C libraries round some sines differently, which a float can show.
                np.testing.assert_allclose(narrow, wide, rtol=2e-7, atol=1e-6)

    def test_it_is_32_bit(self):
        self.assertEqual(self.narrow.read_bytes()[:5], b"\x7fELF\x01")

    def test_flat_areas(self):
        thalweg(*valley.bake_words(self.folder, 200), "-o", self.folder / "valley")
        for path in self.folder / "valley", KEPT / "version1.thalweg":
            self.assert_alike(path, "ask", "list", "textures", "place", "scenery")

    def test_areas_with_heights(self):
        thalweg("generate", "drainage", "--seed", 1, "--window", "0,0,256", "-o", self.folder / "a")
        for path in self.folder / "a", KEPT / "traced/glen.thalweg":
            self.assert_alike(path, "ask", "list", "textures", "place", "scenery", "walk", "meshes")

    def test_a_world(self):
        self.assert_alike(KEPT / "world1", "world")

    def test_the_released_game(self):
        run(self.compile("game", KEPT / "0.1.0/game.c"), KEPT / "version1.thalweg",
            KEPT / "traced/glen.thalweg", KEPT / "world1")

    def test_the_unit_tests_that_need_no_baker(self):
        support = [ROOT / f"tests/support/{name}.c"
                   for name in ("testing", "networks", "estuary")]
        for name in UNIT_TESTS:
            run(self.compile(name, ROOT / f"tests/unit/test_{name}.c", *support,
                             LIBRARIES / "libcmocka.so.0"))
