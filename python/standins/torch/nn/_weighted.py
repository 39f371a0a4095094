"""Layers whose weights give the shape of their output: convolutions, linear maps and embeddings."""

from __future__ import annotations

from typing import Any, ClassVar

from batchlens import bridge

from .. import random
from .._tensor import Tensor
from . import functional
from ._module import Module
from .parameter import Parameter, weights


def each_axis(value: Any, axes: int) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,) * axes


class _Weighted(Module):
    def _make(self, shape: tuple[Any, ...], outputs: Any, *, bias: Any, dtype: Any) -> None:
        self.register_parameter("weight", weights(*shape, dtype=dtype))
        has_bias = isinstance(bias, bridge.Unknown) or bias
        self.register_parameter("bias", weights(outputs, dtype=dtype) if has_bias else None)
        random.spend()

    def reset_parameters(self) -> None:
        random.spend()


class Linear(_Weighted):
    def __init__(
        self, in_features: Any, out_features: Any, bias: Any = True, device: object = None, dtype: Any = None
    ) -> None:
        super().__init__()
        vars(self).update(in_features=in_features, out_features=out_features)
        self._make((out_features, in_features), out_features, bias=bias, dtype=dtype)

    def forward(self, input: Any) -> Any:
        return bridge.call("nn.linear", input, self.weight, self.bias)


class LazyLinear(Linear):
    in_features: int

    def __init__(self, out_features: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(0, out_features, *args, **kwargs)

    def forward(self, input: Any) -> Any:
        if isinstance(input, Tensor) and input.ndim and self.in_features == 0:
            self.in_features = input.shape[-1]
            self.weight = weights(self.out_features, self.in_features)
        return super().forward(input)


class _ConvNd(_Weighted):
    _axes: ClassVar[int]
    transposed = False

    def __init__(
        self,
        in_channels: Any,
        out_channels: Any,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: Any = 1,
        bias: Any = True,
        padding_mode: str = "zeros",
        device: object = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        vars(self).update(
            in_channels=in_channels,
            out_channels=out_channels,
            kernel_size=each_axis(kernel_size, self._axes),
            stride=each_axis(stride, self._axes),
            padding=padding if isinstance(padding, str) else each_axis(padding, self._axes),
            dilation=each_axis(dilation, self._axes),
            output_padding=each_axis(0, self._axes),
            groups=groups,
            padding_mode=padding_mode,
        )
        shape = bridge.call(
            "nn.kernel_shape", in_channels, out_channels, self.kernel_size, groups, self.transposed
        )
        self._make(shape if isinstance(shape, tuple) else (shape,), out_channels, bias=bias, dtype=dtype)

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        geometry = (self.stride, self.padding, self.dilation, self.groups)
        return bridge.call(f"nn.conv{self._axes}d", input, weight, bias, *geometry, self.padding_mode)

    def forward(self, input: Any) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    transposed = True

    def __init__(
        self,
        in_channels: Any,
        out_channels: Any,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: Any = 1,
        bias: Any = True,
        dilation: Any = 1,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, stride, padding, dilation, groups)
        _ConvNd.__init__(self, in_channels, out_channels, *geometry, bias, *args, **kwargs)
        self.output_padding = each_axis(output_padding, self._axes)

    def forward(self, input: Any, output_size: Any = None) -> Any:
        if output_size is not None:
            return bridge.unknown("a transposed convolution with output_size=")
        geometry = (self.stride, self.padding, self.output_padding, self.groups, self.dilation)
        return bridge.call(f"nn.conv_transpose{self._axes}d", input, self.weight, self.bias, *geometry)


class Embedding(_Weighted):
    def __init__(
        self, num_embeddings: Any, embedding_dim: Any, padding_idx: Any = None, *_args: object, **options: Any
    ) -> None:
        super().__init__()
        vars(self).update(num_embeddings=num_embeddings, embedding_dim=embedding_dim, padding_idx=padding_idx)
        self.register_parameter("weight", weights(num_embeddings, embedding_dim, dtype=options.get("dtype")))
        random.spend()

    @classmethod
    def from_pretrained(cls, embeddings: Any, freeze: bool = True, **_options: object) -> Embedding:
        layer = cls(embeddings.shape[0], embeddings.shape[1])
        layer.weight = Parameter(embeddings, not freeze)
        return layer

    def forward(self, input: Any) -> Any:
        return bridge.call("nn.embedding", input, self.weight)


class PReLU(Module):
    def __init__(self, num_parameters: Any = 1, init: float = 0.25, **_options: object) -> None:
        super().__init__()
        self.num_parameters = num_parameters
        self.weight = weights(num_parameters)

    def forward(self, input: Any) -> Any:
        return functional.prelu(input, self.weight)


def classes() -> list[type]:
    bases = {"Conv": _ConvNd, "ConvTranspose": _ConvTransposeNd}
    convolutions = [
        type(f"{kind}{n}d", (base,), {"_axes": n}) for kind, base in bases.items() for n in (1, 2, 3)
    ]
    return [Linear, LazyLinear, Embedding, PReLU, *convolutions]
