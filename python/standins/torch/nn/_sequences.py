"""Attention and recurrent layers, as far as shapes. Masks and initial states are not checked."""

from __future__ import annotations

import copy
from typing import Any, ClassVar

from batchlens import bridge

from .. import random
from ._containers import ModuleList
from ._module import Module
from ._norms import LayerNorm
from ._plain import _Dropout
from ._weighted import Linear
from .parameter import weights


class MultiheadAttention(Module):
    def __init__(
        self,
        embed_dim: Any,
        num_heads: Any,
        dropout: float = 0.0,
        bias: bool = True,
        *_args: object,
        batch_first: bool = False,
        **_options: object,
    ) -> None:
        super().__init__()
        vars(self).update(embed_dim=embed_dim, num_heads=num_heads, dropout=dropout, batch_first=batch_first)
        self.head_dim = embed_dim // num_heads
        self.register_parameter("in_proj_weight", weights(3 * embed_dim, embed_dim))
        self.register_parameter("in_proj_bias", weights(3 * embed_dim) if bias else None)
        self.bias_k = self.bias_v = None
        self.out_proj = Linear(embed_dim, embed_dim, bias)

    def forward(
        self,
        query: Any,
        key: Any,
        value: Any,
        key_padding_mask: object = None,
        need_weights: bool = True,
        attn_mask: object = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Any, Any]:
        heads = None if average_attn_weights else self.num_heads
        output, shares = bridge.call("nn.attention", query, key, self.embed_dim, self.batch_first, heads)
        return output, shares if need_weights else None


class _TransformerLayer(Module):
    _attentions: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        d_model: Any,
        nhead: Any,
        dim_feedforward: Any = 2048,
        dropout: float = 0.1,
        activation: Any = "relu",
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        **_options: object,
    ) -> None:
        super().__init__()
        for name in self._attentions:
            self.add_module(name, MultiheadAttention(d_model, nhead, dropout, bias, batch_first=batch_first))
        self.linear1 = Linear(d_model, dim_feedforward, bias)
        self.dropout = _Dropout(dropout)
        self.linear2 = Linear(dim_feedforward, d_model, bias)
        for number in range(1, len(self._attentions) + 2):
            self.add_module(f"norm{number}", LayerNorm(d_model, layer_norm_eps, bias=bias))
            self.add_module(f"dropout{number}", _Dropout(dropout))
        self.activation, self.norm_first = activation, norm_first

    def _attend(self, sequence: Any) -> Any:
        sequence = self.norm1(sequence) if self.norm_first else sequence
        return self.self_attn(sequence, sequence, sequence)[0]


class TransformerEncoderLayer(_TransformerLayer):
    _attentions = ("self_attn",)

    def forward(self, src: Any, *_masks: object, **_options: object) -> Any:
        return self._attend(src)


class TransformerDecoderLayer(_TransformerLayer):
    _attentions = ("self_attn", "multihead_attn")

    def forward(self, tgt: Any, memory: Any, *_masks: object, **_options: object) -> Any:
        return self.multihead_attn(self._attend(tgt), memory, memory)[0]


class _Stack(Module):
    def _make(self, layer: Any, num_layers: Any, norm: Any) -> None:
        self.layers = ModuleList(copy.deepcopy(layer) for _ in range(num_layers))
        self.num_layers, self.norm = num_layers, norm

    def _through(self, sequence: Any, *others: Any) -> Any:
        for layer in self.layers:
            sequence = layer(sequence, *others)
        return sequence if self.norm is None else self.norm(sequence)


class TransformerEncoder(_Stack):
    def __init__(self, encoder_layer: Any, num_layers: Any, norm: Any = None, **_options: object) -> None:
        super().__init__()
        self._make(encoder_layer, num_layers, norm)

    def forward(self, src: Any, *_masks: object, **_options: object) -> Any:
        return self._through(src)


class TransformerDecoder(_Stack):
    def __init__(self, decoder_layer: Any, num_layers: Any, norm: Any = None) -> None:
        super().__init__()
        self._make(decoder_layer, num_layers, norm)

    def forward(self, tgt: Any, memory: Any, *_masks: object, **_options: object) -> Any:
        return self._through(tgt, memory)


class RNNBase(Module):
    _gates: ClassVar[int]

    def __init__(
        self,
        input_size: Any,
        hidden_size: Any,
        num_layers: Any = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        **_options: object,
    ) -> None:
        super().__init__()
        vars(self).update(input_size=input_size, hidden_size=hidden_size, num_layers=num_layers, bias=bias)
        vars(self).update(
            batch_first=batch_first, dropout=dropout, bidirectional=bidirectional, proj_size=proj_size
        )
        directions, rows = ("", "_reverse") if bidirectional else ("",), self._gates * hidden_size
        for layer in range(num_layers):
            inputs = hidden_size * len(directions) if layer else input_size
            shapes = {"weight_ih": (rows, inputs), "weight_hh": (rows, hidden_size)}
            biases = {"bias_ih": (rows,), "bias_hh": (rows,)} if bias else {}
            for direction in directions:
                for name, shape in (shapes | biases).items():
                    self.register_parameter(f"{name}_l{layer}{direction}", weights(*shape))
        random.spend()

    def flatten_parameters(self) -> None:
        pass

    def forward(self, input: Any, hx: object = None) -> tuple[Any, Any]:
        sizes = (self.input_size, self.hidden_size, self.num_layers, self.bidirectional, self.batch_first)
        output, state = bridge.call("nn.recurrent", input, *sizes, proj_size=self.proj_size or None)
        return output, (state, state.clone()) if isinstance(self, LSTM) else state


class RNN(RNNBase):
    _gates = 1


class GRU(RNNBase):
    _gates = 3


class LSTM(RNNBase):
    _gates = 4


def classes() -> list[type]:
    layers = [TransformerEncoderLayer, TransformerDecoderLayer]
    return [MultiheadAttention, *layers, TransformerEncoder, TransformerDecoder, RNNBase, RNN, GRU, LSTM]
