//! Any bytes give a listing or a refusal, and a member that is read has the size that was listed.

#![no_main]

use batchlens::dataset::archive::{Reader, list};

const MOST_BYTES: usize = 1 << 20;

/// Without this, hardly any change to a tar header would get past its checksum.
fn mend_tar_checksums(bytes: &mut [u8]) {
    for header in bytes.chunks_exact_mut(512).filter(|block| block[257..].starts_with(b"ustar")) {
        header[148..156].fill(b' ');
        let sum: u32 = header.iter().copied().map(u32::from).sum();
        header[148..154].copy_from_slice(format!("{sum:06o}").as_bytes());
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut bytes = input.to_vec();
    mend_tar_checksums(&mut bytes);
    let listing = list("data.zip", &mut bytes.as_slice(), bytes.len() as u64, true);
    assert!(listing.paths.iter().all(|path| path.split('/').all(|part| !matches!(part, "" | ".."))));
    let mut reader = Reader::default();
    for member in listing.members.iter().rev() {
        if let Ok(content) = reader.read(&mut bytes.as_slice(), member, MOST_BYTES) {
            assert_eq!(content.len() as u64, member.size.min(MOST_BYTES as u64));
        }
    }
});
