//! A NumPy array as OpenCV sees it.

use super::error::not_an_image;
use crate::ops::imaging::{Canvas, map_levels};
use crate::value::{Array, ArrayClass, Cause, Contents, DType, Data, Evaluated, Marks, Stop, Value};

const MOST_CHANNELS: u64 = 128;

const DEPTHS: [(DType, u64, &str); 11] = [
    (DType::U8, 0, "CV_8U"),
    (DType::I8, 1, "CV_8S"),
    (DType::U16, 2, "CV_16U"),
    (DType::I16, 3, "CV_16S"),
    (DType::I32, 4, "CV_32S"),
    (DType::F32, 5, "CV_32F"),
    (DType::F64, 6, "CV_64F"),
    (DType::F16, 7, "CV_16F"),
    (DType::Bool, 9, "CV_Bool"),
    (DType::U64, 10, "CV_64U"),
    (DType::U32, 12, "CV_32U"),
];

/// An image that is not empty. Its array always has rows, columns and channels.
#[derive(Clone, Debug)]
pub struct Mat(Array);

impl Mat {
    /// `None` for an empty image. `function` and `parameter` are for the error of anything but an array.
    pub fn read(function: &str, parameter: &str, value: &Value) -> Evaluated<Option<Self>> {
        let refuse = |cause, reason: String| Err(not_an_image(function, parameter, cause, &reason));
        let array = match value {
            Value::None => return Ok(None),
            Value::Array(array) if array.class == ArrayClass::Numpy => array,
            Value::Array(array) if !array.is_tensor() => return Err(unmodelled(function, "a scalar")),
            Value::Array(_) | Value::Pil(_) | Value::Str(_) | Value::List(_) | Value::Bytes => {
                return refuse(
                    Cause::WrongType,
                    format!("{parameter} is not a numpy array, neither a scalar"),
                );
            }
            other => return Err(unmodelled(function, &format!("a {}", other.type_name()))),
        };
        let shape = match *array.shape {
            [columns] => [1, columns, 1],
            [rows, columns] => [rows, columns, 1],
            [rows, columns, channels @ 1..=MOST_CHANNELS] => [rows, columns, channels],
            [0, _, 0] | [_, 0, 0] => return Err(unmodelled(function, "an empty image")),
            [_, _, channels] => {
                let count = format!("({channels}, must be in [1, {MOST_CHANNELS}])");
                return refuse(
                    Cause::Channels,
                    format!("{parameter} unable to wrap channels, invalid count {count}"),
                );
            }
            _ => return Err(unmodelled(function, &format!("{} dimensions", array.ndim()))),
        };
        // The bindings narrow 64-bit integers without a word.
        let dtype = if array.dtype == DType::I64 { DType::I32 } else { array.dtype };
        if !DEPTHS.iter().any(|depth| depth.0 == dtype) {
            return Err(unmodelled(function, dtype.name()));
        }
        let mat = Mat(Array {
            marks: array.marks,
            contents: array.contents.clone(),
            ..Array::numpy(dtype, &shape)
        });
        Ok((array.numel() > 0).then_some(mat))
    }

    /// An argument whose emptiness we do not follow.
    pub fn present(function: &str, parameter: &str, value: &Value) -> Evaluated<Self> {
        Self::read(function, parameter, value)?.ok_or_else(|| unmodelled(function, "an empty image"))
    }

    /// Rows and columns.
    pub fn size(&self) -> (i64, i64) {
        (self.0.shape[0] as i64, self.0.shape[1] as i64)
    }

    pub fn channels(&self) -> u64 {
        self.0.shape[2]
    }

    pub fn dtype(&self) -> DType {
        self.0.dtype
    }

    pub fn array(&self) -> &Array {
        &self.0
    }

    /// The number and the name of its depth.
    pub fn depth(&self) -> (u64, &'static str) {
        DEPTHS.iter().find(|depth| depth.0 == self.dtype()).map_or((0, ""), |depth| (depth.1, depth.2))
    }

