"""A failure never harms an existing file, and leaves nothing behind."""

import os
import resource
import signal
import subprocess
import zipfile

import glen
from made import MadeCase, Reach, box
from support import ROOT, THALWEG, Case, thalweg


def limit_files_to(size):
    """A disk that fills after so many bytes."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def heed_signals():
    """A job that was started in the background, or by nohup, passes on that they are ignored."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


class Output(MadeCase):
    def setUp(self):
        super().setUp()
        self.source = self.rivers([Reach(1, [(0, 9e3), (3e3, -9e3)])])
        self.sea = self.polygons([box(-90e3, -90e3, 90e3, -10e3)])
        self.command = ["bake", "--rivers", self.source, "--sea", self.sea, "--center", "47,75",
                        "--size", "30km", "--resolution", 512, "--backend", "cpu"]
        self.area = self.folder / "old.thalweg"
        thalweg(*self.command, "-o", self.area)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def assert_harmless(self, words, *mentions, **options):
        before = self.contents()
        self.assert_fails(words, *mentions, **options)
        self.assertTrue(self.contents() == before)

    def test_a_disk_that_fills_at_any_point(self):
        target = self.folder / "target"
        for words in ([*self.command, "-o", target],
                      [*self.command, "-o", "/dev/null", "--preview", target],
                      ["export", self.area, "--to", "geotiff", "-o", target],
                      ["export", self.area, "--to", "geojson", "-o", target]):
            thalweg(*words)
            size = target.stat().st_size
            target.write_text("precious")
            for room in 0, 100, size // 2, size - 1:
                self.assert_harmless(words, target, "can't write it: File too large",
                                     preexec_fn=limit_files_to(room))

    def test_an_output_that_is_an_input(self):
        (self.folder / "link").symlink_to(self.source)
        os.link(self.sea, self.folder / "twin")
        for name in (self.source, self.source.with_suffix(".dbf"), self.sea.with_suffix(".shx"),
                     f"./{self.source.name}", "link", "twin"):
            for flags in ["-o", name], ["-o", "new", "--preview", name]:
                self.assert_harmless([*self.command, *flags], "would destroy", status=2,
                                     cwd=self.folder)
        self.assert_harmless(["export", self.area, "--to", "geojson", "-o", self.area],
                             "would destroy", status=2)

    def test_the_built_in_sample_is_not_a_file_of_that_name(self):
        for _ in range(2):
            thalweg("bake", "--sample", "bangkok", "--resolution", 64, "-o", "sample",
                    cwd=self.folder)

    def test_a_preview_that_is_the_area(self):
        for name in "old.thalweg", "new.thalweg":
            self.assert_harmless([*self.command, "-o", name, "--preview", f"./{name}"],
                                 "would destroy", status=2, cwd=self.folder)

    def test_a_place_that_cannot_be_written(self):
        for path in self.folder / "absent" / "a", self.folder:
            self.assert_harmless([*self.command, "-o", path], path, "can't write it")
            self.assert_harmless([*self.command, "--smooth", 0, "-o", self.area, "--preview", path],
                                 path, "can't write it")

    def test_a_result_that_cannot_be_printed_is_a_failure(self):
        with open(self.folder / "results", "w") as results:
            self.assert_fails(["info", self.area], "can't write the results", stdout=results,
                              preexec_fn=limit_files_to(0))

    def start(self, *flags, **options):
        return self.enterContext(subprocess.Popen([THALWEG, *map(str, [*self.command, *flags])],
                                                  **options))

    def test_ctrl_c_or_a_kill_after_the_threads_have_started(self):
        """The preview goes to a pipe that is too small for it, where the bake waits."""
        before = self.contents()
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL:
            bake = self.start("--smooth", 0, "--threads", 3, "-o", self.area, "--preview",
                              "/dev/stdout", stdout=subprocess.PIPE, pipesize=4096, bufsize=0,
                              preexec_fn=heed_signals)
            bake.stdout.read(1)
            bake.send_signal(number)
            self.assertEqual(bake.wait(), -number)
            self.assertTrue(self.contents() == before)

    def test_a_closed_pipe_ends_it_quietly_with_the_area_whole(self):
        before = self.contents()
        reader, writer = os.pipe()
        os.close(reader)
        with open(writer, "wb") as closed:
            for words in ([*self.command, "-o", self.folder / "new"], ["info", self.area],
                          ["export", self.area, "--to", "geojson", "-o", "/dev/stdout"]):
                self.assertEqual(thalweg(*words, stdout=closed, status=-signal.SIGPIPE).stderr, "")
        self.assertTrue(self.contents() == before | {"new": before[self.area.name]})

    def test_bakes_to_one_path_leave_one_of_them_whole(self):
        thalweg(*self.command, "--smooth", 0, "-o", self.folder / "other")
        before = self.contents()
        bakes = [self.start("--smooth", smooth, "-o", self.folder / "both",
                            stdout=subprocess.DEVNULL) for smooth in (0, 460, 0, 460)]
        self.assertEqual([bake.wait() for bake in bakes], [0] * 4)
        after = self.contents()
        self.assertTrue(after.pop("both") in (before["other"], before[self.area.name]))
        self.assertTrue(after == before)

    def test_a_disk_that_fills_while_a_zip_is_unpacked(self):
        archive = self.folder / "lakes.zip"
        with zipfile.ZipFile(archive, "w") as members:
            members.write(self.sea, "lakes.shp")
        words = [*self.command, "--lakes", archive, "-o"]
        for room in 0, self.sea.stat().st_size - 1:
            self.assert_harmless([*words, self.area], "lakes.zip", "Set TMPDIR",
                                 env=os.environ | {"TMPDIR": str(self.folder)},
                                 preexec_fn=limit_files_to(room))
        self.assert_harmless([*words, archive], "would destroy", status=2)

    def test_success_replaces_the_file_and_keeps_its_mode_and_its_links(self):
        self.area.chmod(0o640)
        link = self.folder / "link"
        link.symlink_to(self.area.name)
        before = self.contents()
        thalweg(*self.command, "--smooth", 0, "-o", link)
        self.assertEqual(set(self.contents()), set(before))
        self.assertNotEqual(self.area.read_bytes(), before[self.area.name])
        self.assertEqual((link.is_symlink(), self.area.stat().st_mode & 0o777), (True, 0o640))


