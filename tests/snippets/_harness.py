"""Runs an area's snippets and describes their results, alike under the real libraries and the stand-ins.

An area is a file in this folder. Each public function that it defines is a snippet, as is each entry of
its optional `SNIPPETS` dict. Small arrays are described with their numbers; large ones by shape alone.
"""

import enum
import inspect
import json
import math
import os
import re
import runpy
import sys
import warnings
from collections.abc import Mapping

HERE = os.path.dirname(os.path.abspath(__file__))
MOST_ELEMENTS = 64
INCIDENTAL = re.compile(
    r" ?\(\d+ bytes not processed\)|^OpenCV\(.*?error: | at 0x[0-9a-fA-F]+|^\w+, \S+\.cpp:\d+, "
)


def class_names(value):
    return {f"{cls.__module__.partition('.')[0]}.{cls.__name__}" for cls in type(value).__mro__}


def describe_float(number):
    return {"float": float(f"{number:.5g}") if math.isfinite(number) else repr(number)}


def describe_array(value, kind):
    shape = [int(side) for side in value.shape]
    description = {kind: str(value.dtype).removeprefix("torch."), "shape": shape}
    if math.prod(shape) <= MOST_ELEMENTS and (numbers := elements(value)) is not None:
        description["numbers"] = [describe(number) for number in numbers]
    return description


def elements(value):
    if "batchlens.Tracked" in class_names(value):
        from batchlens import bridge

        return bridge.contents(value)
    return value.reshape(-1).tolist()


def describe(value):
    names = class_names(value)
    if "batchlens.Unknown" in names:
        return {"number": value._kind} if value._kind else {"unknown": value._gap.what}
    if getattr(value, "_lost", None) is not None:
        return describe(value._lost)
    if "PIL.Image" in names:
        return {"image": value.mode, "size": list(value.size)}
    if "torch.Tensor" in names or "torchvision.TVTensor" in names:
        return describe_array(value, type(value).__name__)
    if "numpy.ndarray" in names:
        return describe_array(value, "ndarray")
    if "numpy.generic" in names and not isinstance(value, str):
        return describe_array(value, "scalar")
    if "tensordict.TensorDict" in names:
        fields = {key: describe(value[key]) for key in sorted(value.keys())}
        return {"TensorDict": fields, "batch_size": list(value.batch_size)}
    if isinstance(value, enum.Enum):
        return {"enum": value.name}
    if isinstance(value, float):
        return describe_float(value)
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, list):
        return [describe(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [describe(item) for item in value]}
    if isinstance(value, Mapping):
        return {"dict": [[describe(key), describe(item)] for key, item in value.items()]}
    return {"object": type(value).__name__}


def outcome(snippet):
    try:
        return describe(snippet())
    except Exception as error:
        kind = type(error).__name__
        message = INCIDENTAL.sub("", str(error)).replace(os.getcwd() + os.sep, "").strip()
        # WebAssembly numbers its errors in its own way.
        message = message.replace("[Errno 44]", "[Errno 2]").replace("[Errno 31]", "[Errno 21]")
        return {"raises": "cv2.error" if kind == "error" else kind, "message": message}


def load(area):
    os.chdir(os.path.dirname(HERE))
    warnings.simplefilter("ignore")
    if replay := sys.modules.get("batchlens.bridge.replay"):
        # Every snippet's numbers are wanted, however many there are.
        replay._MOST_FOR_SHOW = math.inf
    return runpy.run_path(os.path.join(HERE, f"{area}.py"), run_name=area)


def run_area(area):
    """Each snippet's outcome by its name, as JSON with a line a snippet."""
    names = load(area)
    snippets = {
        name: value
        for name, value in names.items()
        if inspect.isfunction(value) and value.__module__ == area and not name.startswith("_")
    }
    snippets.update(names.get("SNIPPETS", {}))
    sees_gaps = area in ("hard_probes", "everyday_lines") or area.startswith("every_")
    lines = (
        f"{json.dumps(name)}:{json.dumps(judged(snippet, sees_gaps), separators=(',', ':'))}"
        for name, snippet in snippets.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def judged(snippet, sees_gaps=True):
    """Its outcome. If it `sees_gaps`, that is unknown wherever a dry run of it would be."""
    if "batchlens.bridge" not in sys.modules:
        return outcome(snippet)
    from batchlens.bridge import state, unknowns
    from batchlens.faults.failures import our_gap

    def watched():
        try:
            return snippet()
        except Exception as error:
            if what := our_gap(error):
                unknowns.gap_here(what).matters = True
            raise

    unknowns._gaps.clear()
    state.grad_is_uncertain = False
    result = outcome(watched)
    if not sees_gaps:
        return result
    return next(({"unknown": gap.what} for gap in unknowns._gaps.values() if gap.matters), result)


def run_programs(area, pairs):
    """The outcomes of programs, each given in JSON after the snippet whose names it uses."""
    snippets = load(area)["SNIPPETS"]
    programs = (snippets[original].variant(program) for original, program in json.loads(pairs))
    return json.dumps([judged(program) for program in programs])
