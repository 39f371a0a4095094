use super::{Decoding, Other, Picture};
use crate::pixels::PixelStats;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Pass {
    Structure,
    Pixels,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileFacts {
    pub bytes: u64,
    /// XXH3 of the bytes.
    pub hash: u64,
    /// `Structure` while the file is only assumed to decode.
    pub checked: Pass,
    pub signature: Arc<Signature>,
    pub stats: Option<PixelStats>,
    /// The distinct stored values of a one-channel picture that has few, as a mask does.
    pub levels: Option<Box<[u16]>>,
}

/// Everything that decides what a loader does with a file. Files that share one are simulated once.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Signature {
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Content {
    /// A file in an image format, sound or not.
    Picture(Picture),
    Other(Other),
    /// With the system's error code.
    Unreadable(String),
    /// With the reason.
    NotChecked(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Image,
    Damaged,
    NotImage,
    /// The system would not give us its bytes.
    Unreadable,
    /// Over a limit, or our decoder trapped or stalled on it.
    NotChecked,
}

impl Signature {
    pub fn picture(&self) -> Option<&Picture> {
        match &self.content {
            Content::Picture(picture) => Some(picture),
            _ => None,
        }
    }

    pub fn status(&self) -> Status {
        match &self.content {
            Content::Picture(picture) if picture.damage.is_some() => Status::Damaged,
            Content::Picture(picture)
                if picture.decoding == Decoding::OverLimit || picture.is_unexplained() =>
            {
                Status::NotChecked
            }
            Content::Picture(_) => Status::Image,
            Content::Other(other) if other.kind.is_damaged_image() => Status::Damaged,
            Content::Other(_) => Status::NotImage,
            Content::Unreadable(_) => Status::Unreadable,
            Content::NotChecked(_) => Status::NotChecked,
        }
    }

    /// Pillow's name for the format.
    pub fn format(&self) -> Option<&'static str> {
        self.picture().map(|picture| picture.format.name())
    }

    /// Stored width and height.
    pub fn size(&self) -> Option<(u32, u32)> {
        self.sized().map(|picture| (picture.width, picture.height))
    }

    /// Channels as stored; a palette is one.
    pub fn channels(&self) -> Option<u8> {
        self.sized().map(|picture| picture.colour.channels())
    }

    /// The stored colour type, by the name of Pillow's nearest mode: "RGB", "P", "I;16".
    pub fn mode(&self) -> Option<&'static str> {
        self.sized().map(Picture::mode_name)
    }

    /// The picture, if its header goes as far as a size.
    pub(super) fn sized(&self) -> Option<&Picture> {
        self.picture().filter(|picture| picture.pixels() > 0)
    }
}

impl FileFacts {
    /// `why` is shown as the file's problem.
    pub fn not_checked(bytes: u64, why: &str) -> Self {
        Self::without_contents(bytes, Content::NotChecked(why.to_owned()))
    }

    /// `code` is the system's: ENOENT, EACCES, ELOOP, or FIFO for a file that is not regular.
    /// An archive gives a phrase in lower case instead, such as "encrypted".
    pub fn unreadable(code: &str) -> Self {
        if code.starts_with(char::is_lowercase) {
            return Self::not_checked(0, code);
        }
        Self::without_contents(0, Content::Unreadable(code.to_owned()))
    }

    pub(super) fn without_contents(bytes: u64, content: Content) -> Self {
        let signature = Arc::new(Signature { content });
        FileFacts { bytes, hash: 0, checked: Pass::Pixels, signature, stats: None, levels: None }
    }
}
