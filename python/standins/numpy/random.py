"""numpy.random. Under a seed, RandomState gives NumPy's own numbers; other draws go to the dry run."""

import _random
import bisect
import itertools
import math
from collections.abc import Callable
from typing import Any

from _arraylike import unlisted
from _recorded import check
from batchlens import bridge
from batchlens.bridge import draws, state
from batchlens.modelled import known

from ._array import apply, ndarray
from ._creation import array, asarray

# A larger array of draws is noise, whose numbers decide nothing. Outside a sample, a vector may be a split.
_MOST_DRAWS = 64
_MOST_DRAWS_IN_SAMPLE = 8
_WORD = 0xFFFFFFFF
_LENIENT = frozenset(["rand", "randn", "random", "uniform", "normal", "randint", "integers", "seed"])


class _Unseeded:
    """Draws that the dry run varies."""

    unit = staticmethod(lambda: draws.uniform(0.0, 1.0))
    gauss = staticmethod(lambda: draws.normal(0.0, 1.0))
    up_to = staticmethod(lambda most: draws.integer(0, most))
    order = staticmethod(draws.permutation)
    weighted = staticmethod(lambda weights: draws.pick(len(weights), weights))


class _Twister:
    """NumPy's legacy algorithms, on the Mersenne Twister that CPython has too."""

    def __init__(self, seed: int | list[int]) -> None:
        self._words = _random.Random()
        self._spare_gauss: float | None = None
        if isinstance(seed, list):
            self._words.seed(sum(word << 32 * position for position, word in enumerate(seed)))
            return
        words = [seed]
        for position in range(1, 624):
            words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + position) & _WORD)
        self._words.setstate((*words, 624))

    def unit(self) -> float:
        return self._words.random()

    def gauss(self) -> float:
        spare, self._spare_gauss = self._spare_gauss, None
        while spare is None:
            x, y = 2 * self.unit() - 1, 2 * self.unit() - 1
            if 0 < (square := x * x + y * y) < 1:
                scale = math.sqrt(-2 * math.log(square) / square)
                spare, self._spare_gauss = scale * y, scale * x
        return spare

    def up_to(self, most: int) -> int:
        mask = (1 << most.bit_length()) - 1
        while most:
            word = self._words.getrandbits(32)
            if most > _WORD:
                word = word << 32 | self._words.getrandbits(32)
            if word & mask <= most:
                return word & mask
        return 0

    def order(self, count: int) -> list[int]:
        order = list(range(count))
        for last in range(count - 1, 0, -1):
            other = self.up_to(last)
            order[last], order[other] = order[other], order[last]
        return order

    def weighted(self, weights: list[float]) -> int:
        totals = list(itertools.accumulate(weights))
        return min(bisect.bisect_right(totals, self.unit() * totals[-1]), len(totals) - 1)


def _shape(size: Any) -> tuple[Any, ...]:
    return tuple(size) if isinstance(size, tuple | list) else (size,)


def _are_numbers(*values: object) -> bool:
    return not any(
        isinstance(value, bridge.Unknown | list | tuple) or getattr(value, "ndim", 0) for value in values
    )


