//! Lists whose fields are set apart by runs of spaces, though a name or a label may hold spaces too.

use super::cells::{is_number, names_picture};
use super::delimited::Rows;
use crate::dataset::text;

const JUDGED_LINES: usize = 1000;

pub fn rows(text: &str) -> Rows<'_> {
    let lines = || {
        (1..)
            .zip(text::lines(text).map(str::trim))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    };
    let judged: Vec<Vec<&str>> = lines().take(JUDGED_LINES).map(|(_, line)| fields(line)).collect();
    let is_named = |row: &[&str]| row.iter().any(|cell| names_picture(cell));
    let has_names = judged.iter().any(|row| is_named(row));
    // Under a header, words are its columns. Without one, uneven words are one label or caption.
    let data = || judged.iter().filter(|row| !has_names || is_named(row));
    let is_uneven = data().map(Vec::len).min() != data().map(Vec::len).max();
    let ends_in_words = is_uneven && data().any(|row| row.iter().skip(1).any(|cell| !is_number(cell)));
    Box::new(lines().filter_map(move |(number, line)| {
        let mut row = fields(line);
        // Between names, a line of numbers is a count, or a box of the picture above.
        if has_names && row.iter().all(|cell| is_number(cell)) {
            return None;
        }
        if ends_in_words && row.len() > 2 && !is_named(&row[1..]) {
            row = vec![row[0], line[row[0].len()..].trim_start()];
        }
        Some((number, row.into_iter().collect()))
    }))
}

/// A file name that opens the line reaches to its extension.
fn fields(line: &str) -> Vec<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let Some(last) = words.iter().position(|word| names_picture(word)).filter(|_| !is_number(words[0]))
    else {
        return words;
    };
    let end =
        words[..=last].iter().fold(0, |end, word| end + line[end..].find(word).unwrap_or(0) + word.len());
    std::iter::once(&line[..end]).chain(words[last + 1..].iter().copied()).collect()
}
