//! Why a layout's loader refuses to build its Dataset. Known by the exception, so a script's are too.

use super::{NO_COST, tables};
use crate::checks::{Change, Context, Finding, Fix, Severity};
use crate::dataset::table::{Quirk, Table};
use crate::dataset::{FileRef, Layout, paths};
use crate::run::Fault;
use crate::value::wording;

struct Refusal {
    check: &'static str,
    title: String,
    message: String,
    cure: &'static str,
}

/// The finding for an exception outside the batches, when the way the files are kept is its cause.
pub fn explain(context: &Context, fault: &Fault) -> Option<Finding> {
    let refusal = empty_class(&fault.error.message)
        .or_else(|| by_message(context, fault))
        .or_else(|| misread_table(context, fault))?;
    let finding = Finding {
        error: Some(fault.error.clone()),
        line: fault.line.clone(),
        ..Finding::new(refusal.check, Severity::Crash, refusal.title, refusal.message)
    };
    Some(finding.with_files(fault.files.iter().cloned()).with_fixes([Fix::new(
        refusal.cure,
        NO_COST,
        Change::Manual,
    )]))
}

fn empty_class(message: &str) -> Option<Refusal> {
    let listed = message.strip_prefix("Found no valid file for the classes ")?;
    let listed =
        listed.rsplit_once(". Supported").map_or(listed.trim_end_matches(['.', ' ']), |(classes, _)| classes);
    let classes: Vec<&str> = listed.split(", ").collect();
    let is_hidden = classes.iter().all(|class| paths::is_clutter(class));
    let why = if is_hidden {
        "ImageFolder takes every subfolder for a class, even a hidden one that Jupyter or an archiver left behind"
    } else {
        "ImageFolder takes every subfolder for a class, and knows a picture by its extension alone"
    };
    Some(Refusal {
        check: "empty-class",
        title: wording::count(
            classes.len(),
            "class folder holds no picture",
            "class folders hold no picture",
        ),
        message: format!(
            "{why}. It finds nothing to read in {}. With allow_empty=True it would go on, but that class would still take a label number.",
            wording::list(&classes, 5)
        ),
        cure: if is_hidden { "Delete the hidden folder" } else { "Remove the folder, or put pictures in it" },
    })
}

fn by_message(context: &Context, fault: &Fault) -> Option<Refusal> {
    let says = |text: &str| fault.error.message.contains(text);
    let is_own = |layout| context.pipeline.is_some() && context.dataset.layout == layout;
    let (check, title, message, cure) = if says("Couldn't find any class folder") {
        (
            "no-class-folders",
            "ImageFolder finds no class folder",
            "It wants a subfolder for each class, and ignores files that lie directly in the folder that it is given.",
            "Give it the folder above, or move the pictures into a subfolder",
        )
    } else if says("corresponds to no data!") {
        (
            "empty-split",
            "A guessed split has no samples",
            "imagefolder makes a split of any path with a word such as train or test in it, picture or not. And once \
             one split has a metadata file, a split without one is empty.",
            "Rename these files, add the split's metadata, or name the splits with data_files",
        )
    } else if says("must be present as dictionary key in metadata files") {
        (
            "bad-metadata",
            "The metadata has no file_name column",
            "imagefolder needs a column called file_name, in lower case.",
            "Save it with commas, and file_name in its first row",
        )
    } else if says("Found metadata files with different extensions") {
        (
            "bad-metadata",
            "The metadata is part CSV and part JSON Lines",
            "imagefolder takes only one kind.",
            "Convert one kind to the other",
        )
    } else if matches!(&*fault.error.kind, "DatasetGenerationError" | "ArrowInvalid") {
        (
            "bad-metadata",
            "A row of the metadata cannot be used",
            "Each row must parse, and its file_name must be a relative path that stays inside the metadata's folder.",
            "Mend the row",
        )
    } else if says("duplicate file name in tar file") {
        (
            "repeated-field",
            "A sample has the same field twice",
            "WebDataset lower-cases what follows a name's first dot, and refuses two members of one sample that then agree.",
            "Rename or remove these members",
        )
    } else if is_own(Layout::Yolo) && says("No labels found") {
        (
            "no-labels",
            "No training picture has a label file",
            "Ultralytics looks for a label at its picture's path, with the last /images/ turned to /labels/ and the ending to .txt.",
            "Move the label files there",
        )
    } else if is_own(Layout::Yolo) && says("No valid images found") {
        (
            "no-labels",
            "Every picture of a split is dropped",
            "Ultralytics drops each picture that it cannot open or whose label file has a bad row, and none is left.",
            "Mend the label files",
        )
    } else if is_own(Layout::Yolo) && !fault.files.is_empty() {
        (
            "bad-config",
            "Ultralytics refuses the dataset's YAML",
            "It needs a train and a val that exist, and names that count from 0. If nc is given too, it must be their number.",
            "Mend the YAML",
        )
    } else if is_own(Layout::Coco) && !fault.files.is_empty() {
        (
            "bad-annotation",
            "The COCO file is not valid JSON",
            "It is cut short or was spoilt by an edit. The place in the exception is right, though Python words it differently.",
            "Export it again",
        )
    } else if is_own(Layout::Captions) && !fault.files.is_empty() {
        (
            "bad-caption",
            "A caption is empty or not UTF-8",
            "kohya's sd-scripts reads every caption before it trains, and stops at the first such file.",
            "Fill them in and save them as UTF-8",
        )
    } else {
        return None;
    };
    let causes = table_causes(context, fault).into_iter().flat_map(|(_, causes)| causes);
    let message = std::iter::once(message.to_owned()).chain(causes).collect::<Vec<_>>().join(" ");
    Some(Refusal { check, title: title.to_owned(), message, cure })
}

fn misread_table(context: &Context, fault: &Fault) -> Option<Refusal> {
    let (path, causes) = table_causes(context, fault)?;
    Some(Refusal {
        check: "unreadable-table",
        title: format!("{path} is not in the form that its reader expects"),
        message: causes.join(" "),
        cure: "Mend the table, or give the reader the options that it needs",
    })
}

fn table_causes<'a>(context: &Context<'a>, fault: &Fault) -> Option<(&'a str, Vec<String>)> {
    let causes = |file| {
        let mut causes = tables::causes(context, file);
        // A byte-order mark hides only the first column's name, and nothing from pandas.
        let first =
            Table::open(context.inventory, file).ok().and_then(|table| table.columns.into_iter().next());
        if fault.error.kind == "KeyError"
            && !first.is_some_and(|column| fault.error.message.contains(&column.name))
        {
            causes.retain(|cause| Some(cause) != Quirk::ByteOrderMark.explain("csv").as_ref());
        }
        (context.inventory.path(file), causes)
    };
    fault.files.iter().filter_map(FileRef::id).take(1).map(causes).find(|(_, causes)| !causes.is_empty())
}
