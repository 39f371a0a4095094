"""The base of the real models. Weights are neither initialised nor loaded."""

import importlib
from types import SimpleNamespace
from typing import Any

from _inert import ignore
from batchlens import bridge
from torch import nn

from .loss.loss_utils import LOSS_MAPPING
from .utils.output_capturing import _CAN_RECORD_REGISTRY

ALL_ATTENTION_FUNCTIONS = SimpleNamespace(get_interface=lambda _name, eager: eager)


class PreTrainedModel(nn.Module):
    config_class: Any = None
    base_model_prefix = ""
    main_input_name = "input_ids"
    _can_record_outputs: Any = None
    gradient_checkpointing_enable = ignore

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        declared = cls.__annotations__.get("config")
        cls.config_class = declared if isinstance(declared, type) else cls.config_class

    def __init__(self, config: Any, *_inputs: object, **_options: object) -> None:
        super().__init__()
        self.config = config
        _CAN_RECORD_REGISTRY[self] = self._can_record_outputs or {}

    def __getattr__(self, name: str) -> Any:
        is_own = name[0] == "_" or any(name in members for members in self._tables())
        if not is_own and bridge.names.class_has(__name__, "PreTrainedModel", name):
            return bridge.unknown(f"transformers.PreTrainedModel.{name}")
        return super().__getattr__(name)

    def post_init(self) -> None:
        importlib.import_module("torch.random").spend()

    @property
    def loss_function(self) -> Any:
        task = type(self).__name__.partition("For")[2]
        return LOSS_MAPPING.get(f"For{task}") or bridge.unknown(f"the loss of {type(self).__name__}")

    @property
    def base_model(self) -> Any:
        return self._modules.get(self.base_model_prefix, self)

    @property
    def device(self) -> Any:
        return next(self.parameters()).device

    @property
    def dtype(self) -> Any:
        return next(self.parameters()).dtype

    def save_pretrained(self, save_directory: Any, **_options: object) -> None:
        self.config.save_pretrained(save_directory)

    @classmethod
    def from_pretrained(cls, folder: Any, *, config: Any = None, **options: Any) -> Any:
        settings = cls.config_class.from_pretrained(folder, **options) if config is None else config
        bridge.assume("Pretrained weights download and load without fault.")
        return settings if isinstance(settings, bridge.Unknown) else cls(settings).eval()
