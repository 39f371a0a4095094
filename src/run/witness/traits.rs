//! Each sample's traits: the facts about its files and cells that can change what becomes of it.
//!
//! A token is one that a sample has or lacks, such as its kind or a value in its mask. A measure is a
//! magnitude, such as its width.

use super::cells::Notes;
use super::files::{FileNumber, Files};
use super::sources::Roles;
use super::wire::LoaderFacts;
use super::{SampleId, hash};
use crate::dataset::paths;
use crate::pixels::PixelStats;
use crate::scan::{Content, Details, FileFacts, OtherKind, Picture, Signature};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value as Json;
use std::ops::Range;
use std::sync::Arc;

/// A column with more distinct words than this, or than a quarter of the samples, holds names or prose.
const MOST_WORDS: usize = 2000;
/// Past so many, integers are magnitudes and not classes.
const MOST_NUMBERS: usize = 128;

/// What one sample in so many lacks, nearly all have.
const RARE: u32 = 20;

#[derive(Default)]
pub struct Traits {
    samples: Vec<SampleTraits>,
    tokens: Vec<u32>,
    measures: Vec<(u32, f32)>,
    pub token_count: usize,
    pub measure_count: usize,
}

pub struct SampleTraits {
    /// A token for its part of the Dataset, and the format, mode, depth and damage of each file.
    pub kind: u32,
    /// A token for its kind and the exact sizes of its pictures. It is not among `tokens`.
    pub size: u32,
    /// Something in its files is beyond the scan, so only running it tells.
    pub is_opaque: bool,
    /// It is opaque because a file of its that is no picture, such as a table or a shard, serves others too.
    pub shares_file: bool,
    /// It has files or pixels that we know of.
    pub has_contents: bool,
    tokens: Range<usize>,
    measures: Range<usize>,
}

impl Traits {
    pub fn of(facts: &LoaderFacts, roles: &[Roles], files: &Files) -> Self {
        let mut traits = Traits::default();
        let mut reader = FileReader { files, kinds: FxHashMap::default() };
        let (mut tokens, mut measures) =
            <(IndexSet<u64, FxBuildHasher>, IndexSet<u64, FxBuildHasher>)>::default();
        let mut vocabularies = Vocabularies::new(roles.len());
        let columns: Vec<_> = (0..)
            .zip(&facts.columns)
            .filter(|(_, column)| !column.is_index() && !column.is_only_opened)
            .collect();
        let companies: Vec<_> = columns.iter().map(|(_, column)| companies(&column.cells)).collect();
        let shared = shared_files(facts, roles, files);
        let mut notes = Notes::default();
        for (sample, roles) in (0..).zip(roles) {
            let part = hash(facts.part(sample));
            (notes.frame, notes.holds_pixels) = (None, false);
            let (kind, size, is_opaque) = reader.note(part, roles, &mut notes);
            let shares_file =
                roles.iter().flatten().any(|file| shared.contains(&(facts.part(sample), *file)));
            notes.record(
                part,
                columns.iter().map(|(number, column)| (*number, &column.cells[sample as usize])),
            );
            for (place, counts) in companies.iter().enumerate().filter(|(_, counts)| !counts.is_empty()) {
                notes.measure(part, ("company", place), counts[sample as usize].into());
            }
            notes.close_lists();
            vocabularies.add(sample, &mut notes);

            notes.tokens.push(kind);
            notes.tokens.sort_unstable();
            notes.tokens.dedup();
            notes.measures.sort_unstable_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
            let starts = (traits.tokens.len(), traits.measures.len());
            traits.tokens.extend(notes.tokens.drain(..).map(|token| tokens.insert_full(token).0 as u32));
            for alike in notes.measures.chunk_by(|one, other| one.0 == other.0) {
                let (measure, low, high) =
                    (measures.insert_full(alike[0].0).0 as u32, alike[0].1, alike[alike.len() - 1].1);
                traits.measures.push((measure, low));
                traits.measures.extend((high > low).then_some((measure, high)));
            }
            notes.measures.clear();
            traits.samples.push(SampleTraits {
                kind: tokens.insert_full(kind).0 as u32,
                size: tokens.insert_full(size).0 as u32,
                is_opaque: is_opaque || shares_file,
                shares_file,
                has_contents: notes.holds_pixels || !roles.is_empty(),
                tokens: starts.0..traits.tokens.len(),
                measures: starts.1..traits.measures.len(),
            });
        }
        traits.add_tokens(
            vocabularies.into_tokens().map(|(sample, word)| (sample, tokens.insert_full(word).0 as u32)),
        );
        let lacks = traits.lacks(tokens.len());
        traits.add_tokens(
            lacks
                .into_iter()
                .map(|(sample, token)| (sample, tokens.insert_full(hash((token, "lacks"))).0 as u32)),
        );
        Traits { token_count: tokens.len(), measure_count: measures.len(), ..traits }
    }

