"""The cost of the search for counterexamples under the default settings, and the share of support/shop.py's
wrong rewrites that it finds within each budget of tables. `python -m bench.search`.

The reports are Plotly charts, as most are, since drawing them is most of the cost."""

import json
import tempfile
from pathlib import Path
from statistics import median

from support import shop
from support.postgres import Server
from support.spool import Spool

BUDGETS = (5, 10, 15, 20, 30)
CHART = """import plotly.express as px
px.bar(out, x="label", y="value").write_html(f"{OUTPUT_DIR}/report.html", include_plotlyjs="cdn")
"""


def charted(request):
    return {**request, "script": request["script"] + CHART}


def search(spool, case):
    """The tables tried, the stage's seconds, and after how many tables the first assumption was found."""
    analysis = spool.save(charted(shop.recipe(case.sql, case.script)))
    reply = spool.ask(charted(shop.candidate(analysis, case.rewrite, dry_run=True)))
    stages = json.loads(spool.job_file(reply, "manifest.json").read_text())["stages"]
    record = json.loads(spool.job_file(reply, "search.json").read_text())
    seconds = next(stage["seconds"] for stage in stages if stage["name"] == "refute")
    return reply["search"]["tables"], seconds, record.get("first_found")


def print_cost(kind, results):
    tables, seconds, found = zip(*results, strict=True)
    print(
        f"{len(results)} {kind} rewrites: {sum(map(bool, found))} with an assumption, "
        f"median {median(tables):g} tables (at most {max(tables)}), "
        f"median {median(seconds):.2f} s (at most {max(seconds):.2f} s)"
    )


def main():
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        database = server.new_database()
        database.execute(shop.TABLES)
        with Spool(Path(folder) / "spool", database.conninfo) as spool:
            spool.configure("counterexamples", search_seconds=4)
            right = [search(spool, case) for case in shop.CASES.values() if not case.breaking]
            wrong = [search(spool, case) for case in shop.CASES.values() if case.breaking]
    print_cost("right", right)
    print_cost("wrong", wrong)
    # The seed decides the tables, so a smaller budget tries the first few of the same ones.
    for budget in BUDGETS:
        found = sum(0 < (first or 0) <= budget for _, _, first in wrong)
        print(f"within {budget:2} tables: {found} of {len(wrong)} found")


if __name__ == "__main__":
    main()
