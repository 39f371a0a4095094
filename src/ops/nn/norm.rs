//! Normalisation layers.

use crate::ops::array::library::{Because, no_kernel, runtime_error, torch_size, value_error};
use crate::value::{Array, Cause, Evaluated};

/// A batch norm layer with running statistics, on an input that has the right number of axes.
pub fn batch_norm(input: &Array, features: u64, training: bool) -> Evaluated<Array> {
    let channels = input.shape.get(1).copied().unwrap_or(1);
    if training && input.numel() == channels {
        return value_error(format!(
            "Expected more than 1 value per channel when training, got input size {}",
            torch_size(&input.shape)
        ))
        .because(Cause::SingleValue);
    }
    if channels != features {
        return runtime_error(format!("running_mean should contain {channels} elements not {features}"));
    }
    if !input.dtype.is_float() {
        return Err(no_kernel("batch_norm", input.dtype));
    }
    Ok(Array::tensor(input.dtype, &input.shape))
}
