//! What a form may offer for a Pipeline's fields.

use crate::dataset::Layout;
use crate::loaders::Loader;
use crate::ops::torchvision::{CatalogueEntry, catalogue};
use serde::Serialize;
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Choices {
    pub layouts: Vec<LayoutChoice>,
    pub loaders: Vec<LoaderChoice>,
    pub transforms: Vec<CatalogueEntry>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct LayoutChoice {
    pub layout: Layout,
    pub title: String,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct LoaderChoice {
    pub loader: Loader,
    /// The call, in Python.
    pub code: String,
}

pub fn all() -> Choices {
    Choices {
        layouts: Layout::ALL
            .iter()
            .map(|&layout| LayoutChoice { layout, title: layout.title().into() })
            .collect(),
        loaders: Loader::ALL
            .into_iter()
            .map(|loader| LoaderChoice { loader, code: loader.code().into() })
            .chain([LoaderChoice {
                loader: Loader::PilHeif,
                code: format!("{}, with pillow-heif", Loader::PilHeif.code()),
            }])
            .collect(),
        transforms: catalogue(),
    }
}
