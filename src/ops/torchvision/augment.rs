//! AutoAugment, RandAugment, TrivialAugmentWide and AugMix: which operations each may draw.
//!
//! None of them changes the size, but each operation refuses some modes and dtypes.

use super::colour::{self, Adjustment};
use super::draw::Plan;
use super::image::Image;
use super::kernel::Kernel;
use super::options::{Fill, Interpolation, member_name};
use super::{Version, conversion};
use crate::ops::imaging::{Arguments, Invalid};
use crate::ops::pil::colour::{Enhancer, Lookup};
use crate::value::Evaluated;

#[derive(Clone, Copy, Debug)]
enum Op {
    /// A shear, translation or rotation.
    Warp,
    Brightness,
    Color,
    Contrast,
    Sharpness,
    Posterize,
    Solarize,
    AutoContrast,
    Equalize,
    Invert,
}

use Op::{AutoContrast, Brightness, Color, Contrast, Equalize, Invert, Posterize, Sharpness, Solarize, Warp};

/// Pairs of operations, each with its chance in tenths.
type Policy = [(Op, u8, Op, u8); 25];

#[rustfmt::skip]
const IMAGENET: Policy = [
    (Posterize, 4, Warp, 6), (Solarize, 6, AutoContrast, 6), (Equalize, 8, Equalize, 6),
    (Posterize, 6, Posterize, 6), (Equalize, 4, Solarize, 2), (Equalize, 4, Warp, 8),
    (Solarize, 6, Equalize, 6), (Posterize, 8, Equalize, 10), (Warp, 2, Solarize, 6),
    (Equalize, 6, Posterize, 4), (Warp, 8, Color, 4), (Warp, 4, Equalize, 6),
    (Equalize, 0, Equalize, 8), (Invert, 6, Equalize, 10), (Color, 6, Contrast, 10),
    (Warp, 8, Color, 10), (Color, 8, Solarize, 8), (Sharpness, 4, Invert, 6),
    (Warp, 6, Equalize, 10), (Color, 4, Equalize, 6), (Equalize, 4, Solarize, 2),
    (Solarize, 6, AutoContrast, 6), (Invert, 6, Equalize, 10), (Color, 6, Contrast, 10),
    (Equalize, 8, Equalize, 6),
];

#[rustfmt::skip]
const CIFAR10: Policy = [
    (Invert, 1, Contrast, 2), (Warp, 7, Warp, 3), (Sharpness, 8, Sharpness, 9),
    (Warp, 5, Warp, 7), (AutoContrast, 5, Equalize, 9), (Warp, 2, Posterize, 3),
    (Color, 4, Brightness, 6), (Sharpness, 3, Brightness, 7), (Equalize, 6, Equalize, 5),
    (Contrast, 6, Sharpness, 6), (Color, 7, Warp, 5), (Equalize, 3, AutoContrast, 4),
    (Warp, 4, Sharpness, 2), (Brightness, 9, Color, 2), (Solarize, 5, Invert, 0),
    (Equalize, 2, AutoContrast, 6), (Equalize, 2, Equalize, 6), (Color, 9, Equalize, 6),
    (AutoContrast, 8, Solarize, 2), (Brightness, 1, Color, 7), (Solarize, 4, AutoContrast, 9),
    (Warp, 9, Warp, 7), (AutoContrast, 9, Solarize, 8), (Equalize, 8, Invert, 1),
    (Warp, 7, AutoContrast, 9),
];

#[rustfmt::skip]
const SVHN: Policy = [
    (Warp, 9, Invert, 2), (Warp, 9, Invert, 7), (Equalize, 6, Solarize, 6),
    (Invert, 9, Equalize, 6), (Equalize, 6, Warp, 9), (Warp, 9, AutoContrast, 8),
    (Warp, 9, Invert, 4), (Warp, 9, Solarize, 2), (Invert, 9, AutoContrast, 8),
    (Equalize, 6, Warp, 9), (Warp, 9, Solarize, 3), (Warp, 8, Invert, 7),
    (Equalize, 9, Warp, 6), (Invert, 9, Equalize, 6), (Contrast, 3, Warp, 8),
    (Invert, 8, Warp, 0), (Warp, 7, Solarize, 4), (Invert, 6, Warp, 8),
    (Warp, 3, Warp, 9), (Warp, 1, Invert, 6), (Solarize, 7, Warp, 6),
    (Warp, 8, Invert, 8), (Warp, 7, Warp, 8), (Warp, 8, AutoContrast, 7),
    (Warp, 7, Invert, 1),
];

pub const POLICIES: [&str; 3] = ["imagenet", "cifar10", "svhn"];

const BASIC_OPS: [Op; 9] = [Warp, Warp, Warp, Warp, Warp, Posterize, Solarize, AutoContrast, Equalize];
const ENHANCING_OPS: [Op; 4] = [Brightness, Color, Contrast, Sharpness];

/// Turns operations into kernels.
struct Kernels {
    warp: Kernel,
    /// Solarize's threshold, as a share of white.
    threshold: f64,
}

