"""The compare stage's time and memory on a candidate, by the size and kind of its report."""

import os
import statistics
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.express as px
from support import sales
from support.comparing import Bench
from support.postgres import Server
from support.spool import BUILD, Spool


def html(figure, library=False):
    return figure.to_html(include_plotlyjs=library)


def reports():
    """Pairs of pages that match. The second has its rows in another order, and rounded."""
    forms = {
        "scatter": lambda rows: html(px.scatter(rows, x="x", y="y")),
        "histogram": lambda rows: html(px.histogram(rows, x="whole")),
        "table": lambda rows: rows.to_html(index=False),
    }
    small = pd.DataFrame({"label": list("abcdefghijklmnop"), "y": range(16)})
    for name, library in {"16 bars": False, "16 bars, plotly.js inline": True}.items():
        yield name, [html(px.bar(small, x="label", y="y"), library)] * 2
    for name, form in forms.items():
        for count in 10_000, 100_000:
            x, y = np.random.default_rng(1).normal(100, 10, (2, count))
            rows = pd.DataFrame({"id": range(count), "x": x, "y": y, "whole": x.round()})
            yield f"{name} of {count:,} rows", [form(rows), form(rows[::-1].round(2))]


def measure(folder):
    """CPU milliseconds and peak megabytes, by GNU time, since a child of this process inherits its peak."""
    stage = subprocess.Popen(["time", "-f", "%M", BUILD / "assay-compare", folder], stderr=subprocess.PIPE)
    peak = stage.stderr.read()
    _, status, usage = os.wait4(stage.pid, 0)
    assert status == 0
    return 1000 * (usage.ru_utime + usage.ru_stime), int(peak) / 1000


def main():
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        database = server.new_database()
        database.execute(sales.TABLES)
        with Spool(Path(folder) / "spool", database.conninfo) as spool:
            bench = Bench(spool)
        for name, pages in reports():
            assert bench.pages(*pages)["comparison"] == "matched", name
            times, peaks = zip(*(measure(bench.dir) for _ in range(5)), strict=True)
            print(f"{name:32} {statistics.median(times):7.0f} ms {max(peaks):6.0f} MB", flush=True)


if __name__ == "__main__":
    main()
