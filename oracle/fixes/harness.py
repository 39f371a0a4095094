"""A Pipeline's epoch on the real libraries, with a fix's own code in the place that it is meant for."""

from __future__ import annotations

import ast
from pathlib import Path
from typing import Any

from transforms import build

import cv2
import imageio.v3
import pandas as pd
import skimage.io
import torch
from fixes.cases import Case, Json
from PIL import Image
from torch.utils.data import DataLoader
from torchvision.io import decode_image

LOADERS: Json = {
    "pil": Image.open,
    "pil-rgb": lambda path: Image.open(path).convert("RGB"),
    "cv2": cv2.imread,
    "cv2-unchanged": lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED),
    "torchvision": decode_image,
    "torchvision-rgb": lambda path: decode_image(path, mode="RGB"),
    "skimage": skimage.io.imread,
    "imageio": imageio.v3.imread,
}
LOADING = {
    "convert-to-rgb",
    "turn-upright",
    "scale-to-bytes",
    "load-as-floats",
    "blend-onto-white",
    "choose-frame",
    "read-indices",
}


class WrongPictureError(Exception):
    pass


def evaluate(code: str, result: str = "image", **given: Any) -> Any:
    """Runs a snippet with nothing imported. Gives its last expression, or else the variable `result`."""
    *statements, last = ast.parse(code).body
    exec(ast.unparse(ast.Module(statements, [])), given)
    value = eval(
        compile(ast.unparse(last), "<snippet>", "eval" if isinstance(last, ast.Expr) else "exec"), given
    )
    return given.get(result) if value is None else value


def with_steps(before: list[Json], after: list[Json], added: Any) -> list[Any]:
    """`added` stands where the new Pipeline differs, and for a step before that which it repeats."""
    added = list(added) if isinstance(added, tuple) else [added]
    same = next(
        (at for at, pair in enumerate(zip(before, after, strict=False)) if pair[0] != pair[1]), len(before)
    )
    start = next(at for at in range(same, -1, -1) if after[at]["op"].endswith(type(added[0]).__name__))
    return [build(after[:start]), *added, build(after[start + len(added) :])]


def rows_of(folder: Path, fix: Json) -> list[Json]:
    if fix.get("name") == "list-only-images":
        return [{"file": file} for file in evaluate(fix["code"], folder=folder)]
    if table := next(folder.glob("t.*"), None):
        frame = pd.read_csv(table) if table.suffix == ".csv" else pd.read_json(table, lines=True)
        frame = evaluate(fix["code"], "table", table=frame) if fix.get("name") == "fill-blanks" else frame
        return [row | {"file": folder / row["file"]} for row in frame.to_dict("records")]
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return [{"file": file, "label": int(file.parent.name == "b")} for file in files]


def run_pipeline(case: Case, folder: Path, fix: Json) -> None:
    """With an empty `fix`, the Pipeline as it is. Raises unless the epoch completes on the right pictures."""
    assert case.pipeline is not None
    name, code = fix.get("name"), fix.get("code", "")
    load, steps = LOADERS[case.pipeline["loader"]], [build(case.pipeline["transforms"])]
    options, model = dict(case.pipeline["dataloader"]), case.pipeline.get("model", {})
    if name in LOADING:
        load = lambda path: evaluate(code, path=path)  # noqa: E731
        steps = [] if name == "load-as-floats" else steps
    elif name in ("load-truncated", "read-heic"):
        evaluate(code)
    elif name in ("drop-last", "batch-size", "keep-as-list"):
        options |= evaluate(code, DataLoader=lambda _, **settings: settings)
    elif name == "remove-step":
        steps = [build(fix["change"]["pipeline"]["transforms"])]
    elif code and name not in ("list-only-images", "fill-blanks", "squeeze-label-axis"):
        steps = with_steps(
            case.pipeline["transforms"], fix["change"]["pipeline"]["transforms"], evaluate(code)
        )

    gone = {folder / path for path in fix.get("left_out", [])}
    rows = [row for row in rows_of(folder, fix) if row["file"] not in gone]
    if case.is_right and not gone and not case.is_right(load(str(rows[-1]["file"]))):
        raise WrongPictureError("it loads, but not as it should")
    for row in rows:
        row["image"] = load(str(row.pop("file")))
        for step in steps:
            row["image"] = step(row["image"])
    for batch in DataLoader(rows, **options):  # type: ignore[arg-type]
        if model.get("batch_norm"):
            torch.nn.BatchNorm1d(2)(torch.zeros(len(batch["label"]), 2))
        if model.get("squeezes_targets"):
            targets = batch["label"][:, None]
            squeezed = evaluate(code, targets=targets) if name == "squeeze-label-axis" else targets.squeeze()
            torch.nn.functional.cross_entropy(torch.zeros(len(targets), 2), squeezed)
