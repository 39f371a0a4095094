//! Normalisation layers.

use super::{dtypes_agree, joined};
use crate::ops::array::Operations;
use crate::ops::array::args::Args;
use crate::ops::array::library::{Because, no_kernel, runtime_error, torch_size, value_error};
use crate::ops::array::numbers::count;
use crate::value::{Array, Cause, Evaluated};

pub const OPERATIONS: Operations = &[
    ("batch_norm", batch_norm_function),
    ("instance_norm", instance_norm),
    ("layer_norm rms_norm", layer_norm),
    ("group_norm", group_norm),
];

/// A batch norm layer with running statistics, on an input that has the right number of axes.
pub fn batch_norm(input: &Array, features: u64, training: bool) -> Evaluated<Array> {
    normalise_batch(input, Some(("running_mean", features)), training)
}

/// `features` is the first of the layer's vectors that there is, with its length.
fn normalise_batch(input: &Array, features: Option<(&str, u64)>, training: bool) -> Evaluated<Array> {
    let channels = input.shape.get(1).copied().unwrap_or(1);
    if training && input.numel() == channels && channels > 0 {
        return single_value("value per channel", &torch_size(&input.shape));
    }
    if let Some((name, features)) =
        features.filter(|(_, features)| *features != channels && input.numel() > 0)
    {
        return runtime_error(format!("{name} should contain {channels} elements not {features}"));
    }
    if !input.dtype.is_float() {
        return Err(no_kernel("batch_norm", input.dtype));
    }
    Ok(Array::tensor(input.dtype, &input.shape))
}

fn single_value<T>(what: &str, size: &str) -> Evaluated<T> {
    value_error(format!("Expected more than 1 {what} when training, got input size {size}"))
        .because(Cause::SingleValue)
}

/// The input, with a batch axis and a channel axis.
fn batched_input(args: &Args) -> Evaluated<Array> {
    args.ignore("running_var bias momentum eps");
    args.input().ok().filter(|input| input.ndim() >= 2).ok_or_else(|| args.unknown())
}

fn batch_norm_function(args: &Args) -> Evaluated {
    let input = batched_input(args)?;
    let mean = args.optional_array(1, "running_mean")?.map(|mean| ("running_mean", mean));
    if mean.is_none() && !args.flag(5, "training")? {
        return runtime_error("running_mean must be defined in evaluation mode");
    }
    if mean.is_some() != args.get(2, "running_var").is_some() {
        return Err(args.unknown());
    }
    let vector = mean.or(args.optional_array(3, "weight")?.map(|weight| ("weight", weight)));
    let features = vector.as_ref().map(|(name, vector)| (*name, vector.numel()));
    let output = normalise_batch(&input, features, args.flag(5, "training")?)?;
    for (position, name) in [(2, "running_var"), (3, "weight"), (4, "bias")] {
        let len = args.optional_array(position, name)?.map(|vector| (name, vector.numel()));
        normalise_batch(&input, len, false)?;
    }
    if vector.is_some_and(|(_, vector)| !dtypes_agree(input.dtype, vector.dtype)) {
        return runtime_error("mixed dtype (CPU): all inputs must share same datatype.")
            .because(Cause::WrongDType);
    }
    Ok(output.into())
}

fn instance_norm(args: &Args) -> Evaluated {
    let input = batched_input(args)?;
    let fits = match args.optional_array(1, "running_mean")? {
        Some(mean) => mean.numel() == input.shape[1],
        None => args.flag_or(5, "use_input_stats", true)?,
    };
    if !fits {
        return Err(args.unknown());
    }
    if args
        .optional_array(3, "weight")?
        .is_some_and(|weight| weight.numel() != input.shape[1] || input.numel() == 0)
    {
        return Err(args.unknown());
    }
    if args.flag_or(5, "use_input_stats", true)? && count(&input.shape[2..]) == 1 {
        return single_value("spatial element", &torch_size(&input.shape)).because(Cause::TooSmall);
    }
    Ok(Array::tensor(input.dtype, &input.shape).into())
}

fn layer_norm(args: &Args) -> Evaluated {
    args.ignore("weight bias eps");
    let input = Some(args.input()?).filter(|input| input.dtype.is_float()).ok_or_else(|| args.unknown())?;
    let wanted: Vec<u64> = args.ints(1, "normalized_shape")?.into_iter().map(|side| side as u64).collect();
    if !input.shape.ends_with(&wanted) {
        return runtime_error(format!(
            "Given normalized_shape={wanted:?}, expected input with shape [*, {}], but got input of size{:?}",
            joined(&wanted, ", "),
            input.shape
        ));
    }
    let bias = if args.name == "layer_norm" { args.optional_array(3, "bias")? } else { None };
    if [args.optional_array(2, "weight")?, bias].iter().flatten().any(|each| each.shape[..] != wanted[..]) {
        return Err(args.unknown());
    }
    Ok(Array::tensor(input.dtype, &input.shape).into())
}

fn group_norm(args: &Args) -> Evaluated {
    args.ignore("bias eps");
    let (input, groups) = (args.input()?, args.count(1, "num_groups")?);
    if groups == 0 || input.shape.get(1) == Some(&0) {
        return Err(args.unknown());
    }
    let shape = &input.shape;
    let [batch, channels, ref spatial @ ..] = shape[..] else {
        return runtime_error(format!(
            "Expected at least 2 dimensions for input tensor but received {}",
            input.ndim()
        ));
    };
    if batch * channels / groups * count(spatial) == 1 {
        return single_value("value per channel", &format!("{:?}", [&[1, groups], spatial].concat()));
    }
    if channels % groups != 0 {
        return runtime_error(format!(
            "Expected number of channels in input to be divisible by num_groups, but got input of shape {shape:?} \
             and num_groups={groups}"
        ));
    }
    match args.optional_array(2, "weight")? {
        Some(weight) if weight.numel() != channels => runtime_error(format!(
            "Expected weight to be a vector of size equal to the number of channels in input, but got weight of \
             shape {:?} and input of shape {shape:?}",
            weight.shape
        )),
        _ if args.optional_array(3, "bias")?.is_some_and(|bias| bias.shape[..] != [channels]) => {
            Err(args.unknown())
        }
        _ => Ok(Array::tensor(input.dtype, shape).into()),
    }
}
