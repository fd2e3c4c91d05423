"""Readies a jail to run its script again, on the next inputs that the stage sends: see Script.kept.

A new jail spends half of a small run on its fork, and on copying each page of memory that it writes to."""

import os
import shutil
import sys
from pathlib import Path

MOST_BYTES = 100_000  # KEPT_INPUT_BYTES in protocol.h


def take_line(line: int) -> int:
    """The line is a jail's standard input, where a script must find nothing to read."""
    moved = os.dup(line)
    os.dup2(os.open(os.devnull, os.O_RDONLY), line)
    return moved


def empty(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def await_inputs(line: int, names: list[str], environment: dict[str, str]) -> bool:
    """False when the stage has no more. It has read the last run's reports by the time that it sends any."""
    contents = [os.read(line, MOST_BYTES) for _ in names]
    if not all(contents):
        return False
    data = Path(environment["TMPDIR"], "assay-next-data")
    data.mkdir(exist_ok=True)
    for folder in (data, Path(environment["OUTPUT_DIR"]), Path(environment["PWD"])):
        empty(folder)
    for name, content in zip(names, contents, strict=True):
        (data / name).write_bytes(content)
    os.chdir(environment["PWD"])
    os.environ.clear()
    os.environ.update(environment, DATA_DIR=str(data))
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    return True
