"""Values that we do not model. They go wherever Python allows a value, and remember their cause."""

import abc
import opcode
import sys
from collections.abc import Callable, Iterable, Iterator
from types import FrameType, FunctionType
from typing import Any

from . import branches, core, flow, notes
from .run_state import Guess, state

_UNPACK, _UNPACK_STARRED = opcode.opmap["UNPACK_SEQUENCE"], opcode.opmap["UNPACK_EX"]
_MERGES = (opcode.opmap["DICT_MERGE"], opcode.opmap["DICT_UPDATE"])

# How an Unknown prints. An exception whose message holds this is not the script's fault.
UNKNOWN_TEXT = "<unknown>"


class Gap:
    """One thing that is not modelled, at one line of the script."""

    __slots__ = ("files", "is_number", "is_sink", "listed", "matters", "place", "what")

    def __init__(self, what: str, place: notes.Place | None, *, is_number: bool = False) -> None:
        self.what = what
        self.place = place
        # It stands for numbers that only training gives, and not for code that was left out.
        self.is_number = is_number
        self.listed = self.matters = self.is_sink = False
        self.files: set[int | str] = set()

    def report(self, *, matters: bool = False, files: Iterable[int | str] = ()) -> None:
        """Lists the gap. One that matters makes the verdict unknown."""
        new = [file for file in files if file not in self.files]
        if self.listed and not new and (self.matters or not matters):
            return
        self.listed = True
        self.matters |= matters
        self.files.update(new)
        self.place = self.place or notes.user_place()
        line = notes.code_line(self.place)
        core.emit("unmodelled", {"what": self.what, "line": line, "matters": self.matters, "files": new})

    def receives(self, *values: object) -> None:
        """Notes that values go into this gap, or meet it in one operation."""
        gap = state.blank_grid if self.is_number else self
        if gap and not (gap.matters or state.importing) and flow.carries_data(*values):
            gap.report(matters=True, files=[source.ref for source in state.touched if state.draw_log])

    def guessed(self, choice: str, *, is_for_show: bool = False) -> None:
        """Notes that Python needed a real value where there is only this gap."""
        if state.importing:
            return
        frame = notes.user_frame()
        if state.data_depth:
            state.data_guesses += 1
            self.report(matters=True, files=[source.ref for source in state.touched])
        if frame is None or (place := (frame.f_code.co_filename, frame.f_lineno)) in state.guesses:
            return
        is_open = choice and not self.is_number and not self.is_sink
        scope = {**frame.f_globals, **frame.f_locals} if is_open else None
        state.guesses[place] = Guess(frame.f_code, self, scope, is_for_show)
        if choice and not state.data_depth and (line := notes.code_line(place)):
            notes.assume_here(f"`{line['text']}` depends on a value that is not known; {choice}.")


_gaps: dict[tuple[str, notes.Place | None], Gap] = {}


def gap_at(what: str, place: notes.Place | None) -> Gap:
    if (what, place) not in _gaps:
        _gaps[what, place] = Gap(what, place)
    return _gaps[what, place]


def gap_here(what: str) -> Gap:
    return gap_at(what, None if state.importing else notes.user_place())


def _next_instruction(frame: FrameType) -> tuple[int, int]:
    code = frame.f_code.co_code
    return code[frame.f_lasti], code[frame.f_lasti + 1]


