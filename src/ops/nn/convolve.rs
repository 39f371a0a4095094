//! Convolutions, plain and transposed.

use super::{dtypes_agree, each_axis, joined, spatial_axes};
use crate::ops::array::Operations;
use crate::ops::array::args::Args;
use crate::ops::array::library::{Because, c_type_name, cpp_type, runtime_error, type_error};
use crate::ops::array::reshape::signed;
use crate::value::{Array, Cause, Evaluated, Stop, Value};

pub const OPERATIONS: Operations = &[
    ("conv1d conv2d conv3d", convolve),
    ("conv_transpose1d conv_transpose2d conv_transpose3d", convolve_transposed),
    ("unfold", |args| Ok(unfolded(args, &args.input()?, 1)?.into())),
    ("fold", fold),
];

struct Operands {
    /// With a batch axis, whether or not it was given one.
    input: Array,
    weight: Array,
    is_batched: bool,
}

impl Operands {
    fn read(args: &Args) -> Evaluated<Self> {
        let (mut input, weight) = (input(args)?, args.array(1, "weight")?);
        let axes = spatial_axes(args);
        let groups = u64::try_from(args.int_or(6, "groups", 1)?).ok().filter(|groups| *groups > 0);
        let is_sound = weight.ndim() == axes + 2 && weight.numel() > 0;
        if !is_sound || groups.is_none_or(|groups| weight.shape[0] % groups != 0) {
            return Err(args.unknown());
        }
        let is_batched = input.ndim() == axes + 2;
        if input.ndim() == axes + 1 {
            input = Array::tensor(input.dtype, &[&[1], &input.shape[..]].concat());
        } else if !is_batched {
            return runtime_error(format!(
                "Expected {}D (unbatched) or {}D (batched) input to {}, but got input of size: {:?}",
                axes + 1,
                axes + 2,
                args.name,
                input.shape
            ));
        }
        let outputs = match groups {
            Some(groups) if args.name.contains("transpose") => weight.shape[1] * groups,
            _ => weight.shape[0],
        };
        let dilation =
            each_axis(args, if args.name.contains("transpose") { 7 } else { 5 }, "dilation", &[1])?;
        match args.optional_array(2, "bias")? {
            _ if dilation.contains(&0) => Err(args.unknown()),
            Some(bias) if bias.shape[..] != [outputs] => Err(args.unknown()),
            Some(bias) if !dtypes_agree(input.dtype, bias.dtype) => runtime_error(format!(
                "Input type ({}) and bias type ({}) should be the same",
                cpp_type(input.dtype),
                cpp_type(bias.dtype)
            ))
            .because(Cause::WrongDType),
            _ => Ok(Operands { input, weight, is_batched }),
        }
    }

    fn check_channels(&self, given: &str, expected: u64) -> Evaluated<()> {
        let Operands { input, weight, .. } = self;
        if input.shape[1] == expected {
            return Ok(());
        }
        runtime_error(format!(
            "Given {given}, weight of size {:?}, expected input{:?} to have {expected} channels, but got {} \
             channels instead",
            weight.shape, input.shape, input.shape[1]
        ))
        .because(Cause::Channels)
    }

    fn output(&self, channels: u64, sides: impl Iterator<Item = i64>) -> Evaluated {
        let Operands { input, weight, .. } = self;
        if !dtypes_agree(input.dtype, weight.dtype) {
            return runtime_error(format!(
                "expected scalar type {} but found {}",
                input.dtype.aten_name(),
                weight.dtype.aten_name()
            ))
            .because(Cause::WrongDType);
        }
        let batch = self.is_batched.then_some(input.shape[0]);
        let shape: Vec<u64> =
            batch.into_iter().chain([channels]).chain(sides.map(|side| side as u64)).collect();
        Ok(Array::tensor(input.dtype, &shape).into())
    }
}

/// `conv2d` has two signatures, so its complaint about an input that is no tensor lists both.
fn input(args: &Args) -> Evaluated<Array> {
    let given = args.value(0, "input")?;
    match args.input() {
        Err(Stop::Raises(_)) if !args.name.contains("transpose") => {
            // The message repeats the arguments' types, which are known for a layer's call.
            if args.positional().len() != 7 {
                return Err(args.unknown());
            }
            let (name, class) = (args.name, c_type_name(given));
            let bias = if args.get(2, "bias").is_some() { "Parameter" } else { "NoneType" };
            let signature = |padding: &str| {
                format!(
                    "\n * (Tensor input, Tensor weight, Tensor bias = None, tuple of ints stride = 1, {padding}, \
                     tuple of ints dilation = 1, int groups = 1)\n      didn't match because: {name}(): argument \
                     'input' (position 1) must be Tensor, not {class}"
                )
            };
            type_error(format!(
                "{name}() received an invalid combination of arguments - got ({class}, Parameter, {bias}, tuple, \
                 {}, tuple, int), but expected one of:{}{}",
                args.value(4, "padding")?.type_name(),
                signature("tuple of ints padding = 0"),
                signature("str padding = \"valid\"")
            ))
        }
        other => other,
    }
}

