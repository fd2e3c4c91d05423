"""assay run --all on one host."""

import os
import pty
import signal
import subprocess

import pytest
from support import sales
from support.batches import (
    finish_batch,
    locked,
    newest_batch,
    recorded,
    save_on_own_tables,
    start_batch,
    statuses,
    wait_until_blocked,
)
from support.spool import codes, wait_for

TABLES = ["first", "second", "third", "fourth"]


@pytest.fixture(scope="module")
def ids(shared_spool, db):
    shared_spool.configure("database", lock_seconds=100)
    return save_on_own_tables(shared_spool, db, *TABLES)


@pytest.fixture
def watched(shared_spool, ids):
    if not shared_spool.watcher:
        shared_spool.start("-j", 2)
    return shared_spool


@pytest.fixture
def unwatched(shared_spool, ids):
    shared_spool.stop()
    return shared_spool


def once_each(ids):
    return dict.fromkeys(ids, 1)


def test_every_analysis_runs_once_and_the_summary_is_kept(watched, ids):
    printed = watched.assay("run", "--all", "--json").stdout
    batch = newest_batch(watched)
    assert printed == (watched.root / "batches" / batch / "summary.json").read_text()
    assert recorded(watched, batch) == once_each(ids)
    assert not list(watched.root.glob("replies/runs/batch-*"))


def test_one_failure_stops_nothing_else(watched, ids, db):
    watched.assay("run", "--all")
    db.execute("ALTER TABLE second RENAME amount TO price; UPDATE third SET amount = amount * 2")
    try:
        summary = watched.json("run", "--all", status=1)
        text = watched.assay("run", "--all", status=1).stdout
    finally:
        db.execute("ALTER TABLE second RENAME price TO amount")
    assert statuses(summary) == {"first": "ran", "second": "rejected", "third": "ran", "fourth": "ran"}
    counts = {
        "analyses": 4,
        "ran": 3,
        "failed": 1,
        "lost": 0,
        "changed": 1,
        "unchanged": 2,
        "with_findings": 1,
    }
    assert summary["counts"] == counts
    failed, moved = summary["runs"][1:3]
    assert codes(moved, "findings") == ["facts_moved"]
    assert (watched.root / moved["latest"] / "report.html").exists()
    assert f"FAILED {ids[1]} second" in text and "amount" in text
    assert f"last good run: {failed['last_good_run']['job']}" in text
    assert "3 of 4 ran" in text and "1 failed, 3 unchanged" in text


def test_an_overlapping_batch_shares_the_running_one(watched, ids, db):
    with locked(db, "fourth"):
        first = start_batch(watched)
        wait_until_blocked(db)
        lines = len([line for line in watched.ledger() if newest_batch(watched) not in line["name"]])
        second = start_batch(watched)
        assert "already running" in second.stderr.readline()
    assert finish_batch(first) == finish_batch(second)
    assert len(watched.ledger()) == lines + len(ids)


def test_a_backlog_does_not_keep_an_agent_waiting(watched, db):
    with locked(db, *TABLES):
        batch = start_batch(watched)
        wait_until_blocked(db, min(2, os.cpu_count()))
        assert watched.ask(sales.recipe(dry_run=True))["status"] == "validated"
        assert not recorded(watched, newest_batch(watched))
    finish_batch(batch)


def test_progress_shows_on_a_terminal(watched):
    screen, terminal = pty.openpty()
    command = watched.command("run", "--all")
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=terminal, env={"TERM": "xterm"}, check=True)
    assert b"4 of 4 analyses done, 0 failed" in os.read(screen, 10000)
    os.close(screen)
    os.close(terminal)


def interrupt_halfway(spool, db, how):
    """Leaves a batch with a run in work/ and at least one in incoming/, in whichever order they are taken."""
    with locked(db, "third", "fourth"):
        process = start_batch(spool, "-j", "1")
        wait_until_blocked(db)
        process.send_signal(how)
        process.communicate(timeout=60)
        wait_for(lambda: not db.execute("SELECT 1 FROM pg_locks WHERE NOT granted"), "the query to end")
    assert len(recorded(spool, newest_batch(spool))) <= 2
    return newest_batch(spool)


def test_an_interrupted_batch_resumes(unwatched, ids, db):
    batch = interrupt_halfway(unwatched, db, signal.SIGKILL)
    # As if it had also been cut off before it had sent everything.
    next(unwatched.root.glob("incoming/runs/batch-*")).unlink()
    summary = unwatched.json("run", "--all")
    assert (summary["batch"], summary["resumed"], summary["counts"]["ran"]) == (batch, True, 4)
    assert recorded(unwatched, batch) == once_each(ids)


def test_an_old_interrupted_batch_does_not_stand_in_for_a_new_one(unwatched, ids, db):
    old = interrupt_halfway(unwatched, db, signal.SIGTERM)
    unwatched.configure("batch", resume_hours=0)
    summary = unwatched.json("run", "--all")
    unwatched.configure("batch", resume_hours=12)
    assert summary["batch"] != old and not summary["resumed"]
    assert recorded(unwatched, old) == recorded(unwatched, summary["batch"]) == once_each(ids)


def test_an_empty_spool_is_a_batch_of_nothing(spool):
    assert "0 of 0 ran" in spool.assay("run", "--all").stdout


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["--all", "0123456789ab"],
        ["--all", "--version=1"],
        ["--all", "-j", "-1"],
        ["0123456789ab", "--slurm"],
    ],
)
def test_options_that_do_not_go_together(shared_spool, arguments):
    assert shared_spool.assay("run", *arguments, status=2).stderr
