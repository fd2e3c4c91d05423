"""Runs that are held for an empty report, and `assay accept`."""

import getpass
import json
import shutil
import signal

import pytest
from support import sales
from support.batches import save_on_own_tables
from support.faults import Faults
from support.spool import codes, said


def state(spool, analysis):
    (summary,) = [summary for summary in spool.json("list") if summary["id"] == analysis]
    latest = spool.root / "analyses" / analysis / "latest"
    assert summary["stale"] == (latest / "STALE.txt").exists()
    assert latest.resolve().name.endswith(summary["last_good_run"]["job"])
    return summary["last_good_run"]["job"], summary["stale"], "empty_report" in codes(summary, "findings")


def hold_a_run(spool, db, table):
    (analysis,) = save_on_own_tables(spool, db, table)
    good = state(spool, analysis)[0]
    db.execute(f"TRUNCATE {table}")
    held = spool.json("run", analysis, status=1)
    assert (held["status"], codes(held)) == ("rejected", ["empty_report"])
    assert state(spool, analysis) == (good, True, True)
    return analysis, good, held["job"]


def test_the_finding_stays_open_until_a_good_run(shared_spool, db):
    analysis, good, held = hold_a_run(shared_spool, db, "mended")
    db.execute("ALTER TABLE mended RENAME amount TO gone")
    failed = shared_spool.ask({"analysis": analysis})
    assert state(shared_spool, analysis) == (good, True, True)
    assert "not its analysis's last run" in shared_spool.assay("accept", held, status=1).stderr
    assert "not a run that was held" in shared_spool.assay("accept", failed["job"], status=1).stderr
    db.execute("ALTER TABLE mended RENAME gone TO amount; INSERT INTO mended TABLE sales")
    run = shared_spool.ask({"analysis": analysis})
    assert state(shared_spool, analysis) == (run["job"], False, False)


def test_accepting_publishes_it_and_says_who_and_why(shared_spool, db):
    analysis, _, held = hold_a_run(shared_spool, db, "accepted")
    (copy,) = shared_spool.json("reports", held)["outputs"]
    done = shared_spool.json("accept", held, "--reason", "The shop was shut.")
    assert state(shared_spool, analysis) == (held, False, False)
    assert (shared_spool.root / done["latest"] / "report.html").read_bytes() == (
        shared_spool.root / copy
    ).read_bytes()
    entry = shared_spool.ledger()[-1]
    assert (entry["job"], entry["status"], entry["accepted"]["job"]) == (done["job"], "accepted", held)
    assert (entry["user"], entry["reason"]) == (getpass.getuser(), "The shop was shut.")
    assert "accepted already" in shared_spool.assay("accept", held, status=1).stderr
    assert "no such job" in shared_spool.assay("accept", "nothing", status=1).stderr
    shared_spool.assay("verify")


def test_a_killed_accept_is_done_whole_or_not_at_all(spool, db, tmp_path, thorough):
    analysis, good, held = hold_a_run(spool, db, "killed")
    spool.stop()
    shutil.copytree(spool.root, tmp_path / "before", symlinks=True)
    faults = Faults(spool)
    faults.arm()
    spool.assay("accept", held, env=faults.environment())
    seen = set()
    for change in faults.changes()[:: 1 if thorough else 3]:
        shutil.rmtree(spool.root)
        shutil.copytree(tmp_path / "before", spool.root, symlinks=True)
        faults.arm(first=change.number)
        spool.assay("accept", held, env=faults.environment(), status=-signal.SIGKILL)
        spool.assay("verify")
        spool.assay("watch", "--once")
        spool.assay("verify")
        seen.add(state(spool, analysis))
    assert seen == {(good, True, True), (held, False, False)}


def test_outputs_are_made_again_with_their_library(shared_spool):
    reply = shared_spool.ask(sales.recipe(script=sales.BAR_SCRIPT.replace(', include_plotlyjs="cdn"', "")))
    whole = (shared_spool.root / reply["outputs"][0]).read_bytes()
    shutil.rmtree(shared_spool.root / "outputs")
    assert shared_spool.json("reports", reply["job"])["outputs"] == reply["outputs"]
    assert (shared_spool.root / reply["outputs"][0]).read_bytes() == whole and len(whole) > 1_000_000
    replay = shared_spool.json("replay", reply["job"])
    assert replay["trials"][0]["reports"] == "identical"


PROSE = 'open(f"{OUTPUT_DIR}/report.html", "w").write(f"<p>Revenue: {df.amount.mean()}</p>")'
PICTURE = """import matplotlib.pyplot as plt
axes = plt.gca()
axes.axhline(5)
{drawing}
plt.savefig(f"{{OUTPUT_DIR}}/report.html", format="svg")
"""


@pytest.fixture(scope="module")
def unloaded(db):
    db.execute("CREATE TABLE unloaded AS SELECT * FROM sales; UPDATE unloaded SET amount = NULL")
    return {"sales": "unloaded"}


@pytest.mark.parametrize(
    "sql, drawing, why",
    [
        ("SELECT sum(amount) AS amount FROM sales", PROSE, "every value in its inputs"),
        (sales.GROUPED_SQL, PROSE, "every number in its inputs"),
        (
            "SELECT id, amount FROM sales WHERE id < 20",
            PICTURE.format(drawing="axes.plot(df.id, df.amount); axes.bar(df.id, df.amount.astype(float))"),
            "no chart in it draws",
        ),
    ],
    ids=["one NULL", "labels alone", "picture"],
)
def test_rows_without_values_make_an_empty_report(shared_spool, unloaded, sql, drawing, why):
    analysis = shared_spool.save(sales.recipe(sql, sales.PRELUDE + drawing))
    reply = shared_spool.ask({"analysis": analysis, "tables": unloaded})
    assert codes(reply) == ["empty_report"] and why in said(reply)


def test_a_picture_of_rules_or_of_text_alone_is_not_empty(shared_spool):
    timeline = PICTURE.format(drawing="[axes.axvline(moment) for moment in df.amount]")
    card = PICTURE.replace("axes.axhline(5)", "").format(drawing="axes.text(0.5, 0.5, df.amount.sum())")
    script = sales.PRELUDE + timeline + "plt.clf()\n" + card
    analysis = shared_spool.save(sales.recipe("SELECT amount FROM sales WHERE id < 5", script))
    reply = shared_spool.ask({"analysis": analysis})
    assert codes(reply) == [], said(reply)
    run = json.loads(shared_spool.job_file(reply, "tested.json").read_text())["trials"]["run"]
    assert (run["pictures"], run.get("blank_pictures")) == (1, None)


def test_an_edit_does_not_publish_an_empty_report_unasked(shared_spool):
    analysis = shared_spool.save(sales.recipe())
    good = state(shared_spool, analysis)
    edit = sales.recipe(f"{sales.RAW_SQL} WHERE amount < -1e9", replaces=analysis)
    assert codes(shared_spool.ask(edit)) == ["empty_report"]
    assert state(shared_spool, analysis) == good
    assert shared_spool.ask(edit | {"allow_empty": True})["status"] == "saved"
