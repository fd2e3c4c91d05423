"""Names, tags, schedules, thresholds and archiving, and recipes kept as folders."""

import json
import shutil

import pytest
from support import sales
from support.spool import Spool, codes, said


def listed(spool, *options):
    return [summary.get("name") for summary in spool.json("list", *options)]


def test_a_name_works_wherever_an_id_does_and_is_inherited(shared_spool):
    spool = shared_spool
    analysis = spool.save(sales.recipe(name="by-region", tags=["money", "eu"], schedule="weekly"))
    line = spool.ledger()[-1]
    assert (line["analysis_name"], line["tags"], line["schedule"]) == ("by-region", ["money", "eu"], "weekly")
    assert spool.save(sales.candidate("by-region", target="sales_west")) == analysis
    assert spool.ask({"analysis": "by-region"})["analysis"] == {"id": analysis, "version": 2}
    for command in ("show", "log", "diff", "values", "tables", "inputs"):
        assert spool.json(command, "by-region") == spool.json(command, analysis)
    assert listed(spool, "--tag", "eu") == ["by-region"] and listed(spool, "--tag", "e") == []
    assert codes(spool.ask(sales.recipe(name="by-region"))) == ["name_taken"]

    spool.save(sales.recipe(replaces="by-region", name="regions", tags=[]))
    assert {"name", "tags"} < {change["part"] for change in spool.json("diff", "regions")["changes"]}
    assert codes(spool.ask({"analysis": "by-region"})) == ["unknown_analysis"]
    assert "tags" not in spool.json("show", "regions")


def test_of_two_saves_that_want_one_name_one_gets_it(shared_spool):
    replies = [
        shared_spool.reply(path) for path in [shared_spool.drop(sales.recipe(name="twin")) for _ in "ab"]
    ]
    assert sorted(codes(reply) for reply in replies) == [[], ["name_taken"]]
    shared_spool.assay("verify")


@pytest.mark.parametrize(
    ("keys", "code", "words"),
    [
        ({"name": "../x"}, "bad_name", "../x"),
        ({"name": "0123456789ab"}, "bad_name", "0123456789ab"),
        ({"tags": ["a b"]}, "bad_name", "tags[0]"),
        ({"tags": "money"}, "wrong_type", "tags"),
        ({"schedule": "hourly"}, "wrong_type", "hourly"),
        ({"thresholds": {"moved_ratio": "5%"}}, "wrong_type", "5%"),
        ({"thresholds": {"moved": 1}}, "unknown_key", "moved_ratio"),
    ],
    ids=str,
)
def test_a_bad_property_is_named(shared_spool, keys, code, words):
    reply = shared_spool.ask(sales.recipe(**keys))
    assert codes(reply) == [code] and words in said(reply)


def test_the_batch_follows_schedules_thresholds_and_archiving(spool, db):
    def batch(status=0):
        return {run["title"]: run for run in spool.json("run", "--all", status=status)["runs"]}

    db.execute("CREATE TABLE moving AS TABLE sales")
    kinds = {"daily": {}, "calm": {"thresholds": {"moved_ratio": 0.5}}} | {
        schedule: {"schedule": schedule} for schedule in ("weekly", "monthly", "off")
    }
    for name, keys in kinds.items():
        spool.save(sales.recipe("SELECT region, amount FROM moving", name=name, title=name, **keys))
    db.execute("UPDATE moving SET amount = amount * 1.2")
    runs = batch()
    assert {name: codes(run, "findings") for name, run in runs.items()} == {
        "daily": ["facts_moved"],
        "calm": [],
    }

    spool.assay("archive", "daily", "--reason", "Replaced")
    assert (spool.ledger()[-1]["kind"], listed(spool, "--archived")) == ("archive", ["daily"])
    assert "daily" not in listed(spool) and codes(spool.ask({"analysis": "daily"})) == ["archived"]
    db.execute("ALTER TABLE moving RENAME TO moved")
    spool.assay("run", "weekly", status=1)
    db.execute("ALTER TABLE moved RENAME TO moving")
    assert set(batch()) == {"calm", "weekly"}
    spool.assay("restore", "daily")
    assert set(batch()) == {"calm", "daily"}
    spool.assay("verify")

    # The schedule goes by the ledger's times, so these are moved back.
    spool.stop()
    lines = [line | {"time": "2020" + line["time"][4:]} for line in spool.ledger()]
    text = "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
    (spool.root / "ledger.jsonl").write_text(text)
    (spool.root / "catalog.cache").unlink()
    assert set(batch()) == {"calm", "daily", "weekly", "monthly"}


