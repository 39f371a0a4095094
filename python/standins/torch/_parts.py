"""One stand-in file serves for a package of the real library."""

import sys


def is_each_part(module: str, parts: str) -> None:
    """Makes each of these submodules the module itself. A function of the same name stays in front."""
    for part in parts.split():
        sys.modules[f"{module}.{part}"] = sys.modules[module]
        vars(sys.modules[module]).setdefault(part, sys.modules[module])
