//! What the transforms that crop may draw.

use super::moves::{Move, Plan, Scene, Size};
use super::spatial::{padding_at, size};
use crate::ops::imaging::{Arguments, Invalid, Padding, Rect, raise, round};
use crate::value::{Cause, Evaluated, PyError, Stop, Value};

type Plans = Evaluated<Vec<Plan>>;

/// Crops of `size` from an image of `whole`: the central one, and a grid of them if places may be lost.
fn placements(scene: &Scene, whole: Size, (height, width): Size) -> Vec<Vec<Move>> {
    let (height, width) = (height.clamp(1, whole.0), width.clamp(1, whole.1));
    let halves: &[i64] = if scene.has_places() { &[1, 0, 2] } else { &[1] };
    let crop = |down: i64, across: i64| {
        let (top, left) = ((whole.0 - height) * down / 2, (whole.1 - width) * across / 2);
        let drawn = ((height, width) != whole).then_some(Move::Drawn);
        [Move::Crop(Rect { top, left, height, width })].into_iter().chain(drawn).collect()
    };
    halves.iter().flat_map(|&down| halves.iter().map(move |&across| crop(down, across))).collect()
}

fn check_fits(scene: &Scene, (height, width): Size) -> Evaluated<()> {
    if height <= scene.height && width <= scene.width {
        return Ok(());
    }
    let message = format!(
        "Crop size (height, width) exceeds image dimensions (height, width): ({height}, {width}) vs {:?}",
        scene.size()
    );
    Err(raise("CropSizeError", Cause::TooSmall, message))
}

/// The padding that makes room for a crop, if it is allowed, and the size after it.
fn room_for(wanted: Size, arguments: &Arguments, scene: &Scene) -> Evaluated<(Option<Move>, Size)> {
    if !arguments.get::<bool>("pad_if_needed")? {
        check_fits(scene, wanted)?;
    }
    let lacking = ((wanted.0 - scene.height).max(0), (wanted.1 - scene.width).max(0));
    let pad = (lacking != (0, 0)).then(|| Move::Pad(padding_at(arguments.value("pad_position"), lacking)));
    Ok((pad, (scene.height + lacking.0, scene.width + lacking.1)))
}

pub fn central(arguments: &Arguments, scene: &Scene) -> Plans {
    let (height, width) = size(arguments)?;
    let (pad, whole) = room_for((height, width), arguments, scene)?;
    let crop = Move::Crop(Rect { top: (whole.0 - height) / 2, left: (whole.1 - width) / 2, height, width });
    Plan::certain(pad.into_iter().chain([crop]).collect())
}

pub fn random(arguments: &Arguments, scene: &Scene) -> Plans {
    let wanted = size(arguments)?;
    let (pad, whole) = room_for(wanted, arguments, scene)?;
    Plan::equally_likely(
        placements(scene, whole, wanted).into_iter().map(|crop| pad.into_iter().chain(crop).collect()),
    )
}

pub fn fixed(arguments: &Arguments, scene: &Scene) -> Plans {
    let [left, top, right, bottom] =
        ["x_min", "y_min", "x_max", "y_max"].map(|name| arguments.get::<i64>(name));
    let (left, top, right, bottom) = (left?, top?, right?, bottom?);
    let padding = Padding {
        right: (right - scene.width).max(0),
        bottom: (bottom - scene.height).max(0),
        left: 0,
        top: 0,
    };
    let pad =
        (arguments.get("pad_if_needed")? && padding != Padding::default()).then_some(Move::Pad(padding));
    let crop = Move::Crop(Rect { top, left, height: bottom - top, width: right - left });
    Plan::certain(pad.into_iter().chain([crop]).collect())
}

pub fn on_mask(arguments: &Arguments, scene: &Scene) -> Plans {
    let (height, width) = size(arguments)?;
    if !scene.has_mask {
        return Err(PyError::runtime("Can not find mask for CropNonEmptyMaskIfExists").into());
    }
    if height > scene.height || width > scene.width {
        let (rows, columns) = scene.size();
        let message = format!("Crop size ({height},{width}) is larger than image ({rows},{columns})");
        return Err(raise("ValueError", Cause::TooSmall, message));
    }
    Plan::equally_likely(placements(scene, scene.size(), (height, width)))
}

fn cropped_and_resized(scene: &Scene, sizes: impl Fn(f64) -> Size, target: Size) -> Plans {
    let shares: &[f64] = if scene.has_places() { &[0.5, 0.1, 0.9] } else { &[0.5] };
    let crops = shares.iter().flat_map(|&share| placements(scene, scene.size(), sizes(share)));
    Plan::equally_likely(crops.map(|crop| [crop, vec![Move::Resize(target)]].concat()))
}

pub fn resized(arguments: &Arguments, scene: &Scene) -> Plans {
    let [least, most] = arguments.get::<[f64; 2]>("scale")?;
    let sides = |share: f64| {
        let by = (least + (most - least) * share).sqrt();
        (round(scene.height as f64 * by), round(scene.width as f64 * by))
    };
    cropped_and_resized(scene, sides, size(arguments)?)
}

