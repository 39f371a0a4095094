//! Tar headers: ustar, with GNU's and PAX's long names and large sizes.

use super::listing::{CUT, Entries, Entry, Fault, MemberPlace, OVER_INFLATING};
use super::{Store, TarFault};
use crate::value::names::decode;

pub const BLOCK: usize = 512;
const MOST_METADATA: u64 = 1 << 20;
/// Sizes travel as JavaScript numbers.
const MOST_BYTES: u64 = 1 << 50;
const CUT_SHORT: &str = "it is cut short";
const DAMAGED: &str = "a header in it is damaged";

pub fn is_header(block: &[u8]) -> bool {
    const CHECKSUM: std::ops::Range<usize> = 148..156;
    let counted = |(at, byte): (usize, &u8)| u64::from(if CHECKSUM.contains(&at) { b' ' } else { *byte });
    block.len() == BLOCK && number(&block[CHECKSUM]) == Some(block.iter().enumerate().map(counted).sum())
}

/// A tar of no files is one record of zeros. A longer run of them is a download that never arrived.
pub fn is_empty(start: &[u8], size: u64) -> bool {
    is_end_mark(start) && size <= 20 * BLOCK as u64
}

fn is_end_mark(block: &[u8]) -> bool {
    block.len() == BLOCK && block.iter().all(|byte| *byte == 0)
}

/// For a first block that is no header.
pub fn fault_of_start(block: &[u8]) -> TarFault {
    match block.len() {
        0 => TarFault::Empty,
        BLOCK if is_end_mark(block) => TarFault::EndsEarly,
        BLOCK => TarFault::InvalidHeader,
        _ => TarFault::TruncatedHeader,
    }
}

/// `place` says how the bytes at an offset in `store` are reached again.
pub fn list(store: &mut dyn Store, place: fn(u64) -> MemberPlace) -> Entries {
    let mut entries = Entries::default();
    entries.is_tar = true;
    entries.fault = walk(store, place, &mut entries).err();
    entries
}

/// What earlier headers say about the next member.
#[derive(Default)]
struct Overrides {
    name: Option<Vec<u8>>,
    target: Option<Vec<u8>>,
    size: Option<u64>,
    sparse: bool,
    /// Whether any header has spoken of it.
    is_announced: bool,
}

fn walk(store: &mut dyn Store, place: fn(u64) -> MemberPlace, entries: &mut Entries) -> Result<(), Fault> {
    let mut offset = 0;
    let mut next = Overrides::default();
    loop {
        let header = store.read(offset, BLOCK)?;
        if is_end_mark(&header) && !next.is_announced {
            return check_end(store, offset);
        }
        if !is_header(&header) {
            let (kind, why) = match (offset, header.len(), next.is_announced) {
                (0, ..) => (fault_of_start(&header), "it holds no tar archive"),
                (_, BLOCK, true) => (TarFault::InvalidHeader, DAMAGED),
                (_, BLOCK, false) => (TarFault::EndsEarly, DAMAGED),
                (.., true) => (TarFault::TruncatedHeader, CUT_SHORT),
                _ if store.read(offset - 1, 1)?.is_empty() => (TarFault::CutInMember, CUT_SHORT),
                _ => (TarFault::EndsEarly, CUT_SHORT),
            };
            return Err(Fault { kind, why: why.into() });
        }
        let (kind, start) = (header[156], offset + BLOCK as u64);
        let is_metadata = matches!(kind, b'L' | b'K' | b'x' | b'g');
        let size = next.size.filter(|_| !is_metadata).or(number(&header[124..136]));
        let most = if is_metadata { MOST_METADATA } else { MOST_BYTES };
        let size = size.filter(|size| *size <= most).ok_or_else(|| DAMAGED.to_owned())?;
        let has_data = !(b'1'..=b'6').contains(&kind);
        offset = start + if has_data { size.next_multiple_of(BLOCK as u64) } else { 0 };
        if is_metadata {
            next.learn(kind, &store.read(start, size as usize)?);
            continue;
        }

        let Overrides { name, target, sparse, .. } = std::mem::take(&mut next);
        let name = decode(&name.unwrap_or_else(|| short_name(&header)));
        let target = || decode(target.as_deref().unwrap_or(text(&header[157..257])));
        let entry = match kind {
            b'1' => Entry::HardLink(target()),
            b'2' => Entry::SymbolicLink(target()),
            b'5' | b'D' => Entry::Folder,
            _ if name.ends_with('/') => Entry::Folder,
            _ if kind == b'S' || sparse => Entry::refused(size, "stored as a sparse file"),
            b'0' | b'7' | 0 => match store.read(start + size - 1, 1) {
                Ok(last) if !last.is_empty() && store.over_inflated(start, size) => {
                    Entry::refused(size, OVER_INFLATING)
                }
                Ok(last) if !last.is_empty() => Entry::File(size, place(start)),
                ended => {
                    entries.add(name, Entry::refused(size, CUT));
                    ended?;
                    return Err(Fault { kind: TarFault::CutInMember, why: CUT_SHORT.into() });
                }
            },
            _ => continue,
        };
        entries.add(name, entry);
    }
}

