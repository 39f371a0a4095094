"""The kernels of the recurrent layers. The real layers check their inputs before they come here."""

from typing import Any

from batchlens import bridge

from ._tensor import apply


def _learnt(like: Any, parameter: Any, *shape: int) -> Any:
    return bridge.call(
        "nn.linear",
        apply("empty", (*shape[:-1], 1), dtype=like.dtype),
        parameter.new_zeros(shape[-1], 1) + parameter.sum(),
    )


def gru(input: Any, hx: Any, params: Any, *options: Any) -> Any:
    if not isinstance(params, list):
        return bridge.unknown("a recurrent layer on a packed sequence", input)
    *_, bidirectional, _batch_first = options
    states = hx if isinstance(hx, tuple | list) else (hx,)
    output = _learnt(input, params[0], *input.shape[:2], states[0].shape[-1] * (1 + bidirectional))
    return output, *(_learnt(input, params[0], *state.shape) for state in states)


def gru_cell(input: Any, hx: Any, w_ih: Any, w_hh: Any, *_biases: Any) -> Any:
    states = hx if isinstance(hx, tuple | list) else (hx,)
    gates = bridge.call("nn.linear", input, w_ih) + bridge.call("nn.linear", states[0], w_hh)
    following = tuple(gates[:, : state.shape[-1]].clone() for state in states)
    return following if states is hx else following[0]


lstm = rnn_tanh = rnn_relu = gru
lstm_cell = rnn_tanh_cell = rnn_relu_cell = gru_cell

__getattr__ = bridge.fallback(__name__)
