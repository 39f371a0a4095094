//! The file that `batchlens scan` saves: every file's facts, and the tables and labels beside them.
//!
//! It is `MAGIC`, the format's version (u32), the body's length and XXH3 (u64 each), all little-endian,
//! and then the body in postcard: a `Header`, and a `Record` for each file, in the listing's order.

use crate::dataset::{FileId, Inventory};
use crate::scan::{EarlierFacts, FileFacts};
use crate::sorting::OrderBy;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use xxhash_rust::xxh3::xxh3_64;

pub const MAGIC: &[u8; 16] = b"batchlens facts\n";
/// Raise it whenever `FileFacts` changes in shape or meaning, and migrate the earlier versions: they must still open.
pub const FACTS_VERSION: u32 = 3;
const FIRST_VERSION: u32 = 1;
const PREAMBLE_BYTES: usize = MAGIC.len() + 4 + 8 + 8;

/// One part of a scan that was split between machines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
    /// A hash of the whole listing, which every shard must have seen alike.
    pub listing: u64,
}

/// Where a scan was made, and when each of its files had last been changed.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The absolute path of the folder or archive; empty in a browser.
    pub location: String,
    pub shard: Option<Shard>,
    /// By `FileId`, a number that changes when the file does. NaN for a file that must be read again.
    pub modified: Vec<f64>,
}

/// What was learnt from reading one file.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reading<'a> {
    pub modified: f64,
    pub facts: Cow<'a, FileFacts>,
    #[serde(borrow)]
    pub sidecar: Option<&'a [u8]>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    root: String,
    location: String,
    shard: Option<Shard>,
    empty_folders: Vec<String>,
    unseen: Vec<String>,
    files: u32,
}

/// A path, and its reading once it has been scanned.
type Record<'a> = (&'a str, Option<Reading<'a>>);
/// The same in versions 1 and 2.
type EarlierRecord<'a> = (&'a str, Option<(f64, EarlierFacts, Option<&'a [u8]>)>);

impl<'a> Reading<'a> {
    pub fn of(file: FileId, inventory: &'a Inventory, origin: &Origin) -> Option<Self> {
        let facts = Cow::Borrowed(inventory.facts(file)?);
        let modified = origin.modified.get(file as usize).copied().unwrap_or(f64::NAN);
        Some(Reading { modified, facts, sidecar: inventory.sidecar(file) })
    }

    pub fn store(self, file: FileId, inventory: &mut Inventory, origin: &mut Origin) {
        origin.modified[file as usize] = self.modified;
        inventory.set_facts(file, self.facts.into_owned());
        match self.sidecar {
            Some(bytes) => inventory.set_sidecar(file, bytes.into()),
            None => inventory.forget_sidecar(file),
        }
    }
}

/// Appends `value` to `bytes` in postcard.
pub fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::to_io(value, bytes).expect("facts always serialise into memory");
}

pub fn encode(inventory: &Inventory, origin: &Origin) -> Vec<u8> {
    let header = Header {
        root: inventory.root.clone(),
        location: origin.location.clone(),
        shard: origin.shard,
        empty_folders: inventory.empty_folders.clone(),
        unseen: inventory.unseen.clone(),
        files: inventory.ids().end,
    };
    let mut bytes = vec![0; PREAMBLE_BYTES];
    append(&header, &mut bytes);
    let mut files: Vec<FileId> = inventory.ids().collect();
    files.order_by(|&file| inventory.listing_position(file));
    for file in files {
        let record: Record = (inventory.path(file), Reading::of(file, inventory, origin));
        append(&record, &mut bytes);
    }
    let (preamble, body) = bytes.split_at_mut(PREAMBLE_BYTES);
    let (length, hash) = ((body.len() as u64).to_le_bytes(), xxh3_64(body).to_le_bytes());
    preamble.copy_from_slice(&[MAGIC.as_slice(), &FACTS_VERSION.to_le_bytes(), &length, &hash].concat());
    bytes
}

/// The inventory in one file.
pub fn inventory(bytes: &[u8]) -> Result<Inventory, String> {
    let part = Part::open("the snapshot", bytes)?;
    combine(&[part]).map(|(inventory, _)| inventory)
}

/// Joins named files into one scan: either a single whole scan, or every shard of one exactly once.
pub fn merge(files: &[(&str, &[u8])]) -> Result<(Inventory, Origin), String> {
    let mut parts =
        files.iter().map(|(name, bytes)| Part::open(name, bytes)).collect::<Result<Vec<_>, _>>()?;
    parts.order_by(|part| part.header.shard.map(|shard| shard.index));
    check_shards(&parts)?;
    combine(&parts)
}

struct Part<'a> {
    name: &'a str,
    version: u32,
    header: Header,
    records: &'a [u8],
}

impl<'a> Part<'a> {
    fn open(name: &'a str, bytes: &'a [u8]) -> Result<Self, String> {
        let (version, body) = checked_body(bytes).map_err(|problem| format!("{name} {problem}"))?;
        let (header, records) = postcard::take_from_bytes(body).map_err(|_| damaged(name))?;
        Ok(Part { name, version, header, records })
    }

