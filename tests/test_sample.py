"""The sample of a candidate's target, and the trials that lift its limits."""

import json

import pytest
from support.fitting import Fit
from support.spool import codes, said

LIMIT = 2000
RAW = "SELECT id, kind, amount FROM orders"
GROUPED = "SELECT kind, sum(amount) AS amount FROM orders GROUP BY kind"
PLANTED = {
    11: "a rare key",
    20_002: "a NULL key",
    30_003: "a NULL amount",
    40_004: "huge",
    49_995: "negative",
}


@pytest.fixture(scope="module", autouse=True)
def tables(db):
    db.execute(f"""
        CREATE TABLE big (id int PRIMARY KEY, kind text, amount int, day int, details json);
        INSERT INTO big SELECT n,
            CASE n WHEN 11 THEN 'it''s {{value}}' WHEN 20002 THEN NULL ELSE 'k' || n % 7 END,
            CASE n WHEN 30003 THEN NULL WHEN 40004 THEN 1e9 WHEN 49995 THEN -5 ELSE n * 37 % 9973 END,
            n / 10, '{{}}' FROM generate_series(1, 50000) AS n;
        CREATE TABLE orders (LIKE big INCLUDING ALL);
        INSERT INTO orders SELECT * FROM big WHERE id BETWEEN 101 AND 400;
        CREATE VIEW viewed AS SELECT * FROM big;
        CREATE MATERIALIZED VIEW stored AS SELECT * FROM big;
        CREATE TABLE parted (LIKE big) PARTITION BY RANGE (id);
        CREATE TABLE part1 PARTITION OF parted FOR VALUES FROM (0) TO (25000);
        CREATE TABLE part2 PARTITION OF parted FOR VALUES FROM (25000) TO (MAXVALUE);
        INSERT INTO parted SELECT * FROM big;
        CREATE TABLE kinds AS SELECT DISTINCT kind FROM big;
        CREATE TABLE totals AS SELECT kind, sum(amount) AS amount FROM big GROUP BY kind;
        CREATE VIEW alike AS SELECT 1 AS id, 'k' AS kind, 1 AS amount FROM big;
        CREATE EXTENSION file_fdw;
        CREATE SERVER files FOREIGN DATA WRAPPER file_fdw;
        COPY big TO '{db.server.folder}/big.csv';
        CREATE FOREIGN TABLE filed (id int, kind text, amount int, day int, details json)
            SERVER files OPTIONS (filename '{db.server.folder}/big.csv');
        CREATE TABLE mixed (LIKE big) PARTITION BY RANGE (id);
        CREATE FOREIGN TABLE far PARTITION OF mixed DEFAULT
            SERVER files OPTIONS (filename '{db.server.folder}/big.csv');
        CREATE TABLE lines AS SELECT id AS order_id, n FROM big, generate_series(1, 2) AS n;
        CREATE TABLE notes (about int REFERENCES big);
        INSERT INTO notes SELECT id FROM big WHERE id % 2 = 0;
        ANALYZE;
        CREATE TABLE unanalysed AS SELECT * FROM big;
    """)


@pytest.fixture
def fit(shared_spool):
    def run(queries=GROUPED, current=RAW, target="big", status=0, **keys):
        tables = {"orders": target} if target else {}
        job = Fit(shared_spool, queries, tables, current=current, limits={"reference_rows": LIMIT}, **keys)
        return job.run(status)

    return run


def sampled(db, job, index=0):
    rows = db.execute(job.sql("sample-reference", index))
    assert 0.7 * LIMIT <= len(rows) <= LIMIT
    return rows


