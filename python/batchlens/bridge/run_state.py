"""All that one dry run knows as it goes, from which blame is decided. An interpreter makes one run."""

import ast
import contextlib
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

# A file name as Python knows it, and a line number.
Place = tuple[str, int]


class Side(NamedTuple):
    """One side of an `if`."""

    first_line: int
    statements: list[ast.AST]


class Guess(NamedTuple):
    """Python needed a real value in `function`, where there was only `gap`."""

    function: CodeType
    gap: Any
    # The variables, if a branch was chosen for a value that the real run could have told us.
    scope: dict[str, Any] | None = None
    # Only a float was needed, as to print it, which leaves no mark on later lines.
    is_for_show: bool = False


class Code:
    """What was seen in the user's files as they were compiled."""

    def __init__(self) -> None:
        # The last line of each `if`, `for` and `while`, by each line of its header.
        self.block_ends: dict[Place, int] = {}
        # The sides of each `if` that do not simply raise or exit, likewise.
        self.sides: dict[Place, list[Side]] = {}
        # The lines of each `try` block that has a handler which does not raise again or exit.
        self.guarded_lines: set[Place] = set()
        # And of each whose handler imports something else, which we may well model.
        self.lines_with_fallback: set[Place] = set()
        # The names of the functions and classes, and of those with a decorator.
        self.defined: set[str] = set()
        self.decorated: set[str] = set()
        # Files whose undefined names may be our doing: notebooks, and those that import `*`.
        self.lenient_files: set[str] = set()


class Machine:
    """The computer that the script sees, and what it has done there."""

    def __init__(self) -> None:
        self.dataset_root = self.project_root = ""
        # The folders of the user's own packages.
        self.site_packages: list[str] = []
        self.gpus = 1
        # The process that is running, and whether `mp.spawn` has started several.
        self.rank, self.has_spawned = 0, False
        # Whether the project and the dataset are real folders.
        self.is_on_disk = False
        # Whether a file that the project lacks is really missing.
        self.project_is_whole = False
        # Whether the script has found the dataset, by any path at all.
        self.dataset_is_reached = False
        # The place that each matched path leads to.
        self.links: dict[str, str] = {}
        # Folders that the script was told exist, by a match for which no link was made.
        self.promised_folders: set[str] = set()
        self.made_folders: set[str] = set()


class RunState:
    def __init__(self) -> None:
        self.code, self.machine = Code(), Machine()
        self.seconds_allowed = 30.0
        # Counts operations. It stands for time in the limits, so that two runs of a script agree.
        self.work = 0
        self.loads = self.replays_for_show = 0
        # How many real packages are being imported. What they lack then is not the user's concern.
        self.importing = 0
        # Whether results of trained weights require grad, and whether some result's need of it has been lost.
        self.grad_enabled, self.grad_is_uncertain = True, False

        # The Datasets that the script has built, and a `Loader` for each DataLoader.
        self.datasets: list[Any] = []
        self.loaders: list[Any] = []
        self.latest_iterator: Any = None
        # What `get_worker_info` gives: set while a sample or a batch is made in a worker.
        self.worker: Any = None
        # The `loader`, `rank` and `at` of the batch that is being made or used. Empty between epochs.
        self.batch_in_hand: dict[str, object] = {}
        # Whether it is one that the real epoch would not have.
        self.batch_is_extra = False
        # Whether any loader has given a batch. From then on any tensor may hold its labels.
        self.has_batches = False

        # How many pieces of data code are running: whatever builds a listing, a sample or a batch.
        self.data_depth = 0
        # The `DrawLog` of the sample being built, and the `Source` of each file that it has asked for.
        self.draw_log: Any = None
        self.touched: list[Any] = []
        # Those for which a loader gave None, as OpenCV does. Outside a sample, only the latest load counts.
        self.unread: list[Any] = []
        # And those for which a loader raised.
        self.refused: list[Any] = []
        # While this is set, a file that fails to load is noted here and the last sound one takes its place.
        self.substituted: dict[int, BaseException] | None = None
        # The table whose cells were read last, and the numbers of all files that were read as tables.
        self.table: Any = None
        self.tables: set[int] = set()

        self.guesses: dict[Place, Guess] = {}
        # Set to its gap once a size has been made up, after which shapes outside data code may be wrong.
        self.guessed_size: Any = None
        # Set to its gap once a grid is left without numbers. An unknown number may then be our doing.
        self.blank_grid: Any = None
        # Counts guesses in data code, so that a sample can tell whether it made one.
        self.data_guesses = 0
        # Counts unseeded draws outside samples, after which a listing's order is not known.
        self.unseeded_draws = 0
        # Whether a folder was listed in an order that the real machine need not share.
        self.unordered_listing = False
        # Set once a loop or a step is cut short, after which the script's own bookkeeping may not add up.
        self.cut_short = False
        # Exceptions that end the real run. The dry run goes on past them, to reach the later loaders.
        self.fatal_errors: list[BaseException] = []

    @contextlib.contextmanager
    def data_code(self) -> Iterator[None]:
        self.data_depth += 1
        try:
            yield
        finally:
            self.data_depth -= 1

    def is_under_guess(self, place: Place) -> bool:
        """Whether a line lies in a block that was entered by a guess."""
        branches = (at for at, guess in self.guesses.items() if guess.scope is not None)
        return any(
            at[0] == place[0] and at[1] < place[1] <= self.code.block_ends.get(at, 0) for at in branches
        )


state = RunState()
