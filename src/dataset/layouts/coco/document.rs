//! What `COCO()` needs of an annotation file, read as a stream. A large file is kept in this form alone.

use crate::dataset::Outline;
use crate::dataset::json::{Parsed, Reader, Token, as_list, as_number, as_text, field};
use crate::value::{Float, PyError, Value};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use std::io::Read;

/// Saved in facts files: see `sidecar::COCO_MARK` before changing its form.
#[derive(Default, Serialize, Deserialize)]
pub struct Document {
    pub fault: Option<Fault>,
    /// Each is `None` if its key is not there.
    pub images: Option<Vec<Image>>,
    pub annotations: Option<Vec<Annotation>>,
    pub categories: Option<Vec<Category>>,
    pub outlines: Vec<Outline>,
}

#[derive(Serialize, Deserialize)]
pub enum Fault {
    Json(PyError),
    /// What building the index raises, and a sentence on where.
    Index(PyError, String),
}

#[derive(Serialize, Deserialize)]
pub struct Image {
    pub id: Id,
    /// Or what using it raises.
    pub file_name: Result<String, Box<PyError>>,
    /// LVIS gives only this.
    pub name_in_url: Option<String>,
    pub size: Option<(u32, u32)>,
}

#[derive(Serialize, Deserialize)]
pub struct Annotation {
    pub id: Id,
    pub image_id: Id,
    pub category_id: Option<Id>,
    /// The inner `None` is a `bbox` that is not four numbers.
    pub bbox: Option<Option<[f32; 4]>>,
    /// An index into the outlines.
    pub outline: u32,
}

#[derive(Serialize, Deserialize)]
pub struct Category {
    pub id: Id,
    pub name: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Id {
    Int(i64),
    Float(Float),
    Text(Box<str>),
    None,
}

impl Id {
    /// As a dict's key: 1 and 1.0 are one, and "1" is another.
    pub fn key(&self) -> Id {
        match self {
            Id::Float(number) if number.fract() == 0.0 => Id::Int(number.0 as i64),
            other => other.clone(),
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self {
            Id::Int(_) => "int",
            Id::Float(_) => "float",
            Id::Text(_) => "str",
            Id::None => "NoneType",
        }
    }

    /// For ids that Python can sort.
    pub fn order(&self) -> (Float, i64, &str) {
        match self {
            Id::Int(number) => ((*number as f64).into(), *number, ""),
            Id::Float(number) => (*number, 0, ""),
            Id::Text(text) => (Float::default(), 0, text),
            Id::None => Default::default(),
        }
    }
}

impl std::fmt::Display for Id {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Id::Int(number) => write!(out, "{number}"),
            Id::Float(number) => write!(out, "{:?}", number.0),
            Id::Text(text) => write!(out, "\"{text}\""),
            Id::None => write!(out, "null"),
        }
    }
}

/// The lists in the order in which the index is built from them.
const LISTS: [&str; 3] = ["annotations", "images", "categories"];

#[derive(Default)]
struct Builder {
    document: Document,
    outlines: IndexSet<Outline, FxBuildHasher>,
    outline: Outline,
    /// The first fault in each of `LISTS`.
    faults: [Option<Fault>; 3],
}

impl Document {
    pub fn read(source: &mut dyn Read) -> Document {
        let mut builder = Builder::default();
        let read = Reader::new(source).document(&mut |reader, token| match token {
            Token::Object => reader.entries(&mut |reader, key, token| builder.list(reader, key, token)),
            _ => {
                reader.skip(token)?;
                let message = format!("annotation file format <class '{}'> not supported", type_name(token));
                let detail = "It must be one object, with images and annotations as its keys.".to_owned();
                builder.faults[0] = Some(Fault::Index(PyError::new("AssertionError", message), detail));
                Ok(())
            }
        });
        if let Err(error) = read {
            return Document { fault: Some(Fault::Json(error)), ..Document::default() };
        }
        let Builder { document, outlines, faults, .. } = builder;
        let uncategorised =
            document.annotations.iter().flatten().position(|annotation| annotation.category_id.is_none());
        let uncategorised = uncategorised
            .filter(|_| document.categories.is_some())
            .map(|place| at_entry(key_error("category_id"), LISTS[0], place));
        let fault = faults.into_iter().flatten().next().or(uncategorised);
        Document { fault, outlines: outlines.into_iter().collect(), ..document }
    }
}

