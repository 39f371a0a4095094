//! The plan for a clean copy. A draft is audited, mended and audited again, since one fault can hide another.

mod convert;
mod draft;
mod dropping;
mod listings;
mod record;
mod remedies;
mod splitting;

pub use convert::{Conversion, convert};
pub use record::CleanRecord;
pub(super) use remedies::calls_for_cleaning;

use super::Audit;
use crate::checks::quality::Embeddings;
use crate::checks::{Context, Finding, registry};
use crate::dataset::{FileRef, Layout, LayoutOptions, Sample, yolo_config};
use crate::scan::{self, Colour, Content, Pass, Picture};
use crate::value::wording::{count, list};
use draft::Changes;
use dropping::{Dropping, Why};
use indexmap::{IndexMap, IndexSet};
use record::{Entry, RECORD_VERSION};
use remedies::Remedy;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields)]
pub struct CleanOptions {
    /// The checks to act on, where `default` stands for the usual ones. Left out, just those.
    pub checks: Vec<String>,
    pub skip: Vec<String>,
    /// Convert every picture, and not only those that a finding blames.
    pub rgb: bool,
    pub upright: bool,
    /// The shares of new train, val and test splits.
    pub split: Vec<f64>,
    pub seed: u32,
    /// The copy's absolute path, for the tables that name pictures by the source's.
    pub destination: Option<String>,
}

/// One file of the copy.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct PlannedFile {
    pub path: String,
    /// Its path in the source; null for one that `Cleaner::contents` gives.
    pub from: Option<String>,
    pub conversion: Option<Conversion>,
}

pub struct Cleaner {
    draft: Audit,
    options: CleanOptions,
    record: CleanRecord,
    /// Tried or done, by path, with the reason. `None` for a picture that could not be converted.
    conversions: IndexMap<String, (Option<Conversion>, String)>,
    /// Files that go in the next round, whatever its findings.
    doomed: IndexMap<String, Why>,
    rewritten: IndexSet<String>,
}

const ON_REQUEST: [&str; 2] = ["--rgb", "--upright"];

impl CleanOptions {
    pub fn check(&self) -> Result<(), String> {
        for name in self.checks.iter().chain(&self.skip).filter(|name| *name != "default") {
            if remedies::when_named(name, &registry::find(name)?.fixes).is_none() {
                return Err(format!("No copy can cure {name}. `batchlens explain {name}` says what does."));
            }
        }
        if let Some(name) = Embeddings::CHECKS.into_iter().find(|name| self.names(name)) {
            return Err(format!(
                "clean makes no embeddings, so it cannot find {name}. Leave those files out in the Pipeline that it is given."
            ));
        }
        if self.split.is_empty() { Ok(()) } else { splitting::check_shares(&self.split) }
    }

    fn names(&self, check: &str) -> bool {
        self.checks.iter().any(|name| name == check)
    }

    fn remedy(&self, check: &str) -> Option<Remedy> {
        match () {
            () if self.skip.iter().any(|name| name == check) => None,
            () if self.names(check) => remedies::when_named(check, &registry::find(check).ok()?.fixes),
            () => remedies::by_default(check).filter(|_| self.checks.is_empty() || self.names("default")),
        }
    }
}

impl Cleaner {
    /// The tables and COCO files of `source` must be whole: see `wanted_whole`.
    pub fn new(mut source: Audit, options: CleanOptions) -> Result<Self, String> {
        options.check()?;
        let report = source.report()?;
        check_source(true, matches!(report.dataset.layout, Layout::WebDataset | Layout::Parquet))?;
        let inventory = source.inventory();
        let mut notes = inventory.unseen.clone();
        if !inventory.empty_folders.is_empty() {
            notes.push(format!("Empty folders are not copied: {}.", list(&inventory.empty_folders, 5)));
        }
        let unreadable = inventory.ids().filter_map(|file| {
            let signature = &inventory.facts(file)?.signature;
            let why = matches!(signature.content, Content::Unreadable(_))
                .then(|| signature.problem().unwrap_or_default())?;
            Some((inventory.path(file).to_owned(), ("unreadable-file".to_owned(), why)))
        });
        let mut doomed: IndexMap<String, Why> = unreadable.collect();
        let draft_files = Changes::default().applied_to(inventory);
        let excluded = source.pipeline.as_mut().map(|pipeline| std::mem::take(&mut pipeline.exclude));
        doomed
            .extend(excluded.into_iter().flatten().map(|path| (path, ("exclude".to_owned(), String::new()))));
        let record = CleanRecord {
            version: RECORD_VERSION,
            subject: report.subject.lines.clone(),
            samples_before: report.dataset.splits.iter().map(|split| split.samples + split.left_out).sum(),
            notes,
            ..CleanRecord::default()
        };
        let draft = draft::audit_of(&source, draft_files);
        Ok(Cleaner {
            draft,
            options,
            record,
            conversions: IndexMap::new(),
            doomed,
            rewritten: IndexSet::new(),
        })
    }

