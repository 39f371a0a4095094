import importlib


def build(config):
    if "target" not in config:
        raise KeyError("a config needs a `target`")
    module, name = config["target"].rsplit(".", 1)
    return getattr(importlib.import_module(module, package=None), name)(**config.get("params", dict()))
