//! The pictures that the pipeline reads, without the masks and tables beside them.

use super::super::{Change, Context, Fix};
use crate::dataset::{FileId, FileRef, Inventory};
use crate::run::{LoaderRun, SampleRun};
use crate::value::wording::count;

/// A set of `Pictures::loaders`, a bit for each.
pub type LoaderSet = u64;

pub struct Pictures<'a> {
    pub loaders: Vec<&'a LoaderRun>,
    /// By file.
    pub read_by: Vec<LoaderSet>,
    /// By file: the first loader that gives it a label, and that label.
    labels: Vec<Option<(u8, u32)>>,
}

impl<'a> Pictures<'a> {
    pub fn new(context: &Context<'a>) -> Self {
        let first_ranks = context.run.loaders.iter().filter(|loader| loader.rank == 0);
        let loaders: Vec<_> = first_ranks.take(LoaderSet::BITS as usize).collect();
        let files = context.inventory.ids().len();
        let (mut read_by, mut labels) = (vec![0; files], vec![None; files]);
        for (index, loader) in (0..).zip(&loaders) {
            for sample in loader.samples.iter() {
                let Some(file) = picture_of(context.inventory, sample) else { continue };
                read_by[file as usize] |= 1 << index;
                labels[file as usize] = labels[file as usize].or(sample.label.map(|label| (index, label)));
            }
        }
        Pictures { loaders, read_by, labels }
    }

    pub fn contains(&self, file: FileId) -> bool {
        self.read_by[file as usize] != 0
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> {
        (0..self.read_by.len() as FileId).filter(|file| self.contains(*file))
    }

    /// The class's name, since its number may differ between splits.
    pub fn label(&self, file: FileId) -> Option<String> {
        let (loader, label) = self.labels[file as usize]?;
        let name = self.loaders[usize::from(loader)].classes.get(label as usize);
        Some(name.cloned().unwrap_or_else(|| label.to_string()))
    }

    /// Each group without the files that are not read.
    pub fn within(&self, groups: &[Vec<FileId>]) -> impl Iterator<Item = Vec<FileId>> {
        groups.iter().map(|group| group.iter().copied().filter(|file| self.contains(*file)).collect())
    }
}

/// A sample's first image file. A mask comes after its picture.
pub fn picture_of(inventory: &Inventory, sample: &SampleRun) -> Option<FileId> {
    let is_image =
        |file: &FileId| inventory.facts(*file).is_some_and(|facts| facts.signature.size().is_some());
    sample.sources.iter().filter_map(|field| field.file.id()).find(is_image)
}

pub fn references(files: &[FileId]) -> Vec<FileRef> {
    files.iter().copied().map(FileRef::Present).collect()
}

/// A longer list of paths would swamp the Pipeline that holds it.
const MOST_EXCLUDED: usize = 20_000;

/// A fix that leaves out only some of a finding's files.
pub fn leave_out(context: &Context, title: &str, files: &[FileId]) -> Fix {
    let paths = files.iter().map(|file| context.inventory.path(*file).to_owned());
    let change = match files.len() {
        ..=MOST_EXCLUDED => context.edit(|pipeline| pipeline.exclude.extend(paths)),
        _ => Change::Manual,
    };
    Fix::new(title, format!("Loses {}.", count(files.len(), "sample", "samples")), change)
}
