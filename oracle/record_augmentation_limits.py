"""Records what Albumentations' constructors accept. It checks that with pydantic, which is compiled."""

import inspect
import json
import types
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import albumentations

TARGET = Path(__file__).resolve().parents[1] / "python/standins/albumentations/limits.json"
KINDS = {int: "int", float: "float", type(None): "none", bool: "bool"}
SPREADS = (
    "process_non_negative_range",
    "convert_to_0plus_range",
    "convert_to_1plus_range",
    "create_symmetric_range",
)


def kinds(annotation: Any) -> Iterator[Any]:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is typing.Annotated:
        yield from kinds(arguments[0])
    elif origin in (typing.Union, types.UnionType):
        yield from (kind for argument in arguments for kind in kinds(argument))
    elif origin is typing.Literal:
        yield list(arguments)
    elif (
        origin is tuple
        and len(arguments) == 2
        and arguments[0] in (int, float)
        and arguments[1] is arguments[0]
    ):
        yield f"{arguments[0].__name__} pair"
    else:
        yield KINDS.get(annotation, "other")


def rules(metadata: list[Any]) -> Iterator[list[Any]]:
    for entry in metadata:
        yield from ([name, getattr(entry, name)] for name in ("ge", "gt", "le", "lt") if hasattr(entry, name))
        function = getattr(entry, "func", None)
        name = getattr(function, "__name__", "")
        if function is not None and name == "validator":
            bounds = inspect.getclosurevars(function).nonlocals
            yield [
                "within",
                *(bounds[key] for key in ("min_val", "max_val", "min_inclusive", "max_inclusive")),
            ]
        elif name == "nondecreasing" or name in SPREADS:
            yield [name]


def limits(cls: Any) -> dict[str, Any]:
    described = {}
    for name in list(inspect.signature(cls.__init__).parameters)[1:]:
        field = cls.InitSchema.model_fields.get(name)
        annotated = [
            part for part in typing.get_args(field and field.annotation) if hasattr(part, "__metadata__")
        ]
        metadata = field and (
            field.metadata or list(annotated[0].__metadata__ if len(annotated) == 1 else ())
        )
        described[name] = [list(kinds(field.annotation)), list(rules(metadata))] if field else [["other"], []]
    return described


def main() -> None:
    classes = {name: cls for name, cls in sorted(vars(albumentations).items()) if hasattr(cls, "InitSchema")}
    lines = (
        f"{json.dumps(name)}:{json.dumps(limits(cls), separators=(',', ':'))}"
        for name, cls in classes.items()
    )
    TARGET.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
