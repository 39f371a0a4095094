"""Stands in for torchvision. Its submodules are imported when first used."""

from _inert import ignore, never

set_image_backend = disable_beta_transforms_warning = ignore
_is_tracing = never


def get_image_backend() -> str:
    return "PIL"
