"""Times a nightly batch of many analyses on many datasets, then `list` and the grid after many nights."""

import argparse
import multiprocessing
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from support import sales
from support.pages import Pages
from support.postgres import Database, Server
from support.spool import Spool

from bench import baseline
from bench.pipeline import pad_history, timed

ORDERS = """
CREATE SCHEMA {schema};
CREATE TABLE {schema}.orders AS
SELECT 'region ' || (n + {seed}) * 7919 % 12 AS region, (70 + (n + {seed}) * 37 % 911)::float8 AS amount
FROM generate_series(1, 5000) AS n;
ANALYZE {schema}.orders;
"""
CHART = sales.PRELUDE + 'fig = px.bar(df, x="region", y="amount")\n' + sales.WRITE_FIGURE
TABLE = (
    'import pandas as pd\npd.read_parquet(f"{DATA_DIR}/sales.parquet").to_html(f"{OUTPUT_DIR}/report.html")\n'
)


def recipe(number: int) -> dict[str, object]:
    """Charts and tables by turns, each with a query of its own."""
    sums = "SELECT region, sum(amount) AS amount FROM orders"
    sql = f"{sums} WHERE amount > {100 + number} GROUP BY 1 ORDER BY 1"
    return sales.recipe(sql, TABLE if number % 2 else CHART, name=f"report-{number}", tags=["bench"])


def night(spool: Spool, db: Database, analyses: int, schemas: list[str], subset: int) -> None:
    pairs = [
        (db.conninfo, recipe(n % analyses), {"orders": f"{schemas[n % len(schemas)]}.orders"})
        for n in range(subset)
    ]
    with multiprocessing.Pool() as pool:
        # Half before and half after, since the machine's speed drifts.
        theirs = timed(lambda: pool.starmap(baseline.run, pairs[: subset // 2], chunksize=1))
        ours = timed(lambda: subprocess.run(spool.command("run", "--all"), check=True))
        theirs += timed(lambda: pool.starmap(baseline.run, pairs[subset // 2 :], chunksize=1))
    runs = sum(line["status"] == "ran" for line in spool.ledger())
    assert runs == analyses * (len(schemas) + 1)
    print(f"Assay: {runs:,} runs in {ours:.1f} s, {1000 * ours / runs:.0f} ms each")
    print(f"plain Python: {subset} of them in {theirs:.1f} s, {1000 * theirs / subset:.0f} ms each")
    print(f"times faster: {theirs / subset / (ours / runs):.1f}", flush=True)


def after_nights(spool: Spool, nights: int) -> None:
    ledger = spool.ledger()
    lines = len(ledger) + (nights - 1) * sum(line["status"] == "ran" for line in ledger)
    pad_history(spool, lines)
    # As after any night, the last job leaves the catalog up to date.
    spool.assay("run", "report-0")
    with Pages(spool) as pages:
        assert pages.fetch("/grid").status == 200
        actions = {
            "list": lambda: spool.assay("list"),
            "list --json": lambda: spool.assay("list", "--json"),
            "grid": lambda: spool.assay("grid"),
            "the page /grid": lambda: pages.fetch("/grid"),
        }
        for label, action in actions.items():
            seconds = median(timed(action) for _ in range(11))
            print(f"{label}, after {nights} nights ({lines:,} ledger lines): {1000 * seconds:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"analyses": 50, "datasets": 40, "nights": 30, "subset": 16}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    schemas = [f"shop_{number:02}" for number in range(options.datasets)]
    with Server() as server, tempfile.TemporaryDirectory() as folder:
        db = server.new_database()
        for seed, schema in enumerate(["home", *schemas]):
            db.execute(ORDERS.format(schema=schema, seed=seed))
        db.execute("ALTER TABLE home.orders SET SCHEMA public")
        with Spool(Path(folder, "spool"), db.conninfo) as spool:
            for path in [spool.drop(recipe(number)) for number in range(options.analyses)]:
                assert spool.reply(path)["status"] == "saved", path.read_text()
            spool.stop()
            spool.assay("dataset", "add", "--schema", "public=shop_*")
            night(spool, db, options.analyses, schemas, options.subset)
            after_nights(spool, options.nights)


if __name__ == "__main__":
    main()
