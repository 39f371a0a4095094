"""Random tensors. One number, or a few in data code, may decide something; any others are noise."""

import math
from collections.abc import Callable
from typing import Any

from _recorded import check
from batchlens import bridge
from batchlens.bridge import draws, state

from . import random
from ._tensor import Tensor, apply
from ._types import DTYPES

_MOST_DRAWS_IN_SAMPLE = 8


def _decides_something(blank: Tensor) -> bool:
    if draws.in_sample():
        return blank.numel() <= _MOST_DRAWS_IN_SAMPLE
    return blank.numel() == 1 or (state.data_depth > 0 and blank.ndim <= 1)


def _drawn(blank: Any, generator: Any, draw: Callable[[], Any]) -> Any:
    random.spend(generator)
    if not isinstance(blank, Tensor) or not _decides_something(blank):
        return blank
    numbers = apply("tensor", [draw() for _ in range(blank.numel())], dtype=blank.dtype)
    return apply("reshape", numbers, blank.shape)


def _unit() -> float:
    # Rounding to float32 must not turn the greatest draw into 1.
    return min(draws.uniform(0, 1), 1 - 2**-24)


def _sampler(name: str, draw: Callable[[], float]) -> Callable[..., Any]:
    return lambda *args, generator=None, **options: _drawn(apply(name, *args, **options), generator, draw)


rand, rand_like = (_sampler(name, _unit) for name in ("rand", "rand_like"))
randn, randn_like = (_sampler(name, lambda: draws.normal(0, 1)) for name in ("randn", "randn_like"))


def randint(*args: Any, generator: Any = None, **options: Any) -> Any:
    size, bounds = (options.pop("size"), args) if "size" in options else (args[-1], args[:-1])
    high, bounds = (options.pop("high"), bounds) if "high" in options else (bounds[-1], bounds[:-1])
    low = options.pop("low", bounds[0] if bounds else 0)
    blank = apply("randint", low, high, size, **options)
    return _drawn(blank, generator, lambda: draws.integer(int(low), int(high) - 1))


def randint_like(input: Any, *bounds: Any, **options: Any) -> Any:
    return randint(*bounds, size=input.shape, **({"dtype": input.dtype} | options))


def poisson(input: Any, generator: Any = None) -> Any:
    random.spend(generator)
    check("torch.poisson", (input,), {})
    return apply("forget_numbers", input)


def randperm(n: Any, *, generator: Any = None, dtype: Any = None, **_options: object) -> Any:
    check("torch.randperm", (n,), {}, reads=True)
    if isinstance(n, bridge.Unknown):
        return n
    return apply("tensor", random.permutation(int(n), generator), dtype=dtype or DTYPES["int64"])


def normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, **options: Any) -> Any:
    return mean + std * (randn_like(mean + std) if size is None else randn(size, **options))


def bernoulli(input: Any, *, generator: Any = None) -> Any:
    check("torch.bernoulli", (input,), {})
    return (rand(input.shape, generator=generator) < input).to(input.dtype)


def check_weights(weights: Any, *, replacement: bool) -> None:
    if isinstance(weights, list) and not any(isinstance(weight, bridge.Unknown) for weight in weights):
        bridge.call("torch._check_weights", weights, replacement)


def multinomial(input: Any, num_samples: int, replacement: bool = False, *, generator: Any = None) -> Any:
    check("torch.multinomial", (input, num_samples, replacement), {}, reads=True)
    random.spend(generator)
    weights = bridge.contents(input) if isinstance(input, Tensor) and input.ndim == 1 else None
    check_weights(weights, replacement=replacement)
    if weights is None or (not replacement and num_samples > sum(weight > 0 for weight in weights)):
        return apply("randint", 0, input.shape[-1], (*input.shape[:-1], num_samples))
    picks = []
    for _ in range(num_samples):
        picks.append(draws.pick(len(weights), weights))
        if not replacement:
            weights[picks[-1]] = 0
    return apply("tensor", picks, dtype=DTYPES["int64"])


def dirichlet(concentration: Any) -> Any:
    """Outside a sample too it has numbers, as a mixing share decides the size of a patch."""
    random.spend()
    shares = apply(
        "tensor", [_unit() + 1e-6 for _ in range(concentration.numel())], dtype=concentration.dtype
    )
    shares = shares.reshape(concentration.shape)
    return shares / shares.sum(-1, keepdim=True)


def _refill(tensor: Tensor, method: str, generator: Any, *args: Any, **kwargs: Any) -> Any:
    """What `uniform_`, `normal_` and their kin leave in a tensor."""
    blank = apply("forget_numbers", tensor)
    first, second = [*args, *kwargs.values(), *(0, 1)[len(args) + len(kwargs) :]][:2]
    if method == "uniform_":
        if type(first) in (int, float) and type(second) in (int, float) and first > second:
            raise RuntimeError("uniform_ expects to return a [from, to) range, but found from=… > to=…")
        return _drawn(blank, generator, lambda: first + (second - first) * _unit())
    if method == "normal_":
        return _drawn(blank, generator, lambda: draws.normal(first, second))
    if method == "random_" and args:
        low, high = (0, first) if len(args) == 1 else (first, second)
        return _drawn(blank, generator, lambda: draws.integer(math.ceil(low), math.ceil(high) - 1))
    random.spend(generator)
    return blank


def _random_fill(name: str) -> Callable[..., Any]:
    def fill(self: Tensor, *args: Any, generator: Any = None, **kwargs: Any) -> Tensor:
        check(f"torch.{name}", (self, *args), kwargs, reads=name in ("uniform_", "random_"))
        return self._writable()._become(_refill(self, name, generator, *args, **kwargs))

    return fill


for _name in ("normal_", "uniform_", "bernoulli_", "random_", "exponential_", "log_normal_"):
    setattr(Tensor, _name, _random_fill(_name))
