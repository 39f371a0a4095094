//! The `meta` box of AVIF and HEIC, which lists a file's items. `codecs/avif` compiles this too.

use super::boxes::{MediaBox, boxes, find};
use super::bytes::{Cursor, slice};

/// The version and flags that begin many boxes.
pub const VERSION_BYTES: usize = 4;
/// The fixed fields of a sample description and its first entry, before that entry's boxes.
pub const SAMPLE_ENTRY_BYTES: usize = 8 + 8 + 78;
/// The method of an extent that counts from the start of the file.
pub const IN_FILE: u64 = 0;

/// A run of bytes that belongs to an item.
pub struct Extent {
    pub item: u64,
    pub method: u64,
    pub start: u64,
    pub length: u64,
}

impl Extent {
    pub fn bytes<'a>(&self, of: &'a [u8]) -> Option<&'a [u8]> {
        slice(of, self.start.try_into().ok()?, self.length.try_into().ok()?)
    }
}

/// An item's properties: the place of each in `ipco`, from one, and whether it is essential.
pub type Associations = (u64, Vec<(usize, bool)>);

#[derive(Clone, Copy)]
pub struct Meta<'a>(pub &'a [u8]);

impl<'a> Meta<'a> {
    pub fn of(file: &'a [u8]) -> Option<Self> {
        find(file, &[b"meta"])?.get(VERSION_BYTES..).map(Meta)
    }

    /// A box's version, and what follows its flags.
    pub fn versioned(self, name: &[u8; 4]) -> Option<(u8, Cursor<'a>)> {
        let body = find(self.0, &[name])?;
        Some((*body.first()?, Cursor(body.get(VERSION_BYTES..)?)))
    }

    pub fn primary(self) -> Option<u64> {
        let (version, mut input) = self.versioned(b"pitm")?;
        input.number(if version == 0 { 2 } else { 4 })
    }

    /// Each item, with its type.
    pub fn items(self) -> impl Iterator<Item = (u64, [u8; 4])> {
        let (version, mut entries) = self.versioned(b"iinf").unwrap_or((0, Cursor(&[])));
        entries.take(if version == 0 { 2 } else { 4 });
        boxes(entries.0).filter_map(|entry| {
            let mut input = Cursor(entry.body);
            let [version, ..] = input.array::<VERSION_BYTES>()?;
            let (item, _protection) = (input.number(if version == 3 { 4 } else { 2 })?, input.number(2)?);
            Some((item, input.array()?))
        })
    }

    /// Each item that has references of this kind, with each item that it refers to.
    pub fn references(self, kind: &[u8; 4]) -> impl Iterator<Item = (u64, u64)> {
        let (version, input) = self.versioned(b"iref").unwrap_or((0, Cursor(&[])));
        let id_size = if version == 0 { 2 } else { 4 };
        boxes(input.0).filter(move |found| found.name == *kind).flat_map(move |found| {
            let mut input = Cursor(found.body);
            let (from, _count) = (input.number(id_size), input.number(2));
            std::iter::from_fn(move || from.zip(input.number(id_size)))
        })
    }

    /// An entry is `None` where the box ends early.
    pub fn associations(self) -> Option<impl Iterator<Item = Option<Associations>>> {
        let mut input = Cursor(find(self.0, &[b"iprp", b"ipma"])?);
        let [version, _, _, flags] = input.array()?;
        let (index_size, essential) = if flags & 1 == 0 { (1, 0x80) } else { (2, 0x8000) };
        Some((0..input.number(4)?).map(move |_| {
            let (item, count) = (input.number(if version == 0 { 2 } else { 4 })?, usize::from(input.byte()?));
            let mut indices = Cursor(input.take(count * index_size)?);
            let indices = std::iter::from_fn(|| indices.number(index_size));
            Some((item, indices.map(|index| ((index & !essential) as usize, index >= essential)).collect()))
        }))
    }

    pub fn properties(self, item: u64) -> Option<Vec<MediaBox<'a>>> {
        let all: Vec<MediaBox> = boxes(find(self.0, &[b"iprp", b"ipco"])?).collect();
        let (_, places) = self.associations()?.map_while(|entry| entry).find(|(id, _)| *id == item)?;
        Some(places.iter().filter_map(|(place, _)| all.get(place.checked_sub(1)?).copied()).collect())
    }

    pub fn extents(self) -> Option<Vec<Extent>> {
        let (version, mut input) = self.versioned(b"iloc")?;
        let [first, second] = input.array()?.map(usize::from);
        let (offset_size, length_size, base_size) = (first >> 4, first & 15, second >> 4);
        let index_size = if version == 0 { 0 } else { second & 15 };
        let id_size = if version < 2 { 2 } else { 4 };
        let mut extents = Vec::new();
        for _ in 0..input.number(id_size).filter(|_| length_size > 0)? {
            let item = input.number(id_size)?;
            let (method, _reference) = (input.number(if version == 0 { 0 } else { 2 })?, input.number(2)?);
            let base = input.number(base_size)?;
            for _ in 0..input.number(2)? {
                input.take(index_size)?;
                let (start, length) =
                    (base.saturating_add(input.number(offset_size)?), input.number(length_size)?);
                extents.push(Extent { item, method, start, length });
            }
        }
        Some(extents)
    }
}
