"""What a stand-in needs: values that live in the Rust core, files, errors, draws and unknowns."""

from . import draws, names
from .calls import Op, call, contents
from .errors import blame, raises
from .files import Source, adopt, load, note_table, source, write_placeholder
from .hazards import hazard
from .modules import Version, fallback
from .notes import assume
from .removals import removed, removed_keyword
from .run_state import state
from .unknowns import Unknown, number, unchecked, unknown
from .values import DType, Fields, Info, Tracked, stands_for, update
