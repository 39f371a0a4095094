"""Writes the public names of pandas' classes, by which the stand-in tells a gap from a user's slip."""

import textwrap
from pathlib import Path

import pandas as pd

TARGET = Path(__file__).parent.parent / "python/standins/pandas/_names.py"
# Accessors such as `str` are left out of an instance's dir(), so the classes are asked.
CLASSES = {"FRAME_NAMES": pd.DataFrame, "SERIES_NAMES": pd.Series, "INDEX_NAMES": pd.Index}


def constant(name: str, cls: type) -> str:
    names = " ".join(attribute for attribute in dir(cls) if not attribute.startswith("_"))
    body = textwrap.fill(names, 100, initial_indent="    ", subsequent_indent="    ")
    return f'{name} = _words("""\n{body}\n""")\n'


def main() -> None:
    heading = (
        f'"""The public names of pandas {pd.__version__}. Written by oracle/{Path(__file__).name}."""\n\n'
    )
    helper = "def _words(text: str) -> frozenset[str]:\n    return frozenset(text.split())\n\n"
    TARGET.write_text("\n".join([heading, helper, *(constant(name, cls) for name, cls in CLASSES.items())]))


if __name__ == "__main__":
    main()
