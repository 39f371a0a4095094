//! What a Pipeline makes of each sample, worked out once for each distinct kind of file.

use super::{Container, Field, Pipeline, SampleRun};
use crate::batch::collate_view;
use crate::dataset::{Dataset, FileRef, Inventory, OwnLoader, Sample, Split};
use crate::loaders::{self, LoadOptions, Loader};
use crate::ops::array;
use crate::ops::torchvision::Transform;
use crate::scan::Signature;
use crate::value::{Array, DType, Evaluated, NumberKind, Outcomes, Stop, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::sync::Arc;

/// The part of a Pipeline that turns one file into one value.
pub struct Recipe {
    pub loader: Loader,
    pub options: LoadOptions,
    /// `exif_transpose`, where the layout's own loader applies it.
    pub upright: Option<Transform>,
    pub steps: Vec<Transform>,
}

impl Recipe {
    pub fn new(pipeline: &Pipeline, dataset: &Dataset) -> Result<Self, String> {
        let options = LoadOptions { load_truncated_images: pipeline.load_truncated_images };
        let own = dataset.layout.own_loader().filter(|_| pipeline.loader.is_none());
        let loader = pipeline.loader.unwrap_or(match own {
            Some(OwnLoader::PilRgb) | None => Loader::PilRgb,
            Some(OwnLoader::PilUpright) => Loader::Pil,
            Some(OwnLoader::Cv2) => Loader::Cv2,
        });
        let upright = (own == Some(OwnLoader::PilUpright))
            .then(|| Transform::parse(&serde_json::json!({"op": "exif_transpose"})));
        Ok(Recipe { loader, options, upright: upright.transpose()?, steps: pipeline.steps()? })
    }

    pub fn load(&self, inventory: &Inventory, file: &FileRef) -> Outcomes {
        let loaded = Outcomes::from(self.load_with(self.loader, inventory, file));
        self.upright.iter().fold(loaded, |loaded, step| loaded.then(|image| step.apply(image)))
    }

    fn load_with(&self, loader: Loader, inventory: &Inventory, file: &FileRef) -> Evaluated {
        let FileRef::Present(id) = file else {
            return loaders::load_missing(loader);
        };
        let facts =
            inventory.facts(*id).ok_or_else(|| Stop::Unknown("files that are not scanned yet".into()))?;
        loaders::load(loader, &facts.signature, inventory.extension(*id), self.options)
    }

    fn transform(&self, loaded: Outcomes) -> Outcomes {
        self.steps.iter().fold(loaded, |outcomes, step| outcomes.then(|value| step.apply(value)))
    }

    /// The index of the first step that can raise on this file, with what it was handed.
    pub fn failing_step(&self, inventory: &Inventory, file: &FileRef) -> Option<(usize, Value)> {
        let mut outcomes = self.load(inventory, file);
        for (index, step) in self.steps.iter().enumerate() {
            let raises = |value: &&Value| {
                step.apply(value).iter().any(|outcome| matches!(outcome.result, Err(Stop::Raises(_))))
            };
            if let Some(input) = outcomes.values().find(raises) {
                return Some((index, input.clone()));
            }
            outcomes = outcomes.then(|value| step.apply(value));
        }
        None
    }
}

type Interner<T> = IndexSet<T, FxBuildHasher>;
/// The fields that stand beside a sample's image, by name.
type Others = Vec<(String, Value)>;

pub(super) struct SampleMaker<'a> {
    inventory: &'a Inventory,
    pipeline: &'a Pipeline,
    recipe: &'a Recipe,
    /// A file's index into `images`, by its signature, its extension and whether it is a mask.
    by_file: FxHashMap<(Option<*const Signature>, &'a str, bool), usize>,
    images: Interner<Outcomes>,
}

impl<'a> SampleMaker<'a> {
    pub fn new(inventory: &'a Inventory, pipeline: &'a Pipeline, recipe: &'a Recipe) -> Self {
        SampleMaker {
            inventory,
            pipeline,
            recipe,
            by_file: FxHashMap::default(),
            images: Interner::default(),
        }
    }

    /// The distinct kinds, and each sample's place among them.
    pub fn make(
        &mut self,
        split: &Split,
        samples: &[&Sample],
    ) -> Result<(Vec<Outcomes>, Vec<SampleRun>), String> {
        let columns = self.pipeline.sample.columns(split)?;
        let mut kinds = Interner::default();
        let mut by_parts = FxHashMap::default();
        let mut runs = Vec::with_capacity(samples.len());
        for sample in samples {
            let (image, file) = self.picture(sample);
            let cells: Vec<Value> = columns.iter().map(|column| self.cell(sample, *column)).collect();
            let mut sources = smallvec::smallvec![Field { leaf: 0, file: file.clone() }];
            if let Some(table) = split.table.filter(|_| !cells.is_empty()) {
                sources.push(Field { leaf: self.leaves(image), file: FileRef::Present(table) });
            }
            let kind = *by_parts.entry((image, sample.label.is_some(), cells)).or_insert_with_key(
                |(_, labelled, cells)| {
                    let label = labelled.then(|| ("label".to_owned(), self.label()));
                    let named = columns
                        .iter()
                        .zip(cells)
                        .map(|(column, cell)| (split.columns[*column].clone(), cell.clone()));
                    let others: Others = label.into_iter().chain(named).collect();
                    kinds
                        .insert_full(
                            self.images[image].clone().then(|image| self.contain(image, &others).into()),
                        )
                        .0
                },
            );
            runs.push(SampleRun { kind: kind as u32, label: sample.label, sources });
        }
        Ok((kinds.into_iter().collect(), runs))
    }

    fn leaves(&self, image: usize) -> u16 {
        self.images[image].values().next().map_or(1, |value| value.leaves().len() as u16)
    }

    fn cell(&self, sample: &Sample, column: usize) -> Value {
        let cell =
            sample.extras.as_ref().and_then(|extras| extras.fields.get(column)).unwrap_or(&Value::None);
        let blank = matches!(cell, Value::None) || matches!(cell, Value::Float(number) if number.is_nan());
        if blank && self.pipeline.sample.fill_blank.is_some() {
            Value::Str(String::new())
        } else {
            collate_view(cell)
        }
    }

    fn label(&self) -> Value {
        if self.pipeline.model.squeezes_targets {
            Value::Array(Array::tensor(DType::I64, &[1]))
        } else {
            Value::Number(NumberKind::Int)
        }
    }

    /// The transformed image, unless the sample's mask cannot be loaded: then that failure.
    fn picture<'s>(&mut self, sample: &'s Sample) -> (usize, &'s FileRef) {
        if let Some(mask) = sample.mask() {
            let loaded = self.file(mask, true);
            if self.images[loaded].values().next().is_none() {
                return (loaded, mask);
            }
        }
        (self.file(&sample.image, false), &sample.image)
    }

    fn file(&mut self, file: &FileRef, is_mask: bool) -> usize {
        let (inventory, recipe) = (self.inventory, self.recipe);
        let key = match file {
            FileRef::Present(id) => (
                inventory.facts(*id).map(|facts| Arc::as_ptr(&facts.signature)),
                inventory.extension(*id),
                is_mask,
            ),
            FileRef::Missing(_) => (Some(std::ptr::null()), "", is_mask),
        };
        *self.by_file.entry(key).or_insert_with(|| {
            let outcomes = if is_mask {
                recipe.load_with(Loader::Pil, inventory, file).into()
            } else {
                recipe.transform(recipe.load(inventory, file))
            };
            self.images.insert_full(outcomes).0
        })
    }

    fn contain(&self, image: &Value, others: &Others) -> Evaluated {
        let fields = std::iter::once(("image".to_owned(), collate_view(image))).chain(others.iter().cloned());
        match self.pipeline.sample.container {
            Container::Tuple if others.is_empty() => Ok(collate_view(image)),
            Container::Tuple => Ok(Value::Tuple(fields.map(|(_, value)| value).collect())),
            Container::Dict => {
                Ok(Value::Dict(fields.map(|(name, value)| (Value::Str(name), value)).collect()))
            }
            Container::TensorDict => array::tensordict(fields.collect(), &[]).map(|dict| collate_view(&dict)),
        }
    }
}
