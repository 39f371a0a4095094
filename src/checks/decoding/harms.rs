//! The ways in which a picture reaches the model altered, each with its wording.

use super::cures;
use super::reads::Read;
use crate::checks::{Context, Fix};
use crate::scan::{Colour, Picture};
use crate::value::Marks;
use crate::value::wording::number;

pub struct Harm {
    pub check: &'static str,
    pub mark: Marks,
    /// As it follows a count of one, and of several.
    pub title: (&'static str, &'static str),
    pub message: &'static str,
    /// What it is about the file that leads to the mark; `None` if the file is not at fault.
    pub cause: fn(&Read) -> Option<String>,
    pub cures: fn(&Context, &[&Read]) -> Vec<Fix>,
}

pub const HARMS: [Harm; 7] = [
    Harm {
        check: "damaged-pixels",
        mark: Marks::GARBAGE,
        title: ("damaged file loads without an error", "damaged files load without an error"),
        message: "The loader makes up what it cannot decode, so the model is given gray, black or scrambled \
                  blocks under the label of the real picture.",
        cause: |read| read.signature.problem().map(|problem| format!("it is {problem}")),
        cures: |_, _| vec![cures::fetch_again()],
    },
    Harm {
        check: "packed-indices",
        mark: Marks::GARBAGE,
        title: ("file is scrambled by decode_image", "files are scrambled by decode_image"),
        message: "With no mode given, torchvision leaves palette indices of under 8 bits packed several to a \
                  byte, and fills the rest of each row with whatever was in memory. Pillow saves a palette of \
                  up to 16 colours this way, as a mask often has.",
        cause: |read| {
            let Picture { colour, bits, damage, .. } = read.picture;
            (*colour == Colour::Palette && *bits < 8 && damage.is_none())
                .then(|| format!("it has {bits}-bit indices"))
        },
        cures: |_, _| vec![cures::read_indices_with_pillow()],
    },
    Harm {
        check: "clipped-values",
        mark: Marks::CLIPPED,
        title: (
            "picture has values that do not survive loading",
            "pictures have values that do not survive loading",
        ),
        message: "Samples of more than 8 bits are put into a narrower type without being scaled. Pillow's convert \
                  turns everything over 255 into white, and a cast wraps it around, so little of the picture is left.",
        cause: |read| {
            let note = || format!("it has {}-bit samples, with values over 255", read.picture.bits);
            read.picture.wide_values.then(note)
        },
        cures: |_, reads| cures::scale_wide_values(reads),
    },
    Harm {
        check: "palette-indices",
        mark: Marks::PALETTE_INDICES,
        title: (
            "picture reaches the model as palette indices",
            "pictures reach the model as palette indices",
        ),
        message: "Each pixel is the number of an entry in the file's table of colours, and that table is never \
                  looked up. This is right for a mask; in a picture, the numbers say nothing of colour or brightness.",
        cause: |read| {
            (read.picture.colour == Colour::Palette && !read.picture.gray_ramp && !read.is_mask)
                .then(|| "it has a palette".into())
        },
        cures: |context, _| cures::look_up_palette(context),
    },
    Harm {
        check: "exif-ignored",
        mark: Marks::EXIF_IGNORED,
        title: ("picture is not turned upright", "pictures are not turned upright"),
        message: "A camera stores pixels as its sensor lay, with an EXIF tag that says how to turn them. Viewers \
                  obey the tag and this loader does not, so the model sees them sideways, upside down or mirrored.",
        cause: |read| read.picture.turn_needed().map(|turn| format!("it needs {turn}")),
        cures: |context, _| cures::turn_upright(context),
    },
    Harm {
        check: "hidden-colour",
        mark: Marks::HIDDEN_COLOUR,
        title: ("picture loses its transparency", "pictures lose their transparency"),
        message: "Alpha is dropped, not blended, so transparent areas show whatever colour is stored under them: \
                  often black, sometimes a background that was cut away.",
        cause: |read| (read.picture.hides_colour && !read.is_mask).then(|| "it has transparent areas".into()),
        cures: |_, _| vec![cures::blend_onto_white()],
    },
    Harm {
        check: "frames-dropped",
        mark: Marks::FRAMES_DROPPED,
        title: (
            "file is read only as far as its first frame",
            "files are read only as far as their first frame",
        ),
        message: "The other frames or pages never reach the model. The first is often a title card, or the empty \
                  edge of a stack.",
        cause: |read| {
            let frames = read.picture.frames as usize;
            (frames > 1).then(|| format!("it has {} frames", number(frames)))
        },
        cures: |_, _| vec![cures::choose_frame()],
    },
];
