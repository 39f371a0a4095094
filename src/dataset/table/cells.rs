//! The types that `pd.read_csv` gives a column.

use crate::value::Value;

const MISSING: [&str; 19] = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>", "N/A",
    "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
];

/// One type serves the whole column, so a single blank turns its integers into floats.
pub fn infer<'a>(cells: impl Iterator<Item = &'a str> + Clone, decimal_comma: bool) -> Vec<Value> {
    let all = |parse: &dyn Fn(&str) -> Option<Value>| -> Option<Vec<Value>> {
        let nan = || Some(Value::Float(f64::NAN.into()));
        cells.clone().map(|cell| if MISSING.contains(&cell) { nan() } else { parse(cell) }).collect()
    };
    let integers: Option<Vec<Value>> =
        cells.clone().map(|cell| cell.trim().parse().ok().map(Value::Int)).collect();
    integers
        .or_else(|| all(&|cell| float(cell, decimal_comma).map(|number| Value::Float(number.into()))))
        .or_else(|| all(&|cell| cell.to_ascii_lowercase().parse().ok().map(Value::Bool)))
        .or_else(|| all(&|cell| Some(Value::Str(cell.to_owned()))))
        .unwrap_or_default()
}

pub fn float(cell: &str, decimal_comma: bool) -> Option<f64> {
    let cell = cell.trim();
    let number = if decimal_comma { cell.replace(',', ".").parse() } else { cell.parse::<f64>() };
    number.ok().filter(|number| !number.is_nan())
}

pub fn is_number(cell: &str) -> bool {
    float(cell, false).is_some()
}

pub fn names_picture(cell: &str) -> bool {
    crate::dataset::paths::has_image_extension(cell.trim())
}

pub fn is_blank(cell: &str) -> bool {
    MISSING.contains(&cell)
}
