//! BMP, from OS/2's twelve-byte header to version 5.

mod runs;

use super::bytes::{le16, le32, slice, up_to};
use super::stored::unpack;
use super::{Colour, Damage, Decoding, Depth, Details, Format, Picture, Samples, Stored};
use serde::{Deserialize, Serialize};

pub const UNCOMPRESSED: u32 = 0;
pub const RLE8: u32 = 1;
pub const RLE4: u32 = 2;
pub const BIT_FIELDS: u32 = 3;
pub const CORE_HEADER: u32 = 12;
const FILE_HEADER_BYTES: usize = 14;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bmp {
    /// The length of the info header; `None` when the file ends before saying.
    pub header: Option<u32>,
    pub cut_in_header: bool,
    /// Per pixel.
    pub bits: u16,
    pub compression: u32,
    /// Red, green, blue and alpha, with `BIT_FIELDS`.
    pub masks: [u32; 4],
    /// The number of palette entries.
    pub colours: u32,
    pub cut_in_palette: bool,
    /// Whether every entry is a gray, in whatever order.
    pub only_grays: bool,
    /// For uncompressed rows that the file ends in.
    pub cut: Option<Cut>,
    /// Whether run-length codes give fewer pixels than the picture has.
    pub too_few_runs: bool,
    /// Whether they run over the end of a row or of the file.
    pub overlong_runs: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Cut {
    pub whole_rows: u32,
    /// The bytes that there are of the next row.
    pub unread: u32,
}

/// Where the parts of a file are.
#[derive(Default)]
struct Layout<'a> {
    width: u32,
    height: u32,
    top_down: bool,
    palette: Vec<[u8; 4]>,
    data: &'a [u8],
}

impl Bmp {
    pub fn stride(&self, width: u32) -> u64 {
        (u64::from(width) * u64::from(self.bits)).div_ceil(32) * 4
    }

    pub fn has_runs(&self) -> bool {
        matches!(self.compression, RLE8 | RLE4)
    }

    fn read<'a>(&mut self, bytes: &'a [u8]) -> Option<Layout<'a>> {
        let header = *self.header.insert(le32(bytes, FILE_HEADER_BYTES)?);
        let info = slice(bytes, FILE_HEADER_BYTES, header as usize)?;
        let mut layout = Layout::default();
        if header == CORE_HEADER {
            (layout.width, layout.height) = (le16(info, 4)?.into(), le16(info, 6)?.into());
            self.bits = le16(info, 10)?;
        } else if header >= 36 {
            let height = le32(info, 8)?.cast_signed();
            (layout.width, layout.height, layout.top_down) =
                (le32(info, 4)?, height.unsigned_abs(), height < 0);
            (self.bits, self.compression, self.colours) = (le16(info, 14)?, le32(info, 16)?, le32(info, 32)?);
        }
        if self.compression == BIT_FIELDS {
            let mask = |index: usize| le32(bytes, FILE_HEADER_BYTES + 40 + 4 * index);
            self.masks = [mask(0)?, mask(1)?, mask(2)?, if header >= 56 { mask(3)? } else { 0 }];
        }
        let header_end = FILE_HEADER_BYTES + info.len();
        let mut offset = le32(bytes, 10)? as usize;
        if self.bits <= 8 {
            self.colours = if self.colours == 0 { 1 << self.bits } else { self.colours };
            let entry = if header == CORE_HEADER { 3 } else { 4 };
            let palette = up_to(bytes, header_end, (self.colours as usize).saturating_mul(entry));
            self.cut_in_palette = palette.len() / entry < self.colours as usize;
            layout.palette =
                palette.chunks_exact(entry).take(257).map(|bgr| [bgr[2], bgr[1], bgr[0], 255]).collect();
            if offset == 0 || offset == header_end {
                offset = header_end + palette.len();
            }
            let mut used = layout.palette.iter().take(1 << self.bits);
            self.only_grays = used.all(|[red, green, blue, _]| red == green && green == blue);
        } else {
            self.colours = 0;
        }
        layout.data = bytes.get(offset..).unwrap_or_default();
        Some(layout)
    }

    /// The colour type and the bits of a sample. A palette that is just the grays in order is gray.
    fn colour(&self, palette: &[[u8; 4]]) -> (Colour, u8) {
        let is_ramp = palette.len() == self.colours as usize
            && palette
                .iter()
                .zip(0..)
                .all(|(entry, index)| entry[..3].iter().all(|value| u32::from(*value) == index));
        match self.bits {
            32 if self.masks[3] != 0 => (Colour::Rgba, 8),
            9.. => (Colour::Rgb, 8),
            _ if palette == [[0, 0, 0, 255], [255; 4]] => (Colour::Gray, 1),
            _ if is_ramp && self.colours != 2 => (Colour::Gray, 8),
            bits => (Colour::Palette, bits as u8),
        }
    }

    fn check_data(&mut self, layout: &Layout) {
        let (stride, present) = (self.stride(layout.width), layout.data.len() as u64);
        if self.has_runs() {
            self.too_few_runs = !runs::expand(layout, self.compression == RLE4, None);
            self.overlong_runs = !runs::stay_in_bounds(layout, self.compression == RLE4);
        } else if present < stride.saturating_mul(layout.height.into()) {
            self.cut = Some(Cut { whole_rows: (present / stride) as u32, unread: (present % stride) as u32 });
        }
    }
}

