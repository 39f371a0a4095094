//! The names and signatures of older releases, which still run here as they did.

pub struct Removed {
    pub name: &'static str,
    /// The first release without it.
    pub release: &'static str,
    pub successor: &'static str,
    pub signature: &'static str,
}

const fn removed(
    name: &'static str,
    release: &'static str,
    successor: &'static str,
    signature: &'static str,
) -> Removed {
    Removed { name, release, successor, signature }
}

const IN_1_4: &str = "albumentations 1.4.0";

#[rustfmt::skip]
pub static REMOVED: &[Removed] = &[
    removed("ToTensor", "albumentations 1.0.0", "ToTensorV2", "num_classes=1, sigmoid=True, normalize, p=1.0"),
    removed("Cutout", IN_1_4, "CoarseDropout", "num_holes, max_h_size, max_w_size, fill_value, always_apply, p=0.5"),
    removed("JpegCompression", IN_1_4, "ImageCompression", "quality_lower, quality_upper, always_apply, p=0.5"),
    removed("RandomBrightness", IN_1_4, "RandomBrightnessContrast", "limit, always_apply, p=0.5"),
    removed("RandomContrast", IN_1_4, "RandomBrightnessContrast", "limit, always_apply, p=0.5"),
    removed("IAAAdditiveGaussianNoise", IN_1_4, "GaussNoise", "loc, scale, per_channel, always_apply, p=0.5"),
    removed("IAAAffine", IN_1_4, "Affine", "scale=1.0, translate_percent, translate_px, rotate=0.0, shear, order, cval, mode, always_apply, p=0.5"),
    removed("IAAEmboss", IN_1_4, "Emboss", "alpha, strength, always_apply, p=0.5"),
    removed("IAAFliplr", IN_1_4, "HorizontalFlip", "always_apply, p=0.5"),
    removed("IAAFlipud", IN_1_4, "VerticalFlip", "always_apply, p=0.5"),
    removed("IAAPerspective", IN_1_4, "Perspective", "scale, keep_size=True, always_apply, p=0.5"),
    removed("IAAPiecewiseAffine", IN_1_4, "PiecewiseAffine", "scale, nb_rows, nb_cols, order, cval, mode, always_apply, p=0.5"),
    removed("IAASharpen", IN_1_4, "Sharpen", "alpha, lightness, always_apply, p=0.5"),
    removed("IAASuperpixels", IN_1_4, "Superpixels", "p_replace, n_segments, always_apply, p=0.5"),
    removed("Flip", "albumentations 1.4.24", "HorizontalFlip", "always_apply, p=0.5"),
];

pub fn removal(class: &str) -> Option<&'static Removed> {
    REMOVED.iter().find(|removed| removed.name == class)
}

/// The parameters of release 1.3.1, for the classes that have since lost more than `always_apply`.
#[rustfmt::skip]
const SIGNATURES: &[(&str, &str)] = &[
    ("AdvancedBlur", "blur_limit sigmaX_limit sigmaY_limit rotate_limit beta_limit noise_limit always_apply p"),
    ("Affine", "scale translate_percent translate_px rotate shear interpolation mask_interpolation cval cval_mask mode fit_output keep_ratio rotate_method always_apply p"),
    ("ChannelDropout", "channel_drop_range fill_value always_apply p"),
    ("CoarseDropout", "max_holes max_height max_width min_holes min_height min_width fill_value mask_fill_value always_apply p"),
    ("CropAndPad", "px percent pad_mode pad_cval pad_cval_mask keep_size sample_independently interpolation always_apply p"),
    ("Downscale", "scale_min scale_max interpolation always_apply p"),
    ("ElasticTransform", "alpha sigma alpha_affine interpolation border_mode value mask_value always_apply approximate same_dxdy p"),
    ("GaussNoise", "var_limit mean per_channel always_apply p"),
    ("GridDistortion", "num_steps distort_limit interpolation border_mode value mask_value normalized always_apply p"),
    ("GridDropout", "ratio unit_size_min unit_size_max holes_number_x holes_number_y shift_x shift_y random_offset fill_value mask_fill_value always_apply p"),
    ("ImageCompression", "quality_lower quality_upper compression_type always_apply p"),
    ("MaskDropout", "max_objects image_fill_value mask_fill_value always_apply p"),
    ("OpticalDistortion", "distort_limit shift_limit interpolation border_mode value mask_value always_apply p"),
    ("PadIfNeeded", "min_height min_width pad_height_divisor pad_width_divisor position border_mode value mask_value always_apply p"),
    ("Perspective", "scale keep_size pad_mode pad_val mask_pad_val fit_output interpolation always_apply p"),
    ("PiecewiseAffine", "scale nb_rows nb_cols interpolation mask_interpolation cval cval_mask mode absolute_scale always_apply keypoints_threshold p"),
    ("RandomFog", "fog_coef_lower fog_coef_upper alpha_coef always_apply p"),
    ("RandomGamma", "gamma_limit eps always_apply p"),
    ("RandomRain", "slant_lower slant_upper drop_length drop_width drop_color blur_value brightness_coefficient rain_type always_apply p"),
    ("RandomResizedCrop", "height width scale ratio interpolation always_apply p"),
    ("RandomShadow", "shadow_roi num_shadows_lower num_shadows_upper shadow_dimension always_apply p"),
    ("RandomSizedCrop", "min_max_height height width w2h_ratio interpolation always_apply p"),
    ("RandomSnow", "snow_point_lower snow_point_upper brightness_coeff always_apply p"),
    ("RandomSunFlare", "flare_roi angle_lower angle_upper num_flare_circles_lower num_flare_circles_upper src_radius src_color always_apply p"),
    ("Rotate", "limit interpolation border_mode value mask_value rotate_method crop_border always_apply p"),
    ("SafeRotate", "limit interpolation border_mode value mask_value always_apply p"),
    ("ShiftScaleRotate", "shift_limit scale_limit rotate_limit interpolation border_mode value mask_value shift_limit_x shift_limit_y rotate_method always_apply p"),
    ("Solarize", "threshold always_apply p"),
];

pub fn old_parameters(class: &str) -> Vec<&'static str> {
    let found = SIGNATURES.iter().find(|entry| entry.0 == class);
    found.map_or_else(|| vec!["always_apply"], |entry| entry.1.split(' ').collect())
}

/// The first release without an old parameter.
pub fn release_without(parameter: &str) -> &'static str {
    match parameter {
        "eps" => IN_1_4,
        "alpha_affine" => "albumentations 1.4.18",
        _ => "albumentations 2.0.0",
    }
}

/// Today's parameter for an old one, where one took its place.
pub fn successor(parameter: &str) -> Option<&'static str> {
    Some(match parameter {
        "always_apply" => "p",
        "height" | "width" => "size",
        "value" | "cval" | "pad_cval" | "pad_val" | "fill_value" | "image_fill_value" => "fill",
        "mask_value" | "cval_mask" | "pad_cval_mask" | "mask_pad_val" | "mask_fill_value" => "fill_mask",
        "mode" | "pad_mode" => "border_mode",
        _ => return None,
    })
}
