//! Whether the boxes that libavif reads are well formed. Each function gives `None` where they are not.

use crate::Size;
use crate::boxes::{MediaBox, boxes, find};
use crate::bytes::{Cursor, be16, be32, contains};
use crate::meta::{Meta, VERSION_BYTES};

const LONGEST_SIDE: usize = 32768;
const MOST_PIXELS: usize = 16384 * 16384;

pub fn require(holds: bool) -> Option<()> {
    holds.then_some(())
}

/// With its header, whose first field is `size`.
fn length_of(found: &MediaBox, size: u32) -> usize {
    found.body.len() + if size == 1 { 16 } else { 8 }
}

/// The boxes that fill `bytes` to the end.
pub fn children(bytes: &[u8]) -> Option<Vec<MediaBox<'_>>> {
    let (mut all, mut rest) = (Vec::new(), bytes);
    for found in boxes(bytes) {
        let size = be32(rest, 0).filter(|size| *size != 0 && found.whole)?;
        rest = &rest[length_of(&found, size)..];
        all.push(found);
    }
    rest.is_empty().then_some(all)
}

/// As `children`, where none of the `unique` may occur twice.
pub fn distinct_children<'a>(bytes: &'a [u8], unique: &[&[u8; 4]]) -> Option<Vec<MediaBox<'a>>> {
    let all = children(bytes)?;
    unique.iter().all(|name| all.iter().filter(|found| found.name == **name).count() < 2).then_some(all)
}

/// What follows the flags of a box of version 0.
pub fn of_version_0(body: &[u8]) -> Option<&[u8]> {
    body.get(VERSION_BYTES..).filter(|_| body[0] == 0)
}

pub fn size(width: u32, height: u32) -> Option<Size> {
    let size = (width as usize, height as usize);
    require(size.0.max(size.1) <= LONGEST_SIDE && (1..=MOST_PIXELS).contains(&(size.0 * size.1)))?;
    Some(size)
}

/// The bits of a sample, by an `av1C` box.
pub fn depth(configuration: &[u8]) -> Option<u8> {
    Some(match configuration.get(2)? & 0x60 {
        0 => 8,
        0x40 => 10,
        _ => 12,
    })
}

/// Gives whether a movie is among the boxes that are read. Those after the ones that the brands promise are not.
pub fn check(file: &[u8]) -> Option<bool> {
    let brands = boxes(file).next().filter(|first| first.body.len() >= 8 && first.body.len() % 4 == 0)?;
    let brands = brands.body.as_chunks::<4>().0;
    let has = |brand: &[u8; 4]| brands[0] == *brand || brands[2..].contains(brand);
    require(has(b"avif") || has(b"avis"))?;
    let (mut has_meta, mut has_movie) = (false, false);
    let mut start = be32(file, 0)? as usize;
    for found in boxes(file).skip(1) {
        // OpenCV refuses a header that leaves its size open.
        require(found.whole && be32(file, start)? != 0)?;
        start += length_of(&found, be32(file, start)?);
        match &found.name {
            b"meta" if !has_meta => has_meta = check_meta(found.body).map(|()| true)?,
            b"moov" if !has_movie => has_movie = crate::tracks::check(found.body).map(|()| true)?,
            b"ftyp" | b"meta" | b"moov" => return None,
            _ => {}
        }
        if (has_meta || !has(b"avif")) && (has_movie || !has(b"avis")) {
            require(!has(b"tmap") || Meta::of(file)?.items().any(|(_, kind)| &kind == b"tmap"))?;
            return Some(has_movie);
        }
    }
    None
}

pub fn handler(body: &[u8]) -> Option<&[u8]> {
    let body = of_version_0(body).filter(|body| body.starts_with(&[0; 4]))?;
    body.get(20..)?.contains(&0).then(|| &body[4..8])
}

pub fn check_meta(body: &[u8]) -> Option<()> {
    let meta = Meta(of_version_0(body)?);
    let all = distinct_children(meta.0, &[b"hdlr", b"iloc", b"pitm", b"idat", b"iprp", b"iinf", b"iref"])?;
    require(&all.first()?.name == b"hdlr" && handler(all[0].body)? == b"pict")?;
    all.iter().try_for_each(|found| match &found.name {
        b"iloc" => check_locations(meta),
        b"pitm" => meta.primary().map(drop),
        b"idat" => require(!found.body.is_empty()),
        b"iprp" => check_associations(meta, found.body),
        b"iinf" => check_entries(meta),
        b"iref" => check_references(meta),
        b"grpl" => children(found.body)?.iter().try_for_each(|group| {
            require(u64::from(be32(group.body, 8)?) * 4 + 12 == group.body.len() as u64)
        }),
        _ => Some(()),
    })
}

fn check_locations(meta: Meta) -> Option<()> {
    let (version, mut input) = meta.versioned(b"iloc")?;
    let [first, second] = input.array()?;
    let sizes = [first >> 4, first & 15, second >> 4, if version == 0 { 0 } else { second & 15 }];
    require(version <= 2 && sizes.iter().all(|size| matches!(size, 0 | 4 | 8)))?;
    let mut extents = meta.extents().filter(|all| all.iter().all(|one| one.item != 0 && one.method <= 1))?;
    extents.sort_by_key(|extent| extent.item);
    extents.dedup_by_key(|extent| extent.item);
    require(input.number(if version < 2 { 2 } else { 4 })? == extents.len() as u64)
}

