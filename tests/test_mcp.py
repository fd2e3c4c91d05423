"""`assay mcp`, through the official Python SDK's client and as raw lines."""

import json
import os
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from jsonschema import Draft202012Validator
from mcp import ClientSession, StdioServerParameters, stdio_client
from support import sales
from support.agent import WRONG
from support.batches import locked
from support.spool import wait_for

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
        assert {tool["name"] for tool in tools} > set(TOOLS)
        writers = [tool["name"] for tool in tools if not tool["annotations"]["readOnlyHint"]]
        changing = "save run revert archive restore".split()
        assert set(writers) == {f"{verb}_analysis" for verb in changing} | {
            "cancel_job",
            "accept_run",
            "acknowledge_finding",
        }
        assert '"type": [' not in json.dumps(tools)
        for tool in tools:
            Draft202012Validator.check_schema(tool["inputSchema"])
        assert session.call("list_analyses") == {"analyses": []}


def test_an_agent_saves_runs_and_optimizes(session, shared_spool):
    schema = Draft202012Validator(
        next(tool for tool in session.tools() if tool["name"] == TOOLS[0])["inputSchema"]
    )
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


def test_an_agent_with_only_these_tools_goes_from_a_strange_database_to_a_rewrite_and_back(session):
    found = session.call("get_schema", search="region AMOUNT")["tables"]
    small, *_, large = (table["name"] for table in sorted(found, key=lambda table: table["rows"]))
    columns = {
        column["type"]: column["name"] for column in session.call("get_schema", table=small)["columns"][::-1]
    }
    grouped = f"SELECT {columns['text']}, sum({columns['integer']}) AS amount FROM {small} GROUP BY 1"
    totals = dict(session.call("run_query", sql=grouped)["rows"])

    recipe = sales.recipe(f"SELECT {columns['text']}, {columns['integer']} FROM {small}")
    assert "NOT SAVED" in session.refusal(
        "save_analysis", **recipe | {"script": sales.PRELUDE + "print(len(df))\ndf.oops\n" + sales.BAR_SCRIPT}
    )
    (failed,) = session.call("get_history", limit=1)["jobs"]
    printed = session.call("get_output", id=failed["job"])["printed"]
    assert printed.startswith("2000") and "Traceback" in printed and "oops" in printed

    analysis = session.call("save_analysis", **recipe)["analysis"]["id"]
    values = session.call("get_values", id=analysis)["values"]
    assert totals.items() <= {row["label"]: row["value"] for row in values}.items()
    assert "data_movement" in session.refusal("run_analysis", analysis=analysis, tables={small: large})

    brief = session.call("get_brief", analysis=analysis)
    assert large in brief["text"]
    wrong, right = (
        brief["candidate"] | {"inputs": [{"filename": "sales.parquet", "sql": sql}]}
        for sql in (grouped.replace("sum(", "max("), grouped)
    )
    assert "value_differs" in session.refusal("save_analysis", **wrong)
    assert session.call("save_analysis", **right)["analysis"]["version"] == 2
    assert session.call("revert_analysis", analysis=analysis, version=1)["analysis"]["version"] == 3
    assert session.call("diff_versions", analysis=analysis, **{"from": 1})["changes"] == []


def read_on(session, tool, arguments, shown, cut):
    """All of a list or a text that was cut short."""
    while cut:
        page = session.call(tool, **arguments, part=cut["part"], offset=cut["offset"])
        assert len(json.dumps(page, separators=(",", ":"), ensure_ascii=False).encode()) <= 8000
        shown += page.get("items") or page["text"]
        cut = page.get("left_out", {"parts": [None]})["parts"][0]
    return shown


