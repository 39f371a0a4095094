"""The one door to the Rust core. Requests and events are JSON; see `src/run/script`."""

import json
from collections.abc import Callable
from typing import Any

_request: Callable[[str], str]
_scan: Callable[[bytes, str], str]
_emit: Callable[[str], None]
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_decode = json.JSONDecoder().decode


class CoreError(Exception):
    """The core could not answer, which is our fault and never the script's."""


def connect(host: Any) -> None:
    """Comes after the imports, which under Node are made by the build and kept as a snapshot of memory."""
    global _request, _scan, _emit
    _request, _scan, _emit = host.request, host.scan, host.emit


def request(kind: str, body: object) -> Any:
    answer = _decode(_request(_encode({kind: body})))
    if "Err" in answer:
        raise CoreError(answer["Err"])
    return answer["Ok"]


def scan(data: bytes, name: str) -> list[int]:
    """The files that hold these bytes. Bytes from outside the dataset become a new file."""
    files: list[int] = _decode(_scan(data, name))
    return files


def emit(kind: str, body: object) -> None:
    """Sends an event out of the worker at once, so that it survives the worker's end."""
    _emit(_encode({kind: body}))