    /// Each sample with each token that it lacks and nearly all have, since code may count on that.
    fn lacks(&self, token_count: usize) -> Vec<(SampleId, u32)> {
        let mut counts = vec![0; token_count];
        self.tokens.iter().for_each(|token| counts[*token as usize] += 1);
        let is_common =
            |token: &u32| (self.len() - self.len() / RARE..self.len()).contains(&counts[*token as usize]);
        let common: Vec<u32> = (0..token_count as u32).filter(is_common).collect();
        let of = |sample| {
            common
                .iter()
                .filter(move |token| !self.tokens(sample).contains(token))
                .map(move |token| (sample, *token))
        };
        (0..self.len()).flat_map(of).collect()
    }

    /// `more` is in the order of the samples.
    fn add_tokens(&mut self, more: impl Iterator<Item = (SampleId, u32)>) {
        let (before, mut more) = (std::mem::take(&mut self.tokens), more.peekable());
        for (number, sample) in (0..).zip(&mut self.samples) {
            let start = self.tokens.len();
            self.tokens.extend(&before[sample.tokens.clone()]);
            self.tokens
                .extend(std::iter::from_fn(|| more.next_if(|word| word.0 == number)).map(|word| word.1));
            sample.tokens = start..self.tokens.len();
        }
    }

    pub fn len(&self) -> u32 {
        self.samples.len() as u32
    }

    pub fn sample(&self, sample: SampleId) -> &SampleTraits {
        &self.samples[sample as usize]
    }

    pub fn tokens(&self, sample: SampleId) -> &[u32] {
        &self.tokens[self.sample(sample).tokens.clone()]
    }

    pub fn measures(&self, sample: SampleId) -> &[(u32, f32)] {
        &self.measures[self.sample(sample).measures.clone()]
    }
}

/// By part of the Dataset.
fn shared_files(facts: &LoaderFacts, roles: &[Roles], files: &Files) -> FxHashSet<(i32, FileNumber)> {
    let (mut owners, mut shared) = (FxHashMap::default(), FxHashSet::default());
    for (sample, roles) in (0..).zip(roles) {
        for file in roles.iter().flatten().filter(|file| files.may_hold_rows(**file)) {
            let key = (facts.part(sample), *file);
            shared.extend((*owners.entry(key).or_insert(sample) != sample).then_some(key));
        }
    }
    shared
}

/// For each row, how many have its class or its folder: code that draws a partner fails on a sample that has none.
/// Empty for a column of other things.
fn companies(cells: &[Json]) -> Vec<u32> {
    let group = |cell: &Json| match cell {
        Json::String(path) if paths::has_image_extension(path) => Some(hash(paths::parent(path))),
        Json::String(word) => Some(hash(word)),
        _ => cell.as_i64().map(hash),
    };
    let groups = cells.iter().map(group).collect::<Option<Vec<u64>>>().unwrap_or_default();
    let mut counts = FxHashMap::<u64, u32>::default();
    groups.iter().for_each(|group| *counts.entry(*group).or_default() += 1);
    groups.iter().map(|group| counts[group]).collect()
}

/// The distinct words at each place, until there are too many to be classes.
struct Vocabularies {
    most: usize,
    by_place: FxHashMap<u64, Option<FxHashSet<u64>>>,
    uses: Vec<(SampleId, u64, u64)>,
}

impl Vocabularies {
    fn new(samples: usize) -> Self {
        Vocabularies { most: MOST_WORDS.min(samples / 4), by_place: FxHashMap::default(), uses: Vec::new() }
    }

    fn add(&mut self, sample: SampleId, notes: &mut Notes) {
        notes.words.sort_unstable_by_key(|word| (word.place, word.word));
        notes.words.dedup_by_key(|word| (word.place, word.word));
        for word in notes.words.drain(..) {
            let vocabulary = self.by_place.entry(word.place).or_insert_with(|| Some(FxHashSet::default()));
            let most = if word.is_number { self.most.min(MOST_NUMBERS) } else { self.most };
            vocabulary.take_if(|words| words.insert(word.word) && words.len() > most);
            self.uses.extend(vocabulary.is_some().then_some((sample, word.place, word.word)));
        }
    }

    fn into_tokens(self) -> impl Iterator<Item = (SampleId, u64)> {
        let kept = self.uses.into_iter().filter(move |(_, place, _)| self.by_place[place].is_some());
        kept.map(|(sample, place, word)| (sample, hash((place, word))))
    }
}

struct FileReader<'a> {
    files: &'a Files,
    kinds: FxHashMap<*const Signature, u64>,
}

