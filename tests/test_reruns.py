"""What only a rerun can excuse: an order left to chance, a rounding tie and a stopwatch."""

import pytest
from support.sales import PRELUDE, WRITE_FIGURE, recipe
from support.spool import codes, said

RAW = "SELECT shop, kind, amount FROM visits"
COUNTED = "SELECT shop, count(*) AS n FROM visits GROUP BY shop ORDER BY "
BARS = 'fig = px.bar(top, x="shop", y="n")\n' + WRITE_FIGURE
WRITE_TEXT = 'open(f"{OUTPUT_DIR}/report.html", "w").write(text)\n'


@pytest.fixture(scope="module", autouse=True)
def visits(db):
    """Three shops lead, and twenty tie behind them."""
    db.execute("""
        CREATE TABLE visits AS
        SELECT 'shop' || lpad(shop::text, 2, '0') AS shop,
               (ARRAY['tea', 'cake', 'soup'])[1 + visit % 3] AS kind,
               (100 + shop * 37 + visit * 11)::int AS amount
        FROM generate_series(1, 23) AS shop, generate_series(1, greatest(70, 140 - 20 * shop)) AS visit""")


def verdict(spool, current, candidate):
    analysis = spool.save(recipe(current[0], PRELUDE + current[1]))
    return spool.ask(recipe(candidate[0], PRELUDE + candidate[1], replaces=analysis, optimization={}))


def assert_saved(reply, warning):
    assert (reply["status"], reply.get("comparison")) == ("saved", "matched"), said(reply)
    assert warning in codes(reply, "warnings")


TOP_SIX = (RAW, 'top = df["shop"].value_counts().head(6).reset_index(name="n")\n' + BARS)
BY_KIND = 'fig = px.bar(top, x="shop", y="n", color="kind")\n' + WRITE_FIGURE
SIZE = 'pd.cut(df["amount"], [0, 300, 600, 900, 1200, 9999], labels=list("ABCDE")).astype(str)'
SIZES = f'df["size"] = {SIZE}\n'
REMAINDERS = 'top = df.groupby("shop")["amount"].min().mod(3).reset_index(name="n")\n'
TOP_REMAINDERS = (
    "SELECT shop, min(amount) % 3 AS n FROM visits GROUP BY 1 ORDER BY 2 DESC, md5(shop) LIMIT 12"
)
BY_SIZE = 'fig = px.bar(top, x="size", y="n")\n' + WRITE_FIGURE


@pytest.mark.parametrize(
    "current, candidate",
    [
        (TOP_SIX, (COUNTED + "n DESC, shop DESC LIMIT 6", "top = df\n" + BARS)),
        (
            (RAW, 'top = df.groupby(["shop", "kind"], sort=False).size().reset_index(name="n")\n' + BY_KIND),
            (
                "SELECT shop, kind, count(*) AS n FROM visits GROUP BY 1, 2 ORDER BY md5(shop || kind)",
                "top = df\n" + BY_KIND,
            ),
        ),
        (
            (
                RAW,
                f'top = df.groupby({SIZE}.rename("size"), sort=False).size().reset_index(name="n")\n'
                + BY_SIZE,
            ),
            (
                "SELECT amount, count(*) AS n FROM visits GROUP BY 1",
                SIZES + 'top = df.groupby("size")["n"].sum().iloc[[3, 0, 4, 2, 1]].reset_index()\n' + BY_SIZE,
            ),
        ),
        (
            (COUNTED + "count(*) DESC", "top = df\n" + BARS),
            (COUNTED + "n DESC, md5(shop)", "top = df\n" + BARS),
        ),
        (
            (RAW, REMAINDERS + 'top = top.sort_values("n").tail(12)\n' + BARS),
            (TOP_REMAINDERS, "top = df[::-1]\n" + BARS),
        ),
    ],
    ids=[
        "a tie at the cut-off",
        "colours that follow",
        "labels that the script works out",
        "a tie in ORDER BY",
        "a tie that pandas' sort shuffles",
    ],
)
def test_an_order_that_the_current_version_leaves_to_chance(shared_spool, current, candidate):
    reply = verdict(shared_spool, current, candidate)
    assert_saved(reply, "tie")
    assert not list(shared_spool.job_file(reply, "trials").glob("*/guides"))
    assert shared_spool.json("replay", reply["job"])["holds"]


