//! One file as each loader sees it.

use super::printable;
use crate::dataset::{FileId, Inventory};
use crate::loaders::{LoadOptions, Loader, load};
use crate::scan::Signature;
use crate::value::{Evaluated, Marks, Stop, Value};
use serde_json::json;

/// The marks that mean something straight after loading.
const REMARKS: [(Marks, &str); 6] = [
    (Marks::GARBAGE, "from damaged data"),
    (Marks::EXIF_IGNORED, "EXIF orientation ignored"),
    (Marks::CLIPPED, "values clipped at 255"),
    (Marks::PALETTE_INDICES, "palette indices"),
    (Marks::HIDDEN_COLOUR, "transparency dropped"),
    (Marks::FRAMES_DROPPED, "first frame only"),
];

/// What each loader gives for a file. Messages have `PyError::PATH` in place of its path.
pub fn outcomes(inventory: &Inventory, file: FileId) -> [(Loader, Evaluated); 9] {
    Loader::ALL.map(|loader| {
        let outcome = match inventory.facts(file) {
            Some(facts) => load(loader, &facts.signature, inventory.extension(file), LoadOptions::default())
                .and_then(|value| require_decoder(value, &facts.signature)),
            None => Err(Stop::Unknown("the file has not been scanned".into())),
        };
        (loader, outcome)
    })
}

/// A header can show that a file fails, but only its decoder that it loads.
fn require_decoder(value: Value, signature: &Signature) -> Evaluated {
    match (&value, signature.picture().filter(|picture| picture.lacks_decoder())) {
        (Value::Pil(_) | Value::Array(_), Some(picture)) => {
            Err(Stop::Unknown(format!("there is no decoder for this {} here", picture.format.name())))
        }
        _ => Ok(value),
    }
}

/// One line of JSON: the path, and an outcome for each loader.
pub fn json(inventory: &Inventory, file: FileId) -> String {
    let outcomes =
        outcomes(inventory, file).map(|(loader, outcome)| (loader.name().to_owned(), outcome_json(&outcome)));
    json!({ "path": inventory.path(file), "loaders": serde_json::Map::from_iter(outcomes) }).to_string()
}

pub fn outcome_json(outcome: &Evaluated) -> serde_json::Value {
    match outcome {
        Ok(Value::Pil(image)) => {
            let bands = Some(image.mode.bands().into()).filter(|bands| *bands > 1);
            let shape: Vec<u32> = [image.height, image.width].into_iter().chain(bands).collect();
            json!({ "shape": shape, "dtype": image.mode.dtype().name(), "mode": image.mode.name() })
        }
        Ok(Value::Array(array)) => json!({ "shape": array.shape, "dtype": array.dtype.name() }),
        Ok(_) => json!({ "none": true }),
        Err(Stop::Raises(error)) => json!({ "error": { "type": error.kind, "message": error.message } }),
        Err(Stop::Unknown(why)) => json!({ "unknown": why }),
        Err(Stop::NeedsContents) => json!({ "unknown": "it depends on the pixels" }),
    }
}

/// The path, the file's facts and a line for each loader.
pub fn text(inventory: &Inventory, file: FileId) -> String {
    let path = printable(inventory.path(file));
    let facts = inventory.facts(file).map(|facts| facts.describe()).unwrap_or_default();
    let loaders = outcomes(inventory, file).map(|(loader, outcome)| {
        (loader.name(), outcome_text(&outcome).replace(crate::value::PyError::PATH, &path))
    });
    let row = |(label, text): (&str, String)| format!("  {label:<18}{}\n", printable(&text));
    let facts: String = facts.into_iter().map(row).collect();
    format!("{path}\n{facts}\n{}", loaders.map(row).concat())
}

/// An outcome in one line.
pub fn outcome_text(outcome: &Evaluated) -> String {
    let value = match outcome {
        Ok(value) => value,
        Err(Stop::Raises(error)) if error.kind == "ProcessDied" => {
            return format!("the process dies ({})", error.message);
        }
        Err(Stop::Raises(error)) => {
            return format!("{}: {}", error.kind, error.message.lines().next().unwrap_or(""));
        }
        Err(Stop::Unknown(why)) => return format!("unknown: {why}"),
        Err(Stop::NeedsContents) => return "unknown".into(),
    };
    let mut text = match value {
        Value::Pil(image) => format!("mode {}, {}x{}", image.mode.name(), image.width, image.height),
        Value::Array(array) => format!("{} {:?}", array.dtype.name(), array.shape),
        _ => "None".into(),
    };
    for (_, remark) in REMARKS.iter().filter(|(mark, _)| value.marks().contains(*mark)) {
        text = format!("{text}; {remark}");
    }
    text
}