/// How far each axis of a dilated kernel reaches.
fn reach(kernel: &[i64], dilation: &[i64]) -> Vec<i64> {
    kernel.iter().zip(dilation).map(|(size, dilation)| dilation * (size - 1) + 1).collect()
}

fn strides(args: &Args, position: usize) -> Evaluated<Vec<i64>> {
    let strides = each_axis(args, position, "stride", &[1])?;
    if strides.contains(&0) { Err(args.unknown()) } else { Ok(strides) }
}

fn convolve(args: &Args) -> Evaluated {
    let operands = Operands::read(args)?;
    let (strides, groups) = (strides(args, 3)?, args.int_or(6, "groups", 1)?.max(1) as u64);
    let reach = reach(&signed(&operands.weight.shape[2..]), &each_axis(args, 5, "dilation", &[1])?);
    let added: Vec<i64> = match args.get(4, "padding") {
        Some(Value::Str(name))
            if name == "valid" || name == "same" && strides.iter().all(|&stride| stride == 1) =>
        {
            reach.iter().map(|reach| if name == "same" { reach - 1 } else { 0 }).collect()
        }
        _ => each_axis(args, 4, "padding", &[0])?.iter().map(|side| 2 * side).collect(),
    };
    operands.check_channels(&format!("groups={groups}"), operands.weight.shape[1] * groups)?;
    let padded: Vec<i64> =
        operands.input.shape[2..].iter().zip(added).map(|(&side, added)| side as i64 + added).collect();
    if padded.iter().zip(&reach).any(|(side, reach)| side < reach) {
        return runtime_error(format!(
            "Calculated padded input size per channel: ({}). Kernel size: ({}). Kernel size can't be greater than \
             actual input size",
            joined(&padded, " x "),
            joined(&reach, " x ")
        ))
        .because(Cause::TooSmall);
    }
    let sides = (0..padded.len()).map(|axis| (padded[axis] - reach[axis]) / strides[axis] + 1);
    operands.output(operands.weight.shape[0], sides)
}

fn convolve_transposed(args: &Args) -> Evaluated {
    let operands = Operands::read(args)?;
    let (strides, padding) = (strides(args, 3)?, each_axis(args, 4, "padding", &[0])?);
    let (extra, groups) = (each_axis(args, 5, "output_padding", &[0])?, args.int_or(6, "groups", 1)?);
    let reach = reach(&signed(&operands.weight.shape[2..]), &each_axis(args, 7, "dilation", &[1])?);
    let dilation = each_axis(args, 7, "dilation", &[1])?;
    if (0..extra.len()).any(|axis| extra[axis] >= strides[axis].max(dilation[axis])) {
        return Err(args.unknown());
    }
    operands.check_channels("transposed=1", operands.weight.shape[0])?;
    let side = |(axis, &len): (usize, &u64)| {
        (len as i64 - 1) * strides[axis] - 2 * padding[axis] + reach[axis] + extra[axis]
    };
    let sides: Vec<i64> = operands.input.shape[2..].iter().enumerate().map(side).collect();
    if sides.iter().any(|&side| side < 1) {
        return Err(args.unknown());
    }
    operands.output(operands.weight.shape[1] * groups.max(1) as u64, sides.into_iter())
}

fn fold(args: &Args) -> Evaluated {
    let (blocks, sides) = (args.input()?, each_axis(args, 1, "output_size", &[])?);
    let area = each_axis(args, 2, "kernel_size", &[])?.iter().product::<i64>().max(1) as u64;
    let [ref batch @ .., rows, _] = blocks.shape[..] else { return Err(args.unknown()) };
    let picture =
        Array::tensor(blocks.dtype, &[batch, &[rows / area, sides[0] as u64, sides[1] as u64]].concat());
    if unfolded(args, &picture, 2)?.shape == blocks.shape { Ok(picture.into()) } else { Err(args.unknown()) }
}

/// The kernel's size stands at `first`, and the other settings after it.
fn unfolded(args: &Args, input: &Array, first: usize) -> Evaluated<Array> {
    let kernel = each_axis(args, first, "kernel_size", &[])?;
    if !(3..=4).contains(&input.ndim()) || input.shape[input.ndim() - 3..].contains(&0) {
        return Err(args.unknown());
    }
    let reach = reach(&kernel, &each_axis(args, first + 1, "dilation", &[1])?);
    let (padding, strides) = (each_axis(args, first + 2, "padding", &[0])?, strides(args, first + 3)?);
    let [ref batch @ .., channels, height, width] = input.shape[..] else { return Err(args.unknown()) };
    let blocks = |axis: usize, side: u64| {
        let room =
            u64::try_from(side as i64 + 2 * padding[axis] - reach[axis]).map_err(|_| args.unknown())?;
        Evaluated::Ok(room / strides[axis] as u64 + 1)
    };
    let columns = [channels * (kernel[0] * kernel[1]) as u64, blocks(0, height)? * blocks(1, width)?];
    Ok(Array::tensor(input.dtype, &[batch, &columns].concat()))
}
