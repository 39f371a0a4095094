//! What a loader leaves undone to a picture without raising.

use crate::scan::{Format, Picture};
use crate::value::Marks;

/// The marks of a loader that gives the first frame as it is stored, and drops any transparency.
pub fn of_first_frame(picture: &Picture) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::EXIF_IGNORED, picture.orientation != 1);
    marks.set(Marks::GARBAGE, picture.is_garbled());
    marks.set(Marks::HIDDEN_COLOUR, picture.transparent);
    // The further pictures of an MPO are a camera's previews.
    marks.set(Marks::FRAMES_DROPPED, picture.frames > 1 && picture.format != Format::Mpo);
    marks
}

/// The marks when transparency is handed on.
pub fn keeping_alpha(mut marks: Marks) -> Marks {
    marks.set(Marks::TRANSPARENT, marks.contains(Marks::HIDDEN_COLOUR));
    marks - Marks::HIDDEN_COLOUR
}

/// The marks of an array with this many channels, whose samples may be wider than a byte.
pub fn of_array(picture: &Picture, channels: u64, is_wide: bool) -> Marks {
    let mut marks = of_first_frame(picture);
    marks.set(Marks::WIDE_VALUES, is_wide && picture.wide_values);
    if matches!(channels, 2 | 4) { keeping_alpha(marks) } else { marks }
}
