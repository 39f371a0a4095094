//! What the libraries require of a weighted draw. The stand-ins make the draws.

use super::Operations;
use super::args::Args;
use super::library::{Because, broadcast, runtime_error, value_error};
use crate::value::{Cause, Evaluated, Value};

pub const OPERATIONS: Operations = &[
    ("torch._check_weights", |args| multinomial(args).because(Cause::BadArgument)),
    ("numpy._check_choice", choice),
    ("numpy._check_size", |args| {
        let (parameters, size) = (args.input()?, args.then("opaque", &[args.value(1, "size")?])?);
        match broadcast(&parameters.shape, &size.shape) {
            Ok(shape) if shape == size.shape => Ok(Value::None),
            Ok(_) => value_error("Output size … is not compatible with broadcast dimensions of inputs …"),
            Err(_) => value_error("shape mismatch: objects cannot be broadcast to a single shape.  …"),
        }
    }),
];

fn weights(args: &Args, position: usize) -> Evaluated<Option<Vec<f64>>> {
    let each = |weights: &Value| weights.leaves().into_iter().map(|weight| args.number_of(weight)).collect();
    args.get(position, "weights").map(each).transpose()
}

fn multinomial(args: &Args) -> Evaluated {
    let weights = weights(args, 0)?.unwrap_or_default();
    let problem = match weights.iter().find(|weight| !(0.0..f64::INFINITY).contains(*weight)) {
        Some(_) if !args.flag(1, "replacement")? => {
            return runtime_error("probability tensor contains either `inf`, `nan` or element < 0");
        }
        Some(&stray) if stray >= 0.0 => "encountering probability entry = infinity or NaN",
        Some(_) => "encountering probability entry < 0",
        None if weights.iter().all(|&weight| weight == 0.0) => "sum of probabilities <= 0",
        None => return Ok(Value::None),
    };
    runtime_error(format!("invalid multinomial distribution ({problem})"))
}

fn choice(args: &Args) -> Evaluated {
    let (count, wanted, replaces) = (args.int(1, "count")?, args.int(2, "wanted")?, args.flag(3, "replace")?);
    value_error(match weights(args, 4)? {
        _ if count <= 0 && wanted > 0 && args.int(0, "ndim")? > 0 => {
            "'a' cannot be empty unless no samples are taken"
        }
        _ if count <= 0 && wanted > 0 => "a must be greater than 0 unless no samples are taken",
        Some(weights) if weights.len() as i64 != count => "'a' and 'p' must have same size",
        Some(weights) if weights.iter().any(|weight| weight.is_nan()) => "probabilities contain NaN",
        Some(weights) if weights.iter().any(|&weight| weight < 0.0) => "probabilities are not non-negative",
        Some(weights) if (weights.iter().sum::<f64>() - 1.0).abs() > 1e-4 => "probabilities do not sum to 1",
        _ if !replaces && wanted > count => {
            "Cannot take a larger sample than population when 'replace=False'"
        }
        Some(weights)
            if !replaces && wanted > weights.iter().filter(|&&weight| weight > 0.0).count() as i64 =>
        {
            "Fewer non-zero entries in p than size"
        }
        _ => return Ok(Value::None),
    })
}
