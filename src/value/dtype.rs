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

    pub fn is_complex(self) -> bool {
        matches!(self, DType::C64 | DType::C128)
    }

    /// Whether it holds numbers or booleans, as opposed to strings or objects.
    pub fn is_numeric(self) -> bool {
        !matches!(self, DType::Str | DType::Object)
    }

    pub fn is_signed_int(self) -> bool {
        matches!(self, DType::I8 | DType::I16 | DType::I32 | DType::I64)
    }

    pub fn is_unsigned_int(self) -> bool {
        matches!(self, DType::U8 | DType::U16 | DType::U16BigEndian | DType::U32 | DType::U64)
    }

    pub fn is_int(self) -> bool {
        self.is_signed_int() || self.is_unsigned_int()
    }

    pub fn bits(self) -> u32 {
        match self {
            DType::Bool | DType::U8 | DType::I8 => 8,
            DType::U16 | DType::U16BigEndian | DType::I16 | DType::F16 | DType::BF16 => 16,
            DType::U32 | DType::I32 | DType::F32 => 32,
            DType::U64 | DType::I64 | DType::F64 | DType::C64 | DType::Str | DType::Object => 64,
            DType::C128 => 128,
        }
    }

    /// The least and greatest value of an integer dtype.
    pub fn int_range(self) -> Option<(f64, f64)> {
        let span = 2f64.powi(self.bits() as i32);
        let least = if self.is_signed_int() { -span / 2.0 } else { 0.0 };
        self.is_int().then_some((least, least + span - 1.0))
    }

    /// The number as this dtype stores it: rounded, or truncated and wrapped around.
    pub fn store(self, number: f64) -> f64 {
        match self {
            DType::Bool => f64::from(number != 0.0),
            DType::U8 => f64::from(number as i64 as u8),
            DType::I8 => f64::from(number as i64 as i8),
            DType::U16 | DType::U16BigEndian => f64::from(number as i64 as u16),
            DType::I16 => f64::from(number as i64 as i16),
            DType::U32 => f64::from(number as i64 as u32),
            DType::I32 => f64::from(number as i64 as i32),
            DType::I64 if !number.is_finite() => i64::MIN as f64,
            DType::I64 | DType::U64 => number.trunc() + 0.0,
            DType::F16 if number.abs() >= 65520.0 => f64::INFINITY.copysign(number),
            DType::F16 => round_to_precision(number, 11),
            DType::BF16 => round_to_precision(number, 8),
            DType::F32 => f64::from(number as f32),
            _ => number,
        }
    }
}

fn round_to_precision(number: f64, significant_bits: i32) -> f64 {
    if !number.is_normal() {
        return number;
    }
    let unit = 2f64.powi(number.abs().log2().floor() as i32 + 1 - significant_bits);
    (number / unit).round_ties_even() * unit
}
