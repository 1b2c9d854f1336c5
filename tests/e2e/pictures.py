"""Taking shots and surveys, and finding the ground that each pixel shows."""

import json

import numpy as np
from osgeo import gdal

from support import thalweg

EARTH_RADIUS_M = 6371e3


def read_picture(path):
    """Rows of pixels, top first; each is (red, green, blue), or one number if it is grey."""
    pixels = gdal.Open(str(path)).ReadAsArray().astype(int)
    return np.moveaxis(pixels, 0, 2) if pixels.ndim == 3 else pixels


class Shot:
    """A cloudless picture: its `color`, and the share of each pixel that is `water`."""

    def __init__(self, area, xy, altitude, *flags, heading=0, pitch=-90, pixels=(192, 128)):
        self.xy, self.altitude, self.heading, self.pitch = xy, altitude, heading, pitch
        color, mask = area.path.with_suffix(".png"), area.path.with_suffix(".mask.png")
        thalweg("shot", area.path, "--xy", f"{xy[0]},{xy[1]}", "--altitude", altitude, "--heading",
                heading, "--pitch", pitch, "--pixels", "{}x{}".format(*pixels), "--clouds", 0,
                "-o", color, "--mask", mask, *flags)
        self.color, self.water = read_picture(color), read_picture(mask) / 255

    def rays(self):
        """East, north and up through the middle of each pixel. The view is 2 atan(1/2) high."""
        rows, columns = self.water.shape
        right, up = np.meshgrid((np.arange(columns) + 0.5 - columns / 2) / rows,
                                (rows / 2 - 0.5 - np.arange(rows)) / rows)
        heading, pitch = np.radians([self.heading, self.pitch])
        ahead = np.cos(pitch) - up * np.sin(pitch)
        return (ahead * np.sin(heading) + right * np.cos(heading),
                ahead * np.cos(heading) - right * np.sin(heading),
                np.sin(pitch) + up * np.cos(pitch))

    def ground(self):
        """Where each ray meets ground that drops by d² / 2R. No pixel may show the sky."""
        east, north, up = self.rays()
        bend = (east**2 + north**2) / (2 * EARTH_RADIUS_M)
        reach = 2 * self.altitude / (np.sqrt(up**2 - 4 * bend * self.altitude) - up)
        return np.stack([east * reach, north * reach], axis=2) + self.xy


def survey(area, folder, *flags, status=0):
    return json.loads(thalweg("survey", area.path, "-o", folder, "--json", *flags,
                              status=status).stdout)


def assert_sound_survey(case, area):
    """There is a wet site for each mouth, and for each reach of the area that two others join."""
    report = survey(area, case.folder / "survey")
    sites = report["sites"]
    case.assertEqual(report["dry_runs"], 0)
    case.assertGreater(min(site["walked_m"] for site in sites), 100)
    mouths = np.array([site["xy"] for site in sites if site["kind"] == "mouth"])
    for mouth in area.report["mouths"]:
        at = area.frame.metres([mouth["at"][::-1]])
        if mouth["extended_m"] > 0:
            case.assertLess(np.hypot(*(mouths - at).T).min(), 2 * mouth["extended_m"] + 1000, mouth)
    case.assertGreaterEqual(len(mouths), len(area.report["mouths"]))
    case.assertLessEqual(confluences(area),
                         {site["reach"] for site in sites if site["kind"] == "confluence"})
    return report


def confluences(area):
    reaches = area.reaches()
    ends = np.array([reach["line"][-1] for reach in reaches.values()])
    return {number for number, reach in reaches.items()
            if np.sum(np.hypot(*(ends - reach["line"][0]).T) < 0.1) > 1
            and abs(reach["line"][0]).max() < area.report["size_m"] / 2}
