//! What an operation means for the values that pass through it. Python asks, and never reads a name.

use serde::Serialize;

/// Functions of `torch.nn` that only rearrange their input, so that a file's pixels still give the result.
const REARRANGING: [&str; 4] = ["interpolate", "one_hot", "pad", "pad_sequence"];
/// Their results owe no gradient to their inputs.
const DETACHING: [&str; 8] =
    ["Tensor", "empty_like", "full_like", "ones_like", "rand_like", "randn_like", "tensor", "zeros_like"];
const JOINING: [&str; 9] =
    ["array", "as_tensor", "asarray", "column_stack", "dstack", "hstack", "stack", "tensor", "vstack"];
/// Their gradients are worked out from their results, which therefore must not change.
const SAVING_RESULTS: [&str; 9] =
    ["exp", "expm1", "log_softmax", "relu", "rsqrt", "sigmoid", "softmax", "sqrt", "tanh"];
/// torchvision's transforms that move pixels by a random draw.
const RANDOM_MOVES: [&str; 7] = [
    "RandomAffine",
    "RandomCrop",
    "RandomHorizontalFlip",
    "RandomPerspective",
    "RandomResizedCrop",
    "RandomRotation",
    "RandomVerticalFlip",
];

#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Role {
    /// A layer or a loss: no file's pixels can give the numbers of its result.
    is_layer: bool,
    /// Its first argument is a sample or a batch, wherever that came from.
    takes_data: bool,
    detaches: bool,
    /// It hands a tensor to NumPy, which refuses one that requires grad.
    leaves_torch: bool,
    /// It makes one array of many, which must agree in shape.
    joins: bool,
    moves_at_random: bool,
    saves_result: bool,
}

impl Role {
    pub fn of(operation: &str) -> Role {
        let (library, name) = operation.rsplit_once('.').unwrap_or(("", operation));
        let is_layer = library == "nn" && !REARRANGING.contains(&name);
        Role {
            is_layer,
            // `learnt` stands for a layer's own weights.
            takes_data: is_layer && name != "learnt",
            detaches: library == "torch" && DETACHING.contains(&name),
            leaves_torch: operation.starts_with("numpy.") || operation == "torch.numpy",
            joins: matches!(library, "torch" | "numpy") && JOINING.contains(&name),
            moves_at_random: matches!(library, "torchvision.v1" | "torchvision.v2")
                && RANDOM_MOVES.contains(&name),
            saves_result: library == "torch" && SAVING_RESULTS.contains(&name),
        }
    }
}
