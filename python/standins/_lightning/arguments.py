"""The Trainer's arguments, and the command line that Lightning 1.x made of them."""

import argparse
from typing import Any

from batchlens import bridge

DEFAULTS: dict[str, Any] = {
    **dict.fromkeys(("max_epochs", "min_epochs", "min_steps", "max_time", "default_root_dir", "profiler")),
    **dict.fromkeys(
        ("limit_train_batches", "limit_val_batches", "limit_test_batches", "limit_predict_batches")
    ),
    **dict.fromkeys(("gradient_clip_val", "val_check_interval", "benchmark", "deterministic", "callbacks")),
    **dict.fromkeys(("accelerator", "devices", "strategy")),
    "accumulate_grad_batches": 1,
    "check_val_every_n_epoch": 1,
    "enable_checkpointing": True,
    "fast_dev_run": False,
    "log_every_n_steps": 50,
    "logger": True,
    "max_steps": -1,
    "num_nodes": 1,
    "num_sanity_val_steps": 2,
    "precision": 32,
    "reload_dataloaders_every_n_epochs": 0,
    "sync_batchnorm": False,
}
_REMOVED = {
    "1.5": "distributed_backend",
    "1.6": "reload_dataloaders_every_epoch",
    "1.7": "checkpoint_callback flush_logs_every_n_steps log_gpu_memory progress_bar_refresh_rate "
    "stochastic_weight_avg terminate_on_nan weights_summary",
    "1.8": "weights_save_path",
    "2.0": "amp_backend amp_level auto_lr_find auto_scale_batch_size auto_select_gpus gpus ipus "
    "move_metrics_to_cpu multiple_trainloader_mode num_processes replace_sampler_ddp resume_from_checkpoint "
    "tpu_cores track_grad_norm",
}
_RELEASES = {name: f"Lightning {release}" for release, names in _REMOVED.items() for name in names.split()}


def note_removed(options: dict[str, Any]) -> None:
    for name, value in options.items():
        if name in _RELEASES and value is not None:
            bridge.removed_keyword("Trainer.__init__", name, _RELEASES[name])
    bridge.names.check_keywords(__name__, "Trainer.__init__", options.keys() - _RELEASES.keys())


def _note_removed_method(name: str) -> None:
    error = AttributeError(f"type object 'Trainer' has no attribute '{name}'")
    bridge.removed(f"Trainer.{name}", "Lightning 2.0", raises=error)


def _value(text: str) -> Any:
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return {"true": True, "false": False}.get(text.lower(), text)


def add_to(parent_parser: argparse.ArgumentParser, **_options: object) -> argparse.ArgumentParser:
    _note_removed_method("add_argparse_args")
    for name, default in {**DEFAULTS, **dict.fromkeys(_RELEASES)}.items():
        if name != "callbacks" and f"--{name}" not in parent_parser._option_string_actions:
            parent_parser.add_argument(f"--{name}", type=_value, default=default, nargs="?", const=True)
    return parent_parser


def read_from(args: Any) -> dict[str, Any]:
    _note_removed_method("from_argparse_args")
    given = vars(args.parse_args() if isinstance(args, argparse.ArgumentParser) else args)
    return {name: value for name, value in given.items() if name in DEFAULTS or name in _RELEASES}
