//! What the decoders answer, and how a host that has one as a wasm module reads that.

#[cfg(target_arch = "wasm32")]
pub mod wasm;

/// Interleaved samples. Gray of over eight bits takes two bytes each, little-endian.
#[derive(Default)]
pub struct Pixels {
    pub width: u32,
    pub height: u32,
    pub channels: u32,
    pub data: Vec<u8>,
}

#[derive(Clone, Copy)]
pub enum Failure {
    /// The compressed data is damaged.
    Refused = 1,
    /// Something else is irregular, which each library takes in its own way.
    Irregular = 2,
}

pub type Decoded = Result<Pixels, Failure>;

/// The `Failure` or zero, the width, the height, the channels, and the length of the data.
pub type Header = [u32; 5];

pub fn header_and_data(decoded: Decoded) -> (Header, Vec<u8>) {
    let failure = decoded.as_ref().map_or_else(|failure| *failure as u32, |_| 0);
    let Pixels { width, height, channels, data } = decoded.unwrap_or_default();
    ([failure, width, height, channels, data.len() as u32], data)
}
