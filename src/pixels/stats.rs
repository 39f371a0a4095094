use super::Raster;
use serde::{Deserialize, Serialize};

/// What the quality checks need from a picture. Kept small: there may be a million.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PixelStats {}

impl PixelStats {
    /// `decode(n)` gives the picture as gray, gray and alpha, RGB or RGBA, reduced by at most `n`
    /// (1, 2, 4 or 8) where its format makes that cheaper. `size` is the stored width and height.
    pub fn measure<E>(_size: (u32, u32), mut decode: impl FnMut(u8) -> Result<Raster, E>) -> Result<Self, E> {
        decode(4).map(|_| PixelStats {})
    }
}
