//! Assembles a TIFF's strips and tiles, since the image crate would convert or refuse palettes,
//! planes, bands, signed samples and most JPEG data.

use super::page::{Layout, Page, Part};
use super::{Data, compression, photometric, sample_format};
use crate::scan::bytes::{Cursor, up_to};
use crate::scan::decode::Tolerance;
use crate::scan::ifd::Reader;
use crate::scan::jpeg::Stage;
use crate::scan::limits::MAX_DECODED_BYTES;
use crate::scan::stored::gray_scale;
use crate::scan::{Colour, Depth, Details, Picture, Samples, Stored, jpeg};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

const JPEG_START: &[u8] = b"\xFF\xD8";
const HORIZONTAL_PREDICTOR: u16 = 2;
const FLOAT_PREDICTOR: u16 = 3;

fn is_lossless(layout: &Layout) -> bool {
    use compression::{DEFLATE, LZW, NONE, OLD_DEFLATE, PACKBITS};
    matches!(layout.compression, NONE | LZW | DEFLATE | OLD_DEFLATE | PACKBITS)
        && !layout.pixel.subsampled
        && layout.pixel.bits.is_some()
        && parts_fit(layout)
}

/// A tile can be far larger than its picture.
fn parts_fit(layout: &Layout) -> bool {
    layout.row_bytes().saturating_mul(layout.part.1.into()) <= MAX_DECODED_BYTES
}

pub fn is_supported(layout: &Layout) -> bool {
    use photometric::{MIN_IS_BLACK, MIN_IS_WHITE, PALETTE, RGB, SEPARATED, YCBCR};
    let pixel = &layout.pixel;
    let is_number = match (pixel.photometric, pixel.format) {
        (Some(PALETTE), format) => format == sample_format::UNSIGNED && matches!(pixel.bits, Some(1..=8)),
        (_, sample_format::UNSIGNED | sample_format::SIGNED) => matches!(pixel.bits, Some(1..=32)),
        (_, sample_format::FLOAT) => matches!(pixel.bits, Some(32 | 64)),
        _ => false,
    };
    match (layout.compression, pixel.photometric.unwrap_or(MIN_IS_BLACK)) {
        (compression::FAX4, _) => {
            pixel.bits == Some(1) && pixel.samples == 1 && layout.part.0.max(layout.part.1) <= u16::MAX.into()
        }
        (compression::JPEG, MIN_IS_BLACK | RGB | YCBCR) => {
            pixel.bits == Some(8) && matches!(pixel.samples, 1 | 3) && !pixel.planar && parts_fit(layout)
        }
        (_, MIN_IS_WHITE | MIN_IS_BLACK | RGB | PALETTE | SEPARATED) => {
            is_lossless(layout) && is_number && pixel.samples <= u8::MAX.into()
        }
        _ => false,
    }
}

/// Whether every part decompresses to its size.
pub fn check(bytes: &[u8], page: &Page) -> Data {
    let fault = |part: Part| match page.layout.compression {
        compression::JPEG => stops_libjpeg(stored_bytes(bytes, &part), page).then_some(Data::Corrupt),
        _ => is_lossless(&page.layout).then(|| decompress(bytes, page, &part).err())?,
    };
    page.parts().find_map(fault).unwrap_or(Data::Sound)
}

fn stored_bytes<'a>(bytes: &'a [u8], part: &Part) -> &'a [u8] {
    let size = |number: u64| number.try_into().unwrap_or(usize::MAX);
    up_to(bytes, size(part.offset), part.byte_count.map_or(usize::MAX, size))
}

/// A part's data, joined to the tables that all parts share.
fn jpeg_stream(packed: &[u8], page: &Page) -> Option<Vec<u8>> {
    let data = packed.strip_prefix(JPEG_START)?;
    // The tables lose their end marker.
    let tables = page.jpeg_tables?.split_last_chunk::<2>().map_or(JPEG_START, |(tables, _)| tables);
    Some([tables, data].concat()).filter(|stream| stream.starts_with(JPEG_START))
}

fn stops_libjpeg(packed: &[u8], page: &Page) -> bool {
    let details = jpeg_stream(packed, page).map(|stream| jpeg::inspect(&stream, Depth::Structure).details);
    !packed.is_empty()
        && !matches!(details, Some(Details::Jpeg(jpeg)) if jpeg.error.as_ref().is_none_or(|(stage, _)| *stage > Stage::Rows))
}

