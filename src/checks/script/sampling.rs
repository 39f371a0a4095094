//! Samples that a sampler, or a stream's workers, repeat or lose.

use super::Loaded;
use crate::checks::{Change, Cure, Finding, Fix, Severity};
use crate::run::Order;
use crate::run::script::SamplerKind;
use crate::value::wording::{count, number};
use rustc_hash::FxHashSet;

pub(super) fn check(loader: &Loaded) -> Vec<Finding> {
    let findings =
        [no_batch(loader), shared_stream(loader), lost(loader), repeated(loader), same_order(loader)];
    let at_loader = |finding| Finding { line: loader.record.info.line.clone(), ..finding };
    findings.into_iter().flatten().map(at_loader).collect()
}

fn cure(title: &str, name: Cure, code: &str) -> [Fix; 1] {
    [Fix::new(title, "Nothing.", Change::Manual).with_snippet(name, code)]
}

fn no_batch(loader: &Loaded) -> Option<Finding> {
    let run = loader.run();
    (run.drop_last && run.batches.is_empty() && run.samples.len() < run.batch_size as usize).then(|| {
        let message = format!(
            "Its {} not fill a batch of {}, which drop_last then drops. A loop over it never runs.",
            count(run.samples.len(), "sample does", "samples do"),
            run.batch_size
        );
        Finding::new("lost-samples", Severity::Silent, format!("{} gives no batch", run.name), message)
    })
}

fn shared_stream(loader: &Loaded) -> Option<Finding> {
    let (name, workers) = (&loader.run().name, loader.run().num_workers);
    let message =
        "Each worker runs the whole of an IterableDataset unless it is told which share is its own.";
    let share =
        "if info := get_worker_info():\n    items = itertools.islice(items, info.id, None, info.num_workers)";
    loader.record.sampling.workers_overlap.then(|| {
        let title = format!("The {workers} workers of {name} give the same samples");
        Finding::new("repeated-samples", Severity::Silent, title, message).with_fixes(cure(
            "Give each worker its share",
            Cure::ShareStream,
            share,
        ))
    })
}

fn lost(loader: &Loaded) -> Option<Finding> {
    let (name, sampling) = (&loader.run().name, &loader.record.sampling);
    let lost = Some(sampling.never_asked as usize).filter(|lost| *lost > 0)?;
    let title = format!("The sampler of {name} never picks {}", count(lost, "sample", "samples"));
    if sampling.sampler == SamplerKind::Weighted {
        let message = "WeightedRandomSampler takes a weight for each sample, not for each class. It was given \
                       fewer, and draws only as many of the first samples as there are weights.";
        let finding = Finding::new("lost-samples", Severity::Silent, title, message);
        return Some(finding.with_fixes(cure(
            "Give each sample its class's weight",
            Cure::WeighSamples,
            "class_weights[targets]",
        )));
    }
    // A sampler may be meant to pick a subset, or to drop a short last batch.
    let severity = if sampling.promises_all { Severity::Silent } else { Severity::Advice };
    let message = "No epoch that was tried asks the Dataset for them, and no other loader does.";
    Some(Finding::new("lost-samples", severity, title, message))
}

fn repeated(loader: &Loaded) -> Option<Finding> {
    let (run, sampling) = (loader.run(), &loader.record.sampling);
    let given = || loader.ranks.iter().flat_map(|rank| &rank.batches).flatten();
    let repeats = given().count() - given().collect::<FxHashSet<_>>().len();
    let (severity, message) = match sampling.sampler {
        _ if repeats == 0 => return None,
        SamplerKind::Distributed if !run.trains => (
            Severity::Silent,
            format!(
                "DistributedSampler pads an epoch with its first samples to share it evenly between {} ranks, \
                 so they count twice in the metrics.",
                number(run.world_size as usize)
            ),
        ),
        SamplerKind::Custom if sampling.order == Order::Fixed => {
            let severity = if sampling.promises_all { Severity::Silent } else { Severity::Advice };
            (severity, "The same samples come more than once in every epoch.".to_owned())
        }
        _ => return None,
    };
    let title = format!("The sampler of {} repeats {}", run.name, count(repeats, "sample", "samples"));
    Some(Finding::new("repeated-samples", severity, title, message))
}

fn same_order(loader: &Loaded) -> Option<Finding> {
    let message = "DistributedSampler shuffles by its epoch number, and nothing sets it. Each rank sees the \
                   same samples in the same batches every time.";
    (loader.record.sampling.same_each_epoch && loader.run().trains).then(|| {
        let title = format!("Every epoch of {} has the same order", loader.run().name);
        Finding::new("same-order", Severity::Silent, title, message).with_fixes(cure(
            "Set the epoch before each one",
            Cure::SetEpoch,
            "sampler.set_epoch(epoch)",
        ))
    })
}
