//! The pictures that a run reads, and the marks that they reach a batch with.

use crate::checks::Context;
use crate::dataset::{FileId, FileRef};
use crate::run::{LoaderRun, SampleRun};
use crate::scan::{Colour, FileFacts, Picture, Signature};
use crate::value::{ArrayClass, DType, Marks, Outcomes, Value};
use rustc_hash::FxHashSet;

/// One picture in one field of a finished sample.
pub struct Read<'a> {
    pub file: FileId,
    pub signature: &'a Signature,
    pub picture: &'a Picture,
    pub marks: Marks,
    /// Whether its numbers stand for classes, and not for colours.
    pub is_mask: bool,
    /// The loader's number and the sample's.
    pub sample: (usize, usize),
}

/// What one field of a kind of sample can be, over all random draws.
#[derive(Clone, Copy, Default)]
struct Leaf {
    marks: Marks,
    holds_classes: bool,
}

/// The ranks of a loader share their samples, so one stands for all.
fn loaders<'a>(context: &Context<'a>) -> impl Iterator<Item = &'a LoaderRun> + use<'a> {
    let run = context.run;
    run.rank_groups().into_iter().map(move |ranks| &run.loaders[ranks[0]])
}

pub fn sample_count(context: &Context) -> usize {
    loaders(context).map(|loader| loader.samples.len()).sum()
}

/// Every file that a sample reads, with repeats.
pub fn files<'a>(context: &Context<'a>) -> impl Iterator<Item = FileId> + use<'a> {
    let samples = loaders(context).flat_map(|loader| loader.samples.iter());
    samples.flat_map(|sample| &sample.sources).filter_map(|field| field.file.id())
}

/// The reads that bear any of the `wanted` marks.
pub fn marked<'a>(context: &Context<'a>, wanted: Marks) -> Vec<Read<'a>> {
    let masks: FxHashSet<&FileRef> = context.dataset.samples().filter_map(|sample| sample.mask()).collect();
    let mut reads = Vec::new();
    for (number, loader) in loaders(context).enumerate() {
        let kinds: Vec<Vec<Leaf>> = loader.kinds.iter().map(leaves).collect();
        for (index, sample) in loader.samples.iter().enumerate() {
            reads.extend(sample.sources.iter().filter_map(|field| {
                let leaf = kinds[sample.kind as usize].get(usize::from(field.leaf))?;
                let file = field.file.id().filter(|_| leaf.marks.intersects(wanted))?;
                let facts = context.inventory.facts(file)?;
                Some(Read {
                    file,
                    signature: &facts.signature,
                    picture: facts.signature.picture()?,
                    marks: leaf.marks,
                    is_mask: leaf.holds_classes
                        || masks.contains(&field.file)
                        || (has_palette(facts) && has_photo(context, sample)),
                    sample: (number, index),
                })
            }));
        }
    }
    reads
}

fn leaves(kind: &Outcomes) -> Vec<Leaf> {
    let mut leaves: Vec<Leaf> = Vec::new();
    for values in kind.values().map(Value::leaves) {
        leaves.resize(leaves.len().max(values.len()), Leaf::default());
        for (leaf, value) in leaves.iter_mut().zip(values) {
            leaf.marks |= value.marks();
            leaf.holds_classes |= matches!(value, Value::Array(array)
                if array.class == ArrayClass::TvMask || matches!(array.dtype, DType::I64 | DType::Bool));
        }
    }
    leaves
}

fn has_palette(facts: &FileFacts) -> bool {
    facts.signature.picture().is_some_and(|picture| picture.colour == Colour::Palette)
}

fn has_photo(context: &Context, sample: &SampleRun) -> bool {
    let mut facts = sample.sources.iter().filter_map(|field| context.inventory.facts(field.file.id()?));
    facts.any(|facts| facts.signature.picture().is_some() && !has_palette(facts))
}
