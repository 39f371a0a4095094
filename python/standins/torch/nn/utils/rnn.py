"""torch.nn.utils.rnn."""

from collections.abc import Iterable
from typing import Any

from batchlens import bridge


def pad_sequence(
    sequences: Iterable[Any], batch_first: bool = False, padding_value: Any = 0.0, padding_side: str = "right"
) -> Any:
    if isinstance(sequences, bridge.Unknown):
        return sequences
    return bridge.call("nn.pad_sequence", list(sequences), batch_first, padding_value, padding_side)


__getattr__ = bridge.fallback(__name__, original=True)
