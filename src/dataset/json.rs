//! JSON as Python's `json` module takes it, with its exceptions. It is streamed, so a file may outgrow memory.

use super::text;
use crate::value::unicode::BOM;
use crate::value::{PyError, Value};
use std::io::Read;

const CHUNK_BYTES: u64 = 1 << 16;
const MOST_DEPTH: usize = 500;

pub type Parsed<T = ()> = Result<T, PyError>;

/// How a value starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Null,
    Bool(bool),
    Number,
    String,
    List,
    Object,
}

pub struct Reader<'a> {
    source: &'a mut dyn Read,
    window: String,
    /// The first bytes of a character that the last chunk cut in two.
    stump: Vec<u8>,
    /// In the window: where the latest token starts, and the next byte.
    start: usize,
    next: usize,
    passed: Passed,
    string: String,
    depth: usize,
    /// Whether there was a bare `NaN` or `Infinity`, which only Python takes.
    pub has_constants: bool,
}

/// How much text lies before some place.
#[derive(Clone, Copy, Default)]
struct Passed {
    bytes: usize,
    letters: usize,
    lines: usize,
    column: usize,
}

impl Passed {
    fn and(self, text: &str) -> Passed {
        let letters = text.chars().count();
        let last_line = memchr::memrchr(b'\n', text.as_bytes()).map(|end| text[end + 1..].chars().count());
        Passed {
            bytes: self.bytes + text.len(),
            letters: self.letters + letters,
            lines: self.lines + memchr::memchr_iter(b'\n', text.as_bytes()).count(),
            column: last_line.unwrap_or(self.column + letters),
        }
    }
}

/// `json.loads`. A key that is given twice stays twice; `field` takes the later.
pub fn parse(mut bytes: &[u8]) -> Parsed<Value> {
    Reader::new(&mut bytes).document(&mut Reader::value)
}

pub fn field<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let Value::Dict(entries) = object else { return None };
    entries.iter().rev().find(|(key, _)| as_text(key) == Some(name)).map(|(_, value)| value)
}

pub fn as_text(value: &Value) -> Option<&str> {
    if let Value::Str(text) = value { Some(text) } else { None }
}

pub fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::Int(number) => Some(*number as f64),
        Value::Float(number) => Some(number.0),
        _ => None,
    }
}

