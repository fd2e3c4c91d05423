"""Rewrites that go wrong only on the large table, through every stage."""

import json
import subprocess

import psycopg
import pytest
from support import sales
from support.spool import BUILD, STAGES, codes, said, wait_for

SUM = 'totals = df.groupby("region", as_index=False)["amount"].sum()\n'
ALL = {"sales": "sales_all"}


def script(totals):
    return sales.BAR_SCRIPT.replace(SUM, totals + "\n")


@pytest.fixture(scope="module")
def spool(shared_spool):
    return shared_spool


@pytest.fixture(scope="module")
def analysis(spool):
    """For requests that save nothing."""
    return spool.save(sales.recipe())


@pytest.fixture(scope="module")
def saved(spool):
    inline = sales.BAR_SCRIPT.replace('"cdn"', "True")
    reply = spool.ask(sales.candidate(spool.save(sales.recipe(script=inline)), script=inline))
    assert reply["status"] == "saved", said(reply)
    return reply


def read(spool, reply, name):
    return json.loads(spool.job_file(reply, name).read_text())


def version(spool, reply):
    path = spool.root / "analyses" / reply["analysis"]["id"] / f"v{reply['analysis']['version']}.json"
    return json.loads(path.read_text())


def open_findings(spool, analysis):
    return [finding["kind"] for finding in spool.json("show", analysis)["findings"]]


NEED_SIZE = {
    "a sum that wraps": (
        "SELECT region, sum(amount)::int AS amount FROM sales GROUP BY 1",
        'totals = df.sort_values("region"); totals["amount"] = totals["amount"] * 100 // 100',
    ),
    "a HAVING threshold": (f"{sales.GROUPED_SQL} HAVING count(*) < 40000", SUM),
    "a sum of reals": ("SELECT region, sum(amount::real)::bigint AS amount FROM sales GROUP BY 1", SUM),
    "a branch on the row count": (
        "SELECT region, sum(amount) AS amount, count(*) AS n FROM sales GROUP BY 1",
        SUM + 'if df["n"].sum() > 110_000:\n    totals["amount"] //= 1000',
    ),
    "a band that needs many rows": (
        "SELECT CASE WHEN count(*) > 40000 THEN 'huge' ELSE region END AS region, sum(amount) AS amount "
        "FROM sales GROUP BY sales.region",
        SUM,
    ),
    "a limit": ("SELECT region, sum(amount) AS amount FROM (TABLE sales LIMIT 119999) s GROUP BY 1", SUM),
}


@pytest.mark.parametrize("mistake", NEED_SIZE)
def test_a_mistake_that_needs_size_is_refused(spool, analysis, mistake):
    sql, totals = NEED_SIZE[mistake]
    reply = spool.ask(sales.candidate(analysis, sql, script(totals)))
    assert (reply["status"], reply["stage"]) == ("rejected", "compare"), said(reply)
    assert reply["checked_on"] == "whole_target"
    assert "on sales_all; the two versions agree on sales" in said(reply)
    assert not spool.job_file(reply, "trials/target-reference/inputs").exists()
    for trial in reply["reasons"][0]["trials"].values():
        assert spool.job_file(reply, f"trials/{trial}/outputs/report.html").exists()


def test_the_reference_leaves_its_hash_its_size_and_its_report(spool, saved):
    assert (saved["comparison"], saved["checked_on"]) == ("matched", "whole_target")
    assert [(entry["data"], entry["charts"]) for entry in saved["compared"]] == [
        ("sales", 1),
        ("sales_all", 1),
    ]
    manifest = read(spool, saved, "manifest.json")
    [reference] = [trial for trial in manifest["trials"] if trial["name"] == "target-reference"]
    assert (reference["rows"], len(reference["inputs"][0]["sha256"])) == (120_000, 64)
    kept = [name for name in manifest["artifacts"] if name.startswith("trials/target-reference/")]
    assert "trials/target-reference/outputs/report.html" in kept and "parquet" not in str(kept)
    assert [stage["name"] for stage in manifest["stages"]] == STAGES


