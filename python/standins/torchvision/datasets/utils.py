"""The helpers of torchvision's datasets. Nothing is downloaded, and checksums are taken to be right."""

import os
from typing import Any

from batchlens import bridge
from batchlens.machine import downloads


def check_integrity(fpath: Any, md5: object = None) -> bool:
    return os.path.isfile(fpath)


def download_url(url: str, root: Any, filename: Any = None, *_args: object, **_kwargs: object) -> None:
    downloads.fetch(url, os.path.join(os.path.expanduser(root), filename or os.path.basename(url)))


def download_and_extract_archive(url: str, *_args: object, **_kwargs: object) -> None:
    downloads.fetch(url)


download_file_from_google_drive = download_and_extract_archive

__getattr__ = bridge.fallback(__name__, original=True)
