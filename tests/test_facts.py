"""What is read from a report, and when that counts as movement or as an empty report."""

import json
import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import pytest
from plotly.offline import get_plotlyjs
from support.pages import new_browser
from support.reading import Reader, plot
from support.spool import codes, said

SALES = pd.DataFrame({"region": ["east", "west"], "kind": ["tea", "jam"], "amount": [120, 75.5]})
BARS = {"type": "bar", "x": ["east", "west"], "y": [120, 75.5]}
ROWS = [("Stock", "", "east", "Boxes", 1200), ("Stock", "", "west", "Boxes", 7)]


@pytest.fixture(scope="module")
def reader(shared_spool):
    return Reader(shared_spool)


def html(figure):
    return figure.update_layout(template="none").to_html(include_plotlyjs=False)


def drawn(reader, page):
    return [
        (label, value) for _, _, label, measure, value in reader.facts(page) if label and measure == "value"
    ]


@pytest.mark.parametrize(
    "figure",
    [
        lambda: px.bar(SALES, x="region", y="amount", text="amount"),
        lambda: px.bar(SALES, y="region", x="amount", color="region"),
        lambda: px.bar(pd.concat([SALES.assign(amount=SALES.amount / 2)] * 2), x="region", y="amount"),
        lambda: px.histogram(SALES, x="region", y="amount"),
        lambda: px.pie(SALES, names="region", values="amount"),
        lambda: px.treemap(SALES, path=["region"], values="amount"),
        lambda: go.Figure(BARS),
    ],
)
def test_the_same_values_however_they_are_drawn(reader, figure):
    assert drawn(reader, html(figure())) == [("east", 120), ("west", 75.5)]


def test_panels_series_and_hover_data_are_keyed(reader):
    figure = px.bar(
        SALES.assign(n=[3, 4]), "region", "amount", facet_col="kind", hover_data="n", title="Sales"
    )
    assert reader.facts(html(figure), "Sales kind region amount")[:2] == [
        ("Sales / tea", "", "east", "value", 120),
        ("Sales / tea", "", "east", "n", 3),
    ]
    named = plot({"name": "shops", "x": [2.5], "y": [9], "hovertext": ["Oslo"]})
    assert reader.facts(named) == [("", "shops", "Oslo", "x", 2.5), ("", "shops", "Oslo", "value", 9)]
    assert drawn(reader, plot({"type": "heatmap", "x": ["a", "b"], "y": ["r"], "z": [[1, None]]})) == [
        ("r × a", 1)
    ]


def test_a_title_that_states_a_result_is_keyed_by_its_wording(reader):
    facts = reader.facts(plot(BARS, title="east sold 1,200 boxes"), 'f"{top} sold {n:,} boxes"')
    assert facts[0][0] == "{} sold {} boxes"
    assert [fact[1:] for fact in facts[2:]] == [
        ("{} sold {} boxes", "", "value 1", "east"),
        ("{} sold {} boxes", "", "value 2", 1200),
    ]


def test_labels_have_one_spelling(reader):
    spellings = {
        "2020-01-02T00:00:00.000000000": "2020-01-02",
        "2020-01-03 07:05:00+01:00": "2020-01-03 07:05",
        "4 January 2020": "2020-01-04",
        "2020-02-30": "2020-02-30",
        "07.0": "7",
        "<b>R&amp;D</b><br>team": "R&D team",
        "<15 min \U0001f600": "<15 min \U0001f600",
    }
    page = plot({"type": "bar", "x": list(spellings), "y": [1] * len(spellings)})
    assert [label for label, _ in drawn(reader, page)] == list(spellings.values())


@pytest.mark.parametrize(
    "page",
    [
        "<h2>Stock</h2><table><tr><th>Region</th><th>Boxes</th></tr><tr><td>east</td><td>1,200</td></tr>"
        "<tr><td><b>west</b></td><td>&#55;</td></tr></table>",
        "\ufeff<H2>Stock</H2>\r\n<TABLE><thead><td>Region<td>Boxes<tbody><td>east<td>&nbsp;1200<tr><td>west<td>7",
        "<table><th>Region<th>Boxes<tr><td>east<td>1200<tr><td>west<td>7</tr><caption>Stock</caption></table>",
        "<table><td><h2>Stock</h2><table><th>Region<th>Boxes<tr><td>east<td>1200<tr><td>west<td>7</table></table>",
        "<h2>Stock</h2>" + pd.DataFrame({"Region": ["east", "west"], "Boxes": [1200, 7]}).to_html(),
        plot(
            {
                "type": "table",
                "header": {"values": ["Region", "Boxes"]},
                "cells": {"values": [["east", "west"], [1200, 7]]},
            },
            title="Stock",
        ),
    ],
)
def test_a_table_as_people_write_it(reader, page):
    assert reader.facts(page, "Stock Region Boxes") == ROWS


