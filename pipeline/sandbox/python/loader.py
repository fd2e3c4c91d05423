"""The sandbox server's interpreter: warms up, then forks for ever. jail/jail.h describes the calls into C."""

import ctypes
import gc
import importlib
import json
import os
import sys
import traceback
from typing import Any, NoReturn

import chance
import check
import execute
import libraries

WARM_SPARES = 2
OWN_FOLDER = sys.path[0]
LINE = 0  # to the stage: see protocol.h


def serve(jail: ctypes.PyDLL) -> None:
    """Returns only in a fork."""
    while True:
        jail.pool_serve()
        pid = os.fork()
        if pid == 0:
            return
        jail.pool_adopt(pid)


def vary_inputs(variation: Any, data: str, temporary: str) -> str:
    """Few tasks have a variation, so its module is no part of the server."""
    sys.path.insert(0, OWN_FOLDER)
    variations = importlib.import_module("variations")
    folder: str = variations.apply(variation, data, temporary)
    hide_own_modules()
    return folder


def do_task(jail: ctypes.PyDLL) -> NoReturn:
    with open(jail.jail_enter(), "rb") as file:
        task = json.load(file)
    data, outputs, temporary = (os.fsdecode(jail.jail_folder(folder)) for folder in range(3))
    os.environ.update(DATA_DIR=data, OUTPUT_DIR=outputs, TMPDIR=temporary, HOME=temporary, PWD=os.getcwd())
    source = task["script"].removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if task["action"] == "check":
        os.write(LINE, b".")
        check.write_verdict(source, task["inputs"], outputs)
        ending = execute.Ending(status=0)
    else:
        libraries.load()
        if "variation" in task:
            os.environ["DATA_DIR"] = vary_inputs(task["variation"], data, temporary)
        chance.seed(task["seed"])
        os.write(LINE, b".")
        ending = execute.run(source, task.get("lifted", []))
    # The stage need not wait while the kernel takes this process apart.
    try:
        os.write(LINE, json.dumps(ending).encode())
    finally:
        os._exit(ending["status"])


def hide_own_modules() -> None:
    """A script that imports a name like one of ours must not get it."""
    sys.path.remove(OWN_FOLDER)
    for filename in os.listdir(OWN_FOLDER):
        sys.modules.pop(filename.removesuffix(".py"), None)


def main() -> NoReturn:
    options = json.loads(sys.argv.pop())
    hide_own_modules()
    jail = ctypes.PyDLL(os.environ.pop("LD_PRELOAD"))
    jail.jail_folder.restype = ctypes.c_char_p
    jail.jail_await_lull.restype = ctypes.c_bool
    if options["warm"]:
        libraries.warm_up()
    about, scratch, readable = (os.fsencode(options[key]) for key in ("about", "scratch", "readable"))
    jail.pool_open(options["socket"], about, WARM_SPARES if options["warm"] else 1, scratch, readable)
    # A collection in a fork would otherwise write to, and so copy, every page that holds an object.
    gc.collect()
    gc.freeze()
    serve(jail)
    jail.jail_prepare()
    # In a lull a spare has time to copy the pages that a script would otherwise wait for.
    # A cold jail asks too, since asking takes the word of a lull off the line.
    if jail.jail_await_lull() and options["warm"]:
        libraries.rehearse()
    do_task(jail)


if __name__ == "__main__":
    try:
        main()
    except BaseException as error:
        traceback.print_exc()
        os._exit(os.EX_TEMPFAIL if isinstance(error, OSError) else os.EX_SOFTWARE)
