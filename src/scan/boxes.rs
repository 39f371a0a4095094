//! The nested boxes of the ISO base media format, which HEIF, AVIF and JPEG 2000 use.

use super::bytes::{Cursor, up_to};

#[derive(Clone, Copy)]
pub struct MediaBox<'a> {
    pub name: [u8; 4],
    pub body: &'a [u8],
    /// False when the bytes end before the box does.
    pub whole: bool,
}

pub fn boxes(bytes: &[u8]) -> impl Iterator<Item = MediaBox<'_>> {
    let mut input = Cursor(bytes);
    std::iter::from_fn(move || {
        let (size, name) = (input.number(4)?, input.array()?);
        let length = match size {
            0 => input.0.len() as u64,
            1 => input.number(8)?.checked_sub(16)?,
            _ => size.checked_sub(8)?,
        };
        let body = up_to(input.0, 0, usize::try_from(length).unwrap_or(usize::MAX));
        input.take(body.len());
        Some(MediaBox { name, body, whole: body.len() as u64 == length })
    })
}

/// The body of the first box at the end of a path of names.
pub fn find<'a>(bytes: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter().try_fold(bytes, |bytes, name| {
        boxes(bytes).find(|found| found.name == **name).map(|found| found.body)
    })
}
