"""Datasets: defining them, running on them, and what each pair keeps for itself."""

import json
import re
import shutil

import pytest
from support import customers, sales
from support.customers import SIZES, shown, total
from support.pages import Pages, new_browser
from support.spool import Spool, codes, said


@pytest.fixture(scope="module")
def shop(shared_spool, db):
    customers.create(db)
    shared_spool.id = shared_spool.save(customers.recipe("revenue", tags=["money"]))
    added = shared_spool.json("dataset", "add", "--schema", "public=shop_*")
    assert added["datasets"] == list(SIZES) and "warnings" not in added
    return shared_spool


def run(spool, dataset, analysis="revenue"):
    return spool.ask({"analysis": analysis, "dataset": dataset})


def latest(spool, dataset):
    return spool.root / "analyses" / spool.id / "datasets" / dataset / "latest"


def states(spool):
    row = spool.json("grid", "--tag", "money")["analyses"][0]
    return {cell.get("dataset"): cell["state"] for cell in row["cells"]}


def test_each_pair_has_its_own_latest_history_drift_and_findings(shop, db):
    first = [run(shop, name) for name in SIZES]
    assert [(reply["change"], reply["dataset"]) for reply in first] == [("first", name) for name in SIZES]
    assert first[0]["tables"] == {"sales": "shop_a.sales", "products": "shop_a.products"}
    for name in SIZES:
        assert shown(shop, "revenue", "--dataset", name) == total(db, name)
    assert shown(shop, "revenue") == total(db, "public")

    db.execute("UPDATE shop_b.products SET factor = 7")
    moved, still = run(shop, "shop_b"), run(shop, "shop_a")
    assert (codes(moved, "findings"), still["change"]) == (["facts_moved"], "unchanged")
    report = (shop.root / moved["outputs"][0]).read_bytes()
    assert (latest(shop, "shop_b") / "report.html").read_bytes() == report
    assert states(shop) == {None: "ok", "shop_a": "ok", "shop_b": "findings", "shop_c": "ok"}
    log = shop.json("log", "revenue", "--dataset", "shop_b")
    assert [line["job"] for line in log] == [moved["job"], first[1]["job"]]
    points = shop.json("trend", "revenue", "north", "--dataset", "shop_b")["points"]
    assert points[1]["value"] * 3 == points[0]["value"] * 7

    assert (
        "shop_a" in shop.assay("acknowledge", "revenue", "facts_moved", "--dataset=shop_a", status=1).stderr
    )
    shop.assay("acknowledge", "revenue", "facts_moved", "--dataset=shop_b", "--reason=New prices")
    assert states(shop)["shop_b"] == "ok" and shop.ledger()[-1]["reason"] == "New prices"
    db.execute("UPDATE shop_b.products SET factor = 3")
    run(shop, "shop_b")
    assert states(shop)["shop_b"] == "findings"


def test_the_batch_runs_every_pair_and_one_failure_stops_no_other(shop, db):
    other = shop.save(sales.recipe("SELECT 'all' || rate AS region, rate AS amount FROM shared.rates"))
    db.execute("ALTER TABLE shop_a.products RENAME TO away")
    batch = shop.json("run", "--all", status=1)
    db.execute("ALTER TABLE shop_a.away RENAME TO products")
    runs = {(run["analysis"]["id"], run.get("dataset")): run for run in batch["runs"]}
    assert set(runs) == {(shop.id, name) for name in (None, *SIZES)} | {(other, None)}
    failed = runs[shop.id, "shop_a"]
    assert codes(failed) == ["unknown_table"] and "shop_a.products" in said(failed)
    assert batch["counts"]["ran"] == 4 and shop.root / failed["latest"] == latest(shop, "shop_a")
    assert [path.parts[-3] for path in shop.root.glob("analyses/*/datasets/*/latest/STALE.txt")] == ["shop_a"]
    assert not list(shop.root.glob("analyses/*/latest/STALE.txt"))
    assert "failed on 1 dataset" in shop.assay("list").stdout
    assert re.search(r"^revenue +3 of 4 +shop_a", shop.assay("grid").stdout, re.MULTILINE)
    assert codes(run(shop, "shop_a", other)) == ["dataset_not_applicable"]
    shop.assay("archive", other)


