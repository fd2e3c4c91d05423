"""The search for counterexamples, and the guards and checks that hold a run back."""

import contextlib
import json
import re

import pytest
from support import shop
from support.pages import Pages
from support.spool import Spool, codes, said

OVER_ALL_ROWS = shop.CASES["a mean over all rows"]
RIGHT_MEAN = shop.CASES["a mean"].rewrite


@pytest.fixture(scope="module")
def db(postgres):
    database = postgres.new_database()
    database.execute(shop.TABLES)
    return database


@pytest.fixture(scope="module")
def spool(db, tmp_path_factory):
    with Spool(tmp_path_factory.mktemp("search") / "spool", db.conninfo) as spool:
        # On a busy machine the count of tables, and not the clock, must be what ends a search.
        spool.configure("counterexamples", search_seconds=40)
        yield spool


@contextlib.contextmanager
def settings(spool, **values):
    spool.configure("counterexamples", **values)
    yield
    spool.configure("counterexamples", search_seconds=40, tables=80, refuse_assumptions="false")


@contextlib.contextmanager
def a_null_discount(db):
    db.execute(shop.change("discount = NULL"))
    yield
    db.execute(shop.change("discount = 1"))


def rewrite(spool, case, **keys):
    return spool.ask(shop.candidate(spool.save(shop.recipe(case.sql, case.script)), case.rewrite, **keys))


def fires_after(db, statement, guard):
    with db.connect() as connection, connection.transaction(force_rollback=True):
        connection.execute(statement)
        return bool(connection.execute(re.sub(r"\borders\b", "orders_all", guard)).fetchall())


QUICK = (
    "a foreign key allows an inner join",
    "a CHECK allows zero",
    "a tie that is broken the other way",
    "a share's edge",
)


@pytest.mark.parametrize(
    "name", [name if name in QUICK else pytest.param(name, marks=pytest.mark.thorough) for name in shop.CASES]
)
def test_an_assumption_is_found_where_the_tables_allow_a_difference(spool, db, name):
    case = shop.CASES[name]
    reply = rewrite(spool, case)
    assert reply["status"] == "saved", said(reply)
    assert reply["search"]["tables"] > 0 and "search_incomplete" not in codes(reply, "warnings")
    guards = [assumption["guard"] for assumption in reply.get("assumptions", [])]
    assert len(guards) == (case.causes if case.breaking else 0), reply.get("assumptions")
    for guard in guards:
        assert fires_after(db, case.breaking, guard) and not fires_after(db, "SELECT", guard), guard


def guard_for(spool, current, rewritten):
    """The guard of the one assumption of a rewrite, where each version is given as changes to a recipe."""
    analysis = spool.save(shop.recipe("", "") | current)
    reply = spool.ask(shop.candidate(analysis, "") | rewritten)
    assert reply["status"] == "saved", said(reply)
    (assumption,) = reply["assumptions"]
    return assumption["guard"]


def version(script, **queries):
    inputs = [{"filename": f"{name}.parquet", "sql": sql} for name, sql in queries.items()]
    return {"inputs": inputs, "script": shop.READ + script}


@pytest.mark.parametrize(
    "habit",
    [
        'pd.runs = getattr(pd, "runs", 0) + 1\ndf["quantity"] *= pd.runs\n',
        "import concurrent.futures, sys\n"
        'df["quantity"] += concurrent.futures.ThreadPoolExecutor().submit(len, sys.stdin.read()).result()\n',
        pytest.param('import os\nos.mkdir(os.environ["TMPDIR"] + "/once")\n', marks=pytest.mark.thorough),
    ],
    ids=["remembers", "leaves a thread", "cannot run twice"],
)
def test_a_script_that_spoils_its_jail_for_another_run_is_searched_in_new_ones(spool, habit):
    sums = shop.totals('df["channel"]', 'df["quantity"]')
    analysis = spool.save(shop.recipe("SELECT channel, quantity FROM orders", habit + sums))
    sql = "SELECT channel AS label, sum(quantity) AS value FROM orders GROUP BY 1"
    reply = spool.ask(shop.candidate(analysis, sql))
    assert reply["status"] == "saved" and "assumptions" not in reply, reply
    tables = json.loads(spool.job_file(reply, "search.json").read_text())["tables"]
    assert {table["result"] for table in tables} == {"same"}


