//! A sequence: the first sample of its track of colours, and of its track of alpha.

use crate::boxes::{boxes, find};
use crate::bytes::{Cursor, be16, be32, slice};
use crate::meta::{Meta, SAMPLE_ENTRY_BYTES};
use crate::syntax::{self, children, distinct_children, of_version_0, require};
use crate::{Layer, Tile, items, property};

/// libavif's limit, which is twelve hours of video.
const MOST_SAMPLES: u64 = 12 * 3600 * 60;

fn tracks(movie: &[u8]) -> impl Iterator<Item = &[u8]> {
    boxes(movie).filter(|found| &found.name == b"trak").map(|found| found.body)
}

/// Whether the boxes of every track are well formed.
pub fn check(movie: &[u8]) -> Option<()> {
    children(movie).and(tracks(movie).next())?;
    tracks(movie).try_for_each(|track| {
        let parts = distinct_children(track, &[b"tkhd", b"edts", b"mdia", b"meta"])?;
        let (_, duration, _) = header(track)?;
        parts.iter().try_for_each(|part| match &part.name {
            b"meta" => syntax::check_meta(part.body),
            b"tref" => require(children(part.body)?.iter().all(|reference| reference.body.len() >= 4)),
            b"edts" => check_edits(part.body, duration),
            b"mdia" => check_media(part.body),
            _ => Some(()),
        })
    })
}

/// The fields of a box whose times take four bytes in version 0 and eight in version 1, after the first two times.
fn timed(body: &[u8]) -> Option<(usize, Cursor<'_>)> {
    let time_bytes = *[4, 8].get(usize::from(*body.first()?))?;
    Some((time_bytes, Cursor(body.get(4 + 2 * time_bytes..)?)))
}

/// A track's number, duration, and width and height.
fn header(track: &[u8]) -> Option<(u64, u64, (u32, u32))> {
    let (time_bytes, mut input) = timed(find(track, &[b"tkhd"])?)?;
    let (id, _reserved, duration) = (input.number(4)?, input.take(4)?, input.number(time_bytes)?);
    let sides = slice(input.0, 52, 8)?;
    Some((id, duration, (be16(sides, 0)?.into(), be16(sides, 4)?.into())))
}

fn check_edits(body: &[u8], duration: u64) -> Option<()> {
    distinct_children(body, &[b"elst"])?;
    let mut input = Cursor(find(body, &[b"elst"])?);
    let [version, _, _, flags] = input.array()?;
    let repeats = flags & 1 == 1;
    require(
        !repeats || version < 2 && duration > 0 && input.number(4)? == 1 && input.number(4 << version)? > 0,
    )
}

fn check_media(media: &[u8]) -> Option<()> {
    distinct_children(media, &[b"mdhd", b"hdlr", b"minf"])?;
    syntax::handler(find(media, &[b"hdlr"])?)?;
    let (time_bytes, mut input) = timed(find(media, &[b"mdhd"])?)?;
    let (timescale, _duration) = (input.number(4)?, input.number(time_bytes)?);
    require(timescale > 0)?;
    distinct_children(find(media, &[b"minf"])?, &[b"stbl"])?;
    let table = find(media, &[b"minf", b"stbl"])?;
    distinct_children(table, &[b"stco", b"co64", b"stsc", b"stsz", b"stsd"])?.iter().try_for_each(|part| {
        match &part.name {
            b"stco" | b"stss" => rows::<4>(part.body).map(drop),
            b"co64" | b"stts" => rows::<8>(part.body).map(drop),
            b"stsc" => rows::<12>(part.body).map(drop),
            b"stsz" => sample_sizes(part.body).map(drop),
            b"stsd" => require(
                *part.body.first()? < 2 && be32(part.body, 4)? as usize == children(&part.body[8..])?.len(),
            ),
            _ => Some(()),
        }
    })
}

