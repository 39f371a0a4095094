//! Finds the pictures in a sample: v1 takes its input whole, and v2 goes through lists, tuples and dicts.

use super::Version;
use super::image::{Image, Refusal};
use super::step::Step;
use crate::ops::imaging::{joined, raise};
use crate::value::{ArrayClass, Cause, Evaluated, Value};

impl Step {
    /// The one height and width of everything in the input.
    pub fn size_of(&self, input: &Value) -> Evaluated<(i64, i64)> {
        let missing = "No image, video, mask, bounding box of keypoint was found in the sample";
        let sides = self.query(input, true, "HxW", missing)?;
        Ok((sides[0], sides[1]))
    }

    pub fn channels_of(&self, input: &Value) -> Evaluated<i64> {
        Ok(self.query(input, false, "CxHxW", "No image or video was found in the sample")?[0])
    }

    fn query(&self, input: &Value, size_only: bool, name: &str, missing: &str) -> Evaluated<Vec<i64>> {
        let mut found = Vec::new();
        for subject in if self.version == Version::V1 { vec![input] } else { subjects(input) } {
            let image = Image::new(subject, self.version, Refusal::Unexpected)?;
            let (height, width) = image.size();
            match size_only {
                true => found.push(vec![height, width]),
                false if image.is_mask(self.version) => {}
                false => found.push(vec![image.channels(), height, width]),
            }
        }
        found.sort();
        found.dedup();
        let quoted: Vec<String> = found.iter().map(|sides| format!("'({})'", joined(sides))).collect();
        match found.len() {
            0 => Err(raise("TypeError", Cause::WrongType, missing)),
            1 => Ok(found.remove(0)),
            _ => {
                let message =
                    format!("Found multiple {name} dimensions in the sample: {}", quoted.join(", "));
                Err(raise("ValueError", Cause::Ragged, message))
            }
        }
    }
}

pub fn class_of(value: &Value) -> Option<ArrayClass> {
    if let Value::Array(array) = value { Some(array.class) } else { None }
}

/// v2 treats a plain tensor as the image only if it is the first, and nothing else is one.
pub struct TensorChoice {
    is_taken: bool,
}

impl TensorChoice {
    pub fn new(input: &Value) -> Self {
        let is_image =
            |leaf: &&Value| matches!(leaf, Value::Pil(_)) || class_of(leaf) == Some(ArrayClass::TvImage);
        TensorChoice { is_taken: input.leaves().iter().any(is_image) }
    }

    pub fn skips(&mut self, leaf: &Value) -> bool {
        class_of(leaf) == Some(ArrayClass::Tensor) && std::mem::replace(&mut self.is_taken, true)
    }
}

/// The images and masks that a v2 transform works on.
pub fn subjects(input: &Value) -> Vec<&Value> {
    let mut chosen = TensorChoice::new(input);
    let is_picture = |leaf: &Value| {
        matches!(leaf, Value::Pil(_)) || matches!(leaf, Value::Array(array) if array.is_tensor())
    };
    input.leaves().into_iter().filter(|leaf| is_picture(leaf) && !chosen.skips(leaf)).collect()
}

pub fn first_size(input: &Value) -> (i64, i64) {
    let first = subjects(input)
        .into_iter()
        .find_map(|subject| Image::new(subject, Version::V2, Refusal::Unexpected).ok());
    first.map_or((1, 1), Image::size)
}

pub fn map_leaves(value: &Value, change: &mut dyn FnMut(&Value) -> Evaluated) -> Evaluated {
    let mut each =
        |items: &[Value]| items.iter().map(|item| map_leaves(item, change)).collect::<Evaluated<Vec<_>>>();
    match value {
        Value::List(items) => each(items).map(Value::List),
        Value::Tuple(items) => each(items).map(Value::Tuple),
        Value::Dict(entries) => {
            let (keys, values): (Vec<Value>, Vec<Value>) = entries.iter().cloned().unzip();
            Ok(Value::Dict(keys.into_iter().zip(each(&values)?).collect()))
        }
        leaf => change(leaf),
    }
}
