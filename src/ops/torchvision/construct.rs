//! The constructors of the transform classes, with the errors that they raise.

use super::catalogue::Class;
use super::colour::Adjustment;
use super::conversion::Cast;
use super::draw::{Draw, Plan};
use super::geometry::Target;
use super::kernel::Kernel;
use super::options::{self, Fill, Size, entry_for};
use super::step::Step;
use super::writing::literal;
use super::{Version, augment};
use crate::ops::imaging::{Affine, Amounts, Arguments, FromValue, Invalid, Turn, spread};
use crate::ops::pil::colour::{Enhancer, Lookup};
use crate::value::{DType, Value};

/// More rounds than anyone uses; the limit keeps a typing slip from running for ever.
const MOST_ROUNDS: i64 = 64;

pub fn step(class: &Class, version: Version, arguments: &Arguments) -> Result<Step, Invalid> {
    // RandomPhotometricDistort tosses its coin for each distortion.
    let has_coin = class.name != "RandomPhotometricDistort" && arguments.has("p");
    let chance = if has_coin { chance(arguments, version)? } else { 1.0 };
    let draw = match fixed_kernel(class.name, version, arguments)? {
        Some(kernel) => Draw::Among(Plan::certain(vec![kernel])),
        None => draw(class.name, version, arguments)?,
    };
    Ok(Step { class: class.name, version, chance, draw })
}

pub fn chance(arguments: &Arguments, version: Version) -> Result<f64, Invalid> {
    let chance = arguments.get("p")?;
    let message = "`p` should be a floating point value in the interval [0.0, 1.0].";
    Invalid::unless(version == Version::V1 || (0.0..=1.0).contains(&chance), "p", message)?;
    Ok(chance)
}

/// The kernel of a class that draws nothing, but perhaps whether to apply it.
fn fixed_kernel(class: &str, version: Version, arguments: &Arguments) -> Result<Option<Kernel>, Invalid> {
    let lookup = |lookup| Kernel::Adjust(Adjustment::Lookup(lookup));
    Ok(Some(match class {
        "Resize" => Kernel::Resize(resize_target(arguments, version)?, arguments.get("interpolation")?),
        "CenterCrop" => Kernel::CenterCrop(Size::read(arguments, "size")?),
        "FiveCrop" => Kernel::FiveCrop(Size::read(arguments, "size")?),
        "TenCrop" => ten_crop(arguments)?,
        "Pad" => pad(arguments, version)?,
        "RandomHorizontalFlip" => Kernel::Flip(Turn::LeftRight),
        "RandomVerticalFlip" => Kernel::Flip(Turn::TopBottom),
        "Grayscale" => Kernel::Grayscale(arguments.get("num_output_channels")?),
        "RGB" => Kernel::Rgb,
        "GaussianBlur" => Kernel::Blur(blur_size(arguments)?),
        "GaussianNoise" => Kernel::Noise,
        "JPEG" => Kernel::Jpeg,
        "RandomInvert" => lookup(Lookup::Invert),
        "RandomEqualize" => lookup(Lookup::Equalize),
        "RandomAutocontrast" => lookup(Lookup::Autocontrast),
        "RandomPosterize" => lookup(posterize(arguments)?),
        "RandomSolarize" => lookup(Lookup::Solarize { threshold: arguments.get("threshold")? }),
        "RandomAdjustSharpness" => enhance(arguments, "sharpness_factor", Enhancer::Sharpness)?,
        "ToTensor" => Kernel::ToTensor,
        "PILToTensor" => Kernel::PilToTensor,
        "ToImage" => Kernel::ToImage,
        "ToPILImage" => Kernel::ToPil(arguments.get("mode")?),
        "ToPureTensor" => Kernel::ToPureTensor,
        "ConvertImageDtype" => Kernel::Cast(Cast::all(arguments.get("dtype")?, true)),
        "ToDtype" => Kernel::Cast(to_dtype(arguments)?),
        "Normalize" => {
            if let (Version::V2, Some(field)) =
                (version, ["mean", "std"].into_iter().find(|field| is_number(arguments, field)))
            {
                let message = format!("'{}' object is not iterable", arguments.value(field).type_name());
                return Err(Invalid::raises(field, "TypeError", message));
            }
            normalize(arguments)?
        }
        _ => return Ok(None),
    }))
}

