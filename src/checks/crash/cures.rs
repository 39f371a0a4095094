//! Edits to a Pipeline that cure a crash. Each is simulated before it is offered, so a guess here costs nothing.

use super::{is_sound_image, tally};
use crate::batch::Collate;
use crate::checks::script::Edit;
use crate::checks::{Context, Cure, Fix};
use crate::dataset::table::Table;
use crate::dataset::{FileRef, Layout};
use crate::loaders::Loader;
use crate::run::Pipeline;
use crate::value::{Cause, Value};
use serde_json::{Value as Json, json};

const USUAL_SIDE: u64 = 224;

fn op(step: &Json) -> &str {
    step["op"].as_str().unwrap_or_default().trim_start_matches("v2.")
}

pub(in crate::checks) fn convert_to_rgb(context: &Context) -> Fix {
    let loader = context.pipeline.and_then(|pipeline| pipeline.loader);
    let code = match loader {
        Some(Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray) => "cv2.imread(path, cv2.IMREAD_COLOR)",
        Some(Loader::Torchvision | Loader::TorchvisionRgb) => "decode_image(path, mode=\"RGB\")",
        Some(Loader::Skimage | Loader::Imageio) => "np.array(Image.open(path).convert(\"RGB\"))",
        _ => "Image.open(path).convert(\"RGB\")",
    };
    let change = context.edit(|pipeline| match loader {
        None => pipeline.transforms.insert(0, json!({"op": "convert", "mode": "RGB"})),
        Some(Loader::Pil | Loader::PilRgb) => pipeline.loader = Some(Loader::PilRgb),
        Some(Loader::PilHeif) => {}
        Some(Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray) => pipeline.loader = Some(Loader::Cv2),
        Some(Loader::Torchvision | Loader::TorchvisionRgb) => pipeline.loader = Some(Loader::TorchvisionRgb),
        Some(Loader::Skimage | Loader::Imageio) => {
            pipeline.loader = Some(Loader::PilRgb);
            pipeline.transforms.insert(0, json!({"op": "to-array"}));
        }
    });
    Fix::new(
        "Convert every image to RGB",
        "Alpha is dropped, and gray is repeated in three channels.",
        change,
    )
    .with_snippet(Cure::ConvertToRgb, code)
    .in_script(context, Edit::ConvertToRgb)
}

/// For a listing that takes every file, where the images share one extension.
pub(super) fn list_only_images(context: &Context) -> Option<Fix> {
    context
        .pipeline
        .filter(|pipeline| context.dataset.layout == Layout::Flat && pipeline.dataset.glob.is_none())?;
    let images = context.dataset.samples().filter(|sample| is_sound_image(context.inventory, &sample.image));
    let extensions = tally(images.filter_map(|sample| Some(context.inventory.extension(sample.image.id()?))));
    let [(extension, _)] = extensions[..] else { return None };
    extension.chars().all(|letter| letter.is_ascii_alphanumeric()).then_some(())?;
    let change = context.edit(|pipeline| pipeline.dataset.glob = Some(format!("*.{extension}")));
    let fix = Fix::new(format!("List only *.{extension} files"), "No image is lost.", change);
    Some(fix.with_snippet(Cure::ListOnlyImages, &format!("sorted(Path(folder).glob(\"*.{extension}\"))")))
}

pub(super) fn read_heic(context: &Context) -> Fix {
    let change = context.edit(|pipeline| pipeline.loader = Some(Loader::PilHeif));
    Fix::new("Let Pillow read HEIC", "It needs the package pillow-heif.", change)
        .with_snippet(Cure::ReadHeic, "import pillow_heif\n\npillow_heif.register_heif_opener()")
}

pub(super) fn load_truncated(context: &Context) -> Fix {
    let change = context.edit(|pipeline| pipeline.load_truncated_images = true);
    Fix::new(
        "Load cut files anyway",
        "The missing part of each picture is trained on as gray or black.",
        change,
    )
    .with_snippet(Cure::LoadTruncated, "ImageFile.LOAD_TRUNCATED_IMAGES = True")
    .in_script(context, Edit::LoadTruncated)
}