    /// The dtype that an argument such as `ddepth` asks for. A negative one keeps the image's own.
    pub fn dtype_for(&self, code: i64) -> DType {
        let asked = DEPTHS.iter().find(|depth| code >= 0 && depth.1 == code as u64 % 32);
        asked.map_or(self.dtype(), |depth| depth.0)
    }

    /// Whether it has one of the depths that filters and interpolation are written for.
    pub fn is_filterable(&self) -> bool {
        matches!(self.dtype(), DType::U8 | DType::U16 | DType::I16 | DType::F32 | DType::F64)
    }

    pub fn edit(&self, change: impl FnOnce(Canvas) -> Canvas) -> Self {
        let edited = Mat(change(Canvas::of_array(&self.0, 0)).into_array(&self.0, 0));
        let is_fractional = edited.0.marks.contains(Marks::INTERPOLATED) && self.dtype() != DType::U8;
        if is_fractional { edited.map(self.dtype(), |level| level) } else { edited }
    }

    /// Of the same size, with numbers that we do not compute.
    pub fn repainted(&self, dtype: DType, channels: u64) -> Self {
        let shape = [self.0.shape[0], self.0.shape[1], channels];
        Mat(Array { marks: self.0.marks, ..Array::numpy(dtype, &shape) })
    }

    /// One channel of bytes that are each zero or `high`, whatever was done to the image before.
    pub fn two_levels(&self, high: f64) -> Self {
        let levels = Contents::levels([0.0, saturate(DType::U8, high)], false);
        self.repainted(DType::U8, 1).with_contents(levels).with_marks(|marks| marks - Marks::INTERPOLATED)
    }

    pub fn with_contents(self, contents: Contents) -> Self {
        Mat(Array { contents, ..self.0 })
    }

    pub fn with_marks(self, change: impl FnOnce(Marks) -> Marks) -> Self {
        Mat(Array { marks: change(self.0.marks), ..self.0 })
    }

    /// Applies a function to every element, and rounds and clamps the result into `dtype`.
    pub fn map(&self, dtype: DType, function: impl Fn(f64) -> f64) -> Self {
        let contents = map_levels(&self.0.contents, dtype, |level| saturate(dtype, function(level)));
        self.repainted(dtype, self.channels()).with_contents(contents)
    }

    /// Makes each channel of a new pixel from the whole of the old one.
    pub fn map_pixels(&self, dtype: DType, channels: u64, function: impl Fn(&[f64], usize) -> f64) -> Self {
        let blank = self.repainted(dtype, channels);
        let Contents::Data(data) = &self.0.contents else { return blank };
        let (old, function) = (data.to_vec(), &function);
        let pixels = old.chunks_exact(self.channels() as usize);
        let new = pixels
            .flat_map(|pixel| (0..channels as usize).map(move |at| saturate(dtype, function(pixel, at))));
        blank.with_contents(Contents::Data(Data::from_numbers(&new.collect::<Vec<_>>())))
    }

    /// A single channel comes back to Python without its axis.
    pub fn into_array(self) -> Array {
        let mut array = self.0;
        if array.shape[2] == 1 {
            array.shape.pop();
        }
        array
    }
}

impl From<Mat> for Value {
    fn from(mat: Mat) -> Self {
        Value::Array(mat.into_array())
    }
}

pub fn saturate(dtype: DType, number: f64) -> f64 {
    match dtype.int_range() {
        Some((least, most)) => number.round_ties_even().clamp(least, most) + 0.0,
        None => dtype.store(number),
    }
}

pub fn unmodelled(function: &str, what: &str) -> Stop {
    Stop::Unknown(format!("cv2.{function} of {what}"))
}

/// A colour as OpenCV reads it: the channels that it does not name are zero.
pub fn scalar(numbers: &[f64], image: &Mat) -> Vec<f64> {
    let channel = |at| saturate(image.dtype(), numbers.get(at as usize).copied().unwrap_or(0.0));
    (0..image.channels()).map(channel).collect()
}