fn is_number(arguments: &Arguments, field: &str) -> bool {
    matches!(arguments.value(field), Value::Int(_) | Value::Float(_))
}

fn draw(class: &str, version: Version, arguments: &Arguments) -> Result<Draw, Invalid> {
    let (interpolation, fill) = (|| arguments.get("interpolation"), || arguments.get::<Fill>("fill"));
    let drawn = |kernel| Plan::certain(vec![kernel, Kernel::Drawn]);
    Ok(match class {
        "RandomCrop" => Draw::Crop {
            size: Size::read(arguments, "size")?,
            padding: match (arguments.value("padding"), version) {
                (Value::None, _) | (Value::Int(0), Version::V2) => None,
                _ => Some(options::padding(arguments, version)?),
            },
            pad_if_needed: arguments.get("pad_if_needed")?,
            border: options::padding_mode(arguments)?,
            fill: fill()?,
        },
        "RandomResizedCrop" => {
            options::range(arguments, "ratio")?;
            let (size, scale) = (Size::read(arguments, "size")?, options::range(arguments, "scale")?);
            Draw::ResizedCrop { size, scale, interpolation: interpolation()? }
        }
        "RandomRotation" => Draw::Rotation {
            degrees: options::angles(arguments, "degrees", &[2])?,
            expand: arguments.get("expand")?,
            centre: arguments.get("center")?,
            interpolation: interpolation()?,
            fill: fill()?,
        },
        "RandomAffine" => {
            Draw::Measured(drawn(Kernel::Warp(Some(affine(arguments)?), interpolation()?, fill()?)))
        }
        "RandomPerspective" => {
            let is_share = (0.0..=1.0).contains(&arguments.get::<f64>("distortion_scale")?);
            Invalid::unless(
                is_share || version == Version::V1,
                "distortion_scale",
                "Argument distortion_scale value should be between 0 and 1",
            )?;
            Draw::Measured(drawn(Kernel::Warp(None, interpolation()?, fill()?)))
        }
        "ElasticTransform" => Draw::Elastic {
            sigmas: arguments.get("sigma")?,
            kernel: Kernel::Elastic(interpolation()?, fill()?),
        },
        "ColorJitter" => Draw::Jitter(colour_jitter(arguments, version)?),
        "RandomPhotometricDistort" => Draw::Counted(photometric(arguments.get("p")?)),
        "RandomChannelPermutation" => Draw::Counted(Plan::certain(vec![Kernel::PermuteChannels])),
        "RandomGrayscale" => Draw::Grayscale,
        "RandomErasing" => erasing(arguments)?,
        "AutoAugment" => Draw::Augment { plans: augment::auto_augment(arguments)?, rounds: 1 },
        "TrivialAugmentWide" => Draw::Augment { plans: augment::trivial_augment(arguments)?, rounds: 1 },
        "RandAugment" => {
            Draw::Augment { plans: augment::rand_augment(arguments)?, rounds: rounds(arguments, "num_ops")? }
        }
        "AugMix" => {
            let is_fixed = arguments.get::<i64>("chain_depth")? > 0;
            let depths = if is_fixed { vec![rounds(arguments, "chain_depth")?] } else { vec![1, 2, 3] };
            Draw::AugMix {
                plans: augment::aug_mix(arguments)?,
                chains: rounds(arguments, "mixture_width")?,
                depths,
            }
        }
        "RandomZoomOut" => {
            let sides: [f64; 2] = arguments.get("side_range")?;
            let message = format!("Invalid side range provided {}.", literal(arguments.value("side_range")));
            Invalid::unless(1.0 <= sides[0] && sides[0] <= sides[1], "side_range", message)?;
            Draw::ZoomOut { sides, fill: fill()? }
        }
        "ScaleJitter" => Draw::ScaleJitter {
            target: arguments.get("target_size")?,
            scales: options::range(arguments, "scale_range")?,
            interpolation: interpolation()?,
        },
        "RandomShortestSize" => Draw::ShortestSize {
            sides: non_empty(arguments, "min_size")?,
            max_size: arguments.get("max_size")?,
            interpolation: interpolation()?,
        },
        "RandomResize" => {
            let (low, high): (i64, i64) = (arguments.get("min_size")?, arguments.get("max_size")?);
            if low < 1 || high <= low {
                return Err(Invalid::expected("max_size", "more than min_size, which is at least 1"));
            }
            let interpolation = interpolation()?;
            let resize = |side: f64| {
                Kernel::Resize(Target::ShortSide { side: side as i64, max_size: None }, interpolation)
            };
            let sides = spread([low as f64, high as f64], &[]).into_iter();
            Draw::Among(sides.map(|(chance, side)| Plan { chance, kernels: vec![resize(side)] }).collect())
        }
        _ => Draw::Among(Plan::certain(Vec::new())),
    })
}

