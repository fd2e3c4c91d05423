"""Saving, editing, rewriting and running an analysis, and what each leaves in the store."""

import json
import subprocess

import pytest
from support import sales
from support.spool import BUILD, STAGES, codes, said, wait_for


@pytest.fixture
def analysis(shared_spool):
    return shared_spool.save(sales.recipe())


def versions(spool, analysis):
    return {path.name: path.read_bytes() for path in (spool.root / "analyses" / analysis).glob("v*.json")}


def stored(spool, analysis, version):
    return json.loads(versions(spool, analysis)[f"v{version}.json"])


def latest(spool, analysis):
    return (spool.root / "analyses" / analysis / "latest/report.html").read_bytes()


def report(spool, reply):
    return (spool.root / reply["outputs"][0]).read_bytes()


def test_a_saved_recipe_leaves_what_the_contract_lists(shared_spool):
    reply = shared_spool.ask(sales.recipe())
    analysis, job = reply["analysis"]["id"], shared_spool.root / reply["dir"]
    assert (reply["status"], reply["analysis"]["version"]) == ("saved", 1)
    version = stored(shared_spool, analysis, 1)
    assert sales.recipe().items() <= version.items()
    assert {"id", "version", "created_at", "updated_at", "tables"} <= version.keys()
    assert latest(shared_spool, analysis) == report(shared_spool, reply)

    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=job, check=True)
    listed = {line.split("  ")[1] for line in (job / "SHA256SUMS").read_text().splitlines()}
    assert listed == {str(p.relative_to(job)) for p in job.rglob("*") if p.is_file()} - {"SHA256SUMS"}
    assert {"request.json", "plan.json", "manifest.json", "trials/original/inputs/sales.parquet"} <= listed
    assert shared_spool.ledger()[-1]["job"] == reply["job"]


def test_a_finding_leads_to_a_rewrite_that_becomes_version_2(shared_spool, analysis):
    before = versions(shared_spool, analysis)
    refused = shared_spool.ask({"analysis": analysis, "tables": {"sales": "sales_all"}})
    assert (codes(refused), codes(refused, "findings")) == (["too_many_rows"], ["data_movement"])

    # The open finding supplies the target.
    reply = shared_spool.ask(sales.candidate(analysis, optimization={"note": "Sums in SQL."}))
    assert (reply["status"], reply["comparison"]) == ("saved", "matched"), said(reply)
    version = stored(shared_spool, analysis, 2)
    assert version["tables"] == {"sales": "sales_all"}
    note = version["optimization_note"]
    assert (note["finding"], note["rows_before"], note["rows_after"]) == ("data_movement", 120000, 5)
    assert note["comparison"] == "matched" and note["estimate"] > 0
    assert before.items() <= versions(shared_spool, analysis).items()
    assert latest(shared_spool, analysis) == report(shared_spool, reply)
    assert next(a for a in shared_spool.json("list") if a["id"] == analysis)["findings"] == []

    assert shared_spool.ask({"analysis": analysis})["tables"] == {"sales": "sales_all"}
    old = shared_spool.json("run", analysis, "--version", 1)
    assert (old["status"], old["analysis"]["version"]) == ("ran", 1)
    assert latest(shared_spool, analysis) != report(shared_spool, old)

    shared_spool.save(sales.recipe(sales.GROUPED_SQL, title="Renamed", replaces=analysis))
    assert stored(shared_spool, analysis, 3)["tables"] == {"sales": "sales_all"}


def test_the_sender_does_not_choose_its_own_gate(shared_spool, analysis):
    ran = shared_spool.ask({"analysis": analysis, "tables": {"sales": "sales_mid"}})
    assert (ran["status"], ran["findings"][0]["rows"]) == ("ran", 60000)
    reply = shared_spool.ask(sales.candidate(analysis, sales.RAW_SQL, optimization={"finding": "slow_query"}))
    assert codes(reply) == ["too_many_rows"]
    assert list(versions(shared_spool, analysis)) == ["v1.json"]


