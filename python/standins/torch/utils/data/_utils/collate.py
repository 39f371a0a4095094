"""`default_collate`. Containers that agree are taken apart here, so that each field keeps its own lineage."""

from collections.abc import Mapping
from typing import Any

from batchlens import bridge
from batchlens.loaders import registry


def _rebuilt(model: Mapping[Any, Any], fields: dict[Any, Any]) -> Any:
    try:
        return type(model)(fields)  # type: ignore[call-arg]
    except TypeError:
        return fields


def default_collate(batch: Any) -> Any:
    if isinstance(batch, bridge.Unknown):
        return batch
    first = batch[0]
    if isinstance(first, str | bytes):
        return batch
    if isinstance(first, Mapping) and not hasattr(type(first), "_as_value"):
        if all(isinstance(sample, Mapping) and sample.keys() >= first.keys() for sample in batch):
            return _rebuilt(first, {key: default_collate([sample[key] for sample in batch]) for key in first})
    elif isinstance(first, list | tuple) and all(
        isinstance(one, list | tuple) and len(one) == len(first) for one in batch
    ):
        columns = [default_collate(column) for column in zip(*batch, strict=True)]
        return type(first)(*columns) if hasattr(first, "_fields") else columns
    # An unknown sample must not hide a disagreement between the others.
    known = [sample for sample in batch if type(sample) is not bridge.Unknown or sample._kind]
    result = bridge.call("default_collate", known, registry.worker is not None) if known else None
    return (
        result
        if len(known) == len(batch)
        else next(one for one in batch if type(one) is bridge.Unknown and not one._kind)
    )


def default_convert(data: Any) -> Any:
    if isinstance(data, bridge.Tracked) and data._info.kind.startswith("numpy"):
        import torch

        return torch.as_tensor(data)
    if isinstance(data, Mapping) and not hasattr(type(data), "_as_value"):
        return _rebuilt(data, {key: default_convert(item) for key, item in data.items()})
    if isinstance(data, list | tuple):
        items = [default_convert(item) for item in data]
        return type(data)(*items) if hasattr(data, "_fields") else items
    return data


__getattr__ = bridge.fallback(__name__)
