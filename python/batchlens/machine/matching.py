"""Matches a path from another machine to the audited folder, by making a link where the path leads nowhere."""

from __future__ import annotations

import functools
import os
import posix
import re
import stat

from ..bridge import files, notes

_OUTPUT = re.compile(
    r"out(put)?s?\b|outputs?_|logs?\b|logs?_|ckpt|checkpoint|save|result|\bruns?\b|models?\b|weight|cache|\bte?mp\b"
    r"|wandb|snapshot|\bexp|pretrain|resume|working|sample|generated|predict|config|tensorboard"
)
_DATA = re.compile(r"data|train|image|img|input|photo|picture|frame")
_PICTURE = re.compile(r"\.(jpe?g|png|bmp|gif|tiff?|webp|p[pgb]m)$", re.IGNORECASE)
_SYSTEM = ("/lib/", "/proc/", "/sys/", "/dev/", "/etc/", "/usr/", notes.OUR_ROOT)
_DEEPEST_FOLDER = 3

# Whether any path has been matched, and whether the script has found the dataset by any path at all.
matched = False
reached = False


def _exists(path: str) -> bool:
    try:
        posix.stat(path)
    except OSError:
        return False
    return True


@functools.cache
def _folders() -> dict[str, list[str]]:
    """The dataset's upper folders by their own names, shallowest first."""
    parents = {path.rpartition("/")[0] for path in files.catalogue().paths}
    every = {"/".join(parent.split("/")[:depth]) for parent in parents for depth in range(1, _DEEPEST_FOLDER + 1)}
    by_name: dict[str, list[str]] = {}
    for folder in sorted(every - {""}, key=lambda folder: (folder.count("/"), folder)):
        by_name.setdefault(folder.rpartition("/")[2], []).append(folder)
    return by_name


def _by_names(parts: list[str]) -> tuple[int, str] | None:
    """How many leading parts stand for which place in the dataset, if the names themselves show it."""
    root = files.catalogue().root
    # A sample that is missing must not keep its folder from being found.
    for tail in (parts, parts[:-1]) if _PICTURE.search(parts[-1]) else (parts,):
        for count in range(len(tail)):
            rest = "/".join(tail[count + 1 :])
            deeper = [f"{root}/{folder}" for folder in _folders().get(tail[count], ())]
            if _exists(f"{root}/{'/'.join(tail[count:])}"):
                return count, root
            if tail[count] == os.path.basename(root) and _exists(f"{root}/{rest}"):
                return count + 1, root
            fitting = [folder for folder in deeper if _exists(f"{folder}/{rest}")]
            if len(fitting) == 1 or fitting and "train" in fitting[0]:
                return count, os.path.dirname(fitting[0])
    return None


def _by_role(parts: list[str], written: str, *, listing: bool) -> tuple[int, str] | None:
    """With no name to go by, the first folder that the script reads data from is the audited one."""
    count = len(parts) - bool(_PICTURE.search(parts[-1]))
    if reached or count == 0 or re.search(r"\.[a-zA-Z]\w{1,10}$", parts[count - 1]):
        return None
    if not listing and count == len(parts) and not _DATA.search(written.lower()):
        return None
    return None if _OUTPUT.search(parts[count - 1].lower()) else (count, files.catalogue().root)


def link(path: str, target: str, written: str) -> None:
    global matched, reached
    matched = reached = True
    parts = path.split("/")
    for count in range(2, len(parts)):
        if not _exists(parent := "/".join(parts[:count])):
            posix.mkdir(parent)
    posix.symlink(target, path)
    catalogue = files.catalogue()
    catalogue.folders.clear()
    inside = target.removeprefix(catalogue.root).strip("/")
    place = f"{inside} in the audited folder" if inside else "the audited folder"
    notes.assume(f"The script's path {written} is taken to be {place}.")


def match(written: str, *, listing: bool, names_only: bool) -> bool:
    """Called when a path leads nowhere. Returns whether it now leads somewhere new."""
    path = os.path.abspath(written)
    parts = path.split("/")[1:]
    present = next((count for count in range(len(parts)) if not _exists("/" + "/".join(parts[: count + 1]))), None)
    if present is None or path.startswith(_SYSTEM):
        return False
    parent = "/" + "/".join(parts[:present])
    if not stat.S_ISDIR(posix.stat(parent).st_mode) or files.catalogue().relative(f"{parent}/") is not None:
        return False
    found = _by_names(parts[present:])
    if found and found[0] and _OUTPUT.search(parts[present + found[0] - 1].lower()) and not _DATA.search(parts[present + found[0] - 1].lower()):
        return False
    if found is None and not names_only:
        found = _by_role(parts[present:], written, listing=listing)
    if found is None:
        return False
    count, target = found
    if count == 0:
        count, target = 1, f"{target}/{parts[present]}"
    start = "/" + "/".join(parts[: present + count])
    is_relative = not written.startswith("/")
    link(start, target, os.path.relpath(start) if is_relative else start)
    return True
