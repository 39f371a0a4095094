//! Bounding boxes. Within a Compose they are left, top, right and bottom, as shares of the image.

use super::moves::{Move, Size};
use super::rows::{self, Rows, entry, printed, setting};
use crate::ops::imaging::{Arguments, raise};
use crate::value::{Cause, DType, Evaluated, Stop, Value};

const CORNERS: [&str; 4] = ["x_min", "y_min", "x_max", "y_max"];
const EPSILON: f64 = 1e-7;

fn refuse(message: String) -> Stop {
    raise("ValueError", Cause::Other, message)
}

fn first_four(row: &[f64]) -> [f64; 4] {
    [row[0], row[1], row[2], row[3]]
}

fn sides((height, width): Size) -> [f64; 4] {
    [width, height, width, height].map(|side| side as f64)
}

fn zip_with(corners: [f64; 4], size: Size, function: fn(f64, f64) -> f64) -> [f64; 4] {
    [0, 1, 2, 3].map(|at| function(corners[at], sides(size)[at]))
}

pub fn corners(boxes: &Value) -> Evaluated<Vec<[f64; 4]>> {
    Ok(rows::read(boxes, 4)?.iter().map(|row| first_four(row)).collect())
}

pub fn prepare(arguments: &Arguments) -> Evaluated {
    let (size, params) = (rows::size_of(arguments.value("image"))?, arguments.value("params"));
    let (mut boxes, format) = (rows::read(arguments.value("rows"), 4)?, setting::<String>(params, "format"));
    let single = |number| DType::F32.store(number);
    for row in &mut boxes {
        let [a, b, c, d] = first_four(row).map(single);
        let in_shares = |corners: [f64; 4]| zip_with(corners.map(single), size, |corner, side| corner / side);
        let corners = match format.as_str() {
            "pascal_voc" => in_shares([a, b, c, d]),
            "coco" => in_shares([a, b, a + c, b + d]),
            "yolo" => [a - c / 2.0, b - d / 2.0, a + c / 2.0, b + d / 2.0],
            "albumentations" => [a, b, c, d],
            _ => {
                let supported = "Supported formats are: 'coco', 'pascal_voc' and 'yolo'";
                return Err(refuse(format!("Unknown source_format {format}. {supported}")));
            }
        };
        let clips: bool = setting(params, "clip");
        row[..4].copy_from_slice(
            &corners.map(|corner| single(if clips { corner.clamp(0.0, 1.0) } else { corner })),
        );
    }
    if setting(params, "filter_invalid_bboxes") {
        boxes = filter(boxes, size, &Value::None);
    }
    check(&boxes)?;
    Ok(rows::write(&boxes, DType::F32, 4))
}

fn check(boxes: &Rows) -> Evaluated<()> {
    // The tolerances are those of `np.isclose`.
    let is_outside = |corner: &f64| !(-1e-8..=1.0 + 1e-5 + 1e-8).contains(corner);
    if let Some((row, at)) = boxes.iter().find_map(|row| Some((row, row[..4].iter().position(is_outside)?))) {
        let (name, shown) = (CORNERS[at], printed(row));
        return Err(refuse(format!(
            "Expected {name} for bbox {shown} to be in the range [0.0, 1.0], got {:?}.",
            row[at]
        )));
    }
    match boxes.iter().find_map(|row| Some((row, (0..2).find(|&at| row[at + 2] <= row[at])?))) {
        Some((row, at)) => {
            let (end, start) = (CORNERS[at + 2], CORNERS[at]);
            Err(refuse(format!("{end} is less than or equal to {start} for bbox {}.", printed(row))))
        }
        None => Ok(()),
    }
}

/// Clips the boxes to the image, and drops those of which too little is left.
fn filter(mut boxes: Rows, size: Size, params: &Value) -> Rows {
    let least = |name| setting::<f64>(params, name) - EPSILON;
    let extent = |row: &[f64]| {
        let [left, top, right, bottom] = zip_with(first_four(row), size, |corner, side| corner * side);
        (right - left, bottom - top)
    };
    boxes.retain_mut(|row| {
        let whole = extent(row).0 * extent(row).1;
        row[..4].iter_mut().for_each(|corner| *corner = corner.clamp(0.0, 1.0));
        let (width, height) = extent(row);
        whole >= EPSILON
            && width * height >= least("min_area").max(EPSILON)
            && width * height / whole >= least("min_visibility")
            && width >= least("min_width")
            && height >= least("min_height")
    });
    boxes
}

pub fn carry(boxes: &Value, moves: &[Move], mut size: Size, params: &Value) -> Evaluated {
    let mut boxes = rows::read(boxes, 4)?;
    for step in moves {
        for row in &mut boxes {
            let [left, top, right, bottom] = zip_with(first_four(row), size, |corner, side| corner * side);
            let moved = [[left, top], [right, top], [left, bottom], [right, bottom]]
                .map(|at| step.carry(at, size, 0.0));
            let end = |axis: usize, pick: fn(f64, f64) -> f64| {
                moved.iter().fold(f64::NAN, |end, at| pick(end, at[axis]))
            };
            let hull = [end(0, f64::min), end(1, f64::min), end(0, f64::max), end(1, f64::max)];
            row[..4].copy_from_slice(&zip_with(hull, step.size_after(size), |corner, side| corner / side));
        }
        size = step.size_after(size);
    }
    Ok(rows::write(&filter(boxes, size, entry(params, "bboxes")), DType::F64, 4))
}

pub fn restore(arguments: &Arguments) -> Evaluated {
    let (size, params) = (rows::size_of(arguments.value("image"))?, arguments.value("params"));
    let mut boxes = filter(rows::read(arguments.value("rows"), 4)?, size, params);
    for row in &mut boxes {
        let [a, b, c, d] = first_four(row);
        let in_pixels = |corners| zip_with(corners, size, |corner, side| corner * side);
        row[..4].copy_from_slice(&match setting::<String>(params, "format").as_str() {
            "pascal_voc" => in_pixels([a, b, c, d]),
            "coco" => in_pixels([a, b, c - a, d - b]),
            "yolo" => [(a + c) / 2.0, (b + d) / 2.0, c - a, d - b],
            _ => [a, b, c, d],
        });
    }
    Ok(rows::write(&boxes, DType::F64, 4))
}
