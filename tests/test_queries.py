"""The lint stage's checks of SQL. One request carries many queries, since lint reports on them all."""

import json
import re

from support import sales
from support.fitting import Fit
from support.spool import BUILD, codes, said

PARSER = int(re.search(r"SQL_PARSER_VERSION (\d+)", (BUILD / "config.h").read_text())[1])
# The first PostgreSQL that reads each, and the column at which an older parser stops.
NEWER = {
    "SELECT * FROM (TABLE sales)": (16, 15),
    "SELECT 1_000 FROM sales": (16, 8),
    "SELECT 0x1F FROM sales": (16, 8),
    "SELECT region IS JSON FROM sales": (16, 18),
    "SELECT json_object('a' VALUE id) FROM sales": (16, 24),
    "SELECT sold_at AT LOCAL FROM sales": (17, 19),
    "SELECT a FROM sales, JSON_TABLE('[]', '$' COLUMNS (a int))": (17, 43),
}

REFUSED = {
    "DELETE FROM sales": ("sql_not_read_only", 1, 1),
    "/* x */ EXPLAIN ANALYZE SELECT 1": ("sql_not_read_only", 1, 9),
    "SET ROLE postgres": ("sql_not_read_only", 1, 1),
    "COPY sales TO STDOUT": ("sql_not_read_only", 1, 1),
    "WITH gone AS (\n  DELETE FROM sales RETURNING *) TABLE gone": ("sql_not_read_only", 2, 15),
    "SELECT 1 INTO made FROM sales UNION SELECT 2": ("sql_not_read_only", 1, 15),
    "SELECT * FROM (SELECT * FROM sales FOR UPDATE) s": ("sql_not_read_only", 1, 36),
    "TABLE sales;\nTABLE sales": ("sql_several_statements", 2, 1),
    "SELECT pg_sleep(1) FROM sales": ("sql_forbidden_function", 1, 8),
    'SELECT * FROM sales, pg_catalog."pg_sleep"(1)': ("sql_forbidden_function", 1, 22),
    "SELECT (0.1::float8).pg_sleep FROM sales": ("sql_forbidden_function", 1, 22),
    "SELECT 1 FROM sales ORDER BY SET_CONFIG('a.b', 'c', true)": ("sql_forbidden_function", 1, 30),
    "SELECT 1 FROM sales LIMIT pg_terminate_backend(0)::int": ("sql_forbidden_function", 1, 27),
    "SELECT g.pg_sleep FROM sales, abs(1.0) g": ("sql_forbidden_function", 1, 8),
    "SELECT (SELECT abs.pg_sleep FROM abs(1.0)) FROM sales abs": ("sql_forbidden_function", 1, 16),
    "SELECT float8.pg_sleep FROM sales, CAST(1 AS float8)": ("sql_forbidden_function", 1, 8),
    "SELECT E'a' -- 注释\n'\\'', pg_sleep(1) FROM sales --'": ("sql_forbidden_function", 2, 7),
    "SELECT 'a' /* no */\n'b' FROM sales": ("sql_syntax", 2, 1),
    "SELECT pg_advisory_lock(1) FROM sales": ("sql_forbidden_function", 1, 8),
    "SELECT query_to_xml('SELECT 1', true, true, '') FROM sales": ("sql_forbidden_function", 1, 8),
    "SELECT '地区' /* 注释 */ FORM sales x": ("sql_syntax", 1, 27),
    "SELECT 1\r\nFROM sales\r\nWHERE region = 'north": ("sql_syntax", 3, 16),
    "SELECT $1 FROM sales": ("sql_syntax", 1, 8),
    "SELECT 1 FROM sales) AS q --": ("sql_syntax", 1, 20),
    "-- nothing;": ("sql_syntax", None, None),
    "SELECT U&'\\00e9' FROM sales": ("sql_unsupported", 1, 8),
    f"SELECT {'(' * 300}1{')' * 300} FROM sales": ("sql_too_complex", 1, 208),
    f"SELECT {'1+' * 3000}1 FROM sales": ("sql_too_complex", None, None),
    f"SELECT {'1+' * 100_000}1 FROM sales": ("sql_too_complex", 1, 20_007),
    f"SELECT {'NOT ' * 9000}true FROM sales": ("sql_too_complex", None, None),
    "TABLE sales" + " UNION TABLE sales" * 4000: ("sql_too_complex", None, None),
}
ACCEPTED = [
    "SELECT 'a;b' AS k; -- done",
    "\ufeff;SELECT region AS 地区 -- 注释;\r\nFROM sales WHERE product <> '茶';;",
    "SELECT 'pg_sleep(1); DELETE' AS pg_sleep, id AS \"update\" FROM sales /* FOR UPDATE */",
    "SELECT id FROM sales WHERE id NOT /* why */ IN (1) ORDER BY 1 NULLS -- here\n FIRST",
    "SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY extract(hour FROM sold_at AT TIME ZONE 'Asia/Tokyo'))"
    " AS median FROM sales",
    "SELECT generate_series(0, 23) AS hour",
    "SELECT p.lo_open FROM (SELECT id AS lo_open FROM sales) p, generate_series(1, 2)",
    "SELECT f.lo_open FROM (SELECT (p).* FROM (SELECT id AS lo_open FROM sales) p) f",
    "VALUES ('small', 0), ('large', 500)",
    f"SELECT id FROM sales WHERE id IN ({', '.join(map(str, range(5000)))})",
]


