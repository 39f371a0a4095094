//! Cures for what loading does silently. Those that edit a Pipeline are simulated before they are offered.

use crate::checks::{Change, Context, Fix, crash};
use crate::loaders::Loader;
use crate::run::Recipe;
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

pub fn scale_wide_values() -> Vec<Fix> {
    let narrow = by_hand(
        "Scale them to 8 bits before converting",
        "The low 8 bits are lost. A sensor that fills only 12 bits needs a shift of 4, not 8.",
    );
    let keep = by_hand("Load them as floats", "Steps that need 8-bit pictures must be replaced.");
    vec![
        narrow.with_code(
            "if image.mode.startswith(\"I\"):\n    \
             image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))",
        ),
        keep.with_code("torch.from_numpy(np.asarray(image, dtype=np.float32) / 65535)"),
    ]
}

pub fn look_up_palette(context: &Context) -> Vec<Fix> {
    vec![crash::convert_to_rgb(context)]
}

pub fn read_indices_with_pillow() -> Fix {
    by_hand("Read them with Pillow", "Nothing.").with_code("pil_to_tensor(Image.open(path))")
}

pub fn turn_upright(context: &Context) -> Vec<Fix> {
    const COST: &str = "Boxes and masks that were drawn on the unturned pixels no longer fit.";
    const PILLOW: &str = "ImageOps.exif_transpose(Image.open(path))";
    const TORCHVISION: &str = "decode_image(path, apply_exif_orientation=True)";
    let recipe = context.pipeline.and_then(|pipeline| Recipe::new(pipeline, context.dataset).ok());
    let (code, change) = match recipe.map(|recipe| recipe.loader) {
        Some(Loader::Pil | Loader::PilRgb) => {
            (PILLOW, context.edit(|pipeline| pipeline.transforms.insert(0, json!({"op": "exif_transpose"}))))
        }
        Some(Loader::Cv2 | Loader::Cv2Unchanged | Loader::Cv2Gray) => (
            "cv2.imread(path, cv2.IMREAD_COLOR)",
            context.edit(|pipeline| pipeline.loader = Some(Loader::Cv2)),
        ),
        Some(Loader::Torchvision | Loader::TorchvisionRgb) => (TORCHVISION, Change::Manual),
        Some(Loader::Skimage | Loader::Imageio) => ("imageio.v3.imread(path, rotate=True)", Change::Manual),
        None => (PILLOW, Change::Manual),
    };
    vec![
        Fix::new("Apply the orientation when loading", COST, change).with_code(code),
        by_hand("Save them upright, once", "A JPEG is compressed again, unless a lossless tool turns it."),
    ]
}

pub fn blend_onto_white() -> Fix {
    by_hand("Blend them onto a plain background", "White objects vanish on white; pick a colour that suits.")
        .with_code(
            "image = Image.open(path).convert(\"RGBA\")\n\
             image = Image.alpha_composite(Image.new(\"RGBA\", image.size, \"white\"), image).convert(\"RGB\")",
        )
}

pub fn choose_frame() -> Fix {
    by_hand(
        "Choose the frame, or save each as a picture",
        "The frames before the chosen one are decoded too.",
    )
    .with_code("image = Image.open(path)\nimage.seek(getattr(image, \"n_frames\", 1) // 2)")
}
