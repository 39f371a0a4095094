//! Zip and Zip64: listed from the central directory or, when that is lost, member by member.

use super::listing::{CUT, Entries, Entry, Fault, MemberPlace, OVER_INFLATING};
use super::store::{Packing, Store, is_over_inflating, little_endian};
use crate::sorting::OrderBy;
use memchr::memmem;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};
use serde::{Deserialize, Serialize};

const LOCAL: &[u8] = b"PK\x03\x04";
const CENTRAL: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
const END_64: &[u8] = b"PK\x06\x06";
const LOCATOR_64: &[u8] = b"PK\x06\x07";
const DESCRIPTOR: &[u8] = b"PK\x07\x08";

const LOCAL_LENGTH: usize = 30;
const CENTRAL_LENGTH: usize = 46;
const END_LENGTH: usize = 22;
/// In a 32-bit field: the value is in a Zip64 record.
const ELSEWHERE: u64 = u32::MAX as u64;

const ENCRYPTED: u64 = 1;
const SIZES_FOLLOW: u64 = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
pub struct ZipEntry {
    /// Of its local header.
    offset: u64,
    packed: u64,
    method: Method,
    checksum: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Stored,
    Deflated,
    Packed(Packing),
}

/// Where the central directory is, and how many bytes of something else come before the zip.
struct Directory {
    range: std::ops::Range<u64>,
    lead: u64,
}

/// The fields that local and central headers share.
struct Header {
    name: String,
    flags: u64,
    method: u64,
    checksum: u32,
    packed: u64,
    size: u64,
    offset: u64,
    is_zip64: bool,
    is_link: bool,
}

pub fn list(store: &mut dyn Store, size: u64) -> Entries {
    let mut entries = Entries::default();
    let mut headers = Vec::new();
    entries.fault = match read_directory(store, size) {
        Ok(Some(listed)) => {
            headers = listed;
            None
        }
        Ok(None) => walk(store, size, &mut headers).err().map(Fault::from),
        Err(why) => Some(why.into()),
    };
    // Members that share their bytes are how a small zip poses as a vast one.
    headers.order_by(|header| header.offset);
    let mut free_from = 0;
    for header in headers {
        let end = header.offset.saturating_add(header.packed).saturating_add(LOCAL_LENGTH as u64);
        let entry = if end > size {
            Entry::refused(0, CUT)
        } else if header.offset < free_from {
            Entry::refused(0, "overlapping another file in its archive")
        } else {
            free_from = end;
            header.entry(store)
        };
        entries.add(header.name, entry);
    }
    entries
}

/// Whether a file that starts as something else, such as a self-extracting program, ends as a zip.
pub fn has_directory(store: &mut dyn Store, size: u64) -> bool {
    matches!(find_directory(store, size), Ok(Some(_)))
}

/// `None` when the directory is missing or damaged.
fn read_directory(store: &mut dyn Store, size: u64) -> Result<Option<Vec<Header>>, String> {
    let Some(Directory { range: directory, lead }) = find_directory(store, size)? else { return Ok(None) };
    let (mut offset, mut headers) = (directory.start, Vec::new());
    while offset < directory.end {
        let fixed = store.read(offset, CENTRAL_LENGTH)?;
        if !fixed.starts_with(CENTRAL) {
            return Ok(None);
        }
        let [name, extra, comment] = [28, 30, 32].map(|at| little_endian(&fixed, at, 2));
        let variable = store.read(offset + CENTRAL_LENGTH as u64, (name + extra) as usize)?;
        let Some(mut header) = Header::parse(&fixed[8..], &variable, little_endian(&fixed, 42, 4)) else {
            return Ok(None);
        };
        let (made_on_unix, file_type) =
            (little_endian(&fixed, 5, 1) == 3, little_endian(&fixed, 40, 2) >> 12);
        header.offset = header.offset.saturating_add(lead);
        header.is_link = made_on_unix && file_type == 0o12;
        headers.push(header);
        offset += CENTRAL_LENGTH as u64 + name + extra + comment;
    }
    Ok(Some(headers))
}

