//! How a TIFF's pages add up to one array, by the conventions of scientific software.

use super::page::Layout;
use crate::scan::ifd::{Directory, Reader};
use rustc_hash::FxHashSet;

const SUBFILE_TYPE: u16 = 254;
const DESCRIPTION: u16 = 270;
const REDUCED_OR_MASK: u64 = 0b101;
/// The tags of volumes and of MetaMorph, Molecular Dynamics, Zeiss, FluoView and Micro-Manager stacks.
const VENDOR_TAGS: [u16; 6] = [32_997, 33_628, 33_445, 34_412, 34_362, 51_123];
/// Directories may overlap, so their number alone does not bound the work.
const MOST_ENTRIES: usize = 4_000_000;

/// The number of pages that are no previews, and the shape of the first series.
pub fn read(reader: Reader, first: &Directory, layout: &Layout) -> (u32, Option<Vec<u64>>) {
    let mut seen = FxHashSet::from_iter(reader.first_offset());
    let (mut pages, mut alike, mut entries) = (1, 1, 0);
    let mut next = first.next;
    while let Some(page) = next.filter(|at| *at > 0 && seen.insert(*at)).and_then(|at| reader.directory(at)) {
        entries += page.entries.len();
        if entries > MOST_ENTRIES {
            return (pages, None);
        }
        pages += u32::from(page.number(SUBFILE_TYPE).unwrap_or(0) & REDUCED_OR_MASK == 0);
        alike += u64::from(Layout::read(&page) == *layout);
        next = page.next;
    }
    let is_vendors = VENDOR_TAGS.iter().any(|tag| first.get(*tag).is_some());
    (pages, series(first, layout, alike).filter(|_| !is_vendors))
}

fn series(first: &Directory, layout: &Layout, alike: u64) -> Option<Vec<u64>> {
    let (width, height, samples) = (layout.width.into(), layout.height.into(), layout.pixel.samples.into());
    let page = match samples {
        1 => vec![height, width],
        _ if layout.pixel.planar => vec![samples, height, width],
        _ => vec![height, width, samples],
    };
    let descriptions = first.entries.iter().filter(|entry| entry.tag == DESCRIPTION).take(2);
    let texts: Vec<_> =
        descriptions.map(|entry| String::from_utf8_lossy(entry.data.unwrap_or_default())).collect();
    if texts.iter().any(|text| is_broken_json(text)) {
        return None;
    }
    if let Some(shape) =
        texts.iter().find_map(|text| written_shape(text)).filter(|shape| holds_pages(shape, &page))
    {
        return Some(shape);
    }
    let text = texts.first().map_or("", |text| text.as_ref());
    let leading = imagej_axes(text, samples).or_else(|| ome_axes(text, samples));
    let leading = leading.filter(|axes| axes.iter().any(|length| *length > 1)).unwrap_or(vec![alike]);
    Some(leading.into_iter().filter(|length| *length > 1).chain(page).collect())
}

/// Of the descriptions that tifffile takes for its own.
fn is_broken_json(text: &str) -> bool {
    text.starts_with('{')
        && text.contains("\"shape\":")
        && serde_json::from_str::<serde::de::IgnoredAny>(text.trim_end_matches('\0')).is_err()
}

/// The shape that tifffile writes into the description.
fn written_shape(text: &str) -> Option<Vec<u64>> {
    let rest = match text.strip_prefix("shape=(") {
        Some(rest) => rest,
        None => text.strip_prefix('{')?.split_once("\"shape\":")?.1.trim_start().strip_prefix('[')?,
    };
    let lengths =
        rest.split([']', ')']).next()?.split(',').map(str::trim).filter(|length| !length.is_empty());
    lengths.take(32).map(|length| length.parse().ok()).collect()
}

fn holds_pages(shape: &[u64], page: &[u64]) -> bool {
    let size = |shape: &[u64]| shape.iter().try_fold(1u64, |size, length| size.checked_mul(*length));
    size(shape).zip(size(page)).is_some_and(|(whole, page)| whole > 0 && whole.is_multiple_of(page))
}

fn number_after(text: &str, key: &str) -> Option<u64> {
    text.split_once(key)?.1.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

fn imagej_axes(text: &str, samples: u64) -> Option<Vec<u64>> {
    let length = |key| number_after(text, key).unwrap_or(1);
    let channels = if length("\nchannels=") == samples { 1 } else { length("\nchannels=") };
    text.starts_with("ImageJ=").then(|| vec![length("\nframes="), length("\nslices="), channels])
}

fn ome_axes(text: &str, samples: u64) -> Option<Vec<u64>> {
    let order = text.split_once("DimensionOrder=\"XY")?.1.get(..3)?;
    let length = |axis| {
        let length = number_after(text, &format!(" Size{axis}=\""))?;
        Some(if axis == 'C' { length / samples } else { length })
    };
    order.chars().rev().map(length).collect()
}
