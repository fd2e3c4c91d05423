"""Times jobs from the drop of a request to its reply. `python -m bench.pipeline [NAME ...]` picks some."""

import hashlib
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from support.postgres import Server
from support.processes import descendants, status_fields
from support.spool import BUILD, Spool, said

from bench import baseline, workload


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def ask(spool, request):
    """Spool.ask with a finer poll. The request must pass."""
    path = spool.drop(request)
    while not path.exists():
        time.sleep(0.0005)
    reply = json.loads(path.read_text())
    assert "reasons" not in reply, said(reply)
    return reply


def race(label, rounds, ours, theirs):
    """Interleaves two actions, prints their medians, and returns the median of theirs over ours."""
    pairs = [(timed(ours), timed(theirs)) for _ in range(rounds)]
    ratio = median(other / own for own, other in pairs)
    own, other = (1000 * median(side) for side in zip(*pairs, strict=True))
    print(f"{label:<44} {own:>9,.1f} ms against {other:>9,.1f} ms   {ratio:5.2f}x", flush=True)
    return ratio


def one_run(spool, db):
    request = {"analysis": spool.save(workload.BAR)}
    race("one run", 21, lambda: ask(spool, request), lambda: baseline.run(db.conninfo, workload.BAR))


def nightly(spool, db):
    for path in [spool.drop(workload.BAR) for _ in range(200)]:
        spool.reply(path)
    spool.stop()
    with multiprocessing.Pool() as pool:
        race(
            "200 nightly runs",
            3,
            lambda: spool.assay("run", "--all"),
            lambda: pool.starmap(baseline.run, [(db.conninfo, workload.BAR)] * 200, chunksize=1),
        )


def candidates(spool, db):
    def race_rewrite(name, current, rewrite, rounds=7):
        analyses = [spool.save(current) for _ in range(rounds)]
        candidate = rewrite | {"optimization": workload.OPTIMIZATION}
        return race(
            f"one candidate: {name}",
            rounds,
            lambda: ask(spool, candidate | {"replaces": analyses.pop()}),
            lambda: baseline.check_candidate(db.conninfo, current, candidate),
        )

    ratios = [race_rewrite(name, *pair) for name, pair in workload.REWRITES.items()]
    print(f"one candidate, median of {len(ratios)}: {median(ratios):.2f}x")


def overhead(spool, db):
    """All of a job whose query and script do next to nothing, the jail included."""
    request = {"analysis": spool.save(workload.TRIVIAL)}
    whole, scripts = [], []
    for _ in range(101):
        began = time.perf_counter()
        reply = ask(spool, request)
        whole.append(time.perf_counter() - began)
        scripts.append(
            json.loads(spool.job_file(reply, "tested.json").read_text())["trials"]["run"]["seconds"]
        )
    own = median(total - script for total, script in zip(whole, scripts, strict=True))
    print(f"a trivial run: {1000 * median(whole):.1f} ms, or {1000 * own:.1f} ms without its script and jail")


def pad_history(spool, jobs):
    """Lengthens history with copies of its runs: real ledger lines, each with a folder."""
    runs = [line for line in spool.ledger() if line["status"] == "ran"]
    last = (spool.root / "ledger.jsonl").read_bytes().splitlines()[-1]
    with open(spool.root / "ledger.jsonl", "ab") as ledger:
        for seq in range(json.loads(last)["seq"] + 1, jobs + 1):
            line = runs[seq % len(runs)]
            job = f"{line['job'][:-6]}{seq:06x}"
            folder = line["dir"].replace(line["job"], job)
            (spool.root / folder).mkdir(exist_ok=True)
            copy = line | {"seq": seq, "job": job, "dir": folder, "prev": hashlib.sha256(last).hexdigest()}
            last = json.dumps(copy, separators=(",", ":")).encode()
            ledger.write(last + b"\n")


def history(spool, db):
    for path in [spool.drop(workload.TRIVIAL) for _ in range(1000)]:
        spool.reply(path)
    spool.assay("run", "--all")
    pad_history(spool, 100_000)
    with Spool(spool.root.with_name("empty"), db.conninfo) as empty:
        commands = {}
        for side in (spool, empty):
            reply = side.ask(workload.TRIVIAL)
            request = side.root.with_suffix(".json")
            request.write_text(json.dumps({"analysis": reply["analysis"]["id"]}))
            commands[side] = {
                "submit": ["submit", request],
                "list": ["list"],
                "list --json": ["list", "--json"],
                "show ID": ["show", reply["analysis"]["id"]],
                "show JOB": ["show", reply["job"]],
            }

        def action(side, name):
            command = side.command(*commands[side][name])
            return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

        for name in commands[spool]:
            race(f"{name}: empty spool against full", 41, action(empty, name), action(spool, name))


def idle(spool, db):
    request = {"analysis": spool.save(workload.TRIVIAL)}
    family = [spool.watcher.pid, *descendants(spool.watcher.pid)]

    def footprint(jobs):
        time.sleep(1)
        alive = [pid for pid in family if status_fields(pid)]
        resident = [int(status_fields(pid)[21]) * 4 for pid in alive]
        descriptors = [len(os.listdir(f"/proc/{pid}/fd")) for pid in alive]
        print(f"after {jobs:,} jobs: resident kB {resident}, descriptors {descriptors}", flush=True)

    def cpu_nanoseconds():
        paths = (Path(f"/proc/{pid}/schedstat") for pid in family if status_fields(pid))
        return sum(int(path.read_text().split()[0]) for path in paths)

    for jobs in range(100, 10_001, 100):
        for path in [spool.drop(request) for _ in range(100)]:
            assert spool.reply(path)["status"] == "ran"
        if jobs in (100, 1000, 10_000):
            footprint(jobs)
    before = cpu_nanoseconds()
    time.sleep(30)
    print(f"idle for 30 s: {(cpu_nanoseconds() - before) / 1e6:.1f} ms of CPU")


BENCHMARKS = {run.__name__: run for run in (one_run, candidates, overhead, nightly, history, idle)}


def main(names):
    with Server() as server:
        db = server.new_database()
        db.execute(workload.TABLES)
        db.execute("VACUUM ANALYZE")
        for name in names or BENCHMARKS:
            # In the build folder, since /tmp may be in memory, where a sync costs nothing.
            with tempfile.TemporaryDirectory(dir=BUILD) as folder:
                with Spool(Path(folder, "spool"), db.conninfo) as spool:
                    BENCHMARKS[name](spool, db)


if __name__ == "__main__":
    main(sys.argv[1:])
