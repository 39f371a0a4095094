//! YAML as PyYAML takes it, which is laxer about indentation than the standard.

use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use yaml_rust2::parser::{Event as Parsed, Parser, Tag};
use yaml_rust2::scanner::{ScanError, TScalarStyle};

const MOST_DEPTH: usize = 64;

#[derive(Debug, Default)]
pub struct Event {
    /// "plain", "quoted", "alias", "sequence", "mapping", or the "end" of one of the last two.
    pub kind: &'static str,
    /// The anchor that it sets or, for an alias, names; 0 for none.
    pub anchor: usize,
    pub tag: String,
    pub text: String,
    /// From 0.
    pub line: usize,
    pub column: usize,
}

/// The events of all documents, one after another.
pub fn events(text: &str) -> Result<Vec<Event>, String> {
    let text = text.trim_start_matches('\u{feff}');
    read_events(text)
        .or_else(|error| read_events(&with_brackets_indented(text)).map_err(|_| error.to_string()))
}

/// The first document, in which every scalar is text or null. Of two equal keys the later counts.
pub(super) fn document(text: &str) -> Result<Json, String> {
    let mut open: Vec<(Event, Vec<Json>)> = Vec::new();
    let mut anchors: FxHashMap<usize, Json> = FxHashMap::default();
    for event in events(text)? {
        let (anchor, value) = match event.kind {
            "sequence" | "mapping" if open.len() == MOST_DEPTH => {
                return Err("it is nested too deeply".into());
            }
            "sequence" | "mapping" => {
                open.push((event, Vec::new()));
                continue;
            }
            "end" => {
                open.pop().map(|(start, items)| (start.anchor, collection(&start, items))).unwrap_or_default()
            }
            "alias" => (0, anchors.get(&event.anchor).cloned().unwrap_or_default()),
            "plain" if matches!(&*event.text, "" | "~" | "null" | "None") => (event.anchor, Json::Null),
            _ => (event.anchor, Json::String(event.text)),
        };
        // Aliases of nested collections could multiply without bound.
        if anchor != 0 && is_flat(&value) {
            anchors.insert(anchor, value.clone());
        }
        match open.last_mut() {
            Some((_, items)) => items.push(value),
            None => return Ok(value),
        }
    }
    Ok(Json::Null)
}

fn collection(start: &Event, items: Vec<Json>) -> Json {
    if start.kind == "sequence" {
        return Json::Array(items);
    }
    let mut items = items.into_iter();
    let entry = || Some((items.next()?.as_str().unwrap_or_default().to_owned(), items.next()?));
    Json::Object(std::iter::from_fn(entry).collect())
}

fn is_flat(value: &Json) -> bool {
    let listed = value.as_array().into_iter().flatten();
    let mapped = value.as_object().into_iter().flat_map(|entries| entries.values());
    listed.chain(mapped).all(|item| !item.is_array() && !item.is_object())
}

/// Lines inside brackets may start in any column for PyYAML, and published configs rely on that.
fn with_brackets_indented(text: &str) -> String {
    let mut indented = String::with_capacity(text.len());
    let (mut depth, mut margin) = (0usize, 0);
    for line in text.split_inclusive('\n') {
        let content =
            line.split(" #").next().filter(|_| !line.trim_start().starts_with('#')).unwrap_or_default();
        if depth == 0 {
            margin = content.find(['[', '{']).unwrap_or(0);
        } else {
            indented.extend(std::iter::repeat_n(' ', margin));
        }
        indented.push_str(line);
        depth =
            (depth + content.matches(['[', '{']).count()).saturating_sub(content.matches([']', '}']).count());
    }
    indented
}

fn read_events(text: &str) -> Result<Vec<Event>, ScanError> {
    let mut parser = Parser::new_from_str(text);
    let mut events = Vec::new();
    loop {
        let (parsed, marker) = parser.next_token()?;
        let (kind, anchor, tag, text) = match parsed {
            Parsed::StreamEnd => return Ok(events),
            Parsed::Scalar(text, TScalarStyle::Plain, anchor, tag) => ("plain", anchor, tag, text),
            Parsed::Scalar(text, _, anchor, tag) => ("quoted", anchor, tag, text),
            Parsed::Alias(anchor) => ("alias", anchor, None, String::new()),
            Parsed::SequenceStart(anchor, tag) => ("sequence", anchor, tag, String::new()),
            Parsed::MappingStart(anchor, tag) => ("mapping", anchor, tag, String::new()),
            Parsed::SequenceEnd | Parsed::MappingEnd => ("end", 0, None, String::new()),
            Parsed::Nothing | Parsed::StreamStart | Parsed::DocumentStart | Parsed::DocumentEnd => continue,
        };
        let tag = tag.map(|Tag { handle, suffix }| handle + &suffix).unwrap_or_default();
        events.push(Event {
            kind,
            anchor,
            tag,
            text,
            line: marker.line().saturating_sub(1),
            column: marker.col(),
        });
    }
}
