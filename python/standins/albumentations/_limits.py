"""Checks a constructor's arguments against the limits of `oracle/record_augmentation_limits.py`."""

import functools
import json
import operator
import os
from typing import Any

from batchlens import bridge

# Pydantic's name for a fault, and its words.
Problem = tuple[str, str]

_COMPARISONS = {
    "ge": ("greater_than_equal", "greater than or equal to"),
    "gt": ("greater_than", "greater than"),
    "le": ("less_than_equal", "less than or equal to"),
    "lt": ("less_than", "less than"),
}
_FRACTION = ("int_from_float", "Input should be a valid integer, got a number with a fractional part")
_WRONG_TYPE = {
    "int": ("int_type", "Input should be a valid integer"),
    "float": ("float_type", "Input should be a valid number"),
    "int pair": ("tuple_type", "Input should be a valid tuple"),
    "float pair": ("tuple_type", "Input should be a valid tuple"),
}


@functools.cache
def _limits() -> dict[str, dict[str, Any]]:
    with open(os.path.join(os.path.dirname(__file__), "limits.json")) as file:
        return json.load(file)


def _misfit(kind: Any, value: Any) -> Problem | None:
    if isinstance(kind, list):
        *others, last = map(repr, kind)
        choices = f"{', '.join(others)} or {last}" if others else last
        return None if value in kind else ("literal_error", f"Input should be {choices}")
    if kind not in _WRONG_TYPE:
        return None if kind != "none" or value is None else ("none_required", "Input should be None")
    is_sequence = isinstance(value, tuple | list)
    if value is None or is_sequence != kind.endswith("pair"):
        return _WRONG_TYPE[kind]
    if is_sequence and len(value) != 2:
        too_long = ("too_long", f"Tuple should have at most 2 items after validation, not {len(value)}")
        return too_long if len(value) > 2 else ("missing", "Field required")
    numbers = value if is_sequence else [value]
    return (
        _FRACTION
        if kind.startswith("int") and any(type(one) is float and one % 1 for one in numbers)
        else None
    )


def _outside(pair: tuple[Any, ...], low: Any, high: Any, has_low: bool, has_high: bool) -> str | None:
    above, below = (operator.ge if has_low else operator.gt), (operator.le if has_high else operator.lt)
    if all(above(one, low) and (high is None or below(one, high)) for one in pair):
        return None
    upper = "" if high is None else f" and {'<=' if has_high else '<'} {high}"
    return f"All values in {pair} must be {'>=' if has_low else '>'} {low}{upper}"


def _breach(rules: list[list[Any]], value: Any, *, is_whole: bool) -> Problem | None:
    is_number = isinstance(value, int | float)
    pair = None if is_number else tuple(one if is_whole else float(one) for one in value)
    for name, *bounds in rules:
        words = None
        if name in _COMPARISONS and is_number and not getattr(operator, name)(value, bounds[0]):
            return _COMPARISONS[name][0], f"Input should be {_COMPARISONS[name][1]} {bounds[0]:g}"
        if name.endswith("_range"):
            # A number is spread into a pair, and a pair is put in order.
            start = -value if is_number and "symmetric" in name else int("1plus" in name)
            pair = tuple(sorted(pair or (start, value)))
            words = (
                "All values in the non negative range should be non negative"
                if "negative" in name and pair[0] < 0
                else None
            )
        elif name == "within" and pair:
            words = _outside(pair, *bounds)
        elif name == "nondecreasing" and pair and pair[0] > pair[1]:
            words = f"First value should be less than the second value, got {pair} instead"
        if words:
            return "value_error", f"Value error, {words}"
    return None


def _problem(kinds: list[Any], rules: list[list[Any]], value: Any) -> Problem | None:
    numbers = value if isinstance(value, tuple | list) else [value]
    is_numeric = all(type(one) in (int, float) for one in numbers)
    is_choice = type(value) is str and all(isinstance(kind, list) or kind == "none" for kind in kinds)
    if not (is_numeric or is_choice or value is None):
        return None
    misfits = [_misfit(kind, value) for kind in kinds]
    if all(misfits):
        return misfits[0]
    fitting = kinds[misfits.index(None)]
    is_checked = isinstance(fitting, str) and fitting in _WRONG_TYPE
    return _breach(rules, value, is_whole=fitting == "int pair") if is_checked else None


def check(transform: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
    limits = _limits().get(transform, {})
    for name, value in (dict(zip(limits, args, strict=False)) | kwargs).items():
        if name in limits and (problem := _problem(*limits[name], value)):  # type: ignore[call-arg]
            raise refusal(name, problem, value)


def refusal(name: str, problem: Problem, value: Any) -> ValueError:
    kind, words = problem
    message = (
        f"1 validation error for InitSchema\n{name}\n  {words} [type={kind}, input_value={value!r}, "
        f"input_type={type(value).__name__}]\n    For further information visit https://errors.pydantic.dev/2.14/v/{kind}"
    )
    return bridge.blame(ValueError(message), [], "BadArgument")
