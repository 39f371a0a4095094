//! The channel means and deviations that the model would see, worked out from each picture's moments.

mod framing;
mod scripted;

use super::super::Context;
use super::pictures::picture_of;
use crate::dataset::FileRef;
use crate::loaders::Loader;
use crate::pixels::{BANDS, Moments};
use crate::run::Recipe;
use crate::value::wording::{count, list};
use framing::{Framing, Steps};
use rustc_hash::FxHashMap;
use serde::Serialize;
use std::sync::Arc;

/// Picture means scatter by about 0.15, so this many pin their average down to about 0.001.
const MOST_PICTURES: usize = 20_000;

/// Of the training pictures after the pipeline's resize and crop, on a scale of 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, tsify::Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ChannelStats {
    pub mean: Vec<f64>,
    pub std: Vec<f64>,
    /// A Normalize line to copy.
    pub code: String,
    /// What the figures cover, in a sentence or two.
    pub method: String,
}

/// `None` before the pixel pass, and when no picture gets through the transforms.
pub fn channel_stats(context: &Context) -> Option<ChannelStats> {
    let loaders = &context.run.loaders;
    let index = loaders.iter().position(|loader| loader.trains).unwrap_or(0);
    let training = loaders.get(index)?;
    let (stand_in, unfollowed) =
        context.script.map(|script| scripted::stand_in(script, index, training)).unzip();
    let pipeline = context.pipeline.or(stand_in.as_ref())?;
    let recipe = Recipe::new(pipeline, context.dataset).ok()?;
    let steps = Steps::new(&recipe.steps, &pipeline.transforms);
    let total = training.samples.len();
    let taken = total.min(MOST_PICTURES);

    let mut framings = FxHashMap::default();
    let mut sums = Sums::default();
    for position in 0..taken {
        let sample = &training.samples[sampled(position, taken, total)];
        let Some(file) = picture_of(context.inventory, sample) else { continue };
        let Some(facts) = context.inventory.facts(file) else { continue };
        let Some(stats) = &facts.stats else { continue };
        let framing = framings.entry(Arc::as_ptr(&facts.signature)).or_insert_with(|| {
            let loaded = recipe.load(context.inventory, &FileRef::Present(file));
            steps.frame(loaded.values().next()?.clone(), facts.signature.size()?)
        });
        if let Some(framing) = framing {
            sums.add(&stats.moments, framing);
        }
    }
    if sums.pixels == 0.0 {
        return None;
    }

    let channels: &[usize] = match recipe.loader {
        _ if !sums.has_three_channels => &[0],
        Loader::Cv2 | Loader::Cv2Unchanged => &[2, 1, 0],
        _ => &[0, 1, 2],
    };
    let (mean, std): (Vec<_>, Vec<_>) = channels.iter().map(|channel| sums.mean_and_std(*channel)).unzip();
    let code = format!("transforms.Normalize(mean={mean:?}, std={std:?})");
    let pictures = count(sums.pictures, "picture", "pictures");
    let sample = if taken < total { "a sample of " } else { "" };
    let stage = if steps.reframes() { "after the resize and crop" } else { "whole and at their stored size" };
    let mut method = format!("Estimated from {sample}{pictures} of {}, {stage}.", training.name);
    if context.script.is_some() && channels.len() == 3 {
        method += " The channels are in RGB order.";
    }
    let mut ignored = steps.ignored();
    ignored.extend(unfollowed.iter().flatten().map(String::as_str));
    if !ignored.is_empty() {
        method += &format!(" The effect of {} is not counted.", list(&ignored, 4));
    }
    // Normalize divides by the deviation, so there is no line to offer for blank pictures.
    (!std.contains(&0.0)).then_some(ChannelStats { mean, std, code, method })
}

/// One index from each of `taken` equal stretches, out of step with any pattern in the order.
fn sampled(position: usize, taken: usize, total: usize) -> usize {
    let start = |position: usize| (position as u64 * total as u64 / taken as u64) as usize;
    let jitter = (position as u32).wrapping_mul(0x9E37_79B1) >> 8;
    start(position) + jitter as usize % (start(position + 1) - start(position))
}

/// Over every pixel that the transforms put out, in gray levels.
#[derive(Default)]
struct Sums {
    pictures: usize,
    pixels: f64,
    values: [f64; 3],
    squares: [f64; 3],
    has_three_channels: bool,
}

impl Sums {
    fn add(&mut self, moments: &Moments, framing: &Framing) {
        self.pictures += 1;
        self.pixels += framing.pixels;
        self.has_three_channels |= framing.channels >= 3;
        let pixels = framing.pixels / framing.views.len() as f64;
        for view in &framing.views {
            let [across, down] = [0, 1].map(|axis| view.axes[axis].band_weights(moments.band_ends(axis)));
            let smoothed_away = moments.variance_finer_than(view.smoothing);
            let (mut covered, mut values, mut squares) = (0.0, [0.0; 3], [0.0; 3]);
            for (column, row) in (0..BANDS).flat_map(|row| (0..BANDS).map(move |column| (column, row))) {
                let weight = across[column] * down[row];
                covered += weight;
                for (channel, (mean, square)) in moments.cell(column, row).into_iter().enumerate() {
                    values[channel] += weight * mean;
                    squares[channel] += weight * (square - smoothed_away);
                }
            }
            if framing.gray {
                let luma = |channels: [f32; 3]| {
                    channels.iter().zip(Moments::LUMA).map(|(value, weight)| value * weight).sum::<f32>()
                };
                (values, squares) =
                    ([luma(values); 3], [luma(squares) - covered * moments.chroma_variance(); 3]);
            }
            for (channel, fill) in view.fill.into_iter().enumerate() {
                self.values[channel] += pixels * f64::from(values[channel] + (1.0 - covered) * fill);
                self.squares[channel] += pixels * f64::from(squares[channel] + (1.0 - covered) * fill * fill);
            }
        }
    }

    fn mean_and_std(&self, channel: usize) -> (f64, f64) {
        let mean = self.values[channel] / self.pixels;
        let variance = self.squares[channel] / self.pixels - mean * mean;
        let rounded = |level: f64| (level / 255.0 * 1000.0).round() / 1000.0;
        (rounded(mean), rounded(variance.max(0.0).sqrt()))
    }
}
