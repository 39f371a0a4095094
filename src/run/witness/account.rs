//! What became of each sample of one loader, by its own draws or by its witness's.

use super::assessment::Assessment;
use super::attempts::End;
use super::blame::{Leaves, Precedents};
use super::evidence::{ErrorId, FormId, Seen, refusal};
use super::faults::Fault;
use super::files::{FileNumber, Files, is_absolute};
use super::forms::{Quantity, is_plane};
use super::survey::Survey;
use super::vouching::{Conduct, Standing};
use super::wire::Handling;
use super::{SampleId, marks, wording};
use crate::dataset::paths;
use crate::value::{Cause, Marks, Outcomes, Stop, Value};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A draw that had to be forced has a chance that we do not know, and that adds nothing to the odds.
const FORCED_WEIGHT: f64 = 1e-300;

/// What became of a loader's samples and batches.
#[derive(Default)]
pub struct Account {
    pub kinds: IndexSet<Outcomes, FxBuildHasher>,
    pub samples: Vec<SampleAccount>,
    pub faults: Vec<Fault>,
    /// The samples that raise, or that the step rejects.
    pub at_fault: Vec<SampleId>,
    /// Files that would not load, in whose place the Dataset gave something else.
    pub replaced: Vec<FileNumber>,
    /// The files of the samples that have NaN among their targets.
    pub nan_targets: Option<Vec<FileNumber>>,
}

pub struct SampleAccount {
    pub kind: u32,
    pub label: Option<u32>,
    pub sources: Vec<(u16, FileNumber)>,
}

/// The results of a sample's draws, with their weights.
type Tally = IndexMap<Result<FormId, ErrorId>, f64>;

pub struct Accountant<'a> {
    pub survey: &'a Survey,
    pub assessment: &'a Assessment,
    files: &'a Files,
    pub table: Option<FileNumber>,
    precedents: Precedents<'a>,
    /// By kind or size: the draws of all its samples together, where some are erratic.
    pools: FxHashMap<u32, Tally>,
    leaves: FxHashMap<FormId, Leaves>,
    /// The samples that the user's collate function raises on, alone and in company alike.
    pub refused: FxHashMap<SampleId, ErrorId>,
    /// For each sample that can raise: the exception and its cause.
    pub raising: FxHashMap<SampleId, (ErrorId, Cause)>,
    pub account: Account,
}

impl<'a> Accountant<'a> {
    pub fn account(
        survey: &'a Survey,
        assessment: &'a Assessment,
        files: &'a Files,
        table: Option<FileNumber>,
    ) -> Account {
        let refused = refused(survey, assessment);
        let passed = survey.evidence.all().filter(|(sample, _)| !refused.contains_key(sample));
        let passed = passed.map(|(_, seen)| seen).filter(|seen| seen.errors().next().is_none());
        let precedents = Precedents::of(passed, files);
        let mut accountant = Accountant {
            survey,
            assessment,
            files,
            table,
            precedents,
            pools: FxHashMap::default(),
            leaves: FxHashMap::default(),
            refused,
            raising: FxHashMap::default(),
            account: Account::default(),
        };
        accountant.pool_draws();
        accountant.add_samples();
        accountant.add_faults();
        accountant.account
    }

    pub fn witness(&self, sample: SampleId) -> Option<(SampleId, &'a Seen)> {
        let standing = self.assessment.vouching.standings[sample as usize];
        let witness = if let Standing::Like(witness) = standing { witness } else { sample };
        Some((witness, self.survey.evidence.of(witness)?))
    }

    /// Exceptions of one site count as one.
    fn add_draws(&self, seen: &Seen, tally: &mut Tally) {
        let site = |error: ErrorId| self.survey.evidence.error(error).site();
        for draw in &seen.draws {
            let earlier = |error| {
                tally.keys().filter_map(|known| known.err()).find(|known| site(*known) == site(error))
            };
            let result = draw.result.map_err(|error| earlier(error).unwrap_or(error));
            *tally.entry(result).or_default() += if draw.edge.is_some() { FORCED_WEIGHT } else { 1.0 };
        }
    }

    /// Whether a witness's own draws tell of it, and no other's.
    fn is_settled(&self, witness: SampleId) -> bool {
        matches!(self.assessment.conducts[witness as usize], Conduct::Faulty(_))
            || self.assessment.vouching.singular.contains(&witness)
    }

