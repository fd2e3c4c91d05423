"""What the lint stage makes of a script."""

import pytest
from support.sales import BAR_SCRIPT, recipe
from support.scripts import ask, read_job
from support.spool import codes, said

WRITE = 'open(f"{OUTPUT_DIR}/report.html", "w")\n'


def lint(spool, script, *filenames):
    """The reply to a script with these inputs. Its table does not exist, so it gets no further than fit."""
    inputs = [{"filename": name, "sql": "SELECT 1 FROM absent"} for name in filenames or ["sales.parquet"]]
    return spool.ask(recipe(script=script, inputs=inputs))


def places(reply):
    return [(reason["code"], reason.get("line"), reason.get("column")) for reason in reply["reasons"]]


@pytest.mark.parametrize(
    "reading",
    [
        'read(os.path.join(DATA_DIR, "a_1.parquet")), read(DATA_DIR + "/b_1.parquet")',
        'folder = Path(os.environ["DATA_DIR"])\nread(folder / "a_1.parquet", folder / "b_1.parquet")',
        'for name in ("a_1", "b_1"):\n    read(f"{DATA_DIR}/{name}.parquet")',
        'for name in "ab":\n    read(f"{DATA_DIR}/{name}_1.parquet")',
        'for name in "ab":\n    read("%s/%s_1.parquet" % (DATA_DIR, name))',
        'for name in "ab":\n    read("{}/{}_1.parquet".format(DATA_DIR, name))',
        '[read(Path(DATA_DIR, name).with_suffix(".parquet")) for name in ("a_1", "b_1")]',
        '[read(path) for path in Path(DATA_DIR).glob("*.parquet")]',
        '[read(name) for name in os.listdir(os.getenv("DATA_DIR"))]',
        "pd.read_parquet(Path(DATA_DIR))",
        'pd.read_parquet(f"{DATA_DIR}/")',
    ],
)
def test_ways_of_naming_inputs(shared_spool, reading):
    reply = lint(shared_spool, f"{reading}\n{WRITE}", "a_1.parquet", "b_1.parquet")
    assert reply["stage"] == "fit", said(reply)


def test_comments_and_docstrings_do_not_count(shared_spool):
    script = (
        '"""Reads DATA_DIR/sales.parquet."""\n# and writes to OUTPUT_DIR\ndef f():\n    "sales.parquet"\n'
    )
    reply = lint(shared_spool, script)
    assert (reply["status"], reply["stage"]) == ("rejected", "lint")
    assert codes(reply) == ["data_dir_unused", "output_dir_unused", "input_not_named"]


def test_every_problem_comes_at_once_with_its_place(shared_spool):
    script = (
        'import pandas\n销售 = pandas.read_parquet("/data/all_sales.parquet")\n销售.to_html("report.html")\n'
    )
    reply = lint(shared_spool, script)
    assert places(reply) == [
        ("data_dir_unused", 2, 26),
        ("output_dir_unused", 3, 12),
        ("input_not_named", 2, 26),
    ]
    assert 'names "all_sales.parquet", which is not an input' in said(reply)


def test_only_the_forgotten_input_is_named(shared_spool):
    reply = lint(shared_spool, f'read(f"{{DATA_DIR}}/a.parquet")\n{WRITE}', "a.parquet", "b.parquet")
    assert codes(reply) == ["input_not_named"]
    assert '"b.parquet"' in said(reply)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mistake", "column"), [("totals = = 1", 10), ("return totals", 1), ("%matplotlib inline", 1)]
)
def test_a_syntax_error_is_placed_and_quoted(shared_spool, mistake, column, newline):
    reply = lint(shared_spool, f"{BAR_SCRIPT}{mistake}\n".replace("\n", newline))
    assert places(reply) == [("script_syntax", BAR_SCRIPT.count("\n") + 1, column)]
    assert mistake in said(reply)


def test_a_syntax_error_hides_no_other_problem(shared_spool):
    reply = ask(shared_spool, 'read(DATA_DIR, "other.parquet"\n', sql="DELETE FROM sales")
    assert codes(reply)[1:] == ["script_syntax", "output_dir_unused", "input_not_named"]
    assert reply["reasons"][0]["source"] == "sales.parquet"


def test_a_script_too_deep_to_compile_is_refused(shared_spool):
    reply = lint(shared_spool, BAR_SCRIPT + "x = 1" + " + x" * 50_000)
    assert codes(reply) == ["script_too_complex"]


def test_literals_are_listed_with_their_use(shared_spool):
    first = '"A docstring"; 名 = {"key": -1_250.50} if len(DATA_DIR) > 3 else dict(title="Top 5")  # 99\n'
    reply = ask(shared_spool, first + BAR_SCRIPT)
    listed = [
        literal for literal in read_job(shared_spool, reply, "script-literals.json") if literal["line"] == 1
    ]
    assert listed == [
        {"kind": "string", "text": "key", "line": 1, "column": 21, "role": "key"},
        {"kind": "number", "text": "1_250.50", "value": -1250.5, "line": 1, "column": 29, "role": "value"},
        {"kind": "number", "text": "3", "value": 3, "line": 1, "column": 58, "role": "compare"},
        {"kind": "string", "text": "Top 5", "line": 1, "column": 76, "role": "value", "keyword": "title"},
    ]
