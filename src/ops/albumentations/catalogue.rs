//! Every transform that we model. A parameter has its default here only where that decides an outcome.

use super::moves::{Plan, Scene};
use super::pixels::Channels::{Any, AtMostThree, GrayOrRgb, Rgb, Several};
use super::pixels::Wide::{Kept, Narrowed, ThroughHsv, Unsure};
use super::pixels::{self, Channels, Effect, Wide};
use super::{crops, history, spatial};
use crate::ops::imaging::Arguments;
use crate::value::{Array, Evaluated};

pub type Planner = fn(&Arguments, &Scene) -> Evaluated<Vec<Plan>>;

#[derive(Clone, Copy)]
pub enum Behaviour {
    /// Changes images, and leaves masks, boxes and points alone.
    Pixels(Effect),
    Spatial(Planner),
    ToTensor,
}

#[derive(Clone, Copy)]
pub struct Class {
    pub name: &'static str,
    pub signature: &'static str,
    pub behaviour: Behaviour,
}

impl Class {
    pub fn find(name: &str) -> Option<Class> {
        Self::all().find(|class| class.name == name)
    }

    /// Those of today, and then those that were removed, which behave as their successors do.
    pub fn all() -> impl Iterator<Item = Class> {
        let removed = history::REMOVED.iter().filter_map(|old| {
            let successor = CLASSES.iter().find(|class| class.name == old.successor)?;
            Some(Class { name: old.name, signature: old.signature, ..*successor })
        });
        CLASSES.iter().copied().chain(removed)
    }
}

const fn recolours(
    name: &'static str,
    channels: Channels,
    float64: Wide,
    uint16: Wide,
    signature: &'static str,
) -> Class {
    Class { name, signature, behaviour: Behaviour::Pixels(Effect::Recolour { channels, float64, uint16 }) }
}

const fn converts(
    name: &'static str,
    function: fn(&Array, &Arguments) -> Evaluated<Array>,
    signature: &'static str,
) -> Class {
    Class { name, signature, behaviour: Behaviour::Pixels(Effect::Convert(function)) }
}

const fn moves(name: &'static str, planner: Planner, signature: &'static str) -> Class {
    Class { name, signature, behaviour: Behaviour::Spatial(planner) }
}

