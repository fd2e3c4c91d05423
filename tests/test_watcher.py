"""How requests are taken, and what the watcher does when the world around it fails."""

import hashlib
import json
import signal
import subprocess
import time

import pytest
from support import sales
from support.postgres import Server
from support.processes import descendants, is_running, program
from support.spool import Spool, codes, said, wait_for

UNKNOWN = {"analysis": "none"}
ENDLESS_SQL = "SELECT 'all' AS region, count(*) AS amount FROM sales a, sales b, sales c, sales d"
ENDLESS_SCRIPT = "while True:\n    pass\n" + sales.BAR_SCRIPT


def running_queries(db):
    sql = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'reader' AND datname = current_database()"
    return db.execute(sql + " AND state = 'active' AND query LIKE '%sales d%'")[0][0]


def waiting_job(spool):
    """The record of a job that waits to be tried again."""
    return json.loads(
        wait_for(lambda: list(spool.root.glob("work/*/attempts.json")), "a retry")[0].read_text()
    )


def test_a_file_is_taken_once_it_is_whole_and_a_broken_one_is_located(spool):
    spool.start()
    folder, text = spool.root / "incoming/recipes", json.dumps(sales.recipe(), indent=1).encode()
    ignored = [folder / ".hidden.json", folder / "notes.txt", folder / "draft.json~"]
    for path in ignored:
        path.write_bytes(text)
    (folder / "broken.json").write_text('{\n "title": "Sales",\n "inputs": [')
    (folder / "empty.json").touch()
    (folder / "utf16.json").write_text(json.dumps(sales.recipe()), encoding="utf-16")
    (folder / "halves.json").write_bytes(text[:200])
    time.sleep(3)
    assert spool.ledger() == []
    with open(folder / "halves.json", "ab") as file:
        file.write(text[200:])

    replies = {
        name: spool.reply(spool.root / f"replies/recipes/{name}.json")
        for name in ("halves", "broken", "empty", "utf16")
    }
    assert replies["halves"]["status"] == "saved"
    assert replies["halves"]["request_sha256"] == hashlib.sha256(text).hexdigest()
    (reason,) = replies["broken"]["reasons"]
    assert (reason["code"], reason["line"], reason["column"]) == ("invalid_json", 3, 12)
    assert "it is empty" in said(replies["empty"]) and "UTF-8" in said(replies["utf16"])
    assert len(spool.ledger()) == 4 and sorted(folder.iterdir()) == sorted(ignored)


def test_a_reused_name_is_a_new_request(spool):
    path = spool.drop(UNKNOWN, name="same.json")
    first = spool.reply(path)
    spool.drop({"analysis": "other"}, name="same.json")
    wait_for(lambda: json.loads(path.read_text())["request_sha256"] != first["request_sha256"])
    assert "other" in said(spool.reply(path)) and len(spool.ledger()) == 2


def test_every_request_is_answered_after_the_event_queue_overflows(spool, thorough):
    requests = 20_000 if thorough else 40
    spool.ask(UNKNOWN)
    spool.watcher.send_signal(signal.SIGSTOP)
    folder = spool.root / "incoming/runs"
    with open("/proc/sys/fs/inotify/max_queued_events") as limit:
        for n in range(0 if thorough else int(limit.read())):
            (folder / f".noise{n % 2}").write_bytes(b"")
    for n in range(requests):
        (folder / f"{n}.json").write_text(json.dumps(UNKNOWN))
    spool.watcher.send_signal(signal.SIGCONT)
    for n in range(requests):
        assert codes(spool.reply(spool.root / f"replies/runs/{n}.json")) == ["unknown_analysis"]
    assert len({line["job"] for line in spool.ledger()}) == len(spool.ledger()) == requests + 1


def test_two_watchers_and_a_submit_answer_each_request_once(spool):
    spool.start()
    with subprocess.Popen(spool.command("watch", "--quiet")) as second:
        paths = [spool.drop(sales.recipe() if n % 10 == 0 else UNKNOWN) for n in range(30)]
        submitted = spool.json("submit", "-", input=json.dumps(sales.recipe()))
        jobs = [spool.reply(path)["job"] for path in paths] + [submitted["job"]]
        second.terminate()
    assert second.returncode == 0
    assert sorted(line["job"] for line in spool.ledger()) == sorted(set(jobs)) and len(jobs) == 31
    assert len(spool.json("list")) == 4
    spool.assay("verify")


def test_submit_does_its_own_work_and_once_drains_the_rest(spool):
    waiting = spool.drop(UNKNOWN)
    assert spool.assay("submit", "-", input=json.dumps(sales.recipe())).stdout.startswith("SAVED: ")
    assert not waiting.exists()
    assert spool.assay("submit", "-", input=json.dumps(UNKNOWN), status=1).stdout.startswith("NOT RUN: ")
    spool.assay("watch", "--once")
    assert waiting.exists() and not any((spool.root / "work").iterdir())


