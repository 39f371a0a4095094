//! AVIF and HEIC, whose pixels are left to `codecs`.

use super::boxes::{MediaBox, boxes, find};
use super::bytes::{be16, be32, contains};
use super::meta::{Extent, IN_FILE, Meta, SAMPLE_ENTRY_BYTES};
use super::{Colour, Damage, Details, Format, Picture, Spe, exif};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Heif {
    pub major_brand: [u8; 4],
    pub header: Header,
    /// The orientation in its EXIF item. The picture's own comes from its rotation and mirror boxes.
    pub exif_orientation: u8,
    pub spe: Option<Spe>,
}

/// The boxes and items that a reader needs before it decodes anything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Header {
    #[default]
    Whole,
    Cut,
    /// OpenCV knows AVIF by parsing `SIGNATURE_BYTES` of it, and gives up if that leads to a place beyond them.
    BeyondSignature,
}

const SIGNATURE_BYTES: u64 = 500;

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
    let meta = Meta::of(bytes);
    let movie = find(bytes, &[b"moov"]).filter(|_| &major_brand != b"avif");
    if movie.and_then(|movie| read_tracks(movie, &mut picture)).is_none() {
        meta.and_then(|meta| read_primary(meta, &mut picture));
    }
    let cut = boxes(bytes).find(|found| !found.whole).map(|found| found.name);
    let mut extents = meta.and_then(Meta::extents).unwrap_or_default();
    extents.retain(|extent| extent.method == IN_FILE);
    // Readers stop once they have the boxes that describe the picture, whatever follows.
    let cut_in_header = match cut {
        Some(name) if matches!(&name, b"ftyp" | b"meta" | b"moov") => true,
        _ => movie.is_none() && (meta.is_none() || &major_brand == b"avis"),
    };
    let is_cut = cut.is_some_and(|name| cut_in_header || (&name == b"mdat" && movie.is_some()))
        || extents.iter().any(|extent| extent.start.saturating_add(extent.length) > bytes.len() as u64);
    // libavif weighs each item against the file, and reads the EXIF, before it decodes anything.
    let exif = meta.and_then(|meta| meta.items().find(|(_, kind)| kind == b"Exif"));
    let exif = exif.and_then(|(item, _)| extents.iter().find(|extent| extent.item == item));
    let is_cut_early = extents.iter().any(|extent| extent.length > bytes.len() as u64)
        || exif.is_some_and(|extent| extent.bytes(bytes).is_none());
    let header = match format == Format::Avif {
        is_avif if cut_in_header || (is_avif && is_cut_early) => Header::Cut,
        true if leads_beyond_signature(bytes, &extents) => Header::BeyondSignature,
        _ => Header::Whole,
    };
    let heif = Heif {
        major_brand,
        spe: Spe::read(bytes).filter(|_| format == Format::Heif),
        header,
        exif_orientation: exif.and_then(|extent| exif_orientation(extent.bytes(bytes)?)).unwrap_or(1),
    };
    let damage = if is_cut { Some(Damage::Cut) } else { (picture.pixels() == 0).then_some(Damage::Header) };
    Picture { damage, details: Details::Heif(heif), ..picture }
}

/// The first of libavif's reads that the signature cannot serve decides: one that begins inside it is forgiven.
fn leads_beyond_signature(bytes: &[u8], extents: &[Extent]) -> bool {
    let is_header = |found: &MediaBox| matches!(&found.name, b"meta" | b"moov");
    let headers = boxes(bytes).filter(is_header).map(|found| {
        let start = (found.body.as_ptr().addr() - bytes.as_ptr().addr()) as u64;
        (start - 8, start + found.body.len() as u64)
    });
    let items = Meta::of(bytes).and_then(items_read_with_header).unwrap_or_default();
    let of_items = items.into_iter().filter_map(|item| extents.iter().find(|extent| extent.item == item));
    let mut reads = headers.chain(of_items.map(|at| (at.start, at.start.saturating_add(at.length))));
    reads.find(|(_, end)| *end > SIGNATURE_BYTES).is_some_and(|(start, _)| start > SIGNATURE_BYTES)
}

/// The first of each kind, in the order of their reading.
fn items_read_with_header(meta: Meta) -> Option<Vec<u64>> {
    let primary = meta.primary()?;
    let first = |wanted: &[u8; 4]| meta.items().find(|(_, kind)| kind == wanted).map(|(item, _)| item);
    // Without a description of the colours, it looks for one in the compressed data.
    let describes = |property: &MediaBox| &property.name == b"colr" && property.body.starts_with(b"nclx");
    let tile = meta.references(b"dimg").find(|(from, _)| *from == primary).map(|(_, tile)| tile);
    let data = (!meta.properties(primary)?.iter().any(describes)).then(|| tile.unwrap_or(primary));
    Some([first(b"grid"), first(b"Exif"), first(b"mime"), data].into_iter().flatten().collect())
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

/// The block begins with the length of what precedes the TIFF header.
fn exif_orientation(block: &[u8]) -> Option<u8> {
    let preamble = be32(block, 0)? as usize;
    Some(exif::orientation(block[4..].get(preamble..)?))
}

fn read_primary(meta: Meta, picture: &mut Picture) -> Option<()> {
    let primary = meta.primary()?;
    let properties = meta.properties(primary)?;
    let named = |name: &[u8; 4]| properties.iter().find(|found| found.name == *name).map(|found| found.body);
    // A grid has no configuration of its own, so its first tile speaks for it.
    let tile = meta.references(b"dimg").find(|(from, _)| *from == primary).map(|(_, tile)| tile);
    let of_tile = tile.and_then(|tile| meta.properties(tile)).unwrap_or_default();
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
        meta.references(b"auxl").filter(|(_, of)| *of == primary || Some(*of) == tile).take(8);
    if auxiliaries.any(|(item, _)| meta.properties(item).is_some_and(|found| found.iter().any(is_alpha))) {
        add_alpha(picture);
    }
    Some(())
}
