"""The shape of what a tokenizer gives. Its vocabulary is not modelled."""

import collections
import json
import os
from typing import Any

import numpy as np
import torch
from batchlens import bridge
from batchlens.modelled import NotModelled, PartlyModelled, modelled

_USUAL_LENGTH = 77
_NOT_TEXT = (
    "text input must be of type `str` (single example), `list[str]` (batch or single pretokenized example) "
    "or `list[list[str]]` (batch of pretokenized examples) or `list[tuple[list[str], list[str]]]` "
    "(batch of pretokenized sequence pairs)."
)


class BatchEncoding(collections.UserDict[str, Any]):
    def to(self, *_args: object, **_kwargs: object) -> BatchEncoding:
        return self

    def __missing__(self, key: str) -> Any:
        return bridge.unknown(f"a tokenizer's {key}")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "data":
            raise AttributeError(name)
        return self[name]


def _ids(shape: tuple[int, ...], return_tensors: Any) -> Any:
    if return_tensors is None:
        return [_ids(shape[1:], None) for _ in range(shape[0])] if shape else bridge.number("int")
    ids = torch.empty((1, *shape)[-2:], dtype=torch.int64)
    return ids if return_tensors == "pt" else np.asarray(ids)


class Tokenizer(PartlyModelled):
    def __init__(self, *_args: object, model_max_length: int | None = None, **_options: object) -> None:
        self._longest = model_max_length

    @classmethod
    def from_pretrained(cls, name: Any, *_args: object, subfolder: str = "", **options: Any) -> Tokenizer:
        settings = (
            os.path.join(name, subfolder or "", "tokenizer_config.json")
            if isinstance(name, str | os.PathLike)
            else ""
        )
        if os.path.isfile(settings):
            with open(settings, encoding="utf-8") as file:
                options = {**json.load(file), **options}
        return cls(**options)

    @property
    def model_max_length(self) -> int:
        if self._longest is None:
            bridge.assume(f"The tokenizer's model_max_length is taken to be {_USUAL_LENGTH}.")
        return self._longest or _USUAL_LENGTH

    @model_max_length.setter
    def model_max_length(self, length: int) -> None:
        self._longest = length

    def __len__(self) -> int:
        return len(self.vocab_size)

    def __bool__(self) -> bool:
        return True

    def _encode(
        self,
        text: Any,
        *,
        padding: Any = False,
        truncation: Any = None,
        max_length: Any = None,
        return_tensors: Any = None,
        **options: Any,
    ) -> Any:
        first = text[0] if isinstance(text, list | tuple) and text else text
        if not isinstance(first, str | list | tuple | bridge.Unknown):
            raise ValueError(_NOT_TEXT)
        texts = text if isinstance(text, list | tuple) else [text]
        if not all(isinstance(one, str) for one in texts) or options.get("is_split_into_words"):
            raise NotModelled("something other than texts")
        if not (padding == "max_length" and truncation):
            # Padded together, a whole batch's texts agree; those of separate samples need not.
            if not padding or bridge.draws.in_sample():
                raise NotModelled("no fixed length")
            bridge.assume("A batch of texts is taken to be padded to the tokenizer's longest length.")
        length = int(max_length or self.model_max_length)
        shape = (length,) if isinstance(text, str) else (len(texts), length)
        return BatchEncoding({name: _ids(shape, return_tensors) for name in ("input_ids", "attention_mask")})

    __call__ = encode_plus = batch_encode_plus = modelled(_encode, "a tokenizer")

    def encode(self, text: Any, **options: Any) -> Any:
        return self(text, **options).input_ids
