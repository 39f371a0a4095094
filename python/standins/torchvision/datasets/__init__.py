"""`torchvision.datasets`. Those that download their own data are not modelled."""

from batchlens import bridge

from .coco import CocoCaptions, CocoDetection
from .folder import DatasetFolder, ImageFolder
from .vision import VisionDataset

__all__ = ["CocoCaptions", "CocoDetection", "DatasetFolder", "ImageFolder", "VisionDataset"]

__getattr__ = bridge.fallback(__name__)
