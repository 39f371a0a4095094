//! Cures as edits to the script's text. Only lines that ran are changed, and only within one file.

use super::calls::{Call, calls, is_word};
use crate::checks::{Change, Context, Fix};
use crate::run::CodeLine;
use crate::run::script::SourceFile;
use crate::sorting::OrderBy;
use std::ops::Range;

/// Words on a line which suggest that it handles a mask, whose values a picture's cure would spoil.
const MASK_WORDS: [&str; 6] = ["mask", "label_", "seg", "target", "annot", "gt_"];

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    ConvertToRgb,
    LoadTruncated,
    /// Follows a `Resize` of one number with a square crop.
    CropCentre,
    /// Gives that number for both sides.
    ResizeSquare,
    PadSmall,
    AppendToTensor,
    /// A call to make on each table as it is read.
    AfterReading(&'a str),
    SqueezeLabelAxis,
    /// For the DataLoaders that are made on these lines.
    DropLast(&'a [&'a CodeLine]),
    BatchSize(u32),
    Rename {
        line: &'a CodeLine,
        from: &'a str,
        to: &'a str,
    },
}

type Splice = (Range<usize>, String);

impl Fix {
    /// Makes this fix an edit to the user's script, if a script is audited and the place is clear.
    pub fn in_script(self, context: &Context, edit: Edit) -> Self {
        let sources = context.script.iter().flat_map(|script| &script.sources);
        let mut changes = sources.filter_map(|source| change(source, edit));
        match (changes.next(), changes.next()) {
            (Some(change), None) => Fix { change, ..self },
            _ => self,
        }
    }
}

fn change(source: &SourceFile, edit: Edit) -> Option<Change> {
    let old = &source.text;
    let mut splices: Vec<Splice> = match edit {
        Edit::LoadTruncated => Vec::from_iter(allow_truncated(source)),
        Edit::Rename { line, from, to } if line.file == source.file => {
            Vec::from_iter(rename(old, line, from, to))
        }
        _ => {
            let calls = calls(old);
            let ran = calls.iter().filter(|call| source.lines_run.contains(&call.line) && !call.unpacks());
            let mut splices = Vec::new();
            for call in ran.filter(|call| is_meant(source, call, edit)) {
                let Some(splice) = splice(old, call, edit) else { continue };
                splices.extend(import_beside(old, call, edit).filter(|import| !splices.contains(import)));
                splices.push(splice);
            }
            splices
        }
    };
    splices.first()?;
    splices.order_by(|(span, _)| std::cmp::Reverse(span.start));
    let mut new = old.clone();
    for (span, replacement) in splices {
        new.replace_range(span, &replacement);
    }
    let file = source.file.clone();
    let diff = similar::TextDiff::from_lines(old, &new)
        .unified_diff()
        .context_radius(1)
        .header(&file, &file)
        .to_string();
    Some(Change::Script { file, diff, text: source.with_text(new)? })
}

fn is_meant(source: &SourceFile, call: &Call, edit: Edit) -> bool {
    match edit {
        Edit::DropLast(lines) => {
            let last = call.line + source.text[call.span.clone()].matches('\n').count() as u32;
            lines.iter().any(|line| line.file == source.file && (call.line..=last).contains(&line.line))
        }
        // albumentations has classes of the same names, which take other arguments.
        Edit::CropCentre | Edit::ResizeSquare | Edit::AppendToTensor => {
            let first = call.name.split('.').next().unwrap_or_default();
            import_of(&source.text, first).is_none_or(|(statement, _)| !statement.contains("albumentations"))
        }
        _ => true,
    }
}

/// The import statement that names `name`, and where in the text it does.
fn import_of<'a>(text: &'a str, name: &str) -> Option<(&'a str, usize)> {
    let is_import = |line: &str| ["import ", "from "].iter().any(|word| line.trim_start().starts_with(word));
    lines_with_offsets(text).filter(|(_, line)| is_import(line)).find_map(|(start, line)| {
        let code = line.split('#').next().unwrap_or_default();
        let length = if code.contains('(') { text[start..].find(')')? } else { code.len() };
        let statement = &text[start..start + length];
        let names = statement.find("import ")?;
        let is_whole = |at: &usize| {
            let beside = [at.checked_sub(1), Some(at + name.len())];
            beside.iter().flatten().all(|at| !statement.as_bytes().get(*at).copied().is_some_and(is_word))
        };
        let at = statement.match_indices(name).map(|(at, _)| at).filter(|at| *at > names).find(is_whole)?;
        Some((statement, start + at))
    })
}

/// Imports the class that an edit adds from where its neighbour comes, on the same line, as a notebook needs.
fn import_beside(text: &str, call: &Call, edit: Edit) -> Option<Splice> {
    let added = match edit {
        Edit::CropCentre => "CenterCrop",
        Edit::AppendToTensor => "ToTensor",
        _ => return None,
    };
    let is_needed = call.qualifier().is_empty() && import_of(text, added).is_none();
    let (_, at) = import_of(text, call.name).filter(|_| is_needed)?;
    Some((at..at, format!("{added}, ")))
}

