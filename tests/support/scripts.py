"""Recipes that differ in their script, and what became of the script."""

import json
import sysconfig
from pathlib import Path

from support.processes import descendants
from support.sales import BAR_SCRIPT, recipe
from support.spool import said

# For scripts that try something: attempt() prints how each try ended, as "NAME: EXCEPTION" or "NAME: done".
ATTEMPT = """import os, sys
def attempt(name, action):
    try:
        action()
        print(f"{name}: done")
    except Exception as error:
        print(f"{name}: {type(error).__name__}")
"""


def ask(spool, script, **keys):
    return spool.ask(recipe(script=script, **keys))


def log_of(spool, reply, trial="original"):
    return spool.job_file(reply, f"trials/{trial}/script.log").read_text(errors="replace")


def report_of(spool, reply):
    return (spool.root / reply["outputs"][0]).read_bytes()


def read_job(spool, reply, name):
    return json.loads(spool.job_file(reply, name).read_text())


def printed_by(spool, lines):
    """Saves an honest recipe with further lines of script, and returns what they printed."""
    reply = ask(spool, BAR_SCRIPT + lines)
    assert reply["status"] == "saved", said(reply)
    return log_of(spool, reply)


def attempts(spool, lines):
    """How each attempt() in `lines` ended."""
    return dict(line.split(": ") for line in printed_by(spool, ATTEMPT + lines).splitlines())


def borrow_only(python, without):
    """Takes libraries out of a runtime that hosts.borrow_runtime() made, leaving links to the rest."""
    site, ours = (
        next(python.parents[1].glob("lib/python*/site-packages")),
        Path(sysconfig.get_path("purelib")),
    )
    (site / "borrowed.pth").unlink()
    for entry in ours.iterdir():
        if entry.name.partition("-")[0] not in without:
            (site / entry.name).symlink_to(entry)
    return site


def read_while_alive(path):
    try:
        return Path(path).read_text(errors="replace")
    except (FileNotFoundError, ProcessLookupError):
        return ""


def named_below(pid, name):
    """The processes below one whose main thread has this name."""
    return [child for child in descendants(pid) if read_while_alive(f"/proc/{child}/comm") == name + "\n"]


def take_name(name):
    """A line of script after which named_below() finds its process."""
    return f"import ctypes; ctypes.CDLL(None).prctl(15, {name.encode()!r})\n"