def test_the_note_says_what_the_rewrite_bought(spool, saved):
    note = version(spool, saved)["optimization_note"]
    assert (note["checked_on"], note["rows_before"], note["rows_after"]) == ("whole_target", 120_000, 5)
    before, after = note["measured"]["before"], note["measured"]["after"]
    assert (before["rows"], after["rows"]) == (120_000, 5) and before["bytes"] > 1000 * after["bytes"]
    assert all(side[key] > 0 for side in (before, after) for key in ("query_seconds", "script_seconds"))
    assert saved["measured"] == note["measured"]


def test_a_replay_takes_the_kept_report_and_says_so(spool, saved):
    report = spool.json("replay", saved["job"])
    assert report["holds"] and "target-reference" in report["message"]


def test_the_stages_run_by_hand_check_everything_in_one_pass(spool, analysis):
    folder = spool.root.with_name("by-hand")
    spool.assay("verify")
    subprocess.run(["cp", "-a", spool.root, folder], check=True)
    job = folder / "work" / "20260101-000000-000000-abcdef"
    job.mkdir()
    envelope = {"job": job.name, "kind": "candidate", "received_at": "2026-01-01T00:00:00Z"}
    (job / "job.json").write_text(json.dumps(envelope))
    (job / "request.json").write_text(json.dumps(sales.candidate(analysis, NEED_SIZE["a limit"][0])))
    assert [subprocess.run([BUILD / f"assay-{s}", job]).returncode for s in STAGES[:-1]] == [0, 0, 0, 0, 1]


def test_a_connection_lost_during_the_reference_saves_nothing(db, new_spool):
    db.execute("""CREATE FUNCTION slow() RETURNS int STABLE LANGUAGE sql AS 'SELECT 1 FROM pg_sleep(100)';
                  CREATE VIEW sales_slow AS SELECT region, amount, slow() AS product FROM sales_west;
                  CREATE VIEW sales_quick AS SELECT region, amount, 1 AS product FROM sales""")
    new_spool.configure("retry", attempts="2", first_seconds="0.01")
    analysis = new_spool.save(sales.recipe("SELECT region, amount * product AS amount FROM sales_quick"))
    request = sales.recipe(
        sales.GROUPED_SQL.replace("sales", "sales_quick"),
        replaces=analysis,
        optimization={"target": {"sales_quick": "sales_slow"}},
    )
    path = new_spool.drop(request)
    end = (
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = %s"
    )
    wait_for(lambda: path.exists() or (db.execute(end, [db.name]) and False), "the reply")
    reply = new_spool.reply(path)
    assert (reply["status"], reply["temporary"], codes(reply)) == ("error", True, ["database_unavailable"])


def test_a_trial_starts_while_the_reference_is_fetched_and_a_cancelled_job_keeps_no_rows(db, spool):
    db.execute("""CREATE FUNCTION gate() RETURNS int STABLE LANGUAGE sql
                      AS 'SELECT 1 FROM pg_advisory_xact_lock_shared(7)';
                  CREATE VIEW gated_small AS SELECT region, amount, 1 AS one FROM sales;
                  CREATE VIEW gated_large AS SELECT region, amount, gate() AS one FROM sales_west""")
    analysis = spool.save(sales.recipe("SELECT region, amount * one AS amount FROM gated_small"))
    request = sales.recipe(
        sales.GROUPED_SQL.replace("sales", "gated_small"),
        replaces=analysis,
        optimization={"target": {"gated_small": "gated_large"}},
        dry_run=True,
    )

    def with_the_reference_held(action):
        with psycopg.connect(db.conninfo) as holder:
            holder.execute("SELECT pg_advisory_xact_lock(7)")
            path = spool.drop(request)
            drawn = wait_for(
                lambda: list(spool.root.glob("work/*/trials/target/outputs/*.html")), "the report"
            )
            action(drawn[0].parents[3].name)
        return spool.reply(path)

    reply = with_the_reference_held(lambda job: None)
    assert (reply["status"], reply["comparison"]) == ("validated", "matched"), said(reply)
    reply = with_the_reference_held(lambda job: spool.assay("cancel", job))
    assert codes(reply) == ["cancelled"]
    assert not list((spool.root / reply["dir"]).glob("**/*.parquet"))
    assert not spool.job_file(reply, "fetching.json").exists()