/// Only padding should follow. Reading it also takes a gzip stream past its checksum.
fn check_end(store: &mut dyn Store, offset: u64) -> Result<(), Fault> {
    let rest = store.read(offset, MOST_METADATA as usize)?;
    if !rest.chunks(BLOCK).any(is_header) {
        return Ok(());
    }
    let why = "more files follow its end mark, and tar would not unpack them".into();
    Err(Fault { kind: TarFault::EndsEarly, why })
}

impl Overrides {
    fn learn(&mut self, kind: u8, data: &[u8]) {
        self.is_announced = true;
        match kind {
            b'L' => self.name = Some(text(data).to_vec()),
            b'K' => self.target = Some(text(data).to_vec()),
            b'x' => {
                for (key, value) in pax_records(data) {
                    match key {
                        b"path" | b"GNU.sparse.name" => self.name = Some(value.to_vec()),
                        b"linkpath" => self.target = Some(value.to_vec()),
                        b"size" => self.size = str::from_utf8(value).ok().and_then(|size| size.parse().ok()),
                        _ => self.sparse |= key.starts_with(b"GNU.sparse."),
                    }
                }
            }
            _ => {}
        }
    }
}

/// Records of the form "LENGTH key=value\n".
fn pax_records(mut data: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    std::iter::from_fn(move || {
        let space = memchr::memchr(b' ', data)?;
        let length: usize = str::from_utf8(&data[..space]).ok()?.parse().ok()?;
        let record = data.get(space + 1..length.checked_sub(1)?)?;
        data = data.get(length..)?;
        let equals = memchr::memchr(b'=', record)?;
        Some((&record[..equals], &record[equals + 1..]))
    })
}

fn short_name(header: &[u8]) -> Vec<u8> {
    let (name, prefix) = (text(&header[..100]), text(&header[345..500]));
    // GNU's own format keeps times where ustar keeps the start of a long name.
    if header[257..263] == *b"ustar\0" && !prefix.is_empty() {
        [prefix, name].join(&b'/')
    } else {
        name.to_vec()
    }
}

fn text(field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(0, field).unwrap_or(field.len())]
}

/// Octal or, after a first byte of 0x80, big-endian binary.
fn number(field: &[u8]) -> Option<u64> {
    if let [0x80, digits @ ..] = field {
        return digits
            .iter()
            .try_fold(0_u64, |number, digit| Some(number.checked_mul(256)? + u64::from(*digit)));
    }
    match str::from_utf8(text(field)).ok()?.trim() {
        "" => Some(0),
        digits => u64::from_str_radix(digits, 8).ok(),
    }
}
