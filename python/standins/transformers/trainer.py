"""The Trainer in one process: its loaders, the columns that it drops, and its steps."""

import inspect
import math
import sys
from collections.abc import Mapping
from typing import Any

from torch.utils.data.dataloader import DataLoader, IterableDataset

import numpy as np
import torch
from _arraylike import unlisted
from _framework import seed_all, steered
from _inert import ignore
from batchlens import bridge
from batchlens.modelled import PartlyModelled

from .data.data_collator import default_data_collator
from .trainer_utils import EvalPrediction, PredictionOutput, RemoveColumnsCollator, TrainOutput
from .training_args import TrainingArguments

_MOST_EPOCHS = 2


class Trainer(PartlyModelled):
    add_callback = create_model_card = log = log_metrics = push_to_hub = save_metrics = save_state = ignore
    save_model = ignore

    def __init__(
        self,
        model: Any = None,
        args: Any = None,
        data_collator: Any = None,
        train_dataset: Any = None,
        eval_dataset: Any = None,
        **options: Any,
    ) -> None:
        if "tokenizer" in options:
            bridge.removed_keyword("Trainer.__init__", "tokenizer", "transformers 5.0", "processing_class")
        bridge.names.check_keywords(__name__, "Trainer.__init__", options.keys() - {"tokenizer"})
        self.args = TrainingArguments("tmp_trainer") if args is None else args
        seed_all(self.args.seed)
        self.model = options["model_init"]() if model is None else model
        self.data_collator = default_data_collator if data_collator is None else data_collator
        self.train_dataset, self.eval_dataset, self._options = train_dataset, eval_dataset, options
        if options.get("callbacks"):
            bridge.assume("The Trainer's callbacks, which see no batch, are not run.")
        self.compute_metrics = options.get("compute_metrics")
        if self.args.eval_strategy != "no" and eval_dataset is None:
            raise ValueError(
                f"You have set `args.eval_strategy` to {self.args.eval_strategy} but you didn't pass an "
                "`eval_dataset` to `Trainer`. Either set `args.eval_strategy` to 'no' or "
                "pass an `eval_dataset`. "
            )

    def is_world_process_zero(self) -> bool:
        return True

    @property
    def label_names(self) -> list[str]:
        return self.args.label_names or [name for name in self._parameters() if "label" in name]

    def _parameters(self) -> list[str]:
        if isinstance(self.model.forward, bridge.Unknown):
            raise bridge.errors.NotModelledError("the columns that the Trainer keeps for an unknown model")
        return list(inspect.signature(self.model.forward).parameters)

    def _loader(self, dataset: Any, batch_size: int, *, shuffle: bool) -> Any:
        collate = self.data_collator
        if self.args.remove_unused_columns:
            taken = [*self._parameters(), *dict.fromkeys(["label", "label_ids", *self.label_names])]
            if "datasets" in sys.modules and hasattr(type(dataset), "column_names"):
                dataset = _with_only(dataset, taken)
            else:
                collate = RemoveColumnsCollator(collate, taken)
        is_stream = isinstance(dataset, IterableDataset)
        return DataLoader(
            dataset,
            batch_size,
            shuffle and not is_stream,
            collate_fn=collate,
            num_workers=self.args.dataloader_num_workers,
            drop_last=self.args.dataloader_drop_last and not is_stream,
            # Accelerate seeds the shuffle in a way of its own.
            generator=torch.Generator().manual_seed(bridge.number("int")),
        )

    def get_train_dataloader(self) -> Any:
        if self.train_dataset is None:
            raise ValueError("Trainer: training requires a train_dataset.")
        return self._loader(self.train_dataset, self.args.per_device_train_batch_size, shuffle=True)

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        dataset = self.eval_dataset if eval_dataset is None else eval_dataset
        if dataset is None:
            raise ValueError("Trainer: evaluation requires an eval_dataset.")
        return self._loader(dataset, self.args.per_device_eval_batch_size, shuffle=False)

    get_test_dataloader = get_eval_dataloader

    def compute_loss(
        self, model: Any, inputs: Any, return_outputs: bool = False, num_items_in_batch: Any = None
    ) -> Any:
        own_loss = self._options.get("compute_loss_func")
        labels = inputs.pop("labels", None) if own_loss else None
        outputs = model(**inputs)
        if own_loss:
            loss = own_loss(outputs, labels, num_items_in_batch=num_items_in_batch)
        elif isinstance(outputs, dict) and "loss" not in outputs:
            raise ValueError(
                "The model did not return a loss from the inputs, only the following keys: "
                f"{','.join(outputs)}. For reference, the inputs it received are {','.join(inputs)}."
            )
        else:
            loss = outputs["loss" if isinstance(outputs, dict) else 0]
        return (loss, outputs) if return_outputs else loss

    def training_step(self, model: Any, inputs: Any, num_items_in_batch: Any = None) -> Any:
        model.train()
        loss = self.compute_loss(model, inputs, num_items_in_batch=num_items_in_batch)
        loss.backward()
        return loss.detach()

    def prediction_step(
        self, model: Any, inputs: Any, prediction_loss_only: bool, ignore_keys: Any = None
    ) -> Any:
        labels = [inputs.get(name) for name in self.label_names]
        has_labels = bool(labels) and all(label is not None for label in labels)
        with torch.no_grad():
            loss, outputs = (
                self.compute_loss(model, inputs, return_outputs=True)
                if has_labels
                else (None, model(**inputs))
            )
        if isinstance(outputs, dict):
            logits = [value for key, value in outputs.items() if key != "loss"]
        else:
            logits = list(outputs[has_labels:]) if isinstance(outputs, tuple | list) else [outputs]
        return loss, _single(logits), _single(labels) if has_labels else None

    def train(self, *_args: object, **_options: object) -> Any:
        train_loader, steps = self.get_train_dataloader(), self.args.max_steps
        taken = []

        def step(inputs: Any) -> bool:
            taken.append(self.training_step(self.model, inputs, None))
            return len(taken) != steps

        def epoch(_number: int) -> bool:
            steered(train_loader, step)
            if self.args.eval_strategy != "no":
                self.evaluate()
            return len(taken) != steps

        steered(
            range(_MOST_EPOCHS if steps > 0 else min(math.ceil(self.args.num_train_epochs), _MOST_EPOCHS)),
            epoch,
        )
        return TrainOutput(len(taken), bridge.number(), unlisted())

    def _score(self, loader: Any) -> Any:
        results = []
        self.model.eval()

        def step(inputs: Any) -> bool:
            _, logits, labels = self.prediction_step(self.model, inputs, False)
            if reduce := self._options.get("preprocess_logits_for_metrics"):
                logits = reduce(logits, labels)
            results.append((logits, labels))
            return True

        steered(loader, step)
        predictions, labels = (_joined(column) for column in zip(*results or [(None, None)], strict=True))
        if self.compute_metrics is not None and labels is not None:
            self.compute_metrics(EvalPrediction(predictions, labels))
        return PredictionOutput(predictions, labels, unlisted())

    def evaluate(self, eval_dataset: Any = None, *_args: object, **_options: object) -> Any:
        given = self.eval_dataset if eval_dataset is None else eval_dataset
        for dataset in given.values() if isinstance(given, Mapping) else [given]:
            loaders = vars(self).setdefault("_eval_loaders", {})
            if id(dataset) not in loaders:
                val_loader = self.get_eval_dataloader(dataset)
                loaders[id(dataset)] = (dataset, val_loader)
            self._score(loaders[id(dataset)][1])
        return unlisted()

    def predict(self, test_dataset: Any, *_args: object, **_options: object) -> Any:
        return self._score(self.get_test_dataloader(test_dataset))


def _with_only(dataset: Any, taken: list[str]) -> Any:
    unused = [name for name in dataset.column_names if name not in taken]
    if len(unused) == len(dataset.column_names):
        raise ValueError(
            f"No columns in the dataset match the model's forward method signature: ({', '.join(taken)}). "
            f"The following columns have been ignored: [{', '.join(unused)}]. Please check the dataset and "
            "model. You may need to set `remove_unused_columns=False` in `TrainingArguments`."
        )
    return dataset.remove_columns(unused)


def _single(values: list[Any]) -> Any:
    return values[0] if len(values) == 1 else tuple(values)


def _joined(batches: Any) -> Any:
    """The real Trainer pads batches that differ, which is not modelled."""
    if batches[0] is None:
        return None
    if all(isinstance(batch, torch.Tensor) and batch.shape[1:] == batches[0].shape[1:] for batch in batches):
        return np.asarray(torch.cat([torch.atleast_1d(batch) for batch in batches]))
    return bridge.unknown("the Trainer's predictions, which are no tensors of one shape")
