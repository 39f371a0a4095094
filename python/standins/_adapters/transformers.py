"""Transformers."""

import sys
from types import SimpleNamespace
from typing import Any

import _framework
from _inert import never
from _submodules import submodule
from batchlens import bridge


def import_plainly(import_utils: Any) -> None:
    import_utils.direct_transformers_import = lambda *_path: sys.modules["transformers"]
    # Configs inherit from parts that serve language models. An unknown base would have every attribute.
    submodule("transformers.modeling_rope_utils", RotaryEmbeddingConfigMixin=type("Rotary", (), {}))
    submodule("transformers.integrations", is_kubeflow_available=never)
    submodule(
        "transformers.integrations.heterogeneity", HeterogeneousConfigMixin=type("Heterogeneous", (), {})
    )
    generating = {"generate": property(lambda _model: bridge.unknown("the text that a model generates"))}
    submodule("transformers.generation", GenerationMixin=type("GenerationMixin", (), generating))
    generation = SimpleNamespace(_get_default_generation_params=dict)
    submodule("transformers.generation.configuration_utils", GenerationConfig=generation)


def one_process(training_args: Any) -> None:
    def device(self: Any) -> Any:
        self._n_gpu, self.distributed_state = int(not self.use_cpu), None
        return _framework.device(wants_gpu=not self.use_cpu)

    training_args.is_accelerate_available = never
    training_args.TrainingArguments._setup_devices = property(device)
