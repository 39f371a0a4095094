//! Keypoints. Within a Compose they have five columns, of which we move the first two.

use super::moves::{Move, Size};
use super::rows::{self, Rows, entry, printed, setting};
use crate::ops::imaging::{Arguments, raise};
use crate::value::{Cause, DType, Evaluated, Stop, Value};

/// Across, down, depth, angle and scale, by the letters that a format is spelt with.
const COLUMNS: &str = "xyzas";

/// For each of a format's columns, its place among the five.
fn layout(params: &Value) -> Evaluated<Vec<usize>> {
    let format: String = setting(params, "format");
    let places: Option<Vec<usize>> = format.chars().map(|letter| COLUMNS.find(letter)).collect();
    places
        .filter(|places| places.len() >= 2)
        .ok_or_else(|| Stop::Unknown(format!("the keypoint format {format}")))
}

fn is_within(place: f64, length: i64) -> bool {
    (0.0..length as f64).contains(&place)
}

pub fn prepare(arguments: &Arguments) -> Evaluated {
    let ((height, width), params) = (rows::size_of(arguments.value("image"))?, arguments.value("params"));
    let places = layout(params)?;
    let spread = |row: Vec<f64>| {
        let mut columns = vec![0.0; COLUMNS.len()];
        places.iter().zip(&row).for_each(|(&place, &number)| columns[place] = DType::F32.store(number));
        [&columns, &row[places.len()..]].concat()
    };
    let points: Rows =
        rows::read(arguments.value("rows"), places.len() as u64)?.into_iter().map(spread).collect();
    let mut problems = Vec::new();
    for row in points.iter().filter(|_| setting(params, "remove_invisible")) {
        for (name, place, length) in [("x", row[0], width), ("y", row[1], height)] {
            if !is_within(place, length) {
                let shown = printed(row);
                problems.push(format!(
                    "Expected {name} for keypoint {shown} to be in range [0, {length}), got {place:?}"
                ));
            }
        }
    }
    if !problems.is_empty() {
        return Err(raise("ValueError", Cause::Other, problems.join("\n")));
    }
    Ok(rows::write(&points, DType::F32, COLUMNS.len()))
}

fn filter(mut points: Rows, (height, width): Size, params: &Value) -> Rows {
    if setting(params, "remove_invisible") {
        points.retain(|row| is_within(row[0], width) && is_within(row[1], height));
    }
    points
}

pub fn carry(points: &Value, moves: &[Move], mut size: Size, params: &Value) -> Evaluated {
    let mut points = rows::read(points, 2)?;
    for step in moves {
        for row in &mut points {
            [row[0], row[1]] = step.carry([row[0], row[1]], size, 1.0);
        }
        size = step.size_after(size);
    }
    Ok(rows::write(&filter(points, size, entry(params, "keypoints")), DType::F32, COLUMNS.len()))
}

pub fn restore(arguments: &Arguments) -> Evaluated {
    let (size, params) = (rows::size_of(arguments.value("image"))?, arguments.value("params"));
    let (places, points) = (layout(params)?, rows::read(arguments.value("rows"), COLUMNS.len() as u64)?);
    let gather = |row: Vec<f64>| {
        places.iter().map(|&place| row[place]).chain(row[COLUMNS.len()..].iter().copied()).collect()
    };
    Ok(rows::write(&filter(points, size, params).into_iter().map(gather).collect(), DType::F32, places.len()))
}
