//! AVIF and HEIC, whose pixels are left to `codecs`.

use super::boxes::{MediaBox, boxes, find};
use super::bytes::{Cursor, be16, be32, contains, slice};
use super::{Colour, Damage, Details, Format, Picture, Spe, exif};
use serde::{Deserialize, Serialize};

/// The version and flags that begin many boxes.
const VERSION_BYTES: usize = 4;
/// The fixed fields of a sample description and its first entry, before that entry's boxes.
const SAMPLE_ENTRY_BYTES: usize = 8 + 8 + 78;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Heif {
    pub major_brand: [u8; 4],
    /// Whether the boxes that describe the picture are cut short.
    pub cut_in_header: bool,
    /// The orientation in its EXIF item. The picture's own comes from its rotation and mirror boxes.
    pub exif_orientation: u8,
    pub spe: Option<Spe>,
}

/// By the brands in the file's first box.
pub(super) fn format_of(bytes: &[u8]) -> Option<Format> {
    let brands = boxes(bytes).next().filter(|first| &first.name == b"ftyp")?.body.as_chunks::<4>().0;
    let has_any = |wanted: &[&[u8; 4]]| brands.iter().any(|brand| wanted.contains(&brand));
    if has_any(&[b"avif", b"avis"]) {
        Some(Format::Avif)
    } else {
        has_any(&[b"heic", b"heix", b"hevc", b"mif1", b"msf1"]).then_some(Format::Heif)
    }
}

pub(super) fn inspect(bytes: &[u8], format: Format) -> Picture {
    let mut picture = Picture::new(format, Details::Heif(Heif::default()));
    let major_brand = super::bytes::array(bytes, 8).unwrap_or_default();
    let meta = find(bytes, &[b"meta"]).and_then(|meta| meta.get(VERSION_BYTES..)).map(Meta);
    let movie = find(bytes, &[b"moov"]).filter(|_| &major_brand != b"avif");
    if movie.and_then(|movie| read_tracks(movie, &mut picture)).is_none() {
        meta.and_then(|meta| meta.read_primary(&mut picture));
    }
    let cut = boxes(bytes).find(|found| !found.whole).map(|found| found.name);
    let extents = meta.and_then(Meta::extents).unwrap_or_default();
    // Readers stop once they have the boxes that describe the picture, whatever follows.
    let cut_in_header = match cut {
        Some(name) if matches!(&name, b"ftyp" | b"meta" | b"moov") => true,
        _ => movie.is_none() && (meta.is_none() || &major_brand == b"avis"),
    };
    let is_cut = cut.is_some_and(|name| cut_in_header || (&name == b"mdat" && movie.is_some()))
        || extents.iter().any(|extent| extent.start.saturating_add(extent.length) > bytes.len() as u64);
    // libavif weighs each item against the file, and reads the EXIF, before it decodes anything.
    let exif = meta.and_then(|meta| meta.exif_extent(&extents));
    let is_cut_early = extents.iter().any(|extent| extent.length > bytes.len() as u64)
        || exif.is_some_and(|extent| extent.bytes(bytes).is_none());
    let heif = Heif {
        major_brand,
        spe: Spe::read(bytes).filter(|_| format == Format::Heif),
        cut_in_header: cut_in_header || (format == Format::Avif && is_cut_early),
        exif_orientation: exif.and_then(|extent| exif_orientation(extent.bytes(bytes)?)).unwrap_or(1),
    };
    let damage = if is_cut { Some(Damage::Cut) } else { (picture.pixels() == 0).then_some(Damage::Header) };
    Picture { damage, details: Details::Heif(heif), ..picture }
}