fn check_entries(meta: Meta) -> Option<()> {
    let (version, mut input) = meta.versioned(b"iinf").filter(|(version, _)| *version <= 1)?;
    let count = input.number(if version == 0 { 2 } else { 4 })?;
    let entries = children(input.0).filter(|entries| entries.len() as u64 == count)?;
    require(meta.items().filter(|(item, _)| *item != 0).count() == entries.len())?;
    entries.iter().zip(meta.items()).try_for_each(|(entry, (_, kind))| {
        let texts = entry.body.get(if entry.body[0] == 3 { 14 } else { 12 }..)?;
        let ended = texts.iter().filter(|byte| **byte == 0).count();
        require(
            &entry.name == b"infe" && matches!(entry.body[0], 2 | 3) && ended > usize::from(&kind == b"mime"),
        )
    })
}

fn check_references(meta: Meta) -> Option<()> {
    let (version, input) = meta.versioned(b"iref").filter(|(version, _)| *version <= 1)?;
    let id_size = if version == 0 { 2 } else { 4 };
    children(input.0)?.iter().try_for_each(|found| {
        let mut input = Cursor(found.body);
        let (from, count) = (input.number(id_size)?, input.number(2)? as usize);
        let has_no_zero = from != 0 && input.0.chunks(id_size).all(|id| id.iter().any(|byte| *byte != 0));
        require(has_no_zero && input.0.len() == count * id_size)
    })
}

fn check_associations(meta: Meta, body: &[u8]) -> Option<()> {
    require(children(body)?.iter().map(|found| &found.name).eq([b"ipco", b"ipma"]))?;
    let all = properties(find(body, &[b"ipco"])?)?;
    let mut last = 0;
    for entry in meta.associations()? {
        let (item, places) = entry?;
        require(std::mem::replace(&mut last, item) < item)?;
        for (place, is_essential) in places.into_iter().filter(|association| *association != (0, false)) {
            require(match &all.get(place.checked_sub(1)?)?.name {
                b"a1op" | b"lsel" | b"clap" | b"irot" | b"imir" => is_essential,
                b"ispe" | b"auxC" | b"colr" | b"av1C" | b"pasp" | b"pixi" | b"clli" => true,
                _ => !is_essential,
            })?;
        }
    }
    Some(())
}

pub fn properties(bytes: &[u8]) -> Option<Vec<MediaBox<'_>>> {
    let all = children(bytes)?;
    all.iter().try_for_each(check_property).map(|()| all)
}

fn check_property(&MediaBox { name, body, .. }: &MediaBox) -> Option<()> {
    require(match &name {
        b"ispe" => size(be32(of_version_0(body)?, 0)?, be32(body, 8)?).is_some(),
        // The scan takes any name like that of alpha for it, and libavif only the very name.
        b"auxC" | b"auxi" => {
            of_version_0(body)?.contains(&0)
                && is_alpha(body) == (contains(body, b":alpha") || contains(body, b"auxid:1"))
        }
        b"colr" if body.starts_with(b"nclx") => body.get(10)? & 0x7F == 0,
        b"colr" => body.len() > 4,
        b"av1C" => body.len() >= 4 && body[0] == 0x81,
        b"pasp" => body.len() >= 8,
        b"clap" => body.len() >= 32,
        b"clli" => body.len() >= 4,
        b"irot" => *body.first()? < 4,
        b"imir" => *body.first()? < 2,
        b"pixi" => {
            let (&count, depths) = of_version_0(body)?.split_first()?;
            let depths = depths.get(..count.into()).filter(|depths| (1..=4).contains(&depths.len()))?;
            (1..=16).contains(&depths[0]) && depths.iter().all(|depth| *depth == depths[0])
        }
        b"a1op" => *body.first()? < 32,
        b"lsel" => matches!(be16(body, 0)?, 0..4 | 0xFFFF),
        b"a1lx" => matches!((body.first()?, body.len()), (0, 7..) | (1, 13..)),
        _ => true,
    })
}

/// A picture may have one colour profile and one description by numbers.
pub fn check_colours(properties: &[MediaBox]) -> Option<()> {
    let count = |kinds: &[&[u8; 4]]| {
        let is_counted = |found: &&MediaBox| kinds.iter().any(|kind| found.body.starts_with(*kind));
        properties.iter().filter(|found| &found.name == b"colr").filter(is_counted).count()
    };
    require(count(&[b"nclx"]) < 2 && count(&[b"prof", b"rICC"]) < 2)
}

pub fn is_alpha(auxiliary_type: &[u8]) -> bool {
    let name = &auxiliary_type[VERSION_BYTES..];
    name.starts_with(b"urn:mpeg:mpegB:cicp:systems:auxiliary:alpha\0")
        || name.starts_with(b"urn:mpeg:hevc:2015:auxid:1\0")
}
