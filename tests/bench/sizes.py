"""A recipe's cost at a large size, at ten times that, and past the limit, with the stages' memory capped."""

import re
import resource
import tempfile
import time
from pathlib import Path
from statistics import median

from support import sales
from support.postgres import Server
from support.processes import descendants, program
from support.spool import BUILD, STAGES, Spool, codes

CAP = 512 << 20
SCRIPT = """import glob
size = sum(len(open(path, "rb").read()) for path in glob.glob(f"{DATA_DIR}/*.parquet"))
open(f"{OUTPUT_DIR}/report.html", "w").write(f"<p>{size} bytes</p>" + PADDING)
"""


def recipe(sql=sales.GROUPED_SQL, before="", padding='""', **keys):
    return sales.recipe(sql, before + SCRIPT.replace("PADDING", padding), dry_run=True, **keys)


def with_script_lines(lines):
    return recipe(before="".join(f"name{n} = len('line {n}')\n" for n in range(lines)))


def with_inputs(count):
    sql = "SELECT region, sum(amount) AS amount{} FROM sales GROUP BY 1"
    return recipe(inputs=[{"filename": f"{n}.parquet", "sql": sql.format(n)} for n in range(count)])


def with_nesting(depth):
    return recipe("SELECT * FROM (" * depth + sales.GROUPED_SQL + ") t" * depth)


def with_report_megabytes(size):
    return recipe(padding=f'"<!--" + " " * {size << 20} + "-->"')


DIMENSIONS = {
    "lines of script": (with_script_lines, 1000, 10_000, 2_000_000),
    "inputs": (with_inputs, 6, 60, 10_000),
    "nested subqueries": (with_nesting, 10, 100, 100_000),
    "MB of report": (with_report_megabytes, 5, 50, 200),
}


def measure(spool, request):
    """The outcome, the median milliseconds, and the largest stage's peak megabytes."""
    spool.stop()
    spool.start("-j", 1)
    spool.ask(recipe())
    stages = [pid for pid in descendants(spool.watcher.pid) if program(pid).removeprefix("assay-") in STAGES]
    for pid in stages:
        resource.prlimit(pid, resource.RLIMIT_AS, (CAP, CAP))
    times = []
    for _ in range(5):
        path = spool.drop(request)
        began = time.perf_counter()
        reply = spool.reply(path)
        times.append(time.perf_counter() - began)
    peak = max(
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) for pid in stages
    )
    return (*codes(reply), reply["status"])[0], 1000 * median(times), peak / 1000


def main():
    with Server() as server, tempfile.TemporaryDirectory(dir=BUILD) as folder:
        db = server.new_database()
        db.execute(sales.TABLES)
        with Spool(Path(folder, "spool"), db.conninfo) as spool:
            for unit, (make, *sizes) in DIMENSIONS.items():
                for size in sizes:
                    outcome, milliseconds, peak = measure(spool, make(size))
                    print(
                        f"{size:>10,} {unit:<18} {milliseconds:7.0f} ms {peak:5.0f} MB  {outcome}", flush=True
                    )


if __name__ == "__main__":
    main()
