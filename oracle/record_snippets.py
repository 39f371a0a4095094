"""Records what the real libraries make of tests/snippets/AREA.py, for the areas given or for all."""

import runpy
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1] / "tests"


def main() -> None:
    sys.dont_write_bytecode = True
    run_area = runpy.run_path(str(TESTS / "snippets/_harness.py"))["run_area"]
    for area in sys.argv[1:] or sorted(path.stem for path in TESTS.glob("snippets/[!_]*.py")):
        recording = run_area(area)
        (TESTS / f"recordings/snippets/{area}.json").write_text(recording)
        print(f"{area}: {len(recording.splitlines()) - 2} snippets")


if __name__ == "__main__":
    main()