def test_a_candidate_without_a_large_table_is_warned(shared_spool, analysis):
    reply = shared_spool.ask(sales.candidate(analysis, optimization={}))
    assert reply["status"] == "saved" and "no_target" in codes(reply, "warnings")


def test_a_failed_candidate_leaves_the_analysis_untouched(shared_spool, analysis):
    before = versions(shared_spool, analysis), latest(shared_spool, analysis)
    wrong = shared_spool.ask(sales.candidate(analysis, sales.GROUPED_SQL.replace("sum(", "max(")))
    assert (wrong["stage"], wrong["comparison"]) == ("compare", "different")
    script = sales.BAR_SCRIPT.replace("report.html", "other.html")
    renamed = shared_spool.ask(sales.candidate(analysis, script=script, outputs=[{"filename": "other.html"}]))
    assert codes(renamed) == ["outputs_changed"]
    assert (versions(shared_spool, analysis), latest(shared_spool, analysis)) == before


def test_a_dry_run_gives_the_verdict_and_saves_nothing(shared_spool, analysis):
    before = sorted((shared_spool.root / "analyses").rglob("*"))
    for request in (sales.recipe(), sales.candidate(analysis)):
        reply = shared_spool.json("submit", "-", "--dry-run", input=json.dumps(request))
        assert reply["status"] == "validated" and report(shared_spool, reply)
    assert reply["comparison"] == "matched"
    assert sorted((shared_spool.root / "analyses").rglob("*")) == before


def test_a_stored_version_can_be_sent_back_once(shared_spool, analysis):
    request = stored(shared_spool, analysis, 1) | {"replaces": analysis, "title": "Edited"}
    assert shared_spool.ask(request)["analysis"] == {"id": analysis, "version": 2}
    assert stored(shared_spool, analysis, 2)["created_at"] == request["created_at"]
    assert codes(shared_spool.ask(request)) == ["stale_version"]
    assert codes(shared_spool.ask(sales.recipe(replaces=analysis, base_version=1))) == ["stale_version"]


def test_a_run_on_another_table_changes_nothing_saved(shared_spool, analysis):
    before = versions(shared_spool, analysis), latest(shared_spool, analysis)
    reply = shared_spool.json("run", analysis, "--table", "sales=sales_west")
    assert reply["status"] == "ran" and "findings" not in reply
    assert "sales_west" in shared_spool.job_file(reply, "plan.json").read_text()
    assert (versions(shared_spool, analysis), latest(shared_spool, analysis)) == before


def test_of_two_overlapping_rewrites_one_wins(spool, db):
    spool.start("-j", 2)
    analysis = spool.save(sales.recipe())
    with db.connect() as holder, holder.transaction():
        holder.execute("LOCK sales")
        paths = [spool.drop(sales.candidate(analysis, title=title)) for title in "AB"]
        wait_for(lambda: len(list(spool.root.glob("work/*/task.json"))) == 2, "both to pass lint")
    replies = [spool.reply(path) for path in paths]
    assert sorted(reply["status"] for reply in replies) == ["rejected", "saved"]
    for title, reply in zip("AB", replies, strict=True):
        if reply["status"] == "saved":
            assert stored(spool, analysis, 2)["title"] == title
        else:
            assert (reply["stage"], codes(reply)) == ("commit", ["stale_version"])
    assert sorted(versions(spool, analysis)) == ["v1.json", "v2.json"]


def test_each_stage_runs_by_hand_and_twice(spool):
    job = spool.root / "work" / "20240101-000000-000000-abcdef"
    job.mkdir()
    envelope = {"job": job.name, "kind": "recipe", "name": "hand.json", "received_at": "2024-01-01T00:00:00Z"}
    (job / "job.json").write_text(json.dumps(envelope))
    (job / "request.json").write_text(json.dumps(sales.recipe()))
    assert subprocess.run([BUILD / "assay-commit", job], capture_output=True).returncode == 70
    for stage in STAGES:
        for _ in range(2):
            subprocess.run([BUILD / f"assay-{stage}", job], check=True)
    assert [path.name for path in spool.root.glob("analyses/*/v*.json")] == ["v1.json"]
