"""The example's rewrite on its large table, in units of the rewritten query's time in psql.

`python -m bench.target [--times N] [--rounds N]`. With --times 10 the table holds each of its 4.2M rows ten
times. That is past the reference's budget, so the verdict comes from a sample unless --whole raises it.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
import threading
from pathlib import Path
from statistics import median

from support.postgres import Server
from support.processes import descendants, program
from support.spool import BUILD, SOURCE, STAGES, Spool

from bench.pipeline import ask, timed

ROWS = 4_200_000
RECIPES = SOURCE / "recipes"


def load(folder):
    """A recipe that is kept as files, as one request."""
    recipe = json.loads((folder / "recipe.json").read_text())
    recipe["script"] = (folder / recipe.pop("script_file")).read_text()
    for source in recipe["inputs"]:
        source["sql"] = (folder / source.pop("sql_file")).read_text()
    return recipe


def peak_megabytes(pid):
    try:
        return int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1000
    except (OSError, TypeError):
        return 0


def watch_memory(spool, action):
    """The peak of each stage, and of the largest Python process, until the action is over."""
    peaks, done = {}, threading.Event()

    def look():
        for pid in descendants(spool.watcher.pid):
            name = program(pid).removeprefix("assay-")
            name = "script" if name.startswith("python") else name
            peaks[name] = max(peaks.get(name, 0), peak_megabytes(pid))

    def keep_looking():
        while not done.wait(0.1):
            look()

    watcher = threading.Thread(target=keep_looking)
    watcher.start()
    try:
        action()
    finally:
        done.set()
        watcher.join()
    look()
    return peaks


def measure(label, spool, request, query, rounds):
    """Interleaves the request with the query, and prints the medians and each stage's part."""
    spool.stop()
    spool.start("-j", 1)
    ask(spool, load(RECIPES / "events-by-hour") | {"dry_run": True})
    replies, pairs = [], []

    def race():
        for _ in range(rounds):
            pairs.append((timed(query), timed(lambda: replies.append(ask(spool, request)))))

    peaks = watch_memory(spool, race)
    unit, own = (median(side) for side in zip(*pairs, strict=True))
    ratio = median(ours / theirs for theirs, ours in pairs)
    checked = f", checked on {replies[-1]['checked_on']}" if "checked_on" in replies[-1] else ""
    busy = os.getloadavg()[0]
    print(f"{label}: {own:.2f} s against {unit:.2f} s, {ratio:.2f} units{checked} (load {busy:.1f})")
    manifests = [json.loads(spool.job_file(reply, "manifest.json").read_text()) for reply in replies]
    for stage in STAGES:
        seconds = median(
            entry["seconds"] for m in manifests for entry in m["stages"] if entry["name"] == stage
        )
        print(f"  {stage:<8} {1000 * seconds:>9,.0f} ms {peaks.get(stage, 0):>7,.0f} MB")
    print(
        f"  {'script':<8} {'':>12} {peaks.get('script', 0):>7,.0f} MB  {replies[-1].get('measured', '')}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--whole", action="store_true")
    options = parser.parse_args()
    rewrite = load(RECIPES / "events-by-hour-rewrites" / "right")
    sql = rewrite["inputs"][0]["sql"].replace("FROM events", "FROM events_enterprise")
    with Server() as server, tempfile.TemporaryDirectory(dir=BUILD) as folder:
        db = server.new_database()
        db.execute((RECIPES / "data.sql").read_text())
        copies = "INSERT INTO events_enterprise SELECT e.* FROM events_enterprise e, generate_series(2, %s)"
        db.execute(copies, [options.times])
        db.execute("VACUUM ANALYZE")
        # The session's settings are Assay's, so that both sides get the same plan.
        settings = os.environ | {"PGOPTIONS": "-c jit=off -c TimeZone=UTC"}

        def query():
            command = [server.bindir / "psql", "-XqAt", db.conninfo, "-c", sql]
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=settings)

        print(f"{ROWS * options.times:,} rows")
        with Spool(Path(folder, "spool"), db.conninfo) as spool:
            if options.whole:
                spool.configure("limits", reference_rows=str(ROWS * options.times), reference_mb="100000")
            candidate = rewrite | {"replaces": spool.save(load(RECIPES / "events-by-hour"))}
            tables = rewrite.pop("optimization")["target"]
            measure("a verdict", spool, candidate | {"dry_run": True}, query, options.rounds)
            measure(
                "a run", spool, {"analysis": spool.save(rewrite), "tables": tables}, query, options.rounds
            )


if __name__ == "__main__":
    main()
