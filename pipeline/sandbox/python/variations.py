"""Changes a trial's inputs for a rerun, in a way that the same query on the same tables could have.

The rows come in another order that the SQL allows, or fractions move by float noise. That is all that a
verdict rests on. steering.py guesses which order to try, and a bad guess can only refuse a right rewrite."""

import importlib
import os
from typing import Any

import steering

NUDGES = {"up": 1 + 1e-12, "down": 1 - 1e-12}

np: Any = importlib.import_module("numpy")
pa: Any = importlib.import_module("pyarrow")
pc: Any = importlib.import_module("pyarrow.compute")
parquet: Any = importlib.import_module("pyarrow.parquet")


def nudge(table: Any, factor: float) -> Any:
    """Whole numbers stay, since a sum of them has no noise."""
    for index, field in enumerate(table.schema):
        if pa.types.is_float64(field.type):
            column = table.column(index)
            whole = pc.equal(column, pc.floor(column))
            table = table.set_column(index, field, pc.if_else(whole, column, pc.multiply(column, factor)))
    return table


def runs_of_ties(table: Any, sort_keys: list[str | int]) -> Any:
    """A number for each row, which rises wherever a column that ORDER BY names changes."""
    if any(key not in table.column_names for key in sort_keys if isinstance(key, str)):
        return np.arange(table.num_rows)
    changes = np.zeros(table.num_rows, dtype=bool)
    for key in sort_keys:
        column = table.column(key if isinstance(key, str) else key - 1)
        changes[1:] |= np.diff(steering.codes_of(column)[0]) != 0
    return np.cumsum(changes)


def apply(variation: dict[str, Any], data_dir: str, temporary_dir: str) -> str:
    """Returns the folder of the changed inputs. Files whose names start with a dot are only guides."""
    folder = os.path.join(temporary_dir, "inputs")
    os.mkdir(folder)
    names = [name for name in sorted(os.listdir(data_dir)) if not name.startswith(".")]
    tables = {name: parquet.read_table(os.path.join(data_dir, name)) for name in names}
    way = variation["way"]
    guide = None if way in NUDGES else steering.Guide(way, data_dir, variation["script"], tables, folder)
    for name, table in tables.items():
        if guide is None:
            table = nudge(table, NUDGES[way])
        elif name in variation["sort_keys"]:
            ties = runs_of_ties(table, variation["sort_keys"][name])
            table = table.take(np.lexsort([*reversed(guide.ranks(table)), ties]))
        parquet.write_table(table, os.path.join(folder, name))
    return folder
