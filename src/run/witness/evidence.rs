//! What each sample that was really run has shown.

use super::SampleId;
use super::contrast::{Difference, differences};
use super::files::{FileNumber, Files};
use super::forms::{Figure, Quantity};
use super::wire::{Edge, Handling, LoaderFacts, Observation, Raised};
use crate::value::Value;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A place in `Evidence::forms`.
pub type FormId = u32;
/// A place in `Evidence::errors`.
pub type ErrorId = u32;

/// So many draws of a sample tell whether chance decides what becomes of it.
pub const DRAWS: usize = 8;
/// A class that a crop may take away is looked for in so many.
pub const MOST_DRAWS: usize = 64;

const OWN: u64 = 0;
const ALONE: u64 = 1;

#[derive(Default)]
pub struct Evidence {
    pub forms: IndexSet<Value, FxBuildHasher>,
    pub errors: Vec<Raised>,
    pub seen: Vec<Option<Box<Seen>>>,
    /// The samples in `seen`, as they came.
    pub run: Vec<SampleId>,
    pub draws: usize,
    /// As in `Observation`, of all the samples.
    pub undeclared: IndexSet<String>,
    /// Likewise, by part of the Dataset.
    pub readers: FxHashMap<i32, IndexSet<String>>,
    /// The keys of the classes in the very draws that the step took.
    stepped_classes: FxHashSet<u64>,
}

#[derive(Default)]
pub struct Seen {
    pub draws: Vec<Draw>,
    /// What the user's own collate function made of it alone. An exception is a form too, since it may
    /// be raised only for want of company.
    pub alone: Option<FormId>,
    pub reads: Vec<FileRead>,
    pub figures: Vec<Figure>,
    /// Whether two draws differed in some figure.
    pub is_drawn: bool,
    /// And in their classes.
    pub has_varying_classes: bool,
    /// The fewest bytes that any draw read.
    pub bytes_read: u64,
    /// Whether every draw did.
    pub lists_folder: bool,
}

#[derive(Clone, Copy)]
pub struct Draw {
    pub result: Result<FormId, ErrorId>,
    pub edge: Option<Edge>,
}

pub struct FileRead {
    pub file: FileNumber,
    /// As the Dataset spelt it.
    pub path: String,
    pub opens: u32,
    pub handling: Handling,
}

/// What stands for an exception among the forms.
pub fn refusal(error: &Raised) -> Value {
    Value::Object(error.site().to_string())
}

impl Seen {
    pub fn forms(&self) -> impl Iterator<Item = FormId> {
        self.draws.iter().filter_map(|draw| draw.result.ok())
    }

    pub fn errors(&self) -> impl Iterator<Item = ErrorId> {
        self.draws.iter().filter_map(|draw| draw.result.err())
    }

    pub fn form(&self) -> Option<FormId> {
        self.forms().next()
    }

    /// The lowest and the highest of each figure that the step could mind.
    pub fn step_figures(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(|figure| !matches!(figure.of, Quantity::Levels | Quantity::Class))
    }

    pub fn classes(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(|figure| figure.of == Quantity::Class)
    }

    fn add_figures(&mut self, figures: Vec<Figure>) {
        self.figures = ends_of([std::mem::take(&mut self.figures), figures].concat());
    }
}

/// The lowest and the highest of each.
fn ends_of(mut figures: Vec<Figure>) -> Vec<Figure> {
    figures.sort_by(|one, other| one.key.cmp(&other.key).then(one.value.total_cmp(&other.value)));
    let ends = |alike: &[Figure]| [alike[0], alike[alike.len() - 1]];
    figures = figures.chunk_by(|one, other| one.key == other.key).flat_map(ends).collect();
    figures.dedup_by(|one, other| (one.key, one.value) == (other.key, other.value));
    figures
}

impl Evidence {
    pub fn of(&self, sample: SampleId) -> Option<&Seen> {
        self.seen.get(sample as usize)?.as_deref()
    }

    pub fn all(&self) -> impl Iterator<Item = (SampleId, &Seen)> {
        self.run.iter().filter_map(|sample| Some((*sample, self.of(*sample)?)))
    }

    pub fn error(&self, error: ErrorId) -> &Raised {
        &self.errors[error as usize]
    }

    pub fn add_error(&mut self, error: Raised) -> ErrorId {
        self.errors.push(error);
        self.errors.len() as ErrorId - 1
    }

    pub fn note_stepped(&mut self, observation: &Observation) {
        let figures = observation.form.iter().flat_map(|form| form.figures(OWN));
        self.stepped_classes.extend(figures.filter(|one| one.of == Quantity::Class).map(|one| one.key));
    }