    /// Plans on, until it needs pictures: show each to `try_converting`, and ask again. With none, the plan is whole.
    pub fn advance(&mut self) -> Result<Vec<String>, String> {
        loop {
            self.draft.report()?;
            let (context, findings) = self.draft.latest().expect("there is a report");
            let wanted = self.to_convert(&context, findings);
            if !wanted.is_empty() {
                let mut paths = Vec::new();
                for (path, (conversion, reason)) in wanted {
                    paths.extend(conversion.map(|_| path.clone()));
                    self.conversions.insert(path.clone(), (conversion, reason));
                    if conversion.is_none() {
                        self.give_up(
                            &path,
                            "nothing tells whether its annotations were drawn on the turned picture",
                        );
                    }
                }
                if paths.is_empty() {
                    continue;
                }
                return Ok(paths);
            }
            let (dropping, notes) = self.to_drop(&context, findings);
            if dropping.is_empty() {
                self.record.notes.extend(notes);
                return self.finish().map(|()| Vec::new());
            }
            let is_listed = context.dataset.splits.iter().all(|split| split.obstacle.is_none());
            let (changes, expected, entries) = dropping.changes()?;
            if changes.moves.is_empty() && changes.written.is_empty() {
                let paths: Vec<&String> = entries.iter().map(|entry| &entry.path).collect();
                self.record
                    .notes
                    .push(format!("{} could not be taken out of what lists them.", list(&paths, 5)));
                return self.finish().map(|()| Vec::new());
            }
            self.doomed.clear();
            self.record.left_out.extend(entries);
            let expected = (is_listed && !changes.written.is_empty()).then_some(expected);
            self.commit(changes, expected)?;
        }
    }

    /// Puts the converted picture's facts in the draft, where it may turn out to be a copy of another.
    pub fn try_converting(&mut self, path: &str, bytes: &[u8]) {
        let Some((Some(conversion), _)) = self.conversions.get(path) else { return };
        match (convert(bytes, *conversion), self.draft.inventory().find(path)) {
            (Ok(converted), Some(file)) => {
                self.draft.inventory_mut().set_facts(file, scan::scan(&converted, path, Pass::Pixels))
            }
            (Ok(_), None) => {}
            (Err(why), _) => self.give_up(path, &why),
        }
    }

    /// A picture that a finding blames is then left out. Any other is copied as it is.
    fn give_up(&mut self, path: &str, why: &str) {
        let (conversion, reason) = &mut self.conversions[path];
        *conversion = None;
        if ON_REQUEST.contains(&reason.as_str()) {
            self.record.notes.push(format!("{path} was not converted: {why}."));
        } else {
            self.doomed
                .insert(path.to_owned(), (reason.clone(), format!("it could not be converted: {why}")));
        }
    }

