"""`assay jobs`, `assay cancel`, and Ctrl-C."""

import json
import signal
import subprocess

import pytest
from support import sales
from support.agent import RIGHT, Agent
from support.batches import locked, wait_until_blocked
from support.spool import codes, wait_for


def assert_only_cancelled(spool, count=1):
    spool.stop()
    spool.assay("watch", "--once")
    assert [(entry["status"], entry["code"]) for entry in spool.ledger()] == [
        ("rejected", "cancelled")
    ] * count
    assert spool.json("jobs") == spool.json("list") == [] and not list(spool.root.glob("incoming/*/*"))
    spool.assay("verify")


def test_a_queued_request(spool):
    path = spool.drop(sales.recipe(), name="mine.json")
    assert spool.json("jobs") == [{"kind": "recipe", "name": "mine.json", "state": "queued"}]
    reply = spool.json("cancel", "mine.json")
    assert reply == spool.reply(path)
    assert "no unfinished job" in spool.assay("cancel", reply["job"], status=1).stderr
    assert "was cancelled" in spool.json("replay", reply["job"], status=1)["message"]
    assert_only_cancelled(spool)


def test_a_running_job(spool, db):
    spool.configure("database", lock_seconds=100)
    with locked(db, "sales"):
        spool.drop(sales.recipe())
        spool.start()
        wait_until_blocked(db)
        (job,) = spool.json("jobs")
        assert job["state"] == "started" and codes(spool.json("cancel", job["job"])) == ["cancelled"]
    assert_only_cancelled(spool)


@pytest.mark.parametrize("watcher", [False, True])
@pytest.mark.parametrize("state", ["started", "waiting"])
def test_ctrl_c(spool, db, tmp_path, watcher, state):
    spool.configure("database", lock_seconds=100 if state == "started" else 0.01)
    spool.configure("retry", first_seconds=100, max_seconds=100)
    (tmp_path / "recipe").write_text(json.dumps(sales.recipe()))
    if watcher:
        spool.start()
    with locked(db, "sales"):
        submit = spool.popen(
            "submit",
            tmp_path / "recipe",
            "--json",
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        wait_for(lambda: [job["state"] for job in spool.json("jobs")] == [state], "the job")
        submit.send_signal(signal.SIGINT)
        assert codes(json.loads(submit.communicate(timeout=60)[0])) == ["cancelled"]
    assert submit.returncode == -signal.SIGINT
    assert_only_cancelled(spool)


def interrupt(spool, db, *arguments):
    """Presses Ctrl-C while the command's first request waits for a table, and returns its JSON."""
    spool.configure("database", lock_seconds=100)
    with locked(db, "sales"):
        command = spool.popen(
            *arguments,
            "--json",
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        wait_for(lambda: spool.json("jobs"), "the request")
        command.send_signal(signal.SIGINT)
        printed = command.communicate(timeout=60)[0]
    assert command.returncode == -signal.SIGINT
    return json.loads(printed)


def test_ctrl_c_cancels_every_recipe_of_an_apply(spool, db, tmp_path):
    for name in ("first", "second"):
        (tmp_path / "git" / name).mkdir(parents=True)
        (tmp_path / "git" / name / "recipe.json").write_text(json.dumps(sales.recipe()))
    interrupt(spool, db, "apply", tmp_path / "git")
    assert_only_cancelled(spool, 2)


def test_ctrl_c_cancels_the_candidate_of_an_optimize_and_asks_for_no_other(copy, history, db, tmp_path):
    result = interrupt(copy, db, "optimize", history.id, "--agent", Agent(tmp_path, RIGHT, RIGHT).command)
    assert [codes(attempt["reply"]) for attempt in result["attempts"]] == [["cancelled"]]
    assert copy.json("jobs") == []


def test_a_cancelled_run_makes_nothing_stale(copy, history):
    copy.drop({"analysis": history.id}, name="late.json")
    copy.assay("cancel", "late.json")
    assert not copy.json("show", history.id)["stale"] and not list(
        copy.root.glob("analyses/*/latest/STALE.txt")
    )


def test_a_cancel_that_woke_nothing_still_ends_the_wait(spool, db):
    def states():
        return [job["state"] for job in spool.json("jobs")]

    spool.configure("database", lock_seconds=0.01)
    spool.configure("retry", first_seconds=100, max_seconds=100)
    with locked(db, "sales"):
        path = spool.drop(sales.recipe())
        spool.start()
        wait_for(lambda: states() == ["waiting"], "the job")
        spool.stop()
        # The next watcher gets no event for this mark, as with one that came while the job was held.
        (job,) = spool.json("jobs")
        (spool.root / "incoming/recipes" / f".cancel-{job['job']}").touch()
        assert codes(spool.reply(path)) == ["cancelled"]
