#!/usr/bin/env python3
"""Drives latelight's window for a long time, and reports the growth of its memory and its CPU use when idle."""

from collections.abc import Callable
from itertools import cycle
from math import ceil
from pathlib import Path

from harness import options
from harness.crowd import crowd
from harness.options import Size
from harness.single_models import write_textured_ball
from harness.table import print_header, print_row
from harness.window import Window, open_window

# An odd number of sizes and an odd interval, so that each size meets both paths.
SIZES = [Size(640, 400), Size(480, 320), Size(601, 333), Size(517, 399), Size(560, 360)]
SWITCHES_PER_RESIZE = 3
READINGS = 10
IDLE_SECONDS = 5
LONGEST_SETTLING_SECONDS = 60


def watch_memory(window: Window, unit: str, steps: int, take_step: Callable[[int], None]) -> None:
    warm_up = ceil(steps / 5)
    reading_steps = {ceil(steps * reading / READINGS) for reading in range(1, READINGS + 1)} | {warm_up}
    resident = {}
    print_header(unit.capitalize(), ["Resident memory, MB"])
    for step in range(1, steps + 1):
        take_step(step)
        if step in reading_steps:
            resident[step] = window.resident_mb()
            print_row(f"{step:,}", f"{resident[step]:,.1f}")
    growth = resident[steps] - resident[warm_up]
    print(f"\nFrom {warm_up:,} to {steps:,} {unit}: {growth:+.1f} MB, or {growth / resident[warm_up]:+.1%}.\n")


def load_models(binary: Path, folder: Path, loads: int) -> None:
    # Four models divide the default warm-up and total, so that both readings are taken with the same one open.
    files = [write_textured_ball(folder, name, rings) for name, rings in {"a": 8, "b": 16, "c": 32, "d": 48}.items()]
    with open_window(binary, files[0], "--size", SIZES[0]) as window:
        watch_memory(window, "loads", loads, lambda _: window.press_and_await_title("Right"))


def resize_and_switch(binary: Path, scene: Path, frames: int) -> None:
    sizes = cycle(SIZES)
    with open_window(binary, scene, "--camera", 0, "--size", next(sizes)) as window:

        def take_step(step: int) -> None:
            if step % SWITCHES_PER_RESIZE == 0:
                window.resize(next(sizes))
            window.press_and_await_title("p")

        watch_memory(window, "frames", frames, take_step)


def idle(binary: Path, scene: Path) -> None:
    with open_window(binary, scene, "--camera", 0, "--size", SIZES[0], "--time", 0) as window:
        # A still view goes on drawing until it has all its samples.
        settled = any(window.cpu_seconds_over(1) < 0.05 for _ in range(LONGEST_SETTLING_SECONDS))
        state = "Idle" if settled else f"Still busy after {LONGEST_SETTLING_SECONDS} s"
        print(f"{state}: {window.cpu_seconds_over(IDLE_SECONDS):.2f} s of CPU time in {IDLE_SECONDS} s.")


def main() -> None:
    parser = options.parser_for(__doc__, ["loads", "frames", "idle"])
    parser.add_argument("--loads", type=options.positive, default=200, metavar="N", help="default: %(default)s")
    parser.add_argument("--frames", type=options.positive, default=5000, metavar="N", help="default: %(default)s")
    arguments = parser.parse_args()
    if "loads" in arguments.only:
        with options.output_folder(None) as folder:
            load_models(arguments.binary, folder, arguments.loads)
    with options.output_folder(None) as folder:
        scene = crowd(1, seed=0).write(folder)
        if "frames" in arguments.only:
            resize_and_switch(arguments.binary, scene, arguments.frames)
        if "idle" in arguments.only:
            idle(arguments.binary, scene)


if __name__ == "__main__":
    main()
