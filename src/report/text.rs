//! The report as it reads in a terminal.

use super::traceback::Trace;
use super::{FileCounts, Report, ReportedFinding, SplitSummary, Verdict};
use crate::checks::{Fix, Severity};
use crate::run::CodeLine;
use crate::value::names::{drives_terminal, escaped_byte};
use crate::value::wording::{count, list, number};
use indexmap::IndexMap;

const WIDTH: usize = 100;
const MOST_FILES: usize = 8;
const MOST_BINS: usize = 6;
const MOST_CLASSES: usize = 40;
const BAR_WIDTH: usize = 24;

pub(super) const PLAIN: &str = "";
pub(super) const BOLD: &str = "1";
pub(super) const DIM: &str = "2";
pub(super) const RED: &str = "1;31";
pub(super) const GREEN: &str = "1;32";
pub(super) const YELLOW: &str = "1;33";
pub(super) const CYAN: &str = "36";

/// Makes control and direction characters visible, so that a file name cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let show = |letter: char| match escaped_byte(letter) {
        Some(byte) => format!("\\x{byte:02x}"),
        None if drives_terminal(letter) => letter.escape_default().to_string(),
        None => letter.to_string(),
    };
    text.chars().map(show).collect()
}

pub(super) struct Page {
    pub text: String,
    colour: bool,
}

impl Page {
    pub fn new(colour: bool) -> Self {
        Page { text: String::new(), colour }
    }

    pub fn line(&mut self, indent: usize, parts: &[(&str, &str)]) {
        self.text += &" ".repeat(indent);
        for (style, text) in parts {
            let text = printable(text);
            self.text +=
                &if self.colour && !style.is_empty() { format!("\x1b[{style}m{text}\x1b[0m") } else { text };
        }
        self.text.push('\n');
    }

    pub fn paragraph(&mut self, indent: usize, style: &str, text: &str) {
        let mut line = String::new();
        for word in text.split(' ') {
            if !line.is_empty() && indent + line.chars().count() + word.chars().count() >= WIDTH {
                self.line(indent, &[(style, std::mem::take(&mut line).trim_end())]);
            }
            line = line + word + " ";
        }
        self.line(indent, &[(style, line.trim_end())]);
    }

    pub fn heading(&mut self, title: &str) {
        self.line(0, &[]);
        self.line(0, &[(BOLD, title)]);
    }

    pub fn code_line(&mut self, indent: usize, line: Option<&CodeLine>) {
        if let Some(line) = line {
            self.line(indent, &[(DIM, &format!("{}:{}  ", line.file, line.line)), (CYAN, line.text.trim())]);
        }
    }

    pub fn files(
        &mut self,
        files: &[impl AsRef<str>],
        most: usize,
        notes: Option<&IndexMap<String, String>>,
    ) {
        for file in files.iter().take(most).map(AsRef::as_ref) {
            let note =
                notes.and_then(|notes| notes.get(file)).map_or(String::new(), |note| format!("  ({note})"));
            self.line(4, &[(PLAIN, file), (DIM, &note)]);
        }
        if files.len() > most {
            self.line(
                4,
                &[(DIM, &format!("and {} more (--json lists them all)", number(files.len() - most)))],
            );
        }
    }

    fn verdict(&mut self, report: &Report) {
        let style = match report.verdict {
            Verdict::Passes => GREEN,
            Verdict::Crashes => RED,
            Verdict::MayCrash | Verdict::Unknown => YELLOW,
        };
        self.line(
            0,
            &[(style, &report.verdict.word().to_uppercase()), (PLAIN, "  "), (BOLD, &report.summary)],
        );
        report.subject.lines.iter().for_each(|line| self.paragraph(2, DIM, line));
        if let Some(failure) = &report.failure {
            self.line(0, &[]);
            for line in format!("{}: {}", failure.kind, failure.message).lines() {
                self.line(2, &[(RED, line)]);
            }
            self.code_line(2, failure.line.as_ref());
            if !failure.files.is_empty() {
                self.paragraph(2, PLAIN, &format!("because of {}", list(&failure.files, 4)));
            }
        }
    }

