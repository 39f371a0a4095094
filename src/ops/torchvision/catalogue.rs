//! Every step that we model, with its signature. Parsing, the stand-ins and the page's form read this.

use super::options::{INTERPOLATIONS, PADDING_MODES};
use super::{Version, augment, writing};
use crate::ops::imaging::parameters;
use serde::Serialize;
use serde_json::{Value as Json, json};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// In `transforms` and in `transforms.v2`.
    Both,
    V2Only,
    /// In both, and holds other transforms.
    Container,
    /// A line of Python that is no class of torchvision's.
    Plain,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Class {
    pub name: &'static str,
    pub family: Family,
    signature: &'static str,
}

impl Class {
    pub fn find(name: &str) -> Option<&'static Class> {
        CLASSES.iter().find(|class| class.name == name)
    }

    pub fn signature(&self, version: Version) -> &'static str {
        match (self.name, version) {
            ("ConvertImageDtype", Version::V2) => "dtype=float32",
            _ => self.signature,
        }
    }
}

const fn class(name: &'static str, family: Family, signature: &'static str) -> Class {
    Class { name, family, signature }
}

use Family::{Both, Container, Plain, V2Only};

#[rustfmt::skip]
pub static CLASSES: &[Class] = &[
    class("convert", Plain, "mode=RGB"),
    class("exif_transpose", Plain, ""),
    class("Resize", Both, "size, interpolation=bilinear, max_size=None, antialias=True"),
    class("CenterCrop", Both, "size"),
    class("RandomCrop", Both, "size, padding=None, pad_if_needed=False, fill=0, padding_mode=constant"),
    class("RandomResizedCrop", Both, "size, scale=(0.08,1.0), ratio=(0.75,1.3333333333333333), interpolation=bilinear, antialias=True"),
    class("Pad", Both, "padding, fill=0, padding_mode=constant"),
    class("FiveCrop", Both, "size"),
    class("TenCrop", Both, "size, vertical_flip=False"),
    class("RandomHorizontalFlip", Both, "p=0.5"),
    class("RandomVerticalFlip", Both, "p=0.5"),
    class("RandomRotation", Both, "degrees, interpolation=nearest, expand=False, center=None, fill=0"),
    class("RandomAffine", Both, "degrees, translate=None, scale=None, shear=None, interpolation=nearest, fill=0, center=None"),
    class("RandomPerspective", Both, "distortion_scale=0.5, p=0.5, interpolation=bilinear, fill=0"),
    class("ElasticTransform", Both, "alpha=50.0, sigma=5.0, interpolation=bilinear, fill=0"),
    class("RandomZoomOut", V2Only, "fill=0, side_range=(1.0,4.0), p=0.5"),
    class("ScaleJitter", V2Only, "target_size, scale_range=(0.1,2.0), interpolation=bilinear, antialias=True"),
    class("RandomShortestSize", V2Only, "min_size, max_size=None, interpolation=bilinear, antialias=True"),
    class("RandomResize", V2Only, "min_size, max_size, interpolation=bilinear, antialias=True"),
    class("ColorJitter", Both, "brightness=0, contrast=0, saturation=0, hue=0"),
    class("RandomPhotometricDistort", V2Only, "brightness=(0.875,1.125), contrast=(0.5,1.5), saturation=(0.5,1.5), hue=(-0.05,0.05), p=0.5"),
    class("RandomChannelPermutation", V2Only, ""),
    class("Grayscale", Both, "num_output_channels=1"),
    class("RandomGrayscale", Both, "p=0.1"),
    class("RGB", V2Only, ""),
    class("GaussianBlur", Both, "kernel_size, sigma=(0.1,2.0)"),
    class("GaussianNoise", V2Only, "mean=0.0, sigma=0.1, clip=True"),
    class("JPEG", V2Only, "quality"),
    class("RandomErasing", Both, "p=0.5, scale=(0.02,0.33), ratio=(0.3,3.3), value=0, inplace=False"),
    class("RandomInvert", Both, "p=0.5"),
    class("RandomPosterize", Both, "bits, p=0.5"),
    class("RandomSolarize", Both, "threshold, p=0.5"),
    class("RandomAdjustSharpness", Both, "sharpness_factor, p=0.5"),
    class("RandomAutocontrast", Both, "p=0.5"),
    class("RandomEqualize", Both, "p=0.5"),
    class("AutoAugment", Both, "policy=imagenet, interpolation=nearest, fill=None"),
    class("RandAugment", Both, "num_ops=2, magnitude=9, num_magnitude_bins=31, interpolation=nearest, fill=None"),
    class("TrivialAugmentWide", Both, "num_magnitude_bins=31, interpolation=nearest, fill=None"),
    class("AugMix", Both, "severity=3, mixture_width=3, chain_depth=-1, alpha=1.0, all_ops=True, interpolation=bilinear, fill=None"),
    class("ToTensor", Both, ""),
    class("PILToTensor", Both, ""),
    class("ToImage", V2Only, ""),
    class("ToDtype", V2Only, "dtype, scale=False"),
    class("ConvertImageDtype", Both, "dtype"),
    class("ToPILImage", Both, "mode=None"),
    class("ToPureTensor", V2Only, ""),
    class("Normalize", Both, "mean, std, inplace=False"),
    class("Identity", V2Only, ""),
    class("Compose", Container, "transforms"),
    class("RandomApply", Container, "transforms, p=0.5"),
    class("RandomChoice", Container, "transforms, p=None"),
    class("RandomOrder", Container, "transforms"),
    class("to-array", Plain, ""),
    class("channel-slice", Plain, "stop=3, start=None"),
    class("permute", Plain, "dims"),
    class("squeeze", Plain, "dim=None"),
    class("unsqueeze", Plain, "dim=0"),
    class("stack", Plain, "transforms=None"),
];

