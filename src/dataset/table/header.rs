//! Which row heads a table, and what a header says of its column.

use super::cells::{is_blank, is_number, names_picture};
use crate::dataset::paths;
use csv::StringRecord;

/// Headers that people give the column of file names, the likeliest first.
const IMAGE_COLUMNS: [&str; 17] = [
    "filename",
    "imagepath",
    "imgpath",
    "filepath",
    "imagename",
    "imgname",
    "imagefile",
    "image",
    "img",
    "path",
    "file",
    "fname",
    "imageid",
    "imgid",
    "filenames",
    "filepaths",
    "images",
];
const IMAGE_WORDS: [&str; 7] = ["image", "img", "file", "filename", "path", "photo", "picture"];
/// These may head anything else, too.
const KEY_WORDS: [&str; 2] = ["id", "name"];

/// How usual a header is for a column of file names: lower is more so.
pub fn image_rank(header: &str) -> Option<usize> {
    let loose = loosened(header);
    let by_word = || {
        let words = [&IMAGE_WORDS[..], &KEY_WORDS[..1], &KEY_WORDS[1..]];
        let place = words.iter().position(|words| paths::has_word(header, words))?;
        // A title may hold such a word as well.
        (paths::words(header).count() <= 3).then_some(IMAGE_COLUMNS.len() + place)
    };
    IMAGE_COLUMNS.iter().position(|known| *known == loose).or_else(by_word)
}

/// Whether such a column can hardly hold anything but file names.
pub fn is_for_images(header: &str) -> bool {
    IMAGE_COLUMNS.contains(&loosened(header).as_str())
}

/// Without letter case, spaces or underscores.
pub fn loosened(header: &str) -> String {
    header.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The table's first row, and whether it is a header and not yet data.
pub(super) fn find(head: &[StringRecord], is_plain_text: bool) -> Option<(usize, bool)> {
    let has_picture = |row: &StringRecord| row.iter().any(names_picture);
    let has_digits = |cell: &str| cell.contains(|letter: char| letter.is_ascii_digit());
    let width = head.iter().map(filled).max()?;
    let above_data = head.iter().position(has_picture).unwrap_or(head.len());
    let is_usual = |cell: &str| is_for_images(cell) || paths::is_one_of(cell.trim(), &KEY_WORDS);
    let is_header = |row: &StringRecord| row.iter().any(is_usual) && filled(row) * 2 >= width;
    if let Some(start) = head[..above_data].iter().position(is_header) {
        return Some((start, true));
    }
    let is_title =
        |row: &StringRecord| filled(row) == 0 || (width > 1 && filled(row) == 1 && !row[0].is_empty());
    let start = head.iter().position(|row| !is_title(row) || has_picture(row))?;
    let (first, rest) = (&head[start], &head[start + 1..]);
    if has_picture(first) || first.iter().any(is_number) {
        return Some((start, false));
    }
    // A list seldom has a header, so its first line must look unlike the others to be one.
    let differs = || {
        rest.iter().any(has_picture)
            || (!first.iter().any(has_digits) && rest.iter().all(|row| row.iter().any(has_digits)))
    };
    Some((start, !is_plain_text || (!rest.is_empty() && differs())))
}

/// Whether the row under the header names no picture, and gives the units of the numbers below it.
pub(super) fn has_units(from_header: &[StringRecord]) -> bool {
    let [header, row, below @ ..] = from_header else { return false };
    let column = |place: usize| below.iter().filter_map(move |row| row.get(place)).map(str::trim);
    let cells = || row.iter().map(str::trim).enumerate().filter(|(_, cell)| !cell.is_empty());
    let is_bracketed =
        |cell: &str| cell == "-" || (cell.starts_with(['(', '[']) && cell.ends_with([')', ']']));
    // Where names have no extension, any word may be one.
    let may_name =
        |place: usize| header.get(place).and_then(image_rank).is_some() && !column(place).any(names_picture);
    let is_data = |(place, cell): (usize, &str)| {
        names_picture(cell)
            || is_number(cell)
            || column(place).any(|other| other == cell)
            || (may_name(place) && !is_bracketed(cell))
    };
    let heads_numbers = |(place, cell): (usize, &str)| !is_blank(cell) && column(place).all(is_number);
    let has_names =
        || header.iter().any(|name| image_rank(name).is_some()) || below[0].iter().any(names_picture);
    !below.is_empty() && has_names() && !cells().any(is_data) && cells().any(heads_numbers)
}
