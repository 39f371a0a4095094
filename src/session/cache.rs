//! Facts that are kept from one audit to the next. They spare a file its decoding only once its stamp or its hash
//! has been seen to hold, and only the build that wrote them reads them.
//!
//! The file is blocks laid end to end, so that it is never in memory whole. A block is its body's length and XXH3
//! (u64 each, little-endian), and then the body in postcard: a path and a `Reading` for each file.

use super::Session;
use crate::dataset::FileId;
use crate::report::facts_file::{Reading, append};
use crate::scan::{Decoding, FileFacts};
use xxhash_rust::xxh3::xxh3_64;

pub const CACHE_VERSION: u32 = 1;
const HEADER_BYTES: usize = 16;
const BLOCK_BYTES: usize = 1 << 20;
/// A length past this is damage, and not a reason to hold the rest of the file.
const MOST_BLOCK_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Cache {
    /// The start of a block whose end has yet to come.
    pending: Vec<u8>,
    is_damaged: bool,
    next_recalled: FileId,
    /// Whether the session knows what the cache does not.
    pub has_news: bool,
    written: FileId,
}

/// Whether the facts depend on nothing but the file's bytes, all of which were read.
pub(super) fn is_lasting(facts: &FileFacts) -> bool {
    facts.hash != 0
        && facts.signature.picture().is_none_or(|picture| picture.decoding != Decoding::Unsupported)
}

impl Session {
    /// Takes the next bytes of a cache, between `list` and the scan. From any damage on, it is passed over.
    pub fn recall(&mut self, piece: &[u8]) {
        // Without the files there is nothing to hold the facts against.
        if self.cache.is_damaged || self.listed.is_empty() {
            return;
        }
        let mut pending = std::mem::take(&mut self.cache.pending);
        pending.extend_from_slice(piece);
        let mut rest = pending.as_slice();
        while let Some((header, after)) = rest.split_first_chunk::<HEADER_BYTES>() {
            let number = |half: usize| u64::from_le_bytes(header.as_chunks().0[half]);
            let Some((body, next)) = after.split_at_checked(number(0).min(MOST_BLOCK_BYTES) as usize) else {
                break;
            };
            if xxh3_64(body) != number(1) || self.recall_block(body).is_err() {
                self.cache.is_damaged = true;
                return;
            }
            rest = next;
        }
        self.cache.pending = rest.to_vec();
    }

    fn recall_block(&mut self, mut body: &[u8]) -> postcard::Result<()> {
        while !body.is_empty() {
            let (path, reading): (&str, Reading);
            ((path, reading), body) = postcard::take_from_bytes(body)?;
            let inventory = self.audit.inventory_mut();
            let Some(file) = inventory.find_near(path, self.cache.next_recalled) else { continue };
            self.cache.next_recalled = file + 1;
            if inventory.facts(file).is_none() {
                reading.store(file, inventory, &mut self.origin);
            }
        }
        Ok(())
    }

    /// The next block of a new cache. `None` after the last, or at once if the old cache is as good.
    pub fn next_cache_block(&mut self) -> Option<Vec<u8>> {
        let inventory = self.audit.inventory();
        let mut block = vec![0; HEADER_BYTES];
        while self.cache.has_news && self.cache.written < inventory.ids().end && block.len() < BLOCK_BYTES {
            let file = self.cache.written;
            if let Some(reading) =
                Reading::of(file, inventory, &self.origin).filter(|it| is_lasting(&it.facts))
            {
                append(&(inventory.path(file), reading), &mut block);
            }
            self.cache.written += 1;
        }
        let (header, body) = block.split_at_mut(HEADER_BYTES);
        header
            .copy_from_slice([(body.len() as u64).to_le_bytes(), xxh3_64(body).to_le_bytes()].as_flattened());
        (!body.is_empty()).then_some(block)
    }
}
