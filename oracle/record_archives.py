"""Pack one small dataset in every way that Python's zipfile and tarfile can, beside the folder itself."""

import bz2
import gzip
import io
import json
import lzma
import random
import shutil
import tarfile
import zipfile
from pathlib import Path

from PIL import Image

OUT = Path(__file__).resolve().parents[1] / "tests" / "recordings" / "archives"
# Over the 100 bytes that a tar header holds.
DEEP = f"dog/{'kennel-' * 8}/{'puppy-' * 8}.png"


class Pipe(io.BytesIO):
    """Makes zipfile write each member's sizes after its data."""

    def seek(self, *_: int) -> int:
        raise OSError


def dataset() -> dict[str, bytes]:
    files = {"cat/empty.png": b"", "notes.txt": b"no label here\n" * 20}
    for index, name in enumerate(["cat/0.png", "cat/1.jpg", "cat/gro\u00df.png", "dog/0.png", DEEP]):
        file = io.BytesIO()
        picture = Image.frombytes("RGB", (8, 6 + index), random.Random(index).randbytes(8 * (6 + index) * 3))
        picture.save(file, "JPEG" if name.endswith("jpg") else "PNG")
        files[name] = file.getvalue()
    return dict(sorted(files.items()))


def zipped(files: dict[str, bytes], method: int = zipfile.ZIP_DEFLATED, *, piped: bool = False) -> bytes:
    out = Pipe() if piped else io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)
        archive.comment = b"a comment"
    return out.getvalue()


def zipped_64(files: dict[str, bytes]) -> bytes:
    """With the limit under zero, every size and offset goes into a Zip64 record."""
    limit = vars(zipfile)["ZIP64_LIMIT"]
    vars(zipfile)["ZIP64_LIMIT"] = -1
    try:
        return zipped(files)
    finally:
        vars(zipfile)["ZIP64_LIMIT"] = limit


def tarred(
    files: dict[str, bytes], kind: int = tarfile.PAX_FORMAT, links: tuple[tuple[bytes, str, str], ...] = ()
) -> bytes:
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w", format=kind) as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        for link_type, name, target in links:
            info = tarfile.TarInfo(name)
            info.type, info.linkname = link_type, target
            archive.addfile(info)
    return out.getvalue()


def streamed(tar: bytes) -> str | None:
    """The error that comes of reading a tar as WebDataset does."""
    try:
        with tarfile.open(fileobj=io.BytesIO(tar), mode="r|*") as stream:
            for member in stream:
                if file := stream.extractfile(member):
                    file.read()
    except tarfile.ReadError as error:
        return str(error)
    return None


def cuts(archives: dict[str, bytes]) -> str:
    """For some lengths of some tars, the error on reading that much."""
    lengths = {"whole/pax.tar": range(0, 9000, 128), "whole/pax.tar.gz": range(400, 2000, 50)}
    errors = {name: [[end, streamed(archives[name][:end])] for end in ends] for name, ends in lengths.items()}
    return json.dumps(errors) + "\n"


def main() -> None:
    files = dataset()
    wrapped = {f"pets/{name}": data for name, data in files.items()}
    clutter = {"__MACOSX/pets/cat/._0.png": b"\0\5\26\7", "pets/": b"", "pets/cat/": b""}
    tar = tarred(files)
    links = (
        (tarfile.LNKTYPE, "hard.png", "cat/0.png"),
        (tarfile.SYMTYPE, "dog/soft.png", "../cat/0.png"),
        (tarfile.SYMTYPE, "dog/dangling.png", "../../outside.png"),
        (tarfile.DIRTYPE, "bird", ""),
    )
    archives = {
        "whole/stored.zip": zipped(files, zipfile.ZIP_STORED),
        "whole/deflated.zip": zipped(files),
        "whole/piped.zip": zipped(files, piped=True),
        "whole/zip64.zip": zipped_64(files),
        "whole/macos.zip": zipped(clutter | wrapped),
        "whole/pax.tar": tar,
        "whole/gnu.tar": tarred({f"./{name}": data for name, data in files.items()}, tarfile.GNU_FORMAT),
        "whole/ustar.tar": tarred(wrapped, tarfile.USTAR_FORMAT),
        "whole/pax.tar.gz": gzip.compress(tar, mtime=0),
        "whole/two-parts.tar.gz": gzip.compress(tar[:3000], mtime=0) + gzip.compress(tar[3000:], mtime=0),
        "whole/leading.zip": b"#!/bin/sh\n" * 70 + zipped(files),
        "whole/leading64.zip": b"#!/bin/sh\n" * 70 + zipped_64(files),
        "whole/trailing.zip": zipped(files) + b"<!-- served in 3 ms -->" * 9,
        "packed/bzip2.zip": zipped(files, zipfile.ZIP_BZIP2),
        "packed/lzma.zip": zipped(files, zipfile.ZIP_LZMA),
        "packed/pax.tar.bz2": bz2.compress(tar),
        "packed/pax.tar.xz": lzma.compress(tar),
        "classes.zip": zipped({name: files[name] for name in ("cat/0.png", "dog/0.png")}),
        "links.tar": tarred({"cat/0.png": files["cat/0.png"], "../escape.txt": b"x"}, links=links),
        "shards/shard-0.tar": tarred({"a.png": files["cat/0.png"], "a.cls": b"0"}),
        "shards/shard-1.tar.gz": gzip.compress(tarred({"b.png": files["dog/0.png"], "b.cls": b"1"}), mtime=0),
    }
    shutil.rmtree(OUT, ignore_errors=True)
    for name, data in (archives | wrapped).items():
        (OUT / name).parent.mkdir(parents=True, exist_ok=True)
        (OUT / name).write_bytes(data)
    (OUT / "cuts.json").write_text(cuts(archives))


if __name__ == "__main__":
    main()