@pytest.mark.thorough
def test_a_mix_is_shrunk_to_the_one_group_that_it_needs(spool):
    (assumption,) = rewrite(spool, shop.CASES["a share's edge"])["assumptions"]
    assert "with >= for > in avg((status = 'paid')::int) > 0.8" in assumption["message"]
    rows = assumption["rows"]["orders"]
    assert len({row["channel"] for row in rows}) == 1
    assert {row["status"] == "paid" for row in rows} == {True, False}


def test_a_difference_that_shows_only_in_a_picture_is_found(spool, db):
    draw = (
        "import matplotlib.pyplot as plt\n"
        'plt.figure(figsize=(2, 1)).gca().bar(out["label"], out["value"].astype(float))\n'
        'plt.savefig(f"{OUTPUT_DIR}/report.html", format="svg")\n'
    )
    sql = "SELECT status AS label, count({}) AS value FROM orders GROUP BY 1 ORDER BY 1"
    current = version(shop.totals('df["status"]', "1") + draw, rows="SELECT status FROM orders")
    with settings(spool, tables=5):
        guard = guard_for(spool, current, version("out = df\n" + draw, rows=sql.format("discount")))
    assert fires_after(db, shop.change("discount = NULL"), guard)


@pytest.mark.thorough
def test_a_tie_that_changes_only_the_order_is_found(spool, db):
    write = 'out.to_html(f"{OUTPUT_DIR}/report.html", index=False)\n'
    count = shop.totals('df["channel"]', "1") + 'out = out.sort_values(["value", "label"])\n'
    sql = "SELECT channel AS label, count(*) AS value FROM orders GROUP BY 1 ORDER BY 2, 1 DESC"
    guard = guard_for(
        spool,
        version(count + write, rows="SELECT channel FROM orders"),
        version("out = df\n" + write, rows=sql),
    )
    assert fires_after(db, "UPDATE orders_all SET channel = 'post' || id WHERE id IN (1, 2)", guard)


@pytest.mark.thorough
def test_null_keys_that_only_a_script_joins_are_found(spool, db):
    merge = 'df = df.merge(pd.read_parquet(f"{DATA_DIR}/coupons.parquet"))\n' + shop.totals(
        'df["title"]', "1"
    )
    sql = "SELECT title AS label, count(*) AS value FROM orders JOIN coupons USING (discount)"
    guard = guard_for(
        spool,
        version(merge + shop.WRITE, rows="SELECT discount FROM orders", coupons="SELECT * FROM coupons"),
        version("out = df\n" + shop.WRITE, rows=f"{sql} WHERE title IS NOT NULL GROUP BY 1"),
    )
    assert fires_after(db, "UPDATE coupons SET discount = NULL WHERE discount = 1", guard)


