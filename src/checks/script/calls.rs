//! Finds the calls in Python source. The text has been compiled, so it is known to be well formed.

use std::ops::Range;

#[derive(Debug)]
pub(super) struct Call<'a> {
    text: &'a str,
    /// The dotted name before the bracket.
    pub name: &'a str,
    pub line: u32,
    /// From the name to the closing bracket.
    pub span: Range<usize>,
    /// Each without the space and comments around it.
    arguments: Vec<Range<usize>>,
}

impl<'a> Call<'a> {
    /// The name's last part.
    pub fn function(&self) -> &'a str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    /// What stands before `function`, with its dot.
    pub fn qualifier(&self) -> &'a str {
        &self.name[..self.name.len() - self.function().len()]
    }

    pub fn has_arguments(&self) -> bool {
        !self.arguments.is_empty()
    }

    /// Whether `*` or `**` hides what it is given.
    pub fn unpacks(&self) -> bool {
        self.arguments.iter().any(|span| self.text[span.clone()].starts_with('*'))
    }

    /// The value of a parameter that has this place and this name.
    pub fn argument(&self, position: usize, name: &str) -> Option<Range<usize>> {
        let named = |span: &Range<usize>| {
            let (keyword, value) = keyword(&self.text[span.clone()])?;
            (keyword == name).then(|| span.end - value.len()..span.end)
        };
        let placed =
            self.arguments.get(position).filter(|span| keyword(&self.text[(*span).clone()]).is_none());
        self.arguments.iter().find_map(named).or(placed.cloned())
    }

    /// Where a further argument goes.
    pub fn end_of_arguments(&self) -> usize {
        self.arguments.last().map_or(self.span.end - 1, |last| last.end)
    }
}

fn keyword(argument: &str) -> Option<(&str, &str)> {
    let (name, value) = argument.split_once('=')?;
    let is_keyword = name.trim_end().bytes().all(is_word) && !value.starts_with('=');
    is_keyword.then(|| (name.trim_end(), value.trim_start()))
}

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// A bracket that is not closed yet.
struct Bracket {
    at: usize,
    arguments: Vec<Range<usize>>,
    current: Option<Range<usize>>,
}

/// In the order of their closing brackets.
pub(super) fn calls(text: &str) -> Vec<Call<'_>> {
    let bytes = text.as_bytes();
    let newlines: Vec<usize> = memchr::memchr_iter(b'\n', bytes).collect();
    let (mut calls, mut open, mut at) = (Vec::new(), Vec::<Bracket>::new(), 0);
    while let Some(&byte) = bytes.get(at) {
        let end = token_end(bytes, at);
        if let Some(mut bracket) = open.pop_if(|_| matches!(byte, b')' | b']' | b'}')) {
            let before = &bytes[..bracket.at];
            let start =
                before.iter().rposition(|byte| !is_word(*byte) && *byte != b'.').map_or(0, |at| at + 1);
            if byte == b')' && start < bracket.at {
                bracket.arguments.extend(bracket.current);
                let line = newlines.partition_point(|newline| *newline < start) as u32 + 1;
                let name = &text[start..bracket.at];
                calls.push(Call { text, name, line, span: start..end, arguments: bracket.arguments });
            }
        }
        match open.last_mut() {
            Some(bracket) if byte == b',' => bracket.arguments.extend(bracket.current.take()),
            Some(bracket) if !byte.is_ascii_whitespace() && byte != b'#' => {
                bracket.current.get_or_insert(at..end).end = end;
            }
            _ => {}
        }
        if matches!(byte, b'(' | b'[' | b'{') {
            open.push(Bracket { at, arguments: Vec::new(), current: None });
        }
        at = end;
    }
    calls
}

/// The end of the comment, the string or the single byte at `start`.
fn token_end(bytes: &[u8], start: usize) -> usize {
    let first = bytes[start];
    if first == b'#' {
        return memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length);
    }
    if !matches!(first, b'"' | b'\'') {
        return start + 1;
    }
    let quote = &bytes[start..][..if bytes[start..].starts_with(&[first; 3]) { 3 } else { 1 }];
    let mut at = start + quote.len();
    while at < bytes.len() && !bytes[at..].starts_with(quote) {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    (at + quote.len()).min(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::calls;

    #[test]
    fn strings_and_comments_hide_brackets() {
        let text = "# f(\nx = a.b('),', \"\"\"(\"\"\",  # c)\n  size = g(1, 2) ,\n)\n";
        let found = calls(text);
        assert_eq!(
            found.iter().map(|call| (call.name, call.line)).collect::<Vec<_>>(),
            [("g", 3), ("a.b", 2)]
        );
        assert_eq!(&text[found[1].argument(0, "path").unwrap()], "'),'");
        assert_eq!(&text[found[1].argument(5, "size").unwrap()], "g(1, 2)");
        assert_eq!(found[1].argument(2, "other"), None);
        assert!(text[found[1].end_of_arguments()..].starts_with(" ,\n)"));
    }
}
