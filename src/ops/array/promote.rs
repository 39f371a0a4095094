//! The dtype that results from mixing dtypes, in NumPy 2 and in torch.

use super::library::{Because, Library, runtime_error};
use crate::value::{Cause, DType, Evaluated};

/// Dtypes fall into kinds, and a result is of the highest kind among its operands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Bool,
    Int,
    Float,
    Complex,
    Other,
}

/// How much say an operand has in the result's width.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    PythonNumber,
    ZeroDimTensor,
    Full,
}

pub fn kind(dtype: DType) -> Kind {
    match dtype {
        DType::Bool => Kind::Bool,
        _ if dtype.is_int() => Kind::Int,
        _ if dtype.is_float() => Kind::Float,
        _ if dtype.is_complex() => Kind::Complex,
        _ => Kind::Other,
    }
}

/// torch stores these but has few kernels for them.
pub fn is_barely_supported(dtype: DType) -> bool {
    matches!(dtype, DType::U16 | DType::U32 | DType::U64)
}

/// Whether a kernel takes the two together. Autocast is not followed, so it is assumed for 16-bit floats.
pub fn dtypes_agree(left: DType, right: DType) -> bool {
    let is_autocast = |dtype: DType| matches!(dtype, DType::F16 | DType::BF16 | DType::F32);
    left == right || is_autocast(left) && is_autocast(right)
}

pub fn native(dtype: DType) -> DType {
    if dtype == DType::U16BigEndian { DType::U16 } else { dtype }
}

pub fn promote(library: Library, left: DType, right: DType) -> Evaluated<DType> {
    let (left, right) = (native(left), native(right));
    let rank = |dtype: DType| (kind(dtype), dtype.bits(), dtype == DType::Object);
    let (low, high) = if rank(left) <= rank(right) { (left, right) } else { (right, left) };
    if left == right {
        return Ok(left);
    }
    if library == Library::Torch
        && (is_barely_supported(left) || is_barely_supported(right))
        && !high.is_float()
    {
        return runtime_error(format!(
            "Promotion for uint16, uint32, uint64 types is not supported, attempted to promote {} and {}",
            left.aten_name(),
            right.aten_name()
        ))
        .because(Cause::WrongDType);
    }
    Ok(match (kind(low), kind(high)) {
        (Kind::Int, Kind::Int) if low.is_signed_int() != high.is_signed_int() => {
            let bits = |dtype: DType| dtype.bits() * if dtype.is_signed_int() { 1 } else { 2 };
            match bits(low).max(bits(high)) {
                16 => DType::I16,
                32 => DType::I32,
                64 => DType::I64,
                _ => DType::F64,
            }
        }
        (Kind::Int, Kind::Float) if library == Library::Numpy => {
            let holder = smallest_float(low);
            if holder.bits() > high.bits() { holder } else { high }
        }
        (Kind::Float, Kind::Float) if low.bits() == high.bits() => DType::F32,
        (Kind::Float, Kind::Complex) if low == DType::F64 => DType::C128,
        _ => high,
    })
}

/// The float in which NumPy computes on an integer dtype.
pub fn smallest_float(dtype: DType) -> DType {
    match dtype.bits() {
        _ if kind(dtype) >= Kind::Float => dtype,
        8 => DType::F16,
        16 => DType::F32,
        _ => DType::F64,
    }
}

pub fn promote_all(library: Library, dtypes: impl IntoIterator<Item = DType>) -> Evaluated<DType> {
    let mut dtypes = dtypes.into_iter();
    let first = dtypes.next().unwrap_or(library.default_float());
    dtypes.try_fold(first, |so_far, dtype| promote(library, so_far, dtype))
}

/// A lighter operand only counts when it is of a higher kind than the heavier one.
pub fn result_type(library: Library, left: (DType, Weight), right: (DType, Weight)) -> Evaluated<DType> {
    let (light, heavy) = if left.1 < right.1 { (left.0, right.0) } else { (right.0, left.0) };
    if left.1 == right.1 {
        promote(library, left.0, right.0)
    } else if kind(light) > kind(heavy) {
        Ok(light)
    } else {
        Ok(native(heavy))
    }
}
