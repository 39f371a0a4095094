//! Any bytes give a listing or a refusal, and a member that is read has the size that was listed.

#![cfg_attr(not(test), no_main)]

#[path = "../../src/unpacking.rs"]
mod unpacking;

use batchlens::dataset::archive::{Opening, Packing, Reader, Store, join, list};
use batchlens::dataset::{Dataset, Inventory, LayoutOptions};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| run(input));

const MOST_BYTES: usize = 1 << 20;

struct InMemory(Vec<u8>);

impl Store for InMemory {
    fn read(&mut self, offset: u64, length: usize) -> Result<Vec<u8>, String> {
        self.0.as_slice().read(offset, length)
    }

    fn unpack(&mut self, method: Packing, packed: &[u8], most: usize) -> Result<Option<Vec<u8>>, String> {
        Ok(unpacking::unpack(method.name(), packed, most.min(MOST_BYTES) as u32))
    }
}

/// Without this, hardly any change to a tar header would get past its checksum.
fn mend_tar_checksums(bytes: &mut [u8]) {
    for header in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..154].copy_from_slice(format!("{sum:06o}").as_bytes());
    }
}

pub fn run(input: &[u8]) {
    let mut store = InMemory(input.to_vec());
    mend_tar_checksums(&mut store.0);
    let is_alone = input.len().is_multiple_of(2);
    let name = if input.starts_with(b"PK") { "train.zip" } else { "train.tar" };
    let mut listing = list(name, &mut store, input.len() as u64, is_alone);
    if let Some(method) = listing.packed_with {
        let Ok(Some(tar)) = store.unpack(method, input, MOST_BYTES) else { return };
        let size = tar.len() as u64;
        store = InMemory(tar);
        listing = list(name, &mut store, size, is_alone);
    }
    assert!(listing.paths.iter().all(|path| path.split('/').all(|part| !matches!(part, "" | ".."))));
    let mut reader = Reader::default();
    for member in listing.members.iter().rev() {
        if let Ok(content) = reader.read(&mut store, member, MOST_BYTES) {
            assert_eq!(content.len() as u64, member.size.min(MOST_BYTES as u64));
        }
    }
    let files: Vec<String> =
        [name].into_iter().chain((!is_alone).then_some("train/a.jpg")).map(String::from).collect();
    if let Ok(joined) = join("data", &files, &[(0, listing)], &Opening::Unpacked { share: 0..u32::MAX }) {
        drop(Dataset::build(&Inventory::new("data", joined.paths), &LayoutOptions::default()));
    }
}