@pytest.mark.parametrize(
    "mapping",
    [
        "--table sales=shop_a.sales",
        "--table sales=sales_west",
        "--table sales=shop_a.sales --table products=shop_b.products",
        "--table sales=shop_a.sales --table products=products",
        "--schema public=shop_a --table products=shop_b.products",
    ],
)
def test_a_mapping_that_joins_two_customers_is_refused(shop, mapping):
    assert "will be refused" in shop.assay("dataset", "add", "mixed", *mapping.split()).stdout
    reply = run(shop, "mixed")
    shop.assay("dataset", "remove", "mixed")
    assert codes(reply) == ["mixed_datasets"] and "products" in said(reply)
    assert not latest(shop, "mixed").exists()


def test_a_shared_table_may_be_kept_but_not_another_customers(shop):
    shop.assay("dataset", "add", "west", "--table=sales=sales_west", "--table=products=products")
    assert run(shop, "west")["tables"] == {"sales": "sales_west"}
    shop.assay("dataset", "remove", "west")
    pinned = shop.save(customers.recipe("pinned", customers.JOINED.replace("products", "shop_c.products")))
    assert "belongs to the dataset shop_c" in said(run(shop, "shop_a", pinned))
    assert run(shop, "shop_c", pinned)["status"] == "ran"
    shop.assay("archive", "pinned")


def test_no_check_view_or_function_leads_to_another_customer(shop, db):
    db.execute("""
        CREATE VIEW shared.best AS SELECT max(factor) AS best FROM products;
        CREATE VIEW shared.twice AS SELECT rate FROM shared.rates;
        CREATE FUNCTION shared.inner_best() RETURNS int STABLE LANGUAGE plpgsql
            AS 'BEGIN RETURN (SELECT max(factor) FROM Shop_C."products"); END';
        CREATE FUNCTION best() RETURNS int STABLE RETURN shared.inner_best();
    """)
    check = {"sql": "SELECT * FROM shop_c.products WHERE factor < 0"}
    shop.save(customers.recipe("behind", "SELECT region, amount * rate AS amount FROM sales, shared.twice"))
    assert run(shop, "shop_a", "behind")["status"] == "ran"
    for sql, checks, words in [
        (sales.RAW_SQL, [check], "belongs to the dataset shop_c"),
        (sales.RAW_SQL + ", shared.best", [], "public.products through the view shared.best"),
        (sales.RAW_SQL + " WHERE best() > 0", [], "shop_c.products through the function best()"),
    ]:
        shop.save(sales.recipe(sql, replaces="behind", checks=checks))
        reply = run(shop, "shop_a", "behind")
        assert codes(reply) == ["mixed_datasets"] and words in said(reply)
        assert run(shop, "shop_c", "behind")["status"] == ("rejected" if "view" in words else "ran")
    shop.assay("archive", "behind")


def test_a_failing_check_shows_its_rows_and_an_edit_keeps_it(shop, db):
    db.execute("CREATE TABLE refunds (why text, amount int); CREATE TABLE shop_a.refunds (LIKE refunds)")
    db.execute("INSERT INTO shop_a.refunds VALUES ('<b>late', NULL)")
    checks = [{"sql": "SELECT * FROM refunds", "message": "There is a refund."}]
    shop.save(customers.recipe("checked", checks=checks))
    shop.save(customers.recipe("checked", replaces="checked", title="Again"))
    held = run(shop, "shop_a", "checked")
    assert codes(held) == ["check_failed"]
    assert [found["datasets"] for found in shop.json("readers", "shop_a.refunds")] == [["shop_a"]]
    with Pages(shop) as pages:
        for path in (f"/jobs/{held['job']}", "/analyses/checked"):
            assert pages.fetch(path).text.count("<td>&lt;b&gt;late</td><td>NULL</td>") == 1
        assert "<iframe" in pages.fetch(f"/jobs/{held['job']}").text
        assert "<pre>SELECT * FROM refunds</pre>" in pages.fetch("/analyses/checked/versions/2").text
    shop.assay("archive", "checked")


