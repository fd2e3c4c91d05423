"""Runs a script as `python script.py` would, short of the interpreter's slow exit."""

import ast
import atexit
import builtins
import faulthandler
import gc
import io
import linecache
import os
import sys
import threading
import time
import traceback
import types
from typing import TypedDict

import chance
import cuts
import pictures

FILENAME = chance.SCRIPT
MAX_ERROR_CHARACTERS = 1500
MAX_FRAMES = 6
STDERR = 2
BUFFERED_FILES = frozenset({io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom})

had_threads = False  # the script left some running, so `threading` has been shut down


class Ending(TypedDict, total=False):
    status: int
    error: str  # the exception, or what was given to sys.exit()
    frames: str  # the script's own part of the traceback
    line: int
    errno: int
    out_of_memory: bool
    used_randomness: bool  # absent unless true
    random_line: int  # the first line that drew on it, when that is known
    pictures: int  # the matplotlib charts that it saved
    blank_pictures: int


def clip(text: str) -> str:
    text = text.encode(errors="backslashreplace").decode().replace("\0", "\\x00").rstrip()
    return text if len(text) <= MAX_ERROR_CHARACTERS else text[:MAX_ERROR_CHARACTERS] + "..."


def describe_exit(code: object) -> Ending:
    if code is None or code == 0:
        return Ending(status=0)
    return Ending(status=1, error=clip(f"it called sys.exit({code!r})"))


def describe_exception(error: BaseException) -> Ending:
    below_ours = error.__traceback__.tb_next if error.__traceback__ else None
    frames = [frame for frame in traceback.extract_tb(below_ours) if frame.filename == FILENAME]
    shown = (
        f"line {frame.lineno}, in {frame.name}: {(frame.line or '')[:200]}" for frame in frames[-MAX_FRAMES:]
    )
    ending = Ending(
        status=1,
        error=clip("".join(traceback.format_exception_only(error))),
        frames=clip("\n".join(shown)),
        line=(frames[-1].lineno or 0) if frames else 0,
        errno=error.errno if isinstance(error, OSError) and isinstance(error.errno, int) else 0,
        out_of_memory=isinstance(error, MemoryError),
    )
    # The script may have closed or replaced sys.stderr.
    with open(STDERR, "w", errors="backslashreplace", closefd=False) as log:
        traceback.print_exception(type(error), error, below_ours, file=log)
    return ending


def describe_chance() -> Ending:
    if chance.first_line is None:
        return Ending()
    if chance.first_line == 0:
        return Ending(used_randomness=True)
    return Ending(used_randomness=True, random_line=chance.first_line)


def finish() -> None:
    """What an exit does that a script may count on: threads end, atexit runs, open files are written."""
    global had_threads
    had_threads = threading.active_count() > 1
    if had_threads:
        threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    # The libraries' objects are frozen, so these are few.
    for file in [thing for thing in gc.get_objects() if type(thing) in BUFFERED_FILES]:
        try:
            file.flush()
        except ValueError:  # it is closed
            continue


def reopen_streams() -> None:
    """The server's streams remember what lay behind their descriptors before the jail replaced it."""
    for fd, name in enumerate(("stdin", "stdout", "stderr")):
        raw = io.FileIO(fd, "w" if fd else "r", closefd=False)
        stream = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
        setattr(sys, name, stream)
        setattr(sys, f"__{name}__", stream)


def prepare(parameters: dict[str, object], timezone: str) -> None:
    """As a builtin, PARAMETERS is there for all that runs the script, the search for steering values too."""
    vars(builtins)["PARAMETERS"] = parameters
    os.environ["TZ"] = timezone
    time.tzset()


def make_main_module(source: str) -> types.ModuleType:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module).update(
        __file__=FILENAME, DATA_DIR=os.environ["DATA_DIR"], OUTPUT_DIR=os.environ["OUTPUT_DIR"]
    )
    sys.argv[:] = [FILENAME]
    linecache.cache[FILENAME] = (len(source), None, [line + "\n" for line in source.split("\n")], FILENAME)
    return module


def run(source: str, lifted: list[int]) -> Ending:
    """Its cuts of the sizes in `lifted` keep every row."""
    module = make_main_module(source)
    reopen_streams()
    atexit._clear()
    pictures.saved.clear()
    faulthandler.enable()
    # Room in which to report that memory ran out. Its pages are never touched.
    reserve = bytes(4_000_000)
    try:
        try:
            code = cuts.lift(ast.parse(source, FILENAME), lifted) if lifted else source
            exec(compile(code, FILENAME, "exec", dont_inherit=True), vars(module))
            ending = Ending(status=0)
        except SystemExit as leaving:
            ending = describe_exit(leaving.code)
        if ending["status"] == 0:
            finish()
        drawn = Ending(pictures=len(pictures.saved), blank_pictures=pictures.saved.count(False))
        return ending | describe_chance() | drawn
    except BaseException as error:
        del reserve
        return describe_exception(error) | describe_chance()