@pytest.mark.parametrize(
    "current, sql, code",
    [
        (
            TOP_SIX,
            f"SELECT * FROM ({COUNTED} n DESC, shop LIMIT 6) AS top ORDER BY n",
            "presentation_differs",
        ),
        (
            TOP_SIX,
            f"SELECT replace(shop, '05', '99') AS shop, n FROM ({COUNTED} n DESC, shop LIMIT 6) AS top",
            "labels_differ",
        ),
        (
            (
                RAW + " ORDER BY shop",
                'top = df.groupby("shop", sort=False).size().reset_index(name="n")\n' + BARS,
            ),
            COUNTED + "shop DESC",
            "presentation_differs",
        ),
        (
            (
                RAW,
                REMAINDERS + 'top = top.sort_values("n", ascending=False, kind="stable").head(12)\n' + BARS,
            ),
            TOP_REMAINDERS,
            "labels_differ",
        ),
    ],
    ids=["fixed by the script", "a label that does not tie", "fixed by the SQL", "fixed by a stable sort"],
)
def test_what_the_current_version_fixes_must_be_kept(shared_spool, current, sql, code):
    assert codes(verdict(shared_spool, current, (sql, "top = df\n" + BARS))) == [code]


SHARE = "SELECT count(*) AS n, count(*)::float8 / count(*) * {} AS share FROM visits"
SENTENCE = 'text = f"<p>{df.n[0]} visits, at {df.share[0] * df.n[0] / df.n[0]:.2f} each</p>"\n' + WRITE_TEXT


def test_a_rounding_tie_needs_the_candidate_to_print_the_current_figure(shared_spool):
    current = (SHARE.format("2.67500000000001"), SENTENCE)
    assert_saved(verdict(shared_spool, current, (SHARE.format("2.67499999999999"), SENTENCE)), "rounding_tie")
    assert codes(verdict(shared_spool, current, (SHARE.format("2.674"), SENTENCE))) == ["text_differs"]


def test_a_tie_of_the_candidates_own_making_is_none(shared_spool):
    current = (SHARE.format("2.6754"), SENTENCE)
    assert codes(verdict(shared_spool, current, (SHARE.format("round(2.6754, 3)"), SENTENCE))) == [
        "text_differs"
    ]


def test_a_nudge_does_not_excuse_a_wrong_threshold(shared_spool):
    script = 'text = f"<p>{df.n[0] + (df.share[0] OVER 0.5)} visits</p>"\n' + WRITE_TEXT
    current, candidate = ((SHARE.format(0.5), script.replace("OVER", sign)) for sign in (">=", ">"))
    assert codes(verdict(shared_spool, current, candidate)) == ["text_differs"]


def test_chance_does_not_excuse_numbers_that_follow_the_order(shared_spool):
    current = (RAW, 'top = df.groupby("shop", sort=False).size().cumsum().reset_index(name="n")\n' + BARS)
    candidate = (COUNTED + "md5(shop)", "top = df.assign(n=df.n.cumsum())\n" + BARS)
    assert codes(verdict(shared_spool, current, candidate)) == ["value_differs"]


STOPWATCH = "import time\nticks = time.perf_counter_ns()\n"


def test_a_stopwatch_is_excused_but_not_the_number_beside_it(shared_spool):
    script = STOPWATCH + 'text = f"<p>{df.amount.sum()} in all, at tick {ticks}</p>"\n' + WRITE_TEXT
    assert_saved(
        verdict(shared_spool, (RAW, script), ("SELECT sum(amount)::int AS amount FROM visits", script)),
        "unstable",
    )
    wrong = "SELECT sum(amount)::int + 7 AS amount FROM visits"
    assert codes(verdict(shared_spool, (RAW, script), (wrong, script))) == ["text_differs"]


def test_noise_that_covers_results_excuses_nothing(shared_spool):
    version = (COUNTED + "shop", STOPWATCH + "top = df.assign(n=df.n + ticks % 99991 / 1e5)\n" + BARS)
    assert codes(verdict(shared_spool, version, (version[0], "# Rewritten\n" + version[1]))) == [
        "value_differs"
    ]


def test_a_picture_gates_as_a_chart_does(shared_spool):
    script = (
        """import base64, io, matplotlib.pyplot as plt
df.groupby("kind")["amount"].mean().plot.bar(figsize=(3, 2))
picture = io.BytesIO()
plt.savefig(picture)
text = f'<img src="data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}">'
"""
        + WRITE_TEXT
    )
    averages = "SELECT kind, avg(amount) AS amount FROM visits {} GROUP BY kind"
    analysis = shared_spool.save(recipe(RAW, PRELUDE + script))
    wrong, right = (
        shared_spool.ask(recipe(averages.format(where), PRELUDE + script, replaces=analysis, optimization={}))
        for where in ("WHERE amount > 300", "")
    )
    assert wrong["status"] == "rejected" and "a picture" in said(wrong)
    assert (right["status"], right["comparison"]) == ("saved", "matched")
