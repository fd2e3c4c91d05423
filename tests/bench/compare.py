"""The compare stage's time and memory on a candidate, by the size and kind of its report."""

import json
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.express as px
from support import sales
from support.postgres import Server
from support.spool import BUILD, Spool

COMPARED = ("reference", "original")


def html(figure, library=False):
    return figure.to_html(include_plotlyjs=True if library else "cdn")


def reports():
    """Pairs of pages that match. The second has float noise and, in a chart, its rows in another order."""
    forms = {
        "scatter": lambda rows, step: html(px.scatter(rows[::step], x="x", y="y")),
        "histogram": lambda rows, step: html(px.histogram(rows[::step], x="whole")),
        "table": lambda rows, step: rows.to_html(index=False),
    }
    small = pd.DataFrame({"label": list("abcdefghijklmnop"), "y": range(16)})
    for name, library in {"16 bars": False, "16 bars, plotly.js inline": True}.items():
        yield name, [html(px.bar(small, x="label", y="y"), library)] * 2
    for name, form in forms.items():
        for count in 10_000, 100_000:
            x, y = np.random.default_rng(1).normal(100, 10, (2, count))
            rows = pd.DataFrame({"id": range(count), "x": x, "y": y, "whole": x.round()})
            yield f"{name} of {count:,} rows", [form(rows, 1), form(rows.assign(y=y * (1 + 1e-15)), -1)]


def reopen_candidate(spool):
    """A candidate's job folder as the testrun stage left it, with only the pair on the original tables."""
    reply = spool.ask(sales.recipe(sales.GROUPED_SQL, replaces=spool.save(sales.recipe()), optimization={}))
    folder = spool.root / "work" / reply["job"]
    spool.stop()
    shutil.copytree(spool.root / reply["dir"], folder, copy_function=shutil.copyfile)
    (folder / "SHA256SUMS").unlink()
    plan = json.loads((folder / "plan.json").read_text())
    plan["trials"] = [trial for trial in plan["trials"] if trial["name"] in COMPARED]
    (folder / "plan.json").write_text(json.dumps(plan))
    return folder


def measure(folder):
    """CPU milliseconds and peak megabytes, by GNU time, since a child of this process inherits its peak."""
    stage = subprocess.Popen(["time", "-f", "%M", BUILD / "assay-compare", folder], stderr=subprocess.PIPE)
    peak = stage.stderr.read()
    _, status, usage = os.wait4(stage.pid, 0)
    assert status == 0, (folder / "reasons.txt").read_text()
    return 1000 * (usage.ru_utime + usage.ru_stime), int(peak) / 1000


def main():
    with Server() as server, tempfile.TemporaryDirectory() as scratch:
        database = server.new_database()
        database.execute(sales.TABLES)
        with Spool(Path(scratch) / "spool", database.conninfo) as spool:
            folder = reopen_candidate(spool)
        for name, pages in reports():
            for trial, page in zip(COMPARED, pages, strict=True):
                (folder / "trials" / trial / "outputs/report.html").write_text(page)
            times, peaks = zip(*(measure(folder) for _ in range(5)), strict=True)
            print(f"{name:32} {statistics.median(times):7.0f} ms {max(peaks):6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
