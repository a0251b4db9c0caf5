"""latelight's window on a private X server, driven with xdotool."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from Xlib.display import Display
from Xlib.ext import damage

from harness.options import Size
from harness.process import require

PATIENCE_SECONDS = 60
POLL_SECONDS = 0.01


class Window:
    def __init__(self, process: subprocess.Popen[str], environment: dict[str, str]) -> None:
        self._process = process
        self._environment = environment
        # The title names the scene and the path once the first frame is drawn.
        search = ("search", "--onlyvisible", "--name", " - latelight$")
        self._wait_until(lambda: bool(self._xdotool(*search, check=False)), "its first frame")
        self._id = self._xdotool(*search).split()[0]
        # With no window manager, nothing else gives it the keyboard.
        self._xdotool("windowfocus", "--sync", self._id)

    def press_and_await_title(self, key: str) -> None:
        """The title changes only at the end of a frame, so this returns after at least one."""
        before = self._title()
        self._xdotool("key", key)
        self._wait_until(lambda: self._title() != before, f"a new title after the {key} key")

    def resize(self, size: Size) -> None:
        self._xdotool("windowsize", self._id, str(size.width), str(size.height))

    def frame_ms_over(self, frames: int) -> float:
        """The mean time between the frames that reach the X server."""
        arrivals: list[int] = []
        with closing(Display(self._environment["DISPLAY"])) as display:
            display.damage_query_version()
            damage.damage_create(
                display.create_resource_object("window", int(self._id)), damage.DamageReportRawRectangles
            )

            def has_them_all() -> bool:
                self._check_alive()
                events = [display.next_event() for _ in range(display.pending_events())]
                # A frame may come in strips.
                arrivals.extend(event.timestamp for event in events if event.area.y == 0)
                return len(arrivals) > frames + 1

            self._wait_until(has_them_all, f"{frames} frames")
        # The first event only reports the window as it stood.
        return (arrivals[frames + 1] - arrivals[1]) / frames

    def resident_mb(self) -> float:
        pages = int(self._statistics("statm").split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 2**20

    def cpu_seconds_over(self, seconds: float) -> float:
        before = self._cpu_ticks()
        time.sleep(seconds)
        return (self._cpu_ticks() - before) / os.sysconf("SC_CLK_TCK")

    def _cpu_ticks(self) -> int:
        after_name = self._statistics("stat").rpartition(")")[2].split()
        user, system = after_name[11:13]
        return int(user) + int(system)

    def _statistics(self, file: str) -> str:
        self._check_alive()
        return Path(f"/proc/{self._process.pid}/{file}").read_text()

    def _title(self) -> str:
        return self._xdotool("getwindowname", self._id)

    def _xdotool(self, *words: str, check: bool = True) -> str:
        result = subprocess.run(
            ["xdotool", *words], env=self._environment, capture_output=True, text=True, timeout=PATIENCE_SECONDS
        )
        self._check_alive()
        if check and result.returncode != 0:
            sys.exit(f"xdotool {words[0]} failed: {result.stderr}")
        return result.stdout

    def _check_alive(self) -> None:
        if self._process.poll() is not None:
            sys.exit(f"latelight ended with status {self._process.returncode}.")

    def _wait_until(self, is_done: Callable[[], bool], awaited: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_done():
            if time.monotonic() > deadline:
                sys.exit(f"The window went {PATIENCE_SECONDS} s without {awaited}.")
            time.sleep(POLL_SECONDS)


@contextmanager
def open_window(binary: Path, *arguments: object) -> Iterator[Window]:
    require("xdotool", package="xdotool")
    with _private_display() as display, tempfile.TemporaryDirectory() as settings:
        # A Wayland session would take the window to the user's own screen.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("WAYLAND_")}
        environment |= {"DISPLAY": display, "XDG_CONFIG_HOME": settings, "WINIT_X11_SCALE_FACTOR": "1"}
        with _ended_afterwards(subprocess.Popen([binary, *map(str, arguments)], env=environment, text=True)) as process:
            yield Window(process, environment)


@contextmanager
def _private_display() -> Iterator[str]:
    require("Xvfb", package="xvfb")
    # -displayfd makes it choose a free display, and print the number when it is ready.
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1920x1080x24"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    with _ended_afterwards(server):
        assert server.stdout is not None
        number = server.stdout.readline().strip()
        if not number:
            sys.exit("Xvfb did not start.")
        yield f":{number}"


@contextmanager
def _ended_afterwards(process: subprocess.Popen[str]) -> Iterator[subprocess.Popen[str]]:
    with process:
        try:
            yield process
        finally:
            process.terminate()