def test_a_broken_assumption_holds_the_nightly_run_until_it_is_mended(db, tmp_path):
    with Spool(tmp_path / "spool", db.conninfo) as spool:
        spool.configure("counterexamples", search_seconds=40)
        saved = rewrite(spool, OVER_ALL_ROWS)
        analysis, (assumption,) = saved["analysis"]["id"], saved["assumptions"]
        assert assumption["message"] == "in orders, discount is never NULL"
        assert [row["discount"] for row in assumption["rows"]["orders"]] == [None]
        folder = spool.root / "analyses" / analysis
        assert json.loads((folder / "v2.json").read_text())["assumptions"] == [assumption]
        for trial in assumption["trials"].values():
            assert spool.job_file(saved, f"trials/{trial}/outputs/report.html").exists()
        assert spool.json("replay", saved["job"])["replayed"]["assumptions"] == [assumption["guard"]]
        with Pages(spool) as pages:
            for path in (f"/analyses/{analysis}/versions/2", f"/jobs/{saved['job']}"):
                page = pages.fetch(path).text
                assert f"<h3>{assumption['message']}</h3>" in page
                assert "Rows of orders" in page and "<td>NULL</td>" in page
                assert f"tables tried</dt><dd>{saved['search']['tables']}<" in page

        good = spool.ask({"analysis": analysis})
        assert good["status"] == "ran" and not spool.job_file(good, "refute.notes.json").exists()
        published = (folder / "latest" / "report.html").read_text()
        with a_null_discount(db):
            spool.assay("run", "--all", status=1)
            assert spool.ledger()[-1]["code"] == "assumption_broken"
            held = spool.ask({"analysis": analysis})
            assert codes(held) == codes(held, "findings") == ["assumption_broken"]
            assert held["findings"][0]["rows"] == [{"channel": "web", "discount": None}]
            assert (folder / "latest" / "report.html").read_text() == published
            assert spool.json("replay", held["job"])["holds"]
            brief = spool.assay("brief", analysis).stdout
            assert all(
                text in brief for text in (assumption["guard"], '"discount": null', OVER_ALL_ROWS.script)
            )
            with Pages(spool) as pages:
                assert "<td>web</td>" in pages.fetch(f"/analyses/{analysis}").text
                assert "refute" not in pages.fetch(f"/jobs/{held['job']}").text
            assert spool.ask({"analysis": analysis, "tables": {"orders": "orders"}})["status"] == "ran"

            spool.assay("accept", held["job"])
            assert (folder / "latest" / "report.html").read_text() != published

            mended = spool.ask(shop.candidate(analysis, RIGHT_MEAN))
            assert (mended["status"], mended["compared_with"]) == ("saved", 1), said(mended)
            assert "assumptions" not in mended
            assert spool.ask({"analysis": analysis})["status"] == "ran"
            assert codes(spool.json("revert", analysis, 2, status=1)) == ["assumption_broken"]


def test_an_edit_of_the_title_and_a_revert_keep_the_assumptions_and_their_source(spool, db):
    saved = rewrite(spool, OVER_ALL_ROWS)
    analysis = saved["analysis"]["id"]
    edit = shop.recipe(OVER_ALL_ROWS.rewrite, "out = df\n", title="Discounts", replaces=analysis)
    assert spool.ask(edit)["assumptions"] == saved["assumptions"]
    assert spool.json("revert", analysis, 2)["assumptions"] == saved["assumptions"]
    with a_null_discount(db):
        unmended = spool.ask(shop.candidate(analysis, OVER_ALL_ROWS.rewrite))
    assert (unmended["compared_with"], codes(unmended)) == (1, ["value_differs"])
    assert " v1 " in said(unmended) and " v4 " not in said(unmended)


def test_a_guard_follows_each_dataset_s_schema_parameters_and_time_zone(spool, db):
    db.execute(
        """CREATE TABLE visits AS
           SELECT (ARRAY['web', 'shop'])[1 + n % 2] AS channel, 1 + 2 * (n % 40) AS minutes,
                  timestamptz '2024-03-01 10:10+00' + n % 20 * interval '1 day' AS began
           FROM generate_series(1, 200) AS n;
           ALTER TABLE visits ALTER channel SET NOT NULL, ALTER minutes SET NOT NULL,
                              ALTER began SET NOT NULL;
           CREATE SCHEMA tokyo;
           CREATE TABLE tokyo.visits (LIKE visits);
           INSERT INTO tokyo.visits SELECT * FROM visits UNION ALL SELECT 'web', 20, '2024-03-15 10:00+00';
           GRANT USAGE ON SCHEMA tokyo TO PUBLIC;
           GRANT SELECT ON tokyo.visits TO PUBLIC"""
    )
    parameters = {
        "least": {"type": "integer", "default": 20},
        "weight": {"type": "integer", "default": 20},
        "since": {"type": "date", "default": "2024-03-05"},
    }
    values = ("--set", "least=30", "--set", "since=2024-03-08")
    spool.assay("dataset", "add", "tokyo", "--schema", "public=tokyo", "--timezone", "Asia/Tokyo", *values)
    rows = "SELECT channel, :weight AS weight FROM visits WHERE minutes >= :least AND began >= :since"
    analysis = spool.save(
        shop.recipe(rows, shop.totals('df["channel"]', 'df["weight"]'), parameters=parameters)
    )
    # Lengths are odd, so this is right under every value that the gate tries, and wrong on an even one.
    sums = (
        "SELECT channel AS label, sum(:weight) AS value FROM visits"
        " WHERE (minutes > :least OR minutes = :least AND minutes % 2 = 1) AND began > :since GROUP BY 1"
    )
    saved = spool.ask(
        shop.recipe(
            sums, "out = df\n", parameters=parameters, replaces=analysis, optimization={"dataset": "tokyo"}
        )
    )
    assert saved["status"] == "saved", said(saved)
    guards = " ".join(assumption["guard"] for assumption in saved["assumptions"])
    assert "minutes = :least" in guards and "began = :since" in guards, guards

    def broken_by(minutes, began, **run):
        db.execute(f"INSERT INTO tokyo.visits VALUES ('late', {minutes}, '{began}')")
        reply = spool.ask({"analysis": analysis, "dataset": "tokyo", **run})
        db.execute("DELETE FROM tokyo.visits WHERE channel = 'late'")
        return codes(reply) == ["assumption_broken"]

    assert broken_by(30, "2024-03-15 10:00+00")
    assert broken_by(40, "2024-03-15 10:00+00", parameters={"least": 40})
    assert broken_by(41, "2024-03-08 00:00+09")
    assert not broken_by(41, "2024-03-08 00:00+00")
    spool.assay("dataset", "remove", "tokyo")


