"""yacs's configs. Freezing one has no effect, and a value's type is not checked."""

import ast
import copy
from typing import Any, Self

import yaml
from _framework import ignore
from _submodules import submodule
from batchlens import bridge
from munch import Munch


def _decoded(value: Any, replaced: Any) -> Any:
    if isinstance(value, str):
        try:
            value = ast.literal_eval(value)
        except (ValueError, SyntaxError):
            return value
    both_are_sequences = isinstance(value, list | tuple) and isinstance(replaced, list | tuple)
    return type(replaced)(value) if both_are_sequences else value


class CfgNode(Munch):
    freeze = defrost = register_deprecated_key = register_renamed_key = set_new_allowed = ignore

    def __init__(self, init_dict: Any = None, key_list: object = None, new_allowed: bool = False) -> None:
        entries = copy.deepcopy(init_dict or {}).items()
        super().__init__(
            {key: type(self)(value) if isinstance(value, dict) else value for key, value in entries}
        )

    @classmethod
    def load_cfg(cls, cfg_file_obj_or_str: Any) -> Self:
        return cls(yaml.safe_load(cfg_file_obj_or_str))

    def merge_from_file(self, cfg_filename: str) -> None:
        with open(cfg_filename) as file:
            self.merge_from_other_cfg(self.load_cfg(file))

    def merge_from_other_cfg(self, cfg_other: Any) -> None:
        for key, value in copy.deepcopy(cfg_other).items():
            if isinstance(value, dict):
                self.setdefault(key, type(self)()).merge_from_other_cfg(value)
            else:
                self[key] = _decoded(value, self.get(key))

    def merge_from_list(self, cfg_list: list[Any]) -> None:
        for path, value in zip(cfg_list[::2], cfg_list[1::2], strict=False):
            for key in reversed(path.split(".")):
                value = {key: value}
            self.merge_from_other_cfg(value)

    def is_frozen(self) -> bool:
        return False

    def clone(self) -> Self:
        return copy.deepcopy(self)

    def dump(self, **_options: object) -> Any:
        return yaml.dump(self)


submodule("yacs.config", CfgNode=CfgNode, load_cfg=CfgNode.load_cfg)
__getattr__ = bridge.fallback(__name__)