@pytest.mark.parametrize("target", ["big", "viewed", "stored", "parted", "unanalysed", "filed", "mixed"])
def test_the_sample_is_large_spread_repeatable_and_holds_the_rare_rows(db, fit, target):
    job = fit(target=target)
    ids = {row[0] for row in sampled(db, job)}
    assert [why for planted, why in PLANTED.items() if planted not in ids] == []
    tenths = [sum((n - 1) // 5000 == tenth for n in ids) for tenth in range(10)]
    assert min(tenths) > len(ids) / 15
    assert fit(target=target).plan == job.plan
    assert job.notes["record"]["rows_before"] == 50_000

    plain = job.sql("sample-reference").split(" OR ")[0] + ")"
    # Which rows a partition gives depends on its OID, so a few planted ones may come by chance.
    assert PLANTED.keys() - {row[0] for row in db.execute(plain)}


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT o.day % 1000 = 777 AND o.id % 9999 = 7773 AS odd, count(*) FROM orders o GROUP BY 1",
        "SELECT CASE id WHEN 17772 THEN 1 END odd, count(*) FROM orders GROUP BY odd ORDER BY 1",
        "WITH o AS (TABLE orders) SELECT count(*) FROM o GROUP BY kind, id /* a,b */ IS DISTINCT FROM 17772",
    ],
)
def test_a_rare_value_of_a_computed_key_is_in_the_sample(db, fit, sql):
    assert 17772 not in {row[0] for row in sampled(db, fit())}
    assert 17772 in {row[0] for row in sampled(db, fit(sql))}


def test_a_key_that_fails_on_other_rows_costs_no_other_rare_row(db, fit):
    job = fit("SELECT 1 / sign(day) AS one, count(*) FROM orders WHERE day > 0 GROUP BY 1")
    assert PLANTED.keys() <= {row[0] for row in sampled(db, job)}
    assert codes(job.notes, "warnings") == ["over_budget"]


def test_both_versions_see_the_same_rows(db, fit):
    job = fit()
    totals = {}
    for _, kind, amount in sampled(db, job):
        totals[kind] = totals.get(kind, 0) + (amount or 0)
    assert dict(db.execute(job.sql("sample"))) == totals


def test_a_target_that_fits_is_compared_whole(fit):
    job = fit(current=f"{RAW} WHERE id <= {LIMIT}")
    assert "sample" not in job.trials and job.trials["target-reference"]["data"] == "big"


@pytest.mark.parametrize(
    "current",
    [
        "SELECT a.id, b.id FROM orders a JOIN orders b USING (day)",
        "SELECT id FROM orders UNION ALL SELECT id FROM orders",
        "SELECT id FROM orders UNION ALL SELECT id FROM stored",
        "SELECT day, count(*) FROM orders GROUP BY day",
        "SELECT id, kind FROM orders GROUP BY id",
        "SELECT a.id FROM orders a, orders b, orders c WHERE a.id > 1000",
    ],
)
def test_the_sample_fills_the_limit_however_the_rows_grow(db, fit, current):
    sampled(db, fit(current=current))


def test_a_lookup_keeps_all_its_rows(db, fit):
    job = fit(current=[f"{RAW} JOIN kinds USING (kind)", "TABLE kinds"])
    sampled(db, job)
    assert [entry["table"] for entry in job.notes["record"]["target_sample"]] == ["big"]


@pytest.mark.parametrize(
    ("current", "child"),
    [
        ([RAW, "SELECT order_id FROM lines l JOIN orders o ON o.id = l.order_id", "TABLE lines"], 2),
        ([RAW, "SELECT id FROM orders WHERE id IN (SELECT order_id FROM lines)", "TABLE lines"], 2),
        ([RAW, "TABLE notes"], 1),
        ([RAW, "SELECT id FROM viewed"], 1),
    ],
)
def test_joined_rows_are_drawn_together(db, fit, current, child):
    job = fit(current=current)
    parents, children = ({row[0] for row in db.execute(job.sql("sample-reference", i))} for i in (0, child))
    assert len(children) > 50
    assert children == {key for key in parents if key % 2 == 0 or "notes" not in current[child]}


def test_a_join_on_a_column_of_few_values_is_sampled_row_by_row(db, fit):
    sampled(
        db,
        fit(current="SELECT id FROM orders WHERE kind IN (SELECT kind FROM stored)"),
    )


def test_the_budget_holds_across_the_inputs(db, fit):
    job = fit(current=[f"{RAW} WHERE id % 2 = 0", RAW])
    assert 0.7 * LIMIT <= sum(len(db.execute(job.sql("sample-reference", i))) for i in range(2)) <= LIMIT


