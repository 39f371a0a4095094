"""Records the names in the real libraries that have stand-ins, and in Python's own library.

With them a dry run tells a name that it lacks from one that does not exist. For each library:
    modules    each module's attributes and submodules
    classes    each class's bases, then `;` and its own attributes, with `*` if it makes up others
    keywords   the parameters of each function that takes no `**`, where a stand-in may refuse one
    refusals   the message for a missing attribute, where the module has one of its own
"""

import contextlib
import importlib
import inspect
import json
import pkgutil
import re
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
STANDINS = ROOT / "python/standins"
TARGET = ROOT / "python/batchlens/bridge/names"

LIBRARIES = """
    PIL accelerate albumentations cv2 datasets imageio lightning numpy pandas segmentation_models_pytorch
    skimage sklearn tensordict tifffile timm torch torchmetrics torchvision tqdm transformers ultralytics
"""
# Modules that are shipped or made on the fly, and so have no file among the stand-ins.
FURTHER = """
    accelerate.utils lightning.pytorch lightning.pytorch.utilities pytorch_lightning
    pytorch_lightning.utilities timm timm.data timm.layers timm.models timm.optim timm.utils
    torch.distributions torch.mps torch.optim torch.utils.data torch.utils.data.dataloader
    torch.utils.data.dataset torch.utils.data.distributed torch.utils.data.sampler torch.xpu
    skimage.color skimage.transform skimage.util
    torchmetrics torchmetrics.classification torchmetrics.functional
    torchvision.datasets torchvision.models torchvision.ops tqdm segmentation_models_pytorch
"""
# One stand-in answers for each of these and all its submodules.
MERGED = """
    albumentations torch.amp torch.autograd torch.nn.parallel torch.nn.utils
    torchvision.models.detection
"""
# The core names these modules' classes.
GENERATED = ("albumentations", "torchvision.transforms", "torchvision.transforms.v2")
NOT_IMPORTED = ("antigravity", "idlelib", "this", "tkinter", "turtle", "turtledemo")
# The dry run's Python is without these modules, so it never asks what is in them.
GONE = """
    aifc asynchat asyncore audioop cgi cgitb chunk crypt imghdr imp lib2to3 mailcap nis nntplib ossaudiodev
    pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib
"""
# These take `**`, and check their keywords against the recording.
CHECKING = ("Trainer.__init__",)
DEFINITION = re.compile(r"(?ms)^((?: *@[^\n]*\n)*)((?:    )?)(def|class) (\w+)(.*?):(?:  #[^\n]*)?$")
WORDS = re.compile(r"[A-Za-z_]\w*")


def source_of(thing: Any) -> str:
    try:
        return inspect.getsource(thing)
    except (OSError, TypeError):
        return ""


def imported(names: list[str]) -> Iterator[ModuleType]:
    for name in names:
        with contextlib.suppress(ImportError):
            yield importlib.import_module(name)


def module_names(module: ModuleType, refusals: dict[str, str]) -> set[str]:
    # torch wraps some modules in an object that keeps the module as `m`.
    names = {
        *dir(module),
        *dir(vars(module).get("m", module)),
        *(info.name for info in pkgutil.iter_modules(getattr(module, "__path__", ()))),
    }
    # A module's `__getattr__` offers names that `dir` does not list, or explains why they are gone.
    tables = (value for value in vars(module).values() if isinstance(value, dict))
    hints = (
        f"{source_of(module)} {[key for table in tables for key in table]}"
        if "__getattr__" in vars(module)
        else ""
    )
    for name in set(WORDS.findall(hints)) - names if module.__name__ != "transformers" else ():
        try:
            getattr(module, name)
            names.add(name)
        except AttributeError as error:
            if module.__name__ == "numpy" and str(error) != f"module 'numpy' has no attribute '{name}'":
                refusals[f"numpy.{name}"] = str(error)
        except ImportError:
            names.add(name)
    return {name for name in names if name[:2] != "__"}


def add_class(cls: type, classes: dict[str, tuple[set[str], set[str]]], seen: set[type]) -> None:
    # A stand-in derives from Python's own exceptions too, and so lacks none of their names.
    if cls in seen or cls is object or cls.__module__ == "builtins" and issubclass(cls, BaseException):
        return
    seen.add(cls)
    bases, own = classes.setdefault(cls.__name__, (set(), set()))
    bases.update(
        base.__name__ for base in cls.__bases__ if base is not object and base.__name__ != cls.__name__
    )
    own.update(vars(cls), inspect.get_annotations(cls))
    # pandas' methods ask for attributes that their class lacks, as `name`, which may be a column's.
    members = () if cls.__module__.startswith("pandas") else vars(cls).values()
    for function in filter(inspect.isfunction, members):
        code = inspect.unwrap(function).__code__ if hasattr(inspect.unwrap(function), "__code__") else None
        own.update(re.findall(r"self\.(\w+)", source_of(code)) if code else ())
    if cls.__name__ in ("Module", "Trainer") and cls.__module__.startswith(("torch", "lightning")):
        own.update(vars(cls()))
    for base in cls.__bases__:
        add_class(base, classes, seen)


