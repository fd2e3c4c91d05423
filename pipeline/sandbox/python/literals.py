"""The numbers and strings that a script spells out, with where and how each is used."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

Literal = dict[str, str | int | float]


class Use(NamedTuple):
    role: str = "value"
    keyword: str | None = None
    negated: bool = False


class Source:
    """Turns the parser's byte offsets into text and columns, in linear time."""

    def __init__(self, text: str) -> None:
        self.lines = [line.encode() for line in text.split("\n")]
        self.line = self.offset = self.characters = 0

    def spelling(self, node: ast.expr) -> str:
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode(errors="replace")

    def column(self, node: ast.expr) -> int:
        """Ask in the order of the text."""
        if node.lineno != self.line:
            self.line, self.offset, self.characters = node.lineno, 0, 0
        self.characters += len(
            self.lines[self.line - 1][self.offset : node.col_offset].decode(errors="ignore")
        )
        self.offset = node.col_offset
        return self.characters + 1


def is_prose(node: ast.AST) -> bool:
    """A docstring, or any other constant that stands alone and so does nothing."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def use_of(parent: ast.AST, field: str, use: Use) -> Use:
    if isinstance(parent, ast.UnaryOp):
        return use._replace(negated=use.negated != isinstance(parent.op, ast.USub))
    if isinstance(parent, ast.Compare | ast.MatchValue):
        return Use("compare", use.keyword)
    if (type(parent), field) in ((ast.Dict, "keys"), (ast.DictComp, "key"), (ast.Subscript, "slice")):
        return Use("key", use.keyword)
    if isinstance(parent, ast.keyword):
        return Use("value", parent.arg or use.keyword)
    passes_on = isinstance(parent, ast.List | ast.Tuple | ast.Set | ast.Slice | ast.BinOp)
    return Use(use.role if passes_on else "value", use.keyword)


def walk_code(tree: ast.AST) -> Iterator[tuple[ast.AST, Use]]:
    """Every node but prose and format specifications. It does not recurse, so depth is no danger."""
    pending = [(tree, Use())]
    while pending:
        node, use = pending.pop()
        yield node, use
        for field, value in ast.iter_fields(node):
            children = [
                child
                for child in (value if isinstance(value, list) else [value])
                if isinstance(child, ast.AST)
            ]
            if children and field != "format_spec":
                child_use = use_of(node, field, use)
                pending.extend((child, child_use) for child in reversed(children) if not is_prose(child))


def describe(node: ast.Constant, use: Use, source: Source) -> Literal | None:
    value = node.value
    literal: Literal
    if isinstance(value, str | bytes):
        text = value.encode(errors="replace") if isinstance(value, str) else value
        literal = {"kind": "string", "text": text.decode(errors="replace").replace("\0", "\ufffd")}
    elif isinstance(value, int | float) and not isinstance(value, bool) and value < 1e308:
        number = value if isinstance(value, int) and value < 2**63 else float(value)
        spelling = source.spelling(node)
        # Before Python 3.12, positions inside an f-string can be wrong.
        if not spelling.lstrip(".")[:1].isdigit():
            spelling = repr(value)
        literal = {"kind": "number", "text": spelling, "value": -number if use.negated else number}
    else:
        return None
    literal.update(line=node.lineno, column=source.column(node), role=use.role)
    if use.keyword:
        literal["keyword"] = use.keyword
    return literal


def list_literals(code: list[tuple[ast.AST, Use]], text: str) -> list[Literal]:
    constants = [(node, use) for node, use in code if isinstance(node, ast.Constant)]
    constants.sort(key=lambda pair: (pair[0].lineno, pair[0].col_offset))
    source = Source(text)
    return [literal for node, use in constants if (literal := describe(node, use, source))]
