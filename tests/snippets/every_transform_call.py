"""A valid call of each transform of torchvision and Albumentations. See `_catalogue.py`."""

import os
import runpy

import albumentations as A
import numpy as np
from torchvision import transforms
from torchvision.transforms import functional, v2

_catalogue = runpy.run_path(os.path.join(os.path.dirname(__file__), "_catalogue.py"))["catalogue"]

_ON_EITHER = """
<T v2>.<Resize CenterCrop RandomCrop RandomResizedCrop Pad FiveCrop TenCrop RandomRotation RandomAffine
 GaussianBlur>(7)(x)
<T v2>.<RandomHorizontalFlip RandomVerticalFlip RandomPerspective RandomGrayscale RandomInvert
 RandomAutocontrast RandomEqualize>(p=1)(x)
<T v2>.<RandomPosterize RandomSolarize RandomAdjustSharpness>(2, p=1)(x)
<T v2>.<ColorJitter Grayscale AutoAugment RandAugment TrivialAugmentWide>()(x)
<T v2>.ElasticTransform(5.0, 1.0)(x)  |  <T v2>.AugMix(3, 1, 1)(x)
v2.<RandomChannelPermutation RGB ToImage ToPureTensor Identity>()(x)  |  v2.RandomPhotometricDistort(p=1)(x)
v2.RandomZoomOut(0, (2.0, 2.0), p=1)(x)  |  v2.ScaleJitter((20, 20), (1.0, 1.0))(x)  |  v2.JPEG(75)(x)
v2.RandomShortestSize(7)(x)  |  v2.RandomResize(7, 8)(x)
<TF VF>.<hflip vflip invert autocontrast equalize rgb_to_grayscale get_dimensions get_image_size
 get_image_num_channels>(x)
<TF VF>.<resize pad center_crop five_crop ten_crop rotate gaussian_blur posterize solarize adjust_brightness
 adjust_contrast adjust_saturation adjust_sharpness adjust_gamma>(x, 7)
<TF VF>.adjust_hue(x, 0.1)  |  <TF VF>.crop(x, 1, 2, 8, 9)  |  <TF VF>.resized_crop(x, 1, 2, 8, 9, [7, 7])
<TF VF>.affine(x, 10.0, [1, 2], 1.0, [0.0, 0.0])  |  <TF VF>.elastic_transform(x, f(1, 12, 16, 2))
<TF VF>.perspective(x, [[0, 0], [9, 0], [9, 9], [0, 9]], [[1, 0], [9, 1], [8, 9], [0, 8]])
v2.Resize(None, max_size=7)(x)  |  VF.resize(x, None, max_size=7)
VF.perspective(x, None, None, coefficients=[1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0])
VF.<horizontal_flip vertical_flip grayscale_to_rgb get_size get_num_channels to_image>(x)
VF.elastic(x, f(1, 12, 16, 2))  |  VF.permute_channels(x, [2, 0, 1])  |  VF.jpeg(x, 75)
"""
_ON_ONE = """
<T.ToTensor T.PILToTensor v2.ToTensor v2.PILToTensor>()(pic('RGB', 16, 12))
<TF VF>.<to_tensor pil_to_tensor to_grayscale>(pic('RGB', 16, 12))  |  <T v2>.ToPILImage()(U(3, 12, 16))
<TF VF>.to_pil_image(U(3, 12, 16))  |  <T.ConvertImageDtype v2.ConvertImageDtype
 v2.ToDtype>(torch.float32)(U(3, 12, 16))
<TF.convert_image_dtype VF.convert_image_dtype VF.to_dtype>(U(3, 12, 16), torch.float32)
<T v2>.Normalize((0.5, 0.5, 0.5), (0.2, 0.2, 0.2))(f(3, 12, 16))  |  <T v2>.RandomErasing(p=1)(f(3, 12, 16))
<TF VF>.normalize(f(3, 12, 16), (0.5, 0.5, 0.5), (0.2, 0.2, 0.2))  |  v2.GaussianNoise()(f(3, 12, 16))
<TF VF>.erase(f(3, 12, 16), 1, 2, 3, 4, f(1))  |  VF.gaussian_noise(f(3, 12, 16))
"""
_ALBUMENTATIONS = """
A.<AdditiveNoise AdvancedBlur AutoContrast Blur CLAHE ChannelDropout ChannelShuffle ChromaticAberration
 ColorJitter Defocus Downscale Emboss Equalize FancyPCA GaussNoise GaussianBlur GlassBlur HEStain
 HueSaturationValue ISONoise Illumination ImageCompression InvertImg MedianBlur MotionBlur MultiplicativeNoise
 PlanckianJitter PlasmaBrightnessContrast PlasmaShadow Posterize RGBShift RandomBrightnessContrast RandomFog
 RandomGamma RandomGravel RandomRain RandomShadow RandomSnow RandomSunFlare RandomToneCurve RingingOvershoot
 SaltAndPepper Sharpen ShotNoise Solarize Spatter Superpixels ToSepia UnsharpMask ZoomBlur Normalize ToFloat
 ToGray Affine CoarseDropout D4 ElasticTransform Erasing GridDistortion GridDropout HorizontalFlip
 Morphological OpticalDistortion Perspective PiecewiseAffine PixelDropout RandomGridShuffle RandomRotate90
 Rotate SafeRotate ShiftScaleRotate SquareSymmetry ThinPlateSpline Transpose VerticalFlip
 ToTensorV2>(p=1)(image=img(24, 24, 3))
A.FromFloat(p=1)(image=flt(24, 24, 3))  |  A.ToRGB(p=1)(image=img(24, 24))
A.<Resize CenterCrop RandomCrop PadIfNeeded>(16, 20)(image=img(24, 24, 3))
A.PadIfNeeded(None, None, 16, 16)(image=img(24, 24, 3))  |  A.Crop(1, 2, 16, 20)(image=img(24, 24, 3))
A.<Pad LongestMaxSize SmallestMaxSize CropAndPad>(16)(image=img(24, 24, 3))
A.<LongestMaxSize SmallestMaxSize>(max_size_hw=(16, 20))(image=img(24, 24, 3))
A.CropAndPad(percent=0.1)(image=img(24, 24, 3))  |  A.RandomResizedCrop((16, 20))(image=img(24, 24, 3))
A.RandomSizedCrop((8, 16), (16, 20))(image=img(24, 24, 3))
A.XYMasking(1, 1, 4, 4, p=1)(image=img(24, 24, 3))
len(A.<RandomScale RandomCropFromBorders>(p=1)(image=img(24, 24, 3)))
A.GridElasticDeform((2, 2), 2)(image=img(24, 24, 3))
A.MaskDropout(p=1)(image=img(24, 24, 3), mask=img(24, 24))
A.ConstrainedCoarseDropout(mask_indices=[1], p=1)(image=img(24, 24, 3), mask=img(24, 24))
A.CropNonEmptyMaskIfExists(16, 20)(image=img(24, 24, 3), mask=img(24, 24))
boxed(A.BBoxSafeRandomCrop())  |  boxed(A.<RandomSizedBBoxSafeCrop AtLeastOneBBoxRandomCrop>(16, 20))
A.Affine({'x': 1, 'y': 1}, {'x': 0, 'y': 0}, None, 0, {'x': 0, 'y': 0}, p=1)(image=img(24, 24, 3))
A.Affine(translate_px={'x': 0, 'y': 0}, p=1)(image=img(24, 24, 3))
A.Downscale((0.5, 0.5), {'upscale': 0, 'downscale': 0}, p=1)(image=img(24, 24, 3))
"""


def _boxed(step):
    compose = A.Compose([step], bbox_params=A.BboxParams("albumentations"))
    return len(compose(image=np.zeros((24, 24, 3), "uint8"), bboxes=[[0.2, 0.2, 0.7, 0.7]]))


_NAMES = {"T": transforms, "v2": v2, "TF": functional, "VF": v2.functional, "A": A, "boxed": _boxed}
_CALLS = "".join(_ON_EITHER.replace("(x", f"({x}") for x in ("U(3, 12, 16)", "pic('RGB', 16, 12)"))

SNIPPETS = _catalogue(_CALLS + _ON_ONE + _ALBUMENTATIONS, _NAMES)
