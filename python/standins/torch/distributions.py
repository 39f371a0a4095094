"""The distributions that augmentations and autoencoders sample from."""

from typing import Any

from batchlens import bridge

from ._parts import is_each_part
from ._sampling import rand, randn
from ._tensor import apply


class _Distribution:
    def __init__(self, *args: Any, validate_args: object = None, **kwargs: Any) -> None:
        self._first, self._second = (apply("as_tensor", each) for each in (*args, *kwargs.values()))

    def _from_shape(self, shape: tuple[int, ...]) -> Any:
        return rand(shape)

    def sample(self, sample_shape: Any = ()) -> Any:
        both = self._first + self._second
        return both if isinstance(both, bridge.Unknown) else self._from_shape((*sample_shape, *both.shape))

    rsample = sample

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return bridge.unknown(f"torch.distributions.{type(self).__name__}.{name}")


class Beta(_Distribution):
    pass


class Uniform(_Distribution):
    def __init__(self, low: Any, high: Any, validate_args: object = None) -> None:
        super().__init__(low, high)

    def _from_shape(self, shape: tuple[int, ...]) -> Any:
        return self._first + (self._second - self._first) * rand(shape)


class Normal(_Distribution):
    def __init__(self, loc: Any, scale: Any, validate_args: object = None) -> None:
        super().__init__(loc, scale)

    def _from_shape(self, shape: tuple[int, ...]) -> Any:
        return self._first + self._second * randn(shape)


is_each_part(__name__, "beta uniform normal")

__getattr__ = bridge.fallback(__name__)
