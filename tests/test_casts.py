"""A table that stands in for another is read in that one's types, or refused."""

import itertools

import pytest
from support.fetching import Fetch, trial
from support.fitting import Fit
from support.spool import codes, said

NUMBERS = itertools.count()


def make_tables(db, original, replacement, value):
    own, other = f"own{next(NUMBERS)}", f"other{next(NUMBERS)}"
    for name, kind in ((own, original), (other, replacement)):
        db.execute(
            f"CREATE TABLE {name} (id int, x {kind}); INSERT INTO {name} VALUES (1, {value}), (2, {value})"
        )
    return own, other


@pytest.mark.parametrize(
    ("original", "replacement", "value", "expression"),
    [
        ("numeric", "integer", "7", "sum(x / 2)"),
        ("integer", "bigint", "7", "sum(x) / 4"),
        ("float8", "real", "16777216", "sum(x)"),
        ("text", "char(4)", "'ab'", "max(concat(x, '|'))"),
        ("timestamp", "date", "'2024-01-02'", "max(x - x)"),
    ],
)
@pytest.mark.parametrize("source", ["{0}", "ONLY public.{0} AS t (id, x)", "(TABLE {0}) s"])
def test_a_column_of_another_type_gives_the_same_result(
    db, shared_spool, original, replacement, value, expression, source
):
    own, other = make_tables(db, original, replacement, value)
    sql = f"SELECT ({expression})::text FROM {source}"
    expected = db.execute(sql.format(own))
    assert db.execute(sql.format(other)) != expected
    assert db.execute(Fit(shared_spool, sql.format(own), {own: other}).run().sql()) == expected


@pytest.mark.parametrize(
    ("original", "replacement"),
    [
        ("integer", "numeric"),
        ("date", "timestamp"),
        ("char(4)", "text"),
        ("char(4)", "char(6)"),
        ("real", "float8"),
    ],
)
def test_a_column_that_would_lose_something_is_refused_by_name(db, shared_spool, original, replacement):
    own, other = make_tables(db, original, replacement, "NULL")
    notes = Fit(shared_spool, f"SELECT x FROM {own}", {own: other}).run(1).notes
    assert codes(notes) == ["incompatible_column"] and notes["reasons"][0]["name"] == "x"
    unread = Fit(shared_spool, f"SELECT id FROM {own}", {own: other}).run()
    assert unread.sql() == f"SELECT id FROM {other} AS {own}"


def test_a_value_that_does_not_fit_the_original_type_names_its_column(db, shared_spool):
    own, other = make_tables(db, "integer", "bigint", "1")
    db.execute(f"UPDATE {other} SET x = 1e10")
    planned = Fit(shared_spool, f"SELECT x FROM {own}", {own: other}).run()
    job = Fetch(shared_spool, trial("run", planned.sql()), plan={"casts": planned.plan["casts"]}).run(1)
    assert f"the column x of {other} (bigint) is read as integer" in said(job.notes)
