"""HEIC, through pillow-heif. Its libheif is under the LGPL, so it is an optional dependency."""

from typing import Literal


def decode(file: bytes) -> tuple[int, int, int, bytes] | Literal["unopened", "refused"]:
    """The width, height, channels and samples, or the stage that failed: see `Decoded` in src/scan/codecs.rs.

    Any exception, such as an ImportError, means that there is no decoder for the file.
    """
    import pillow_heif

    try:
        opened = pillow_heif.open_heif(file)
        primary = opened[opened.primary_index]
    except (EOFError, ValueError, SyntaxError, IndexError):  # The last is for a file with no picture.
        return "unopened"
    try:
        picture = primary.to_pillow()
    except UnicodeDecodeError:  # It hides which error libheif gave.
        raise
    except (EOFError, ValueError):
        return "refused"
    if picture.mode == "RGBa":
        picture = picture.convert("RGBA")
    return picture.width, picture.height, len(picture.getbands()), picture.tobytes()