class Unknown:
    """Anything done with it gives another Unknown. Where Python insists on a real value, it guesses."""

    def __init__(self, gap: Gap, *, kind: str | None = None, truth: bool = True) -> None:
        self._gap = gap
        # "int", "float" or "bool" for a number whose type is known, and so can be collated.
        self._kind = kind
        self._truth = truth

    def _derived(self, *_args: object, **_kwargs: object) -> Any:
        return Unknown(self._gap)

    def _computed(self, *others: object) -> Any:
        self._gap.receives(*others)
        plain = self._kind and all(type(other) in (int, float) for other in others)
        whole = self._kind != "float" and all(type(other) is int for other in others)
        return Unknown(self._gap, kind=("int" if whole else "float") if plain else None)

    def __truediv__(self, other: object) -> Any:
        return self._computed(other, 1.0)

    def __getattr__(self, name: str) -> Any:
        if name in ("__name__", "__qualname__"):
            return self._gap.what
        if name == "__version__":
            return Unknown(self._gap)
        if name.startswith("__") or name in ("_gap", "_as_value", "_fields", "_info", "_node"):
            raise AttributeError(name)
        return Unknown(self._gap)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        if state.importing and len(args) == 1 and isinstance(args[0], FunctionType | type):
            # A decorator in a real package.
            return args[0]
        if not self._gap.is_sink:
            self._gap.receives(*args, *kwargs.values())
            for argument in (*args, *kwargs.values()):
                if hasattr(type(argument), "_handed_to"):
                    argument._handed_to = self._gap  # type: ignore[attr-defined]
        return Unknown(self._gap)

    def _is_data(self) -> bool:
        return False

    def keys(self) -> Any:
        # `**unknown` needs real strings.
        return [] if _next_instruction(sys._getframe(1))[0] in _MERGES else Unknown(self._gap)

    def __iter__(self) -> Iterator[Any]:
        operation, argument = _next_instruction(sys._getframe(1))
        if operation not in (_UNPACK, _UNPACK_STARRED):
            self._guess_size()
        count = {_UNPACK: argument, _UNPACK_STARRED: (argument & 0xFF) + 2}.get(operation, 1)
        return iter([Unknown(self._gap) for _ in range(count)])

    def __bool__(self) -> bool:
        passing = None if state.data_depth else branches.truth_that_passes()
        return self._decide(self._truth) if passing is None else passing

    def _decide(self, truth: bool) -> bool:
        self._gap.guessed("one side is taken")
        return truth

    def __index__(self) -> int:
        self._gap.guessed("")
        if not (self._gap.is_number or self._gap.is_sink or state.importing):
            state.guessed_size = self._gap
        return 1

    __len__ = _guess_size = __index__

    def __float__(self) -> float:
        self._gap.guessed("", is_for_show=True)
        return 1.0

    def __contains__(self, item: object) -> bool:
        return self._decide(True)

    def __fspath__(self) -> str:
        self._gap.guessed("")
        return UNKNOWN_TEXT

    def __eq__(self, other: object) -> Any:
        return Unknown(self._gap, kind="bool", truth=False)

    def _compared(self, other: object) -> Any:
        return Unknown(self._gap, kind="bool")

    def __hash__(self) -> int:
        # As a key it equals no other, though the real one may.
        if state.data_depth and notes.is_users(sys._getframe(1).f_code.co_filename):
            self._gap.guessed("")
        return object.__hash__(self)

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, Unknown | UnknownBase) and instance._gap.what == self._gap.what

    def __subclasscheck__(self, subclass: type) -> bool:
        return False

    def __mro_entries__(self, bases: tuple[object, ...]) -> tuple[type, ...]:
        return (type("Unknown", (UnknownBase,), {"_gap": self._gap}),)

    def __deepcopy__(self, memo: object) -> Unknown:
        return self


def _define(method: Callable[..., Any], names: str) -> None:
    for name in names.split():
        setattr(Unknown, f"__{name}__", method)


_define(Unknown._derived, "getitem enter next matmul rmatmul divmod rdivmod reversed")
_define(lambda *_: None, "exit setitem delitem")
_define(lambda *_: UNKNOWN_TEXT, "repr format")
_define(Unknown._compared, "ne lt le gt ge")
_define(Unknown.__truediv__, "rtruediv")
_define(Unknown._computed, "neg pos abs invert round floor ceil trunc")
for _operator in ("add", "sub", "mul", "floordiv", "mod", "pow", "and", "or", "xor", "lshift", "rshift"):
    _define(Unknown._computed, f"{_operator} r{_operator}")


# The names of Unknown, and of the classes that derive from one.
heirs = {Unknown.__name__}


class _InheritsUnknown(abc.ABCMeta):
    _gap: Gap

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return Unknown(cls._gap)


class UnknownBase(metaclass=_InheritsUnknown):
    """Takes the place of an Unknown among a class's bases: what the class does not define is Unknown."""

    _gap: Gap

    def __init__(self, *args: object, **kwargs: object) -> None:
        Unknown(self._gap)(*args, **kwargs)

    def __init_subclass__(cls, **_kwargs: object) -> None:
        heirs.add(cls.__name__)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or name in ("_as_value", "_fields"):
            raise AttributeError(name)
        return Unknown(self._gap)

    def __call__(self, *args: object, **kwargs: object) -> Any:
        return self.forward(*args, **kwargs)


def unknown(what: str, *inputs: object, is_sink: bool = False) -> Any:
    """An Unknown that is listed in the report as `what`, with its line. It was made from `inputs`."""
    gap = gap_here(what)
    gap.is_sink = is_sink
    if not state.importing:
        gap.report()
        gap.receives(*inputs)
    return Unknown(gap)


def unchecked(what: str, *inputs: object) -> Any:
    """An Unknown that matters whatever it was made from, as the real call may refuse its arguments."""
    result = unknown(what, *inputs)
    if not state.importing:
        result._gap.report(matters=True)
    return result


_NUMBER = Gap("a number that only the real run can compute", None, is_number=True)


def number(kind: str = "float") -> Any:
    """A number without contents, such as a loss. It is listed only if it decides something in data code."""
    gap = gap_here(_NUMBER.what) if state.data_depth else _NUMBER
    gap.is_number = True
    return Unknown(gap, kind=kind)