    pub fn unstepped_classes<'a>(&self, seen: &'a Seen) -> impl Iterator<Item = &'a Figure> {
        seen.classes().filter(|figure| !self.stepped_classes.contains(&figure.key))
    }

    /// Whether running it again would cost a worker.
    pub fn is_fatal(&self, sample: SampleId) -> bool {
        self.of(sample).is_some_and(|seen| seen.errors().any(|error| self.error(error).ending.is_some()))
    }

    pub fn add(
        &mut self,
        observation: Observation,
        edge: Option<Edge>,
        facts: &LoaderFacts,
        files: &mut Files,
    ) -> Result<FormId, ErrorId> {
        let Observation { sample, form, error, alone, reads, bytes_read, lists_folder, readers, undeclared } =
            observation;
        self.undeclared.extend(undeclared);
        for reader in readers {
            self.readers.entry(facts.part(sample)).or_default().insert(reader);
        }
        let result = match &form {
            Some(form) => Ok(self.forms.insert_full(form.value()).0 as FormId),
            None => Err(self.add_error(error.unwrap_or_default())),
        };
        if self.of(sample).is_none() {
            self.seen.resize_with(self.seen.len().max(sample as usize + 1), || None);
            self.run.push(sample);
        }
        let seen = self.seen[sample as usize]
            .get_or_insert_with(|| Box::new(Seen { bytes_read, lists_folder, ..Seen::default() }));
        self.draws += 1;
        seen.draws.push(Draw { result, edge });
        seen.bytes_read = seen.bytes_read.min(bytes_read);
        seen.lists_folder &= lists_folder;
        let figures = ends_of(form.map(|form| form.figures(OWN)).unwrap_or_default());
        let (earlier, now) =
            (seen.classes().count(), figures.iter().filter(|one| one.of == Quantity::Class).count());
        let is_new =
            |new: &Figure| !seen.figures.iter().any(|old| old.key == new.key && old.value == new.value);
        let was_novel = seen.draws.len() > 1 && figures.iter().any(is_new);
        seen.add_figures(figures);
        seen.has_varying_classes |= earlier > 0 && now > 0 && seen.classes().count() > earlier.min(now);
        seen.is_drawn |= was_novel || seen.has_varying_classes;
        if let Some(alone) = alone.filter(|_| seen.alone.is_none()) {
            // Its leaves are not the sample's.
            let unplaced = |figure| Figure { leaf: u16::MAX, ..figure };
            let figures = alone.iter().flat_map(|form| form.figures(ALONE));
            seen.add_figures(figures.filter(|one| one.of != Quantity::Class).map(unplaced).collect());
            let value = alone.map_or_else(|error| refusal(&error), |form| form.value());
            seen.alone = Some(self.forms.insert_full(value).0 as FormId);
        }
        for read in reads {
            let file = files.add(&facts.working_folder, &read.path);
            if seen.reads.iter().all(|known| known.file != file) {
                seen.reads.push(FileRead {
                    file,
                    path: read.path,
                    opens: read.opens,
                    handling: read.handling,
                });
            }
        }
        result
    }
}

/// How each form differs from the commonest.
#[derive(Default)]
pub struct Contrasts {
    pub usual: Option<FormId>,
    own: FxHashMap<FormId, Vec<Difference>>,
    alone: FxHashMap<FormId, Vec<Difference>>,
}

impl Contrasts {
    /// The usual forms are those of the probes, which are spread evenly, and never those of witnesses.
    pub fn of(evidence: &Evidence, probes: &[SampleId]) -> Self {
        let commonest = |form_of: fn(&Seen) -> Option<FormId>| {
            let among = |samples: &[SampleId]| {
                let forms = samples.iter().filter_map(|sample| form_of(evidence.of(*sample)?));
                let forms: Vec<FormId> =
                    forms.filter(|form| evidence.forms[*form as usize] != Value::None).collect();
                forms
                    .iter()
                    .copied()
                    .rev()
                    .max_by_key(|form| forms.iter().filter(|other| *other == form).count())
            };
            among(&super::spread(probes, 64)).or_else(|| among(&super::spread(&evidence.run, 64)))
        };
        let table = |usual: Option<FormId>, forms: Vec<FormId>, place| {
            let mut table = FxHashMap::default();
            for (usual, form) in forms.into_iter().filter_map(|form| Some((usual?, form))) {
                let value = |form: FormId| &evidence.forms[form as usize];
                table.entry(form).or_insert_with(|| differences(value(usual), value(form), place));
            }
            table
        };
        let usual = commonest(Seen::form);
        Contrasts {
            usual,
            own: table(usual, evidence.all().flat_map(|(_, seen)| seen.forms()).collect(), OWN),
            alone: table(
                commonest(|seen| seen.alone),
                evidence.all().filter_map(|(_, seen)| seen.alone).collect(),
                ALONE,
            ),
        }
    }

    pub fn of_form(&self, form: FormId) -> &[Difference] {
        self.own.get(&form).map_or(&[], Vec::as_slice)
    }

    pub fn of_alone(&self, seen: &Seen) -> &[Difference] {
        seen.alone.and_then(|form| self.alone.get(&form)).map_or(&[], Vec::as_slice)
    }

    /// Those of a sample when it comes out in this form.
    pub fn of_draw(&self, seen: &Seen, form: FormId) -> impl Iterator<Item = Difference> {
        self.of_form(form).iter().chain(self.of_alone(seen)).copied()
    }
}
