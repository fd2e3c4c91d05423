"""Analyses on tables of their own, for tests that change one's data or keep its run waiting."""

import collections
import contextlib
import json
import subprocess

from support import sales
from support.spool import wait_for


def save_on_own_tables(spool, db, *tables):
    """Saves an analysis on a new copy of `sales` under each name, and returns their ids."""
    for table in tables:
        db.execute(f"CREATE TABLE {table} AS TABLE sales")
    replies = [
        spool.reply(spool.drop(sales.recipe(f"SELECT region, amount FROM {table}", title=table)))
        for table in tables
    ]
    assert [reply["status"] for reply in replies] == ["saved"] * len(tables), replies
    return [reply["analysis"]["id"] for reply in replies]


@contextlib.contextmanager
def locked(db, *tables):
    """Keeps every run on these tables waiting."""
    with db.connect() as connection, connection.transaction():
        connection.execute(f"LOCK TABLE {', '.join(tables)}")
        yield


def wait_until_blocked(db, runs=1):
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    wait_for(lambda: db.execute(waiting)[0][0] >= runs, "a run to reach the locked table")


def start_batch(spool, *arguments, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return spool.popen("run", "--all", "--json", *arguments, **pipes, **options)


def finish_batch(process, status=0):
    out, err = process.communicate(timeout=120)
    assert process.returncode == status, out + err
    return json.loads(out)


def recorded(spool, batch):
    """How many ledger lines each analysis has from this batch."""
    return collections.Counter(line["analysis"] for line in spool.ledger() if batch in line["name"])


def newest_batch(spool):
    return json.loads((spool.root / "batches" / "current.json").read_text())["batch"]


def statuses(summary):
    return {run["title"]: run["status"] for run in summary["runs"]}
