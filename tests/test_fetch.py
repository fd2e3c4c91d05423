"""The fetch stage: one snapshot, limits on what arrives, whose fault a failure is, and the altered inputs."""

import pytest
from support.fetching import Fetch, trial
from support.spool import codes, said, wait_for

ENDLESS = "SELECT generate_series(1, 2000000000) AS n"
SMALL = "SELECT id FROM sales"


def queries_under_way(db):
    return db.execute(
        "SELECT query FROM pg_stat_activity WHERE usename = 'reader' AND datname = %s", [db.name]
    )


def test_all_trials_see_one_snapshot_and_one_clock(db, shared_spool):
    db.execute("CREATE TABLE changing AS SELECT 1 AS n")
    count = "SELECT count(*) AS n, now() AS at FROM changing"
    with db.connect() as gate:
        gate.execute("SELECT pg_advisory_lock(1)")
        trials = (
            trial("original", count + " -- again", "SELECT pg_advisory_xact_lock(1)"),
            trial("run", count),
        )
        job = Fetch(shared_spool, *trials, relations=["public.changing"]).start()
        wait_for(lambda: db.execute("SELECT pid FROM pg_locks WHERE NOT granted"), "the gate")
        db.execute("INSERT INTO changing VALUES (2)")
    job.finish()
    assert job.table("original") == job.table("run")
    [row] = job.table().to_pylist()
    assert row["n"] == 1
    assert job.read("fetched.json")["snapshot_time"] == f"{row['at']:%Y-%m-%dT%H:%M:%S.%fZ}"
    assert job.notes["record"]["database"]["user"] == "reader"


def test_identical_queries_are_fetched_once_and_the_stage_can_run_again(shared_spool):
    sql = "SELECT random() AS r"
    job = Fetch(shared_spool, trial("reference", sql, sql), trial("empty", sql), trial("run", sql))
    for _ in range(2):
        job.run()
        assert job.path("reference", 0).samefile(job.path()) and job.path("reference", 1).samefile(job.path())
        assert job.table("empty") == job.table().slice(0, 0)
    assert {name: entry["rows"] for name, entry in job.read("fetched.json")["trials"].items()} == {
        "run": 1,
        "reference": 2,
        "empty": 0,
    }


def test_a_run_past_the_row_limit_is_stopped_and_gets_the_finding(db, shared_spool):
    job = Fetch(shared_spool, trial("run", SMALL, ENDLESS), database={"count_seconds": 0.05}).run(status=1)
    assert codes(job.notes) == ["too_many_rows"]
    assert "1.parquet has at least 100,001 rows" in said(job.notes)
    [finding] = job.notes["findings"]
    assert (finding["kind"], finding["rows"], finding["at_least"]) == ("data_movement", 102001, True)
    assert not job.path().parent.exists()
    wait_for(lambda: not queries_under_way(db), "the query to end")


def test_a_refusal_is_explained_by_a_count(shared_spool):
    queries = "SELECT id FROM sales_all -- a;b", "SELECT DISTINCT region FROM sales_all"
    notes = Fetch(shared_spool, trial("run", *queries)).run(status=1).notes
    assert "0.parquet has 120,000 rows on the run data, over the limit of 100,000" in said(notes)
    [finding] = notes["findings"]
    assert (finding["kind"], finding["rows"], finding.get("at_least")) == ("data_movement", 120_005, None)


# The planner takes them for costly, and each waits at its own gate before it reads.
GATED = "SELECT gate({}) AS pid, count(*) AS n, {} AS at FROM sales_all a, growing WHERE a.id <= growing.n"


@pytest.fixture(scope="module")
def gates(db):
    db.execute("""CREATE TABLE growing AS SELECT 1 AS n;
                  CREATE VIEW clock AS SELECT now();
                  CREATE FUNCTION gate(n int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS
                      'BEGIN PERFORM pg_advisory_xact_lock_shared(n); RETURN pg_backend_pid(); END'""")


def test_costly_queries_run_side_by_side_on_one_snapshot(db, shared_spool, gates):
    with db.connect() as gate:
        gate.execute("SELECT pg_advisory_lock(2)")
        queries = [GATED.format("2 + 0 * min(id)::int", n) for n in range(2)]
        job = Fetch(shared_spool, trial("run", *queries), relations=["public.growing"]).start()
        wait_for(lambda: len(db.execute("SELECT 1 FROM pg_locks WHERE NOT granted")) == 2, "both queries")
        held = db.execute("SELECT backend_xmin::text FROM pg_stat_activity WHERE wait_event = 'advisory'")
    first, second = (job.finish().table(index=n).to_pylist()[0] for n in range(2))
    assert first["pid"] != second["pid"] and first["n"] == second["n"] and len(set(held)) == 1


