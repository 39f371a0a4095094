//! Drawing, which adds its colour to those that the image may hold. The stand-in writes the result back.

use super::error::{Site, not_an_image};
use super::mat::{Mat, scalar, unmodelled};
use super::{ImageFunction, OnEmpty};
use crate::ops::imaging::{Amounts, Arguments};
use crate::value::{Array, Cause, Contents, DType, Evaluated, Value};

pub(super) const FUNCTIONS: &[ImageFunction] =
    &[("draw", "img, function, color, is_smooth, polygons", OnEmpty::Unmodelled, draw)];

fn draw(image: Mat, arguments: &Arguments) -> Evaluated {
    let Value::Array(given) = arguments.value("img") else { return Ok(Value::None) };
    let function: String = arguments.get("function")?;
    if !is_writable(given) {
        let reason = "Layout of the output array img is incompatible with cv::Mat";
        return Err(not_an_image(&function, "img", Cause::WrongType, reason));
    }
    let takes_text = image.dtype() == DType::U8 && image.channels() != 2;
    if image.channels() > 4 || function == "putText" && !takes_text {
        return Err(unmodelled(&function, "an image of this dtype and these channels"));
    }
    // One array holds one polygon or several. In a list it holds one.
    let is_listed = function == "fillConvexPoly" || !matches!(arguments.value("polygons"), Value::Array(_));
    let is_polygon = |points: &&Value| match points {
        Value::Array(points) if is_listed => {
            points.numel() > 0 && matches!(points.shape[..], [_, _] | [_, 1, _] | [1, _, _])
        }
        _ => true,
    };
    let is_whole = |points: &&Value| match points {
        Value::Array(points) => {
            matches!(points.dtype, DType::I32 | DType::I64) && points.shape.last() == Some(&2)
        }
        _ => true,
    };
    let are_whole = arguments.value("polygons").leaves().iter().all(is_whole);
    if !are_whole && function != "fillPoly" {
        return Err(unmodelled(&function, "points that are not pairs of whole numbers"));
    }
    Site("imgproc/src/drawing.cpp:2122", "fillPoly").require(
        are_whole,
        Cause::WrongDType,
        "p.checkVector(2, CV_32S) > 0",
    )?;
    if !arguments.value("polygons").leaves().iter().all(is_polygon) {
        return Err(unmodelled(&function, "anything but rows of points"));
    }
    let colour =
        arguments.get::<Amounts>("color").ok().filter(|colour| !colour.0.iter().any(|part| part.is_nan()));
    let contents = match colour {
        Some(Amounts(colour)) if !arguments.get::<bool>("is_smooth")? => {
            image.edit(|canvas| canvas.drawn_on(&scalar(&colour, &image))).into_array().contents
        }
        _ => Contents::Opaque,
    };
    Ok(Array { contents, ..given.clone() }.into())
}

/// Rows may lie apart, as in a crop, but the pixels of each must be packed and in order.
fn is_writable(array: &Array) -> bool {
    let is_packed = match (array.strides.as_deref(), &array.shape[..]) {
        (Some(&[row, column]), _) => row > 0 && column == 1,
        (Some(&[row, column, band]), &[_, _, bands]) => {
            row > 0 && column == bands as i64 && (band == 1 || bands == 1)
        }
        _ => true,
    };
    is_packed && array.dtype != DType::I64
}