    /// A sample that passed once may only have been lucky, if one like it has failed by chance.
    fn pool_draws(&mut self) {
        let (evidence, traits) = (&self.survey.evidence, &self.survey.traits);
        let conduct = |sample: SampleId| self.assessment.conducts[sample as usize];
        let ordinary: FxHashSet<&SampleId> = self.assessment.vouching.ordinary.iter().collect();
        let mut pools = FxHashMap::<u32, Tally>::default();
        let is_erratic = |sample: &&SampleId| matches!(conduct(**sample), Conduct::Erratic(_));
        for sample in evidence.run.iter().filter(is_erratic).filter(|sample| !self.is_settled(**sample)) {
            let own = traits.sample(*sample);
            pools.entry(if ordinary.contains(sample) { own.kind } else { own.size }).or_default();
        }
        for (sample, seen) in evidence.all().filter(|(sample, _)| !self.is_settled(*sample)) {
            for token in [traits.sample(sample).kind, traits.sample(sample).size] {
                pools.entry(token).and_modify(|pool| self.add_draws(seen, pool));
            }
        }
        self.pools = pools;
    }

    /// What a sample opens, each file with how its witness handled the file in the same role.
    fn reads(
        &self,
        sample: SampleId,
        witness: SampleId,
        seen: &'a Seen,
    ) -> Vec<(FileNumber, Option<&'a Handling>)> {
        let roles = |sample: SampleId| &self.survey.roles[sample as usize];
        let mut reads: Vec<_> = seen
            .reads
            .iter()
            .filter(|read| !read.handling.is_absent)
            .filter_map(|read| Some((self.counterpart(read.file, witness, sample)?, Some(&read.handling))))
            .collect();
        let is_guessed = self.survey.sources.is_guessed(self.survey.facts.part(sample));
        let is_unseen = |file: &&FileNumber| is_guessed || !is_absolute(self.files.path(**file));
        reads.extend(roles(sample).iter().flatten().filter(is_unseen).map(|file| (*file, None)));
        reads
    }

    /// The file that a sample found missing just before it raised, unless sound samples do without such files.
    fn sought_in_vain(&self, sample: SampleId, witness: SampleId, seen: &Seen) -> Option<FileNumber> {
        let last =
            seen.reads.last().filter(|read| read.handling.is_absent && !self.precedents.lacks_files)?;
        let is_its_own = self.survey.roles[witness as usize].contains(&Some(last.file));
        self.counterpart(last.file, witness, sample).filter(|_| is_its_own)
    }

    /// The file that has the same role in the sample as this one has in its witness.
    fn counterpart(&self, file: FileNumber, witness: SampleId, sample: SampleId) -> Option<FileNumber> {
        let roles = |sample: SampleId| &self.survey.roles[sample as usize];
        match sample == witness {
            true => Some(file),
            false => *roles(sample).get(roles(witness).iter().position(|role| *role == Some(file))?)?,
        }
    }

