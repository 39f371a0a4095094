//! Pictures that reach collation in different shapes, and so cannot be stacked.

use super::{crash, cures, distinct, is_table, list_tally, signature, tally};
use crate::checks::{Context, Finding, Fix};
use crate::dataset::{FileRef, Inventory};
use crate::run::script::SamplerKind;
use crate::run::{Disagreement, Fault, Outlook, Stage};
use crate::sorting::OrderBy;
use crate::value::wording::count;
use crate::value::{Array, Value};
use indexmap::IndexMap;

/// More than this along an axis is a side of the picture, and not its channels.
const MOST_CHANNELS: u64 = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Difference {
    Channels,
    Size,
    DType,
    /// The same file comes out in several shapes.
    Drawn,
}

/// A sample, its key, and what it holds at the disagreeing place.
type Member<'a> = (usize, u32, &'a Array);

struct Group<'a> {
    usual: &'a Array,
    fault: Option<&'a Fault>,
    has_workers: bool,
    /// Whether the sampler sorts the samples by size, so that the commonest shape is no standard.
    is_bucketed: bool,
    files: Vec<FileRef>,
    /// What each odd sample comes out as.
    odd: Vec<&'a Array>,
    out_of: usize,
}

/// The files that one sample's field at the disagreeing place was made from.
pub(super) fn files_at(
    outlook: &Outlook,
    disagreement: &Disagreement,
    sample: usize,
    key: u32,
) -> Vec<FileRef> {
    let sources = &outlook.loader().samples[sample].sources;
    let leaves = disagreement.place.leaves(outlook.variety.key(key));
    sources
        .iter()
        .filter(|source| leaves.contains(&source.leaf.into()))
        .map(|source| source.file.clone())
        .collect()
}

/// Whether the disagreeing field is a picture, and not labels or boxes.
pub(super) fn is_picture(inventory: &Inventory, outlook: &Outlook, disagreement: &Disagreement) -> bool {
    let is_plane = |part: Option<&Value>| matches!(part, Some(Value::Array(array)) if array.shape.len() >= 2);
    let from_image = |(sample, key)| {
        files_at(outlook, disagreement, sample, key).iter().any(|file| !is_table(inventory, file))
    };
    is_plane(Some(&disagreement.usual))
        && disagreement.odd.keys().all(|key| is_plane(disagreement.place.get(outlook.variety.key(*key))))
        && odd_samples(outlook, disagreement).next().is_some_and(from_image)
}

/// Each sample that can be odd, with its likeliest odd key.
pub(super) fn odd_samples<'a>(
    outlook: &'a Outlook,
    disagreement: &'a Disagreement,
) -> impl Iterator<Item = (usize, u32)> + 'a {
    outlook.loader().samples.iter().enumerate().filter_map(|(index, sample)| {
        let mut keys = outlook.variety.keys_of(sample.kind).iter().map(|(key, _)| *key);
        Some((index, keys.find(|key| disagreement.odd.contains_key(key))?))
    })
}

/// The first failing batch that holds one of these samples, which are in order.
pub(super) fn fault_with<'a>(outlook: &Outlook<'a>, samples: &[usize]) -> Option<&'a Fault> {
    let faults = || outlook.faults.iter().copied().filter(|fault| fault.stage == Stage::Collate);
    faults()
        .find(|fault| fault.samples.iter().any(|sample| samples.binary_search(&(*sample as usize)).is_ok()))
        .or(faults().next())
}

