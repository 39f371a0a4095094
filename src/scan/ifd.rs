//! The tagged directories of TIFF, which EXIF and MPO use too.

use super::bytes::{slice, up_to};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    pub big_endian: bool,
    /// BigTIFF, whose offsets and counts have eight bytes.
    pub big: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub tag: u16,
    pub kind: u16,
    /// `None` when it lies beyond the end of the file.
    pub data: Option<&'a [u8]>,
    /// The length of its data, unless that fits in the entry itself.
    outside: u64,
    big_endian: bool,
}

pub(super) struct Directory<'a> {
    pub entries: Vec<Entry<'a>>,
    /// Whether the file ends among the entries.
    pub cut: bool,
    pub next: Option<u64>,
}

fn unsigned(bytes: &[u8], big_endian: bool) -> u64 {
    let append = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
    if big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
}

/// The size of one value of a field type; zero for a type that TIFF does not define.
fn value_size(kind: u16) -> usize {
    match kind {
        1 | 2 | 6 | 7 => 1,
        3 | 8 => 2,
        4 | 9 | 11 | 13 => 4,
        5 | 10 | 12 | 16..=18 => 8,
        _ => 0,
    }
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Option<Self> {
        let (big_endian, big) = match bytes.first_chunk()? {
            b"II*\0" => (false, false),
            b"MM\0*" => (true, false),
            b"II+\0" => (false, true),
            b"MM\0+" => (true, true),
            _ => return None,
        };
        Some(Reader { bytes, big_endian, big })
    }

    fn offset_size(&self) -> usize {
        if self.big { 8 } else { 4 }
    }

    fn number(&self, at: usize, size: usize) -> Option<u64> {
        slice(self.bytes, at, size).map(|bytes| unsigned(bytes, self.big_endian))
    }

    pub fn first_offset(&self) -> Option<u64> {
        self.number(self.offset_size(), self.offset_size())
    }

    pub fn first_directory(&self) -> Option<Directory<'a>> {
        self.directory(self.first_offset()?)
    }

    /// How many entries the directory at `offset` says that it has.
    pub fn entry_count(&self, offset: u64) -> Option<u64> {
        self.number(usize::try_from(offset).ok()?, if self.big { 8 } else { 2 })
    }

    pub fn directory(&self, offset: u64) -> Option<Directory<'a>> {
        let count = self.entry_count(offset)?.min(u16::MAX.into()) as usize;
        let offset = offset as usize;
        let (count_size, entry_size) = if self.big { (8, 20) } else { (2, 12) };
        let table = up_to(self.bytes, offset + count_size, count * entry_size);
        let entries = table.chunks_exact(entry_size).map(|entry| self.entry(entry)).collect();
        let next = self.number(offset + count_size + count * entry_size, self.offset_size());
        Some(Directory { entries, cut: table.len() < count * entry_size, next })
    }

    fn entry(&self, entry: &'a [u8]) -> Entry<'a> {
        let read = |bytes| unsigned(bytes, self.big_endian);
        let (count, inline) = entry[4..].split_at(self.offset_size());
        let kind = read(&entry[2..4]) as u16;
        let length = read(count).saturating_mul(value_size(kind) as u64);
        let outside = if length > inline.len() as u64 { length } else { 0 };
        let data = usize::try_from(length).ok().and_then(|length| {
            inline.get(..length).or_else(|| slice(self.bytes, usize::try_from(read(inline)).ok()?, length))
        });
        Entry { tag: read(&entry[..2]) as u16, kind, data, outside, big_endian: self.big_endian }
    }
}

impl<'a> Entry<'a> {
    /// The values of an integer field.
    pub fn numbers(self) -> impl Iterator<Item = u64> + 'a {
        let is_integer = matches!(self.kind, 1 | 3 | 4 | 6 | 8 | 9 | 13 | 16..=18);
        let data = self.data.filter(|_| is_integer).unwrap_or_default();
        data.chunks_exact(value_size(self.kind).max(1)).map(move |value| unsigned(value, self.big_endian))
    }
}

impl<'a> Directory<'a> {
    /// What Pillow keeps of it. Entries that are empty, or claim more than the file's length between
    /// them, are passed over; the first other one whose data is missing ends the directory.
    pub fn until_first_gap(&self, file_length: usize) -> Self {
        let mut claimed = 0_u64;
        let plausible = self.entries.iter().copied().filter(|entry| {
            claimed = claimed.saturating_add(entry.outside);
            entry.data != Some(&[]) && (entry.outside == 0 || claimed <= file_length as u64)
        });
        Directory {
            entries: plausible.take_while(|entry| entry.data.is_some()).collect(),
            cut: false,
            next: None,
        }
    }

    pub fn get(&self, tag: u16) -> Option<Entry<'a>> {
        self.entries.iter().find(|entry| entry.tag == tag).copied()
    }

    pub fn number(&self, tag: u16) -> Option<u64> {
        self.get(tag)?.numbers().next()
    }
}
