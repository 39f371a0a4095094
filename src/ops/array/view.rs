//! Strided views: the same elements under other axes.
//!
//! `Data` is always in row-major order. `Array::strides` describes the memory of the real array, which
//! only decides whether `view` and `from_numpy` accept it.

use super::library::derived;
use super::numbers;
use crate::value::Array;

/// An axis of a view, which moves by `step` along an axis of the source. A step of 0 repeats.
#[derive(Clone, Copy)]
pub struct Axis {
    pub len: u64,
    pub source: usize,
    pub step: i64,
}

impl Axis {
    pub fn repeated(len: u64) -> Self {
        Axis { len, source: 0, step: 0 }
    }

    pub fn stride(&self, source_strides: &[i64]) -> i64 {
        if self.step == 0 { 0 } else { self.step.saturating_mul(source_strides[self.source]) }
    }
}

pub struct View {
    pub axes: Vec<Axis>,
    /// The row-major position of the first element.
    pub start: i64,
}

impl View {
    pub fn whole(array: &Array) -> Self {
        let axes = array.shape.iter().enumerate().map(|(source, &len)| Axis { len, source, step: 1 });
        View { axes: axes.collect(), start: 0 }
    }

    pub fn shape(&self) -> Vec<u64> {
        self.axes.iter().map(|axis| axis.len).collect()
    }

    pub fn positions(&self, source_shape: &[u64]) -> Vec<usize> {
        let strides = row_major(source_shape);
        let offsets = self.axes.iter().map(|axis| offsets(axis.len, axis.stride(&strides)));
        positions(self.start, &offsets.collect::<Vec<_>>())
    }

    pub fn of(&self, source: &Array) -> Array {
        let shape = self.shape();
        let visited = self.axes.iter().filter(|axis| axis.step != 0 || axis.len == 0).map(|axis| axis.len);
        let keeps_all = visited.fold(1, u64::saturating_mul) == source.numel();
        let contents = numbers::rearranged(source, &shape, keeps_all, || self.positions(&source.shape));
        let memory = strides(source);
        let view = Array { contents, ..derived(source, source.dtype, &shape) };
        with_strides(view, self.axes.iter().map(|axis| axis.stride(&memory)).collect())
    }
}

pub fn offsets(len: u64, stride: i64) -> Vec<i64> {
    (0..len as i64).map(|at| at * stride).collect()
}

/// Every sum of one offset from each axis, in row-major order.
pub fn positions(start: i64, axes: &[Vec<i64>]) -> Vec<usize> {
    let Some((last, outer)) = axes.split_last() else { return vec![start as usize] };
    let starts = outer.iter().fold(vec![start], |starts, offsets| {
        starts.iter().flat_map(|start| offsets.iter().map(move |offset| start + offset)).collect()
    });
    let mut positions = Vec::with_capacity(starts.len() * last.len());
    for start in starts {
        positions.extend(last.iter().map(|offset| (start + offset) as usize));
    }
    positions
}

/// The view that repeats an array of `shape` to fill `target`, to which it must be broadcastable.
pub fn broadcast_view(shape: &[u64], target: &[u64]) -> View {
    let axes =
        target.iter().enumerate().map(|(axis, &len)| match (axis + shape.len()).checked_sub(target.len()) {
            Some(source) if shape[source] == len => Axis { len, source, step: 1 },
            _ => Axis::repeated(len),
        });
    View { axes: axes.collect(), start: 0 }
}

pub fn broadcast_positions(shape: &[u64], target: &[u64]) -> Vec<usize> {
    broadcast_view(shape, target).positions(shape)
}

pub fn row_major(shape: &[u64]) -> Vec<i64> {
    let mut strides = vec![1i64; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis].max(1) as i64);
    }
    strides
}

pub fn strides(array: &Array) -> Vec<i64> {
    array.strides.clone().unwrap_or_else(|| row_major(&array.shape))
}

pub fn with_strides(array: Array, strides: Vec<i64>) -> Array {
    let mut axes = strides.iter().zip(row_major(&array.shape)).zip(&array.shape);
    let contiguous = axes.all(|((&stride, expected), &len)| stride == expected || len == 1 && stride >= 0);
    Array { strides: (!contiguous).then_some(strides), ..array }
}

/// Lays out a new array with its axes in the same order in memory as `model`, as elementwise results are.
pub fn laid_out_like(array: Array, model: &Array) -> Array {
    let Some(model) = model.strides.as_ref().filter(|model| model.len() == array.ndim()) else {
        return array;
    };
    let slots: Vec<usize> = (0..array.ndim()).filter(|&axis| model[axis] != 0).collect();
    let mut sorted = slots.clone();
    sorted.sort_by_key(|&axis| std::cmp::Reverse(model[axis].abs()));
    let mut order: Vec<usize> = (0..array.ndim()).collect();
    slots.into_iter().zip(sorted).for_each(|(slot, axis)| order[slot] = axis);
    let dense = row_major(&order.iter().map(|&axis| array.shape[axis]).collect::<Vec<_>>());
    let mut strides = vec![0; array.ndim()];
    order.into_iter().zip(dense).for_each(|(axis, stride)| strides[axis] = stride);
    with_strides(array, strides)
}

/// The strides under which the same memory has a new shape, if there are any.
pub fn restride(array: &Array, shape: &[u64]) -> Option<Vec<i64>> {
    let Some(old) = array.strides.as_ref().filter(|_| array.numel() > 1) else {
        return Some(row_major(shape));
    };
    // Axes that follow each other in memory form a run, and no new axis may span two runs.
    let mut runs: Vec<(u64, i64)> = Vec::new();
    for (&len, &stride) in array.shape.iter().zip(old).filter(|(len, _)| **len != 1) {
        match runs.last_mut() {
            Some(run) if run.1 == stride * len as i64 => *run = (run.0 * len, stride),
            _ => runs.push((len, stride)),
        }
    }
    let mut strides = vec![0; shape.len()];
    let mut run = (1, 1);
    for (axis, &len) in shape.iter().enumerate().rev().filter(|(_, len)| **len != 1) {
        if run.0 == 1 {
            run = runs.pop()?;
        }
        if run.0 % len != 0 {
            return None;
        }
        strides[axis] = run.1;
        run = (run.0 / len, run.1 * len as i64);
    }
    Some(strides)
}
