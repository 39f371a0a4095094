//! What torchvision's R-CNN detectors ask of one image and its target, in the order in which they ask it.

use crate::ops::array::Operations;
use crate::ops::array::args::Args;
use crate::ops::array::library::{Because, Library, index_error, torch_size, type_error, value_error};
use crate::ops::array::numbers;
use crate::value::{Array, Cause, DType, Evaluated, PyError, Value};

/// Each takes the image first, so that its file is the one at fault.
pub const OPERATIONS: Operations = &[
    ("detector_boxes", boxes_form),
    ("detector_image", image_form),
    ("detector_extents", extents),
    ("detector_labels", labels),
];

fn assertion(message: String) -> Evaluated {
    Err(PyError::new("AssertionError", message).into())
}

fn boxes_form(args: &Args) -> Evaluated {
    match args.value(1, "boxes")? {
        Value::Array(boxes) if boxes.is_tensor() && matches!(boxes.shape[..], [_, 4]) => Ok(Value::None),
        Value::Array(boxes) if boxes.is_tensor() => assertion(format!(
            "Expected target boxes to be a tensor of shape [N, 4], got {}.",
            torch_size(&boxes.shape)
        )),
        other => assertion(format!(
            "Expected target boxes to be of type Tensor, got <class '{}'>.",
            other.class_name()
        )),
    }
}

fn image(args: &Args) -> Evaluated<Array> {
    args.input().map_err(|_| args.unknown())
}

fn image_form(args: &Args) -> Evaluated {
    let image = image(args)?;
    if image.ndim() != 3 {
        return value_error(format!(
            "images is expected to be a list of 3d tensors of shape [C, H, W], got {}",
            torch_size(&image.shape)
        ));
    }
    if !image.dtype.is_float() {
        return type_error(format!(
            "Expected input images to be of floating type (in range [0, 1]), but found type torch.{} instead",
            image.dtype.name()
        ))
        .because(Cause::WrongDType);
    }
    Library::Torch.broadcast(&[&image.shape, &[3, 1, 1]]).map(|_| Value::None)
}

/// The message gives the box as it is once the image has been resized. Boxes of unknown numbers pass.
fn extents(args: &Args) -> Evaluated {
    let (image, boxes) = (image(args)?, args.array(1, "boxes")?);
    let ([_, height, width], Some(corners)) = (&image.shape[..], numbers::known(&boxes)) else {
        return Ok(Value::None);
    };
    let (height, width) = (*height as f64, *width as f64);
    let scale = (args.number(3, "min_size")? / height.min(width))
        .min(args.number(4, "max_size")? / height.max(width));
    let ratios = [width, height].map(|side| f64::from((side * scale).floor() as f32 / side as f32));
    let dtype = if boxes.dtype.is_float() { boxes.dtype } else { DType::F32 };
    let scaled: Vec<f64> =
        corners.iter().zip(ratios.iter().cycle()).map(|(x, ratio)| dtype.store(x * ratio)).collect();
    match scaled.chunks_exact(4).find(|corners| corners[2] <= corners[0] || corners[3] <= corners[1]) {
        Some(flat) => assertion(format!(
            "All bounding boxes should have positive height and width. Found invalid box {flat:?} for target at \
             index {}.",
            args.int(2, "index")?
        )),
        None => Ok(Value::None),
    }
}

fn labels(args: &Args) -> Evaluated {
    let labels = args.array(1, "labels").map_err(|_| args.unknown())?;
    if labels.dtype != DType::I64 {
        return type_error(format!(
            "target labels must of int64 type, instead got torch.{}",
            labels.dtype.name()
        ))
        .because(Cause::WrongDType);
    }
    let classes = args.optional_number(2, "num_classes")?.unwrap_or(f64::INFINITY);
    match numbers::first_outside(&labels, |label| label < classes) {
        Ok(Some(label)) => {
            index_error(format!("Target {label} is out of bounds.")).because(Cause::TargetOutOfRange)
        }
        _ => Ok(Value::None),
    }
}
