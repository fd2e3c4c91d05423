"""`assay compare`: its reasons, its flags, and files that are no pages."""

import subprocess
from random import Random

import pandas as pd
import pytest
from support.comparing import compare, figure, page
from support.spool import ASSAY

SHOPS = ["Ash", "Elm", "Oak"]
ARTICLES_RULE = ("--tolerance", "0.01", "--ignore-order", "--inexact-whole-numbers")


def chart(y=(120.5, 80.25, 40.75), x=SHOPS, title="Sales", **members):
    return page(
        figure({"type": "bar", "name": "web", "x": list(x), "y": list(y), **members}, title={"text": title})
    )


def table(**columns):
    return pd.DataFrame({"shop": SHOPS, "units": [1200, 800, 400]} | columns).to_html(index=False)


@pytest.mark.parametrize(
    "candidate, code, pattern, words",
    [
        (
            chart(y=(120, 80, 40)),
            "value_differs",
            "truncated_to_whole",
            'figure "Sales", series "web", 3 differences',
        ),
        (chart(y=(120.5, 80.2, 40.8)), "value_differs", None, "Oak   A 40.75   B 40.8   (+0.1%)"),
        (chart(y=(241, 160.5, 81.5)), "value_differs", "constant_ratio", "(+100.0%)"),
        (chart(y=(40.75, 80.25, 120.5)), "value_differs", "relabelled", "Ash"),
        (chart(y=(1, 2, 3), title="Sales of 6"), "value_differs", None, "Elm"),
        (chart(y=(120.5, 80.25), x=SHOPS[:2]), "labels_differ", "truncated", "Oak   A 40.75   B missing"),
        (chart(name="shop"), "labels_differ", None, 'data[0].name   A "web"   B "shop"'),
        (chart() + table(), "part_differs", "extra_labels", "table"),
        (chart(title="Losses"), "text_differs", None, 'A "Sales"   B "Losses"'),
        (
            chart(marker={"color": "green"}),
            "presentation_differs",
            None,
            'data[0].marker   A missing   B {"color":"green"}',
        ),
        (
            chart(y=(40.75, 80.25, 120.5), x=SHOPS[::-1]),
            "presentation_differs",
            None,
            'B ["Oak","Elm","Ash"]',
        ),
    ],
    ids=range(11),
)
def test_a_reason_names_the_place_and_both_values(candidate, code, pattern, words):
    [reason] = compare(chart(), candidate)
    assert (reason["code"], reason.get("pattern")) == (code, pattern)
    assert words in reason["message"] and reason["hint"] and reason["count"] >= len(reason["differences"]) > 0


def test_rounded_values():
    [reason] = compare(chart(y=(1.23456, 2.34567, 3.45678)), chart(y=(1.235, 2.346, 3.457)))
    assert reason["pattern"] == "rounded" and "ROUND" in reason["hint"]
    assert (
        reason["differences"][0].items() >= {"label": "Ash", "current": 1.23456, "candidate": 1.235}.items()
    )


def test_a_highlight_that_moves_and_one_in_another_colour():
    def marked(*colours):
        return chart(marker={"color": colours})

    current = marked("red", "grey", "grey")
    assert compare(current, marked("grey", "grey", "red"))[0]["code"] == "highlight_differs"
    assert compare(current, marked("gold", "grey", "grey"))[0]["code"] == "presentation_differs"


@pytest.mark.parametrize(
    "script, code",
    [
        ("new Chart(c, {datasets: [{data: [N, 2]}]})", "value_differs"),
        ('const rows = [{"shop": "Ash", "units": N}]; draw(rows)', "value_differs"),
        ('const all = {"units": [1, 2, 3, 4, N]}; draw(all)', "value_differs"),
        ("new Chart(c, {datasets: [{data: [1, 2], borderDash: [N, 2]}]})", "presentation_differs"),
        ("new Chart(c, {datasets: [{data: [1, 2], borderWidth: N}]})", "presentation_differs"),
    ],
)
def test_a_value_or_a_setting_in_another_librarys_script(script, code):
    assert compare(*(f"<script>{script.replace('N', number)}</script>" for number in "56"))[0]["code"] == code


