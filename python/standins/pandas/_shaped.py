"""What an Index, a Series and a DataFrame do alike."""

import math
from typing import Any, ClassVar

from batchlens import bridge
from batchlens.modelled import modelled_methods

from ._column import Column, DType


@modelled_methods
class Shaped:
    ndim: int
    # The file that the cells came from, which a bad cell blames.
    _source: Any = None
    # Series and DataFrame, which make each other. Each puts itself here.
    _series_class: ClassVar[Any]
    _frame_class: ClassVar[Any]

    def __len__(self) -> int:
        raise NotImplementedError

    @property
    def values(self) -> Any:
        raise NotImplementedError

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self),)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def empty(self) -> bool:
        return self.size == 0

    def to_numpy(self, dtype: Any = None, copy: Any = False) -> Any:
        return self.values.copy() if dtype is None else self.values.astype(dtype)

    __array__ = to_numpy

    def _as_value(self) -> Any:
        return self.values

    def _note_read(self) -> None:
        if self._source is not None:
            bridge.note_table(self._source)

    def _lacking(self, owner: str, name: str, labels: Any) -> Any:
        """A name that only the real class has is unknown. Any other may be a label that is misread."""
        if name[0] != "_" and bridge.names.class_has("pandas", owner, name):
            return bridge.unknown(f"pandas.{owner}.{name}")
        error = AttributeError(f"'{owner}' object has no attribute '{name}'")
        raise error if name[0] == "_" else labels._blamed(error, name)


@modelled_methods
class OneColumn(Shaped):
    ndim = 1
    _column: Column

    @property
    def values(self) -> Any:
        self._note_read()
        return self._column.array()

    @property
    def dtype(self) -> DType:
        return DType(self._column.dtype)

    @property
    def is_unique(self) -> bool:
        return len(set(self._column.cells)) == len(self)

    def tolist(self) -> list[Any]:
        self._note_read()
        return list(self._column.cells)

    array, dtypes, to_list = values, dtype, tolist
