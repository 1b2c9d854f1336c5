"""The centre lines of a baked area, read from its file, and what they should be like."""

import numpy as np

from measure import POINT, RING, length, nearest_on_segments, read_section, turns_degrees

REACH = np.dtype([("id", "<i8"), ("first", "<u4"), ("count", "<u4"), ("width", "<f4"),
                  ("discharge", "<f4"), ("end", "<u4"), ("in_area", "<u4")])
LINK = np.dtype([("from", "<u4"), ("to", "<u4")])
ENDS = "join", "sea", "lake", "sink", "edge", "stranded"


def length_of(line):
    return length(np.diff(line, axis=0)).sum()


class Lines:
    def __init__(self, area):
        self.area = area
        self.points = read_section(area.path, b"PNTS", POINT)
        self.reaches = read_section(area.path, b"RCHS", REACH)
        self.links = read_section(area.path, b"LINK", LINK)

    def below(self, index):
        """The reach that another flows into, and of a split the largest; or None."""
        arms = self.links["to"][self.links["from"] == index]
        return arms[np.argmax(self.reaches["discharge"][arms])] if len(arms) else None

    def course(self, reach_id):
        """The reaches from the head of one down to the river's end."""
        pieces = np.flatnonzero(self.reaches["id"] == reach_id)
        fed = self.links["to"][np.isin(self.links["from"], pieces)]
        course = [np.setdiff1d(pieces, fed)[0]]
        while (below := self.below(course[-1])) is not None:
            course.append(below)
        return self.reaches[course]

    def along(self, reaches):
        """The points of reaches that follow one another."""
        return np.concatenate([self.points[r["first"] + (i > 0):r["first"] + r["count"]]
                               for i, r in enumerate(reaches)])

    def river(self, *ids):
        """The points of the reaches with these ids, from the first on down."""
        course = self.course(ids[0])
        return self.along(course[np.isin(course["id"], ids)])

    def edges(self):
        """The starts and ends of the shores' edges."""
        corners = read_section(self.area.path, b"SHPT", np.dtype([("at", "<f8", 2)]))["at"]
        rings = read_section(self.area.path, b"SHRG", RING)
        edges = np.setdiff1d(np.arange(len(corners)), rings["first"] + rings["count"] - 1)
        return corners[edges], corners[edges + 1]

    def to_shores(self, points):
        """From each point to the nearest shore, by brute force."""
        return nearest_on_segments(points, *self.edges())[0].min(axis=1)

    def in_shores(self, points):
        """Whether each lies inside the shores, by the edges that cross its row to the east."""
        a, b = self.edges()
        inside = []
        for x, y in points:
            crossing = (a[:, 1] > y) != (b[:, 1] > y)
            p, q = a[crossing], b[crossing]
            at_x = p[:, 0] + (y - p[:, 1]) / (q[:, 1] - p[:, 1]) * (q[:, 0] - p[:, 0])
            inside.append((at_x > x).sum() % 2 == 1)
        return np.array(inside)


def assert_no_step(case, points, most_turn=20, most_flare=0.15):
    """A line has no corner, and no bank of its ribbon leaves its heading by more than a slope."""
    steps = length(np.diff(points["at"], axis=0))
    points = points[np.append(True, steps > points["width"][1:] / 20)]
    case.assertLess(turns_degrees(points["at"]).max(), most_turn)
    flare = np.abs(np.diff(points["width"])) / 2 / length(np.diff(points["at"], axis=0))
    case.assertLess(flare.max(), most_flare)
