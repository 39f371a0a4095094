import io
import re
from collections import OrderedDict

import yaml

_DOCUMENTS = [
    "",
    "# nothing\n",
    "a: [1e-3, 1.0e-3, 1.e+3, .5, -.inf, 1_000, 0x1F, 017, 08, 0b11, 1:30, +7, 1.2.3]",
    "a: [yes, No, ON, off, y, True, tRue, ~, null, None, '1', \"no\"]",
    "a:\nb: ''\n1: x\nno: y\n",
    "size: (224, 224)\npath: C:\\data # note\nurl: http://host:80/x#y\n",
    "base: &b {x: 1, y: 2}\nmore: &m {x: 3, z: 4}\nuse:\n  <<: [*b, *m]\n  y: 5\n",
    "text: |\n  one\n  two\nfolded: >-\n  one\n  two\n",
    "list:\n- a\n- b: 1\n  c: 2\n- - 3\n",
    "names: ['a', 'b',\n'c'\n]\nnc: 3\n",
    "model:\n  anchors: [\n  [1, 2], # small\n  [3, 4],\n  ]\n  head: {a: 1,\n b: 2}\n",
    "a: 1\na: 2\n",
    "\ufeff---\r\na: 1\r\n...\r\n",
    "a: !!float 1e-3\nb: !!str 1\nc: ${d.e}/x\nd: ???\n",
    "a: !!python/tuple [1, 2]",
    "a: !custom 1",
    "day: 2024-01-02",
]
_DATA = {
    "b": [1, {"x": None, "y": [True]}, []],
    "a": {"lr": 1e-05, "s": ["1", "no", "a: b", "", "it's", "-"]},
}

SNIPPETS = {repr(text): lambda text=text: yaml.safe_load(io.StringIO(text)) for text in _DOCUMENTS[:-3]}
SNIPPETS |= {
    repr(text): lambda text=text: yaml.load(text, Loader=yaml.FullLoader) for text in _DOCUMENTS[-3::2]
}


def an_unknown_tag_is_refused():
    try:
        yaml.safe_load(_DOCUMENTS[-2])
    except yaml.YAMLError as error:
        return type(error).__name__, str(error).splitlines()[0]


def several_documents():
    return list(yaml.safe_load_all("a: 1\n---\n- 2\n"))


def base_loader_keeps_text():
    return yaml.load("a: [1, no]", yaml.BaseLoader)


def a_loader_of_ones_own():
    class Loader(yaml.SafeLoader):
        pass

    Loader.add_implicit_resolver("tag:yaml.org,2002:float", re.compile(r"^\d+e-?\d+$"), list("0123456789"))
    Loader.add_constructor("!join", lambda loader, node: "/".join(loader.construct_sequence(node)))
    return yaml.load("a: 1e-3\nb: !join [x, y]", Loader), yaml.safe_load("1e-3")


def mappings_kept_in_order():
    class Loader(yaml.Loader):
        pass

    tag = yaml.resolver.BaseResolver.DEFAULT_MAPPING_TAG
    Loader.add_constructor(tag, lambda loader, node: OrderedDict(loader.construct_pairs(node)))
    options = yaml.load("b: {c: !!float 1e-4}\na: ~", Loader=Loader)
    return type(options["b"]).__name__, options


def names_in_submodules():
    from yaml.constructor import ConstructorError
    from yaml.loader import SafeLoader

    try:
        return yaml.load("a: !x 1", SafeLoader)
    except ConstructorError:
        return yaml.load(b"a: 1", yaml.loader.FullLoader)


def dump():
    return yaml.dump(_DATA), yaml.safe_dump(_DATA, sort_keys=False)


def dump_loads_again():
    return yaml.safe_load(yaml.dump({"a": "two\nlines", "b": float("inf"), "c": "é #1"}))