@pytest.mark.own_sandbox
@pytest.mark.parametrize(
    "stop",
    [signal.SIGTERM, pytest.param(signal.SIGINT, marks=pytest.mark.thorough), signal.SIGKILL],
    ids=lambda s: s.name,
)
def test_a_stopped_watcher_leaves_nothing_running_and_its_jobs_resume(spool, db, stop):
    spool.start("-j", 2)
    paths = [spool.drop(sales.recipe(ENDLESS_SQL)), spool.drop(sales.recipe(script=ENDLESS_SCRIPT))]
    wait_for(lambda: running_queries(db), "the query")
    wait_for(lambda: "assay-testrun" in map(program, descendants(spool.watcher.pid)), "the script")
    family = descendants(spool.watcher.pid)
    spool.watcher.send_signal(stop)
    assert spool.watcher.wait() == (-stop if stop == signal.SIGKILL else 0)
    wait_for(lambda: not any(map(is_running, family)) and not running_queries(db), "all to end", 30)

    # Each limit also holds for the other job's honest half, even on a busy machine.
    spool.configure("database", query_seconds=2)
    spool.configure("sandbox", script_seconds=2)
    spool.start()
    query, script = (spool.reply(path) for path in paths)
    assert (query["status"], query["stage"]) == ("rejected", "fetch") and "query_seconds" in said(query)
    assert (script["status"], script["stage"]) == ("rejected", "testrun") and "script_seconds" in said(script)
    assert len(spool.ledger()) == 2 and not running_queries(db)


def test_a_locked_table_is_waited_for_and_blocks_nobody_else(spool, db):
    spool.configure("database", lock_seconds=0.05)
    spool.configure("retry", first_seconds=0.05, max_seconds=0.2, attempts=1000)
    spool.start("-j", 1)
    with db.connect() as holder, holder.transaction():
        holder.execute("LOCK sales")
        path = spool.drop(sales.recipe())
        assert "lock" in waiting_job(spool)["cause"]
        spool.save(sales.recipe("SELECT region, amount FROM sales_west"))
        assert not path.exists()
    assert spool.reply(path)["status"] == "saved"


def test_a_database_that_goes_away_is_waited_for_and_never_blamed_on_the_request(tmp_path):
    with Server() as server:
        db = server.new_database()
        db.execute(sales.TABLES)
        db.execute(f"CREATE VIEW slow AS {ENDLESS_SQL}")
        with Spool(tmp_path / "spool", db.conninfo) as spool:
            spool.configure("retry", first_seconds=0.05, max_seconds=0.2, attempts=1000)
            spool.start()
            path = spool.drop(sales.recipe("SELECT region, amount FROM slow AS /* sales d */ s"))
            wait_for(lambda: running_queries(db), "the query")
            spool.configure("database", search_path="quick, public")
            db.execute("CREATE SCHEMA quick; CREATE VIEW quick.slow AS SELECT * FROM sales")
            server.stop()
            assert waiting_job(spool)["waits"] >= 1 and not path.exists()
            server.start()
            assert spool.reply(path)["status"] == "saved"

            server.stop("immediate")
            spool.configure("retry", attempts=3)
            reply = spool.json("submit", "-", input=json.dumps(sales.recipe()), status=75)
            assert reply["status"] == "error" and "not to blame" in said(reply)
            assert len(spool.ledger()) == 2


def test_no_job_starts_under_broken_settings(spool):
    spool.ask(UNKNOWN)
    settings = spool.root / "assay.conf"
    good = settings.read_text()
    settings.write_text(good.replace("#input_rows = 100000", "input_row = 5"))
    path = spool.drop(UNKNOWN)
    wait_for(lambda: "the nearest is [limits] input_rows" in spool.log.read_text())
    assert not path.exists()
    settings.write_text("\ufeff" + good.replace("format = ", "format =\u00a0"), newline="\r\n")
    assert codes(spool.reply(path)) == ["unknown_analysis"]


def test_a_newer_format_is_refused(spool):
    spool.configure("spool", format=99)
    for command in ("list", "watch", "verify", "init"):
        assert "format 99" in spool.assay(command, status=2).stderr


def test_idle_stages_do_not_starve_a_role_with_one_connection(spool, db):
    db.execute("CREATE ROLE rationed LOGIN CONNECTION LIMIT 1 IN ROLE pg_read_all_data")
    spool.configure("database", conninfo=db.conninfo.replace("user=reader", "user=rationed"))
    spool.configure("retry", first_seconds=0.05, attempts=6)
    analysis = spool.save(sales.recipe())
    assert spool.ask({"analysis": analysis})["status"] == "ran"
