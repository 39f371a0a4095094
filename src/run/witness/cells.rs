//! The traits of what a Dataset holds for a sample, and of its label files: types, words and magnitudes.

use super::arrays::Numbers;
use super::forms::MOST_FIELDS;
use super::hash;
use crate::dataset::paths;
use serde_json::Value as Json;
use smallvec::SmallVec;

const MOST_COORDINATES: usize = 12;
const MOST_WORDS: usize = 16;
const MOST_TEXTS: usize = 6;
/// In a longer text, small letters are taken for granted.
const MOST_SPELT_BYTES: usize = 32;

/// One sample's traits. A place is a hash of the way to a cell.
#[derive(Default)]
pub struct Notes {
    pub tokens: Vec<u64>,
    pub measures: Vec<(u64, f32)>,
    /// Tokens, if their place turns out to have few distinct ones.
    pub words: Vec<Word>,
    /// The width and height of its first picture.
    pub frame: Option<(f64, f64)>,
    /// Whether a cell is itself the size of a picture.
    pub holds_pixels: bool,
    /// How many lists the cell in hand is inside.
    depth: usize,
    /// The magnitudes and the words of lists' items.
    listed_measures: Vec<(u64, f32)>,
    listed_words: Vec<(u64, u64)>,
}

pub struct Word {
    pub place: u64,
    pub word: u64,
    pub is_number: bool,
}

pub fn embedded_files(cell: &Json, found: &mut dyn FnMut(&str)) {
    match cell {
        Json::Array(items) => items.iter().for_each(|item| embedded_files(item, found)),
        Json::Object(fields) => match embedded_name(fields) {
            Some(name) => found(name),
            None => fields.values().for_each(|item| embedded_files(item, found)),
        },
        _ => {}
    }
}

fn embedded_name(fields: &serde_json::Map<String, Json>) -> Option<&str> {
    fields.get("$").filter(|tag| *tag == "file").and(fields.get("path")?.as_str())
}

/// `None` unless it holds nothing but whole numbers from zero, or single capitals.
fn highest_index(cell: &Json) -> Option<u64> {
    match cell.get("rows").unwrap_or(cell) {
        Json::Array(items) => items.iter().map(highest_index).reduce(|one, other| Some(one?.max(other?)))?,
        // Choices go by letter.
        Json::String(text) => {
            matches!(text.as_bytes(), [b'A'..=b'Z']).then(|| (text.as_bytes()[0] - b'A').into())
        }
        other => other.as_u64(),
    }
}

/// Records or nested lists that a table keeps as text, in JSON or as Python prints them.
fn literal(text: &str) -> Option<Json> {
    const AS_JSON: [(&str, &str); 6] =
        [("'", "\""), ("(", "["), (")", "]"), ("None", "null"), ("True", "true"), ("False", "false")];
    let inner = text.strip_prefix(['[', '(', '{'])?;
    if !inner.contains(['[', '(', '{', ':']) {
        return None;
    }
    let respelt = || AS_JSON.iter().fold(text.to_owned(), |text, (python, json)| text.replace(python, json));
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&respelt())).ok()
}

impl Notes {
    pub fn token(&mut self, place: u64, token: impl std::hash::Hash) {
        self.tokens.push(hash((place, token)));
    }

    pub fn measure(&mut self, place: u64, name: impl std::hash::Hash, value: f64) {
        self.measures.push((hash((place, name)), value as f32));
    }

    /// A measure by which a list's items may be filtered.
    fn criterion(&mut self, place: u64, name: impl std::hash::Hash, value: f64) {
        self.listed_measures.extend((self.depth > 0).then(|| (hash((place, &name)), value as f32)));
        self.measure(place, name, value);
    }

    fn in_list(&mut self, note: impl FnOnce(&mut Self)) {
        self.depth += 1;
        note(self);
        self.depth -= 1;
    }

    /// Notes what all the items of a list have in common, since code that filters them may then be left with none.
    pub fn close_lists(&mut self) {
        let mut measures = std::mem::take(&mut self.listed_measures);
        measures.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        for alike in measures.chunk_by(|one, other| one.0 == other.0) {
            self.measure(alike[0].0, "least", alike[0].1.into());
            self.measure(alike[0].0, "most", alike[alike.len() - 1].1.into());
        }
        let mut words = std::mem::take(&mut self.listed_words);
        words.sort_unstable();
        words.dedup();
        for alike in words.chunk_by(|one, other| one.0 == other.0) {
            if let [(place, only)] = alike {
                self.word(*place, "only", only, false);
            }
        }
    }