@pytest.mark.parametrize("clock", ["now()", "(TABLE clock)", "current_timestamp", "'now'::timestamptz"])
def test_queries_that_read_the_clock_share_one_session(shared_spool, gates, clock):
    queries = [GATED.format(f"{n} + 0 * min(id)::int", clock) for n in range(5, 8)]
    job = Fetch(shared_spool, trial("run", *queries)).run()
    assert job.table(index=0) == job.table(index=1) == job.table(index=2)


def test_a_server_with_no_connection_to_spare_costs_only_speed(db, spool, gates):
    db.execute("CREATE ROLE lone LOGIN CONNECTION LIMIT 1 IN ROLE pg_read_all_data")
    spool.configure("database", conninfo=db.conninfo.replace("reader", "lone"))
    job = Fetch(spool, trial("run", *(GATED.format(f"{n} + 0 * min(id)::int", 0) for n in (5, 6)))).run()
    assert job.table(index=0) == job.table(index=1)


@pytest.mark.parametrize(
    "queries, total_rows, limits, expected",
    [
        ([SMALL], 2000, {"input_rows": 2000}, []),
        ([SMALL], 0, {"input_rows": 1999}, ["too_many_rows"]),
        ([SMALL, SMALL + " LIMIT 1"], 2000, {}, ["too_many_rows"]),
        ([SMALL, SMALL], 3999, {}, ["too_many_rows"]),
        (["SELECT repeat('x', 450) FROM sales"], 0, {"input_mb": 1}, []),
        (["SELECT repeat('x', 550) FROM sales"], 0, {"input_mb": 1}, ["too_many_bytes"]),
        (["SELECT 1 AS a, 2 AS a"], 0, {}, ["duplicate_column"]),
        (["SELECT FROM sales"], 0, {}, ["no_columns"]),
    ],
)
def test_what_a_target_may_hold(shared_spool, queries, total_rows, limits, expected):
    target = trial("target", *queries, total_rows=total_rows)
    job = Fetch(shared_spool, target, kind="candidate", limits=limits).run(status=len(expected))
    assert codes(job.notes) == expected
    assert job.notes["findings"] == []


def test_findings_are_on_the_result_alone(shared_spool):
    nothing = "SELECT 1 WHERE false"
    trials = trial("original", nothing + " -- too"), trial("target", SMALL, SMALL, nothing)
    job = Fetch(shared_spool, *trials, kind="recipe", limits={"movement_rows": 3999}).run()
    assert codes(job.notes, "findings") == ["data_movement", "empty_input"]
    assert job.notes["findings"][0]["rows"] == 4000
    slow = Fetch(shared_spool, trial("run", SMALL), findings={"slow_query_seconds": 0}).run()
    assert codes(slow.notes, "findings") == ["slow_query"]


@pytest.mark.parametrize("original, only_there", [("sales", True), ("sales_mid", False)])
def test_an_error_after_many_rows_says_whether_only_the_target_raises_it(shared_spool, original, only_there):
    sql = "SELECT 1 / (id - 50000) AS ratio FROM "
    trials = trial("original", sql + original), trial("target", sql + "sales_all")
    job = Fetch(shared_spool, *trials, kind="candidate").run(status=1)
    assert "division by zero" in said(job.notes)
    assert ("only the whole target" in said(job.notes)) == only_there
    assert not job.path("target").exists()


def test_a_query_that_never_ends_is_rejected(shared_spool):
    job = Fetch(shared_spool, trial("run", "SELECT pg_sleep(100)"), database={"query_seconds": 0.2})
    assert codes(job.run(status=1).notes) == ["query_timeout"]


def test_a_lost_connection_is_tried_again(db, shared_spool):
    job = Fetch(shared_spool, trial("run", "SELECT pg_sleep(100)")).start()
    end_it = (
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = %s"
    )
    wait_for(lambda: db.execute(end_it, [db.name]), "the query to start")
    assert codes(job.finish(status=75).notes) == ["database_unavailable"]


def test_the_current_versions_failure_is_not_blamed_on_the_candidate(shared_spool):
    trials = trial("reference", "SELECT 1 / 0", recipe="current"), trial("original", SMALL)
    job = Fetch(shared_spool, *trials, kind="candidate").run(status=1)
    assert codes(job.notes) == ["current_version_fails"]
    assert "not at fault" in said(job.notes) and "division by zero" in said(job.notes)


