"""Forwards an operation to the core, once for each distinct set of arguments."""

import collections
import functools
from typing import Any, NamedTuple

from . import core, draws, errors, notes, replay, results
from .results import Made, Outcome
from .run_state import state
from .unknowns import Unknown, gap_here, number, unchecked
from .values import FROM_MODEL, Info, Node, Origin, Tracked, UnknownArgumentError, freeze, sources_of

_MOST_REMEMBERED = 200_000
_NUMPY_REFUSES = "Can't call numpy() on Tensor that requires grad. Use tensor.detach().numpy() instead."
_COMPUTED, _REQUIRES_GRAD = FROM_MODEL
_new = object.__new__
_answers: dict[Any, list[Outcome]] = {}


class Role(NamedTuple):
    """What an operation means for its values, as `src/run/script/roles.rs` declares it."""

    is_layer: bool
    takes_data: bool
    detaches: bool
    leaves_torch: bool
    joins: bool
    moves_at_random: bool
    saves_result: bool


@functools.cache
def role(name: str) -> Role:
    return Role(**core.request("role", name))


def _answer(request: Any) -> list[Outcome]:
    outcomes = _answers.get(request)
    if outcomes is None:
        if len(_answers) >= _MOST_REMEMBERED:
            _answers.clear()
        outcomes = _answers[request] = results.parse(core.request("call", request), request)
    return outcomes


def _request(name: str, args: tuple[Any, ...], kwargs: dict[str, Any], inputs: list[Node]) -> Any:
    frozen = tuple([freeze(argument, inputs) for argument in args])
    named = tuple([(key, freeze(value, inputs)) for key, value in kwargs.items()]) if kwargs else ()
    return (name, frozen, named)


def call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """What the real operation would return or raise."""
    inputs: list[Node] = []
    state.work += 1
    try:
        request = _request(name, args, kwargs, inputs)
    except UnknownArgumentError as argument:
        return _unchecked(name, argument.value, args, kwargs)
    return _settle(_answer(request), request, tuple(inputs), args)


