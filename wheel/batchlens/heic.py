"""HEIC, through pillow-heif. Its libheif is under the LGPL, so it is an optional dependency."""


def decode(file: bytes) -> tuple[int, int, bytes] | None:
    """The width, height and RGBA samples, or None for damaged data.

    Any exception, such as an ImportError, means that there is no decoder for the file.
    """
    import pillow_heif

    try:
        picture = pillow_heif.open_heif(file).to_pillow()
    except (EOFError, ValueError, IndexError):  # The last is for a file with no picture.
        return None
    return picture.width, picture.height, picture.convert("RGBA").tobytes()