/// `sides` are the height and width that most samples have now.
pub(super) fn one_size(context: &Context, sides: &[u64]) -> Vec<Fix> {
    let steps = context.pipeline.map_or(&[][..], |pipeline| &pipeline.transforms);
    let one_number = |step: &Json| {
        step["size"].as_u64().or(step["size"][0].as_u64().filter(|_| step["size"][1].is_null()))
    };
    let resize =
        steps.iter().rposition(|step| matches!(op(step), "Resize" | "Scale") && one_number(step).is_some());
    let short_side = sides.iter().copied().min().unwrap_or(USUAL_SIDE);
    let side = resize.and_then(|index| one_number(&steps[index])).unwrap_or(if context.pipeline.is_some() {
        short_side.min(USUAL_SIDE)
    } else {
        short_side
    });
    // After the last step that can change a size, where the picture is still in a form that Resize takes.
    let is_geometric = |step: &Json| {
        ["Resize", "Scale", "Crop", "Pad", "Rotation", "RandomApply", "RandomChoice", "exif_transpose"]
            .iter()
            .any(|word| op(step).contains(word))
    };
    let after_tensor =
        steps.iter().position(|step| op(step) == "ToTensor").filter(|_| !loads_resizable(context));
    let at = steps.iter().rposition(is_geometric).or(after_tensor).map_or(0, |index| index + 1);
    let only_resize = resize.filter(|index| index + 1 == at);
    let crop = context.edit(|pipeline| {
        let fit = only_resize.is_none().then(|| json!({"op": "Resize", "size": side}));
        pipeline
            .transforms
            .splice(at..at, fit.into_iter().chain([json!({"op": "CenterCrop", "size": side})]));
    });
    let stretch = context.edit(|pipeline| {
        pipeline
            .transforms
            .splice(only_resize.unwrap_or(at)..at, [json!({"op": "Resize", "size": [side, side]})]);
    });
    vec![
        Fix::new(format!("Crop the centre to {side}x{side}"), "The ends of the long side are cut off.", crop)
            .with_snippet(
                Cure::CropCentre,
                &format!("transforms.Resize({side}), transforms.CenterCrop({side})"),
            )
            .in_script(context, Edit::CropCentre),
        Fix::new(
            format!("Resize to exactly {side}x{side}"),
            "Pictures that are not square are stretched.",
            stretch,
        )
        .with_snippet(Cure::ResizeExactly, &format!("transforms.Resize(({side}, {side}))"))
        .in_script(context, Edit::ResizeSquare),
    ]
}

fn loads_resizable(context: &Context) -> bool {
    let loader = context.pipeline.and_then(|pipeline| pipeline.loader);
    matches!(
        loader,
        None | Some(
            Loader::Pil | Loader::PilRgb | Loader::PilHeif | Loader::Torchvision | Loader::TorchvisionRgb
        )
    )
}

