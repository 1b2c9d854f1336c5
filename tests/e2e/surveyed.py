"""Rivers as a survey or a mapper draws them: in metres, with none of HydroRIVERS' columns."""

import numpy as np

from made import box
from saved import SavedCase, collection, feature

SOUTH = box(-9e4, -9e4, 9e4, -10e3)


def meander(start, end, swing=150, wavelength=900, spacing=20):
    """A sine wave along a straight line, which begins and ends on it."""
    start, span = np.array(start, float), np.subtract(end, start)
    length = np.hypot(*span)
    t = np.linspace(0, 1, int(length / spacing))[:, None]
    aside = np.sin(2 * np.pi * round(length / wavelength) * t)
    return start + t * span + swing * aside * (-span[1], span[0]) / length


def ends(area):
    return sorted(reach["end"] for reach in area.reaches().values())


class SurveyedCase(SavedCase):
    def drawn(self, lines):
        """Each is a line, or a line and its properties."""
        pairs = [line if isinstance(line, tuple) else (line, {}) for line in lines]
        return self.write(collection([
            feature("LineString", self.frame.degrees(line).tolist(), {"n": i, **properties})
            for i, (line, properties) in enumerate(pairs)]))

    def surveyed(self, lines, *flags):
        return self.baked(self.drawn(lines), "--width", 60, *flags)

    def by_the_sea(self, lines, *flags):
        return self.surveyed(lines, "--sea", self.polygons([SOUTH]), *flags)
