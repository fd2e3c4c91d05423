"""The comparison's verdicts on right and wrong rewrites of every kind of chart, table and text."""

import functools
import re
from pathlib import Path

import pytest
from support.comparing import Bench, draw
from support.spool import codes, said


def read_rewrites():
    text = (Path(__file__).parent / "support" / "rewrites.txt").read_text()
    for sign, heading, body in re.findall(r"^(==|\+|-) (.*)\n((?:(?!== |\+ |- ).*\n)*)", text, re.M):
        script = body.strip("\n")
        if sign == "==":
            family, current = heading, script
            continue
        old, edits, new = script.partition(" =>")
        if edits:
            assert old in current, f"{family}: {heading}"
            script = current.replace(old, new.removeprefix(" "))
        name, _, code = heading.partition(": ")
        yield pytest.param(current, script, code, id=f"{family}: {name}")


@pytest.fixture(scope="module")
def bench(shared_spool):
    return Bench(shared_spool)


draw_once = functools.cache(draw)


@pytest.mark.parametrize(("current", "candidate", "code"), list(read_rewrites()))
def test_rewrite(bench, current, candidate, code):
    notes = bench.pages(draw_once(current), draw(candidate), scripts=(current, candidate))
    assert codes(notes) == ([code] if code else []), said(notes)
    assert notes["comparison"] == ("different" if code else "matched"), said(notes, "warnings")
