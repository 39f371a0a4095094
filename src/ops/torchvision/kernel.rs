//! One of torchvision's functionals with its arguments: an operation with nothing left to draw.

use super::colour::{self, Adjustment};
use super::conversion::{self, Cast};
use super::geometry::{self, Target};
use super::image::{Image, Refusal};
use super::options::{Fill, Interpolation, Size};
use super::{Version, augment};
use crate::ops::imaging::{Affine, Border, Padding, Rect, Turn};
use crate::ops::pil::geometry::Rotation;
use crate::value::{Array, ArrayClass, Evaluated, Marks, Mode, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Kernel {
    Resize(Target, Interpolation),
    Crop(Rect),
    CenterCrop(Size),
    FiveCrop(Size),
    TenCrop(Size, Turn),
    Pad(Padding, Border, Fill),
    Flip(Turn),
    Rotate(Rotation, Interpolation, Fill),
    /// An affine or perspective transform.
    Warp(Option<Affine>, Interpolation, Fill),
    Elastic(Interpolation, Fill),
    Adjust(Adjustment),
    /// An operation of the AutoAugment family, whose threshold depends on the version.
    SolarizeShare(f64),
    Grayscale(i64),
    Rgb,
    Blur([i64; 2]),
    Erase,
    PermuteChannels,
    Noise,
    Jpeg,
    Normalize {
        mean: Vec<f64>,
        std: Vec<f64>,
        inplace: bool,
    },
    ToTensor,
    PilToTensor,
    ToImage,
    ToPil(Option<Mode>),
    ToPureTensor,
    Cast(Cast),
    /// Notes that the kernels before it followed one of many draws.
    Drawn,
}

impl Kernel {
    /// Whether a v2 transform applies this kernel to a value, or passes it on untouched.
    pub fn takes(&self, value: &Value) -> bool {
        use ArrayClass::{Numpy, NumpyScalar, Tensor, TvImage, TvMask};
        let class = match value {
            Value::Pil(_) => {
                return !matches!(self, Kernel::ToPil(_) | Kernel::ToPureTensor | Kernel::Cast(_));
            }
            Value::Array(array) => array.class,
            _ => return false,
        };
        match (self, class) {
            (_, NumpyScalar) | (Kernel::PilToTensor, _) => false,
            (Kernel::ToTensor, _) => class == Numpy,
            (Kernel::ToImage, _) => matches!(class, Numpy | Tensor),
            (Kernel::ToPil(_), _) => class != TvMask,
            (Kernel::ToPureTensor, _) => matches!(class, TvImage | TvMask),
            (_, Numpy) => false,
            (_, Tensor | TvImage) => true,
            (_, TvMask) => self.moves_pixels() || matches!(self, Kernel::Cast(_) | Kernel::Drawn),
        }
    }

    pub fn moves_pixels(&self) -> bool {
        use Kernel::{CenterCrop, Crop, Elastic, Flip, Pad, Resize, Rotate, Warp};
        matches!(
            self,
            Resize(..) | Crop(_) | CenterCrop(_) | Pad(..) | Flip(_) | Rotate(..) | Warp(..) | Elastic(..)
        )
    }

    pub fn apply(&self, version: Version, value: &Value) -> Evaluated {
        let image = |refusal| Image::new(value, version, refusal);
        let (measured, direct) = (|| image(Refusal::Unexpected), || image(Refusal::NotPil));
        match self {
            Kernel::Resize(target, interpolation) => {
                target.check(version)?;
                geometry::resize(measured()?, version, *target, *interpolation)
            }
            Kernel::Crop(rect) => geometry::crop(direct()?, version, *rect),
            Kernel::CenterCrop(size) => geometry::center_crop(measured()?, version, *size),
            Kernel::FiveCrop(size) => geometry::five_crop(measured()?, version, *size).map(Value::Tuple),
            Kernel::TenCrop(size, flip) => {
                let first = geometry::five_crop(measured()?, version, *size)?;
                let flipped = Kernel::Flip(*flip).apply(version, value)?;
                let second =
                    geometry::five_crop(Image::new(&flipped, version, Refusal::NotPil)?, version, *size)?;
                Ok(Value::Tuple([first, second].concat()))
            }
            Kernel::Pad(padding, border, fill) => geometry::pad(direct()?, version, *padding, *border, fill),
            Kernel::Flip(turn) => Ok(direct()?.edit(version, |canvas| canvas.turn(*turn))),
            Kernel::Rotate(rotation, interpolation, fill) => {
                geometry::rotate(direct()?, version, *rotation, *interpolation, fill)
            }
            Kernel::Warp(affine, interpolation, fill) => {
                let image = measured()?;
                geometry::warp(image, version, image.size(), *affine, *interpolation, fill)
            }
            Kernel::Elastic(interpolation, fill) => colour::through_tensor(measured()?, |image| {
                geometry::warp(image, version, image.size(), None, *interpolation, fill)
            }),
            Kernel::Adjust(adjustment) => colour::adjust(direct()?, version, *adjustment),
            Kernel::SolarizeShare(share) => augment::solarize(direct()?, version, *share),
            Kernel::Grayscale(channels) => colour::grayscale(direct()?, version, *channels),
            Kernel::Rgb => colour::rgb(direct()?, version),
            Kernel::Blur(kernel_size) => colour::through_tensor(image(Refusal::NotPilOrTensor)?, |image| {
                colour::blur(image, version, *kernel_size)
            }),
            Kernel::Erase => colour::through_tensor(direct()?, |image| Ok(colour::varied(image))),
            Kernel::PermuteChannels => colour::permute_channels(direct()?, version),
            Kernel::Noise => colour::noise(direct()?, version),
            Kernel::Jpeg => colour::jpeg(direct()?, version),
            Kernel::Normalize { mean, std, inplace } => {
                conversion::normalize(value, version, mean, std, *inplace)
            }
            Kernel::ToTensor => conversion::to_tensor(value),
            Kernel::PilToTensor => conversion::pil_to_tensor(value).map(Value::Array),
            Kernel::ToImage => conversion::to_image(value),
            Kernel::ToPil(mode) => conversion::to_pil_image(value, *mode).map(Value::Pil),
            Kernel::ToPureTensor => Ok(match value {
                Value::Array(array) => Value::Array(Array { class: ArrayClass::Tensor, ..array.clone() }),
                other => other.clone(),
            }),
            Kernel::Cast(cast) => conversion::cast(value, version, *cast),
            Kernel::Drawn => {
                let mut value = value.clone();
                match &mut value {
                    Value::Pil(image) => image.marks |= Marks::DRAWN,
                    Value::Array(array) => array.marks |= Marks::DRAWN,
                    _ => {}
                }
                Ok(value)
            }
        }
    }
}
