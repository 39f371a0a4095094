//! Finds the files that show the same picture, without comparing all pairs.
//!
//! Like pictures have codes that differ in few bits. The codes are sorted several times, each time
//! starting at another bit, and only neighbours are compared: O(n log n) however many are copies.
//! Each picture is first turned to a standard position, so that mirrored and turned copies meet too.

use crate::dataset::{FileId, Inventory};
use crate::pixels::PixelStats;
use crate::scan::FileFacts;
use rustc_hash::FxHashSet;

const SORTS: u32 = 16;
/// Each standard position serves this many sorts.
const SORTS_A_POSITION: u32 = 4;
const NEIGHBOURS: usize = 4;

/// Each group is in the order of its files, and has at least two.
#[derive(Debug, Default)]
pub struct Groups {
    pub same_bytes: Vec<Vec<FileId>>,
    /// One picture beyond doubt, whether or not it was resized or re-encoded.
    pub same_picture: Vec<Vec<FileId>>,
    /// The same, or a copy that is stretched, gray, brighter or darker, mirrored or turned.
    pub same_or_edited: Vec<Vec<FileId>>,
    /// Alike enough to be worth a look.
    pub alike: Vec<Vec<FileId>>,
}

impl Groups {
    pub fn find(inventory: &Inventory, least_likeness: f32) -> Self {
        let images = inventory.ids().filter_map(|file| Some((file, inventory.facts(file)?)));
        let images = images.filter(|(_, facts)| facts.signature.size().is_some() && facts.hash != 0);
        let mut by_hash: Vec<_> = images.map(|(file, facts)| ((facts.hash, facts.bytes), file)).collect();
        by_hash.sort_unstable();

        let mut same_bytes = Partition::new(inventory.ids().len());
        let mut distinct = Vec::new();
        for copies in by_hash.chunk_by(|a, b| a.0 == b.0) {
            copies.iter().for_each(|copy| same_bytes.join(copies[0].1, copy.1));
            distinct.extend(copies.iter().find_map(|copy| Candidate::new(inventory, copy.1)));
        }

        let mut search = Search {
            same_picture: same_bytes.clone(),
            same_or_edited: same_bytes.clone(),
            alike: same_bytes.clone(),
            likely_edits: FxHashSet::default(),
            has_look_alike: vec![false; inventory.ids().len()],
            least_likeness,
        };
        search.run(&mut distinct);
        Groups {
            same_bytes: same_bytes.into_groups(),
            same_picture: search.same_picture.into_groups(),
            same_or_edited: search.same_or_edited.into_groups(),
            alike: search.alike.into_groups(),
        }
    }
}

struct Candidate<'a> {
    /// Of the fingerprint after `turn`.
    code: u128,
    turn: u8,
    file: FileId,
    facts: &'a FileFacts,
    stats: &'a PixelStats,
}

#[derive(Clone, Copy, PartialEq)]
enum Match {
    Different,
    Alike,
    SamePicture,
}

/// Whether one picture is another after an edit.
enum Edit {
    Unrelated,
    /// No copy, but so like one that these two need more to be known by.
    LookAlike,
    Likely,
    Sure,
}

impl<'a> Candidate<'a> {
    fn new(inventory: &'a Inventory, file: FileId) -> Option<Self> {
        let facts = inventory.facts(file)?;
        let stats = facts.stats.as_ref()?;
        Some(Candidate { code: 0, turn: 0, file, facts, stats })
    }

    /// Only a picture with much detail of its own is known again after an edit: a drawn arrow is any other one, turned.
    fn compare_turned(&self, other: &Self) -> Edit {
        let (ours, theirs) = (&self.stats.fingerprint, &other.stats.fingerprint);
        let likeness = ours.turned_likeness(self.turn, theirs, other.turn);
        if likeness < 0.98 {
            return if likeness >= 0.9 { Edit::LookAlike } else { Edit::Unrelated };
        }
        let texture = ours.turned(self.turn).texture_agreement(&theirs.turned(other.turn));
        let (faint, strong) =
            (ours.contrast().min(theirs.contrast()), ours.contrast().max(theirs.contrast()));
        let is_gray = |picture: &Self| picture.stats.scores.colourfulness() < 0.02;
        let has_hue =
            is_gray(self) || is_gray(other) || self.stats.moments.hue_distance(&other.stats.moments) <= 0.04;
        let is_photo = self.stats.scores.information().max(other.stats.scores.information()) >= 0.4;
        let is_distinctive = is_photo && ours.intricacy().min(theirs.intricacy()) >= 3.0 && faint >= 2.0;
        match is_distinctive && has_hue && faint >= 0.6 * strong {
            true if likeness >= 0.999 && texture >= 0.965 => Edit::Sure,
            true if texture >= 0.87 => Edit::Likely,
            _ => Edit::LookAlike,
        }
    }

