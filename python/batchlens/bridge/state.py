"""What the run is in the middle of. The runner writes it, and the bridge reads and adds to it."""

from __future__ import annotations

from types import CodeType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .draws import Tape
    from .files import Source
    from .unknowns import Gap

# How many pieces of data code are running: whatever builds a listing, a sample or a batch.
data_depth = 0
# The draws of the sample being built.
tape: Tape | None = None
# The files that the sample being built has asked for, in order.
touched: list[Source] = []
# Those of them for which a loader gave None, as OpenCV does in place of raising.
# Outside a sample, only the latest load counts.
unread: list[Source] = []
# And those for which a loader raised.
refused: list[Source] = []
# The table whose cells were read last.
table: Source | None = None
# The numbers of all the files that have been read as tables.
tables: set[int] = set()
# Each line where an unknown value had to be guessed, with its function and what was unknown.
guesses: dict[tuple[str, int], tuple[CodeType, Gap]] = {}
# Those of them where only a float was needed, as to print it, which leaves no mark on later lines.
formatted: set[tuple[str, int]] = set()
# Set once a size or an index has been made up, after which shapes outside data code may be wrong.
guessed_size: Gap | None = None
# Counts guesses in data code, so that a sample can tell whether it made one.
data_guesses = 0
# Counts unseeded draws outside samples, after which a listing's order is not known.
unseeded_draws = 0
# Whether a folder was listed in an order that the real machine need not share.
unordered_listing = False