fn find_directory(store: &mut dyn Store, size: u64) -> Result<Option<Directory>, String> {
    const LOCATOR_LENGTH: usize = 20;
    const END_64_LENGTH: usize = 56;
    let starts_as_zip = store.read(0, LOCAL.len())? == LOCAL;
    let tail_start = size.saturating_sub((LOCATOR_LENGTH + END_LENGTH) as u64 + u64::from(u16::MAX));
    let tail = store.read(tail_start, (size - tail_start) as usize)?;
    for at in memmem::rfind_iter(&tail, END) {
        let end = &tail[at..];
        let locator =
            at.checked_sub(LOCATOR_LENGTH).map(|at| &tail[at..]).filter(|rest| rest.starts_with(LOCATOR_64));
        let (disk, length, start, end_offset) = match locator.map(|locator| little_endian(locator, 8, 8)) {
            Some(stated) if stated < size => {
                let adjacent =
                    (tail_start + at as u64).saturating_sub((LOCATOR_LENGTH + END_64_LENGTH) as u64);
                let offset = if store.read(stated, END_64.len())? == END_64 { stated } else { adjacent };
                let end = store.read(offset, END_64_LENGTH)?;
                if !end.starts_with(END_64) {
                    continue;
                }
                (little_endian(&end, 16, 4), little_endian(&end, 40, 8), little_endian(&end, 48, 8), offset)
            }
            _ => (
                little_endian(end, 4, 2),
                little_endian(end, 12, 4),
                little_endian(end, 16, 4),
                tail_start + at as u64,
            ),
        };
        let Some(lead) = start.checked_add(length).and_then(|stated| end_offset.checked_sub(stated)) else {
            continue;
        };
        // The signature also turns up in comments, and in zips that are stored inside this one.
        let ends_file = end.len() as u64 == END_LENGTH as u64 + little_endian(end, 20, 2);
        let is_own = lead == 0
            || ((ends_file || !starts_as_zip) && store.read(start + lead, CENTRAL.len())? == CENTRAL);
        if end.len() >= END_LENGTH && is_own {
            return match disk {
                0 => Ok(Some(Directory { range: start + lead..end_offset, lead })),
                _ => Err("it is one part of a split zip. Join the parts first".into()),
            };
        }
    }
    Ok(None)
}

/// Follows the local headers from the start, as far as they go.
fn walk(store: &mut dyn Store, size: u64, headers: &mut Vec<Header>) -> Result<(), String> {
    const CUT_SHORT: &str = "it is cut short";
    let mut offset = 0;
    loop {
        let fixed = store.read(offset, LOCAL_LENGTH)?;
        match fixed.get(..4) {
            Some(LOCAL) if fixed.len() == LOCAL_LENGTH => {}
            Some(CENTRAL) => return Ok(()),
            Some(DESCRIPTOR) if offset == 0 => {
                return Err("it is one part of a split zip. Join the parts first".into());
            }
            _ if fixed.len() < LOCAL_LENGTH => return Err(CUT_SHORT.into()),
            _ => return Err("its directory and a header in it are damaged".into()),
        }
        let variable = store.read(offset + LOCAL_LENGTH as u64, variable_length(&fixed) as usize)?;
        let mut header = Header::parse(&fixed[6..], &variable, offset).ok_or(CUT_SHORT)?;
        let start = offset + LOCAL_LENGTH as u64 + variable_length(&fixed);
        offset = match header.flags & SIZES_FOLLOW {
            0 => start.saturating_add(header.packed),
            _ => header.read_descriptor(store, start)?.unwrap_or(u64::MAX),
        };
        if offset > size {
            headers.push(Header { packed: size, ..header });
            return Err(CUT_SHORT.into());
        }
        headers.push(header);
    }
}

fn variable_length(local: &[u8]) -> u64 {
    little_endian(local, 26, 2) + little_endian(local, 28, 2)
}

impl Header {
    /// `fixed` starts at the flags; `variable` holds the name and the extra fields.
    fn parse(fixed: &[u8], variable: &[u8], offset: u64) -> Option<Self> {
        const ZIP_64: u64 = 1;
        const UNICODE_NAME: u64 = 0x7075;
        let (name, mut extra) = variable.split_at_checked(little_endian(fixed, 20, 2) as usize)?;
        let mut header = Header {
            name: decode(name),
            flags: little_endian(fixed, 0, 2),
            method: little_endian(fixed, 2, 2),
            checksum: little_endian(fixed, 8, 4) as u32,
            packed: little_endian(fixed, 12, 4),
            size: little_endian(fixed, 16, 4),
            offset,
            is_zip64: false,
            is_link: false,
        };
        while let Some(data) = extra.get(4..4 + little_endian(extra, 2, 2) as usize) {
            match little_endian(extra, 0, 2) {
                ZIP_64 => {
                    header.is_zip64 = true;
                    let fields = [&mut header.size, &mut header.packed, &mut header.offset];
                    for (field, value) in
                        fields.into_iter().filter(|field| **field == ELSEWHERE).zip(data.chunks_exact(8))
                    {
                        *field = little_endian(value, 0, 8);
                    }
                }
                UNICODE_NAME if little_endian(data, 1, 4) == u64::from(crc32fast::hash(name)) => {
                    header.name = decode(data.get(5..)?);
                }
                _ => {}
            }
            extra = &extra[4 + data.len()..];
        }
        Some(header)
    }