def test_a_long_answer_is_cut_and_says_how_to_get_the_rest(session, db):
    arguments = {"analysis": session.call("save_analysis", **sales.recipe())["analysis"]["id"]}
    db.execute(
        "CREATE SCHEMA many;" + "".join(f"CREATE VIEW many.other_{n} AS SELECT 1 AS n;" for n in range(300))
    )
    first = session.call("compatible_tables", **arguments)
    assert len(json.dumps(first, separators=(",", ":"))) <= 8000
    whole = session.call("compatible_tables", **arguments, max_kb=1000)["tables"][0]
    (cut,) = first["left_out"]["parts"]
    assert cut["total"] == 300 and first["tables"][0]["compatible"] == whole["compatible"]
    shown = first["tables"][0]["incompatible"]
    assert read_on(session, "compatible_tables", arguments, shown, cut) == whole["incompatible"]

    arguments = {"sql": "SELECT string_agg(n || '銷', '') FROM generate_series(1, 3000) AS n"}
    first = session.call("run_query", **arguments)
    text = read_on(session, "run_query", arguments, first["rows"][0][0], first["left_out"]["parts"][0])
    assert text == "".join(f"{n}銷" for n in range(1, 3001))
    assert "`part`" in session.refusal("run_query", **arguments, part="/nothing")


def test_a_save_reports_progress_and_holds_up_no_read(session, db):
    heard = []

    async def on_progress(progress, _total, message):
        heard.append((progress, message))

    with locked(db, "sales"):
        saving = session.portal.start_task_soon(
            lambda: session.client.call_tool("save_analysis", sales.recipe(), progress_callback=on_progress)
        )
        wait_for(lambda: len(heard) > 1 and "fit, stage 2 of" in heard[-1][1], "progress")
        assert "analyses" in session.call("list_analyses") and not saving.done()
    assert saving.result(60).content[0].text.startswith("SAVED")
    assert [number for number, _ in heard] == list(range(1, len(heard) + 1))


def test_a_job_is_listed_and_cancelled_while_its_save_waits(session, db):
    db.execute("CREATE TABLE sales_stuck AS TABLE sales")
    with locked(db, "sales_stuck"):
        recipe = sales.recipe("SELECT region, amount FROM sales_stuck")
        saving = session.portal.start_task_soon(session.client.call_tool, "save_analysis", recipe)
        [job] = wait_for(lambda: [job["job"] for job in session.call("list_jobs")["jobs"] if "job" in job])
        session.ask("call_tool", "cancel_job", {"job": job})
        assert "cancelled" in saving.result(60).content[0].text
    assert session.call("list_jobs")["jobs"] == []


def test_a_cancelled_call_stops_and_saves_nothing(shared_spool, db):
    def send(*messages):
        server.stdin.write("".join(json.dumps(message) + "\n" for message in messages))
        server.stdin.flush()

    def cancel(number):
        return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": number}}

    def save(number):
        return request(
            number, "tools/call", name="save_analysis", arguments=sales.recipe(title=f"Call {number}")
        )

    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'sales_west'::regclass"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(shared_spool.command("mcp"), **pipes) as server:
        with locked(db, "sales"), locked(db, "sales_west"):
            send(request(1, "tools/call", name="run_query", arguments={"sql": "TABLE sales_west"}))
            wait_for(lambda: db.execute(waiting), "the query")
            send(save(2), save(3), cancel(3), cancel(1))
            wait_for(lambda: not db.execute(waiting), "the query to end", seconds=8)
            wait_for(lambda: list(shared_spool.root.glob("work/*/lint.notes.json")), "the first save")
            send(cancel(2), save(4))
            wait_for(
                lambda: ("recipe", "cancelled") in [(e["kind"], e.get("code")) for e in shared_spool.ledger()]
            )
        answers = server.communicate()[0].splitlines()
    assert [json.loads(line)["id"] for line in answers] == [4]
    titles = [analysis["title"] for analysis in shared_spool.json("list")]
    assert [title for title in titles if title.startswith("Call")] == ["Call 4"]


def test_json_that_cannot_be_held_is_refused_under_its_own_id(shared_spool):
    responses = exchange(
        shared_spool,
        request(1, "tools/call", name="get_analysis", arguments={"version": 2**64}),
        {"params": {"id": 9, "text": '"id": 8, \ud800'}, "id": 'two "\\', "method": "ping"},
        request(2**64, "ping"),
        request("\udc00", "ping"),
    )
    assert [response["id"] for response in responses] == [1, 'two "\\', 2**64, "\udc00"]
    assert all("error" in response for response in responses)