fn rounds(arguments: &Arguments, field: &'static str) -> Result<i64, Invalid> {
    let rounds = Some(arguments.get(field)?).filter(|rounds| (0..=MOST_ROUNDS).contains(rounds));
    rounds.ok_or_else(|| Invalid::expected(field, &format!("a whole number from 0 to {MOST_ROUNDS}")))
}

fn non_empty<T>(arguments: &Arguments, field: &'static str) -> Result<Vec<T>, Invalid>
where
    Vec<T>: FromValue,
{
    let items: Vec<T> = arguments.get(field)?;
    if items.is_empty() { Err(Invalid::expected(field, "at least one number")) } else { Ok(items) }
}

pub fn resize_target(arguments: &Arguments, version: Version) -> Result<Target, Invalid> {
    let (size, max_size) = (arguments.value("size"), arguments.get::<Option<i64>>("max_size")?);
    options::check_whole(arguments, "size")?;
    let sides = Vec::<i64>::from_value(size);
    match (sides.as_deref(), version, size) {
        (Some([side]), Version::V2, Value::Array(_)) => Err(wrong_size(&side.to_string())),
        (_, Version::V2, Value::Array(_)) if !arguments.has("img") => {
            Err(Invalid::expected("size", "a number, a list or a tuple"))
        }
        (_, Version::V1, Value::Float(_) | Value::None | Value::Array(_)) => {
            let message = format!("Size should be int or sequence. Got <class '{}'>", size.class_name());
            Err(Invalid::raises("size", "TypeError", message))
        }
        (Some(&[side]), ..) if side > 0 => Ok(Target::ShortSide { side, max_size }),
        (Some(&[height, width]), ..) if height > 0 && width > 0 => {
            Ok(Target::Exact { height, width, has_max_size: max_size.is_some() })
        }
        (Some([] | [_, _, _, ..]), Version::V1, _) => {
            Err(Invalid::raises("size", "ValueError", "If size is a sequence, it should have 1 or 2 values"))
        }
        (_, Version::V2, Value::None) => max_size.map(Target::LongSide).ok_or_else(|| {
            Invalid::raises(
                "max_size",
                "ValueError",
                "max_size must be an integer when size is None, but got None instead.",
            )
        }),
        (Some([] | [_, _, _, ..]), Version::V2, _) | (_, Version::V2, Value::Float(_)) => {
            Err(wrong_size(&literal(size)))
        }
        _ => Err(Invalid::expected("size", "a positive whole number, or a height and a width")),
    }
}

fn wrong_size(shown: &str) -> Invalid {
    let message = format!(
        "size can be an integer, a sequence of one or two integers, or None, but got {shown} instead."
    );
    Invalid::raises("size", "ValueError", message)
}

pub fn ten_crop(arguments: &Arguments) -> Result<Kernel, Invalid> {
    let flip = if arguments.get("vertical_flip")? { Turn::TopBottom } else { Turn::LeftRight };
    Ok(Kernel::TenCrop(Size::read(arguments, "size")?, flip))
}

pub fn pad(arguments: &Arguments, version: Version) -> Result<Kernel, Invalid> {
    Ok(Kernel::Pad(
        options::padding(arguments, version)?,
        options::padding_mode(arguments)?,
        arguments.get("fill")?,
    ))
}

pub fn normalize(arguments: &Arguments) -> Result<Kernel, Invalid> {
    let (Amounts(mean), Amounts(std)) = (arguments.get("mean")?, arguments.get("std")?);
    Ok(Kernel::Normalize { mean, std, inplace: arguments.get("inplace")? })
}

pub fn posterize(arguments: &Arguments) -> Result<Lookup, Invalid> {
    match arguments.get::<i64>("bits")? {
        0..=8 => Ok(Lookup::Posterize),
        _ => Err(Invalid::expected("bits", "a whole number from 0 to 8")),
    }
}

pub fn enhance(arguments: &Arguments, field: &'static str, enhancer: Enhancer) -> Result<Kernel, Invalid> {
    if f64::from_value(arguments.value(field)).is_some_and(|factor| factor < 0.0) {
        return Err(Invalid::expected(field, "a number that is not negative"));
    }
    Ok(Kernel::Adjust(Adjustment::Enhance(enhancer)))
}

/// The width and height of a blur's kernel.
pub fn blur_size(arguments: &Arguments) -> Result<[i64; 2], Invalid> {
    let sides = match *arguments.get::<Vec<i64>>("kernel_size")? {
        [side] => [side, side],
        [width, height] => [width, height],
        _ => {
            return Err(Invalid::raises(
                "kernel_size",
                "ValueError",
                "Kernel size should be a tuple/list of two integers",
            ));
        }
    };
    let is_valid = sides.iter().all(|side| *side > 0 && side % 2 == 1);
    Invalid::unless(is_valid, "kernel_size", "Kernel size value should be an odd and positive number.")?;
    let sigmas = arguments.get::<Option<Vec<f64>>>("sigma")?.unwrap_or_default();
    if sigmas.iter().any(|&sigma| sigma <= 0.0) {
        return Err(Invalid::expected("sigma", "positive numbers"));
    }
    Ok(sides)
}

fn to_dtype(arguments: &Arguments) -> Result<Cast, Invalid> {
    let (dtypes, scale) = (arguments.value("dtype"), arguments.get("scale")?);
    if !matches!(dtypes, Value::Dict(_)) {
        return Ok(Cast { masks: None, ..Cast::all(arguments.get("dtype")?, scale) });
    }
    let dtype_of = |class| entry_for(dtypes, class).and_then(DType::from_value);
    Ok(Cast {
        tensors: dtype_of("Tensor"),
        images: dtype_of("Image"),
        masks: dtype_of("Mask"),
        scale,
        refuses_masks: entry_for(dtypes, "Mask").is_none(),
    })
}

/// One of RandomAffine's draws, with neither shift nor shear.
fn affine(arguments: &Arguments) -> Result<Affine, Invalid> {
    let [low, high] = options::angles(arguments, "degrees", &[2])?;
    let pair = |field: &'static str| match arguments.value(field) {
        Value::Int(_) | Value::Float(_) => {
            Err(Invalid::raises(field, "TypeError", format!("{field} should be a sequence of length 2.")))
        }
        _ => arguments.get::<Option<[f64; 2]>>(field),
    };
    let is_share = pair("translate")?.unwrap_or_default().iter().all(|share| (0.0..=1.0).contains(share));
    Invalid::unless(is_share, "translate", "translation values should be between 0 and 1")?;
    let scales = pair("scale")?.unwrap_or([1.0; 2]);
    Invalid::unless(scales.iter().all(|&scale| scale > 0.0), "scale", "scale values should be positive")?;
    if arguments.has("shear") {
        options::angles(arguments, "shear", &[2, 4])?;
    }
    Ok(Affine { degrees: -(low + (high - low) * 0.75), scale: (scales[0] + scales[1]) / 2.0 })
}

