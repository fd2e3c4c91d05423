"""`assay replay`: a job's scripts and comparison again, from its stored inputs."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from support.history import reseal, rewrite, snapshot
from support.spool import codes, wait_for

INPUT = "trials/run/inputs/sales.parquet"


@pytest.fixture
def offline(copy, tmp_path, monkeypatch):
    """The copy, with no database to reach and with its temporary files in sight."""
    copy.configure("database", conninfo=f"host={tmp_path}/nowhere")
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    return copy


def leftovers():
    return list(Path(os.environ["TMPDIR"]).iterdir())


def test_a_saved_rewrite_holds_and_history_is_untouched(history, offline):
    before = snapshot(offline.root)
    report = offline.json("replay", history.job("rewrite"))
    assert (report["holds"], report["result"]) == (True, "holds")
    assert report["recorded"] == report["replayed"] and report["replayed"]["comparison"] == "matched"
    assert {"original", "reference", "target"} <= {trial["name"] for trial in report["trials"]}
    assert {trial["reports"] for trial in report["trials"]} == {"identical", "kept"}
    assert snapshot(offline.root) == before and not leftovers()


@pytest.mark.parametrize("stage", ["testrun", "compare"])
def test_a_rejection_holds_under_the_settings_of_its_day(history, offline, stage):
    offline.configure("compare", noise_floor=1, tolerance=0.5)
    offline.configure("sandbox", script_seconds=0.1)
    report = offline.json("replay", offline.root / history.dir(f"at_{stage}"))
    assert report["holds"] and report["replayed"]["stage"] == stage
    assert report["replayed"]["codes"] == codes(history.replies[f"at_{stage}"])


def test_a_verdict_that_the_inputs_do_not_bear_out(history, offline):
    """Every hash is made to agree with the forgery, so that only running the job again can tell."""
    folder = offline.root / history.dir("rewrite")
    wrong = (offline.root / history.dir("at_compare") / "trials/original/inputs/sales.parquet").read_bytes()
    rewrite(folder / "trials/original/inputs/sales.parquet", lambda _: wrong)
    reseal(offline, history.dir("rewrite"))
    offline.assay("verify")
    text = offline.assay("replay", history.job("rewrite"), status=1).stdout
    assert text.startswith("DOES NOT HOLD")
    assert "recorded: passed" in text and "replayed: rejected at compare" in text
    assert "trial original: THE REPORTS DIFFER" in text
    assert "not run again; its stored reports were used" in text


def test_a_run_whose_report_is_not_what_its_inputs_give(history, offline):
    later = (offline.root / history.dir("moved") / INPUT).read_bytes()
    rewrite(offline.root / history.dir("run") / INPUT, lambda _: later)
    reseal(offline, history.dir("run"))
    report = offline.json("replay", history.job("run"), "--keep")
    [trial] = report["trials"]
    assert trial["reports"] == "different" and [change["label"] for change in trial["changes"]] == ["east"]
    [kept] = Path(report["kept"]).glob("work/*/trials/run/facts.json")
    assert json.loads(kept.read_text()) == json.loads(
        (offline.root / history.dir("moved") / "trials/run/facts.json").read_text()
    )


def test_a_tampered_job_is_not_run(history, offline):
    path = f"{history.dir('run')}/{INPUT}"
    for damage in (lambda file: rewrite(file, lambda data: data + b" "), Path.unlink):
        damage(offline.root / path)
        report = offline.json("replay", history.job("run"), status=1)
        assert (report["result"], [problem["path"] for problem in report["problems"]]) == ("tampered", [path])


def test_jobs_with_nothing_to_replay(history, offline):
    for stage in ("lint", "fit"):
        text = offline.assay("replay", history.job(f"at_{stage}"), status=1).stdout
        assert text.startswith("NOT REPLAYED") and f"stopped at {stage}" in text
    assert "there is no job" in offline.assay("replay", "nonsense", status=1).stderr
    assert not leftovers()


def test_ctrl_c_leaves_no_copy_of_the_data(history, offline):
    with subprocess.Popen(
        offline.command("replay", history.job("rewrite")), start_new_session=True
    ) as replay:
        wait_for(lambda: list(Path(os.environ["TMPDIR"]).glob("*/work/*/testrun.log")), "the replay to start")
        os.killpg(replay.pid, signal.SIGINT)
    assert replay.returncode == -signal.SIGINT and not leftovers()
