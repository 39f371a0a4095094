"""WebP, AVIF, JPEG 2000, and files that are no images."""

from collections.abc import Iterator

from .pictures import File, animate, encode, exif, patch, picture


def files() -> Iterator[File]:
    for mode in ("RGB", "RGBA"):
        yield f"{mode}.webp", encode(picture(mode), "WEBP")
        yield f"{mode}-lossless.webp", encode(picture(mode), "WEBP", lossless=True)
        yield f"{mode}-animated.webp", animate("WEBP", mode, 2)
        yield f"{mode}-animated.avif", animate("AVIF", mode, 2)
    for mode in ("L", "RGB", "RGBA"):
        yield f"{mode}.avif", encode(picture(mode), "AVIF")
    yield "cut-in-exif.webp", encode(picture(), "WEBP", exif=exif(6))[:-4]
    for kind in ("webp", "avif"):
        yield f"orientation-6.{kind}", encode(picture(), kind, exif=exif(6))
        yield f"{kind}-named.jpg", encode(picture(), kind)
    yield "gray-alpha.avif", encode(picture("RGBA"), "AVIF", subsampling="4:0:0")
    for mode in ("L", "LA", "I;16", "RGB", "RGBA", "CMYK", "YCbCr"):
        yield f"{mode}.jp2", encode(picture(mode), "JPEG2000")
        yield f"{mode}.j2k", encode(picture(mode), "JPEG2000", no_jp2=True)
    gray = encode(picture("L"), "JPEG2000")
    yield "gray-called-srgb.jp2", patch(gray, gray.index(b"colr") + 10, b"\x10")
    yield "bytes-after-end.avif", encode(picture(), "AVIF") + b"<html>and more</html>"
    yield "signed.jp2", encode(picture("L"), "JPEG2000", signed=True)

    for extension in ("jpg", "png", "gif", "bmp", "tif", "webp", "ppm", "txt"):
        yield f"empty.{extension}", b""
        yield f"page.{extension}", b"<!DOCTYPE html><html><body>404 Not Found</body></html>\n"
    for length in (2, 3, 5, 14):
        yield f"{length}-bytes.jpg", b"404: Not Found"[:length]
    yield (
        "pointer.jpg",
        b"version https://git-lfs.github.com/spec/v1\noid sha256:" + b"0" * 64 + b"\nsize 9\n",
    )
    yield "._photo.jpg", b"\0\5\x16\7\0\2\0\0Mac OS X".ljust(4096, b"\0")
    yield ".DS_Store", b"\0\0\0\1Bud1\0\0\x10\0\0\0\x08\0".ljust(6148, b"\0")
    yield "Thumbs.db", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1".ljust(512, b"\0")
    yield "zeros.jpg", bytes(100)
    yield "drawing.svg", b'<svg xmlns="http://www.w3.org/2000/svg"/>'
    yield "paper.pdf", b"%PDF-1.4\n%%EOF\n"
    yield "photo.jxl", b"\xff\x0a\xfa\x1f" + bytes(20)
    yield "labels.csv", b"image,label\na.jpg,1\n"
    yield "no-extension", b"some notes\n"
