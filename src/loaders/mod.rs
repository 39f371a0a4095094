//! What each Python library makes of a file, from its facts.

use crate::scan::Signature;
use crate::value::{Evaluated, Stop};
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
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LoadOptions {
    /// Pillow's `ImageFile.LOAD_TRUNCATED_IMAGES`.
    pub load_truncated_images: bool,
}

/// `extension` is the name's last suffix without its dot; skimage and imageio pick a plugin by it.
pub fn load(_loader: Loader, _signature: &Signature, _extension: &str, _options: LoadOptions) -> Evaluated {
    Err(Stop::Unknown("this loader is not modelled".into()))
}