fn decompress(bytes: &[u8], page: &Page, part: &Part) -> Result<Vec<u8>, Data> {
    let layout = &page.layout;
    let size = layout.row_bytes() as usize * part.rows as usize;
    let mut packed = match layout.compression {
        compression::NONE => stored_bytes(bytes, &Part { byte_count: Some(size as u64), ..*part }),
        _ => stored_bytes(bytes, part),
    }
    .to_vec();
    if layout.pixel.reversed_bits {
        packed.iter_mut().for_each(|byte| *byte = byte.reverse_bits());
    }
    let data = match layout.compression {
        // A sparse file leaves out the parts that are all zeros.
        _ if part.offset == 0 && part.byte_count == Some(0) => vec![0; size],
        compression::NONE => packed,
        compression::JPEG => decode_jpeg(&packed, page).ok_or(Data::Corrupt)?,
        compression::FAX4 => {
            expand_fax(&packed, layout.part.0 as u16, part.rows as u16).ok_or(Data::Corrupt)?
        }
        compression::PACKBITS => unpack_bits(&packed, size),
        compression::LZW => expand_lzw(&packed, size).ok_or(Data::Corrupt)?,
        _ => match decompress_to_vec_zlib_with_limit(&packed, size) {
            Ok(data) => data,
            Err(error) if error.status == TINFLStatus::HasMoreOutput => error.output,
            Err(_) => return Err(Data::Corrupt),
        },
    };
    if data.len() < size { Err(Data::Short) } else { Ok(data) }
}

fn decode_jpeg(packed: &[u8], page: &Page) -> Option<Vec<u8>> {
    let stream = &jpeg_stream(packed, page)?;
    let picture = jpeg::inspect(stream, Depth::Header);
    let Layout { part, pixel, .. } = &page.layout;
    let fits = picture.width == part.0
        && picture.height <= part.1.saturating_mul(2)
        && u16::from(picture.colour.channels()) == pixel.samples;
    fits.then(|| crate::scan::decode(stream, 1).ok()).flatten().map(|raster| raster.data)
}

/// Black is a set bit.
fn expand_fax(packed: &[u8], width: u16, rows: u16) -> Option<Vec<u8>> {
    let mut data = Vec::new();
    fax::decoder::decode_g4(packed.iter().copied(), width, Some(rows), |changes| {
        let start = data.len();
        data.resize(start + usize::from(width.div_ceil(8)), 0);
        for (column, colour) in fax::decoder::pels(changes, width).enumerate() {
            data[start + column / 8] |= u8::from(colour == fax::Color::Black) << (7 - column % 8);
        }
    })?;
    Some(data)
}

fn unpack_bits(packed: &[u8], size: usize) -> Vec<u8> {
    let (mut input, mut data) = (Cursor(packed), Vec::with_capacity(size));
    while let Some(header) = input.byte().filter(|_| data.len() < size).map(usize::from) {
        let run = match header {
            ..128 => {
                input.take((header + 1).min(size - data.len())).map(|literal| data.extend_from_slice(literal))
            }
            128 => Some(()),
            _ => input.byte().map(|value| data.resize(size.min(data.len() + 257 - header), value)),
        };
        if run.is_none() {
            break;
        }
    }
    data
}

fn expand_lzw(mut packed: &[u8], size: usize) -> Option<Vec<u8>> {
    use weezl::{BitOrder, LzwStatus, decode::Decoder};
    // Before TIFF 6, the bits of a code came in the other order.
    let is_old = matches!(packed, [0, second, ..] if second & 1 == 1);
    let mut decoder = if is_old {
        Decoder::new(BitOrder::Lsb, 8)
    } else {
        Decoder::with_tiff_size_switch(BitOrder::Msb, 8)
    };
    let (mut data, mut written) = (vec![0; size], 0);
    loop {
        let step = decoder.decode_bytes(packed, &mut data[written..]);
        (packed, written) = (&packed[step.consumed_in..], written + step.consumed_out);
        if written == size || !matches!(step.status.ok()?, LzwStatus::Ok) {
            data.truncate(written);
            return Some(data);
        }
    }
}

