"""The JSON Schemas, against real requests and replies."""

import json

import pytest
from jsonschema import Draft202012Validator
from support import sales
from support.agent import WRONG
from support.spool import SOURCE, codes

SCHEMAS = {
    path.name.split(".")[0]: json.loads(path.read_text())
    for path in SOURCE.glob("recipes/schemas/*.schema.json")
}


def is_valid(kind, value):
    return Draft202012Validator(SCHEMAS[kind]).is_valid(value)


@pytest.fixture(scope="module")
def analysis(shared_spool):
    return shared_spool.save(sales.recipe())


@pytest.fixture(scope="module")
def replies(shared_spool, analysis, db):
    """One of every outcome."""
    db.execute("CREATE TABLE sales_changing AS TABLE sales")
    changing = shared_spool.save(sales.recipe(tables={"sales": "sales_changing"}))
    db.execute("UPDATE sales_changing SET amount = amount * 2")
    replies = [shared_spool.ask({"analysis": changing})]
    db.execute("ALTER TABLE sales_changing DROP amount")
    for request in (
        {"analysis": changing},
        sales.recipe(description=None, question=None, conversation={"turns": []}, dry_run=True),
        sales.recipe(script="def ("),
        sales.recipe(script=sales.BAR_SCRIPT + "1 / 0\n"),
        {"analysis": analysis, "version": 1, "tables": {"sales": "sales_mid"}},
        {"analysis": analysis, "tables": {"sales": "sales_all"}},
        sales.candidate(analysis, WRONG["inputs"][0]["sql"]),
        sales.candidate(analysis, base_version=1),
    ):
        replies.append(shared_spool.ask(request))
    shared_spool.configure("retry", attempts=1)
    shared_spool.configure("database", conninfo=f"host={shared_spool.root}")
    replies.append(shared_spool.ask({"analysis": analysis}))
    shared_spool.configure("database", conninfo=db.conninfo)
    return replies


def test_each_is_a_schema():
    assert sorted(SCHEMAS) == ["candidate", "recipe", "reply", "run"]
    for schema in SCHEMAS.values():
        Draft202012Validator.check_schema(schema)


def test_real_requests_and_replies_are_valid(shared_spool, replies):
    assert {reply["status"] for reply in replies} == set(SCHEMAS["reply"]["properties"]["status"]["enum"])
    for reply in replies:
        Draft202012Validator(SCHEMAS["reply"]).validate(reply)
        request = json.loads(shared_spool.job_file(reply, "request.json").read_text())
        Draft202012Validator(SCHEMAS[reply["kind"]]).validate(request)


def test_the_reply_schema_describes_every_key(replies):
    assert {key for reply in replies for key in reply} <= set(SCHEMAS["reply"]["properties"])
    assert not is_valid("reply", replies[0] | {"status": "rejected"})


def test_a_stored_version_is_a_valid_edit(shared_spool, analysis, replies):
    stored = json.loads((shared_spool.root / "analyses" / analysis / "v2.json").read_text())
    Draft202012Validator(SCHEMAS["recipe"]).validate(stored | {"replaces": analysis})


def test_the_schemas_know_the_keys_that_lint_knows(shared_spool, analysis):
    requests = {
        "recipe": sales.recipe(),
        "candidate": sales.candidate(analysis),
        "run": {"analysis": analysis},
    }
    for kind, request in requests.items():
        (reason,) = shared_spool.ask(request | {"colour": 1})["reasons"]
        known = reason["hint"].removeprefix("The keys here are: ").rstrip(".").split(", ")
        assert sorted(known) == sorted(SCHEMAS[kind]["properties"])


@pytest.mark.parametrize(
    "change",
    [
        {"title": " "},
        {"title": None},
        {"script": 3},
        {"inputs": []},
        {"inputs": [{"filename": "sales.csv", "sql": sales.RAW_SQL}]},
        {"inputs": [{"filename": "sales.parquet"}]},
        {"outputs": [{"filename": "../report.html"}]},
        {"outputs": [{"filename": "report.png"}]},
        {"tables": {"sales": ""}},
        {"base_version": 0},
        {"dry_run": "yes"},
        {"replaces": "my sales"},
        {"name": "my sales"},
        {"schedule": "hourly"},
        {"parameters": {"n": {"type": "integer"}}},
    ],
    ids=str,
)
def test_what_a_schema_refuses_lint_refuses(shared_spool, change):
    request = sales.recipe() | change
    assert not is_valid("recipe", request)
    reply = shared_spool.ask(request)
    assert reply["stage"] == "lint" and codes(reply)
