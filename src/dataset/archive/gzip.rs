//! The stream inside a gzip file, as a `Store`. Reading forward inflates each byte once; reading
//! back resumes from the last checkpoint before the place.

use super::store::{Store, is_over_inflating, little_endian};
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZError, MZFlush, MZStatus};

const INPUT_CHUNK: usize = 256 << 10;
const OUTPUT_CHUNK: usize = 128 << 10;
const FIRST_SPACING: u64 = 2 << 20;
/// Each holds about 43 KB.
const MOST_CHECKPOINTS: usize = 256;
/// An over-inflating stream is followed this far, to reach what lies behind one odd member.
const MOST_OVER_INFLATED: u64 = 2 << 30;

const CUT: &str = "it is cut short";
const DAMAGED: &str = "its compressed data is damaged";

/// What outlives one read.
#[derive(Default)]
pub struct GzipIndex {
    cursor: Cursor,
    /// The latest output, which ends at the cursor.
    output: Vec<u8>,
    /// Compressed bytes, with their offset in the file.
    input: (u64, Vec<u8>),
    checkpoints: Vec<Cursor>,
    /// How often the checkpoints have been thinned to half.
    thinned: u32,
}

#[derive(Clone, Default)]
struct Cursor {
    consumed: u64,
    produced: u64,
    /// `None` between the parts of the file; parallel compressors write many.
    part: Option<(Box<InflateState>, crc32fast::Hasher)>,
}

pub struct Gzip<'a> {
    file: &'a mut dyn Store,
    index: &'a mut GzipIndex,
}

impl<'a> Gzip<'a> {
    pub fn new(file: &'a mut dyn Store, index: &'a mut GzipIndex) -> Self {
        Gzip { file, index }
    }

    fn output_start(&self) -> u64 {
        self.index.cursor.produced - self.index.output.len() as u64
    }

    fn checkpoint_before(&self, offset: u64) -> Option<&Cursor> {
        self.index.checkpoints.iter().rfind(|checkpoint| checkpoint.produced <= offset)
    }

    fn seek(&mut self, offset: u64) {
        let checkpoint = self.checkpoint_before(offset);
        let skips_ahead =
            checkpoint.is_some_and(|checkpoint| checkpoint.produced > self.index.cursor.produced);
        if offset < self.output_start() || skips_ahead {
            self.index.cursor = checkpoint.cloned().unwrap_or_default();
            self.index.output.clear();
        }
    }

    /// Replaces the output with the next piece; false at the end of the file, be it whole or cut.
    fn advance(&mut self) -> Result<bool, String> {
        self.index.output.clear();
        self.keep_checkpoint();
        let GzipIndex { cursor, output, input, .. } = &mut *self.index;
        if cursor.produced > MOST_OVER_INFLATED && is_over_inflating(cursor.consumed, cursor.produced) {
            return Err("it inflates to hundreds of times its size".into());
        }
        let Some((state, checksum)) = &mut cursor.part else {
            let Some(length) = header_length(self.file, cursor.consumed)? else { return Ok(false) };
            cursor.consumed += length;
            cursor.part = Some((InflateState::new_boxed(DataFormat::Raw), crc32fast::Hasher::new()));
            return Ok(true);
        };
        if !(input.0..input.0 + input.1.len() as u64).contains(&cursor.consumed) {
            *input = (cursor.consumed, self.file.read(cursor.consumed, INPUT_CHUNK)?);
        }
        output.resize(OUTPUT_CHUNK, 0);
        let step = inflate(state, &input.1[(cursor.consumed - input.0) as usize..], output, MZFlush::None);
        output.truncate(step.bytes_written);
        checksum.update(output);
        cursor.consumed += step.bytes_consumed as u64;
        cursor.produced += step.bytes_written as u64;
        match step.status {
            // What came before a fault, or before the checksum, is handed over first.
            _ if step.bytes_written > 0 => Ok(true),
            Ok(MZStatus::StreamEnd) => {
                let trailer = self.file.read(cursor.consumed, 8)?;
                if trailer.len() < 8 {
                    return Ok(false);
                }
                if little_endian(&trailer, 0, 4) != u64::from(checksum.clone().finalize()) {
                    return Err("its checksum is wrong, so some of its files are damaged".into());
                }
                (cursor.consumed, cursor.part) = (cursor.consumed + 8, None);
                Ok(true)
            }
            Ok(_) if step.bytes_consumed > 0 => Ok(true),
            Ok(_) | Err(MZError::Buf) => Ok(false),
            Err(_) => Err(DAMAGED.into()),
        }
    }

    fn keep_checkpoint(&mut self) {
        let GzipIndex { cursor, checkpoints, thinned, .. } = &mut *self.index;
        let last = checkpoints.last().map_or(0, |checkpoint| checkpoint.produced);
        if cursor.produced < last + (FIRST_SPACING << *thinned) {
            return;
        }
        checkpoints.push(cursor.clone());
        if checkpoints.len() > MOST_CHECKPOINTS {
            *checkpoints = checkpoints.drain(..).step_by(2).collect();
            *thinned += 1;
        }
    }
}

impl Store for Gzip<'_> {
    fn read(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, String> {
        self.seek(offset);
        let mut bytes = Vec::new();
        loop {
            let within = offset + bytes.len() as u64 - self.output_start();
            bytes.append(&mut self.index.output.as_slice().read(within, length - bytes.len())?);
            if bytes.len() == length || !self.advance()? {
                return Ok(bytes);
            }
        }
    }

    fn over_inflated(&self, offset: u64, size: u64) -> bool {
        let after_start = self.index.checkpoints.iter().find(|checkpoint| checkpoint.produced >= offset);
        after_start.is_some_and(|start| {
            is_over_inflating(self.index.cursor.consumed.saturating_sub(start.consumed), size)
        })
    }
}

/// `None` where no further part starts. As gzip does, that ignores any trailing bytes.
fn header_length(file: &mut dyn Store, offset: u64) -> Result<Option<u64>, String> {
    const CHECKSUM: u8 = 2;
    const EXTRA: u8 = 4;
    const NAME: u8 = 8;
    const COMMENT: u8 = 16;
    let header = file.read(offset, 12)?;
    let [0x1F, 0x8B, _, flags, ..] = header[..] else { return Ok(None) };
    let mut length = if flags & EXTRA == 0 { 10 } else { 12 + little_endian(&header, 10, 2) };
    for _ in [NAME, COMMENT].iter().filter(|text| flags & **text != 0) {
        length += memchr::memchr(0, &file.read(offset + length, 4096)?).ok_or(CUT)? as u64 + 1;
    }
    Ok(Some(length + u64::from(flags & CHECKSUM)))
}
