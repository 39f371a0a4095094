"""nn.Module. It derives from the real one, and adds unknown children and remembered outputs."""

import copy
import functools
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from _arraylike import unlisted
from _inert import ignore
from batchlens import bridge
from batchlens.bridge import names, notes, packages, state
from batchlens.bridge.unknowns import UnknownBase
from batchlens.bridge.values import FROM_MODEL, Origin
from batchlens.machine.patches import around

from ..._tensor import Tensor
from ..._types import DTYPES, device, dtype
from ..parameter import Buffer, Parameter

_real = packages.original(__name__, overridden=False)
# Their outputs follow from their input's type and shape alone.
_LAYERS = ("batchnorm", "conv", "linear", "normalization")
_ZOOS = ("torchvision.models.", "timm.models.", "pretrainedmodels.", "efficientnet_pytorch.")
_REMEMBERING = (*_ZOOS, *(f"torch.nn.modules.{kind}" for kind in _LAYERS))
if TYPE_CHECKING:
    _RealModule = object
else:
    _RealModule = _real.Module


def may_be_module(value: object) -> bool:
    """An unknown object takes a place among the children, so that a model rebuilt from them has it too."""
    if isinstance(value, bridge.Unknown):
        return value._kind is None
    return isinstance(value, Module | UnknownBase)


def _runs_users_code(module: Module) -> bool:
    is_own = notes.is_users(names.file_of(type(module).__module__) or "<string>") or "forward" in vars(module)
    return is_own or bool(module._forward_hooks or module._forward_pre_hooks)


