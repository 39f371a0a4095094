//! What each Python library makes of a file, from its facts.

mod contents;
mod imageio;
mod marks;
mod opencv;
pub mod pil;
mod system;
mod torchvision;

pub use contents::{load_data, load_levels};

use crate::scan::{Content, Details, Picture, Signature, Status};
use crate::value::{Cause, Evaluated, PyError, Stop, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, tsify::Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Loader {
    Pil,
    PilRgb,
    Cv2,
    Cv2Unchanged,
    Cv2Gray,
    Torchvision,
    TorchvisionRgb,
    Skimage,
    Imageio,
    /// `PilRgb`, after `pillow_heif.register_heif_opener()`. It needs a package of its own, so it is not in `ALL`.
    PilHeif,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoadOptions {
    /// Pillow's `ImageFile.LOAD_TRUNCATED_IMAGES`.
    pub load_truncated_images: bool,
}

impl Loader {
    pub const ALL: [Loader; 9] = [
        Loader::Pil,
        Loader::PilRgb,
        Loader::Cv2,
        Loader::Cv2Unchanged,
        Loader::Cv2Gray,
        Loader::Torchvision,
        Loader::TorchvisionRgb,
        Loader::Skimage,
        Loader::Imageio,
    ];

    /// As a Pipeline spells it.
    pub fn name(self) -> &'static str {
        match self {
            Loader::Pil => "pil",
            Loader::PilRgb => "pil-rgb",
            Loader::PilHeif => "pil-heif",
            Loader::Cv2 => "cv2",
            Loader::Cv2Unchanged => "cv2-unchanged",
            Loader::Cv2Gray => "cv2-gray",
            Loader::Torchvision => "torchvision",
            Loader::TorchvisionRgb => "torchvision-rgb",
            Loader::Skimage => "skimage",
            Loader::Imageio => "imageio",
        }
    }

    /// The Python expression that it stands for.
    pub fn code(self) -> &'static str {
        match self {
            Loader::Pil => "Image.open(path)",
            Loader::PilRgb | Loader::PilHeif => "Image.open(path).convert(\"RGB\")",
            Loader::Cv2 => "cv2.imread(path)",
            Loader::Cv2Unchanged => "cv2.imread(path, cv2.IMREAD_UNCHANGED)",
            Loader::Cv2Gray => "cv2.imread(path, cv2.IMREAD_GRAYSCALE)",
            Loader::Torchvision => "decode_image(path)",
            Loader::TorchvisionRgb => "decode_image(path, mode=\"RGB\")",
            Loader::Skimage => "skimage.io.imread(path)",
            Loader::Imageio => "imageio.v3.imread(path)",
        }
    }
}

/// `extension` is the name's last suffix without its dot; skimage and imageio pick a plugin by it.
pub fn load(loader: Loader, signature: &Signature, extension: &str, options: LoadOptions) -> Evaluated {
    let extension = extension.to_ascii_lowercase();
    let value = match (loader, &signature.content) {
        (_, Content::Unreadable(code)) => system::unreadable(loader, code, &extension),
        (_, Content::NotChecked(_)) => Err(unknown(loader.name(), signature)),
        (Loader::Pil, _) => pil::load(signature, options).map(Value::Pil),
        (Loader::PilRgb, _) => pil::load_rgb(signature, options).map(Value::Pil),
        (Loader::PilHeif, _) => pil::load_rgb_with_heif(signature, options).map(Value::Pil),
        (Loader::Cv2, _) => opencv::imread(signature, opencv::Flag::Colour),
        (Loader::Cv2Unchanged, _) => opencv::imread(signature, opencv::Flag::Unchanged),
        (Loader::Cv2Gray, _) => opencv::imread(signature, opencv::Flag::Gray),
        (Loader::Torchvision, _) => torchvision::decode_image(signature, false).map(Value::Array),
        (Loader::TorchvisionRgb, _) => torchvision::decode_image(signature, true).map(Value::Array),
        (Loader::Skimage, _) => imageio::skimage_imread(signature, &extension, options).map(Value::Array),
        (Loader::Imageio, _) => imageio::imread(signature, &extension, options).map(Value::Array),
    }?;
    if value != Value::None {
        require_checked(loader.name(), signature)?;
    }
    Ok(value)
}

/// What a loader does with a path that names no file.
pub fn load_missing(loader: Loader) -> Evaluated {
    system::unreadable(loader, "ENOENT", "")
}

/// A header can show that a file fails, but not that pixels which we declined to read are sound.
fn require_checked(library: &str, signature: &Signature) -> Evaluated<()> {
    match signature.status() {
        Status::NotChecked => Err(unknown(library, signature)),
        _ => Ok(()),
    }
}

/// An exception that says a file cannot be read.
fn raises(kind: &str, message: impl Into<String>) -> Stop {
    PyError::new(kind, message).because(Cause::Unreadable).into()
}

fn unknown(library: &str, signature: &Signature) -> Stop {
    let format = signature.format().unwrap_or("file");
    if matches!(signature.picture(), Some(Picture { details: Details::Png(png), .. }) if png.has_unchecked_end())
    {
        return Stop::Unknown(format!(
            "what {library} does with a PNG that an older batchlens scanned; scan again"
        ));
    }
    let what = signature.problem().unwrap_or_else(|| format!("an unusual kind of {format}"));
    Stop::Unknown(format!("what {library} does with this file ({what})"))
}

/// What `struct` says when a number of `size` bytes is read from fewer.
fn short_buffer(size: usize, present: usize) -> String {
    format!(
        "unpack_from requires a buffer of at least {size} bytes for unpacking {size} bytes at offset 0 \
         (actual buffer size is {present})"
    )
}

/// Bytes as Python's `repr` writes them.
fn bytes_repr(bytes: &[u8]) -> String {
    let quote = if bytes.contains(&b'\'') && !bytes.contains(&b'"') { '"' } else { '\'' };
    let escape = |byte: &u8| match char::from(*byte) {
        mark @ ('"' | '\'') if mark != quote => mark.to_string(),
        _ => byte.escape_ascii().to_string(),
    };
    format!("b{quote}{}{quote}", bytes.iter().map(escape).collect::<String>())
}
