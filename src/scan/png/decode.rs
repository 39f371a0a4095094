use super::plain;
use crate::scan::decode::Tolerance;
use crate::scan::limits::MAX_DECODED_BYTES;
use crate::scan::stored::{gray_scale, unpack};
use crate::scan::{Colour, Details, Picture, Samples, Stored};
use std::io::Cursor;

pub fn decode(bytes: &[u8], picture: &Picture, tolerance: Tolerance) -> Result<Stored, String> {
    let mut options = png::DecodeOptions::default();
    // The chunk walk has checked the CRCs.
    options.set_ignore_crc(true);
    options.set_ignore_adler32(true);
    options.set_ignore_text_chunk(true);
    options.set_ignore_iccp_chunk(true);
    let mut decoder = png::Decoder::new_with_options(Cursor::new(bytes), options);
    decoder.set_limits(png::Limits { bytes: MAX_DECODED_BYTES as usize });
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let length = reader.output_buffer_size().ok_or("the picture is too large")?;
    let data = if tolerance == Tolerance::Strict {
        let is_plain = matches!(&picture.details, Details::Png(png) if !png.interlaced && !png.animated);
        is_plain
            .then(|| plain::rows(bytes, picture))
            .flatten()
            .ok_or("its stream must be checked by itself")?
    } else {
        let mut data = vec![0; length];
        // What it has decoded before an error is kept.
        let _ = reader.next_frame(&mut data);
        data
    };

    let Picture { width, height, colour, bits, .. } = *picture;
    let scale = if colour == Colour::Gray && bits < 8 { gray_scale(bits) } else { 1 };
    let samples = match bits {
        16 => Samples::U16(data.chunks_exact(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]])).collect()),
        8 => Samples::U8(data),
        _ => Samples::U8(
            unpack(&data, bits, width as usize).into_iter().map(|sample| sample * scale).collect(),
        ),
    };
    let mut stored = Stored::new(width, height, colour, samples);
    let transparency = reader.info().trns.as_deref().unwrap_or_default();
    if colour == Colour::Palette {
        let entries = reader.info().palette.as_deref().unwrap_or_default().chunks_exact(3);
        let alphas = transparency.iter().copied().chain(std::iter::repeat(255));
        stored.palette = entries.zip(alphas).map(|(rgb, alpha)| [rgb[0], rgb[1], rgb[2], alpha]).collect();
    } else if !transparency.is_empty() {
        // The decoder has already cut the key down to one byte a channel, unless it needs two.
        let values = transparency.chunks_exact(if bits == 16 { 2 } else { 1 });
        let number = |bytes: &[u8]| bytes.iter().fold(0, |value, byte| value << 8 | u16::from(*byte));
        stored.key = Some(values.map(|bytes| number(bytes) * u16::from(scale)).collect());
    }
    Ok(stored)
}
