"""A peer: exact distances with numpy, in a window round each segment."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

import peer_job
from peer_job import CLAMP_STEPS, RESOLUTION, SHAPE, SIZE_M, STEPS_PER_M, TEXEL_M, Field

CENTRES_M = ((np.arange(RESOLUTION) + 0.5) * TEXEL_M - SIZE_M / 2).astype(np.float32)


def span(a: float, b: float, reach_m: float) -> slice:
    return slice(*CENTRES_M.searchsorted(np.array([min(a, b) - reach_m, max(a, b) + reach_m], "f")))


def draw_segment(field: Field, a: Sequence[float], b: Sequence[float], half_m: float) -> None:
    ax, ay, bx, by = a[0], -a[1], b[0], -b[1]  # rows run south
    reach_m = half_m + CLAMP_STEPS / STEPS_PER_M
    rows, columns = span(ay, by, reach_m), span(ax, bx, reach_m)
    window = field[rows, columns]
    length = ((bx - ax) ** 2 + (by - ay) ** 2) ** 0.5
    if window.size == 0 or length == 0:
        return
    dx, dy = (bx - ax) / length, (by - ay) / length
    x, y = CENTRES_M[columns] - ax, CENTRES_M[rows, None] - ay
    along, aside = x * dx + y * dy, y * dx - x * dy
    along -= along.clip(0, length)
    steps = (np.sqrt(along * along + aside * aside) - half_m) * STEPS_PER_M
    np.minimum(window, np.rint(steps), out=window, casting="unsafe")


def make_field(job: peer_job.Job) -> Field:
    field = np.full(SHAPE, CLAMP_STEPS, np.int16)
    for ring in peer_job.rings(job.land):
        for a, b in pairwise(ring.tolist()):
            draw_segment(field, a, b, 0)
    sea = peer_job.rasterise(1, [(0, [job.land])])
    np.negative(field, out=field, where=sea.view(bool))
    for lines, half_m in job.rivers:
        for line in peer_job.parts(lines):
            for a, b in pairwise(line.GetPoints()):
                draw_segment(field, a, b, half_m)
    return field


if __name__ == "__main__":
    peer_job.main(make_field)
