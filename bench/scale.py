#!/usr/bin/env python3
"""Measures latelight alone on large inputs, each beside a smaller one so that a cliff shows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from harness import options, scenes
from harness.crowd import crowd
from harness.latelight import Latelight
from harness.options import Size
from harness.process import Timing, run
from harness.single_models import dense_ball, one_cube
from harness.table import print_header, print_row

Rows = Iterator[tuple[str, Timing]]


@dataclass(frozen=True)
class Setup:
    latelight: Latelight
    inputs: scenes.Inputs
    folder: Path


def characters(setup: Setup) -> Rows:
    for count in (50, 500):
        scene = crowd(count, setup.inputs.seed).write(setup.folder)
        yield f"{count} skinned characters, shadows", setup.latelight.bench(scene, shadows=True)


def triangles(setup: Setup) -> Rows:
    for millions in (1, 10):
        scene = dense_ball(millions * 10**6, setup.inputs.seed).write(setup.folder)
        yield f"One model of {millions} million triangles", setup.latelight.bench(scene)


def pixels(setup: Setup) -> Rows:
    scene = scenes.sponza_1k(setup.inputs).write(setup.folder)
    width, height = setup.latelight.size
    for size in (Size(width, height), Size(4 * width, 4 * height)):
        yield f"Sponza, 1,024 lights, {size}", replace(setup.latelight, size=size).bench(scene)


def lights(setup: Setup) -> Rows:
    scene = scenes.sponza_1k(setup.inputs).write(setup.folder)
    for count in (16_384, 262_144):
        yield f"Sponza, `--lights {count}`", setup.latelight.bench(scene, "--scene-lights", "off", "--lights", count)


def objects(setup: Setup) -> Rows:
    for indoors in (0, 9 * scenes.CITY_OBJECTS):
        scene = scenes.city(setup.inputs, indoors=indoors).write(setup.folder)
        yield f"A city of {scenes.CITY_OBJECTS + indoors:,} objects", setup.latelight.bench(scene)


def costliest_passes(timing: Timing) -> str:
    timed = [(entry["gpu_ms"], entry["name"]) for entry in timing.report["passes"] if entry["gpu_ms"] is not None]
    return ", ".join(f"{name} {ms:,.1f}" for ms, name in sorted(timed, reverse=True)[:2]) or "no timestamp queries"


def print_frames(setup: Setup, names: list[str]) -> None:
    print_header("Workload", ["Frame, ms", "CPU, ms", "First frame, ms", "Peak memory, MB"], ["Costliest passes, ms"])
    for name in names:
        for title, timing in PAIRS[name](setup):
            times = timing.frame_ms, timing.report["cpu_ms"], timing.first_frame_ms
            print_row(title, *times, timing.peak_mb, costliest_passes(timing))


def print_light_counts(setup: Setup) -> None:
    print_header("Lights in Sponza", ["Evaluated at a pixel", "Reaching it"])
    for build in (scenes.sponza_1k, scenes.sponza_16k):
        report = setup.latelight.bench(build(setup.inputs).write(setup.folder), "--count-lights").report
        means = report["lights_per_pixel"]
        print_row(f"{report['lights']:,}", f"{means['evaluated']:.1f}", f"{means['reaching']:.1f}")


def print_commands(setup: Setup) -> None:
    files = {
        "one cube": one_cube(setup.inputs.seed).write(setup.folder),
        "10 million triangles": dense_ball(10**7, setup.inputs.seed).write(setup.folder),
    }
    commands: dict[str, list[object]] = {
        "info": [],
        "render": ["-o", setup.folder / "render.png"],
        "compare": ["-o", setup.folder / "compare", "--paths", "deferred,forward-plus", "--frames", 8],
    }
    print_header("Command", ["Wall time, s", "Peak memory, MB"])
    for command, flags in commands.items():
        for title, file in files.items():
            finished = run(setup.latelight.binary, command, file, *flags)
            print_row(f"`{command}`, {title}", f"{finished.seconds:.2f}", finished.peak_mb)


PAIRS = {"characters": characters, "triangles": triangles, "pixels": pixels, "lights": lights, "objects": objects}
OTHER_TABLES = {"light-counts": print_light_counts, "commands": print_commands}


def main() -> None:
    parser = options.parser_for(__doc__, [*PAIRS, *OTHER_TABLES])
    options.add_workload_options(parser)
    arguments = parser.parse_args()
    latelight = Latelight(arguments.binary, arguments.path, arguments.size, arguments.frames)
    inputs = scenes.Inputs(arguments.models, arguments.seed)
    if {"pixels", "lights", "light-counts"} & set(arguments.only):
        inputs.model("Sponza.gltf")  # Fails now, not minutes into the run.
    with options.output_folder(arguments.out) as folder:
        setup = Setup(latelight, inputs, folder)
        if pairs := [name for name in PAIRS if name in arguments.only]:
            print_frames(setup, pairs)
            print()
        for name, print_table in OTHER_TABLES.items():
            if name in arguments.only:
                print_table(setup)
                print()


if __name__ == "__main__":
    main()
