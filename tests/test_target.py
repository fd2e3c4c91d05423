"""Rewrites that go wrong only on the large table, through every stage."""

import json

import pytest
from support import sales
from support.spool import codes, said

TOP_THREE = sales.BAR_SCRIPT.replace('["amount"].sum()', '["amount"].sum().nlargest(3, "amount")')
WITH_UNKNOWN = sales.BAR_SCRIPT.replace("totals = df.", 'totals = df.fillna({"region": "unknown"}).')
BY_HOUR = sales.BAR_SCRIPT.replace("totals = df.", "df['region'] = df['hour'].astype(str)\ntotals = df.")
HOURS = "SELECT id / 30 AS hour, sum(amount) AS amount FROM sales GROUP BY 1"


@pytest.fixture(scope="module")
def spool(db, shared_spool):
    """A sample holds about one row in forty of `sales_all`, and the odd rows are one each."""
    db.execute("""UPDATE sales_all SET region = NULL WHERE id = 70001;
                  UPDATE sales_all SET region = 'island' WHERE id = 90001""")
    shared_spool.configure("limits", input_rows="4500", movement_rows="4400")
    return shared_spool


@pytest.fixture(scope="module")
def analysis(spool):
    return spool.save(sales.recipe(script=WITH_UNKNOWN))


@pytest.mark.parametrize(
    ("condition", "label"),
    [("region IS NOT NULL", "unknown"), ("region IS NULL OR region NOT LIKE 'i%'", "island")],
)
def test_a_rewrite_that_loses_one_rare_row_is_rejected(spool, analysis, condition, label):
    sql = sales.GROUPED_SQL.replace("GROUP BY", f"WHERE {condition} GROUP BY")
    reply = spool.ask(sales.candidate(analysis, sql, WITH_UNKNOWN))
    assert (reply["status"], reply["stage"]) == ("rejected", "compare")
    assert label in said(reply)
    assert "sample of sales_all" in said(reply)


def test_a_limit_beyond_the_sample_is_rejected(spool):
    analysis = spool.save(sales.recipe("SELECT id / 30 AS hour, amount FROM sales", BY_HOUR))
    reply = spool.ask(sales.candidate(analysis, f"{HOURS} ORDER BY 1 LIMIT 3500", BY_HOUR))
    assert codes(reply) == ["limit_truncates"]
    assert "LIMIT of 3,500 rows" in said(reply)


@pytest.mark.parametrize(
    "cut",
    [
        "df = df.head(3500)",
        "MOST = 3_500; df = df.iloc[-MOST:]",
        "df = df.sample(n=min(len(df), 3500))",
        "df = df.sample(3500) if len(df) > 3500 else df",
    ],
)
def test_a_cut_in_the_script_beyond_the_sample_is_rejected(spool, cut):
    analysis = spool.save(sales.recipe("SELECT id / 30 AS hour, amount FROM sales", BY_HOUR))
    script = BY_HOUR.replace("totals = df.", f"{cut}\ntotals = df.")
    reply = spool.ask(sales.candidate(analysis, HOURS, script))
    assert codes(reply) == ["limit_truncates"]
    assert f"the script (line {script.splitlines().index(cut) + 1}) keeps 3,500 rows" in said(reply)
    assert spool.assay("replay", reply["job"]).returncode == 0


@pytest.mark.parametrize("harmless", ["df = df.head(4400)", "print(df.head(3500))"])
def test_a_cut_in_the_script_that_leaves_the_report_whole_is_saved(spool, harmless):
    analysis = spool.save(sales.recipe("SELECT id / 30 AS hour, amount FROM sales", BY_HOUR))
    script = BY_HOUR.replace("totals = df.", f"{harmless}\ntotals = df.")
    reply = spool.ask(sales.candidate(analysis, HOURS, script))
    assert (reply["status"], reply["comparison"]) == ("saved", "matched"), said(reply)


@pytest.mark.parametrize("rows", [3, 4])
def test_a_top_n_is_saved_with_or_without_a_margin(spool, rows):
    analysis = spool.save(sales.recipe(script=TOP_THREE))
    reply = spool.ask(
        sales.candidate(analysis, f"{sales.GROUPED_SQL} ORDER BY 2 DESC LIMIT {rows}", TOP_THREE)
    )
    assert (reply["status"], reply["comparison"]) == ("saved", "matched"), said(reply)


def test_the_note_has_the_sizes(spool):
    analysis = spool.save(sales.recipe())
    sql = "SELECT region || left(sold_at::text, 0) AS region, sum(amount) AS amount FROM sales GROUP BY 1"
    assert spool.ask(sales.candidate(analysis, sql))["status"] == "saved"
    note = json.loads((spool.root / "analyses" / analysis / "v2.json").read_text())["optimization_note"]
    assert (note["rows_before"], note["rows_after"], note["count"]) == (120_000, 7, 7)
    assert note["estimate"] > 4400


def test_a_target_that_cannot_be_sampled_is_a_partial_match(db, spool):
    db.execute("CREATE VIEW sales_alike AS SELECT 'north' AS region, 5 AS amount FROM sales_all")
    reply = spool.ask(sales.candidate(spool.save(sales.recipe()), target="sales_alike"))
    assert (reply["status"], reply["comparison"]) == ("saved", "partial"), said(reply)
    assert "on every sample tried" in json.dumps(reply["not_compared"])
