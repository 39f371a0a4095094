//! What a loader leaves undone to a picture without raising.

use crate::scan::Picture;
use crate::value::Marks;

/// The marks of a loader that gives the first frame as it is stored, and drops any transparency.
pub fn of_first_frame(picture: &Picture) -> Marks {
    let mut marks = Marks::empty();
    marks.set(Marks::EXIF_IGNORED, picture.orientation != 1);
    marks.set(Marks::GARBAGE, picture.is_garbled());
    marks.set(Marks::HIDDEN_COLOUR, picture.transparent);
    // The further pictures of an MPO are a camera's previews.
    marks.set(Marks::FRAMES_DROPPED, picture.frames > 1 && picture.format != crate::scan::Format::Mpo);
    marks
}

/// The marks when transparency is handed on.
pub fn keeping_alpha(mut marks: Marks) -> Marks {
    marks.set(Marks::TRANSPARENT, marks.contains(Marks::HIDDEN_COLOUR));
    marks - Marks::HIDDEN_COLOUR
}
