//! Which files are decoded before the witnesses are chosen. The others are known by their structure.

use super::files::{FileNumber, Files, Scan};
use super::sources::Roles;
use crate::scan::{Content, Format, OtherKind, Pass, Picture};
use std::time::Instant;

/// A blank picture packs into fewer bytes than any other, so it is among this many.
const SPARSEST: usize = 64;
/// In pixels or bytes. It takes under a second.
const WORK_AT_ONCE: u64 = 100_000_000;

/// PNG files are decoded if all of them can be within `seconds`, and arrays likewise.
pub fn decode(samples: &[Roles], files: &mut Files, seconds: f64, scan: Scan) -> Result<(), String> {
    let mut due: Vec<FileNumber> = samples.iter().flat_map(|roles| always_decoded(roles, files)).collect();
    let mut all: Vec<FileNumber> = samples.iter().flatten().flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    due.extend(sparsest(&all, files));
    files.scan(due.into_iter(), Pass::Pixels, scan)?;

    let (mut pngs, mut arrays) = (Vec::new(), Vec::new());
    for (file, facts) in all.into_iter().filter_map(|file| Some((file, files.facts(file)?))) {
        match &facts.signature.content {
            // Checksums show that a PNG is as it was written, and not that its writer was sound.
            Content::Picture(picture)
                if picture.format == Format::Png && facts.checked == Pass::Structure =>
            {
                pngs.push((file, picture.pixels()));
            }
            Content::Other(other) if other.kind == OtherKind::Npy && files.numbers(file).is_none() => {
                arrays.push((file, facts.bytes));
            }
            _ => {}
        }
    }
    if_in_time(pngs, seconds, |some| files.scan(some.into_iter(), Pass::Pixels, scan))?;
    if_in_time(arrays, seconds, |some| {
        some.into_iter().for_each(|file| files.read_array(file));
        Ok(())
    })
}

/// Masks, whose values matter, and the formats whose structure proves too little.
fn always_decoded(roles: &Roles, files: &Files) -> Vec<FileNumber> {
    use Format::{Bmp, Jpeg, Mpo, Png, Pnm};
    let pictures = || roles.iter().flatten().filter_map(|file| Some((*file, files.picture(*file)?)));
    let is_mask = |picture: &Picture| {
        picture.colour.channels() == 1 && picture.format != Jpeg && pictures().nth(1).is_some()
    };
    pictures()
        .filter(|(_, picture)| is_mask(picture) || !matches!(picture.format, Jpeg | Mpo | Png | Bmp | Pnm))
        .map(|(file, _)| file)
        .collect()
}

/// Half by their bytes for each pixel, and half by their bytes, since a small file is mostly header.
fn sparsest(candidates: &[FileNumber], files: &Files) -> Vec<FileNumber> {
    let size = |file: &FileNumber| Some((*file, files.facts(*file)?.bytes, files.picture(*file)?.pixels()));
    let mut sizes: Vec<(FileNumber, u64, u64)> = candidates.iter().filter_map(size).collect();
    if sizes.len() > SPARSEST {
        sizes.select_nth_unstable_by_key(SPARSEST / 2, |&(file, bytes, pixels)| {
            ((bytes << 24) / pixels.max(1), file)
        });
        sizes[SPARSEST / 2..].select_nth_unstable_by_key(SPARSEST / 2, |&(file, bytes, _)| (bytes, file));
    }
    sizes.iter().take(SPARSEST).map(|(file, ..)| *file).collect()
}

/// Works through the files, each with its cost, for as long as the pace shows that they will be done in time.
fn if_in_time(
    files: Vec<(FileNumber, u64)>,
    seconds: f64,
    mut work: impl FnMut(Vec<FileNumber>) -> Result<(), String>,
) -> Result<(), String> {
    let (total, started) = (files.iter().map(|(_, cost)| cost).sum::<u64>(), Instant::now());
    let (mut rest, mut done) = (files.into_iter().peekable(), 0);
    let is_in_time =
        |done: u64| done == 0 || started.elapsed().as_secs_f64() * total as f64 <= seconds * done as f64;
    while rest.peek().is_some() && is_in_time(done) {
        let goal = done + if done == 0 { WORK_AT_ONCE / 10 } else { WORK_AT_ONCE };
        let some = std::iter::from_fn(|| {
            let (file, cost) = rest.next_if(|_| done < goal)?;
            done += cost;
            Some(file)
        });
        work(some.collect())?;
    }
    Ok(())
}
