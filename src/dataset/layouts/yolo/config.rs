//! The dataset's YAML, as `check_det_dataset` reads it.

use super::labels::MOST_CLASSES;
use crate::dataset::json::{as_list, as_number, as_text, field};
use crate::dataset::yaml::{self, Fault};
use crate::dataset::{FileId, Gap, Inventory, Obstacle, Refusal, RefusalKind, paths, text};
use crate::value::{PyError, Value};

#[derive(Default)]
pub struct Config {
    pub file: Option<FileId>,
    pub classes: Option<Vec<String>>,
    /// A pose dataset's keypoints, and the numbers of each.
    pub keypoints: Option<(usize, usize)>,
    /// The folder that the entries start from, as written.
    pub base: Option<String>,
    pub entries: Vec<Entry>,
    /// Whether it has a script that fetches what is missing.
    pub downloads: bool,
    /// What building the training transforms raises.
    pub flip_refusal: Option<Refusal>,
}

/// A split's folders and lists, as written.
pub struct Entry {
    pub split: &'static str,
    pub places: Vec<String>,
    pub is_list: bool,
}

pub fn numbered_classes(count: u32) -> Vec<String> {
    (0..count.min(MOST_CLASSES)).map(|class| format!("class_{class}")).collect()
}

/// The likeliest YAML, and whether it has the keys of one. Without them it is known by its name, or by being hollow.
pub fn find(inventory: &Inventory) -> Option<(FileId, bool)> {
    let rank = |file: FileId| {
        let path = inventory.path(file);
        if !paths::has_extension(path, &["yaml", "yml"]) || paths::is_clutter(path) {
            return None;
        }
        let text = text::decode(inventory.head(file));
        let has_key = |keys: &[&str]| {
            let mut pairs = text.split(['\n', '\r', ',', '{']).filter_map(|line| line.split_once([':', '=']));
            pairs.any(|(key, _)| paths::is_one_of(key.trim_matches([' ', '\t', '"', '\'']), keys))
        };
        let keys = [has_key(&["train"]), has_key(&["val", "validation", "valid"]), has_key(&["names", "nc"])];
        let keys = keys.into_iter().filter(|has| *has).count();
        let is_named = paths::has_word(paths::stem(path), &["data", "dataset"]);
        let is_hollow = inventory.placeholder(file).is_some();
        let rank = (keys > 1, is_named, keys, std::cmp::Reverse((path.matches('/').count(), file)));
        (keys > 1 || is_named || is_hollow).then_some((rank, file))
    };
    inventory.ids().filter_map(rank).max().map(|(rank, file)| (file, rank.0))
}

impl Config {
    /// Labelling tools and Darknet leave the classes in a list of their own.
    pub fn without_yaml(inventory: &Inventory) -> Config {
        let list = inventory.ids().find(|&file| {
            paths::name(inventory.path(file)) == "classes.txt" || inventory.extension(file) == "names"
        });
        let classes = list.map(|file| text::filled_lines(inventory, file)).filter(|names| !names.is_empty());
        Config { classes, ..Config::default() }
    }

    pub fn read(inventory: &Inventory, file: FileId) -> Result<Config, Obstacle> {
        let refused = |error| Refusal::new(RefusalKind::BadConfig, error, [file]);
        let path = inventory.full_path(inventory.path(file));
        // Ultralytics drops the bytes and the characters that YAML cannot take.
        let mut text = text::decode(inventory.contents(file, RefusalKind::BadConfig)?).into_owned();
        text.retain(|letter| letter != '\u{fffd}' && (!letter.is_control() || letter.is_ascii_whitespace()));
        let document = match yaml::document(&text) {
            Ok(Value::None) => Value::Dict(Vec::new()),
            Ok(document @ Value::Dict(_)) => document,
            Ok(_) => {
                let message = format!(
                    "'{path}' is not a valid YAML mapping. Verify YAML with https://ray.run/tools/yaml-formatter"
                );
                return Err(refused(PyError::value(message)).into());
            }
            Err(Fault::Syntax(why)) => {
                return Err(refused(PyError::value(format!("YAML syntax error in '{path}': {why}"))).into());
            }
            Err(Fault::Limit(why)) => {
                return Err(Gap::new(format!("{} was not read: {why}", inventory.path(file)), [file]).into());
            }
        };
        let mut config = Document { document: &document, path: &path }.config().map_err(refused)?;
        if let (Some((points, _)), Some(flips @ [_, ..])) =
            (config.keypoints, field(&document, "flip_idx").map(as_list))
            && flips.len() != points
        {
            let listed = shown(&Value::List(flips.to_vec()), false);
            let message =
                format!("data.yaml flip_idx={listed} length must be equal to kpt_shape[0]={points}");
            config.flip_refusal = Some(refused(PyError::value(message)));
        }
        Ok(Config { file: Some(file), ..config })
    }
}

struct Document<'a> {
    document: &'a Value,
    path: &'a str,
}

