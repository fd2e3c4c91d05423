"""The comparison's rules, what it says, and what it makes of odd pages."""

import base64
import json
import random
import re
import struct
from datetime import datetime, timedelta

import pytest
from support.comparing import Bench
from support.spool import codes, said


@pytest.fixture(scope="module")
def bench(shared_spool):
    return Bench(shared_spool)


def plot(*traces, **layout):
    return f"<script>Plotly.newPlot('chart', {json.dumps(traces)}, {json.dumps(layout)})</script>"


def bars(*values, labels="abcdefgh"):
    return plot({"type": "bar", "name": "flights", "x": list(labels), "y": values}, title="Flights")


@pytest.mark.parametrize(
    ("current", "candidate", "settings", "verdict"),
    [
        (200.5, 202.4, {}, "matched"),
        (200.5, 202.6, {}, "different"),
        (200.5, 209, {"tolerance": 0.05}, "matched"),
        (200.5, 200.6, {"tolerance": 0}, "different"),
        (1e9 + 0.1, 1e9 + 0.100001, {"tolerance": 0}, "matched"),
        (5.55e-17, 0, {}, "matched"),
        (1e-6, 0, {}, "different"),
        (1e-6, 0, {"noise_floor": 1e-5}, "matched"),
        (0.004, -0.004, {}, "different"),
        (None, 0, {}, "different"),
        (None, float("nan"), {}, "matched"),
        (5871, 5870, {"exact_whole_numbers": True}, "different"),
        (5871.2, 5870, {"exact_whole_numbers": True}, "matched"),
    ],
)
def test_tolerance(bench, current, candidate, settings, verdict):
    assert bench.pages(bars(1, current), bars(1, candidate), **settings)["comparison"] == verdict


def test_whole_numbers_within_the_tolerance_earn_a_warning(bench):
    notes = bench.pages(bars(5871, 2), bars(5870, 2))
    assert notes["comparison"] == "matched"
    assert "whole_numbers_differ" in codes(notes, "warnings")
    assert "v1 5,871   candidate 5,870   (-0.02%)" in said(notes, "warnings")


def test_a_reason_gives_the_place_both_values_and_the_counts(bench):
    (reason,) = bench.pages(bars(5871, 900, 40, 7), bars(5790, 900, 38, None, 3))["reasons"]
    assert reason["message"].splitlines() == [
        "the candidate changes report.html",
        "on sales",
        'figure "Flights", series "flights", 2 values differ, '
        "1 label is missing, 1 label is extra among 4 marks:",
        "  a   v1 5,871   candidate 5,790   (-1.4%)",
        "  c   v1 40   candidate 38   (-5.0%)",
        "  d   v1 7   candidate missing",
        "  e   v1 missing   candidate 3",
        "both reports are in the job's folder, under trials/reference and trials/original",
    ]
    assert (reason["count"], reason["trials"]) == (4, {"current": "reference", "candidate": "original"})
    place = {"output": "report.html", "figure": "Flights", "series": "flights", "measure": "value"}
    assert reason["differences"][0] == place | {
        "kind": "value",
        "label": "a",
        "current": 5871,
        "candidate": 5790,
    }
    assert reason["differences"][2] == place | {"kind": "missing", "label": "d", "current": 7}


@pytest.mark.parametrize(
    ("current", "candidate", "pattern"),
    [
        ((1.5, 2.5, 7.25), (2.5, 7.25, 1.5), "relabelled"),
        ((1.5, 2.5, 7.25), (150, 250, 725), "constant_ratio"),
        ((1.5, 2.5, 7.25), (2.5, 3.5, 8.25), "constant_offset"),
        ((1.5, 2.9, 7.25), (1, 2, 7), "truncated_to_whole"),
        ((1.46, 2.96, 0.24), (1.5, 3.0, 0.2), "rounded"),
        ((1.5, 2.5, 7.25), (1.5, 2.5), "truncated"),
        ((1.5, 2.5), (1.5, 2.5, 7.25), "extra_labels"),
        ((1.5, None), (1.5, 0), "zero_for_missing"),
        ((1.5, 0), (1.5, None), "missing_for_zero"),
        ((50, 70, 20), (41, 68, 20), "all_lower"),
        ((50, 70, 20), (58, 72, 20), "all_higher"),
        ((50, 70, 20), (58, 62, 20), None),
    ],
)
def test_patterns(bench, current, candidate, pattern):
    (reason,) = bench.pages(bars(*current), bars(*candidate))["reasons"]
    assert reason.get("pattern") == pattern


