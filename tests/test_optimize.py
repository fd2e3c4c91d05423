"""`assay optimize`: the brief, and the loop around a scripted agent."""

import json
import re
import shlex

import pytest
from support import sales
from support.agent import RIGHT, TOO_LARGE, WRONG, Agent
from support.spool import codes


def with_finding(spool, **keys):
    analysis = spool.save(sales.recipe(**keys))
    run = spool.ask({"analysis": analysis, "tables": {"sales": "sales_all"}})
    assert codes(run, "findings") == ["data_movement"]
    return analysis


def stored(spool, analysis):
    return [json.loads(path.read_text()) for path in sorted(spool.root.glob(f"analyses/{analysis}/v*.json"))]


@pytest.fixture(scope="module")
def unsolved(shared_spool):
    """An analysis with a finding, which no test mends."""
    return with_finding(shared_spool, title="Sales \x1b[2J")


def test_the_brief_holds_all_that_a_rewrite_needs(shared_spool):
    analysis = with_finding(shared_spool)
    brief = shared_spool.assay("optimize", analysis).stdout
    for words in (
        "data_movement",
        sales.RAW_SQL,
        sales.BAR_SCRIPT,
        "sales_all",
        "amount integer",
        "50,000 rows",
        "keep the drawing code and the order, and do not round",
    ):
        assert words in brief
    candidate = json.loads(re.search("```json\n(.*?)\n```", brief, re.S)[1])
    assert candidate == shared_spool.json("optimize", analysis)["candidate"]
    candidate["inputs"][0]["sql"] = sales.GROUPED_SQL
    assert shared_spool.ask(candidate)["status"] == "saved"
    assert "None is open" in shared_spool.assay("optimize", analysis).stdout


def test_the_brief_cannot_drive_a_terminal(shared_spool, unsolved):
    assert "\x1b" not in shared_spool.assay("optimize", unsolved).stdout


def test_reasons_go_back_until_a_candidate_passes(shared_spool, tmp_path):
    analysis = with_finding(shared_spool, conversation=["asked on Monday"])
    in_prose = f"Here it is {{as asked}}:\n```json\n{json.dumps(RIGHT, indent=1)}\n```\nDone."
    agent = Agent(tmp_path, TOO_LARGE, WRONG, in_prose)
    result = shared_spool.json("optimize", analysis, "--agent", agent.command)
    replies = [attempt["reply"] for attempt in result["attempts"]]
    assert [reply.get("stage") for reply in replies] == ["fetch", "compare", None]
    assert result["status"] == "saved"
    first, second, third = agent.briefs()
    assert "NOT SAVED" not in first and "too_many_rows" in second
    assert replies[1]["reasons"][0]["code"] in third and "max(amount)" in third
    _, rewrite = stored(shared_spool, analysis)
    assert rewrite["tables"] == {"sales": "sales_all"} and rewrite["conversation"] == ["asked on Monday"]
    assert rewrite["optimization_note"]["note"] == "Sums in SQL."


def test_nothing_is_saved_when_no_try_passes(shared_spool, unsolved, tmp_path):
    agent = Agent(tmp_path, "I cannot do that.", '{"inputs": [', TOO_LARGE, RIGHT)
    said = shared_spool.assay("optimize", unsolved, "--agent", agent.command, status=1).stdout
    for words in ("holds no JSON object", "JSON is broken", "too_many_rows", "Nothing was saved"):
        assert words in said
    assert len(agent.briefs()) == 3 and len(stored(shared_spool, unsolved)) == 1


def test_the_agent_cannot_choose_an_easier_gate(shared_spool, unsolved, tmp_path):
    easier = ({"optimization": None}, {"optimization": {"target": {"sales": "sales"}}}, {"replaces": None})
    agent = Agent(tmp_path, *(TOO_LARGE | keys for keys in easier))
    result = shared_spool.json("optimize", unsolved, "--agent", agent.command, status=1)
    assert [codes(attempt["reply"]) for attempt in result["attempts"]] == [["too_many_rows"]] * 3


def test_the_loop_stops_when_the_analysis_changes_under_it(shared_spool, tmp_path):
    analysis = with_finding(shared_spool)
    agent = Agent(tmp_path, RIGHT, RIGHT)
    (tmp_path / "edit.json").write_text(json.dumps(sales.recipe(replaces=analysis, title="Edited")))
    edit = shlex.join(shared_spool.command("submit", tmp_path / "edit.json"))
    result = shared_spool.json("optimize", analysis, "--agent", f"{edit} >&2; {agent.command}", status=1)
    assert len(result["attempts"]) == 1 and "out of date" in result["message"]
    assert stored(shared_spool, analysis)[-1]["title"] == "Edited"


def test_the_settings_name_the_agent_and_bound_it(spool):
    analysis = with_finding(spool)
    spool.configure("agent", command="sleep 1000", tries=2, seconds=0.1)
    assert spool.assay("optimize", analysis, status=1).stdout.count("no answer within") == 2
    assert "exit status 3" in spool.assay("optimize", analysis, "--agent", "exit 3", status=1).stdout
    assert "## The rules" in spool.assay("optimize", analysis, "--brief").stdout


def test_an_unknown_analysis_or_finding_is_named(shared_spool, unsolved):
    assert "0123456789ab" in shared_spool.assay("optimize", "0123456789ab", status=1).stderr
    assert (
        "slow_query" in shared_spool.assay("optimize", unsolved, "--finding", "slow_query", status=1).stderr
    )
