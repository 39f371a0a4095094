"""What lies beneath autograd's switches, which are the real ones. It decides which results require grad."""

from typing import Any

from batchlens.bridge import packages, state

SWITCHES = ("no_grad", "enable_grad", "inference_mode", "set_grad_enabled")


def switch(name: str) -> Any:
    return getattr(packages.original("torch.autograd.grad_mode", overridden=False), name)


def is_enabled() -> bool:
    return state.grad_enabled


def set_enabled(mode: object) -> None:
    state.grad_enabled = bool(mode)


def inference(mode: bool) -> Any:
    return switch("set_grad_enabled")(not mode)
