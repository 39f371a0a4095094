"""Takes the Python files of the wheels in `shipped-requirements.txt`. It runs in the dry run's own Python."""

import ast
import fnmatch
import importlib.util
import json
import marshal
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator

ROOT = "/batchlens/packages"

_TRANSFORMERS = """
    activations backbone_utils configuration_utils data/data_collator feature_extraction_utils
    hf_argparser image_processing_* image_transforms image_utils loss/loss_utils modeling_layers
    modeling_outputs optimization processing_utils pytorch_utils trainer_utils training_args
    utils/__init__ utils/constants utils/deprecation utils/doc utils/generic utils/import_utils
    utils/logging utils/output_capturing utils/type_validators
"""
_VISION_MODELS = "beit bit convnext convnextv2 deit dinov2 mobilenet_v2 resnet segformer swin swinv2 vit"
# The encoders with which pictures are matched to captions.
_MODELS = f"{_VISION_MODELS} bert clip distilbert roberta"
_FILES = ("configuration", "image_processing", "modeling")
_TRANSFORMERS += "".join(f" models/{model}/{file}_*" for model in _MODELS.split() for file in _FILES)
_TRANSFORMERS += " models/siglip/image_*"
# Of these libraries only parts are shipped. The rest is compiled, or has a stand-in, or is unknown.
PARTS = {
    "torch": "torch/nn/modules/* torch/nn/functional.py torch/nn/_reduction.py torch/nn/common_types.py "
    "torch/optim/* torch/distributions/* torch/utils/_pytree.py torch/nn/utils/rnn.py "
    "torch/nn/utils/convert_parameters.py torch/nn/utils/fusion.py torch/utils/data/[_ds]* "
    "torch/autograd/grad_mode.py torch/utils/_contextlib.py torch/utils/hooks.py",
    "torchvision": "torchvision/datasets/* torchvision/models/* torchvision/ops/* torchvision/tv_tensors/* "
    "torchvision/transforms/* torchvision/utils.py torchvision/_utils.py",
    "transformers": " ".join(f"transformers/{part}.py" for part in _TRANSFORMERS.split()),
    "lightning": "lightning/pytorch/utilities/* lightning/fabric/utilities/*",
    "pytorch_lightning": "pytorch_lightning/utilities/* lightning_fabric/utilities/*",
}
LEFT_OUT = """
    */tests/* */testing/* */test_utils/* *_test.py _yaml/* pydevd_plugins/* */py.typed *.pyi
    timm/data/_info/* torch/optim/optimizer.py
    torch/utils/data/datapipes/* torch/utils/data/_utils/[!c]*
    torchvision/models/feature_extraction.py torchvision/models/detection/*
    torchvision/models/quantization/* torchmetrics/audio/* torchmetrics/text/*
    torchmetrics/functional/audio/* torchmetrics/functional/text/*
"""
DATA = (".yaml", ".txt")
# Packages whose `__init__` only gathers names. Each name is imported when it is first used.
GATHERING = """
    torch.nn.modules torch.optim torch.distributions torch.utils.data
    torchvision.datasets torchvision.models
    torchvision.ops torchvision.transforms.v2 timm timm.models timm.data timm.optim timm.utils
    timm.layers torchmetrics torchmetrics.functional torchmetrics.classification
    torchmetrics.functional.classification torchmetrics.image torchmetrics.functional.image
    torchmetrics.regression torchmetrics.functional.regression torchmetrics.segmentation
    torchmetrics.functional.segmentation torchmetrics.wrappers pretrainedmodels pretrainedmodels.models
"""
LICENCE = re.compile(r"[^/]*\.dist-info/(licenses/(ATTRIBUTION/)?)?(LICEN[SC]E|COPYING|NOTICE)[^/]*")


def _matches(path: str, patterns: str) -> bool:
    return any(fnmatch.fnmatchcase(path, pattern) for pattern in patterns.split())


def _members(archive: str, wanted: str) -> dict[str, bytes]:
    if archive.endswith(".whl"):
        with zipfile.ZipFile(archive) as wheel:
            paths = (path for path in wheel.namelist() if _matches(path, f"{wanted} *.dist-info/*"))
            return {path: wheel.read(path) for path in paths}
    with tarfile.open(archive) as source:
        streams = ((re.sub(r"^[^/]*/(src/)?", "", one.name), source.extractfile(one)) for one in source)
        return {path: stream.read() for path, stream in streams if "/" in path and stream}


