"""Guesses an order of the current version's rows in which it would draw the candidate's page.

What a script leaves to chance usually follows which label it meets first. So the rows are ranked by where
their labels come in the candidate's inputs, or on its page. A wrong guess can only refuse a rewrite."""

import contextlib
import html
import importlib
import json
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from typing import Any

np: Any = importlib.import_module("numpy")
pd: Any = importlib.import_module("pandas")
pa: Any = importlib.import_module("pyarrow")
parquet: Any = importlib.import_module("pyarrow.parquet")

Columns = Iterable[tuple[str, Any]]

LIBRARY = re.compile(r"<script[^>]*>\s*/\*\*\s*\* plotly\.js .*?</script>", re.DOTALL)
# A string in a script, or the text between two tags.
PIECE = re.compile(r'("(?:[^"\\\n]|\\.){0,200}")|>([^<>"]{1,2000})(?=<)')


def codes_of(column: Any) -> tuple[Any, list[Any]]:
    """A number for each row's value, NULL included, and the values by their numbers."""
    encoded = column.combine_chunks().dictionary_encode(null_encoding="encode")
    return encoded.indices.to_numpy(), encoded.dictionary.to_pylist()


def is_text(column: Any) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def labelling(columns: Columns) -> Iterator[tuple[str, Any]]:
    """Those whose values can be labels."""
    return (
        pair for pair in columns if not (pa.types.is_nested(pair[1].type) or pa.types.is_null(pair[1].type))
    )


def labels_on(page: str) -> Iterator[str]:
    for quoted, text in PIECE.findall(LIBRARY.sub("", page)):
        with contextlib.suppress(ValueError):
            piece = json.loads(quoted) if quoted else html.unescape(text).strip()
            yield piece
            yield from re.findall(r"[\w-]+", piece)


def as_column(series: Any) -> Any:
    return pa.chunked_array([pa.array(series.astype(object), from_pandas=True)])


def turned(ranks: Any) -> Any:
    """The other way round. A row without a rank, which is infinite, stays last."""
    return np.where(np.isfinite(ranks), -ranks, np.inf)


@contextlib.contextmanager
def noting_groups(seen: list[Any]) -> Iterator[None]:
    """Adds to `seen` whatever pandas is asked to group or to count, which may be in no variable."""

    def noting(method: Callable[..., Any]) -> Callable[..., Any]:
        def note_and_call(*args: Any, **keywords: Any) -> Any:
            for given in (*args, *keywords.values()):
                seen.extend(given if isinstance(given, list) else [given])
            return method(*args, **keywords)

        return note_and_call

    owners = (pd.Series, "value_counts"), (pd.Series, "groupby"), (pd.DataFrame, "groupby")
    usual = [(owner, name, getattr(owner, name)) for owner, name in owners]
    for owner, name, method in usual:
        setattr(owner, name, noting(method))
    yield
    for owner, name, method in usual:
        setattr(owner, name, method)


def scout(script: str, tables: dict[str, Any], data_dir: str) -> list[Any]:
    """Runs the script, and returns the tables that it made, which hold the labels that it works out."""
    for name, table in tables.items():
        parquet.write_table(table, os.path.join(data_dir, name))
    output_dir = os.environ["OUTPUT_DIR"]
    seen: list[Any] = []
    with tempfile.TemporaryDirectory() as scratch, open(os.devnull, "w") as nowhere, noting_groups(seen):
        folders = {"DATA_DIR": data_dir, "OUTPUT_DIR": scratch}
        os.environ.update(folders)
        names: dict[str, Any] = {"__name__": "__main__", **folders}
        with contextlib.suppress(Exception, SystemExit), contextlib.redirect_stdout(nowhere):
            exec(compile(script.removeprefix("\ufeff"), "scout.py", "exec", dont_inherit=True), names)
    os.environ["OUTPUT_DIR"] = output_dir
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
    made = {id(value): value for value in (*names.values(), *seen)}
    return [pd.DataFrame(value) for value in made.values() if isinstance(value, pd.DataFrame | pd.Series)]


