"""Records the attributes of torch.nn's classes, so that one that a stand-in lacks is unknown, not absent."""

import inspect
import json
import re
from pathlib import Path

from torch import nn

TARGET = Path(__file__).resolve().parents[1] / "python/standins/torch/nn/attributes.json"


def attributes(cls: type) -> set[str]:
    sources = (inspect.getsource(each) for each in cls.__mro__ if issubclass(each, nn.Module))
    assigned = re.findall(r"self\.(\w+)(?::[^=\n]+)? = ", "".join(sources))
    return {name for name in (*dir(cls), *assigned) if not name.startswith("__")}


def main() -> None:
    everything = vars(nn) | {"DistributedDataParallel": nn.parallel.DistributedDataParallel}
    classes = {name: each for name, each in everything.items() if inspect.isclass(each)}
    common = attributes(nn.Module) | set(vars(nn.Module()))
    own = {name: attributes(each) - common for name, each in classes.items() if issubclass(each, nn.Module)}
    names = {name: " ".join(sorted(each)) for name, each in (own | {"Module": common}).items() if each}
    TARGET.write_text(json.dumps(names, indent=2) + "\n")


if __name__ == "__main__":
    main()
