"""`assay verify`: each kind of tampering is named, and honest work raises no alarm."""

import json
import os
import random
import shutil
import subprocess

import pytest
from support import sales
from support.faults import Faults
from support.history import problems, reseal, rewrite, sha256, snapshot, write_ledger
from support.spool import wait_for

REPORT = "trials/run/outputs/report.html"
# No libraries, so that jobs follow each other closely.
QUICK = sales.recipe(
    sales.GROUPED_SQL,
    'size = len(open(f"{DATA_DIR}/sales.parquet", "rb").read())\n'
    'open(f"{OUTPUT_DIR}/report.html", "w").write(f"<p>{size} bytes</p>")\n',
)


def append(data):
    return data + b" "


def change_ledger(spool, change):
    path = spool.root / "ledger.jsonl"
    lines = path.read_bytes().splitlines(keepends=True)
    change(lines)
    path.write_bytes(b"".join(lines))


def test_a_sound_spool_passes_and_is_left_alone(history):
    before = snapshot(history.root)
    report = history.spool.json("verify")
    last_line = (history.root / "ledger.jsonl").read_bytes().splitlines()[-1]
    listed = sum(len(path.read_text().splitlines()) for path in history.root.glob("*/*/*/SHA256SUMS"))
    assert report == {
        "ok": True,
        "head": sha256(last_line),
        "jobs": len(history.replies),
        "versions": 3,
        "files": listed,
        "pruned": 0,
        "problems": [],
    }
    text = history.spool.assay("verify").stdout
    assert text.startswith("VERIFIED") and report["head"] in text and "only way to notice" in text
    assert snapshot(history.root) == before


def test_an_empty_spool_passes(spool):
    assert spool.json("verify", "--head", "0" * 64)["head"] == "0" * 64


@pytest.mark.parametrize("name", ["request.json", "manifest.json", "SHA256SUMS", "plan.json", REPORT])
def test_an_artifact_edited_or_removed(history, copy, name):
    path = f"{history.dir('run')}/{name}"
    rewrite(copy.root / path, append)
    assert problems(copy) == [("artifact_edited", path)]
    assert path in copy.assay("verify", status=1).stdout
    (copy.root / path).unlink()
    assert problems(copy) == [("artifact_removed", path)]


def test_a_rejected_jobs_reasons_edited(history, copy):
    path = f"{history.dir('at_compare')}/reasons.txt"
    rewrite(copy.root / path, lambda text: text.replace(b"NOT SAVED", b"SAVED"))
    assert problems(copy) == [("artifact_edited", path)]


@pytest.mark.parametrize("name", ["extra.txt", ".hidden", "trials/run/outputs/new\n\x1b[2J.html"])
def test_an_artifact_added(history, copy, name):
    path = f"{history.dir('run')}/{name}"
    (copy.root / path).write_text("")
    assert problems(copy) == [("artifact_added", path)]
    text = copy.assay("verify", status=1).stdout
    assert "\x1b" not in text and len(text.splitlines()) == 3


@pytest.mark.parametrize("name", ["plan.json", "manifest.json", "SHA256SUMS"])
def test_an_artifact_replaced_by_a_link_or_a_fifo(history, copy, name):
    path = f"{history.dir('run')}/{name}"
    (copy.root / path).unlink()
    (copy.root / path).symlink_to(history.root / path)
    assert problems(copy) == [("artifact_edited", path)]
    (copy.root / path).unlink()
    os.mkfifo(copy.root / path)
    assert problems(copy) == [("artifact_edited", path)]


def test_an_edit_that_the_sums_were_rewritten_to_cover(history, copy):
    folder = copy.root / history.dir("run")
    old = sha256((folder / REPORT).read_bytes()).encode()
    rewrite(folder / REPORT, append)
    rewrite(
        folder / "SHA256SUMS", lambda sums: sums.replace(old, sha256((folder / REPORT).read_bytes()).encode())
    )
    subprocess.run(["sha256sum", "--quiet", "-c", "SHA256SUMS"], cwd=folder, check=True)
    assert problems(copy) == [
        ("artifact_edited", f"{history.dir('run')}/{name}") for name in ("SHA256SUMS", REPORT)
    ]


def test_a_job_removed_added_or_moved(history, copy):
    failed = history.dir("at_fit")
    moved, twin = failed.replace("failed/", "done/"), failed[:-6] + "abcdef"
    shutil.copytree(copy.root / failed, copy.root / twin)
    assert problems(copy) == [("job_added", twin)]
    shutil.rmtree(copy.root / twin)
    (copy.root / failed).rename(copy.root / moved)
    assert problems(copy) == [("job_added", moved), ("job_removed", failed)]
    shutil.rmtree(copy.root / moved)
    assert problems(copy) == [("job_removed", failed)]


def swap(first, second):
    spare = first.with_name("spare")
    first.rename(spare)
    second.rename(first)
    spare.rename(second)


def test_two_jobs_swapped(history, copy):
    swap(copy.root / history.dir("run"), copy.root / history.dir("moved"))
    found = problems(copy)
    assert all(("artifact_edited", f"{history.dir(name)}/SHA256SUMS") in found for name in ("run", "moved"))