@pytest.mark.parametrize(
    "sql, limits, why",
    [
        (ENDLESS, {"reference_rows": 3000}, "limits.reference_rows"),
        (ENDLESS, {"reference_mb": 1}, "limits.reference_mb"),
        ("SELECT pg_sleep(100)", {"reference_seconds": 0.2}, "time limit of 0.2 s"),
    ],
)
def test_a_reference_over_its_budget_asks_for_a_sample(shared_spool, sql, limits, why):
    trials = trial("original", SMALL), trial("reference", sql, recipe="current")
    job = Fetch(shared_spool, *trials, kind="candidate", limits=limits).run(status=75)
    assert codes(job.notes) == ["over_budget"] and why in job.read("overruns.json")[0]["why"]


@pytest.mark.parametrize("sql, why", [(ENDLESS, "at least"), ("SELECT 1 / 0", "by zero")])
def test_an_optional_trial_that_cannot_be_fetched_is_skipped(shared_spool, sql, why):
    trials = trial("reference", sql, optional=True), trial("target", SMALL)
    job = Fetch(shared_spool, *trials, kind="candidate", limits={"reference_rows": 3000}).run()
    assert why in job.read("fetched.json")["trials"]["reference"]["skipped"]
    assert [path.name for path in (job.dir / "trials").iterdir()] == ["target"]


def fetch_altered(spool, sql, **keys):
    return Fetch(spool, trial("altered", sql), trial("original", sql), kind="recipe", **keys).run()


def test_altering_moves_amounts_and_spares_what_names_things(shared_spool):
    sql = """SELECT id + 500 AS sale_id, region, sold_at, extract(hour FROM sold_at) AS h, 2024 AS y,
                    777 AS spelled_out, amount, amount / 7.0 AS ratio, count(*) OVER (PARTITION BY id) AS n
             FROM sales ORDER BY id"""
    job = fetch_altered(shared_spool, sql, literals=[777])
    altered = job.table("altered").to_pandas().set_index("sale_id")
    original = job.table("original").to_pandas().set_index("sale_id")
    assert 1000 < len(altered) < 1700 and list(altered.index[:100]) == list(original.index[:100])
    original = original.loc[altered.index]
    spared = ["region", "sold_at", "h", "y", "spelled_out"]
    assert altered[spared].equals(original[spared])
    moved = original["amount"].between(421, 1899) & original["amount"].ne(777)
    assert (altered[["amount", "ratio", "n"]] > 1.15 * original[["amount", "ratio", "n"]])[moved].all(
        axis=None
    )
    assert altered["amount"].groupby(original["amount"]).nunique().eq(1).all()
    assert fetch_altered(shared_spool, sql, literals=[777]).table("altered") == job.table("altered")


def test_the_profile_holds_the_figures_a_report_would_state(db, shared_spool):
    job = fetch_altered(shared_spool, "SELECT region, amount, sold_at FROM sales")
    figures = {f["name"]: f["values"] for f in job.read("trials/original/profile.json")["0.parquet"]}
    for name, label, statistic in [
        ("count of rows", "''", "count(*)"),
        ("median of amount", "''", "percentile_cont(0.5) WITHIN GROUP (ORDER BY amount)"),
        ("count of distinct region", "''", "count(DISTINCT region)"),
        ("sum of amount by region", "region", "sum(amount)"),
        (
            "mean of amount by weekday of sold_at",
            "to_char(sold_at AT TIME ZONE 'UTC', 'FMDay')",
            "avg(amount)",
        ),
        ("count of rows by day of sold_at", "(sold_at AT TIME ZONE 'UTC')::date", "count(*)"),
    ]:
        expected = db.execute(f"SELECT ({label})::text, ({statistic})::float8 FROM sales GROUP BY 1")
        assert figures[name] == pytest.approx(dict(expected)), name


def test_the_profile_stays_small_however_many_labels_there_are(shared_spool):
    labels = ", ".join(f"md5((id % {n})::text) AS label{n}" for n in (7, 300, 350, 390, 5000, 60000))
    amounts = ", ".join(f"amount * {n} AS amount{n}" for n in range(1, 15))
    job = fetch_altered(shared_spool, f"SELECT {labels}, {amounts}, sold_at FROM sales_mid")
    assert (job.dir / "trials/original/profile.json").stat().st_size < 500_000
