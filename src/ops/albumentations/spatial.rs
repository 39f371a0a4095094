//! What the transforms that resize, pad, turn and warp may draw.

use super::moves::{Move, Plan, Scene, Size};
use crate::ops::imaging::{
    Affine, Amounts, Arguments, FromValue, Invalid, Padding, Rect, Turn, raise, spread,
};
use crate::value::{Cause, Evaluated, Stop, Value};

type Plans = Evaluated<Vec<Plan>>;

/// Pydantic takes 224.0 for a whole number.
pub fn size(arguments: &Arguments) -> Evaluated<Size> {
    let [height, width]: [f64; 2] = match arguments.get::<Option<_>>("size")? {
        Some(size) => size,
        None => [arguments.get("height")?, arguments.get("width")?],
    };
    if !(1.0..1e9).contains(&height) || !(1.0..1e9).contains(&width) {
        return Err(Invalid::expected("height", "a positive height and width").into());
    }
    Ok((height as i64, width as i64))
}

/// A pair, or one number that stands for its negative and itself.
fn limits(arguments: &Arguments, name: &'static str) -> Evaluated<[f64; 2]> {
    match *arguments.get::<Vec<f64>>(name)? {
        [limit] => Ok([-limit.abs(), limit.abs()]),
        [a, b] => Ok([a.min(b), a.max(b)]),
        _ => Err(Invalid::expected(name, "one number or two").into()),
    }
}

pub fn resize(arguments: &Arguments, _: &Scene) -> Plans {
    Plan::certain(vec![Move::Resize(size(arguments)?)])
}

pub fn random_scale(arguments: &Arguments, _: &Scene) -> Plans {
    let plan = |(chance, change): (f64, f64)| Plan {
        chance,
        moves: vec![Move::Scale { by: 1.0 + change, rounds: false }],
    };
    Ok(spread(limits(arguments, "scale_limit")?, &[]).into_iter().map(plan).collect())
}

pub fn longest_side(arguments: &Arguments, scene: &Scene) -> Plans {
    fit(arguments, scene, f64::min)
}

pub fn shortest_side(arguments: &Arguments, scene: &Scene) -> Plans {
    fit(arguments, scene, f64::max)
}

/// Keeps the aspect ratio, at whichever of the two sides' scales `choose` picks.
fn fit(arguments: &Arguments, scene: &Scene, choose: fn(f64, f64) -> f64) -> Plans {
    let targets: Vec<[f64; 2]> = match arguments.value("max_size_hw") {
        // Both `min` and `max` pass over a NaN.
        Value::Tuple(sides) | Value::List(sides) if sides.len() == 2 => {
            let [height, width] = [&sides[0], &sides[1]].map(Option::<f64>::from_value);
            let sides = height.zip(width).ok_or(Invalid::expected("max_size_hw", "two numbers or None"))?;
            vec![[sides.0, sides.1].map(|side| side.unwrap_or(f64::NAN))]
        }
        _ => arguments.get::<Vec<f64>>("max_size")?.into_iter().map(|side| [side; 2]).collect(),
    };
    Plan::equally_likely(targets.into_iter().map(|[height, width]| {
        vec![Move::Scale {
            by: choose(height / scene.height as f64, width / scene.width as f64),
            rounds: true,
        }]
    }))
}

pub fn pad(arguments: &Arguments, _: &Scene) -> Plans {
    let padding = Padding::from_amounts(&arguments.get::<Vec<i64>>("padding")?);
    Plan::certain(vec![Move::Pad(padding.ok_or(Invalid::expected("padding", "one, two or four numbers"))?)])
}

/// Adds this many rows and columns, around an image that lies at `position`.
pub fn padding_at(position: &Value, (rows, columns): Size) -> Padding {
    let position = String::from_value(position).unwrap_or_default();
    let before = |amount: i64, start: &str, end: &str| match position
        .split('_')
        .find(|side| [start, end].contains(side))
    {
        None => amount / 2,
        Some(side) if side == start => 0,
        Some(_) => amount,
    };
    let (top, left) = (before(rows, "top", "bottom"), before(columns, "left", "right"));
    Padding { left, top, right: columns - left, bottom: rows - top }
}