def test_a_pattern_passes_over_the_customers_that_were_added_by_hand(shop, db):
    db.execute('CREATE SCHEMA "Firm_A"; CREATE SCHEMA "Firm_Café ""B"""')
    pattern = ("dataset", "add", "--schema", "public=Firm_*")
    assert 'Firm_Café "B"' in shop.assay(*pattern, status=1).stderr
    shop.assay("dataset", "add", "cafe", "--schema", 'public=Firm_Café "B"', "--timezone", "Europe/Paris")
    added = shop.json(*pattern)
    assert added["datasets"] == ["Firm_A"] and "cafe" in added["warnings"][0]
    assert "Europe/Paris" in shop.assay("dataset", "list").stdout
    for name in ("cafe", "Firm_A"):
        shop.assay("dataset", "remove", name)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("add ../up --schema public=shop_a", "../up"),
        ("add x --schema public=shop_z", "shop_z"),
        ("add --schema public=none_*", "none_*"),
        ("add x --table sales=nowhere", "nowhere"),
        ("add x --timezone Mars/Base", "Mars/Base"),
        ("add x --database password=secret", "password"),
        ("add x --schema public=Shop_A", "nearest name is shop_a"),
        ("add shop_a --schema public=shop_b", "--replace"),
        ("add x", "--schema"),
        ("remove shop", "nearest"),
    ],
)
def test_a_bad_definition_is_named_and_nothing_is_saved(shop, arguments, words):
    before = shop.ledger()
    done = shop.assay("dataset", *arguments.split(), status=None)
    assert done.returncode in (1, 2) and words in done.stderr and "secret" not in done.stderr
    assert shop.ledger() == before


def test_a_request_names_one_known_place(shop):
    assert codes(run(shop, "shop_x")) == ["unknown_dataset"]
    both = shop.ask({"analysis": "revenue", "dataset": "shop_a", "tables": {"sales": "shop_b.sales"}})
    assert codes(both) == ["mixed_datasets"]
    assert codes(shop.ask({"analysis": "revenue", "dataset": "shop_b", "set": {}})) == ["unknown_key"]
    assert not (latest(shop, "shop_b") / "STALE.txt").exists()
    assert "job" not in shop.json("dataset", "add", "--schema", "public=shop_*")


def test_which_analyses_read_a_table_or_a_column(shop):
    def readers(*asked):
        return [(found["name"], found.get("datasets")) for found in shop.json("readers", *asked)]

    assert readers("products") == readers("public.sales", "amount") == [("revenue", None)]
    assert readers("shop_b.products", "factor") == [("revenue", ["shop_b"])]
    assert readers("sales", "sold_at") == readers("sales_west") == []


