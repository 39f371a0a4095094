//! Applies one transform to an image and whatever goes with it.

use super::catalogue::{Behaviour, Class, Planner};
use super::moves::{Plan, Scene, Style};
use super::{binding, boxes, pixels, points};
use crate::ops::imaging::{Arguments, coin, merge_alike, no_attribute, raise};
use crate::ops::{Call, array};
use crate::value::{Array, ArrayClass, Cause, DType, Evaluated, Marks, Outcomes, Stop, Value};

/// Takes a dict of the images and masks that a Compose was given.
pub fn check_shapes(targets: &Value) -> Evaluated {
    let Value::Dict(targets) = targets else { return Ok(Value::None) };
    let mut sizes = Vec::new();
    for entry in targets {
        match entry {
            (_, Value::Array(array)) if array.class == ArrayClass::Numpy => {
                sizes.push(&array.shape[..array.ndim().min(2)]);
            }
            (Value::Str(name), _) => {
                return Err(raise("TypeError", Cause::WrongType, format!("{name} must be numpy array type")));
            }
            _ => {}
        }
    }
    if sizes.iter().any(|size| *size != sizes[0]) {
        let message = "Height and Width of image, mask or masks should be equal. You can disable shapes check by \
                       setting a parameter is_check_shapes=False of Compose class (do it only if you are sure about \
                       your data consistency).";
        return Err(raise("ValueError", Cause::Ragged, message));
    }
    Ok(Value::None)
}

/// The first target is the image whose size decides the draws. A lone one comes without a list around it.
struct Targets<'a> {
    /// "image", "mask", "bboxes" or "keypoints" for each.
    kinds: Vec<&'a str>,
    values: &'a [Value],
    /// The `BboxParams` and `KeypointParams` by the kind that they are for.
    params: &'a Value,
}

impl Targets<'_> {
    fn changed(&self, change: impl Fn(&str, &Value) -> Evaluated) -> Evaluated {
        let changed = self.kinds.iter().zip(self.values).map(|(kind, value)| change(kind, value));
        let mut changed = changed.collect::<Evaluated<Vec<_>>>()?;
        Ok(if changed.len() == 1 { changed.remove(0) } else { Value::List(changed) })
    }

    fn first(&self, kind: &str) -> Option<&Value> {
        self.kinds.iter().position(|other| *other == kind).map(|at| &self.values[at])
    }
}

/// The call has the targets, their kinds and the Compose's parameters, and by name the instance's attributes.
pub fn transform(class: Class, call: &Call) -> Evaluated<Outcomes> {
    let [input, Value::Tuple(kinds), params] = call.args.as_slice() else { return Err(call.unmodelled()) };
    let kinds: Vec<&str> =
        kinds.iter().map(|kind| if let Value::Str(kind) = kind { kind.as_str() } else { "" }).collect();
    let values = match input {
        Value::List(values) if kinds.len() > 1 => values.as_slice(),
        lone => std::slice::from_ref(lone),
    };
    let (targets, arguments) =
        (Targets { kinds, values, params }, binding::with_defaults(class, &call.kwargs));
    Ok(coin(arguments.get("p")?, input, || match class.behaviour {
        _ if is_untried(class, &targets) => {
            Err(Stop::Unknown(format!("albumentations' {} of a picture of this size or kind", class.name)))
                .into()
        }
        Behaviour::Spatial(planner) => {
            follow(class, planner, &targets, &arguments).unwrap_or_else(|stop| Err(stop).into())
        }
        Behaviour::Pixels(effect) => {
            let change = |_: &str, image: &Value| {
                pixels::apply(class.name, effect, picture(class, image)?, &arguments).map(Value::Array)
            };
            targets.changed(change).into()
        }
        Behaviour::ToTensor => {
            targets.changed(|kind, value| to_tensor(class, kind, value, &arguments)).into()
        }
    }))
}

/// These cut a picture into cells or stripes, and fail in ways of their own on one that is smaller than those.
const CUTTING: [&str; 7] =
    ["Downscale", "Erasing", "GlassBlur", "GridDistortion", "GridDropout", "Superpixels", "XYMasking"];
const LEAST_SIDE_TO_CUT: u64 = 9;

