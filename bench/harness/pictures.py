"""Distances between two pictures, over all their 8-bit pixels."""

from math import inf, log10
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def psnr_db(first: Path, second: Path) -> float:
    mean_square = float(np.square(_channels(first) - _channels(second)).mean())
    return 10 * log10(255**2 / mean_square) if mean_square else inf


def coarse_difference(first: Path, second: Path) -> float:
    """The mean difference, out of 255, between 8x8 blocks. These hide the aliasing of textures with no mipmaps."""
    return float(np.abs(_channels(first, block=8) - _channels(second, block=8)).mean())


def _channels(file: Path, block: int = 1) -> NDArray[np.float64]:
    with Image.open(file) as picture:
        return np.array(picture.convert("RGB").reduce(block), dtype=np.float64)
