#!/usr/bin/env python3
"""Times the window's frames beside those of `bench` for the same view."""

from pathlib import Path

from harness import options
from harness.options import Size
from harness.process import time_frames
from harness.scenes import Inputs
from harness.single_models import one_cube
from harness.table import print_header, print_row
from harness.window import open_window

WINDOW = Size(1280, 720)
# The side panel and the header take the rest.
PICTURE = Size(WINDOW.width - 292, WINDOW.height - 33)
# Moving lights keep the window drawing.
VIEW = ["--lights", "8"]
FRAMES = 30
MODELS = {"helmet": "FlightHelmet.gltf", "sponza": "Sponza.gltf"}


def one_round(binary: Path, scene: Path) -> tuple[float, float]:
    bench = time_frames(binary, "bench", scene, *VIEW, "--size", PICTURE, "--frames", FRAMES, "--json")
    with open_window(binary, scene, *VIEW, "--size", WINDOW) as window:
        window.frame_ms_over(FRAMES // 3)
        return bench.frame_ms, window.frame_ms_over(FRAMES)


def main() -> None:
    parser = options.parser_for(__doc__, ["cube", *MODELS])
    options.add_models_option(parser)
    parser.add_argument("--rounds", type=options.positive, default=5, metavar="N", help="default: %(default)s")
    arguments = parser.parse_args()
    inputs = Inputs(arguments.models, seed=0)
    print_header("Scene", ["`bench`, ms", "Window, ms", "Added"])
    with options.output_folder(None) as folder:
        for name in arguments.only:
            scene = inputs.model(MODELS[name]) if name in MODELS else one_cube(seed=0).write(folder)
            rounds = [one_round(arguments.binary, scene) for _ in range(arguments.rounds)]
            # Whatever else the machine does can only slow a round.
            bench, window = (min(times) for times in zip(*rounds, strict=True))
            print_row(name, bench, window, f"{window / bench - 1:+.0%}")


if __name__ == "__main__":
    main()
