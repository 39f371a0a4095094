//! A transform class with its arguments, and how it follows each of its draws.

use super::draw::{Draw, Plan};
use super::image::{Image, Refusal};
use super::kernel::Kernel;
use super::sample::{TensorChoice, class_of, map_leaves, subjects};
use super::{Version, conversion};
use crate::ops::imaging::{Canvas, coin, merge_alike, raise};
use crate::value::{ArrayClass, Cause, Contents, Evaluated, Marks, Outcomes, Stop, Value};

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub class: &'static str,
    pub version: Version,
    /// The chance that it does anything.
    pub chance: f64,
    pub draw: Draw,
}

impl Step {
    pub fn apply(&self, input: &Value) -> Outcomes {
        if let Err(stop) = self.check_input(input) {
            return Err(stop).into();
        }
        let outcomes = coin(self.chance, input, || match &self.draw {
            Draw::Augment { plans, rounds } => self.repeat(plans, *rounds, Ok(input.clone()).into()),
            Draw::AugMix { plans, chains, depths } => self.mix(input, plans, *chains, depths),
            _ => match self.plans(input) {
                Ok(plans) => self.run(&plans, input),
                Err(stop) => Err(stop).into(),
            },
        });
        if matches!(self.draw, Draw::Jitter(_)) {
            outcomes.then(|output| Ok(unjittered(input, output)).into())
        } else {
            outcomes
        }
    }

    /// What is refused before anything is drawn.
    fn check_input(&self, input: &Value) -> Evaluated<()> {
        let leaves = input.leaves();
        if let Some(Value::Unknown(what)) = leaves.iter().find(|leaf| matches!(leaf, Value::Unknown(_))) {
            return Err(Stop::Unknown(what.clone()));
        }
        let is_augment = matches!(self.draw, Draw::Augment { .. } | Draw::AugMix { .. });
        if self.version == Version::V1 {
            if is_augment || matches!(self.draw, Draw::Measured(_) | Draw::Grayscale) {
                Image::new(input, Version::V1, Refusal::Unexpected)?;
            }
            return Ok(());
        }
        let class = self.class;
        let has_mask = leaves.iter().any(|leaf| class_of(leaf) == Some(ArrayClass::TvMask));
        let message = match (class, subjects(input).len()) {
            ("Normalize", _) if leaves.iter().any(|leaf| matches!(leaf, Value::Pil(_))) => {
                "Normalize() does not support PIL images.".to_owned()
            }
            ("FiveCrop" | "TenCrop", _) if has_mask => {
                format!("BoundingBoxes'es and Mask's are not supported by {class}()")
            }
            _ if is_augment && has_mask => format!("Inputs of type Mask are not supported by {class}()"),
            (_, 0) if is_augment => "Found no image in the sample.".to_owned(),
            (_, count @ 2..) if is_augment => format!(
                "Auto augment transformations are only properly defined for a single image or video, but found {count}."
            ),
            _ => return Ok(()),
        };
        Err(raise("TypeError", Cause::WrongType, message))
    }

    fn run(&self, plans: &[Plan], input: &Value) -> Outcomes {
        let mut outcomes = Outcomes::default();
        for plan in plans.iter().filter(|plan| plan.chance > 0.0) {
            outcomes
                .add(plan.chance, self.each_subject(input, |subject| self.follow(&plan.kernels, subject)));
        }
        merge_alike(outcomes)
    }

    fn follow(&self, kernels: &[Kernel], subject: &Value) -> Evaluated {
        kernels.iter().try_fold(subject.clone(), |value, kernel| match self.version {
            Version::V2 if !kernel.takes(&value) => Ok(value),
            version => kernel.apply(version, &value),
        })
    }

    /// v1 takes its input whole. v2 goes through lists, tuples and dicts.
    fn each_subject(&self, input: &Value, mut change: impl FnMut(&Value) -> Evaluated) -> Evaluated {
        if self.version == Version::V1 {
            return change(input);
        }
        let mut chosen = TensorChoice::new(input);
        map_leaves(input, &mut |leaf| if chosen.skips(leaf) { Ok(leaf.clone()) } else { change(leaf) })
    }

    fn repeat(&self, plans: &[Plan], rounds: i64, start: Outcomes) -> Outcomes {
        (0..rounds).fold(start, |outcomes, _| merge_alike(outcomes.then(|value| self.run(plans, value))))
    }

    /// AugMix runs several chains on a batch of one tensor, and blends them.
    fn mix(&self, input: &Value, plans: &[Plan], chains: i64, depths: &[i64]) -> Outcomes {
        let batch = self.each_subject(input, |subject| {
            let mut tensor = match subject {
                Value::Pil(_) => conversion::pil_to_tensor(subject)?,
                Value::Array(tensor) if tensor.is_tensor() => tensor.clone(),
                other => return Ok(other.clone()),
            };
            while tensor.shape.len() < 4 {
                tensor.shape.insert(0, 1);
            }
            (tensor.strides, tensor.contents) = (None, Contents::Opaque);
            Ok(Value::Array(tensor))
        });
        let mut outcomes = Outcomes::from(batch);
        for _ in 0..chains {
            let mut next = Outcomes::default();
            for &depth in depths {
                next.add_all(1.0 / depths.len() as f64, self.repeat(plans, depth, outcomes.clone()));
            }
            outcomes = merge_alike(next);
        }
        let blended = self.each_subject(input, |subject| match subject {
            Value::Pil(_) => self.follow(&[Kernel::PermuteChannels], subject),
            Value::Array(tensor) if tensor.is_tensor() => {
                Ok(Image::Tensor(tensor).edit(self.version, Canvas::repainted))
            }
            _ => Ok(subject.clone()),
        });
        outcomes.then(|_| blended.clone().into())
    }
}

/// Factors of one are among ColorJitter's draws, so a picture may stand for its own result.
fn unjittered(input: &Value, output: &Value) -> Value {
    let mut output = output.clone();
    let (before, after, marks) = match (input, &mut output) {
        (Value::Pil(input), Value::Pil(output)) => (&input.contents, &mut output.contents, &mut output.marks),
        (Value::Array(input), Value::Array(output)) => {
            (&input.contents, &mut output.contents, &mut output.marks)
        }
        _ => return output,
    };
    if matches!((before, &after), (Contents::Data(_), Contents::Opaque)) {
        *after = before.clone();
        *marks |= Marks::DRAWN;
    }
    output
}
