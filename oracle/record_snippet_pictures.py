"""Writes the small pictures that snippets load."""

from pathlib import Path

from transforms import make_image

from PIL import Image

FOLDER = Path(__file__).resolve().parents[1] / "tests/snippets/pictures"
MODES = {"rgb.jpg": "RGB", "gray.png": "L", "rgba.png": "RGBA", "palette.png": "P", "deep.png": "I;16"}


def main() -> None:
    for folder in ("cat", "dog/young"):
        (FOLDER / folder).mkdir(parents=True, exist_ok=True)
    for name, mode in MODES.items():
        make_image(mode, 16, 12).save(FOLDER / "cat" / name)
    exif = Image.Exif()
    exif[274] = 6
    make_image("RGB", 16, 12).save(FOLDER / "dog/turned.jpg", exif=exif)
    Image.frombytes("L", (4, 3), bytes([0, 0, 1, 1, 0, 2, 2, 1, 0, 0, 0, 255])).save(
        FOLDER / "dog/young/mask.png"
    )
    (FOLDER / "dog/cut.png").write_bytes((FOLDER / "cat/rgba.png").read_bytes()[:300])
    (FOLDER / "dog/notes.txt").write_text("not a picture\n")


if __name__ == "__main__":
    main()