/// The compressed data of the primary picture, or of its tiles, and of its alpha.
pub(super) fn coded_pictures(bytes: &[u8]) -> Option<Vec<Vec<u8>>> {
    let meta = Meta(find(bytes, &[b"meta"])?.get(VERSION_BYTES..)?);
    let primary = meta.primary()?;
    let alphas = meta.references(b"auxl").filter(|(_, of)| *of == primary).map(|(alpha, _)| alpha);
    let pictures: Vec<u64> = std::iter::once(primary).chain(alphas).take(8).collect();
    let extents = meta.extents()?;
    let mut room = bytes.len();
    let mut data_of = |item: u64| {
        let mut data = Vec::new();
        for extent in extents.iter().filter(|extent| extent.item == item) {
            let run = extent.bytes(bytes)?;
            room = room.checked_sub(run.len())?;
            data.extend(run);
        }
        (!data.is_empty()).then_some(data)
    };
    let tiles_or_self = |item: u64| {
        let tiles: Vec<u64> =
            meta.references(b"dimg").filter(|(from, _)| *from == item).map(|(_, to)| to).collect();
        if tiles.is_empty() { vec![item] } else { tiles }
    };
    pictures.into_iter().flat_map(tiles_or_self).map(&mut data_of).collect()
}

/// Takes the depth and colour from a codec's configuration box.
fn read_configuration(property: &MediaBox, picture: &mut Picture) -> Option<()> {
    let (bits, is_gray) = match &property.name {
        b"av1C" => {
            let flags = property.body.get(2)?;
            (8 + 2 * (flags & 0x60).count_ones() as u8, flags & 0x10 != 0)
        }
        b"hvcC" => (8 + (property.body.get(17)? & 7), property.body.get(16)? & 3 == 0),
        _ => return None,
    };
    (picture.bits, picture.colour) = (bits, if is_gray { Colour::Gray } else { Colour::Rgb });
    Some(())
}

fn add_alpha(picture: &mut Picture) {
    picture.colour = Colour::of_channels(picture.colour.channels() + 1);
}

fn read_tracks(movie: &[u8], picture: &mut Picture) -> Option<()> {
    let tracks = || boxes(movie).filter(|found| &found.name == b"trak").map(|found| found.body);
    let is_auxiliary = |track: &&[u8]| find(track, &[b"tref", b"auxl"]).is_some();
    let (track, table) = tracks().filter(|track| !is_auxiliary(track)).find_map(|track| {
        let table = find(track, &[b"mdia", b"minf", b"stbl"])?;
        let entry = find(table, &[b"stsd"])?.get(SAMPLE_ENTRY_BYTES..)?;
        boxes(entry).find_map(|property| read_configuration(&property, picture)).map(|()| (track, table))
    })?;
    // The header ends in the width and height, each with sixteen bits of fraction.
    let size = find(track, &[b"tkhd"])?.last_chunk::<8>()?;
    (picture.width, picture.height) = (be16(size, 0)?.into(), be16(size, 4)?.into());
    picture.frames = be32(find(table, &[b"stsz"])?, 8)?.max(1);
    if tracks().any(|track| is_auxiliary(&track)) {
        add_alpha(picture);
    }
    Some(())
}

/// A run of the file that belongs to an item.
struct Extent {
    item: u64,
    start: u64,
    length: u64,
}

impl Extent {
    fn bytes<'a>(&self, file: &'a [u8]) -> Option<&'a [u8]> {
        slice(file, self.start.try_into().ok()?, self.length.try_into().ok()?)
    }
}

/// The block begins with the length of what precedes the TIFF header.
fn exif_orientation(block: &[u8]) -> Option<u8> {
    let preamble = be32(block, 0)? as usize;
    Some(exif::orientation(block[4..].get(preamble..)?))
}

#[derive(Clone, Copy)]
struct Meta<'a>(&'a [u8]);

impl<'a> Meta<'a> {
    /// A box's version, and what follows its flags.
    fn versioned(self, path: &[&[u8; 4]]) -> Option<(u8, Cursor<'a>)> {
        let body = find(self.0, path)?;
        Some((*body.first()?, Cursor(body.get(VERSION_BYTES..)?)))
    }

    fn primary(self) -> Option<u64> {
        let (version, mut input) = self.versioned(&[b"pitm"])?;
        input.number(if version == 0 { 2 } else { 4 })
    }

