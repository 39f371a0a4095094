"""TensorDict, as a sample and as a batch. The core decides how fields are stored and stacked."""

import math
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from typing import Any

import torch
from batchlens import bridge
from batchlens.modelled import PartlyModelled

_ABSENT = object()


@bridge.stands_for("tensordict")
class TensorDict(PartlyModelled, MutableMapping[Any, Any]):
    def __init__(
        self,
        source: Any = None,
        batch_size: Any = None,
        device: object = None,
        names: object = None,
        **fields: Any,
    ) -> None:
        self.batch_size = torch.Size([batch_size] if isinstance(batch_size, int) else batch_size or ())
        self.device = device
        self._entries: dict[str, Any] = {}
        fields.pop("non_blocking", None)
        self.update(fields if source is None else source)

    @classmethod
    def from_dict(cls, input_dict: Any, batch_size: Any = None, **options: Any) -> Any:
        if options.get("auto_batch_size") or options.get("batch_dims"):
            return bridge.unknown("TensorDict.from_dict with a batch size that it works out")
        return cls(input_dict, batch_size)

    @classmethod
    def _from_value(cls, batch_size: tuple[int, ...], fields: dict[str, Any]) -> TensorDict:
        made = cls(None, batch_size)
        made._entries = fields
        return made

    def _as_value(self) -> bridge.Fields:
        return bridge.Fields(tuple(self.batch_size), self._entries)

    def _stored(self, key: str, value: Any) -> Any:
        if isinstance(value, Mapping) and not isinstance(value, TensorDict):
            return TensorDict(value, self.batch_size)
        if isinstance(value, str) or (isinstance(value, torch.Tensor) and not self.batch_size):
            return value
        made = bridge.call("torch.TensorDict", {key: value}, tuple(self.batch_size))
        stored = made._entries[key] if isinstance(made, TensorDict) else made
        return stored if isinstance(stored, torch.Tensor) else value

    def __setitem__(self, key: Any, value: Any) -> None:
        if not _is_key(key):
            self._entries = dict.fromkeys(self._entries, bridge.unknown("assignment to part of a TensorDict"))
        elif isinstance(key, str):
            self._entries[key] = self._stored(key, value)
        elif len(key) == 1:
            self[key[0]] = value
        else:
            self._entries.setdefault(key[0], TensorDict(None, self.batch_size))[key[1:]] = value

    def __getitem__(self, key: Any) -> Any:
        if not _is_key(key):
            return self._indexed(key)
        found = self.get(key, _ABSENT)
        if found is _ABSENT:
            raise KeyError(f'key "{key}" not found in TensorDict with keys {sorted(self._entries)}')
        return found

    def _indexed(self, key: Any) -> Any:
        picked = bridge.call("torch.rand", tuple(self.batch_size))[key]
        if isinstance(picked, bridge.Unknown):
            return picked

        def part(value: Any) -> Any:
            if not isinstance(value, list):
                return value[key] if isinstance(value, torch.Tensor | TensorDict) else value
            return (
                value[key]
                if isinstance(key, int | slice)
                else bridge.unknown("this index into non-tensor data")
            )

        return self._from_value(picked.shape, {name: part(value) for name, value in self._entries.items()})

    def __delitem__(self, key: str) -> None:
        del self._entries[key]

    def __contains__(self, key: object) -> bool:
        return _is_key(key) and self.get(key, _ABSENT) is not _ABSENT

    def __len__(self) -> int:
        return self.batch_size[0] if self.batch_size else 0

    def __iter__(self) -> Iterator[Any]:
        return map(self._indexed, range(len(self)))

    def get(self, key: Any, default: Any = None) -> Any:
        first, *rest = (key,) if isinstance(key, str) else key
        found = self._entries.get(first, default)
        return found.get(tuple(rest), default) if rest and isinstance(found, TensorDict) else found

    get_non_tensor = get

    def set(self, key: Any, item: Any, **_options: object) -> TensorDict:
        self[key] = item
        return self

    def set_non_tensor(self, key: str, value: Any) -> TensorDict:
        self._entries[key] = value
        return self

    def update(self, other: Any, **_options: object) -> TensorDict:  # type: ignore[override]
        for key, value in other.items():
            self[key] = value
        return self

    def keys(self) -> Any:
        return self._entries.keys()

    def values(self) -> Any:
        return self._entries.values()

    def items(self) -> Any:
        return self._entries.items()

    def to_dict(self) -> dict[str, Any]:
        return {
            key: value.to_dict() if isinstance(value, TensorDict) else value for key, value in self.items()
        }

    def select(self, *keys: str, strict: bool = True, **_options: object) -> TensorDict:
        return self._from_value(self.batch_size, {key: self[key] for key in keys if strict or key in self})

    def exclude(self, *keys: str, **_options: object) -> TensorDict:
        return self.select(*(key for key in self.keys() if key not in keys))

    def apply(self, fn: Callable[[Any], Any]) -> TensorDict:
        def changed(value: Any) -> Any:
            if isinstance(value, TensorDict):
                return value.apply(fn)
            return fn(value) if isinstance(value, torch.Tensor) else value

        return self._from_value(self.batch_size, {key: changed(value) for key, value in self.items()})

    def to(self, *args: Any, **kwargs: Any) -> TensorDict:
        return self.apply(lambda tensor: tensor.to(*args, **kwargs))

    def clone(self, *_args: object, **_kwargs: object) -> TensorDict:
        return self.apply(lambda tensor: tensor.clone())

    copy = cuda = cpu = detach = contiguous = pin_memory = clone

    @property
    def shape(self) -> torch.Size:
        return self.batch_size

    @property
    def ndim(self) -> int:
        return len(self.batch_size)

    batch_dims = ndim

    def size(self, dim: int | None = None) -> Any:
        return self.batch_size if dim is None else self.batch_size[dim]

    def numel(self) -> int:
        return math.prod(self.batch_size)

    def __repr__(self) -> str:
        return f"TensorDict(fields={self._entries}, batch_size={self.batch_size})"


def _is_key(key: object) -> bool:
    return isinstance(key, str) or (
        isinstance(key, tuple) and bool(key) and all(type(part) is str for part in key)
    )


TensorDictBase = TensorDict
