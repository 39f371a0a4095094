"""Ultralytics' training call. It reads a dataset by a loader of its own, which the core simulates."""

import os
from typing import Any

import yaml

from _arraylike import unlisted
from batchlens import bridge
from batchlens.bridge import core, notes
from batchlens.modelled import PartlyModelled

# Settings that change neither which files are read nor how they are checked.
_HARMLESS = """
    amp batch bgr box cache close_mosaic cls conf cos_lr cutmix degrees deterministic device dfl dropout
    epochs exist_ok fliplr flipud freeze hsv_h hsv_s hsv_v imgsz iou kobj lr0 lrf max_det mixup momentum
    mosaic multi_scale name nbs optimizer patience perspective plots pose pretrained project rect save
    save_json save_period scale seed shear time translate verbose warmup_bias_lr warmup_epochs
    warmup_momentum weight_decay workers
"""
_OTHER_TASKS = {"-seg": "segment", "-cls": "classify", "-obb": "obb", "-pose": "pose", "-sem": "semantic"}


class YOLO(PartlyModelled):
    def __init__(self, model: Any = "yolo26n.pt", task: Any = None, verbose: bool = False) -> None:
        # A stock model's name tells its task. The user's own checkpoint does not.
        name = os.path.basename(model) if isinstance(model, str | os.PathLike) else ""
        named = next((task for ending, task in _OTHER_TASKS.items() if ending in name), "detect")
        self.task = task or (named if name.startswith("yolo") else None)

    def load(self, weights: object = None) -> YOLO:
        return self

    def train(self, data: Any = None, **settings: Any) -> Any:
        others = sorted(settings.keys() - set(_HARMLESS.split()))
        if others or not isinstance(data, str | os.PathLike) or not os.path.isfile(data):
            return bridge.unchecked(f"Ultralytics' training with {others[0] if others else 'this data'}=")
        source = bridge.source(data)
        try:
            config = yaml.safe_load(source.read())
        except yaml.YAMLError:
            config = None
        if self.task != ("pose" if isinstance(config, dict) and "kpt_shape" in config else "detect"):
            return bridge.unchecked("Ultralytics' training for this model's task")
        core.emit("handover", {"config": source.file, "line": notes.code_line(notes.user_place())})
        return unlisted()
