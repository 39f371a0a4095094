"""Shared by the areas whose snippets are lines of code that may give a pandas object."""

import ast


def shown(value):
    """Tables as lists, with their labels and dtypes, so that the harness can compare them."""
    kind = type(value).__name__
    if kind == "DataFrame":
        columns = [value.iloc[:, at] for at in range(value.shape[1])]
        cells = [[str(column.dtype), column.tolist()] for column in columns]
        return {"columns": value.columns.tolist(), "index": value.index.tolist(), "cells": cells}
    if kind == "Series":
        name = value.name.item() if hasattr(value.name, "item") else value.name
        return {"name": name, "index": value.index.tolist(), str(value.dtype): value.tolist()}
    if kind.endswith(("Index", "StringArray")) or (kind == "ndarray" and value.dtype.kind in "OU"):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [shown(item) for item in value]
    return value


def snippets(lines, make_names):
    """Each line is statements and then an expression, run on fresh names."""

    def snippet(line):
        def run():
            names = make_names()
            *statements, last = ast.parse(line).body
            exec(compile(ast.Module(statements, []), "<snippet>", "exec"), names)
            return shown(eval(compile(ast.Expression(last.value), "<snippet>", "eval"), names))

        return run

    return {line: snippet(line) for line in lines.splitlines() if line}
