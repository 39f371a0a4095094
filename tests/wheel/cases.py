"""Runs `batchlens.check` inside the scripts of recorded cases, and compares it with what they really did.

    python tests/wheel/cases.py CASE_DIR...

Each loop over a DataLoader is checked just before it starts, with its body as the step. A miss exits 1.
"""

import ast
import contextlib
import copy
import importlib
import json
import multiprocessing
import os
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import batchlens
import torch

# The words that differ between two releases of a library, or two runs.
INCIDENTAL = re.compile(
    r" ?\(\d+ bytes not processed\)|^OpenCV\(.*?error: |0x[0-9a-f.]+"
    r"|(?<=`r`\.)\n[\s\S]*|(?<![\w./])/(?:[\w.+-]+/)+"
)
PRELOADED = ("torchvision", "cv2", "pandas", "skimage.io", "albumentations", "tensordict")


class Found(BaseException):
    """A check did not pass, so the script need not go on."""


class Unreached(Exception):
    """The script raised this before it had a DataLoader."""


class CheckLoops(ast.NodeTransformer):
    """`for x in loader: body` becomes `def step(item): ...` and `for x in checked(loader, step): body`."""

    def __init__(self):
        self.scope = ast.Global

    def visit_FunctionDef(self, node):
        outer, self.scope = self.scope, ast.Nonlocal
        self.generic_visit(node)
        self.scope = outer
        return node

    def visit_For(self, node):
        step = ast.parse("def _step(_item):\n for _ in [_item]: pass").body[0]
        step.body[0].target, step.body[0].body = copy.deepcopy((node.target, node.body))
        names = {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        inner = {
            n.id
            for c in ast.walk(node)
            if isinstance(c, ast.comprehension)
            for n in ast.walk(c.target)
            if isinstance(n, ast.Name)
        }
        step.body[:0] = [self.scope(sorted(names - inner))] if names - inner else []
        self.generic_visit(node)
        is_counted = isinstance(node.iter, ast.Call) and getattr(node.iter.func, "id", "") == "enumerate"
        call = (
            ast.parse(f"_checked(_, {'lambda batch: _step((0, batch))' if is_counted else '_step'})")
            .body[0]
            .value
        )
        if is_counted:
            call.args[0], node.iter.args[0] = node.iter.args[0], call
        else:
            call.args[0], node.iter = node.iter, call
        return [step, node]


def run_script():
    """The report of the first check that does not pass, else of the first. None if no loader is reached."""
    reports, built, checked_already = [], [], []

    def check(*arguments):
        reports.append(batchlens.check(*arguments))
        if reports[-1].verdict != "passes":
            raise Found

    def checked(iterable, step):
        # tqdm holds what it wraps.
        loader = getattr(iterable, "iterable", iterable)
        if isinstance(loader, torch.utils.data.DataLoader) and loader not in checked_already:
            checked_already.append(loader)
            others = {f"loader {at}": other for at, other in enumerate(built) if other is not loader}
            check({"loader": loader, **others}, {"loader": step})
        return iterable

    def init(loader, *arguments, real=torch.utils.data.DataLoader.__init__, **keywords):
        real(loader, *arguments, **keywords)
        built.append(loader)

    def fit(_trainer, model, datamodule):
        model.log = lambda *_, **__: None
        steps = {
            "train": lambda batch: model.training_step(batch, 0),
            "val": lambda batch: model.validation_step(batch, 0),
        }
        check(datamodule, steps)

    def train(trainer):
        check(trainer.get_train_dataloader(), lambda batch: trainer.compute_loss(trainer.model, batch))

    source = Path("train.py").read_text()
    torch.utils.data.DataLoader.__init__ = init
    if "import lightning" in source:
        importlib.import_module("lightning").Trainer.fit = fit
    if "from transformers" in source:
        importlib.import_module("transformers").Trainer.train = train
    tree = ast.fix_missing_locations(CheckLoops().visit(ast.parse(source)))
    if "DataLoader" not in source and "Trainer" not in source:
        return None
    try:
        exec(compile(tree, "train.py", "exec"), {"__name__": "__main__", "_checked": checked})
    except Found:
        return reports[-1]
    except ModuleNotFoundError:
        raise
    except Exception as error:
        if reports or built:
            raise
        raise Unreached(type(error).__name__) from error
    return reports[0] if reports else None


def miss(expected, report):
    """How a report differs from the recording, if it does."""

    def named(findings):
        return {
            Path(os.path.relpath(report.root / file, "data")).as_posix()
            for one in findings
            for file in one["files"]
        }

    verdicts = {expected["outcome"], expected.get("verdict", "unknown"), *expected.get("verdicts", [])} - {
        "unknown"
    }
    if report.verdict not in verdicts:
        return f"{report.summary} Expected: {' or '.join(verdicts)}"
    if expected["error"]:
        failure, error = report.failure, expected["error"]
        got = (failure["type"], failure["step"], INCIDENTAL.sub("", failure["message"]).strip())
        wanted = (error["type"], expected["step"], INCIDENTAL.sub("", error["message"]).strip())
        compared = 2 if expected.get("any_message") else 3
        if got[:compared] != wanted[:compared]:
            return f"{got}, expected {wanted}"
    blames = [set(files) for files in (expected["blame"], expected.get("other_blame")) if files]
    severity = "silent" if report.verdict == "passes" else "crash"
    blamed = named(finding for finding in report.findings if finding["severity"] == severity)
    return (
        f"blames {sorted(blamed)}, expected {sorted(blames[0])}" if blames and blamed not in blames else None
    )


def _judge(case, folder, sender):
    os.chdir(shutil.copytree(case, Path(folder, "case")))
    sys.argv = ["train.py"]
    expected = json.loads(Path("expected.json").read_text())
    try:
        with (
            open(os.devnull, "w") as sink,
            contextlib.redirect_stdout(sink),
            contextlib.redirect_stderr(sink),
        ):
            report = run_script()
    except ModuleNotFoundError as error:
        return sender.send(("skipped", f"it needs {error.name}"))
    except Unreached as error:
        is_recorded = expected["error"] and expected["step"] is None
        return sender.send(
            ("skipped" if is_recorded else "MISSED", f"it raises {error} before any DataLoader")
        )
    except ImportError:
        if not expected["error"] or expected["step"] is not None:
            raise
        return sender.send(("skipped", "it fails on an import outside its loops"))
    if report is None:
        return sender.send(("skipped", "it builds no DataLoader"))
    if report.verdict == "passes" and expected["error"]:
        return sender.send(("skipped", "check passes, and the script then really ran to its end"))
    wrong = miss(expected, report)
    silent = ", ".join(finding["check"] for finding in report.findings if finding["severity"] != "advice")
    unsaid = "its silent fault is not reported" if expected["silent"] and not silent else silent
    return sender.send(("MISSED", wrong) if wrong else ("right", unsaid))


def judge(case):
    """Gives "right", "MISSED" or "skipped", and a remark. It runs in a process and a folder of its own."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    receiver, sender = context.Pipe(duplex=False)
    with tempfile.TemporaryDirectory() as folder:
        process = context.Process(target=_judge, args=(Path(case).resolve(), folder, sender))
        process.start()
        sender.close()
        try:
            return receiver.recv()
        except EOFError:
            return "MISSED", "the script, or the check, raised"
        finally:
            process.join()


def main():
    os.environ["NO_ALBUMENTATIONS_UPDATE"] = "1"
    torch.set_num_threads(1)
    for name in PRELOADED:
        with contextlib.suppress(ModuleNotFoundError):
            importlib.import_module(name)
    tally = Counter()
    for case in (Path(name) for name in sys.argv[1:] if Path(name, "train.py").is_file()):
        result, remark = judge(case)
        tally[result] += 1
        print(f"{result:8}{case.name}{': ' if remark else ''}{remark}", flush=True)
    print(", ".join(f"{number} {result}" for result, number in tally.items()))
    return 1 if tally["MISSED"] or not tally["right"] else 0


if __name__ == "__main__":
    sys.exit(main())
