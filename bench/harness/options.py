"""Command-line options that the scripts share."""

import re
import shutil
import tempfile
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).resolve().parents[2]


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"


def size(text: str) -> Size:
    sides = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", text)
    if sides is None:
        raise ArgumentTypeError(f"{text} is not a size like 960x540")
    return Size(int(sides[1]), int(sides[2]))


def positive(text: str) -> int:
    if int(text) < 1:
        raise ArgumentTypeError(f"{text} is less than 1")
    return int(text)


def program(text: str) -> Path:
    found = shutil.which(text)
    if found is None:
        raise ArgumentTypeError(f"{text} is not a program; build it, or give its path")
    return Path(found).absolute()


def parser_for(description: str | None, parts: Iterable[str]) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    built = str(PROJECT / "target/release/latelight")
    parser.add_argument("binary", nargs="?", type=program, default=built, help="default: target/release/latelight")
    names = list(parts)
    parser.add_argument("--only", nargs="+", choices=names, default=names, metavar="NAME", help=", ".join(names))
    return parser


def add_models_option(parser: ArgumentParser) -> None:
    about = "a folder with Sponza.gltf and FlightHelmet.gltf somewhere below it"
    parser.add_argument("--models", type=Path, metavar="DIR", help=about)


def add_workload_options(parser: ArgumentParser) -> None:
    add_models_option(parser)
    add = parser.add_argument
    add("--size", type=size, default="960x540", metavar="WxH", help="default: %(default)s")
    add("--frames", type=positive, default=5, metavar="N", help="frames to time; default: %(default)s")
    add("--seed", type=int, default=0, metavar="N", help="another seed gives other lights, objects and views")
    add("--path", default="deferred", help="latelight's path; default: %(default)s")
    add("--out", type=Path, metavar="DIR", help="keep the scenes and pictures here")


@contextmanager
def output_folder(kept: Path | None) -> Iterator[Path]:
    if kept:
        kept.mkdir(parents=True, exist_ok=True)
        yield kept.resolve()
    else:
        with tempfile.TemporaryDirectory(prefix="latelight-bench-") as folder:
            yield Path(folder)
