//! Samples that raise on their own: unreadable and missing files, and transforms that reject an image.

use super::{crash, cures, distinct, is_sound_image, is_table, list_tally, signature, sources, tally};
use crate::checks::{Change, Context, Finding, Fix, layout};
use crate::dataset::{FileRef, Inventory, NearMisses};
use crate::loaders::{self, LoadOptions, Loader};
use crate::run::{CodeLine, Fault, LoaderRun, Outlook, Recipe, Stage};
use crate::value::wording::count;
use crate::value::{Cause, PyError, Value};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// An exception's class, and where it is raised.
type Site<'a> = (String, Option<&'a CodeLine>);

/// The samples that fail for one reason.
#[derive(Default)]
struct Group<'a> {
    fault: Option<&'a Fault>,
    error: Option<PyError>,
    files: Vec<FileRef>,
    samples: usize,
    /// How many samples the loaders that it occurs in have.
    out_of: usize,
    by_chance: bool,
    has_workers: bool,
}

pub(super) fn check(context: &Context, outlooks: &[Outlook]) -> Vec<Finding> {
    let mut groups: IndexMap<(Cause, Option<Site>), Group> = IndexMap::new();
    for outlook in outlooks {
        let loader = outlook.loader();
        let mut fault_of_kind = FxHashMap::default();
        for fault in outlook.faults.iter().filter(|fault| fault.stage == Stage::Sample) {
            for sample in &fault.samples {
                fault_of_kind.entry(loader.samples[*sample as usize].kind).or_insert(*fault);
            }
        }
        let mut blame = Blame::new(context.inventory, loader);
        let mut counted = Vec::new();
        for sample in 0..loader.samples.len() as u32 {
            let Some((error, by_chance)) = loader.sample_error(sample, context.inventory) else { continue };
            let fault = fault_of_kind.get(&loader.samples[sample as usize].kind).copied();
            let files = blame.files(sample, error.cause);
            let cause = root_cause(context.inventory, &error, &files);
            let is_about_file = matches!(cause, Cause::Unreadable | Cause::MissingFile);
            let entry = groups.entry((
                cause,
                (!is_about_file).then(|| (error.kind.clone(), fault.and_then(|fault| fault.line.as_ref()))),
            ));
            let is_new = !counted.contains(&entry.index());
            counted.extend(is_new.then_some(entry.index()));
            let group = entry.or_insert_with(|| Group { by_chance: true, ..Group::default() });
            group.fault = group
                .fault
                .into_iter()
                .chain(fault)
                .min_by_key(|fault| (fault.loader, fault.at.is_none(), fault.at));
            group.error.get_or_insert(error);
            group.files.extend(files);
            group.samples += 1;
            group.out_of += if is_new { loader.samples.len() } else { 0 };
            group.by_chance &= by_chance;
            group.has_workers |= loader.num_workers > 0;
        }
    }
    groups.into_iter().map(|((cause, _), group)| explain(context, cause, group)).collect()
}

/// `cv2.imread` returns None, and the next line raises: the cause is still the file.
fn root_cause(inventory: &Inventory, error: &PyError, files: &[FileRef]) -> Cause {
    let follows_from_file =
        matches!(error.cause, Cause::Other | Cause::WrongType | Cause::Unreadable | Cause::BadArgument);
    if follows_from_file && files.iter().any(|file| file.id().is_none()) {
        Cause::MissingFile
    } else if follows_from_file
        && files.iter().any(|file| !is_sound_image(inventory, file) && !is_table(inventory, file))
    {
        Cause::Unreadable
    } else {
        error.cause
    }
}

/// Picks the files at fault among those that a failing sample read.
struct Blame<'a> {
    inventory: &'a Inventory,
    loader: &'a LoaderRun,
    usual_size: Option<Option<(u32, u32)>>,
    pairs_agree: Option<bool>,
}

impl<'a> Blame<'a> {
    fn new(inventory: &'a Inventory, loader: &'a LoaderRun) -> Self {
        Blame { inventory, loader, usual_size: None, pairs_agree: None }
    }

    /// Whether a sample's pictures are mostly of one size, as they are not in super-resolution.
    fn pairs_agree(&mut self) -> bool {
        let (inventory, loader) = (self.inventory, self.loader);
        let differs = |sample: &u32| {
            let mut sizes = sources(loader, *sample).filter_map(|file| signature(inventory, file)?.size());
            sizes.next().is_some_and(|first| sizes.any(|size| size != first))
        };
        let count = loader.samples.len();
        *self.pairs_agree.get_or_insert_with(|| (0..count as u32).filter(differs).count() * 2 <= count)
    }

