//! Width against height on logarithmic axes, as a dot for each cell that holds a picture.

use super::bins::Bins;
use super::charts::Bar;
use super::facets::stored;
use super::text;
use crate::dataset::{FileId, Inventory};
use crate::scan::Signature;
use crate::value::wording::number;
use serde::Serialize;
use std::collections::BTreeMap;
use tsify::Tsify;

/// With more, the smallest dots would overlap, and a full plane would be slow to draw.
const CELLS_PER_AXIS: f64 = 24.0;
const MOST_TICKS: u32 = 4;

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Scatter {
    pub id: String,
    pub title: String,
    /// Both axes have the same scale, so square pictures lie on the diagonal.
    pub ticks: Vec<Tick>,
    pub dots: Vec<Dot>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Tick {
    /// From 0 to 1 along an axis.
    pub at: f64,
    pub label: String,
}

#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Dot {
    /// From 0 to 1.
    pub x: f64,
    pub y: f64,
    pub bar: Bar,
}

/// The pictures of one cell.
struct Cell {
    smallest: (u32, u32),
    largest: (u32, u32),
    files: Vec<FileId>,
}

pub struct Plane {
    /// The axes run between these powers of two.
    powers: (u32, u32),
    cells: BTreeMap<(u32, u32), Cell>,
}

impl Plane {
    pub fn of(inventory: &Inventory) -> Option<Plane> {
        let sizes: Vec<(FileId, (u32, u32))> = stored(inventory, Signature::size).collect();
        let sides = || sizes.iter().flat_map(|&(_, (width, height))| [width.max(1), height.max(1)]);
        let powers = (sides().min()?.ilog2(), sides().max()?.ilog2() + 1);
        let mut plane = Plane { powers, cells: BTreeMap::new() };
        for (file, size @ (width, height)) in sizes {
            let index = |side| (plane.position(side) * CELLS_PER_AXIS) as u32;
            let key = (index(width), index(height));
            let cell =
                plane.cells.entry(key).or_insert(Cell { smallest: size, largest: size, files: Vec::new() });
            cell.smallest = (cell.smallest.0.min(width), cell.smallest.1.min(height));
            cell.largest = (cell.largest.0.max(width), cell.largest.1.max(height));
            cell.files.push(file);
        }
        Some(plane)
    }

    pub fn bins(&self) -> Bins {
        let cells = self.cells.values().zip(0..);
        Bins {
            labels: self.cells.values().map(Cell::label).collect(),
            members: cells.flat_map(|(cell, bin)| cell.files.iter().map(move |&file| (file, bin))).collect(),
        }
    }

    /// `bars` are the counts of `bins`, in their order.
    pub fn chart(&self, id: String, title: String, bars: Vec<Bar>) -> Scatter {
        let (low, high) = self.powers;
        let ticks = (low..=high).step_by((high - low).div_ceil(MOST_TICKS) as usize).map(|power| Tick {
            at: f64::from(power - low) / f64::from(high - low),
            label: number(2_usize.saturating_pow(power)),
        });
        let dots = self.cells.values().zip(bars).map(|(cell, bar)| Dot {
            x: self.position(cell.smallest.0.midpoint(cell.largest.0)),
            y: self.position(cell.smallest.1.midpoint(cell.largest.1)),
            bar,
        });
        Scatter { id, title, ticks: ticks.collect(), dots: dots.collect() }
    }

    fn position(&self, side: u32) -> f64 {
        let (low, high) = self.powers;
        (f64::from(side.max(1)).log2() - f64::from(low)) / f64::from(high - low)
    }
}

impl Cell {
    fn label(&self) -> String {
        if self.smallest == self.largest {
            text::size(self.smallest)
        } else {
            format!("{} to {}", text::size(self.smallest), text::size(self.largest))
        }
    }
}