def test_a_trial_that_fetch_skips_is_not_started_early(db, spool):
    """A second session fetches the reference, which is not needed, since the edit is still too large."""
    db.execute("CREATE FUNCTION linger() RETURNS int STABLE LANGUAGE sql AS 'SELECT 1 FROM pg_sleep(0.6)'")
    slow_when_large = script(f"import time; time.sleep(2 * (len(df) > 5000))\n{SUM}")
    analysis = spool.save(sales.recipe(f"{sales.RAW_SQL} ORDER BY id", slow_when_large))
    spool.ask({"analysis": analysis, "tables": ALL})
    checks = [{"sql": "SELECT WHERE linger() = 0", "message": "Keeps the fetch stage at work."}]
    edit = sales.recipe(
        f"{sales.RAW_SQL} ORDER BY id, region", replaces=analysis, checks=checks, dry_run=True
    )
    reply = spool.ask(edit)
    assert reply["status"] == "validated", said(reply)
    assert read(spool, reply, "tested.json")["trials"]["target-reference"]["status"] == "skipped"
    assert not spool.job_file(reply, "trials/target-reference").exists()


@pytest.fixture
def new_spool(db, tmp_path, spool):
    with type(spool)(tmp_path / "spool", db.conninfo) as fresh:
        yield fresh


def test_a_current_version_that_fails_on_the_target_saves_nothing(spool):
    analysis = spool.save(sales.recipe(script=script(f"assert len(df) < 5000\n{SUM}")))
    reply = spool.ask(sales.candidate(analysis))
    assert codes(reply) == ["not_compared"] and "on sales_all" in said(reply)


def test_without_tables_a_candidate_takes_its_target_and_says_so(spool, saved):
    assert version(spool, saved)["tables"] == saved["tables"] == ALL
    assert "tables_from_target" in codes(saved, "warnings")


@pytest.mark.parametrize("tables", [{}, {"sales": "sales_west"}])
def test_a_candidates_own_tables_are_honoured(spool, tables):
    analysis = spool.save(sales.recipe(tables=tables))
    latest = spool.root / "analyses" / analysis / "latest" / "report.html"
    before = latest.read_text().split("Plotly.newPlot")[1].split("[", 1)[1]
    spool.ask({"analysis": analysis, "tables": ALL})
    assert open_findings(spool, analysis) == ["data_movement"]
    reply = spool.ask(
        sales.candidate(analysis, f"{sales.GROUPED_SQL.replace(') AS', ')::bigint AS')}", tables=tables)
    )
    assert (reply["status"], reply["checked_on"], reply["target"]) == ("saved", "whole_target", ALL), said(
        reply
    )
    assert version(spool, reply)["tables"] == tables and codes(reply, "warnings") == []
    assert latest.read_text().split("Plotly.newPlot")[1].split("[", 1)[1] == before
    assert open_findings(spool, analysis) == []


def test_a_rewrite_for_speed_must_be_faster(spool):
    analysis = spool.save(sales.recipe(script="import time; time.sleep(1)\n" + sales.BAR_SCRIPT))

    def rewrite(script):
        return spool.ask(
            sales.recipe(script=script, replaces=analysis, optimization={"finding": "slow_script"})
        )

    reply = rewrite("import time; time.sleep(1)  # in vain\n" + sales.BAR_SCRIPT)
    assert codes(reply) == ["not_faster"]
    assert reply["measured"]["before"]["script_seconds"] >= 1
    assert rewrite(sales.BAR_SCRIPT)["status"] == "saved"


def test_naming_another_finding_does_not_spare_a_slow_analysis_the_timing(spool):
    analysis = spool.save(sales.recipe(thresholds={"slow_script_seconds": 0.001}))
    assert open_findings(spool, analysis) == ["slow_script"]
    reply = spool.ask(sales.recipe(replaces=analysis, optimization={"finding": "data_movement"}))
    assert codes(reply) == ["not_faster"]


def test_a_mistake_on_the_small_table_is_refused_before_the_large_one_is_read(spool, analysis):
    reply = spool.ask(sales.candidate(analysis, sales.GROUPED_SQL.replace("sum(", "max(")))
    assert codes(reply) == ["value_differs"] and "checked_on" not in reply
    assert "sales_all" not in spool.job_file(reply, "plan.json").read_text()