def write_folder(folder, **keys):
    folder.mkdir(parents=True, exist_ok=True)
    recipe = sales.recipe(**keys)
    (folder / "q.sql").write_text(recipe["inputs"][0].pop("sql") + "\n")
    (folder / "draw.py").write_text(recipe.pop("script"))
    recipe["inputs"][0]["sql_file"] = "q.sql"
    (folder / "recipe.json").write_text(json.dumps(recipe | {"script_file": "draw.py"}))


def actions(spool, *arguments, **options):
    return {step["name"]: step["action"] for step in spool.json("apply", *arguments, **options)}


def test_apply_makes_the_spool_match_and_export_writes_it_back(spool, db, tmp_path):
    git = tmp_path / "git"
    write_folder(git / "one", tags=["money"], checks=[], assumptions=[])
    write_folder(git / "team" / "two", name="second", parameters={"n": {"type": "integer", "default": 1}})
    unnamed = spool.save(sales.recipe(tables={"sales": "sales_west"}))
    assert actions(spool, git) == {"one": "create", "second": "create"}
    before = spool.ledger()
    script = git / "one" / "draw.py"
    script.write_bytes(b"\xef\xbb\xbf" + script.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert set(actions(spool, git / "one", git / "team").values()) == {"unchanged"}
    assert spool.ledger() == before

    write_folder(git / "one", sql="SELECT region, amount + 1 AS amount FROM sales")
    preview = spool.assay("apply", git, "--dry-run").stdout
    assert "one: update" in preview and "the edit changes report.html" in preview and "north" in preview
    assert spool.json("show", "one")["version"] == 1
    assert actions(spool, git) == {"one": "update", "second": "unchanged"}
    assert "tags" not in spool.json("show", "one")

    spool.save(sales.recipe(sales.GROUPED_SQL, replaces="second"))
    written = {folder["folder"] for folder in spool.json("export", git) if folder["written"]}
    assert written == {str(git / "team/two"), str(git / unnamed)}
    assert {path.name for path in (git / "team/two").iterdir()} == {"recipe.json", "q.sql", "draw.py"}
    assert set(actions(spool, git).values()) == {"unchanged"}
    write_folder(tmp_path / "taken/one", name="unsaved")
    spool.assay("export", tmp_path / "taken")
    assert "unsaved" in (tmp_path / "taken/one/recipe.json").read_text()
    spool.assay("export", tmp_path / "out")
    assert actions(spool, tmp_path / "out") == dict.fromkeys(["one", "second", unnamed], "unchanged")
    assert (tmp_path / "out/one/sales.sql").read_text() == (git / "one/q.sql").read_text()
    with Spool(tmp_path / "other", db.conninfo) as other:
        assert actions(other, tmp_path / "out/second") == {"second": "create"}
        assert other.json("show", "second", 1)["parameters"] == {"n": {"type": "integer", "default": 1}}


def test_a_folder_need_not_repeat_the_assumptions(shared_spool, tmp_path):
    assumed = [{"message": "No amount is missing.", "guard": "SELECT 1 FROM sales WHERE amount IS NULL"}]
    write_folder(tmp_path / "assuming", assumptions=assumed)
    assert actions(shared_spool, tmp_path) == {"assuming": "create"}
    assert shared_spool.json("show", "assuming", 1)["assumptions"] == assumed
    write_folder(tmp_path / "assuming")
    assert actions(shared_spool, tmp_path) == {"assuming": "unchanged"}
    write_folder(tmp_path / "assuming", sql=sales.RAW_SQL + "\r\n", title="Again")
    assert actions(shared_spool, tmp_path) == {"assuming": "update"}
    assert shared_spool.json("show", "assuming", 2)["assumptions"] == assumed
    shared_spool.assay("archive", "assuming")
    assert "note: it is archived" in shared_spool.assay("apply", tmp_path).stdout


def test_apply_sends_nothing_when_a_folder_is_wrong(spool, tmp_path):
    write_folder(tmp_path / "git/a")
    shutil.copytree(tmp_path / "git/a", tmp_path / "git/b/a")
    assert "both" in spool.assay("apply", tmp_path / "git", status=1).stderr
    (tmp_path / "git/b/a/q.sql").unlink()
    assert "q.sql" in spool.assay("apply", tmp_path / "git", status=1).stderr
    assert "nowhere" in spool.assay("apply", tmp_path / "nowhere", status=2).stderr
    assert spool.ledger() == []
    write_folder(tmp_path / "git/b/a", name="b", shedule="off")
    assert "shedule" in spool.assay("apply", tmp_path / "git/b", status=1).stdout
