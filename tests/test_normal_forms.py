"""Each normal form accepts what it should and stops where it should, and plotly.js agrees."""

import json
import re
from random import Random

import plotly.offline
import pytest
from support.comparing import compare, figure, page, typed
from support.figure_pairs import NAMES, OUTSIDE, SAME, bars, counts, markers, moved, reordered
from support.pages import new_browser
from support.vega_pairs import VEGA, vega_page, vega_rows

# The picture, and what a histogram's hover says of each bin.
DRAW = """
const [chart, done] = arguments;
Plotly.newPlot("chart", chart.data, {...chart.layout, width: 700, height: 450}).then(async (div) => {
    const bins = div.calcdata.flat().filter((bin) => bin.ph0 !== undefined);
    done([await Plotly.toImage(div), bins.map((bin) => [bin.ph0, bin.ph1, bin.s.toFixed(6)])]);
});
"""


@pytest.fixture
def seeds(thorough):
    return range(4 if thorough else 2)


@pytest.mark.parametrize("name", SAME)
def test_what_a_form_accepts(name, seeds):
    for seed in seeds:
        assert compare(*map(page, SAME[name](Random(seed)))) == [], seed


@pytest.mark.parametrize("name", OUTSIDE)
def test_where_a_form_stops(name, seeds):
    for seed in seeds:
        assert compare(*map(page, OUTSIDE[name](Random(seed)))), seed


def test_plotly_draws_just_the_accepted_pairs_alike(tmp_path, thorough):
    (tmp_path / "page.html").write_text(
        f'<meta charset="utf-8"><script>{plotly.offline.get_plotlyjs()}</script><div id="chart"></div>'
    )
    with new_browser() as browser:
        browser.get((tmp_path / "page.html").as_uri())

        def alike(make, seed):
            first, second = (browser.execute_async_script(DRAW, chart) for chart in make(Random(seed)))
            return first == second

        for seed in range(20 if thorough else 1):
            assert [name for name, make in SAME.items() if not alike(make, seed)] == [], seed
        if thorough:
            assert [name for name, make in OUTSIDE.items() if alike(make, 0)] == []


@pytest.mark.parametrize("seed", range(4))
def test_places_on_a_map(seed):
    """Not drawn here, since plotly.js fetches a map's outlines."""
    random = Random(seed)
    regions = {"type": "choropleth", "locations": NAMES, "z": counts(random)}
    places = {"type": "scattergeo", "lat": counts(random), "lon": counts(random), "text": NAMES}
    for trace, same in [
        (regions, True),
        (places, True),
        (places | {"mode": "lines"}, False),
        (places | {"marker": {"color": counts(random)}}, False),
    ]:
        assert (compare(*map(page, reordered(random, trace))) == []) == same


def test_markers_that_share_a_hover():
    trace = {"mode": "markers", "x": [1, 1], "y": [20, 80]}
    assert compare(*map(page, reordered(Random(0), trace))) == []
    assert compare(*map(page, reordered(Random(0), trace, hovermode="x unified")))


def test_dates_in_a_scene_are_on_no_date_axis():
    def scene(time):
        trace = {"type": "scatter3d", "x": ["2024-03-01" + time], "y": [1], "z": [2]}
        return page(figure(trace, scene={"xaxis": {"type": "category"}}))

    assert compare(scene(""), scene("T00:00:00"))


def test_key_order_counts_where_a_script_reads_it():
    script = "<script>const counts = COUNTS; list.innerHTML = `<li>${Object.keys(counts).join()}`</script>"
    assert compare(*(script.replace("COUNTS", keys) for keys in ('{"a": 2, "b": 1}', '{"b": 1, "a": 2}')))


def test_key_order_and_escapes():
    chart = figure({"type": "bar", "x": ["Åre <1>", "東京 🗼"], "y": [3, 4]}, title={"text": "a/b"})
    assert compare(page(chart), page(chart, sort_keys=True, ensure_ascii=False, indent=2)) == []


@pytest.mark.parametrize(
    "script",
    [
        "var fig = CHART; Plotly.newPlot('c', fig.data, fig.layout);",
        "const fig = CHART\nPlotly.react(document.getElementById('c'), fig)",
        "const all = {c: CHART}; for (const id in all) Plotly.newPlot(id, all[id].data, all[id].layout);",
    ],
)
def test_a_figure_in_a_script_of_the_authors(script):
    trace = bars(Random(0))

    def written(**members):
        return f"<script>{script.replace('CHART', json.dumps(figure(trace | members)))}</script>"

    assert compare(written(), written(y=typed(trace["y"]))) == []
    assert compare(written(), written(y=typed(trace["y"][::-1])))


@pytest.mark.parametrize(
    "script",
    [
        "var fig = CHART; fig.data[0].mode = 'lines'; Plotly.newPlot('c', fig.data, fig.layout);",
        "Plotly.newPlot('c', CHART); Plotly.restyle('c', {mode: 'lines'});",
        "Plotly.newPlot('c', CHART);</script><a onclick=\"Plotly.restyle('c', {mode: 'lines'})\"><script>",
    ],
)
def test_no_order_is_forgiven_where_other_code_can_change_the_figure(script):
    trace = markers(Random(0))
    charts = (figure(trace), figure(moved(trace, [1, 0, 2, 3, 4, 5, 6, 7])))
    assert compare(*(f"<script>{script.replace('CHART', json.dumps(chart))}</script>" for chart in charts))


