"""What real libraries ask of torch's compilers and tracers. Everything here runs eagerly."""

import contextlib
from typing import Any

from _inert import ignore, never, unchanged
from _submodules import submodule

from . import _grad

# Pieces that libraries paste into their docstrings.
_DOCS = {
    "reproducibility_notes": {
        f"{kind}_reproducibility_note": "" for kind in ("cudnn", "backward", "forward")
    },
    "sparse_support_notes": {"sparse_beta_warning": ""},
    "tf32_notes": {"tf32_note": ""},
}


def check(condition: Any, message: Any = "", kind: type[Exception] = AssertionError) -> None:
    """`torch._assert`. A condition on numbers that we do not have is taken to hold."""
    if condition is False:
        raise kind(message() if callable(message) else message)


def _boolean_dispatch(
    arg_name: str, arg_index: int, default: bool, if_true: Any, if_false: Any, **_: object
) -> Any:
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        flag = kwargs.get(arg_name, args[arg_index] if arg_index < len(args) else default)
        return (if_true if flag else if_false)(*args, **kwargs)

    return dispatch


def install() -> None:
    asked = dict.fromkeys(("is_compiling", "is_dynamo_compiling", "is_exporting"), never)
    marks = dict.fromkeys(("disable", "allow_in_graph", "assume_constant_result"), unchanged)
    submodule("torch.compiler", **asked, **marks)
    submodule("torch._dynamo", **asked, **marks)
    submodule("torch.fx", wrap=unchanged, Proxy=type("Proxy", (), {}))
    submodule("torch.fx._symbolic_trace", is_fx_tracing=never)
    submodule("torch._torch_docs", **_DOCS)
    submodule("torch.types", Number=int | float | bool, _Number=(int, float, bool))
    submodule("torch._library")
    submodule("torch._library.opaque_object", is_custom_class=never)
    submodule("torch.onnx", is_in_onnx_export=never)
    submodule("torch.mps", is_available=never)
    submodule("torch.xpu", is_available=never)
    overridden = ("has_torch_function", "has_torch_function_unary", "has_torch_function_variadic")
    submodule(
        "torch.overrides",
        **dict.fromkeys(overridden, never),
        is_tensor_like=lambda value: hasattr(value, "_info"),
    )
    submodule(
        "torch._jit_internal",
        boolean_dispatch=_boolean_dispatch,
        is_scripting=never,
        _overload_method=unchanged,
    )
    submodule(
        "torch._C",
        _log_api_usage_once=ignore,
        _get_tracing_state=ignore,
        _is_tracing=never,
        _set_grad_enabled=_grad.set_enabled,
        _InferenceMode=_grad.inference,
        _get_privateuse1_backend_name=lambda: "privateuseone",
        DisableTorchFunctionSubclass=contextlib.nullcontext,
    )