    fn word(&mut self, place: u64, name: &str, word: impl std::hash::Hash, is_number: bool) {
        self.words.push(Word { place: hash((place, name)), word: hash(word), is_number });
    }

    fn length(&mut self, place: u64, length: usize) {
        self.token(place, ("length", length.min(2), length % 2));
        self.measure(place, "length", length as f64);
    }

    fn number(&mut self, place: u64, number: f64, is_integer: bool) {
        self.token(place, (is_integer, number == 0.0, number.is_finite()));
        if number.is_finite() {
            self.criterion(place, "value", number);
        }
        if is_integer {
            self.word(place, "value", number as i64, true);
        }
    }

    pub fn cell(&mut self, place: u64, cell: &Json) {
        match cell {
            Json::Null => self.token(place, "none"),
            Json::Bool(flag) => {
                self.token(place, flag);
                self.criterion(place, "flag", f64::from(*flag));
            }
            Json::Number(number) => self.number(place, number.as_f64().unwrap_or(0.0), !number.is_f64()),
            Json::String(text) => self.text(place, text),
            Json::Array(items) => {
                self.length(place, items.len());
                // A sequence of tokens ends in a mark that code may look for.
                if let Some(last) = items.last().and_then(Json::as_i64) {
                    self.measure(place, "last", last as f64);
                }
                if items.len() <= MOST_FIELDS && !items.iter().all(|item| item.is_array() || item.is_object())
                {
                    self.record(place, (0..).zip(items));
                } else {
                    self.in_list(|notes| {
                        items.iter().for_each(|item| notes.cell(hash((place, "item")), item))
                    });
                }
            }
            Json::Object(fields) if embedded_name(fields).is_some() => {}
            Json::Object(fields) => {
                const LEAST_PIXELS: u64 = 64;
                let sides = fields.get("$").and(fields.get("shape")).and_then(Json::as_array);
                let pixels = sides.map_or(0, |sides| sides.iter().filter_map(Json::as_u64).product());
                self.holds_pixels |= pixels >= LEAST_PIXELS;
                self.token(
                    place,
                    (
                        fields.keys().map(hash).fold(0, u64::wrapping_add),
                        fields.get("$").and_then(Json::as_str),
                    ),
                );
                self.record(
                    place,
                    fields.iter().filter(|field| field.0 != "$").map(|(key, item)| (hash(key), item)),
                );
            }
        }
    }