/// torchvision's other transforms. A Pipeline may name them, and its verdict is then unknown.
pub const UNMODELLED: [&str; 12] = [
    "Lambda",
    "LinearTransformation",
    "CutMix",
    "MixUp",
    "RandomIoUCrop",
    "UniformTemporalSubsample",
    "ClampBoundingBoxes",
    "ClampKeyPoints",
    "ConvertBoundingBoxFormat",
    "SanitizeBoundingBoxes",
    "SanitizeKeyPoints",
    "SetClampingMode",
];

/// A step that a Pipeline can hold.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct CatalogueEntry {
    pub op: String,
    /// Whether `op` also has a form that starts with `v2.`.
    pub has_v2: bool,
    pub parameters: Vec<CatalogueParameter>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct CatalogueParameter {
    pub name: String,
    pub required: bool,
    #[tsify(type = "unknown")]
    pub default: Json,
    /// A valid value to start from: the default, if there is one.
    #[tsify(type = "unknown")]
    pub example: Json,
    /// The values allowed, if they are few.
    pub choices: Vec<String>,
}

pub fn catalogue() -> Vec<CatalogueEntry> {
    let entry = |class: &Class| CatalogueEntry {
        op: if class.family == V2Only { format!("v2.{}", class.name) } else { class.name.to_owned() },
        has_v2: matches!(class.family, Both | Container),
        parameters: parameters(class.signature)
            .map(|parameter| {
                let default = parameter.default().map(|value| writing::to_json(&value));
                CatalogueParameter {
                    name: parameter.name.to_owned(),
                    required: default.is_none(),
                    example: default.clone().unwrap_or_else(|| example(parameter.name)),
                    default: default.unwrap_or_default(),
                    choices: choices(parameter.name).into_iter().map(str::to_owned).collect(),
                }
            })
            .collect(),
    };
    CLASSES.iter().map(entry).collect()
}

fn example(parameter: &str) -> Json {
    match parameter {
        "size" | "min_size" => json!(224),
        "max_size" => json!(256),
        "target_size" => json!([224, 224]),
        "padding" | "bits" => json!(4),
        "degrees" => json!(15),
        "kernel_size" => json!(3),
        "quality" => json!(75),
        "threshold" => json!(128),
        "dtype" => json!("float32"),
        "mean" => json!([0.485, 0.456, 0.406]),
        "std" => json!([0.229, 0.224, 0.225]),
        "dims" => json!([1, 2, 0]),
        "transforms" => json!([{ "op": "RandomHorizontalFlip" }]),
        _ => json!(2),
    }
}

fn choices(parameter: &str) -> Vec<&'static str> {
    match parameter {
        "interpolation" => INTERPOLATIONS.map(|entry| entry.0).into(),
        "padding_mode" => PADDING_MODES.map(|entry| entry.0).into(),
        "policy" => augment::POLICIES.into(),
        "mode" => vec!["RGB", "L", "RGBA", "LA", "P", "1", "CMYK", "YCbCr", "HSV", "I", "F"],
        "dtype" => vec!["float32", "float16", "bfloat16", "float64", "uint8", "int16", "int32", "int64"],
        _ => Vec::new(),
    }
}