def test_what_follows_an_unclosed_table_is_read(reader):
    page = "<h2>Stock</h2><table><th>Region<th>Boxes<tr><td>east<td>1200<tr><td>west<td>7</tr>"
    facts = reader.facts(page + "<h2>Sales</h2>" + plot(BARS), "Stock Sales")
    assert facts[:3] == [*ROWS, ("Sales", "", "east", "value", 120)]


def test_numbers_are_spelled_as_printf_does(reader):
    chance = np.random.default_rng(1)
    numbers = (chance.normal(size=2000) * 10.0 ** chance.integers(-6, 12, 2000)).tolist()
    numbers += [9.9999999999999, 0.5, 1, 10, 1.25, 999999999999.5, -100.000000000005]
    assert drawn(reader, plot({"x": numbers, "y": numbers})) == [
        (f"{n:.12g}", float(f"{n:.15g}")) for n in numbers
    ]


def test_a_card_is_one_sentence(reader):
    page = "<div><div>Orders</div><div>1,204</div></div><dl><dt>Late<dd>3.5%<dt>Lost<dd>2</dl>"
    assert [(fact[1], fact[4]) for fact in reader.facts(page, "Orders Late Lost")] == [
        ("Orders · {}", 1204),
        ("Late · {}", 3.5),
        ("Lost · {}", 2),
    ]


def vega(rows):
    chart = {
        "$schema": "https://vega.github.io/schema/vega-lite/v5.json",
        "title": "Stock",
        "data": {"name": "d1"},
    }
    return (
        f"<script>var spec = {json.dumps(chart | {'datasets': {'d1': rows}})}; vegaEmbed('#v', spec)</script>"
    )


def test_the_rows_of_a_vega_lite_chart(reader):
    rows = [{"Region": "east", "Boxes": 1200}, {"Region": "west", "Boxes": 7}]
    assert reader.facts(vega(rows), "Stock") == ROWS


def test_any_bytes_can_be_read(reader):
    chance = random.Random(1)
    pieces = [
        b"<table>",
        b"<td rowspan=9 colspan=3>",
        b"<tr>",
        b"</table>",
        b"<div>",
        b"</p>",
        b"<pre>",
        b"\n",
        b"<svg>",
        b"\xff",
        b"\x00",
        b"\xe2\x82",
        b"&#0;",
        b"&amp",
        b"12:30 ",
        b"1,200",
        b"<dd>",
        plot(BARS).encode(),
        b"<",
    ]
    for _ in range(20):
        page = b"<p>Sold 7</p>" + b"".join(chance.choices(pieces, k=200))
        assert ("", "Sold {}", "", "value", 7) in reader.facts(page, "Sold now()")


def test_reading_stops_at_its_limit(reader):
    page = "<p>Sold 7</p><table>" + "<tr><td rowspan=65535 colspan=65535>1" * 1000 + "</table><p>Sold 8"
    assert [fact[4] for fact in reader.facts(page, "Sold")] == [7]


@pytest.fixture(scope="module")
def browser():
    with new_browser() as browser:
        browser.execute_script(get_plotlyjs())
        yield browser


CALCULATE = """
const chart = document.body.appendChild(document.createElement("div"));
return Plotly.newPlot(chart, [arguments[0]]).then(() => chart.calcdata[0].map(
    point => arguments[1].map(key => point[key])));
"""


def observations(chance, kind):
    values = chance.normal(chance.uniform(-3, 3), 1, chance.choice([20, 300, 2000]))
    if kind == "dates":
        moments = pd.Timestamp("2024-03-05") + pd.to_timedelta(values * 10 ** chance.uniform(3, 8), unit="s")
        return list(moments.floor(chance.choice(["s", "D"])).astype(str))
    values *= 10 ** chance.uniform(0, 3)
    return {"whole": values.round(), "tenths": values.round(1), "any": values}[kind].tolist()


@pytest.mark.parametrize("kind", ["whole", "tenths", "any", "dates"])
def test_a_histogram_is_the_bins_that_plotly_draws(reader, browser, kind, thorough):
    chance = np.random.default_rng(len(kind))
    for _ in range(8 if thorough else 3):
        trace = {
            "type": "histogram",
            "x": observations(chance, kind),
            "nbinsx": int(chance.choice([0, 0, 10, 40])),
        }
        counts = [count for (count,) in browser.execute_script(CALCULATE, trace, ["s"])]
        assert [fact[4] for fact in reader.facts(plot(trace))] == counts, trace


@pytest.mark.parametrize("kind", ["whole", "any"])
def test_a_box_is_the_quartiles_that_plotly_draws(reader, browser, kind):
    chance = np.random.default_rng(1)
    for _ in range(4):
        trace = {"type": "box", "y": observations(chance, kind)}
        (parts,) = browser.execute_script(CALCULATE, trace, ["med", "q1", "q3", "lf", "uf"])
        assert [fact[4] for fact in reader.facts(plot(trace)) if fact[3] != "value"] == pytest.approx(parts)


