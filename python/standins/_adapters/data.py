"""torch.utils.data. Its classes are the real ones; `batchlens.loaders` does a DataLoader's iterating."""

import bisect
import itertools
from collections.abc import Callable, Iterator
from types import SimpleNamespace
from typing import Any

from _inert import ignore
from batchlens import bridge
from batchlens.bridge import Unknown, errors, notes, state
from batchlens.bridge.unknowns import UnknownBase
from batchlens.loaders.iterator import LoaderIterator
from batchlens.loaders.loader import Loader, listing_is_drawn
from batchlens.loaders.samplers import plain_list
from batchlens.machine.patches import around
from torch import random
from torch._sampling import check_weights

# What takes an unknown argument's place, and whether that guess can change the verdict.
_LOADER_GUESSES = {
    "batch_size": (2, True),
    "drop_last": (True, True),
    "sampler": (None, True),
    "batch_sampler": (None, True),
    "shuffle": (True, False),
    "num_workers": (1, False),
    "persistent_workers": (False, False),
}
_POSITIONAL = ("batch_size", "shuffle", "sampler", "batch_sampler", "num_workers")


def _randperm(n: int, generator: Any = None) -> Any:
    """Every caller wants a list, which a tensor of a million indices would only delay."""
    return SimpleNamespace(tolist=lambda: random.permutation(n, generator))


