//! GIF. Following its codes costs little, so both passes do it for every frame.

mod blocks;
mod lzw;

pub(super) use blocks::{decode, inspect};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Gif {
    /// The logical screen, which the first frame may overhang.
    pub screen: (u16, u16),
    pub first: Option<Frame>,
    /// The first block that the file ends in, unless it reaches its trailer.
    pub cut: Option<Cut>,
    /// Whether bytes that begin no block stand between blocks.
    pub stray_bytes: bool,
    pub background_out_of_range: bool,
    /// Whether the last graphic control block declares a transparent colour.
    pub ends_transparent: bool,
    /// The first fault in the codes of a later frame.
    pub later_codes: Codes,
    /// The first fault in the codes of any frame, for a reader that guesses at undefined codes.
    pub lenient_codes: Codes,
    /// Whether an extension has no data block at all.
    pub empty_extension: bool,
    /// Whether a later frame has a palette of its own, other than the gray ramp.
    pub later_colours: bool,
    /// Whether a later frame overhangs those before it.
    pub later_overhang: bool,
    /// Whether some frame has no palette at all.
    pub lacks_palette: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Frame {
    pub width: u16,
    pub height: u16,
    pub overhangs: bool,
    pub code_size: u8,
    pub disposal: u8,
    /// Whether some pixel has no entry in either palette.
    pub colour_out_of_range: bool,
    pub codes: Codes,
    /// How they end for a reader that takes no notice of the empty block that closes them.
    pub codes_read_on: Codes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Cut {
    Screen,
    BetweenBlocks,
    Extension,
    /// A frame's position, palette or code size.
    Descriptor,
    Data,
}

/// How a frame's codes end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Codes {
    #[default]
    Sound,
    /// They go on after the last pixel.
    Surplus,
    /// The end code comes before the last pixel.
    EarlyEnd,
    /// The data blocks end before the last pixel.
    TooFew,
    /// The file does, this many bytes into a data block.
    Cut(u8),
    Invalid,
    /// The minimum code size is more than the frame's readers take.
    TooWide,
    /// The frame has no area.
    Empty,
}

impl Codes {
    pub fn fill_the_frame(self) -> bool {
        matches!(self, Codes::Sound | Codes::Surplus)
    }
}
