"""torchvision's classifiers, with their real layers. Video and flow models are unknown."""

from . import _catalogue
from . import segmentation as segmentation
from ._catalogue import get_model as get_model
from ._catalogue import get_model_builder as get_model_builder
from ._catalogue import get_model_weights as get_model_weights
from ._catalogue import get_weight as get_weight
from ._catalogue import list_models as list_models
from ._weights import WeightsEnum as WeightsEnum

# Scripts pick a model from `__dict__`. A builder hides the module of the same name, as `alexnet` does.
globals().update(_catalogue.homes(__name__) | _catalogue.builders(segmenting=False))

__getattr__ = _catalogue.names_in(__name__)