def test_a_rewrite_targets_one_dataset_and_is_tried_on_the_others(shop, db, postgres):
    def rewrite(sql, **optimization):
        return shop.ask(
            sales.recipe(sql, replaces="revenue", optimization={"dataset": "shop_c"} | optimization)
        )

    far = postgres.new_database()
    far.execute("""
        CREATE TABLE sales AS SELECT 'north' AS region, 'tea' AS product, 5 AS amount;
        CREATE TABLE products AS SELECT 'tea' AS product, 3 AS factor;
        CREATE SCHEMA shared CREATE VIEW rates AS SELECT 2 AS rate;
    """)
    shop.assay("dataset", "add", "far", "--database", far.conninfo)
    assert shown(shop, run(shop, "far")["job"]) == 30

    db.execute("UPDATE shop_a.sales SET amount = -amount WHERE id = 7")
    wrong = rewrite(customers.SUMMED.replace("sum(amount)", "sum(abs(amount))"))
    assert codes(wrong) == ["value_differs"] and "the dataset shop_a" in said(wrong)
    db.execute("CREATE VIEW sums AS " + customers.SUMMED)
    db.execute("SET search_path = shop_c; CREATE VIEW sums AS " + customers.SUMMED)
    lacking = rewrite("SELECT region, amount FROM sums")
    assert codes(lacking) == ["unknown_table"] and "shop_a.sums" in said(lacking)
    db.execute("ALTER TABLE sales ADD cents int; ALTER TABLE shop_c.sales ADD cents int")
    lacking = rewrite(customers.SUMMED.replace("shared.rates", "shared.rates WHERE cents IS NULL"))
    assert codes(lacking) == ["missing_column"] and "the dataset shop_a" in said(lacking)

    db.execute("ALTER TABLE shop_b.products RENAME factor TO gone")
    right = rewrite(customers.SUMMED)
    db.execute("ALTER TABLE shop_b.products RENAME gone TO factor")
    assert codes(right, "warnings") == ["dataset_not_checked"] and "shop_b" in said(right, "warnings")
    assert right["status"] == "saved" and right["tables"] == {}, said(right)
    assert right["target"]["sales"] == "shop_c.sales"
    assert {f"the dataset {name}" for name in ("shop_a", "shop_c", "far")} < {
        each["data"] for each in right["compared"]
    }
    assert shown(shop, "revenue") == total(db, "public")
    shop.assay("dataset", "remove", "far")


def test_a_dataset_in_another_database_is_a_target_like_any(shop, db, postgres):
    def rewrite(sql, **keys):
        return shop.ask(sales.recipe(sql, replaces="abroad", **keys))

    west = {"orders": "sales_west"}
    db.execute("CREATE TABLE orders AS SELECT region, amount FROM sales WHERE id < 100")
    far = postgres.new_database()
    far.execute("""
        CREATE SCHEMA theirs;
        CREATE TABLE theirs.orders AS
        SELECT 'north' AS region, 9 - n % 11 AS amount FROM generate_series(1, 60000) AS n
    """)
    shop.save(sales.recipe("SELECT region, amount FROM orders", name="abroad", tables=west))
    shop.assay("dataset", "add", "far", "--database", far.conninfo, "--schema", "public=theirs")
    assert codes(run(shop, "far", "abroad"), "findings") == ["data_movement"]
    brief = shop.json("brief", "abroad")
    assert (
        brief["candidate"]["optimization"]["dataset"] == "far"
        and "must also fit theirs.orders" in brief["text"]
    )

    right = sales.GROUPED_SQL.replace("sales", "orders")
    wrong = right.replace("sum(amount)", "sum(abs(amount))")
    for keys, code in [({"optimization": {}}, "value_differs"), ({}, "results_changed")]:
        refused = rewrite(wrong, **keys)
        assert codes(refused) == [code] and "on the dataset far" in said(refused)

    saved = rewrite(right, optimization={"dataset": "far"}, tables=west)
    assert saved["status"] == "saved" and saved["checked_on"] == "whole_target", said(saved)
    assert (
        saved["optimization_note"]["rows_before"] == 60000 and shop.json("show", "abroad")["findings"] == []
    )
    assert shown(shop, "abroad") == db.execute("SELECT sum(amount) FROM sales_west")[0][0]
    assert [each["data"] for each in saved["compared"]] == ["orders", "the dataset far", "sales_west"]

    db.execute(f"DROP DATABASE {far.name} WITH (FORCE)")
    unchecked = rewrite(right, optimization={})
    assert unchecked["status"] == "error" and "the dataset far" in said(unchecked)
    shop.assay("archive", "abroad")
    shop.assay("dataset", "remove", "far")


