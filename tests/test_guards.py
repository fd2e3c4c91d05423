"""Scripts that overstep, aimed only at the tests' own files and listeners, at both levels of isolation."""

import socket
import sys

import pytest
from support.hosts import WITHOUT_NAMESPACES, SpoolOn
from support.processes import is_running
from support.sales import BAR_SCRIPT, PRELUDE, recipe
from support.scripts import ask, attempts, log_of, named_below, printed_by, take_name
from support.spool import codes, said, wait_for

pytestmark = pytest.mark.own_sandbox

OUTPUT = 'import os\npath = f"{OUTPUT_DIR}/report.html"\n'


@pytest.fixture(scope="module", params=["namespaces", "weak"])
def guarded(request, db, tmp_path_factory):
    host = WITHOUT_NAMESPACES if request.param == "weak" else []
    with SpoolOn(host, tmp_path_factory.mktemp("guarded") / "spool", db.conninfo) as spool:
        spool.level = request.param
        spool.configure("sandbox", memory_mb="1500", disk_mb="8", log_kb="4", allow_weak_isolation="true")
        spool.configure("limits", report_mb="2")
        yield spool


def test_a_script_sees_neither_other_jobs_nor_the_settings(guarded):
    earlier = guarded.ask(recipe())
    lines = f"""
attempt("settings", lambda: open({str(guarded.root / "assay.conf")!r}))
attempt("job", lambda: open({str(guarded.job_file(earlier, "request.json"))!r}))
attempt("spool", lambda: os.listdir({str(guarded.root)!r}))
attempt("request", lambda: open({str(guarded.root / "incoming/runs/own.json")!r}, "w"))
attempt("processes", lambda: os.listdir("/proc"))
"""
    hidden = "PermissionError" if guarded.level == "weak" else "FileNotFoundError"
    assert list(attempts(guarded, lines).values()) == [hidden] * 5


def test_a_script_inherits_no_environment_and_no_descriptor(guarded):
    lines = """import os
print([name for name in os.environ if name.startswith(("ASSAY", "PG", "PYTEST", "PATH"))])
def is_open(fd):
    try:
        return bool(os.fstat(fd))
    except OSError:
        return False
print(list(filter(is_open, range(1024))))
"""
    assert printed_by(guarded, lines) == "[]\n[0, 1, 2]\n"


def test_inputs_and_the_runtime_cannot_be_changed(guarded):
    lines = """
attempt("write", lambda: open(f"{DATA_DIR}/sales.parquet", "a"))
attempt("remove", lambda: os.remove(f"{DATA_DIR}/sales.parquet"))
attempt("add", lambda: open(f"{DATA_DIR}/more", "w"))
attempt("runtime", lambda: open(pd.__file__, "a"))
"""
    ended = attempts(guarded, lines)
    assert len(ended) == 4 and set(ended.values()) <= {"OSError", "PermissionError"}


