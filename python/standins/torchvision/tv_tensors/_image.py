"""`tv_tensors.Image`."""

from batchlens import bridge

from ._tv_tensor import CoreTensor


@bridge.stands_for("tv-image")
class Image(CoreTensor):
    _maker = "torchvision.tv_tensors.Image"
