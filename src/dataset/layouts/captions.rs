//! Each picture with a caption file of the same stem, loose or in kohya's `REPEATS_TOKENS` folders.

use crate::dataset::{
    Dataset, FileId, FileRef, Inventory, Layout, LayoutOptions, NearMisses, Obstacle, ProblemKind, Refusal,
    RefusalKind, Sample, Split, paths, splits, text,
};
use crate::value::{PyError, Value};

const EXTENSIONS: [&str; 2] = ["caption", "txt"];

pub fn evidence(inventory: &Inventory) -> Option<String> {
    let has_caption =
        |picture| EXTENSIONS.iter().any(|extension| partner(inventory, picture, extension).is_some());
    super::holds_for_most(inventory, has_caption)
        .then(|| "most pictures have a text file of their name".to_owned())
}

fn partner_path(inventory: &Inventory, picture: FileId, extension: &str) -> String {
    format!("{}.{extension}", paths::without_extension(inventory.path(picture)))
}

fn partner(inventory: &Inventory, picture: FileId, extension: &str) -> Option<FileId> {
    inventory.find(&partner_path(inventory, picture, extension))
}

/// The tokens of a folder such as `10_red kite`.
fn tokens(picture: &str) -> Option<&str> {
    let (repeats, tokens) = paths::name(paths::parent(picture)).split_once('_')?;
    repeats.parse::<u32>().is_ok().then_some(tokens)
}

pub fn read(inventory: &Inventory, options: &LayoutOptions) -> Result<Dataset, String> {
    let mut dataset = Dataset::empty(Layout::Captions);
    let files_with = |extension| {
        inventory.ids().filter(move |&file| {
            inventory.extension(file) == extension && !paths::is_clutter(inventory.path(file))
        })
    };
    let extension =
        EXTENSIONS.into_iter().max_by_key(|&extension| files_with(extension).count()).unwrap_or("txt");
    let has_tokens = |&file: &FileId| tokens(inventory.path(file)).is_some();
    let is_kohya = super::holds_for_most(inventory, |picture| has_tokens(&picture));
    let (pictures, loose): (Vec<FileId>, Vec<FileId>) =
        inventory.pictures("").partition(|file| !is_kohya || has_tokens(file));
    dataset.skip("not directly in a folder named REPEATS_TOKENS", loose);

    let near = NearMisses::new(inventory);
    let mut paired = Vec::new();
    for (name, pictures) in splits::assign(inventory, options, pictures)? {
        let mut split = Split { columns: vec!["caption".to_owned()], ..Split::named(&name) };
        for picture in pictures {
            let file = partner(inventory, picture, extension);
            let mut sample = Sample::of(picture);
            sample.extras_mut().annotation = file;
            let caption = match file.map(|file| (file, inventory.contents(file, RefusalKind::BadCaption))) {
                Some((file, Ok(bytes))) => {
                    read_caption(inventory, (file, bytes), is_kohya.then_some(&mut split), &mut dataset)
                }
                Some((_, Err(obstacle))) => {
                    dataset.hinder(&mut sample, obstacle);
                    String::new()
                }
                None => {
                    let tokens = tokens(inventory.path(picture)).filter(|_| is_kohya);
                    let mut note = near.note(&partner_path(inventory, picture, extension));
                    if let Some(tokens) = tokens.filter(|_| note.is_empty()) {
                        note = format!("its caption becomes \"{tokens}\"");
                    }
                    dataset.report(ProblemKind::MissingCaption, picture, note);
                    tokens.unwrap_or_default().to_owned()
                }
            };
            paired.extend(file);
            split.samples.push(sample.with_fields(vec![Value::Str(caption)]));
        }
        dataset.splits.push(split);
    }
    for orphan in super::orphans(inventory, files_with(extension), paired) {
        dataset.report(ProblemKind::OrphanCaption, orphan, "");
    }
    dataset.skip_rest("outside the splits", inventory.pictures(""));
    dataset.assumptions.push(if is_kohya {
        format!("kohya's sd-scripts reads the pictures, with --caption_extension=.{extension}; each is simulated once, whatever its repeats.")
    } else {
        format!("Each picture is a sample, with the .{extension} file of the same name as its caption.")
    });
    Ok(dataset)
}

/// `strict` is the split to stop, where the real reader gives up on a bad caption.
fn read_caption(
    inventory: &Inventory,
    (file, bytes): (FileId, &[u8]),
    strict: Option<&mut Split>,
    dataset: &mut Dataset,
) -> String {
    let decoded = text::decode(bytes);
    let caption = text::lines(&decoded).next().unwrap_or_default().trim();
    let (note, error) = if let Err(error) = text::strict(bytes) {
        ("it is not UTF-8".to_owned(), Some(error))
    } else if let Some(placeholder) = inventory.placeholder(file).filter(|_| !bytes.is_empty()) {
        (format!("it is {placeholder}"), None)
    } else if caption.is_empty() {
        let path = inventory.full_path(inventory.path(file));
        let message = format!("caption file is empty / キャプションファイルが空です: {path}");
        let note = if bytes.is_empty() { "it is empty" } else { "its first line is blank" };
        (note.to_owned(), bytes.is_empty().then(|| PyError::new("AssertionError", message)))
    } else {
        return caption.to_owned();
    };
    match strict.zip(error) {
        Some((split, error)) => match &mut split.obstacle {
            Some(Obstacle::Refusal(first)) => first.files.push(FileRef::Present(file)),
            _ => split.stop(Refusal::new(RefusalKind::BadCaption, error, [file])),
        },
        None => dataset.report(ProblemKind::BadCaption, file, note),
    }
    caption.to_owned()
}
