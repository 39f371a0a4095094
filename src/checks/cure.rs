//! The fixes that come with code, each by its name. A recorder runs every one on the real libraries.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Cure {
    LeaveOut,
    ConvertToRgb,
    ListOnlyImages,
    LoadTruncated,
    ReadHeic,
    CropCentre,
    ResizeExactly,
    PadSmall,
    ResizeFirst,
    MakeTensor,
    MakePilImage,
    RemoveStep,
    MakeFloat,
    EndWithTensor,
    KeepAsList,
    FillBlanks,
    SkipNone,
    DropLast,
    SqueezeLabelAxis,
    BatchSize,
    IgnoreIndex,
    CountFromZero,
    ThresholdMask,
    ScaleToBytes,
    LoadAsFloats,
    ReadIndices,
    TurnUpright,
    BlendOntoWhite,
    ChooseFrame,
    RenumberClasses,
    KeepMaskValues,
    ResizeMaskNearest,
    ShareStream,
    WeighSamples,
    SetEpoch,
    DeclareTarget,
    TransformTogether,
    FillTargets,
    CopyDataset,
}

/// The names that snippets use, and where each comes from.
const IMPORTS: [(&str, &str); 19] = [
    ("copy.", "import copy"),
    ("itertools.", "import itertools"),
    ("Path(", "from pathlib import Path"),
    ("A.", "import albumentations as A"),
    ("cv2.", "import cv2"),
    ("np.", "import numpy as np"),
    ("pd.", "import pandas as pd"),
    ("torch.", "import torch"),
    ("Image.", "from PIL import Image"),
    ("ImageFile.", "from PIL import ImageFile"),
    ("ImageOps.", "from PIL import ImageOps"),
    ("CrossEntropyLoss(", "from torch.nn import CrossEntropyLoss"),
    ("Subset(", "from torch.utils.data import Subset"),
    ("get_worker_info(", "from torch.utils.data import get_worker_info"),
    ("tv_tensors.", "from torchvision import tv_tensors"),
    ("transforms.", "from torchvision import transforms"),
    ("decode_image(", "from torchvision.io import decode_image"),
    ("v2.", "from torchvision.transforms import v2"),
    ("pil_to_tensor(", "from torchvision.transforms.functional import pil_to_tensor"),
];

/// The snippet below the imports that it needs, so that it runs as it is shown.
pub(super) fn with_imports(code: &str) -> String {
    let uses = |name: &str| {
        code.match_indices(name).any(|(at, _)| !code[..at].ends_with(|letter: char| letter.is_alphanumeric()))
    };
    let imports = IMPORTS.iter().filter(|(name, _)| uses(name)).map(|(_, import)| *import);
    imports.chain([code]).collect::<Vec<_>>().join("\n")
}