@pytest.mark.parametrize("size", [1 << 18, (1 << 18) + 1])
def test_a_large_page_is_read_to_its_last_byte(size):
    text = page(figure()).ljust(size - 1)
    assert compare(text + "<", page(figure()).ljust(size - 1) + "<") == []
    assert compare(text + "<", text + "x")


def test_rows_in_another_order_and_a_picture():
    [reason] = compare(table(), table(shop=SHOPS[::-1], units=[400, 800, 1200]))
    assert reason["code"] == "presentation_differs" and "ORDER BY" in reason["hint"]
    [reason] = compare('<img src="data:image/png;base64,AAAB">', '<img src="data:image/png;base64,AAAC">')
    assert "a picture" in reason["message"]


@pytest.mark.parametrize(
    "current, candidate",
    [
        (chart(y=(1200, 800, 400)), chart(y=(401, 803, 1195), x=SHOPS[::-1])),
        (table(), table(shop=SHOPS[::-1], units=[401, 803, 1195])),
        ("<p>12.55 minutes and 27,004 flights</p>", "<p>12.60 minutes and 27,100 flights</p>"),
    ],
    ids=["chart", "table", "text"],
)
def test_the_articles_rule_is_for_those_who_ask(current, candidate):
    assert compare(current, candidate, *ARTICLES_RULE) == []
    assert compare(current, candidate) and compare(current, candidate, *ARTICLES_RULE[:3])


@pytest.mark.parametrize(
    "make, current, candidate",
    [
        (lambda year: chart(x=(2011, 2012, year)), 2013, 2014),
        (lambda version: chart(x=(3.1, 3.11, version)), 3.12, 3.13),
        (lambda number: chart(customdata=[1, 2, number]), 480210, 480211),
        (lambda version: table(shop=["3.10", "3.11", version]), "3.12", "3.13"),
        (lambda year: table(opened=[1990, 1991, year]), 2013, 2014),
        ("<p>Since {}</p>".format, "2013-01-05", "2014-01-05"),
        ("<p>In {}</p>".format, 2013, 2014),
        (lambda height: chart(y=(1, 2, height)), 100.5, 102.5),
    ],
    ids=range(8),
)
def test_a_tolerance_reaches_no_label_or_date_and_has_its_limit(make, current, candidate):
    assert compare(make(current), make(candidate), *ARTICLES_RULE)


def test_the_command_as_a_person_runs_it(tmp_path):
    def run(*arguments):
        return subprocess.run([ASSAY, "compare", *arguments], cwd=tmp_path, capture_output=True, text=True)

    (tmp_path / "a.html").write_text(chart())
    (tmp_path / "b.html").write_text(chart(title="\x1b[2JLosses"))
    assert run("a.html", "a.html").returncode == 0
    different = run("a.html", "b.html")
    assert different.returncode == 1 and "text_differs" in different.stdout and "\x1b" not in different.stdout
    for arguments, words in [
        (["a.html", "gone.html"], "gone.html"),
        (["a.html", "."], "."),
        (["a.html"], "compare"),
        (["a.html", "b.html", "--tolerance", "1%"], "tolerance"),
    ]:
        refused = run(*arguments)
        assert refused.returncode == 2 and words in refused.stderr, arguments
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.html", "b.html"]


@pytest.mark.parametrize(
    "odd",
    [
        b"",
        Random(0).randbytes(5000),
        b"<p title='never closed",
        b"<script>Plotly.newPlot('c', " + b"[" * 100_000,
        b"<script>var a=[1,1];" + b"var a=[a,a];" * 200 + b"Plotly.newPlot('c', [{y: a}])</script>",
        b'<script>Plotly.newPlot("c", [{"y": {"dtype": "f8", "bdata": "AA", "shape": "0, -1"}}, '
        b"null, 7], 3)</script>",
        "<p>Café</p>".encode("utf-16"),
    ],
    ids=range(7),
)
def test_any_bytes_equal_themselves_and_nothing_else(odd):
    assert compare(odd, odd) == []
    assert compare(odd, odd + b"1") and compare(chart(), odd)
