"""What the fetch stage writes, read back by pyarrow, pandas and DuckDB and held against psycopg's values."""

import datetime as dt
import math
import random
from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from support.fetching import Fetch, trial
from support.spool import codes, said

OWN_TYPES = """
CREATE TYPE mood AS ENUM ('sad', '开心');
CREATE TYPE pair AS (a int, b text);
CREATE DOMAIN positive AS int CHECK (VALUE > 0);
CREATE DOMAIN small_positive AS positive CHECK (VALUE < 10);
CREATE DOMAIN readings AS float8[];
CREATE DOMAIN address AS inet;
"""


@pytest.fixture(scope="module")
def fetch(db, shared_spool):
    db.execute(OWN_TYPES)
    return lambda sql, **rules: Fetch(shared_spool, trial("run", sql), **rules).run()


def column_of(sql_type, spellings):
    """Each value in turn, then NULL, as `v`; and as `vs`, arrays of them with an empty and a NULL one."""
    values = ", ".join(f"'{text}'::{sql_type}" for text in spellings)
    return f"""SELECT v, CASE n WHEN 1 THEN a WHEN 2 THEN a[0:0] WHEN 3 THEN a[1:1] END AS vs
               FROM (SELECT ARRAY[{values}, NULL] AS a) AS t, unnest(a) WITH ORDINALITY AS u(v, n)
               ORDER BY n"""


@pytest.mark.parametrize(
    "sql_type, arrow_type, spellings",
    [
        ("bool", pa.bool_(), "t f t t f f t f t t".split()),
        ("int2", pa.int16(), [-32768, 0, 32767]),
        ("int4", pa.int32(), [-(2**31), 0, 2**31 - 1]),
        ("int8", pa.int64(), [-(2**63), 9007199254740993, 2**63 - 1]),
        ("float4", pa.float32(), [1.5, "-0", "Infinity"]),
        ("float8", pa.float64(), [0.1, 5e-324, "-Infinity"]),
        ("text", pa.string(), ["", "a;b", "北京 🙂"]),
        ("varchar(5)", pa.string(), ["a ", "bc"]),
        ("char(3)", pa.string(), ["a", "bcd"]),
        ("name", pa.string(), ["a", "b"]),
        ("bytea", pa.binary(), ["", "\\x00ff"]),
        ("date", pa.date32(), ["0001-01-01", "1969-12-31", "9999-12-31"]),
        ("timestamp", pa.timestamp("us"), ["0001-01-01", "1969-12-31 23:59:59.999999", "9999-12-31 23:59"]),
        ("timestamptz", pa.timestamp("us", "UTC"), ["2024-03-10 02:30-05", "1900-01-01 00:00:00.000001+08"]),
        ("interval", pa.duration("us"), ["0", "-1 day 00:00:00.000001", "400 days 25 hours"]),
    ],
)
def test_a_type_keeps_its_values(db, fetch, sql_type, arrow_type, spellings):
    sql = column_of(sql_type, spellings)
    done = fetch(sql)
    table, expected = done.table(), db.execute(sql)
    assert table.schema.types == [arrow_type, pa.list_(arrow_type)]
    assert [(row["v"], row["vs"]) for row in table.to_pylist()] == expected
    assert len(pd.read_parquet(done.path())) == len(expected)
    assert done.notes["warnings"] == []
    second_opinion = duckdb.read_parquet(str(done.path())).to_arrow_table()
    assert second_opinion.cast(table.schema).to_pylist() == table.to_pylist()


@pytest.mark.parametrize(
    "sql_type, spellings",
    [
        ("uuid", ["a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"]),
        ("json", ['{"a":  1}', "null"]),
        ("jsonb", ['{"a": [1, "中"]}', "null"]),
        ("mood", ["sad", "开心"]),
        ("inet", ["10.0.0.1", "10.0.0.0/8"]),
        ("address", ["10.0.0.1"]),
        ("time", ["24:00:00", "01:02:03.5"]),
        ("timetz", ["01:02:03+08"]),
        ("money", ["$1,234.50"]),
        ("varbit", ["0101", ""]),
        ("point", ["(1,2.5)"]),
        ("box", ["(3,4),(1,2)"]),
        ("int4range", ["[1,5)", "empty"]),
        ("tsvector", [""]),
        ("oid", ["4294967295"]),
        ("regclass", ["sales"]),
        ("aclitem", ["reader=r/postgres"]),
        ('"char"', ["x"]),
    ],
)
def test_other_types_come_in_their_text_form(fetch, sql_type, spellings):
    table = fetch(column_of(sql_type, spellings)).table()
    assert table.schema.types == [pa.string(), pa.list_(pa.string())]
    assert table["v"].to_pylist() == [*spellings, None]
    assert table["vs"].to_pylist()[:2] == [[*spellings, None], []]


