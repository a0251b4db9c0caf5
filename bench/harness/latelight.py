"""Runs latelight with only the features that the Bevy peer also has on."""

from dataclasses import dataclass
from pathlib import Path

from harness.options import Size
from harness.process import Timing, run, time_frames

FRAMES_PER_SECOND = 60
PLAIN_SETTINGS = {
    "camera": "0",
    "environment": "none",
    "background": "000000",
    "exposure": "1",
    "tonemap": "neutral",
    "anisotropy": "1",
    "aa": "none",
    "ao": "off",
    "transparency": "sorted",
}


@dataclass(frozen=True)
class Latelight:
    binary: Path
    path: str
    size: Size
    frames: int

    def bench(self, scene: Path, *flags: object, shadows: bool = False) -> Timing:
        settings = self._settings(self.path, shadows)
        return time_frames(self.binary, "bench", scene, *settings, "--frames", self.frames, "--json", *flags)

    def render_reference(self, scene: Path, picture: Path, *, shadows: bool) -> None:
        """Draws the last frame of `bench` on the path that culls nothing."""
        settings = self._settings("reference", shadows)
        run(self.binary, "render", scene, *settings, "--time", self.frames / FRAMES_PER_SECOND, "-o", picture)

    def _settings(self, path: str, shadows: bool) -> list[str]:
        settings = PLAIN_SETTINGS | {"path": path, "size": str(self.size), "shadows": "on" if shadows else "off"}
        return [f"--{name}={value}" for name, value in settings.items()]