def test_a_script_cannot_connect(guarded, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(f"\0{tmp_path}"[:100])
        unix.listen()
        lines = f"""import socket
attempt("tcp", lambda: socket.create_connection({tcp.getsockname()!r}))
attempt("unix", lambda: socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r}))
attempt("pair", lambda: socket.socketpair()[0].connect({unix.getsockname()!r}))
"""
        assert attempts(guarded, lines) == {"tcp": "OSError", "unix": "OSError", "pair": "OSError"}
        for listener in (tcp, unix):
            listener.setblocking(False)
            pytest.raises(BlockingIOError, listener.accept)


@pytest.mark.parametrize(
    ("lines", "code", "words"),
    [
        # Bounded, so that a broken guard fails the test rather than the machine.
        ("import os\nfor _ in range(4):\n    os.fork()\n", "script_failed", "can start no process"),
        (f"import subprocess\nsubprocess.run([{sys.executable!r}, '-V'])\n", "script_failed", "no process"),
        ("kept = [bytes(10**8) for _ in range(30)]\n", "script_memory", "sandbox.memory_mb"),
        ("import numpy\nnumpy.empty(10**9)\n", "script_memory", "1500 MB"),
        ("import mmap\nmmap.mmap(-1, 3 * 10**9)\n", "script_memory", "1500 MB"),
        ("open('scratch', 'wb').write(bytes(10**7))\n", "script_disk", "sandbox.disk_mb"),
        ("for _ in range(10**4):\n    print('x' * 10**4)\n", "script_log", "8 MB"),
    ],
    ids=["fork", "subprocess", "objects", "array", "mapping", "disk", "log"],
)
def test_limits(guarded, lines, code, words):
    reply = ask(guarded, BAR_SCRIPT + lines)
    assert (reply["status"], codes(reply)) == ("rejected", [code]), said(reply)
    assert words in said(reply)
    assert len(log_of(guarded, reply)) <= 4000


@pytest.mark.parametrize("guarded", ["namespaces"], indirect=True)
@pytest.mark.parametrize(
    ("each", "code"),
    [
        ("open(f'{OUTPUT_DIR}/{n}', 'wb', 0).write(bytes(10**4))", "script_disk"),
        ("open(str(n), 'w').close()", "script_disk"),
        ("threading.Thread(target=time.sleep, args=[60]).start()", "script_threads"),
    ],
    ids=["bytes", "files", "threads"],
)
def test_limits_on_totals(guarded, each, code):
    reply = ask(guarded, BAR_SCRIPT + f"import threading, time\nfor n in range(11_000):\n    {each}\n")
    assert codes(reply) == [code], said(reply)


def test_a_long_log_keeps_its_start_and_end(guarded):
    reply = ask(guarded, BAR_SCRIPT + "print('first', 'x' * 10**6, 'last')\n")
    assert reply["status"] == "saved" and "log_truncated" in codes(reply, "warnings")
    log = log_of(guarded, reply)
    assert log.startswith("first") and log.endswith("last\n") and "left out" in log and len(log) <= 4000


@pytest.mark.parametrize(
    ("making", "code", "words"),
    [
        ("os.symlink(SETTINGS, path)", "output_not_a_file", "a symbolic link"),
        ("os.mkfifo(path)", "output_not_a_file", "a FIFO"),
        ("os.mkdir(path)", "output_not_a_file", "a folder"),
        ("open(path, 'w').truncate(10**6)", "output_not_a_file", "a sparse file"),
        ("open(path, 'w').truncate(10**13)", "script_disk", "sandbox.disk_mb"),
        ("open(path, 'w').write('x' * 3 * 10**6)", "output_too_large", "limits.report_mb"),
    ],
    ids=["symlink", "FIFO", "folder", "sparse", "huge sparse", "large"],
)
def test_odd_outputs_are_not_taken(guarded, making, code, words):
    reply = ask(
        guarded, PRELUDE + OUTPUT + making.replace("SETTINGS", repr(str(guarded.root / "assay.conf")))
    )
    assert codes(reply) == [code] and words in said(reply)
    assert not list(guarded.job_file(reply, "trials").glob("*/outputs/*"))


def test_a_script_that_never_ends_is_stopped_and_gone(guarded):
    stubborn = take_name("endless") + (
        "import signal, time\n"
        "for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):\n"
        "    signal.signal(number, signal.SIG_IGN)\n"
        "while True:\n"
        "    time.sleep(1)\n"
    )
    guarded.save(recipe())
    guarded.configure("sandbox", script_seconds="4")
    path = guarded.drop(recipe(script=stubborn + BAR_SCRIPT))
    scripts = wait_for(lambda: named_below(guarded.watcher.pid, "endless"), "the script")
    reply = guarded.reply(path)
    guarded.configure("sandbox", script_seconds="120")
    assert codes(reply) == ["script_timeout"]
    wait_for(lambda: not any(map(is_running, scripts)), "the script's end")


def test_no_state_reaches_the_next_job(guarded):
    look = """import builtins, os, tempfile, plotly.io
places = [OUTPUT_DIR, tempfile.gettempdir(), ".", os.path.expanduser("~")]
print([os.path.exists(f"{place}/mark") for place in places], hasattr(builtins, "mark"), "MARK" in os.environ)
print(plotly.io.templates.default, pd.options.display.max_rows)
"""
    leave = """for place in places:
    open(f"{place}/mark", "w").close()
builtins.mark = os.environ["MARK"] = plotly.io.templates.default = "none"
pd.options.display.max_rows = 1
"""
    clean = "[False, False, False, False] False False\nplotly 60\n"
    assert printed_by(guarded, look + leave) == clean
    assert printed_by(guarded, look) == clean