fn splice(text: &str, call: &Call, edit: Edit) -> Option<Splice> {
    let after = |addition: String| (call.span.end..call.span.end, addition);
    let one_size = || call.argument(0, "size").filter(|size| !text[size.clone()].starts_with(['(', '[']));
    match (edit, call.function()) {
        (Edit::ConvertToRgb, _) => convert_to_rgb(text, call),
        (Edit::CropCentre, "Resize") if is_listed(text, call) => {
            Some(after(format!(", {}CenterCrop({})", call.qualifier(), &text[one_size()?])))
        }
        (Edit::ResizeSquare, "Resize")
            if call.argument(1, "width").is_none_or(|other| text[other].contains('.')) =>
        {
            one_size().map(|size| (size.clone(), format!("({0}, {0})", &text[size])))
        }
        (Edit::PadSmall, "RandomCrop") => set(text, call, 2, "pad_if_needed", "True"),
        (Edit::AppendToTensor, "Compose") => append_to_tensor(text, call),
        (Edit::AfterReading(method), "read_csv" | "read_json") => Some(after(method.to_owned())),
        (Edit::SqueezeLabelAxis, "squeeze") if !call.has_arguments() => {
            Some((call.span.end - 1..call.span.end - 1, "1".into()))
        }
        (Edit::DropLast(_), "DataLoader") => set(text, call, 8, "drop_last", "True"),
        (Edit::BatchSize(size), "DataLoader") => set(text, call, 1, "batch_size", &size.to_string()),
        _ => None,
    }
}

/// Gives a parameter this value, unless it has it.
fn set(text: &str, call: &Call, position: usize, name: &str, value: &str) -> Option<Splice> {
    let end = call.end_of_arguments();
    match call.argument(position, name) {
        Some(span) => (&text[span.clone()] != value).then(|| (span, value.to_owned())),
        None => call.has_arguments().then(|| (end..end, format!(", {name}={value}"))),
    }
}

/// Whether the call is an item of a list, as the steps of a Compose are.
fn is_listed(text: &str, call: &Call) -> bool {
    let before = text[..call.span.start].trim_end();
    text[call.span.end..].trim_start().starts_with([',', ']']) && !before.ends_with('=')
}

fn convert_to_rgb(text: &str, call: &Call) -> Option<Splice> {
    let line = text.lines().nth(call.line as usize - 1)?.to_lowercase();
    if MASK_WORDS.iter().any(|word| line.contains(word)) {
        return None;
    }
    let end = call.span.end;
    match call.function() {
        "open" if call.name.ends_with("Image.open") && !text[end..].starts_with('.') => {
            Some((end..end, ".convert(\"RGB\")".into()))
        }
        "read_image" | "decode_image" => set(text, call, 1, "mode", "\"RGB\""),
        "imread" if call.qualifier().starts_with("cv") => {
            call.argument(1, "flags").map(|flags| (flags, format!("{}IMREAD_COLOR", call.qualifier())))
        }
        _ => None,
    }
}

fn append_to_tensor(text: &str, call: &Call) -> Option<Splice> {
    let steps = call.argument(0, "transforms")?;
    if text[steps.clone()].bytes().all(is_word) {
        return Some((steps.clone(), format!("[*{}, {}ToTensor()]", &text[steps], call.qualifier())));
    }
    let list = text[steps.clone()].strip_suffix(']').filter(|list| !list.contains("Tensor"))?;
    let last = list.trim_end().trim_end_matches(',');
    let end = steps.start + last.len();
    last.ends_with(')').then(|| (end..end, format!(", {}ToTensor()", call.qualifier())))
}

fn lines_with_offsets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}

/// Goes before the entry file's first import of a library that reads pictures.
fn allow_truncated(source: &SourceFile) -> Option<Splice> {
    let is_place = |line: &str| {
        (line.starts_with("import ") || line.starts_with("from "))
            && (line.contains("PIL") || line.contains("torch"))
    };
    let (start, _) = lines_with_offsets(&source.text).find(|(_, line)| source.is_entry && is_place(line))?;
    Some((start..start, "from PIL import ImageFile\nImageFile.LOAD_TRUNCATED_IMAGES = True\n".into()))
}

/// Swaps the last part of a dotted name for another plain name, where the line has it once.
fn rename(text: &str, line: &CodeLine, from: &str, to: &str) -> Option<Splice> {
    let old = from.rsplit('.').next()?;
    let is_builtin = matches!(to, "int" | "float" | "bool" | "object" | "str" | "complex");
    if is_builtin || old == to || !old.bytes().chain(to.bytes()).all(is_word) {
        return None;
    }
    let (start, code) = lines_with_offsets(text).nth((line.line as usize).checked_sub(1)?)?;
    let is_attribute = |at: &usize| {
        code[..*at].ends_with('.') && !code.as_bytes().get(at + old.len()).copied().is_some_and(is_word)
    };
    let places: Vec<usize> = code.match_indices(old).map(|(at, _)| at).filter(is_attribute).collect();
    let [at] = places[..] else { return None };
    Some((start + at..start + at + old.len(), to.to_owned()))
}
