use super::{ColourSpace, Jpeg, Process};
use crate::scan::decode::Tolerance;
use crate::scan::{Colour, Samples, Stored};
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

/// Gives gray or RGB; CMYK is converted.
pub fn decode(bytes: &[u8], jpeg: &Jpeg, reduction: u8, tolerance: Tolerance) -> Result<Stored, String> {
    let (colour, output) = match jpeg.colour_space {
        ColourSpace::Gray => (Colour::Gray, ColorSpace::Luma),
        _ => (Colour::Rgb, ColorSpace::RGB),
    };
    let scale = match reduction {
        _ if jpeg.process == Process::Lossless => None,
        8.. => Some(JpegScale::Eighth),
        4.. => Some(JpegScale::Quarter),
        2.. => Some(JpegScale::Half),
        _ => None,
    };
    let options = DecoderOptions::default()
        .set_strict_mode(tolerance == Tolerance::Strict)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(output)
        .jpeg_set_scale(scale);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    let samples = decoder.decode().map_err(|error| error.to_string())?;
    let (width, height) = decoder
        .output_dimensions()
        .filter(|(width, height)| width * height * usize::from(colour.channels()) == samples.len())
        .ok_or("the decoder gave a picture of another size")?;
    Ok(Stored::new(width as u32, height as u32, colour, Samples::U8(samples)))
}
