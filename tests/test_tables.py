"""`assay tables`: the tables that an analysis could run on, and why the others cannot."""

import pytest
from support import sales


@pytest.fixture(scope="module")
def analysis(db, shared_spool):
    db.execute("""
        CREATE SCHEMA archive;
        CREATE VIEW archive."Sales 2023" AS SELECT region::varchar, amount::bigint FROM sales;
        CREATE TABLE texts (amount text);
        CREATE TABLE U&"red\\001b[31m" (id int);
    """)
    return shared_spool.save(sales.recipe(tables={"sales": "sales_west"}))


def test_each_table_is_compatible_or_has_a_reason(shared_spool, analysis):
    [table] = shared_spool.json("tables", analysis)
    assert (table["table"], table["default"]) == ("sales", "sales_west")
    assert table["columns"] == [{"name": "region", "type": "text"}, {"name": "amount", "type": "integer"}]
    assert {"name": "sales_west", "kind": "table", "rows": 3000} in table["compatible"]
    reasons = {choice["name"]: choice["reason"] for choice in table["incompatible"]}
    assert reasons["texts"] == "lacks region; amount is text, not integer"


def test_a_listed_name_can_be_run_on(shared_spool, analysis):
    [view] = [
        c["name"] for c in shared_spool.json("tables", analysis)[0]["compatible"] if c["kind"] == "view"
    ]
    assert shared_spool.ask({"analysis": analysis, "tables": {"sales": view}})["status"] == "ran"


def test_the_listing_is_safe_for_a_terminal(shared_spool, analysis):
    listing = shared_spool.assay("tables", analysis).stdout
    assert "yes (default)" in listing
    assert "no: lacks region, amount" in listing
    assert "\x1b" not in listing


def test_an_unknown_analysis_or_version_is_named(shared_spool, analysis):
    assert "nothing" in shared_spool.assay("tables", "nothing", status=1).stderr
    assert "7" in shared_spool.assay("tables", analysis, "--version", 7, status=1).stderr