    fn read_primary(self, picture: &mut Picture) -> Option<()> {
        let primary = self.primary()?;
        let properties = self.properties(primary)?;
        let named =
            |name: &[u8; 4]| properties.iter().find(|found| found.name == *name).map(|found| found.body);
        // A grid has no configuration of its own, so its first tile speaks for it.
        let tile = self.references(b"dimg").find(|(from, _)| *from == primary).map(|(_, tile)| tile);
        let of_tile = tile.and_then(|tile| self.properties(tile)).unwrap_or_default();
        properties.iter().chain(&of_tile).find_map(|property| read_configuration(property, picture))?;
        (picture.width, picture.height) = (be32(named(b"ispe")?, 4)?, be32(named(b"ispe")?, 8)?);

        let setting = |name| named(name).and_then(|body| body.first()).map(|byte| usize::from(*byte));
        let by_quarter_turns = match setting(b"imir").map(|axis| axis & 1) {
            None => [1, 8, 3, 6],
            Some(0) => [4, 5, 2, 7],
            Some(_) => [2, 7, 4, 5],
        };
        picture.orientation = by_quarter_turns[setting(b"irot").unwrap_or(0) & 3];
        // No reader of HEIC shows the picture as it is stored: all crop it and turn it.
        if picture.format == Format::Heif {
            let side = |at| named(b"clap").and_then(|crop| be32(crop, at)?.checked_div(be32(crop, at + 4)?));
            let (width, height) = side(0).zip(side(8)).unwrap_or((picture.width, picture.height));
            (picture.width, picture.height) =
                if picture.is_sideways() { (height, width) } else { (width, height) };
            picture.orientation = 1;
        }

        let is_alpha = |property: &MediaBox| {
            &property.name == b"auxC"
                && (contains(property.body, b":alpha") || contains(property.body, b"auxid:1"))
        };
        let mut auxiliaries =
            self.references(b"auxl").filter(|(_, of)| *of == primary || Some(*of) == tile).take(8);
        if auxiliaries.any(|(item, _)| self.properties(item).is_some_and(|found| found.iter().any(is_alpha)))
        {
            add_alpha(picture);
        }
        Some(())
    }

    /// Each item that has references of this kind, with each item that it refers to.
    fn references(self, kind: &[u8; 4]) -> impl Iterator<Item = (u64, u64)> {
        let (version, input) = self.versioned(&[b"iref"]).unwrap_or((0, Cursor(&[])));
        let id_size = if version == 0 { 2 } else { 4 };
        boxes(input.0).filter(move |found| found.name == *kind).flat_map(move |found| {
            let mut input = Cursor(found.body);
            let (from, _count) = (input.number(id_size), input.number(2));
            std::iter::from_fn(move || from.zip(input.number(id_size)))
        })
    }

    fn properties(self, item: u64) -> Option<Vec<MediaBox<'a>>> {
        let all: Vec<MediaBox> = boxes(find(self.0, &[b"iprp", b"ipco"])?).collect();
        let mut input = Cursor(find(self.0, &[b"iprp", b"ipma"])?);
        let [version, _, _, flags] = input.array()?;
        let (index_size, index_mask) = if flags & 1 == 0 { (1, 0x7F) } else { (2, 0x7FFF) };
        for _ in 0..input.number(4)? {
            let (id, count) = (input.number(if version == 0 { 2 } else { 4 })?, usize::from(input.byte()?));
            let mut indices = Cursor(input.take(count * index_size)?);
            if id == item {
                let indices = std::iter::from_fn(|| indices.number(index_size));
                return Some(
                    indices
                        .filter_map(|index| all.get(((index & index_mask) as usize).checked_sub(1)?).copied())
                        .collect(),
                );
            }
        }
        None
    }

    /// The data of the items that keep it in the file itself, outside this box.
    fn extents(self) -> Option<Vec<Extent>> {
        let (version, mut input) = self.versioned(&[b"iloc"])?;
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
                extents.extend((method & 15 == 0).then_some(Extent { item, start, length }));
            }
        }
        Some(extents)
    }

    fn exif_extent(self, extents: &[Extent]) -> Option<&Extent> {
        let (version, mut entries) = self.versioned(&[b"iinf"])?;
        entries.take(if version == 0 { 2 } else { 4 })?;
        let entry = boxes(entries.0).find(|entry| slice(entry.body, 8, 4) == Some(b"Exif"))?;
        let item = be16(entry.body, VERSION_BYTES)?;
        extents.iter().find(|extent| extent.item == u64::from(item))
    }
}