fn erasing(arguments: &Arguments) -> Result<Draw, Invalid> {
    let scale = options::range(arguments, "scale")?;
    options::range(arguments, "ratio")?;
    Invalid::unless(scale[0] >= 0.0 && scale[1] <= 1.0, "scale", "Scale should be between 0 and 1")?;
    if let Value::Str(text) = arguments.value("value") {
        Invalid::unless(text == "random", "value", "If value is str, it should be 'random'")?;
        return Ok(Draw::Erase { values: None });
    }
    Ok(Draw::Erase { values: Some(non_empty::<f64>(arguments, "value")?.len() as i64) })
}

const JITTERS: [(&str, Adjustment); 4] = [
    ("brightness", Adjustment::Enhance(Enhancer::Brightness)),
    ("contrast", Adjustment::Enhance(Enhancer::Contrast)),
    ("saturation", Adjustment::Enhance(Enhancer::Colour)),
    ("hue", Adjustment::Hue),
];

/// The adjustments come in any order, and the first that refuses the image raises.
fn colour_jitter(arguments: &Arguments, version: Version) -> Result<Vec<Plan>, Invalid> {
    let mut orders: Vec<Vec<Kernel>> = vec![Vec::new()];
    for (field, adjustment) in JITTERS {
        if jitter_range(arguments, version, field)?.is_some() {
            let insertions = |order: &Vec<Kernel>| {
                let at = |place| [&order[..place], &[Kernel::Adjust(adjustment)], &order[place..]].concat();
                (0..=order.len()).map(at).collect::<Vec<_>>()
            };
            orders = orders.iter().flat_map(insertions).collect();
        }
    }
    let chance = 1.0 / orders.len() as f64;
    Ok(orders.into_iter().map(|kernels| Plan { chance, kernels }).collect())
}