def test_a_version_edited_removed_added_or_swapped(history, copy):
    v1, v2, v3 = (f"analyses/{history.id}/v{n}.json" for n in (1, 2, 3))
    swap(copy.root / v1, copy.root / v2)
    assert problems(copy) == [("version_edited", v1), ("version_edited", v2)]
    swap(copy.root / v1, copy.root / v2)
    forged = json.loads((copy.root / v2).read_text()) | {"version": 3}
    (copy.root / v3).write_text(json.dumps(forged))
    assert problems(copy) == [("version_added", v3)]
    (copy.root / v3).unlink()
    rewrite(copy.root / v1, lambda text: text.replace(b"FROM sales", b"FROM sales_west"))
    (copy.root / v2).unlink()
    assert problems(copy) == [("version_edited", v1), ("version_removed", v2)]


def test_a_whole_analysis_removed_or_added(history, copy):
    (copy.root / "analyses" / history.other).rename(copy.root / "analyses/0123456789ab")
    assert problems(copy) == [
        ("latest_removed", f"analyses/{history.other}/latest"),
        ("version_added", "analyses/0123456789ab/v1.json"),
        ("version_removed", f"analyses/{history.other}/v1.json"),
    ]


def test_the_latest_report_changed_or_set_back(history, copy):
    latest = f"analyses/{history.id}/latest"
    rewrite(copy.root / latest / "report.html", append)
    (copy.root / latest / "more.html").write_text("")
    assert problems(copy) == [
        ("latest_added", f"{latest}/more.html"),
        ("latest_edited", f"{latest}/report.html"),
    ]
    (copy.root / latest).unlink()
    (copy.root / latest).symlink_to(f".outputs-{history.job('rewrite')}")
    assert (copy.root / latest / "report.html").exists()
    assert problems(copy) == [("latest_edited", latest)]


@pytest.mark.parametrize(
    ("line", "old", "new"),
    [
        (4, b'"rejected"', b'"saved"'),
        (4, b'"time":"2', b'"time":"1'),
        (4, b'"seq":4', b'"seq":40'),
        (4, b'"seq":4', b'"seq": 4'),
        (1, b'"prev":"0', b'"prev":"1'),
        (11, b'"ran"', b'"error"'),
        (11, b'"user":"', b'"user":"x'),
        (11, b'"seq":11', b'"seq":12'),
    ],
)
def test_a_ledger_line_edited(copy, line, old, new):
    def edit(lines):
        assert old in lines[line - 1]
        lines[line - 1] = lines[line - 1].replace(old, new)

    change_ledger(copy, edit)
    assert problems(copy) == [("ledger_line_edited", line)]


def test_a_ledger_line_garbled(history, copy):
    change_ledger(copy, lambda lines: lines.__setitem__(3, b"\xff\x00 nonsense\n"))
    assert problems(copy) == [("job_added", history.dir("at_lint")), ("ledger_line_edited", 4)]


def test_ledger_lines_removed_with_or_without_their_jobs(history, copy):
    change_ledger(copy, lambda lines: lines.pop(3))
    assert problems(copy) == [("job_added", history.dir("at_lint")), ("ledger_line_removed", 4)]
    change_ledger(copy, lambda lines: lines.pop(3))
    for name in ("at_lint", "at_fit"):
        shutil.rmtree(copy.root / history.dir(name))
    assert problems(copy) == [("ledger_line_removed", 4)]
    assert "seq 4 to 5 were removed" in copy.assay("verify", status=1).stdout


def test_the_ledger_removed(history, copy):
    (copy.root / "ledger.jsonl").unlink()
    assert {("ledger_line_removed", "ledger.jsonl"), ("job_added", history.dir("run"))} < set(problems(copy))


@pytest.mark.parametrize("at", [2, 6, 11])
def test_a_ledger_line_repeated(copy, at):
    change_ledger(copy, lambda lines: lines.insert(at, lines[1]))
    assert problems(copy) == [("ledger_line_added", at + 1)]


def test_a_well_chained_line_slipped_in(history, copy):
    job = history.job("at_lint")
    twin = job[:-6] + "abcdef"
    change_ledger(copy, lambda lines: lines.insert(3, lines[3].replace(job.encode(), twin.encode())))
    assert problems(copy) == [
        ("job_removed", history.dir("at_lint").replace(job, twin)),
        ("ledger_line_added", 4),
    ]


def test_half_a_line_appended(copy):
    change_ledger(copy, lambda lines: lines.append(b'{"seq":12'))
    assert problems(copy) == [("ledger_line_edited", "ledger.jsonl")]


@pytest.mark.parametrize(("source", "target", "named"), [(3, 4, 4), (1, 8, 2), (10, 0, 1)])
def test_ledger_lines_reordered(copy, source, target, named):
    change_ledger(copy, lambda lines: lines.insert(target, lines.pop(source)))
    assert problems(copy) == [("ledger_line_reordered", named)]


