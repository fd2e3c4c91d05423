"""Manifests, and reading history: `show`, `log`, `diff` and `revert`."""

import getpass
import json
import random
import re
import subprocess
from datetime import date, timedelta

import pytest
from support import sales
from support.history import EDITED_SCRIPT, rewrite, sha256, snapshot
from support.spool import SOURCE, STAGES, codes, wait_for


def test_every_manifest_tells_what_happened(history):
    for name, reply in history.replies.items():
        folder = history.root / reply["dir"]
        manifest = json.loads((folder / "manifest.json").read_text())
        reached = STAGES[: STAGES.index(reply.get("stage", "commit")) + 1]
        assert [stage["name"] for stage in manifest["stages"]] == reached, name
        assert all(stage["seconds"] > 0 and stage["started_at"] for stage in manifest["stages"])
        assert (manifest["user"], manifest["reply"]) == (getpass.getuser(), reply)
        assert manifest["assay_version"] in history.spool.assay("--version").stdout
        assert {"python", "pandas", "pyarrow", "plotly"} <= manifest["runtime"].keys(), name
        assert manifest["settings"]["limits"]["input_rows"] == 100_000
        assert manifest["settings"]["compare"]["tolerance"] == 1e-9
        files = snapshot(folder)
        assert manifest["request_sha256"] == files["request.json"]
        del files["manifest.json"], files["SHA256SUMS"]
        assert {name: artifact["sha256"] for name, artifact in manifest["artifacts"].items()} == files
        if "fit" in reached:
            assert manifest["database"]["name"] == history.db.name, name
            assert manifest["received_at"] < manifest["snapshot_time"] < manifest["finished_at"]
        if "fetch" in reached:
            inputs = [trial["inputs"][0] for trial in manifest["trials"]]
            assert inputs and all("SELECT" in i["sql"] and "rows" in i for i in inputs), name


def test_the_manuals_checks_by_hand_pass_and_can_fail(history, copy):
    manual = (SOURCE / "docs/auditing.md").read_text()
    script = re.search(r"## Without Assay.*?```sh\n(.*?)```", manual, re.DOTALL)[1]

    def by_hand():
        return subprocess.run(
            ["sh", "-c", script], cwd=copy.root, capture_output=True, text=True, check=True
        ).stdout

    assert by_hand() == f"head: {copy.json('verify')['head']}\n"
    rewrite(copy.root / history.dir("run") / "plan.json", lambda text: text + b" ")
    rewrite(copy.root / "analyses" / history.id / "v1.json", lambda text: text + b" ")
    rewrite(copy.root / "ledger.jsonl", lambda text: text.replace(b'"rejected"', b'"saved"', 1))
    assert all(word in by_hand() for word in ("plan.json: FAILED", "v1.json: FAILED", "broken before"))


def test_a_jobs_story(history):
    story = history.spool.json("show", history.job("elsewhere"))
    assert (story["status"], story["title"], codes(story, "findings")) == (
        "ran",
        "Sales by region",
        ["data_movement"],
    )
    [trial] = story["trials"]
    assert (trial["rows"], trial["outputs"]) == (60_000, [f"{story['dir']}/trials/run/outputs/report.html"])
    assert story["outputs"] == history.replies["elsewhere"]["outputs"]
    text = history.spool.assay("show", f"{history.dir('elsewhere')}/").stdout
    for wanted in (
        *STAGES,
        "60,000",
        "FROM sales_mid AS sales",
        "RAN:",
        history.db.name,
        story["outputs"][0],
    ):
        assert wanted in text


def test_a_rejected_jobs_story_has_its_reasons_and_both_reports(history):
    story = history.spool.json("show", history.job("at_compare"))
    assert story["reasons"] == history.replies["at_compare"]["reasons"]
    reports = {trial["name"]: trial.get("outputs") for trial in story["trials"]}
    assert all((history.root / reports[name][0]).exists() for name in ("original", "reference"))
    reasons = (history.root / history.dir("at_compare") / "reasons.txt").read_text()
    assert reasons in history.spool.assay("show", history.job("at_compare")).stdout


def test_a_running_jobs_story(spool, db):
    with db.connect() as blocker:
        blocker.execute("BEGIN; LOCK TABLE sales")
        spool.start()
        spool.drop(sales.recipe())
        job = wait_for(lambda: list(spool.root.glob("work/*/lint.notes.json")), "lint")[0].parent.name
        story, text = spool.json("show", job), spool.assay("show", job).stdout
        spool.stop()
    assert (story["status"], story["title"]) == ("running", "Sales by region")
    assert [(stage["name"], "seconds" in stage) for stage in story["stages"]] == [
        ("lint", True),
        ("fit", False),
    ]
    assert "now: fit" in text and "SAVED" not in text