def test_an_edit_says_how_its_report_differs(spool, analysis):
    def edit(**keys):
        reply = spool.ask(sales.recipe(replaces=analysis, dry_run=True, **keys))
        assert reply["status"] == "validated", said(reply)
        return reply["difference"]

    assert edit(title="Another title")["reports"] == "same"
    doubled = edit(sql="SELECT region, 2 * amount AS amount FROM sales")
    assert doubled["reports"] == "different" and codes(doubled, "changes") == ["value_differs"]


def test_an_edit_can_mend_a_version_that_fails(db, spool):
    db.execute("CREATE TABLE doomed AS TABLE sales")
    analysis = spool.save(sales.recipe(sales.RAW_SQL.replace("sales", "doomed")))
    db.execute("DROP TABLE doomed")
    reply = spool.ask(sales.recipe(replaces=analysis))
    assert (reply["status"], reply["difference"]["reports"]) == ("saved", "not_compared"), said(reply)
    assert "doomed" in reply["difference"]["why"]


def test_while_a_finding_is_open_an_edit_must_keep_the_results_or_say_why(spool):
    analysis = spool.save(sales.recipe())
    spool.ask({"analysis": analysis, "tables": ALL})
    wrong = NEED_SIZE["a HAVING threshold"][0]
    for keys in ({}, {"tables": ALL, "changes_results": " "}):
        reply = spool.ask(sales.recipe(wrong, replaces=analysis, **keys))
        assert codes(reply) == ["results_changed"] and "on sales_all" in said(reply)

    retitled = spool.ask(sales.recipe(replaces=analysis, title="Still too large"))
    assert (retitled["status"], retitled["difference"]["reports"]) == ("saved", "same"), said(retitled)
    assert open_findings(spool, analysis) == ["data_movement"]

    why = "Leaves out the largest region."
    reply = spool.ask(sales.recipe(wrong, replaces=analysis, changes_results=why))
    assert reply["status"] == "saved"
    assert read(spool, reply, "manifest.json")["reply"]["changes_results"] == why


def test_an_edit_cannot_slip_from_under_a_finding_by_reading_a_view(db, spool):
    db.execute("CREATE VIEW sales_seen AS TABLE sales")
    analysis = spool.save(sales.recipe())
    spool.ask({"analysis": analysis, "tables": ALL})
    reply = spool.ask(sales.recipe(sales.RAW_SQL.replace("sales", "sales_seen"), replaces=analysis))
    assert codes(reply) == ["results_changed"] and "sales_all" in said(reply)


def test_a_small_target_does_not_spare_the_findings_table(spool):
    analysis = spool.save(sales.recipe())
    spool.ask({"analysis": analysis, "tables": ALL})
    reply = spool.ask(sales.candidate(analysis, NEED_SIZE["a HAVING threshold"][0], target="sales_west"))
    assert (reply["status"], reply["stage"]) == ("rejected", "compare"), said(reply)
    assert reply["comparison"] == "different" and "sales_all" in said(reply)


def test_agreement_on_no_rows_is_no_match(spool):
    analysis = spool.save(sales.recipe(f"{sales.RAW_SQL} WHERE amount < -1e9"))
    reply = spool.ask(sales.candidate(analysis, f"{sales.GROUPED_SQL} HAVING false"))
    assert codes(reply) == ["not_compared"] and "returned none" in said(reply)


def test_small_tables_without_rows_leave_the_verdict_to_the_target(spool):
    later = "FROM sales WHERE id > 5000"
    analysis = spool.save(sales.recipe(sales.RAW_SQL.replace("FROM sales", later)))
    sql = sales.GROUPED_SQL.replace("FROM sales", later)
    reply = spool.ask(sales.candidate(analysis, sql, target="sales_west", dry_run=True))
    assert (reply["status"], reply["comparison"]) == ("validated", "matched"), said(reply)


def test_a_refusal_names_the_line_that_draws_at_random(spool, analysis):
    sampled = script("df = df.sample(frac=0.5)\n" + SUM)
    line = sampled.splitlines().index("df = df.sample(frac=0.5)") + 1
    reply = spool.ask(sales.candidate(analysis, sales.RAW_SQL, sampled, target="sales_west"))
    assert reply["status"] == "rejected" and f"line {line} of the new script draws at random" in said(reply)
