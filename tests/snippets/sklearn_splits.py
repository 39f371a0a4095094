import random
import runpy

import numpy as np
import pandas as pd
from sklearn import model_selection, preprocessing
from sklearn.utils import resample, shuffle
from sklearn.utils.class_weight import compute_class_weight

_snippets = runpy.run_path("snippets/_tables.py")["snippets"]
_SPLITTERS = ["KFold", "StratifiedKFold", "GroupKFold", "StratifiedGroupKFold"]
_SHUFFLERS = ["ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit"]


def _data(seed):
    draw = random.Random(seed).random
    size = 17 + 5 * seed
    return (
        list(range(size)),
        ["cab"[int(draw() * 3)] for _ in range(size)],
        [int(draw() * 9) for _ in range(size)],
    )


def _tests(splitter, x, y=None, groups=None):
    return [test.tolist() for _, test in splitter.split(x, y, groups)]


def _names():
    x, y, groups = _data(0)
    classes = {
        name: getattr(model_selection, name) for name in (*_SPLITTERS, *_SHUFFLERS, "train_test_split")
    }
    utils = {"shuffle": shuffle, "resample": resample, "compute_class_weight": compute_class_weight}
    data = {"x": x, "y": y, "groups": groups, "df": pd.DataFrame({"x": x, "y": y}), "data": _data}
    return {**classes, **utils, **data, "np": np, "pd": pd, "pre": preprocessing, "tests": _tests}


_LINES = """
train_test_split(x, y, random_state=0)
train_test_split(df, test_size=0.2, stratify=df.y, random_state=42)
train_test_split(np.arange(10), train_size=0.5, test_size=2, random_state=1)
train_test_split(range(5), shuffle=False)
np.random.seed(3); train_test_split(x)
train_test_split(x, y[1:])
train_test_split([], test_size=0.2)
train_test_split(x, test_size=17)
train_test_split(x, test_size=0.6, train_size=0.6)
train_test_split(x, test_size=0.1, stratify=y)
train_test_split(x, stratify=[*y[1:], "z"])
train_test_split(x, stratify=y, shuffle=False)
train_test_split(df, stratify=df.y.where(df.x > 0))
train_test_split(df, stratify=(df.x % 2).where(df.x > 0))
next(KFold(3).split(x))
KFold(1)
KFold(random_state=0)
tests(KFold(20), x)
tests(StratifiedKFold(12), x, y)
tests(StratifiedKFold(2), x, [at / 3 for at in x])
tests(StratifiedKFold(2), x, [[at % 2, 1] for at in x])
tests(GroupKFold(12), x, y, groups)
tests(GroupKFold(2), x, y)
tests(StratifiedKFold(2, shuffle=True, random_state=0), df, df.y)
shuffle(x, y, random_state=0), shuffle(df, random_state=1).index, resample(x, n_samples=4, random_state=2)
compute_class_weight("balanced", classes=np.unique(y), y=y)
e = pre.LabelEncoder(); e.fit_transform(y), e.classes_, e.inverse_transform([2, 0])
e = pre.LabelEncoder(); df["n"] = e.fit_transform(df.y); df.n, len(e.classes_)
pre.LabelEncoder().fit(df.y).transform(pd.Series(["z"]))
pre.LabelEncoder().fit([1, 2]).transform([3])
pre.LabelEncoder().transform([3])
pre.LabelBinarizer().fit_transform(y[:6]), pre.LabelBinarizer().fit_transform([0, 1, 0])
e = pre.MultiLabelBinarizer(); e.fit_transform([["b", "a"], ["c"]]), e.classes_
"""
for _seed in range(4):
    _LINES += f"x, y, _ = data({_seed}); train_test_split(x, stratify=y, random_state={_seed})\n"
    for _name in _SPLITTERS:
        _LINES += f"tests({_name}(3), *data({_seed}))\n"
        _LINES += f"tests({_name}(4, shuffle=True, random_state={_seed}), *data({_seed}))\n"
    for _name in _SHUFFLERS:
        _LINES += f"tests({_name}(2, test_size=0.3, random_state={_seed}), *data({_seed}))\n"

SNIPPETS = _snippets(_LINES, _names)
