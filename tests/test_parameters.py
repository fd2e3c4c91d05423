"""Parameters and time zones, in the SQL, the inputs and the script."""

import pandas as pd
import pytest
from support import sales
from support.customers import shown
from support.pages import Pages
from support.spool import Spool, codes, said

SINCE = {"since": {"type": "date", "default": "2024-01-02"}}
RAW = "SELECT region, amount FROM sales WHERE sold_at >= :since"
GROUPED = "SELECT region, sum(amount) AS amount FROM sales WHERE sold_at >= :since GROUP BY 1"
TYPED = {
    "word": {"type": "text", "default": "tea"},
    "limit": {"type": "integer", "default": 2},
    "share": {"type": "number", "default": 0.1},
    "on": {"type": "boolean", "default": True},
    "date": {"type": "date", "default": "2024-01-02"},
    "at": {"type": "timestamp", "default": "2024-01-02T08:30:00"},
}
EVERYWHERE = """SELECT region, amount, :word AS word, ':word' AS quoted, $$:word$$ AS dollars, 1 AS ":word",
    :share = 0.1 AS exact, :on AS flag, :date - :limit AS day, '2020-01-01'::date AS plain, :at AS at,
    -- :nothing
    (ARRAY[7, 8, 9])[1:id] AS slice, (ARRAY[7, 8, 9])[:id] AS open,
    (ARRAY[0, :limit])[(:limit)] AS item /* :x */
    FROM sales WHERE id = 2"""


def rows(spool, reply):
    return pd.read_parquet(spool.json("inputs", reply["job"])["inputs"][0]["path"])


def printed(spool, reply):
    return spool.json("output", reply["job"])["printed"]


@pytest.fixture(scope="module")
def typed(shared_spool):
    parameters = TYPED | {"id": {"type": "integer", "default": 1}}
    return shared_spool.save(
        sales.recipe(EVERYWHERE, sales.BAR_SCRIPT + "print(PARAMETERS)\n", parameters=parameters)
    )


def test_a_value_is_data_and_only_a_placeholder_is_replaced(shared_spool, typed):
    word = "x'); DROP TABLE sales; -- \\' :word\n銷"
    reply = shared_spool.json("run", typed, "--set", f"word={word}", "--set", "on=False")
    row = rows(shared_spool, reply).iloc[0]
    assert (row.word, row.quoted, row.dollars, row[":word"]) == (word, ":word", ":word", 1)
    assert (row.exact, row.flag, str(row.day), str(row.plain)) == (True, False, "2023-12-31", "2020-01-01")
    assert (list(row["slice"]), list(row.open), row["item"]) == ([7, 8], [7, 8], 2)
    assert row["at"] == pd.Timestamp("2024-01-02 08:30Z")
    assert printed(shared_spool, reply).strip() == repr(reply["parameters"])
    assert reply["parameters"]["on"] is False and shared_spool.ledger()[-1]["parameters"]["word"] == word


@pytest.mark.parametrize(
    "values",
    [
        {"limit": "1; --"},
        {"limit": 1.5},
        {"share": "NaN"},
        {"on": "maybe"},
        {"date": "2023-02-29"},
        {"date": "today"},
        {"at": "2024-01-02T25:00"},
        {"word": 3},
        {"colour": "red"},
    ],
    ids=str,
)
def test_a_bad_value_is_named(shared_spool, typed, values):
    reply = shared_spool.ask({"analysis": typed, "parameters": values})
    assert codes(reply) == ["bad_parameter"] and f'"{next(iter(values))}"' in said(reply)
    assert not shared_spool.json("show", typed)["stale"]


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({}, "bad_parameter", ":since"),
        ({"parameters": {"since": {"type": "day", "default": 1}}}, "bad_parameter", '"day"'),
        ({"parameters": {"since": {"type": "date"}}}, "bad_parameter", "default"),
        ({"parameters": {"since": {"type": "date", "default": "1/2/24"}}}, "bad_parameter", "1/2/24"),
        ({"parameters": SINCE | {"a b": SINCE["since"]}}, "bad_parameter", "a b"),
        ({"parameters": SINCE, "timezone": "+02"}, "bad_timezone", "+02"),
        ({"parameters": SINCE, "timezone": "UTC'; --"}, "bad_timezone", "UTC'"),
    ],
    ids=str,
)
def test_a_bad_declaration_is_named(shared_spool, keys, code, words):
    reply = shared_spool.ask(sales.recipe(RAW, **keys))
    assert codes(reply)[0] == code and words in said(reply)


def test_other_values_never_replace_latest(shared_spool, db):
    def expected(since):
        return db.execute("SELECT sum(amount) FROM sales WHERE sold_at >= %s", [since + " 00:00Z"])[0][0]

    spool = shared_spool
    spool.save(sales.recipe(RAW, parameters=SINCE, name="recent"))
    with Pages(spool) as pages:
        assert 'name="set:since" placeholder="2024-01-02"' in pages.fetch("/analyses/recent").text
        sent = pages.fetch("/analyses/recent/run", {"set:since": "2024-01-04"}).headers["Location"]
        job = spool.reply(spool.root / "replies/runs" / sent.split("/")[-1])["job"]
    assert (shown(spool, job), shown(spool, "recent")) == (expected("2024-01-04"), expected("2024-01-02"))
    assert spool.json("run", "recent", "--set", "since=2024-01-02")["change"] == "unchanged"

    assert '"since"' in spool.assay("dataset", "add", "late", "--set", "since=soon", status=1).stderr
    spool.assay("dataset", "add", "late", "--set", "since=2024-01-05")
    spool.assay("run", "recent", "--dataset", "late")
    spool.assay("run", "recent", "--dataset", "late", "--set", "since=2024-01-01")
    assert shown(spool, "recent", "--dataset", "late") == expected("2024-01-05")
    spool.assay("dataset", "remove", "late")


