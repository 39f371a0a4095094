"""Accelerate in a single process, where preparing something leaves it as it is."""

import contextlib
import enum
from collections.abc import Callable
from typing import Any

import _framework
import torch
from _inert import Inert, first_argument, ignore
from _submodules import submodule
from batchlens import bridge
from batchlens.machine import computer
from batchlens.modelled import PartlyModelled

_WAYS = "NO MULTI_CPU MULTI_GPU DEEPSPEED FSDP XLA TPU MEGATRON_LM"
DistributedType = enum.StrEnum("DistributedType", {name: name for name in _WAYS.split()})  # type: ignore[misc]


class PartialState(PartlyModelled):
    process_index = local_process_index = 0
    num_processes = 1
    is_main_process = is_local_main_process = is_last_process = True
    use_distributed = False
    distributed_type = DistributedType["NO"]
    deepspeed_plugin = fsdp_plugin = None

    print = wait_for_everyone = ignore
    main_process_first = local_main_process_first = Inert
    on_main_process = on_local_main_process = first_argument

    def __init__(self, cpu: bool = False, **_options: object) -> None:
        self.device = _framework.device(wants_gpu=not cpu)

    def split_between_processes(
        self, inputs: Any, **_options: object
    ) -> contextlib.AbstractContextManager[Any]:
        return contextlib.nullcontext(inputs)


class Accelerator(PartialState):
    sync_gradients = True
    optimizer_step_was_skipped = False

    accumulate = autocast = no_sync = Inert
    prepare_model = prepare_data_loader = prepare_optimizer = prepare_scheduler = unwrap_model = (
        first_argument
    )
    gather = gather_for_metrics = reduce = pad_across_processes = first_argument
    backward = clip_grad_value_ = init_trackers = log = end_training = free_memory = load_state = (
        save_state
    ) = ignore
    register_for_checkpointing = register_save_state_pre_hook = register_load_state_pre_hook = ignore
    save = staticmethod(torch.save)

    def __init__(
        self,
        *_args: object,
        mixed_precision: Any = None,
        gradient_accumulation_steps: Any = 1,
        cpu: bool = False,
        **_options: object,
    ) -> None:
        super().__init__(cpu)
        self.mixed_precision = mixed_precision or "no"
        self.gradient_accumulation_steps = gradient_accumulation_steps
        self.state = self
        self.trackers: list[Any] = []
        _framework.note_one_process("Accelerate", computer.gpus())

    def prepare(self, *args: Any, device_placement: object = None) -> Any:
        return args[0] if len(args) == 1 else args

    def clip_grad_norm_(self, *_args: object, **_kwargs: object) -> Any:
        return bridge.number()

    def skip_first_batches(self, dataloader: Any, num_batches: int = 0) -> Any:
        bridge.assume("skip_first_batches skips none, so that every batch is tried.")
        return dataloader


def set_seed(seed: Any, device_specific: bool = False, deterministic: bool = False) -> None:
    _framework.seed_all(seed)


def notebook_launcher(
    function: Callable[..., object], args: tuple[Any, ...] = (), *_args: object, **_kwargs: object
) -> None:
    function(*args)


submodule("accelerate.utils", set_seed=set_seed, DistributedType=DistributedType)
submodule(
    "accelerate.state", PartialState=PartialState, AcceleratorState=PartialState, is_initialized=lambda: True
)
