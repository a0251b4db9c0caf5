"""Runs a program and measures it."""

import json
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Timing:
    """A run that printed frame times as JSON, in the fields that latelight and the Bevy peer share."""

    report: dict[str, Any]
    frame_ms: float
    first_frame_ms: float
    peak_mb: float


def require(program: str, package: str) -> None:
    if shutil.which(program) is None:
        sys.exit(f"This needs {program}, from the Debian package {package}.")


def run(*command: object) -> Run:
    # A child's peak memory starts at its parent's. GNU time is small, and this process may hold a whole scene.
    require("time", package="time")
    words = [str(word) for word in command]
    with tempfile.NamedTemporaryFile() as peak:
        started = time.perf_counter()
        result = subprocess.run(["time", "-f", "%M", "-o", peak.name, *words], capture_output=True, text=True)
        seconds = time.perf_counter() - started
        if result.returncode != 0:
            sys.exit(f"{result.stderr}Exit status {result.returncode} from: {shlex.join(words)}")
        return Run(result.stdout, seconds, peak_mb=int(Path(peak.name).read_text()) / 1024)


def time_frames(*command: object) -> Timing:
    finished = run(*command)
    report = json.loads(finished.output)
    return Timing(report, report["frame_ms"]["median"], report["first_frame_ms"], finished.peak_mb)
