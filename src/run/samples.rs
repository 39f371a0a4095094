//! What a Pipeline makes of each sample, worked out once for each distinct kind of file.

use super::targets::Targets;
use super::{Container, Field, Pipeline, SampleRun};
use crate::batch::{Collate, collate_view};
use crate::dataset::{Dataset, FileRef, Inventory, OwnLoader, Sample, Split, decoding_error, paths};
use crate::loaders::{self, LoadOptions, Loader};
use crate::ops::array;
use crate::ops::torchvision::Transform;
use crate::scan::Signature;
use crate::value::{Array, Cause, DType, Evaluated, NumberKind, Outcomes, PyError, Stop, Value};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};
use std::sync::Arc;

/// The part of a Pipeline that turns one file into one value.
pub struct Recipe {
    pub loader: Loader,
    pub options: LoadOptions,
    /// `exif_transpose`, where the layout's own loader applies it.
    pub upright: Option<Transform>,
    pub steps: Vec<Transform>,
    /// The layout's own loader, unless the Pipeline names another.
    own: Option<OwnLoader>,
}

impl Recipe {
    pub fn new(pipeline: &Pipeline, dataset: &Dataset) -> Result<Self, String> {
        let options = LoadOptions { load_truncated_images: pipeline.load_truncated_images };
        let own = dataset.layout.own_loader().filter(|_| pipeline.loader.is_none());
        let loader = pipeline.loader.unwrap_or(match own {
            Some(OwnLoader::PilRgb | OwnLoader::WebDataset) | None => Loader::PilRgb,
            Some(OwnLoader::PilUpright) => Loader::Pil,
            Some(OwnLoader::Ultralytics) => Loader::Cv2,
        });
        let upright = (own == Some(OwnLoader::PilUpright))
            .then(|| Transform::parse(&serde_json::json!({"op": "exif_transpose"})));
        Ok(Recipe { loader, options, upright: upright.transpose()?, steps: pipeline.steps()?, own })
    }

    pub fn load(&self, inventory: &Inventory, file: &FileRef) -> Outcomes {
        let loaded = Outcomes::from(match self.own {
            Some(OwnLoader::Ultralytics) => self.load_as_ultralytics(inventory, file),
            own => self.load_with(self.loader, inventory, file).map_err(|stop| match (own, stop) {
                (Some(OwnLoader::WebDataset), Stop::Raises(error)) => {
                    decoding_error().because(error.cause).into()
                }
                (_, stop) => stop,
            }),
        });
        self.upright.iter().fold(loaded, |loaded, step| loaded.then(|image| step.apply(image)))
    }

