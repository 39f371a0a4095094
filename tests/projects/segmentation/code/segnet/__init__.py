from .model import TinyUNet
