"""`assay mcp`, through the official Python SDK's client and as raw lines."""

import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from jsonschema import Draft202012Validator
from mcp import ClientSession, StdioServerParameters, stdio_client
from support import sales
from support.agent import WRONG

TOOLS = ["save_analysis", "run_analysis", "list_analyses", "get_analysis", "compatible_tables"]
# How each era of the protocol opens a session. Version 1 of the SDK, which conda may give, knows only one.
OPENINGS = ["initialize", *(["discover"] if hasattr(ClientSession, "discover") else [])]


class Session:
    """Results have the protocol's own keys, since the SDK's names for them differ between its versions."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments).model_dump(by_alias=True)

    def tools(self):
        return self.ask("list_tools")["tools"]

    def call(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert not result["isError"], result["content"][0]["text"]
        return result["structuredContent"]

    def refusal(self, tool, **arguments):
        result = self.ask("call_tool", tool, arguments)
        assert result["isError"]
        return result["content"][0]["text"]


@contextmanager
def connect(spool, opening=OPENINGS[-1]):
    command, *arguments = spool.command("mcp")
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(server)) as streams,
        portal.wrap_async_context_manager(ClientSession(*streams)) as client,
    ):
        session = Session(portal, client)
        session.ask(opening)
        yield session


@pytest.fixture(scope="module")
def session(shared_spool):
    shared_spool.start()
    with connect(shared_spool) as session:
        yield session


def exchange(spool, *lines):
    text = "".join(line if isinstance(line, str) else json.dumps(line) + "\n" for line in lines)
    return [json.loads(line) for line in spool.assay("mcp", input=text).stdout.splitlines()]


def request(number, method, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": params}


@pytest.mark.parametrize("opening", OPENINGS)
def test_each_era_of_the_protocol_lists_and_calls_tools(spool, opening):
    with connect(spool, opening) as session:
        tools = session.tools()
        assert [tool["name"] for tool in tools] == TOOLS
        for tool in tools:
            Draft202012Validator.check_schema(tool["inputSchema"])
        assert session.call("list_analyses") == {"analyses": []}


def test_an_agent_saves_runs_and_optimizes(session, shared_spool):
    schema = Draft202012Validator(session.tools()[0]["inputSchema"])
    schema.validate(sales.recipe())
    analysis = session.call("save_analysis", **sales.recipe(title="銷售 by region"))["analysis"]["id"]
    assert [found["id"] for found in session.call("list_analyses", search="銷售")["analyses"]] == [analysis]

    (table,) = session.call("compatible_tables", analysis=analysis)["tables"]
    assert "sales_all" in [choice["name"] for choice in table["compatible"]]
    run = session.call("run_analysis", analysis=analysis, tables={"sales": "sales_west"})
    assert "Plotly.newPlot" in (shared_spool.root / run["outputs"][0]).read_text()
    assert session.refusal("run_analysis", analysis=analysis, tables={"sales": "sales_all"}).startswith(
        "NOT RUN:"
    )
    assert session.call("get_analysis", analysis=analysis)["findings"][0]["kind"] == "data_movement"

    text = session.refusal("save_analysis", **WRONG, replaces=analysis, optimization={})
    reasons = shared_spool.root / shared_spool.ledger()[-1]["dir"] / "reasons.txt"
    assert text.startswith("NOT SAVED:") and text.startswith(reasons.read_text())
    schema.validate(sales.candidate(analysis))
    assert session.call("save_analysis", **sales.candidate(analysis))["comparison"] == "matched"
    described = session.call("get_analysis", analysis=analysis, version=1)
    assert (described["version"], described["recipe"]["version"]) == (2, 1)
    assert (Path(described["latest"]) / "report.html").exists()


def test_a_recipe_that_was_read_can_be_edited_and_sent_back(session):
    analysis = session.call("save_analysis", **sales.recipe())["analysis"]["id"]
    edit = session.call("get_analysis", analysis=analysis)["recipe"] | {
        "replaces": analysis,
        "title": "Edited",
    }
    assert session.call("save_analysis", **edit, dry_run=True)["status"] == "validated"
    assert session.call("save_analysis", **edit)["analysis"] == {"id": analysis, "version": 2}
    assert "stale_version" in session.refusal("save_analysis", **edit)


def test_bad_arguments_come_back_for_the_agent_to_read(session):
    assert '"script" is missing' in session.refusal("save_analysis", title="Only a title")
    assert session.refusal("run_analysis").startswith("NOT RUN:")
    assert "0123456789ab" in session.refusal("get_analysis", analysis="0123456789ab")
    assert "`version`" in session.refusal("compatible_tables", analysis="0123456789ab", version="two")
    assert "`search`" in session.refusal("list_analyses", search=3)
    assert '"version"' in session.refusal("get_analysis", analysis="0123456789ab", vesion=1)


def test_with_no_watcher_it_does_the_work_and_prints_only_messages(spool):
    (response,) = exchange(spool, request(1, "tools/call", name="save_analysis", arguments=sales.recipe()))
    assert response["result"]["content"][0]["text"].startswith("SAVED:")


def test_a_bad_line_spoils_no_other(spool):
    responses = exchange(
        spool,
        "\ufeff" + json.dumps(request(1, "ping")) + "\r\n\n",
        "{not json\n",
        {"id": 2},
        {"jsonrpc": "2.0", "method": "notifications/initialized"},
        request(3, "resources/list"),
        request(4, "tools/call", name="delete_analysis"),
    )
    outcomes = [(response["id"], response.get("error", {}).get("code")) for response in responses]
    assert outcomes == [(1, None), (None, -32700), (2, -32600), (3, -32601), (4, -32602)]
