//! Which part of a picture the transforms keep, and how much they smooth it.

use crate::ops::torchvision::Transform;
use crate::pixels::BANDS;
use crate::value::Value;
use serde_json::Value as Json;

pub struct Framing {
    /// Equally likely.
    pub views: Vec<View>,
    pub pixels: f64,
    pub channels: u64,
    pub gray: bool,
}

#[derive(Clone, Copy)]
pub struct View {
    /// Across and down the stored picture.
    pub axes: [Axis; 2],
    /// The side of the square, in stored pixels, whose averaging would smooth as much.
    pub smoothing: f32,
    /// The colour of any padding.
    pub fill: [f32; 3],
}

/// Lengths are shares of the stored picture's side.
#[derive(Clone, Copy)]
pub struct Axis {
    /// What the frame spans.
    span: f32,
    /// The range over which random crops move the frame.
    slack: f32,
    /// What is left of the picture. Outside it, the frame holds padding.
    content: f32,
}

/// Positions at which a random crop is taken.
const PLACES: usize = 4;

impl Axis {
    /// How much each band's mean counts in the frame's. They add up to the share that is not padding.
    pub fn band_weights(&self, ends: [f32; BANDS]) -> [f32; BANDS] {
        let places = if self.slack > 0.0 { PLACES } else { 1 };
        let mut weights = [0.0; BANDS];
        for place in 0..places {
            let shift = self.slack * (place as f32 + 0.5) / places as f32;
            // Each edge of the frame, as the central stretch that it bounds; negative past the centre.
            for edge in [self.span + shift, self.span - shift] {
                let scale = edge.signum() / (2.0 * self.span * places as f32);
                for (weight, part) in
                    weights.iter_mut().zip(central_weights(edge.abs().min(self.content), ends))
                {
                    *weight += scale * part;
                }
            }
        }
        weights
    }

    /// From one length in pixels to another.
    fn reframe(&mut self, before: f32, after: f32, at_random: bool) {
        if after > before {
            self.content = self.content.min(self.span + self.slack);
        } else if at_random && after < before {
            // There is one more whole-pixel position than there are spare pixels.
            self.slack += self.span * (before - after + 1.0) / before;
        }
        self.span *= after / before;
    }
}

/// The weights of the bands' means in the integral over a central stretch of an axis.
fn central_weights(stretch: f32, ends: [f32; BANDS]) -> [f32; BANDS] {
    let start = |band: usize| band.checked_sub(1).map_or(0.0, |inner| ends[inner]);
    let mut weights = std::array::from_fn(|band| (stretch.min(ends[band]) - start(band)).max(0.0));
    // A band that is cut is taken to slope as its neighbours suggest, as from a subject to its backdrop.
    let cut = (1..BANDS - 1).find(|band| start(*band) < stretch && stretch < ends[*band]);
    if let Some(band) = cut.filter(|band| [band - 1, band + 1].iter().all(|next| start(*next) < ends[*next]))
    {
        let centre = |band: usize| (start(band) + ends[band]) / 2.0;
        let lean =
            (stretch - start(band)) * (ends[band] - stretch) / 2.0 / (centre(band + 1) - centre(band - 1));
        weights[band - 1] += lean;
        weights[band + 1] -= lean;
    }
    weights
}

/// The transforms up to Normalize.
pub struct Steps<'a>(Vec<Step<'a>>);

struct Step<'a> {
    name: &'a str,
    arguments: &'a Json,
    transform: &'a Transform,
}

pub const REFRAMING: [&str; 5] = ["Resize", "CenterCrop", "RandomCrop", "RandomResizedCrop", "Pad"];
const OTHERS_COUNTED: [&str; 13] = [
    "Grayscale",
    "RGB",
    "convert",
    "RandomHorizontalFlip",
    "RandomVerticalFlip",
    "ToTensor",
    "PILToTensor",
    "ToImage",
    "ToPILImage",
    "ToPureTensor",
    "ToDtype",
    "ConvertImageDtype",
    "Identity",
];

pub fn is_counted(name: &str) -> bool {
    REFRAMING.contains(&name) || OTHERS_COUNTED.contains(&name)
}

impl<'a> Steps<'a> {
    /// `written` holds the same transforms as the Pipeline gives them.
    pub fn new(transforms: &'a [Transform], written: &'a [Json]) -> Self {
        let step = |(transform, arguments): (&'a Transform, _)| Step {
            name: transform.name(),
            arguments,
            transform,
        };
        Steps(transforms.iter().zip(written).map(step).take_while(|step| step.name != "Normalize").collect())
    }

    pub fn reframes(&self) -> bool {
        self.0.iter().any(|step| REFRAMING.contains(&step.name))
    }

    pub fn ignored(&self) -> Vec<&str> {
        let names = self.0.iter().map(|step| step.name);
        names.filter(|name| !is_counted(name)).collect()
    }

    /// `None` when the picture does not get through.
    pub fn frame(&self, mut value: Value, stored: (u32, u32)) -> Option<Framing> {
        let whole = Axis { span: 1.0, slack: 0.0, content: 1.0 };
        let mut views = vec![View { axes: [whole; 2], smoothing: 1.0, fill: [0.0; 3] }];
        let (loaded, mut channels) = dimensions(&value)?;
        let (mut size, mut gray) = (loaded, channels < 3);
        for step in &self.0 {
            value = step.transform.apply(&value).values().next()?.clone();
            let before = size;
            (size, channels) = dimensions(&value)?;
            gray |= channels < 3 || step.name == "Grayscale";
            views = views.into_iter().flat_map(|view| step.apply(view, before, size, loaded)).collect();
        }
        // The loader applied an EXIF orientation that turns the picture on its side.
        if loaded != [stored.0 as f32, stored.1 as f32] {
            views.iter_mut().for_each(|view| view.axes.reverse());
        }
        Some(Framing { views, pixels: f64::from(size[0]) * f64::from(size[1]), channels, gray })
    }
}