impl FileReader<'_> {
    /// Gives the sample's kind, its size, and whether it is opaque.
    fn note(&mut self, part: u64, roles: &Roles, notes: &mut Notes) -> (u64, u64, bool) {
        let files = self.files;
        let known =
            || (0..).zip(roles).filter_map(|(role, file)| Some((role, (*file)?, files.facts((*file)?)?)));
        let first_size = known().find_map(|(_, _, facts)| facts.signature.size());
        notes.frame = first_size.map(|(width, height)| (width.into(), height.into()));
        let mut kind = part;
        for (role, file, facts) in known() {
            let stored =
                *self.kinds.entry(Arc::as_ptr(&facts.signature)).or_insert_with(|| kind_of(&facts.signature));
            let is_framed_alike = facts.signature.size() == first_size;
            kind = hash((
                kind,
                role,
                stored,
                paths::extension(files.path(file)),
                is_framed_alike,
                facts.levels.is_some(),
            ));
        }
        let (mut size, mut is_opaque) = (hash((kind, "size")), known().count() < roles.len());
        for (role, file, facts) in known() {
            size = hash((size, facts.signature.size()));
            is_opaque |= !self.note_contents(
                hash((part, "role", role)),
                hash((kind, role as u32)),
                file,
                facts,
                notes,
            );
        }
        (kind, size, is_opaque)
    }

    /// False if the facts say too little to vouch for the file.
    fn note_contents(
        &self,
        place: u64,
        of_kind: u64,
        file: FileNumber,
        facts: &FileFacts,
        notes: &mut Notes,
    ) -> bool {
        let path = self.files.path(file);
        match (&facts.signature.content, self.files.sidecar(file)) {
            (Content::Picture(picture), _) => {
                if let Some((width, height)) =
                    notes.frame.filter(|frame| *frame != (picture.width.into(), picture.height.into()))
                {
                    notes.measure(of_kind, "widths", f64::from(picture.width) / width);
                    notes.measure(of_kind, "heights", f64::from(picture.height) / height);
                }
                note_picture(place, of_kind, picture, notes);
                // Code that scales a picture by its own range, or crops it to its content, fails on a blank one.
                if let Some(PixelStats { scores, .. }) = &facts.stats {
                    notes.measure(place, "brightness", scores.brightness().into());
                    notes.measure(place, "darkness", scores.darkness().into());
                    notes.token(place, ("blank", scores.information() == 0.0));
                }
                let levels = facts.levels.as_deref().unwrap_or_default();
                levels.iter().for_each(|level| notes.token(place, ("level", level)));
                notes.token(place, ("levels", levels.len().min(3)));
                picture.damage.is_none()
                    && !picture.has_unchecked_data()
                    && facts.signature.problem().is_none()
            }
            (Content::Other(other), Some((head, _))) if other.kind == OtherKind::Npy => {
                notes.array(place, head, facts.bytes, self.files.numbers(file))
            }
            (Content::Other(_), Some((bytes, true))) => notes.sidecar(place, path, bytes),
            (Content::Other(other), _) => {
                notes.measure(of_kind, "bytes", facts.bytes as f64);
                other.kind == OtherKind::Empty
            }
            (Content::Unreadable(_), _) => true,
            (Content::NotChecked(_), _) => false,
        }
    }
}

fn note_picture(place: u64, of_kind: u64, picture: &Picture, notes: &mut Notes) {
    let (width, height) = (f64::from(picture.width), f64::from(picture.height));
    notes.measure(of_kind, "width", width);
    notes.measure(of_kind, "height", height);
    notes.measure(of_kind, "aspect", width / height.max(1.0));
    notes.measure(of_kind, "frames", picture.frames.into());
    notes.measure(place, "area", width * height);
    notes.token(place, picture.width.cmp(&picture.height));
    // Patches and poolings divide a side by a power of two.
    notes.token(place, ("halvings", picture.width.trailing_zeros().min(5), 0));
    notes.token(place, ("halvings", picture.height.trailing_zeros().min(5), 1));
}

/// A signature without its magnitudes.
fn kind_of(signature: &Signature) -> u64 {
    let mut picture = match &signature.content {
        Content::Picture(picture) => {
            Picture { width: 0, height: 0, frames: picture.frames.min(2), ..picture.clone() }
        }
        Content::Other(other) if matches!(other.kind, OtherKind::Empty | OtherKind::Html) => {
            return hash(other.kind);
        }
        Content::Other(_) => return hash("other"),
        other => return hash(other),
    };
    match &mut picture.details {
        Details::Jpeg(jpeg) => jpeg.unread = 0,
        Details::Tiff(tiff) => tiff.series.iter_mut().for_each(|sides| sides.fill(0)),
        Details::Gif(gif) => {
            gif.screen = (0, 0);
            gif.first.iter_mut().for_each(|frame| (frame.width, frame.height) = (0, 0));
        }
        _ => {}
    }
    hash(picture)
}
