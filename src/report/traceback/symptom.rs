//! The exceptions that data causes, in today's wordings and in old ones.

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Symptom {
    /// Two samples of these shapes met in a batch.
    Shapes(Vec<u64>, Vec<u64>),
    /// Two samples differ along one axis, by these lengths.
    Lengths(u64, u64),
    SomeShapes,
    /// An image with this many channels met code for another number.
    Channels(u64),
    Unreadable(Option<String>),
    Truncated,
    TooManyPixels,
    Missing(Option<String>),
    /// A crop of this height and width met a smaller image.
    SmallerThan(u64, u64),
    BatchOfOne,
    BlankField,
    RaggedField,
    NoneSample,
    NoToTensor,
    ToTensorTwice,
    TargetOutOfRange(Option<u64>),
    EmptyClass,
}

/// Wordings that carry no figure.
const PHRASES: &[(&str, Symptom)] = &[
    ("inconsistent tensor sizes", Symptom::SomeShapes),
    ("Trying to resize storage that is not resizable", Symptom::SomeShapes),
    ("all input arrays must have the same shape", Symptom::SomeShapes),
    ("too many indices for array", Symptom::Channels(1)),
    ("image file is truncated", Symptom::Truncated),
    ("Truncated File Read", Symptom::Truncated),
    ("broken data stream", Symptom::Truncated),
    ("Image is incomplete or truncated", Symptom::Truncated),
    ("could be decompression bomb", Symptom::TooManyPixels),
    ("!_src.empty()", Symptom::Unreadable(None)),
    ("!ssize.empty()", Symptom::Unreadable(None)),
    ("'NoneType' object has no attribute 'shape'", Symptom::Unreadable(None)),
    ("'NoneType' object has no attribute 'astype'", Symptom::Unreadable(None)),
    ("Unsupported image file", Symptom::Unreadable(None)),
    ("dimension specified as 0 but tensor has no dimensions", Symptom::BatchOfOne),
    ("Dimension specified as 0 but tensor has no dimensions", Symptom::BatchOfOne),
    ("batch_size (1) to match target batch_size (0)", Symptom::BatchOfOne),
    ("Expected more than 1 value per channel", Symptom::BatchOfOne),
    ("iteration over a 0-d tensor", Symptom::BatchOfOne),
    ("'Tensor' object has no attribute '_tensordict'", Symptom::BlankField),
    ("must be real number, not str", Symptom::BlankField),
    ("each element in list of batch should be of equal size", Symptom::RaggedField),
    ("found <class 'NoneType'>", Symptom::NoneSample),
    ("object of type 'NoneType' has no len()", Symptom::NoneSample),
    ("found <class 'PIL.", Symptom::NoToTensor),
    ("pic should be PIL Image or ndarray. Got <class 'torch.", Symptom::ToTensorTwice),
    ("device-side assert triggered", Symptom::TargetOutOfRange(None)),
    ("cur_target < n_classes", Symptom::TargetOutOfRange(None)),
    ("Found no valid file for the classes", Symptom::EmptyClass),
    ("Found 0 files in subfolders", Symptom::EmptyClass),
];

/// The whole numbers in the text that follows `marker`, up to `end`.
fn numbers(line: &str, marker: &str, end: char) -> Option<Vec<u64>> {
    let text = line.split_once(marker)?.1.split(end).next()?;
    Some(
        text.split(|letter: char| !letter.is_ascii_digit())
            .filter_map(|digits| digits.parse().ok())
            .collect(),
    )
}

fn number(line: &str, marker: &str) -> Option<u64> {
    numbers(line, marker, '\n')?.first().copied()
}

fn quoted(line: &str, marker: &str) -> Option<String> {
    let mut pieces = line.split_once(marker)?.1.split(['\'', '"', '`']);
    pieces.nth(1).map(|path| path.replace("\\\\", "/").replace('\\', "/"))
}