#[rustfmt::skip]
static CLASSES: &[Class] = &[
    recolours("AdditiveNoise", Any, Kept, Kept, "noise_type, spatial_mode, noise_params, approximation, p=0.5"),
    recolours("AdvancedBlur", Any, Kept, Kept, "blur_limit, sigma_x_limit, sigma_y_limit, rotate_limit, beta_limit, noise_limit, p=0.5"),
    recolours("AutoContrast", Any, Unsure, Narrowed, "cutoff, ignore, method, p=0.5"),
    recolours("Blur", Any, Kept, Kept, "blur_limit, p=0.5"),
    recolours("CLAHE", GrayOrRgb, ThroughHsv, Unsure, "clip_limit, tile_grid_size, p=0.5"),
    recolours("ChannelDropout", Several, Kept, Kept, "channel_drop_range, fill, p=0.5"),
    recolours("ChannelShuffle", Any, Kept, Kept, "p=0.5"),
    recolours("ChromaticAberration", Rgb, Narrowed, Narrowed, "primary_distortion_limit, secondary_distortion_limit, mode, interpolation, p=0.5"),
    recolours("ColorJitter", GrayOrRgb, ThroughHsv, ThroughHsv, "brightness, contrast, saturation, hue, p=0.5"),
    recolours("Defocus", Any, Kept, Kept, "radius, alias_blur, p=0.5"),
    recolours("Downscale", Any, Narrowed, Narrowed, "scale_range, interpolation_pair, p=0.5"),
    recolours("Emboss", Any, Kept, Kept, "alpha, strength, p=0.5"),
    recolours("Equalize", GrayOrRgb, Unsure, Unsure, "mode, by_channels, mask, mask_params, p=0.5"),
    recolours("FancyPCA", Any, Narrowed, Kept, "alpha, p=0.5"),
    recolours("GaussNoise", Any, Kept, Kept, "std_range, mean_range, per_channel, noise_scale_factor, p=0.5"),
    recolours("GaussianBlur", Any, Kept, Kept, "blur_limit, sigma_limit, p=0.5"),
    recolours("GlassBlur", Any, Kept, Kept, "sigma, max_delta, iterations, mode, p=0.5"),
    recolours("HEStain", Rgb, Kept, Kept, "method, preset, intensity_scale_range, intensity_shift_range, augment_background, p=0.5"),
    recolours("HueSaturationValue", GrayOrRgb, ThroughHsv, Unsure, "hue_shift_limit, sat_shift_limit, val_shift_limit, p=0.5"),
    recolours("ISONoise", Rgb, Narrowed, Kept, "color_shift, intensity, p=0.5"),
    recolours("Illumination", Any, Narrowed, Kept, "mode, intensity_range, effect_type, angle_range, center_range, sigma_range, p=0.5"),
    recolours("ImageCompression", Any, Narrowed, Narrowed, "compression_type, quality_range, p=0.5"),
    recolours("InvertImg", Any, Kept, Kept, "p=0.5"),
    recolours("MedianBlur", Any, Unsure, Unsure, "blur_limit, p=0.5"),
    recolours("MotionBlur", Any, Kept, Kept, "blur_limit, allow_shifted, angle_range, direction_range, p=0.5"),
    recolours("MultiplicativeNoise", Any, Kept, Kept, "multiplier, per_channel, elementwise, p=0.5"),
    recolours("PlanckianJitter", Rgb, Kept, Kept, "mode, temperature_limit, sampling_method, p=0.5"),
    recolours("PlasmaBrightnessContrast", Any, Kept, Kept, "brightness_range, contrast_range, plasma_size, roughness, p=0.5"),
    recolours("PlasmaShadow", Any, Kept, Kept, "shadow_intensity_range, plasma_size, roughness, p=0.5"),
    recolours("Posterize", Any, Unsure, Unsure, "num_bits, p=0.5"),
    recolours("RGBShift", AtMostThree, Kept, Kept, "r_shift_limit, g_shift_limit, b_shift_limit, p=0.5"),
    recolours("RandomBrightnessContrast", Any, Kept, Kept, "brightness_limit, contrast_limit, brightness_by_max, ensure_safe_range, p=0.5"),
    recolours("RandomFog", Rgb, Narrowed, Narrowed, "alpha_coef, fog_coef_range, p=0.5"),
    recolours("RandomGamma", Any, Kept, Unsure, "gamma_limit, p=0.5"),
    recolours("RandomGravel", Rgb, ThroughHsv, Narrowed, "gravel_roi, number_of_patches, p=0.5"),
    recolours("RandomRain", Rgb, Narrowed, Narrowed, "slant_range, drop_length, drop_width, drop_color, blur_value, brightness_coefficient, rain_type, p=0.5"),
    recolours("RandomShadow", Any, Narrowed, Narrowed, "shadow_roi, num_shadows_limit, shadow_dimension, shadow_intensity_range, p=0.5"),
    recolours("RandomSnow", Rgb, ThroughHsv, Narrowed, "brightness_coeff, snow_point_range, method, p=0.5"),
    recolours("RandomSunFlare", Rgb, Narrowed, Narrowed, "flare_roi, src_radius, src_color, angle_range, num_flare_circles_range, method, p=0.5"),
    recolours("RandomToneCurve", Any, Unsure, Unsure, "scale, per_channel, p=0.5"),
    recolours("RingingOvershoot", Any, Kept, Kept, "blur_limit, cutoff, p=0.5"),
    recolours("SaltAndPepper", Any, Kept, Kept, "amount, salt_vs_pepper, p=0.5"),
    recolours("Sharpen", Any, Kept, Kept, "alpha, lightness, method, kernel_size, sigma, p=0.5"),
    recolours("ShotNoise", Any, Narrowed, Kept, "scale_range, p=0.5"),
    recolours("Solarize", Any, Kept, Kept, "threshold_range, p=0.5"),
    recolours("Spatter", Rgb, Narrowed, Kept, "mean, std, gauss_sigma, cutout_threshold, intensity, mode, color, p=0.5"),
    recolours("Superpixels", Any, Narrowed, Narrowed, "p_replace, n_segments, max_size, interpolation, p=0.5"),
    recolours("ToSepia", GrayOrRgb, Kept, Kept, "p=0.5"),
    recolours("UnsharpMask", Any, Narrowed, Kept, "blur_limit, sigma_limit, alpha, threshold, p=0.5"),
    recolours("ZoomBlur", Any, Narrowed, Kept, "max_factor, step_factor, p=0.5"),
    converts("FromFloat", pixels::from_float, "dtype=uint8, max_value, p=1.0"),
    converts("Normalize", pixels::normalize, "mean=(0.485,0.456,0.406), std=(0.229,0.224,0.225), max_pixel_value=255.0, normalization=standard, p=1.0"),
    converts("ToFloat", pixels::to_float, "max_value, p=1.0"),
    converts("ToGray", pixels::to_gray, "num_output_channels=3, method=weighted_average, p=0.5"),
    converts("ToRGB", pixels::to_rgb, "num_output_channels=3, p=1.0"),
    moves("Affine", spatial::affine, "scale=(1.0,1.0), translate_percent, translate_px, rotate=0.0, shear, interpolation, mask_interpolation, fit_output, keep_ratio, rotate_method, balanced_scale, border_mode, fill, fill_mask, p=0.5"),
    moves("AtLeastOneBBoxRandomCrop", crops::around_a_box, "height, width, erosion_factor, p=1.0"),
    moves("BBoxSafeRandomCrop", crops::around_boxes, "erosion_rate=0.0, p=1.0"),
    moves("CenterCrop", crops::central, "height, width, pad_if_needed, pad_position, border_mode, fill, fill_mask, p=1.0"),
    moves("CoarseDropout", spatial::cut_holes, "num_holes_range, hole_height_range, hole_width_range, fill, fill_mask, p=0.5"),
    moves("ConstrainedCoarseDropout", spatial::drop_out, "num_holes_range, hole_height_range, hole_width_range, fill, fill_mask, p=0.5, mask_indices, bbox_labels"),
    moves("Crop", crops::fixed, "x_min=0, y_min=0, x_max=1024, y_max=1024, pad_if_needed, pad_position, border_mode, fill, fill_mask, p=1.0"),
    moves("CropAndPad", crops::crop_and_pad, "px, percent, keep_size=True, sample_independently, interpolation, mask_interpolation, border_mode, fill, fill_mask, p=1.0"),
    moves("CropNonEmptyMaskIfExists", crops::on_mask, "height, width, ignore_values, ignore_channels, p=1.0"),
    moves("D4", spatial::any_turn, "p=1.0"),
    moves("ElasticTransform", spatial::distort, "alpha, sigma, interpolation, approximate, same_dxdy, mask_interpolation, noise_distribution, keypoint_remapping_method, border_mode, fill, fill_mask, p=0.5"),
    moves("Erasing", spatial::drop_out, "scale, ratio, fill, fill_mask, p=0.5"),
    moves("GridDistortion", spatial::distort, "num_steps, distort_limit, interpolation, normalized, mask_interpolation, keypoint_remapping_method, p=0.5, border_mode, fill, fill_mask"),
    moves("GridDropout", spatial::drop_out, "ratio, random_offset, unit_size_range, holes_number_xy, shift_xy, fill, fill_mask, p=0.5"),
    moves("GridElasticDeform", spatial::distort, "num_grid_xy, magnitude, interpolation, mask_interpolation, p=1.0"),
    moves("HorizontalFlip", spatial::mirror, "p=0.5"),
    moves("LongestMaxSize", spatial::longest_side, "max_size, max_size_hw, interpolation, mask_interpolation, area_for_downscale, p=1.0"),
    moves("MaskDropout", spatial::drop_out, "max_objects, fill, fill_mask=0, p=0.5"),
    moves("Morphological", spatial::rearrange, "scale, operation, p=0.5"),
    moves("OpticalDistortion", spatial::distort, "distort_limit, interpolation, mask_interpolation, mode, keypoint_remapping_method, p=0.5, border_mode, fill, fill_mask"),
    moves("Pad", spatial::pad, "padding=0, fill, fill_mask, border_mode, p=1.0"),
    moves("PadIfNeeded", spatial::pad_if_needed, "min_height=1024, min_width=1024, pad_height_divisor, pad_width_divisor, position, border_mode, fill, fill_mask, p=1.0"),
    moves("Perspective", spatial::distort, "scale, keep_size=True, fit_output, interpolation, mask_interpolation, border_mode, fill, fill_mask, p=0.5"),
    moves("PiecewiseAffine", spatial::distort, "scale, nb_rows, nb_cols, interpolation, mask_interpolation, absolute_scale, keypoint_remapping_method, p=0.5, border_mode, fill, fill_mask"),
    moves("PixelDropout", spatial::drop_out, "dropout_prob, per_channel, drop_value, mask_drop_value, p=0.5"),
    moves("RandomCrop", crops::random, "height, width, pad_if_needed, pad_position, border_mode, fill, fill_mask, p=1.0"),
    moves("RandomCropFromBorders", crops::from_borders, "crop_left=0.1, crop_right=0.1, crop_top=0.1, crop_bottom=0.1, p=1.0"),
    moves("RandomGridShuffle", spatial::rearrange, "grid, p=0.5"),
    moves("RandomResizedCrop", crops::resized, "size, scale=(0.08,1.0), ratio, interpolation, mask_interpolation, area_for_downscale, p=1.0"),
    moves("RandomRotate90", spatial::quarter_turns, "p=1.0"),
    moves("RandomScale", spatial::random_scale, "scale_limit=0.1, interpolation, mask_interpolation, area_for_downscale, p=0.5"),
    moves("RandomSizedBBoxSafeCrop", crops::around_boxes, "height, width, erosion_rate=0.0, interpolation, mask_interpolation, p=1.0"),
    moves("RandomSizedCrop", crops::sized, "min_max_height, size, w2h_ratio=1.0, interpolation, mask_interpolation, area_for_downscale, p=1.0"),
    moves("Resize", spatial::resize, "height, width, interpolation, mask_interpolation, area_for_downscale, p=1.0"),
    moves("Rotate", spatial::rotate, "limit=90, interpolation, border_mode, rotate_method, crop_border, mask_interpolation, fill, fill_mask, p=0.5"),
    moves("SafeRotate", spatial::distort, "limit, interpolation, border_mode, rotate_method, mask_interpolation, fill, fill_mask, p=0.5"),
    moves("ShiftScaleRotate", spatial::shift_scale_rotate, "shift_limit=0.0625, scale_limit=0.1, rotate_limit=45, interpolation, border_mode, shift_limit_x, shift_limit_y, rotate_method, mask_interpolation, fill, fill_mask, p=0.5"),
    moves("SmallestMaxSize", spatial::shortest_side, "max_size, max_size_hw, interpolation, mask_interpolation, area_for_downscale, p=1.0"),
    moves("SquareSymmetry", spatial::any_turn, "p=1.0"),
    moves("ThinPlateSpline", spatial::distort, "scale_range, num_control_points, interpolation, mask_interpolation, keypoint_remapping_method, p=0.5, border_mode, fill, fill_mask"),
    moves("Transpose", spatial::transpose, "p=0.5"),
    moves("VerticalFlip", spatial::flip, "p=0.5"),
    moves("XYMasking", spatial::drop_out, "num_masks_x, num_masks_y, mask_x_length, mask_y_length, fill, fill_mask, p=0.5"),
    Class { name: "ToTensorV2", signature: "transpose_mask=False, p=1.0", behaviour: Behaviour::ToTensor },
];
