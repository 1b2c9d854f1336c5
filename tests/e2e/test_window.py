"""`fly` in a real window under Xvfb, worked with xdotool; and with no window."""

import json
import os
import subprocess
import time

import numpy as np

from made import MadeCase, Reach
from pictures import read_picture
from support import THALWEG, thalweg

PATIENCE_S = 120
NO_DESKTOP = {name: value for name, value in os.environ.items()
              if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")}


class FlyCase(MadeCase):
    def setUp(self):
        super().setUp()
        river = Reach(1, [(0, 9000), (0, -9000)], endorheic=1)
        self.area = self.bake([river], "--no-sea", size="20km", resolution=256)

    def start(self, *words, **options):
        process = self.enterContext(subprocess.Popen(list(map(str, words)), text=True,
                                                     stdout=subprocess.PIPE, **options))
        self.addCleanup(process.terminate)
        return process

    def start_display(self, *flags):
        server = self.start("Xvfb", "-displayfd", 1, "-screen", 0, "800x600x24", "-nolisten", "tcp",
                            "-noreset", *flags, stderr=subprocess.DEVNULL)
        return {**NO_DESKTOP, "DISPLAY": f":{int(server.stdout.readline())}"}


class Window(FlyCase):
    def open(self, xy):
        self.desktop, self.screenshots = self.start_display(), 0
        self.viewer = self.start(THALWEG, "fly", self.area.path, "--xy", xy, "--altitude", 600,
                                 "--pitch", -60, "--pixels", "320x240", "--quality", "low",
                                 "--clouds", 0, "--json", env=self.desktop, cwd=self.folder)
        self.window = self.wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name",
                                                         "^Thalweg$").strip())
        self.xdotool("mousemove", "--window", self.window, 100, 100, "windowfocus", "--sync",
                     self.window)

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.desktop, text=True,
                              capture_output=True, timeout=PATIENCE_S).stdout

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := condition()):
            self.assertIsNone(self.viewer.poll(), "the viewer has ended")
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.05)
        return result

    def screenshot(self, *keys):
        """Presses keys. Once the picture is there, the viewer has seen all earlier input."""
        self.screenshots += 1
        path = self.folder / f"thalweg-{self.screenshots:03}.png"
        self.xdotool("key", *keys, "p")
        self.wait_for(path.exists)
        return read_picture(path)

    def hold(self, key):
        self.xdotool("keydown", key)
        self.screenshot()
        self.screenshot()
        self.xdotool("keyup", key)

    def close(self):
        self.xdotool("key", "Escape")
        output, _ = self.viewer.communicate(timeout=PATIENCE_S)
        self.assertEqual(self.viewer.returncode, 0)
        return json.loads(output)

    def test_keys_and_mouse_fly_the_craft(self):
        self.open("0,0")
        self.screenshot()
        self.hold("w")
        self.xdotool("click", 5, "mousedown", 1, "mousemove_relative", 100, 50, "mouseup", 1)
        self.screenshot("l")
        end = self.close()
        camera = end["camera"]
        self.assertGreater(camera["xy"][1], 0)
        self.assertEqual(camera["xy"][0], 0)
        self.assertGreater(camera["altitude_m"], 600)
        self.assertTrue(0 < camera["heading"] < 90 and camera["pitch"] < -60, camera)
        self.assertEqual(end["state"], "flying")  # over the river, it may not land
        self.assertEqual(len(end["screenshots"]), self.screenshots)

    def test_resizing_overlays_and_help(self):
        self.open("1000,0")
        self.assertEqual(self.screenshot().shape, (240, 320, 3))
        self.xdotool("windowsize", self.window, 400, 300)
        self.wait_for(lambda: self.screenshot().shape == (300, 400, 3))
        plain, field, mask = self.screenshot("Tab"), self.screenshot("f"), self.screenshot("m")
        self.assertGreater(abs(field - plain).mean(), 5)
        self.assertEqual(np.median(mask), 0)
        instruments = self.screenshot("Tab")
        self.assertGreater(abs(instruments - mask).mean(), 5)
        self.assertGreater(abs(self.screenshot("h") - instruments)[100:200].mean(), 5)
        self.screenshot("l")
        end = self.close()
        self.assertEqual(end["pixels"], [400, 300])
        self.assertIn(end["state"], ("landing", "landed"))

    def test_number_keys_go_to_the_named_views(self):
        for key, view in enumerate(["city", "plain", "mouth"], 1):
            shot = thalweg("shot", self.area.path, "--view", view, "--pixels", "16x16", "--json",
                           "-o", self.folder / "view.png")
            self.open("0,0")
            self.screenshot(key)
            self.assertEqual(self.close()["camera"], json.loads(shot.stdout)["camera"])
            (self.folder / "thalweg-001.png").unlink()


class NoWindow(FlyCase):
    def test_with_no_display_it_points_to_shot(self):
        self.assert_fails(["fly", self.area.path], "no display", "thalweg shot", env=NO_DESKTOP)

    def test_a_display_without_opengl_is_told_what_to_install(self):
        desktop = self.start_display("-extension", "GLX")
        self.assert_fails(["fly", self.area.path], "OpenGL 3.3", "apt install", env=desktop)

    def test_the_benchmark_reports_frames(self):
        report = json.loads(thalweg("fly", self.area.path, "--benchmark", "--seconds", 1,
                                    "--pixels", "320x180", "--json", env=NO_DESKTOP).stdout)
        self.assertEqual((report["window"], report["pixels"]), (False, [320, 180]))
        self.assertGreaterEqual(report["frames"], 4)  # a frame flies a quarter of a second at most
        self.assertTrue(0 < report["frame_ms"]["median"] <= report["frame_ms"]["worst"])