pub fn sized(arguments: &Arguments, scene: &Scene) -> Plans {
    let ([least, most], ratio) =
        (arguments.get::<[f64; 2]>("min_max_height")?, arguments.get::<f64>("w2h_ratio")?);
    let sides = |share: f64| {
        let height = least + (most - least) * share;
        (height as i64, (height * ratio) as i64)
    };
    cropped_and_resized(scene, sides, size(arguments)?)
}

/// The image less these shares of its left, top, right and bottom.
fn trimmed(scene: &Scene, shares: [f64; 4]) -> Move {
    let ends = |length: i64, start: f64, end: f64| {
        let start = ((length as f64 * start) as i64).clamp(0, length - 1);
        (start, ((length as f64 * (1.0 - end)) as i64).clamp(start + 1, length) - start)
    };
    let ((left, width), (top, height)) =
        (ends(scene.width, shares[0], shares[2]), ends(scene.height, shares[1], shares[3]));
    Move::Crop(Rect { top, left, height, width })
}

/// Trims up to `most` from each side, and then does `after`.
fn trimmings(scene: &Scene, most: [f64; 4], after: Option<Move>) -> Plans {
    Plan::equally_likely([0.5, 0.0, 0.25, 0.75, 1.0].map(|share| {
        [trimmed(scene, most.map(|side| side * share)), Move::Drawn].into_iter().chain(after).collect()
    }))
}

pub fn from_borders(arguments: &Arguments, scene: &Scene) -> Plans {
    let [left, top, right, bottom] =
        ["crop_left", "crop_top", "crop_right", "crop_bottom"].map(|name| arguments.get(name));
    let shares @ [left, top, right, bottom]: [f64; 4] = [left?, top?, right?, bottom?];
    if left + right > 1.0 || top + bottom > 1.0 {
        return Err(Stop::Unknown("albumentations' crops from borders that overlap".into()));
    }
    trimmings(scene, shares, None)
}

pub fn around_boxes(arguments: &Arguments, scene: &Scene) -> Plans {
    let boxes = scene.boxes.as_ref().ok_or_else(|| raise("KeyError", Cause::BadArgument, "'bboxes'"))?;
    let margins = boxes.iter().map(|&[left, top, right, bottom]| [left, top, 1.0 - right, 1.0 - bottom]);
    let least = margins.reduce(|a, b| [0, 1, 2, 3].map(|side| a[side].min(b[side])));
    let resize = if arguments.has("height") { Some(Move::Resize(size(arguments)?)) } else { None };
    trimmings(scene, least.unwrap_or([arguments.get::<f64>("erosion_rate")? / 2.0; 4]), resize)
}

pub fn around_a_box(arguments: &Arguments, scene: &Scene) -> Plans {
    let (height, width) = size(arguments)?;
    check_fits(scene, (height, width))?;
    let start = |middle: f64, whole: i64, part: i64| {
        ((middle * whole as f64) as i64 - part / 2).clamp(0, whole - part)
    };
    let around = |&[left, top, right, bottom]: &[f64; 4]| {
        let (top, left) = (
            start((top + bottom) / 2.0, scene.height, height),
            start((left + right) / 2.0, scene.width, width),
        );
        vec![Move::Crop(Rect { top, left, height, width }), Move::Drawn]
    };
    let boxes = scene.boxes.as_deref().filter(|boxes| !boxes.is_empty()).unwrap_or(&[[0.5; 4]]);
    Plan::equally_likely(boxes.iter().take(9).map(around))
}

/// Positive amounts pad and negative ones crop, from the top and then clockwise.
pub fn crop_and_pad(arguments: &Arguments, scene: &Scene) -> Plans {
    let (name, units) = match arguments.value("px") {
        Value::None => ("percent", [scene.height as f64, scene.width as f64]),
        _ => ("px", [1.0; 2]),
    };
    let choices: Vec<[f64; 4]> = match *arguments.get::<Vec<f64>>(name)? {
        [amount] => vec![[amount; 4]],
        [low, high] => [0.5, 0.0, 0.99].map(|share| [low + (high - low) * share; 4]).into(),
        [top, right, bottom, left] => vec![[top, right, bottom, left]],
        _ => return Err(Invalid::expected(name, "one, two or four numbers").into()),
    };
    let resize = arguments.get::<bool>("keep_size")?.then_some(Move::Resize(scene.size()));
    let moves = |amounts: [f64; 4]| {
        let sides = [0, 1, 2, 3].map(|side| (amounts[side] * units[side % 2]).clamp(-1e9, 1e9) as i64);
        let [top, right, bottom, left] = sides.map(|side| (-side).max(0));
        let rect = Rect { top, left, height: scene.height - top - bottom, width: scene.width - left - right };
        if rect.height < 1 || rect.width < 1 {
            return Err(Stop::Unknown("a CropAndPad that leaves nothing of the image".into()));
        }
        let [top, right, bottom, left] = sides.map(|side| side.max(0));
        Ok([Move::Crop(rect), Move::Pad(Padding { left, top, right, bottom })]
            .into_iter()
            .chain(resize)
            .collect())
    };
    Plan::equally_likely(choices.into_iter().map(moves).collect::<Evaluated<Vec<_>>>()?)
}
