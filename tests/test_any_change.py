"""A change to any one attribute, element or text of a generated page is never the same page."""

import base64
import copy
import json
import re
from random import Random

import numpy as np
import pandas as pd
import plotly.express as px
import pytest
from support.comparing import compare, page

SMALL = {"template": {"layout": {"colorway": ["red", "blue", "green"]}}}
CHARTS = {
    "bars": lambda rows: px.bar(
        rows, x="shop", y="units", color="size", text="price", title="Units", **SMALL
    ),
    "lines": lambda rows: px.line(rows, x="day", y="price", facet_col="size", **SMALL),
    "bubbles": lambda rows: px.scatter(
        rows, x="price", y="units", size="units", color="price", hover_name="shop", **SMALL
    ),
    "histogram": lambda rows: px.histogram(rows, x="units", color="size", nbins=5, marginal="box", **SMALL),
    "pie": lambda rows: px.pie(rows, names="shop", values="units", color="shop", **SMALL),
    "tree": lambda rows: px.treemap(rows, path=["size", "shop"], values="units", **SMALL),
    "grid": lambda rows: px.imshow(rows[["units", "price"]], text_auto=True, **SMALL),
}


def generated_rows(seed):
    random = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "shop": list("ABCDEF"),
            "size": ["big", "small"] * 3,
            "day": pd.date_range("2024-01-01", periods=6),
            "units": random.choice(np.arange(2, 90), 6, replace=False),
            "price": random.uniform(1, 9, 6).round(2),
        }
    )


def with_lists(value):
    """Typed arrays as lists, so that each of their numbers can be changed."""
    if isinstance(value, dict) and "bdata" in value:
        array = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
        return array.reshape([int(size) for size in value.get("shape", "-1").split(",")]).tolist()
    if isinstance(value, dict):
        return {key: with_lists(member) for key, member in value.items()}
    return list(map(with_lists, value)) if isinstance(value, list) else value


def places_in(value):
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield (key,)
        yield from ((key, *rest) for rest in places_in(value[key]))


def changed_at(chart, place, random):
    chart = owner = copy.deepcopy(chart)
    for key in place[:-1]:
        owner = owner[key]
    key, value = place[-1], owner[place[-1]]
    # A histogram stands upright by default, so to drop that attribute is to change nothing.
    if random.random() < 0.25 and key != "orientation":
        del owner[key]
    elif isinstance(value, bool):
        owner[key] = not value
    elif isinstance(value, int | float):
        owner[key] = value + (1 if isinstance(value, int) else random.choice([1e-5, 1]))
    elif isinstance(value, str):
        owner[key] = "h" if key == "orientation" and value == "v" else value + random.choice("x1 ")
    elif isinstance(value, list):
        value.append(copy.deepcopy(value[0]))
    else:
        value["visible"] = False
    return chart


@pytest.mark.parametrize("kind", CHARTS)
def test_one_attribute_of_a_figure(kind, thorough):
    for seed in range(10 if thorough else 1):
        random = Random(f"{kind} {seed}")
        chart = with_lists(json.loads(CHARTS[kind](generated_rows(seed)).to_json()))
        assert compare(page(chart), page(chart)) == []
        places = [place for place in places_in(chart) if len(place) > 1]
        for place in places if thorough else random.sample(places, 10):
            assert compare(page(chart), page(changed_at(chart, place, random))), (seed, place)


def test_one_element_attribute_or_text_of_a_page(thorough):
    rows = generated_rows(0)
    current = (
        "<!DOCTYPE html><title>Shops</title><style>.late {color: red}</style><!-- made nightly -->"
        '<h1 class="late">Sales rose 4.2% to 870 萬</h1><td>no row<progress value="60" max="100">'
        '<img alt="Trend" src="data:image/png;base64,iVBORw0KGgo="><svg><path d="M 1.5 2 L 3 4"/></svg>'
        "<script>new Chart(canvas, {labels: ['May', 'June'], data: [308, -29.5]}); // drawn here\n</script>"
        + rows.style.highlight_max(["units"]).to_html()
    )
    words = list(re.finditer(r"<[^<>]+>", current)) + list(re.finditer(r"\w+|[^\w\s]", current))
    random = Random(0)
    for word in words if thorough else random.sample(words, 30):
        new = random.choice(["", word[0] * 2, word[0][:-1] + ("7" if word[0][-1] != "7" else "8")])
        candidate = current[: word.start()] + new + current[word.end() :]
        assert compare(current, candidate), (word, new)