impl Builder {
    fn list(&mut self, reader: &mut Reader, key: &str, token: Token) -> Parsed {
        let Some(list) = LISTS.iter().position(|name| *name == key) else { return reader.skip(token) };
        match list {
            0 => self.document.annotations = Some(Vec::new()),
            1 => self.document.images = Some(Vec::new()),
            _ => self.document.categories = Some(Vec::new()),
        }
        self.faults[list] = None;
        if token != Token::List {
            let error = match reader.value(token)? {
                Value::Dict(entries) if entries.is_empty() => return Ok(()),
                Value::Str(text) if text.is_empty() => return Ok(()),
                Value::Dict(_) | Value::Str(_) => not_subscriptable(Token::String),
                other => PyError::type_error(format!("'{}' object is not iterable", other.type_name())),
            };
            self.faults[list] = Some(Fault::Index(error, format!("Its {key} are no list.")));
            return Ok(());
        }
        let mut place = 0;
        reader.items(&mut |reader, token| {
            let added = match (token, list) {
                (Token::Object, 0) => self.annotation(reader)?,
                (Token::Object, 1) => self.image(&reader.value(token)?),
                (Token::Object, _) => self.category(&reader.value(token)?),
                _ => reader.skip(token).map(|()| Err(not_subscriptable(token)))?,
            };
            if let Err(error) = added {
                self.faults[list].get_or_insert_with(|| at_entry(error, key, place));
            }
            place += 1;
            Ok(())
        })
    }

    /// Only the small fields become values: the polygons are most of the file.
    fn annotation(&mut self, reader: &mut Reader) -> Parsed<Result<(), PyError>> {
        const KEPT: [&str; 4] = ["image_id", "id", "category_id", "bbox"];
        let mut kept: [Option<Value>; 4] = Default::default();
        let outline = &mut self.outline;
        outline.clear();
        outline.open_object();
        reader.entries(&mut |reader, key, token| {
            outline.key(key);
            let Some(place) = KEPT.iter().position(|name| *name == key) else {
                return outline.read(reader, token);
            };
            outline.add(kept[place].insert(reader.value(token)?));
            Ok(())
        })?;
        outline.close();
        let outline = self
            .outlines
            .get_index_of(outline)
            .unwrap_or_else(|| self.outlines.insert_full(outline.clone()).0) as u32;
        let bbox = kept[3].as_ref().map(|bbox| {
            let numbers: Option<Vec<f32>> = as_list(bbox)
                .iter()
                .map(|number| Some(as_number(number)? as f32).filter(|number| number.is_finite()))
                .collect();
            numbers?.try_into().ok()
        });
        let annotation = || {
            let (image_id, id) = (id(kept[0].as_ref(), KEPT[0])?, id(kept[1].as_ref(), KEPT[1])?);
            let category_id = kept[2].as_ref().map(|value| self::id(Some(value), KEPT[2])).transpose()?;
            Ok(Annotation { id, image_id, category_id, bbox, outline })
        };
        Ok(annotation().map(|annotation| self.document.annotations.get_or_insert_default().push(annotation)))
    }

    fn image(&mut self, entry: &Value) -> Result<(), PyError> {
        let file_name = field(entry, "file_name").ok_or_else(|| key_error("file_name")).and_then(|name| {
            let message = || {
                format!(
                    "join() argument must be str, bytes, or os.PathLike object, not '{}'",
                    name.type_name()
                )
            };
            as_text(name).map(str::to_owned).ok_or_else(|| PyError::type_error(message()))
        });
        let url = field(entry, "coco_url").and_then(as_text).filter(|_| file_name.is_err());
        let side = |key| Some(as_number(field(entry, key)?)? as u32);
        self.document.images.get_or_insert_default().push(Image {
            id: id(field(entry, "id"), "id")?,
            file_name: file_name.map_err(Box::new),
            name_in_url: url.map(|url| crate::dataset::paths::name(url).to_owned()),
            size: side("width").zip(side("height")),
        });
        Ok(())
    }

    fn category(&mut self, entry: &Value) -> Result<(), PyError> {
        let name = field(entry, "name").and_then(as_text).map(str::to_owned);
        self.document
            .categories
            .get_or_insert_default()
            .push(Category { id: id(field(entry, "id"), "id")?, name });
        Ok(())
    }
}

fn id(value: Option<&Value>, key: &str) -> Result<Id, PyError> {
    match value.ok_or_else(|| key_error(key))? {
        Value::Int(number) => Ok(Id::Int(*number)),
        Value::Float(number) => Ok(Id::Float(*number)),
        Value::Bool(flag) => Ok(Id::Float(f64::from(u8::from(*flag)).into())),
        Value::Str(text) => Ok(Id::Text(text.as_str().into())),
        Value::None => Ok(Id::None),
        other => Err(PyError::type_error(format!("unhashable type: '{}'", other.type_name()))),
    }
}

pub fn key_error(key: &str) -> PyError {
    PyError::new("KeyError", format!("'{key}'"))
}

fn at_entry(error: PyError, list: &str, place: usize) -> Fault {
    Fault::Index(error, format!("The first such entry is {list}[{place}]."))
}

fn type_name(token: Token) -> &'static str {
    match token {
        Token::Null => "NoneType",
        Token::Bool(_) => "bool",
        Token::Number => "int",
        Token::String => "str",
        Token::List => "list",
        Token::Object => "dict",
    }
}

fn not_subscriptable(token: Token) -> PyError {
    PyError::type_error(match token {
        Token::String => "string indices must be integers, not 'str'".to_owned(),
        Token::List => "list indices must be integers or slices, not str".to_owned(),
        other => format!("'{}' object is not subscriptable", type_name(other)),
    })
}
