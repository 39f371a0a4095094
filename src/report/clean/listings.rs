//! Taking samples out of the files that list them. What stays is kept byte for byte.

use crate::dataset::table::Table;
use crate::dataset::{FileId, Inventory, Layout, paths};
use crate::value::unicode::without_bom;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;

/// Each with its ending: that of Unix, Windows or an old Mac.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.chunk_by(|byte, next| *byte != b'\n' && (*byte != b'\r' || *next == b'\n'))
}

/// The rows of samples, from 0. A row in neither set goes with another that names its picture, as a further box does.
#[derive(Default)]
pub struct Rows {
    pub gone: FxHashSet<u32>,
    pub kept: FxHashSet<u32>,
}

/// A split's table or COCO file without some of its samples.
pub fn without_rows(
    inventory: &Inventory,
    layout: Layout,
    file: FileId,
    image_column: Option<&str>,
    rows: &Rows,
) -> Result<Vec<u8>, String> {
    let bytes = inventory.sidecar(file).ok_or("it was not read")?;
    if layout == Layout::Coco {
        return coco(without_bom(bytes), &rows.gone).map_err(|error| error.to_string());
    }
    let table = Table::open(inventory, file).map_err(|_| "it could not be read as a table")?;
    let names = image_column.and_then(|name| table.column(name)).map(|column| &table.columns[column]);
    let name = |row: &u32| {
        names.filter(|_| (*row as usize) < table.lines.len()).map(|names| names.cell(*row as usize))
    };
    let gone_names: FxHashSet<&str> = rows.gone.iter().filter_map(name).collect();
    let is_gone = |row: u32| {
        rows.gone.contains(&row)
            || (!rows.kept.contains(&row) && name(&row).is_some_and(|name| gone_names.contains(name)))
    };
    if let Ok(records) = serde_json::from_slice::<Vec<&RawValue>>(without_bom(bytes)) {
        let kept: Vec<&RawValue> =
            (0..).zip(records).filter(|(row, _)| !is_gone(*row)).map(|(_, record)| record).collect();
        return serde_json::to_vec(&kept).map_err(|error| error.to_string());
    }
    // A row runs from its first line to the next row's, since a quoted cell may hold line breaks.
    let row_at = |line: u32| table.lines.partition_point(|start| *start <= line).checked_sub(1);
    let kept =
        (1..).zip(lines(bytes)).filter(|(line, _)| !row_at(*line).is_some_and(|row| is_gone(row as u32)));
    Ok(kept.flat_map(|(_, line)| line).copied().collect())
}

fn coco(bytes: &[u8], gone: &FxHashSet<u32>) -> serde_json::Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Ids {
        #[serde(default)]
        id: Json,
        #[serde(default)]
        image_id: Json,
    }
    let ids = |entry: &RawValue| serde_json::from_str::<Ids>(entry.get());
    // As in Python, 1 and 1.0 are one id.
    let key = |id: Json| {
        id.as_f64().filter(|_| id.is_f64()).map_or_else(|| id.to_string(), |number| number.to_string())
    };
    let mut document: IndexMap<String, Box<RawValue>> = serde_json::from_slice(bytes)?;
    let mut gone_ids = FxHashSet::default();
    let mut filter = |name: &str, keeps: &mut dyn FnMut(u32, Ids) -> bool| -> serde_json::Result<()> {
        let Some(list) = document.get_mut(name) else { return Ok(()) };
        let mut kept = Vec::new();
        for (row, entry) in (0..).zip(serde_json::from_str::<Vec<&RawValue>>(list.get())?) {
            kept.extend(keeps(row, ids(entry)?).then_some(entry));
        }
        *list = serde_json::value::to_raw_value(&kept)?;
        Ok(())
    };
    filter("images", &mut |row, ids| {
        gone_ids.extend(gone.contains(&row).then(|| key(ids.id)));
        !gone.contains(&row)
    })?;
    filter("annotations", &mut |_, ids| !gone_ids.contains(&key(ids.image_id)))?;
    serde_json::to_vec(&document)
}

/// Pictures by their stems, each with whether it goes.
pub struct PictureNames<'a>(FxHashMap<&'a str, Vec<(&'a str, bool)>>);

impl<'a> PictureNames<'a> {
    pub fn new(pictures: impl Iterator<Item = (&'a str, bool)>) -> Self {
        let mut by_stem = FxHashMap::<&str, Vec<_>>::default();
        pictures.for_each(|picture| by_stem.entry(paths::stem(picture.0)).or_default().push(picture));
        PictureNames(by_stem)
    }

    /// `None` if the line names no picture. Of several with its name, it means those whose folders agree longest.
    fn goes(&self, line: &[u8]) -> Option<bool> {
        let line = paths::normalize(std::str::from_utf8(without_bom(line)).ok()?.trim());
        [&*line, line.split_whitespace().next()?].into_iter().find_map(|written| {
            let name = paths::name(written);
            let pictures =
                self.0.get(if paths::has_image_extension(name) { paths::stem(name) } else { name })?;
            let agreement = |path: &str| {
                path.rsplit('/').zip(written.rsplit('/')).take_while(|(ours, theirs)| ours == theirs).count()
            };
            let best = pictures.iter().map(|(path, _)| agreement(path)).max()?;
            Some(pictures.iter().filter(|(path, _)| agreement(path) == best).all(|(_, goes)| *goes))
        })
    }

    /// Whether a text file is a list of pictures, as YOLO's and Pascal VOC's splits are.
    pub fn is_list(&self, bytes: &[u8]) -> bool {
        let filled = || lines(bytes).filter(|line| !line.trim_ascii().is_empty()).take(200);
        filled().filter(|line| self.goes(line).is_some()).count() * 2 > filled().count()
    }

    pub fn without_gone(&self, bytes: &[u8]) -> Vec<u8> {
        lines(bytes).filter(|line| self.goes(line) != Some(true)).flatten().copied().collect()
    }
}

/// A YAML mapping without these keys at its top level, or what is nested under them.
pub fn without_keys(yaml: &[u8], keys: &[&str]) -> Vec<u8> {
    let mut is_gone = false;
    let stays = |line: &&[u8]| {
        if line.first().is_some_and(|byte| !b" \t\r\n-#".contains(byte)) {
            let key = without_bom(*line).split(|byte| *byte == b':').next().unwrap_or_default().trim_ascii();
            is_gone = keys.iter().any(|known| known.as_bytes() == key);
        }
        !is_gone
    };
    lines(yaml).filter(stays).flatten().copied().collect()
}
