"""Reads a script for the lint stage, and never runs it.

It writes literals.json and verdict.json. The verdict is {"too_deep": true}, or

    syntax    {message, line, column}, if it does not compile
    unused    [{name, line, column}]: DATA_DIR or OUTPUT_DIR, and a path that does without it
    unnamed   [{name, instead, line, column}]: an input, and a file that the script names but is not given
    cuts      [{rows, line}]: where it keeps a fixed number of rows, which is no fault

A place is left out where there is none. In doubt it finds no fault: a test run shows what is really opened.
"""

import ast
import difflib
import json
import os
import re
import warnings
from typing import NamedTuple

import cuts
import literals

SUFFIX = ".parquet"
FOLDER_VARIABLES = {"DATA_DIR": SUFFIX, "OUTPUT_DIR": ".html"}
# Calls that list a folder, or make one filename from another.
FINDING_CALLS = frozenset(
    "glob iglob rglob listdir scandir iterdir walk dataset ParquetDataset with_stem".split()
)
# What marks a filename as a pattern, or as a template to be filled in.
PLACEHOLDER = re.compile(r"[*?\]}]|%[sdir\d(]|\$\w")

Problem = dict[str, object]


class Reading(NamedTuple):
    """What a script says, outside its comments and docstrings."""

    names: set[str]
    strings: list[str]
    ends: list[str]  # the strings that follow a computed part, as "_2013.parquet" in f"{name}_2013.parquet"
    reads_folder: bool  # as in pd.read_parquet(DATA_DIR)
    found: list[literals.Literal]
    cuts: list[dict[str, int]]


def identifier(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Load) else None
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.name if isinstance(node, ast.alias) else None


def reads_whole_folder(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call) or identifier(node.func) not in ("read_parquet", "read_table"):
        return False
    return any(map(is_data_folder, [*node.args, *(keyword.value for keyword in node.keywords)]))


def is_data_folder(node: ast.expr) -> bool:
    """DATA_DIR, os.environ["DATA_DIR"], Path(DATA_DIR), f"{DATA_DIR}/" and the like."""
    if isinstance(node, ast.Subscript):
        return is_data_folder(node.slice)
    if isinstance(node, ast.FormattedValue):
        return is_data_folder(node.value)
    if isinstance(node, ast.JoinedStr | ast.BinOp):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node.left, node.right]
        parts = [part for part in parts if not (isinstance(part, ast.Constant) and part.value == "/")]
        return len(parts) == 1 and is_data_folder(parts[0])
    if isinstance(node, ast.Call):
        return len(node.args) == 1 and is_data_folder(node.args[0])
    name = node.value if isinstance(node, ast.Constant) else identifier(node)
    return str(name).upper() == "DATA_DIR"


def computed_ends(nodes: list[ast.AST]) -> list[str]:
    pieces: list[ast.expr] = []
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            pieces += node.values[1:]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            pieces.append(node.right)
    return [str(piece.value) for piece in pieces if isinstance(piece, ast.Constant)]


def read_code(source: str) -> Reading:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The compiler finds what the parser lets pass, such as a return outside a function.
        compile(source, "script.py", "exec", dont_inherit=True)
        code = list(literals.walk_code(ast.parse(source)))
    nodes = [node for node, _ in code]
    found = literals.list_literals(code, source)
    return Reading(
        names=set(filter(None, map(identifier, nodes))),
        strings=[str(literal["text"]) for literal in found if literal["kind"] == "string"],
        ends=computed_ends(nodes),
        reads_folder=any(map(reads_whole_folder, nodes)),
        found=found,
        cuts=cuts.find(nodes[0]),
    )


def read_text(source: str) -> Reading:
    """For a script that does not compile, where any word may be a name or a string."""
    pieces = re.split(r"[\"'\n]", source)
    words = set(re.findall(r"\w+", source))
    return Reading(words, pieces, pieces, SUFFIX[1:] + "(DATA_DIR)" in source, [], [])


def ends_open(text: str) -> bool:
    """Whether a string could be the end of a filename whose start is computed, or a pattern for one."""
    before, suffix, _ = text.lower().rpartition(SUFFIX)
    last = before.rpartition("/")[2]
    return bool(suffix and (not last or PLACEHOLDER.search(last))) or text.lower() == SUFFIX[1:]


def spelled_files(reading: Reading, suffix: str) -> dict[str, Problem]:
    """The last names of the paths that end in `suffix`, each with where it first stands."""
    places: dict[str, Problem] = {}
    for literal in reading.found:
        if (text := str(literal["text"])).lower().endswith(suffix):
            places.setdefault(os.path.basename(text), {"line": literal["line"], "column": literal["column"]})
    return places


def unused_folders(reading: Reading) -> list[Problem]:
    words = "\0".join([*reading.strings, *reading.names])
    return [
        {"name": name, **next(iter(spelled_files(reading, suffix).values()), {})}
        for name, suffix in FOLDER_VARIABLES.items()
        if not re.search(rf"\b{name}\b", words)
    ]


def unnamed_inputs(reading: Reading, inputs: list[str]) -> list[Problem]:
    if reading.reads_folder or reading.names & FINDING_CALLS or any(map(ends_open, reading.strings)):
        return []
    text = "\0".join(reading.strings)
    ends = tuple(end for end in reading.ends if end.lower().endswith(SUFFIX))
    strays = {name: place for name, place in spelled_files(reading, SUFFIX).items() if name not in inputs}
    problems: list[Problem] = []
    for name in inputs:
        if name.endswith(ends) or re.search(rf"(?<![\w-]){re.escape(name)}", text):
            continue
        nearest = difflib.get_close_matches(name, [stray for stray in strays if len(stray) < 256], 1, 0)
        problems.append({"name": name, **({"instead": nearest[0], **strays[nearest[0]]} if nearest else {})})
    return problems


def examine(source: str, inputs: list[str]) -> tuple[dict[str, object], list[literals.Literal]]:
    verdict: dict[str, object] = {}
    try:
        reading = read_code(source)
    except SyntaxError as error:
        verdict["syntax"] = {"message": error.msg, "line": error.lineno or 0, "column": error.offset or 0}
        reading = read_text(source)
    except (RecursionError, MemoryError):
        return {"too_deep": True}, []
    verdict.update(unused=unused_folders(reading), unnamed=unnamed_inputs(reading, inputs), cuts=reading.cuts)
    return verdict, reading.found


def write_verdict(source: str, inputs: list[str], folder: str) -> None:
    verdict, found = examine(source, inputs)
    with open(os.path.join(folder, "literals.json"), "w") as file:
        file.write("[" + ",\n ".join(map(json.dumps, found)) + "]\n")
    with open(os.path.join(folder, "verdict.json"), "w") as file:
        json.dump(verdict, file)