def test_a_setting_refuses_any_assumption(spool):
    with settings(spool, refuse_assumptions="true"):
        reply = rewrite(spool, OVER_ALL_ROWS)
    assert (reply["stage"], codes(reply)) == ("refute", ["counterexample"])
    assert "discount = NULL" in said(reply)
    assert spool.json("replay", reply["job"])["replayed"]["codes"] == ["counterexample"]


def test_a_mistake_on_rows_that_the_tables_hold_is_refused(spool):
    """It counts the wrong discount, of which both tables happen to have just as many."""
    case = shop.Case(
        "SELECT discount FROM orders",
        shop.totals('"all"', '(df["discount"] == 3) * 1'),
        "SELECT 'all' AS label, count(*) FILTER (WHERE discount = 4) AS value FROM orders",
    )
    reply = rewrite(spool, case)
    assert (reply.get("stage"), codes(reply)) == ("refute", ["counterexample"]), reply
    assert re.search(r"differ when discount is \d+ in a row of orders", said(reply))


def test_the_budget_is_a_count_of_tables_and_zero_seconds_is_off(spool):
    with settings(spool, tables=2):
        short = rewrite(spool, OVER_ALL_ROWS)
    assert short["search"]["untried"] > 0 and "search_incomplete" in codes(short, "warnings")
    with settings(spool, search_seconds=0):
        off = rewrite(spool, OVER_ALL_ROWS)
    assert off["status"] == "saved" and not off.keys() & {"search", "assumptions"}


def test_a_failing_check_holds_a_run_and_shows_its_rows(spool, db):
    checks = [
        {"sql": "SELECT id FROM orders WHERE quantity > 100"},
        {
            "sql": "SELECT id, discount FROM orders WHERE discount IS NULL; -- none",
            "message": "a discount is missing",
        },
    ]
    recipe = shop.recipe(*shop.MEAN_DISCOUNT, checks=checks, tables={"orders": "orders_all"})
    analysis = spool.save(recipe)
    with settings(spool, search_seconds=0):
        assert spool.ask(shop.candidate(analysis, RIGHT_MEAN))["status"] == "saved"
    assert spool.ask({"analysis": analysis})["status"] == "ran"
    with a_null_discount(db):
        held = spool.ask({"analysis": analysis})
        assert (held["status"], codes(held)) == ("rejected", ["check_failed"])
        assert "a discount is missing" in said(held) and "id = 1, discount = NULL" in said(held)
        spool.assay("accept", held["job"])
        assert codes(spool.ask(recipe)) == ["check_failed"]


@pytest.mark.parametrize(
    "check, code, words",
    [
        ({"sql": "DELETE FROM orders"}, "sql_not_read_only", "checks[0]"),
        ({"sql": "SELECT nothing FROM orders"}, "check_failed", '"nothing" does not exist'),
        ({"message": "no query"}, "missing_key", "checks[0].sql"),
    ],
)
def test_a_check_that_cannot_run_is_not_saved(spool, check, code, words):
    reply = spool.ask(shop.recipe(*shop.MEAN_DISCOUNT, checks=[check]))
    assert codes(reply) == [code] and words in said(reply)
