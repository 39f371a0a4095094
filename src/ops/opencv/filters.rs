//! The functions that make each pixel from its neighbours. None changes the size.

use super::error::Site;
use super::mat::{Mat, unmodelled};
use super::{Function, ImageFunction, OnEmpty};
use crate::ops::array::numbers;
use crate::ops::imaging::{Arguments, raise};
use crate::value::{Array, Cause, Contents, DType, Evaluated, Marks, Stop, Value};
use OnEmpty::{Asserts, Unmodelled};

const BOX: OnEmpty = Asserts(Site("imgproc/src/box_filter.dispatch.cpp:324", "boxFilter"), "!_src.empty()");
const MORPHOLOGY: &str = "src, kernel, dst=None, anchor=None, iterations=1, borderType=0, borderValue=None";

#[rustfmt::skip]
pub(super) const FUNCTIONS: &[ImageFunction] = &[
    ("GaussianBlur", "src, ksize, sigmaX, dst=None, sigmaY=0, borderType=4",
        Asserts(Site("imgproc/src/smooth.dispatch.cpp:535", "GaussianBlur"), "!_src.empty()"), gaussian),
    ("blur", "src, ksize, dst=None, anchor=None, borderType=4", BOX, linear),
    ("boxFilter", "src, ddepth, ksize, dst=None, anchor=None, normalize=True, borderType=4", BOX, linear),
    ("filter2D", "src, ddepth, kernel, dst=None, anchor=None, delta=0, borderType=4",
        Asserts(Site("imgproc/src/filter.dispatch.cpp:1510", "filter2D"), "!_src.empty()"), linear),
    ("Laplacian", "src, ddepth, dst=None, ksize=1, scale=1, delta=0, borderType=4", Unmodelled, linear),
    ("Sobel", "src, ddepth, dx, dy, dst=None, ksize=3, scale=1, delta=0, borderType=4", Unmodelled, derivative),
    ("Scharr", "src, ddepth, dx, dy, dst=None, scale=1, delta=0, borderType=4", Unmodelled, derivative),
    ("medianBlur", "src, ksize, dst=None",
        Asserts(Site("imgproc/src/median_blur.dispatch.cpp:190", "medianBlur"), "!_src0.empty()"), median),
    ("bilateralFilter", "src, d, sigmaColor, sigmaSpace, dst=None, borderType=4",
        Asserts(Site("imgproc/src/bilateral_filter.dispatch.cpp:317", "bilateralFilter"), "!_src.empty()"), bilateral),
    ("dilate", MORPHOLOGY, Asserts(Site("imgproc/src/morph.dispatch.cpp:1068", "dilate"), "!src.empty()"), rank),
    ("erode", MORPHOLOGY, Asserts(Site("imgproc/src/morph.dispatch.cpp:1056", "erode"), "!src.empty()"), rank),
    ("morphologyEx", "src, op, kernel, dst=None, anchor=None, iterations=1, borderType=0, borderValue=None",
        Asserts(Site("imgproc/src/morph.dispatch.cpp:1200", "morphologyEx"), "!_src.empty()"), morphology),
    ("Canny", "image, threshold1, threshold2, edges=None, apertureSize=3, L2gradient=False", Unmodelled, canny),
    ("findContours", "image, mode, method", Unmodelled, contours),
    ("inpaint", "src, inpaintMask, inpaintRadius, flags, dst=None", Unmodelled, inpaint),
    ("distanceTransform", "src, distanceType, maskSize", Unmodelled, distances),
];

pub(super) const KERNELS: &[Function] = &[
    ("getStructuringElement", "shape, ksize, anchor=None", |arguments| {
        let [columns, rows] = arguments.get::<[i64; 2]>("ksize")?.map(i64::unsigned_abs);
        Ok(Array::numpy(DType::U8, &[rows, columns]).into())
    }),
    ("getGaussianKernel", "ksize, sigma", |arguments| {
        Ok(Array::numpy(DType::F64, &[arguments.get::<i64>("ksize")?.unsigned_abs(), 1]).into())
    }),
];

fn kernel(arguments: &Arguments) -> Evaluated<Option<Mat>> {
    let given @ Value::Array(_) = arguments.value("kernel") else { return Ok(None) };
    let kernel = Mat::present("filter2D", "kernel", given)?;
    if kernel.channels() > 1 {
        Err(unmodelled("filter2D and its kin", "a kernel with channels"))
    } else {
        Ok(Some(kernel))
    }
}

fn linear(image: Mat, arguments: &Arguments) -> Evaluated {
    kernel(arguments)?;
    let dtype = image.dtype_for(arguments.get::<Option<i64>>("ddepth")?.unwrap_or(-1));
    let widens = matches!((image.dtype(), dtype), (DType::U8, DType::I16) | (_, DType::F32 | DType::F64));
    if !image.is_filterable() || dtype != image.dtype() && (!widens || dtype.bits() < image.dtype().bits()) {
        return Err(unmodelled(
            "filter2D and its kin",
            &format!("{} into {}", image.dtype().name(), dtype.name()),
        ));
    }
    Ok(image.repainted(dtype, image.channels()).with_marks(|marks| marks | Marks::INTERPOLATED).into())
}

fn derivative(image: Mat, arguments: &Arguments) -> Evaluated {
    let order = |name| arguments.get::<Option<i64>>(name).map(Option::unwrap_or_default);
    let (across, down, side) = (order("dx")?, order("dy")?, order("ksize")?);
    let has_kernel =
        if side <= 0 { across + down == 1 } else { across + down > 0 && across.max(down) < side.max(3) };
    if has_kernel { linear(image, arguments) } else { Err(unmodelled("Sobel and Scharr", "these orders")) }
}

