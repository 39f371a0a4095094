//! What must hold between the arguments of an operation that a stand-in carries out itself.
//!
//! The recording varies one argument at a time, so it cannot know these. A call that breaks one is a gap.

use crate::ops::array::numbers;
use crate::ops::array::promote::kind;
use crate::ops::imaging::{Amounts, FromValue};
use crate::value::{Array, Value};

/// `argument` finds one by its position or its name.
pub fn hold<'a>(operation: &str, argument: impl Fn(usize, &str) -> Option<&'a Value>) -> bool {
    let array = |at, name| match argument(at, name) {
        Some(Value::Array(array)) => Some(array),
        _ => None,
    };
    let amounts = |at, name| argument(at, name).and_then(Amounts::from_value).map(|amounts| amounts.0);
    let number = |at, name| argument(at, name).and_then(numbers::of_scalar);
    if let Some(figure) = operation.strip_prefix("PIL.ImageDraw.") {
        return argument(1, "xy").is_none_or(|corners| is_figure(figure, corners))
            && (figure != "circle" || number(2, "radius").is_none_or(|radius| radius >= 0.0));
    }
    if let Some(draw) = operation.strip_prefix("numpy.random.") {
        let has_range = !matches!(draw, "randint" | "Generator.integers")
            || is_range(argument(0, "low"), argument(1, "high"), argument(3, "dtype"));
        let is_chance = |chance: &f64| chance.is_nan() || (0.0..=1.0).contains(chance);
        let has_range =
            has_range && (draw != "binomial" || amounts(1, "p").unwrap_or_default().iter().all(is_chance));
        return has_range && !amounts(usize::MAX, "size").unwrap_or_default().iter().any(|&side| side < 0.0);
    }
    let bounds = || [argument(1, "from"), argument(2, "to")].into_iter().flatten();
    match (operation, array(0, "input")) {
        ("PIL.ImageFilter.Kernel", _) => amounts(0, "size")
            .zip(amounts(1, "kernel"))
            .is_none_or(|(sides, weights)| sides.iter().product::<f64>() == weights.len() as f64),
        ("cv2.imencode", _) => argument(2, "params").is_none_or(|settings| match settings {
            Value::List(items) | Value::Tuple(items) => {
                items.len() % 2 == 0 && !items.iter().any(|item| matches!(item, Value::Float(_)))
            }
            other => matches!(other, Value::None | Value::Array(_)),
        }),
        ("torch.uniform_", _) => {
            bounds().all(|bound| !matches!(bound, Value::Str(_) | Value::List(_) | Value::Tuple(_)))
        }
        ("torch.random_", _) => {
            bounds().all(|bound| matches!(bound, Value::Int(_) | Value::Number(_) | Value::Array(_)))
                && number(1, "from").zip(number(2, "to")).is_none_or(|(from, to)| from < to)
        }
        ("torch.multinomial", Some(weights)) => match weights.shape[..] {
            [choices] | [_, choices] => {
                number(2, "replacement") != Some(0.0)
                    || number(1, "num_samples").is_none_or(|wanted| wanted <= choices as f64)
            }
            _ => false,
        },
        ("init.eye_" | "init.sparse_", Some(weights)) => weights.ndim() == 2,
        ("init.orthogonal_", Some(weights)) => weights.ndim() >= 2,
        ("init.dirac_", Some(weights)) => (3..=5).contains(&weights.ndim()) && weights.numel() > 0,
        ("numpy.putmask", Some(target)) => array(1, "mask").is_none_or(|mask| mask.numel() == target.numel()),
        ("numpy.copyto", Some(target)) => {
            let narrows = |source: &Array| kind(source.dtype) > kind(target.dtype);
            argument(2, "casting").is_some() || !array(1, "src").is_some_and(narrows)
        }
        _ => true,
    }
}

/// Whether Pillow can draw a figure of this kind at these coordinates.
fn is_figure(figure: &str, corners: &Value) -> bool {
    let (Value::List(items) | Value::Tuple(items)) = corners else {
        return matches!(corners, Value::Array(_) | Value::Number(_) | Value::Object(_));
    };
    if items.iter().any(|item| matches!(item, Value::Number(_))) {
        return true;
    }
    let is_boxed =
        matches!(figure, "rectangle" | "rounded_rectangle" | "ellipse" | "arc" | "chord" | "pieslice");
    match Amounts::from_value(corners).as_ref().map(|amounts| &amounts.0[..]) {
        Some(&[left, top, right, bottom]) if is_boxed => !(right < left || bottom < top),
        Some(flat) => !is_boxed && (flat.len() % 2 == 0 || figure == "regular_polygon"),
        None => items.is_empty(),
    }
}

/// Whether whole numbers of this dtype can be drawn. The stand-in compares two plain bounds itself.
fn is_range(low: Option<&Value>, high: Option<&Value>, dtype: Option<&Value>) -> bool {
    let read = |bound: Option<&Value>| bound.and_then(Vec::<f64>::from_value);
    let (lows, highs) = match (read(low), read(high)) {
        (Some(lows), Some(highs)) => (lows, highs),
        (Some(highs), None) if high.is_none_or(|high| *high == Value::None) => (vec![0.0], highs),
        _ => return true,
    };
    let fits = match dtype {
        Some(Value::DType(dtype)) if dtype.is_float() => false,
        Some(Value::DType(dtype)) => dtype.int_range().is_none_or(|(least, most)| {
            lows.iter().all(|&low| low >= least) && highs.iter().all(|&high| high <= most + 1.0)
        }),
        _ => true,
    };
    let are_plain = [low, high].iter().flatten().all(|bound| match bound {
        Value::Array(bound) => bound.ndim() == 0,
        _ => !matches!(bound, Value::List(_) | Value::Tuple(_)),
    });
    let pairs = lows.iter().cycle().zip(highs.iter().cycle()).take(lows.len().max(highs.len()));
    fits && (are_plain || pairs.into_iter().all(|(low, high)| low < high))
}
