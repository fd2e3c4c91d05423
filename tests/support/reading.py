"""Runs the real compare stage, as for a run, on pages of the test's choosing: far quicker than a job each."""

import json
import shutil
import subprocess

from support import sales
from support.spool import BUILD


def plot(*traces, **layout):
    return f"<script>Plotly.newPlot('chart', {json.dumps(traces)}, {json.dumps(layout)})</script>"


class Reader:
    """A run's job folder, as the testrun stage left it."""

    def __init__(self, spool):
        reply = spool.ask({"analysis": spool.save(sales.recipe())})
        assert reply["status"] == "ran"
        spool.stop()
        self.dir = spool.root / "work" / reply["job"]
        shutil.copytree(spool.root / reply["dir"], self.dir, copy_function=shutil.copyfile)
        (self.dir / "SHA256SUMS").unlink()
        self.trial = self.dir / "trials" / json.loads((self.dir / "plan.json").read_text())["result"]

    def change(self, name, edit):
        content = json.loads((self.dir / name).read_text())
        edit(content)
        (self.dir / name).write_text(json.dumps(content))

    def run(self, page, script="", clock="2030-01-01T00:00:00Z", previous=None):
        """The stage's notes, with the keys of the reply among them and the content of facts.json."""
        (self.trial / "outputs/report.html").write_bytes(page if isinstance(page, bytes) else page.encode())
        self.change("task.json", lambda task: task["recipe"].update(script=script))
        self.change("fetched.json", lambda fetched: fetched.update(snapshot_time=clock))
        (self.dir / "previous-facts.json").unlink(missing_ok=True)
        if previous:
            (self.dir / "previous-facts.json").write_text(json.dumps(previous))
        done = subprocess.run(
            [BUILD / "assay-compare", self.dir], capture_output=True, text=True, timeout=300
        )
        assert done.returncode in (0, 1) and not done.stderr, done.stderr
        notes = json.loads((self.dir / "compare.notes.json").read_text())
        return notes | notes["reply"] | {"facts": json.loads((self.trial / "facts.json").read_text())}

    def facts(self, page, script=""):
        """Each as (figure, series, label, measure, value)."""
        groups = self.run(page, script)["facts"]["groups"]
        return [(group["figure"], group["series"], *fact[:3]) for group in groups for fact in group["facts"]]