def test_domains_records_and_odd_arrays(fetch):
    table = fetch(
        """SELECT 3::small_positive AS domain, ARRAY[4::small_positive] AS of_domains,
           '{1.5}'::readings AS over, ARRAY['{1,2}'::readings] AS nested,
           (NULL, NULL)::pair AS nulls, NULL::pair AS no_pair,
           ARRAY[(1, 'a b')] AS records, '1 2'::int2vector AS vector, '[5:6]={7,8}'::int[] AS shifted,
           NULL AS untyped, 'a;b' AS "中文 ""名"".x" -- done"""
    ).table()
    assert table.to_pylist() == [
        {
            "domain": 3,
            "of_domains": [4],
            "over": [1.5],
            "nested": ["{1,2}"],
            "nulls": "(,)",
            "no_pair": None,
            "records": ['(1,"a b")'],
            "vector": "1 2",
            "shifted": [7, 8],
            "untyped": None,
            '中文 "名".x': "a;b",
        }
    ]


def test_a_column_with_an_array_of_several_dimensions_is_text(fetch):
    table = fetch(
        """SELECT CASE n WHEN 1 THEN '{1}' WHEN 3 THEN '{{1,2},{3,4}}'::int[] END AS grid, ARRAY[n] AS list
           FROM generate_series(1, 3) AS n"""
    ).table()
    assert table.to_pydict() == {"grid": ["{1}", None, "{{1,2},{3,4}}"], "list": [[1], [2], [3]]}


def test_every_type_survives_beside_an_interval(fetch):
    """An interval makes the file carry an Arrow schema, which then decides all the columns' types."""
    others = """true AS a, 1::int2 AS b, 1 AS c, 1::int8 AS d, 1::float4 AS e, 1.5 AS f,
                date '2024-01-01' AS g, timestamp '2024-01-01' AS h, timestamptz '2024-01-01' AS i,
                '\\x01'::bytea AS j, '文' AS "名", ARRAY[timestamptz '2024-01-01'] AS k"""
    with_interval = fetch(f"SELECT {others}, interval '1 hour' AS span").table()
    assert with_interval.drop_columns("span") == fetch(f"SELECT {others}").table()


def test_numeric_is_the_nearest_double(fetch):
    rng = random.Random(1)
    numbers = ["7", "2.345", "0", "9007199254740993", "1e-400", "0.33333333333333333333", "1e22", "1e23"]
    numbers += [
        f"{rng.choice('+-')}{rng.randrange(10 ** rng.randint(1, 30))}e{rng.randint(-40, 20)}"
        for _ in range(5000)
    ]
    table = fetch(f"SELECT unnest('{{{','.join(numbers)}}}'::numeric[]) AS v").table()
    assert table["v"].to_pylist() == [float(Decimal(text)) for text in numbers]


def test_nan_is_not_null(fetch):
    row = (
        fetch("SELECT 'NaN'::numeric AS a, 'NaN'::float8 AS b, '-Infinity'::numeric AS c")
        .table()
        .to_pylist()[0]
    )
    assert math.isnan(row["a"]) and math.isnan(row["b"]) and row["c"] == -math.inf


@pytest.mark.parametrize(
    "expression, written",
    [
        ("date 'infinity'", dt.date.max),
        ("date '-infinity'", dt.date.min),
        ("date '0044-03-15 BC'", dt.date.min),
        ("timestamp 'infinity'", dt.datetime.max),
        ("timestamptz '-infinity'", dt.datetime.min.replace(tzinfo=dt.UTC)),
        ("interval '1 year 2 months 3 days'", dt.timedelta(days=365.25 + 60 + 3)),
        ("interval '178000000 years'", dt.timedelta(microseconds=2**63 - 1)),
        ("1e400", math.inf),
    ],
)
def test_what_pandas_cannot_hold_is_approximated_with_a_warning(fetch, expression, written):
    done = fetch(f"SELECT {expression} AS odd")
    assert done.table()["odd"].to_pylist() == [written]
    assert pd.read_parquet(done.path())["odd"].notna().all()
    assert codes(done.notes, "warnings") == ["inexact_values"]
    assert 'column "odd"' in said(done.notes, "warnings")


def test_an_empty_result_keeps_its_columns(fetch):
    done = fetch("SELECT id, region, ARRAY[amount] AS amounts FROM sales WHERE false")
    assert done.table().schema.types == [pa.int64(), pa.string(), pa.list_(pa.int32())]
    assert pd.read_parquet(done.path()).shape == duckdb.read_parquet(str(done.path())).shape == (0, 3)


def test_many_pages_and_row_groups_keep_the_querys_order(db, fetch):
    sql = """SELECT id, md5(id::text) AS hash, nullif(id % 3, 0) = 1 AS flag, NULL::int AS nothing,
                    CASE WHEN id % 7 > 0 THEN ARRAY[region, NULL, product] END AS words,
                    sold_at::time::text AS text, sold_at::time AS wrapped,
                    CASE WHEN id = 5 THEN repeat('长', 1000000) END AS long
             FROM sales_mid ORDER BY hash"""
    done = fetch(sql)
    assert pq.ParquetFile(done.path()).num_row_groups > 1
    expected = [(*row[:6], row[5], row[7]) for row in db.execute(sql)]
    assert list(zip(*done.table().to_pydict().values(), strict=True)) == expected
    assert duckdb.read_parquet(str(done.path())).fetchall() == expected


def test_as_many_columns_as_a_query_can_have(fetch):
    table = fetch("SELECT " + ", ".join(f"{n} AS c{n}" for n in range(1664))).table()
    assert list(table.to_pylist()[0].values()) == list(range(1664))