/// One of ColorJitter's ranges, unless it holds nothing but "no change".
pub fn jitter_range(
    arguments: &Arguments,
    version: Version,
    field: &'static str,
) -> Result<Option<[f64; 2]>, Invalid> {
    let is_hue = field == "hue";
    let (centre, bounds, shown) =
        if is_hue { (0.0, -0.5..=0.5, "(-0.5, 0.5)") } else { (1.0, 0.0..=f64::MAX, "(0, inf)") };
    let [low, high] = match arguments.get::<Option<Vec<f64>>>(field)?.as_deref() {
        None => return Ok(None),
        Some(&[amount]) => {
            Invalid::unless(
                amount >= 0.0,
                field,
                format!("If {field} is a single number, it must be non negative."),
            )?;
            [if is_hue { -amount } else { (centre - amount).max(0.0) }, centre + amount]
        }
        Some(&[low, high]) => [low, high],
        Some(_) => return Err(Invalid::expected(field, "one number or two")),
    };
    let increasing = if version == Version::V2 { " and increasing" } else { "" };
    let message =
        format!("{field} values should be between {shown}{increasing}, but got [{low:?}, {high:?}].");
    Invalid::unless(low <= high && bounds.contains(&low) && bounds.contains(&high), field, message)?;
    Ok((low != centre || high != centre).then_some([low, high]))
}

fn photometric(chance: f64) -> Vec<Plan> {
    let distortions =
        JITTERS.map(|jitter| Kernel::Adjust(jitter.1)).into_iter().chain([Kernel::PermuteChannels]);
    distortions.fold(Plan::certain(Vec::new()), |plans, kernel| {
        let both = |plan: Plan| {
            let with = [plan.kernels.as_slice(), std::slice::from_ref(&kernel)].concat();
            [
                Plan { chance: plan.chance * chance, kernels: with },
                Plan { chance: plan.chance * (1.0 - chance), ..plan },
            ]
        };
        plans.into_iter().flat_map(both).collect()
    })
}
