"""Scenes of one object."""

from pathlib import Path

import numpy as np
from PIL import Image

from harness.shapes import bumpy_sphere, cube, sphere
from harness.stage import Stage


def one_cube(seed: int) -> Stage:
    stage = Stage("cube", seed)
    stage.node(mesh=stage.painted(stage.primitive(cube())))
    return stage


def dense_ball(triangles: int, seed: int) -> Stage:
    """It reaches from the top of the view to the bottom, so no triangle is out of view."""
    stage = Stage(f"ball-{triangles}", seed)
    stage.node(mesh=stage.painted(stage.primitive(bumpy_sphere(triangles))))
    stage.sun(yaw=35, pitch=-35)
    stage.camera((0, 0, 1.07), yaw=0, pitch=0, far=10)
    return stage


def write_textured_ball(folder: Path, name: str, rings: int) -> Path:
    """A ball with its own texture, which decodes to enough bytes that a leak of it shows."""
    stage = Stage(name, seed=0)
    texels = np.frombuffer(stage.random.randbytes(16 * 16 * 3), np.uint8).reshape(16, 16, 3)
    Image.fromarray(texels).resize((512, 512)).save(folder / f"{name}.png")
    texture = stage.append("textures", source=stage.append("images", uri=f"{name}.png"))
    shape = sphere(rings)
    primitive = stage.primitive(shape, TEXCOORD_0=stage.accessor(shape.positions[:, :2] + 0.5))
    material = {"baseColorTexture": {"index": texture}, "metallicFactor": 0.0}
    stage.node(mesh=stage.mesh(primitive, pbrMetallicRoughness=material))
    return stage.write(folder)