def test_an_analysis(history, copy):
    analysis = copy.json("show", history.id)
    assert [version["version"] for version in analysis["versions"]] == [1, 2]
    assert analysis["versions"][1]["optimization_note"]["job"] == history.job("rewrite")
    assert analysis["jobs"] == copy.json("log", history.id)
    assert analysis["latest"] == [str(copy.root / "analyses" / history.id / "latest/report.html")]
    (copy.root / "catalog.cache").unlink()
    assert copy.json("show", history.id) == analysis
    text = copy.assay("show", history.id).stdout
    assert (
        "v2 is a rewrite of v1" in text and "Sums in SQL." in text and "rows: 3,000 before, 5 after" in text
    )
    assert copy.json("show", history.id, "v1") == json.loads(
        (copy.root / "analyses" / history.id / "v1.json").read_text()
    )
    assert f"    {sales.RAW_SQL}\n" in copy.assay("show", history.id, 1).stdout


def test_an_analysis_lists_only_its_last_jobs(history, copy):
    for _ in range(4):
        copy.ask({"analysis": history.id, "tables": {"sales": "absent"}})
    assert copy.json("show", history.id)["jobs"] == copy.json("log", history.id, "--limit", 10)


def test_users_text_cannot_drive_a_terminal(history):
    jobs = history.job("other"), history.job("at_lint")
    for arguments in (
        ["show", history.other],
        ["show", history.other, 1],
        ["diff", history.other],
        *(["show", job] for job in jobs),
    ):
        text = history.spool.assay(*arguments).stdout
        assert "销售" in text and "\\x1b" in text, arguments
        assert not re.search("[\x1b\x07\u202e]|^STALE", text, re.MULTILINE), arguments


def test_log_filters(history):
    names = {reply["job"]: name for name, reply in history.replies.items()}

    def log(*arguments):
        return [names[entry["job"]] for entry in history.spool.json("log", *arguments)]

    assert history.spool.json("log") == history.spool.ledger()[::-1]
    assert log(history.other) == ["other"]
    assert log("--status", "saved") == ["other", "rewrite", "first"]
    assert log("--stage", "fit") == ["at_fit"]
    assert log(history.id, "--status", "rejected", "--kind", "candidate") == ["at_compare", "at_fit"]
    times = [entry["time"] for entry in history.spool.ledger()]
    assert log("--since", times[1], "--until", times[2]) == ["moved", "run"]
    assert len(log("--since", times[0][:10], "--until", times[-1][:10])) == len(names)
    assert log("--until", date.fromisoformat(times[0][:10]) - timedelta(1)) == []
    assert log("--since", date.fromisoformat(times[-1][:10]) + timedelta(1)) == []


def test_log_looks_past_a_time_when_the_clock_was_behind(copy):
    entries = copy.ledger()
    ledger = copy.root / "ledger.jsonl"
    ledger.write_text(ledger.read_text().replace(entries[-2]["time"], "2001-01-01T00:00:00.000000Z"))
    assert len(copy.json("log", "--since", entries[0]["time"])) == len(entries) - 1


def test_log_pages(history):
    text = history.spool.assay("log", "--limit", 2).stdout
    assert history.job("other") in text and history.job("elsewhere") not in text and "--before 10" in text
    assert [entry["seq"] for entry in history.spool.json("log", "--before", 10, "-n", 2)] == [9, 8]
    assert "older" not in history.spool.assay("log", "--before", 3, "-n", 2).stdout


def test_diff_of_two_versions(history):
    diff = history.spool.json("diff", history.id)
    assert diff == history.spool.json("diff", history.id, "v1", 2)
    changes = {change["part"]: change for change in diff["changes"]}
    assert list(changes) == ["tables", "sql", "script"]
    assert changes["sql"]["diff"] == f"@@ -1,1 +1,1 @@\n-{sales.RAW_SQL}\n+{sales.GROUPED_SQL}\n"
    (edited,) = set(EDITED_SCRIPT.splitlines()) - set(sales.BAR_SCRIPT.splitlines())
    assert f"+{edited}\n" in changes["script"]["diff"]
    assert (
        "--- v2/sql/sales.parquet\n+++ v1/sql/sales.parquet\n"
        in history.spool.assay("diff", history.id, 2, 1).stdout
    )
    assert "the same recipe" in history.spool.assay("diff", history.id, 2).stdout