def test_any_changed_byte_of_the_ledger_is_noticed_and_breaks_no_reader(history, copy):
    path, head, generator = copy.root / "ledger.jsonl", copy.json("verify")["head"], random.Random(7)
    sound = path.read_bytes()
    for _ in range(20):
        damaged = bytearray(sound)
        damaged[generator.randrange(len(sound))] ^= 1 << generator.randrange(8)
        path.write_bytes(damaged)
        assert any(code.startswith(("ledger_line", "head")) for code, _ in problems(copy, "--head", head))
        copy.assay("log")


def test_an_edit_with_the_chain_rebuilt_still_contradicts_its_job(copy):
    entries = copy.ledger()
    entries[3]["user"] = "somebody-else"
    write_ledger(copy, entries)
    assert problems(copy) == [("ledger_line_edited", 4)]


def test_only_a_kept_head_shows_a_cut_tail(history, copy):
    earlier = copy.json("verify")["head"]
    reply = copy.ask({"analysis": "000000000000"})
    copy.stop()
    head = copy.json("verify")["head"]
    assert copy.json("verify", "--head", f" {earlier.upper()}\r\n")["kept_head_seq"] == len(history.replies)
    change_ledger(copy, list.pop)
    shutil.rmtree(copy.root / reply["dir"])
    copy.assay("verify")
    assert problems(copy, "--head", head) == [("head_not_found", "ledger.jsonl")]
    assert "64 hex digits" in copy.assay("verify", "--head", head[:20], status=2).stderr


def test_only_a_kept_head_shows_a_rewritten_history(history, copy):
    head = copy.json("verify")["head"]
    rewrite(copy.root / history.dir("run") / REPORT, append)
    reseal(copy, history.dir("run"))
    copy.assay("verify")
    assert problems(copy, "--head", head) == [("head_not_found", "ledger.jsonl")]


def test_no_alarm_while_a_watcher_and_gc_work(spool):
    analysis = spool.save(QUICK)
    requests = [QUICK | {"replaces": analysis}, {"analysis": analysis}, QUICK, {"analysis": "absent"}] * 5
    replies = [spool.drop(request) for request in requests]
    heads = set()
    while not all(path.exists() for path in replies):
        with subprocess.Popen(spool.command("gc", "--keep-days", 0), stdout=subprocess.DEVNULL) as gc:
            heads.add(spool.json("verify")["head"])
        assert gc.returncode == 0 and spool.watcher.poll() is None
    assert heads and all(spool.json("verify", "--head", head)["ok"] for head in sorted(heads)[:3])


def test_no_alarm_between_a_crash_and_the_restart(spool, thorough):
    """The watcher dies at each change from the commit stage on, and `verify` looks before another starts."""
    faults = Faults(spool)
    faults.start_watcher()
    edit = QUICK | {"replaces": spool.save(QUICK)}
    faults.arm()
    spool.ask(edit)
    changes = faults.changes()
    commit = next(change.number for change in changes if change.program == "assay-commit")
    landmarks = ("/v", "latest", "ledger.jsonl", "done/")
    points = {next(c.number for c in changes[commit:] if word in c.path) + 1 for word in landmarks}
    for point in range(commit, changes[-1].number - 8) if thorough else sorted(points):
        faults.arm(first=point, second=point + 1, victim=spool.watcher.pid)
        reply = spool.drop(edit)
        spool.watcher.wait(120)
        spool.assay("verify")
        faults.arm()
        faults.start_watcher()
        assert spool.reply(reply)["status"] == "saved"
        wait_for(lambda: not any((spool.root / "work").iterdir()), "the job to leave work/")
        spool.assay("verify")


def test_no_alarm_when_a_run_overtakes_the_job_that_saved_its_version(spool):
    faults = Faults(spool)
    faults.start_watcher()
    analysis = spool.save(QUICK)
    faults.arm()
    spool.ask(QUICK | {"replaces": analysis})
    swap = next(change.number for change in faults.changes() if change.path.endswith("/latest"))
    faults.arm(first=swap, second=swap + 1, victim=spool.watcher.pid)
    edit = spool.drop(QUICK | {"replaces": analysis})
    spool.watcher.wait(120)
    assert spool.json("run", analysis)["analysis"]["version"] == 3 and not edit.exists()
    spool.assay("verify")
    spool.assay("watch", "--once")
    assert [entry["status"] for entry in spool.ledger()[-2:]] == ["ran", "saved"]
    spool.assay("verify")


def test_no_alarm_for_a_torn_line_whose_job_is_unfinished(history, copy):
    job = history.job("last")
    (copy.root / history.dir("last")).rename(copy.root / "work" / job)
    (copy.root / "work" / f"{job}.reply").write_text(json.dumps(history.replies["last"]))
    assert copy.json("verify")["jobs"] == len(history.replies)
    change_ledger(copy, lambda lines: lines.append(lines.pop()[:100]))
    assert copy.json("verify")["jobs"] == len(history.replies) - 1
    copy.assay("watch", "--once")
    assert copy.json("verify")["jobs"] == len(history.replies)
