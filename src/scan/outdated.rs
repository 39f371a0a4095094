//! Facts that version 1 of the facts file saved, from a scan that missed some damage.

use super::png::{Flaw, Place};
use super::tiff::Data;
use super::{Content, Decoding, Details, FileFacts, Pass, Signature};
use std::sync::Arc;

impl FileFacts {
    /// Marks whatever that scan may have got wrong, so that no verdict rests on it. False if there is nothing.
    pub fn doubt_version_1(&mut self) -> bool {
        let Some(mut picture) = self.signature.picture().cloned() else { return false };
        let is_misread = |(place, flaw): &(Place, Flaw)| {
            *place == Place::AfterRows || matches!(flaw, Flaw::BadName(_) | Flaw::CutBetweenChunks(4..))
        };
        let is_decoded = self.checked == Pass::Pixels;
        match &mut picture.details {
            Details::Png(png) if png.flaws.iter().any(is_misread) => {
                picture.decoding = picture.decoding.or_outdated()
            }
            // It took a side that is too long for libpng for damage.
            Details::Png(png) if png.flaws == [(Place::Header, Flaw::BadHeaderField)] => {
                picture.decoding = picture.decoding.or_outdated();
            }
            Details::Png(png) if is_decoded && png.flaws.is_empty() => {
                png.flaws.push((Place::AfterRows, Flaw::UncheckedEnd));
            }
            Details::Tiff(tiff)
                if matches!(tiff.data, Data::Sound | Data::Understated | Data::TooFewParts) =>
            {
                picture.decoding = picture.decoding.or_outdated();
            }
            Details::Heif(_) | Details::Jpeg2000(_) => picture.decoding = Decoding::Outdated,
            _ => return false,
        }
        self.signature = Arc::new(Signature { content: Content::Picture(picture) });
        true
    }
}

impl Decoding {
    fn or_outdated(self) -> Decoding {
        if self == Decoding::OverLimit { self } else { Decoding::Outdated }
    }
}