/// Nothing for a value that is no list.
pub fn as_list(value: &Value) -> &[Value] {
    if let Value::List(items) = value { items } else { &[] }
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Reader {
            source,
            window: String::new(),
            stump: Vec::new(),
            start: 0,
            next: 0,
            passed: Passed::default(),
            string: String::new(),
            depth: 0,
            has_constants: false,
        }
    }

    /// Hands the one value of a whole file to `read`.
    pub fn document<T>(&mut self, read: &mut dyn FnMut(&mut Self, Token) -> Parsed<T>) -> Parsed<T> {
        let mut whole = || {
            if self.peek()?.is_some() && self.window.starts_with(BOM) {
                return Err(self.error("Unexpected UTF-8 BOM (decode using utf-8-sig)", 0));
            }
            let token = self.token()?;
            let value = read(self, token)?;
            if self.is_finished()? { Ok(value) } else { Err(self.error("Extra data", self.next)) }
        };
        let parsed = whole();
        // Python decodes the whole file before it parses any of it.
        while self.refill()? {
            (self.start, self.next) = (self.window.len(), self.window.len());
        }
        parsed
    }

    pub fn is_finished(&mut self) -> Parsed<bool> {
        Ok(self.after_spaces()?.is_none())
    }

    /// Reads a scalar, or the bracket that opens a list or an object.
    pub fn token(&mut self) -> Parsed<Token> {
        let first = self.after_spaces()?;
        let token = match first {
            Some(b'"') => return self.string().map(|()| Token::String),
            Some(b'-' | b'0'..=b'9') if self.number()? => return Ok(Token::Number),
            Some(b'[') => Token::List,
            Some(b'{') => Token::Object,
            _ => return self.word(),
        };
        self.next += 1;
        Ok(token)
    }

    /// Calls `each` at the start of each item of the list that was just opened.
    pub fn items(&mut self, each: &mut dyn FnMut(&mut Self, Token) -> Parsed) -> Parsed {
        self.members(b']', &mut |reader| {
            let token = reader.token()?;
            each(reader, token)
        })
    }

    /// Calls `each` at the start of each value of the object that was just opened, with its key.
    pub fn entries(&mut self, each: &mut dyn FnMut(&mut Self, &str, Token) -> Parsed) -> Parsed {
        let mut key = String::new();
        self.members(b'}', &mut |reader| {
            reader.expect(b'"', "Expecting property name enclosed in double quotes")?;
            reader.string()?;
            std::mem::swap(&mut key, &mut reader.string);
            reader.expect(b':', "Expecting ':' delimiter")?;
            reader.next += 1;
            let token = reader.token()?;
            each(reader, &key, token)
        })
    }

    pub fn skip(&mut self, token: Token) -> Parsed {
        match token {
            Token::List => self.items(&mut Self::skip),
            Token::Object => self.entries(&mut |reader, _, token| reader.skip(token)),
            _ => Ok(()),
        }
    }

    pub fn value(&mut self, token: Token) -> Parsed<Value> {
        Ok(match token {
            Token::Null => Value::None,
            Token::Bool(flag) => Value::Bool(flag),
            Token::String => Value::Str(self.string.clone()),
            Token::Number => {
                let digits = &self.window[self.start..self.next];
                digits.parse().map_or_else(|_| Value::Float(digits.parse().unwrap_or_default()), Value::Int)
            }
            Token::List => {
                let mut items = Vec::new();
                self.items(&mut |reader, token| reader.value(token).map(|item| items.push(item)))?;
                Value::List(items)
            }
            Token::Object => {
                let mut entries = Vec::new();
                self.entries(&mut |reader, key, token| {
                    reader.value(token).map(|value| entries.push((Value::Str(key.to_owned()), value)))
                })?;
                Value::Dict(entries)
            }
        })
    }

    fn members(&mut self, close: u8, each: &mut dyn FnMut(&mut Self) -> Parsed) -> Parsed {
        if self.depth == MOST_DEPTH {
            return Err(PyError::new("RecursionError", "maximum recursion depth exceeded"));
        }
        self.depth += 1;
        if self.after_spaces()? != Some(close) {
            each(self)?;
            while self.after_spaces()? != Some(close) {
                self.expect(b',', "Expecting ',' delimiter")?;
                self.next += 1;
                each(self)?;
            }
        }
        self.next += 1;
        self.depth -= 1;
        Ok(())
    }

    fn expect(&mut self, byte: u8, complaint: &str) -> Parsed {
        if self.after_spaces()? == Some(byte) { Ok(()) } else { Err(self.error(complaint, self.next)) }
    }

    fn word(&mut self) -> Parsed<Token> {
        let words = [
            ("null", Token::Null),
            ("true", Token::Bool(true)),
            ("false", Token::Bool(false)),
            ("NaN", Token::Number),
            ("Infinity", Token::Number),
            ("-Infinity", Token::Number),
        ];
        self.ahead("-Infinity".len())?;
        let found = words.into_iter().find(|(word, _)| self.window[self.start..].starts_with(word));
        let (word, token) = found.ok_or_else(|| self.error("Expecting value", self.start))?;
        self.next = self.start + word.len();
        self.has_constants |= token == Token::Number;
        Ok(token)
    }

    fn number(&mut self) -> Parsed<bool> {
        self.next += usize::from(self.peek()? == Some(b'-'));
        if self.peek()? == Some(b'0') {
            self.next += 1;
        } else if !self.digits(0)? {
            return Ok(false);
        }
        if self.peek()? == Some(b'.') {
            self.digits(1)?;
        }
        if matches!(self.peek()?, Some(b'e' | b'E')) {
            let is_signed = matches!(self.ahead(1)?, Some(b'-' | b'+'));
            self.digits(1 + usize::from(is_signed))?;
        }
        Ok(true)
    }

    /// Passes `lead` bytes and the digits after them, if there are any.
    fn digits(&mut self, lead: usize) -> Parsed<bool> {
        if !matches!(self.ahead(lead)?, Some(b'0'..=b'9')) {
            return Ok(false);
        }
        self.next += lead + 1;
        while matches!(self.peek()?, Some(b'0'..=b'9')) {
            self.next += 1;
        }
        Ok(true)
    }

    fn string(&mut self) -> Parsed {
        let mut has_escapes = false;
        loop {
            self.next += 1;
            match self.peek()? {
                Some(b'"') => break,
                Some(b'\\') if self.ahead(1)?.is_some() => {
                    self.escape()?;
                    has_escapes = true;
                }
                Some(..0x20) => return Err(self.error("Invalid control character at", self.next)),
                Some(_) => {}
                None => return Err(self.error("Unterminated string starting at", self.start)),
            }
        }
        self.next += 1;
        let quoted = &self.window[self.start..self.next];
        // Half a surrogate pair, which Python allows, stays as it is written.
        match has_escapes.then(|| serde_json::from_str(quoted).ok()).flatten() {
            Some(unescaped) => self.string = unescaped,
            None => quoted[1..quoted.len() - 1].clone_into(&mut self.string),
        }
        Ok(())
    }

    fn escape(&mut self) -> Parsed {
        match self.ahead(1)? {
            Some(b'u') => {
                for place in 2..6 {
                    if !self.ahead(place)?.is_some_and(|byte| byte.is_ascii_hexdigit()) {
                        return Err(self.error("Invalid \\uXXXX escape", self.next + 1));
                    }
                }
            }
            Some(b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't') => {}
            _ => return Err(self.error("Invalid \\escape", self.next)),
        }
        self.next += 1;
        Ok(())
    }

    fn after_spaces(&mut self) -> Parsed<Option<u8>> {
        loop {
            self.start = self.next;
            match self.peek()? {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.next += 1,
                other => return Ok(other),
            }
        }
    }

    #[inline(always)]
    fn peek(&mut self) -> Parsed<Option<u8>> {
        match self.window.as_bytes().get(self.next) {
            Some(byte) => Ok(Some(*byte)),
            None => self.ahead(0),
        }
    }

    fn ahead(&mut self, bytes: usize) -> Parsed<Option<u8>> {
        while self.next + bytes >= self.window.len() && self.refill()? {}
        Ok(self.window.as_bytes().get(self.next + bytes).copied())
    }

    /// Reads a chunk more, and drops what lies before the latest token. False at the end.
    fn refill(&mut self) -> Parsed<bool> {
        let read = self.source.take(CHUNK_BYTES).read_to_end(&mut self.stump);
        let read = read.map_err(|error| PyError::new("OSError", error.to_string()))?;
        if self.stump.is_empty() {
            return Ok(false);
        }
        let whole = match str::from_utf8(&self.stump) {
            Ok(whole) => whole,
            Err(fault) if fault.error_len().is_none() && read > 0 => {
                str::from_utf8(&self.stump[..fault.valid_up_to()]).unwrap_or_default()
            }
            Err(_) => return Err(text::decode_error(&self.stump, self.passed.bytes + self.window.len())),
        };
        self.passed = self.passed.and(&self.window[..self.start]);
        self.window.drain(..self.start);
        (self.start, self.next) = (0, self.next - self.start);
        self.window.push_str(whole);
        self.stump.drain(..whole.len());
        Ok(true)
    }

    fn error(&self, complaint: &str, at: usize) -> PyError {
        let Passed { letters, lines, column, .. } = self.passed.and(&self.window[..at]);
        let place = format!("line {} column {} (char {letters})", lines + 1, column + 1);
        PyError::new("JSONDecodeError", format!("{complaint}: {place}"))
    }
}