@pytest.mark.parametrize(
    "keys",
    [{"current": "SELECT n FROM orders, generate_series(1, 3000) n WHERE day > 100"}, {"target": "alike"}],
)
def test_where_no_sample_can_be_drawn_the_plan_says_why(fit, keys):
    job = fit(**keys)
    assert "too many rows or none" in job.plan["no_sample"]
    assert "sample" not in job.trials


def test_a_current_version_that_fails_on_the_target_refuses_the_candidate(fit):
    notes = fit(current="SELECT day FROM orders", target="alike", status=1).notes
    assert codes(notes) == ["current_version_fails"] and '"day" does not exist' in said(notes)


def test_a_sample_that_cannot_be_drawn_in_time_is_tried_again(shared_spool):
    slow = f"{RAW} WHERE id > 400 AND pg_sleep(0.001 * sign(id)) IS NOT NULL"
    job = Fit(
        shared_spool,
        GROUPED,
        {"orders": "big"},
        current=slow,
        limits={"reference_rows": LIMIT, "reference_seconds": 0.1},
        database={"count_seconds": 0.1},
    )
    overrun = {"trial": "target-reference", "share": 1, "rows": LIMIT, "why": "too many"}
    (job.dir / "overruns.json").write_text(json.dumps([overrun]))
    assert codes(job.run(75).notes) == ["database_busy"]


def test_a_summary_table_is_not_compared_with_a_sample(shared_spool):
    tables = {"orders": "big", "kinds": "totals"}
    job = Fit(
        shared_spool, "SELECT kind FROM kinds", tables, current=RAW, limits={"reference_rows": LIMIT}
    ).run()
    assert "reads totals instead of big" in job.plan["no_sample"]


def test_original_tables_that_have_outgrown_the_budget_are_sampled(db, fit):
    job = fit(GROUPED.replace("orders", "big"), RAW.replace("orders", "big"), target=None)
    assert 0.7 * LIMIT <= len(db.execute(job.sql("original-sample-reference"))) <= LIMIT
    assert (job.plan["result"], job.sql("original")) == ("original", GROUPED.replace("orders", "big"))
    assert job.notes["record"]["rows_before"] == 50_000


DAYS = "SELECT day, count(*) AS n FROM orders WHERE day < 1800 GROUP BY day"


@pytest.mark.parametrize(
    "sql",
    [
        f"{DAYS} ORDER BY day LIMIT 1000",
        f"{DAYS} ORDER BY day FETCH FIRST 1000 ROWS ONLY",
        f"{DAYS} ORDER BY day FETCH FIRST 1000 ROWS WITH TIES",
        f"{DAYS} ORDER BY day LIMIT 500 * 2 OFFSET 0",
        f"SELECT sum(n) FROM ({DAYS} LIMIT 1000) AS d",
        f"WITH a AS ({DAYS}), b AS (SELECT * FROM a LIMIT 1000), c AS (TABLE b) SELECT sum(n) FROM c",
        f"SELECT sum(n) FROM (SELECT n, row_number() OVER (ORDER BY day) AS r FROM ({DAYS}) d) q"
        " WHERE r <= 1000",
        "SELECT sum(o.id) FROM kinds k, LATERAL (SELECT id FROM orders WHERE kind = k.kind LIMIT 900) o",
        "SELECT avg(amount) FROM (SELECT amount FROM orders LIMIT 100) AS first_rows",
    ],
)
def test_every_kind_of_limit_is_tried_lifted(db, fit, sql):
    job = fit(sql)
    assert "in the query for 0.parquet" in job.trials["target-uncut-1"]["cut"]
    assert db.execute(job.sql("target-uncut-1")) != db.execute(job.sql("target"))


def test_a_whole_target_needs_no_limit_lifted(fit):
    assert "uncut" not in str(fit(f"{DAYS} LIMIT 1000", current=f"{RAW} WHERE id <= {LIMIT}").plan)