def test_a_null_group_is_named(bench):
    (reason,) = bench.pages(bars(9, 7), bars(90, 9, labels=[None, "a"]))["reasons"]
    assert reason["pattern"] == "null_group"


@pytest.mark.parametrize(
    ("page", "comparison", "what"),
    [
        ("<h1>Sales</h1>", "not_compared", "everything on sales"),
        ('<img src="data:image/png;base64,AAAA">', "not_compared", "an image"),
        (bars(1, 2) + "<svg><text>7</text></svg>", "partial", "an image"),
        (bars(1, 2) + "<script>new Chart(ctx, {data: [1, 2]})</script>", "partial", "a script"),
        ("<script>Plotly.newPlot('c', rows.map(trace))</script>", "not_compared", "a chart whose data"),
        (
            "<script>var t = {y: [1]}, d = [t]; t.y.push(2); Plotly.newPlot('c', d)</script>",
            "partial",
            "a chart",
        ),
        (bars(1, 2) + "<a " + "b " * 300 + ">", "partial", "all after an element with"),
        (bars(1, 2) + "<div>" * 600 + "7", "partial", "all after elements nested"),
        (bars(1, 2) + "<table>" + "<tr><td colspan=60000>1" * 40, "partial", "all past the limit on values"),
        (
            bars(1, 2) + "<script>Plotly.newPlot('c', " + "[" * 100000 + "</script>",
            "partial",
            "a chart whose data",
        ),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_listed(bench, page, comparison, what):
    notes = bench.pages(page, page, scripts=("Sales", "Sales"))
    assert notes["comparison"] == comparison
    assert [gap["what"][: len(what)] for gap in notes["not_compared"]] == [what]
    assert not notes["reasons"] and "not_compared" in codes(notes, "warnings")


def test_require_match_rejects_anything_less(bench):
    partial = bars(1, 2) + "<img src=a.png>"
    assert codes(bench.pages(partial, partial, require_match=True)) == ["not_compared"]
    notes = bench.pages(bars(1, 2), bars(1, 2), require_match=True)
    assert not notes["reasons"] and "not_compared" not in notes
    assert notes["compared"] == [
        {"output": "report.html", "data": "sales", "charts": 1, "tables": 0, "values": 2, "text_values": 0}
    ]


def test_a_chart_in_place_of_an_image_is_not_called_a_match(bench):
    assert bench.pages("<img src=a.png>", bars(1, 2))["comparison"] == "not_compared"


def test_a_version_that_disagrees_with_itself_excuses_only_that(bench):
    def page(steady, jitter):
        return (
            plot({"name": "steady", "y": [steady, 2]}, {"name": "jitter", "y": [jitter, 9]})
            + f"took {jitter} s"
        )

    notes = bench.pages(page(1, 5), page(1, 7), repeat=page(1, 6), scripts=["took s"] * 2)
    assert notes["comparison"] == "partial" and "unstable" in codes(notes, "warnings")
    (reason,) = bench.pages(page(1, 5), page(3, 7), repeat=page(1, 6), scripts=["took s"] * 2)["reasons"]
    assert [difference["series"] for difference in reason["differences"]] == ["steady"]


def test_ties_renaming_and_line_order_are_warned_of(bench):
    cut = ["top.head(3)"] * 2
    assert "tie" in codes(bench.pages(bars(9, 7, 5), bars(9, 7, 5, labels="abz"), scripts=cut), "warnings")
    assert codes(bench.pages(bars(9, 7, 5), bars(9, 7, 5, labels="azc"), scripts=cut)) == ["labels_differ"]
    line = plot({"x": [1, 2, 3], "y": [4, 5, 6], "name": "Cost"}, {"y": [1]})
    other = plot({"x": [2, 1, 3], "y": [5, 4, 6], "name": "Price"}, {"y": [1]})
    assert {"renamed", "line_order"} <= set(
        codes(bench.pages(line, other, scripts=["Cost", "Price"]), "warnings")
    )


@pytest.mark.parametrize(
    ("dtype", "layout", "values"),
    [
        ("i1", "b", [-128, 127]),
        ("u1", "B", [0, 255]),
        ("i2", "h", [-32768, 300]),
        ("u2", "H", [65535, 1]),
        ("i4", "i", [-(2**31), 70000]),
        ("u4", "I", [2**32 - 1, 2]),
        ("f4", "f", [-1.5, 0.25]),
        ("float64", "d", [1e300, -0.1]),
    ],
)
def test_typed_arrays(bench, dtype, layout, values):
    typed = {"dtype": dtype, "bdata": base64.b64encode(struct.pack(f"<2{layout}", *values)).decode()}
    assert list(bench.facts(plot({"y": typed})).values()) == values


def test_labels_have_one_spelling(bench):
    spellings = {
        "2020-01-02T00:00:00.000000000": "2020-01-02",
        "2020-01-03 07:05:00+01:00": "2020-01-03 07:05",
        "4 January 2020": "2020-01-04",
        "Feb 2020": "2020-02-01",
        "2020-02-30": "2020-02-30",
        "07.0": "7",
        9007199254740993: "9007199254740993",
        "<b>R&amp;D</b><br>team": "R&D team",
        "<15 min \U0001f600": "<15 min \U0001f600",
    }
    facts = bench.facts(plot({"type": "bar", "x": list(spellings), "y": [1] * len(spellings)}))
    assert [label for _, label, _ in facts] == list(spellings.values())


def test_a_page_as_people_save_it(bench):
    clean = "<p>Köln: 1,200</p>\n<table><tr><th>Delay<th>Flights<tr><td>&lt;15<td>12</table>\n" + bars(1, 2)
    untidy = "\ufeff" + clean.replace("\n", "\r\n").replace("script", "SCRIPT").replace("&lt;", "<")
    untidy = f'<meta charset="latin1"><!-- {bars(9)} -->'.join([untidy[:1], untidy[1:]]).replace(
        ": 1", ":&nbsp;1"
    )
    assert bench.pages(clean, untidy)["comparison"] == "matched"
    assert bench.pages(b"\xff\x00" + clean.encode(), clean)["comparison"] == "matched"


def test_labels_cannot_drive_a_terminal(bench):
    notes = bench.pages(bars(1, labels=["\x1b[2J\u202e"]), bars(2, labels=["\x1b[2J\u202e"]))
    assert "\\x1b[2J\\u202e" in said(notes) and not re.search("[\x1b\u202e]", said(notes))


# Each takes rows of (series, label, x, value) to a page.
def as_traces(make):
    def page(rows):
        names = dict.fromkeys(row[0] for row in rows)
        columns = {
            name: list(zip(*(row[1:] for row in rows if row[0] == name), strict=True)) for name in names
        }
        return plot(*({"name": name} | make(*columns[name]) for name in names))

    return page


FORMS = {
    "bar": as_traces(lambda labels, _, values: {"type": "bar", "x": labels, "y": values}),
    "scatter": as_traces(lambda _, x, values: {"mode": "markers", "x": x, "y": values}),
    "strips": as_traces(lambda labels, _, values: {"x": [label[-1] + "s" for label in labels], "y": values}),
    "hover": as_traces(
        lambda labels, x, values: {"x": labels, "y": x, "text": [f"n: {v:.4f}" for v in values]}
    ),
    "unknown": as_traces(lambda labels, x, values: {"type": "new", "u": x, "v": values, "w": {"k": labels}}),
    "heatmap": lambda rows: plot(
        {"type": "heatmap"} | {k: [r[i] for r in rows] for k, i in zip("yxz", (0, 1, 3), strict=True)}
    ),
    "table": lambda rows: (
        "<table><tr><th>s<th>l<th>x<th>v"
        + "".join("<tr><td>{}<td>{}<td>{}<td>{:.4f}".format(*r) for r in rows)
    ),
    "text": lambda rows: "<ul>" + "".join(f"<li>{s}, {label}: {v:.4f}" for s, label, _, v in rows),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("seed", range(3))
def test_order_and_small_changes_never_matter_and_larger_ones_always_do(bench, form, seed):
    chance = random.Random(f"{form} {seed}")
    rows = [
        (
            f"S{series}",
            f"L{label}",
            chance.uniform(-50, 50),
            chance.choice([-1, 1]) * 10 ** chance.uniform(-1, 4),
        )
        for series in range(chance.randint(1, 3))
        for label in range(chance.choice([3, 30, 300]))
    ]
    nudged = [(*row[:3], row[3] * chance.uniform(0.993, 1.007)) for row in chance.sample(rows, len(rows))]
    page = FORMS[form]
    assert bench.pages(page(rows), page(nudged))["comparison"] == "matched"
    first, *rest = chance.sample(rows, len(rows))
    moved = (*first[:3], first[3] * chance.choice([0.988, 1.012]))
    assert bench.pages(page(rows), page([moved, *rest]))["comparison"] == "different"
    # Text may say a thing twice, or once less.
    for wrong in [rest, [first, first, *rest]] if form != "text" else []:
        assert bench.pages(page(rows), page(wrong))["comparison"] == "different"


def test_a_dense_cloud_may_be_rounded(bench):
    chance = random.Random(1)
    points = [(chance.gauss(100, 5), chance.gauss(100, 5)) for _ in range(5000)]

    def page(points):
        return plot({"mode": "markers", "x": [x for x, _ in points], "y": [y for _, y in points]})

    rounded = [(round(x, 1), round(y, 1)) for x, y in points]
    assert bench.pages(page(points), page(rounded))["comparison"] == "matched"
    assert bench.pages(page(points), page([(100.5, 300), *rounded[1:]]))["comparison"] == "different"


def test_the_date_of_the_run_may_be_left_out_but_not_changed(bench):
    dates = bench.read("fetched.json")["snapshot_time"][:10], "2013-01-05"
    today, other = (f"{bars(3, 4)}<p>Flights as of {date}</p>" for date in dates)
    scripts = "Flights as of {date.today()}", "Flights"
    assert bench.pages(today, bars(3, 4), scripts=scripts)["comparison"] == "matched"
    for pair in [(other, bars(3, 4)), (today, other), (other, today)]:
        assert codes(bench.pages(*pair, scripts=scripts)) == ["text_differs"]


def test_a_date_of_the_data_must_stay_though_it_is_the_date_of_the_run(bench):
    today = bench.read("fetched.json")["snapshot_time"][:10]
    by_day = bars(3, 4, labels=["2013-01-05", today])
    for chart, script in [(bars(3, 4), "Flights peak on"), (by_day, "Flights peak on, as of now()")]:
        notes = bench.pages(f"{chart}<p>Flights peak on {today}</p>", chart, scripts=(script, script))
        assert codes(notes) == ["text_differs"]


def test_the_date_of_the_run_may_not_give_way_to_a_date_stated_elsewhere(bench):
    today = bench.read("fetched.json")["snapshot_time"][:10]
    start = "<p>Flights since 2013-01-05</p>"
    current, candidate = (
        f"{start}<p>Counted up to {today}</p>",
        f"{start}<p>All counted up until 2013-01-05</p>",
    )
    script = "Flights since, all counted up to or until now()"
    assert codes(bench.pages(current, candidate, scripts=(script, script))) == ["text_differs"]


@pytest.mark.parametrize(
    "scripts",
    [
        ("Flights today, the latest on # now draw", "Flights"),
        ("Flights, the latest on {day}; started = time.time()", "Flights"),
        ("Flights, the latest on {day}", "Flights as of {datetime.now()}"),
    ],
)
def test_only_a_recipe_that_asks_the_time_prints_the_date_of_the_run(bench, scripts):
    today = bench.read("fetched.json")["snapshot_time"][:10]
    notes = bench.pages(f"{bars(3, 4)}<p>The latest on {today}</p>", bars(3, 4), scripts=scripts)
    assert codes(notes) == ["text_differs"]


def test_the_date_of_the_run_may_be_written_in_another_way(bench):
    now = datetime.fromisoformat(bench.read("fetched.json")["snapshot_time"])
    scripts = "Flights, made on {pd.Timestamp('now')}. Led by", "Flights as of {date.today()}, won by"

    def reasons(current, candidate):
        return said(bench.pages(f"<p>Flights, made on {current}<p>Led by Oslo", candidate, scripts=scripts))

    assert not reasons(f"{now:%Y-%m-%d %H:%M}", f"<p>Flights as of {now:%Y-%m-%d}<p>Won by Oslo")
    assert not reasons(f"{now:%A, %B %d, %Y}", "<p>Flights, won by Oslo")
    other_day = f"{now + timedelta(days=1):%A}"
    assert other_day in reasons(f"{other_day}, {now:%B %d, %Y}", "<p>Flights<p>Won by Oslo")
