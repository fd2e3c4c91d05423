"""The fit stage: trials, tables and columns, sizes, and whose fault a failure is."""

import pytest
from support.fitting import Fit
from support.sales import GROUPED_SQL, RAW_SQL
from support.spool import codes, said

ALL = {"sales": "sales_all"}


@pytest.fixture(scope="module", autouse=True)
def tables(db):
    db.execute("""
        CREATE TABLE renamed AS SELECT id, region AS area, amount::text AS amount FROM sales LIMIT 5;
        CREATE TYPE place AS ENUM ('north');
        CREATE DOMAIN price AS smallint;
        CREATE TABLE retyped (id int, region place, product varchar(9), amount price, sold_at date);
        CREATE TABLE clocked (sold_at time);
        CREATE TABLE narrow AS SELECT region, amount FROM sales LIMIT 5;
        CREATE SCHEMA "Old Shop";
        CREATE TABLE "Old Shop"."销售 ""x" AS SELECT * FROM sales LIMIT 7;
        CREATE MATERIALIZED VIEW stored AS SELECT * FROM sales LIMIT 3;
    """)


def test_each_kind_of_request_gets_its_trials(shared_spool):
    def trials(**keys):
        job = Fit(shared_spool, GROUPED_SQL, **keys).run()
        return job.plan["result"], set(job.trials)

    checks, references = {"original", "altered", "empty"}, {"reference"}
    assert trials() == ("run", {"run"})
    assert trials(kind="recipe") == ("original", checks)
    assert trials(kind="recipe", tables=ALL) == ("target", checks | {"target"})
    assert trials(current=RAW_SQL) == ("original", checks | references)
    whole = checks | references | {"target", "target-reference"}
    assert trials(current=RAW_SQL, tables=ALL) == ("target", whole)


def test_the_swap_keeps_the_text_and_lists_the_tables_to_lock(shared_spool):
    sql = "select sales.id -- sales\nfrom sales where 'sales' > '';"
    job = Fit(shared_spool, sql, {"sales": "sales_west"}).run()
    assert job.sql() == "select sales.id -- sales\nfrom sales_west AS sales where 'sales' > ''"
    assert job.plan["relations"] == ["public.sales_west"]
    assert Fit(shared_spool, sql, {"sales": "stored"}).run().plan["relations"] == ["public.stored"]


@pytest.mark.parametrize("name", ['Old Shop.销售 "x', '"Old Shop"."销售 ""x"'])
def test_a_table_is_named_plainly_or_as_sql(db, shared_spool, name):
    assert len(db.execute(Fit(shared_spool, RAW_SQL, {"Public.SALES": name}).run().sql())) == 7


@pytest.mark.parametrize("name", ["sales_al", "sales; DROP TABLE sales", '../"x\x1b\\', "", "x" * 500])
def test_any_other_name_is_an_unknown_table(shared_spool, name):
    notes = Fit(shared_spool, RAW_SQL, {"sales": name}).run(1).notes
    assert codes(notes) == ["unknown_table"]
    assert "\x1b" not in said(notes)
    assert name != "sales_al" or "the nearest name is sales_all" in said(notes)


def test_unknown_tables_are_each_named_with_their_place(shared_spool):
    notes = Fit(shared_spool, ['SELECT 1\nFROM sale, "Sales"', "TABLE sale"], kind="recipe").run(1).notes
    assert [(r["code"], r["line"], r["column"]) for r in notes["reasons"]] == [
        ("unknown_table", 2, 6),
        ("unknown_table", 2, 12),
    ]
    assert "did you mean sales?" in said(notes)


def test_a_run_needs_only_the_table_that_stands_in(shared_spool):
    job = Fit(shared_spool, "SELECT id FROM dropped", {"dropped": "sales"}).run()
    assert job.sql() == "SELECT id FROM sales AS dropped"


def test_a_map_for_a_table_that_is_not_read_is_refused(shared_spool):
    elsewhere = GROUPED_SQL.replace("sales", "sales_all")
    for job in (
        Fit(shared_spool, RAW_SQL, {"narrow": "sales"}),
        Fit(shared_spool, elsewhere, ALL, current=RAW_SQL),
    ):
        assert codes(job.run(1).notes) == ["table_not_read"]