pub(super) fn check(context: &Context, outlooks: &[Outlook]) -> Vec<Finding> {
    let mut groups: IndexMap<Difference, Group> = IndexMap::new();
    for outlook in outlooks {
        for disagreement in
            outlook.disagreements.iter().filter(|one| is_picture(context.inventory, outlook, one))
        {
            let Value::Array(usual) = &disagreement.usual else { continue };
            let mut odd_ones = IndexMap::<Difference, Vec<Member>>::new();
            for (sample, key) in odd_samples(outlook, disagreement) {
                let Some(Value::Array(odd)) = disagreement.place.get(outlook.variety.key(key)) else {
                    continue;
                };
                let keys = outlook.variety.keys_of(outlook.loader().samples[sample].kind);
                let drawn = keys.iter().any(|(other, _)| {
                    disagreement.place.get(outlook.variety.key(*other))
                        != disagreement.place.get(outlook.variety.key(key))
                });
                for difference in if drawn { vec![Difference::Drawn] } else { differences(usual, odd) } {
                    odd_ones.entry(difference).or_default().push((sample, key, odd));
                }
            }
            let strays = strays_from_buckets(context, outlook, disagreement);
            let is_bucketed = strays.is_some();
            if let Some(strays) = strays {
                odd_ones.insert(Difference::Size, strays);
                odd_ones.retain(|_, members| !members.is_empty());
            }
            for (difference, members) in odd_ones {
                let group = groups.entry(difference).or_insert_with(|| Group {
                    usual,
                    fault: fault_with(outlook, &members.iter().map(|member| member.0).collect::<Vec<_>>()),
                    has_workers: outlook.loader().num_workers > 0,
                    is_bucketed,
                    files: Vec::new(),
                    odd: Vec::new(),
                    out_of: 0,
                });
                group.files.extend(
                    members
                        .iter()
                        .flat_map(|(sample, key, _)| files_at(outlook, disagreement, *sample, *key)),
                );
                group.odd.extend(members.iter().map(|member| member.2));
                group.out_of += outlook.loader().samples.len();
            }
        }
    }
    groups.into_iter().map(|(difference, group)| explain(context, difference, group)).collect()
}

/// Where a sampler of the user's keeps sizes apart: the samples whose size is not that of their batch.
fn strays_from_buckets<'a>(
    context: &Context,
    outlook: &'a Outlook,
    disagreement: &'a Disagreement,
) -> Option<Vec<Member<'a>>> {
    let loader = outlook.loader();
    let mut records = context.script?.loaders();
    let (_, record, _) =
        records.find(|(.., ranks)| std::ptr::eq(&context.run.loaders[ranks.start], loader))?;
    if record.sampling.sampler != SamplerKind::Custom {
        return None;
    }
    let member = |sample: &u32| {
        let key = outlook.variety.keys_of(loader.samples[*sample as usize].kind).first()?.0;
        let Value::Array(array) = disagreement.place.get(outlook.variety.key(key))? else { return None };
        (array.ndim() >= 2).then_some((*sample as usize, key, array))
    };
    let (mut strays, mut buckets) = (Vec::new(), Vec::new());
    for batch in loader.batches.iter().filter(|batch| batch.len() > 1) {
        let members: Vec<Member> = batch.iter().filter_map(member).collect();
        let sizes = tally(members.iter().map(|member| axes(&member.2.shape).0));
        buckets.extend(sizes.first().filter(|_| sizes.len() == 1).map(|(sides, _)| *sides));
        strays.extend(members.into_iter().filter(|member| axes(&member.2.shape).0 != sizes[0].0));
    }
    strays.order_by(|member| member.0);
    strays.dedup_by_key(|member| member.0);
    let is_bucketed = buckets.iter().any(|sides| *sides != buckets[0]) && strays.len() < buckets.len();
    is_bucketed.then_some(strays)
}

/// A picture's height and width, and its other axes: channels, and frames if it has them.
fn axes(shape: &[u64]) -> (&[u64], Vec<u64>) {
    let channels_last =
        shape.len() > 2 && shape[shape.len() - 1] <= MOST_CHANNELS && shape[shape.len() - 3] > MOST_CHANNELS;
    let sides = shape.len() - 2 - usize::from(channels_last);
    (&shape[sides..sides + 2], [&shape[..sides], &shape[sides + 2..]].concat())
}

fn differences(usual: &Array, odd: &Array) -> Vec<Difference> {
    let ((usual_sides, usual_others), (sides, others)) = (axes(&usual.shape), axes(&odd.shape));
    let found = [
        (Difference::Channels, others != usual_others),
        (Difference::Size, sides != usual_sides),
        (Difference::DType, odd.shape == usual.shape),
    ];
    found.into_iter().filter_map(|(difference, differs)| differs.then_some(difference)).collect()
}