class BeforeTheWork(Case):
    def test_an_unwritable_output_is_noticed_before_any_input_is_read(self):
        (self.folder / "file").write_text("mine")
        bake = "bake --rivers none.shp --center 0,0"
        commands = [f"{bake} -o", f"{bake} -o a --preview", "bake --waterways none -o",
                    "world --rivers none.shp -o", "trace --dem none -o",
                    "trace --dem none -o a --preview", "trace --dem none -o a --save-grids",
                    "generate island --recipe none -o", "generate paths --dem none -o",
                    "generate drainage --rain 99 -o", "generate fan --erode 99999 -o",
                    "export none --to geotiff -o", "export none --to godot -o", "shot none -o",
                    "shot none -o a --mask", "survey none -o", "place none --around 0,0 -o"]
        for command in commands:
            # Not even root can write in /proc.
            for path in "absent/a.csv", "file/a.csv", "/proc/a.csv", "a" * 300:
                self.assert_fails([*command.split(), path], "can't", path, cwd=self.folder)
        for command in "world --rivers none.shp -o", "survey none -o":
            for path in "file", "file/", "/proc":
                self.assert_fails([*command.split(), path], "can't", path, cwd=self.folder)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["file"])

    def test_the_check_leaves_a_named_pipe_unopened(self):
        os.mkfifo(self.folder / "pipe.txt")
        with subprocess.Popen(["cat", self.folder / "pipe.txt"], stdout=subprocess.PIPE) as cat:
            thalweg("generate", "fan", "-o", self.folder / "pipe.txt", timeout=60)
            self.assertEqual(cat.stdout.read().count(b"\n"), 64)

    def test_a_file_may_go_into_the_folder_that_the_command_makes(self):
        thalweg(*self.trace_words(), "--save-grids", "new", "-o", "new/a", cwd=self.folder)

    def trace_words(self):
        glen.heights().astype("<u2").tofile(self.folder / "glen.raw")
        return "trace --dem glen.raw --cells 21x40 --size 800 --height-range 0,65535".split()

    def test_only_our_own_files_are_replaced_under_names_that_we_chose(self):
        area = ROOT / "tests/kept/version1.thalweg"
        for words, names in [
                (["survey", area, "--sample", 1, "-o", "."], ["index.html", "survey.json"]),
                ([*self.trace_words(), "-o", "a", "--save-grids", "."],
                 ["filled.tif", "catchment.tif"]),
                (["export", area, "--to", "geotiff", "-o", "water"], ["water.json"])]:
            for name in names:
                (self.folder / name).write_text("mine")
                before = set(self.folder.iterdir())
                self.assert_fails(words, name, "would destroy", status=2, cwd=self.folder)
                self.assertEqual(set(self.folder.iterdir()), before)
                self.assertEqual((self.folder / name).read_text(), "mine")
                (self.folder / name).unlink()
            for _ in range(2):
                thalweg(*words, cwd=self.folder)