def keywords_of(function: Any) -> set[str] | None:
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return (
        None if any(one.kind is one.VAR_KEYWORD for one in parameters) else {one.name for one in parameters}
    )


def files_of(library: str) -> list[Path]:
    return [
        path
        for stem in (library, f"_{library}")
        for path in (*STANDINS.glob(f"{stem}.py"), *STANDINS.glob(f"{stem}/**/*.py"))
    ]


def offered(module: str) -> set[str]:
    """What a stand-in has, by `docs/modelled.md`, which is written from the stand-ins as they run."""
    rows = (ROOT / "docs/modelled.md").read_text().splitlines()
    return {name for row in rows if row.startswith(f"- **{module}**") for name in re.findall(r"`(\w+)`", row)}


def refusing(text: str) -> set[str]:
    """The functions of a stand-in in whose name Python may refuse a keyword. No other is ever looked up.

    One that takes `**` refuses none. Operators and helpers are given none. A `modelled` one gives Unknown.
    """
    found, owner, is_modelled_class = set(), "", False
    for decorators, indent, kind, name, signature in DEFINITION.findall(text):
        if not indent:
            owner = f"{name}." if kind == "class" else ""
            is_modelled_class = kind == "class" and "@modelled" in decorators
        is_modelled = "@modelled" in decorators or is_modelled_class and name[0] != "_"
        is_internal = name[0] == "_" and name not in ("__init__", "__new__", "__call__")
        if kind == "def" and (owner or not indent) and not (is_modelled or is_internal or "**" in signature):
            found.add(owner + name)
    return found


def record(library: str) -> dict[str, Any]:
    files = files_of(library)
    own = [
        ".".join(path.relative_to(STANDINS).with_suffix("").parts).removesuffix(".__init__") for path in files
    ]
    further = [
        name
        for name in FURTHER.split()
        if name.replace("pytorch_lightning", "lightning").split(".")[0] == library
    ]
    text = "\n".join(path.read_text() for path in files)
    defined = set(re.findall(r"(?:def|class) (\w+)", text))
    wanted = refusing(text).union(CHECKING)
    modules, classes, keywords, refusals, seen = {}, {}, {}, {}, set()  # type: ignore[var-annotated]
    for module in imported(sorted({name for name in own if "._" not in f".{name}"} | {*further})):
        name = module.__name__
        loaded = [part for key, part in sys.modules.items() if key.startswith(f"{name}.") and part]
        parts = [module, *(loaded if name in MERGED.split() else ())]
        parts += imported(
            {"torch.amp": ["torch.cuda.amp"], "albumentations": ["albumentations.pytorch"]}.get(name, [])
        )
        modules[name] = set().union(*(module_names(part, refusals) for part in parts))
        is_generated = name in GENERATED
        for key in sorted(modules[name] & (defined | offered(name) if is_generated else defined)):
            value = getattr(module, key, None)
            functions: dict[str, Any] = {key: value} if inspect.isfunction(value) else {}
            if inspect.isclass(value):
                add_class(value, classes, seen)
                functions = {
                    f"{key}.{method}": getattr(value, method, None) for method in defined & set(dir(value))
                }
            if name == "torchvision.transforms":
                wanted |= {f"{key}.forward", f"{key}.__call__"}
            for qualified, function in ((one, functions[one]) for one in wanted & functions.keys()):
                keywords.setdefault(qualified, []).append(
                    keywords_of(function) if inspect.isfunction(function) else None
                )
    dynamic = {name for name, (_, names) in classes.items() if "__getattr__" in names and name != "Module"}
    return {
        "version": importlib.import_module(library).__version__.partition("+")[0],
        "modules": {name: joined(names) for name, names in modules.items()},
        "classes": {
            name: f"{joined(bases)};{joined(names)}" + " *" * (name in dynamic)
            for name, (bases, names) in classes.items()
        },
        "keywords": {name: joined(set().union(*each)) for name, each in keywords.items() if None not in each},
        "refusals": refusals,
    }


def joined(names: set[str]) -> str:
    return " ".join(sorted(name for name in names if name[:2] != "__"))


def standard_library() -> dict[str, Any]:
    left_out = (*NOT_IMPORTED, *GONE.split())
    wanted = sorted(name for name in sys.stdlib_module_names if name[0] != "_" and name not in left_out)
    modules = {module.__name__: joined(module_names(module, {})) for module in imported(wanted)}
    return {"version": None, "modules": modules, "classes": {}, "keywords": {}, "refusals": {}}


def main() -> None:
    warnings.simplefilter("ignore")
    TARGET.mkdir(exist_ok=True)
    for library in sys.argv[1:] or ["python", *LIBRARIES.split()]:
        recording = standard_library() if library == "python" else record(library)
        (TARGET / f"{library}.json").write_text(json.dumps(recording, indent=0, sort_keys=True) + "\n")


if __name__ == "__main__":
    main()
