"""Files of a model's folder. The Hub is out of reach."""

import os
from typing import Any

from _inert import ignore
from batchlens import bridge
from batchlens.bridge.errors import NotModelledError


class PushToHubMixin:
    push_to_hub = _upload_modified_files = _get_files_timestamps = ignore


def cached_file(folder: Any, filename: str, *, subfolder: str | None = "", **options: Any) -> Any:
    if isinstance(folder, bridge.Unknown) or not os.path.isdir(folder):
        raise NotModelledError(f"{folder}, which comes from the Hugging Face Hub")
    path = os.path.join(folder, subfolder or "", filename)
    return (
        path if os.path.isfile(path) or options.get("_raise_exceptions_for_missing_entries", True) else None
    )


def resolve_revision(_folder: object, revision: Any = None, *_args: object, **_options: object) -> Any:
    return revision
