"""The fit stage run by hand, on a task of the test's own making."""

import itertools
import json
import subprocess

from support.spool import BUILD

NUMBERS = itertools.count()


def as_recipe(queries, script):
    queries = [queries] if isinstance(queries, str) else queries
    inputs = [{"filename": f"{i}.parquet", "sql": sql} for i, sql in enumerate(queries)]
    return {"inputs": inputs, "script": script}


class Fit:
    """A job whose inputs are 0.parquet, 1.parquet and so on. With `current` it is a candidate."""

    def __init__(self, spool, queries, tables=None, kind="run", current=None, script="", **keys):
        job = f"20260101-000001-{next(NUMBERS):06d}-abcdef"
        self.dir = spool.root / "work" / job
        self.dir.mkdir(parents=True)
        task = {
            "analysis": "some-id",
            "version": 1,
            "tables": tables or {},
            "recipe": as_recipe(queries, script),
            "reduce_rows": keys.pop("reduce_rows", False),
        }
        if current:
            task["current"] = as_recipe(current, script)
        files = {
            "job.json": {"job": job, "kind": "candidate" if current else kind},
            "task.json": task,
            "settings.json": keys,
            "script-cuts.json": [],
        }
        for name, content in files.items():
            (self.dir / name).write_text(json.dumps(content))

    def run(self, status=0):
        ended = subprocess.run([BUILD / "assay-fit", self.dir], timeout=120).returncode
        self.notes = json.loads((self.dir / "fit.notes.json").read_text())
        assert ended == status, self.notes
        if status == 0:
            self.plan = json.loads((self.dir / "plan.json").read_text())
            self.trials = {trial["name"]: trial for trial in self.plan["trials"]}
        return self

    def input(self, trial="run", index=0):
        return self.trials[trial]["inputs"][index]

    def sql(self, trial="run", index=0):
        return self.input(trial, index)["sql"]