def test_each_missing_or_incompatible_column_is_named(shared_spool):
    sql = "WITH s AS (SELECT * FROM sales) SELECT region, amount, id FROM s\nWHERE product = 'tea'"
    notes = Fit(shared_spool, sql, {"sales": "renamed"}).run(1).notes
    found = {(reason["code"], reason["name"], reason["line"]) for reason in notes["reasons"]}
    assert found == {
        ("missing_column", "region", 1),
        ("incompatible_column", "amount", 1),
        ("missing_column", "product", 2),
    }
    assert "amount is text in renamed but integer in sales" in said(notes)


def test_types_that_convert_are_compatible(shared_spool):
    Fit(shared_spool, "SELECT id, region, product, amount, sold_at FROM sales", {"sales": "retyped"}).run()
    notes = Fit(shared_spool, "SELECT sold_at FROM sales", {"sales": "clocked"}).run(1).notes
    assert codes(notes) == ["incompatible_column"]


def test_a_missing_column_cannot_fall_to_an_outer_table(shared_spool):
    sql = "SELECT region FROM sales_west WHERE id IN (SELECT id FROM sales)"
    assert codes(Fit(shared_spool, sql, {"sales": "narrow"}).run(1).notes) == ["missing_column"]


def test_a_star_needs_the_columns_that_the_script_names(shared_spool):
    def job(script):
        return Fit(shared_spool, "SELECT * FROM sales", {"sales": "narrow"}, script=script)

    assert codes(job('df["amount"]').run().notes, "warnings") == ["missing_column"] * 3
    assert [reason["name"] for reason in job('df["id"], df.product').run(1).notes["reasons"]] == [
        "id",
        "product",
    ]


def test_all_of_a_recipes_faults_come_at_once(shared_spool):
    queries = [
        "SELECT regoin,\n amout FROM sales",
        "SELECT id, id, sum(amount), sum(id) FROM sales GROUP BY 1",
        "SELECT '地区',\n  nothing(id) FROM sales",
        "SELECT FROM sales",
    ]
    notes = Fit(shared_spool, queries, kind="recipe").run(1).notes
    assert codes(notes) == [*["missing_column"] * 2, *["duplicate_column"] * 2, "sql_error", "no_columns"]
    assert "the nearest name is region" in said(notes)
    assert (notes["reasons"][4]["line"], notes["reasons"][4]["column"]) == (2, 3)


def test_a_runs_query_is_planned_and_never_executed(shared_spool):
    job = Fit(shared_spool, "SELECT a.id FROM sales a, sales b WHERE 1 / (a.id - a.id) > 0", ALL).run()
    assert job.input()["estimate"] > 100_000


def test_a_reference_that_the_planner_overestimates_is_still_whole(shared_spool):
    """The planner takes an expression for as various as its column."""
    hours = "SELECT extract(hour FROM sold_at) AS hour, count(*) AS n FROM sales GROUP BY 1"
    job = Fit(shared_spool, hours, ALL, current=hours, limits={"reference_rows": 100}).run()
    assert "target-reference" in job.trials and job.notes["record"]["rows_before"] == 24


def test_a_locked_table_is_waited_for(db, shared_spool):
    with db.connect() as holder, holder.transaction():
        holder.execute("LOCK TABLE sales_all")
        job = Fit(shared_spool, GROUPED_SQL, ALL, current=RAW_SQL, database={"lock_seconds": 0.05})
        assert codes(job.run(75).notes) == ["table_locked"]
    job.run()


def test_a_database_that_is_down_is_waited_for(spool, tmp_path):
    spool.configure("database", conninfo=f"host={tmp_path}")
    assert codes(Fit(spool, RAW_SQL).run(75).notes) == ["database_unavailable"]


def test_a_superuser_is_refused_unless_allowed(db, spool):
    spool.configure("database", conninfo=db.admin_conninfo)
    assert "CREATE ROLE" in said(Fit(spool, RAW_SQL).run(70).notes)
    spool.configure("database", allow_superuser="true")
    Fit(spool, RAW_SQL).run()


def test_a_role_with_rights_on_some_columns(db, spool):
    db.execute("""CREATE ROLE fit_clerk LOGIN;
                  GRANT SELECT (id, region, amount) ON sales, sales_all TO fit_clerk""")
    spool.configure("database", conninfo=db.conninfo.replace("reader", "fit_clerk"))
    job = Fit(spool, GROUPED_SQL, ALL, current=RAW_SQL, limits={"reference_rows": 100_000}).run()
    assert job.plan["relations"] == ["public.sales", "public.sales_all"]
    assert 70_000 < len(db.execute(job.sql("sample-reference"))) <= 100_000
    assert codes(Fit(spool, "SELECT product FROM sales").run(1).notes) == ["permission_denied"]