    fn add_samples(&mut self) {
        let labels = self.label_column();
        let mut kinds = FxHashMap::default();
        for sample in 0..self.survey.facts.samples {
            let Some((witness, seen)) = self.witness(sample) else {
                let kind = self.account.kinds.insert_full(Err(Stop::Unknown(String::new())).into()).0 as u32;
                let known = self.survey.roles[sample as usize]
                    .iter()
                    .flatten()
                    .filter(|file| !self.files.is_missing(**file));
                self.account.samples.push(SampleAccount {
                    kind,
                    label: None,
                    sources: known.map(|file| (0, *file)).collect(),
                });
                continue;
            };
            let own = self.survey.traits.sample(sample);
            let is_settled = self.is_settled(witness);
            let pool =
                [own.kind, own.size].into_iter().find(|token| !is_settled && self.pools.contains_key(token));
            let mut tally = pool.map(|token| self.pools[&token].clone()).unwrap_or_default();
            if pool.is_none() {
                self.add_draws(seen, &mut tally);
            }
            if let Some(error) = self.refused.get(&witness) {
                tally = Tally::from_iter([(Err(*error), 1.0)]);
            }
            let form = seen.form().filter(|_| !self.refused.contains_key(&witness));
            let reads = self.reads(sample, witness, seen);
            let mut read: Vec<FileNumber> = reads.iter().map(|read| read.0).collect();
            let mut cause = Cause::Other;
            if let Some(error) = tally.keys().find_map(|result| result.err()) {
                let raised = self.survey.evidence.error(error);
                read.extend(self.sought_in_vain(sample, witness, seen));
                // It raised before it opened a file, which still tells the user which sample it is.
                if read.is_empty() {
                    read.extend(
                        self.survey.roles[sample as usize]
                            .first()
                            .copied()
                            .flatten()
                            .filter(|file| !self.files.is_missing(*file)),
                    );
                }
                let (found, behind) = self.precedents.explain(raised, &read, self.files);
                cause = found;
                read = if form.is_none() { behind } else { read };
                self.raising.insert(sample, (error, cause));
            }
            if self.raising.contains_key(&sample) || self.assessment.suspects.guilty.contains_key(&witness) {
                self.account.at_fault.push(sample);
            }
            let sources = match form {
                Some(form) => self.sources(form, read),
                None => read.into_iter().map(|file| (0, file)).collect(),
            };
            let marks = self.marks(&sources, &reads, witness, seen);
            let key = (pool, pool.is_none().then_some(witness), cause, marks);
            let kind = match kinds.get(&key) {
                Some(kind) => *kind,
                None => {
                    let outcomes = self.outcomes(&tally, cause, &key.3);
                    *kinds.entry(key).or_insert(self.account.kinds.insert_full(outcomes).0 as u32)
                }
            };
            if sample == witness && seen.form().is_some_and(|form| self.has_nan_target(form, seen)) {
                self.account
                    .nan_targets
                    .get_or_insert_default()
                    .extend(sources.first().map(|source| source.1));
            }
            let listed = labels.and_then(|cells| cells[sample as usize].as_u64()).map(|label| label as u32);
            let label = listed
                .or(self.label(seen).filter(|_| self.survey.evidence.run.len() == self.survey.roles.len()));
            self.account.samples.push(SampleAccount { kind, label, sources });
        }
    }

    fn sources(&mut self, form: FormId, mut read: Vec<FileNumber>) -> Vec<(u16, FileNumber)> {
        let (files, value) = (self.files, &self.survey.evidence.forms[form as usize]);
        let is_unreadable = |file: &FileNumber| {
            let is_picture = paths::has_image_extension(files.path(*file));
            is_picture && files.facts(*file).is_some_and(|facts| facts.signature.size().is_none())
        };
        if *value != Value::None && read.iter().any(is_unreadable) {
            self.account.replaced.extend(read.iter().copied().filter(is_unreadable));
            read.retain(|file| !is_unreadable(file));
        }
        self.leaves.entry(form).or_insert_with(|| Leaves::of(value)).sources(&read, self.table, files)
    }

    /// The leaves that bear marks.
    fn marks(
        &self,
        sources: &[(u16, FileNumber)],
        reads: &[(FileNumber, Option<&Handling>)],
        witness: SampleId,
        seen: &Seen,
    ) -> Vec<(u16, Marks)> {
        let marks_of = |&(leaf, file): &(u16, FileNumber)| {
            let (facts, extension) = (self.files.facts(file)?, paths::extension(self.files.path(file)));
            let role = reads.iter().position(|read| read.0 == file)?;
            let mut marks =
                marks::of_read(facts, extension, reads[role].1?, self.survey.facts.tolerates_truncation);
            // The witness's figures are of its own mask.
            let mask = self.reads(witness, witness, seen).get(role).and_then(|read| self.files.facts(read.0));
            if let Some(levels) =
                mask.and_then(|facts| facts.levels.as_deref()).filter(|_| facts.levels.is_some())
            {
                marks |= marks::of_mask(levels, &seen.figures, leaf);
            }
            (!marks.is_empty()).then_some((leaf, marks))
        };
        sources.iter().filter(|_| seen.form().is_some()).filter_map(marks_of).collect()
    }

    fn outcomes(&self, tally: &Tally, cause: Cause, marks: &[(u16, Marks)]) -> Outcomes {
        let (evidence, total) = (&self.survey.evidence, tally.values().sum::<f64>());
        let mut outcomes = Outcomes::default();
        for (result, weight) in tally {
            let result = match result {
                Ok(form) => {
                    let mut value = evidence.forms[*form as usize].clone();
                    mark_leaves(&mut value, &mut 0, marks);
                    Ok(value)
                }
                Err(error) => Err(wording::exception(evidence.error(*error)).because(cause).into()),
            };
            outcomes.add(weight / total, result);
        }
        outcomes
    }

