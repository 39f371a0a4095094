//! Which samples the witnesses speak for, and which to run next.
//!
//! A sample is vouched for as sound when sound witnesses have each of its tokens, and lie on both sides of it
//! in each measure. What they lack is its novelty. Samples of one novelty are at fault together when those
//! of them that were run, the least extreme among them, all fail alike.

use super::traits::Traits;
use super::{SampleId, spread};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const WITNESSES_OF_A_KIND: usize = 3;
const LEAST_FAULTY: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Conduct {
    NotRun,
    Sound,
    /// With a number for the way in which it fails, or differs from the usual sample.
    Faulty(u64),
    /// The same, but only on some draws.
    Erratic(u64),
    /// It got through, but not in a way that speaks for others.
    Silent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Run,
    /// It fares as this witness does.
    Like(SampleId),
    Unchecked,
}

#[derive(Default)]
pub struct Vouching {
    pub standings: Vec<Standing>,
    pub wanted: Vec<SampleId>,
    /// The erratic samples that no trait sets apart, so that any of their kind may fail as they did.
    pub ordinary: Vec<SampleId>,
    /// Those that a token sets apart from sound ones of their very size, so that they speak for none of those.
    pub singular: FxHashSet<SampleId>,
    /// The kinds in which something other than the traits decides.
    pub unruly: FxHashSet<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Novelty {
    Token(u32),
    Below(u32),
    Above(u32),
}

/// What the sound witnesses have between them.
pub struct Cover<'a> {
    traits: &'a Traits,
    /// By token: a sound witness that has it.
    witnesses: Vec<Option<SampleId>>,
    spans: Vec<Option<(f32, f32)>>,
    /// The kinds in which only a witness of the very same size counts.
    by_size: FxHashSet<u32>,
}

impl<'a> Cover<'a> {
    pub fn new(traits: &'a Traits, samples: impl Iterator<Item = SampleId>) -> Self {
        let (witnesses, spans) = (vec![None; traits.token_count], vec![None; traits.measure_count]);
        let mut cover = Cover { traits, witnesses, spans, by_size: FxHashSet::default() };
        samples.for_each(|sample| cover.add(sample));
        cover
    }

    pub fn add(&mut self, sample: SampleId) {
        for token in self.traits.tokens(sample).iter().chain([&self.traits.sample(sample).size]) {
            self.witnesses[*token as usize].get_or_insert(sample);
        }
        for &(measure, value) in self.traits.measures(sample) {
            let (low, high) = self.spans[measure as usize].get_or_insert((value, value));
            (*low, *high) = (low.min(value), high.max(value));
        }
    }

    pub fn covers(&self, sample: SampleId) -> bool {
        self.novelty(sample).is_empty()
    }

    fn novelty(&self, sample: SampleId) -> Vec<Novelty> {
        let own = self.traits.sample(sample);
        let size = self.by_size.contains(&own.kind).then_some(&own.size);
        let tokens = self.traits.tokens(sample).iter().chain(size);
        let mut novelty: Vec<Novelty> = tokens
            .filter(|token| self.witnesses[**token as usize].is_none())
            .map(|token| Novelty::Token(*token))
            .collect();
        for &(measure, value) in self.traits.measures(sample) {
            let (low, high) = self.spans[measure as usize].unwrap_or((f32::INFINITY, f32::NEG_INFINITY));
            novelty.extend((value < low).then_some(Novelty::Below(measure)));
            novelty.extend((value > high).then_some(Novelty::Above(measure)));
        }
        novelty.sort_unstable();
        novelty.dedup();
        novelty
    }

    /// How far out a sample lies in one direction.
    fn reach(&self, sample: SampleId, direction: Novelty) -> f32 {
        let along = |&(measure, value): &(u32, f32)| match direction {
            Novelty::Below(own) if own == measure => Some(-value),
            Novelty::Above(own) if own == measure => Some(value),
            _ => None,
        };
        self.traits.measures(sample).iter().filter_map(along).fold(f32::NEG_INFINITY, f32::max)
    }
}