pub(super) fn inspect(bytes: &[u8], depth: Depth) -> Picture {
    let mut bmp = Bmp::default();
    let mut picture = Picture::new(Format::Bmp, Details::Bmp(Bmp::default()));
    let Some(layout) = bmp.read(bytes) else {
        let details = Details::Bmp(Bmp { cut_in_header: true, ..bmp });
        return Picture { damage: Some(Damage::Cut), details, ..picture };
    };
    (picture.width, picture.height) = (layout.width, layout.height);
    (picture.colour, picture.bits) = bmp.colour(&layout.palette);
    let is_known = matches!(
        (bmp.bits, bmp.compression),
        (1 | 2 | 4 | 8 | 16 | 24 | 32, UNCOMPRESSED) | (8, RLE8) | (4, RLE4) | (16 | 24 | 32, BIT_FIELDS)
    );
    if picture.pixels() == 0 {
        picture.damage = Some(Damage::Header);
    } else if !is_known {
        picture.decoding = Decoding::Unsupported;
    }
    if depth != Depth::Header && picture.pixels() > 0 && bmp.compression <= BIT_FIELDS {
        bmp.check_data(&layout);
        picture.damage = bmp.cut.map(|_| Damage::Cut).or(bmp.too_few_runs.then_some(Damage::Data));
    }
    Picture { details: Details::Bmp(bmp), ..picture }
}

pub(super) fn decode(bytes: &[u8], picture: &Picture) -> Result<Stored, String> {
    let mut bmp = Bmp::default();
    let layout = bmp.read(bytes).ok_or("the header is cut short")?;
    if bmp.bits > 8 {
        return super::decode::with_image_crate(image::codecs::bmp::BmpDecoder::new(std::io::Cursor::new(
            bytes,
        )));
    }
    // The image crate would look the palette up, and a mask needs its indices.
    let (width, pixels) = (layout.width as usize, picture.pixels() as usize);
    let mut indices = Vec::with_capacity(pixels);
    if bmp.has_runs() {
        runs::expand(&layout, bmp.compression == RLE4, Some(&mut indices));
    } else {
        let row_bytes = (width * usize::from(bmp.bits)).div_ceil(8);
        for row in layout.data.chunks_exact(bmp.stride(layout.width) as usize).take(layout.height as usize) {
            indices.extend(unpack(&row[..row_bytes], bmp.bits as u8, width));
        }
    }
    indices.resize(pixels, 0);
    if !layout.top_down {
        indices = indices.rchunks_exact(width).flatten().copied().collect();
    }
    if (picture.colour, picture.bits) == (Colour::Gray, 1) {
        indices.iter_mut().for_each(|index| *index = index.saturating_mul(255));
    }
    let stored = Stored::new(layout.width, layout.height, picture.colour, Samples::U8(indices));
    Ok(Stored { palette: layout.palette, ..stored })
}