impl Symptom {
    pub fn of(line: &str) -> Option<Self> {
        let has = |phrase: &str| line.contains(phrase);
        if has("stack expects each tensor to be equal size") {
            let shapes = numbers(line, "but got [", ']').zip(numbers(line, "and [", ']'));
            return Some(shapes.map_or(Symptom::SomeShapes, |(one, other)| Symptom::Shapes(one, other)));
        }
        if has("Sizes of tensors must match except in dimension 0") {
            let lengths = numbers(line, "Got ", '\n')
                .or(numbers(line, "Expected size", '\n'))
                .filter(|lengths| lengths.len() >= 2);
            return Some(
                lengths.map_or(Symptom::SomeShapes, |lengths| Symptom::Lengths(lengths[0], lengths[1])),
            );
        }
        if has("doesn't match the broadcast shape") {
            return number(line, "output with shape [").map(Symptom::Channels);
        }
        if has("must match the size of tensor b (3)") {
            return number(line, "size of tensor a (").map(Symptom::Channels);
        }
        if has("channels, but got") {
            return number(line, "channels, but got").map(Symptom::Channels);
        }
        if has("Required crop size") {
            return numbers(line, "Required crop size (", ')')
                .filter(|sides| sides.len() == 2)
                .map(|sides| Symptom::SmallerThan(sides[0], sides[1]));
        }
        if has("Target ") && has("is out of bounds") {
            return Some(Symptom::TargetOutOfRange(number(line, "Target ")));
        }
        let unreadable = [
            "cannot identify image file",
            "Could not find a format to read",
            "Could not find a backend to open",
        ];
        if let Some(marker) = unreadable.into_iter().find(|marker| has(marker)) {
            // imageio's older wording quotes its mode, not a path.
            return Some(Symptom::Unreadable(quoted(line, marker).filter(|_| !has("format to read"))));
        }
        if has("No such file") {
            return Some(Symptom::Missing(quoted(line, "No such file")));
        }
        PHRASES.iter().find(|(phrase, _)| has(phrase)).map(|(_, symptom)| symptom.clone())
    }

    pub fn meaning(&self) -> &'static str {
        match self {
            Symptom::Shapes(..) | Symptom::Lengths(..) | Symptom::SomeShapes => {
                "Samples of different shapes met in one batch."
            }
            Symptom::Channels(_) => "An image had other channels than the code expects.",
            Symptom::Unreadable(_) => "The loader was given a file that it cannot read as an image.",
            Symptom::Truncated => "An image file is cut short or damaged.",
            Symptom::TooManyPixels => "An image has more pixels than Pillow allows.",
            Symptom::Missing(_) => "The code named a file that does not exist.",
            Symptom::SmallerThan(..) => "An image was smaller than the crop.",
            Symptom::BatchOfOne => "A batch held one sample, which squeeze() or batch norm cannot take.",
            Symptom::BlankField => "A text field was blank, and so was read as the number NaN.",
            Symptom::RaggedField => "A list in the samples differs in length.",
            Symptom::NoneSample => {
                "The Dataset returned None, usually after catching an error from a bad file."
            }
            Symptom::NoToTensor => "A PIL image reached the collate function.",
            Symptom::ToTensorTwice => "ToTensor was given a tensor.",
            Symptom::TargetOutOfRange(_) => "A label or mask value is no class of the model.",
            Symptom::EmptyClass => "ImageFolder met a class folder without images.",
        }
    }

    /// The crash findings that stand for this symptom.
    pub fn checks(&self) -> &'static [&'static str] {
        match self {
            Symptom::SomeShapes => &["mixed-channels", "mixed-sizes", "random-shape", "ragged-field"],
            Symptom::BatchOfOne => &["last-batch", "batch-of-one"],
            Symptom::BlankField => &["blank-field"],
            Symptom::RaggedField => &["ragged-field"],
            Symptom::NoneSample => &["none-sample"],
            Symptom::TargetOutOfRange(None) => &["target-out-of-range"],
            Symptom::EmptyClass => &["empty-class", "no-class-folders"],
            Symptom::Missing(None) => &["missing-file"],
            _ => &[],
        }
    }
}
