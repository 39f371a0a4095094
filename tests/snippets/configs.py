import copy
import dataclasses
import io
from pathlib import Path

import hydra
import omegaconf.listconfig
from munch import munchify
from natsort import natsorted
from omegaconf import MISSING, DictConfig, OmegaConf, open_dict
from packaging import version
from yacs.config import CfgNode

import joblib
from easydict import EasyDict

_TEXT = """
root: /data
lr: 1e-4
day: 2024-01-02
data:
  path: ${root}/train
  size: 256
  crop: ${.size}
  mean: [0.5, 0.4, '${..size}']
  name: ???
copy: ${data}
"""


def _config():
    return OmegaConf.load(io.StringIO(_TEXT))


def _plain(config):
    return OmegaConf.to_container(config, resolve=True)


def _closed():
    config = _config()
    OmegaConf.set_struct(config, True)
    return config


@dataclasses.dataclass
class _Data:
    path: str = MISSING
    sizes: list = dataclasses.field(default_factory=lambda: [1, 2])


def _composed(*overrides):
    with hydra.initialize_config_dir(str(Path(__file__).parent / "configs/app"), version_base=None):
        return _plain(hydra.compose("train", overrides=list(overrides)))


SNIPPETS = {
    "resolves": lambda: _plain(_config()),
    "keeps interpolations": lambda: OmegaConf.to_container(_config()),
    "prints": lambda: str(_config().data),
    "is no dict or list": lambda: (isinstance(_config(), dict), isinstance(_config().data.mean, list)),
    "names its classes": lambda: type(_config().data.mean) is omegaconf.listconfig.ListConfig,
    "missing attribute": lambda: _config().data.sise,
    "missing item": lambda: _config()["nothing"],
    "mandatory value": lambda: _config().data.name,
    "closed": lambda: _closed().data.other,
    "closed to writes": lambda: setattr(_closed(), "other", 1),
    "closed to merges": lambda: OmegaConf.merge(_closed(), {"other": 1}),
    "index out of range": lambda: _config().data.mean[5],
    "dangling": lambda: OmegaConf.create({"a": {"b": "${c}"}}).a.b,
    "gets": lambda: [_closed().data.get(key, 7) for key in ("size", "name", "other")],
    "contains": lambda: [key in _config().data for key in ("size", "name", "other")],
    "has attributes": lambda: (hasattr(_config(), "root"), getattr(_config(), "other", 1)),
    "unpacks": lambda: dict(**OmegaConf.create({"a": 1, "b": "${a}"})),
    "slices": lambda: list(_config().data.mean[1:]),
    "equals": lambda: (_config().data.mean == [0.5, 0.4, 256], OmegaConf.create({"a": [1]}) == {"a": [1]}),
    "selects": lambda: [
        OmegaConf.select(_config(), key, default=0) for key in ("data.mean[1]", "a.b", "data.name")
    ],
    "dotlist": lambda: _plain(
        OmegaConf.from_dotlist(["a.b=1", "a.c=[1,x]", "d=1e-3", "e=null", "f", "g=a=b"])
    ),
    "merges": lambda: _plain(OmegaConf.merge(_config(), {"data": {"size": 8, "mean": [1], "path": "???"}})),
    "merges into an interpolation": lambda: _plain(OmegaConf.merge(_config(), {"copy": {"size": 1}})),
    "copies with its parent": lambda: copy.deepcopy(_config().data).path,
    "escapes": lambda: OmegaConf.create({"a": "\\${b}"}).a,
    "nests": lambda: OmegaConf.create({"a": "${sizes.${kind}}", "kind": "s", "sizes": {"s": 3}}).a,
    "structured": lambda: _plain(OmegaConf.merge(OmegaConf.structured(_Data), {"path": "x"})),
    "structured is closed": lambda: OmegaConf.merge(OmegaConf.structured(_Data), {"pth": "x"}),
    "to_object": lambda: repr(OmegaConf.to_object(OmegaConf.structured(_Data("x")))),
    "hydra composes": _composed,
    "hydra overrides": lambda: _composed(
        "data=table", "model.lr=2e-2", "+new.sizes=[1,2]", "~seed", "root=/x"
    ),
    "hydra experiment": lambda: _composed("experiment=long"),
    "hydra command line wins": lambda: _composed("experiment=long", "model=small"),
    "hydra instantiates": lambda: hydra.utils.instantiate(
        {
            "_target_": "builtins.dict",
            "n": 2,
            "m": "${n}",
            "inner": {"_target_": "builtins.pow", "_args_": [2, 3]},
        },
        extra=1,
    ),
    "hydra partial": lambda: hydra.utils.instantiate(
        {"_target_": "builtins.pow", "_partial_": True, "exp": 2}
    )(5),
    "hydra converts": lambda: [
        isinstance(
            hydra.utils.instantiate({"_target_": "builtins.dict", "a": {}}, _convert_=how)["a"], DictConfig
        )
        for how in ("none", "all")
    ],
    "easydict": lambda: EasyDict({"a": {"b": [{"c": 1}]}}).a.b[0].c,
    "easydict lacks": lambda: EasyDict(a=1).b,
    "munch": lambda: munchify({"a": [{"b": 1}]}).a[0].b,
    "natsort": lambda: natsorted(["10.png", "2.png", "a1", "B", "1_mask.png", "1.png"]),
    "versions": lambda: [version.parse("2.10.0+cu1") > version.parse("2.9"), version.parse("1.4.2").release],
    "joblib": lambda: joblib.Parallel(n_jobs=1)(joblib.delayed(pow)(2, n) for n in range(3)),
}


def edits():
    config = _closed()
    with open_dict(config):
        config.extra = {"items": [1]}
        config.pop("copy")
    config.extra["items"].append(2)
    config.data.update({"size": 4})
    OmegaConf.update(config, "data.mean.0", 9)
    return _plain(config)


def resolvers():
    OmegaConf.register_new_resolver("snippet.add", lambda *terms: sum(terms), replace=True)
    return _plain(OmegaConf.create({"a": 2, "b": "${snippet.add:${a}, 1.5}", "c": "x${oc.select:z,'y, z'}"}))


def yacs():
    config = CfgNode({"DATA": {"SIZE": (1, 2), "ROOT": "", "LR": 0.1}})
    config.merge_from_other_cfg(CfgNode.load_cfg("DATA: {SIZE: [3, 4], LR: 1e-3}"))
    changed = config.clone()
    changed.merge_from_list(["DATA.ROOT", "/x/y", "DATA.SIZE", "(5, 6)"])
    return config, changed.DATA
