//! A real sample as Python describes it, turned into the value that the checks read.

use super::hash;
use crate::value::{Array, ArrayClass, DType, Mode, NumberKind, PilImage, TensorDict, Value};
use serde::Deserialize;

/// The items of a longer list are of one sort, as tokens or boxes are. Those of a shorter one are fields.
pub const MOST_FIELDS: usize = 8;
/// An array with two sides this long is a picture or a mask, and not a table of boxes.
const LEAST_SIDE: u64 = 8;

#[derive(Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Form {
    None,
    Bool,
    Int(f64),
    Float(f64),
    Nan,
    Str,
    Bytes,
    Pil { mode: String, size: (u32, u32), class: String },
    Array { class: ArrayClass, dtype: String, shape: Vec<u64>, reversed: bool, numbers: Option<Numbers> },
    List(Vec<Form>),
    Tuple(Vec<Form>),
    Dict(Vec<(String, Form)>),
    TensorDict(Vec<u64>, Vec<(String, Form)>),
    Object(String, Vec<(String, Form)>),
}

#[derive(Debug, Deserialize)]
pub struct Numbers {
    low: f64,
    high: f64,
    has_nan: bool,
    /// How many distinct values a single plane has; else zero.
    levels: u32,
    /// Those values, if they are few and whole.
    #[serde(default)]
    classes: Vec<f64>,
}

/// A number in a sample that the step may object to.
#[derive(Clone, Copy, Debug)]
pub struct Figure {
    /// The same in every sample.
    pub key: u64,
    /// An index into `Value::leaves`.
    pub leaf: u16,
    pub of: Quantity,
    pub value: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Integer,
    Float,
    /// One if there is any.
    Nan,
    Side(u8),
    /// It tells what became of a mask, and the step does not depend on it.
    Levels,
    /// A value in a mask. Each has a key of its own, since one that is ignored may lie beyond one that is rejected.
    Class,
}

pub fn is_plane(leaf: &Value) -> bool {
    match leaf {
        Value::Pil(_) => true,
        Value::Array(array) => has_two_sides(&array.shape),
        _ => false,
    }
}

fn has_two_sides(shape: &[u64]) -> bool {
    shape.iter().filter(|side| **side >= LEAST_SIDE).count() >= 2
}

impl Form {
    pub fn value(&self) -> Value {
        let items = |items: &[Form]| items.iter().map(Form::value).collect();
        let entries = |fields: &[(String, Form)]| {
            fields.iter().map(|(key, form)| (Value::Str(key.clone()), form.value())).collect()
        };
        match self {
            Form::None => Value::None,
            Form::Bool => Value::Number(NumberKind::Bool),
            Form::Int(_) => Value::Number(NumberKind::Int),
            Form::Float(_) => Value::Number(NumberKind::Float),
            Form::Nan => Value::Float(f64::NAN.into()),
            Form::Str => Value::Str(String::new()),
            Form::Bytes => Value::Bytes,
            Form::Pil { mode, size: (width, height), class } => match Mode::from_name(mode) {
                Some(mode) => Value::Pil(PilImage {
                    file_class: Some(class.as_str().into()),
                    ..PilImage::new(mode, *width, *height)
                }),
                None => Value::Object(class.clone()),
            },
            Form::Array { class, dtype, shape, reversed, .. } => Value::Array(Array {
                strides: reversed.then(|| vec![-1; shape.len()]),
                ..Array::new(*class, DType::from_name(dtype).unwrap_or(DType::Object), shape)
            }),
            Form::List(forms) => Value::List(items(forms)),
            Form::Tuple(forms) => Value::Tuple(items(forms)),
            Form::TensorDict(batch_size, fields) => Value::TensorDict(TensorDict {
                batch_size: batch_size.as_slice().into(),
                fields: fields.iter().map(|(key, form)| (key.clone(), form.value())).collect(),
            }),
            Form::Object(class, fields) if fields.is_empty() => Value::Object(class.clone()),
            Form::Dict(fields) | Form::Object(_, fields) => Value::Dict(entries(fields)),
        }
    }

    /// `place` sets these apart from the figures of another form of the same sample.
    pub fn figures(&self, place: u64) -> Vec<Figure> {
        let mut figures = Vec::new();
        self.add_figures(place, &mut 0, &mut figures);
        figures
    }

    fn add_figures(&self, place: u64, leaf: &mut u16, figures: &mut Vec<Figure>) {
        let own = *leaf;
        let mut add =
            |of: Quantity, value: f64| figures.push(Figure { key: hash((place, of)), leaf: own, of, value });
        match self {
            Form::List(items) | Form::Tuple(items) => {
                for (position, item) in items.iter().enumerate() {
                    item.add_figures(hash((place, position.min(MOST_FIELDS))), leaf, figures);
                }
                return;
            }
            Form::Object(_, fields) if fields.is_empty() => {}
            Form::Dict(fields) | Form::TensorDict(_, fields) | Form::Object(_, fields) => {
                return fields
                    .iter()
                    .for_each(|(key, item)| item.add_figures(hash((place, key)), leaf, figures));
            }
            Form::Int(number) => add(Quantity::Integer, *number),
            Form::Float(number) => add(Quantity::Float, *number),
            Form::Nan => add(Quantity::Nan, 1.0),
            Form::Array { dtype, shape, numbers, .. } => {
                (0..).zip(shape).for_each(|(axis, side)| add(Quantity::Side(axis), *side as f64));
                let is_float = DType::from_name(dtype).is_none_or(DType::is_float);
                let is_picture = |numbers: &Numbers| is_float && numbers.levels == 0 && has_two_sides(shape);
                numbers.iter().for_each(|numbers| add(Quantity::Nan, f64::from(u8::from(numbers.has_nan))));
                if let Some(&Numbers { low, high, levels, ref classes, .. }) =
                    numbers.as_ref().filter(|one| !is_picture(one))
                {
                    let of = if is_float { Quantity::Float } else { Quantity::Integer };
                    add(of, low);
                    add(of, high);
                    add(Quantity::Levels, levels.into());
                    let class = |value: &f64| Figure {
                        key: hash((place, Quantity::Class, value.to_bits())),
                        leaf: own,
                        of: Quantity::Class,
                        value: *value,
                    };
                    figures.extend(classes.iter().filter(|_| has_two_sides(shape)).map(class));
                }
            }
            _ => {}
        }
        *leaf = leaf.saturating_add(1);
    }
}
