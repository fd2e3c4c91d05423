"""The sandbox server, which launcher/main.c starts with its options as JSON in the last argument.

It imports the libraries, then forks a jail for each script until nobody holds its socket. A jail reads its
task from the stage, runs it, and answers with an execute.Ending. jail/jail.h describes the calls into C."""

import ctypes
import gc
import importlib
import json
import os
import sys
import threading
import traceback
from typing import Any, NoReturn

import again
import chance
import check
import execute
import libraries

DATA, OUTPUTS, TEMPORARY = FOLDERS = range(3)  # Folder in jail/jail.h
OWN_FOLDER = sys.path[0]
LINE = 0  # the socket to the stage: see protocol.h


def serve(jail: ctypes.PyDLL, socket: int, warm: bool, texts: list[bytes]) -> int:
    """Returns only in a fork: 0 in one that is to be a jail, else the tier that it is to serve."""
    about, scratch, readable = texts
    jail.pool_open(socket, about, warm, scratch, readable)
    # A collection in a fork would otherwise write to, and so copy, every page that holds an object.
    gc.collect()
    gc.freeze()
    while True:
        tier: int = jail.pool_serve()
        pid = os.fork()
        if pid == 0:
            return tier
        jail.pool_adopt(pid)


def load_tier_in_server(jail: ctypes.PyDLL, tier: int, scratch: str) -> None:
    if scratch:
        libraries.load_tier(tier, scratch)
        return
    jail.folders_mount_scratch()
    libraries.load_tier(tier, os.fsdecode(jail.jail_folder(OUTPUTS)))
    jail.folders_unmount_scratch()


def vary_inputs(variation: Any, data: str, temporary: str) -> str:
    """Few tasks have a variation, so its module is no part of the server."""
    sys.path.insert(0, OWN_FOLDER)
    variations = importlib.import_module("variations")
    folder: str = variations.apply(variation, data, temporary)
    hide_own_modules()
    return folder


def end(line: int, ending: execute.Ending) -> NoReturn:
    """The stage need not wait while the kernel takes this process apart."""
    try:
        os.write(line, json.dumps(ending).encode())
    finally:
        os._exit(ending["status"])


def run_often(source: str, seed: int, names: list[str]) -> NoReturn:
    """A script that leaves threads behind, or runs out of memory, spoils the jail for another run."""
    line, environment = again.take_line(LINE), dict(os.environ)
    while True:
        ending = execute.run(source, [])
        if execute.had_threads or threading.active_count() > 1 or ending.get("out_of_memory"):
            end(line, ending)
        os.write(line, json.dumps({**ending, "stays": True}).encode())
        if not again.await_inputs(line, names, environment):
            os._exit(0)
        chance.seed(seed)


def do_task(jail: ctypes.PyDLL) -> NoReturn:
    with open(jail.jail_enter(), "rb") as file:
        task = json.load(file)
    data, outputs, temporary = (os.fsdecode(jail.jail_folder(folder)) for folder in FOLDERS)
    os.environ.update(DATA_DIR=data, OUTPUT_DIR=outputs, TMPDIR=temporary, HOME=temporary, PWD=os.getcwd())
    source = task["script"].removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if task["action"] == "check":
        os.write(LINE, b".")
        check.write_verdict(source, task["inputs"], outputs)
        end(LINE, execute.Ending(status=0))
    libraries.load()
    libraries.load_tier(task["tier"], temporary)
    execute.prepare(task.get("parameters", {}), task.get("timezone", "UTC"))
    if "variation" in task:
        os.environ["DATA_DIR"] = vary_inputs(task["variation"], data, temporary)
    chance.seed(task["seed"])
    os.write(LINE, b".")
    if "next_inputs" in task:
        run_often(source, task["seed"], task["next_inputs"])
    end(LINE, execute.run(source, task.get("lifted", [])))


def hide_own_modules() -> None:
    """A script that imports a name like one of ours must not get it."""
    sys.path.remove(OWN_FOLDER)
    for filename in os.listdir(OWN_FOLDER):
        sys.modules.pop(filename.removesuffix(".py"), None)


def main() -> NoReturn:
    options = json.loads(sys.argv.pop())
    hide_own_modules()
    os.environ["MATPLOTLIBRC"] = OWN_FOLDER
    jail = ctypes.PyDLL(os.environ.pop("LD_PRELOAD"))
    jail.jail_folder.restype = ctypes.c_char_p
    jail.jail_await_idle.restype = ctypes.c_bool
    if options["warm"]:
        libraries.warm_up()
    texts = [os.fsencode(options[key]) for key in ("about", "scratch", "readable")]
    socket = options["socket"]
    while tier := serve(jail, socket, options["warm"], texts):
        socket = jail.pool_leave()
        load_tier_in_server(jail, tier, options["scratch"])
    jail.jail_prepare()
    # A fork copies each page of memory that it first writes to. While the server is idle, a rehearsal gets
    # that done before a script comes. A cold jail must make the call too, to consume the server's message.
    if jail.jail_await_idle() and options["warm"]:
        libraries.rehearse()
    do_task(jail)


if __name__ == "__main__":
    try:
        main()
    except BaseException as error:
        traceback.print_exc()
        os._exit(os.EX_TEMPFAIL if isinstance(error, OSError) else os.EX_SOFTWARE)
