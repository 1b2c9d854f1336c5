"""A peer: GDAL rasterises the water, and OpenCV's precise distance transform runs on each side."""

import cv2
import numpy as np
from numpy.typing import NDArray

import peer_job
from peer_job import CLAMP_STEPS, STEPS_PER_M, TEXEL_M, Field


def steps_inside(mask: NDArray[np.uint8]) -> Field:
    """The bank lies half a texel short of the first texel beyond it."""
    texels = cv2.distanceTransform(mask, cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    scale = TEXEL_M * STEPS_PER_M
    np.clip(texels, 0.5, CLAMP_STEPS / scale + 0.5, out=texels)
    steps: Field = cv2.addWeighted(texels, scale, texels, 0, -scale / 2, dtype=cv2.CV_16S)
    return steps


def make_field(job: peer_job.Job) -> Field:
    rivers = [line.Buffer(half_m, 8) for line, half_m in job.rivers]
    water = peer_job.rasterise(1, [(0, [job.land]), (1, rivers)])
    field = steps_inside(water ^ np.uint8(1))
    field -= steps_inside(water)
    return field


if __name__ == "__main__":
    peer_job.main(make_field)
