"""The docs' agreement with codes.def, and the codes that no other test comes upon."""

import re

import pytest
from support.hosts import WITHOUT_NAMESPACES, SpoolOn
from support.provoked import CODES, found_below
from support.sales import BAR_SCRIPT, candidate, recipe
from support.spool import BUILD, SOURCE, codes, said

CODE_HEADING = re.compile(r"\b(code|reason|warning|finding|kind)s?\b", re.IGNORECASE)


def code_columns():
    """The names in each column of codes in the docs. One that has none of ours lists something else."""
    for path in (SOURCE / "docs").glob("*.md"):
        for table in re.findall(r"(?:^\|.*\n?)+", path.read_text(), re.MULTILINE):
            rows = [re.split(r"(?<!\\)\|", line)[1:-1] for line in table.splitlines()]
            for heading, *cells in zip(*rows, strict=False):
                names = set(re.findall(r"`([a-z_]+)`", " ".join(cells)))
                if CODE_HEADING.search(heading) and names & set(CODES):
                    yield names


def test_each_code_has_a_row_in_the_docs():
    assert len(CODES) > 60 and sorted(set(CODES).difference(*code_columns())) == []


def test_the_docs_list_no_unknown_code():
    assert sorted(set().union(*code_columns()) - set(CODES)) == []


@pytest.fixture(scope="module")
def analysis(shared_spool):
    return shared_spool.save(recipe())


def test_a_rewrite_for_no_known_finding(shared_spool, analysis):
    request = candidate(analysis)
    request["optimization"]["finding"] = "data_moved"
    reply = shared_spool.ask(request)
    assert codes(reply) == ["unknown_finding"] and '"data_movement"' in said(reply)
    assert "unknown_finding" in found_below(shared_spool.root)


def test_a_rewrite_for_another_table_than_the_findings(shared_spool):
    analysis = shared_spool.save(recipe())
    shared_spool.ask({"analysis": analysis, "tables": {"sales": "sales_mid"}})
    reply = shared_spool.ask(candidate(analysis, target="sales_west"))
    assert "finding_not_addressed" in codes(reply, "warnings")


def test_a_run_after_one_whose_facts_are_gone(shared_spool, analysis):
    first = shared_spool.ask({"analysis": analysis})
    (facts,) = (shared_spool.root / first["dir"]).rglob("facts*")
    facts.unlink()
    reply = shared_spool.ask({"analysis": analysis})
    assert (reply["status"], codes(reply, "warnings")) == ("ran", ["no_previous_facts"])


def test_a_stage_that_takes_too_long(spool):
    spool.configure("limits", stage_seconds="0.3")
    spool.configure("retry", attempts="1")
    reply = spool.ask(recipe(script=BAR_SCRIPT + "import time\ntime.sleep(60)\n"))
    assert (reply["status"], codes(reply)) == ("error", ["stage_timeout"])


def test_a_request_that_assay_may_not_read(db, tmp_path):
    # This host's user is not root, for whom every file is readable.
    with SpoolOn(WITHOUT_NAMESPACES, tmp_path / "spool", db.conninfo) as spool:
        path = spool.drop(recipe())
        (spool.root / "incoming/recipes" / path.name).chmod(0)
        assert codes(spool.reply(path)) == ["request_unreadable"]


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (["--ro-bind", "/dev/null", BUILD / "assay-lint"], "system_unavailable"),
        (["--tmpfs", SOURCE / "pipeline/postgres/db"], "install_damaged"),
    ],
)
def test_an_installation_that_has_lost_a_file(db, tmp_path, damage, code):
    with SpoolOn([*WITHOUT_NAMESPACES, *damage], tmp_path / "spool", db.conninfo) as spool:
        spool.configure("sandbox", allow_weak_isolation="true")
        spool.configure("retry", attempts="1")
        reply = spool.ask(recipe())
    assert (reply["status"], codes(reply)) == ("error", [code])
