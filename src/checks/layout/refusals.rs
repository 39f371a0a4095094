//! Why a layout's loader refuses a split or a sample.

use super::{NO_COST, tables};
use crate::checks::{Change, Context, Finding, Fix, Severity};
use crate::dataset::table::{Quirk, Table};
use crate::dataset::{FileRef, Refusal, RefusalKind};
use crate::run::Fault;
use crate::value::PyError;

/// The finding for an exception outside the batches, when the way the files are kept is its cause.
pub fn explain(context: &Context, fault: &Fault) -> Option<Finding> {
    let is_raised = |refusal: &Refusal| {
        refusal.error == fault.error && (context.script.is_some() || refusal.files == fault.files)
    };
    let known =
        context.dataset.splits.iter().filter_map(|split| split.refusal()).find(|refusal| is_raised(refusal));
    let guessed = || {
        raised_by_library(&fault.error).or_else(|| {
            (!table_causes(context, &fault.files, &fault.error).is_empty())
                .then_some(RefusalKind::UnreadableTable)
        })
    };
    let kind = known
        .map(|refusal| refusal.kind)
        .or_else(|| guessed().filter(|_| context.script.is_some() || !fault.files.is_empty()))?;
    let detail = known.map_or("", |refusal| &refusal.detail);
    Some(Finding { line: fault.line.clone(), ..finding(context, kind, &fault.error, &fault.files, detail) })
}

/// The finding for samples that the loader refuses with this class of exception, over these files.
pub fn explain_samples(context: &Context, files: &[FileRef], error: Option<&PyError>) -> Option<Finding> {
    let error = error?;
    let is_raised = |refusal: &&Refusal| {
        refusal.error.kind == error.kind && refusal.files.iter().any(|file| files.binary_search(file).is_ok())
    };
    let refusals = || context.dataset.refusals().filter(is_raised);
    let first = refusals().next()?;
    let mut finding = finding(context, first.kind, error, files, &first.detail);
    if files.len() > 1 {
        finding.notes = refusals()
            .filter_map(|refusal| Some((refusal.files.first()?.clone(), refusal.detail.clone())))
            .filter(|(_, note)| !note.is_empty())
            .collect();
    }
    Some(finding)
}

/// A script may give a library another folder than we detect, so there only the library's own words tell the cause.
fn raised_by_library(error: &PyError) -> Option<RefusalKind> {
    let texts = [
        ("Found no valid file for the classes", RefusalKind::EmptyClass),
        ("Couldn't find any class folder", RefusalKind::NoClassFolders),
        ("corresponds to no data!", RefusalKind::EmptyGuessedSplit),
        ("must be present as dictionary key in metadata files", RefusalKind::NoFileNameColumn),
        ("Found metadata files with different extensions", RefusalKind::MixedMetadata),
        ("An error occurred while generating the dataset", RefusalKind::BadMetadata),
        ("JSON parse error", RefusalKind::BadMetadata),
        ("duplicate file name in tar file", RefusalKind::RepeatedField),
    ];
    let by_text = texts.into_iter().find(|(text, _)| error.message.contains(text)).map(|(_, kind)| kind);
    by_text.or((*error == Refusal::no_samples([]).error).then_some(RefusalKind::EmptySplit))
}

fn finding(
    context: &Context,
    kind: RefusalKind,
    error: &PyError,
    files: &[FileRef],
    detail: &str,
) -> Finding {
    let inventory = context.inventory;
    let (check, title, message, cure) = wording(kind);
    let hollow = files
        .iter()
        .filter_map(FileRef::id)
        .take(1)
        .filter(|_| kind != RefusalKind::EmptyClass && kind != RefusalKind::BrokenShard);
    let hollow: Vec<String> = hollow
        .filter_map(|file| Some(format!("{} is {}.", inventory.path(file), inventory.placeholder(file)?)))
        .collect();
    let (causes, cure) = if hollow.is_empty() {
        (table_causes(context, files, error), cure)
    } else {
        (hollow, "Fetch or export the file again, or let this user read it")
    };
    let sentences = [message.to_owned(), detail.to_owned()]
        .into_iter()
        .chain(causes)
        .filter(|sentence| !sentence.is_empty());
    let name = files.first().map_or("A table", |file| inventory.path_of(file));
    let finding = Finding::new(
        check,
        Severity::Crash,
        title.replace("{}", name),
        sentences.collect::<Vec<_>>().join(" "),
    );
    Finding { error: Some(error.clone()), ..finding }
        .with_files(files.iter().cloned())
        .with_fixes([Fix::new(cure, NO_COST, Change::Manual)])
}

