//! The walk over a PNG's chunks.

use super::{ChunkName, Flaw, Place, Png, rows};
use crate::scan::bytes::{array, be32, up_to};
use crate::scan::{Colour, Depth, Details, Format, Picture, exif};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

const SIGNATURE_BYTES: usize = 8;
/// Deflate cannot shrink data by more than this.
const BEST_RATIO: u64 = 1032;
const LARGEST_TEXT: usize = 1 << 20;
const LONGEST_SIDE: u32 = 1_000_000;
/// A ruined file would list thousands, and the first few decide.
const MOST_FLAWS: usize = 8;

struct Walker<'a> {
    picture: Picture,
    png: Png,
    place: Place,
    has_header: bool,
    has_palette: bool,
    /// The bodies of the first run of IDAT chunks.
    data: Vec<&'a [u8]>,
    declared_frames: u32,
    frames_seen: u32,
    next_sequence: u32,
    /// Whether the IDAT picture stands outside the animation.
    has_default_image: bool,
}

pub fn inspect(bytes: &[u8], depth: Depth) -> Picture {
    let mut walker = Walker {
        picture: Picture::new(Format::Png, Details::Png(Png::default())),
        png: Png::default(),
        place: Place::Header,
        has_header: false,
        has_palette: false,
        data: Vec::new(),
        declared_frames: 0,
        frames_seen: 0,
        next_sequence: 0,
        has_default_image: false,
    };
    let mut rest = &bytes[SIGNATURE_BYTES..];
    let stop = walker.walk(&mut rest, depth).err();
    walker.png.flaws.extend(stop.map(|flaw| (walker.place, flaw)));
    if depth != Depth::Header {
        walker.check_rows(depth);
        if matches!(stop, Some(Flaw::BadName(_) | Flaw::CutBetweenChunks(_))) && leads_past_end(rest) {
            walker.png.flaws.push((walker.place, Flaw::LeadsPastEnd));
        }
    }
    let Walker { picture, png, declared_frames, has_default_image, .. } = walker;
    let frames = if png.animated { declared_frames + u32::from(has_default_image) } else { 1 };
    Picture { frames, damage: png.damage(), details: Details::Png(png), ..picture }
}

/// The bodies of the first run of IDAT chunks, in a file whose chunks are sound.
pub fn image_data(bytes: &[u8]) -> Vec<&[u8]> {
    let mut rest = up_to(bytes, SIGNATURE_BYTES, bytes.len());
    let chunks = std::iter::from_fn(|| {
        let (name, body) = (array(rest, 4)?, up_to(rest, 8, be32(rest, 0)? as usize));
        rest = up_to(rest, 12 + body.len(), rest.len());
        Some((&name == b"IDAT", body))
    });
    chunks.skip_while(|(is_data, _)| !is_data).map_while(|(is_data, body)| is_data.then_some(body)).collect()
}

/// Follows the lengths from a chunk's start as Pillow does with LOAD_TRUNCATED_IMAGES, whatever the names.
fn leads_past_end(mut rest: &[u8]) -> bool {
    while let Some(length) = be32(rest, 0) {
        let name = up_to(rest, 4, 4);
        if name == b"IEND" || !name.is_ascii() {
            return false;
        }
        let Some(after) = rest[4 + name.len()..].get(length as usize..) else { return name != b"IDAT" };
        rest = after.get(4..).unwrap_or_default();
    }
    false
}

impl<'a> Walker<'a> {
    fn note(&mut self, flaw: Flaw) {
        if self.png.flaws.len() < MOST_FLAWS && !self.png.flaws.contains(&(self.place, flaw)) {
            self.png.flaws.push((self.place, flaw));
        }
    }

    fn note_if(&mut self, holds: bool, flaw: Flaw) {
        if holds {
            self.note(flaw);
        }
    }

