//! YAML as PyYAML takes it, which is laxer about indentation than the standard.

use yaml_rust2::parser::{Event as Parsed, Parser, Tag};
use yaml_rust2::scanner::{ScanError, TScalarStyle};
use yaml_rust2::{Yaml, YamlLoader};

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
    leniently(text, read_events)
}

pub(super) fn document(text: &str) -> Result<Yaml, String> {
    Ok(leniently(text, YamlLoader::load_from_str)?.into_iter().next().unwrap_or(Yaml::Null))
}

fn leniently<T>(text: &str, parse: impl Fn(&str) -> Result<T, ScanError>) -> Result<T, String> {
    let text = text.trim_start_matches('\u{feff}');
    parse(text).or_else(|error| parse(&with_brackets_indented(text)).map_err(|_| error.to_string()))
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
