use super::{Contents, DType, Marks};
use serde::{Deserialize, Serialize};

pub type Shape = smallvec::SmallVec<[u64; 4]>;

/// A NumPy array or scalar, or a tensor.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Array {
    pub class: ArrayClass,
    pub dtype: DType,
    pub shape: Shape,
    /// In elements, or `None` when contiguous. `from_numpy` refuses negative ones, `view` some others.
    pub strides: Option<Vec<i64>>,
    pub marks: Marks,
    pub contents: Contents,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ArrayClass {
    Numpy,
    NumpyScalar,
    Tensor,
    TvImage,
    TvMask,
}

impl Array {
    pub fn new(class: ArrayClass, dtype: DType, shape: &[u64]) -> Self {
        let shape = Shape::from_slice(shape);
        Array { class, dtype, shape, strides: None, marks: Marks::empty(), contents: Contents::Opaque }
    }

    pub fn numpy(dtype: DType, shape: &[u64]) -> Self {
        Self::new(ArrayClass::Numpy, dtype, shape)
    }

    pub fn tensor(dtype: DType, shape: &[u64]) -> Self {
        Self::new(ArrayClass::Tensor, dtype, shape)
    }

    pub fn ndim(&self) -> usize {
        self.shape.len()
    }

    pub fn numel(&self) -> u64 {
        self.shape.iter().fold(1, |count, &len| count.saturating_mul(len))
    }

    pub fn is_tensor(&self) -> bool {
        !matches!(self.class, ArrayClass::Numpy | ArrayClass::NumpyScalar)
    }

    pub fn class_name(&self) -> &'static str {
        match self.class {
            ArrayClass::Numpy => "numpy.ndarray",
            ArrayClass::NumpyScalar => self.dtype.numpy_scalar_class(),
            ArrayClass::Tensor => "torch.Tensor",
            ArrayClass::TvImage => "torchvision.tv_tensors._image.Image",
            ArrayClass::TvMask => "torchvision.tv_tensors._mask.Mask",
        }
    }
}