    /// Fields that stand side by side: lists that should be as long as each other, and the corners of a box.
    pub fn record<'a>(&mut self, place: u64, fields: impl Iterator<Item = (u64, &'a Json)>) {
        let (mut numbers, mut lists) = (Vec::new(), Vec::<(u64, u64)>::new());
        let (mut indices, mut texts) = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 4]>::new());
        for (key, item) in fields {
            self.cell(hash((place, key)), item);
            indices.extend(highest_index(item).map(|highest| (key, highest)));
            texts.extend(
                item.as_str().filter(|text| !paths::has_image_extension(text)).map(|text| (key, text)),
            );
            numbers.extend(item.as_f64());
            let rows = item.get("shape").and_then(|shape| shape.get(0)?.as_u64());
            if let Some(length) = item.as_array().map(|items| items.len() as u64).or(rows) {
                self.token(place, (key, lists.last().is_some_and(|last| last.1 == length)));
                lists.push((key, length));
            }
        }
        // One field may hold places in another.
        for (key, highest) in indices.iter().take(MOST_FIELDS) {
            for (other, length) in lists.iter().take(MOST_FIELDS).filter(|other| other.0 != *key) {
                self.measure(place, (key, other, "past the end"), *highest as f64 - *length as f64);
            }
        }
        // An answer may be looked for in its context.
        texts.truncate(MOST_TEXTS);
        for (key, text) in &texts {
            for (other, _) in texts.iter().filter(|other| other.0 != *key && other.1.contains(text)) {
                self.token(place, (key, other, "within"));
            }
        }
        // A row of votes or of one-hot flags is normalised by its sum, or searched for its one.
        if numbers.len() > 1 {
            self.measure(place, "zeros", numbers.iter().filter(|number| **number == 0.0).count() as f64);
        }
        self.geometry(place, &numbers);
    }

    /// Any four numbers in a row may be a box, in any convention. Its extremes are those that can be empty
    /// or reach out of the picture.
    fn geometry(&mut self, place: u64, numbers: &[f64]) {
        if numbers.iter().any(|number| !number.is_finite()) {
            return;
        }
        self.points_and_runs(place, numbers);
        if numbers.len() > MOST_COORDINATES {
            return;
        }
        // Two in a row may be a start and an end.
        for (at, pair) in numbers.windows(2).enumerate() {
            self.measure(place, (at, "to next"), pair[1] - pair[0]);
        }
        if numbers.len() < 4 {
            return;
        }
        for (at, (start, end)) in numbers.iter().zip(&numbers[2..]).enumerate() {
            self.criterion(place, (at, "extent"), end - start);
            if start.abs().max(end.abs()) < 2.0 {
                self.measure(place, (at, "edge"), start - end / 2.0);
                self.measure(place, (at, "edge"), start + end / 2.0);
            } else if let Some((width, height)) = self.frame {
                for (axis, side) in [width, height].into_iter().enumerate() {
                    self.measure(place, (at, axis, "corner"), end - side);
                    self.measure(place, (at, axis, "reach"), start + end - side);
                }
            }
        }
    }

    /// Pairs may be points, or the starts and lengths of runs of pixels. Either can reach out of the picture.
    fn points_and_runs(&mut self, place: u64, numbers: &[f64]) {
        let Some((width, height)) = self.frame else { return };
        for [first, second] in numbers.as_chunks().0 {
            self.measure(place, "across", first - width);
            self.measure(place, "down", second - height);
            self.measure(place, "run", first + second - width * height);
        }
    }

    /// Text that is spelt in an alphabet fails on a letter that the alphabet lacks.
    fn letters(&mut self, place: u64, text: &str) {
        let mut is_noted = [false; 128];
        for letter in
            text.chars().filter(|letter| text.len() <= MOST_SPELT_BYTES || !letter.is_ascii_lowercase())
        {
            match is_noted.get_mut(letter as usize) {
                None => self.word(place, "letter", letter, false),
                Some(is_noted) if !*is_noted => {
                    *is_noted = true;
                    self.token(place, letter);
                }
                Some(_) => {}
            }
        }
    }

    fn text(&mut self, place: u64, text: &str) {
        let trimmed = text.trim();
        self.token(place, ("text", trimmed.is_empty(), trimmed.len() == text.len(), text.is_ascii()));
        if let Ok(number) = trimmed.parse::<f64>() {
            return self.number(hash((place, "text")), number, trimmed.parse::<i64>().is_ok());
        }
        self.measure(place, "letters", text.len() as f64);
        // A line of text needs a few columns of its picture for each letter.
        if let Some((width, height)) = self.frame.filter(|_| !paths::has_image_extension(trimmed)) {
            self.measure(place, "letters a column", text.len() as f64 * height / width.max(1.0));
        }
        if trimmed.starts_with(['{', '[', '(']) {
            let count = |letter: char| trimmed.matches(letter).count();
            let are_closed =
                [('{', '}'), ('[', ']'), ('(', ')')].map(|(open, close)| count(open) == count(close));
            self.token(place, (are_closed, count('"') % 2));
        }
        self.word(place, "text", text, false);
        self.listed_words.extend((self.depth > 0).then(|| (place, hash(text))));
        self.letters(place, if paths::has_image_extension(trimmed) { paths::stem(trimmed) } else { text });
        if let Some(literal) = literal(trimmed) {
            return self.cell(hash((place, "literal")), &literal);
        }
        let is_separator = |letter: char| letter.is_whitespace() || ",;|".contains(letter);
        if !trimmed.contains(is_separator) {
            return self.name(place, trimmed);
        }
        let fields: Vec<&str> = trimmed
            .split(is_separator)
            .map(|field| field.trim_matches(['[', ']', '(', ')']))
            .filter(|field| !field.is_empty())
            .collect();
        let numbers: Vec<f64> = fields.iter().filter_map(|field| field.parse().ok()).collect();
        self.measure(place, "fields", fields.len() as f64);
        if numbers.len() * 2 < fields.len() {
            fields.iter().take(MOST_WORDS).for_each(|field| self.word(place, "field", field, false));
            return self.token(place, "prose");
        }
        self.token(
            place,
            ("fields", fields.len().min(MOST_FIELDS), fields.len() % 2, trimmed.contains("  ")),
        );
        for (position, field) in fields.iter().enumerate() {
            self.text(hash((place, position.min(MOST_FIELDS))), field);
        }
        self.geometry(place, &numbers);
    }

    /// Labels are often read out of a file's folder or its name.
    fn name(&mut self, place: u64, path: &str) {
        let name = paths::name(path);
        let class = |letter: char| {
            if letter.is_numeric() {
                '9'
            } else if letter.is_alphabetic() {
                'a'
            } else {
                letter
            }
        };
        let mut pattern: Vec<char> = name.chars().map(class).collect();
        pattern.dedup();
        self.word(place, "pattern", pattern, false);
        self.word(place, "folder", paths::name(paths::parent(path)), false);
        for (position, word) in name.split(['_', '-', '.']).take(4).enumerate() {
            self.word(hash((place, position)), "word", word, word.starts_with(char::is_numeric));
        }
    }

    /// A label or caption file. False if its contents say too little to vouch for it.
    pub fn sidecar(&mut self, place: u64, path: &str, bytes: &[u8]) -> bool {
        let Ok(text) = std::str::from_utf8(bytes) else { return false };
        self.token(place, (text.starts_with('\u{feff}'), text.ends_with('\n'), text.contains('\r')));
        match paths::extension(path).to_ascii_lowercase().as_str() {
            "json" => serde_json::from_str(text).map(|document| self.cell(place, &document)).is_ok(),
            "xml" => roxmltree::Document::parse(text)
                .map(|tree| self.in_list(|notes| notes.element(place, tree.root_element())))
                .is_ok(),
            _ => {
                self.length(place, text.lines().count());
                self.in_list(|notes| text.lines().for_each(|line| notes.text(hash((place, "line")), line)));
                true
            }
        }
    }

    fn element(&mut self, place: u64, element: roxmltree::Node) {
        let children: Vec<_> = element.children().filter(roxmltree::Node::is_element).collect();
        for attribute in element.attributes() {
            self.text(hash((place, attribute.name())), attribute.value());
        }
        if children.is_empty() {
            return self.text(place, element.text().unwrap_or_default());
        }
        let mut names: Vec<&str> = children.iter().map(|child| child.tag_name().name()).collect();
        children.iter().zip(&names).for_each(|(child, name)| self.element(hash((place, name)), *child));
        names.sort_unstable();
        names.dedup();
        self.token(place, names);
        self.length(place, children.len());
        let numbers: Vec<f64> =
            children.iter().filter_map(|child| child.text()?.trim().parse().ok()).collect();
        self.geometry(place, &numbers);
    }

    /// An `.npy` file. False if it has no header, or holds what may be classes and was not read.
    pub fn array(&mut self, place: u64, head: &[u8], file_bytes: u64, numbers: Option<&Numbers>) -> bool {
        let head = String::from_utf8_lossy(head);
        let Some((before, after)) = head.split_once("'shape': (") else { return false };
        let sides = after.split(')').next().unwrap_or_default().split(',');
        let sides: Vec<f64> = sides.filter_map(|side| side.trim().parse().ok()).collect();
        self.token(place, (before.rsplit('{').next(), sides.len()));
        sides.iter().enumerate().for_each(|(axis, side)| self.number(hash((place, axis)), *side, true));
        // A file that is cut short has the fewest.
        self.measure(place, "bytes an element", file_bytes as f64 / sides.iter().product::<f64>().max(1.0));
        let Some(Numbers { low, high, has_nan, levels }) = numbers else {
            return before.contains("'<f") || before.contains("'|u1") && sides.len() > 2;
        };
        self.token(place, ("numbers", has_nan, low == high));
        [low, high].into_iter().for_each(|end| self.number(hash((place, "numbers")), *end, false));
        levels.iter().flatten().for_each(|level| self.token(place, ("level", level)));
        true
    }
}
