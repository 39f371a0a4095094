"""Records the attributes of the real image and array classes, so that `hasattr` on a stand-in is right."""

import io
import json
from pathlib import Path

import numpy as np
import torch
from PIL import Image

TARGET = Path(__file__).resolve().parents[1] / "python/batchlens/bridge/attributes.json"


def main() -> None:
    png = io.BytesIO()
    Image.new("L", (1, 1)).save(png, "PNG")
    examples = {
        "pil": Image.open(png),
        "numpy": np.zeros(1),
        "numpy-scalar": np.float64(0),
        "tensor": torch.zeros(1),
    }
    names = {
        kind: " ".join(name for name in dir(value) if name[0] != "_") for kind, value in examples.items()
    }
    TARGET.write_text(json.dumps(names, indent=2) + "\n")


if __name__ == "__main__":
    main()
