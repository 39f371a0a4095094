"""What a path's own words, and the line that uses it, say about its purpose."""

import linecache
import re

from ..bridge import notes

_OUTPUT = re.compile(
    r"out(put)?s?|log(s|dir)?|ckpts?|checkpoints?|saved?|results?|runs?|models?|weights?|cached?|wandb|snapshots?"
    r"|exps?|experiments?|pretrained|resume|samples|generated|pred(s|ictions?)?|configs?|tensorboard|vis"
)
_DATA = re.compile(r"data|(?<!pre)train|image|img|input|photo|picture|frame|root")
_KINDS = {
    "train": r"train(ing)?|trn",
    "val": r"val(id|idation)?|dev",
    "test": r"test(ing)?",
    "masks": r"masks?|labels?|gt|seg(s|mentations?)?|annotations?",
    "images": r"im(age|g)s?|photos|pictures",
}
_PICTURE = re.compile(r"\.(jpe?g|png|bmp|gif|tiff?|webp|p[pgb]m)$", re.IGNORECASE)
_CHECKPOINT = re.compile(r"\.(pth?|ckpt|safetensors|bin|pth\.tar)$")
_INSISTS = re.compile(
    r"\s*assert |\s*if not .*:\s*(?:(?:print|log).*\s*)?(?:raise |(?:sys\.)?exit\(|\w+\.error\()"
)
SPLITS = frozenset(("train", "val", "test"))


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def is_picture(name: str) -> bool:
    return _PICTURE.search(name) is not None


def is_checkpoint(name: str) -> bool:
    return _CHECKPOINT.search(name) is not None


def is_file_name(name: str) -> bool:
    return re.search(r"\.[a-zA-Z]\w{1,10}$|(^|/)\.[\w-]+$", name) is not None


def is_mount(path: str) -> bool:
    """Whether a folder is where a notebook service puts all of a user's datasets and files."""
    return re.search(r"/(input|content|g?drive|My ?Drive|kaggle)$", path) is not None


def speaks_of_data(text: str) -> bool:
    return _DATA.search(text.lower()) is not None


def speaks_of_output(text: str) -> bool:
    return any(map(_OUTPUT.fullmatch, _words(text)))


def is_output(parts: list[str]) -> bool:
    """The last part that speaks of either decides: `runs/7` is an output, and `runs/data` is not."""
    telling = [part for part in parts if speaks_of_data(part) or speaks_of_output(part)]
    return bool(telling) and speaks_of_output(telling[-1])


def kinds(name: str) -> frozenset[str]:
    """What a folder holds by its name: {"train", "masks"} for `train_gt`."""
    words = _words(name)
    found = {kind for kind, pattern in _KINDS.items() if any(re.fullmatch(pattern, word) for word in words)}
    return frozenset(found - {"images"} if "masks" in found else found)


def disagree(name: str, other: str) -> bool:
    """Whether two folders are named for different splits, or one for images and one for masks."""
    mine, theirs = kinds(name), kinds(other)
    pairs = ((mine & SPLITS, theirs & SPLITS), (mine - SPLITS, theirs - SPLITS))
    return any(one and another and not one & another for one, another in pairs)


def calling_lines(count: int = 1) -> str:
    place = notes.user_place()
    return "".join(linecache.getline(place[0], place[1] + offset) for offset in range(count)) if place else ""


def caller_insists() -> bool:
    """Whether the script is about to stop, should the path that it asks about not exist."""
    return _INSISTS.match(calling_lines(3)) is not None


def caller_makes_folder() -> bool:
    return re.search(r"makedirs|mkdir", calling_lines(2)) is not None


def caller_downloads() -> bool:
    """Whether the script is about to download the file that it asks about, should it not exist."""
    return re.match(r"(?is)\s*if not .*(download|urlretrieve|wget|urlopen)", calling_lines(4)) is not None