/// The check, the title, in which `{}` is the first file, the rule that is broken, and the cure.
fn wording(kind: RefusalKind) -> (&'static str, &'static str, &'static str, &'static str) {
    match kind {
        RefusalKind::NoClassFolders => (
            "no-class-folders",
            "ImageFolder finds no class folder",
            "It wants a subfolder for each class, and ignores files that lie directly in the folder that it is given.",
            "Give it the folder above, or move the pictures into a subfolder",
        ),
        RefusalKind::EmptyClass => (
            "empty-class",
            "A class folder holds no picture",
            "ImageFolder takes every subfolder for a class, even a hidden one that Git, Jupyter or an archiver keeps, and \
             knows a picture by its extension alone. With allow_empty=True it would go on, but that class would still take a label number.",
            "Put pictures in the folder, or give ImageFolder a folder that holds only the classes",
        ),
        RefusalKind::EmptySplit => (
            "empty-split",
            "A split has no samples",
            "A DataLoader that shuffles refuses an empty Dataset, and one that does not yields no batch at all.",
            "Restore the split's rows or pictures",
        ),
        RefusalKind::EmptyGuessedSplit => (
            "empty-split",
            "A guessed split has no samples",
            "imagefolder makes a split of any path with a word such as train or test in it, picture or not. And once \
             one split has a metadata file, a split without one is empty.",
            "Rename these files, add the split's metadata, or name the splits with data_files",
        ),
        RefusalKind::UnreadableTable => (
            "unreadable-table",
            "{} is not in the form that its reader expects",
            "",
            "Mend the table, or give the reader the options that it needs",
        ),
        RefusalKind::NoFileNameColumn => (
            "bad-metadata",
            "The metadata has no file_name column",
            "imagefolder needs a column called file_name, in lower case, that holds text.",
            "Save it with commas, and file_name in its first row",
        ),
        RefusalKind::MixedMetadata => (
            "bad-metadata",
            "The metadata files are of different kinds",
            "imagefolder takes CSV, JSON Lines or Parquet, but only one of them.",
            "Convert one kind to the other",
        ),
        RefusalKind::BadMetadata => (
            "bad-metadata",
            "The metadata cannot be used",
            "It must have rows that parse, one type in each column, and file names that stay inside its own folder.",
            "Mend the metadata",
        ),
        RefusalKind::BadArchive => (
            "bad-archive",
            "{} is no zip file",
            "imagefolder unpacks every .zip that lies among the pictures.",
            "Move it out of the dataset",
        ),
        RefusalKind::BadParquet => (
            "bad-parquet",
            "{} cannot be loaded",
            "load_dataset reads every Parquet file before the first sample, and each must have the first one's columns.",
            "Fetch or write the file again",
        ),
        RefusalKind::BadConfig => (
            "bad-config",
            "Ultralytics refuses {}",
            "It must parse, and have a train, a val, and names that count from 0. If nc is given too, it must be their number.",
            "Mend the YAML",
        ),
        RefusalKind::SplitNotFound => (
            "bad-config",
            "Ultralytics finds no pictures for a split",
            "It joins each entry to the YAML's path, or else to the YAML's folder, and looks nowhere else.",
            "Correct the path, or restore the split",
        ),
        RefusalKind::NoLabelFiles => (
            "no-labels",
            "No training picture has a label file",
            "Ultralytics looks for a label at its picture's path, with the last /images/ turned to /labels/ and the ending to .txt.",
            "Move the label files there",
        ),
        RefusalKind::AllDropped => (
            "no-labels",
            "Every picture of a split is dropped",
            "Ultralytics drops each picture that it cannot open or whose label file has a bad row, and none is left.",
            "Mend the label files",
        ),
        RefusalKind::UnreadableAnnotations => (
            "bad-annotation",
            "{} cannot be parsed",
            "An annotation file must be whole, in UTF-8, and JSON must have no byte-order mark.",
            "Export it again",
        ),
        RefusalKind::UnindexableAnnotations => (
            "bad-annotation",
            "pycocotools cannot look up the entries of {}",
            "Each image needs a whole number as its id, and a file_name. Each annotation needs an id, an image_id and a category_id.",
            "Add or renumber those fields",
        ),
        RefusalKind::MissingAnnotation => (
            "missing-file",
            "{} is missing",
            "A list names its picture, so the loader opens the annotation file of that name.",
            "Restore the file, or take its name off the list",
        ),
        RefusalKind::BadCaption => (
            "bad-caption",
            "A caption is empty or cannot be read as UTF-8",
            "kohya's sd-scripts reads every caption before it trains, and stops at the first such file.",
            "Fill them in and save them as UTF-8",
        ),
        RefusalKind::RepeatedField => (
            "repeated-field",
            "A sample has the same field twice",
            "WebDataset lower-cases what follows a name's first dot, and refuses two members of one sample that then agree.",
            "Rename or remove these members",
        ),
        RefusalKind::UndecodableField => (
            "undecodable-field",
            "A member of a shard cannot be decoded",
            "WebDataset decodes every member by its ending, whether or not the code goes on to use it.",
            "Write the shard again without it, or pass handler=wds.warn_and_continue to skip its sample",
        ),
        RefusalKind::BrokenShard => (
            "broken-shard",
            "{} cannot be read to its end",
            "WebDataset streams each shard, and raises when it comes to the break.",
            "Fetch or write the shard again",
        ),
    }
}

/// How the first of these files would trip a reader, if it is a table.
fn table_causes(context: &Context, files: &[FileRef], error: &PyError) -> Vec<String> {
    let Some(file) = files.iter().find_map(FileRef::id) else { return Vec::new() };
    let mut causes = tables::causes(context, file);
    // A byte-order mark hides only the first column's name, and nothing from pandas.
    let first =
        || Table::open(context.inventory, file).ok().and_then(|table| table.columns.into_iter().next());
    if error.kind == "KeyError"
        && !causes.is_empty()
        && !first().is_some_and(|column| error.message.contains(&column.name))
    {
        causes.retain(|cause| Some(cause) != Quirk::ByteOrderMark.explain("csv").as_ref());
    }
    causes
}