fn gaussian(image: Mat, arguments: &Arguments) -> Evaluated {
    let has_sigma = !arguments.get::<f64>("sigmaX").is_ok_and(|sigma| sigma <= 0.0);
    let sides = arguments.get::<Option<[i64; 2]>>("ksize")?.unwrap_or_default();
    Site("imgproc/src/smooth.dispatch.cpp:292", "createGaussianKernels").require(
        sides.iter().all(|&side| side % 2 == 1 || (side <= 0 && has_sigma)),
        Cause::BadArgument,
        "ksize.width > 0 && ksize.width % 2 == 1 && ksize.height > 0 && ksize.height % 2 == 1",
    )?;
    linear(image, arguments)
}

fn median(image: Mat, arguments: &Arguments) -> Evaluated {
    let side: i64 = arguments.get("ksize")?;
    let site = Site("imgproc/src/median_blur.dispatch.cpp:192", "medianBlur");
    site.require(side % 2 == 1, Cause::BadArgument, "(ksize % 2 == 1) && (_src0.dims() <= 2 )")?;
    if side > 5 {
        Site("imgproc/src/median_blur.simd.hpp:900", "medianBlur").require(
            image.dtype() == DType::U8 && matches!(image.channels(), 1 | 3 | 4),
            Cause::WrongDType,
            "src.depth() == CV_8U && (cn == 1 || cn == 3 || cn == 4)",
        )?;
    } else if side > 1 && (!image.is_filterable() || image.dtype() == DType::F64) {
        let site = Site("imgproc/src/median_blur.simd.hpp:890", "medianBlur");
        return Err(site.unsupported_format(""));
    }
    rank(image, arguments)
}

fn bilateral(image: Mat, arguments: &Arguments) -> Evaluated {
    // With a sigma of zero it only copies.
    let is_idle = |name| arguments.get::<Option<f64>>(name).is_ok_and(|sigma| sigma <= Some(1e-6));
    match image.dtype() {
        _ if is_idle("sigmaColor") || is_idle("sigmaSpace") => return Ok(image.into()),
        DType::U8 => Site("imgproc/src/bilateral_filter.dispatch.cpp:164", "bilateralFilter_8u").require(
            matches!(image.channels(), 1 | 3),
            Cause::Channels,
            "(src.type() == CV_8UC1 || src.type() == CV_8UC3) && src.data != dst.data",
        )?,
        DType::F32 if matches!(image.channels(), 1 | 3) => {}
        DType::F32 => return Err(unmodelled("bilateralFilter", "floats with these channels")),
        _ => {
            let site = Site("imgproc/src/bilateral_filter.dispatch.cpp:353", "bilateralFilter");
            return Err(
                site.unsupported_format("Bilateral filtering is only implemented for 8u and 32f images")
            );
        }
    }
    linear(image, arguments)
}

/// A filter that picks one of the neighbours, and so invents no value.
fn rank(image: Mat, arguments: &Arguments) -> Evaluated {
    // A kernel without a zero is taken for a rectangle, whatever its dtype.
    let has_gaps = |kernel: &Mat| numbers::any_outside(kernel.array(), |weight| weight != 0.0) != Ok(false);
    if kernel(arguments)?.is_some_and(|kernel| kernel.dtype() != DType::U8 && has_gaps(&kernel)) {
        return Err(unmodelled("morphologyEx and its kin", "a kernel that is neither bytes nor a rectangle"));
    }
    if !image.is_filterable() && image.dtype() != DType::Bool {
        return Err(unmodelled("morphologyEx and its kin", image.dtype().name()));
    }
    let contents = image.array().contents.inexact();
    Ok(image.with_contents(contents).into())
}

fn morphology(image: Mat, arguments: &Arguments) -> Evaluated {
    const LAST_WITHOUT_SUBTRACTION: i64 = 3;
    let subtracts = arguments.get::<i64>("op")? > LAST_WITHOUT_SUBTRACTION;
    rank(if subtracts { image.with_contents(Contents::Opaque) } else { image }, arguments)
}

fn canny(image: Mat, _: &Arguments) -> Evaluated {
    let site = Site("imgproc/src/canny.cpp:689", "Canny");
    site.require(image.dtype() == DType::U8, Cause::WrongDType, "_src.depth() == CV_8U")?;
    Ok(Value::from(image.two_levels(255.0)))
}

/// We do not trace them.
fn contours(image: Mat, arguments: &Arguments) -> Evaluated {
    const FOR_BYTES: [i64; 3] = [0, 1, 3];
    if image.channels() > 1 && FOR_BYTES.contains(&arguments.get("mode")?) {
        return Err(raise(
            "cv2.error",
            Cause::Channels,
            "…Modes other than RETR_FLOODFILL and RETR_CCOMP support only CV_8UC1 images…",
        ));
    }
    Err(Stop::Unknown("the contours that cv2.findContours finds".into()))
}

fn inpaint(image: Mat, arguments: &Arguments) -> Evaluated {
    let mask = Mat::present("inpaint", "inpaintMask", arguments.value("inpaintMask"))?;
    match (image.dtype(), image.channels(), mask.dtype(), mask.channels()) {
        (DType::U8, 1 | 3, DType::U8, 1) if mask.size() == image.size() => {
            Ok(image.with_contents(Contents::Opaque).into())
        }
        _ => Err(unmodelled("inpaint", "anything but bytes with a mask of their size")),
    }
}

fn distances(image: Mat, _: &Arguments) -> Evaluated {
    match (image.dtype(), image.channels()) {
        (DType::U8, 1) => Ok(image.repainted(DType::F32, 1).into()),
        _ => Err(unmodelled("distanceTransform", "anything but one channel of bytes")),
    }
}