def test_a_finding_on_a_dataset_gives_a_rewrite_its_target(shop, db, tmp_path):
    shop.configure("notify", command=f"cat >> {tmp_path}/told")
    db.execute("CREATE SCHEMA big CREATE VIEW sales_west AS TABLE public.sales_mid")
    shop.assay("dataset", "add", "big", "--table", "sales_west=big.sales_west")
    shop.save(sales.recipe("SELECT region, amount FROM sales_west", name="west"))
    assert codes(run(shop, "big", "west"), "findings") == ["data_movement"]
    shop.assay("acknowledge", "west", "data_movement", "--dataset", "big")
    assert run(shop, "big", "west")["acknowledged"] == ["data_movement"]
    assert "data_movement" not in shop.assay("list").stdout
    assert [json.loads(line)["dataset"] for line in (tmp_path / "told").read_text().splitlines()] == ["big"]
    shop.configure("notify", command="")
    assert shop.json("brief", "west")["candidate"]["optimization"]["dataset"] == "big"
    sql = sales.GROUPED_SQL.replace("sales", "sales_west")
    saved = shop.ask(sales.recipe(sql, replaces="west", optimization={}))
    assert (saved.get("target"), saved["tables"]) == ({"sales_west": "big.sales_west"}, {}), said(saved)
    assert shop.json("show", "west")["findings"] == []
    shop.assay("archive", "west")
    shop.assay("dataset", "remove", "big")


def test_a_held_run_is_accepted_for_its_dataset(shop, db):
    db.execute(
        "CREATE SCHEMA new CREATE TABLE sales (LIKE public.sales)"
        " CREATE VIEW products AS TABLE public.products"
    )
    shop.assay("dataset", "add", "new", "--schema", "public=new")
    held = run(shop, "new")
    assert codes(held) == ["empty_report"] and not latest(shop, "new").exists()
    assert shop.root / shop.json("accept", held["job"])["latest"] == latest(shop, "new")
    assert (latest(shop, "new") / "report.html").exists() and states(shop)["new"] != "failed"
    shop.assay("dataset", "remove", "new")


def test_the_pages_show_the_grid_and_a_values_history(shop):
    with Pages(shop) as pages:
        assert re.findall(r'class="cell (\w+)', pages.fetch("/grid?tag=money").text) == list(
            states(shop).values()
        )
        assert "trend?dataset=shop_b" in pages.fetch("/analyses/revenue").text
        points = shop.json("trend", "revenue", "--dataset", "shop_b")["points"]
        assert pages.fetch("/analyses/revenue/trend?dataset=shop_b").text.count("<circle") == len(points) > 1
        assert shop.id in pages.fetch("/?tag=money").text and shop.id not in pages.fetch("/?tag=x").text


@pytest.mark.thorough
def test_a_browser_goes_from_the_grid_to_a_chart(shop):
    with Pages(shop) as pages, new_browser() as browser:
        browser.get(pages.address)
        browser.get(f"{pages.origin}/grid")
        browser.find_element("link text", "money").click()
        cells = browser.find_elements("css selector", "table.grid .cell")
        assert [cell.get_attribute("class").split()[1] for cell in cells] == list(states(shop).values())
        browser.get(f"{pages.origin}/analyses/revenue")
        browser.find_elements("link text", "Chart")[1].click()
        points = shop.json("trend", "revenue", "--dataset", "shop_b")["points"]
        assert len(browser.find_elements("css selector", ".trend circle")) == len(points) > 1


def test_verify_gc_and_repair_know_of_datasets(shop, db, tmp_path):
    shop.stop()
    with Spool(tmp_path / "copy", db.conninfo) as copy:
        shutil.rmtree(copy.root)
        shutil.copytree(shop.root, copy.root, symlinks=True)
        copy.id = shop.id
        before = copy.assay("grid", "--json").stdout, copy.json("dataset", "list")
        (copy.root / "catalog.cache").unlink()
        assert (copy.assay("grid", "--json").stdout, copy.json("dataset", "list")) == before
        copy.assay("gc", "--keep-days=0")
        copy.assay("verify")
        report = (latest(copy, "shop_b") / "report.html").read_bytes()
        shutil.rmtree(latest(copy, "shop_b").parent)
        assert "latest_removed" in json.dumps(copy.json("verify", status=1))
        copy.assay("verify", "--repair")
        assert (latest(copy, "shop_b") / "report.html").read_bytes() == report
        (latest(copy, "shop_c").parent / "stray").touch()
        assert "shop_c/stray" in copy.assay("verify", status=1).stdout
