"""torch.autograd. Only forward passes run."""

from types import SimpleNamespace
from typing import Any

from _inert import Inert, ignore, unchanged
from _submodules import also_known_as
from batchlens import bridge

from . import _grad
from ._tensor import Tensor, apply

set_detect_anomaly = detect_anomaly = Inert
backward = ignore
globals().update({name: _grad.switch(name) for name in _grad.SWITCHES})


class _VariableType(type):
    def __call__(cls, data: Any, requires_grad: bool = False, **_kwargs: object) -> Any:
        if not isinstance(data, Tensor | bridge.Unknown):
            raise TypeError(f"Variable data has to be a tensor, but got {type(data).__name__}")
        return data.detach().requires_grad_(requires_grad)

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor)


class Variable(metaclass=_VariableType):
    pass


def _trained(value: Any) -> Any:
    return (
        value.detach().requires_grad_() if isinstance(value, Tensor) and value.is_floating_point() else value
    )


class Function:
    forward: Any

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        outputs = _grad.switch("no_grad")(cls._forward)(*args, **kwargs)
        if bridge.state.grad_enabled and any(isinstance(one, Tensor) and one.requires_grad for one in args):
            return tuple(map(_trained, outputs)) if isinstance(outputs, tuple) else _trained(outputs)
        return outputs

    @classmethod
    def _forward(cls, *args: Any, **kwargs: Any) -> Any:
        if hasattr(cls, "setup_context"):
            return cls.forward(*args, **kwargs)
        calls = ("save_for_backward", "mark_dirty", "mark_non_differentiable", "set_materialize_grads")
        context = SimpleNamespace(**dict.fromkeys(calls, ignore), needs_input_grad=(False,) * len(args))
        return cls.forward(context, *args, **kwargs)


def grad(outputs: object, inputs: Any, *args: object, create_graph: object = False, **_kwargs: object) -> Any:
    if isinstance(inputs, bridge.Unknown):
        return inputs
    tensors = [inputs] if isinstance(inputs, Tensor) else inputs
    gradients = (bridge.call("nn.learnt", apply("contiguous", tensor)).detach() for tensor in tensors)
    return tuple(map(_trained, gradients) if create_graph or any(args[2:3]) else gradients)


once_differentiable = unchanged
also_known_as(__name__, "function variable grad_mode")