fn is_untried(class: Class, targets: &Targets) -> bool {
    let Value::Array(image) = &targets.values[0] else { return false };
    let plane = &image.shape[..image.ndim().min(2)];
    match (class.name, targets.first("mask")) {
        ("MaskDropout" | "ConstrainedCoarseDropout", Some(Value::Array(mask))) => {
            mask.shape[..] != *plane && mask.shape[..] != [plane, &[1]].concat()
        }
        ("GridElasticDeform", _) => !matches!(image.shape.get(2), None | Some(1 | 3)),
        ("Morphological", _) => matches!(image.dtype, DType::I32 | DType::I64),
        (name, _) => CUTTING.contains(&name) && plane.iter().any(|&side| side < LEAST_SIDE_TO_CUT),
    }
}

fn picture(class: Class, value: &Value) -> Evaluated<&Array> {
    let unknown = |what: &str| Err(Stop::Unknown(format!("albumentations' {} of {what}", class.name)));
    match value {
        Value::Array(array) if array.is_tensor() && class.name == "Normalize" => {
            Err(no_attribute(value, "astype"))
        }
        Value::Array(array) if array.is_tensor() => unknown("a tensor"),
        Value::Array(array) if array.numel() == 0 => unknown("an empty array"),
        Value::Array(array) if (2..=3).contains(&array.ndim()) => Ok(array),
        Value::Array(_) if class.name == "ToTensorV2" => Err(raise(
            "ValueError",
            Cause::Channels,
            "Albumentations only supports images in HW or HWC format",
        )),
        Value::Array(array) => unknown(&format!("{} dimensions", array.ndim())),
        other => Err(no_attribute(other, "shape")),
    }
}

fn follow(class: Class, planner: Planner, targets: &Targets, arguments: &Arguments) -> Evaluated<Outcomes> {
    let image = picture(class, &targets.values[0])?;
    let scene = Scene {
        height: image.shape[0] as i64,
        width: image.shape[1] as i64,
        has_mask: targets.first("mask").is_some(),
        has_points: targets.first("keypoints").is_some(),
        boxes: targets.first("bboxes").map(boxes::corners).transpose()?,
    };
    let mut outcomes = Outcomes::default();
    for Plan { chance, moves } in planner(arguments, &scene)? {
        let change = |kind: &str, value: &Value| match kind {
            "bboxes" => boxes::carry(value, &moves, scene.size(), targets.params),
            "keypoints" => points::carry(value, &moves, scene.size(), targets.params),
            _ => {
                let style = Style::read(arguments, kind == "mask")?;
                let start = Array { strides: None, ..picture(class, value)?.clone() };
                moves.iter().try_fold(start, |array, step| step.apply(&array, &style)).map(Value::Array)
            }
        };
        outcomes.add(chance, targets.changed(change));
    }
    Ok(merge_alike(outcomes))
}

fn to_tensor(class: Class, kind: &str, value: &Value, arguments: &Arguments) -> Evaluated {
    let (is_mask, is_old) = (kind == "mask", class.name == "ToTensor");
    let array = match value {
        Value::Array(mask) if is_mask && !mask.is_tensor() => mask,
        _ => picture(class, value)?,
    };
    let mut tensor = array::from_numpy(&Array { strides: None, ..array.clone() }.into())?;
    if is_old && is_mask && arguments.get::<i64>("num_classes")? > 1 {
        return Err(Stop::Unknown("albumentations' ToTensor with several classes".into()));
    }
    if is_old {
        let is_bytes = tensor.dtype == DType::U8;
        tensor = pixels::rescaled(&tensor, if is_bytes { 255.0 } else { 1.0 }, 0.0);
        tensor.marks.set(Marks::SCALED, is_bytes || array.marks.contains(Marks::SCALED));
    }
    Ok(Value::Array(match (is_mask, tensor.ndim()) {
        (true, _) if is_old => array::unsqueeze(&tensor, 0)?,
        (false, 2) if !is_old => array::unsqueeze(&tensor, 0)?,
        (_, 3) if !is_mask || arguments.get("transpose_mask")? => array::permute(&tensor, &[2, 0, 1])?,
        _ => tensor,
    }))
}