    /// Finds the record that follows streamed data, by its signature and the length that it states.
    /// Gives the offset after it.
    fn read_descriptor(&mut self, store: &mut dyn Store, start: u64) -> Result<Option<u64>, String> {
        const STEP: usize = 64 << 10;
        for passed in (0_u64..).step_by(STEP) {
            let chunk = store.read(start + passed, STEP + 24)?;
            for at in memmem::find_iter(&chunk, DESCRIPTOR).take_while(|at| *at < STEP) {
                let packed = passed + at as u64;
                let width = if self.is_zip64 || packed >= ELSEWHERE { 8 } else { 4 };
                if at + 8 + 2 * width <= chunk.len() && little_endian(&chunk, at + 8, width) == packed {
                    self.checksum = little_endian(&chunk, at + 4, 4) as u32;
                    (self.packed, self.size) = (packed, little_endian(&chunk, at + 8 + width, width));
                    return Ok(Some(start + packed + 8 + 2 * width as u64));
                }
            }
            if chunk.len() <= STEP {
                break;
            }
        }
        Ok(None)
    }

    fn entry(&self, store: &mut dyn Store) -> Entry {
        const MOST_TARGET: u64 = 4096;
        let method = match self.method {
            _ if self.name.ends_with('/') => return Entry::Folder,
            _ if self.flags & ENCRYPTED != 0 => return Entry::refused(self.size, "encrypted"),
            _ if is_over_inflating(self.packed, self.size) => {
                return Entry::refused(self.size, OVER_INFLATING);
            }
            0 => Method::Stored,
            8 => Method::Deflated,
            12 => Method::Packed(Packing::Bzip2),
            14 => Method::Packed(Packing::Lzma),
            95 => Method::Packed(Packing::Xz),
            9 => return Entry::refused(self.size, "compressed with Deflate64"),
            93 => return Entry::refused(self.size, "compressed with Zstandard"),
            _ => return Entry::refused(self.size, "compressed with an unknown method"),
        };
        let Header { offset, packed, checksum, size, .. } = *self;
        let entry = ZipEntry { offset, packed, method, checksum };
        match (self.is_link && size <= MOST_TARGET).then(|| read(store, &entry, size, size as usize)) {
            Some(Ok(target)) => Entry::SymbolicLink(decode(&target)),
            _ => Entry::File(size, MemberPlace::Zip(entry)),
        }
    }
}

/// The first `wanted` of a member's `size` bytes.
pub fn read(store: &mut dyn Store, entry: &ZipEntry, size: u64, wanted: usize) -> Result<Vec<u8>, String> {
    /// Enough for the usual name and extra fields, so that one read fetches header and data.
    const USUAL_HEADER: usize = 512;
    const DAMAGED: &str = "its compressed data is damaged";
    // No method needs this much more than it gives, and bzip2 gives nothing before a whole block.
    let slack = if matches!(entry.method, Method::Packed(_)) { 1 << 20 } else { 1024 };
    let packed = entry.packed.min(wanted as u64 + wanted as u64 / 4 + slack) as usize;
    let mut bytes = store.read(entry.offset, packed.saturating_add(USUAL_HEADER))?;
    if !bytes.starts_with(LOCAL) {
        return Err("its header is damaged".into());
    }
    let mut start = LOCAL_LENGTH + variable_length(&bytes) as usize;
    if start > USUAL_HEADER {
        (bytes, start) = (store.read(entry.offset + start as u64, packed)?, 0);
    }
    bytes.truncate(start + packed);
    bytes.drain(..start.min(bytes.len()));
    let is_whole = wanted as u64 == size;
    let mut data = match entry.method {
        Method::Stored => bytes,
        Method::Deflated => match decompress_to_vec_with_limit(&bytes, wanted.saturating_add(1)) {
            Ok(data) => data,
            Err(stopped) if stopped.status == TINFLStatus::HasMoreOutput => stopped.output,
            Err(_) => return Err(DAMAGED.into()),
        },
        // LZMA need not mark its end, so no more is asked of it than the stated size.
        Method::Packed(method) => store.unpack(method, &bytes, wanted)?.ok_or(DAMAGED)?,
    };
    if is_whole && data.len() > wanted {
        return Err("it inflates to more than its stated size".into());
    }
    if is_whole && crc32fast::hash(&data) != entry.checksum {
        return Err("its checksum is wrong".into());
    }
    data.truncate(wanted);
    Ok(data)
}

/// UTF-8, which many tools write without saying so, or else the format's code page 437.
fn decode(name: &[u8]) -> String {
    const UPPER_HALF: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                              └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
    let letter = |byte: &u8| {
        let upper = byte.checked_sub(128).and_then(|index| UPPER_HALF.chars().nth(index.into()));
        upper.unwrap_or(char::from(*byte))
    };
    str::from_utf8(name).map_or_else(|_| name.iter().map(letter).collect(), str::to_owned).replace('\\', "/")
}
