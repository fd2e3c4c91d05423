"""Runs in the sandbox, and writes the rows of the one Parquet file in DATA_DIR to OUTPUT_DIR/rows.json."""

import datetime
import importlib
import json
import math
import os
from typing import Any


def cell(value: Any) -> Any:
    """What JSON has no type for becomes text."""
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes):
        return "\\x" + value.hex()
    if isinstance(value, list):
        return json.dumps([cell(item) for item in value], ensure_ascii=False)
    return value if value is None or isinstance(value, bool | int | float | str) else str(value)


(name,) = os.listdir(os.environ["DATA_DIR"])
table = importlib.import_module("pyarrow.parquet").read_table(os.path.join(os.environ["DATA_DIR"], name))
with open(os.path.join(os.environ["OUTPUT_DIR"], "rows.json"), "w") as rows:
    json.dump([{column: cell(value) for column, value in row.items()} for row in table.to_pylist()], rows)
