//! Slips in a script that raise nothing, and spoil what the model learns.

use crate::checks::{Change, Context, Cure, Finding, Fix, Severity};
use crate::run::script::{Hazard, HazardKind};

pub(super) fn explain(context: &Context, hazard: &Hazard) -> Finding {
    let subject = &hazard.subject;
    let (check, title, message, cure, name, code) = match hazard.kind {
        HazardKind::UndeclaredTarget => (
            "pairs-out-of-line",
            format!("`{subject}` is not moved with the image"),
            "Albumentations passes on a picture under an undeclared name as it is. The image is flipped, \
             turned or cropped without it, so the two no longer line up.",
            "Declare it as a target",
            Cure::DeclareTarget,
            format!("A.Compose(steps, additional_targets={{{subject:?}: \"image\"}})"),
        ),
        HazardKind::DrawnApart => (
            "pairs-out-of-line",
            format!("{subject} draws anew for each picture of a pair"),
            "Each call makes its own random choice, so a picture and its partner are moved differently and \
             no longer line up.",
            "Transform both in one call",
            Cure::TransformTogether,
            "image, mask = v2_transform(image, tv_tensors.Mask(mask))".to_owned(),
        ),
        HazardKind::NanTarget => (
            "nan-target",
            format!("{subject} is given targets that are NaN"),
            "A blank cell is read as NaN. One such target makes the loss NaN, and the next step every weight.",
            "Fill the blanks, or drop their rows",
            Cure::FillTargets,
            "table = table.fillna(0)".to_owned(),
        ),
        HazardKind::SharedTransform => (
            "shared-transform",
            format!("Setting `{subject}` for one split sets it for all"),
            "The Subsets wrap one and the same Dataset, so only the last value is ever used. Either training \
             loses its augmentation or validation gains it.",
            "Give each split a Dataset of its own",
            Cure::CopyDataset,
            "val_set.dataset = copy.copy(full)  # before setting its transform".to_owned(),
        ),
    };
    let finding = Finding::new(check, Severity::Silent, title, message)
        .with_files(hazard.files(context.inventory))
        .with_fixes([Fix::new(cure, "Nothing.", Change::Manual).with_snippet(name, &code)]);
    Finding { line: hazard.line.clone(), ..finding }
}
