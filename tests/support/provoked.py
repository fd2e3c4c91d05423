"""Fails a run of the whole suite in which some code of codes.def never came up."""

import json
import os
import re
from pathlib import Path

import pytest

from support.spool import CODES_READ, SOURCE

CODES = re.findall(
    r'^CODE\(\w+, "(\w+)"', (SOURCE / "pipeline/core/base/codes.def").read_text(), re.MULTILINE
)
NOTE = re.compile(rb'"(?:code|kind)": ?"(\w+)"')


def found_below(root):
    """The codes in the replies, manifests and stages' notes of every spool below a folder."""
    found = set()
    for folder, _, names in os.walk(root):
        for name in names:
            if name == "manifest.json" or name.endswith(".notes.json") or "/replies/" in folder:
                path = Path(folder, name)
                if path.is_file() and os.access(path, os.R_OK):
                    found.update(NOTE.findall(path.read_bytes()))
    return {code.decode() for code in found}


def runs_everything(config):
    narrowed = any(
        config.getoption(name, None) for name in ("-k", "-m", "deselect", "ignore", "lf", "collectonly")
    )
    return not narrowed and SOURCE.resolve() / "tests" in (Path(place).resolve() for place in config.args)


def check(session):
    """Each xdist worker's temporary folder lies inside the controller's, so only the controller looks."""
    config = session.config
    root = config._tmp_path_factory.getbasetemp()
    # Some replies are only printed, or are gone from their spool by now.
    (root / "read.notes.json").write_text(json.dumps([{"code": code} for code in CODES_READ]))
    if hasattr(config, "workerinput") or not runs_everything(config):
        return
    found = found_below(root)
    if missing := [code for code in CODES if code not in found]:
        print(f"\nNo test provoked these codes: {', '.join(missing)}")
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
