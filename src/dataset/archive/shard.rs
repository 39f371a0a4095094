//! WebDataset shards: which tars are shards, and what its loader meets in one.

use crate::dataset::{Inventory, paths};
use crate::scan::Content;
use rustc_hash::FxHashMap;

/// Stands between a member's name and its count, when a shard stores that name again.
const REPEAT: char = '\u{1}';

/// The name under which a shard stores a listed member: its path without the mark of a repeat.
pub fn stored_name(path: &str) -> &str {
    path.rsplit_once(REPEAT).filter(|(_, count)| count.parse::<u32>().is_ok()).map_or(path, |(name, _)| name)
}

/// The path of the `count`th member that has this name.
pub(super) fn listed_name(name: &str, count: u32) -> String {
    if count == 1 { name.to_owned() } else { format!("{name}{REPEAT}{count}") }
}

/// What Python's `tarfile`, reading a stream, meets in a tar that we could not read to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TarFault {
    Empty,
    /// The first header, or the one after a long name, is cut.
    TruncatedHeader,
    /// Such a header is no header.
    InvalidHeader,
    CutInMember,
    /// It stops without a word, so whatever followed is lost.
    EndsEarly,
    /// We do not know.
    Unread,
}

impl TarFault {
    const ALL: [TarFault; 6] = [
        TarFault::Empty,
        TarFault::TruncatedHeader,
        TarFault::InvalidHeader,
        TarFault::CutInMember,
        TarFault::EndsEarly,
        TarFault::Unread,
    ];

    /// The fault of an archive whose own path was kept in the listing. Any other code there is the system's.
    pub fn of(inventory: &Inventory, shard: &str) -> Option<TarFault> {
        let Content::Unreadable(code) = &inventory.facts(inventory.find(shard)?)?.signature.content else {
            return None;
        };
        TarFault::ALL.into_iter().find(|fault| fault.code() == code)
    }

    /// As a file's facts hold it, in place of a code of the system's.
    pub fn code(self) -> &'static str {
        match self {
            TarFault::Empty => "ARCHIVE_EMPTY",
            TarFault::TruncatedHeader => "ARCHIVE_CUT_HEADER",
            TarFault::InvalidHeader => "ARCHIVE_BAD_HEADER",
            TarFault::CutInMember => "ARCHIVE_CUT",
            TarFault::EndsEarly => "ARCHIVE_ENDS_EARLY",
            TarFault::Unread => "ARCHIVE_UNREAD",
        }
    }

    /// The text of the `tarfile.ReadError` that it raises, if it is known to.
    pub fn read_error(self) -> Option<&'static str> {
        match self {
            TarFault::Empty => Some("empty file"),
            TarFault::TruncatedHeader => Some("truncated header"),
            TarFault::InvalidHeader => Some("invalid header"),
            TarFault::CutInMember => Some("unexpected end of data"),
            TarFault::EndsEarly | TarFault::Unread => None,
        }
    }
}

/// Whether a tar with these files is meant to be streamed, and not unpacked.
///
/// A shard keeps a sample's fields under one key, and is one of a numbered series. Class folders do
/// neither, however the tars that hold them are named.
pub(super) fn is_shard(name: &str, files: &[&str], is_alone: bool) -> bool {
    #[derive(Default)]
    struct Fields {
        count: usize,
        has_picture: bool,
        has_class: bool,
    }
    let mut keys: FxHashMap<&str, Fields> = FxHashMap::default();
    for file in files.iter().filter(|file| !paths::is_clutter(file)) {
        let ending = paths::name(file).find('.').map_or(0, |dot| paths::name(file).len() - dot);
        let fields = keys.entry(&file[..file.len() - ending]).or_default();
        fields.count += 1;
        fields.has_picture |= paths::has_image_extension(file);
        fields.has_class |= paths::has_extension(file, &["cls"]);
    }
    let pictured = || keys.iter().filter(|(_, fields)| fields.has_picture);
    let for_most = |holds: fn(&Fields) -> bool| {
        2 * pictured().filter(|(_, fields)| holds(fields)).count() > pictured().count()
    };
    let is_grouped = for_most(|fields| fields.count > 1);
    let is_flat = pictured().all(|(key, _)| !key.contains('/'));
    // Alone, a number may be a year or a version; the first of a series starts with a zero.
    let is_number = |word: &str| word.parse::<u64>().is_ok() && (!is_alone || word.starts_with('0'));
    let is_numbered = paths::name(name).split(['-', '_', '.']).any(is_number);
    keys.values().any(|fields| fields.has_class && (fields.has_picture || is_numbered))
        || (is_numbered && (is_grouped || is_flat))
        || (!is_alone && is_grouped && is_flat)
}
