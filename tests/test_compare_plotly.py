"""The bars and boxes that compare works out from raw rows are the ones that plotly.js draws."""

import json

import numpy as np
import pandas as pd
import pytest
from plotly.offline import get_plotlyjs
from support.comparing import Bench
from support.pages import new_browser

CALCULATE = """
const chart = document.body.appendChild(document.createElement("div"));
return Plotly.newPlot(chart, [arguments[0]]).then(() => chart.calcdata[0].map(
    point => arguments[1].map(key => point[key])));
"""


@pytest.fixture(scope="module")
def bench(shared_spool):
    return Bench(shared_spool)


@pytest.fixture(scope="module")
def browser():
    with new_browser() as browser:
        browser.execute_script(get_plotlyjs())
        yield browser


def facts_of(bench, trace):
    return bench.facts(f"<script>Plotly.newPlot('chart', [{json.dumps(trace)}])</script>")


def observations(chance, kind):
    values = chance.normal(chance.uniform(-3, 3), 1, chance.choice([20, 300, 2000]))
    if kind == "dates":
        moments = pd.Timestamp("2024-03-05") + pd.to_timedelta(values * 10 ** chance.uniform(3, 8), unit="s")
        return list(moments.floor(chance.choice(["s", "D"])).astype(str))
    values *= 10 ** chance.uniform(0, 3)
    return {"whole": values.round(), "tenths": values.round(1), "any": values}[kind].tolist()


@pytest.mark.parametrize("kind", ["whole", "tenths", "any", "dates"])
def test_automatic_bins(bench, browser, kind):
    chance = np.random.default_rng(len(kind))
    for _ in range(8):
        trace = {
            "type": "histogram",
            "x": observations(chance, kind),
            "nbinsx": int(chance.choice([0, 0, 10, 40])),
        }
        drawn = [count for (count,) in browser.execute_script(CALCULATE, trace, ["s"])]
        assert list(facts_of(bench, trace).values()) == drawn, trace


@pytest.mark.parametrize("kind", ["whole", "any"])
def test_boxes(bench, browser, kind):
    chance = np.random.default_rng(1)
    for _ in range(4):
        trace = {"type": "box", "y": observations(chance, kind)}
        (drawn,) = browser.execute_script(CALCULATE, trace, ["med", "q1", "q3", "lf", "uf"])
        read = [value for (_, _, measure), value in facts_of(bench, trace).items() if measure != "value"]
        assert read == pytest.approx(drawn)