impl Vouching {
    /// `can_vouch` says whether the traits of a sample are all that there is to know of it.
    pub fn of(traits: &Traits, conducts: &[Conduct], can_vouch: &dyn Fn(SampleId) -> bool) -> Self {
        let sound = (0..).zip(conducts).filter(|(_, conduct)| **conduct == Conduct::Sound);
        let (mut cover, mut unruly) =
            (Cover::new(traits, sound.map(|(sample, _)| sample)), FxHashSet::default());
        // A kind whose witnesses contradict each other is judged size by size, and failing that not at all.
        loop {
            let mut judgement = Judgement::new(&cover, conducts);
            judgement.judge(can_vouch, &unruly);
            let Judgement { vouching, contradicted, .. } = judgement;
            let mut has_changed = false;
            for kind in contradicted {
                has_changed |= cover.by_size.insert(kind) || unruly.insert(kind);
            }
            if !has_changed {
                return Vouching { unruly, ..vouching };
            }
        }
    }
}

struct Judgement<'a> {
    cover: &'a Cover<'a>,
    conducts: &'a [Conduct],
    vouching: Vouching,
    contradicted: FxHashSet<u32>,
    wanted: IndexSet<SampleId, FxBuildHasher>,
}

impl<'a> Judgement<'a> {
    fn new(cover: &'a Cover<'a>, conducts: &'a [Conduct]) -> Self {
        let standing =
            |conduct: &Conduct| if *conduct == Conduct::NotRun { Standing::Unchecked } else { Standing::Run };
        let vouching = Vouching { standings: conducts.iter().map(standing).collect(), ..Vouching::default() };
        Judgement {
            cover,
            conducts,
            vouching,
            contradicted: FxHashSet::default(),
            wanted: IndexSet::default(),
        }
    }

    fn fault(&self, sample: SampleId) -> Option<u64> {
        match self.conducts[sample as usize] {
            Conduct::Faulty(way) | Conduct::Erratic(way) => Some(way),
            _ => None,
        }
    }