    fn files(&mut self, sample: u32, cause: Cause) -> Vec<FileRef> {
        let inventory = self.inventory;
        let mut files: Vec<FileRef> = sources(self.loader, sample).cloned().collect();
        files.dedup();
        let mut narrow = |keep: &dyn Fn(&FileRef) -> bool| {
            if files.iter().any(keep) {
                files.retain(keep);
            }
        };
        narrow(&|file| !is_table(inventory, file));
        narrow(&|file| !is_sound_image(inventory, file));
        let size = |file: &FileRef| signature(inventory, file)?.size();
        if files.len() == 2
            && cause != Cause::TooSmall
            && size(&files[0]) != size(&files[1])
            && self.pairs_agree()
        {
            // An image and its mask disagree: the mask is at fault, unless it alone has the usual size.
            let all = (0..self.loader.samples.len() as u32).flat_map(|sample| sources(self.loader, sample));
            let usual = *self
                .usual_size
                .get_or_insert_with(|| tally(all.filter_map(size)).first().map(|(size, _)| *size));
            files.remove(usize::from(size(&files[1]) == usual));
        }
        files
    }
}

/// The files behind one exception, of those that the findings blame.
pub fn files_at_fault(context: &Context, fault: &Fault, findings: &[Finding]) -> Vec<FileRef> {
    let Some(loader) = fault.loader.map(|index| &context.run.loaders[index]) else {
        return fault.files.clone();
    };
    let read = fault.samples.iter().flat_map(|sample| sources(loader, *sample)).chain(&fault.files);
    let blamed = |file: &&FileRef| {
        findings.iter().any(|finding| {
            finding.severity == crate::checks::Severity::Crash && finding.files.binary_search(file).is_ok()
        })
    };
    distinct(read.filter(blamed).cloned().collect())
}

fn explain(context: &Context, cause: Cause, mut group: Group) -> Finding {
    group.files = distinct(std::mem::take(&mut group.files));
    let finding = match cause {
        Cause::Unreadable => unreadable(context, &group),
        Cause::MissingFile => missing(context, &group),
        Cause::Annotation => layout::explain_samples(context, &group.files, group.error.as_ref())
            .unwrap_or_else(|| rejected(context, cause, &group)),
        _ => rejected(context, cause, &group),
    };
    Finding { error: finding.error.or(group.error), ..finding }
}

fn unreadable(context: &Context, group: &Group) -> Finding {
    let what = |file: &FileRef| {
        let signature = signature(context.inventory, file)?;
        signature
            .problem()
            .or_else(|| Some(format!("a kind of {} that this loader does not read", signature.format()?)))
    };
    let workers = if group.has_workers {
        "Setting num_workers=0 does not cure it: that only"
    } else {
        "Changing num_workers does not cure it: num_workers=0 only"
    };
    let message = format!(
        "The Dataset lists {}, and the loader fails on {}: {}. {workers} moves the same exception to the main process.",
        count(group.files.len(), "such file", "such files"),
        if group.files.len() == 1 { "it" } else { "each" },
        list_tally(group.files.iter().filter_map(what)),
    );
    let title = format!("{} be read as an image", count(group.files.len(), "file cannot", "files cannot"));
    let notes = group.files.iter().filter_map(|file| Some((file.clone(), what(file)?))).collect();
    let is_cut = group.files.iter().any(|file| loads_when_tolerant(context.inventory, file));
    let is_heic = |file: &FileRef| {
        let picture = signature(context.inventory, file).and_then(|signature| signature.picture());
        picture.is_some_and(|picture| picture.format == crate::scan::Format::Heif && picture.damage.is_none())
    };
    let finding = Finding { notes, ..crash("unreadable-file", title, message, group.fault) };
    finding
        .with_files(group.files.clone())
        .with_fixes(group.files.iter().any(is_heic).then(|| cures::read_heic(context)))
        .with_fixes(cures::list_only_images(context))
        .with_fixes([Fix::leave_out(group.samples)])
        .with_fixes(is_cut.then(|| cures::load_truncated(context)))
}

/// Whether Pillow's `LOAD_TRUNCATED_IMAGES` makes the difference.
fn loads_when_tolerant(inventory: &Inventory, file: &FileRef) -> bool {
    let loads = |load_truncated_images| {
        let options = LoadOptions { load_truncated_images };
        signature(inventory, file)
            .is_some_and(|facts| loaders::load(Loader::PilRgb, facts, "", options).is_ok())
    };
    loads(true) && !loads(false)
}

fn missing(context: &Context, group: &Group) -> Finding {
    let inventory = context.inventory;
    let near = NearMisses::new(inventory);
    let note = |file: &FileRef| Some((file.clone(), near.find(inventory.path_of(file))?.describe(inventory)));
    let notes: Vec<(FileRef, String)> = group.files.iter().filter_map(note).collect();
    let mut message = format!(
        "The Dataset names {} not exist, and fails when it opens one.",
        count(group.files.len(), "file that does", "files that do")
    );
    if let Some((file, near)) = notes.first() {
        message += &format!(" For {}, {near}.", inventory.path_of(file));
    }
    let restore = Fix::new(
        if notes.is_empty() { "Restore the files" } else { "Correct the names" },
        "Nothing.",
        Change::Manual,
    );
    let finding = crash(
        "missing-file",
        count(group.files.len(), "file is missing", "files are missing"),
        message,
        group.fault,
    );
    Finding { notes, ..finding }
        .with_files(group.files.clone())
        .with_fixes([restore, Fix::leave_out(group.samples)])
}