def test_a_rewrite_is_compared_under_other_values(shared_spool):
    def rewrite(sql, **keys):
        return shared_spool.ask(sales.candidate(analysis, sql, target="sales_west", **keys))

    analysis = shared_spool.save(sales.recipe(RAW, parameters=SINCE))
    assert codes(rewrite(GROUPED.replace(":since", "'2024-01-02'"))) == ["parameter_ignored"]
    hidden = rewrite(GROUPED.replace(":since", "'2024-01-02' AND :since IS NOT NULL"))
    assert codes(hidden) == ["value_differs"] and 'since = "2024-01-03"' in said(hidden)
    assert codes(rewrite(GROUPED, timezone="Asia/Tokyo")) == ["bad_timezone"]
    assert codes(rewrite(GROUPED, parameters=SINCE | TYPED)) == ["bad_parameter"]
    right = rewrite(GROUPED)
    assert right["status"] == "saved", said(right)
    assert shared_spool.json("show", analysis, 2)["parameters"] == SINCE
    assert shared_spool.json("replay", right["job"])["holds"]


def test_ignoring_a_value_under_which_the_current_version_fails(shared_spool):
    script = sales.BAR_SCRIPT + "df.iloc[0]\n"
    sql = RAW.replace("sold_at >= :since", "product || 's' = :word")
    parameters = {"word": {"type": "text", "default": "teas"}}
    analysis = shared_spool.save(sales.recipe(sql, script, parameters=parameters))
    deaf = sales.candidate(analysis, sql.replace(":word", "'teas' AND :word <> ''"), script, "sales_west")
    assert codes(shared_spool.ask(deaf)) == ["parameter_ignored"]


def test_a_text_is_tried_with_others_from_its_column(shared_spool):
    script = sales.BAR_SCRIPT.replace('"Sales by region"', 'PARAMETERS["word"]') + "df.iloc[0]\n"
    sql = RAW.replace("sold_at >= :since", "product = :word")
    analysis = shared_spool.save(sales.recipe(sql, script, parameters={"word": TYPED["word"]}))
    reply = shared_spool.ask(sales.candidate(analysis, sql.replace(":word", "'tea'"), script, "sales_west"))
    assert codes(reply) == ["value_differs"] and 'word = "co' in said(reply)


BY_DAY = "SELECT sold_at::date::text AS region, amount, sold_at FROM sales"
CLOCKS = (
    sales.BAR_SCRIPT
    + "import time\nprint(df.sold_at.dt.tz, df.sold_at.min().hour, time.localtime(0).tm_hour)\n"
)


def test_a_first_save_takes_the_databases_zone_and_edits_keep_it(postgres, sales_template, tmp_path):
    db = postgres.new_database(sales_template)
    db.execute(f"ALTER DATABASE {db.name} SET timezone = 'america/new_york'")
    by_psql = dict(db.execute("SELECT sold_at::date::text, sum(amount) FROM sales GROUP BY 1"))
    with Spool(tmp_path / "spool", db.conninfo) as spool:
        assert spool.json("query", "SELECT current_setting('TimeZone')")["rows"] == [["America/New_York"]]
        saved = spool.ask(sales.recipe(BY_DAY, CLOCKS, name="days"))
        assert codes(saved, "warnings") == ["timezone_assumed"] and saved["timezone"] == "America/New_York"
        assert rows(spool, saved).groupby("region").amount.sum().to_dict() == by_psql
        assert printed(spool, saved) == "America/New_York 19 19\n"
        snapshot = pd.Timestamp(spool.json("show", saved["job"])["snapshot_time"])
        assert abs(snapshot - pd.Timestamp.now("UTC")) < pd.Timedelta("1h")

        db.execute(f"ALTER DATABASE {db.name} SET timezone = 'Europe/Paris'")
        edit = spool.ask(sales.recipe(BY_DAY, CLOCKS, replaces="days", title="Again"))
        assert (edit["timezone"], edit["difference"]["reports"]) == ("America/New_York", "same")
        assert printed(spool, spool.ask(sales.recipe(BY_DAY, CLOCKS, timezone="UTC"))) == "UTC 0 0\n"

        spool.assay("dataset", "add", "tokyo", "--timezone", "Asia/Tokyo")
        assert printed(spool, spool.json("run", "days", "--dataset", "tokyo")) == "Asia/Tokyo 9 9\n"
        pinned = BY_DAY.replace("sold_at::date", "(sold_at AT TIME ZONE 'America/New_York')::date")
        refused = spool.ask(sales.recipe(pinned, CLOCKS, replaces="days", optimization={}))
        assert refused["status"] == "rejected" and "the dataset tokyo" in said(refused)
