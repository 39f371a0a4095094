"""OpenCV: reading, colours, geometry, filters and drawing."""

import os
import pathlib
import runpy

import cv2
import numpy as np
from PIL import Image

_on_each = runpy.run_path(os.path.join(os.path.dirname(__file__), "_inputs.py"))["on_each"]


def _ones(*channels, dtype="uint8"):
    return lambda: np.ones((10, 12, *channels), dtype)


_NAMES = {"cv2": cv2, "np": np, "pathlib": pathlib, "Image": Image}
_KINDS = {
    "gray": _ones(),
    "one channel": _ones(1),
    "colour": _ones(3),
    "alpha": _ones(4),
    "deep": _ones(dtype="uint16"),
    "float32": _ones(3, dtype="float32"),
    "float64": _ones(3, dtype="float64"),
}
_ODD_KINDS = {
    "nothing": lambda: None,
    "empty": lambda: np.ones((0, 12, 3), np.uint8),
    "int64": _ones(dtype="int64"),
    "bool": _ones(dtype="bool"),
    "five channels": _ones(5),
    "channels first": lambda: np.ones((3, 9, 200), np.uint8),
    "PIL": lambda: Image.new("RGB", (12, 10)),
}

ON_ANYTHING = """
cv2.cvtColor(x, cv2.COLOR_BGR2RGB) ; cv2.cvtColor(x, cv2.COLOR_BGR2GRAY) ; cv2.cvtColor(x, cv2.COLOR_GRAY2RGB)
cv2.resize(x, (9, 8)) ; cv2.resize(x, (6, 5)) ; cv2.resize(x, (9, 8), interpolation=cv2.INTER_NEAREST)
cv2.resize(x, (7, 3), interpolation=cv2.INTER_AREA) ; cv2.flip(x, 1) ; cv2.rotate(x, cv2.ROTATE_90_CLOCKWISE)
cv2.copyMakeBorder(x, 1, 2, 3, 4, cv2.BORDER_REFLECT) ; cv2.warpAffine(x, np.eye(2, 3), (9, 8))
cv2.warpPerspective(x, np.eye(3), (9, 8), flags=cv2.INTER_NEAREST)
"""

ON_IMAGES = """
cv2.cvtColor(x, cv2.COLOR_BGRA2RGBA) ; cv2.cvtColor(x, cv2.COLOR_RGBA2RGB)
cv2.cvtColor(x, cv2.COLOR_RGB2LAB) ; cv2.cvtColor(x, cv2.COLOR_HSV2BGR) ; cv2.cvtColor(x, cv2.COLOR_BGR2YCrCb)
cv2.pyrDown(x) ; cv2.pyrUp(x) ; cv2.resize(x, None, fx=1.3, fy=0.75, interpolation=cv2.INTER_CUBIC)
cv2.transpose(x) ; cv2.split(x)
cv2.remap(x, np.ones((9, 9), "float32"), np.ones((9, 9), "float32"), cv2.INTER_LINEAR) ; cv2.blur(x, (3, 3))
cv2.GaussianBlur(x, (5, 5), 0) ; cv2.medianBlur(x, 3) ; cv2.medianBlur(x, 7) ; cv2.bilateralFilter(x, 3, 5, 5)
cv2.filter2D(x, -1, np.ones((3, 3))) ; cv2.Sobel(x, cv2.CV_64F, 1, 0) ; cv2.Canny(x, 1, 2)
cv2.equalizeHist(x) ; cv2.dilate(x, np.ones((3, 3)), iterations=2)
cv2.morphologyEx(x, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8)) ; cv2.threshold(x, 0.5, 255, cv2.THRESH_BINARY)
cv2.threshold(x, 0, 255, cv2.THRESH_OTSU) ; cv2.bitwise_not(x)
cv2.adaptiveThreshold(x, 255, cv2.ADAPTIVE_THRESH_MEAN_C, 0, 3, 2) ; cv2.createCLAHE(2.0).apply(x)
cv2.mean(x) ; cv2.inRange(x, 0, 1) ; cv2.LUT(x, np.arange(256, dtype="float32"))
cv2.convertScaleAbs(x, alpha=2) ; cv2.normalize(x, None, 0, 1, cv2.NORM_MINMAX, cv2.CV_32F)
cv2.merge([x, x]) ; cv2.hconcat([x, x[:5]]) ; cv2.vconcat([x, x]) ; cv2.addWeighted(x, 4, x, -4, 128)
cv2.add(x, x[:5]) ; cv2.bitwise_and(x, x, mask=x) ; cv2.rectangle(x, (1, 1), (3, 3), (255, 0, 0), -1)
cv2.circle(x[:, ::-1], (1, 1), 2, 1)
"""

WITHOUT_AN_IMAGE = """
cv2.GaussianBlur(x, (3, 3), 0) ; cv2.blur(x, (3, 3)) ; cv2.medianBlur(x, 3) ; cv2.dilate(x, None)
cv2.erode(x, None) ; cv2.morphologyEx(x, cv2.MORPH_OPEN, None) ; cv2.inRange(x, 0, 1) ; cv2.equalizeHist(x)
cv2.imwrite("a.png", x) ; cv2.imdecode(x, 1) ; cv2.imencode(".png", x) ; cv2.imread(x)
cv2.threshold(x, 1, 1, 0) ; cv2.split(x)
"""

