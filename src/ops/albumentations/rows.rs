//! Boxes and points as rows of numbers. Their labels ride along as further columns.

use super::moves::Size;
use crate::ops::imaging::{FromValue, raise};
use crate::value::{Array, Cause, Contents, DType, Data, Evaluated, Stop, Value};

pub type Rows = Vec<Vec<f64>>;

pub fn read(value: &Value, least_columns: u64) -> Evaluated<Rows> {
    let Value::Array(array) = value else {
        return Err(Stop::Unknown(format!("boxes or points in a {}", value.type_name())));
    };
    match (&array.shape[..], &array.contents) {
        ([0, ..], _) => Ok(Vec::new()),
        ([_], _) => {
            let message = "too many indices for array: array is 1-dimensional, but 2 were indexed";
            Err(raise("IndexError", Cause::Other, message))
        }
        (&[_, columns], Contents::Data(data)) if columns >= least_columns => {
            Ok(data.to_vec().chunks(columns as usize).map(<[f64]>::to_vec).collect())
        }
        (&[_, columns], _) if columns >= least_columns => Err(Stop::NeedsContents),
        _ => Err(Stop::Unknown("boxes or points of this shape".into())),
    }
}

/// No rows at all become `columns` columns of 32-bit floats.
pub fn write(rows: &Rows, dtype: DType, columns: usize) -> Value {
    let (dtype, columns) = rows.first().map_or((DType::F32, columns), |row| (dtype, row.len()));
    let contents = Contents::Data(Data::from_numbers(&rows.concat()));
    Value::Array(Array { contents, ..Array::numpy(dtype, &[rows.len() as u64, columns as u64]) })
}

/// The height and width of an image, which is a tensor once `ToTensorV2` has run.
pub fn size_of(image: &Value) -> Evaluated<Size> {
    match image {
        Value::Array(array) if array.ndim() >= 2 => {
            let rows = if array.is_tensor() { array.ndim() - 2 } else { 0 };
            Ok((array.shape[rows] as i64, array.shape[rows + 1] as i64))
        }
        other => {
            let message = format!("Unsupported image type: <class '{}'>", other.class_name());
            Err(raise("RuntimeError", Cause::WrongType, message))
        }
    }
}

pub fn entry<'a>(dict: &'a Value, name: &str) -> &'a Value {
    let Value::Dict(entries) = dict else { return &Value::None };
    let found = entries.iter().find(|(key, _)| matches!(key, Value::Str(key) if key == name));
    found.map_or(&Value::None, |entry| &entry.1)
}

/// An attribute of a `BboxParams` or `KeypointParams`.
pub fn setting<T: FromValue + Default>(params: &Value, name: &str) -> T {
    T::from_value(entry(params, name)).unwrap_or_default()
}

/// A row of 32-bit floats as NumPy prints it: with their points aligned, and padded to one width.
pub fn printed(row: &[f64]) -> String {
    const MOST_DECIMALS: usize = 8;
    let shortest = |number: &f64| {
        let text = (*number as f32).to_string();
        let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
        let rounded = format!("{number:.MOST_DECIMALS$}");
        let (whole, fraction) =
            rounded.split_once('.').filter(|_| fraction.len() > MOST_DECIMALS).unwrap_or((whole, fraction));
        (whole.to_owned(), fraction.trim_end_matches('0').to_owned())
    };
    let parts: Vec<(String, String)> = row.iter().map(shortest).collect();
    let (before, after) =
        parts.iter().fold((0, 0), |(a, b), part| (part.0.len().max(a), part.1.len().max(b)));
    let cells: Vec<String> =
        parts.iter().map(|(whole, fraction)| format!("{whole:>before$}.{fraction:<after$}")).collect();
    format!("[{}]", cells.join(" "))
}
