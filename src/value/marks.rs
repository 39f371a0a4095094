use serde::{Deserialize, Serialize};

bitflags::bitflags! {
    /// What has happened to an image's pixels without an exception. Loaders and operations set and
    /// clear marks, every other operation passes them on, and checks read them off the finished sample.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub struct Marks: u32 {
        /// The file has an EXIF orientation that has not been applied.
        const EXIF_IGNORED = 1;
        /// Holds values over 255. No fault, until a conversion turns it into `CLIPPED`.
        const WIDE_VALUES = 1 << 1;
        const CLIPPED = 1 << 2;
        /// The numbers are palette indices. Right for a mask, wrong for a picture.
        const PALETTE_INDICES = 1 << 3;
        /// Decoded from damaged data.
        const GARBAGE = 1 << 4;
        /// Has transparent pixels. No fault, until dropping alpha turns it into `HIDDEN_COLOUR`.
        const TRANSPARENT = 1 << 5;
        const HIDDEN_COLOUR = 1 << 6;
        const FRAMES_DROPPED = 1 << 7;
        /// Resampled with a filter that invents values between the stored ones.
        const INTERPOLATED = 1 << 8;
        /// Divided into the range 0 to 1, as ToTensor does.
        const SCALED = 1 << 9;
        /// Cast to integers after `SCALED`, which leaves only 0 and 1.
        const SCALED_THEN_TRUNCATED = 1 << 10;
        /// The contents follow one of many random draws, such as a crop's position.
        const DRAWN = 1 << 11;
        /// The levels were worked out from several arrays, so some may not occur under any draw.
        const LOOSE_LEVELS = 1 << 12;
    }
}