    fn compare(&self, other: &Self, least_likeness: f32) -> Match {
        let (ours, theirs) = (&self.stats.fingerprint, &other.stats.fingerprint);
        let same_size = self.facts.signature.size() == other.facts.signature.size();
        if same_size && ours == theirs {
            return Match::SamePicture;
        }
        let likeness = ours.likeness(theirs);
        let texture = ours.texture_agreement(theirs);
        let (faint, strong) =
            (ours.contrast().min(theirs.contrast()), ours.contrast().max(theirs.contrast()));
        if likeness < least_likeness.min(0.99) || texture < 0.65 || faint < 0.5 || faint < 0.8 * strong {
            return Match::Different;
        }
        let colour = self.stats.moments.colour_distance(&other.stats.moments);
        // Lossless files of one size differ because they were drawn differently, not re-encoded.
        let could_be_copy = !same_size || self.is_lossy() || other.is_lossy();
        let is_distinctive = ours.intricacy().min(theirs.intricacy()) >= 3.0 && faint >= 4.0;
        if could_be_copy && is_distinctive && likeness >= 0.996 && texture >= 0.9 && colour <= 12 {
            Match::SamePicture
        } else if likeness >= least_likeness && colour <= 24 {
            Match::Alike
        } else {
            Match::Different
        }
    }

    fn is_lossy(&self) -> bool {
        matches!(self.facts.signature.format(), Some("JPEG" | "MPO" | "WEBP" | "GIF"))
    }
}

struct Search {
    same_picture: Partition,
    same_or_edited: Partition,
    alike: Partition,
    likely_edits: FxHashSet<(FileId, FileId)>,
    /// By file.
    has_look_alike: Vec<bool>,
    least_likeness: f32,
}

impl Search {
    fn run(&mut self, candidates: &mut [Candidate]) {
        // Codes differ in the share of their bits that the angle between the outlines is of a half turn.
        let expected_bits = self.least_likeness.min(0.99).acos() / std::f32::consts::PI * u128::BITS as f32;
        let most_bits = (2.0 * expected_bits) as u32 + 6;
        let mut order: Vec<(u32, u32)> = Vec::with_capacity(candidates.len());
        for sort in 0..=SORTS {
            for candidate in candidates.iter_mut().filter(|_| sort % SORTS_A_POSITION == 0 && sort < SORTS) {
                candidate.turn = candidate.stats.fingerprint.standard_turn(sort.into());
                candidate.code = candidate.stats.fingerprint.code(candidate.turn);
            }
            // The last sort brings equal pixels together, even among many pictures with one code.
            let key = |candidate: &Candidate| match sort {
                SORTS => candidate.stats.fingerprint.digest(),
                _ => candidate.code.rotate_left(sort * u128::BITS / SORTS) as u32,
            };
            order.clear();
            order.extend(candidates.iter().map(key).zip(0..));
            order.sort_unstable();
            for (position, (_, index)) in order.iter().enumerate() {
                let candidate = &candidates[*index as usize];
                let earlier = order[..position].iter().rev().take(NEIGHBOURS);
                let neighbours = earlier.map(|(_, index)| &candidates[*index as usize]);
                for neighbour in
                    neighbours.filter(|other| (other.code ^ candidate.code).count_ones() <= most_bits)
                {
                    self.compare(candidate, neighbour);
                }
            }
        }
        // Among leaves on one background, or forms, some pair is always near enough by chance.
        for (a, b) in std::mem::take(&mut self.likely_edits) {
            if !self.has_look_alike[a as usize] && !self.has_look_alike[b as usize] {
                self.join_edit(a, b);
            }
        }
    }

    fn compare(&mut self, a: &Candidate, b: &Candidate) {
        if self.same_picture.root(a.file) == self.same_picture.root(b.file) {
            return;
        }
        let found = a.compare(b, self.least_likeness);
        if found == Match::SamePicture {
            self.same_picture.join(a.file, b.file);
            return self.join_edit(a.file, b.file);
        }
        if found == Match::Alike {
            self.alike.join(a.file, b.file);
        }
        match a.compare_turned(b) {
            Edit::Sure => self.join_edit(a.file, b.file),
            Edit::Likely => _ = self.likely_edits.insert((a.file.min(b.file), a.file.max(b.file))),
            Edit::LookAlike => [a, b].iter().for_each(|one| self.has_look_alike[one.file as usize] = true),
            Edit::Unrelated => {}
        }
    }

    fn join_edit(&mut self, a: FileId, b: FileId) {
        self.same_or_edited.join(a, b);
        self.alike.join(a, b);
    }
}

/// Disjoint sets of files. A set's root is its first file.
#[derive(Clone)]
struct Partition(Vec<FileId>);

impl Partition {
    fn new(files: usize) -> Self {
        Partition((0..files as FileId).collect())
    }

    fn root(&mut self, mut file: FileId) -> FileId {
        loop {
            let parent = self.0[file as usize];
            if parent == file {
                return file;
            }
            self.0[file as usize] = self.0[parent as usize];
            file = self.0[file as usize];
        }
    }

    fn join(&mut self, a: FileId, b: FileId) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    fn into_groups(mut self) -> Vec<Vec<FileId>> {
        let rooted = (0..self.0.len() as FileId).map(|file| (self.root(file), file));
        let mut followers: Vec<_> = rooted.filter(|(root, file)| root != file).collect();
        followers.sort_unstable();
        let with_root = |set: &[(FileId, FileId)]| {
            [set[0].0].into_iter().chain(set.iter().map(|entry| entry.1)).collect()
        };
        followers.chunk_by(|a, b| a.0 == b.0).map(with_root).collect()
    }
}