def _public_names(source: bytes) -> list[str]:
    """What `import *` gives. A decorator may add its function to `__all__`."""
    body = ast.parse(source).body
    defined = [node for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    assigned = {ast.unparse(node.targets[0]): node.value for node in body if isinstance(node, ast.Assign)}
    if not isinstance(listed := assigned.get("__all__"), ast.List | ast.Tuple):
        return [name for name in (*assigned, *(node.name for node in defined)) if name[0] != "_"]
    registered = [
        node.name for node in defined if "register" in "".join(map(ast.unparse, node.decorator_list))
    ]
    return [*(item.value for item in listed.elts if isinstance(item, ast.Constant)), *registered]


def _exports(package: str, members: dict[str, bytes]) -> Iterator[tuple[str, tuple[str, str]]]:
    """Each name that a package gathers, with its module and its name there."""
    for node in ast.walk(ast.parse(members[f"{package.replace('.', '/')}/__init__.py"])):
        if isinstance(node, ast.ImportFrom):
            home = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names if home != package else ():
                if alias.name != "*":
                    yield alias.asname or alias.name, (home, alias.name)
                elif source := members.get(f"{home.replace('.', '/')}.py"):
                    names = _public_names(source) or _gathered_again(home, source, members)
                    yield from ((name, (home, name)) for name in names)


def _gathered_again(module: str, source: bytes, members: dict[str, bytes]) -> list[str]:
    """The names of a module that only passes on its siblings'."""
    folder = posixpath.dirname(module.replace(".", "/"))
    siblings = {node.module for node in ast.parse(source).body if isinstance(node, ast.ImportFrom)}
    return [
        name
        for sibling in sorted(map(str, siblings))
        for name in _public_names(members[f"{folder}/{sibling}.py"])
    ]


def _indexes(members: dict[str, bytes]) -> Iterator[tuple[str, dict[str, tuple[str, str]]]]:
    """For a package whose own `__init__` is left out: the public names of all that is shipped beneath it."""
    modules = {path: path.removesuffix(".py").replace("/", ".") for path in members if path.endswith(".py")}
    folders = {path.rsplit("/", depth)[0] for path in modules for depth in range(1, path.count("/") + 1)}
    for folder in sorted(folder for folder in folders if f"{folder}/__init__.py" not in members):
        beneath = ((path, module) for path, module in modules.items() if path.startswith(f"{folder}/"))
        yield (
            folder,
            {name: (module, name) for path, module in beneath for name in _public_names(members[path])},
        )


def _index(path: str, exports: dict[str, tuple[str, str]]) -> tuple[str, bytes]:
    return f"{path}c", _compiled(path, f"__exports__ = {json.dumps(exports)}".encode())


def _compiled(path: str, source: bytes) -> bytes:
    tree = ast.parse(source)
    # Docstrings are a third of the size. Libraries add to them, so each is left as an empty text.
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Constant)
            and type(node.value.value) is str
        ):
            node.value.value = ""
    return zlib.compress(marshal.dumps(compile(tree, f"{ROOT}/{path}", "exec", dont_inherit=True)), 9)


def _files(archive: str) -> Iterator[tuple[str, bytes]]:
    library = posixpath.basename(archive).partition("-")[0]
    members = _members(archive, PARTS.get(library, "*"))
    if library == "transformers":
        yield from (_index(f"{folder}/__init__.py", exports) for folder, exports in _indexes(members))
    for path, content in members.items():
        package = posixpath.dirname(path).replace("/", ".")
        if LICENCE.fullmatch(path):
            yield f"licences/{library}/{posixpath.basename(path)}", content
        elif _matches(path, f"{LEFT_OUT} *-info/*"):
            continue
        elif path.endswith("/__init__.py") and package in GATHERING.split():
            yield _index(path, dict(_exports(package, members)))
        elif path.endswith(".py"):
            yield f"{path}c", _compiled(path, content)
        elif path.endswith(DATA):
            yield path, content


def pack(archive: str) -> bytes:
    """The format of `build-python.mjs`: a line of JSON with each file's path and length, then their bytes."""
    files = list(_files(archive))
    index = json.dumps([[path, len(content)] for path, content in files])
    return b"".join([index.encode(), b"\n", *(content for _, content in files)])