# On either side of a change of month, of summer time and of noon.
RUNS = [datetime(2031, 2, 28, 23, 41, 7, 250000, UTC), datetime(2031, 7, 3, 9, 5, 52, 125000, UTC)]


def change_between(reader, page_at, script):
    first = reader.run(page_at(RUNS[0]), script, RUNS[0].isoformat())
    return reader.run(page_at(RUNS[1]), script, RUNS[1].isoformat(), first["facts"])


@pytest.mark.parametrize("zone", ["UTC", "America/New_York", "Asia/Kathmandu"])
@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d %H:%M:%S %Z",
        "%Y-%m-%dT%H:%M:%S.%f%:z",
        "%c",
        "%A, %B %-d, %Y at %-I:%M %p %Z",
        "%d/%m/%Y %H:%M",
        "%m/%d/%y",
        "%d.%m.%Y, %H.%M",
        "%a, %d %b %Y %H:%M:%S %z",
        "%Y%m%d_%H%M%S",
        "%Y年%-m月%-d日 %H时%M分",
        "%H:%M on %-d %B",
        "%-I:%M%p",
        "%b %-d",
        "%Y-%m-%d",
    ],
)
def test_the_time_of_the_run_is_no_change(reader, form, zone):
    def page_at(moment):
        stamp = moment.astimezone(ZoneInfo(zone)).strftime(form)
        return plot(BARS, title=f"As of {stamp}") + f"<footer>Made {stamp}, from 12 rows</footer>"

    script = f"As of Made from rows {form} datetime.now({'' if zone == 'UTC' else 'ZoneInfo(name)'})"
    notes = change_between(reader, page_at, script)
    assert notes["change"] == "unchanged", said(notes, "findings")


def test_the_time_of_the_run_in_a_table_is_no_change(reader):
    page = "<table><td>Made {0:%d/%m/%Y %H:%M}<td>12<tr><td>At<td>{0:%c}</table>".format
    assert change_between(reader, page, "Made At now()")["change"] == "unchanged"


@pytest.mark.parametrize(
    "text, script",
    [
        (lambda at: f"Last order {at:%Y-%m-%d %H:%M}", "Last order"),
        (
            lambda at: f"Last order {at - pd.Timedelta(days=1):%Y-%m-%d}. Made {at:%c}",
            "Last order Made now()",
        ),
        (lambda at: f"Last order {at - pd.Timedelta(minutes=7):%d/%m/%Y %H:%M}", "Last order now(tz)"),
    ],
)
def test_a_date_that_is_data_still_moves(reader, text, script):
    notes = change_between(reader, text, script)
    assert codes(notes, "findings") == ["facts_moved"] and "Last order" in said(notes, "findings")


def test_against_facts_in_format_1_only_shared_keys_count(reader):
    def previous(east):
        groups = [
            {
                "source": "chart",
                "series": "",
                "facts": [["east", "value", east], ["west", "value", 70], ["west", "value", 5.5]],
            },
            {"source": "text", "series": "Made {}/{}/{}", "facts": [["", "value 1", 31]]},
        ]
        return {"format": 1, "groups": [group | {"output": "report.html", "figure": ""} for group in groups]}

    page = plot(BARS) + "Made 01/01/2030"
    assert reader.run(page, "Made now()", previous=previous(120))["change"] == "unchanged"
    (finding,) = reader.run(page, "Made now()", previous=previous(60))["findings"]
    assert [(change["label"], change["ratio"]) for change in finding["changes"]] == [("east", 1)]


@pytest.mark.parametrize(
    "page, empty",
    [
        (lambda: html(px.bar(SALES[:0], x="region", y="amount")), True),
        (lambda: html(px.line(SALES.assign(amount=np.nan), y="amount").add_hline(y=3)), True),
        (lambda: html(px.treemap(SALES.assign(amount=np.nan), path=["region"], values="amount")), True),
        (lambda: html(go.Figure().add_annotation(text="No data")), True),
        (lambda: vega([{"Region": "east", "Boxes": None}]), True),
        (lambda: SALES[["region"]].assign(mean=np.nan).to_html(), True),
        (lambda: plot(BARS | {"y": [0, 0]}), False),
        (lambda: plot(BARS) + plot(BARS | {"y": []}), False),
        (lambda: plot({"type": "image", "z": [[[0, 0, 0]]]}), False),
        (lambda: "<p>No incidents today</p>" + SALES[:0].to_html(), False),
    ],
)
def test_a_report_without_values_is_empty(reader, page, empty):
    notes = reader.run(page())
    assert codes(notes) == codes(notes, "findings") == ["empty_report"] * empty
