"""The table of operations, and `schema`, `query`, `values`, `inputs` and `output`."""

import csv
import io
import json
import os
import pty
import re
import subprocess

import pandas as pd
import pytest
from support import sales
from support.batches import locked
from support.pages import Pages
from support.spool import ASSAY, SOURCE

LABELS = ["=1+1", "+cmd", "-a", "@sum", 'say "a,b"', "銷售"]
LABELLED = "SELECT name AS region, -amount AS amount FROM sales JOIN labels USING (id)"


@pytest.fixture(scope="module")
def saved(db, shared_spool):
    rows = ", ".join(f"({number}, '{label}')" for number, label in enumerate(LABELS, 1))
    db.execute(f"""
        CREATE TABLE labels (id int PRIMARY KEY, name text NOT NULL, parent int REFERENCES labels);
        INSERT INTO labels VALUES {rows};
        COMMENT ON TABLE labels IS 'Shelf tags';
        COMMENT ON COLUMN labels.name IS 'As printed';
        CREATE SCHEMA archive;
        CREATE VIEW archive."Sales 2023" AS SELECT region FROM sales;
        ANALYZE labels;
    """)
    return shared_spool.ask(sales.recipe(LABELLED, sales.BAR_SCRIPT + "print('rows:', len(df), '\\x1b')\n"))


def test_no_door_reaches_the_spool_or_the_database_by_itself():
    doors = list((SOURCE / "pipeline/front").rglob("*.[ch]"))
    reaching = re.compile(r'\bSpool\b|->spool\b|#include "(core/spool/(?!format)|postgres/|sandbox/)')
    assert doors and [path.name for path in doors if reaching.search(path.read_text())] == []


def test_schema_lists_searches_and_describes(shared_spool, saved):
    tables = {table["name"]: table for table in shared_spool.json("schema")["tables"]}
    assert tables['archive."Sales 2023"']["kind"] == "view" and "pg_class" not in tables
    assert tables["sales"]["rows"] == 2000 and tables["sales"]["bytes"] > 0
    assert [
        table["name"] for table in shared_spool.json("schema", "--search", "PRINTED shelf")["tables"]
    ] == ["labels"]
    labels = shared_spool.json("schema", "labels")
    assert labels["columns"][1] == {
        "name": "name",
        "type": "text",
        "nullable": False,
        "comment": "As printed",
    }
    assert labels["keys"] == ["PRIMARY KEY (id)", "FOREIGN KEY (parent) REFERENCES labels(id)"]
    assert re.search(
        r"^region +text +true$", shared_spool.assay("schema", 'archive."Sales 2023"').stdout, re.M
    )
    assert "no table" in shared_spool.assay("schema", "x'; --", status=1).stderr


def test_a_query_gives_its_first_rows_and_its_plan(shared_spool):
    found = shared_spool.json(
        "query",
        "SELECT id, id = 1, NULL, 0.5, 0.12345678901234567890, 'NaN'::float FROM sales ORDER BY 1; -- all",
        "-n2",
    )
    assert found["rows"][0] == [1, True, None, 0.5, "0.12345678901234567890", "NaN"]
    assert (len(found["rows"]), found["more_rows"], found["columns"][0]) == (
        2,
        True,
        {"name": "id", "type": "bigint"},
    )
    assert "Sort" in found["plan"][0]
    assert re.search(
        r"^count\n2000$",
        shared_spool.assay("query", "--", "-- how many\nSELECT count(*) FROM sales").stdout,
        re.M,
    )


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM sales",
        "SELECT 1; SELECT 2",
        "SELECT 1) AS a, (SELECT 2",
        "SELECT set_config('jit', 'on', true)",
    ],
)
def test_a_query_is_refused_as_an_input_would_be(shared_spool, sql):
    code = shared_spool.ask(sales.recipe(sql))["reasons"][0]["code"]
    assert f"({code})" in shared_spool.assay("query", sql, status=1).stderr


