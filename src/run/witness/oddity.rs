//! The cell that sets a sample at fault apart, which tells the user the row to mend.

use super::assessment::Assessment;
use super::cells::Notes;
use super::survey::Survey;
use super::vouching::Conduct;
use super::wire::Column;
use super::{SampleId, spread};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

const MOST_COMPARED: usize = 2000;

/// The columns in which the sample has a trait that no sound one has.
pub fn odd_cells<'a>(
    survey: &'a Survey,
    assessment: &Assessment,
    sample: SampleId,
) -> Vec<(&'a str, &'a Json)> {
    let is_sound = |one: &SampleId| assessment.conducts[*one as usize] == Conduct::Sound;
    let sound = spread(&Vec::from_iter(survey.evidence.run.iter().copied().filter(is_sound)), MOST_COMPARED);
    let columns = survey.facts.columns.iter().filter(|column| !column.is_index() && !column.is_only_opened);
    let odd = columns.filter(|column| !sound.is_empty() && stands_out(column, sample, &sound));
    odd.map(|column| (&*column.name, &column.cells[sample as usize])).collect()
}

fn stands_out(column: &Column, sample: SampleId, sound: &[SampleId]) -> bool {
    let notes_of = |sample: SampleId| {
        let mut notes = Notes::default();
        notes.cell(0, &column.cells[sample as usize]);
        notes
    };
    let (mut tokens, mut spans) = (FxHashSet::default(), FxHashMap::<u64, (f32, f32)>::default());
    let mut words = FxHashMap::<u64, FxHashSet<u64>>::default();
    for notes in sound.iter().copied().map(notes_of) {
        tokens.extend(notes.tokens);
        for word in notes.words {
            words.entry(word.place).or_default().insert(word.word);
        }
        for (measure, value) in notes.measures {
            let (low, high) = spans.entry(measure).or_insert((value, value));
            (*low, *high) = (low.min(value), high.max(value));
        }
    }
    let own = notes_of(sample);
    let is_class = |known: &&FxHashSet<u64>| known.len() * 2 <= sound.len();
    let is_outside = |(measure, value): &(u64, f32)| {
        spans.get(measure).is_some_and(|(low, high)| !(*low..=*high).contains(value))
    };
    own.tokens.iter().any(|token| !tokens.contains(token))
        || own.measures.iter().any(is_outside)
        || own
            .words
            .iter()
            .any(|one| words.get(&one.place).filter(is_class).is_some_and(|all| !all.contains(&one.word)))
}
