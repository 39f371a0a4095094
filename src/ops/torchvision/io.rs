//! The parts of `torchvision.io`, `utils` and `tv_tensors` that are more than loading a file.

use super::conversion::{pil_to_tensor, to_image, to_pil_image};
use crate::loaders::{self, Loader};
use crate::ops::imaging::{Arguments, raise};
use crate::ops::{Call, array, pil};
use crate::value::{
    Array, ArrayClass, Cause, Contents, DType, Evaluated, Marks, Mode, PilImage, Stop, Value,
};

pub fn evaluate(name: &str, call: &Call) -> Evaluated {
    match name {
        "missing" => {
            let path: String = Arguments::of(call, "path")?.get("path")?;
            loaders::load_missing(Loader::Torchvision).map_err(|stop| match stop {
                Stop::Raises(error) => error.for_path(&path).into(),
                other => other,
            })
        }
        "finish_decoding" => finish_decoding(&Arguments::of(call, "image, mode, orientation")?),
        "make_grid" => make_grid(&Arguments::of(
            call,
            "tensor, nrow=8, padding=2, normalize=False, value_range=None, scale_each=False, pad_value=0.0, range=None",
        )?),
        "Image" => to_image(&Value::Array(wrapped(call)?)),
        "Mask" => Ok(Value::Array(Array { class: ArrayClass::TvMask, ..wrapped(call)? })),
        "plain" => Ok(Value::Array(Array { class: ArrayClass::Tensor, ..wrapped(call)? })),
        "moved" => Ok(Value::Array(Array { contents: Contents::Opaque, ..wrapped(call)? })),
        _ => Err(call.unmodelled()),
    }
}

/// What a tv_tensor's constructor makes of its data.
fn wrapped(call: &Call) -> Evaluated<Array> {
    let arguments = Arguments::of(call, "data, dtype=None")?;
    match arguments.value("data") {
        image @ Value::Pil(_) => {
            array::as_tensor(&Value::Array(pil_to_tensor(image)?), arguments.get("dtype")?)
        }
        data => array::as_tensor(data, arguments.get("dtype")?),
    }
}

/// Gives a decoded image the channels of an `ImageReadMode`, and turns it upright.
fn finish_decoding(arguments: &Arguments) -> Evaluated {
    let Value::Array(tensor) = arguments.value("image") else {
        return Err(Stop::Unknown("decode_image".into()));
    };
    let mode: Option<Mode> = arguments.get("mode")?;
    let is_plain = tensor.shape.len() == 3 && tensor.dtype == DType::U8;
    if !is_plain || (mode.is_some() && tensor.marks.contains(Marks::PALETTE_INDICES)) {
        return Err(Stop::Unknown("decode_image with this mode, for this kind of file".into()));
    }
    let image = to_pil_image(arguments.value("image"), None)?;
    let image = pil::convert(&image, mode.unwrap_or(image.mode))?;
    let upright =
        pil::exif_transpose(&PilImage { orientation: arguments.get::<i64>("orientation")? as u8, ..image });
    pil_to_tensor(&Value::Pil(upright)).map(Value::Array)
}

fn make_grid(arguments: &Arguments) -> Evaluated {
    let batch = match arguments.value("tensor") {
        Value::List(tensors) => array::stack(tensors, 0)?,
        other => other.clone(),
    };
    let tensor = match &batch {
        Value::Array(tensor) if tensor.is_tensor() => tensor,
        other => {
            let message = format!("tensor or list of tensors expected, got <class '{}'>", other.class_name());
            return Err(raise("TypeError", Cause::WrongType, message));
        }
    };
    let (count, channels, height, width) = match *tensor.shape.as_slice() {
        [height, width] => (1, 1, height, width),
        [channels, height, width] => (1, channels, height, width),
        [count @ (1..), channels, height, width] => (count, channels, height, width),
        _ => return Err(Stop::Unknown(format!("make_grid of {} dimensions", tensor.shape.len()))),
    };
    let channels = if channels == 1 { 3 } else { channels };
    let (columns @ 1.., padding @ 0..) = (arguments.get::<i64>("nrow")?, arguments.get::<i64>("padding")?)
    else {
        return Err(Stop::Unknown("make_grid with these arguments".into()));
    };
    let (columns, padding) = (columns as u64, padding as u64);
    let extent = |cells: u64, side: u64| if count == 1 { side } else { cells * (side + padding) + padding };
    let shape = [channels, extent(count.div_ceil(columns), height), extent(columns.min(count), width)];
    Ok(Value::Array(Array::tensor(tensor.dtype, &shape)))
}