/// The samples of one row of a part, as bare bits, with the predictor undone.
fn read_row(row: &mut [u8], layout: &Layout, big_endian: bool, values: &mut Vec<u64>) {
    let bits = usize::from(layout.pixel.bits.unwrap_or(8));
    let step = layout.samples_per_plane() as usize;
    let count = layout.part.0 as usize * step;
    let predictor = if layout.compression == compression::NONE { 1 } else { layout.predictor };
    let append = |value: u64, byte: &u8| value << 8 | u64::from(*byte);
    values.clear();
    if predictor == FLOAT_PREDICTOR && bits >= 16 {
        // The differences are between bytes, which are sorted by significance.
        (step..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - step]));
        values.extend((0..count).map(|index| row[index..].iter().step_by(count).fold(0, append)));
    } else if !bits.is_multiple_of(8) {
        let bit = |at: usize| u64::from(row[at / 8] >> (7 - at % 8) & 1);
        values.extend(
            (0..count)
                .map(|index| (index * bits..(index + 1) * bits).fold(0, |value, at| value << 1 | bit(at))),
        );
    } else if big_endian {
        values.extend(row.chunks_exact(bits / 8).map(|bytes| bytes.iter().fold(0, append)));
    } else {
        values.extend(row.chunks_exact(bits / 8).map(|bytes| bytes.iter().rev().fold(0, append)));
    }
    if predictor == HORIZONTAL_PREDICTOR {
        let mask = u64::MAX >> (64 - bits);
        (step..count).for_each(|at| values[at] = values[at].wrapping_add(values[at - step]) & mask);
    }
}

struct Assembly<'a> {
    bytes: &'a [u8],
    page: &'a Page<'a>,
    big_endian: bool,
    tolerance: Tolerance,
}

impl Assembly<'_> {
    fn samples<T: Copy + Default>(&self, convert: impl Fn(u64) -> T) -> Result<Vec<T>, String> {
        let layout = &self.page.layout;
        let (width, channels) = (layout.width as usize, usize::from(layout.pixel.samples));
        let mut samples = vec![T::default(); width * layout.height as usize * channels];
        let mut values = Vec::new();
        for part in self.page.parts() {
            let mut data = match decompress(self.bytes, self.page, &part) {
                Ok(data) => data,
                Err(_) if self.tolerance == Tolerance::Lenient && is_lossless(layout) => continue,
                Err(_) => return Err("a strip or tile is damaged".into()),
            };
            let lines = samples.chunks_exact_mut(width * channels).skip(part.top as usize);
            for (row, line) in data.chunks_exact_mut(layout.row_bytes() as usize).zip(lines) {
                read_row(row, layout, self.big_endian, &mut values);
                let targets = line[part.left as usize * channels + part.plane as usize..].iter_mut();
                targets
                    .step_by(layout.planes() as usize)
                    .zip(&values)
                    .for_each(|(target, value)| *target = convert(*value));
            }
        }
        Ok(samples)
    }
}

pub fn decode(bytes: &[u8], picture: &Picture, tolerance: Tolerance) -> Result<Stored, String> {
    let reader = Reader::new(bytes).ok_or("the header is damaged")?;
    let directory = reader.first_directory().ok_or("the directory is missing")?;
    let page = Page::read(&directory);
    if super::page::fault(&directory, &page.layout).is_some() {
        return Err("the directory is damaged".into());
    }
    let assembly = Assembly { bytes, page: &page, big_endian: reader.big_endian, tolerance };
    let (pixel, bits) = (&page.layout.pixel, picture.bits);
    let invert = if pixel.photometric == Some(photometric::MIN_IS_WHITE) { u8::MAX } else { 0 };
    let samples = match (pixel.format, bits) {
        (sample_format::FLOAT, 32) => Samples::F32(assembly.samples(|value| f32::from_bits(value as u32))?),
        (sample_format::FLOAT, _) => Samples::F32(assembly.samples(|value| f64::from_bits(value) as f32)?),
        (sample_format::SIGNED, _) => Samples::F32(
            assembly.samples(|value| ((value << (64 - bits)).cast_signed() >> (64 - bits)) as f32)?,
        ),
        _ if picture.colour == Colour::Palette => Samples::U8(assembly.samples(|value| value as u8)?),
        (_, ..=8) => Samples::U8(assembly.samples(|value| (value as u8 * gray_scale(bits)) ^ invert)?),
        (_, ..=16) => Samples::U16(assembly.samples(|value| value as u16)?),
        _ => Samples::F32(assembly.samples(|value| value as f32)?),
    };
    // The colour map has all the reds, then the greens, then the blues.
    let entries = page.colour_map.len() / 3;
    let channel = |index: usize, channel: usize| (page.colour_map[channel * entries + index] >> 8) as u8;
    let palette =
        (0..entries.min(256)).map(|index| [channel(index, 0), channel(index, 1), channel(index, 2), 255]);
    Ok(Stored {
        palette: palette.collect(),
        ..Stored::new(picture.width, picture.height, picture.colour, samples)
    })
}