def test_a_query_is_recorded_without_its_rows(shared_spool):
    job = shared_spool.json("query", "SELECT upper('secret')")["job"]
    shared_spool.assay("query", "SELECT 1 / 0", status=1)
    failed, passed = shared_spool.json("log", "--kind", "query", "-n", 2)
    assert (passed["job"], passed["status"], failed["status"]) == (job, "ran", "rejected")
    assert not any(b"SECRET" in path.read_bytes() for path in (shared_spool.root / passed["dir"]).iterdir())
    assert "    SELECT upper('secret')\n" in shared_spool.assay("show", job).stdout
    with Pages(shared_spool) as pages:
        page = pages.fetch(f"/jobs/{failed['job']}").text
        assert "SELECT 1 / 0" in page and "division by zero" in page
    shared_spool.assay("verify")


def test_a_report_in_history_is_served_whole_after_its_copy_expires(shared_spool):
    reply = shared_spool.ask(sales.recipe(script=sales.BAR_SCRIPT.replace('"cdn"', "True")))
    copy = shared_spool.root / reply["outputs"][0]
    whole = copy.read_bytes()
    copy.unlink()
    with Pages(shared_spool) as pages:
        frame = re.search('<iframe src="([^"]*)"', pages.fetch(f"/jobs/{reply['job']}").text)[1]
        assert pages.fetch(frame).body.startswith(whole)


def test_a_query_has_an_inputs_time_limit(spool):
    assert "nothing" in spool.assay("query", "SELECT nothing FROM sales", status=1).stderr
    assert spool.assay("query", "", status=1).stderr
    spool.configure("database", query_seconds=0.3)
    assert "0.3" in spool.assay("query", "SELECT count(*) FROM sales_all a, sales_all b", status=1).stderr


def test_values_stay_text_in_a_spreadsheet(shared_spool, saved, db):
    amounts = {name: int(amount) for name, amount in db.execute(LABELLED)}
    values = shared_spool.json("values", saved["analysis"]["id"])["values"]
    assert amounts.items() <= {row["label"]: row["value"] for row in values}.items()
    text = shared_spool.assay("values", saved["job"], "--csv").stdout
    rows = {row["label"]: row["value"] for row in csv.DictReader(io.StringIO(text))}
    for label, amount in amounts.items():
        assert rows["'" * (label[0] in "=+-@") + label] == str(amount)
    assert "it has original" in shared_spool.assay("values", saved["job"], "--trial", "..", status=1).stderr
    assert "neither" in shared_spool.assay("values", "0123456789ab", status=1).stderr


def test_inputs_and_printed_output(shared_spool, saved):
    (listed,) = shared_spool.json("inputs", saved["job"])["inputs"]
    assert sorted(pd.read_parquet(listed["path"])["region"]) == sorted(LABELS)
    assert "    rows: 6 \\x1b\n" in shared_spool.assay("output", saved["job"]).stdout


def test_downloads(shared_spool, saved):
    job = saved["job"]
    with Pages(shared_spool) as pages:
        link = re.search('href="([^"]*/original/sales.parquet)"', pages.fetch(f"/jobs/{job}").text)[1]
        assert len(pd.read_parquet(io.BytesIO(pages.fetch(link).body))) == len(LABELS)
        assert json.loads(pages.fetch(f"/values?id={job}&format=json").text) == shared_spool.json(
            "values", job
        )
        assert ",'=1+1," in pages.fetch(f"/values?id={job}&format=csv").text
        assert "result-rows" not in pages.fetch("/query?sql=SELECT+1").text
        assert pages.fetch("/gc", {}).status == pages.fetch("/file").status == 404


def test_diff_says_when_two_runs_differ_in_version(shared_spool):
    first = shared_spool.ask(sales.recipe())
    analysis = first["analysis"]["id"]
    again = shared_spool.ask({"analysis": analysis})
    edited = shared_spool.ask(sales.recipe(sales.RAW_SQL + " WHERE id > 9", replaces=analysis))
    assert "note" not in shared_spool.json("diff", first["job"], again["job"])
    assert (
        f"version 1 of {analysis}, then version 2"
        in shared_spool.assay("diff", again["job"], edited["job"]).stdout
    )


