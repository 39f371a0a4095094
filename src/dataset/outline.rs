//! The form of a JSON value without its contents, which is all that collation sees. A million fit in memory.

use super::json::{Parsed, Reader, Token};
use crate::value::{NumberKind, Value};
use serde::{Deserialize, Serialize};

/// A byte for each token, but that a key is spelt out and a run of numbers is counted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Outline(Vec<u8>);

const END: u8 = 0xFF;
const NUMBERS: u8 = 0xFE;
const KEY: u8 = 0xFD;

impl Outline {
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn open_object(&mut self) {
        self.0.push(b'{');
    }

    pub(super) fn key(&mut self, key: &str) {
        self.0.push(KEY);
        self.0.extend_from_slice(key.as_bytes());
        self.close();
    }

    pub(super) fn close(&mut self) {
        self.0.push(END);
    }

    /// Adds the value that starts with `token`, and reads past it.
    pub(super) fn read(&mut self, reader: &mut Reader, token: Token) -> Parsed {
        match token {
            Token::Null => self.0.push(b'0'),
            Token::Bool(_) => self.0.push(b'b'),
            Token::String => self.0.push(b's'),
            Token::Number => self.numbers(1),
            Token::List => {
                self.0.push(b'[');
                let mut run = 0;
                reader.items(&mut |reader, token| {
                    if token == Token::Number {
                        run += 1;
                        return Ok(());
                    }
                    self.numbers(std::mem::take(&mut run));
                    self.read(reader, token)
                })?;
                self.numbers(run);
                self.close();
            }
            Token::Object => {
                self.open_object();
                reader.entries(&mut |reader, key, token| {
                    self.key(key);
                    self.read(reader, token)
                })?;
                self.close();
            }
        }
        Ok(())
    }

    /// Adds a value that has been read already.
    pub(super) fn add(&mut self, value: &Value) {
        match value {
            Value::None => self.0.push(b'0'),
            Value::Bool(_) => self.0.push(b'b'),
            Value::Int(_) | Value::Float(_) => self.numbers(1),
            Value::List(items) => {
                self.0.push(b'[');
                items.iter().for_each(|item| self.add(item));
                self.close();
            }
            _ => self.0.push(b's'),
        }
    }

    fn numbers(&mut self, count: u32) {
        if count > 0 {
            self.0.push(NUMBERS);
            self.0.extend_from_slice(&count.to_le_bytes());
        }
    }

    pub fn to_value(&self) -> Value {
        values(&mut self.0.as_slice()).pop().unwrap_or(Value::None)
    }
}

/// The values up to the next `END`, with a key as a string before its value.
fn values(rest: &mut &[u8]) -> Vec<Value> {
    let mut found = Vec::new();
    while let Some(&token) = rest.split_off_first().filter(|token| **token != END) {
        match token {
            b'0' => found.push(Value::None),
            b'b' => found.push(Value::Number(NumberKind::Bool)),
            b'[' => found.push(Value::List(values(rest))),
            b'{' => {
                let mut members = values(rest).into_iter();
                found.push(Value::Dict(std::iter::from_fn(|| members.next().zip(members.next())).collect()));
            }
            NUMBERS => {
                let count =
                    rest.split_off(..4).and_then(|count| count.try_into().ok()).map_or(0, u32::from_le_bytes);
                found.extend((0..count).map(|_| Value::Number(NumberKind::Float)));
            }
            KEY => {
                let key = rest.split(|byte| *byte == END).next().unwrap_or_default();
                found.push(Value::Str(String::from_utf8_lossy(key).into_owned()));
                *rest = rest.get(key.len() + 1..).unwrap_or_default();
            }
            _ => found.push(Value::Str(String::new())),
        }
    }
    found
}
