/// Eight-bit pixels with interleaved channels.
///
/// Operations allocate their whole result, so callers ask `Raster::fits` before they take a size from a user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub channels: u8,
    pub data: Vec<u8>,
}

const MAX_BYTES: u64 = 1 << 28;

impl Raster {
    /// Whether a raster of this size is small enough to compute.
    pub fn fits(width: u64, height: u64, channels: u8) -> bool {
        width.max(1).saturating_mul(height.max(1)).saturating_mul(channels.into()) <= MAX_BYTES
    }

    pub fn filled(width: u32, height: u32, pixel: &[u8]) -> Self {
        let data = pixel.repeat(width as usize * height as usize);
        Raster { width, height, channels: pixel.len() as u8, data }
    }

    pub fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn pixel(&self, x: u32, y: u32) -> &[u8] {
        let channels = usize::from(self.channels);
        &self.row(y)[x as usize * channels..][..channels]
    }

    pub fn pixels(&self) -> std::slice::ChunksExact<'_, u8> {
        self.data.chunks_exact(self.channels.into())
    }

    pub fn row(&self, y: u32) -> &[u8] {
        &self.data[y as usize * self.row_bytes()..][..self.row_bytes()]
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.width as usize * usize::from(self.channels)
    }

    /// A raster of the same size with `N` channels.
    pub fn map<const N: usize>(&self, change: impl FnMut(&[u8]) -> [u8; N]) -> Self {
        let data = self.pixels().map(change).collect::<Vec<_>>().into_flattened();
        Raster { width: self.width, height: self.height, channels: N as u8, data }
    }

    /// One channel from `N`. Knowing `N` lets the loop vectorise.
    pub(super) fn map_fixed<const N: usize>(&self, change: impl Fn(&[u8; N]) -> u8) -> Self {
        let data = self.data.as_chunks().0.iter().map(change).collect();
        Raster { width: self.width, height: self.height, channels: 1, data }
    }

    /// A raster with the same channels, whose pixel at `(x, y)` is given by `pick`.
    pub(super) fn gather<'a>(&self, width: u32, height: u32, pick: impl Fn(u32, u32) -> &'a [u8]) -> Self {
        let mut data = Vec::with_capacity(width as usize * height as usize * usize::from(self.channels));
        for y in 0..height {
            for x in 0..width {
                data.extend_from_slice(pick(x, y));
            }
        }
        Raster { width, height, channels: self.channels, data }
    }

    pub(super) fn black(&self) -> Vec<u8> {
        vec![0; self.channels.into()]
    }
}