def _certain(real: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """A refusal that follows from the dataset's size, however the rest of the run went."""
    try:
        return real(*args, **kwargs)
    except ValueError as error:
        raise bridge.blame(error, []) from None


def _build_dataset(real: Callable[..., None], self: Any, /, *args: Any, **kwargs: Any) -> None:
    """Runs a Dataset's `__init__` as data code, and registers the Dataset once it is whole."""
    own = vars(self)
    if "_building" in own:
        real(self, *args, **kwargs)
        return
    own["_building"], guesses = True, state.data_guesses
    try:
        with state.data_code():
            real(self, *args, **kwargs)
    except BaseException as error:
        error.__dict__.update(_in_listing=True, _after_guess=state.data_guesses != guesses)
        raise
    finally:
        del own["_building"]
    own.setdefault("_table", state.table)
    own["_listing_is_drawn"] = listing_is_drawn()
    if state.draw_log is None:
        state.datasets.append(self)


def watch_datasets(module: Any) -> None:
    dataset = module.Dataset

    def init_subclass(cls: type, /, **kwargs: Any) -> None:
        super(dataset, cls).__init_subclass__(**kwargs)
        if "__init__" in vars(cls):
            around(cls, "__init__")(_build_dataset)

    def set_attribute(self: Any, name: str, value: Any) -> None:
        """Notes a transform that takes another's place. After the first batch, that is a change of phase."""
        own = vars(self)
        if "_subsets" in own and callable(value) and callable(old := own.get(name)) and old is not value:
            own.setdefault("_replaced", {})[name] = None if state.has_batches else notes.user_place()
        super(dataset, self).__setattr__(name, value)

    @around(module.Subset, "__init__")
    def build_subset(real: Any, self: Any, *args: Any, **kwargs: Any) -> None:
        real(self, *args, **kwargs)
        self._table = getattr(self.dataset, "__dict__", {}).get("_table")
        if hasattr(type(self.dataset), "_handed_to"):
            vars(self.dataset)["_subsets"] = True

    @around(module, "random_split")
    def random_split(real: Any, dataset: Any, lengths: Any, generator: Any = None) -> Any:
        if isinstance(dataset, Unknown):
            return [dataset] * len(lengths)
        draws = state.unseeded_draws
        subsets = _certain(real, dataset, lengths, generator)
        for subset in subsets if state.unseeded_draws != draws else ():
            vars(subset).update(_drawn_siblings=set(subsets) - {subset}, _listing_is_drawn=True)
        return subsets

    dataset.__init__ = lambda self, *args, **kwargs: super(dataset, self).__init__(*args, **kwargs)
    for cls in (dataset, module.ChainDataset, *dataset.__subclasses__()):
        if "__init__" in vars(cls):
            around(cls, "__init__")(_build_dataset)
    dataset.__init_subclass__, dataset.__setattr__ = classmethod(init_subclass), set_attribute
    dataset._handed_to, module.randperm = None, _randperm


def _shuffled(sampler: Any) -> Iterator[int]:
    size, count = len(sampler.data_source), sampler.num_samples
    generator = sampler.generator or random.default_generator._offspring()
    if sampler.replacement:
        random.spend(generator)
        yield from (bridge.draws.integer(0, size - 1) for _ in range(count))
        return
    for taken in (*[size] * (count // size), count % size):
        yield from random.permutation(size, generator)[:taken]


def _weighted(sampler: Any) -> Iterator[int]:
    """Unless the draws are known, this is one possible order, with every sample that can come."""
    count, weights = sampler.num_samples, plain_list(sampler.weights)
    check_weights(weights, replacement=sampler.replacement)
    is_plain = isinstance(weights, list) and all(type(weight) is float for weight in weights)
    if (
        is_plain
        and sampler.replacement
        and count > 1
        and (draws := random.uniforms(count, sampler.generator))
    ):
        totals = list(itertools.accumulate(weights))
        shares = [total / totals[-1] for total in totals]
        yield from (bisect.bisect_left(shares, draw) for draw in draws)
        return
    possible = sampler._reachable()
    if not sampler.replacement and count > len(sampler.weights):
        raise RuntimeError("cannot sample n_sample > prob_dist.size(-1) samples without replacement")
    random.spend(sampler.generator)
    order = [possible[position] for position in bridge.draws.permutation(len(possible))]
    yield from itertools.islice(itertools.cycle(order), count)


def _with_weight(sampler: Any) -> Any:
    if isinstance(weights := plain_list(sampler.weights), Unknown):
        return range(
            len(sampler.weights) if isinstance(sampler.weights, bridge.Tracked) else sampler.num_samples
        )
    return [index for index, weight in enumerate(weights) if isinstance(weight, Unknown) or weight > 0]


def _describe(cls: Any, kind: str, reachable: Callable[[Any], Any], draw: Any = None) -> None:
    """Tells `batchlens.loaders.samplers` what the class can give. `draw` replaces its `__iter__`."""
    cls.__iter__ = cls._standard_iter = draw or cls.__iter__
    cls._kind, cls._reachable = kind, reachable


def exact_samplers(module: Any) -> None:
    def take_data_source(self: Any, *data_source: object, **named_source: object) -> None:
        if data_source or named_source:
            error = TypeError("object.__init__() takes exactly one argument (the instance to initialize)")
            bridge.removed("Sampler's data_source argument", "torch 2.9", "super().__init__()", raises=error)

    def shuffled_subset(sampler: Any) -> Iterator[int]:
        indices = plain_list(sampler.indices)
        yield from (indices[position] for position in random.permutation(len(indices), sampler.generator))

    module.Sampler.__init__ = take_data_source
    _describe(module.SequentialSampler, "sequential", lambda sampler: range(len(sampler.data_source)))
    _describe(module.RandomSampler, "random", lambda sampler: range(len(sampler.data_source)), _shuffled)
    _describe(
        module.SubsetRandomSampler, "random", lambda sampler: plain_list(sampler.indices), shuffled_subset
    )
    _describe(module.WeightedRandomSampler, "weighted", _with_weight, _weighted)
    for cls in (module.RandomSampler, module.WeightedRandomSampler, module.BatchSampler):
        around(cls, "__init__")(_certain)


def exact_shares(module: Any) -> None:
    @around(module.DistributedSampler, "__init__")
    def build(real: Any, *args: Any, **kwargs: Any) -> None:
        """A rank or a world size that is unknown is the process group's."""
        known = {
            name: value
            for name, value in kwargs.items()
            if name == "dataset" or not isinstance(value, Unknown)
        }
        real(*args[:2], *(None if isinstance(one, Unknown) else one for one in args[2:]), **known)

    module.torch = SimpleNamespace(Generator=random.Generator, randperm=_randperm)
    _describe(module.DistributedSampler, "distributed", lambda sampler: range(len(sampler.dataset)))


def _collate_leaves(batch: Any, **_options: object) -> Any:
    """An unknown sample must not hide a disagreement between the others."""
    unknown = [sample for sample in batch if type(sample) is Unknown and not sample._kind]
    known = [sample for sample in batch if type(sample) is not Unknown or sample._kind]
    result = bridge.call("default_collate", known, state.worker is not None) if known else None
    return unknown[0] if unknown else result


def collate_in_core(module: Any) -> None:
    """The real code takes containers apart, so each field keeps its lineage. The core joins the fields."""
    joins = module.default_collate_fn_map
    kept = {kind: joins[kind] for kind in (str, bytes)}
    joins.clear()
    joins.update(kept | dict.fromkeys((bridge.Tracked, Unknown, int, float), _collate_leaves))

    @around(module, "default_collate")
    def default_collate(real: Any, batch: Any) -> Any:
        try:
            return batch if isinstance(batch, Unknown) else real(batch)
        except Exception as error:
            if not errors.blame_of(error):
                # The core raises the same, and knows its cause.
                _collate_leaves(batch)
            raise


def _guessed(name: str, value: Any) -> Any:
    if not isinstance(value, Unknown) or name not in _LOADER_GUESSES:
        return value
    instead, matters = _LOADER_GUESSES[name]
    value._gap.report(matters=matters)
    return instead


def _check_start(loader: Any) -> None:
    """What the real iterators refuse."""
    if isinstance(loader.num_workers, float) and loader.num_workers:
        raise TypeError("'float' object cannot be interpreted as an integer")
    if loader.num_workers and type(loader.prefetch_factor) is int and loader.prefetch_factor == 0:
        raise AssertionError("prefetch_factor must be greater than 0 for MultiProcessingDataLoaderIter")
    if not loader.num_workers and type(loader.timeout) in (int, float) and loader.timeout:
        raise AssertionError("_SingleProcessDataLoaderIter requires timeout == 0")


def run_loaders(module: Any) -> None:
    cls = module.DataLoader

    @around(cls, "__init__")
    def build(real: Any, self: Any, dataset: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(dataset, UnknownBase) and not hasattr(type(dataset), "__len__"):
            dataset = Unknown(dataset._gap)
        if isinstance(dataset, Unknown):
            dataset._gap.report(matters=True)
        if kwargs.get("multiprocessing_context") and kwargs.get("num_workers"):
            # Every way of starting a worker is the same here.
            del kwargs["multiprocessing_context"]
        first = map(_guessed, _POSITIONAL, args, strict=False)
        named = {name: _guessed(name, value) for name, value in kwargs.items()}
        real(self, dataset, *first, *args[len(_POSITIONAL) :], **named)
        self._state = Loader(self)

    def iterate(self: Any) -> Iterator[Any]:
        if isinstance(self.dataset, Unknown):
            return iter([self.dataset])
        _check_start(self)
        return LoaderIterator(self._state)

    cls.__iter__, cls.check_worker_number_rationality, cls._handed_to = iterate, ignore, None
