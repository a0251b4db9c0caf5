"""Builds and runs the Bevy program in bench/bevy."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from harness.options import PROJECT, Size
from harness.process import Timing, time_frames

PATHS = ("deferred", "forward", "forward-prepass")


@dataclass(frozen=True)
class Tuning:
    """The fastest settings found for a workload, on a software driver."""

    path: str = "deferred"
    clusters: int | None = None
    occlusion_culling: bool = False


@dataclass(frozen=True)
class Peer:
    binary: Path
    size: Size
    frames: int
    gpu_clustering: bool
    forced_path: str | None

    def bench(self, scene: Path, picture: Path, tuning: Tuning, *, shadows: bool) -> Timing:
        values = {
            "path": self.forced_path or tuning.path,
            "clusters": tuning.clusters,
            "width": self.size.width,
            "height": self.size.height,
            "frames": self.frames,
            "output": picture,
        }
        switches = {
            "shadows": shadows,
            "occlusion-culling": tuning.occlusion_culling,
            "cpu-clustering": not self.gpu_clustering,
        }
        flags = [f"--{name}={value}" for name, value in values.items() if value is not None]
        flags += [f"--{name}" for name, is_on in switches.items() if is_on]
        return time_frames(self.binary, scene, *flags)


def build() -> Path:
    if shutil.which("cargo") is None:
        sys.exit("Install Rust to build the Bevy peer, or give a built one as --bevy.")
    package = PROJECT / "bench/bevy"
    command = ["cargo", "build", "--locked", "--release", "--examples", "--target-dir", "target"]
    if subprocess.run(command, cwd=package).returncode:
        sys.exit("The Bevy peer did not build.")
    return package / "target/release/examples/bevy-peer"
