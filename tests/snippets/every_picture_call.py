"""A valid call of each function of Pillow, OpenCV and scikit-image. See `_catalogue.py`."""

import io
import os
import runpy

import cv2
from PIL import Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps, ImageStat
from skimage import color, transform, util

_catalogue = runpy.run_path(os.path.join(os.path.dirname(__file__), "_catalogue.py"))["catalogue"]

_PILLOW = """
pic('RGB', 12, 10).<copy split getbands getbbox getextrema getcolors histogram quantize verify>()
pic('RGB', 12, 10).convert('L')  |  pic('RGB', 12, 10).convert('P', palette=1, colors=8)
pic('RGB', 12, 10).<resize thumbnail>((6, 5))  |  pic('RGB', 12, 10).crop((1, 2, 7, 8))
pic('RGB', 12, 10).<reduce transpose getchannel rotate putalpha>(2)  |  pic('RGB', 12, 10).getpixel((1, 2))
pic('RGB', 12, 10).putpixel((1, 2), 3)  |  pic('L', 12, 10).putpalette([0, 0, 0, 9, 9, 9])
pic('L', 2, 3).putdata([1, 2, 3, 4, 5, 6])  |  list(pic('L', 2, 3).get_flattened_data())
pic('L', 12, 10).point(list(range(256)))  |  Image.eval(pic('L', 12, 10), lambda level: level // 2)
pic('RGB', 12, 10).transform((6, 5), 0, (1, 0, 0, 0, 1, 0))
pic('RGB', 12, 10).transform((6, 5), 1, (0, 0, 4, 4))
pic('RGB', 12, 10).transform((6, 5), 2, (1, 0, 0, 0, 1, 0, 0, 0))
pic('RGB', 12, 10).paste(pic('RGB', 4, 4), (1, 2))  |  pic('RGB', 12, 10).paste((1, 2, 3), (1, 2, 7, 8))
pic('RGB', 12, 10).save(io.BytesIO(), 'JPEG', quality=75)  |  Image.new('RGB', (12, 10), 0)
Image.fromarray(img(10, 12, 3))  |  Image.<frombytes frombuffer>('L', (2, 3), bytes(6))
Image.merge('LA', [pic('L', 12, 10), pic('L', 12, 10)])
Image.blend(pic('RGB', 12, 10), pic('RGB', 12, 10), 0.5)
Image.alpha_composite(pic('RGBA', 12, 10), pic('RGBA', 12, 10))
Image.composite(pic('RGB', 12, 10), pic('RGB', 12, 10), pic('L', 12, 10))
ImageOps.<autocontrast equalize exif_transpose flip grayscale invert mirror solarize>(pic('RGB', 12, 10))
ImageOps.<crop expand posterize scale>(pic('RGB', 12, 10), 2)
ImageOps.<contain cover fit pad>(pic('RGB', 12, 10), (6, 6))
ImageOps.colorize(pic('L', 12, 10), (0, 0, 0), (9, 9, 9))  |  ImageChops.invert(pic('RGB', 12, 10))
ImageChops.<add add_modulo darker difference lighter multiply screen subtract
 subtract_modulo>(pic('RGB', 12, 10), pic('RGB', 12, 10))
ImageChops.offset(pic('RGB', 12, 10), 1, 2)  |  len(ImageStat.Stat(pic('RGB', 12, 10)).mean)
ImageEnhance.<Brightness Color Contrast Sharpness>(pic('RGB', 12, 10)).enhance(1.5)
pic('RGB', 12, 10).filter(ImageFilter.<BLUR CONTOUR DETAIL EDGE_ENHANCE EDGE_ENHANCE_MORE EMBOSS FIND_EDGES
 SHARPEN SMOOTH SMOOTH_MORE>)
pic('RGB', 12, 10).filter(ImageFilter.<GaussianBlur BoxBlur UnsharpMask MedianFilter MinFilter MaxFilter
 ModeFilter>(3))
pic('RGB', 12, 10).filter(ImageFilter.RankFilter(3, 1))
pic('RGB', 12, 10).filter(ImageFilter.Kernel((3, 3), [1, 1, 1, 1, 1, 1, 1, 1, 1]))
ImageDraw.Draw(pic('RGB', 12, 10)).<rectangle ellipse line point rounded_rectangle>((1, 2, 7, 8), fill=1)
ImageDraw.Draw(pic('RGB', 12, 10)).<rectangle ellipse line point>([(1, 2), (7, 8)])
ImageDraw.Draw(pic('RGB', 12, 10)).polygon([(1, 2), (7, 8), (3, 9)], fill=1)
ImageDraw.Draw(pic('RGB', 12, 10)).<arc chord pieslice>((1, 2, 7, 8), 0, 90)
ImageDraw.Draw(pic('RGB', 12, 10)).circle((5, 5), 2)  |  ImageDraw.Draw(pic('RGB', 12, 10)).text((1, 2), 'a')
"""
_OPENCV = """
cv2.<add subtract absdiff min max multiply divide bitwise_and bitwise_or
 bitwise_xor>(img(10, 12, 3), img(10, 12, 3))
cv2.addWeighted(img(10, 12, 3), 0.5, img(10, 12, 3), 0.5, 0)  |  cv2.<countNonZero equalizeHist>(img(10, 12))
cv2.<bitwise_not mean split transpose pyrDown pyrUp convertScaleAbs>(img(10, 12, 3))
cv2.<merge hconcat vconcat>([img(10, 12), img(10, 12)])  |  cv2.cvtColor(img(10, 12, 3), cv2.COLOR_BGR2RGB)
cv2.GaussianBlur(img(10, 12, 3), (3, 3), 1.0)  |  cv2.blur(img(10, 12, 3), (3, 3))
cv2.boxFilter(img(10, 12, 3), -1, (3, 3))  |  cv2.filter2D(img(10, 12, 3), -1, flt(3, 3))
cv2.Laplacian(img(10, 12, 3), 5)  |  cv2.Sobel(img(10, 12, 3), 5, 1, 1)
cv2.Scharr(img(10, 12, 3), 5, 1, 0)
cv2.Scharr(img(10, 12, 3), 5, 0, 1)  |  cv2.medianBlur(img(10, 12, 3), 3)  |  cv2.Canny(img(10, 12), 50, 150)
cv2.bilateralFilter(img(10, 12, 3), 3, 5.0, 5.0)  |  cv2.<dilate erode>(img(10, 12), img(3, 3))
cv2.morphologyEx(img(10, 12), 2, img(3, 3))  |  cv2.distanceTransform(img(10, 12), 2, 3)
cv2.getStructuringElement(0, (3, 3))  |  cv2.getGaussianKernel(3, 1.0)  |  cv2.resize(img(10, 12, 3), (9, 8))
cv2.resize(img(10, 12, 3), None, None, 2, 2)  |  cv2.<flip rotate applyColorMap>(img(10, 12, 3), 1)
cv2.copyMakeBorder(img(10, 12, 3), 1, 2, 3, 4, 0)  |  cv2.warpAffine(img(10, 12, 3), flt(2, 3), (9, 8))
cv2.warpPerspective(img(10, 12, 3), flt(3, 3), (9, 8))  |  cv2.remap(img(10, 12, 3), flt(9, 8), flt(9, 8), 1)
cv2.remap(img(10, 12, 3), flt(9, 8, 2), None, 1)  |  cv2.magnitude(flt(10, 12), flt(10, 12))
cv2.boundingRect(img(10, 12))  |  cv2.inpaint(img(10, 12, 3), img(10, 12), 3.0, 1)
cv2.getRotationMatrix2D((6, 5), 30, 1.0)  |  cv2.getAffineTransform(flt(3, 2), flt(3, 2))
cv2.getPerspectiveTransform(flt(4, 2), flt(4, 2))  |  cv2.invertAffineTransform(flt(2, 3))
cv2.threshold(img(10, 12), 127, 255, 0)  |  cv2.adaptiveThreshold(img(10, 12), 255, 0, 0, 3, 2)
cv2.inRange(img(10, 12, 3), (0, 0, 0), (9, 9, 9))  |  cv2.LUT(img(10, 12, 3), img(256))
cv2.normalize(img(10, 12, 3), None, 0, 255, 32)  |  cv2.createCLAHE(2.0, (2, 2)).apply(img(10, 12))
cv2.imdecode(cv2.imencode('.png', img(10, 12, 3))[1], 1)
cv2.<line arrowedLine rectangle>(img(10, 12, 3), (1, 2), (7, 8), (1, 2, 3))
cv2.rectangle(img(10, 12, 3), (1, 2, 3, 4), (1, 2, 3), 1)  |  cv2.circle(img(10, 12, 3), (5, 5), 2, (1, 2, 3))
cv2.ellipse(img(10, 12, 3), (5, 5), (3, 2), 0, 0, 360, (1, 2, 3))
cv2.polylines(img(10, 12, 3), [I(3, 2)], True, (1, 2, 3))
cv2.fillPoly(img(10, 12, 3), [I(3, 2)], (1, 2, 3))
cv2.fillConvexPoly(img(10, 12, 3), I(3, 2), (1, 2, 3))
cv2.drawContours(img(10, 12, 3), [I(3, 2)], -1, (1, 2, 3))
cv2.putText(img(10, 12, 3), 'a', (1, 8), 0, 1.0, (1, 2, 3))
"""
_SCIKIT_IMAGE = """
util.<img_as_float img_as_float32 img_as_float64 img_as_ubyte img_as_uint random_noise>(img(10, 12, 3))
util.random_noise(img(10, 12, 3), mode='gaussian', mean=0.0, var=0.01)
util.random_noise(img(10, 12, 3), mode='s&p', amount=0.05)
color.<rgb2gray rgb2lab lab2rgb rgb2hsv hsv2rgb rgb2ycbcr ycbcr2rgb rgb2yuv yuv2rgb rgb2xyz xyz2rgb rgb2hed
 hed2rgb>(img(10, 12, 3))
color.rgba2rgb(img(10, 12, 4))  |  color.gray2rgb(img(10, 12))  |  transform.resize(img(10, 12, 3), (9, 8))
transform.<rescale rotate>(img(10, 12), 2)
"""
_NAMES = {"io": io, "cv2": cv2, "color": color, "transform": transform, "util": util}
_NAMES |= {
    module.__name__.removeprefix("PIL."): module
    for module in (Image, ImageChops, ImageDraw, ImageEnhance, ImageFilter, ImageOps, ImageStat)
}

SNIPPETS = _catalogue(_PILLOW + _OPENCV + _SCIKIT_IMAGE, _NAMES)
