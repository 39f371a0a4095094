//! A gate's outcome for a terminal, GitHub's annotations, a Markdown summary and JUnit.

use super::{Gate, Outcome};
use crate::dataset::paths;
use crate::report::export::escape;
use crate::report::saved::SavedFinding;
use crate::report::text::{DIM, GREEN, PLAIN, Page, RED, YELLOW, printable};
use crate::value::wording::number;
use serde::Deserialize;

/// GitHub shows few annotations of a step, and refuses a summary of over a megabyte.
const MOST_FILES: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, tsify::Tsify)]
pub enum GateFormat {
    #[serde(rename = "github")]
    GitHub,
    #[serde(rename = "summary.md")]
    Markdown,
    #[serde(rename = "junit.xml")]
    JUnit,
}

fn noted(finding: &SavedFinding, path: &String) -> String {
    finding.notes.get(path).map_or_else(|| path.clone(), |note| format!("{path} ({note})"))
}

impl Gate {
    pub fn format(&self, format: GateFormat) -> String {
        match format {
            GateFormat::GitHub => self.annotations(),
            GateFormat::Markdown => self.markdown(),
            GateFormat::JUnit => self.junit(),
        }
    }

    /// In place of the report, which would name the baseline's files too.
    pub fn text(&self, colour: bool) -> String {
        let mut page = Page::new(colour);
        let style = match self.outcome() {
            Outcome::Passes => GREEN,
            Outcome::Fails => RED,
            Outcome::Unknown => YELLOW,
        };
        page.paragraph(0, style, &self.headline());
        self.grounds().iter().for_each(|line| page.paragraph(2, DIM, line));
        for finding in self.failing.iter().chain(&self.tolerated) {
            page.finding_title(finding.severity, &finding.title, &finding.check);
            page.code_line(2, finding.line.as_ref());
            page.files(&finding.files, MOST_FILES, Some(&finding.notes));
            finding
                .fixes
                .iter()
                .take(1)
                .for_each(|fix| page.line(2, &[(GREEN, "fix: "), (PLAIN, &fix.title)]));
        }
        for gap in &self.gaps {
            page.heading(&format!("Not checked: {}", gap.what));
            page.files(&gap.files, MOST_FILES, None);
        }
        page.text
    }

    fn annotations(&self) -> String {
        // With no line break left in it, a name cannot start a command of its own.
        let data = |text: &str| printable(text).replace('%', "%25");
        let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
        let mut text = String::new();
        let mut add = |level: &str, place: String, title: &str, message: &str| {
            text += &format!("::{level} {place}title={}::{}\n", property(title), data(message));
        };
        for (level, findings) in [("error", &self.failing), ("warning", &self.tolerated)] {
            for finding in findings {
                let title = format!("batchlens {}", finding.check);
                for path in finding.files.iter().take(MOST_FILES) {
                    let place = format!("file={},", property(&paths::join(&self.root, path)));
                    add(level, place, &title, &format!("{}: {}", finding.title, noted(finding, path)));
                }
                if finding.files.is_empty() {
                    let line = finding.line.as_ref();
                    let place = line.map(|line| format!("file={},line={},", property(&line.file), line.line));
                    add(
                        level,
                        place.unwrap_or_default(),
                        &title,
                        &format!("{}. {}", finding.title, finding.message),
                    );
                }
            }
        }
        let level = if self.outcome() == Outcome::Passes { "notice" } else { "error" };
        add(level, String::new(), "batchlens", &format!("{} {}", self.headline(), self.grounds().join(" ")));
        text
    }

    fn markdown(&self) -> String {
        let mut text = format!("## batchlens\n\n**{}**\n\n", inert(&self.headline()));
        text.extend(self.grounds().iter().map(|line| format!("- {}\n", inert(line))));
        let findings = [("Fails", &self.failing), ("Does not fail", &self.tolerated)];
        for (effect, finding) in
            findings.iter().flat_map(|(effect, all)| all.iter().map(move |one| (effect, one)))
        {
            let (title, severity) = (inert(&finding.title), finding.severity.word());
            text += &format!("\n### {title}\n\n{effect} the gate: `{}`, {severity}.\n\n", finding.check);
            text += &bullets(finding.files.iter().map(|path| noted(finding, path)));
            text.extend(finding.fixes.first().map(|fix| format!("\nFix: {}.\n", inert(&fix.title))));
        }
        for gap in &self.gaps {
            text +=
                &format!("\n### Not checked: {}\n\n{}", inert(&gap.what), bullets(gap.files.iter().cloned()));
        }
        text
    }

    fn junit(&self) -> String {
        let case = |name: &str, inside: String| {
            format!("    <testcase classname=\"batchlens\" name=\"{}\">{inside}</testcase>\n", xml(name))
        };
        let element = |tag: &str, message: &str, lines: Vec<String>| {
            let body: Vec<String> = lines.iter().map(|line| xml(line)).collect();
            format!("<{tag} message=\"{}\">{}</{tag}>", xml(message), body.join("\n"))
        };
        let of_finding = |tag: &str, finding: &SavedFinding| {
            let files = finding.files.iter().map(|path| noted(finding, path));
            case(&finding.check, element(tag, &finding.title, files.collect()))
        };
        let verdict = match self.has_bare_crash {
            true => element("failure", &self.headline(), self.grounds()),
            false => format!(
                "<system-out>{}</system-out>",
                xml(&format!("{} {}", self.headline(), self.grounds().join(" ")))
            ),
        };
        let mut cases = vec![case("verdict", verdict)];
        cases.extend(self.failing.iter().map(|finding| of_finding("failure", finding)));
        cases.extend(self.tolerated.iter().map(|finding| of_finding("skipped", finding)));
        cases.extend(
            self.gaps.iter().map(|gap| case("not checked", element("error", &gap.what, gap.files.clone()))),
        );
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"batchlens\" tests=\"{}\" \
             failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
            cases.len(),
            self.failing.len() + usize::from(self.has_bare_crash),
            self.gaps.len(),
            self.tolerated.len(),
            cases.concat()
        )
    }
}

/// XML has no way to write these two characters.
fn xml(text: &str) -> String {
    escape(&printable(text)).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// Text that Markdown shows as it is: no markup, link or HTML.
fn inert(text: &str) -> String {
    let guard = |letter: char| "\\`*_[]<>#|~&!@$:+".contains(letter).then_some('\\');
    printable(text).chars().flat_map(|letter| guard(letter).into_iter().chain([letter])).collect()
}

fn bullets(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MOST_FILES).filter(|more| *more > 0);
    let items = items.take(MOST_FILES).chain(more.map(|more| format!("and {} more", number(more))));
    items.map(|item| format!("- {}\n", inert(&item))).collect()
}
