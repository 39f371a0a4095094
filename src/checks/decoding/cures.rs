//! Cures for what loading does silently. Those that edit a Pipeline are simulated before they are offered.

use super::reads::Read;
use crate::checks::{Change, Context, Cure, Fix, crash};
use crate::loaders::Loader;
use crate::run::Recipe;
use crate::scan::Colour;
use serde_json::json;

fn by_hand(title: &str, cost: &str) -> Fix {
    Fix::new(title, cost, Change::Manual)
}

pub fn fetch_again() -> Fix {
    by_hand("Fetch them again from their source", "Nothing, if sound copies exist.")
}

pub fn rename() -> Fix {
    by_hand("Rename them", "Tables and label files that name them must change too.")
}

pub fn scale_wide_values(reads: &[&Read]) -> Vec<Fix> {
    // Floats and 32-bit integers have no white of their own.
    let (white, cost) =
        if reads.iter().all(|read| read.picture.bits == 16 && read.signature.mode() != Some("F")) {
            ("65535", "A sensor that fills only 12 bits needs 4095 in place of 65535.")
        } else {
            (
                "max(values.max(), 1)",
                "Each picture's brightest value becomes white; put in your sensor's own if you know it.",
            )
        };
    let scale = format!(
        "image = Image.open(path)\nif image.mode[0] in \"IF\":\n    values = np.asarray(image, dtype=np.float32)\n    \
         image = Image.fromarray((values / {white} * 255).clip(0, 255).astype(np.uint8))\nimage = image.convert(\"RGB\")"
    );
    let floats = format!(
        "image = Image.open(path)\nvalues = np.asarray(image, dtype=np.float32)\n\
         image = torch.from_numpy(values / ({white} if image.mode[0] in \"IF\" else 255))"
    );
    vec![
        by_hand("Scale them to 8 bits before converting", &format!("The low bits are lost. {cost}"))
            .with_snippet(Cure::ScaleToBytes, &scale),
        by_hand("Load them as floats", &format!("Steps that need 8-bit pictures must be replaced. {cost}"))
            .with_snippet(Cure::LoadAsFloats, &floats),
    ]
}

pub fn look_up_palette(context: &Context) -> Vec<Fix> {
    vec![crash::convert_to_rgb(context)]
}

pub fn read_indices_with_pillow() -> Fix {
    by_hand("Read them with Pillow", "Nothing.")
        .with_snippet(Cure::ReadIndices, "pil_to_tensor(Image.open(path))")
}

/// Only Pillow turns every format, so the other loaders give way to it, and keep the type that they gave.
pub fn turn_upright(context: &Context) -> Vec<Fix> {
    const COST: &str = "Boxes and masks that were drawn on the unturned pixels no longer fit.";
    let recipe = context.pipeline.and_then(|pipeline| Recipe::new(pipeline, context.dataset).ok());
    let through_pillow = |loader: Loader, then: Option<(&str, &str)>| {
        let turned = format!("ImageOps.exif_transpose({})", loader.code());
        let steps = std::iter::once("exif_transpose").chain(then.map(|(op, _)| op));
        let change = context.edit(|pipeline| {
            pipeline.loader = Some(loader);
            pipeline.transforms.splice(..0, steps.map(|op| json!({"op": op})));
        });
        (then.map_or(turned.clone(), |(_, function)| format!("{function}({turned})")), change)
    };
    let to_tensor = Some(("PILToTensor", "pil_to_tensor"));
    let (code, change) = match recipe.map_or(Loader::PilRgb, |recipe| recipe.loader) {
        loader @ (Loader::Pil | Loader::PilRgb | Loader::PilHeif) => through_pillow(loader, None),
        Loader::Torchvision => through_pillow(Loader::Pil, to_tensor),
        Loader::TorchvisionRgb => through_pillow(Loader::PilRgb, to_tensor),
        Loader::Skimage | Loader::Imageio => {
            // These two look a palette up, and Pillow does so only when it converts.
            let mut pictures =
                context.inventory.ids().filter_map(|file| context.inventory.facts(file)?.signature.picture());
            let has_palette = pictures.any(|picture| picture.colour == Colour::Palette);
            through_pillow(
                if has_palette { Loader::PilRgb } else { Loader::Pil },
                Some(("to-array", "np.array")),
            )
        }
        Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray => (
            "cv2.imread(path, cv2.IMREAD_COLOR)".to_owned(),
            context.edit(|pipeline| pipeline.loader = Some(Loader::Cv2)),
        ),
    };
    vec![
        Fix::new("Apply the orientation when loading", COST, change).with_snippet(Cure::TurnUpright, &code),
        by_hand("Save them upright, once", "A JPEG is compressed again, unless a lossless tool turns it."),
    ]
}

pub fn blend_onto_white() -> Fix {
    by_hand("Blend them onto a plain background", "White objects vanish on white; pick a colour that suits.")
        .with_snippet(Cure::BlendOntoWhite,
            "image = Image.open(path).convert(\"RGBA\")\n\
             image = Image.alpha_composite(Image.new(\"RGBA\", image.size, \"white\"), image).convert(\"RGB\")",
        )
}

pub fn choose_frame() -> Fix {
    by_hand(
        "Choose the frame, or save each as a picture",
        "The frames before the chosen one are decoded too.",
    )
    .with_snippet(
        Cure::ChooseFrame,
        "image = Image.open(path)\nimage.seek(getattr(image, \"n_frames\", 1) // 2)",
    )
}