pub fn pad_if_needed(arguments: &Arguments, scene: &Scene) -> Plans {
    let lacking = |length: i64, least, divisor| -> Evaluated<i64> {
        Ok(match arguments.get::<Option<f64>>(least)? {
            Some(least) => (least.min(1e9) as i64 - length).max(0),
            None => (-length).rem_euclid(arguments.get::<i64>(divisor)?.max(1)),
        })
    };
    let rows = lacking(scene.height, "min_height", "pad_height_divisor")?;
    let columns = lacking(scene.width, "min_width", "pad_width_divisor")?;
    Plan::certain(vec![Move::Pad(padding_at(arguments.value("position"), (rows, columns)))])
}

pub fn mirror(_: &Arguments, _: &Scene) -> Plans {
    Plan::certain(vec![Move::Flip(Turn::LeftRight)])
}

pub fn flip(_: &Arguments, _: &Scene) -> Plans {
    Plan::certain(vec![Move::Flip(Turn::TopBottom)])
}

pub fn transpose(_: &Arguments, _: &Scene) -> Plans {
    Plan::certain(vec![Move::Turn(Turn::Transpose)])
}

fn one_turn_or_none(turns: &[Turn]) -> Plans {
    Plan::equally_likely(turns.iter().map(|&turn| vec![Move::Turn(turn)]).chain([Vec::new()]))
}

pub fn quarter_turns(_: &Arguments, _: &Scene) -> Plans {
    one_turn_or_none(&[Turn::Quarter, Turn::Half, Turn::ThreeQuarters])
}

pub fn any_turn(_: &Arguments, _: &Scene) -> Plans {
    use Turn::{Half, LeftRight, Quarter, ThreeQuarters, TopBottom, Transpose, Transverse};
    one_turn_or_none(&[LeftRight, TopBottom, Quarter, Half, ThreeQuarters, Transpose, Transverse])
}

/// One draw stands for all, unless boxes or points may be lost: then the extremes are tried as well.
fn warps(scene: &Scene, degrees: [f64; 2], scale: [f64; 2], shift: [f64; 2]) -> Plans {
    let at = |[low, high]: [f64; 2], share: f64| low + (high - low) * share;
    let warp = |turned, scaled, shifted| {
        let affine = Affine { degrees: at(degrees, turned), scale: at(scale, scaled) };
        vec![Move::Warp { affine, shift: at(shift, shifted) }, Move::Drawn]
    };
    if !scene.has_places() {
        return Plan::certain(warp(0.75, 0.5, 0.5));
    }
    let extremes =
        [0.0, 1.0].into_iter().flat_map(|turned| [0.0, 1.0].map(|shifted| warp(turned, 1.0, shifted)));
    Plan::equally_likely(
        [0.5, 0.25, 0.75, 0.4, 0.6].map(|share| warp(share, 0.5, share)).into_iter().chain(extremes),
    )
}

pub fn rotate(arguments: &Arguments, scene: &Scene) -> Plans {
    let degrees = limits(arguments, "limit")?;
    if !arguments.get::<bool>("crop_border")? {
        return warps(scene, degrees, [1.0; 2], [0.0; 2]);
    }
    let plan = |(chance, degrees): (f64, f64)| {
        let warp = Move::Warp { affine: Affine::rotation(degrees), shift: 0.0 };
        Plan { chance, moves: vec![warp, Move::Crop(inscribed(scene.size(), degrees)), Move::Drawn] }
    };
    Ok(spread(degrees, &[0.0]).into_iter().map(plan).collect())
}

