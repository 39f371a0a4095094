"""Run the very code of every kind of fix on the real libraries, on a fault that it is offered for.

Needs `npm run build` first: the fixes are the CLI's own. Name cases to record only those.
"""

from __future__ import annotations

import json
import multiprocessing
import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import warnings
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from fixes.cases import CASES, HERE, Case, Json
from fixes.harness import run_pipeline
from fixes.pictures import write_all

ROOT = Path(__file__).resolve().parents[1]
PICTURES = ROOT / "tests" / "recordings" / "fixes"
RECORDING = PICTURES.with_suffix(".json")
COMPLETES = "completes"


def lay_out(case: Case, project: Path) -> None:
    contents = {path: (PICTURES / name).read_bytes() for path, name in case.pictures.items()}
    for path, data in (contents | {path: text.encode() for path, text in case.texts.items()}).items():
        (project / "data" / path).parent.mkdir(parents=True, exist_ok=True)
        (project / "data" / path).write_bytes(data)
    (project / "given").with_suffix(".py" if case.script else ".json").write_text(
        case.script or json.dumps(case.pipeline)
    )


def offered(case: Case, project: Path) -> list[Json]:
    given = ["--code", "given.py"] if case.script else ["--pipeline", "given.json"]
    command = [
        shutil.which("node") or "node",
        str(ROOT / "dist" / "cli.js"),
        "audit",
        "data",
        "--json",
        *given,
    ]
    report = json.loads(subprocess.run(command, cwd=project, check=False, stdout=subprocess.PIPE).stdout)
    findings = [finding for finding in report["findings"] if finding["check"] == case.check]
    if not findings:
        sys.exit(f"There is no {case.check} in {project.name}: {report['summary']}")
    left_out = lambda fix: fix.get("files", findings[0]["files"]) if fix["name"] == "leave-out" else []  # noqa: E731
    return [fix | {"left_out": left_out(fix)} for fix in findings[0]["fixes"] if "name" in fix]


def script_with(script: str, fix: Json) -> str:
    if fix and fix["change"]["kind"] == "script":
        return str(fix["change"]["text"])
    if "code" not in fix:
        return script
    lines = fix["code"].splitlines()
    imports = [line for line in lines if line.startswith(("import ", "from "))]

    def fill(slot: re.Match[str]) -> str:
        return textwrap.indent(slot[2].format("\n".join(lines[len(imports) :])), slot[1])

    return "\n".join([*imports, re.sub(f"( *)pass{HERE}(.*)", fill, script)])


def epoch(name: str, project: Path, fix: Json) -> str:
    case = CASES[name]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(shutil.copytree(project, Path(scratch) / "project"))
        try:
            if case.script:
                for path in fix.get("left_out", []):
                    Path("data", path).unlink()
                exec(f"{script_with(case.script, fix)}\nassert {case.proof}", {})
            else:
                run_pipeline(case, Path("data"), fix)
        except Exception as error:
            return type(error).__name__
    return COMPLETES


def in_own_process(name: str, project: Path, fix: Json) -> str:
    """A fix may change a library's settings."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
        return process.submit(epoch, name, project, fix).result()


def record(name: str, project: Path) -> Json:
    case = CASES[name]
    lay_out(case, project)
    fixes = offered(case, project)
    before, *after = [in_own_process(name, project, fix) for fix in [{}, *fixes]]
    tried = [
        {"name": fix["name"], "code": fix["change"].get("diff", fix.get("code")), "after": result}
        for fix, result in zip(fixes, after, strict=True)
    ]
    print(
        name,
        before,
        [(fix["name"], fix["checked"], result) for fix, result in zip(fixes, after, strict=True)],
    )
    given = {"script": case.script} if case.script else {"pipeline": case.pipeline}
    files = {"pictures": case.pictures, "texts": case.texts}
    return {"check": case.check, **files, **given, "before": before, "fixes": tried}


def main() -> None:
    warnings.simplefilter("ignore")
    write_all(PICTURES)
    recorded = json.loads(RECORDING.read_text()) if sys.argv[1:] else {}
    with tempfile.TemporaryDirectory() as scratch:
        recorded |= {name: record(name, Path(scratch) / name) for name in sys.argv[1:] or CASES}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(case)}" for name, case in recorded.items())
    RECORDING.write_text(f"{{\n{lines}\n}}\n")


if __name__ == "__main__":
    main()