/// `step` is the Pipeline's step that raises, with what it was handed.
pub(super) fn for_step(context: &Context, cause: Cause, step: Option<(usize, &Value)>) -> Vec<Fix> {
    let edit = |edit: &dyn Fn(&mut Pipeline, usize)| {
        context.edit(|pipeline| step.into_iter().for_each(|(index, _)| edit(pipeline, index)))
    };
    let insert = |name: Cure, title: &str, cost: &str, json: Json, code: &str| {
        Fix::new(title, cost, edit(&|pipeline, index| pipeline.transforms.insert(index, json.clone())))
            .with_snippet(name, code)
    };
    let failing = context.pipeline.zip(step).map(|(pipeline, (index, _))| &pipeline.transforms[index]);
    match (cause, step.map(|(_, input)| input)) {
        (Cause::Channels, _) => vec![convert_to_rgb(context)],
        (Cause::TooSmall, _) => {
            let size = failing.map_or(&Json::Null, |step| &step["size"]);
            let side = size.as_u64().or(size[0].as_u64().max(size[1].as_u64()));
            let pad = edit(&|pipeline, index| pipeline.transforms[index]["pad_if_needed"] = true.into());
            let written = match (size.as_u64(), size[0].as_u64().zip(size[1].as_u64())) {
                (Some(side), _) => side.to_string(),
                (_, Some(sides)) => format!("{sides:?}"),
                _ => "size".to_owned(),
            };
            let pad = Fix::new("Pad small pictures", "They get black borders.", pad)
                .with_snippet(
                    Cure::PadSmall,
                    &format!("transforms.RandomCrop({written}, pad_if_needed=True)"),
                )
                .in_script(context, Edit::PadSmall);
            let enlarge = side.map(|side| {
                insert(
                    Cure::ResizeFirst,
                    "Resize before the crop",
                    "Every picture is rescaled.",
                    json!({"op": "Resize", "size": side}),
                    &format!("transforms.Resize({side})"),
                )
            });
            [pad].into_iter().chain(enlarge).collect()
        }
        (Cause::WrongType, Some(Value::Pil(_))) => {
            vec![insert(
                Cure::MakeTensor,
                "Make a tensor first",
                "Nothing.",
                json!({"op": "ToTensor"}),
                "transforms.ToTensor()",
            )]
        }
        (Cause::WrongType, Some(Value::Array(array))) if !array.is_tensor() => {
            vec![insert(
                Cure::MakePilImage,
                "Make a PIL image first",
                "Nothing.",
                json!({"op": "ToPILImage"}),
                "transforms.ToPILImage()",
            )]
        }
        (Cause::WrongType, Some(_)) => vec![
            Fix::new(
                "Remove this step",
                "Nothing, if an earlier step does its work.",
                edit(&|pipeline, index| drop(pipeline.transforms.remove(index))),
            )
            .named(Cure::RemoveStep),
        ],
        (Cause::WrongDType, _) => {
            let to_float = json!({"op": "v2.ToDtype", "dtype": "float32", "scale": true});
            vec![insert(
                Cure::MakeFloat,
                "Convert to float first",
                "Values are scaled to 0 to 1.",
                to_float,
                "v2.ToDtype(torch.float32, scale=True)",
            )]
        }
        _ => Vec::new(),
    }
}

pub(super) fn append_to_tensor(context: &Context) -> Fix {
    Fix::new(
        "End the transforms with ToTensor",
        "Nothing.",
        context.edit(|pipeline| pipeline.transforms.push(json!({"op": "ToTensor"}))),
    )
    .with_snippet(Cure::EndWithTensor, "transforms.ToTensor()")
    .in_script(context, Edit::AppendToTensor)
}

pub(in crate::checks) fn keep_as_list(context: &Context) -> Fix {
    let change = context.edit(|pipeline| pipeline.dataloader.collate_fn = Some(Collate::List));
    Fix::new(
        "Keep each batch as a list",
        "The training step is given a list of samples, and must stack or pad their fields itself.",
        change,
    )
    .with_snippet(Cure::KeepAsList, "DataLoader(..., collate_fn=list)")
}

/// Only the text columns of `tables` are filled: a blank string would turn a column of numbers into text.
pub(in crate::checks) fn fill_blank(context: &Context, tables: &[FileRef]) -> Fix {
    let change = context.edit(|pipeline| pipeline.sample.fill_blank = Some(String::new()));
    let fix = Fix::new("Read blank cells as empty strings", "Those samples train with empty text.", change);
    let tables = tables.iter().filter_map(|file| Table::open(context.inventory, file.id()?).ok());
    let mut blanks = serde_json::Map::new();
    for column in tables.flat_map(|table| table.columns) {
        let values = column.values();
        let texts = values.iter().filter(|value| matches!(value, Value::Str(_))).count();
        if texts > 0 && texts < values.len() {
            blanks.insert(column.name, "".into());
        }
    }
    if blanks.is_empty() {
        return fix;
    }
    let entries: Vec<String> = blanks.keys().map(|name| format!("{}: \"\"", Json::from(&**name))).collect();
    let call = format!(".fillna({{{}}})", entries.join(", "));
    fix.with_snippet(Cure::FillBlanks, &format!("table = table{call}"))
        .in_script(context, Edit::AfterReading(&call))
}

/// For a fault in a table, whose rows are named by their pictures.
pub(super) fn leave_rows_out(context: &Context, pictures: &[FileRef]) -> Option<Fix> {
    context.leave_out("Leave out every row of these pictures", pictures.iter().cloned())
}
