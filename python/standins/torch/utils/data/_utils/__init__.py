from batchlens import bridge

__getattr__ = bridge.fallback(__name__)
