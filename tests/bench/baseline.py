"""The same work in plain Python: a warm pandas.read_sql to Parquet, then a cold sandboxed interpreter."""

import re
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import pandas as pd
import psycopg

warnings.filterwarnings("ignore", message="pandas only supports SQLAlchemy")
PRELUDE = 'DATA_DIR, OUTPUT_DIR = "/data", "/out"\n'


def sandbox(data, out):
    shared = ["/usr", "/lib", "/lib64", "/bin", sys.base_prefix, sys.prefix]
    return [
        *("bwrap", "--unshare-all", "--die-with-parent", "--proc", "/proc", "--dev", "/dev"),
        *("--tmpfs", "/tmp", "--ro-bind", data, "/data", "--bind", out, "/out"),
        *(word for path in shared for word in ("--ro-bind-try", path, path)),
    ]


def run(conninfo, recipe, tables=None):
    """Fetches a recipe's inputs and runs its script. Nothing is checked, recorded or synced."""
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as out:
        with psycopg.connect(conninfo) as connection:
            for source in recipe["inputs"]:
                sql = source["sql"]
                for old, new in (tables or {}).items():
                    sql = re.sub(rf"\bFROM {old}\b", f"FROM {new} AS {old}", sql)
                pd.read_sql(sql, connection).to_parquet(Path(data, source["filename"]))
        subprocess.run([*sandbox(data, out), sys.executable, "-c", PRELUDE + recipe["script"]], check=True)
        assert all(Path(out, output["filename"]).stat().st_size for output in recipe["outputs"])


def check_candidate(conninfo, current, candidate):
    """The three script runs of a rewrite: both versions on the original table, then the new on the target."""
    run(conninfo, current)
    run(conninfo, candidate)
    run(conninfo, candidate, candidate["optimization"]["target"])
