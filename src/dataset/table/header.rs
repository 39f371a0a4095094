//! Which row heads a table, and what a header says of its column.

use super::cells::{is_number, names_picture};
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