/// A file that loads, and an operation that will not take it.
fn rejected(context: &Context, cause: Cause, group: &Group) -> Finding {
    let inventory = context.inventory;
    let recipe = context.pipeline.and_then(|pipeline| Recipe::new(pipeline, context.dataset).ok());
    let step = recipe
        .as_ref()
        .zip(group.files.first())
        .and_then(|(recipe, file)| recipe.failing_step(inventory, file));
    let name = match (&recipe, &step, group.fault.and_then(|fault| fault.line.as_ref())) {
        (Some(recipe), Some((index, _)), _) => brief(recipe.steps[*index].label()),
        (_, _, Some(line)) => format!("Line {}", line.line),
        (None, ..) => "The Dataset".to_owned(),
        _ => "A transform".to_owned(),
    };
    let facts = || group.files.iter().filter_map(|file| signature(inventory, file));
    let code_at_fault = group.samples == group.out_of && !matches!(cause, Cause::Channels | Cause::TooSmall);
    // A misread table fails every sample too.
    let on_table = group.fault.filter(|_| code_at_fault && context.script.is_some());
    let on_table = on_table.map(|fault| Fault { files: group.files.clone(), ..fault.clone() });
    if let Some(finding) = on_table.and_then(|fault| layout::explain(context, &fault)) {
        return finding;
    }
    let which = if group.samples == group.out_of {
        "every sample".to_owned()
    } else {
        count(group.samples, "sample", "samples")
    };
    let given = step.as_ref().map(|(_, input)| input);
    let step_name =
        recipe.as_ref().zip(step.as_ref()).map(|(recipe, (index, _))| recipe.steps[*index].name());
    let (check, title, why) = match cause {
        Cause::Channels => (
            "wrong-channels",
            format!("{name} cannot take the channels of {which}"),
            format!(
                "They are stored as {}, and nothing before this step converts them.",
                list_tally(facts().filter_map(|facts| facts.mode()).map(str::to_owned))
            ),
        ),
        Cause::TooSmall => (
            "too-small",
            format!("{name} is too large for {which}"),
            format!(
                "They are stored at {} (width x height).",
                list_tally(
                    facts()
                        .filter_map(|facts| facts.size())
                        .map(|(width, height)| format!("{width}x{height}"))
                )
            ),
        ),
        Cause::WrongType => (
            "wrong-type",
            format!("{name} is handed the wrong type in {which}"),
            wrong_type(given, step_name),
        ),
        Cause::WrongDType => (
            "wrong-dtype",
            format!("{name} is handed the wrong dtype in {which}"),
            "The numbers that reach this step are not of a type that it works on.".into(),
        ),
        Cause::EndsProcess => (
            "sample-error",
            format!("Loading {which} kills or hangs its process"),
            "No exception is raised, so no handler helps. A DataLoader only says that a worker has exited, or waits.".into(),
        ),
        _ if code_at_fault => (
            "sample-error",
            format!("{name} raises on every sample"),
            "No file is at fault: the step fails whatever it is given.".into(),
        ),
        _ => {
            ("sample-error", format!("{name} raises on {which}"), "No other sample is known to fail there.".into())
        }
    };
    let luck = if group.by_chance { " It happens only on some random draws." } else { "" };
    let files = if code_at_fault { Vec::new() } else { group.files.clone() };
    let leave_out = (group.samples < group.out_of && !files.iter().all(|file| is_table(inventory, file)))
        .then(|| Fix::leave_out(group.samples));
    let cures = cures::for_step(context, cause, step.as_ref().map(|(index, input)| (*index, input)));
    crash(check, title, why + luck, group.fault).with_files(files).with_fixes(cures).with_fixes(leave_out)
}

/// A long list of arguments would bury the rest of a title.
fn brief(call: String) -> String {
    const MOST_LETTERS: usize = 28;
    match call.split_once('(') {
        Some((name, _)) if call.len() > MOST_LETTERS => name.to_owned(),
        _ => call,
    }
}

fn wrong_type(given: Option<&Value>, step: Option<&str>) -> String {
    if step == Some("ToTensor") && matches!(given, Some(Value::Array(array)) if array.is_tensor()) {
        return "ToTensor is applied to what is already a tensor. An earlier step, or the loader, has made one.".into();
    }
    let given = given.map_or(String::new(), |value| format!("It is handed a {}. ", value.class_name()));
    given
        + "Each transform takes only some of PIL images, NumPy arrays and tensors, so the order of the steps matters."
}
