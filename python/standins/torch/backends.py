"""The stated machine's back ends: CUDA's, and no other."""

from types import ModuleType

from _submodules import submodule
from batchlens.machine import computer


def _backend(name: str, *, with_cuda: bool, **settings: object) -> ModuleType:
    def is_available() -> bool:
        return with_cuda and computer.gpus() > 0

    return submodule(f"{__name__}.{name}", **settings, is_available=is_available, is_built=is_available)


cudnn = _backend(
    "cudnn",
    with_cuda=True,
    enabled=True,
    benchmark=False,
    deterministic=False,
    version=lambda: 91000,
    is_acceptable=lambda tensor: False,
)
cuda = _backend("cuda", with_cuda=True)
mha = _backend("mha", with_cuda=False, get_fastpath_enabled=lambda: False)
mps = _backend("mps", with_cuda=False)
