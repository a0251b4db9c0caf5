"""Triangle meshes, each about one unit across and centred on the origin."""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Shape:
    positions: Floats
    normals: Floats
    triangles: NDArray[np.int64]


def normalized(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def cube() -> Shape:
    right = np.array([[1, -1, -1], [1, 1, -1], [1, 1, 1], [1, -1, 1]]) / 2
    left = right * [-1, -1, 1]
    faces = np.array([np.roll(face, axis, axis=1) for axis in range(3) for face in (right, left)])
    normals = normalized(faces.mean(axis=1)).repeat(4, axis=0)
    triangles = np.arange(24).reshape(6, 4)[:, [0, 1, 2, 0, 2, 3]]
    return Shape(faces.reshape(-1, 3), normals, triangles.reshape(-1, 3))


def sphere(rings: int) -> Shape:
    """It has 4 * rings**2 triangles."""
    angles = np.pi * np.arange(2 * rings + 1) / rings
    polar, azimuth = np.meshgrid(angles[: rings + 1], angles, indexing="ij")
    width = np.sin(polar)
    normals = np.stack([width * np.cos(azimuth), np.cos(polar), width * np.sin(azimuth)], axis=-1).reshape(-1, 3)
    below = len(angles)
    corners = np.arange(polar.size).reshape(polar.shape)[:-1, :-1].reshape(-1, 1)
    triangles = corners + np.array([0, 1, below, 1, below + 1, below])
    return Shape(normals / 2, normals, triangles.reshape(-1, 3))


def bumpy_sphere(triangles: int) -> Shape:
    height, frequency = 0.02, 24
    smooth = sphere(round(sqrt(triangles / 4)))
    outward = smooth.normals
    waves = np.sin(frequency * outward)
    radius = 1 + height * waves.prod(axis=1, keepdims=True)
    gradient = height * frequency * np.cos(frequency * outward) * np.roll(waves, 1, axis=1) * np.roll(waves, 2, axis=1)
    slope = gradient - outward * (gradient * outward).sum(axis=1, keepdims=True)
    return Shape(smooth.positions * radius, normalized(outward - slope / radius), smooth.triangles)
