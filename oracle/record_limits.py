"""Records which settings and dtypes each modelled operation accepts, and how it refuses the rest.

    record_limits.py [LIBRARY...]

Each operation starts from its valid call in tests/snippets/every_*.py.
"""

import json
import multiprocessing
import resource
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from limits import dtypes, trials
from limits.examples import Example, examples
from limits.settings import Prober
from limits.trials import Refusal, Trial

import numpy as np
import torch

TARGET = Path(__file__).resolve().parents[1] / "src/ops/limits/recorded"
# These take objects, or numbers that the core checks against the input.
NOT_SETTINGS = """
    dtype out output dst edges iM like where device generator rng fp func1d function pyfunc code
    lut iter fname _stacklevel signature
"""
ARRAY_LIBRARIES = ("torch.", "nn.", "numpy.", "init.")
MOST_BYTES = 12 << 30
# A value that corrupts the heap ends the process at some later call, which passing over does not cure.
MOST_DEATHS = 100


def _is_setting(lines: list[Trial], at: int) -> bool:
    example = lines[0].example
    name = example.parameters[at]
    is_keyword = example.positional is not None and at >= example.positional
    if not name or name in NOT_SETTINGS.split() or is_keyword and isinstance(lines[0].function, np.ufunc):
        return False
    takes_arrays = any(trials.is_data(line.given.get(at)) for line in lines)
    return not takes_arrays or (at > 0 and example.operation.startswith("cv2."))


def _positional(trial: Trial) -> int:
    """How many of the parameters may be given by position."""
    if trial.example.positional is not None:
        return trial.example.positional
    counts = range(trial.by_position, len(trial.example.parameters) + 1)
    return max(count for count in counts if trial.attempt({}, by_position=count) is None)


def _needed(lines: list[Trial], parameters: list[str]) -> list[int]:
    """The parameters for which None is no way to leave them out."""

    def refuses(line: Trial, at: int, name: str) -> bool:
        refusal = line.attempt({at: None})
        # A default of None may be refused because another argument has to stand in for it.
        is_default = line.example.defaults.get(name, ...) is None
        return refusal is not None and (refusal.kind == "TypeError" or not is_default)

    return [at for at, name in enumerate(parameters) if all(refuses(line, at, name) for line in lines)]


def _tensors(lines: list[Trial]) -> list[int]:
    """The parameters that take a tensor, and no list of its numbers."""
    given = [(at, value, line) for line in lines for at, value in line.given.items()]
    refused = {
        at for at, value, line in given if torch.is_tensor(value) and line.attempt({at: value.tolist()})
    }
    return sorted(refused - {at for at, value, _ in given if not torch.is_tensor(value)})


def describe(group: list[Example]) -> dict[str, Any]:
    parameters = list(group[0].parameters)
    parameters += [name for one in group for name in one.parameters if name and name not in parameters]
    for example in group:
        example.parameters = parameters + [""] * 8
    lines = [Trial(example) for example in group]
    other_inputs = {line: list(trials.on_other_inputs(line.example)) for line in lines}
    probers = []
    for at in filter(lambda at: _is_setting(lines, at), range(len(parameters))):
        line = next((line for line in lines if line.given.get(at) is not None), lines[0])
        probers.append(Prober(line, at, [other for other in lines if other is not line], other_inputs[line]))
        probers[-1].survey()
    for prober in probers:
        prober.neighbours = [other for other in probers if other is not prober]
    settings = {prober.at: prober.describe() for prober in probers}
    needed = _needed(lines, parameters)
    group[0].parameters = parameters
    described = {
        "parameters": [[name, settings.get(at)] for at, name in enumerate(parameters)],
        "positional": _positional(lines[0]),
        "needed": needed,
        "tensors": _tensors(lines),
    }
    refused: dict[str, Refusal] = {}
    for line in lines if group[0].operation.startswith(ARRAY_LIBRARIES) else ():
        others = [other for other in lines if other is not line and other.arrays == line.arrays]
        refused |= dtypes.refusals(line, other_inputs[line] + others, probers)
    return described | ({"dtypes": refused} if refused else {})


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """With each refusal changed."""
    if isinstance(value, Refusal):
        return change(value)
    if isinstance(value, dict):
        return {key: _mapped(item, change) for key, item in value.items()}
    return [_mapped(item, change) for item in value] if isinstance(value, list) else value


def _work(groups: list[list[Example]], results: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    for group in groups:
        results.send(describe(group))


def record(groups: dict[str, list[Example]]) -> dict[str, Any]:
    """In another process, which a bad value may end. It then starts again, and passes over that value."""
    found: dict[str, Any] = {}
    while left := [operation for operation in groups if operation not in found]:
        receiver, sender = multiprocessing.Pipe(duplex=False)
        context = multiprocessing.get_context("fork")
        worker = context.Process(target=_work, args=([groups[operation] for operation in left], sender))
        worker.start()
        sender.close()
        try:
            for operation in left:
                found[operation] = receiver.recv()
        except EOFError:
            worker.join()
            if worker.exitcode == 1 or len(trials.FATAL) > MOST_DEATHS:
                raise SystemExit(f"{operation} could not be recorded") from None
            trials.FATAL.add(trials.CURRENT.value)
            print(f"{operation} ended its process", file=sys.stderr)
    return found


def _text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def write(library: str, operations: dict[str, Any]) -> None:
    """Each refusal and each setting stands once, and is named by its place."""
    refusals: dict[Refusal, int] = {}
    settings: dict[str, int] = {}

    def number(refusal: Refusal) -> int:
        return refusals.setdefault(refusal, len(refusals))

    lines = []
    for operation, entry in sorted(operations.items()):
        parameters = []
        for name, setting in entry["parameters"]:
            # The same words serve many parameters once the name is taken out.
            numbered = _mapped(setting, lambda refusal, name=name: number(_without(name, refusal)))  # type: ignore[misc]
            parameters.append([name, setting and settings.setdefault(_text(numbered), len(settings))])
        lines.append(f"{_text(operation)}:{_text(_mapped(entry | {'parameters': parameters}, number))}")
    tables = [",\n".join(rows) for rows in (lines, settings, map(_text, refusals))]
    text = '{{"operations":{{\n{}\n}},"settings":[\n{}\n],"refusals":[\n{}\n]}}\n'.format(*tables)
    (TARGET / f"{library}.json").write_text(text)


def _without(name: str, refusal: Refusal) -> Refusal:
    message = refusal.message.replace(f"'{name}'", "'{name}'").replace(f"\n{name}", "\n{name}")
    return refusal._replace(message=message)


def main() -> None:
    libraries: dict[str, dict[str, list[Example]]] = {}
    for example in examples():
        groups = libraries.setdefault(example.operation.partition(".")[0], {})
        groups.setdefault(example.operation, []).append(example)
    for library in sys.argv[1:] or libraries:
        write(library, record(libraries[library]))
        print(f"{library}: {len(libraries[library])} operations", flush=True)


if __name__ == "__main__":
    main()
