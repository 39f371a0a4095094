"""OpenCV's constants, but for the colour codes, which the core lists."""


def _counted(prefix: str, names: str, start: int = 0) -> dict[str, int]:
    return {f"{prefix}_{name}": number for number, name in enumerate(names.split(), start)}


def _named(prefix: str, **numbers: int) -> dict[str, int]:
    return {f"{prefix}_{name}": number for name, number in numbers.items()}


_DEPTHS = _counted("CV", "8U 8S 16U 16S 32S 32F 64F 16F")

CONSTANTS = {
    **_counted("IMREAD", "UNCHANGED GRAYSCALE COLOR ANYDEPTH", start=-1),
    **_named("IMREAD", COLOR_BGR=1, ANYCOLOR=4, IGNORE_ORIENTATION=128, COLOR_RGB=256),
    **{f"IMREAD_REDUCED_GRAYSCALE_{by}": 8 * by for by in (2, 4, 8)},
    **{f"IMREAD_REDUCED_COLOR_{by}": 8 * by + 1 for by in (2, 4, 8)},
    **_named("IMWRITE", JPEG_QUALITY=1, PNG_COMPRESSION=16, WEBP_QUALITY=64),
    **_counted("INTER", "NEAREST LINEAR CUBIC AREA LANCZOS4 LINEAR_EXACT NEAREST_EXACT"),
    **_named("WARP", FILL_OUTLIERS=8, INVERSE_MAP=16),
    **_counted("BORDER", "CONSTANT REPLICATE REFLECT WRAP REFLECT_101 TRANSPARENT"),
    **_named("BORDER", REFLECT101=4, DEFAULT=4),
    **_counted("ROTATE", "90_CLOCKWISE 180 90_COUNTERCLOCKWISE"),
    **_counted("THRESH", "BINARY BINARY_INV TRUNC TOZERO TOZERO_INV"),
    **_named("THRESH", OTSU=8, TRIANGLE=16),
    **_counted("ADAPTIVE_THRESH", "MEAN_C GAUSSIAN_C"),
    **_counted("MORPH", "ERODE DILATE OPEN CLOSE GRADIENT TOPHAT BLACKHAT"),
    **_counted("MORPH", "RECT CROSS ELLIPSE"),
    **_named("NORM", INF=1, L1=2, L2=4, MINMAX=32),
    **_counted("DIST", "L1 L2 C", start=1),
    **_counted("COLORMAP", "AUTUMN BONE JET WINTER RAINBOW OCEAN SUMMER SPRING COOL HSV PINK HOT"),
    **_counted("FONT_HERSHEY", "SIMPLEX PLAIN DUPLEX COMPLEX TRIPLEX"),
    **_counted("RETR", "EXTERNAL LIST CCOMP TREE"),
    **_counted("CHAIN_APPROX", "NONE SIMPLE", start=1),
    "LINE_4": 4,
    "LINE_8": 8,
    "LINE_AA": 16,
    "FILLED": -1,
    **_DEPTHS,
    **{
        f"{name}C{count}": depth + 32 * (count - 1)
        for name, depth in _DEPTHS.items()
        for count in (1, 2, 3, 4)
    },
}
