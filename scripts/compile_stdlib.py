"""Runs inside Pyodide, for `build-python.mjs`."""

import importlib.util
import io
import marshal
import sys
import zipfile


def compiled_zip() -> bytes:
    """The running interpreter's standard library, with bytecode in place of source."""
    path = next(entry for entry in sys.path if entry.endswith(".zip"))
    packed = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(packed, "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(".py"):
                code = compile(content, f"{path}/{name}", "exec", dont_inherit=True)
                name, content = f"{name}c", importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)
            target.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