/// Width and height.
type Size = [f32; 2];

impl Step<'_> {
    fn apply(&self, mut view: View, before: Size, after: Size, loaded: Size) -> Vec<View> {
        match self.name {
            "Resize" if before != after => self.resample(&mut view, after, loaded),
            "CenterCrop" => view.reframe(before, after, false),
            "Pad" => self.pad(&mut view, before, after),
            "RandomCrop" => {
                let padding = self.padding();
                let padded = [0, 1].map(|axis| before[axis] + padding[axis]);
                self.pad(&mut view, before, padded);
                view.reframe(padded, after, true);
            }
            "RandomResizedCrop" => {
                let cropped = |crop| {
                    let mut view = view;
                    view.reframe(before, crop, true);
                    self.resample(&mut view, after, loaded);
                    view
                };
                return self.typical_crops(before).into_iter().map(cropped).collect();
            }
            _ => {}
        }
        vec![view]
    }

    fn resample(&self, view: &mut View, after: Size, loaded: Size) {
        let [across, down] = [0, 1].map(|axis| view.axes[axis].span * loaded[axis] / after[axis]);
        let antialiased = self.arguments["antialias"] != false;
        let reduction = if antialiased { (across * down).sqrt().max(1.0) } else { 1.0 };
        let filter = self.arguments["interpolation"].to_string().to_lowercase();
        let is = |name: &str, code: &str| filter.contains(name) || filter == code;
        // The side of the square with the same spread as the filter's kernel.
        let side = if is("nearest", "0") {
            1.0
        } else if is("bicubic", "3") || is("lanczos", "1") || is("box", "4") {
            reduction * 1.1
        } else {
            reduction * 1.45
        };
        view.smoothing = view.smoothing.max(side);
    }

    /// Padding that repeats the picture leaves its statistics about as they were.
    fn pad(&self, view: &mut View, before: Size, after: Size) {
        if self.arguments["padding_mode"].as_str().is_none_or(|mode| mode == "constant") {
            view.reframe(before, after, false);
            let fill = self.numbers("fill", &[0.0]);
            view.fill = std::array::from_fn(|channel| fill[channel % fill.len()]);
        }
    }

    /// What is added to the width and to the height.
    fn padding(&self) -> Size {
        let sides = self.numbers("padding", &[0.0]);
        [0, 1].map(|axis| sides[axis % sides.len()] + sides[(axis + 2) % sides.len()])
    }

    /// Crops from across RandomResizedCrop's ranges. As it does, drops those that do not fit.
    fn typical_crops(&self, size: Size) -> Vec<Size> {
        const DRAWS: usize = 8;
        let range = |name, default: [f32; 2]| self.numbers(name, &default).try_into().unwrap_or(default);
        let (scales, ratios) = (range("scale", [0.08, 1.0]), range("ratio", [0.75, 4.0 / 3.0]));
        let between =
            |[low, high]: [f32; 2], draw: usize| low + (high - low) * (draw as f32 + 0.5) / DRAWS as f32;
        let crops = (0..DRAWS).map(|draw| {
            let area = size[0] * size[1] * between(scales, draw);
            let ratio = between(ratios.map(f32::ln), (draw * 3 + 2) % DRAWS).exp();
            [(area * ratio).sqrt(), (area / ratio).sqrt()]
        });
        let mut crops: Vec<Size> = crops.filter(|crop| crop[0] <= size[0] && crop[1] <= size[1]).collect();
        if crops.is_empty() {
            crops.push([size[0].min(size[1] * ratios[1]), size[1].min(size[0] / ratios[0])]);
        }
        crops
    }

    /// An argument that is a number or a list of them. Never empty.
    fn numbers(&self, name: &str, default: &[f32]) -> Vec<f32> {
        let argument = &self.arguments[name];
        let items = argument.as_array().map_or(std::slice::from_ref(argument), Vec::as_slice);
        let numbers: Vec<f32> = items.iter().filter_map(|item| Some(item.as_f64()? as f32)).collect();
        if numbers.is_empty() { default.to_vec() } else { numbers }
    }
}

impl View {
    fn reframe(&mut self, before: Size, after: Size, at_random: bool) {
        for (index, axis) in self.axes.iter_mut().enumerate() {
            axis.reframe(before[index], after[index], at_random);
        }
    }
}

/// The size and channels of a picture that has any pixels.
pub fn dimensions(value: &Value) -> Option<(Size, u64)> {
    let (width, height, channels) = match value {
        Value::Pil(image) => (image.width.into(), image.height.into(), image.mode.bands().into()),
        Value::Array(array) => match (array.is_tensor(), array.shape.as_slice()) {
            (_, &[height, width]) => (width, height, 1),
            (true, &[channels, height, width]) | (false, &[height, width, channels]) => {
                (width, height, channels)
            }
            _ => return None,
        },
        _ => return None,
    };
    (width > 0 && height > 0).then_some(([width as f32, height as f32], channels))
}
