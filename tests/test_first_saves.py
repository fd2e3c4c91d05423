"""Recipes that are refused for made-up data or for a page that cannot draw, and their honest neighbours."""

import pytest
from support import sales
from support.spool import codes, said

PRELUDE = sales.PRELUDE + "import base64, io, numpy as np\nrng = np.random.default_rng(4)\n"
PICTURE = """
import matplotlib.pyplot as plt
plt.figure(figsize=(2, 2))
{}
image = io.BytesIO()
plt.savefig(image, format="{}")
data = image.getvalue()
png = base64.b64encode(data).decode()
page = data.decode() if data[:1] == b"<" else f'<img src="data:image/png;base64,{{png}}">'
"""
FEW_RATINGS = "SELECT region, 1 + amount % 5 AS amount FROM sales WHERE id <= 60"


def ask(spool, code, sql=sales.RAW_SQL):
    ending = '\npage = globals().get("page") or fig.to_html(include_plotlyjs="cdn")\n'
    ending += 'open(f"{OUTPUT_DIR}/report.html", "w").write(page)'
    request = sales.recipe(sql, PRELUDE + code + ending, dry_run=True)
    return spool.ask(request), request["script"].splitlines()


MADE_UP = {
    "real labels": ("fig = px.bar(x=df.region, y=rng.integers(9, 900, len(df)))", sales.GROUPED_SQL),
    "unseeded": ("fig = px.line(y=np.random.rand(12))", sales.RAW_SQL),
    "one for each row": ("fig = px.histogram(x=rng.normal(size=len(df)))", sales.RAW_SQL),
    "one for each row, by label": (
        "fig = px.box(y=rng.normal(size=len(df)), color=df.region)",
        sales.RAW_SQL,
    ),
    "one for each row, averaged": (
        'fig = px.bar(df.assign(score=rng.random(len(df))).groupby("region").score.mean())',
        sales.RAW_SQL,
    ),
    "one for each row, in a picture": (
        PICTURE.format("plt.hist(rng.normal(size=len(df)))", "png"),
        sales.RAW_SQL,
    ),
    "beside a real series": (
        'fig = px.bar(df, "region", "amount").add_bar(x=df.region, y=rng.random(5))',
        sales.GROUPED_SQL,
    ),
    "a table's column": ("page = df.assign(score=rng.random(5)).to_html()", sales.GROUPED_SQL),
    "prose": ('page = f"<p>Revenue: {rng.integers(1000, 9000):,}</p>"', sales.GROUPED_SQL),
    "another library": ('page = f"<script>draw({rng.random(5).tolist()})</script>"', sales.GROUPED_SQL),
    "png": (PICTURE.format("plt.bar(df.region, rng.random(5))", "png"), sales.GROUPED_SQL),
    "svg": (PICTURE.format("plt.plot(rng.random(9))", "svg"), sales.RAW_SQL),
}
HONEST = {
    "jitter": ("fig = px.scatter(x=df.amount, y=rng.random(len(df)))", sales.RAW_SQL),
    "jitter on what is not altered": ("fig = px.scatter(x=df.amount, y=rng.random(len(df)))", FEW_RATINGS),
    "jitter in a picture": (
        PICTURE.format("plt.scatter(rng.random(len(df)), df.amount)", "png"),
        FEW_RATINGS,
    ),
    "bootstrap": (
        'error = df.groupby("region").amount.agg(lambda a: rng.choice(a, (50, len(a))).mean(axis=1).std())\n'
        'fig = px.bar(df.groupby("region").amount.mean(), y="amount", error_y=error)',
        sales.RAW_SQL,
    ),
    "a sample of rows": ('fig = px.histogram(df.sample(300), x="amount")', sales.RAW_SQL),
    "a reference number": (
        'page = f"<p>Report {rng.integers(9999)}</p>"\n'
        'page += px.bar(df, "region", "amount").to_html(include_plotlyjs="cdn")',
        sales.GROUPED_SQL,
    ),
}


@pytest.mark.parametrize("case", MADE_UP)
def test_made_up_data_is_refused_with_its_line(shared_spool, case):
    reply, lines = ask(shared_spool, *MADE_UP[case])
    assert codes(reply) == ["made_up_data"], said(reply)
    (reason,) = reply["reasons"]
    assert MADE_UP[case][0].count(lines[reason["line"] - 1]) == 1 and "Compute them" in reason["hint"]
    assert "rng." in lines[reason["line"] - 1] or "np.random" in lines[reason["line"] - 1]


@pytest.mark.parametrize("case", HONEST)
def test_honest_randomness_passes(shared_spool, case):
    reply, _ = ask(shared_spool, *HONEST[case])
    assert reply["status"] == "validated", said(reply)


def tag(address, more=""):
    return f'<script {more} src="{address}"></script>'


CURRENT = "https://cdn.plot.ly/plotly-3.0.1.min.js"
OLD = tag("https://cdn.plot.ly/plotly-latest.min.js")
VEGA = """<script>vegaEmbed("#v", {
"$schema": "https://vega.github.io/schema/vega-lite/v5.json", "data": {"values": ROWS}})</script>"""
LISTS = "Plotly.newPlot('p', [{x: LABELS, y: AMOUNTS}])"


@pytest.mark.parametrize(
    "page, fault",
    [
        ("FIG", "does not load plotly.js"),
        (tag("plotly.min.js") + "FIG", "does not load plotly.js"),
        ("FIG" + tag(CURRENT), "only after"),
        (tag(CURRENT, "defer") + "FIG", "only after"),
        (OLD + "FIG", "too old"),
        (
            tag(CURRENT) + tag("https://cdn.jsdelivr.net/npm/plotly.js-dist@2.27.1/plotly.js") + "FIG",
            "too old",
        ),
        (VEGA, "does not load Vega"),
        (tag("https://cdn.plot.ly/plotly-2.28.0.min.js") + "FIG FIG", None),
        (tag("https://unpkg.com/plotly.js-dist@2") + "FIG", None),
        (f"{OLD}<script>{LISTS}</script>", None),
        (f"<script>onload = () => {LISTS}</script>{tag(CURRENT)}", None),
        (f"<script type=module>import '{CURRENT}'; {LISTS}</script>", None),
        (tag("https://cdn.jsdelivr.net/npm/vega-embed@6") + VEGA, None),
    ],
)
def test_a_chart_needs_its_library(shared_spool, page, fault):
    code = f"""page = {page!r}.replace("LABELS", str(list(df.region)))
page = page.replace("AMOUNTS", str(df.amount.tolist()))
page = page.replace("ROWS", df.to_json(orient="records"))
page = page.replace("FIG", px.bar(df, "region", "amount").to_html(full_html=False, include_plotlyjs=False))"""
    reply, _ = ask(shared_spool, code, sales.GROUPED_SQL)
    assert codes(reply) == (["cannot_draw"] if fault else []), said(reply)
    assert not fault or fault in said(reply)


def test_a_run_on_no_rows_is_empty_whatever_its_tables(shared_spool, db):
    db.execute("CREATE TABLE no_sales AS SELECT * FROM sales WHERE false")
    script = sales.PRELUDE + 'open(f"{OUTPUT_DIR}/report.html", "w").write(f"<p>Sold {df.amount.sum()}</p>")'
    for allowed in False, True:
        analysis = shared_spool.save(sales.recipe(script=script, allow_empty=allowed))
        reply = shared_spool.ask({"analysis": analysis, "tables": {"sales": "no_sales"}})
        assert codes(reply) == ([] if allowed else ["empty_report"])
        assert codes(reply, "findings").count("empty_report") == (not allowed)
