//! Pooling.

use super::{each_axis, joined, spatial_axes};
use crate::ops::array::Operations;
use crate::ops::array::args::Args;
use crate::ops::array::library::{Because, Library, no_kernel, runtime_error, value_error};
use crate::value::{Array, Cause, DType, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("max_pool1d max_pool2d max_pool3d", |args| {
        let pooled = slide(args, &each_axis(args, 4, "dilation", &[1])?, args.flag(5, "ceil_mode")?)?;
        with_indices(args, pooled, 6)
    }),
    ("avg_pool1d avg_pool2d avg_pool3d", |args| {
        args.ignore("count_include_pad divisor_override");
        let input = args.input()?;
        Library::Torch.axis(-1 - spatial_axes(args) as i64, input.ndim())?;
        if !input.dtype.is_float() && input.dtype != DType::I64 {
            return Err(no_kernel("avg_pool2d", input.dtype));
        }
        Ok(slide(args, &[1; 3], args.flag(4, "ceil_mode")?)?.into())
    }),
    ("adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d", |args| Ok(adapt(args)?.into())),
    ("adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d", |args| {
        with_indices(args, adapt(args)?, 2)
    }),
];

fn with_indices(args: &Args, pooled: Array, position: usize) -> Evaluated {
    let indices = Array::tensor(DType::I64, &pooled.shape);
    Ok(match args.flag(position, "return_indices")? {
        true => Value::Tuple(vec![pooled.into(), indices.into()]),
        false => pooled.into(),
    })
}

/// Where the spatial axes start, if channels and perhaps a batch come before them.
fn first_spatial(args: &Args, input: &Array) -> Option<usize> {
    input.ndim().checked_sub(spatial_axes(args)).filter(|first| (1..=2).contains(first))
}

fn slide(args: &Args, dilation: &[i64], rounds_up: bool) -> Evaluated<Array> {
    let (input, kernel) = (args.input()?, each_axis(args, 1, "kernel_size", &[])?);
    let (strides, padding) = (each_axis(args, 2, "stride", &kernel)?, each_axis(args, 3, "padding", &[0])?);
    let first = match first_spatial(args, &input) {
        None if args.name == "max_pool2d" => {
            return runtime_error("non-empty 3D or 4D (batch mode) tensor expected for input");
        }
        first => first.filter(|_| !strides.contains(&0)).ok_or_else(|| args.unknown())?,
    };
    let mut shape = input.shape.clone();
    for (axis, side) in shape[first..].iter_mut().enumerate() {
        let (len, stride, pad) = (*side as i64, strides[axis], padding[axis]);
        let reach = dilation[axis] * (kernel[axis] - 1) + 1;
        if pad > reach / 2 {
            return runtime_error(format!(
                "pad should be at most half of effective kernel size, but got pad={pad}, kernel_size={} and \
                 dilation={}",
                kernel[axis], dilation[axis]
            ));
        }
        let windows = (len + 2 * pad - reach + if rounds_up { stride - 1 } else { 0 }).div_euclid(stride) + 1;
        let starts_outside = rounds_up && (windows - 1) * stride >= len + pad;
        *side = (windows - i64::from(starts_outside)) as u64;
    }
    let sides: Vec<i64> = shape[first - 1..].iter().map(|&side| side as i64).collect();
    match sides.iter().all(|&side| side >= 1) {
        true => Ok(Array::tensor(input.dtype, &shape)),
        false if spatial_axes(args) != 2 => Err(args.unknown()),
        false => runtime_error(format!(
            "Given input size: ({}). Calculated output size: ({}). Output size is too small",
            joined(&input.shape[first - 1..], "x"),
            joined(&sides, "x")
        ))
        .because(Cause::TooSmall),
    }
}

fn adapt(args: &Args) -> Evaluated<Array> {
    let (input, axes) = (args.input()?, spatial_axes(args));
    let wanted = match args.value(1, "output_size")? {
        Value::List(sides) | Value::Tuple(sides) if sides.len() == axes => sides.clone(),
        side => vec![side.clone(); axes],
    };
    // To one element it is a mean.
    if args.name == "adaptive_avg_pool2d" && wanted.iter().all(|side| *side == Value::Int(1)) {
        let mean = args.then("mean", &[&input, &vec![-2, -1], &true])?;
        return Ok(Array::tensor(mean.dtype, &mean.shape));
    }
    if args.name == "adaptive_avg_pool2d" && input.ndim() < 3 {
        return value_error(format!("{}(): Expected 3D or 4D tensor, but got {:?}", args.name, input.shape));
    }
    let mut shape = input.shape.clone();
    let first = first_spatial(args, &input).ok_or_else(|| args.unknown())?;
    for (side, wanted) in shape[first..].iter_mut().zip(&wanted).filter(|(_, wanted)| **wanted != Value::None)
    {
        *side = u64::try_from(args.int_of(wanted)?).map_err(|_| args.unknown())?;
    }
    Ok(Array::tensor(input.dtype, &shape))
}
