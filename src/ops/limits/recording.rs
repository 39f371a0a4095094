//! Reads what `oracle/record_limits.py` found. A library's file is indexed when it is first needed.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::RawValue;
use std::sync::OnceLock;

const FILES: [(&str, &str); 9] = [
    ("PIL", include_str!("recorded/PIL.json")),
    ("albumentations", include_str!("recorded/albumentations.json")),
    ("cv2", include_str!("recorded/cv2.json")),
    ("init", include_str!("recorded/init.json")),
    ("nn", include_str!("recorded/nn.json")),
    ("numpy", include_str!("recorded/numpy.json")),
    ("skimage", include_str!("recorded/skimage.json")),
    ("torch", include_str!("recorded/torch.json")),
    ("torchvision", include_str!("recorded/torchvision.json")),
];

/// One part of a file, which is parsed when it is first needed.
#[derive(Deserialize)]
#[serde(from = "&'a RawValue", bound(deserialize = "'de: 'a"))]
struct Part<'a, T>(&'a RawValue, OnceLock<Option<T>>);

impl<'a, T> From<&'a RawValue> for Part<'a, T> {
    fn from(text: &'a RawValue) -> Self {
        Part(text, OnceLock::new())
    }
}

impl<'a, T: Deserialize<'a>> Part<'a, T> {
    fn get(&self) -> Option<&T> {
        self.1.get_or_init(|| serde_json::from_str(self.0.get()).ok()).as_ref()
    }
}

#[derive(Deserialize)]
pub struct Recording<'a> {
    #[serde(borrow)]
    operations: FxHashMap<&'a str, Part<'a, Operation>>,
    settings: Vec<Part<'a, Json>>,
    refusals: Vec<Part<'a, Refusal>>,
}

#[derive(Deserialize)]
pub struct Operation {
    /// Each name, with the number of its setting. One that takes arrays or objects has none.
    pub parameters: Vec<(String, Option<usize>)>,
    /// How many of them may be given by position.
    pub positional: usize,
    /// The places of those for which None is no way to leave them out.
    pub needed: Vec<usize>,
    /// The places of those that take a tensor, and no list.
    pub tensors: Vec<usize>,
    /// Refusals by the place and dtype of each array, as in `0:float32 1:int64`.
    #[serde(default)]
    pub dtypes: FxHashMap<String, usize>,
}

#[derive(Deserialize)]
pub struct Refusal {
    pub kind: String,
    /// With gaps such as `{value}`.
    pub message: String,
    /// A transform's constructor raises it, and not its call.
    pub is_early: bool,
}

impl Recording<'static> {
    pub fn of(operation: &str) -> Option<&'static Self> {
        static INDEXED: [OnceLock<Option<Recording>>; FILES.len()] = [const { OnceLock::new() }; FILES.len()];
        let library = operation.split('.').next()?;
        let at = FILES.iter().position(|file| file.0 == library)?;
        INDEXED[at].get_or_init(|| serde_json::from_str(FILES[at].1).ok()).as_ref()
    }

    pub fn operation(&self, name: &str) -> Option<&Operation> {
        self.operations.get(name)?.get()
    }

    pub fn setting(&self, number: usize) -> Option<&Json> {
        self.settings.get(number)?.get()
    }

    pub fn refusal(&self, number: usize) -> Option<&Refusal> {
        self.refusals.get(number)?.get()
    }
}
