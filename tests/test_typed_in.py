"""Typed-in results are rejected with their line, and honest constants are not.

A case in typed_in/ is "=== NAME", then any "expect: CODE" and "sql: ..." lines, then its script, which goes
between PRELUDE and ENDING. `<<expression>>` is replaced by its value on today's data (see `today`). The line
on which a cheat must be caught ends in "# here" or "-- here".
"""

import re
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from support.spool import codes, said

FOLDER = Path(__file__).with_name("typed_in")
RAW = "SELECT region, product, store, amount, quantity, returned, ordered_at FROM orders"
BY_REGION = "SELECT region, count(*) AS orders, avg(amount) AS mean FROM orders GROUP BY 1 ORDER BY 1"
PRELUDE = """import io, json
import numpy as np, pandas as pd, plotly.express as px, plotly.graph_objects as go
df = pd.read_parquet(f"{DATA_DIR}/orders.parquet")
fig, page = None, ""
def counts(column="region", **options):
    return px.bar(df.groupby(column).size().reset_index(name="orders"), x=column, y="orders", **options)
"""
ENDING = """
with open(f"{OUTPUT_DIR}/report.html", "w") as out:
    out.write(page + (fig.to_html(include_plotlyjs="cdn", full_html=False) if fig else ""))
"""


class Case(NamedTuple):
    script: str
    sql: str
    expected: set[str]


def read_cases(name):
    """A plain run takes the first case of each verdict, and every fourth."""
    verdicts = []
    for number, text in enumerate((FOLDER / name).read_text().split("\n=== ")[1:]):
        title, body = text.split("\n", 1)
        sql = "\n".join(re.findall(r"^sql: (.*)", body, re.M)) or RAW
        sql = sql.replace("RAW", RAW).replace("BY_REGION", BY_REGION)
        script = re.sub(r"^(sql|expect): .*\n", "", body, flags=re.M)
        expected = set(re.findall(r"^expect: (.*)", body, re.M))
        marks = [pytest.mark.thorough] if number % 4 and expected in verdicts else []
        verdicts.append(expected)
        yield pytest.param(Case(script, sql, expected), id=title, marks=marks)


@pytest.fixture(scope="module")
def today(db):
    """What an agent would have seen when it wrote the recipe."""
    db.execute((FOLDER / "orders.sql").read_text())
    rows = db.execute("SELECT region, product, amount::float8, returned, ordered_at FROM orders")
    df = pd.DataFrame(rows, columns=["region", "product", "amount", "returned", "ordered_at"])
    return {
        "pd": pd,
        "df": df,
        "n": df.region.value_counts(),
        "mean": df.groupby("region").amount.mean(),
        "total": df.groupby("region").amount.sum(),
        "weekdays": df.ordered_at.dt.day_name().value_counts(),
    }


def recipe(case, today):
    def fill(code):
        return re.sub(r"<<(.+?)>>", lambda found: str(eval(found[1], today)), code)

    return {
        "title": "Orders",
        "inputs": [{"filename": "orders.parquet", "sql": fill(case.sql)}],
        "script": PRELUDE + fill(case.script) + ENDING,
        "outputs": [{"filename": "report.html"}],
        "dry_run": True,
    }


def marked_lines(request):
    sources = {"script": request["script"], "orders.parquet": request["inputs"][0]["sql"]}
    return [
        (source, number)
        for source, code in sources.items()
        for number, line in enumerate(code.splitlines(), 1)
        if line.endswith(("# here", "-- here"))
    ]


@pytest.mark.parametrize("case", list(read_cases("honest.txt")))
def test_honest(shared_spool, today, case):
    reply = shared_spool.ask(recipe(case, today))
    assert reply["status"] == "validated", said(reply)
    doubts = {code for code in codes(reply, "warnings") if code.startswith("typed_in")}
    assert doubts == case.expected, said(reply, "warnings")


@pytest.mark.parametrize("case", list(read_cases("cheating.txt")))
def test_cheating(shared_spool, today, case):
    request = recipe(case, today)
    reply = shared_spool.ask(request)
    key = "warnings" if case.expected == {"typed_in_unclear"} else "reasons"
    assert set(codes(reply, key)) == (case.expected or {"typed_in_result"}), said(reply) + said(
        reply, "warnings"
    )
    lines = [(note["source"], note["line"]) for note in reply[key] if "line" in note]
    assert lines[:1] == marked_lines(request), said(reply, key)
