"""The sample of a candidate's target, and limits that truncate only the whole target."""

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
    db.execute("""
        CREATE TABLE big (id int PRIMARY KEY, kind text, amount int, day int, details json);
        INSERT INTO big SELECT n,
            CASE n WHEN 11 THEN 'it''s {value}' WHEN 20002 THEN NULL ELSE 'k' || n % 7 END,
            CASE n WHEN 30003 THEN NULL WHEN 40004 THEN 1e9 WHEN 49995 THEN -5 ELSE n * 37 % 9973 END,
            n / 10, '{}' FROM generate_series(1, 50000) AS n;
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
        ANALYZE;
        CREATE TABLE unanalysed AS SELECT * FROM big;
    """)


@pytest.fixture
def fit(shared_spool):
    def run(queries=GROUPED, current=RAW, target="big", status=0, **keys):
        tables = {"orders": target} if target else {}
        job = Fit(shared_spool, queries, tables, current=current, limits={"input_rows": LIMIT}, **keys)
        return job.run(status)

    return run


def sampled(db, job, index=0):
    rows = db.execute(job.sql("sample-reference", index))
    assert 0.7 * LIMIT <= len(rows) <= LIMIT
    return rows


@pytest.mark.parametrize("target", ["big", "viewed", "stored", "parted", "unanalysed"])
def test_the_sample_is_large_spread_repeatable_and_holds_the_rare_rows(db, fit, target):
    job = fit(target=target)
    ids = {row[0] for row in sampled(db, job)}
    assert [why for planted, why in PLANTED.items() if planted not in ids] == []
    tenths = [sum((n - 1) // 5000 == tenth for n in ids) for tenth in range(10)]
    assert min(tenths) > len(ids) / 15
    assert fit(target=target).plan == job.plan
    assert job.notes["record"]["rows_before"] == 50_000

    plain = job.sql("sample-reference").split(" OR ")[0] + ")"
    assert len(PLANTED.keys() & {row[0] for row in db.execute(plain)}) <= 1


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
    assert job.notes["warnings"] == []


def test_both_versions_see_the_same_rows(db, fit):
    job = fit()
    totals = {}
    for _, kind, amount in sampled(db, job):
        totals[kind] = totals.get(kind, 0) + (amount or 0)
    assert dict(db.execute(job.sql("sample"))) == totals


def test_a_target_that_fits_is_compared_whole(fit):
    job = fit(current=f"{RAW} WHERE id <= {LIMIT}")
    assert job.sql("sample") == job.sql("target")
    assert job.trials["sample"]["data"] == "big"


@pytest.mark.parametrize(
    "current",
    [
        "SELECT a.id, b.id FROM orders a JOIN orders b USING (day)",
        "SELECT id FROM orders UNION ALL SELECT id FROM orders",
        "SELECT id FROM orders UNION ALL SELECT id FROM stored",
        "SELECT day, count(*) FROM orders GROUP BY day",
        "SELECT id, kind FROM orders GROUP BY id",
        "SELECT id FROM orders WHERE abs(id) = id AND abs(day) = day",
        "SELECT a.id FROM orders a, orders b, orders c WHERE a.id > 1000",
    ],
)
def test_the_sample_fills_the_limit_however_the_rows_grow(db, fit, current):
    sampled(db, fit(current=current))


def test_a_lookup_keeps_all_its_rows(db, fit):
    job = fit(current=[f"{RAW} JOIN kinds USING (kind)", "TABLE kinds"])
    sampled(db, job)
    assert [entry["table"] for entry in job.notes["record"]["target_sample"]] == ["big"]


def test_the_target_is_thinned_rather_than_a_larger_table_that_it_joins(db, fit):
    job = fit(current="SELECT id, big.kind FROM orders JOIN big USING (id)", target="part1")
    sampled(db, job)
    assert [entry["table"] for entry in job.notes["record"]["target_sample"]] == ["part1"]


def test_the_largest_input_sets_the_share(db, fit):
    job = fit(current=[f"{RAW} WHERE id % 2 = 0", RAW])
    assert len(db.execute(job.sql("sample-reference"))) < len(sampled(db, job, 1))


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        (
            {"current": "SELECT 1 / (amount + 5) AS x FROM orders WHERE 1 / (amount + 5) < 9"},
            "division by zero",
        ),
        ({"current": "SELECT day FROM orders", "target": "alike"}, '"day" does not exist'),
        (
            {"current": "SELECT n FROM orders, generate_series(1, 3000) n WHERE day > 100"},
            "too many rows or none",
        ),
        ({"target": "alike"}, "too many rows or none"),
    ],
)
def test_where_no_sample_can_be_drawn_the_plan_says_why(fit, keys, why):
    job = fit(**keys)
    assert why in job.plan["no_sample"]
    assert "sample" not in job.trials


