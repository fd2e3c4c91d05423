"""The fetch stage run by hand, on a plan of the test's own making."""

import itertools
import json
import subprocess

import pyarrow.parquet as pq

from support.spool import BUILD

NUMBERS = itertools.count()
ROLES = {"run": "target", "reference": "reference", "sample": "compared"}


def trial(name, *queries, **keys):
    """A trial whose inputs are 0.parquet, 1.parquet and so on."""
    inputs = [{"filename": f"{i}.parquet", "sql": sql} for i, sql in enumerate(queries)]
    return {"name": name, "role": ROLES.get(name, name), "data": f"the {name} data", "inputs": inputs, **keys}


class Fetch:
    """A job in a spool's work/ folder. Its result is its last trial."""

    def __init__(self, spool, *trials, kind="run", relations=(), literals=(), plan=(), **rules):
        job = f"20260101-000000-{next(NUMBERS):06d}-abcdef"
        self.dir = spool.root / "work" / job
        self.dir.mkdir(parents=True)
        files = {
            "job.json": {"job": job, "kind": kind},
            "task.json": {"analysis": "some-id", "version": 1, "tables": {}, "recipe": {}},
            "plan.json": {
                "result": trials[-1]["name"],
                "relations": relations,
                "trials": trials,
                "checks": [],
                **dict(plan),
            },
            "sql-literals.json": [{"kind": "number", "text": str(n), "value": n} for n in literals],
            "settings.json": rules,
        }
        for name, content in files.items():
            (self.dir / name).write_text(json.dumps(content))

    def start(self):
        self.process = subprocess.Popen([BUILD / "assay-fetch", self.dir])
        return self

    def finish(self, status=0):
        ended = self.process.wait(120)
        self.notes = self.read("fetch.notes.json")
        assert ended == status, self.notes
        return self

    def run(self, status=0):
        return self.start().finish(status)

    def read(self, name):
        return json.loads((self.dir / name).read_text())

    def path(self, name="run", index=0):
        return self.dir / "trials" / name / "inputs" / f"{index}.parquet"

    def table(self, name="run", index=0):
        table = pq.read_table(self.path(name, index))
        table.validate(full=True)
        return table