impl Kernels {
    fn read(arguments: &Arguments, threshold: f64) -> Result<Self, Invalid> {
        let (interpolation, fill) =
            (arguments.get::<Interpolation>("interpolation")?, arguments.get::<Fill>("fill")?);
        Ok(Kernels { warp: Kernel::Warp(None, interpolation, fill), threshold })
    }

    fn of(&self, op: Op) -> Kernel {
        Kernel::Adjust(match op {
            Warp => return self.warp.clone(),
            Solarize => return Kernel::SolarizeShare(self.threshold),
            Brightness => Adjustment::Enhance(Enhancer::Brightness),
            Color => Adjustment::Enhance(Enhancer::Colour),
            Contrast => Adjustment::Enhance(Enhancer::Contrast),
            Sharpness => Adjustment::Enhance(Enhancer::Sharpness),
            Posterize => Adjustment::Lookup(Lookup::Posterize),
            AutoContrast => Adjustment::Lookup(Lookup::Autocontrast),
            Equalize => Adjustment::Lookup(Lookup::Equalize),
            Invert => Adjustment::Lookup(Lookup::Invert),
        })
    }

    /// One of `ops` or, if `with_identity`, nothing; all equally likely.
    fn one_of(&self, ops: &[Op], with_identity: bool) -> Vec<Plan> {
        let choices = ops.iter().map(|&op| vec![self.of(op)]).chain(with_identity.then(Vec::new));
        let chance = 1.0 / (ops.len() + usize::from(with_identity)) as f64;
        choices.map(|kernels| Plan { chance, kernels }).collect()
    }
}

pub fn auto_augment(arguments: &Arguments) -> Result<Vec<Plan>, Invalid> {
    let name = member_name(arguments.value("policy"));
    let index = POLICIES.iter().position(|policy| Some(*policy) == name.as_deref());
    let policy =
        [IMAGENET, CIFAR10, SVHN][index.ok_or(Invalid::expected("policy", "imagenet, cifar10 or svhn"))?];
    let kernels = Kernels::read(arguments, 0.5)?;
    let branches = |op: Op, tenths: u8| {
        let chance = f64::from(tenths) / 10.0;
        [(chance, Some(kernels.of(op))), (1.0 - chance, None)]
    };
    let mut plans = Vec::new();
    for (first, first_tenths, second, second_tenths) in policy {
        for (first_chance, first) in branches(first, first_tenths) {
            for (second_chance, second) in branches(second, second_tenths) {
                let chance = first_chance * second_chance / policy.len() as f64;
                plans.push(Plan { chance, kernels: first.clone().into_iter().chain(second).collect() });
            }
        }
    }
    Ok(plans)
}

/// The choices of one round.
pub fn rand_augment(arguments: &Arguments) -> Result<Vec<Plan>, Invalid> {
    let (magnitude, bins) = (arguments.get::<i64>("magnitude")?, bins(arguments)?);
    if !(0..bins).contains(&magnitude) {
        return Err(Invalid::expected("magnitude", "a whole number below num_magnitude_bins"));
    }
    let kernels = Kernels::read(arguments, 1.0 - magnitude as f64 / (bins - 1) as f64)?;
    Ok(kernels.one_of(&[&BASIC_OPS[..], &ENHANCING_OPS].concat(), true))
}

pub fn trivial_augment(arguments: &Arguments) -> Result<Vec<Plan>, Invalid> {
    // Only the last magnitude gives a threshold of zero, which even a float tensor allows.
    let last = 1.0 / bins(arguments)? as f64;
    let mut plans = Vec::new();
    for (share, threshold) in [(1.0 - last, 0.5), (last, 0.0)] {
        let choices =
            Kernels::read(arguments, threshold)?.one_of(&[&BASIC_OPS[..], &ENHANCING_OPS].concat(), true);
        plans.extend(choices.into_iter().map(|plan| Plan { chance: plan.chance * share, ..plan }));
    }
    Ok(plans)
}

/// The choices of one link of a chain.
pub fn aug_mix(arguments: &Arguments) -> Result<Vec<Plan>, Invalid> {
    let severity: i64 = arguments.get("severity")?;
    let message = format!("The severity must be between [1, 10]. Got {severity} instead.");
    Invalid::unless((1..=10).contains(&severity), "severity", message)?;
    let enhancing: &[Op] = if arguments.get("all_ops")? { &ENHANCING_OPS } else { &[] };
    Ok(Kernels::read(arguments, 0.5)?.one_of(&[&BASIC_OPS, enhancing].concat(), false))
}

fn bins(arguments: &Arguments) -> Result<i64, Invalid> {
    let bins = arguments.get("num_magnitude_bins")?;
    if bins > 1 { Ok(bins) } else { Err(Invalid::expected("num_magnitude_bins", "at least 2")) }
}

/// v1 takes white to be 255 whatever the dtype.
pub fn solarize(image: Image, version: Version, share: f64) -> Evaluated {
    let white = match (version, image) {
        (Version::V2, Image::Tensor(tensor)) => conversion::max_value(tensor.dtype),
        _ => 255.0,
    };
    colour::adjust(image, version, Adjustment::Lookup(Lookup::Solarize { threshold: white * share }))
}
