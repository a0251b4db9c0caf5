"""Materials, lights and cameras drawn from a seed.

The order of the random draws is part of each workload: change it, and a seed gives another scene.
"""

from collections.abc import Sequence
from colorsys import hsv_to_rgb
from math import cos, radians, sin
from pathlib import Path
from random import Random

from harness.gltf import Document, Json

Vector = Sequence[float]
Region = tuple[tuple[float, float], tuple[float, float], tuple[float, float]]

ANIMATION_SECONDS = 4.0
VERTICAL_FOV = 1.0
LIGHT_GROUPS = 16


def facing(yaw: float, pitch: float) -> Vector:
    """A quaternion from degrees to the left of -Z and above the horizon."""
    half_yaw, half_pitch = radians(yaw) / 2, radians(pitch) / 2
    y, w = sin(half_yaw), cos(half_yaw)
    return w * sin(half_pitch), y * cos(half_pitch), -y * sin(half_pitch), w * cos(half_pitch)


class Stage(Document):
    def __init__(self, name: str, seed: int, model: Path | None = None) -> None:
        super().__init__(name, model)
        self.random = Random(f"{name}/{seed}")

    def somewhere_in(self, region: Region) -> Vector:
        return [self.random.uniform(*span) for span in region]

    def painted(self, primitive: Json, *, saturation: float = 0.35, opacity: float = 1.0) -> int:
        """A mesh of a random colour and roughness."""
        hue, value, roughness = self.random.random(), self.random.uniform(0.4, 0.8), self.random.uniform(0.3, 0.9)
        return self.mesh(
            primitive,
            alphaMode="OPAQUE" if opacity == 1 else "BLEND",
            pbrMetallicRoughness={
                "baseColorFactor": (*hsv_to_rgb(hue, saturation, value), opacity),
                "roughnessFactor": roughness,
                "metallicFactor": 0.0,
            },
        )

    def place(self, mesh: int, centre: Vector, size: Vector) -> int:
        return self.node(mesh=mesh, translation=centre, scale=size)

    def move(self, node: int, path: str, *keys: Vector) -> None:
        self.animate(node, path, keys, ANIMATION_SECONDS)

    def camera(self, eye: Vector, *, yaw: float, pitch: float, far: float = 200.0) -> int:
        perspective = {"yfov": VERTICAL_FOV, "znear": 0.1, "zfar": far}
        camera = self.append("cameras", type="perspective", perspective=perspective)
        return self.node(camera=camera, translation=eye, rotation=facing(yaw, pitch))

    def panning_camera(self, eye: Vector, *, yaw: float, pitch: float, far: float = 200.0) -> None:
        start = yaw + self.random.uniform(-6, 6)
        node = self.camera(eye, yaw=start, pitch=pitch, far=far)
        self.move(node, "rotation", facing(start, pitch), facing(start + 30, pitch))

    def sun(self, *, yaw: float, pitch: float) -> None:
        self.light({"type": "directional", "intensity": 3.0}, rotation=facing(yaw, pitch))

    def lamps(self, count: int, region: Region, *, mean_range: float, drift: bool = True) -> None:
        """Every fourth is a spot light and the rest are points. They drift in groups, to keep the animation small."""
        groups = [self._lamp_group(drift) for _ in range(min(count, LIGHT_GROUPS))]
        for index in range(count):
            lamp = self._lamp(mean_range, is_spot=index % 4 == 3)
            position = self.somewhere_in(region)
            rotation = facing(self.random.uniform(0, 360), self.random.uniform(-90, -30))
            self.light(lamp, groups[index % LIGHT_GROUPS], translation=position, rotation=rotation)

    def _lamp_group(self, drift: bool) -> int:
        group = self.node()
        if drift:
            x, z = (self.random.uniform(-2, 2) for _ in range(2))
            self.move(group, "translation", (0, 0, 0), (x, 0, z))
        return group

    def _lamp(self, mean_range: float, *, is_spot: bool) -> Json:
        metres = mean_range * self.random.uniform(0.6, 1.4)
        color = hsv_to_rgb(self.random.random(), 0.7, 1.0)
        cone = {"innerConeAngle": 0.4, "outerConeAngle": 0.7}
        kind: Json = {"type": "spot", "spot": cone} if is_spot else {"type": "point"}
        return kind | {"color": color, "range": metres, "intensity": metres**2 / 4}