def test_a_summary_table_is_not_compared_with_a_sample(shared_spool):
    tables = {"orders": "big", "kinds": "totals"}
    job = Fit(shared_spool, "SELECT kind FROM kinds", tables, current=RAW, limits={"input_rows": LIMIT}).run()
    assert "reads totals instead of big" in job.plan["no_sample"]


def test_original_tables_that_have_outgrown_the_limits_are_sampled(db, fit):
    job = fit(GROUPED.replace("orders", "big"), RAW.replace("orders", "big"), target=None)
    assert 0.7 * LIMIT <= len(db.execute(job.sql("reference"))) <= LIMIT
    assert "sample of big" in job.trials["original"]["data"]
    assert (job.plan["result"], job.sql("target")) == ("target", GROUPED.replace("orders", "big"))
    assert job.notes["record"]["rows_before"] == 50_000


# `orders` has 31 days, a sample about 1,500 and `big` 5,001, of which 1,800 pass the condition.
DAYS = "SELECT day, count(*) AS n FROM orders WHERE day < 1800 GROUP BY day"
BUSY_DAYS = f"{DAYS} HAVING day > 100 AND count(*) > 8"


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
def test_a_limit_that_drops_rows_only_on_the_target_is_tried_without(db, fit, sql):
    job = fit(sql)
    assert "drops rows on big" in job.plan["cut"]
    assert db.execute(job.sql("uncut")) != db.execute(job.sql("target"))


@pytest.mark.parametrize(
    "sql",
    [
        f"{GROUPED} ORDER BY 2 DESC LIMIT 3",
        f"WITH ranked AS ({GROUPED} ORDER BY 2 DESC) SELECT * FROM ranked LIMIT 3",
        f"{GROUPED} LIMIT 9",
        f"{DAYS} ORDER BY n DESC, day LIMIT 100",
        f"{GROUPED} HAVING EXISTS (SELECT FROM orders LIMIT 5) LIMIT ALL",
        f"SELECT (SELECT day FROM ({BUSY_DAYS}) d ORDER BY day LIMIT 1) AS limit",
        "SELECT * FROM (SELECT rank() OVER (PARTITION BY kind ORDER BY id) AS r FROM orders) q WHERE r <= 3",
    ],
)
def test_a_limit_that_is_compared_or_drops_nothing_passes(fit, sql):
    job = fit(sql, script="few, many = 3, 100")
    assert "uncut" not in job.trials
    assert job.notes["warnings"] == []


@pytest.mark.parametrize("script", ["busy.head(20)", "busy.iloc[:20]", "TOP = 20\nbusy.nlargest(TOP, 'n')"])
def test_a_top_n_that_the_current_version_takes_too_earns_only_a_warning(fit, script):
    job = fit(f"{BUSY_DAYS} ORDER BY n DESC LIMIT 20", script=script)
    assert "uncut" not in job.trials
    assert codes(job.notes, "warnings") == ["limit_not_compared"]


def test_a_margin_is_tried_without_though_it_drops_rows_on_the_sample_too(fit):
    assert "uncut" in fit(f"{DAYS} ORDER BY n DESC, day LIMIT 100", script="share = 100 * n / total").trials


def test_another_use_of_the_number_clears_no_limit(fit):
    assert "uncut" in fit(f"{BUSY_DAYS} ORDER BY n DESC LIMIT 20", script="SIZE = 20\nbusy.head(200)").trials


def test_a_limit_that_makes_the_input_fit_is_refused(fit):
    notes = fit(f"{RAW}\nLIMIT 1900", status=1).notes
    assert codes(notes) == ["limit_truncates"]
    assert "LIMIT of 1,900 rows in the query for 0.parquet (line 2, column 1)" in said(notes)


def test_a_top_n_of_too_many_rows_is_tried_deeper(db, fit):
    job = fit("SELECT day FROM orders GROUP BY day HAVING day > 100 AND count(*) > 8 ORDER BY day LIMIT 50")
    assert db.execute(job.sql("uncut")) == [(day,) for day in range(101, 101 + LIMIT)]
