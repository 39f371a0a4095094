"""Records what five real loaders do with randomly spoiled datasets, for tests/datasets/spoiled.test.js.

Usage: record_spoiled.py [SEED OUT_FILE]. With another seed it measures: name that file in BATCHLENS_SPOILED.
"""

import base64
import contextlib
import gzip
import io
import json
import sys
import tempfile
import warnings
from pathlib import Path
from random import Random
from typing import Any

from folders import RECORDINGS
from spoiled.damage import Files
from spoiled.loaders import LOADERS
from spoiled.makers import MAKERS

EACH = 100


def outcome(layout: str, files: Files) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "pets")
        for path, data in files.items():
            (root / path.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            if not path.endswith("/"):
                (root / path).write_bytes(data)
        try:
            with contextlib.chdir(root), contextlib.redirect_stdout(io.StringIO()):
                return {"samples": LOADERS[layout]()}
        except Exception as error:
            message = str(error.args[0] if len(error.args) > 1 else error).replace(f"{root}/", "")
            return {
                "raises": type(error).__name__,
                "message": message.partition("\n")[0][:160].replace(scratch, ""),
            }


def main(seed: str = "0", out: str = str(RECORDINGS / "spoiled.json.gz")) -> None:
    warnings.simplefilter("ignore")
    contents: dict[bytes, int] = {}
    cases = []
    for layout, make in MAKERS.items():
        for number in range(EACH):
            files = make(Random(f"{seed} {layout} {number}"))
            listed = {path: contents.setdefault(data, len(contents)) for path, data in files.items()}
            cases.append(
                {"name": f"{layout} {number}", "layout": layout, "files": listed, **outcome(layout, files)}
            )
    recording = {"cases": cases, "contents": [base64.b64encode(data).decode() for data in contents]}
    Path(out).write_bytes(gzip.compress(json.dumps(recording).encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])
