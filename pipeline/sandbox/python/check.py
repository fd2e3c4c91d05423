"""Reads a script for the lint stage, and never runs it.

It writes literals.json and verdict.json. The verdict is one of

    {"syntax": {message, line, column}}
    {"too_deep": true}
    {"unused": [DATA_DIR or OUTPUT_DIR], "unnamed": [input filenames]}

In doubt it finds no fault, since a test run shows what is really opened.
"""

import ast
import json
import os
import re
import warnings

import literals

FOLDER_VARIABLES = ("DATA_DIR", "OUTPUT_DIR")
# Calls that list a folder, or make one filename from another.
FINDING_CALLS = frozenset(
    "glob iglob rglob listdir scandir iterdir walk dataset ParquetDataset with_stem".split()
)
SUFFIX = ".parquet"
# What marks a filename as a pattern, or as a template to be filled in.
PLACEHOLDER = re.compile(r"[*?\]}]|%[sdir\d(]|\$\w")


def identifier(node: ast.AST) -> str | None:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Load) else None
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.name if isinstance(node, ast.alias) else None


def is_data_folder(node: ast.expr) -> bool:
    if isinstance(node, ast.Subscript):
        return isinstance(node.slice, ast.Constant) and node.slice.value == "DATA_DIR"
    return (identifier(node) or "").upper() == "DATA_DIR"


def reads_whole_folder(node: ast.AST) -> bool:
    """As in pd.read_parquet(DATA_DIR)."""
    if not isinstance(node, ast.Call) or identifier(node.func) not in ("read_parquet", "read_table"):
        return False
    return any(map(is_data_folder, [*node.args, *(keyword.value for keyword in node.keywords)]))


def ends_open(text: str) -> bool:
    """Whether a string could be the end of a filename whose start is computed, or a pattern for one."""
    before, suffix, _ = text.lower().rpartition(SUFFIX)
    last = before.rpartition("/")[2]
    return bool(suffix and (not last or PLACEHOLDER.search(last))) or text.lower() == SUFFIX[1:]


def computed_ends(code: list[ast.AST]) -> list[str]:
    """The strings that follow a computed part, as "_2013.parquet" in f"{name}_2013.parquet"."""
    pieces: list[ast.expr] = []
    for node in code:
        if isinstance(node, ast.JoinedStr):
            pieces += node.values[1:]
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
            pieces.append(node.right)
    return [str(piece.value) for piece in pieces if isinstance(piece, ast.Constant)]


def unnamed_inputs(code: list[ast.AST], strings: list[str], inputs: list[str]) -> list[str]:
    if any(identifier(node) in FINDING_CALLS or reads_whole_folder(node) for node in code):
        return []
    if any(map(ends_open, strings)):
        return []
    text = "\0".join(strings)
    ends = tuple(end for end in computed_ends(code) if end.lower().endswith(SUFFIX))
    return [name for name in inputs if name not in text and not name.endswith(ends)]


def parse(source: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # The compiler finds what the parser lets pass, such as a return outside a function.
        compile(source, "script.py", "exec", dont_inherit=True)
        return ast.parse(source)


def examine(source: str, inputs: list[str]) -> tuple[dict[str, object], list[literals.Literal]]:
    try:
        code = list(literals.walk_code(parse(source)))
    except SyntaxError as error:
        return {"syntax": {"message": error.msg, "line": error.lineno or 0, "column": error.offset or 0}}, []
    except (RecursionError, MemoryError):
        return {"too_deep": True}, []
    found = literals.list_literals(code, source)
    nodes = [node for node, _ in code]
    strings = [str(literal["text"]) for literal in found if literal["kind"] == "string"]
    words = "\0".join([*strings, *filter(None, map(identifier, nodes))])
    unused = [name for name in FOLDER_VARIABLES if not re.search(rf"\b{name}\b", words)]
    return {"unused": unused, "unnamed": unnamed_inputs(nodes, strings, inputs)}, found


def write_verdict(source: str, inputs: list[str], folder: str) -> None:
    verdict, found = examine(source, inputs)
    with open(os.path.join(folder, "literals.json"), "w") as file:
        file.write("[" + ",\n ".join(map(json.dumps, found)) + "]\n")
    with open(os.path.join(folder, "verdict.json"), "w") as file:
        json.dump(verdict, file)
