"""Normalisation layers."""

from __future__ import annotations

from typing import Any, ClassVar

from batchlens import bridge

from .._tensor import apply
from ._module import Module
from ._weighted import each_axis
from .parameter import weights


class _Affine(Module):
    def _make(self, shape: tuple[Any, ...], *, weight: Any, bias: Any) -> None:
        self.register_parameter("weight", None if weight is False else weights(*shape))
        self.register_parameter("bias", None if weight is False or bias is False else weights(*shape))

    def reset_parameters(self) -> None:
        pass


class _NormBase(_Affine):
    # The numbers of axes that the input may have, if the class insists on any.
    _ranks: ClassVar[tuple[int, ...] | None] = None
    _usually: ClassVar[bool] = True

    def __init__(
        self,
        num_features: Any,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: Any = None,
        track_running_stats: Any = None,
        device: object = None,
        dtype: object = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        affine, tracks = (self._usually if flag is None else flag for flag in (affine, track_running_stats))
        vars(self).update(
            num_features=num_features, eps=eps, momentum=momentum, affine=affine, track_running_stats=tracks
        )
        self._make((num_features,), weight=affine, bias=bias)
        for name in ("running_mean", "running_var"):
            self.register_buffer(name, None if tracks is False else weights(num_features).detach())
        self.register_buffer("num_batches_tracked", None if tracks is False else apply("tensor", 0))

    def reset_running_stats(self) -> None:
        pass

    def _check_input_dim(self, input: object) -> None:
        pass

    def _normalise(self, function: str, input: Any, *, measures: Any) -> Any:
        tensors = (self.running_mean, self.running_var, self.weight, self.bias)
        return bridge.call(function, input, *tensors, measures, ranks=self._ranks)


class _BatchNorm(_NormBase):
    def forward(self, input: Any) -> Any:
        return self._normalise("nn.batch_norm", input, measures=self.running_mean is None or self.training)


class _InstanceNorm(_NormBase):
    _usually = False

    def forward(self, input: Any) -> Any:
        return self._normalise("nn.instance_norm", input, measures=self.running_mean is None or self.training)


class SyncBatchNorm(_BatchNorm):
    def __init__(self, *args: Any, process_group: object = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)

    @classmethod
    def convert_sync_batchnorm(cls, module: Any, process_group: object = None) -> Any:
        if isinstance(module, Module):
            for layer in module.modules():
                if isinstance(layer, _BatchNorm):
                    layer.__class__ = cls
        return module

    def forward(self, input: Any) -> Any:
        import torch.distributed

        # Several ranks pool their values, so a batch of one is enough.
        is_pooled = torch.distributed.is_initialized() and torch.distributed.get_world_size() > 1
        return (
            self._normalise("nn.batch_norm", input, measures=False) if is_pooled else super().forward(input)
        )


class LayerNorm(_Affine):
    def __init__(
        self,
        normalized_shape: Any,
        eps: float | None = 1e-5,
        elementwise_affine: Any = True,
        bias: Any = True,
        **_options: object,
    ) -> None:
        super().__init__()
        shape = each_axis(normalized_shape, 1)
        vars(self).update(normalized_shape=shape, eps=eps, elementwise_affine=elementwise_affine)
        self._make(shape, weight=elementwise_affine, bias=bias)

    def forward(self, input: Any) -> Any:
        return bridge.call("nn.layer_norm", input, self.normalized_shape, self.weight, self.bias)


class RMSNorm(_Affine):
    def __init__(
        self,
        normalized_shape: Any,
        eps: float | None = None,
        elementwise_affine: Any = True,
        **_options: object,
    ) -> None:
        super().__init__()
        self.normalized_shape, self.eps = each_axis(normalized_shape, 1), eps
        self._make(self.normalized_shape, weight=elementwise_affine, bias=False)

    def forward(self, x: Any) -> Any:
        return bridge.call("nn.layer_norm", x, self.normalized_shape)


class GroupNorm(_Affine):
    def __init__(
        self, num_groups: Any, num_channels: Any, eps: float = 1e-5, affine: Any = True, **options: Any
    ) -> None:
        super().__init__()
        vars(self).update(num_groups=num_groups, num_channels=num_channels, eps=eps, affine=affine)
        self._make((num_channels,), weight=affine, bias=options.get("bias"))

    def forward(self, input: Any) -> Any:
        return bridge.call("nn.group_norm", input, self.num_groups, self.weight, self.bias)


def classes() -> list[type]:
    batch = [
        type(f"BatchNorm{n}d", (_BatchNorm,), {"_ranks": ranks})
        for n, ranks in enumerate([(2, 3), (4,), (5,)], 1)
    ]
    instance = [type(f"InstanceNorm{n}d", (_InstanceNorm,), {"_ranks": (n + 1, n + 2)}) for n in (1, 2, 3)]
    return [*batch, *instance, SyncBatchNorm, LayerNorm, RMSNorm, GroupNorm]