def test_submit_shows_its_stage_on_a_terminal(shared_spool, db, tmp_path):
    (tmp_path / "request.json").write_text(json.dumps(sales.recipe()))
    screen, terminal = pty.openpty()
    command = shared_spool.command("submit", tmp_path / "request.json")
    with locked(db, "sales"):
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=terminal, env=os.environ | {"TERM": "xterm"}
        )
        os.close(terminal)
        shown = b""
        while b"recipe: fit, stage 2 of" not in shown:
            shown += os.read(screen, 1000)
    assert process.wait(60) == 0
    os.close(screen)


def test_compare_needs_only_two_files(tmp_path):
    def compare(bars, *options):
        for name, shown in (("a.html", {"x": 1000, "y": 2.5}), ("b.html", bars)):
            figure = json.dumps([{"type": "bar", "x": list(shown), "y": list(shown.values())}])
            (tmp_path / name).write_text(
                f'<div id="p"></div><script>Plotly.newPlot("p", {figure}, {{}})</script>'
            )
        return subprocess.run(
            [ASSAY, "compare", "a.html", *options], cwd=tmp_path, capture_output=True, text=True
        )

    for bars, options, status in (
        ({"x": 1000, "y": 2.5 + 1e-12}, "b.html", 0),
        ({"x": 1000, "y": 2.501}, "b.html", 1),
        ({"x": 1000, "y": 2.501}, "b.html --tolerance 0.01", 0),
        ({"x": 1001, "y": 2.5}, "b.html --tolerance 0.01", 1),
        ({"x": 1001, "y": 2.5}, "b.html --tolerance 0.01 --inexact-whole-numbers", 0),
        ({"y": 2.5, "x": 1000}, "b.html", 1),
        ({"y": 2.5, "x": 1000}, "b.html --ignore-order", 0),
        ({}, "b.html --tolerance 1%", 2),
        ({}, "b.html --tolerance nan", 2),
        ({}, "absent.html", 2),
        ({}, "", 2),
    ):
        assert compare(bars, *options.split()).returncode == status, (bars, options)
    assert compare({"x": 7, "y": 2.5}, "b.html").stdout.startswith("DIFFERENT: b.html")
    assert (
        json.loads(compare({"x": 7, "y": 2.5}, "b.html", "--json").stdout)["reasons"][0]["code"]
        == "value_differs"
    )


def test_an_inputs_rows_as_csv_for_a_spreadsheet(shared_spool, saved):
    sql = """SELECT name AS region, -amount AS amount, sold_at::date AS day, NULL::float8 AS "=gap",
             ARRAY[id] AS ids FROM sales JOIN labels USING (id) ORDER BY id"""
    job = shared_spool.ask(sales.recipe(sql))["job"]
    heading, *rows = csv.reader(
        io.StringIO(shared_spool.assay("input", job, "--csv").stdout.lstrip("\ufeff"))
    )
    assert heading == ["region", "amount", "day", "'=gap", "ids"]
    assert [row[0] for row in rows] == ["'" + label for label in LABELS[:4]] + LABELS[4:]
    assert int(rows[0][1]) < 0 and rows[0][2:] == ["2024-01-01", "", "[1]"]
    assert "no input other.parquet" in shared_spool.assay("input", job, "other.parquet", status=1).stderr


def test_history_shows_the_author_and_the_reason_beside_the_user(shared_spool, saved):
    job = shared_spool.json(
        "run", saved["analysis"]["id"], "--author", "audit bot", "--reason", "Q3 <check>"
    )["job"]
    sender = f"{shared_spool.ledger()[-1]['user']} (for audit bot)"
    for command in (["show", job], ["log", "-n", 1]):
        text = shared_spool.assay(*command).stdout
        assert sender in text and "Q3 <check>" in text
    with Pages(shared_spool) as pages:
        for path in (f"/jobs/{job}", "/history"):
            text = pages.fetch(path).text
            assert "for audit bot" in text and "Q3 &lt;check&gt;" in text


def test_the_manual_names_every_command():
    listing = subprocess.run([ASSAY, "--help"], capture_output=True, text=True).stdout
    manual = (SOURCE / "docs/man/assay.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  ([a-z-]+) ", listing, re.MULTILINE)
    assert (
        commands and [name for name in commands if not re.search(rf'\.TP\n\.B\w? "?{name}\b', manual)] == []
    )
