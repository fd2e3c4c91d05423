"""Changes a trial's inputs for a rerun: see core/job/tested.h.

Where the rerun is to excuse a difference, the change is one that the same query could have given: another
order that the SQL allows, or float noise. steering.py guesses which order to try."""

import contextlib
import importlib
import os
import re
import sys
from collections.abc import Callable
from typing import Any

import chance
import steering

NUDGES = {"up": 1 + 1e-12, "down": 1 - 1e-12}
# What a query can call, or write before a bracket, and still give its fractions unrounded.
EXACT_WORDS = frozenset(
    "sum avg count min max coalesce nullif cast extract date_trunc percentile_cont stddev stddev_samp "
    "stddev_pop select from join using on where filter group by over as in and or not when then else".split()
)

np: Any = importlib.import_module("numpy")
pd: Any = importlib.import_module("pandas")
pa: Any = importlib.import_module("pyarrow")
pc: Any = importlib.import_module("pyarrow.compute")
parquet: Any = importlib.import_module("pyarrow.parquet")


def may_round(sql: str) -> bool:
    words = set(re.findall(r"(\w+)\s*\(", sql.lower()))
    return not words <= EXACT_WORDS or bool(re.search(r"(::|\bas\s)\s*(\w*int\w*|real|money)\b", sql.lower()))


def is_unrounded(column: Any) -> bool:
    """Whether one of its values has more digits than rounding leaves."""
    return any(value and float(f"{value:.12g}") != value for value in column.to_pylist() if value == value)


def nudge(table: Any, factor: float, sql: str) -> Any:
    """Whole numbers stay, since a sum of them has no noise. So do columns that the query may have rounded."""
    for index, field in enumerate(table.schema):
        column = table.column(index)
        if pa.types.is_float64(field.type) and (not may_round(sql) or is_unrounded(column)):
            whole = pc.equal(column, pc.floor(column))
            table = table.set_column(index, field, pc.if_else(whole, column, pc.multiply(column, factor)))
    return table


def scale(table: Any) -> Any:
    """Each number grows by another share, so that a chart's shape changes and not only its axis."""
    for index, field in enumerate(table.schema):
        if pa.types.is_integer(field.type) or pa.types.is_floating(field.type):
            shares = np.random.default_rng(index).uniform(1.15, 1.85, table.num_rows)
            grown = pc.multiply(table.column(index).cast(pa.float64(), safe=False), pa.array(shares))
            table = table.set_column(index, field, grown.cast(field.type, safe=False))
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


def with_guided_ties(sort: Callable[..., Any], guide: steering.Guide) -> Callable[..., Any]:
    """pandas' default sort promises no order among ties, and the one that it gives follows the processor.
    Where it is seen to shuffle them, any order of theirs is the script's own. Where it keeps them as they
    came, the script may rely on that, and they stay."""

    def guided(rows: Any, *args: Any, **keywords: Any) -> Any:
        def stably(part: Any) -> Any:
            return sort(part, *args, kind="stable", **keywords)

        usual, stable = sort(rows, *args, **keywords), stably(rows)
        with contextlib.suppress(pa.ArrowException, TypeError, ValueError):
            for shown in () if usual.equals(stable) else guide.orders(stable):
                if stably(stable.iloc[shown]).equals(stable.iloc[shown]):
                    rest = np.setdiff1d(np.arange(len(rows)), shown)
                    # The rows that are cut off tie with the shown ones at the head, or else at the tail.
                    return stably(stable.iloc[np.concatenate([shown, rest] if 0 in shown else [rest, shown])])
        return usual

    def sort_values(rows: Any, *args: Any, **keywords: Any) -> Any:
        if sys._getframe(1).f_code.co_filename != chance.SCRIPT or {"kind", "axis"} & keywords.keys():
            return sort(rows, *args, **keywords)
        inplace, renumber = keywords.pop("inplace", False), keywords.pop("ignore_index", False)
        result = guided(rows, *args, **keywords)
        result = result.reset_index(drop=True) if renumber else result
        return rows._update_inplace(result) if inplace else result

    return sort_values


def apply(variation: dict[str, Any], data_dir: str, temporary_dir: str) -> str:
    """Returns the folder of the changed inputs. Files whose names start with a dot are only guides."""
    folder = os.path.join(temporary_dir, "inputs")
    os.mkdir(folder)
    names = [name for name in sorted(os.listdir(data_dir)) if not name.startswith(".")]
    tables = {name: parquet.read_table(os.path.join(data_dir, name)) for name in names}
    way = variation["way"]
    guide = (
        steering.Guide(way, data_dir, variation["script"], tables, folder) if "script" in variation else None
    )
    for name, table in tables.items():
        if guide is None:
            table = nudge(table, NUDGES[way], variation["sql"][name]) if way in NUDGES else scale(table)
        elif name in variation["sort_keys"]:
            ties = runs_of_ties(table, variation["sort_keys"][name])
            table = table.take(np.lexsort([*reversed(guide.ranks(table)), ties]))
        parquet.write_table(table, os.path.join(folder, name))
    if guide:
        for owner in pd.DataFrame, pd.Series:
            owner.sort_values = with_guided_ties(owner.sort_values, guide)
    return folder
