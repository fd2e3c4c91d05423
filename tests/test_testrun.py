"""Ordinary scripts in the sandbox: those that must work, and those that fail in ordinary ways."""

import textwrap
from datetime import datetime

import pytest
from support.sales import BAR_SCRIPT, PRELUDE, RAW_SQL, WRITE_FIGURE, candidate, recipe
from support.scripts import ask, log_of, printed_by, read_job, report_of
from support.spool import codes, said

FIGURE = BAR_SCRIPT.removesuffix(WRITE_FIGURE)
PAGE = 'fig.to_html(include_plotlyjs="cdn")'
OPEN = 'open(f"{OUTPUT_DIR}/report.html", "w")'
INDENTED = textwrap.indent(BAR_SCRIPT, "    ")

SAME_REPORT = {
    "sys.exit(0)": BAR_SCRIPT + "import sys\nsys.exit(0)\nraise ValueError\n",
    "exit()": BAR_SCRIPT + "exit()\n",
    "main guard": f'def main():\n{INDENTED}if __name__ == "__main__":\n    raise SystemExit(main())\n',
    "fig.show()": FIGURE + 'fig.show()\nfig.show("browser")\n' + WRITE_FIGURE,
    "auto_open": FIGURE + WRITE_FIGURE.replace(")", ", auto_open=True)"),
    "unclosed file": FIGURE + f"page = {OPEN}\npage.write({PAGE})\n",
    "unclosed file, then exit": FIGURE + f"page = {OPEN}\npage.write({PAGE})\nraise SystemExit\n",
    "atexit": FIGURE + f"import atexit\natexit.register(lambda: {WRITE_FIGURE})\n",
    "thread": FIGURE + f"import threading\nthreading.Timer(0.05, lambda: {WRITE_FIGURE}).start()\n",
    "asyncio": f"import asyncio\nasync def main():\n{INDENTED}asyncio.run(main())\n",
    "own streams": "import io, sys\nsys.stderr.reconfigure(encoding='utf-8')\n"
    + "sys.stdout = io.TextIOWrapper(sys.stdout.buffer)\nprint('started')\n"
    + BAR_SCRIPT,
    "argparse": "import argparse\nargparse.ArgumentParser().parse_args()\n" + BAR_SCRIPT,
    "environment": "from os import environ\n"
    + BAR_SCRIPT.replace("DATA_DIR", "environ['DATA_DIR']").replace("OUTPUT_DIR", "environ['OUTPUT_DIR']"),
    "temporary file": FIGURE
    + "import shutil, tempfile\nwith tempfile.TemporaryDirectory() as folder:\n"
    + f'    print({PAGE}, end="", file=open(folder + "/page", "w"))\n'
    + '    shutil.move(folder + "/page", OUTPUT_DIR + "/report.html")\n',
    "makedirs": "import os\nos.makedirs(OUTPUT_DIR, exist_ok=True)\nos.chdir(OUTPUT_DIR)\n" + BAR_SCRIPT,
    "sqlite": BAR_SCRIPT + 'import sqlite3\ndf.to_sql("sales", sqlite3.connect("scratch.db"))\n',
    "BOM and CRLF": "\ufeff# -*- coding: utf-8 -*-\r\n" + BAR_SCRIPT.replace("\n", "\r\n"),
}


@pytest.fixture(scope="module")
def plain_report(shared_spool):
    return report_of(shared_spool, ask(shared_spool, BAR_SCRIPT))


@pytest.mark.parametrize("habit", SAME_REPORT)
def test_habits_that_change_nothing(shared_spool, plain_report, habit):
    reply = ask(shared_spool, SAME_REPORT[habit])
    assert reply["status"] == "saved", said(reply)
    assert report_of(shared_spool, reply) == plain_report


def test_chinese_names(shared_spool):
    script = """import pandas as pd
销售 = pd.read_parquet(f"{DATA_DIR}/销售 数据.parquet")
print("读取完毕")
open(f"{OUTPUT_DIR}/报告 一.html", "w").write(销售.groupby("地区").sum().to_html())
"""
    sql = "SELECT '华' || region AS 地区, amount AS 金额 FROM sales"
    inputs, outputs = [{"filename": "销售 数据.parquet", "sql": sql}], [{"filename": "报告 一.html"}]
    reply = ask(shared_spool, script, inputs=inputs, outputs=outputs)
    assert reply["status"] == "saved", said(reply)
    assert reply["outputs"][0].endswith("/报告 一.html")
    assert "华north" in report_of(shared_spool, reply).decode()
    assert log_of(shared_spool, reply) == "读取完毕\n"


def test_a_failure_gives_the_traceback(shared_spool):
    reply = ask(shared_spool, BAR_SCRIPT + 'def total():\n    return df["price"]\ntotal()\n')
    assert (reply["status"], reply["stage"], codes(reply)) == ("rejected", "testrun", ["script_failed"])
    assert reply["reasons"][0]["line"] == 8
    assert "line 9, in <module>: total()\nline 8, in total: return df[\"price\"]\nKeyError: 'price'" in said(
        reply
    )
    assert "pandas" in log_of(shared_spool, reply)
    assert read_job(shared_spool, reply, "tested.json")["trials"]["original"]["status"] == "failed"


SWALLOWED = (
    f"try:\n{INDENTED.replace('amount', 'price')}except Exception as error:\n    print('oops', error)\n"
)


