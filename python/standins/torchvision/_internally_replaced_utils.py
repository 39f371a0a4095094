"""Where torchvision's models get their weights."""

from batchlens import bridge
from torch.hub import load_state_dict_from_url as load_state_dict_from_url

__getattr__ = bridge.fallback(__name__)
