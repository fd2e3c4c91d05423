"""Rewrites whose current version is over its budget on the target, and so are compared on a sample."""

import pytest
from support import sales
from support.spool import codes, said

TOP_THREE = sales.EXPRESS_SCRIPT.replace('["amount"].sum()', '["amount"].sum().nlargest(3, "amount")')
WITH_UNKNOWN = sales.BAR_SCRIPT.replace("totals = df.", 'totals = df.fillna({"region": "unknown"}).')
BY_HOUR = sales.BAR_SCRIPT.replace("totals = df.", "df['region'] = df['hour'].astype(str)\ntotals = df.")
HOURS = "SELECT id / 30 AS hour, sum(amount) AS amount FROM sales GROUP BY 1"


@pytest.fixture(scope="module")
def spool(db, shared_spool):
    """A sample holds about one row in thirty of `sales_all`, and the odd rows are one each."""
    db.execute("""UPDATE sales_all SET region = NULL WHERE id = 70001;
                  UPDATE sales_all SET region = 'island' WHERE id = 90001""")
    shared_spool.configure("limits", reference_rows="4500")
    return shared_spool


@pytest.fixture(scope="module")
def analysis(spool):
    return spool.save(sales.recipe(script=WITH_UNKNOWN))


@pytest.fixture(scope="module")
def hourly(spool):
    return spool.save(sales.recipe("SELECT id / 30 AS hour, amount FROM sales", BY_HOUR))


def assert_passes_on_a_sample(reply, why):
    assert (reply["status"], reply.get("checked_on")) == ("validated", "sample"), said(reply)
    assert reply["comparison"] == "matched" and why in said(reply, "warnings")


@pytest.mark.parametrize(
    ("condition", "label"),
    [("region IS NOT NULL", "unknown"), ("region IS NULL OR region NOT LIKE 'i%'", "island")],
)
def test_a_rewrite_that_loses_one_rare_row_is_rejected(spool, analysis, condition, label):
    sql = sales.GROUPED_SQL.replace("GROUP BY", f"WHERE {condition} GROUP BY")
    reply = spool.ask(sales.candidate(analysis, sql, WITH_UNKNOWN))
    assert (reply["status"], reply["stage"]) == ("rejected", "compare")
    assert label in said(reply) and "sample of sales_all" in said(reply)


def test_a_limit_beyond_the_sample_is_rejected(spool, hourly):
    reply = spool.ask(sales.candidate(hourly, f"{HOURS} ORDER BY 1 LIMIT 3500", BY_HOUR))
    assert codes(reply) == ["limit_truncates"]
    assert "LIMIT of 3,500 rows" in said(reply)


@pytest.mark.parametrize("cut", ["df = df.head(3500)", "df = df.sample(3500) if len(df) > 3500 else df"])
def test_a_cut_in_the_script_beyond_the_sample_is_rejected(spool, hourly, cut):
    script = BY_HOUR.replace("totals = df.", f"{cut}\ntotals = df.")
    reply = spool.ask(sales.candidate(hourly, HOURS, script))
    assert codes(reply) == ["limit_truncates"]
    assert f"3,500 rows in the script (line {script.splitlines().index(cut) + 1})" in said(reply)
    assert spool.json("replay", reply["job"])["holds"]


def test_a_cut_that_leaves_the_report_whole_passes(spool, hourly):
    script = BY_HOUR.replace("totals = df.", "print(df.head(3500))\ntotals = df.")
    reply = spool.ask(sales.candidate(hourly, f"{HOURS} LIMIT 4400", script, dry_run=True))
    assert_passes_on_a_sample(reply, "120,000 rows in all on sales_all, over the limit of 4,500")


def test_a_top_n_that_the_sample_shows_at_work_passes(spool):
    analysis = spool.save(sales.recipe(script=TOP_THREE))
    script = sales.EXPRESS_SCRIPT.replace("px.bar(totals", "px.bar(df")
    sql = f"{sales.GROUPED_SQL} ORDER BY 2 DESC LIMIT 3"
    assert_passes_on_a_sample(
        spool.ask(sales.candidate(analysis, sql, script, dry_run=True)), "reference_rows"
    )


def test_a_limit_is_not_excused_by_a_sample_on_which_lifting_it_fails(spool):
    analysis = spool.save(sales.recipe(script=TOP_THREE))
    script = sales.EXPRESS_SCRIPT.replace("fig = px.bar(totals", "assert len(df) <= 3\nfig = px.bar(df")
    reply = spool.ask(sales.candidate(analysis, f"{sales.GROUPED_SQL} ORDER BY 2 DESC LIMIT 3", script))
    assert "limit_truncates" in codes(reply) and "cannot be shown to be harmless" in said(reply)


def test_a_child_table_keeps_its_parents_rows_together(db, spool):
    db.execute("""CREATE TABLE items_all AS SELECT id AS sale_id, part AS price FROM sales_all,
                      unnest(ARRAY[amount - 50, 50]) AS part WHERE id <= 20000;
                  CREATE TABLE items AS SELECT * FROM items_all WHERE sale_id <= 2000;
                  CREATE TABLE sales_some AS SELECT * FROM sales_all WHERE id <= 20000;
                  ANALYZE items_all, sales_some""")
    joined = "SELECT region, price AS amount FROM sales s JOIN items i ON i.sale_id = s.id"
    request = sales.candidate(spool.save(sales.recipe(joined)), dry_run=True)
    request["optimization"]["target"] = {"sales": "sales_some", "items": "items_all"}
    assert_passes_on_a_sample(spool.ask(request), "sample of items_all and a")


def test_a_target_that_cannot_be_sampled_saves_nothing(db, spool, analysis):
    db.execute("CREATE VIEW sales_alike AS SELECT 'north' AS region, 5 AS amount FROM sales_all")
    reply = spool.ask(sales.candidate(analysis, script=WITH_UNKNOWN, target="sales_alike"))
    assert codes(reply) == ["not_compared"] and "on every sample tried" in said(reply)


def test_rows_that_the_planner_did_not_foresee_lead_to_a_sample(spool):
    unforeseen = f"{sales.RAW_SQL} WHERE abs(id) = id"
    request = sales.candidate(
        spool.save(sales.recipe(unforeseen, WITH_UNKNOWN)), script=WITH_UNKNOWN, dry_run=True
    )
    assert_passes_on_a_sample(spool.ask(request), "at least 4,501 rows")


def test_a_script_that_cannot_cope_with_the_size_gets_smaller_samples(spool):
    greedy = WITH_UNKNOWN.replace("totals = df.", "bytearray(10**12 if len(df) > 2500 else 1)\ntotals = df.")
    request = sales.candidate(spool.save(sales.recipe(script=greedy)), target="sales_west", dry_run=True)
    assert_passes_on_a_sample(spool.ask(request), "ran out of memory")
