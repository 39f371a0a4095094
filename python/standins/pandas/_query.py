"""`DataFrame.query`, whose language is Python with `and`, `or`, `not` and `in` taken row by row."""

import ast
import functools
import re
from collections.abc import Mapping
from typing import Any

from batchlens.modelled import NotModelled

_LOCAL = "__local_"
_TOKENS = re.compile(r"""("[^"]*"|'[^']*')|`([^`]*)`|([@&|])""")
# In a query, & and | bind as loosely as the words do.
_SYMBOLS = {"@": _LOCAL, "&": " and ", "|": " or "}


def evaluate(table: Any, expression: str, variables: Mapping[str, Any]) -> Any:
    names = {name: series for name, series in table.items() if isinstance(name, str)}
    names.setdefault(table.index.name or "index", table.index.to_series())
    names.update((_LOCAL + name, value) for name, value in variables.items())

    def rewrite(token: re.Match[str]) -> str:
        text, quoted_column, symbol = token.groups()
        if quoted_column is None:
            return text or _SYMBOLS[symbol]
        names[f"__column_{token.start()}"] = table[quoted_column]
        return f"__column_{token.start()}"

    try:
        tree = _RowByRow().visit(ast.parse(_TOKENS.sub(rewrite, expression).strip(), mode="eval"))
    except SyntaxError:
        raise NotModelled(repr(expression)) from None
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and node.id not in names:
            raise UndefinedVariableError(node.id)
    return eval(compile(ast.fix_missing_locations(tree), __file__, "eval"), names)


class UndefinedVariableError(NameError):
    def __init__(self, name: str) -> None:
        kind = "local variable" if name.startswith(_LOCAL) else "name"
        super().__init__(f"{kind} '{name.removeprefix(_LOCAL)}' is not defined")


def _joined(parts: list[ast.expr], operator: ast.operator) -> ast.expr:
    return functools.reduce(lambda left, right: ast.BinOp(left, operator, right), parts)


class _RowByRow(ast.NodeTransformer):
    def visit_BoolOp(self, node: ast.BoolOp) -> ast.expr:
        self.generic_visit(node)
        return _joined(node.values, ast.BitAnd() if isinstance(node.op, ast.And) else ast.BitOr())

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return ast.UnaryOp(ast.Invert(), node.operand) if isinstance(node.op, ast.Not) else node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        links = zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        return _joined([_comparison(*link) for link in links], ast.BitAnd())


def _comparison(left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
    if not isinstance(operator, (ast.In, ast.NotIn)) and not isinstance(right, (ast.List, ast.Tuple)):
        return ast.Compare(left, [operator], [right])
    is_member = ast.Call(ast.Attribute(left, "isin", ast.Load()), [right], [])
    return ast.UnaryOp(ast.Invert(), is_member) if isinstance(operator, (ast.NotIn, ast.NotEq)) else is_member