/// The largest upright rectangle within a rotated image.
fn inscribed((height, width): Size, degrees: f64) -> Rect {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let (sin, cos, height, width) = (sin.abs(), cos.abs(), height as f64, width as f64);
    let (short, long) = (height.min(width), height.max(width));
    let (rows, columns) = if short > 2.0 * sin * cos * long && (sin - cos).abs() > 1e-10 {
        let narrowing = cos * cos - sin * sin;
        ((height * cos - width * sin) / narrowing, (width * cos - height * sin) / narrowing)
    } else if width >= height {
        (short / 2.0 / cos, short / 2.0 / sin)
    } else {
        (short / 2.0 / sin, short / 2.0 / cos)
    };
    let ends =
        |whole: f64, part: f64| [-part, part].map(|part| ((whole + part) / 2.0).clamp(0.0, whole) as i64);
    let ([top, bottom], [left, right]) = (ends(height, rows), ends(width, columns));
    Rect { top, left, height: bottom - top, width: right - left }
}

pub fn shift_scale_rotate(arguments: &Arguments, scene: &Scene) -> Plans {
    let scale = limits(arguments, "scale_limit")?.map(|change| 1.0 + change);
    warps(scene, limits(arguments, "rotate_limit")?, scale, limits(arguments, "shift_limit")?)
}

fn require_same_size(arguments: &Arguments) -> Evaluated<()> {
    if arguments.get("fit_output")? || arguments.value("keep_size") == &Value::Bool(false) {
        return Err(Stop::Unknown("the size of an albumentations warp that does not keep it".into()));
    }
    Ok(())
}

fn is_extent(value: &Value) -> bool {
    let is_axis = |key: &Value| matches!(String::from_value(key).as_deref(), Some("x" | "y"));
    match value {
        Value::Dict(axes) => {
            axes.iter().all(|(key, range)| is_axis(key) && Amounts::from_value(range).is_some())
        }
        _ => Option::<Amounts>::from_value(value).is_some(),
    }
}

pub fn affine(arguments: &Arguments, scene: &Scene) -> Plans {
    require_same_size(arguments)?;
    if !["scale", "translate_percent", "translate_px", "rotate", "shear"]
        .iter()
        .all(|name| is_extent(arguments.value(name)))
    {
        return Err(Invalid::expected("scale", "numbers, or a dict of them for x and y").into());
    }
    // One number is a fixed amount here, and a dict has a range for each axis.
    let range = |name: &str, usual: f64| {
        let numbers: Vec<f64> =
            arguments.value(name).leaves().into_iter().filter_map(f64::from_value).collect();
        [f64::min, f64::max].map(|end| numbers.iter().copied().reduce(end).unwrap_or(usual))
    };
    warps(scene, range("rotate", 0.0), range("scale", 1.0), range("translate_percent", 0.0))
}

pub fn distort(arguments: &Arguments, _: &Scene) -> Plans {
    // A spline's memory grows with the fourth power of its points along a side.
    const MOST_CONTROL_POINTS: f64 = 64.0;
    if arguments.get::<Option<f64>>("num_control_points")? > Some(MOST_CONTROL_POINTS) {
        return Err(Invalid::expected("num_control_points", "fewer").into());
    }
    require_same_size(arguments)?;
    Plan::certain(vec![Move::Distort, Move::Drawn])
}

pub fn rearrange(_: &Arguments, _: &Scene) -> Plans {
    Plan::certain(vec![Move::Rearrange, Move::Drawn])
}

/// Sizes in pixels are drawn up to the picture's own, so the least of them must fit.
pub fn cut_holes(arguments: &Arguments, scene: &Scene) -> Plans {
    let range = |name, usual| arguments.get::<Option<[f64; 2]>>(name).map(|range| range.unwrap_or(usual));
    let (heights, widths) = (range("hole_height_range", [0.1, 0.2])?, range("hole_width_range", [0.1, 0.2])?);
    let is_empty = |[low, high]: [f64; 2], side: i64| low as i64 >= (high.min(side as f64) + 1.0) as i64;
    if heights[1] >= 1.0 && (is_empty(heights, scene.height) || is_empty(widths, scene.width)) {
        return Err(raise("ValueError", Cause::TooSmall, "low >= high"));
    }
    drop_out(arguments, scene)
}

pub fn drop_out(_: &Arguments, _: &Scene) -> Plans {
    Plan::certain(vec![Move::DropOut])
}
