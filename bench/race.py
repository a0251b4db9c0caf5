#!/usr/bin/env python3
"""Races latelight against Bevy on the same frames. The exit status is 1 if it misses a goal."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from harness import options, peer, pictures, scenes
from harness.latelight import Latelight
from harness.peer import Peer, Tuning
from harness.process import Timing
from harness.stage import Stage
from harness.table import print_header, print_row

LEAST_RATIO = 2.5
LEAST_MEAN_RATIO = 5.0
LEAST_DB_TO_REFERENCE = 50.0
GREATEST_DIFFERENCE_FROM_BEVY = 7.0


@dataclass(frozen=True)
class Workload:
    title: str
    build: Callable[[scenes.Inputs], Stage]
    tuning: Tuning
    shadows: bool = False


MANY_CLUSTERS = 32_768
WORKLOADS = {
    "helmet": Workload("Flight helmet, shadows", scenes.helmet, Tuning(), shadows=True),
    "sponza-8": Workload("Sponza, 8 lights", scenes.sponza_8, Tuning()),
    "sponza-1k": Workload("Sponza, 1,024 lights", scenes.sponza_1k, Tuning(clusters=MANY_CLUSTERS)),
    "sponza-16k": Workload("Sponza, 16,384 lights", scenes.sponza_16k, Tuning(clusters=MANY_CLUSTERS)),
    "sponza-shadows": Workload(
        "Sponza, 16 shadowed lights", scenes.sponza_shadows, Tuning(clusters=MANY_CLUSTERS), shadows=True
    ),
    "city": Workload(
        "A city of 40,000 objects, 4,096 lights", scenes.city, Tuning(clusters=MANY_CLUSTERS, occlusion_culling=True)
    ),
    "glass": Workload("300 blended balls, 512 lights", scenes.glass, Tuning(path="forward", clusters=MANY_CLUSTERS)),
}


@dataclass(frozen=True)
class Result:
    title: str
    ours: Timing
    bevys: Timing
    db_to_reference: float
    difference_from_bevy: float

    @property
    def ratio(self) -> float:
        return self.bevys.frame_ms / self.ours.frame_ms

    def misses(self) -> Iterator[str]:
        if self.ratio < LEAST_RATIO:
            yield f"{self.title}: a ratio of {self.ratio:.2f} is under {LEAST_RATIO}"
        if self.db_to_reference < LEAST_DB_TO_REFERENCE:
            yield f"{self.title}: {self.db_to_reference:.1f} dB to `reference` is under {LEAST_DB_TO_REFERENCE}"
        if self.difference_from_bevy > GREATEST_DIFFERENCE_FROM_BEVY:
            yield f"{self.title}: {self.difference_from_bevy:.2f}/255 from Bevy is over {GREATEST_DIFFERENCE_FROM_BEVY}"


def race(workload: Workload, scene: Path, latelight: Latelight, bevy: Peer) -> Result:
    our_picture, bevys_picture, reference = (
        scene.with_name(f"{scene.stem}-{source}.png") for source in ("latelight", "bevy", "reference")
    )
    bevys = bevy.bench(scene, bevys_picture, workload.tuning, shadows=workload.shadows)
    ours = latelight.bench(scene, "-o", our_picture, shadows=workload.shadows)
    latelight.render_reference(scene, reference, shadows=workload.shadows)
    return Result(
        workload.title,
        ours,
        bevys,
        db_to_reference=pictures.psnr_db(our_picture, reference),
        difference_from_bevy=pictures.coarse_difference(our_picture, bevys_picture),
    )


def print_result(result: Result) -> None:
    ours, bevys = result.ours, result.bevys
    frames = ours.frame_ms, bevys.frame_ms, f"{result.ratio:.1f}"
    print_row(result.title, *frames, ours.first_frame_ms, bevys.first_frame_ms, ours.peak_mb, bevys.peak_mb)


def conclude(results: list[Result]) -> int:
    mean = geometric_mean(result.ratio for result in results)
    least_db = min(result.db_to_reference for result in results)
    greatest_difference = max(result.difference_from_bevy for result in results)
    print(f"\nThe geometric mean of the ratios is {mean:.2f}, on {results[0].ours.report['adapter']}.")
    print(f"The worst pictures are {least_db:.0f} dB from `reference` and {greatest_difference:.1f}/255 from Bevy's.")
    misses = [miss for result in results for miss in result.misses()]
    if mean < LEAST_MEAN_RATIO:
        misses.append(f"The geometric mean is under {LEAST_MEAN_RATIO}")
    for miss in misses:
        print(f"Missed: {miss}.")
    return 1 if misses else 0


def parse_arguments() -> Namespace:
    parser = options.parser_for(__doc__, WORKLOADS)
    options.add_workload_options(parser)
    parser.add_argument("--gpu", action="store_true", help="let Bevy cluster its lights on the GPU, for real hardware")
    parser.add_argument("--bevy", type=options.program, metavar="PATH", help="a built bevy-peer; default: build it")
    parser.add_argument("--bevy-path", choices=peer.PATHS, help="Bevy's path; default: each workload's fastest")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    inputs = scenes.Inputs(arguments.models, arguments.seed)
    latelight = Latelight(arguments.binary, arguments.path, arguments.size, arguments.frames)
    results = []
    with options.output_folder(arguments.out) as folder:
        # Scenes come first, so that a missing model is reported before Bevy's long build.
        files = {name: WORKLOADS[name].build(inputs).write(folder) for name in arguments.only}
        peer_binary = arguments.bevy or peer.build()
        bevy = Peer(peer_binary, arguments.size, arguments.frames, arguments.gpu, arguments.bevy_path)
        print_header("Workload", ["Frame, ms", "Bevy", "Ratio", "First frame, ms", "Bevy", "Peak memory, MB", "Bevy"])
        for name, file in files.items():
            results.append(race(WORKLOADS[name], file, latelight, bevy))
            print_result(results[-1])
    return conclude(results)


if __name__ == "__main__":
    sys.exit(main())
