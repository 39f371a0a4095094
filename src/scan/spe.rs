//! SPE, a spectrometer's format, has no magic number. So imageio takes for one any file that its
//! other plugins refuse and that has a small number at byte 108.

use super::bytes::{array, le16, le32};
use serde::{Deserialize, Serialize};

const DATA_START: i128 = 4100;

/// What a file's bytes come to when they are read as an SPE header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Spe {
    pub height: u16,
    pub width: u16,
    /// Whether the number of frames comes out negative.
    pub negative_frames: bool,
    /// The numbers after the header; `None` when the file is shorter than a header.
    pub numbers: Option<u64>,
}

impl Spe {
    pub(super) fn read(bytes: &[u8]) -> Option<Spe> {
        let number_size = match le16(bytes, 108)? {
            0 | 1 | 8 => 4,
            2 | 3 => 2,
            _ => return None,
        };
        let (width, height) = (le16(bytes, 42)?, le16(bytes, 656)?);
        let has_footer = f32::from_le_bytes(array(bytes, 1992)?) >= 3.0;
        let end = if has_footer { u64::from_le_bytes(array(bytes, 678)?) } else { bytes.len() as u64 };
        let negative_frames = le32(bytes, 1446)?.cast_signed() < 0 || i128::from(end) < DATA_START;
        let numbers = u64::try_from(bytes.len() as i128 - DATA_START).ok().map(|length| length / number_size);
        (width > 0 && height > 0).then_some(Spe { height, width, negative_frames, numbers })
    }
}
