"""OmegaConf. The types of a structured config are not checked."""

from typing import Any

from _submodules import submodule
from batchlens import bridge

from ._containers import MISSING, Container, DictConfig, ListConfig
from .errors import MissingMandatoryValue, ReadonlyConfigError, ValidationError
from .omegaconf import OmegaConf, flag_override, open_dict, read_write

__all__ = [
    "II", "MISSING", "Container", "DictConfig", "ListConfig", "MissingMandatoryValue", "OmegaConf",
    "ReadonlyConfigError", "ValidationError", "flag_override", "open_dict", "read_write",
]  # fmt: skip
__version__ = bridge.Version("2.4.0")


def II(interpolation: str) -> Any:
    return f"${{{interpolation}}}"


submodule("omegaconf.dictconfig", DictConfig=DictConfig)
submodule("omegaconf.listconfig", ListConfig=ListConfig)
__getattr__ = bridge.fallback(__name__)
