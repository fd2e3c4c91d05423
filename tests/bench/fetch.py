"""The fetch stage beside psql's binary COPY to /dev/null, which is the limit, and beside its peers.

Rounds are interleaved. Assay and psql are timed as whole processes; a peer's time leaves out starting Python
and loading its libraries. Peak memory comes from a further, untimed run.
"""

import argparse
import importlib.metadata
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import quote

import pyarrow.parquet as pq
from support.fetching import Fetch, trial
from support.postgres import Server
from support.spool import BUILD, Spool

TABLE = """
CREATE TABLE rows_{rows} AS
SELECT n AS id,
       nullif(n * 7919 % 1000, 0)::int AS store,
       nullif(n % 97, 0) * sqrt(n)::float8 AS score,
       CASE WHEN n % 89 > 0 THEN 'product ' || n * 31 % 5000 END AS product,
       timestamptz '2024-01-01 00:00+00' + nullif(n % 83, 0) * n * interval '1 second' AS sold_at,
       (nullif(n * 37 % 100000, 0) / 100.0)::numeric(12, 2) AS amount
FROM generate_series(1::bigint, {rows}) AS n
"""
LIMIT = "psql COPY"
PACKAGES = {"ADBC": "adbc-driver-postgresql", "connectorx": "connectorx"}


def install_peers(folder):
    """The peers that can be had, with their versions. They go into `folder`, not into the runtime."""
    peers = {"pandas.read_sql": importlib.metadata.version("pandas")}
    for peer, package in PACKAGES.items():
        pip = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "--quiet",
            "--only-binary=:all:",
            "--target",
            folder / peer,
        ]
        installed = subprocess.run([*pip, package], capture_output=True, text=True)
        if installed.returncode == 0:
            found = importlib.metadata.distributions(name=package, path=[str(folder / peer)])
            peers[peer] = next(iter(found)).version
        else:
            print(f"{peer} cannot be installed: {installed.stderr.strip()[-200:]}")
    return peers


def seconds_of(command):
    """What the command prints, else its wall time."""
    began = time.perf_counter()
    printed = subprocess.check_output(command)
    return float(printed) if printed else time.perf_counter() - began


def peak_megabytes(command):
    """Read from /proc while it runs: what wait() reports includes the memory of this process."""
    process, peak = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) if found else peak
        time.sleep(0.001)
    return peak * 1024 / 1e6


def contenders(database, spool, peers, folder, rows):
    """Each one's command, and the file that it writes."""
    sql = f"SELECT * FROM rows_{rows}"
    job = Fetch(spool, trial("run", sql), limits={"input_rows": rows})
    copy = f"COPY ({sql}) TO STDOUT (FORMAT binary)"
    found = {
        LIMIT: (
            [database.server.bindir / "psql", "-Xq", "-o", os.devnull, "-c", copy, database.conninfo],
            None,
        ),
        "Assay": ([BUILD / "assay-fetch", job.dir], job.path()),
    }
    uri = f"postgresql://reader@{quote(str(database.server.folder), safe='')}/{database.name}"
    for peer, version in peers.items():
        script, path = Path(__file__).with_name("fetch_peers.py"), folder / f"{peer}.parquet"
        command = ["env", f"PYTHONPATH={folder / peer}", sys.executable, script, peer, uri, sql, path]
        found[f"{peer} {version}"] = (command, path)
    return found


def measure(commands, rows, rounds):
    memory = {name: peak_megabytes(command) for name, (command, _) in commands.items()}
    times = {name: [] for name in commands}
    for _ in range(rounds):
        for name, (command, path) in commands.items():
            times[name].append(seconds_of(command))
            assert not path or pq.read_metadata(path).num_rows == rows, name
    print(f"\n{rows:,} rows, medians of {rounds} rounds\n")
    print("| | ms | times the limit | peak MB | file MB |\n|---|---|---|---|---|")
    for name, (_, path) in commands.items():
        ratio = statistics.median(own / limit for own, limit in zip(times[name], times[LIMIT], strict=True))
        size = f"{path.stat().st_size / 1e6:.1f}" if path else ""
        milliseconds = statistics.median(times[name]) * 1000
        print(f"| {name} | {milliseconds:,.0f} | {ratio:.2f} | {memory[name]:.0f} | {size} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("rows", type=int, nargs="*", default=[100_000, 1_000_000])
    options = parser.parse_args()
    with Server() as server, tempfile.TemporaryDirectory() as name:
        folder, database = Path(name), server.new_database()
        spool, peers = Spool(folder / "spool", database.conninfo), install_peers(folder)
        for rows in options.rows:
            database.execute(TABLE.format(rows=rows))
            database.execute("VACUUM ANALYZE")
            measure(contenders(database, spool, peers, folder, rows), rows, options.rounds)


if __name__ == "__main__":
    main()
