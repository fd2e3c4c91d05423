"""Backup and restore, and `assay verify --repair` on a copy whose parts are of different moments."""

import json
import shutil
import subprocess

import pytest
from support import sales
from support.history import problems, rewrite, snapshot
from support.spool import Spool


@pytest.fixture(scope="module")
def moments(db, tmp_path_factory):
    """One spool before an edit and a run, and after them."""
    folder = tmp_path_factory.mktemp("moments")
    with Spool(folder / "after", db.conninfo) as spool:
        spool.id = spool.save(sales.recipe())
        spool.stop()
        spool.drop(sales.recipe(title="Edited", replaces=spool.id), name="assay-edit.json")
        subprocess.run(["cp", "-a", spool.root, folder / "before"], check=True)
        spool.assay("watch", "--once")
        spool.assay("run", spool.id)
    spool.before = folder / "before"
    spool.edit, spool.run = spool.ledger()[1:]
    return spool


@pytest.fixture
def restored(moments, db, tmp_path):
    """By the manual's commands."""
    (tmp_path / "spool").mkdir()
    parts = "assay.conf ledger.jsonl analyses incoming work done failed libraries replies batches set-aside"
    subprocess.run(["tar", "-C", moments.root, "-cf", tmp_path / "spool.tar", *parts.split()], check=True)
    subprocess.run(["tar", "-C", tmp_path / "spool", "-xpf", tmp_path / "spool.tar"], check=True)
    with Spool(tmp_path / "spool", db.conninfo) as spool:
        yield spool


def copied_earlier(spool, moments, *parts):
    for part in parts:
        subprocess.run(["rm", "-r", spool.root / part], check=True)
        subprocess.run(["cp", "-a", moments.before / part, spool.root / part], check=True)


def actions(report):
    return [step["action"] for step in report["mended"]]


def assert_whole(spool, moments):
    spool.assay("watch", "--once")
    assert [entry["status"] for entry in spool.ledger() if entry["kind"] != "repair"] == [
        "saved",
        "saved",
        "ran",
    ]
    assert spool.json("verify")["repairs"] and not list(spool.root.glob("work/*"))
    assert spool.json("run", moments.id)["analysis"]["version"] == 2
    assert spool.json("verify", "--repair")["mended"] == []


def test_a_quiet_copy_needs_no_repair(restored, moments):
    head = moments.json("verify")["head"]
    report = restored.json("verify", "--repair", "--head", head)
    assert (report["mended"], report["head"]) == ([], head)


@pytest.mark.parametrize(
    "parts, steps",
    [
        (["ledger.jsonl"], ["record", "record"]),
        (["analyses"], ["rebuild_version", "relink_latest"]),
        (["incoming"], ["set_aside"]),
        (
            ["ledger.jsonl", "analyses", "incoming"],
            ["record", "record", "rebuild_version", "set_aside", "relink_latest"],
        ),
    ],
)
def test_parts_that_were_copied_earlier(restored, moments, parts, steps):
    copied_earlier(restored, moments, *parts)
    assert actions(restored.json("verify", "--repair")) == steps
    assert_whole(restored, moments)


def test_a_job_that_was_copied_both_at_work_and_in_history(restored, moments):
    working = restored.root / "work" / moments.edit["job"]
    shutil.copytree(restored.root / moments.edit["dir"], working)
    (working / "SHA256SUMS").unlink()
    (restored.root / "work/20240101-000000-000000-abcdef.reply").write_text("{}")
    assert actions(restored.json("verify", "--repair")) == ["set_aside", "set_aside"]
    assert_whole(restored, moments)


def test_a_job_that_was_copied_only_at_work(restored, moments):
    (restored.root / moments.run["dir"]).rename(restored.root / "work" / moments.run["job"])
    assert actions(restored.json("verify", "--repair")) == ["move_to_history"]
    assert_whole(restored, moments)


def test_a_part_of_a_job_that_had_saved_its_version(restored, moments):
    copied_earlier(restored, moments, "ledger.jsonl")
    shutil.rmtree(restored.root / moments.run["dir"])
    working = (restored.root / moments.edit["dir"]).rename(restored.root / "work" / moments.edit["job"])
    (working / "plan.json").unlink()
    assert actions(restored.json("verify", "--repair")) == ["restart", "relink_latest"]
    restored.assay("watch", "--once")
    restored.assay("run", moments.id)
    assert_whole(restored, moments)


def test_a_run_on_a_dataset_that_is_restarted_gives_up_its_latest_report(restored, moments):
    restored.assay("dataset", "add", "all", "--timezone", "UTC")
    ledger = (restored.root / "ledger.jsonl").read_text()
    reply = restored.json("run", moments.id, "--dataset", "all")
    (restored.root / "ledger.jsonl").write_text(ledger)
    working = (restored.root / reply["dir"]).rename(restored.root / "work" / reply["job"])
    (working / "plan.json").unlink()
    latest = restored.root / "analyses" / moments.id / "datasets/all/latest"
    assert latest.exists()
    assert actions(restored.json("verify", "--repair")) == ["restart"]
    assert not latest.exists()


def test_jobs_that_the_copy_missed_must_be_copied_in(restored, moments):
    """A ledger that was copied after done/ looks just like one whose jobs somebody deleted."""
    copied_earlier(restored, moments, "done")
    missed = [moments.edit["dir"], moments.run["dir"]]
    assert problems(restored, "--repair") == sorted(("job_removed", folder) for folder in missed)
    assert "Copy the folder back" in restored.assay("verify", status=1).stdout
    for folder in missed:
        shutil.copytree(moments.root / folder, restored.root / folder, symlinks=True)
    assert restored.json("verify", "--repair")["ok"]


def test_it_hides_no_tampering(restored, moments):
    rewrite(restored.root / moments.edit["dir"] / "request.json", lambda text: text + b" ")
    rewrite(restored.root / "analyses" / moments.id / "v1.json", lambda text: text + b" ")
    rewrite(restored.root / "analyses" / moments.id / "latest/report.html", lambda text: text + b" ")
    ledger = restored.root / "ledger.jsonl"
    ledger.write_text("".join(ledger.read_text().splitlines(keepends=True)[1:]))
    found, files = problems(restored), snapshot(restored.root)
    assert problems(restored, "--repair") == found
    files.pop("catalog.cache", None)
    assert snapshot(restored.root) == files


def test_a_cut_ledger_stays_on_record(restored, moments):
    head = moments.json("verify")["head"]
    copied_earlier(restored, moments, "ledger.jsonl")
    assert problems(restored, "--repair", "--head", head) == [("head_not_found", "ledger.jsonl")]
    (entry,) = restored.json("log", "--kind", "repair")
    found = json.loads((restored.root / entry["dir"] / "manifest.json").read_text())["found"]
    assert {"job_added", "head_not_found"} <= {problem["code"] for problem in found}


def test_it_waits_for_an_idle_spool(restored):
    restored.ask({"analysis": "none"})
    assert "stop it" in restored.assay("verify", "--repair", status=75).stderr
