"""A crowd of skinned figures that walk on the spot. Each has its own skin, joints and phase."""

from collections.abc import Iterator
from math import ceil, cos, hypot, radians, sin, sqrt, tau
from typing import NamedTuple

import numpy as np

from harness.gltf import SHORT, Json
from harness.shapes import Floats, Shape, cube, normalized, sphere
from harness.stage import ANIMATION_SECONDS, VERTICAL_FOV, Stage, Vector, facing

HEIGHT = 1.8
SPACING = 1.2
STRIDES = 4
KEYS_PER_STRIDE = 8
RINGS_PER_BONE = 7


class Bone(NamedTuple):
    name: str
    parent: str | None
    joint: Vector
    tip: Vector
    thickness: float
    swing_degrees: float


def _bones() -> Iterator[Bone]:
    yield Bone("hips", None, (0, 0.9, 0), (0, 1.05, 0), 0.32, 2)
    yield Bone("waist", "hips", (0, 1.05, 0), (0, 1.2, 0), 0.28, 3)
    yield Bone("chest", "waist", (0, 1.2, 0), (0, 1.46, 0), 0.34, 3)
    yield Bone("neck", "chest", (0, 1.46, 0), (0, 1.56, 0), 0.1, 4)
    yield Bone("head", "neck", (0, 1.56, 0), (0, 1.75, 0), 0.2, 6)
    for side, x in (("left", 1), ("right", -1)):
        yield Bone(f"{side} collar", "chest", (0.05 * x, 1.42, 0), (0.22 * x, 1.42, 0), 0.11, -3 * x)
        yield Bone(f"{side} arm", f"{side} collar", (0.22 * x, 1.42, 0), (0.26 * x, 1.14, 0), 0.11, -30 * x)
        yield Bone(f"{side} forearm", f"{side} arm", (0.26 * x, 1.14, 0), (0.28 * x, 0.9, 0), 0.09, -15 * x)
        yield Bone(f"{side} hand", f"{side} forearm", (0.28 * x, 0.9, 0), (0.28 * x, 0.78, 0), 0.07, -10 * x)
        yield Bone(f"{side} thigh", "hips", (0.1 * x, 0.9, 0), (0.1 * x, 0.5, 0), 0.17, 25 * x)
        yield Bone(f"{side} shin", f"{side} thigh", (0.1 * x, 0.5, 0), (0.1 * x, 0.08, 0), 0.12, 12 * x)
        yield Bone(f"{side} foot", f"{side} shin", (0.1 * x, 0.08, 0), (0.1 * x, 0.04, 0.13), 0.09, -10 * x)
        yield Bone(f"{side} toes", f"{side} foot", (0.1 * x, 0.04, 0.13), (0.1 * x, 0.03, 0.2), 0.07, -8 * x)


BONES = list(_bones())
BONE_INDEX = {bone.name: index for index, bone in enumerate(BONES)}


def crowd(figures: int, seed: int) -> Stage:
    stage = Stage(f"crowd-{figures}", seed)
    body = _body(stage)
    outfits = [stage.painted(body, saturation=0.7) for _ in range(8)]
    inverse_binds = stage.accessor([_column_major_translation(np.negative(bone.joint)) for bone in BONES])
    columns = ceil(sqrt(figures))
    half_width = SPACING * (columns - 1) / 2
    for index in range(figures):
        row, column = divmod(index, columns)
        joints = _walking_skeleton(stage, (SPACING * column - half_width, 0, SPACING * row - half_width))
        skin = stage.append("skins", joints=joints, inverseBindMatrices=inverse_binds)
        stage.node(mesh=stage.random.choice(outfits), skin=skin)

    stage.place(stage.painted(stage.primitive(cube()), saturation=0), (0, -0.5, 0), (400, 1, 400))
    stage.sun(yaw=50, pitch=-50)
    _frame_square(stage, half_width + SPACING)
    return stage


def _body(stage: Stage) -> Json:
    """An ellipsoid around each bone, which blends into the parent bone near the joint."""
    ball = sphere(RINGS_PER_BONE)
    vertices = len(ball.positions)
    ellipsoids = [_ellipsoid(ball, bone) for bone in BONES]
    shape = Shape(
        np.concatenate([part.positions for part in ellipsoids]),
        np.concatenate([part.normals for part in ellipsoids]),
        np.concatenate([ball.triangles + index * vertices for index in range(len(BONES))]),
    )
    # The root has no parent, so it blends into its first child.
    joints = [(BONE_INDEX[bone.name], BONE_INDEX[bone.parent or "waist"], 0, 0) for bone in BONES]
    borrowed = (0.5 - ball.positions[:, 1]) ** 2 * 0.4 + 0.01
    weights = np.column_stack([1 - borrowed, borrowed, np.zeros((vertices, 2))])
    return stage.primitive(
        shape,
        JOINTS_0=stage.accessor(np.repeat(joints, vertices, axis=0), SHORT),
        WEIGHTS_0=stage.accessor(np.tile(weights, (len(BONES), 1))),
    )


def _ellipsoid(ball: Shape, bone: Bone) -> Shape:
    along: Floats = np.subtract(bone.tip, bone.joint)
    across = normalized(np.cross(along, np.array([0.0, 0.0, 1.0])))
    axes = np.array([across * bone.thickness, along * 1.4, normalized(np.cross(across, along)) * bone.thickness])
    positions = ball.positions @ axes + np.add(bone.joint, along / 2)
    return Shape(positions, normalized(ball.normals @ np.linalg.inv(axes).T), ball.triangles)


def _column_major_translation(offset: Floats) -> Floats:
    columns = np.identity(4)
    columns[3, :3] = offset
    return columns


def _walking_skeleton(stage: Stage, position: Vector) -> list[int]:
    phase = stage.random.uniform(0, tau)
    swing = np.sin(phase + np.linspace(0, STRIDES * tau, STRIDES * KEYS_PER_STRIDE + 1))
    joints: list[int] = []
    for bone in BONES:
        if bone.parent is None:
            joint = stage.node(translation=np.add(position, bone.joint).tolist())
        else:
            parent = BONE_INDEX[bone.parent]
            joint = stage.node(joints[parent], translation=np.subtract(bone.joint, BONES[parent].joint).tolist())
        stage.animate(joint, "rotation", [facing(0, bone.swing_degrees * share) for share in swing], ANIMATION_SECONDS)
        joints.append(joint)
    return joints


def _frame_square(stage: Stage, half_width: float) -> None:
    """Looks down from far enough to see a square of the floor and whoever stands on it."""
    pitch = radians(35)
    distance = hypot(half_width, HEIGHT) * sin(pitch + VERTICAL_FOV / 2) / sin(VERTICAL_FOV / 2)
    stage.camera((0, distance * sin(pitch), distance * cos(pitch)), yaw=0, pitch=-35)