def _unchecked(name: str, culprit: Unknown, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Unknown:
    """An operation with an unknown argument checks nothing about the others."""
    gap = culprit._gap
    gap.receives(*args, *kwargs.values())
    # Whatever goes into a layer or a loss is data, wherever it came from.
    if args and args[0] is culprit and role(name).takes_data and not state.importing:
        if gap.is_number:
            notes.assume("Layers and losses take values whose shapes depend on the model's own numbers.")
        else:
            gap.report(matters=True)
    return Unknown(gap)


def _origin(operation: Role, inputs: tuple[Node, ...]) -> Any:
    origin: Any = _COMPUTED if operation.is_layer else None
    for node in inputs:
        other = node[1]
        if (
            other is _REQUIRES_GRAD
            and state.grad_enabled
            and "float" in node[0].dtype
            and not operation.detaches
        ):
            if operation.leaves_torch:
                raise errors.blame(RuntimeError(_NUMPY_REFUSES), [])
            return _REQUIRES_GRAD
        if other is _COMPUTED or other is _REQUIRES_GRAD:
            origin = _COMPUTED
        elif other is not None and other is not origin and origin is not _COMPUTED:
            origin = other if origin is None else Origin.SEVERAL_FILES
    return origin


def draw(outcomes: list[Outcome]) -> Outcome:
    if len(outcomes) == 1:
        return outcomes[0]
    return outcomes[draws.pick(len(outcomes), [outcome.chance for outcome in outcomes])]


def _odd_ones(name: str, inputs: tuple[Node, ...]) -> list[Node] | None:
    """Of many arrays that could not be joined, those whose shape is not the most common."""
    if len(inputs) < 3 or not role(name).joins:
        return None
    [(usual, _)] = collections.Counter(node[0].shape for node in inputs).most_common(1)
    return [node for node in inputs if node[0].shape != usual]


def _holds_none(frozen: Any) -> bool:
    return frozen is None or type(frozen) is tuple and frozen[:1] != ("s",) and any(map(_holds_none, frozen))


def _settle(outcomes: list[Outcome], request: Any, inputs: tuple[Node, ...], args: tuple[Any, ...]) -> Any:
    _, kind, payload = draw(outcomes)
    operation = role(request[0])
    origin = _origin(operation, inputs)
    is_computed = origin is _COMPUTED or origin is _REQUIRES_GRAD
    is_loss = is_computed and operation.is_layer
    replayed = (
        kind == "needs-contents"
        and (is_loss or not is_computed)
        and replay.is_possible(inputs, is_loss=is_loss)
    )
    unlucky = None
    if replayed:
        outcomes = results.parse(replay.evaluate(request, inputs), request)
        # A training step cannot be run again with another draw, so it gets the worst one.
        if len(outcomes) > 1 and not draws.in_sample():
            unlucky = next((outcome for outcome in outcomes if outcome.kind == "raises"), None)
        _, kind, payload = unlucky or draw(outcomes)
    if kind == "value":
        return results.build(payload, origin, () if origin is None or is_computed else inputs)
    if kind == "raises":
        guilty = replay.culprits(request, inputs) if replayed else _odd_ones(request[0], inputs)
        files = sources_of(*(guilty or inputs))
        if state.unread and state.draw_log is not None and _holds_none(request[1]):
            # It is the file that a loader gave None for, and not its sound partner, that is at fault.
            files = list(state.unread)
        why = errors.Blame(payload["cause"], files, exact=replayed, by_chance=unlucky is not None)
        raise errors.build(payload["kind"], payload["message"], why)
    if kind == "unknown":
        return unchecked(payload, *args)
    if not replayed and not state.data_depth:
        return Unknown(number()._gap)
    gap = gap_here(f"the numbers that reach {request[0]}")
    if is_loss:
        gap.report(matters=True, files=[source.ref for source in sources_of(*inputs)])
    return Unknown(gap)


class Op:
    """A call with every argument fixed but the first, which makes a repeat several times cheaper."""

    __slots__ = ("_args", "_keeps_origin", "_kwargs", "_made", "_name")

    def __init__(self, name: str, /, *args: Any, **kwargs: Any) -> None:
        self._name, self._args, self._kwargs = name, args, kwargs
        self._keeps_origin = not role(name).is_layer
        self._made: dict[Info, Made] = {}

    def __call__(self, value: Any) -> Any:
        if not isinstance(value, Tracked) or value._lost is not None:
            return call(self._name, value, *self._args, **self._kwargs)
        made = self._made.get(value._info)
        if made is None:
            return self._first_call(value)
        node = value._node
        if node[1] is _REQUIRES_GRAD:
            return self._first_call(value)
        result = _new(made.cls)
        result._info = info = made.info
        result._node = (info, node[1], made, (node,)) if self._keeps_origin else (info, _COMPUTED, made, ())
        return result

    def _first_call(self, value: Tracked) -> Any:
        inputs: list[Node] = []
        try:
            request = _request(self._name, (value, *self._args), self._kwargs, inputs)
        except UnknownArgumentError as argument:
            return _unchecked(self._name, argument.value, (value, *self._args), self._kwargs)
        outcomes = _answer(request)
        has_plain_lineage = len(inputs) == 1 or not self._keeps_origin
        if has_plain_lineage and len(outcomes) == 1 and type(outcomes[0].payload) is Made:
            self._made[value._info] = outcomes[0].payload
        return _settle(outcomes, request, tuple(inputs), (value,))

    def __deepcopy__(self, memo: object) -> Op:
        return self


def contents(value: Tracked) -> list[Any] | None:
    """Every element in row-major order, or None when they cannot be known."""
    info = value._info
    if value._lost is not None:
        return None
    request = ("contents", (info.wire,), ())
    if info.has_data:
        outcome = _answer(request)[0]
    elif replay.is_possible((value._node,)):
        outcome = results.parse(replay.evaluate(request, (value._node,)), request)[0]
    else:
        return None
    return results.build(outcome.payload, None, ()) if outcome.kind == "value" else None
