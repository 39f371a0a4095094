use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DType {
    Bool,
    U8,
    I8,
    U16,
    I16,
    U32,
    I32,
    U64,
    I64,
    F16,
    BF16,
    F32,
    F64,
    C64,
    C128,
    U16BigEndian,
    Str,
    Object,
}

/// A dtype with its NumPy scalar class and its name in ATen's messages.
const NAMES: [(DType, &str, &str); 18] = [
    (DType::Bool, "numpy.bool", "Bool"),
    (DType::U8, "numpy.uint8", "Byte"),
    (DType::I8, "numpy.int8", "Char"),
    (DType::U16, "numpy.uint16", "UInt16"),
    (DType::I16, "numpy.int16", "Short"),
    (DType::U32, "numpy.uint32", "UInt32"),
    (DType::I32, "numpy.int32", "Int"),
    (DType::U64, "numpy.uint64", "UInt64"),
    (DType::I64, "numpy.int64", "Long"),
    (DType::F16, "numpy.float16", "Half"),
    (DType::BF16, "numpy.bfloat16", "BFloat16"),
    (DType::F32, "numpy.float32", "Float"),
    (DType::F64, "numpy.float64", "Double"),
    (DType::C64, "numpy.complex64", "ComplexFloat"),
    (DType::C128, "numpy.complex128", "ComplexDouble"),
    (DType::U16BigEndian, "numpy.>u2", "UInt16"),
    (DType::Str, "numpy.str_", "Undefined"),
    (DType::Object, "numpy.object_", "Undefined"),
];

impl DType {
    /// As NumPy prints it, and as torch does after `torch.`.
    pub fn name(self) -> &'static str {
        self.numpy_scalar_class().trim_start_matches("numpy.").trim_end_matches('_')
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim_start_matches("torch.");
        NAMES.iter().map(|entry| entry.0).find(|dtype| dtype.name() == name)
    }

    pub fn numpy_scalar_class(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn aten_name(self) -> &'static str {
        NAMES[self as usize].2
    }

    pub fn is_float(self) -> bool {
        matches!(self, DType::F16 | DType::BF16 | DType::F32 | DType::F64)
    }
}
