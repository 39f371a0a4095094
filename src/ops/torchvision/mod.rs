//! torchvision's transforms, v1 and v2.
//!
//! A class's arguments become a `Step`, which draws the `Kernel`s that one call applies.
//! A `Transform` is a step as a Pipeline writes it.

mod augment;
mod calls;
mod catalogue;
mod colour;
mod construct;
mod conversion;
mod draw;
mod functional;
mod geometry;
mod image;
mod io;
mod kernel;
mod options;
mod plain;
mod sample;
mod step;
mod transform;
mod writing;

pub use calls::evaluate;
pub use catalogue::{CatalogueEntry, CatalogueParameter, catalogue};
pub use transform::{Removal, Transform};
pub use writing::PYTHON_IMPORTS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Version {
    V1,
    V2,
}
