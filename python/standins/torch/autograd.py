"""torch.autograd. Only forward passes run."""

from types import SimpleNamespace
from typing import Any

from batchlens import bridge

from ._contexts import Inert, ignore
from ._tensor import Tensor, apply

set_detect_anomaly = detect_anomaly = no_grad = enable_grad = set_grad_enabled = Inert
backward = ignore


class _VariableType(type):
    def __call__(cls, data: Any, *_args: object, **_kwargs: object) -> Any:
        if not isinstance(data, Tensor | bridge.Unknown):
            raise TypeError(f"Variable data has to be a tensor, but got {type(data).__name__}")
        return data.detach()

    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor)


class Variable(metaclass=_VariableType):
    pass


class Function:
    forward: Any

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        if hasattr(cls, "setup_context"):
            return cls.forward(*args, **kwargs)
        calls = ("save_for_backward", "mark_dirty", "mark_non_differentiable", "set_materialize_grads")
        context = SimpleNamespace(**dict.fromkeys(calls, ignore), needs_input_grad=(False,) * len(args))
        return cls.forward(context, *args, **kwargs)


def grad(outputs: object, inputs: Any, *_args: object, **_kwargs: object) -> Any:
    if isinstance(inputs, bridge.Unknown):
        return inputs
    tensors = [inputs] if isinstance(inputs, Tensor) else inputs
    return tuple(bridge.call("nn.learnt", apply("contiguous", tensor)) for tensor in tensors)


__getattr__ = bridge.fallback(__name__)