    pub fn finding_title(&mut self, severity: Severity, title: &str, check: &str) {
        let style = match severity {
            Severity::Crash => RED,
            Severity::Silent => YELLOW,
            Severity::Advice => CYAN,
        };
        self.line(0, &[]);
        self.line(
            0,
            &[(style, severity.word()), (PLAIN, "  "), (BOLD, title), (DIM, &format!("  [{check}]"))],
        );
    }

    fn finding(&mut self, finding: &ReportedFinding) {
        let most = if finding.severity == Severity::Advice { 3 } else { MOST_FILES };
        self.finding_title(finding.severity, &finding.title, &finding.check);
        self.paragraph(2, PLAIN, &finding.message);
        self.code_line(2, finding.line.as_ref());
        match &finding.groups {
            Some(groups) => {
                self.files(&groups.iter().map(|group| list(group, 4)).collect::<Vec<_>>(), most, None)
            }
            None => self.files(&finding.files, most, finding.notes.as_ref()),
        }
        finding.fixes.iter().for_each(|fix| self.fix(fix));
    }

    fn fix(&mut self, fix: &Fix) {
        let label = if fix.checked { "fix (checked): " } else { "fix: " };
        self.line(2, &[(GREEN, label), (PLAIN, &fix.title), (DIM, &format!(". Cost: {}", fix.cost))]);
        let diff =
            if let crate::checks::Change::Script { diff, .. } = &fix.change { Some(diff) } else { None };
        for line in diff.or(fix.code.as_ref()).into_iter().flat_map(|code| code.lines()) {
            self.line(6, &[(CYAN, line)]);
        }
    }

    fn histogram(&mut self, title: &str, bins: &IndexMap<String, u32>) {
        let largest = bins.values().copied().max().unwrap_or(1) as usize;
        let rest: u32 = bins.values().skip(MOST_BINS).sum();
        let others = (rest > 0).then(|| (format!("{} others", number(bins.len() - MOST_BINS)), rest));
        for (index, (name, files)) in
            bins.iter().take(MOST_BINS).map(|(name, files)| (name.clone(), *files)).chain(others).enumerate()
        {
            let bar = "█".repeat((files as usize * BAR_WIDTH / largest).clamp(1, BAR_WIDTH));
            let title = if index == 0 { title } else { "" };
            self.line(
                2,
                &[(PLAIN, &format!("{title:<9}{name:>13} {:>9} ", number(files as usize))), (DIM, &bar)],
            );
        }
    }

    fn dataset(&mut self, report: &Report) {
        self.heading("Files");
        self.paragraph(2, PLAIN, &report.files.sentence());
        if report.pipeline.is_some() {
            self.paragraph(2, PLAIN, &report.dataset.reading);
            report.dataset.splits.iter().for_each(|split| self.paragraph(4, PLAIN, &split.sentence()));
            for group in &report.dataset.skipped {
                self.paragraph(
                    2,
                    DIM,
                    &format!("Skipped, {}: {}", group.why.trim_end_matches('.'), list(&group.files, 3)),
                );
            }
        }
        self.line(0, &[]);
        self.histogram("Channels", &report.histograms.channels);
        self.histogram("Format", &report.histograms.format);
        self.histogram("Size", &report.histograms.size);
        if let Some(stats) = &report.channel_stats {
            self.line(0, &[]);
            self.line(2, &[(CYAN, &stats.code)]);
            self.paragraph(2, DIM, &stats.method);
        }
    }

