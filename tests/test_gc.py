"""`assay gc`: what it frees and keeps, its record in the ledger, and being interrupted."""

import errno
import shutil
import signal
from datetime import UTC, datetime, timedelta

import pytest
from support.faults import Faults
from support.history import problems, reseal, rewrite, snapshot, write_ledger

INPUT = "trials/run/inputs/sales.parquet"
EVERYTHING = ("gc", "--keep-days", 0)


def test_it_frees_only_bulk_and_records_it(history, copy):
    before, head = snapshot(copy.root), copy.json("verify")["head"]
    planned = copy.json(*EVERYTHING, "--dry-run")
    assert snapshot(copy.root) == before and "job" not in planned
    report = copy.json(*EVERYTHING)
    assert (report["freed"], report["jobs"]) == (planned["freed"], planned["jobs"])

    after = snapshot(copy.root)
    gone = {path for path in before.keys() - after.keys() if not path.startswith("outputs/")}
    assert {path.split("/")[2] for path in after if path.startswith("outputs/")} == {
        history.job("last"),
        history.job("other"),
    }
    assert len(gone) == report["freed"]["files"]
    assert {path.rsplit("/", 1)[1] for path in gone} == {
        "sales.parquet",
        "report.html",
        "profile.json",
        "previous-facts.json",
    }
    kept_whole = (history.dir("last"), history.dir("other"), "analyses")
    assert not any(path.startswith(kept_whole) for path in gone)
    assert [path for path in before if after.get(path, before[path]) != before[path]] == ["ledger.jsonl"]
    sizes = {(status := (history.root / path).stat()).st_ino: status.st_size for path in gone}
    assert report["freed"]["bytes"] == sum(sizes.values())

    entry = copy.ledger()[-1]
    assert (entry["job"], entry["kind"], entry["status"]) == (report["job"], "gc", "pruned")
    listed = (copy.root / entry["dir"] / "pruned.txt").read_text().splitlines()
    assert sorted(listed) == sorted(f"{before[path]}  {path}" for path in gone)
    assert copy.json("verify", "--head", head)["pruned"] == len(gone)
    assert copy.json(*EVERYTHING)["freed"]["files"] == 0 and copy.ledger()[-1] == entry


def test_the_other_commands_after_it(history, copy):
    job = copy.json(*EVERYTHING)["job"]
    assert "freed: " in copy.assay("show", job).stdout
    assert [entry["job"] for entry in copy.json("log", "--kind", "gc")] == [job]
    story = copy.json("show", history.job("run"))
    assert story["pruned"] and story["outputs"] == []
    assert copy.json("replay", history.job("run"), status=1)["result"] == "pruned"
    assert copy.json("replay", job, status=1)["result"] == "not_replayable"
    assert copy.json("diff", history.job("run"), history.job("moved"))["changes"]
    assert copy.json("run", history.id)["change"] == "unchanged"
    copy.assay("verify")


def test_the_retention_setting(history, copy):
    entries = copy.ledger()
    for entry, days in zip(entries, (100, 31, 29), strict=False):
        entry["time"] = f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%S.%fZ}"
    write_ledger(copy, entries)
    assert [job["job"] for job in copy.json("gc", "--dry-run")["jobs"]] == [history.job("first")]
    copy.configure("history", keep_days=30)
    assert history.job("run") in copy.assay("gc", "--dry-run").stdout
    assert "of 2 jobs older than 30 days" in copy.assay("gc").stdout
    assert not (copy.root / history.dir("run") / INPUT).exists()
    assert (copy.root / history.dir("moved") / INPUT).exists()
    assert "takes a number" in copy.assay("gc", "--keep-days", "-1", status=2).stderr


def test_it_does_not_cover_up_tampering(history, copy):
    edited, removed = (f"{history.dir(name)}/{INPUT}" for name in ("run", "moved"))
    rewrite(copy.root / edited, lambda data: data + b" ")
    (copy.root / removed).unlink()
    assert [problem["path"] for problem in copy.json(*EVERYTHING, status=1)["problems"]] == [edited]
    assert problems(copy) == [("artifact_edited", edited), ("artifact_removed", removed)]


def test_pruned_is_told_from_tampered(history, copy):
    copy.assay(*EVERYTHING)
    spared, pruned = f"{history.dir('last')}/{INPUT}", f"{history.dir('run')}/{INPUT}"
    (copy.root / spared).unlink()
    (copy.root / pruned).parent.mkdir()
    (copy.root / pruned).write_text("other data")
    assert problems(copy) == [("artifact_edited", pruned), ("artifact_removed", spared)]

    record = f"{copy.ledger()[-1]['dir']}/pruned.txt"
    rewrite(copy.root / record, lambda text: text + f"{'0' * 64}  {spared}\n".encode())
    assert {("artifact_edited", record), ("artifact_removed", spared)} < set(problems(copy))


def test_no_record_excuses_a_missing_request(history, copy):
    copy.assay(*EVERYTHING)
    folder, request = copy.ledger()[-1]["dir"], f"{history.dir('run')}/request.json"
    (copy.root / request).unlink()
    rewrite(copy.root / folder / "pruned.txt", lambda text: text + f"{'0' * 64}  {request}\n".encode())
    reseal(copy, folder)
    assert problems(copy) == [("artifact_removed", request)]


@pytest.mark.parametrize("error", [0, errno.ENOSPC], ids=["killed", "disk full"])
def test_it_may_be_interrupted_while_it_writes_its_record(history, copy, thorough, error):
    faults = Faults(copy)
    faults.arm()
    freed = copy.json(*EVERYTHING, env=faults.environment())["freed"]["files"]
    changes = faults.changes()
    points = [change.number for change in changes if change.call != "mkdir"]
    for point in points if thorough else points[bool(error) :: 6]:
        shutil.rmtree(copy.root)
        history.copy_to(copy.root)
        faults.arm(first=point, error=error)
        ending = copy.assay(*EVERYTHING, env=faults.environment(), status=None).returncode
        assert ending == (75 if error else -signal.SIGKILL), changes[point - 1]
        copy.assay("verify")
        if point % 2:
            copy.assay("watch", "--once")
        copy.assay(*EVERYTHING)
        assert copy.json("verify")["pruned"] == freed, changes[point - 1]
        assert {entry["status"] for entry in copy.ledger()[len(history.replies) :]} == {"pruned"}
        assert not any((copy.root / "work").glob("*/request.json"))


def test_it_may_be_interrupted_while_it_removes(history, copy):
    freed = copy.json(*EVERYTHING)["freed"]["files"]
    unreached = f"{history.dir('moved')}/{INPUT}"
    (copy.root / unreached).parent.mkdir()
    shutil.copy(history.root / unreached, copy.root / unreached)
    assert copy.json("verify")["pruned"] == freed - 1
    assert copy.json(*EVERYTHING)["freed"]["files"] == 1
    assert copy.json("verify")["pruned"] == freed
