"""Kills and disk errors at each change to the spool: one outcome for a request, and a whole version or none.

A plain run tries a spread of the fault points, and `--thorough` all of them.
"""

import errno
import json
import os
import signal
import subprocess

import pytest
from support import sales
from support.faults import Faults
from support.processes import descendants, is_running, program
from support.spool import codes, said, wait_for

# No libraries, so that the time goes to the pipeline. The page has a stand-in for plotly.js.
SCRIPT = """size = len(open(f"{DATA_DIR}/sales.parquet", "rb").read())
library = "<script>/**\\n* plotly.js v0" + " " * 100_000 + "*/</script>"
open(f"{OUTPUT_DIR}/report.html", "w").write(f"{library}<p>The input has {size} bytes.</p>")
"""


class Bench:
    """A spool with one analysis, and a watcher that is started again whenever it dies."""

    def __init__(self, spool, thorough):
        spool.configure("retry", first_seconds=0.001)
        self.spool, self.thorough, self.faults = spool, thorough, Faults(spool)
        self.faults.start_watcher()
        self.analysis = spool.save(sales.recipe(sales.GROUPED_SQL, SCRIPT))
        self.folder = spool.root / "analyses" / self.analysis
        self.requests = {
            "recipe": sales.recipe(sales.GROUPED_SQL, SCRIPT),
            "edit": sales.recipe(sales.GROUPED_SQL, SCRIPT, replaces=self.analysis),
            "candidate": sales.candidate(self.analysis, script=SCRIPT, target="sales_west"),
            "run": {"analysis": self.analysis},
            "rejected": {"analysis": self.analysis, "tables": {"sales": "absent"}},
        }

    def is_idle(self, path):
        if self.spool.watcher.poll() is not None:
            assert self.spool.watcher.returncode == -signal.SIGKILL, self.spool.log.read_text()
            self.faults.start_watcher()
        if not path.exists() or any((self.spool.root / "work").iterdir()):
            return False
        job = self.spool.root / json.loads(path.read_text())["dir"]
        return subprocess.run(["flock", "--nonblock", job, "true"]).returncode == 0

    def versions(self):
        return set(self.spool.root.glob("analyses/*/v*.json"))

    def send(self, kind, **fault):
        """Sends a request under a fault, checks what it left, and returns the changes that were made."""
        lines, versions = len(self.spool.ledger()), self.versions()
        self.faults.arm(**fault)
        path = self.spool.drop(self.requests[kind])
        wait_for(lambda: self.is_idle(path), f"{kind} under {fault}")
        changes, reply = self.faults.changes(), json.loads(path.read_text())
        context = f"{kind} under {fault}: {[c for c in changes if c.number in fault.values()]}\n{said(reply)}"

        wanted = {"run": "ran", "rejected": "rejected"}.get(kind, "saved")
        assert reply["status"] == wanted, context
        assert [line["job"] for line in self.spool.ledger()[lines:]] == [reply["job"]], context
        added = self.versions() - versions
        assert [json.loads(path.read_text())["script"] for path in added] == [SCRIPT] * (wanted == "saved")
        if wanted != "rejected":
            latest = self.spool.root / "analyses" / reply["analysis"]["id"] / "latest/report.html"
            assert latest.resolve().parent.name.endswith(reply["job"]), context
            whole = (self.spool.root / reply["outputs"][0]).read_text()
            assert latest.read_text() == whole and len(whole) > 100_000, context
            kept = (self.spool.root / reply["dir"]).glob("trials/*/outputs/*")
            assert {path.stat().st_size < 1000 for path in kept} == {True}, context
        return changes

    def points(self, changes, wanted, offset=0):
        """The numbers of the changes to try: all of them, or `wanted` spread over the job."""
        numbers = [change.number for change in changes]
        step = 1 if self.thorough else max(len(numbers) // wanted, 1)
        return numbers[offset % step :: step]

    def kinds(self, usual):
        return list(self.requests) if self.thorough else [usual]


@pytest.fixture
def bench(spool, thorough):
    bench = Bench(spool, thorough)
    yield bench
    spool.assay("verify")
    assert not list(spool.root.glob("incoming/*/*"))


def from_commit(changes):
    return changes[next(i for i, change in enumerate(changes) if change.program == "assay-commit") :]


def test_killing_whoever_makes_a_change(bench):
    for kind in bench.kinds("edit"):
        changes = bench.send(kind)
        for point in sorted({*bench.points(changes, 2), *bench.points(from_commit(changes), 4)}):
            bench.send(kind, first=point)


@pytest.mark.parametrize("error", [errno.ENOSPC, errno.EIO], ids=errno.errorcode.get)
def test_failing_a_change(bench, error):
    for kind in bench.kinds("recipe" if error == errno.EIO else "run"):
        changes = bench.send(kind)
        for point in bench.points(changes, 3, offset=error):
            bench.send(kind, first=point, error=error)


def test_killing_the_watcher(bench):
    for point in bench.points(bench.send("edit"), 4, offset=20):
        bench.send("edit", first=point, victim=bench.spool.watcher.pid)


@pytest.mark.own_sandbox
def test_killing_the_sandbox_server(bench):
    def server():
        watcher = bench.spool.watcher.pid
        return next(pid for pid in descendants(watcher) if program(pid).startswith("python"))

    changes = [
        c for c in bench.send("edit") if bench.thorough or c.program in ("assay-lint", "assay-testrun")
    ]
    for point in bench.points(changes, 1):
        victim = server()
        bench.send("edit", first=point, victim=victim)
        wait_for(lambda victim=victim: not is_running(victim), "the server to go")
        bench.send("run")


@pytest.mark.thorough
def test_killing_again_during_recovery(bench):
    changes = from_commit(bench.send("edit"))
    landmarks = ("/v", "ledger.jsonl", "done/")
    for landmark in landmarks:
        first = next(c for c in changes if landmark in c.path).number + 1
        recovery = [c for c in bench.send("edit", first=first) if c.number > first]
        for second in bench.points(recovery, 3):
            bench.send("edit", first=first, second=second)


def test_a_request_that_crashes_a_stage_each_time_blocks_nobody(spool):
    spool.configure("retry", first_seconds=0.001)
    spool.start("-j", 2)
    poison = spool.drop(sales.recipe(script="while True:\n    pass\n" + SCRIPT))
    job = wait_for(lambda: list(spool.root.glob("work/*/request.json")), "the job")[0].parent
    spool.save(sales.recipe(sales.GROUPED_SQL, SCRIPT))

    def crash_its_stage():
        for pid in descendants(spool.watcher.pid):
            if program(pid) == "assay-testrun":
                os.kill(pid, signal.SIGKILL)
        return poison.exists()

    wait_for(crash_its_stage, "the job to be set aside")
    reply = spool.reply(poison)
    assert (reply["status"], reply["job"], codes(reply)) == ("error", job.name, ["stage_crashed"])
    assert reply["dir"].startswith("failed/") and "not to blame" in said(reply)
    spool.assay("verify")