impl Document<'_> {
    fn get(&self, key: &str) -> Option<&Value> {
        field(self.document, key).filter(|value| **value != Value::None && as_text(value) != Some("None"))
    }

    fn has(&self, key: &str) -> bool {
        field(self.document, key).is_some()
    }

    fn syntax_error(&self, complaint: &str) -> PyError {
        PyError::new("SyntaxError", format!("{} {complaint}", self.path))
    }

    fn config(&self) -> Result<Config, PyError> {
        self.check_types()?;
        let val = if self.has("val") || !self.has("validation") { "val" } else { "validation" };
        if let Some(key) = ["train", val].into_iter().find(|key| !self.has(key)) {
            return Err(self.syntax_error(&format!("'{key}:' key missing ❌.")));
        }
        let classes = Some(self.classes()?);
        let entry = |(split, key)| {
            let (places, is_list) = match self.get(key) {
                Some(Value::List(items)) => (items.as_slice(), true),
                one => (one.map_or(&[][..], std::slice::from_ref), false),
            };
            let place = |item: &Value| {
                let message =
                    format!("unsupported operand type(s) for /: 'PosixPath' and '{}'", item.type_name());
                as_text(item).map(str::to_owned).ok_or_else(|| PyError::type_error(message))
            };
            Ok(Entry { split, places: places.iter().map(place).collect::<Result<_, _>>()?, is_list })
        };
        Ok(Config {
            classes,
            entries: [("train", "train"), ("val", val), ("test", "test")]
                .into_iter()
                .map(entry)
                .collect::<Result<_, PyError>>()?,
            keypoints: self.keypoints()?,
            base: self.get("path").and_then(as_text).filter(|path| !path.is_empty()).map(str::to_owned),
            downloads: self.get("download").is_some(),
            ..Config::default()
        })
    }

    fn check_types(&self) -> Result<(), PyError> {
        let either = &["str", "list"][..];
        let types = [
            ("path", &["str"][..]),
            ("train", either),
            ("val", either),
            ("test", either),
            ("names", &["list", "dict"]),
            ("kpt_shape", &["list"]),
            ("flip_idx", &["list"]),
        ];
        for (key, types) in types {
            if let Some(found) = self.get(key).map(Value::type_name).filter(|found| !types.contains(found)) {
                return Err(PyError::type_error(format!(
                    "{} '{key}' must be {}, not {found}",
                    self.path,
                    types.join(" or ")
                )));
            }
        }
        Ok(())
    }

    fn classes(&self) -> Result<Vec<String>, PyError> {
        if self.get("names").is_none() && !self.has("nc") {
            return Err(self.syntax_error("key missing ❌."));
        }
        let count = field(self.document, "nc").map(|count| {
            whole_number(count).ok_or_else(|| {
                self.syntax_error(&format!("'nc: {}' must be an integer ❌.", shown(count, false)))
            })
        });
        let count = count.transpose()?;
        let mut names: Vec<(Value, Value)> = match self.get("names") {
            Some(Value::Dict(entries)) => entries.clone(),
            Some(names) => (0..).map(Value::Int).zip(as_list(names).iter().cloned()).collect(),
            None => (0..)
                .map(Value::Int)
                .zip(
                    numbered_classes(count.unwrap_or(0).clamp(0, MOST_CLASSES.into()) as u32)
                        .into_iter()
                        .map(Value::Str),
                )
                .collect(),
        };
        if let Some(count) = count.filter(|count| self.get("names").is_some() && *count != names.len() as i64)
        {
            return Err(
                self.syntax_error(&format!("'names' length {} and 'nc: {count}' must match.", names.len()))
            );
        }
        let numbered = |(key, name): (Value, Value)| {
            let message = format!("invalid literal for int() with base 10: {}", shown(&key, true));
            Ok((whole_number(&key).ok_or_else(|| PyError::value(message))?, shown(&name, false)))
        };
        let names: std::collections::BTreeMap<i64, String> =
            names.drain(..).map(numbered).collect::<Result<_, PyError>>()?;
        let (count, range) = (names.len() as i64, names.keys().next().zip(names.keys().next_back()));
        let complaint = match range {
            None => "'0-class dataset, at least one class name is required in your dataset YAML.'".to_owned(),
            Some((lowest, highest)) if *highest >= count => format!(
                "'{count}-class dataset requires class indices 0-{}, but you have invalid class indices \
                 {lowest}-{highest} defined in your dataset YAML.'",
                count - 1
            ),
            _ if !names.contains_key(&0) => "0".to_owned(),
            _ => return Ok(names.into_values().collect()),
        };
        Err(PyError::new("KeyError", complaint))
    }

    fn keypoints(&self) -> Result<Option<(usize, usize)>, PyError> {
        match field(self.document, "kpt_shape") {
            None => Ok(None),
            Some(Value::List(shape)) => match shape[..] {
                [Value::Int(points @ 1..), Value::Int(numbers @ 2..=3)] => {
                    Ok(Some((points as usize, numbers as usize)))
                }
                _ => Err(PyError::value(
                    "'kpt_shape' in data.yaml missing or incorrect. Should be a list with [number of keypoints, number of \
                     dims (2 for x,y or 3 for x,y,visible)], i.e. 'kpt_shape: [17, 3]'",
                )),
            },
            Some(_) => Err(PyError::type_error("cannot unpack non-iterable NoneType object")),
        }
    }
}

fn whole_number(value: &Value) -> Option<i64> {
    let number = match value {
        Value::Bool(flag) => Some(f64::from(u8::from(*flag))),
        Value::Str(text) => text.trim().parse().ok(),
        other => as_number(other),
    };
    number.filter(|number| number.fract() == 0.0).map(|number| number as i64)
}

/// Python's `str`, or its `repr` if the value is to be `quoted`.
fn shown(value: &Value, quoted: bool) -> String {
    match value {
        Value::Str(text) if quoted => format!("'{text}'"),
        Value::Str(text) => text.clone(),
        Value::Int(number) => number.to_string(),
        Value::Float(number) => format!("{:?}", number.0),
        Value::Bool(flag) => if *flag { "True" } else { "False" }.to_owned(),
        Value::List(items) => {
            format!("[{}]", items.iter().map(|item| shown(item, true)).collect::<Vec<_>>().join(", "))
        }
        Value::Dict(entries) => {
            let entries =
                entries.iter().map(|(key, item)| format!("{}: {}", shown(key, true), shown(item, true)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
        _ => "None".to_owned(),
    }
}
