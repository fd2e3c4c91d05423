"""Writes format-1.tar.xz, a spool as the release f00b5de leaves it.

Run it from tests/, on a build of that commit:

    ASSAY_BUILD=/path/to/its/build python -m spools.make_format_1

The archive is stored data, so it is made once and never changed. Its reports load plotly.js from a CDN, which
keeps it small. It holds a save, runs, a gc, an edit, a rejected and a saved candidate, a failed run, settings
and a comment of the owner's, and a request that no watcher has taken.
"""

import os
import subprocess
import tempfile
from pathlib import Path

from support import sales
from support.postgres import Server
from support.spool import Spool


def fill(spool, db):
    analysis = spool.save(sales.recipe())
    run = {"analysis": analysis}
    assert spool.ask(run)["status"] == "ran"
    spool.assay("gc", "--keep-days", 0)
    edited = sales.BAR_SCRIPT.replace("Sales by region", "Regional sales")
    averages = sales.GROUPED_SQL.replace("sum(", "avg(")
    for status, request in [
        ("saved", sales.recipe(script=edited, replaces=analysis)),
        ("rejected", sales.candidate(analysis, averages, edited, target="sales_west")),
        ("saved", sales.candidate(analysis, script=edited, target="sales_west")),
        ("ran", run),
    ]:
        assert spool.ask(request)["status"] == status
    db.execute("DROP TABLE sales_west")
    assert spool.ask(run)["status"] == "rejected"
    spool.stop()
    spool.drop(run, name="waiting.json")
    settings = spool.root / "assay.conf"
    text = settings.read_text().replace("#keep_days = 90", "# As the auditors asked.\nkeep_days = 400")
    settings.write_text(text.replace("#input_rows = 100000", "input_rows = 90000"))


if __name__ == "__main__":
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        db = server.new_database()
        db.execute(sales.TABLES)
        os.environ["PGHOST"] = str(server.folder)
        with Spool(Path(folder) / "spool", f"dbname={db.name} user=reader") as spool:
            fill(spool, db)
        archive = Path(__file__).with_name("format-1.tar.xz")
        tar = ["tar", "--owner=0", "--group=0", "--numeric-owner", "-C", folder, "-cJf", archive, "spool"]
        subprocess.run(tar, check=True)
