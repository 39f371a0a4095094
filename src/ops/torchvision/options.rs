//! The kinds of argument that several transforms take.

use super::Version;
use crate::ops::imaging::{Arguments, Border, Filter, FromValue, Invalid, Padding};
use crate::value::Value;
use std::fmt;

pub const INTERPOLATIONS: [(&str, Filter); 7] = [
    ("nearest", Filter::NearestCorner),
    ("nearest-exact", Filter::Nearest),
    ("bilinear", Filter::Bilinear),
    ("bicubic", Filter::Bicubic),
    ("box", Filter::Box),
    ("hamming", Filter::Hamming),
    ("lanczos", Filter::Lanczos),
];

pub const PADDING_MODES: [(&str, Border); 4] = [
    ("constant", Border::Constant),
    ("edge", Border::Edge),
    ("reflect", Border::Reflect),
    ("symmetric", Border::Symmetric),
];

/// A member of `InterpolationMode`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Interpolation(pub Filter);

impl Interpolation {
    pub fn name(self) -> &'static str {
        INTERPOLATIONS.iter().find(|entry| entry.1 == self.0).map_or("", |entry| entry.0)
    }
}

impl FromValue for Interpolation {
    const EXPECTED: &'static str = "nearest, nearest-exact, bilinear, bicubic, box, hamming or lanczos";

    fn from_value(value: &Value) -> Option<Self> {
        let filter = match value {
            Value::Int(0) => Filter::NearestCorner,
            Value::Int(code) => Filter::from_pillow(*code)?,
            _ => {
                let name = member_name(value)?.replace('_', "-");
                INTERPOLATIONS.iter().find(|entry| entry.0 == name)?.1
            }
        };
        Some(Interpolation(filter))
    }
}

/// `"InterpolationMode.BICUBIC"` as `"bicubic"`.
pub fn member_name(value: &Value) -> Option<String> {
    Some(String::from_value(value)?.rsplit('.').next()?.to_lowercase())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub height: i64,
    pub width: i64,
    /// Given as a list, which error messages repeat.
    pub is_list: bool,
}

impl Size {
    pub fn read(arguments: &Arguments, field: &'static str) -> Result<Self, Invalid> {
        let value = arguments.value(field);
        let sides = match value {
            Value::Float(side) if side.0 < 1e9 => Some(vec![side.0 as i64]),
            _ => Vec::<i64>::from_value(value),
        };
        let sides = sides.filter(|sides| sides.iter().all(|&side| side > 0));
        match sides.as_deref() {
            Some(&[side]) => Ok(Size { height: side, width: side, is_list: false }),
            Some(&[height, width]) => Ok(Size { height, width, is_list: matches!(value, Value::List(_)) }),
            Some(_) => Err(Invalid::raises(
                field,
                "ValueError",
                "Please provide only two dimensions (h, w) for size.",
            )),
            None => Err(Invalid::expected(field, "a positive whole number, or a height and a width")),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (open, close) = if self.is_list { ('[', ']') } else { ('(', ')') };
        write!(formatter, "{open}{}, {}{close}", self.height, self.width)
    }
}

/// The colour of new pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Fill {
    /// One number, or one for each channel.
    pub values: Vec<f64>,
    pub is_sequence: bool,
    /// False for `None`, which fills with zero by another route.
    pub is_given: bool,
    /// From v2's dict of fills by type.
    for_masks: Option<Box<Fill>>,
}

impl Fill {
    pub fn zero() -> Self {
        Fill { values: vec![0.0], is_sequence: false, is_given: false, for_masks: None }
    }

    pub fn for_mask(&self) -> &Fill {
        self.for_masks.as_deref().unwrap_or(self)
    }
}

impl FromValue for Fill {
    const EXPECTED: &'static str = "a number, or one for each channel";

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::None => Some(Fill::zero()),
            Value::Dict(_) => {
                let fill = |class| entry_for(value, class).map_or(Some(Fill::zero()), Fill::from_value);
                Some(Fill { for_masks: Some(Box::new(fill("Mask")?)), ..fill("Image")? })
            }
            _ => {
                let values = Vec::<f64>::from_value(value).filter(|values| !values.is_empty())?;
                let is_sequence = matches!(value, Value::List(_) | Value::Tuple(_));
                Some(Fill { values, is_sequence, is_given: true, for_masks: None })
            }
        }
    }
}

