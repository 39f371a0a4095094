"""What each of one loader's samples becomes, under every draw that makes a difference."""

import collections
import copy
import time
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from ..bridge import core, files, notes, state
from ..faults import failures
from . import attempts, lineage, views
from .attempts import Attempt

# So many samples have their draws varied. After them, one inherits what was found for its like.
_VARIED_IN_FULL = 200
# Varying a sample may take this much work, as a search for a crop that keeps its boxes does, only once.
_MOST_WORK = 15_000
_SAMPLES_PER_EVENT = 2000
# An event also shows that the run is alive, however slow the script's steps.
_SECONDS_PER_EVENT = 1.0
_MOST_EXAMPLES = 400

Variants = list[tuple[float, Attempt]]


class Example(NamedTuple):
    """A sample of some form, kept for trying in batches."""

    sample: int
    value: Any
    # The usual value of the same sample, if this one comes of an unusual draw.
    beside: Any = None
    by_chance: bool = False


class SampleLog:
    def __init__(self, loader: int, dataset: Any) -> None:
        self.loader = loader
        self.count = 0
        self.ids: dict[Hashable, int] = {}
        self.examples: dict[Any, Example] = {}
        self.draws_files = False
        self.replaced: set[int | str] = set()
        # For each sample, its kind; for each kind, the forms that it can take, and whether it can raise.
        self.kind_of: list[int] = []
        self.forms: list[list[Any]] = []
        self.sources: list[list[tuple[int, int | str]]] = []
        self.labels: list[int | None] = []
        # Exceptions that no batch of the first epoch need meet: a sample, and whether draws avoid it.
        self.errors: dict[Any, tuple[int, BaseException, bool]] = {}
        self._table = getattr(dataset, "_table", None)
        self._kinds: dict[Any, int] = {}
        self._unsent_kinds: list[str] = []
        self._sent = 0
        self._sent_at = time.monotonic()
        self._has_lineage = self._is_costly = False
        self._inherited: dict[Any, Variants] = {}
        self._swept: set[tuple[int, int]] = set()
        self._extras: set[Any] = set()

    def take(self, make: Callable[[Any], Any], key: Any, *, repeatable: bool = True) -> tuple[int, Attempt]:
        """Builds a sample, and returns its number with what it became this time."""
        attempt = Attempt(make, key, self._table)
        if repeatable and (state.unread or state.refused):
            self.replaced |= attempt.replaced_files()
        name = key if type(key) is int else _hashable(key)
        variants: Variants = []
        if attempt.draws and repeatable:
            attempt, variants = self._vary(make, key, attempt)
        known = self.ids.get(name)
        if known is not None and (attempt.error is None or None in self.forms[self.kind_of[known]]):
            return known, attempt
        sample = self._add(attempt, variants)
        self.ids.setdefault(name, sample)
        return sample, attempt

    def _vary(self, make: Callable[[Any], Any], key: Any, base: Attempt) -> tuple[Attempt, Variants]:
        def rerun(forced: Any) -> Attempt:
            return Attempt(make, key, self._table, forced)

        likeness = (base.ending, *[files.signature(source.file) for source in base.touched])
        if (self.count >= _VARIED_IN_FULL or _hashable(key) in self.ids) and likeness in self._inherited:
            return base, self._inherited[likeness]
        work, is_spent = state.work, self._is_costly and not self.draws_files
        variants, elsewhere = attempts.vary(rerun, base, 0 if is_spent else _MOST_WORK)
        if state.work - work >= _MOST_WORK:
            self._is_costly = True
            notes.assume("Samples are slow to build, so most are varied only with all draws at one extreme.")
        if not elsewhere:
            if all(variant.error is None for _, variant in variants):
                self._inherited[likeness] = variants
            return base, variants
        self.draws_files = True
        others = [attempt for _, attempt in elsewhere]
        for position in {position for position, _ in elsewhere if position < len(base.draws)}:
            draw = base.draws[position]
            if (
                not draw.continuous
                and base.error is None
                and (position, len(draw.options)) not in self._swept
            ):
                self._swept.add((position, len(draw.options)))
                others += [rerun([*base.results(position), option]) for option in draw.options]
        usual = self._usual_among([base, *others])
        for other in (base, *others):
            if other.ending != usual.ending:
                self._add_extra(other, usual)
        if usual is not base:
            return usual, []
        if all(other.ending == base.ending for other in others) and not variants:
            self._inherited[likeness] = []
        return base, variants

    def _usual_among(self, tried: list[Attempt]) -> Attempt:
        """A sample that picks its files at random is recorded with ordinary ones, so it is not blamed."""
        counts = collections.Counter(attempt.ending for attempt in tried)
        return max(
            tried,
            key=lambda one: (
                one.error is None,
                one.ending in self._kinds and self._kinds[one.ending] == 0,
                counts[one.ending],
            ),
        )

    def _add_extra(self, attempt: Attempt, usual: Attempt) -> None:
        """Records a choice of files that the draws could make, as a sample that no batch holds."""
        own = [field for field in attempt.sources if field not in usual.sources] or attempt.sources
        identity = (attempt.ending, *own)
        if identity not in self._extras:
            self._extras.add(identity)
            self._add(attempt, [], beside=usual)

    def _add(self, attempt: Attempt, variants: Variants, beside: Attempt | None = None) -> int:
        sample = self.count
        self.count += 1
        key = (attempt.ending, *[other.ending for _, other in variants]) if variants else attempt.ending
        kind = self._kinds.get(key)
        if kind is None:
            kind = self._kinds[key] = self._add_kind(sample, attempt, variants, beside)
        sources = attempt.sources
        if variants and attempt.error is None:
            raising = [field for _, other in variants if other.error for field in other.sources]
            sources = sources + [field for field in raising if all(field[1] != name for _, name in sources)]
        self.labels.append(views.label(attempt.value))
        self.kind_of.append(kind)
        self.sources.append(sources)
        unsent = self.count - self._sent
        if (
            unsent >= _SAMPLES_PER_EVENT
            or unsent % 16 == 0
            and time.monotonic() - self._sent_at > _SECONDS_PER_EVENT
        ):
            self.flush()
        return sample

    def _add_kind(self, sample: int, base: Attempt, variants: Variants, beside: Attempt | None) -> int:
        outcomes = [(1 - sum(chance for chance, _ in variants), base), *variants]
        endings, forms = [], []
        for chance, attempt in outcomes:
            how, detail = attempt.ending
            endings.append((chance, {how: dict(detail) if how == "raises" else detail}))
            forms.append(views.form(detail) if how == "value" else None if how == "raises" else how)
            by_chance = beside is not None or attempt is not base
            if attempt.error is not None:
                avoidable = beside is not None or any(other.error is None for _, other in outcomes)
                self.errors[attempt.ending] = (sample, attempt.error, avoidable)
            elif how == "value" and not attempt.guessed and len(self.examples) < _MOST_EXAMPLES:
                usual = (beside or base).value if by_chance else None
                self.examples.setdefault(
                    forms[-1], Example(sample, duplicate(attempt.value), duplicate(usual), by_chance)
                )
        if base.error is None and not self._has_lineage:
            self._has_lineage = True
            if not base.is_reseeded and not self.draws_files:
                lineage.note_pair_drawn_apart(base.value)
            core.emit("lineage", {"loader": self.loader, "calls": lineage.calls_behind_picture(base.value)})
        self.forms.append(list(dict.fromkeys(forms)))
        self._unsent_kinds.append(core.request("pack_kind", endings))
        return len(self.forms) - 1

    def forms_of(self, sample: int) -> list[Any]:
        """What a sample can become. None stands for an exception."""
        return self.forms[self.kind_of[sample]]

    def flush(self) -> None:
        if self._sent < self.count:
            new = slice(self._sent, self.count)
            samples = list(zip(self.kind_of[new], self.labels[new], self.sources[new], strict=True))
            core.emit("samples", {"loader": self.loader, "kinds": self._unsent_kinds, "samples": samples})
            self._sent, self._sent_at, self._unsent_kinds = self.count, time.monotonic(), []


def _hashable(key: Any) -> Hashable:
    """A sampler may give lists, or scalars of NumPy or torch."""
    if isinstance(key, list | tuple):
        return tuple(map(_hashable, key))
    if hasattr(type(key), "__index__") and not getattr(key, "shape", ()):
        return int(key)
    return key if isinstance(key, Hashable) else id(key)


def duplicate(value: Any) -> Any:
    """A copy for a collate function to change as it likes."""
    try:
        return copy.deepcopy(value)
    except failures.FAILURES:
        return value


def classes_of(dataset: Any) -> list[str]:
    while "classes" not in getattr(dataset, "__dict__", {"classes": None}) and "dataset" in vars(dataset):
        dataset = dataset.dataset
    classes = getattr(dataset, "__dict__", {}).get("classes")
    return [str(name) for name in classes] if isinstance(classes, list | tuple) else []
