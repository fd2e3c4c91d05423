"""A request's shape, its filenames, and the untidy or hostile ways in which one can arrive."""

import hashlib
import json
import os

import pytest
from support import sales
from support.spool import codes, said


@pytest.fixture(scope="module")
def analysis(shared_spool):
    return shared_spool.save(sales.recipe())


def test_every_problem_is_reported_at_once(shared_spool):
    reply = shared_spool.ask(
        {
            "titel": "Sales",
            "inputs": [
                {"filename": "a.csv", "sql": "SELECT 1\nFORM sales x"},
                {"filename": "a.csv", "sql": "DELETE FROM sales"},
            ],
            "script": "x = (\n",
            "outputs": [{"filename": "report.pdf"}],
        }
    )
    assert (reply["status"], reply["stage"]) == ("rejected", "lint")
    assert {"unknown_key", "missing_key", "bad_filename", "duplicate_filename"} <= set(codes(reply))
    assert 'unknown key "titel"; the nearest valid one is "title"' in said(reply)
    located = [reason for reason in reply["reasons"] if "line" in reason]
    assert len(located) == 3 and all("column" in reason for reason in located)
    assert shared_spool.job_file(reply, "reasons.txt").read_text().startswith("NOT SAVED:")
    assert json.loads(shared_spool.job_file(reply, "reasons.json").read_text()) == reply["reasons"]


@pytest.mark.parametrize("key", ["title", "inputs", "script", "outputs"])
def test_a_required_key_is_named_when_missing_or_empty(shared_spool, key):
    for value in (None, type(sales.recipe()[key])()):
        reply = shared_spool.ask(sales.recipe() | {key: value})
        assert "missing_key" in codes(reply) and f'"{key}" is' in said(reply)


@pytest.mark.parametrize(
    "keys",
    [{"title": 7}, {"inputs": "SELECT 1"}, {"outputs": ["report.html"]}, {"dry_run": "yes"}, {"tables": []}],
    ids=lambda keys: next(iter(keys)),
)
def test_a_value_of_the_wrong_type_is_named(shared_spool, keys):
    reply = shared_spool.ask(sales.recipe(**keys))
    assert "wrong_type" in codes(reply) and next(iter(keys)) in said(reply)


@pytest.mark.parametrize(
    "name", ["../up.html", "/tmp/root.html", "a/b.html", ".html", 'a".html', "a\n.html", "a\x1b[2J.html"]
)
def test_a_filename_must_be_plain(shared_spool, name):
    reply = shared_spool.ask(sales.recipe(outputs=[{"filename": name}]))
    assert "bad_filename" in codes(reply)
    assert "\x1b" not in shared_spool.job_file(reply, "reasons.txt").read_text()


@pytest.mark.parametrize("name", ["../../assay.conf", "0123456789ab", "'; --", "a\x1b[2J\nb", "x" * 5000])
def test_an_unknown_id_is_only_text(shared_spool, name):
    for request in ({"analysis": name}, sales.recipe(replaces=name)):
        assert codes(shared_spool.ask(request)) == ["unknown_analysis"]


@pytest.mark.parametrize("table", ["../sales", 'sales"; DROP TABLE sales; --', "sa\nles", "a\x1b[2J"])
def test_a_table_name_is_only_a_name(shared_spool, db, analysis, table):
    reply = shared_spool.ask({"analysis": analysis, "tables": {"sales": table}})
    assert (reply["status"], reply["stage"]) == ("rejected", "fit")
    assert db.execute("SELECT count(*) FROM sales") == [(2000,)]


def test_a_request_in_the_wrong_folder_is_told_the_right_one(shared_spool, analysis):
    for request, wrong, right in [
        (sales.recipe(), "runs", "recipes"),
        ({"analysis": analysis}, "recipes", "runs"),
        (sales.candidate(analysis), "recipes", "candidates"),
    ]:
        reply = shared_spool.ask(request, wrong)
        assert codes(reply) == ["wrong_folder"] and f"belongs in incoming/{right}/" in said(reply)


def test_a_refused_run_says_not_run(shared_spool, analysis):
    reply = shared_spool.ask({"analysis": analysis, "version": 9})
    assert codes(reply) == ["unknown_version"]
    assert shared_spool.job_file(reply, "reasons.txt").read_text().startswith("NOT RUN:")