def test_diff_shows_what_decides_whether_a_run_is_published(history, copy):
    folder = copy.root / "analyses" / history.id
    stored = json.loads((folder / "v2.json").read_text())
    stored |= {"allow_empty": True, "checks": [{"sql": "TABLE bad"}], "assumptions": [{"guard": "TABLE odd"}]}
    (folder / "v3.json").write_text(json.dumps(stored | {"version": 3}))
    changes = copy.json("diff", history.id, 2, 3)["changes"]
    assert [change["part"] for change in changes] == ["checks", "allow_empty", "assumptions"]


def apply_hunks(lines, hunks):
    result, at = [], 0
    for line in hunks.splitlines():
        if header := re.fullmatch(r"@@ -(\d+),(\d+) \+(\d+),(\d+) @@", line):
            old, old_count, new, new_count = map(int, header.groups())
            result += lines[at : (at := old - bool(old_count))]
            assert len(result) == new - bool(new_count)
            continue
        if line[0] != "+":
            assert lines[at] == line[1:]
            at += 1
        if line[0] != "-":
            result.append(line[1:])
    return result + lines[at:]


def test_any_diff_turns_one_version_into_the_other(history, copy):
    generator = random.Random(5)
    scripts = [[f"line {n % 7}" for n in range(40)]]
    for _ in range(25):
        script = list(scripts[-1])
        for _ in range(generator.randint(1, 4)):
            at = generator.randint(0, len(script))
            script[at : at + generator.randint(0, 3)] = [f"new {generator.random()}"] * generator.randint(
                0, 3
            )
        scripts.append(script)
    scripts += [[], [f"a{n}" for n in range(4000)], [f"b{n}" for n in range(4000)]]
    for version, script in enumerate(scripts, 3):
        text = ("\r\n" if version % 2 else "\n").join(script)
        stored = sales.recipe(script=text, version=version, outputs=[{"filename": f"{version}.html"}])
        (copy.root / "analyses" / history.id / f"v{version}.json").write_text(json.dumps(stored))
    for version, (old, new) in enumerate(zip(scripts, scripts[1:], strict=False), 3):
        changes = {
            c["part"]: c["diff"] for c in copy.json("diff", history.id, version, version + 1)["changes"]
        }
        assert apply_hunks(old, changes.get("script", "")) == new
        assert f"-{version}.html\n+{version + 1}.html" in changes["outputs"]


def test_diff_of_two_runs(history):
    assert history.spool.json("diff", history.job("first"), history.job("run"))["changes"] == []
    [change] = history.spool.json("diff", history.job("run"), history.job("moved"))["changes"]
    assert (change["label"], change["after"], change["ratio"]) == ("east", 2 * change["before"], 1)
    assert "(+100.0%)" in history.spool.assay("diff", history.job("run"), history.job("moved")).stdout
    failure = history.spool.assay("diff", history.job("run"), history.job("at_fit"), status=1)
    assert "ended before any report" in failure.stderr


def test_revert_saves_the_old_recipe_as_a_new_version(history, copy):
    folder = copy.root / "analyses" / history.id
    before = {path: sha256(path.read_bytes()) for path in folder.glob("v*.json")}
    reply = copy.json("revert", history.id, "v1")
    assert (reply["status"], reply["analysis"], reply["tables"]) == (
        "saved",
        {"id": history.id, "version": 3},
        {},
    )
    assert copy.json("diff", history.id, 1, 3)["changes"] == []
    assert "revert-to-v1" in copy.ledger()[-1]["name"]
    reply = copy.json("revert", history.id, 2, "--dry-run")
    assert (reply["status"], reply["tables"]) == ("validated", {"sales": "sales_west"})
    assert not (folder / "v4.json").exists()
    assert all(sha256(path.read_bytes()) == digest for path, digest in before.items())
    copy.assay("verify")


@pytest.mark.parametrize(
    ("command", "status", "cause"),
    [
        ("show ../../etc", 1, "neither an analysis"),
        ("show 000000000000", 1, "no analysis"),
        ("show 20200101-000000-000000-abcdef", 1, "no job"),
        ("show ID 9", 1, "no version 9"),
        ("log 000000000000", 1, "no analysis"),
        ("log --status fine", 2, "give one of saved"),
        ("log --stage test", 2, "give one of lint"),
        ("log --since 2026-13-01", 2, "neither a date"),
        ("log --limit -1", 2, "negative"),
        ("diff ID 1 9", 1, "no version 9"),
        ("diff ID first", 2, "a version is a number"),
        ("diff 20200101-000000-000000-abcdef", 2, "JOB JOB"),
        ("revert ID 2", 1, "already the current version"),
        ("revert ID 0", 2, "a version is a number"),
        ("revert ID", 2, "usage"),
    ],
)
def test_mistakes_are_named(history, command, status, cause):
    assert cause in history.spool.assay(*command.replace("ID", history.id).split(), status=status).stderr
