//! Two versions of a dataset side by side: files, classes, histograms and findings.

use super::saved::{SavedFinding, SavedReport};
use super::text::{DIM, PLAIN, Page};
use super::{Verdict, news};
use crate::checks::Severity;
use crate::dataset::{Dataset, FileId, Inventory};
use crate::run::Pipeline;
use crate::value::wording::number;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde::Serialize;

const DIFF_VERSION: u32 = 1;
const MOST_LINES: usize = 12;

pub struct Version {
    pub report: SavedReport,
    /// `None` for a saved report, which does not list the sound files.
    pub inventory: Option<Inventory>,
}

#[derive(Serialize)]
pub struct Diff {
    version: u32,
    verdicts: [Verdict; 2],
    /// What each verdict is a verdict on.
    subjects: [Vec<String>; 2],
    files: Option<Files>,
    splits: Vec<Count>,
    /// Pictures or boxes, by `split/class`.
    classes: Option<Vec<Count>>,
    histograms: IndexMap<String, Vec<Count>>,
    new_findings: Vec<Brief>,
    gone_findings: Vec<Brief>,
}

#[derive(Default, Serialize)]
struct Files {
    added: Vec<String>,
    removed: Vec<String>,
    changed: Vec<String>,
    /// The same bytes under another path, as a relabelled picture has.
    moved: Vec<[String; 2]>,
}

/// Only counts that differ are given.
#[derive(Serialize)]
struct Count {
    name: String,
    before: u32,
    after: u32,
}

#[derive(Serialize)]
struct Brief {
    check: String,
    severity: Severity,
    title: String,
    files: Vec<String>,
}

type Counts = IndexMap<String, u32>;

fn differing(before: &Counts, after: &Counts) -> Vec<Count> {
    let of = |counts: &Counts, name: &String| counts.get(name).copied().unwrap_or(0);
    let names: IndexSet<&String> = before.keys().chain(after.keys()).collect();
    let counts = names.into_iter().map(|name| Count {
        name: name.clone(),
        before: of(before, name),
        after: of(after, name),
    });
    counts.filter(|count| count.before != count.after).collect()
}

impl Version {
    fn splits(&self) -> Counts {
        self.report.dataset.splits.iter().map(|split| (split.name.clone(), split.samples)).collect()
    }

    fn classes(&self) -> Option<Counts> {
        let pipeline = self.report.pipeline.as_ref().and_then(|json| Pipeline::parse(&json.to_string()).ok());
        let dataset = Dataset::build(self.inventory.as_ref()?, &pipeline.unwrap_or_default().dataset).ok()?;
        let mut counts = Counts::new();
        for split in &dataset.splits {
            let mut tally = vec![0; split.classes.len()];
            for sample in &split.samples {
                let classes = sample.label.into_iter().chain(sample.boxes().iter().map(|found| found.class));
                classes.for_each(|class| {
                    tally.get_mut(class as usize).into_iter().for_each(|count| *count += 1)
                });
            }
            counts.extend(split.classes.iter().map(|class| format!("{}/{class}", split.name)).zip(tally));
        }
        Some(counts)
    }
}

impl Files {
    fn between(before: &Inventory, after: &Inventory) -> Self {
        let contents =
            |inventory: &Inventory, file| inventory.facts(file).map(|facts| (facts.bytes, facts.hash));
        let mut gone = FxHashMap::<_, Vec<FileId>>::default();
        for file in before.ids().rev().filter(|file| after.find(before.path(*file)).is_none()) {
            gone.entry(contents(before, file)).or_default().push(file);
        }
        let mut files = Files::default();
        for file in after.ids() {
            let (path, now) = (after.path(file).to_owned(), contents(after, file));
            let is_telling = now.is_some_and(|(bytes, hash)| bytes > 0 && hash != 0);
            match before.find(&path) {
                Some(old) if contents(before, old) == now => {}
                Some(_) => files.changed.push(path),
                None => match gone.get_mut(&now).filter(|_| is_telling).and_then(Vec::pop) {
                    Some(old) => files.moved.push([before.path(old).to_owned(), path]),
                    None => files.added.push(path),
                },
            }
        }
        files.removed = gone.into_values().flatten().map(|file| before.path(file).to_owned()).collect();
        files.removed.sort_unstable();
        files
    }
}

impl Diff {
    pub fn between(before: &Version, after: &Version) -> Self {
        let only_in = |one: &Version, other: &Version| {
            let brief =
                |SavedFinding { check, severity, title, files, .. }| Brief { check, severity, title, files };
            news::findings(&one.report, &other.report).into_iter().map(brief).collect()
        };
        let histogram = |(name, bins): (&String, &Counts)| {
            (name.clone(), differing(before.report.histograms.get(name).unwrap_or(&Counts::new()), bins))
        };
        Diff {
            version: DIFF_VERSION,
            verdicts: [before, after].map(|version| version.report.verdict),
            subjects: [before, after].map(|version| version.report.subject.lines.clone()),
            files: before
                .inventory
                .as_ref()
                .zip(after.inventory.as_ref())
                .map(|(old, new)| Files::between(old, new)),
            splits: differing(&before.splits(), &after.splits()),
            classes: before.classes().zip(after.classes()).map(|(old, new)| differing(&old, &new)),
            histograms: after.report.histograms.iter().map(histogram).collect(),
            new_findings: only_in(after, before),
            gone_findings: only_in(before, after),
        }
    }

    pub fn text(&self, colour: bool) -> String {
        let mut page = Page::new(colour);
        let [before, after] = self.verdicts.map(Verdict::word);
        page.line(0, &[(PLAIN, &format!("Verdict: {before} -> {after}"))]);
        let subjects: IndexSet<&String> = self.subjects.iter().flatten().collect();
        subjects.into_iter().for_each(|line| page.paragraph(2, DIM, line));
        if self.files.is_none() {
            page.paragraph(
                2,
                DIM,
                "A saved report does not list its files, so files and classes are not compared.",
            );
        }
        let unchanged = page.text.len();
        let mut section = |title: &str, lines: &[String]| {
            if !lines.is_empty() {
                page.heading(&format!("{title} ({})", number(lines.len())));
                page.files(lines, MOST_LINES, None);
            }
        };
        if let Some(files) = &self.files {
            section("Files added", &files.added);
            section("Files removed", &files.removed);
            section("Files changed", &files.changed);
            section("Files moved", &files.moved.iter().map(|paths| paths.join(" -> ")).collect::<Vec<_>>());
        }
        let lines = |counts: &[Count]| -> Vec<String> {
            let line = |Count { name, before, after }: &Count| {
                format!("{name}: {} -> {}", number(*before as usize), number(*after as usize))
            };
            counts.iter().map(line).collect()
        };
        section("Splits", &lines(&self.splits));
        section("Classes", &lines(self.classes.as_deref().unwrap_or_default()));
        self.histograms
            .iter()
            .for_each(|(name, counts)| section(&format!("Files by {name}"), &lines(counts)));
        for (title, findings) in
            [("New findings", &self.new_findings), ("Findings that are gone", &self.gone_findings)]
        {
            findings.iter().take(1).for_each(|_| page.heading(title));
            for finding in findings {
                page.finding_title(finding.severity, &finding.title, &finding.check);
                page.files(&finding.files, MOST_LINES, None);
            }
        }
        if page.text.len() == unchanged {
            page.heading("Nothing else differs.");
        }
        page.text
    }
}
