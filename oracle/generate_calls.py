"""Makes new calls from a seed, and records what the real libraries do with them.

    generate_calls.py SEED COUNT > calls.json
    node scripts/compare-calls.mjs calls.json

Each is a one-line snippet of tests/snippets with one or two of its numbers, texts or flags changed, so
every operation that has a snippet is called with arguments and values that may or may not be valid.
"""

import ast
import json
import multiprocessing
import random
import resource
import runpy
import sys
from pathlib import Path
from typing import Any

SNIPPETS = Path(__file__).resolve().parents[1] / "tests/snippets"
HARNESS = runpy.run_path(str(SNIPPETS / "_harness.py"))
# Whole models take too long.
LEFT_OUT = ("timm_models", "torchvision_detectors", "torchvision_models", "transformers_models")
MOST_BYTES = 24 << 30


def changed(value: Any, texts: list[str], draw: random.Random) -> Any:
    if isinstance(value, bool):
        return not value
    if isinstance(value, str):
        return draw.choice(texts)
    if isinstance(value, int | float):
        near = [value + 1, value - 1, value * 2, -value, 0, 1, 3, 7]
        return draw.choice([*near, *near, value + 0.5, float(value), None, (value, value), str(value)])
    return draw.choice([0, 1, -1])


def text_of(tree: ast.Module) -> str:
    return "; ".join(map(ast.unparse, tree.body))


def mutated(program: str, texts: list[str], draw: random.Random) -> str:
    tree = ast.parse(program)
    constants = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node.value is not ...]
    for node in draw.sample(constants, min(len(constants), draw.choice([1, 1, 2]))):
        node.value = changed(node.value, texts, draw)
    return text_of(tree)


def programs_of(area: str) -> list[tuple[str, str]]:
    """The name and the text of each one-line snippet."""
    snippets = HARNESS["load"](area).get("SNIPPETS", {})
    return [
        (name, snippet.program.strip()) for name, snippet in snippets.items() if hasattr(snippet, "program")
    ]


def recorded(area: str, pairs: list[tuple[str, str]]) -> list[Any]:
    """In a process of its own, since a bad argument may end it. Then the halves are tried."""
    with multiprocessing.get_context("fork").Pool(
        1, resource.setrlimit, (resource.RLIMIT_AS, (MOST_BYTES,) * 2)
    ) as pool:
        try:
            return json.loads(pool.apply_async(run, (area, json.dumps(pairs))).get(20 + len(pairs) / 20))
        except multiprocessing.TimeoutError:
            half = len(pairs) // 2
    return (
        recorded(area, pairs[:half]) + recorded(area, pairs[half:]) if half else [{"raises": "ProcessDied"}]
    )


def run(area: str, pairs: str) -> str:
    sys.stdout = sys.stderr
    return HARNESS["run_programs"](area, pairs)


def main() -> None:
    draw, count = random.Random(sys.argv[1]), int(sys.argv[2])
    areas = sorted(path.stem for path in SNIPPETS.glob("[!_]*.py") if path.stem not in LEFT_OUT)
    originals = [(area, *snippet) for area in areas for snippet in programs_of(area)]
    known = {(name, text_of(ast.parse(program))) for _, name, program in originals}
    texts: dict[str, list[str]] = {area: ["", "other"] for area in areas}
    for area, _, program in originals:
        words = (getattr(node, "value", None) for node in ast.walk(ast.parse(program)))
        texts[area] += [word for word in words if isinstance(word, str)]
    calls: dict[str, list[tuple[str, str]]] = {}
    while sum(map(len, calls.values())) < count:
        area, name, program = draw.choice(originals)
        if (new := (name, mutated(program, texts[area], draw))) not in known:
            known.add(new)
            calls.setdefault(area, []).append(new)
    print(
        json.dumps(
            {area: {"programs": pairs, "real": recorded(area, pairs)} for area, pairs in calls.items()}
        )
    )


if __name__ == "__main__":
    main()
