/// Eight-bit pixels with interleaved channels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Raster {
    pub width: u32,
    pub height: u32,
    pub channels: u8,
    pub data: Vec<u8>,
}

impl Raster {
    pub fn pixel_count(&self) -> usize {
        self.width as usize * self.height as usize
    }

    pub fn row(&self, y: u32) -> &[u8] {
        &self.data[y as usize * self.row_bytes()..][..self.row_bytes()]
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.width as usize * usize::from(self.channels)
    }

    /// A raster of the same size with `N` channels.
    pub(super) fn map<const N: usize>(&self, change: impl FnMut(&[u8]) -> [u8; N]) -> Self {
        let data =
            self.data.chunks_exact(self.channels.into()).map(change).collect::<Vec<_>>().into_flattened();
        Raster { width: self.width, height: self.height, channels: N as u8, data }
    }

    /// One channel from `N`. Knowing `N` lets the loop vectorise.
    pub(super) fn map_fixed<const N: usize>(&self, change: impl Fn(&[u8; N]) -> u8) -> Self {
        let data = self.data.as_chunks().0.iter().map(change).collect();
        Raster { width: self.width, height: self.height, channels: 1, data }
    }
}
