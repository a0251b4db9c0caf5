"""The race's scenes. Each holds its own camera, lights and animation, so both renderers draw the same frames."""

import sys
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from harness.shapes import cube, sphere
from harness.stage import Region, Stage

SPONZA_NAVE: Region = ((-9, 9), (0.8, 6), (-1.2, 1))
ALL_OF_SPONZA: Region = ((-12, 11), (0.1, 9), (-5.5, 5))
CITY_OBJECTS = 40_000


@dataclass(frozen=True)
class Inputs:
    models: Path | None
    seed: int

    def model(self, file_name: str) -> Path:
        if self.models is None:
            sys.exit(f"This needs {file_name}: give --models a folder that holds it.")
        # Khronos keeps compressed and embedded variants beside the plain one, which is in glTF/.
        found = sorted(self.models.rglob(file_name), key=lambda file: (file.parent.name != "glTF", file))
        if not found:
            sys.exit(f"There is no {file_name} under {self.models}.")
        return found[0]


def helmet(inputs: Inputs) -> Stage:
    stage = Stage("helmet", inputs.seed, inputs.model("FlightHelmet.gltf"))
    stage.place(stage.painted(stage.primitive(cube())), (0, -0.05, 0), (4, 0.1, 4))
    stage.sun(yaw=stage.random.uniform(20, 50), pitch=-45)
    stage.panning_camera((0.35, 0.55, 0.7), yaw=26, pitch=-14, far=20)
    return stage


def sponza_8(inputs: Inputs) -> Stage:
    return _lit_sponza(inputs, "sponza-8", 8, SPONZA_NAVE, mean_range=9)


def sponza_1k(inputs: Inputs) -> Stage:
    return _lit_sponza(inputs, "sponza-1k", 1024, ALL_OF_SPONZA, mean_range=1.8)


def sponza_16k(inputs: Inputs) -> Stage:
    return _lit_sponza(inputs, "sponza-16k", 16_384, ALL_OF_SPONZA, mean_range=0.7)


def sponza_shadows(inputs: Inputs) -> Stage:
    """The lights stand still, so only the ball makes shadow maps go stale."""
    stage = Stage("sponza-shadows", inputs.seed, inputs.model("Sponza.gltf"))
    stage.lamps(16, SPONZA_NAVE, mean_range=6, drift=False)
    stage.sun(yaw=stage.random.uniform(60, 80), pitch=-70)
    start, end = (3, 0.5, 0), (-3, 0.5, 0)
    ball = stage.node(mesh=stage.painted(stage.primitive(sphere(16))), translation=start)
    stage.move(ball, "translation", start, end)
    _look_down_the_nave(stage)
    return stage


def _lit_sponza(inputs: Inputs, name: str, lamps: int, region: Region, *, mean_range: float) -> Stage:
    stage = Stage(name, inputs.seed, inputs.model("Sponza.gltf"))
    stage.lamps(lamps, region, mean_range=mean_range)
    _look_down_the_nave(stage)
    return stage


def _look_down_the_nave(stage: Stage) -> None:
    stage.panning_camera((8.5, 1.8, -0.3), yaw=88, pitch=6)


def city(inputs: Inputs, *, indoors: int = 0) -> Stage:
    """`indoors` more objects stand inside the towers, where they change nothing in the picture."""
    stage = Stage("city", inputs.seed)
    random = stage.random
    primitives = stage.primitive(cube()), stage.primitive(sphere(8))
    blocks, balls = ([stage.painted(primitive) for _ in range(32)] for primitive in primitives)
    plots = list(product(range(-190, 191, 20), repeat=2))

    stage.place(blocks[0], (0, -0.5, 0), (420, 1, 420))
    for x, z in plots:
        height = random.uniform(10, 45)
        stage.place(random.choice(blocks), (x, height / 2, z), (13, height, 13))
    for _ in range(CITY_OBJECTS - len(plots) - 1):
        diameter = random.uniform(0.3, 0.9)
        on_the_ground = ((-200, 200), (diameter / 2, diameter / 2), (-200, 200))
        stage.place(random.choice(balls), stage.somewhere_in(on_the_ground), (diameter,) * 3)
    stage.lamps(4096, ((-200, 200), (1, 9), (-200, 200)), mean_range=9)
    stage.panning_camera((0, 3, 180), yaw=10, pitch=-2, far=600)

    if indoors:
        stage.name = "packed-city"
    for x, z in random.choices(plots, k=indoors):
        centre = stage.somewhere_in(((x - 5, x + 5), (1, 8), (z - 5, z + 5)))
        stage.place(random.choice(balls), [round(metres, 2) for metres in centre], (0.6,) * 3)
    return stage


def glass(inputs: Inputs) -> Stage:
    stage = Stage("glass", inputs.seed)
    slab, ball = stage.primitive(cube()), stage.primitive(sphere(12))
    plaster = stage.painted(slab, saturation=0)
    balls = [stage.painted(ball, saturation=0.7, opacity=0.35) for _ in range(12)]

    stage.place(plaster, (0, -0.5, 0), (30, 1, 30))
    stage.place(plaster, (0, 5, -10), (30, 10, 1))
    for x in (-10, 10):
        stage.place(plaster, (x, 5, 0), (1, 10, 30))
    for _ in range(300):
        stage.place(stage.random.choice(balls), stage.somewhere_in(((-8, 8), (0.7, 6), (-8, 6))), (1.3,) * 3)
    stage.lamps(512, ((-9, 9), (0.3, 8), (-9, 9)), mean_range=2.6)
    stage.panning_camera((0, 3, 11), yaw=0, pitch=-3)
    return stage
