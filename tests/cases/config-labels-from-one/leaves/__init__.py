from .data import make_loader
from .net import Net