fn explain(context: &Context, difference: Difference, group: Group) -> Finding {
    let files = distinct(group.files.clone());
    let usual = format!("{:?}", group.usual.shape);
    let shapes = list_tally(group.odd.iter().map(|array| format!("{:?}", array.shape)));
    let contrast = format!(
        "The commonest shape is {usual}, but {} as {shapes}, and a batch needs one shape.",
        count(group.odd.len(), "sample comes out", "samples come out")
    );
    let (check, title, mut message, cures) = match difference {
        Difference::Channels => {
            let (title, cause) = channels(context.inventory, &files, &group);
            ("mixed-channels", title, format!("{contrast} {cause}"), vec![cures::convert_to_rgb(context)])
        }
        Difference::Size if group.is_bucketed => {
            let title = format!("{} in a batch of another size", count(files.len(), "file is", "files are"));
            let message = format!(
                "The sampler keeps sizes apart, but {} as {shapes} among others that do not. It may go by a size that is out of date.",
                count(group.odd.len(), "sample comes out", "samples come out")
            );
            ("mixed-sizes", title, message, Vec::new())
        }
        Difference::Size => {
            let title = format!("{} out in another size", count(files.len(), "file comes", "files come"));
            (
                "mixed-sizes",
                title,
                format!("{contrast} {}", size_cause(context, &group)),
                cures::one_size(context, axes(&group.usual.shape).0),
            )
        }
        Difference::DType => {
            let dtypes = list_tally(group.odd.iter().map(|array| array.dtype.name().to_owned()));
            let message = format!(
                "Most samples are {}, but these are {dtypes}, and torch cannot stack the two.",
                group.usual.dtype.name()
            );
            (
                "mixed-dtypes",
                format!("{} out in another dtype", count(files.len(), "file comes", "files come")),
                message,
                vec![cures::convert_to_rgb(context)],
            )
        }
        Difference::Drawn => {
            let message = format!(
                "The same file comes out as {usual} on one draw and as {shapes} on another, and no later step makes them equal."
            );
            (
                "random-shape",
                "A random step changes the shape".to_owned(),
                message,
                cures::one_size(context, axes(&group.usual.shape).0),
            )
        }
    };
    if group.has_workers && difference != Difference::DType {
        message +=
            " In a worker, the same fault can read \"Trying to resize storage that is not resizable\".";
    }
    let code_at_fault = group.odd.len() == group.out_of;
    let leave_out = (group.odd.len() * 2 <= group.out_of).then(|| Fix::leave_out(files.len()));
    crash(check, title, message, group.fault)
        .with_files(if code_at_fault { Vec::new() } else { files })
        .with_fixes(cures)
        .with_fixes(leave_out)
}

fn channels(inventory: &Inventory, files: &[FileRef], group: &Group) -> (String, String) {
    let modes = || files.iter().filter_map(|file| signature(inventory, file)?.mode());
    let depth = |array: &Array| axes(&array.shape).1.iter().product::<u64>();
    let has_alpha = modes().all(|mode| mode.ends_with('A'))
        && group.odd.iter().all(|odd| depth(odd) == depth(group.usual) + 1);
    let (title, cause) = if has_alpha {
        (
            format!("{} an alpha channel", count(files.len(), "file has", "files have")),
            "The cause is the alpha channel".to_owned(),
        )
    } else {
        let stored = list_tally(modes().map(str::to_owned));
        (
            format!("{} other channels than the rest", count(files.len(), "file has", "files have")),
            format!("The cause is that they are stored as {stored}"),
        )
    };
    let holds = |format| {
        inventory
            .ids()
            .any(|file| inventory.facts(file).is_some_and(|facts| facts.signature.format() == Some(format)))
    };
    let innocent = if holds("PNG") && holds("JPEG") { "the mix of JPEG and PNG, nor " } else { "" };
    (title, format!("{cause}, which nothing converts. It is not {innocent}the batch size."))
}

fn size_cause(context: &Context, group: &Group) -> &'static str {
    let short_side = |array: &Array| axes(&array.shape).0.iter().copied().min();
    let stored_sides = || {
        group
            .files
            .iter()
            .filter_map(|file| signature(context.inventory, file)?.size())
            .map(|(width, height)| Some(u64::from(width.min(height))))
    };
    let resized = stored_sides().any(|side| side != short_side(group.usual));
    if resized && group.odd.iter().all(|odd| short_side(odd) == short_side(group.usual)) {
        "Resize with one number sets only the short side and keeps the aspect ratio, so the long side still differs."
    } else {
        "The files differ in size, and no step gives them all the same one."
    }
}
