"""The cost of the search for counterexamples, and the share of support/shop.py's cases that it finds
within each budget of tables. `python -m bench.search`."""

import json
import tempfile
from pathlib import Path
from statistics import median

from support import shop
from support.postgres import Server
from support.spool import Spool

BUDGETS = (5, 10, 15, 20, 80)


def search(spool, analysis, case):
    """The reply, and the seconds that the stage took."""
    reply = spool.ask(shop.candidate(analysis, case.rewrite, dry_run=True))
    stages = json.loads(spool.job_file(reply, "manifest.json").read_text())["stages"]
    return reply, next(stage["seconds"] for stage in stages if stage["name"] == "refute")


def summary(results):
    seconds = [taken for _, taken in results]
    tables = median(reply["search"]["tables"] for reply, _ in results)
    flagged = sum("assumptions" in reply for reply, _ in results)
    return (
        f"{flagged:2} of {len(results)} with an assumption, median {tables:g} tables, "
        f"{median(seconds):.2f} s (at most {max(seconds):.2f} s)"
    )


def main():
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        database = server.new_database()
        database.execute(shop.TABLES)
        with Spool(Path(folder) / "spool", database.conninfo) as spool:
            saved = [(spool.save(shop.recipe(case.sql, case.script)), case) for case in shop.CASES.values()]
            for budget in BUDGETS:
                spool.configure("counterexamples", search_seconds=40, tables=budget)
                for kind, wrong in (("wrong", True), ("right", False)):
                    results = [search(spool, *pair) for pair in saved if bool(pair[1].breaking) == wrong]
                    print(f"within {budget:2} tables, {kind} rewrites: {summary(results)}", flush=True)


if __name__ == "__main__":
    main()
