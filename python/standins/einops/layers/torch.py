"""einops as torch modules."""

from typing import Any

from batchlens import bridge
from torch import nn

from .. import reduce


class Reduce(nn.Module):
    def __init__(self, pattern: str, reduction: Any, **axes_lengths: Any) -> None:
        super().__init__()
        self.pattern, self.reduction, self.axes_lengths = pattern, reduction, axes_lengths

    def forward(self, input: Any) -> Any:
        return reduce(input, self.pattern, self.reduction, **self.axes_lengths)


class Rearrange(Reduce):
    def __init__(self, pattern: str, **axes_lengths: Any) -> None:
        super().__init__(pattern, "rearrange", **axes_lengths)


__getattr__ = bridge.fallback(__name__)
