"""`tv_tensors.Mask`."""

from batchlens import bridge

from ._tv_tensor import CoreTensor


@bridge.stands_for("tv-mask")
class Mask(CoreTensor):
    _maker = "torchvision.tv_tensors.Mask"