def _joined(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class Module(_RealModule):
    # Counts changes to any module, after which a remembered output may be stale.
    _revision: ClassVar[int] = 0

    # The outputs for inputs met before, as of a revision. None where the user's own code runs within.
    _remembered: tuple[object, dict[object, Any] | None] = (None, None)
    _remembers: ClassVar[bool] = False

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        cls._remembers = cls.__module__.startswith(_REMEMBERING)

    def __getattr__(self, name: str) -> Any:
        own = self.__dict__
        for table in ("_parameters", "_modules", "_buffers") if "_modules" in own else ():
            if name in own[table]:
                return own[table][name]
        if isinstance(self, UnknownBase):
            return UnknownBase.__getattr__(self, name)
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def _tables(self) -> tuple[dict[str, Any], ...]:
        own = vars(self)
        return (own["_modules"], own["_parameters"], own["_buffers"]) if "_modules" in own else ()

    def __setattr__(self, name: str, value: Any) -> None:
        # Training loops keep losses and batches on their modules, and set the mode again at every step.
        is_state = type(value) in (Tensor, float) and not self._remembers
        is_state = is_state or (name in vars(self) and vars(self)[name] is value)
        Module._revision += not is_state
        if isinstance(self, UnknownBase) and not self._tables():
            # An unknown base class would have passed the call on.
            Module.__init__(self)
        tables = self._tables()
        table = next((members for members in tables if name in members), None)
        if isinstance(value, Parameter | Module):
            kind = "module" if isinstance(value, Module) else "parameters"
            if not tables:
                raise AttributeError(f"cannot assign {kind} before Module.__init__() call")
            table = self._modules if kind == "module" else self._parameters
        elif isinstance(value, Buffer):
            self.register_buffer(name, value.as_subclass(Tensor), value.persistent)
            return
        elif table is None and tables and may_be_module(value) and not hasattr(type(self), name):
            table = self._modules
        elif tables and table is self._modules and value is not None and not may_be_module(value):
            table = None
        for members in (vars(self), *tables):
            if members is not table:
                members.pop(name, None)
        if table is None:
            object.__setattr__(self, name, value)
        else:
            table[name] = value

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._forward_hooks or self._forward_pre_hooks:
            return self._call_impl(*args, **kwargs)
        if self._remembers and len(args) == 1 and not kwargs and type(args[0]) is Tensor:
            return self._recall(args[0])
        return self.forward(*args, **kwargs)

    def _recall(self, x: Tensor) -> Any:
        """A library's model or layer gives the same for each batch of one shape."""
        revision = (Module._revision, Tensor._weights_revision)
        if self._remembered[0] != revision:
            vars(self)["_remembered"] = (revision, None if any(map(_runs_users_code, self.modules())) else {})
        outputs, key = self._remembered[1], (x._info, state.grad_enabled, x._node[1] is Origin.REQUIRES_GRAD)
        if outputs is None or x._lost is not None:
            return self.forward(x)
        if key in outputs:
            state.work += 1
            return bridge.update(object.__new__(Tensor), outputs[key])
        output = self.forward(x)
        if type(output) is Tensor and output is not x and output._node[1] in FROM_MODEL:
            outputs[key] = copy.copy(output)
        return output

    def add_module(self, name: str, module: Any) -> None:
        if module is not None and not may_be_module(module):
            kind = module.type() if isinstance(module, Tensor) else bridge.values.class_name(type(module))
            raise TypeError(f"{kind} is not a Module subclass")
        Module._revision += 1
        self._modules[name] = module

    register_module = add_module

    def register_parameter(self, name: str, param: Any) -> None:
        self._parameters[name] = param

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        if type(tensor) in (int, float, list, tuple):
            _real.Module.register_buffer(self, name, tensor)
        vars(self).pop(name, None)
        self._buffers[name] = tensor
        if not persistent:
            self._non_persistent_buffers_set.add(name)

    def _never_called_hook(self, hook: object, *_args: object, **_kwargs: object) -> Any:
        return _real.RemovableHandle(OrderedDict())

    register_backward_hook = register_full_backward_hook = _never_called_hook
    register_full_backward_pre_hook = _never_called_hook

    def _descendants(self, prefix: str, seen: set[int] | None) -> Iterator[tuple[str, Any]]:
        yield prefix, self
        for name, child in list(self._modules.items()):
            if child is None or (seen is not None and id(child) in seen):
                continue
            if seen is not None:
                seen.add(id(child))
            if isinstance(child, Module):
                yield from child._descendants(_joined(prefix, name), seen)
            else:
                yield _joined(prefix, name), child

    def named_modules(
        self, memo: object = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        everything = self._descendants(prefix, {id(self)} if remove_duplicate else None)
        return ((name, module) for name, module in everything if isinstance(module, Module))

    def _members(self, table: str, prefix: str, recurse: bool) -> Iterator[tuple[str, Any]]:
        seen = set()
        for path, module in self._descendants(prefix, {id(self)}) if recurse else [(prefix, self)]:
            # One unknown parameter stands for all those of an unknown child.
            members = getattr(module, table) if isinstance(module, Module) else {"weight": unlisted()}
            for name, member in list(members.items()):
                if member is not None and id(member) not in seen:
                    seen.add(id(member))
                    yield _joined(path, name), member

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self._members("_parameters", prefix, recurse)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Any]]:
        return self._members("_buffers", prefix, recurse)

    def get_submodule(self, target: str) -> Any:
        found: Any = self
        for name in filter(None, target.split(".")):
            found = getattr(found, name)
        return found

    get_parameter = get_buffer = get_submodule

    def set_submodule(self, target: str, module: Module, strict: bool = False) -> None:
        parent, _, name = target.rpartition(".")
        setattr(self.get_submodule(parent), name, module)

    def apply(self, fn: Callable[[Any], object]) -> Self:
        for child in self.children():
            if isinstance(child, Module):
                child.apply(fn)
        fn(self)
        return self

    def state_dict(self, destination: Any = None, prefix: str = "", keep_vars: bool = False) -> Any:
        tensors = OrderedDict() if destination is None else destination
        for path, module in self._descendants("", None):
            if isinstance(module, Module):
                for name, tensor in (module._parameters | module._buffers).items():
                    if tensor is not None and name not in module._non_persistent_buffers_set:
                        tensors[prefix + _joined(path, name)] = tensor if keep_vars else tensor.detach()
        return tensors

    def load_state_dict(self, state_dict: Any, strict: bool = True, assign: bool = False) -> Any:
        """Never raises: the checkpoints of the real machine are not those of a dry run."""
        if not isinstance(state_dict, Mapping) or not all(type(key) is str for key in state_dict):
            return unlisted()
        own = self.state_dict()
        missing = [key for key in own if key not in state_dict and not key.endswith("num_batches_tracked")]
        return _real._IncompatibleKeys(missing, [key for key in state_dict if key not in own])

    def train(self, mode: bool = True) -> Self:
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def to(self, *args: Any, **kwargs: Any) -> Self:
        wanted = (
            device(x) if type(x) is str else getattr(x, "dtype", x) for x in (*args, kwargs.get("dtype"))
        )
        for target in (each for each in wanted if isinstance(each, dtype)):
            Module._revision += 1
            for tensor in (*self.parameters(), *self.buffers()):
                if isinstance(tensor, Tensor) and tensor.is_floating_point():
                    tensor.data = tensor.to(target)
        return self

    def _unchanged(self, *_args: object, **_kwargs: object) -> Self:
        return self

    type = to
    zero_grad = ignore
    float = functools.partialmethod(to, DTYPES["float32"])
    double = functools.partialmethod(to, DTYPES["float64"])
    half = functools.partialmethod(to, DTYPES["float16"])
    bfloat16 = functools.partialmethod(to, DTYPES["bfloat16"])
    cuda = cpu = xpu = to_empty = share_memory = compile = _apply = _unchanged


def _revising(real: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    Module._revision += 1
    return real(*args, **kwargs)


for _name in ("__delattr__", "register_forward_hook", "register_forward_pre_hook"):
    around(Module, _name)(_revising)
