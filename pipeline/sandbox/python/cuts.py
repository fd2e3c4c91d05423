"""Where a script keeps a fixed number of rows, as in head(5000), and the same script keeping them all.

Only a rewrite that is compared on a sample needs this: see docs/reference.md.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator

TAKING_CALLS = frozenset({"head", "tail", "sample", "nlargest", "nsmallest", "most_common"})
# A shorter slice may well cut a text rather than rows, as in str(day)[:10].
FEWEST_IN_SLICE = 100
ALL_ROWS = 10**12


def is_call_of(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name


def is_length(node: ast.expr) -> bool:
    """len(rows) or rows.shape[0]."""
    of = node.value if isinstance(node, ast.Subscript) else None
    return is_call_of(node, "len") or (isinstance(of, ast.Attribute) and of.attr == "shape")


def sizes_in(node: ast.AST) -> Iterator[tuple[ast.expr, int]]:
    """The expressions that say how many rows to keep, each with the fewest that would mean so."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in TAKING_CALLS:
        for size in [*node.args[:1], *(keyword.value for keyword in node.keywords if keyword.arg == "n")]:
            parts = size.args if isinstance(size, ast.Call) and is_call_of(size, "min") else [size]
            yield from ((part, 2) for part in parts)
    elif isinstance(node, ast.Subscript):
        rows = node.slice.elts[0] if isinstance(node.slice, ast.Tuple) and node.slice.elts else node.slice
        if isinstance(rows, ast.Slice):
            fewest = 2 if getattr(node.value, "attr", "") == "iloc" else FEWEST_IN_SLICE
            if rows.upper:
                yield rows.upper, fewest
            elif isinstance(rows.lower, ast.UnaryOp) and isinstance(rows.lower.op, ast.USub):
                yield rows.lower.operand, fewest


class Cuts:
    def __init__(self, tree: ast.AST) -> None:
        self.nodes = list(ast.walk(tree))
        self.assigned: defaultdict[str, list[ast.expr | None]] = defaultdict(list)
        for node in self.nodes:
            if isinstance(node, ast.Assign | ast.AnnAssign):
                for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                    if isinstance(target, ast.Name):
                        self.assigned[target.id].append(node.value)

    def number(self, node: ast.expr) -> int:
        """The whole number that it spells, or names through its only assignment. Otherwise 0."""
        values = self.assigned[node.id] if isinstance(node, ast.Name) else [node]
        value = values[0].value if len(values) == 1 and isinstance(values[0], ast.Constant) else None
        return value if isinstance(value, int) else 0

    def sizes(self) -> list[ast.expr]:
        found = (pair for node in self.nodes for pair in sizes_in(node))
        return [size for size, fewest in found if fewest <= self.number(size) < ALL_ROWS]

    def guards(self) -> list[ast.expr]:
        """What a length is compared with, as in `if len(rows) > 5000: rows = rows.sample(5000)`."""
        tests = ([node.left, *node.comparators] for node in self.nodes if isinstance(node, ast.Compare))
        return [side for sides in tests if any(map(is_length, sides)) for side in sides]


def find(tree: ast.AST) -> list[dict[str, int]]:
    """The first cut of each size."""
    cuts = Cuts(tree)
    latest_first = sorted(cuts.sizes(), key=lambda size: -size.lineno)
    lines = {cuts.number(size): size.lineno for size in latest_first}
    return [{"rows": rows, "line": line} for rows, line in sorted(lines.items())]


def lift(tree: ast.Module, sizes: list[int]) -> ast.Module:
    cuts = Cuts(tree)
    lifted = {node for node in cuts.sizes() + cuts.guards() if cuts.number(node) in sizes}

    class Lifter(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if node in lifted:
                return ast.copy_location(ast.Constant(ALL_ROWS), node)
            return self.generic_visit(node)

    Lifter().visit(tree)
    return tree
