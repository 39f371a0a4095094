"""Write small Parquet files with pyarrow and Hugging Face, and record what pyarrow reads back."""

import io
import json
import random
import shutil
import zlib
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

import datasets
from PIL import Image

OUT = Path(__file__).resolve().parents[1] / "tests" / "recordings" / "parquet"
ROWS = 12


def picture(row: int) -> bytes:
    """Its height tells which row it is from."""
    file = io.BytesIO()
    pixels = random.Random(row).randbytes(4 * (4 + row) * 3)
    Image.frombytes("RGB", (4, 4 + row), pixels).save(file, "JPEG" if row == 1 else "PNG")
    return file.getvalue()


def hub_table() -> pa.Table:
    features = datasets.Features(
        {"image": datasets.Image(), "label": datasets.ClassLabel(names=["cat", "dog"])}
    )
    images = [{"bytes": picture(row), "path": None} for row in range(ROWS)]
    return datasets.Dataset.from_dict({"image": images, "label": [0, 1] * (ROWS // 2)}, features).data.table


def mixed_table() -> pa.Table:
    return pa.table(
        {
            "photo": [{"bytes": picture(0), "path": "a.png"}, {"bytes": None, "path": "b.png"}, None],
            "raw/jpg": [picture(1), None, b"no picture"],
            "pages": [[{"bytes": picture(2), "path": ""}, {"bytes": picture(3), "path": ""}], [], None],
            "digest": [b"\0\1", b"\2", None],
            "id": [1, None, 2**60 + 1],
            "score": [0.5, float("nan"), None],
            "text": ["gro\u00df\n", "", None],
            "seen": [True, False, None],
            "box": [{"xy": [1, 2]}, {"xy": []}, None],
        }
    )


def written(table: pa.Table, **options: object) -> bytes:
    file = io.BytesIO()
    pq.write_table(table, file, **options)
    return file.getvalue()


def zeroed(data: bytes, at: int, length: int) -> bytes:
    return data[:at] + bytes(length) + data[at + length :]


def end_of_first_page(gzipped: bytes) -> int:
    inflater = zlib.decompressobj(wbits=31)
    inflater.decompress(gzipped[gzipped.index(b"\x1f\x8b\x08") :])
    return len(gzipped) - len(inflater.unused_data)


def is_readable(data: bytes) -> bool:
    try:
        pq.read_table(io.BytesIO(data))
    except (OSError, pa.ArrowException):
        return False
    return True


def main() -> None:
    codecs = ("none", "snappy", "gzip", "zstd", "brotli", "lz4")
    files = {f"hub-{codec}": written(hub_table(), compression=codec, row_group_size=5) for codec in codecs}
    hub, gzipped = files["hub-snappy"], files["hub-gzip"]
    files |= {
        "hub-pages-v2": written(hub_table(), data_page_version="2.0", use_dictionary=False),
        "mixed": written(mixed_table()),
        "metadata": written(pa.table({"file_name": ["0.png", "1.png"], "label": [0, 1]})),
        "long": written(pa.table({"reading": pa.repeat(0, 2_500_000)})),
        "empty": b"",
        "cut": hub[: len(hub) // 2],
        "pointer": b"version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n",
        "garbled": hub[:22] + b"\xff" * 64 + hub[86:],
        "garbled-schema": zeroed(hub, hub.index(b"ARROW:schema") + 40, 16),
        "wrong-checksum": zeroed(gzipped, end_of_first_page(gzipped) - 8, 4),
    }
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir(parents=True)
    for name, data in files.items():
        (OUT / f"{name}.parquet").write_bytes(data)
    (OUT / "readable.json").write_text(
        json.dumps({name: is_readable(data) for name, data in files.items()}) + "\n"
    )


if __name__ == "__main__":
    main()
