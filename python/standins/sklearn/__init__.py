"""The parts of scikit-learn that decide which samples go where: splits, shuffles and label encoders."""

from batchlens import bridge

__version__ = bridge.Version("1.9.1")
__getattr__ = bridge.fallback(__name__)