    fn has_nan_target(&self, form: FormId, seen: &Seen) -> bool {
        let leaves =
            self.survey.evidence.forms[self.assessment.contrasts.usual.unwrap_or(form) as usize].leaves();
        let is_target = |leaf: &&Value| matches!(leaf, Value::Array(_)) && !is_plane(leaf);
        let mut nans = seen.figures.iter().filter(|figure| figure.of == Quantity::Nan && figure.value > 0.0);
        nans.any(|figure| leaves.get(usize::from(figure.leaf)).is_some_and(is_target))
    }

    /// The one integer that stands beside a sample's picture.
    fn label(&self, seen: &Seen) -> Option<u32> {
        let leaves = self.survey.evidence.forms[seen.form()? as usize].leaves();
        let is_single = |leaf: &&Value| !matches!(leaf, Value::Array(array) if array.numel() != 1);
        let integers = seen.figures.iter().filter(|figure| figure.of == Quantity::Integer);
        let mut single =
            integers.filter(|figure| leaves.get(usize::from(figure.leaf)).is_some_and(is_single));
        single
            .next()
            .filter(|figure| figure.value >= 0.0 && single.next().is_none())
            .map(|figure| figure.value as u32)
    }

    /// The column that holds the label of every sample that was run.
    fn label_column(&self) -> Option<&'a [serde_json::Value]> {
        let passed = || self.survey.evidence.all().filter(|(_, seen)| seen.form().is_some());
        let labels: Vec<(SampleId, u32)> =
            passed().map(|(sample, seen)| Some((sample, self.label(seen)?))).collect::<Option<_>>()?;
        let mut columns =
            self.survey.facts.columns.iter().filter(|column| !column.is_index() && !labels.is_empty());
        let column = columns
            .find(|column| labels.iter().all(|(sample, label)| column.cells[*sample as usize] == *label));
        column.map(|column| &column.cells[..])
    }
}

/// Such a sample fails as one does that raises by itself. Each has the exception of its own batch, if that was made.
fn refused(survey: &Survey, assessment: &Assessment) -> FxHashMap<SampleId, ErrorId> {
    let (evidence, Assessment { contrasts, tolerated, .. }) = (&survey.evidence, assessment);
    let (mut refused, mut by_form) = (FxHashMap::default(), FxHashMap::default());
    for (samples, attempt) in survey.attempts.all() {
        let End::CollateRaised(error) = attempt.end else { continue };
        let form = evidence.forms.get_index_of(&refusal(evidence.error(error))).map(|form| form as FormId);
        let is_refused = |seen: &Seen| {
            seen.alone == form && contrasts.of_alone(seen).iter().any(|one| !tolerated.contains(one))
        };
        let members: Vec<&SampleId> =
            samples.iter().filter(|sample| evidence.of(**sample).is_some_and(is_refused)).collect();
        // A batch of nothing but samples that are skipped fails for being empty.
        if (1..samples.len()).contains(&members.len()) {
            refused.extend(members.into_iter().map(|sample| (*sample, error)));
            by_form.insert(form, error);
        }
    }
    for (sample, error) in
        evidence.all().filter_map(|(sample, seen)| Some((sample, *by_form.get(&seen.alone)?)))
    {
        refused.entry(sample).or_insert(error);
    }
    refused
}

fn mark_leaves(value: &mut Value, leaf: &mut u16, marks: &[(u16, Marks)]) {
    let own: Marks = marks.iter().filter(|mark| mark.0 == *leaf).map(|mark| mark.1).collect();
    match value {
        Value::List(items) | Value::Tuple(items) => {
            return items.iter_mut().for_each(|item| mark_leaves(item, leaf, marks));
        }
        Value::Dict(entries) => {
            return entries.iter_mut().for_each(|entry| mark_leaves(&mut entry.1, leaf, marks));
        }
        Value::TensorDict(dict) => {
            return dict.fields.iter_mut().for_each(|field| mark_leaves(&mut field.1, leaf, marks));
        }
        Value::Pil(image) => image.marks = own,
        Value::Array(array) => array.marks = own,
        _ => {}
    }
    *leaf = leaf.saturating_add(1);
}
