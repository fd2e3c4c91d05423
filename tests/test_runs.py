"""What a rerun tells: its failure's cause, the latest report, findings, and the notify command."""

import getpass
import json
import os

import pytest
from support import sales
from support.batches import save_on_own_tables
from support.spool import codes, said


@pytest.fixture(scope="module")
def told(shared_spool, tmp_path_factory):
    """Returns what the notify command was given about a job."""
    path = tmp_path_factory.mktemp("notify") / "told"
    path.touch()
    shared_spool.configure("notify", command=f"cat >> {path}")
    return lambda reply: [
        event for event in map(json.loads, path.read_text().splitlines()) if event["job"] == reply["job"]
    ]


def rerun(spool, analysis, **keys):
    return spool.ask({"analysis": analysis, **keys})


def test_a_failure_names_its_cause_and_never_passes_the_old_report_off_as_fresh(shared_spool, db, told):
    (analysis,) = save_on_own_tables(shared_spool, db, "dropped")
    latest = shared_spool.root / "analyses" / analysis / "latest"
    good = rerun(shared_spool, analysis)
    report = (shared_spool.root / good["outputs"][0]).read_bytes()
    assert (good["change"], told(good), os.listdir(latest)) == ("unchanged", [], ["report.html"])

    db.execute("ALTER TABLE dropped DROP amount")
    failed = rerun(shared_spool, analysis)
    assert failed["status"] == "rejected" and "amount" in said(failed)
    assert failed["last_good_run"]["job"] == good["job"]
    assert (latest / "report.html").read_bytes() == report
    assert failed["job"] in (latest / "STALE.txt").read_text()
    assert [summary["stale"] for summary in shared_spool.json("list") if summary["id"] == analysis] == [True]
    (event,) = told(failed)
    assert (event["event"], event["title"], event["reasons"]) == ("failure", "dropped", failed["reasons"])

    db.execute("ALTER TABLE dropped ADD amount int DEFAULT 7")
    mended = rerun(shared_spool, analysis)
    assert os.listdir(latest) == ["report.html"]
    assert (latest / "report.html").read_bytes() == (shared_spool.root / mended["outputs"][0]).read_bytes()


def test_the_facts_that_moved_most_come_first(shared_spool, db, told):
    (analysis,) = save_on_own_tables(shared_spool, db, "moving")
    db.execute(
        "UPDATE moving SET amount = amount * CASE region WHEN 'west' THEN 3 WHEN 'east' THEN 1.1 ELSE 1 END"
    )
    reply = rerun(shared_spool, analysis)
    assert (reply["change"], codes(reply, "findings")) == ("changed", ["facts_moved"])
    words = said(reply, "findings")
    assert words.index("west") < words.index("east") and "central" not in words
    assert [(event["event"], event["finding"]) for event in told(reply)] == [
        ("finding", reply["findings"][0])
    ]
    assert rerun(shared_spool, analysis)["change"] == "unchanged"


def test_an_input_that_went_empty(shared_spool, db, told):
    (analysis,) = save_on_own_tables(shared_spool, db, "emptied")
    db.execute("TRUNCATE emptied")
    reply = rerun(shared_spool, analysis)
    assert "empty_input" in codes(reply, "findings")
    assert [event["finding"]["kind"] for event in told(reply) if "finding" in event] == codes(
        reply, "findings"
    )


def test_a_run_on_other_tables_leaves_the_latest_report_alone(shared_spool, told):
    analysis = shared_spool.save(sales.recipe())
    report = shared_spool.root / "analyses" / analysis / "latest" / "report.html"
    before = report.read_bytes()
    reply = rerun(shared_spool, analysis, tables={"sales": "sales_mid"})
    assert codes(reply, "findings") == ["data_movement"] and "60,000" in said(reply, "findings")
    assert len(told(reply)) == 1 and report.read_bytes() == before


def test_slow_runs_are_findings_and_a_broken_notify_command_fails_nothing(spool):
    analysis = spool.save(sales.recipe())
    spool.configure("findings", slow_query_seconds=1e-6, slow_script_seconds=1e-6)
    spool.configure("notify", command="exit 3")
    reply = rerun(spool, analysis)
    assert (reply["status"], codes(reply, "findings")) == ("ran", ["slow_query", "slow_script"])
    assert spool.log.read_text().count("could not notify") == 2


def test_a_clock_that_was_ahead_holds_nothing_back(spool):
    analysis = spool.save(sales.recipe())
    spool.stop()
    # The job that a watcher with such a clock makes of a request.
    ahead = "20990101-000000-000000-abcdef"
    envelope = {
        "job": ahead,
        "kind": "run",
        "name": "same.json",
        "received_at": "2099-01-01T00:00:00.000000Z",
        "after_seq": 1,
    }
    (job := spool.root / "work" / ahead).mkdir()
    (job / "job.json").write_text(json.dumps(envelope))
    (job / "request.json").write_text(json.dumps({"analysis": analysis}))
    spool.assay("watch", "--once")
    latest = spool.root / "analyses" / analysis / "latest"
    assert latest.resolve().name.endswith(ahead)

    path = spool.drop({"analysis": analysis}, name="same.json")
    spool.assay("watch", "--once")
    now = spool.ledger()[-1]["job"]
    assert now < ahead and latest.resolve().name.endswith(now)
    assert spool.reply(path)["job"] == spool.json("list")[0]["last_good_run"]["job"] == now
    spool.assay("verify")


def test_history_records_the_author_and_the_reason_beside_the_user(shared_spool):
    who = {"author": "Ada 李", "reason": "The board asked.\nTwice."}
    saved = shared_spool.ask(sales.recipe(allow_empty=True, **who))
    analysis = saved["analysis"]["id"]
    for reply in (saved, rerun(shared_spool, analysis, **who), rerun(shared_spool, "none", **who)):
        (entry,) = [entry for entry in shared_spool.ledger() if entry["job"] == reply["job"]]
        assert entry.items() >= (who | {"user": getpass.getuser()}).items()
    stored = json.loads((shared_spool.root / "analyses" / analysis / "v1.json").read_text())
    assert stored["allow_empty"] is True and "author" not in stored
    assert codes(rerun(shared_spool, analysis, reason="x" * 2001)) == ["wrong_type"]
    shared_spool.assay("verify")