    fn for_each_record(&self, mut visit: impl FnMut(Record<'a>)) -> Result<(), String> {
        let mut rest = self.records;
        for _ in 0..self.header.files {
            let record;
            (record, rest) = self.take_record(rest).map_err(|_| damaged(self.name))?;
            visit(record);
        }
        Ok(())
    }

    /// A file of which an earlier version knew too little is marked to be read again.
    fn take_record(&self, bytes: &'a [u8]) -> postcard::Result<(Record<'a>, &'a [u8])> {
        if self.version == FACTS_VERSION {
            return postcard::take_from_bytes(bytes);
        }
        let ((path, reading), rest): (EarlierRecord, _) = postcard::take_from_bytes(bytes)?;
        let reading = reading.map(|(modified, facts, sidecar)| {
            let mut facts = FileFacts::from(facts);
            let is_doubted = self.version == FIRST_VERSION && facts.doubt_version_1();
            let modified = if is_doubted || facts.stats.is_some() { f64::NAN } else { modified };
            Reading { modified, facts: Cow::Owned(facts), sidecar }
        });
        Ok(((path, reading), rest))
    }
}

fn damaged(name: &str) -> String {
    format!("{name} is damaged. Scan again.")
}

fn checked_body(bytes: &[u8]) -> Result<(u32, &[u8]), String> {
    let cut = || "is cut short. Copy it again, or scan again.".to_owned();
    let Some(rest) = bytes.strip_prefix(MAGIC) else {
        return Err(if MAGIC.starts_with(bytes) {
            cut()
        } else {
            "is not a file saved by `batchlens scan`.".into()
        });
    };
    let (version, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let version = u32::from_le_bytes(*version);
    if !(FIRST_VERSION..=FACTS_VERSION).contains(&version) {
        let (age, cure) = if version > FACTS_VERSION {
            ("a newer", "Update batchlens")
        } else {
            ("an older", "Scan again")
        };
        return Err(format!(
            "was saved by {age} batchlens (format {version}; this one reads {FACTS_VERSION}). {cure}."
        ));
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let (hash, body) = rest.split_first_chunk().ok_or_else(cut)?;
    if (body.len() as u64) < u64::from_le_bytes(*length) {
        return Err(cut());
    }
    if xxh3_64(body) != u64::from_le_bytes(*hash) {
        return Err("is damaged: its checksum does not match. Copy it again, or scan again.".into());
    }
    Ok((version, body))
}

/// `parts` are in shard order, whole scans first.
fn check_shards(parts: &[Part]) -> Result<(), String> {
    let first = parts.first().ok_or("No facts file was given.")?;
    let Some(expected) = first.header.shard else {
        return match parts.get(1) {
            Some(other) => {
                Err(format!("{} is a whole scan, so it cannot be merged with {}.", first.name, other.name))
            }
            None => Ok(()),
        };
    };
    let shards: Vec<_> = parts.iter().filter_map(|part| Some((part.name, part.header.shard?))).collect();
    for (name, shard) in &shards {
        if shard.count != expected.count {
            return Err(format!(
                "{} is one of {} shards, but {name} is one of {}.",
                first.name, expected.count, shard.count
            ));
        }
        if shard.listing != expected.listing {
            return Err(format!(
                "{} and {name} were scanned from different sets of files. Scan every shard of one unchanged folder.",
                first.name
            ));
        }
    }
    if let Some([(one, shard), (other, _)]) =
        shards.windows(2).find(|pair| pair[0].1.index == pair[1].1.index)
    {
        return Err(format!("Shard {}/{} is repeated: {one} and {other}.", shard.index, shard.count));
    }
    let is_missing = |index: &u32| shards.binary_search_by_key(index, |(_, shard)| shard.index).is_err();
    let named: Vec<_> = (0..expected.count)
        .filter(is_missing)
        .take(10)
        .map(|index| format!("{index}/{}", expected.count))
        .collect();
    match (expected.count as usize).saturating_sub(shards.len()) {
        0 => Ok(()),
        1 => Err(format!("Shard {} is missing.", named.concat())),
        missing if missing == named.len() => Err(format!("Shards {} are missing.", named.join(", "))),
        missing => Err(format!("{missing} shards are missing, starting with {}.", named.join(", "))),
    }
}

fn combine(parts: &[Part]) -> Result<(Inventory, Origin), String> {
    let mut paths = Vec::new();
    for part in parts {
        part.for_each_record(|(path, _)| paths.push(path.to_owned()))?;
    }
    let first = &parts[0].header;
    let mut inventory = Inventory::new(&first.root, paths);
    inventory.location.clone_from(&first.location);
    let modified = vec![f64::NAN; inventory.ids().len()];
    let mut origin = Origin { location: first.location.clone(), shard: None, modified };
    let mut position = 0;
    for part in parts {
        part.for_each_record(|(path, reading)| {
            if let (Some(file), Some(reading)) = (inventory.find_near(path, position), reading) {
                reading.store(file, &mut inventory, &mut origin);
            }
            position += 1;
        })?;
    }
    inventory.empty_folders = sorted_set(parts.iter().flat_map(|part| &part.header.empty_folders));
    inventory.unseen = sorted_set(parts.iter().flat_map(|part| &part.header.unseen));
    Ok((inventory, origin))
}

/// An order that does not depend on how the scan was split.
pub fn sorted_set<'a>(items: impl IntoIterator<Item = &'a String>) -> Vec<String> {
    items.into_iter().collect::<std::collections::BTreeSet<_>>().into_iter().cloned().collect()
}