def test_an_untidy_request_is_saved_like_a_clean_one(shared_spool):
    script = sales.BAR_SCRIPT.replace("sales.parquet", "销售 数据.parquet").replace(
        "report.html", "报告 1.html"
    )
    recipe = sales.recipe(
        title="按地区 销售",
        description=None,
        replaces=None,
        tables=None,
        inputs=[
            {
                "filename": "销售 数据.parquet",
                "sql": "SELECT '区 ' || region AS region, amount\r\nFROM sales;\r\n",
            }
        ],
        script=script.replace("\n", "\r\n"),
        outputs=[{"filename": "报告 1.html"}],
    )
    sent = b"\xef\xbb\xbf" + json.dumps(recipe, ensure_ascii=False, indent=2).replace("\n", "\r\n").encode()
    reply = shared_spool.reply(shared_spool.drop(sent, "recipes", "我的 分析.JSON"))
    assert reply["status"] == "saved", said(reply)
    assert reply["request_sha256"] == hashlib.sha256(sent).hexdigest()
    assert shared_spool.job_file(reply, "request.json").read_bytes() == sent
    assert (shared_spool.root / reply["outputs"][0]).name == "报告 1.html"
    assert "按地区 销售" in shared_spool.assay("list").stdout


@pytest.mark.parametrize("name", [b"caf\xe9.json", b"a\nb.json", b"'; x.json", b"n" * 250 + b".json"])
def test_any_request_name_gets_its_reply(shared_spool, name):
    reply = shared_spool.reply(shared_spool.drop({"analysis": "none"}, name=os.fsdecode(name)))
    assert codes(reply) == ["unknown_analysis"]


def test_a_fault_that_no_further_text_could_mend_is_located_at_once(shared_spool):
    text = b'{\n  "title": "a",\n  "title": "b",\n  "description": "a key given twice is ambiguous"\n}'
    (reason,) = shared_spool.ask(text, "recipes")["reasons"]
    assert (reason["code"], reason["line"]) == ("invalid_json", 3) and "duplicate" in reason["message"]


@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda path: os.symlink("../../assay.conf", path)])
def test_what_is_not_a_file_is_answered_and_kept_aside(shared_spool, make):
    name = f"special{next(shared_spool.numbers)}.json"
    make(shared_spool.root / "incoming/recipes" / name)
    reply = shared_spool.reply(shared_spool.root / "replies/recipes" / name)
    assert codes(reply) == ["not_a_file"]
    assert shared_spool.job_file(reply, "request.json").read_bytes() == b""
    assert os.path.lexists(shared_spool.root / "set-aside" / reply["job"])


def test_a_huge_request_is_refused_without_being_read(shared_spool):
    draft = shared_spool.root / "incoming/recipes/.huge"
    with open(draft, "wb") as file:
        file.truncate(1 << 36)
    draft.rename(draft.with_name("huge.json"))
    reply = shared_spool.reply(shared_spool.root / "replies/recipes/huge.json")
    assert codes(reply) == ["request_too_large"]
    (shared_spool.root / "set-aside" / reply["job"]).unlink()


def test_the_limits_on_a_request_name_their_settings(shared_spool):
    large = shared_spool.ask(sales.recipe(description="x" * 3_000_000))
    assert codes(large) == ["request_too_large"] and "limits.request_mb" in said(large)
    inputs = [{"filename": f"{n}.parquet", "sql": "SELECT 1"} for n in range(65)]
    many = shared_spool.ask(sales.recipe(inputs=inputs))
    assert codes(many) == ["too_many_files"] and "limits.inputs" in said(many)


def test_a_recipe_kept_as_files_is_sent_whole(shared_spool, tmp_path):
    (tmp_path / "report.py").write_text(sales.BAR_SCRIPT, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / "sales.sql").write_text(sales.RAW_SQL)
    (tmp_path / "recipe.json").write_text(json.dumps(sales.recipe("sales.sql", "report.py")))
    reply = shared_spool.json("submit", tmp_path)
    stored = json.loads((shared_spool.root / "analyses" / reply["analysis"]["id"] / "v1.json").read_text())
    assert stored["inputs"][0]["sql"] == sales.RAW_SQL
    assert stored["script"].splitlines() == sales.BAR_SCRIPT.splitlines()

    (tmp_path / "sales.sql").unlink()
    for path in (tmp_path, tmp_path / "recipe.json"):
        assert "sales.sql" in shared_spool.assay("submit", path, status=1).stderr
    (tmp_path / "recipe.json").unlink()
    assert "has no recipe.json" in shared_spool.assay("submit", tmp_path, status=2).stderr


def test_a_mistyped_command_is_put_right(shared_spool, analysis):
    assert 'the nearest is "list"' in shared_spool.assay("lsit", status=2).stderr
    assert "before the command" in shared_spool.assay("--json", "list", status=2).stderr
    assert shared_spool.assay("help", "run").stdout == shared_spool.assay("run", "--help").stdout
    assert len(shared_spool.json("log", "-n1")) == 1
    assert shared_spool.json("tables", analysis, "--version", "v1") == shared_spool.json("tables", analysis)
