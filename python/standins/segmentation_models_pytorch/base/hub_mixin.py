"""The models are the real ones, without their part that talks to the Hugging Face Hub."""

from typing import Self

from _inert import ignore
from _inert import unchanged as supports_config_loading

__all__ = ["SMPHubMixin", "supports_config_loading"]


class SMPHubMixin:
    save_pretrained = push_to_hub = ignore

    def __new__(cls, *_args: object, **_kwargs: object) -> Self:
        return super().__new__(cls)