def recipe_of(queries):
    inputs = [{"filename": f"q{i}.parquet", "sql": sql} for i, sql in enumerate(queries)]
    script = (
        "import pathlib\nimport pandas as pd\n"
        'rows = sum(len(pd.read_parquet(path)) for path in pathlib.Path(DATA_DIR).glob("*.parquet"))\n'
        'pathlib.Path(OUTPUT_DIR, "report.html").write_text(f"<p>{rows} rows</p>")\n'
    )
    return sales.recipe(script=script, inputs=inputs)


def test_every_query_that_is_not_one_read_only_select_is_refused_with_its_place(shared_spool):
    reply = shared_spool.ask(recipe_of(REFUSED))
    assert (reply["status"], reply["stage"]) == ("rejected", "lint")
    found = [(reason["code"], reason.get("line"), reason.get("column")) for reason in reply["reasons"]]
    assert found == list(REFUSED.values())


def test_the_syntax_is_that_of_the_linked_parser(shared_spool):
    reply = shared_spool.ask(recipe_of([*NEWER, "DELETE FROM sales"]))
    found = [(reason["code"], reason["column"]) for reason in reply["reasons"][:-1]]
    assert found == [("sql_newer_syntax", column) for since, column in NEWER.values() if since > PARSER]
    assert ("FROM (SELECT ...) AS q" in said(reply)) == (PARSER < 16)
    assert ("needs PostgreSQL 17 or later" in said(reply)) == (PARSER < 17)


def literals_of(spool, sql):
    """As lint reads them. The server may be too old to run the query."""
    reply = spool.ask(sales.recipe(sql))
    assert reply.get("stage") != "lint", said(reply)
    literals = json.loads(spool.job_file(reply, "sql-literals.json").read_text())
    return [item.get("value", item["text"]) for item in literals]


def test_a_number_has_its_value_in_every_spelling(shared_spool):
    spellings = ["1500", "1.5e3", "01500"]
    if PARSER >= 16:
        spellings += ["1_500", "1_5.0e0_2", "0x5DC", "0X_5dc", "0o2734", "0b101_1101_1100"]
    assert literals_of(shared_spool, f"SELECT {' + '.join(spellings)} FROM sales") == [1500] * len(spellings)


def test_a_string_that_continues_after_a_comment_is_read_as_the_server_reads_it(db, shared_spool):
    strings = [
        "'a' -- it's\n'b'",
        "'a'\r\n  -- one\r\n  -- 二\r\n  'b' --\n'--c'",
        "E'a' -- '\n'\\' -- b\n'",
        "'a\\' -- b\n'\\'",
        "$x$'a' -- b\n'c'$x$",
        "/* ' /* */ ' */ 'a'' -- b\n''c' -- d\n'e'",
    ]
    sql = "SELECT " + ", ".join(f'{text} AS "it\'s {i}"' for i, text in enumerate(strings)) + " FROM sales"
    assert literals_of(shared_spool, sql) == list(db.execute(sql)[0])


def test_a_name_that_a_newer_server_reserves_is_quoted(db, shared_spool):
    db.execute('CREATE TABLE "system_user" AS TABLE sales')
    job = Fit(shared_spool, "SELECT id FROM sales", {"sales": "system_user"}).run()
    assert job.sql() == 'SELECT id FROM "system_user" AS sales'


def test_all_the_problems_of_one_query_come_at_once(shared_spool):
    reply = shared_spool.ask(
        sales.recipe("SELECT pg_sleep(1),\n nextval('s') FROM sales FOR SHARE;\nDROP TABLE x")
    )
    assert codes(reply) == [
        *["sql_forbidden_function"] * 2,
        "sql_not_read_only",
        "sql_several_statements",
        "sql_not_read_only",
    ]
    assert "sales.parquet, line 2, column 2: nextval() writes to the database" in said(reply)


def test_numbers_with_no_table_behind_any_input_are_refused(shared_spool):
    reply = shared_spool.ask(sales.recipe("SELECT * FROM (VALUES ('north', 5871)) AS t (region, amount)"))
    assert codes(reply) == ["sql_reads_no_table"]


def test_a_function_can_be_the_only_source(db, shared_spool):
    db.execute("""CREATE FUNCTION sales_over(int) RETURNS SETOF sales LANGUAGE sql
                  AS 'SELECT * FROM sales WHERE amount > $1';""")
    shared_spool.save(sales.recipe("SELECT region, amount FROM sales_over(100)"))


def test_ordinary_sql_is_saved(shared_spool):
    shared_spool.save(recipe_of(ACCEPTED))


def test_literals_are_listed_with_their_roles(shared_spool):
    sql = "SELECT region, amount * -2 AS amount\nFROM sales WHERE product <> '茶''s' ORDER BY 1 LIMIT 500"
    reply = shared_spool.ask(sales.recipe(sql))
    literals = json.loads(shared_spool.job_file(reply, "sql-literals.json").read_text())
    assert [(item.get("value", item["text"]), item["role"], item["line"]) for item in literals] == [
        (-2, "value", 1),
        ("茶's", "condition", 2),
        (500, "limit", 2),
    ]
