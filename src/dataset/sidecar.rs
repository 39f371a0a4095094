//! What the scan keeps of tables, labels and annotations for the layouts to read.
//!
//! Of a large one it keeps only the head, until a layout asks for the rest: most large tables are logs.

use super::archive::stored_name;
use super::layouts::{coco, labelme};
use super::{FileId, Gap, Inventory, Obstacle, Refusal, RefusalKind, paths};
use crate::loaders::{LoadOptions, pil};
use crate::scan::{Content, OtherKind};
use crate::value::Stop;
use std::borrow::Cow;
use std::io::Read;

const MIB: u64 = 1 << 20;
const KEPT_WHOLE: u64 = MIB;
const HEAD_BYTES: usize = 64 << 10;
const ARRAY_HEAD_BYTES: usize = 256;
/// All the tables of one dataset together.
pub const MOST_TABLE_BYTES: u64 = 512 * MIB;
/// One COCO file, which is streamed.
pub const MOST_COCO_BYTES: u64 = 1024 * MIB;

/// These start a sidecar that is not the file's own bytes. They are part of the facts file's format.
const HEAD_MARK: &[u8] = b"\0head 1\n";
const COCO_MARK: &[u8] = b"\0coco 1\n";

const EXTENSIONS: [&str; 21] = [
    "names",
    "csv",
    "tsv",
    "jsonl",
    "ndjson",
    "json",
    "txt",
    "parquet",
    "yaml",
    "yml",
    "xml",
    "caption",
    "cls",
    "cls2",
    "index",
    "inx",
    "id",
    "jsn",
    "text",
    "transcript",
    "npy",
];

pub enum Kept<'a> {
    Whole(&'a [u8]),
    Head(&'a [u8]),
    /// A serialised `coco::Document`.
    Coco(&'a [u8]),
}

pub fn is_sidecar(path: &str) -> bool {
    // WebDataset reads the hidden folders of a shard too.
    paths::has_extension(stored_name(path), &EXTENSIONS)
        && (!paths::is_clutter(paths::parent(path)) || path.contains(".tar"))
}

/// How many bytes of a sidecar the scan reads, if not all.
pub fn head_length(path: &str, size: u64) -> Option<usize> {
    // A Parquet file reaches the scan as its rows, which its reader has limited already.
    (size > KEPT_WHOLE && is_sidecar(path) && !paths::has_extension(path, &["parquet"])).then_some(HEAD_BYTES)
}

/// What to keep of a file of `size` bytes, of which these were read.
pub fn keep<'a>(path: &str, bytes: &'a [u8], size: u64) -> Option<Cow<'a, [u8]>> {
    let head = |length: usize| [HEAD_MARK, &bytes[..length.min(bytes.len())]].concat().into();
    is_sidecar(path).then(|| match paths::extension(stored_name(path)).to_ascii_lowercase().as_str() {
        "npy" => head(ARRAY_HEAD_BYTES),
        _ if size > bytes.len() as u64 => head(HEAD_BYTES),
        "json" => labelme::without_picture(bytes),
        _ => bytes.into(),
    })
}

/// What to keep of a large COCO file.
pub fn digest_coco(source: &mut dyn Read) -> Vec<u8> {
    postcard::to_extend(&coco::Document::read(source), COCO_MARK.to_vec()).expect("it serialises into memory")
}

impl Inventory {
    pub fn kept(&self, file: FileId) -> Option<Kept<'_>> {
        let bytes = self.sidecar(file)?;
        let marked = bytes.strip_prefix(HEAD_MARK).map(Kept::Head);
        marked.or(bytes.strip_prefix(COCO_MARK).map(Kept::Coco)).or(Some(Kept::Whole(bytes)))
    }

    /// A sidecar's own bytes, if all of them are at hand.
    pub fn whole(&self, file: FileId) -> Option<&[u8]> {
        if let Some(Kept::Whole(bytes)) = self.kept(file) { Some(bytes) } else { None }
    }

    /// As much of a sidecar's start as is at hand, which may be all or nothing.
    pub fn head(&self, file: FileId) -> &[u8] {
        match self.kept(file) {
            Some(Kept::Whole(bytes) | Kept::Head(bytes)) => bytes,
            _ => &[],
        }
    }

    /// A sidecar's bytes. If the system withholds them, the loader is refused with this kind.
    pub fn contents(&self, file: FileId, kind: RefusalKind) -> Result<&[u8], Obstacle> {
        let path = self.path(file);
        let why = match (self.kept(file), self.facts(file)) {
            (Some(Kept::Whole(bytes)), _) => return Ok(bytes),
            (Some(_), facts) => format!(
                "it has {} MiB, and the limit is {} MiB for a COCO file and {} MiB for all tables together",
                facts.map_or(0, |facts| facts.bytes / MIB),
                MOST_COCO_BYTES / MIB,
                MOST_TABLE_BYTES / MIB
            ),
            (None, None) => "it is not scanned yet".to_owned(),
            (None, Some(facts)) => {
                match (&facts.signature.content, pil::open(&facts.signature, LoadOptions::default())) {
                    (Content::Unreadable(_), Err(Stop::Raises(error))) => {
                        return Err(Refusal::new(kind, error.for_path(&self.full_path(path)), [file]).into());
                    }
                    (Content::Unreadable(_) | Content::NotChecked(_), _) => {
                        format!("it is {}", facts.signature.problem().unwrap_or_default())
                    }
                    _ => "the saved facts do not hold it, so scan again".to_owned(),
                }
            }
        };
        Err(Gap::new(format!("{path} was not read: {why}"), [file]).into())
    }

    /// What stands under a sidecar's name in place of any contents, as it follows "the file is".
    pub fn placeholder(&self, file: FileId) -> Option<String> {
        let signature = &self.facts(file)?.signature;
        let is_placeholder = match &signature.content {
            Content::Other(other) => {
                matches!(
                    other.kind,
                    OtherKind::Empty | OtherKind::LfsPointer | OtherKind::Html | OtherKind::Zeros
                )
            }
            Content::Picture(_) => false,
            Content::Unreadable(_) | Content::NotChecked(_) => true,
        };
        is_placeholder.then(|| signature.problem()).flatten()
    }
}