class _Distributions:
    """What RandomState and Generator have in common."""

    _exact: Any = None
    # The run of a sample in which the seed was set. Any other sample may meet any state.
    _seeded_in: object = None

    @property
    def _source(self) -> Any:
        return self._exact if self._exact and self._seeded_in is state.draw_log else _Unseeded

    def _lose_track(self) -> None:
        if not draws.in_sample():
            self._exact = None

    def _wants_numbers(self, shape: tuple[Any, ...]) -> bool:
        if not _are_numbers(*shape):
            return False
        if draws.in_sample():
            return math.prod(shape) <= _MOST_DRAWS_IN_SAMPLE
        return len(shape) == 1 or math.prod(shape) <= _MOST_DRAWS

    def _fill(self, size: Any, draw: Callable[[], Any], *parameters: Any, dtype: Any = float) -> Any:
        if size is None and _are_numbers(*parameters):
            return draw()
        if size is not None and _are_numbers(*parameters) and self._wants_numbers(_shape(size)):
            return array([draw() for _ in range(math.prod(_shape(size)))], dtype).reshape(size)
        self._lose_track()
        given = sum(map(asarray, parameters), asarray(0))
        if size is not None and not _are_numbers(*parameters):
            apply("_check_size", given, size)
        return apply("opaque", given.shape if size is None else size, dtype=dtype)

    def random(self, size: Any = None, dtype: Any = float) -> Any:
        return self._fill(size, self._source.unit, dtype=dtype)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return self._fill(size, lambda: float(low) + float(high - low) * self._source.unit(), low, high)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        return self._fill(size, lambda: float(loc) + float(scale) * self._source.gauss(), loc, scale)

    def standard_normal(self, size: Any = None, dtype: Any = float) -> Any:
        return self._fill(size, self._source.gauss, dtype=dtype)

    def beta(self, a: Any, b: Any, size: Any = None) -> Any:
        self._lose_track()
        return self._fill(size, _Unseeded.unit, a, b)

    def binomial(self, n: Any, p: Any, size: Any = None) -> Any:
        self._lose_track()
        return self._fill(size, lambda: sum(draws.chance(p) for _ in range(n)), n, p, dtype=int)

    def _positive(self, size: Any, *parameters: Any, dtype: Any = float) -> Any:
        self._lose_track()
        return self._fill(
            size, lambda: dtype(parameters[0] * abs(_Unseeded.gauss())), *parameters, dtype=dtype
        )

    def poisson(self, lam: Any = 1.0, size: Any = None) -> Any:
        return self._positive(size, lam, dtype=int)

    def exponential(self, scale: Any = 1.0, size: Any = None) -> Any:
        return self._positive(size, scale)

    def gamma(self, shape: Any, scale: Any = 1.0, size: Any = None) -> Any:
        return self._positive(size, asarray(shape) * scale)

    def laplace(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        self._lose_track()
        return self.normal(loc, scale, size)

    def dirichlet(self, alpha: Any, size: Any = None) -> Any:
        self._lose_track()
        return apply("opaque", (*(() if size is None else _shape(size)), len(alpha)))

    def _integers(self, low: Any, high: Any, size: Any, dtype: Any) -> Any:
        if not _are_numbers(low, high):
            return self._fill(size, int, low, high, dtype=dtype)
        low, high = int(low), int(high)
        if low < high and (size is None or self._wants_numbers(_shape(size))):
            if size is not None and apply("randint", low, high, 0, dtype=dtype).itemsize < 4:
                self._lose_track()
            return self._fill(size, lambda: low + self._source.up_to(high - low - 1), dtype=dtype)
        self._lose_track()
        return apply("randint", low, high, () if size is None else size, dtype=dtype)

    def shuffle(self, x: Any) -> None:
        order = self._source.order(len(x))
        x[:] = x[array(order, int)] if isinstance(x, ndarray) else [x[position] for position in order]

    def permutation(self, x: Any) -> Any:
        x = asarray(x)
        if isinstance(x, bridge.Unknown):
            return x
        order = array(self._source.order(len(x) if x.ndim else int(x)), int)
        return x[order] if x.ndim else order

    def _without_replacement(self, count: int, wanted: int, weights: list[float] | None) -> list[int]:
        if weights is None:
            return self._source.order(count)[:wanted]
        found: dict[int, None] = {}
        while len(found) < wanted:
            left = [0.0 if position in found else weight for position, weight in enumerate(weights)]
            found.update(dict.fromkeys(self._source.weighted(left) for _ in range(wanted - len(found))))
        return list(found)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        options, weights = asarray(a), None if p is None else asarray(p, float).tolist()
        if not _are_numbers(*_shape(size), *(weights or ())) or isinstance(options, bridge.Unknown):
            return bridge.unknown("numpy.random.choice of unknown values")
        count = len(options) if options.ndim else int(options)
        wanted = 1 if size is None else math.prod(_shape(size))
        if options.ndim > 1 and isinstance(self, RandomState):
            raise ValueError("a must be 1-dimensional")
        if count < max(wanted, 1) or weights is not None:
            bridge.call("numpy._check_choice", options.ndim, count, wanted, bool(replace), weights)
        if not replace:
            picks = self._without_replacement(count, wanted, weights)
        elif weights is None:
            picks = [self._source.up_to(count - 1) for _ in range(wanted)]
        else:
            picks = [self._source.weighted(weights) for _ in range(wanted)]
        picked = picks[0] if size is None else array(picks, int).reshape(size)
        return options[picked] if options.ndim else picked

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        self._lose_track()
        return bridge.unknown(f"numpy.random.{name}")


class RandomState(_Distributions):
    def __init__(self, seed: Any = None) -> None:
        self.seed(seed)

    def seed(self, seed: Any = None) -> None:
        self._exact, self._seeded_in = None, state.draw_log
        if isinstance(seed, list | tuple):
            self._exact = _Twister([int(word) for word in seed])
        elif _are_numbers(seed) and hasattr(seed, "__index__"):
            if not 0 <= int(seed) <= _WORD:
                raise ValueError("Seed must be between 0 and 2**32 - 1")
            self._exact = _Twister(int(seed))
        elif isinstance(seed, float | str):
            bridge.unchecked(f"a NumPy seed that is a {type(seed).__name__}")

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self._integers(0, low, size, dtype) if high is None else self._integers(low, high, size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return asarray(self.randint(low, high + 1, size))[()]

    def get_state(self) -> Any:
        return unlisted()

    def set_state(self, state: object) -> None:
        self._lose_track()

    def rand(self, *shape: int) -> Any:
        return self.random(shape or None)

    def randn(self, *shape: int) -> Any:
        return self.standard_normal(shape or None)

    random_sample = _Distributions.random


class Generator(_Distributions):
    def __init__(self, seed: Any = None) -> None:
        pass

    def integers(
        self, low: Any, high: Any = None, size: Any = None, dtype: Any = int, endpoint: bool = False
    ) -> Any:
        low, high = (0, low) if high is None else (low, high)
        drawn = self._integers(low, high + endpoint, size, dtype)
        return asarray(drawn, dtype)[()]


def _generator_for(seed: Any) -> Any:
    """What pandas and scikit-learn make of a `random_state`."""
    is_seed = hasattr(known(seed), "__index__")
    return _global if seed is None else RandomState(int(seed)) if is_seed else seed


def default_rng(seed: Any = None) -> Generator:
    return seed if isinstance(seed, Generator) else Generator(seed)


def _checking(name: str, method: Callable[..., Any]) -> Callable[..., Any]:
    def draw(self: Any, *args: Any, **kwargs: Any) -> Any:
        # The draws that fill a loop take any plain number that is not negative.
        if kwargs or name not in _LENIENT or not all(type(one) in (int, float) and one >= 0 for one in args):
            check(f"numpy.random.{'Generator.' * (name == 'integers')}{name}", args, kwargs, reads=True)
        return method(self, *args, **kwargs)

    return draw


for _class in (_Distributions, RandomState, Generator):
    for _name in [name for name in vars(_class) if name[0] != "_" and name != "shuffle"]:
        setattr(_class, _name, _checking(_name, vars(_class)[_name]))

_global = RandomState()
globals().update({name: getattr(_global, name) for name in dir(RandomState) if name[0] != "_"})
ranf = sample = _global.random