@pytest.mark.parametrize(
    ("script", "code", "words"),
    [
        (SWALLOWED, "output_missing", "oops"),
        (BAR_SCRIPT.replace("report.html", "Report.html"), "output_missing", "OUTPUT_DIR/Report.html"),
        (BAR_SCRIPT.replace("{OUTPUT_DIR}/", "") + "OUTPUT_DIR\n", "output_missing", "./report.html"),
        (PRELUDE + OPEN, "output_empty", "report.html"),
        (BAR_SCRIPT + "import sys\nsys.exit('no rows')\n", "script_failed", "no rows"),
        (BAR_SCRIPT + "import os\nos._exit(3)\n", "script_failed", "exit status 3"),
        (BAR_SCRIPT + "import ctypes\nctypes.string_at(0)\n", "script_failed", '"script.py", line 8'),
        (BAR_SCRIPT + "import sys\nsys.stderr.close()\n1 / 0\n", "script_failed", "ZeroDivisionError"),
        (BAR_SCRIPT + "import multiprocessing\nmultiprocessing.Pool(2)\n", "script_failed", "no process"),
        (BAR_SCRIPT + "import check\n", "script_failed", "can install nothing"),
        (BAR_SCRIPT + "input()\n", "script_failed", "EOFError"),
        (BAR_SCRIPT + "def deeper():\n    deeper()\ndeeper()\n", "script_failed", "RecursionError"),
    ],
    ids=lambda value: value if "\n" not in value else "",
)
def test_ordinary_failures(shared_spool, script, code, words):
    reply = ask(shared_spool, script)
    assert (reply["status"], codes(reply)) == ("rejected", [code])
    assert words in said(reply)


def test_an_input_must_really_be_opened(shared_spool):
    inputs = [{"filename": name, "sql": RAW_SQL} for name in ("unread.parquet", "sales.parquet")]
    looks = 'import os\nos.stat(f"{DATA_DIR}/unread.parquet"), os.listdir(DATA_DIR)\n'
    reply = ask(shared_spool, BAR_SCRIPT + looks, inputs=inputs)
    assert codes(reply) == ["input_not_opened"]
    assert "unread.parquet" in said(reply)


def test_a_failure_on_the_target_alone_rejects_a_candidate(shared_spool):
    analysis = shared_spool.save(recipe())
    script = BAR_SCRIPT + "assert df.amount.max() < df.amount.min() + 10**7\n"
    reply = shared_spool.ask(candidate(analysis, script=script))
    assert (reply["stage"], codes(reply)) == ("testrun", ["script_failed"])
    assert "sales_all" in said(reply)


def test_the_script_and_its_sql_share_one_clock(shared_spool):
    lines = """import datetime, time, numpy as np
started = time.monotonic()
time.sleep(0.02)
assert time.monotonic() > started
print(df.now[0].isoformat(), pd.Timestamp.now("UTC").isoformat())
print(datetime.datetime.now().astimezone().isoformat())
print(datetime.datetime.fromtimestamp(time.time(), datetime.timezone.utc).isoformat())
assert np.datetime64("now") == np.datetime64(int(time.time()), "s") and time.tzname[0] == "UTC"
"""
    reply = ask(shared_spool, BAR_SCRIPT + lines, sql="SELECT region, amount, now() FROM sales")
    assert reply["status"] == "saved", said(reply)
    times = (log_of(shared_spool, reply) + log_of(shared_spool, reply, "altered")).split()
    assert len(times) == 8 and len(set(map(datetime.fromisoformat, times))) == 1


def test_time_zones_are_known(shared_spool):
    lines = """import pyarrow as pa, pyarrow.compute as pc, zoneinfo
noon = pd.Series(pd.to_datetime(["2024-07-01 12:00Z"])).dt.tz_convert("America/New_York")
print(noon.dt.hour[0], pc.hour(pa.array(noon))[0], noon[0].astimezone(zoneinfo.ZoneInfo("Asia/Tokyo")).hour)
"""
    assert printed_by(shared_spool, lines) == "8 8 21\n"


RANDOMNESS = """import os, random, secrets, numpy as np
print(random.random(), random.Random().random(), np.random.rand(), np.random.default_rng().random())
print(np.random.RandomState().rand(), secrets.token_hex(), os.urandom(8).hex(), *df.sample(3).index)
random.seed()
print(random.random())
"""


def test_randomness_is_seeded(shared_spool):
    lines = RANDOMNESS + 'print(hash("text"), random.Random(7).random())\n'
    first = ask(shared_spool, BAR_SCRIPT + lines)
    rewrite = shared_spool.ask(candidate(first["analysis"]["id"]))
    assert len(log_of(shared_spool, first).split()) == 13
    assert log_of(shared_spool, rewrite, "reference") == log_of(shared_spool, first)


def test_empty_inputs_are_tried_only_on_a_report_that_did_not_move(shared_spool):
    def empty_trial(script):
        return read_job(shared_spool, ask(shared_spool, script), "tested.json")["trials"]["empty"]["status"]

    assert empty_trial(BAR_SCRIPT) == "skipped"
    assert empty_trial(PRELUDE + OPEN + '.write(" ".join(sorted(set(df.region))) + ".")') == "passed"


def test_a_slow_script_is_a_finding(shared_spool):
    run = {"analysis": shared_spool.save(recipe(script=BAR_SCRIPT + "import time\ntime.sleep(0.2)\n"))}
    shared_spool.configure("findings", slow_script_seconds="0.1")
    reply = shared_spool.ask(run)
    shared_spool.configure("findings", slow_script_seconds="100")
    assert (reply["status"], codes(reply, "findings")) == ("ran", ["slow_script"])
    assert reply["findings"][0]["seconds"] >= 0.2
    assert codes(shared_spool.ask(run), "findings") == []