    fn caveats(&mut self, report: &Report) {
        if !report.alternatives.is_empty() {
            self.heading("Other pipelines");
        }
        for other in &report.alternatives {
            self.line(
                2,
                &[
                    (PLAIN, &format!("{:<24}", other.title)),
                    (BOLD, &format!("{:<11}", other.verdict.word())),
                    (DIM, &other.summary),
                ],
            );
        }
        if !report.unmodelled.is_empty() {
            self.heading("Not modelled");
        }
        for entry in &report.unmodelled {
            let line =
                entry.line.as_ref().map_or(String::new(), |line| format!(" ({}:{})", line.file, line.line));
            let effect = if entry.matters { ", which could change the verdict" } else { "" };
            self.paragraph(
                2,
                if entry.matters { PLAIN } else { DIM },
                &format!("{}{line}{effect}", entry.what.trim_end_matches('.')),
            );
            self.files(&entry.files, 3, None);
        }
        if !report.assumptions.is_empty() {
            self.heading("Assumed");
        }
        report.assumptions.iter().for_each(|assumption| self.paragraph(2, PLAIN, assumption));
    }
}

impl Report {
    /// The verdict and what stands in the way of "passes", for an exception's message.
    pub fn alarm(&self) -> String {
        let mut page = Page::new(false);
        page.verdict(self);
        self.findings
            .iter()
            .filter(|finding| finding.severity == Severity::Crash)
            .for_each(|crash| page.finding(crash));
        for gap in self.unmodelled.iter().filter(|gap| gap.matters) {
            page.paragraph(2, PLAIN, &format!("Not known: {}", gap.what));
        }
        page.text.trim_end().to_owned()
    }

    pub fn text(&self, colour: bool) -> String {
        let mut page = Page::new(colour);
        page.verdict(self);
        let (advice, faults): (Vec<_>, Vec<_>) =
            self.findings.iter().partition(|finding| finding.severity == Severity::Advice);
        faults.into_iter().for_each(|finding| page.finding(finding));
        page.caveats(self);
        page.dataset(self);
        advice.into_iter().for_each(|finding| page.finding(finding));
        page.text
    }
}

impl Trace {
    pub fn text(&self, colour: bool) -> String {
        let mut page = Page::new(colour);
        page.line(0, &[(BOLD, "Your traceback")]);
        self.exception.iter().for_each(|exception| page.line(2, &[(RED, exception)]));
        page.paragraph(2, PLAIN, &self.summary);
        for found in &self.matches {
            page.paragraph(2, PLAIN, &found.message);
            page.files(&found.files, MOST_FILES, None);
        }
        page.text
    }
}

impl Verdict {
    pub(super) fn word(self) -> &'static str {
        match self {
            Verdict::Passes => "passes",
            Verdict::Crashes => "crashes",
            Verdict::MayCrash => "may crash",
            Verdict::Unknown => "unknown",
        }
    }
}

impl Severity {
    pub(super) fn word(self) -> &'static str {
        match self {
            Severity::Crash => "crash",
            Severity::Silent => "silent",
            Severity::Advice => "advice",
        }
    }
}

impl SplitSummary {
    /// "train, 4 samples: cat (3) and dog (1)".
    fn sentence(&self) -> String {
        let mut sentence = format!("{}, {}", self.name, count(self.samples as usize, "sample", "samples"));
        if self.left_out > 0 {
            sentence += &format!(" and {} left out", number(self.left_out as usize));
        }
        let counted = |(class, files): (&String, &u32)| format!("{class} ({})", number(*files as usize));
        let classes: Vec<String> = self.classes.iter().zip(&self.class_counts).map(counted).collect();
        if classes.is_empty() { sentence } else { format!("{sentence}: {}", list(&classes, MOST_CLASSES)) }
    }
}

impl FileCounts {
    pub(super) fn sentence(&self) -> String {
        let parts = [
            (self.images, "image", "images"),
            (self.damaged, "damaged", "damaged"),
            (self.not_images, "that is no image", "that are no images"),
            (self.unreadable, "that could not be read", "that could not be read"),
            (self.not_checked, "not checked", "not checked"),
            (self.pending, "not scanned yet", "not scanned yet"),
        ];
        let present: Vec<String> = parts
            .iter()
            .filter(|part| part.0 > 0)
            .map(|(files, one, many)| count(*files as usize, one, many))
            .collect();
        if present.is_empty() {
            return "No files.".into();
        }
        format!("{}: {}.", count(self.total as usize, "file", "files"), list(&present, parts.len()))
    }
}