    fn judge(&mut self, can_vouch: &dyn Fn(SampleId) -> bool, unruly: &FxHashSet<u32>) {
        let (cover, traits) = (self.cover, self.cover.traits);
        let mut groups = IndexMap::<Vec<Novelty>, Vec<SampleId>, FxBuildHasher>::default();
        for (sample, conduct) in (0..).zip(self.conducts).filter(|(_, conduct)| **conduct != Conduct::Sound) {
            let (own, novelty) = (traits.sample(sample), cover.novelty(sample));
            let has_own_token = novelty.iter().any(|item| matches!(item, Novelty::Token(_)));
            if matches!(conduct, Conduct::Erratic(_))
                && has_own_token
                && cover.witnesses[own.size as usize].is_some()
            {
                self.vouching.singular.insert(sample);
            }
            match conduct {
                _ if !novelty.is_empty() => groups.entry(novelty).or_default().push(sample),
                Conduct::Faulty(_) => drop(self.contradicted.insert(own.kind)),
                Conduct::Erratic(_) => self.vouching.ordinary.push(sample),
                Conduct::NotRun if can_vouch(sample) && !unruly.contains(&own.kind) => {
                    let witness = cover.witnesses[own.size as usize].or(cover.witnesses[own.kind as usize]);
                    self.vouching.standings[sample as usize] =
                        witness.map_or(Standing::Unchecked, Standing::Like);
                }
                _ => {}
            }
        }
        let has_fault = |members: &[SampleId]| members.iter().any(|sample| self.fault(*sample).is_some());
        let (faulty, open): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|(_, members)| has_fault(members));
        for (novelty, members) in &faulty {
            self.judge_faulty(novelty, members, unruly);
        }
        let tainted: FxHashSet<Novelty> = faulty.iter().flat_map(|(novelty, _)| novelty).copied().collect();
        self.want_cover(&open, &tainted);
        self.want_a_few_of_each_kind();
        self.vouching.wanted = self.wanted.iter().copied().collect();
    }

    /// Whether a sample has yet to be run as a witness.
    fn is_open(&self, sample: SampleId) -> bool {
        matches!(self.conducts[sample as usize], Conduct::NotRun | Conduct::Silent)
    }

    fn judge_faulty(&mut self, novelty: &[Novelty], members: &[SampleId], unruly: &FxHashSet<u32>) {
        let cover = self.cover;
        let kind = cover.traits.sample(members[0]).kind;
        let (mut open, faulty): (Vec<SampleId>, Vec<SampleId>) =
            members.iter().partition(|one| self.is_open(**one));
        if open.is_empty() || unruly.contains(&kind) {
            return;
        }
        if faulty.iter().any(|sample| self.fault(*sample) != self.fault(faulty[0])) {
            self.contradicted.insert(kind);
            return;
        }
        let mut wanted = if faulty.len() < LEAST_FAULTY { spread(&open, LEAST_FAULTY) } else { Vec::new() };
        // Somewhere between the sound witnesses and the faulty ones lies the limit. Halving finds it.
        for direction in novelty.iter().filter(|item| !matches!(item, Novelty::Token(_))) {
            let reach = |sample: &SampleId| cover.reach(*sample, *direction);
            let nearest_fault = faulty.iter().map(reach).fold(f32::INFINITY, f32::min);
            open.sort_by_cached_key(|sample| crate::value::Float::from(f64::from(reach(sample))));
            wanted.extend(spread(&open[..open.partition_point(|sample| reach(sample) < nearest_fault)], 3));
        }
        if !wanted.is_empty() {
            return self.wanted.extend(wanted);
        }
        for sample in open.into_iter().filter(|sample| self.conducts[*sample as usize] == Conduct::NotRun) {
            self.vouching.standings[sample as usize] = Standing::Like(faulty[0]);
        }
    }

    /// The extreme in each direction, and then few samples that have every token between them.
    fn want_cover(&mut self, groups: &[(Vec<Novelty>, Vec<SampleId>)], tainted: &FxHashSet<Novelty>) {
        let cover = self.cover;
        let mut extremes = IndexMap::<Novelty, (f32, SampleId), FxBuildHasher>::default();
        for (novelty, members) in groups {
            // What a faulty sample has is no proof against another, so such a group has its own witness.
            if novelty.iter().any(|item| tainted.contains(item) && matches!(item, Novelty::Token(_))) {
                self.wanted.insert(members[0]);
                continue;
            }
            for (sample, &(measure, value)) in members
                .iter()
                .flat_map(|sample| cover.traits.measures(*sample).iter().map(move |one| (*sample, one)))
            {
                for (direction, reach) in
                    [(Novelty::Below(measure), -value), (Novelty::Above(measure), value)]
                {
                    if novelty.binary_search(&direction).is_ok() {
                        let farthest = extremes.entry(direction).or_insert((reach, sample));
                        *farthest = if reach > farthest.0 { (reach, sample) } else { *farthest };
                    }
                }
            }
        }
        self.wanted.extend(extremes.values().map(|(_, sample)| *sample));
        let mut claimed: FxHashSet<Novelty> =
            self.wanted.iter().flat_map(|sample| cover.novelty(*sample)).collect();
        for (novelty, members) in groups {
            if novelty.iter().any(|item| !claimed.contains(item)) {
                claimed.extend(novelty);
                self.wanted.insert(members[0]);
            }
        }
    }

    fn want_a_few_of_each_kind(&mut self) {
        let mut kinds = FxHashMap::<u32, (usize, Vec<SampleId>)>::default();
        for sample in 0..self.cover.traits.len() {
            let (run, open) = kinds.entry(self.cover.traits.sample(sample).kind).or_default();
            if self.is_open(sample) && !self.wanted.contains(&sample) { open.push(sample) } else { *run += 1 }
        }
        for (run, open) in kinds.values() {
            self.wanted.extend(spread(open, WITNESSES_OF_A_KIND.saturating_sub(*run)));
        }
    }
}
