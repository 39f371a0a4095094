"""Small folders written from a line of text, and what a real loader makes of each."""

import io
import json
import os
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

RECORDINGS = Path(__file__).resolve().parents[1] / "tests/recordings"
ROOT = "data"

# A folder is its paths, in stored order, with the text of those that are no pictures. A path that
# ends in a slash is an empty folder; one that goes through a .tar is a member of it.
Files = dict[str, str | None]


def files(paths: str, **texts: str) -> Files:
    """`path=key` gives a file the text of that keyword argument."""
    entries = (entry.partition("=") for entry in paths.split())
    return {path: texts.get(key, key) if key else None for path, _, key in entries}


def picture() -> bytes:
    stream = io.BytesIO()
    Image.new("RGB", (16, 12)).save(stream, "PNG")
    return stream.getvalue()


def write(folder: Files) -> None:
    for path, text in folder.items():
        content = picture() if text is None else text.encode()
        shard, is_member, member = path.partition(".tar/")
        os.makedirs(os.path.dirname(f"{ROOT}/{shard}"), exist_ok=True)
        if is_member:
            with tarfile.open(f"{ROOT}/{shard}.tar", "a") as archive:
                info = tarfile.TarInfo(member)
                info.size = len(content)
                archive.addfile(info, io.BytesIO(content))
        elif not path.endswith("/"):
            Path(ROOT, path).write_bytes(content)


def record(folder: Files, load: Callable[[], Any]) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        write(folder)
        try:
            return {"files": folder, "gives": load()}
        except Exception as error:
            # WebDataset adds the open stream to an exception's arguments.
            message = error.args[0] if len(error.args) > 1 and isinstance(error.args[0], str) else str(error)
            return {"files": folder, "raises": [type(error).__name__, message.replace(f"{scratch}/", "")]}
        finally:
            os.chdir(RECORDINGS)


def save(name: str, recording: dict[str, Any]) -> None:
    """As JSON with a line for each case of each group."""
    groups = (
        f"{json.dumps(group)}:{{\n"
        + ",\n".join(f"{json.dumps(title)}:{json.dumps(case)}" for title, case in cases.items())
        for group, cases in recording.items()
    )
    (RECORDINGS / f"{name}.json").write_text("{" + "\n},\n".join(groups) + "\n}}\n")
