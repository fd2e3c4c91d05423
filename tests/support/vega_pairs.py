"""Vega-Lite charts, each with another order of its rows and whether it then looks the same.

The verdicts are model-labelled."""

import json

NUMBER = {"field": "n", "type": "quantitative"}
NAME, KIND, SHOP = ({"field": field, "type": "nominal"} for field in ("name", "kind", "shop"))
DAY = {"field": "day", "type": "temporal"}


def vega_rows(random):
    cells = [(kind, place) for kind in ("tea", "cake") for place in range(1, 5)]
    return [
        {
            "name": f"{kind}{place}",
            "kind": kind,
            "shop": f"s{place}",
            "day": f"2024-03-0{place}",
            "n": n,
            "tied": 5,
        }
        for (kind, place), n in zip(cells, random.sample(range(10, 99), 8), strict=True)
    ]


def vega_page(chart, rows, script="vegaEmbed('#c', CHART)"):
    whole = {"$schema": "https://vega.github.io/schema/vega-lite/v5.json", "data": {"values": rows}} | chart
    return f"<script>{script.replace('CHART', json.dumps(whole))}</script>"


def view(mark, **encoding):
    return {"mark": mark, "encoding": encoding}


def backwards(rows):
    return rows[::-1]


def last_shop_first(rows):
    return sorted(rows, key=lambda row: row["shop"], reverse=True)


VEGA = {
    "bars": (view("bar", x=NAME, y=NUMBER, color=KIND), backwards, True),
    "bars by length": (view("bar", y=NAME | {"sort": "-x"}, x=NUMBER), backwards, True),
    "stacks": (view("bar", x=SHOP, y=NUMBER, color=KIND), last_shop_first, True),
    "cells": (view("rect", x=SHOP, y=KIND, color=NUMBER), backwards, True),
    "lines": (view("line", x=DAY, y=NUMBER, color=KIND), last_shop_first, True),
    "bars left unsorted": (view("bar", x=NAME | {"sort": None}, y=NUMBER), backwards, False),
    "bars that tie": (view("bar", x=NAME | {"sort": "-y"}, y=NUMBER | {"field": "tied"}), backwards, False),
    "bars in one place": (view("bar", x=SHOP, y=NUMBER), backwards, False),
    "lines that cross": (view("line", x=DAY, y=NUMBER, color=KIND), backwards, False),
    "a line in the rows' order": (
        view({"type": "line", "order": False}, x=NAME, y=NUMBER),
        last_shop_first,
        False,
    ),
    "a legend left unsorted": (view("bar", x=NAME, y=NUMBER, color=KIND | {"sort": None}), backwards, False),
    "a running total": (
        view("bar", x=NAME, y=NUMBER) | {"transform": [{"window": [{"op": "sum", "field": "n", "as": "n"}]}]},
        backwards,
        False,
    ),
}
