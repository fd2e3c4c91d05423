"""The source's includes follow its layers."""

import re
from pathlib import PurePosixPath

import pytest
from support.spool import SOURCE

LEVELS = {"core": 0, "postgres": 1, "report": 1, "sandbox": 1, "service": 2, "stages": 2, "front": 3}


def layer_of(path):
    """Each stage is a layer of its own."""
    parts = PurePosixPath(path).parts
    return parts[:2] if parts[0] == "stages" else parts[:1]


def allowed(source, included):
    own, other = layer_of(source), layer_of(included)
    return own == other or (other[0] != "stages" and LEVELS[other[0]] < LEVELS[own[0]])


def includes():
    for root, base in ((SOURCE / "pipeline", SOURCE / "pipeline"), (SOURCE / "stages", SOURCE)):
        for path in root.rglob("*.[ch]"):
            for included in re.findall(r'^#include "(.+/.+)"', path.read_text(), re.MULTILINE):
                yield str(path.relative_to(base)), included


def test_every_include_points_down_or_stays_in_its_layer():
    found = list(includes())
    assert found
    assert [pair for pair in found if not allowed(*pair)] == []


@pytest.mark.parametrize(
    "source, included",
    [
        ("core/job/job.c", "postgres/db/db.h"),
        ("report/judge/judge.c", "sandbox/script.h"),
        ("stages/fit/main.c", "stages/fetch/copy.h"),
        ("stages/fit/main.c", "service/watcher/stage.h"),
        ("front/cli/main.c", "stages/lint/shape.h"),
    ],
)
def test_an_include_that_points_up_or_across_is_caught(source, included):
    assert not allowed(source, included)