class Guide:
    def __init__(self, way: str, data_dir: str, script: str, tables: dict[str, Any], scratch: str) -> None:
        self.way = way
        paths = [
            os.path.join(data_dir, name) for name in sorted(os.listdir(data_dir)) if name.startswith(".")
        ]
        self.inputs = [parquet.read_table(path) for path in paths if path.lower().endswith(".parquet")]
        self.places: dict[str, int] = {}
        for path in (path for path in paths if not path.lower().endswith(".parquet")):
            with open(path, errors="replace") as page:
                for label in labels_on(page.read()):
                    self.places.setdefault(label, len(self.places))
        self.frames = scout(script, tables, scratch)

    def columns(self, table: Any) -> Iterator[tuple[str, Any]]:
        """The table's own columns, and those of the script's tables whose rows seem to be the same."""
        yield from zip(table.column_names, table.columns, strict=True)
        for frame in self.frames:
            index = frame.index
            if index.dtype.kind != "i" or not index.is_unique or not 0 < len(index) <= table.num_rows:
                continue
            if isinstance(index, pd.RangeIndex) and 2 * len(index) < table.num_rows:
                continue
            for name, series in frame.items():
                if name not in table.column_names or series.dtype.kind == "O":
                    with contextlib.suppress(pa.ArrowException, TypeError):
                        yield str(name), as_column(series.astype(object).reindex(range(table.num_rows)))

    def by_inputs(self, given: Columns) -> list[Any]:
        """Each row's first place among the rows of an input of the candidate's that have its labels."""
        ranks = []
        columns = [(name, *codes_of(column), is_text(column)) for name, column in labelling(given)]
        for guide in self.inputs:
            ours, theirs = [], []
            for other_name, other in labelling(zip(guide.column_names, guide.columns, strict=True)):
                labels = other.to_pylist()
                known = set(labels) - {None}
                for name, codes, values, text in columns:
                    numbers = {value: code for code, value in enumerate(values)}
                    if known and (text or name == other_name) and known <= numbers.keys():
                        ours.append(codes)
                        theirs.append([numbers.get(label, -1) for label in labels])
                        break
            if ours:
                keys = pd.MultiIndex.from_arrays(theirs).unique()
                places = keys.get_indexer(pd.MultiIndex.from_arrays(ours))
                ranks.append(np.where(places < 0, np.inf, places))
        return ranks

    def by_page(self, given: Columns) -> list[Any]:
        """For each column of labels, where each row's first stands on the page. The earliest column leads."""
        found = []
        for _, column in labelling(given):
            codes, values = codes_of(column)
            places = np.array([self.places.get(value, np.inf) for value in values] if is_text(column) else [])
            if np.isfinite(places).any():
                found.append((places.min(), places[codes]))
        return [ranks for _, ranks in sorted(found, key=lambda pair: pair[0])]

    def ranks(self, table: Any) -> list[Any]:
        """Arrays to sort the rows by, the most telling first. With nothing to go by, a random order."""
        ranks = (self.by_inputs if self.way == "like-inputs" else self.by_page)(self.columns(table))
        if self.way == "against-page":
            ranks = [turned(each) for each in ranks]
        return ranks or [np.random.default_rng(len(self.way)).permutation(table.num_rows)]

    def orders(self, rows: Any) -> Iterator[Any]:
        """Orders in which the candidate may have the rows of a sorted pandas table, as their numbers."""
        table = pd.DataFrame(rows).reset_index(allow_duplicates=True)
        columns = [(str(name), as_column(series)) for name, series in table.items()]
        guesses = self.by_page(columns) if self.way == "like-page" else self.by_inputs(columns)
        if self.way != "like-inputs":
            guesses = [turned(each) for each in guesses] + guesses
        for ranks in guesses:
            yield np.argsort(ranks, kind="stable")[: np.isfinite(ranks).sum()]
