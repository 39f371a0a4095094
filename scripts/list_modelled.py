"""Lists the names that the stand-ins offer, as Markdown. `list-modelled.mjs` runs it beside them."""

import ast
import importlib
import os
import sys
from collections.abc import Iterable, Iterator
from types import GenericAlias, ModuleType

from batchlens.bridge import Unknown
from batchlens.bridge.modules import UnknownModule
from batchlens.bridge.notes import PACKAGES, STANDINS, is_ours

INTRODUCTION = """# What a dry run models

<!-- Written by `node scripts/list-modelled.mjs` from python/standins. -->

The real packages that are shipped, and the names that each stand-in offers. Any other name, and any other
library, is [unknown](scripts.md#unknown-values). A listed name also gives unknown for
arguments that it does not model. Python's standard library is the real one, but for the changes in
[Projects](projects.md).
"""
# The classes whose methods are listed too.
CLASSES = (
    "PIL.Image.Image accelerate.Accelerator datasets.Dataset lightning.Trainer numpy.ndarray "
    "numpy.random.Generator pandas.DataFrame pandas.Index pandas.Series "
    "tensordict.TensorDict torch.Tensor torch.nn.Module"
)


def is_public(name: str) -> bool:
    return not any(part.startswith("_") for part in name.split("."))


def module_names() -> Iterator[str]:
    for folder, _, files in os.walk(STANDINS):
        for file in files:
            if file.endswith(".py"):
                path = os.path.relpath(f"{folder}/{file}", STANDINS).removesuffix(".py")
                yield path.removesuffix("/__init__").replace("/", ".")


def imported_for_own_use(module: ModuleType) -> set[str]:
    """What a module imports without exporting it, by `__all__` or `as`."""
    file = str(vars(module).get("__file__"))
    if not file.removesuffix(".py").removesuffix("/__init__").endswith(module.__name__.replace(".", "/")):
        return set()
    with open(file, encoding="utf-8") as source:
        imports = [node for node in ast.walk(ast.parse(source.read())) if isinstance(node, ast.ImportFrom)]
    names = {
        alias.asname or alias.name for node in imports for alias in node.names if alias.asname != alias.name
    }
    return names.difference(vars(module).get("__all__", ()))


def offered(module: ModuleType) -> dict[str, object]:
    hidden = imported_for_own_use(module)
    return {
        name: value
        for name, value in sorted(vars(module).items())
        if is_public(name)
        and name not in hidden
        and not isinstance(value, ModuleType | Unknown | GenericAlias)
        and type(value).__module__ != "typing"
    }


def methods(cls: type) -> list[str]:
    own = (base for base in cls.__mro__ if base.__module__.partition(".")[0] not in sys.stdlib_module_names)
    return sorted({name for base in own for name in vars(base) if is_public(name)})


def row(title: str, names: Iterable[str]) -> str:
    return f"- **{title}**: {', '.join(f'`{name}`' for name in names)}\n"


def section(library: str, modules: list[ModuleType]) -> str:
    version = vars(modules[0]).get("__version__")
    rows = []
    for module in modules:
        members = offered(module)
        rows += [row(module.__name__, members)] if members else []
        for name, cls in members.items():
            if isinstance(cls, type) and f"{module.__name__}.{name}" in CLASSES.split():
                rows.append(row(f"{module.__name__}.{name}", methods(cls)))
    return f"\n## {library}{f' {version}' if version else ''}\n\n{''.join(rows)}" if rows else ""


def is_standin(module: ModuleType) -> bool:
    return not isinstance(module, UnknownModule) and is_ours(vars(module).get("__file__") or "")


def shipped() -> str:
    """Each library that is shipped whole, and the shipped parts of those that have a stand-in too."""
    rows = []
    for library in sorted(name.removesuffix(".pyc") for name in os.listdir(PACKAGES) if name != "licences"):
        is_partial = any(os.path.exists(f"{STANDINS}/{library}{end}") for end in (".py", "/__init__.py"))
        parts = (
            sorted(name.removesuffix(".pyc") for name in os.listdir(f"{PACKAGES}/{library}"))
            if is_partial
            else []
        )
        if library == "transformers":
            parts = sorted(os.listdir(f"{PACKAGES}/{library}/models"))
        rows.append(f"`{library}`" + (f" (of {', '.join(filter(is_public, parts))})" if parts else ""))
    return f"\n## Real packages\n\n{', '.join(rows)}.\n"


def markdown() -> str:
    files = sorted(filter(is_public, module_names()))
    for name in files:
        importlib.import_module(name)
    loaded = [
        module for name, module in sorted(sys.modules.items()) if is_public(name) and module.__name__ == name
    ]
    sections = []
    for library in sorted({name.partition(".")[0] for name in files}, key=str.lower):
        own = [module for module in loaded if module.__name__.partition(".")[0] == library]
        sections.append(section(library, [one for one in own if is_standin(one)]))
    return INTRODUCTION + shipped() + "".join(sections)
