//! From a pasted traceback to the files or settings that can produce it.

mod read;
mod suspects;
mod symptom;

use crate::checks::{Context, Finding};
use serde::Serialize;
use symptom::Symptom;
use tsify::Tsify;

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Trace {
    /// The innermost exception, as Python printed it.
    pub exception: Option<String>,
    /// What it means, or that nothing matches.
    pub summary: String,
    pub matches: Vec<TraceMatch>,
}

#[derive(Clone, Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct TraceMatch {
    pub message: String,
    /// Empty when a setting is the cause.
    pub files: Vec<String>,
    /// The finding of the current report that predicts this exception, if one does.
    pub check: Option<String>,
}

pub fn trace(context: &Context, findings: &[Finding], traceback: &str) -> Trace {
    let exceptions = read::exceptions(traceback);
    let recognised = exceptions.iter().rev().find_map(|line| Some((line, Symptom::of(line)?)));
    // People also paste the message alone, without its class.
    let lines = read::lines(traceback);
    let recognised = recognised.or_else(|| {
        lines.iter().filter(|_| exceptions.is_empty()).find_map(|line| Some((line, Symptom::of(line)?)))
    });
    let Some(exception) = recognised.as_ref().map(|(line, _)| *line).or(exceptions.last()) else {
        let summary =
            "No exception was found in this text. Paste the traceback down to its last line.".into();
        return Trace { exception: None, summary, matches: Vec::new() };
    };
    let symptom = recognised.map(|(_, symptom)| symptom);
    let matches = suspects::find(context, findings, exception, symptom.as_ref());
    let summary = match (&symptom, matches.is_empty()) {
        (Some(symptom), false) => symptom.meaning().to_owned(),
        (Some(symptom), true) => format!(
            "{} Nothing in this folder matches it: it may come from other files, or from code that was not given.",
            symptom.meaning()
        ),
        (None, false) => "The simulation predicts this exception.".into(),
        (None, true) => {
            "Nothing matches: this is not an exception that we know image files or batches to cause.".into()
        }
    };
    Trace { exception: Some(exception.clone()), summary, matches }
}
