//! Whether the HEVC data of a HEIC file is whole.
//!
//! libheif makes a garbled picture of most damaged data without a word, and each build of it makes another. But every
//! row or slice must end where its last block does, so a decoder that insists on that finds the damage.

use batchlens_codec::{Decoded, Failure, Pixels};
use heic_decoder::{HeifError, decode_one_image, isobmff};

#[cfg(target_arch = "wasm32")]
#[unsafe(export_name = "decode")]
extern "C" fn check_input() -> Box<batchlens_codec::wasm::Answer> {
    batchlens_codec::wasm::answer(check)
}

/// It gives no pixels. A file that it cannot follow to the data is `Irregular`, since libheif may well read that.
pub fn check(file: &[u8]) -> Decoded {
    let colours = isobmff::parse(file).map_err(|_| Failure::Irregular)?;
    let alpha = colours.alpha.iter().flat_map(|alpha| &alpha.image.images);
    colours.images.iter().chain(alpha).try_for_each(|tile| match decode_one_image(tile) {
        Ok(_) => Ok(()),
        Err(HeifError::CabacDesync(_) | HeifError::Truncated { .. }) => Err(Failure::Refused),
        Err(_) => Err(Failure::Irregular),
    })?;
    Ok(Pixels::default())
}