    /// An error is a flaw that nothing can be read after, and leaves `unread` at its chunk.
    fn walk(&mut self, unread: &mut &'a [u8], depth: Depth) -> Result<(), Flaw> {
        loop {
            let rest = *unread;
            let (length, name) =
                be32(rest, 0).zip(array(rest, 4)).ok_or(Flaw::CutBetweenChunks(rest.len() as u8))?;
            if !name.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'_') {
                return Err(Flaw::BadName(name));
            }
            let body = up_to(rest, 8, length as usize);
            self.enter(name, body);
            if depth == Depth::Header && self.place != Place::Header {
                return Ok(());
            }
            if body.len() < length as usize {
                return Err(Flaw::CutInChunk(name));
            }
            self.read_chunk(name, body);
            let checksum = be32(rest, 8 + body.len()).ok_or(Flaw::CutInChecksum(name))?;
            self.note_if(crc32fast::hash(&rest[4..8 + body.len()]) != checksum, Flaw::BadChecksum(name));
            if &name == b"IEND" {
                return Ok(());
            }
            *unread = &rest[12 + body.len()..];
        }
    }

    /// What a chunk's name alone says about where we are.
    fn enter(&mut self, name: ChunkName, body: &'a [u8]) {
        let is_unknown_critical =
            name[0].is_ascii_uppercase() && !matches!(&name, b"IHDR" | b"PLTE" | b"IDAT" | b"IEND");
        let is_misnamed = !name.iter().all(u8::is_ascii_alphabetic) || name[2].is_ascii_lowercase();
        if self.place == Place::Header && matches!(&name, b"IDAT" | b"IEND") {
            self.note_if(!self.has_header, Flaw::BadColourType);
            self.note_if(self.picture.colour == Colour::Palette && !self.has_palette, Flaw::MissingPalette);
            self.note_if(&name == b"IEND", Flaw::NoImageData);
            self.has_default_image = self.frames_seen == 0;
            self.place = Place::Rows;
        }
        match (self.place, &name) {
            (Place::Rows, b"IDAT") => self.data.push(body),
            (Place::Rows | Place::Trailer, b"fcTL") if self.png.animated => self.place = Place::LaterFrames,
            (Place::Rows, _) => self.place = Place::Trailer,
            _ => {}
        }
        self.note_if(is_unknown_critical || is_misnamed, Flaw::BadCriticalChunk);
    }

    fn read_chunk(&mut self, name: ChunkName, body: &[u8]) {
        if body.len() < self.shortest(name) {
            return self.note(Flaw::ShortChunk(name));
        }
        let in_header = self.place == Place::Header;
        match &name {
            b"IHDR" => self.read_header(body),
            b"PLTE" if in_header && self.picture.colour == Colour::Palette => {
                let is_valid =
                    !self.has_palette && body.len().is_multiple_of(3) && (3..=768).contains(&body.len());
                self.note_if(!is_valid, Flaw::BadCriticalChunk);
                self.has_palette = true;
            }
            b"tRNS" if in_header => {
                self.picture.transparency_key = !self.picture.colour.has_alpha() && !body.is_empty();
            }
            b"eXIf" => self.picture.orientation = exif::orientation(body),
            b"iCCP" | b"zTXt" | b"iTXt" => self.check_compressed(name, body),
            b"acTL" if in_header => {
                self.declared_frames = be32(body, 0).unwrap_or(0);
                self.png.animated = !self.png.animated && (1..=1 << 31).contains(&self.declared_frames);
            }
            b"fcTL" | b"fdAT" => self.read_frame(name, body),
            b"IEND" => self
                .note_if(self.png.animated && self.frames_seen < self.declared_frames, Flaw::MissingFrames),
            _ => {}
        }
    }

    fn shortest(&self, name: ChunkName) -> usize {
        match (&name, self.picture.colour) {
            (b"IHDR", _) => 13,
            (b"tRNS", Colour::Gray) => 2,
            (b"tRNS", Colour::Rgb) => 6,
            (b"gAMA" | b"fdAT", _) => 4,
            (b"cHRM", _) => 32,
            (b"sRGB", _) => 1,
            (b"pHYs", _) => 9,
            (b"acTL", _) => 8,
            (b"fcTL", _) => 26,
            _ => 0,
        }
    }

    fn read_header(&mut self, body: &[u8]) {
        self.note_if(self.has_header || body.len() != 13, Flaw::BadCriticalChunk);
        if std::mem::replace(&mut self.has_header, true) {
            return;
        }
        let Some([bits, colour_type, compression, filter, interlace]) = array(body, 8) else { return };
        let (width, height) = be32(body, 0).zip(be32(body, 4)).unwrap_or_default();
        let sides_fit = [width, height].iter().all(|side| side.cast_signed() > 0);
        self.note_if(filter != 0, Flaw::BadFilterMethod);
        self.note_if(compression != 0 || interlace > 1 || !sides_fit, Flaw::BadHeaderField);
        self.note_if(width.max(height) > LONGEST_SIDE, Flaw::LongSide);
        self.picture.colour = match (colour_type, bits) {
            (0, 1 | 2 | 4 | 8 | 16) => Colour::Gray,
            (2, 8 | 16) => Colour::Rgb,
            (3, 1 | 2 | 4 | 8) => Colour::Palette,
            (4, 8 | 16) => Colour::GrayAlpha,
            (6, 8 | 16) => Colour::Rgba,
            _ => return self.note(Flaw::BadColourType),
        };
        (self.picture.width, self.picture.height, self.picture.bits) = (width, height, bits);
        self.png.interlaced = interlace != 0;
    }

    fn check_compressed(&mut self, name: ChunkName, body: &[u8]) {
        let Some(keyword_end) = memchr::memchr(0, body) else { return };
        let stream = match (&name, &body[keyword_end + 1..]) {
            (b"iTXt", [1..=255, 0, rest @ ..]) => {
                rest.splitn(3, |byte| *byte == 0).nth(2).unwrap_or_default()
            }
            (b"iTXt", _) | (_, []) => return,
            (_, [0, rest @ ..]) => rest,
            (_, [method, ..]) => return self.note(Flaw::UnknownCompression(name, *method)),
        };
        if stream.len() as u64 * BEST_RATIO > LARGEST_TEXT as u64 {
            let inflated = decompress_to_vec_zlib_with_limit(stream, LARGEST_TEXT);
            self.note_if(
                inflated.is_err_and(|error| error.status == TINFLStatus::HasMoreOutput),
                Flaw::HugeText,
            );
        }
    }

    fn read_frame(&mut self, name: ChunkName, body: &[u8]) {
        let field = |index: usize| u64::from(be32(body, 4 * index).unwrap_or(0));
        let lacks_control = &name == b"fdAT" && self.frames_seen == 0;
        self.note_if(lacks_control || field(0) != u64::from(self.next_sequence), Flaw::FrameOutOfSequence);
        self.next_sequence += 1;
        if &name == b"fcTL" {
            self.frames_seen += 1;
            let fits = field(1) + field(3) <= self.picture.width.into()
                && field(2) + field(4) <= self.picture.height.into();
            self.note_if(!fits, Flaw::FrameOutOfBounds);
        }
    }

    /// Inflates the rows of a file that looks wrong, to learn whether they are all there.
    fn check_rows(&mut self, depth: Depth) {
        if self.data.is_empty() || self.picture.pixels() == 0 {
            return;
        }
        let layout = rows::Layout::new(&self.picture, self.png.interlaced);
        let compressed: u64 = self.data.iter().map(|body| body.len() as u64).sum();
        if depth != Depth::Data && self.png.flaws.is_empty() && compressed * BEST_RATIO >= layout.bytes() {
            return;
        }
        let found = rows::check(&self.data, &layout);
        let cut = Flaw::CutInChunk(*b"IDAT");
        let before_cut = (self.png.flaws.last() == Some(&(Place::Rows, cut)))
            .then(|| rows::check(&self.data[..self.data.len() - 1], &layout));
        // A chunk that is cut after the whole stream is one more that readers pass over.
        let is_spare = before_cut == Some(None);
        let flaws = &mut self.png.flaws;
        // One that holds only the stream's end is data to libpng, and a trailing chunk to Pillow.
        if before_cut == Some(Some((Place::AfterRows, Flaw::UnfinishedStream))) {
            flaws.push((Place::Trailer, cut));
        }
        if found.is_none_or(|(place, _)| place == Place::AfterRows) {
            for (place, flaw) in flaws.iter_mut().filter(|(place, _)| *place == Place::Rows) {
                let is_past_data = found.is_none()
                    && matches!(flaw, Flaw::CutBetweenChunks(_) | Flaw::BadName(_))
                    || is_spare && matches!(flaw, Flaw::CutInChunk(_));
                *place = if is_past_data { Place::Trailer } else { Place::AfterRows };
            }
        }
        if let Some((place, flaw)) = found {
            // A stream that breaks does so before a cut; one that merely stops is explained by it.
            let stops = matches!(flaw, Flaw::UnfinishedStream | Flaw::TooFewRows { ends_with_row: false });
            let index = flaws.partition_point(|(other, _)| *other < place || (stops && *other == place));
            flaws.insert(index, (place, flaw));
        }
    }
}