/// Looks a class up in a dict that is keyed by class names and "others".
pub fn entry_for<'a>(dict: &'a Value, class: &str) -> Option<&'a Value> {
    let Value::Dict(entries) = dict else { return None };
    let find = |name: &str| entries.iter().find(|(key, _)| matches!(key, Value::Str(key) if key == name));
    find(class).or_else(|| find("others")).map(|entry| &entry.1)
}

pub fn padding(arguments: &Arguments, version: Version) -> Result<Padding, Invalid> {
    check_whole(arguments, "padding")?;
    let amounts: Vec<i64> = arguments.get("padding")?;
    Padding::from_amounts(&amounts).ok_or_else(|| {
        let message = match version {
            Version::V1 => format!(
                "Padding must be an int or a 1, 2, or 4 element tuple, not a {} element tuple",
                amounts.len()
            ),
            Version::V2 => format!(
                "Padding must be an int or a 1, 2, or 4 element of tuple or list, got {}.",
                super::writing::literal(arguments.value("padding"))
            ),
        };
        Invalid::raises("padding", "ValueError", message)
    })
}

pub fn padding_mode(arguments: &Arguments) -> Result<Border, Invalid> {
    let name: String = arguments.get("padding_mode")?;
    let message = "Padding mode should be either constant, edge, reflect or symmetric";
    let found = PADDING_MODES.iter().find(|entry| entry.0 == name);
    found.map(|entry| entry.1).ok_or_else(|| Invalid::raises("padding_mode", "ValueError", message))
}

/// A range of angles, from a pair or from one number that stands for its negative and itself.
pub fn angles(arguments: &Arguments, field: &'static str, lengths: &[usize]) -> Result<[f64; 2], Invalid> {
    let numbers: Vec<f64> = arguments.get(field)?;
    if !matches!(arguments.value(field), Value::List(_) | Value::Tuple(_)) && numbers.len() == 1 {
        Invalid::unless(
            numbers[0] >= 0.0,
            field,
            format!("If {field} is a single number, it must be positive."),
        )?;
        return Ok([-numbers[0], numbers[0]]);
    }
    let allowed = lengths.iter().map(usize::to_string).collect::<Vec<_>>().join(" or ");
    let message = format!("{field} should be a sequence of length {allowed}.");
    Invalid::unless(lengths.contains(&numbers.len()), field, message)?;
    increasing([numbers[0], numbers[1]], field)
}

pub fn range(arguments: &Arguments, field: &'static str) -> Result<[f64; 2], Invalid> {
    increasing(arguments.get(field)?, field)
}

fn increasing(range: [f64; 2], field: &'static str) -> Result<[f64; 2], Invalid> {
    let [from, to] = range;
    let message = format!("uniform_ expects to return a [from, to) range, but found from={from} > to={to}");
    if from <= to { Ok(range) } else { Err(Invalid::raises(field, "RuntimeError", message).deferred()) }
}

/// Pillow refuses a float among the sides of a size or a padding, once it is handed them.
pub fn check_whole(arguments: &Arguments, field: &'static str) -> Result<(), Invalid> {
    let is_float = |side: &Value| matches!(side, Value::Float(_));
    match arguments.value(field) {
        Value::Tuple(sides) | Value::List(sides) if sides.iter().any(is_float) => {
            Err(Invalid::raises(field, "TypeError", "'float' object cannot be interpreted as an integer")
                .deferred())
        }
        _ => Ok(()),
    }
}

/// `Resize(224, 224)` hands its second number on as one of Pillow's filters.
pub fn check_filter_code(arguments: &Arguments, version: Version) -> Result<(), Invalid> {
    match arguments.value("interpolation") {
        Value::Int(code) if Filter::from_pillow(*code).is_none() => {
            let invalid = Invalid::raises("interpolation", "KeyError", code.to_string());
            Err(if version == Version::V2 { invalid.deferred() } else { invalid })
        }
        _ => Ok(()),
    }
}