/// The entries of a box that counts them.
fn rows<const N: usize>(body: &[u8]) -> Option<&[[u8; N]]> {
    let body = of_version_0(body)?;
    body.get(4..)?.as_chunks().0.get(..be32(body, 0)? as usize)
}

fn sample_sizes(body: &[u8]) -> Option<impl Iterator<Item = u64>> {
    let (common, count) = (be32(of_version_0(body)?, 0)?, be32(body, 8)?);
    let listed = body[12..].as_chunks().0.get(..if common == 0 { count as usize } else { 0 })?;
    let common = std::iter::repeat(common).take_while(|size| *size != 0);
    Some(listed.iter().map(|size| u32::from_be_bytes(*size)).chain(common).map(u64::from))
}

pub fn layers(file: &[u8]) -> Option<(Layer<'_>, Option<Layer<'_>>)> {
    let movie = find(file, &[b"moov"])?;
    let belongs_to = |track: &[u8]| find(track, &[b"tref", b"auxl"]).and_then(|of| be32(of, 0));
    let is_picture = |track: &&[u8]| {
        matches!(
            find(track, &[b"mdia", b"hdlr"]).and_then(syntax::handler),
            Some(b"pict" | b"vide" | b"auxv")
        )
    };
    let track = tracks(movie).filter(is_picture).find(|track| belongs_to(track).is_none())?;
    [file, track].into_iter().filter_map(Meta::of).try_for_each(|meta| items::check(file, meta))?;
    let (id, ..) = header(track).filter(|(id, ..)| *id != 0)?;
    let colours = first_sample(file, track)?;
    syntax::check_colours(&colours.properties)?;
    let alpha = match tracks(movie).find(|track| belongs_to(track).is_some()) {
        None => None,
        Some(track) => {
            require(is_picture(&track) && belongs_to(track) == Some(id as u32) && header(track)?.0 != 0)?;
            let is_alpha = |tile: &Tile| property(&tile.properties, b"auxi").is_none_or(syntax::is_alpha);
            Some(first_sample(file, track).filter(is_alpha)?.into())
        }
    };
    Some((colours.into(), alpha))
}

/// `None` unless every sample lies within the file.
fn first_sample<'a>(file: &'a [u8], track: &'a [u8]) -> Option<Tile<'a>> {
    let table = find(track, &[b"mdia", b"minf", b"stbl"])?;
    let chunks: Vec<u64> = match find(table, &[b"stco"]) {
        Some(body) => rows(body)?.iter().map(|start| u32::from_be_bytes(*start).into()).collect(),
        None => rows(find(table, &[b"co64"])?)?.iter().map(|start| u64::from_be_bytes(*start)).collect(),
    };
    let runs = rows::<12>(find(table, &[b"stsc"])?)?;
    require(be32(runs.first()?, 0) == Some(1) && runs.is_sorted_by(|one, next| one[..4] < next[..4]))?;
    let (mut sizes, mut first, mut total) = (sample_sizes(find(table, &[b"stsz"])?)?, None, 0);
    for (number, mut start) in (1u32..).zip(chunks) {
        let run = runs.partition_point(|run| be32(run, 0) <= Some(number)) - 1;
        let count = be32(&runs[run], 4).filter(|count| *count > 0)?;
        total += u64::from(count);
        require(total <= MOST_SAMPLES)?;
        for _ in 0..count {
            let size = sizes.next().filter(|size| *size > 0)?;
            first.get_or_insert(slice(file, start.try_into().ok()?, size as usize)?);
            start += size;
        }
    }
    let description = find(table, &[b"stsd"])?;
    let entry = boxes(&description[8..]).next().filter(|entry| &entry.name == b"av01")?;
    let properties = syntax::properties(description.get(SAMPLE_ENTRY_BYTES..16 + entry.body.len())?)?;
    let (.., (width, height)) = header(track)?;
    Some(Tile { size: syntax::size(width, height)?, runs: vec![first?], properties })
}
