"""torchvision's segmentation models."""

from . import _catalogue

globals().update(_catalogue.homes(__name__) | _catalogue.builders(segmenting=True))

__getattr__ = _catalogue.names_in(__name__)
