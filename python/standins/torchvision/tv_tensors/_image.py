"""The core tells an Image from a plain tensor, as its transforms do."""

from typing import Any

from batchlens import bridge

from ._tv_tensor import TVTensor


@bridge.stands_for("tv-image")
class Image(TVTensor):
    def __new__(cls, data: Any, *, dtype: Any = None, device: Any = None, requires_grad: Any = None) -> Any:
        return bridge.call("torchvision.tv_tensors.Image", data, dtype)

    @classmethod
    def _holding(cls, tensor: Any) -> Any:
        return bridge.update(object.__new__(cls), Image(tensor))
