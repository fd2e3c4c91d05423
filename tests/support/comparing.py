"""Runs the real compare stage on pages of the test's choosing: far quicker than a job for each."""

import functools
import json
import shutil
import subprocess

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
import plotly.io
from plotly.subplots import make_subplots

from support import sales
from support.spool import BUILD

# Copying the full template is most of the cost of a figure. The tests of whole jobs keep it.
plotly.io.templates.default = go.layout.Template(layout={"colorway": px.colors.qualitative.Plotly})


@functools.cache
def orders(seed=1, rows=400):
    """Generated orders, with some prices missing."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "region": random.choice(
                ["Norte", "Sud", "Ost", "Vest", "Midt"], rows, p=[0.35, 0.25, 0.2, 0.12, 0.08]
            ),
            "product": random.choice(["Tea", "Coffee", "Cocoa"], rows, p=[0.5, 0.3, 0.2]),
            "country": random.choice(["FRA", "DEU", "ESP", "ITA"], rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 90, rows), unit="D"),
            "hour": random.integers(6, 18, rows),
            "units": random.poisson(9, rows),
            "price": random.lognormal(3, 0.6, rows),
        }
    )
    frame.loc[random.random(rows) < 0.05, "price"] = np.nan
    return frame


def draw(script, **names):
    """The page of a script that sets `page`, or `fig`, or both with FIG where the figure goes."""
    df = orders().copy()
    measures = {"units": ("units", "sum"), "price": ("price", "mean"), "n": ("units", "size")}
    names |= {"np": np, "pd": pd, "px": px, "go": go, "make_subplots": make_subplots, "json": json, "df": df}
    for name, keys in {
        "R": "region",
        "RP": ["region", "product"],
        "H": "hour",
        "D": "day",
        "C": "country",
    }.items():
        names[name] = df.groupby(keys, as_index=False).agg(**measures)
    exec(script, names)
    figure = names["fig"].to_html(full_html=False, include_plotlyjs=False) if "fig" in names else ""
    return names.get("page", "FIG").replace("FIG", figure)


class Bench:
    """A candidate's job folder, as the testrun stage left it but with the original tables' trials alone."""

    def __init__(self, spool):
        reply = spool.ask(sales.candidate(spool.save(sales.recipe()), dry_run=True))
        assert reply["status"] == "validated"
        self.dir = spool.root / "work" / reply["job"]
        spool.stop()
        shutil.copytree(spool.root / reply["dir"], self.dir, copy_function=shutil.copyfile)
        (self.dir / "SHA256SUMS").unlink()
        self.settings, self.task = self.read("settings.json"), self.read("task.json")
        plan, tested = self.read("plan.json"), self.read("tested.json")
        kept = ["original", "reference"]
        plan["trials"] = [trial for trial in plan["trials"] if trial["name"] in kept]
        plan["checks"] = [check for check in plan["checks"] if check["actual"] in kept]
        self.write("plan.json", plan | {"result": "original"})
        self.write("tested.json", {"trials": {name: tested["trials"][name] for name in kept}})

    def read(self, name):
        return json.loads((self.dir / name).read_text())

    def write(self, name, value):
        (self.dir / name).write_text(json.dumps(value))

    def pages(self, current, candidate, repeat=None, scripts=("Flights", "Flights"), **settings):
        """The stage's notes, with the keys of the reply among them."""
        for trial, page in {"reference": current, "original": candidate}.items():
            path = self.dir / "trials" / trial / "outputs" / "report.html"
            path.write_bytes(page if isinstance(page, bytes) else page.encode())
        for key, script in zip(["current", "recipe"], scripts, strict=True):
            self.task[key]["script"] = script
        self.write("task.json", self.task)
        self.write("settings.json", self.settings | {"compare": self.settings["compare"] | settings})
        done = subprocess.run(
            [BUILD / "assay-compare", self.dir], capture_output=True, text=True, timeout=300
        )
        assert done.returncode in (0, 1) and not done.stderr, done.stderr
        notes = self.read("compare.notes.json")
        assert done.returncode == bool(notes["reasons"])
        return notes | notes["reply"]

    def scripts(self, current, candidate, **settings):
        return self.pages(draw(current), draw(candidate), scripts=(current, candidate), **settings)

    def facts(self, page):
        """The facts of a page, as {(series, label, measure): value}."""
        self.pages(page, page)
        groups = self.read("trials/original/facts.json")["groups"]
        return {(group["series"], fact[0], fact[1]): fact[2] for group in groups for fact in group["facts"]}