ARGUMENTS = """
cv2.resize(x, 9) ; cv2.resize(x, (9.5, 9)) ; cv2.resize(x, x.shape) ; cv2.resize(x, (0, 9))
cv2.resize(x, [9, 8], 0) ; cv2.resize(x, None, fx=0.01, fy=0.01) ; cv2.resize(x, None, fx=2)
cv2.resize(src=x, dsize=np.array([9, 8])) ; cv2.copyMakeBorder(x, -1, 0, 0, 0, 0)
cv2.copyMakeBorder(x, 1, 1.5, 0, 0, 0) ; cv2.GaussianBlur(x, (4, 4), 0) ; cv2.GaussianBlur(x, (0, 0), 10)
cv2.medianBlur(x, 4) ; cv2.warpAffine(x, np.eye(3), (9, 8)) ; cv2.resize("a", (9, 8))
cv2.getRotationMatrix2D((2, 3.5), 30, 1.5) ; cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 9))
cv2.fillPoly(x, [np.ones((4, 2))], 1) ; cv2.fillPoly(x, [np.ones((4, 2), np.int32)], color=1)
cv2.setNumThreads(0) ; cv2.imwrite("a.xyz", x) ; cv2.imwrite("absent/a.png", x)
cv2.imdecode(cv2.imencode(".jpg", x)[1], 1) ; cv2.imdecode(b"abc", 1) ; cv2.imread(PICTURES + "absent.png")
cv2.imread(PICTURES) ; cv2.__version__ > "4.5" ; cv2.imread(PICTURES + "dog/notes.txt")
cv2.imread(pathlib.Path(PICTURES, "cat/rgb.jpg")) ; cv2.applyColorMap(x, 2)
cv2.imdecode(np.fromfile(PICTURES + "cat/rgba.png", np.uint8), cv2.IMREAD_UNCHANGED)
cv2.imdecode(np.frombuffer(pathlib.Path(PICTURES, "cat/gray.png").read_bytes(), np.uint8), cv2.IMREAD_COLOR)
"""

ON_A_MASK = """
x ; cv2.resize(x, (7, 2), interpolation=cv2.INTER_NEAREST) ; cv2.resize(x, (8, 6)) ; cv2.resize(x, (2, 3))
cv2.flip(x, 0) ; cv2.flip(x, -1) ; cv2.rotate(x, 0) ; cv2.rotate(x, 2)
cv2.copyMakeBorder(x, 1, 0, 2, 0, 0, value=7)
[cv2.copyMakeBorder(x, 2, 0, 0, 2, border) for border in range(5)] ; cv2.cvtColor(x, cv2.COLOR_GRAY2BGRA)
[cv2.threshold(x, 1, 9, rule)[1] for rule in range(5)] ; cv2.inRange(x, 1, 2) ; cv2.bitwise_not(x)
cv2.countNonZero(x)
cv2.warpAffine(x, np.float32([[1, 0, 1], [0, 1, 1]]), (4, 3), flags=cv2.INTER_NEAREST, borderValue=9)
cv2.cvtColor(cv2.merge([x, x // 2, x // 3]), cv2.COLOR_BGR2RGB) ; cv2.split(cv2.merge([x, x // 2]))
cv2.cvtColor(cv2.merge([x, x // 2, x // 3]), cv2.COLOR_RGB2GRAY)
cv2.LUT(x, np.arange(256, dtype="uint8") // 2)
"""

FILES = ["cat/deep.png", "cat/gray.png", "cat/palette.png", "cat/rgba.png", "dog/turned.jpg"]
FLAGS = "[cv2.imread(PICTURES + x, flags) for flags in (-1, 0, 1, 2, 3, 4, 6, 17, 128, 129, 256)]"

SNIPPETS = _on_each(_KINDS | _ODD_KINDS, ON_ANYTHING, _NAMES) | _on_each(_KINDS, ON_IMAGES, _NAMES)
SNIPPETS |= _on_each({"nothing": lambda: None}, WITHOUT_AN_IMAGE, _NAMES)
SNIPPETS |= _on_each({"colour": _ones(3)}, ARGUMENTS, _NAMES)
SNIPPETS |= _on_each(
    {"mask": lambda: cv2.imread("snippets/pictures/dog/young/mask.png", 0)}, ON_A_MASK, _NAMES
)
SNIPPETS |= _on_each({name: lambda name=name: name for name in FILES}, FLAGS, _NAMES)


def constants():
    names = """
        IMREAD_ANYDEPTH IMREAD_REDUCED_COLOR_4 IMWRITE_JPEG_QUALITY INTER_NEAREST_EXACT BORDER_TRANSPARENT
        THRESH_TRIANGLE MORPH_BLACKHAT DIST_L2 COLORMAP_HOT FONT_HERSHEY_TRIPLEX RETR_TREE
        CHAIN_APPROX_SIMPLE CV_32FC3 COLOR_RGBA2GRAY COLOR_XYZ2RGB COLOR_YCR_CB2RGB COLOR_RGB2YUV
        COLOR_YUV2BGR COLOR_Luv2RGB COLOR_RGB2Luv COLOR_HLS2RGB COLOR_RGB2HLS COLOR_LAB2BGR
        COLOR_RGB2HSV_FULL COLOR_HSV2RGB_FULL COLOR_HLS2BGR_FULL
    """
    return {name: getattr(cv2, name) for name in names.split()}


def the_error_can_be_caught():
    try:
        cv2.cvtColor(None, cv2.COLOR_BGR2RGB)
    except cv2.error:
        return "caught"


def letterboxing():
    image = cv2.imread("snippets/pictures/cat/rgb.jpg")
    scale = 21 / max(image.shape[:2])
    size = round(image.shape[1] * scale), round(image.shape[0] * scale)
    down = (21 - size[1]) / 2
    image = cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)
    image = cv2.copyMakeBorder(image, round(down - 0.1), round(down + 0.1), 0, 0, 0, value=(114, 114, 114))
    cv2.cvtColor(image, cv2.COLOR_BGR2HSV, dst=image)
    return np.ascontiguousarray(image.transpose((2, 0, 1))[::-1])
