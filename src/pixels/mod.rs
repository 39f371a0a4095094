//! Real pixel operations, matching Pillow's, and the statistics of a decoded picture.

mod stats;

pub use stats::PixelStats;

/// Eight-bit pixels with interleaved channels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub channels: u8,
    pub data: Vec<u8>,
}
