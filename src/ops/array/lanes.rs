//! Runs a function along the chosen axes of an array, once for each index of the others.

use super::library::{Library, derived, runtime_error, unwrap_scalar, value_error};
use super::numbers;
use super::reshape::{at_least, has_repeats, reordered};
use crate::value::{Array, Contents, DType, Evaluated, Marks, Stop};

pub struct Lanes {
    pub source: Array,
    pub axes: Vec<usize>,
}

impl Lanes {
    /// No axes means all of them.
    pub fn new(source: Array, axes: Option<&[i64]>) -> Evaluated<Self> {
        let library = Library::of(&source);
        if source.dtype == DType::Object {
            return Err(Stop::Unknown("sorting or summing objects".into()));
        }
        let mut axes = match axes {
            Some(axes) if !axes.is_empty() || library == Library::Numpy => {
                library.axes(axes, source.ndim())?
            }
            _ => (0..source.ndim()).collect(),
        };
        if has_repeats(&axes) {
            let repeated =
                (1..axes.len()).find(|&at| axes[..at].contains(&axes[at])).map_or(0, |at| axes[at]);
            return library.pick(
                value_error("duplicate value in 'axis'"),
                runtime_error(format!("dim {repeated} appears multiple times in the list of dims")),
            );
        }
        axes.retain(|&axis| axis < source.ndim());
        axes.sort_unstable();
        Ok(Lanes { source, axes })
    }

    pub fn along(source: &Array, axis: i64) -> Evaluated<Self> {
        Lanes::new(at_least(source, 1), Some(&[axis]))
    }

    /// The number of elements in one lane.
    pub fn len(&self) -> u64 {
        self.axes.iter().fold(1, |len, &axis| len.saturating_mul(self.source.shape[axis]))
    }

    pub fn is_single(&self) -> bool {
        self.len() == self.source.numel()
    }

    fn other_axes(&self) -> Vec<usize> {
        (0..self.source.ndim()).filter(|axis| !self.axes.contains(axis)).collect()
    }

    fn other_shape(&self) -> Vec<u64> {
        self.other_axes().into_iter().map(|axis| self.source.shape[axis]).collect()
    }

    fn compute(&self, dtype: DType, function: impl Fn(&[f64]) -> Vec<f64>) -> Contents {
        if numbers::all_known(&[&self.source], &self.source.shape).is_none() {
            return Contents::Opaque;
        }
        let arranged = reordered(&self.source, &[self.other_axes(), self.axes.clone()].concat());
        let Some(elements) = numbers::known(&arranged).map(|data| data.to_vec()) else {
            return Contents::Opaque;
        };
        let (len, lanes) = (self.len() as usize, numbers::count(&self.other_shape()) as usize);
        numbers::stored(dtype, (0..lanes).flat_map(|lane| function(&elements[lane * len..][..len])))
    }

    /// One number from each lane.
    pub fn reduce(&self, dtype: DType, keep_axes: bool, function: impl Fn(&[f64]) -> f64) -> Array {
        let kept = |(axis, &len): (usize, &u64)| if self.axes.contains(&axis) { 1 } else { len };
        let shape = if keep_axes {
            self.source.shape.iter().enumerate().map(kept).collect()
        } else {
            self.other_shape()
        };
        let mut result = derived(&self.source, dtype, &shape);
        result.contents = self.compute(dtype, |lane| vec![function(lane)]);
        if shape.len() < 2 || self.is_single() {
            result.marks = Marks::empty();
        }
        unwrap_scalar(result)
    }

    /// `len` numbers from each lane of one axis.
    pub fn map(&self, dtype: DType, len: u64, function: impl Fn(&[f64]) -> Vec<f64>) -> Array {
        let mut last = derived(&self.source, dtype, &[self.other_shape(), vec![len]].concat());
        last.contents = self.compute(dtype, function);
        let mut order: Vec<usize> = (0..last.ndim() - 1).collect();
        order.insert(self.axes[0], last.ndim() - 1);
        Array { strides: None, ..reordered(&last, &order) }
    }
}