@pytest.mark.parametrize(
    "template, same",
    [
        ("new Chart(c, {data: [N, 2]})", True),
        ('label("N")', False),
        ("label(`${a ? `}` : ''} N`)", False),
        ("text.replace(/'/g, 'N')", False),
    ],
)
def test_three_is_three_point_zero_only_in_code(template, same):
    pages = (f"<script>{template.replace('N', number)}</script>" for number in ("3", "3.0"))
    assert (compare(*pages) == []) == same


def test_a_whole_number_in_code_has_float_noise():
    def script(number):
        return f"<script>new Chart(c, {{data: [{number}, 2]}})</script>"

    assert compare(script("30"), script("30.000000000000004")) == []
    assert compare(script("30"), script("30.00000001"))
    assert compare(script("1234567890123456"), script("1234567890123457"))


@pytest.mark.parametrize(
    "around, same",
    [
        ("<svg>METADATA</svg>", True),
        ("<svg/>METADATA", False),
        ("<svg><p>METADATA</svg>", False),
        ("METADATA", False),
    ],
)
def test_the_date_of_a_picture(around, same):
    metadata = (
        "<metadata> <rdf:RDF> <cc:Work> <dc:type/> <dc:date>{}</dc:date></cc:Work></rdf:RDF></metadata>"
    )
    pages = (around.replace("METADATA", metadata.format(day)) for day in ("2024-03-01", "2024-03-02"))
    assert (compare(*pages) == []) == same


@pytest.mark.parametrize(
    "current, candidate, same",
    [
        ("0.30000000000000004", "0.3", True),
        ("1,000,234.5600000002", "1,000,234.56", True),
        ("6000.000000000001", "6000.0", True),
        ("3.10", "3.1", False),
        ("3", "3.0", False),
        ("12345678901.23", "12345678901.24", False),
        ("1234567890123456.0", "1234567890123457.0", False),
        ("0.300000001", "0.3000000000000001", False),
    ],
)
def test_printed_numbers(current, candidate, same):
    assert (compare(f"<p>{current}</p>", f"<p>{candidate}</p>") == []) == same


@pytest.mark.parametrize("seed", range(4))
def test_random_element_ids(seed):
    random = Random(seed)

    def styled(shown=""):
        first, second = (f"T_{random.getrandbits(20):05x}" for _ in range(2))
        text = f'<style>#{first}_row0 {{color: red}}</style><td id="{first}_row0">1<td id="{second}_row0">2'
        return text + shown.replace("ID", first), first, second

    current = styled()[0]
    candidate, first, second = styled()
    assert compare(current, candidate) == []
    assert compare(current, candidate.replace("#" + first, "#" + second))
    for shown in ("<p>ID</p>", '<input value="ID">'):
        assert compare(styled(shown)[0], styled(shown)[0])


@pytest.mark.parametrize("seed", range(4))
def test_names_made_from_a_hash(seed):
    random = Random(seed)

    def altair(first, second, drawn=(0, 1)):
        names = [f"data-{random.getrandbits(128):032x}" for _ in range(2)]
        chart = {
            "hconcat": [{"data": {"name": names[i]}, "mark": "bar"} for i in drawn],
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            "datasets": {names[0]: [{"n": first}], names[1]: [{"n": second}]},
        }
        return f"<script>var spec = {json.dumps(chart)}; vegaEmbed('#vis', spec);</script>"

    assert compare(altair(3, 4), altair(3.0, 4.0)) == []
    assert compare(altair(3, 4), altair(3, 4, drawn=(1, 0)))
    assert compare(altair(3, 4), re.sub(r'"n": 4', '"n": 5', altair(3, 4)))


@pytest.mark.parametrize("name", VEGA)
def test_the_order_of_vega_lite_rows(name, seeds):
    chart, order, same = VEGA[name]
    for seed in seeds:
        rows = vega_rows(Random(seed))
        assert (compare(vega_page(chart, rows), vega_page(chart, order(rows))) == []) == same, seed
        assert compare(vega_page(chart, rows), vega_page(chart, order([rows[0] | {"n": 1}, *rows[1:]])))


@pytest.mark.parametrize(
    "script, same",
    [
        (
            "var spec = CHART; var how = {mode: 'vega-lite'}; vegaEmbed('#c', spec, how).catch(show);",
            True,
        ),
        ("var spec = CHART; spec.encoding.x.sort = null; vegaEmbed('#c', spec);", False),
        ("var spec = CHART; vegaEmbed('#c', {vconcat: [spec], transform: []});", False),
        ("vegaEmbed('#c', CHART, {config: {mark: {order: false}}});", False),
        ("vegaEmbed('#c', CHART).then(drawn => list(drawn.spec));", False),
    ],
)
def test_no_order_is_forgiven_where_other_code_can_change_a_vega_lite_chart(script, same):
    chart, order, _ = VEGA["bars"]
    rows = vega_rows(Random(0))
    assert (compare(vega_page(chart, rows, script), vega_page(chart, order(rows), script)) == []) == same