    fn to_convert(
        &self,
        context: &Context,
        findings: &[Finding],
    ) -> IndexMap<String, (Option<Conversion>, String)> {
        let inventory = context.inventory;
        let blame = |remedy: Remedy, flag: Option<&'static str>, file: &FileRef| {
            let mut findings = findings.iter().filter(|finding| finding.files.binary_search(file).is_ok());
            findings
                .find(|finding| self.options.remedy(finding.check) == Some(remedy))
                .map(|finding| finding.check)
                .or(flag)
        };
        let signature = |file: &FileRef| Some(&inventory.facts(file.id()?)?.signature);
        let wanted = |sample: &Sample| {
            let path = Some(inventory.path_of(&sample.image))
                .filter(|path| !self.conversions.contains_key(*path))?;
            let picture: &Picture =
                signature(&sample.image)?.picture().filter(|picture| picture.damage.is_none())?;
            let is_rgb = picture.colour == Colour::Rgb && !picture.transparency_key;
            let for_rgb =
                blame(Remedy::ConvertToRgb, self.options.rgb.then_some(ON_REQUEST[0]), &sample.image)
                    .filter(|_| !is_rgb);
            let for_turn =
                blame(Remedy::TurnUpright, self.options.upright.then_some(ON_REQUEST[1]), &sample.image);
            let reason = for_turn.filter(|_| picture.orientation != 1).or(for_rgb)?;
            let mask_size = sample.mask().and_then(|mask| signature(mask)?.size());
            let turn = match picture.orientation {
                1 => Some(false),
                _ => convert::is_annotated_upright(context.dataset.layout, sample, picture, mask_size),
            };
            Some((
                path.to_owned(),
                (turn.map(|turn| Conversion { turn, rgb: for_rgb.is_some() }), reason.to_owned()),
            ))
        };
        context.dataset.samples().filter_map(wanted).collect()
    }

    /// With sentences on what is left alone.
    fn to_drop<'a>(&self, context: &'a Context, findings: &[Finding]) -> (Dropping<'a>, Vec<String>) {
        let mut dropping = Dropping::new(context);
        let doomed = self.doomed.iter().map(|(path, why)| (context.inventory.reference(path), why.clone()));
        dropping.add_files(doomed.collect(), true);
        let mut chosen: Vec<(Remedy, &Finding)> = findings
            .iter()
            .filter_map(|finding| Some((self.options.remedy(finding.check)?, finding)))
            .collect();
        chosen.retain(|(remedy, _)| *remedy >= Remedy::DropSamples);
        chosen
            .sort_by_key(|(remedy, finding)| (*remedy, finding.fixes.iter().any(|fix| fix.files.is_some())));
        let (mut notes, total) = (Vec::new(), context.dataset.samples().count());
        let mut has_faults = !dropping.is_empty();
        for (remedy, finding) in chosen {
            if remedy == Remedy::DropCopies && has_faults {
                break;
            }
            let mut more = Dropping::new(context);
            more.add_finding(finding, remedy);
            if more.inseparable > 0 {
                notes.push(format!(
                    "{} is left as it is for {} in a folder or list that two splits share. Give each split pictures of its own.",
                    finding.check,
                    count(more.inseparable, "picture", "pictures")
                ));
            }
            if let Some(split) = more.emptied_split().filter(|_| remedy == Remedy::DropCopies) {
                notes.push(format!(
                    "{} is left as it is, since its cure would leave {split} empty. Give each split pictures of its own.",
                    finding.check
                ));
                continue;
            }
            if remedy != Remedy::DropCopies
                && more.sample_count() * 2 > total
                && !self.options.names(finding.check)
            {
                notes.push(format!(
                    "{} would cost {}, which points to a fault in how they are read. They are left out only when that check is asked for by name.",
                    finding.check,
                    count(more.sample_count(), "sample", "samples")
                ));
                continue;
            }
            has_faults |= remedy != Remedy::DropCopies && !more.is_empty();
            dropping.absorb(more);
        }
        (dropping, notes)
    }

    /// Refuses changes after which the dataset does not read as the `expected` samples.
    fn commit(&mut self, changes: Changes, expected: Option<Vec<String>>) -> Result<(), String> {
        let mut next = draft::audit_of(&self.draft, changes.applied_to(self.draft.inventory()));
        if let Some(expected) = expected {
            let inventory = next.inventory();
            let dataset = crate::dataset::Dataset::build(inventory, &next.layout_options());
            if !dataset.is_ok_and(|dataset| draft::holds_exactly(inventory, &dataset, expected)) {
                let files = list(&changes.written.keys().collect::<Vec<_>>(), 3);
                let files = if files.is_empty() { "The folders".into() } else { files };
                return Err(format!(
                    "{files} cannot be rewritten truly: read again, the dataset would hold other samples than it should."
                ));
            }
        }
        self.rewritten.extend(changes.written.into_keys());
        std::mem::swap(&mut self.draft, &mut next);
        Ok(())
    }

    fn finish(&mut self) -> Result<(), String> {
        if self.options.split.is_empty() {
            self.detach_yolo_config();
        } else {
            self.split()?;
        }
        let report = self.draft.report()?;
        self.record.samples =
            report.dataset.splits.iter().map(|split| (split.name.clone(), split.samples)).collect();
        if self.record.samples.values().all(|samples| *samples == 0) {
            return Err(format!("The copy would hold no sample. {}", report.summary));
        }
        self.point_at_destination();
        let inventory = self.draft.inventory();
        self.record.rewritten =
            self.rewritten.iter().filter(|path| inventory.find(path).is_some()).cloned().collect();
        for (path, (conversion, reason)) in &self.conversions {
            let is_kept = inventory.find(self.record.moved.get(path).unwrap_or(path)).is_some();
            let detail = match conversion.filter(|_| is_kept) {
                None => continue,
                Some(Conversion { turn: true, rgb: true }) => "turned upright, and made RGB",
                Some(Conversion { turn: true, .. }) => "turned upright",
                Some(Conversion { rgb: true, .. }) => "made RGB",
                Some(_) => "its EXIF orientation is removed, since its annotations fit the stored pixels",
            };
            self.record.converted.push(Entry {
                path: path.clone(),
                reason: reason.clone(),
                detail: detail.into(),
            });
        }
        Ok(())
    }

    fn split(&mut self) -> Result<(), String> {
        let (context, _) = self.draft.latest().expect("there is a report");
        let (changes, expected) = splitting::changes(&context, &self.options.split, self.options.seed)?;
        let mut moves: Vec<_> = changes.moves.iter().collect();
        moves.sort_unstable();
        for (file, to) in moves {
            let path = context.inventory.path(*file).to_owned();
            match to {
                Some(to) => drop(self.record.moved.insert(path, to.clone())),
                None if changes.written.contains_key(&path) => {}
                None => self.record.left_out.push(Entry {
                    path,
                    reason: "--split".into(),
                    detail: "the new splits do not use it".into(),
                }),
            }
        }
        self.draft.layout = Some(LayoutOptions { splits: None, table: None, ..self.draft.layout_options() });
        self.commit(changes, Some(expected))
    }

    /// With its `path`, the copy's YAML would lead Ultralytics back to the source.
    fn detach_yolo_config(&mut self) {
        let (context, _) = self.draft.latest().expect("there is a report");
        let inventory = context.inventory;
        let Some(file) = yolo_config(inventory).filter(|_| context.dataset.layout == Layout::Yolo) else {
            return;
        };
        let (path, yaml) = (inventory.path(file).to_owned(), inventory.whole(file).unwrap_or_default());
        let detached = listings::without_keys(yaml, &["path"]);
        if detached == yaml {
            return;
        }
        let splits = context.dataset.splits.iter();
        let expected = splits.flat_map(|split| {
            split.samples.iter().map(|sample| draft::essence(inventory, &split.name, split, sample))
        });
        let changes = Changes { written: [(path.clone(), detached)].into(), ..Changes::default() };
        if self.commit(changes, Some(expected.collect())).is_err() {
            self.record
                .notes
                .push(format!("The path in {path} may lead to the source. Make it lead to the copy."));
        }
    }

    /// So would a table or a list that names pictures by their absolute paths.
    fn point_at_destination(&mut self) {
        let inventory = self.draft.inventory();
        let source = format!("{}/", inventory.location);
        let mut written = Vec::new();
        for file in inventory.ids().filter(|_| source.len() > 1) {
            let text = inventory.whole(file).and_then(|bytes| std::str::from_utf8(bytes).ok());
            let Some(text) = text.filter(|text| text.contains(&source)) else { continue };
            match &self.options.destination {
                Some(to) => written.push((file, text.replace(&source, &format!("{to}/")))),
                None => self
                    .record
                    .notes
                    .push(format!("{} names files by the source's absolute path.", inventory.path(file))),
            }
        }
        for (file, text) in written {
            self.rewritten.insert(self.draft.inventory().path(file).to_owned());
            self.draft.inventory_mut().set_sidecar(file, text.into_bytes().into());
        }
    }

    pub fn record(&self) -> &CleanRecord {
        &self.record
    }

    /// Where the copy's samples are, for its own audit.
    pub fn layout(&self) -> LayoutOptions {
        self.draft.layout_options()
    }

    pub fn files(&self) -> Vec<PlannedFile> {
        let inventory = self.draft.inventory();
        let origins: IndexMap<&str, &str> =
            self.record.moved.iter().map(|(from, to)| (to.as_str(), from.as_str())).collect();
        let planned = |path: &str| {
            let from = (!self.rewritten.contains(path)).then(|| origins.get(path).copied().unwrap_or(path));
            let conversion = from.and_then(|from| self.conversions.get(from)?.0);
            PlannedFile { path: path.to_owned(), from: from.map(str::to_owned), conversion }
        };
        inventory.ids().map(|file| planned(inventory.path(file))).collect()
    }

    /// Of a file that was rewritten.
    pub fn contents(&self, path: &str) -> Option<&[u8]> {
        self.draft.inventory().sidecar(self.draft.inventory().find(path)?)
    }
}

/// Whether a copy can be made of files that are at hand or not, and that lie inside shards or Parquet files or not.
pub fn check_source(are_present: bool, are_packed: bool) -> Result<(), String> {
    match (are_present, are_packed) {
        (false, _) => Err("Saved facts hold no pictures, so there is nothing to copy.".into()),
        (_, true) => {
            Err("clean does not write shards or Parquet files. Filter by manifest.jsonl as you load.".into())
        }
        _ => Ok(()),
    }
}

/// Gives the source one of the files that `wanted_whole` names.
pub fn set_whole(source: &mut Audit, path: &str, bytes: Vec<u8>) {
    if let Some(file) = source.inventory().find(path) {
        source.inventory_mut().set_sidecar(file, bytes.into());
    }
}

/// The files of which the facts hold only a digest, and that may have to be rewritten.
pub fn wanted_whole(source: &Audit) -> Vec<String> {
    let inventory = source.inventory();
    let is_digest = |file: &_| matches!(inventory.kept(*file), Some(crate::dataset::sidecar::Kept::Coco(_)));
    inventory.ids().filter(is_digest).map(|file| inventory.path(file).to_owned()).collect()
}
