//! JPEG 2000 through openjp2, a port of the OpenJPEG that Pillow and OpenCV use.

#[cfg(target_arch = "wasm32")]
mod heap;
mod stream;

use batchlens_codec::{Decoded, Failure, Pixels};
use openjp2::openjpeg::opj_dparameters_t;
use openjp2::{CODEC_FORMAT, Codec, J2K_CODESTREAM_MAGIC, OPJ_COLOR_SPACE, opj_image};
use std::io::Cursor;

#[cfg(target_arch = "wasm32")]
#[unsafe(export_name = "decode")]
extern "C" fn decode_input() -> Box<batchlens_codec::wasm::Answer> {
    batchlens_codec::wasm::answer(decode)
}

pub fn decode(file: &[u8]) -> Decoded {
    read(file).ok_or(Failure::Refused)
}

fn read(bytes: &[u8]) -> Option<Pixels> {
    let is_bare = bytes.starts_with(J2K_CODESTREAM_MAGIC);
    let format = if is_bare { CODEC_FORMAT::OPJ_CODEC_J2K } else { CODEC_FORMAT::OPJ_CODEC_JP2 };
    let mut input = Cursor::new(bytes);
    // SAFETY: the stream is dropped before its input.
    let (mut codec, mut stream) = (Codec::new_decoder(format)?, unsafe { stream::of(&raw mut input) });
    codec.setup_decoder(&mut opj_dparameters_t::default());
    let mut image = codec.read_header(&mut stream)?;
    let is_sound = codec.decode(&mut stream, &mut image) != 0 && codec.end_decompress(&mut stream) != 0;
    is_sound.then(|| interleave(&image))?
}

/// Every component is stretched to the first one's size, and shifted to fill its bytes, as Pillow does.
fn interleave(image: &opj_image) -> Option<Pixels> {
    let components = image.comps()?;
    let (first, channels) = (components.first()?, components.len());
    let (width, height) = (first.w as usize, first.h as usize);
    let sample_bytes = if channels == 1 && first.prec > 8 { 2 } else { 1 };
    let mut data = vec![0; width * height * channels * sample_bytes];
    for (channel, component) in components.iter().enumerate() {
        let samples = component.data()?;
        let zero = i64::from(component.sgnd != 0) << (component.prec - 1);
        let columns: Vec<usize> = (0..width).map(|x| scaled(x, component.w, first.w)).collect();
        for (y, row) in data.chunks_exact_mut(width * channels * sample_bytes).enumerate() {
            let source = &samples[scaled(y, component.h, first.h) * component.w as usize..];
            for (pixel, column) in row.chunks_exact_mut(channels * sample_bytes).zip(&columns) {
                let value = ((i64::from(source[*column]) + zero) << (8 * sample_bytes)) >> component.prec;
                pixel[channel * sample_bytes] = value as u8;
                if sample_bytes == 2 {
                    pixel[1] = (value >> 8) as u8;
                }
            }
        }
    }
    if channels >= 3 && image.color_space == OPJ_COLOR_SPACE::OPJ_CLRSPC_SYCC {
        data.chunks_exact_mut(channels).for_each(ycc_to_rgb);
    }
    Some(Pixels { width: first.w, height: first.h, channels: channels as u32, data })
}

fn scaled(place: usize, to: u32, from: u32) -> usize {
    (place as u64 * u64::from(to) / u64::from(from)) as usize
}

fn ycc_to_rgb(pixel: &mut [u8]) {
    let (luma, blue, red) = (f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0);
    let rgb = [luma + 1.402 * red, luma - 0.344 * blue - 0.714 * red, luma + 1.772 * blue];
    pixel[..3].copy_from_slice(&rgb.map(|value| value.round() as u8));
}