    /// AVIF and HEIC are first given to Pillow, with its plugin for the latter.
    fn load_as_ultralytics(&self, inventory: &Inventory, file: &FileRef) -> Evaluated {
        let is_for_pillow = paths::has_extension(inventory.path_of(file), &["avif", "heic", "heif"]);
        let loaded = match is_for_pillow.then(|| self.load_with(Loader::PilHeif, inventory, file)) {
            Some(Ok(Value::Pil(image))) => {
                Array::numpy(DType::U8, &[image.height.into(), image.width.into(), 3]).into()
            }
            Some(Err(unknown @ Stop::Unknown(_))) => return Err(unknown),
            _ => self.load_with(Loader::Cv2, inventory, file)?,
        };
        let not_found = || PyError::new("FileNotFoundError", format!("Image Not Found {}", PyError::PATH));
        if loaded == Value::None { Err(not_found().because(Cause::Unreadable).into()) } else { Ok(loaded) }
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

/// What a file is opened as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Image,
    Mask,
    /// It is decoded with the sample, and not transformed.
    FurtherPicture,
}

type Interner<T> = IndexSet<T, FxBuildHasher>;
/// The fields that stand beside a sample's image, by name.
type Others = Vec<(String, Value)>;

pub(super) struct SampleMaker<'a> {
    inventory: &'a Inventory,
    pipeline: &'a Pipeline,
    recipe: &'a Recipe,
    /// A file's index into `images`, by its signature, its extension and its role.
    by_file: FxHashMap<(Option<*const Signature>, &'a str, Role), usize>,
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
        // A label that is carried as one of the columns is not carried twice.
        let is_label = |&column: &usize| Some(&split.columns[column]) == split.label_column.as_ref();
        let has_labels = split.has_labels() && !columns.iter().any(is_label);
        let is_stacked = self.pipeline.collate() != Collate::List;
        let mut targets = Targets::new(&split.outlines, samples.iter().filter_map(|sample| sample.target()));
        for sample in samples {
            let (image, mut sources) = self.picture(sample);
            let cells: Vec<Value> = columns.iter().map(|column| self.cell(sample, *column)).collect();
            let target = sample.target().map(|target| targets.id(if is_stacked { target } else { &[] }));
            if let Some(table) =
                split.table.filter(|_| sample.refusal().is_none() && (!cells.is_empty() || target.is_some()))
            {
                sources.push(Field { leaf: self.leaves(image), file: FileRef::Present(table) });
            }
            let label = has_labels.then_some(sample.label.is_some());
            let kind = *by_parts.entry((image, label, cells, target)).or_insert_with_key(
                |(_, label, cells, target)| {
                    let label = label.map(|is_filled| ("label".to_owned(), self.label(is_filled)));
                    let target = target.map(|target| ("target".to_owned(), targets.value(target)));
                    let named = columns
                        .iter()
                        .zip(cells)
                        .map(|(column, cell)| (split.columns[*column].clone(), cell.clone()));
                    let others: Others = label.into_iter().chain(target).chain(named).collect();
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

    fn label(&self, is_filled: bool) -> Value {
        match (self.pipeline.model.squeezes_targets, is_filled) {
            (true, _) => Value::Array(Array::tensor(DType::I64, &[1])),
            (false, true) => Value::Number(NumberKind::Int),
            (false, false) => Value::Float(f64::NAN.into()),
        }
    }

    /// The transformed image and its file; or else the first failure in loading the sample, and the files behind that.
    fn picture(&mut self, sample: &Sample) -> (usize, SmallVec<[Field; 1]>) {
        let source = |file: &FileRef| Field { leaf: 0, file: file.clone() };
        if let Some(refusal) = sample.refusal() {
            let raised: Evaluated = Err(refusal.error.clone().because(Cause::Annotation).into());
            return (self.images.insert_full(raised.into()).0, refusal.files.iter().map(source).collect());
        }
        let image = self.file(&sample.image, Role::Image);
        let further = sample
            .extras
            .iter()
            .flat_map(|extras| &extras.more_pictures)
            .map(|file| (file, Role::FurtherPicture));
        let further = further.filter(|_| self.images[image].values().next().is_some()).collect::<Vec<_>>();
        for (file, role) in sample.mask().map(|mask| (mask, Role::Mask)).into_iter().chain(further) {
            let loaded = self.file(file, role);
            if self.images[loaded].values().next().is_none() {
                return (loaded, smallvec![source(file)]);
            }
        }
        (image, smallvec![source(&sample.image)])
    }

    fn file(&mut self, file: &FileRef, role: Role) -> usize {
        let (inventory, recipe) = (self.inventory, self.recipe);
        let key = match file {
            FileRef::Present(id) => (
                inventory.facts(*id).map(|facts| Arc::as_ptr(&facts.signature)),
                inventory.extension(*id),
                role,
            ),
            FileRef::Missing(_) => (Some(std::ptr::null()), "", role),
        };
        *self.by_file.entry(key).or_insert_with(|| {
            let outcomes = match role {
                Role::Image => recipe.transform(recipe.load(inventory, file)),
                Role::Mask => recipe.load_with(Loader::Pil, inventory, file).into(),
                Role::FurtherPicture => recipe.load(inventory, file),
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
