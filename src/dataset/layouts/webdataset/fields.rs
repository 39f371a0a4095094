//! What `decode("pil")` does with each member of a sample, going by the last part of its field's name.

use crate::dataset::sidecar::Kept;
use crate::dataset::{FileId, Gap, Inventory, Obstacle, Refusal, RefusalKind, json, paths, text};
use crate::value::{PyError, Value};

const KIND: RefusalKind = RefusalKind::UndecodableField;
/// Formats that WebDataset unpacks, and that we do not look into.
const OPAQUE: [&str; 11] = ["pkl", "pickle", "pyd", "pth", "ten", "tb", "mp", "msg", "npz", "cbor", "gz"];

/// Whether Pillow is handed the member. Hugging Face has the same list, less HDF5.
pub fn is_decoded_as_picture(field: &str) -> bool {
    let ending = ending(field);
    paths::is_one_of(ending, &super::super::hugging_face::EXTENSIONS) || matches!(ending, "h5" | "hdf")
}

fn ending(field: &str) -> &str {
    field.rsplit('.').next().unwrap_or_default()
}

pub fn decoding_error() -> PyError {
    PyError::new("DecodingError", "")
}

/// The value of a member that is no picture, where it is a number or a text.
pub fn decode(inventory: &Inventory, field: &str, file: FileId) -> Result<Option<Value>, Obstacle> {
    let refused = |why: &str| {
        let detail = format!("{} {why}.", inventory.path(file));
        Obstacle::from(Refusal::new(KIND, decoding_error(), [file]).with_detail(detail))
    };
    let contents = || inventory.contents(file, KIND);
    match ending(field) {
        _ if field.starts_with("__") => Ok(None),
        "txt" | "text" | "transcript" => text::strict(contents()?)
            .map(|text| Some(Value::Str(text.to_owned())))
            .map_err(|_| refused("is not UTF-8")),
        "cls" | "cls2" | "index" | "inx" | "id" => {
            let number =
                str::from_utf8(contents()?.trim_ascii()).ok().and_then(|digits| digits.parse::<i128>().ok());
            number.map(|number| Some(Value::Int(number as i64))).ok_or_else(|| refused("is no whole number"))
        }
        "json" | "jsn" => {
            let bytes = contents()?;
            let text = text::decode(bytes);
            let parsed = json::parse(if text.contains('\u{fffd}') { bytes } else { text.as_bytes() });
            parsed.map(|_| None).map_err(|error| refused(&format!("is no JSON ({})", error.message)))
        }
        "npy" if matches!(inventory.kept(file), Some(Kept::Head(_))) => match is_whole_array(inventory, file)
        {
            Some(true) => Ok(None),
            Some(false) => Err(refused("is no whole NumPy array of numbers")),
            None => Err(unread("npy", file)),
        },
        other if other == "npy" || OPAQUE.contains(&other) => Err(unread(other, file)),
        _ => Ok(None),
    }
}

fn unread(ending: &str, file: FileId) -> Obstacle {
    Gap::new(
        format!("the .{ending} members of the shards, which WebDataset unpacks and batchlens does not"),
        [file],
    )
    .into()
}

/// By the header's type and shape, against the file's size. `None` for a header that is not a plain one.
fn is_whole_array(inventory: &Inventory, file: FileId) -> Option<bool> {
    let Some(rest) = inventory.head(file).strip_prefix(b"\x93NUMPY") else { return Some(false) };
    let [1, _, low, high, header @ ..] = rest else { return None };
    let header = String::from_utf8_lossy(header);
    let between = |start: &str, end: char| Some(header.split_once(start)?.1.split_once(end)?.0);
    let kind = between("'descr': '", '\'')?;
    if kind.contains('O') {
        return Some(false);
    }
    let width: u64 = kind.get(2..).filter(|_| kind.contains(['b', 'i', 'u', 'f', 'c']))?.parse().ok()?;
    let mut sides = between("'shape': (", ')')?.split(',').map(str::trim).filter(|side| !side.is_empty());
    let data = sides.try_fold(width, |bytes, side| bytes.checked_mul(side.parse().ok()?))?;
    Some(
        inventory.facts(file)?.bytes
            >= data.checked_add(10 + u64::from(u16::from_le_bytes([*low, *high])))?,
    )
}
