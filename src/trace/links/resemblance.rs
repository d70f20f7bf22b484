//! Many suites name no ticket anywhere. Their tests and scenarios are held against the criteria that they resemble,
//! by the rare words of their titles and by their texts. That is a guess, and no link.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{By, Cover, Links, Part, TestLinks};
use crate::trace::documents::{Criterion, Passage, Ticket, ids, stem};
use crate::trace::library::Library;
use crate::trace::suite::{Suite, Test};
use crate::trace::values::{Basis, Kind, Moment, Relation, Stance, Topic, Value, ValueIndex, relate};

/// Fewer unlinked tests than this, beside as many linked ones, are unlinked because they are of no ticket.
const MANY_TESTS: usize = 10;
/// A word in more criteria than this tells none of them apart.
const COMMON: usize = 256;
/// A story and its epic may both have a criterion.
const MAX_CRITERIA: usize = 3;
const MAX_TICKETS: usize = 8;
/// How many values of one test or scenario are looked up.
const MAX_VALUES: usize = 100;

struct Criteria<'a> {
    tickets: &'a [Ticket],
    by_stem: FxHashMap<u32, Vec<Part>>,
    demands: ValueIndex<'a, Part>,
    count: usize,
    mean_length: f32,
}

/// What speaks for one criterion.
#[derive(Clone, Copy, Default)]
struct Signs {
    /// How many words of the title it has, and their weight.
    words: usize,
    weight: f32,
    /// The weight of its texts that are stated too, whole or changed.
    echo: f32,
    /// How many of them are stated whole.
    texts: usize,
}

pub fn guess(links: &mut Links, library: &Library, suite: &Suite) {
    let tickets = &library.tickets[..];
    // An id such as `FR-6` leads to a summary, whose values are in the stories.
    let is_loose = |cover: &Cover| cover.tickets.iter().all(|it| tickets[it.0].is_plan || it.1 == By::CriterionId);
    let criteria = std::sync::LazyLock::new(|| Criteria::new(tickets));
    if tickets.iter().all(|it| it.is_plan) {
        return;
    }
    // Another suite has the same id, for something else.
    let is_by_chance = |it: &TestLinks| {
        !it.scenarios.is_empty()
            && it.scenarios.iter().all(|it| it.1 == By::IdAlone)
            && it.cover.criteria.is_empty()
            && it.cover.tickets.iter().all(|it| it.1 == By::Plan && tickets[it.0].key.is_none())
    };
    let is_loose = |it: &TestLinks| is_loose(&it.cover) || is_by_chance(it);
    let loose = links.tests.iter().filter(|it| is_loose(it)).count();
    if loose >= MANY_TESTS || loose * 2 > links.tests.len() {
        let (criteria, tests) = (&*criteria, suite.tests.par_iter().zip(&mut links.tests));
        let tests = tests.filter(|(_, linked)| is_loose(linked) && !linked.names_missing_ticket);
        tests.for_each(|(test, linked)| linked.resembled = criteria.like_test(test));
    }
    for (plan, linked) in library.plans.iter().zip(&mut links.plans) {
        if !plan.is_record
            && plan.sources.is_empty()
            && linked.tickets.iter().all(|it| tickets[it.0].is_plan)
            && plan.is_about_tests()
        {
            let (criteria, setting) = (&*criteria, Topic::of(&plan.document.title));
            linked.resembled =
                plan.scenarios.par_iter().map(|it| criteria.like(&it.title, &setting, it.values())).collect();
        }
    }
}

impl<'a> Criteria<'a> {
    fn new(tickets: &'a [Ticket]) -> Self {
        let of_ticket =
            |(index, it): (usize, &'a Ticket)| it.criteria.iter().zip(0..).map(move |it| ((index, it.1), it.0));
        let all: Vec<(Part, &Criterion)> =
            tickets.iter().enumerate().filter(|it| !it.1.is_plan).flat_map(of_ticket).collect();
        let length: usize = all.par_iter().map(|it| it.1.topic().len()).sum();
        let mut by_stem: FxHashMap<u32, Vec<Part>> = FxHashMap::default();
        for &(part, criterion) in &all {
            criterion.topic().stems().for_each(|stem| by_stem.entry(stem).or_default().push(part));
        }
        let values = all.iter().flat_map(|&(part, it)| it.values().map(move |it| (part, it)));
        let demands = ValueIndex::new(values.filter(|it| it.1.is_stated() && it.1.basis < Basis::Described));
        Self { tickets, by_stem, demands, count: all.len(), mean_length: length as f32 / all.len().max(1) as f32 }
    }

    fn like_test(&self, test: &Test) -> Cover {
        let group = test.groups.last().map_or("", |it| &it.0);
        let setting = Topic::of(group).with(&Topic::of(stem(test.place.source.path())));
        self.like(&test.title, &setting, test.assertions.iter().flat_map(|it| &it.values))
    }

    /// `setting` has the words of what stands around the title.
    fn like<'b>(&self, title: &str, setting: &Topic, values: impl Iterator<Item = &'b Value>) -> Cover {
        let title = Topic::of(ids::rest_of_title(title));
        let mut signs: FxHashMap<Part, Signs> = FxHashMap::default();
        for stem in title.stems() {
            let weight = self.weight(stem);
            for &part in self.by_stem.get(&stem).into_iter().filter(|it| it.len() <= COMMON).flatten() {
                let signs = signs.entry(part).or_default();
                (signs.words, signs.weight) = (signs.words + 1, signs.weight + weight);
            }
        }
        let mut results: Vec<&Value> =
            values.filter(|it| it.stance == Stance::Expected && it.moment != Moment::SetUp).take(MAX_VALUES).collect();
        results.sort_by_key(|it| &it.shown);
        results.dedup_by_key(|it| &it.shown);
        for stated in results {
            for (part, wanted) in self.demands.near(stated).filter(|it| echoes(it.1, stated)) {
                let shared = wanted.wording().stems().filter(|&it| stated.wording().holds(it));
                let signs = signs.entry(part).or_default();
                signs.echo = signs.echo.max(shared.map(|it| self.weight(it)).sum());
                signs.texts += usize::from(wanted.wording() == stated.wording());
            }
        }
        self.choose(&title, &setting.without(&title), signs)
    }

    fn choose(&self, title: &Topic, setting: &Topic, signs: FxHashMap<Part, Signs>) -> Cover {
        let whole: f32 = title.stems().map(|it| self.weight(it)).sum();
        let score = |(part, signs): (Part, Signs)| {
            let topic = self.tickets[part.0].criteria[part.1].topic();
            let around: f32 = setting.stems().filter(|&it| topic.holds(it)).map(|it| self.weight(it)).sum();
            // A long criterion has some words of any title.
            let length = 0.75 + 0.25 * (topic.len() as f32 / self.mean_length).max(1.0);
            let words = (signs.weight + around / 2.0) / length;
            let score = words + signs.echo.min(whole) / 4.0 * signs.texts.clamp(1, 4) as f32;
            // Among many criteria, some have two words of any title by chance.
            let is_alike =
                signs.words + signs.texts.saturating_sub(1) >= 2 && score >= (whole * 0.5).max(1.6 * self.rarity(1));
            (part, score, is_alike, signs.echo > 0.0)
        };
        let mut scored: Vec<_> = signs.into_iter().filter(|it| it.1.words >= 2 || it.1.echo > 0.0).map(score).collect();
        scored.sort_unstable_by(|left, right| right.1.total_cmp(&left.1).then(left.0.cmp(&right.0)));
        let (mut cover, best) = (Cover::default(), scored.first().map_or(0.0, |it| it.1));
        for &(part, ..) in scored.iter().take(MAX_CRITERIA).filter(|it| it.2 && it.1 >= best * 0.8) {
            cover.add_criterion(part, By::Wording);
        }
        for &((ticket, _), ..) in scored.iter().filter(|it| it.3).take(MAX_TICKETS) {
            cover.add_ticket(ticket, By::SharedValues);
        }
        cover
    }

    /// The fewer criteria have a word, the more it says. One that none has may be another word for the same thing.
    fn weight(&self, stem: u32) -> f32 {
        self.by_stem.get(&stem).map_or_else(|| self.rarity(1) / 3.0, |it| self.rarity(it.len()))
    }

    fn rarity(&self, count: usize) -> f32 {
        (1.0 + self.count as f32 / count as f32).ln()
    }
}

/// Whether a stated value is the demanded one, or could well have been made from it.
fn echoes(wanted: &Value, stated: &Value) -> bool {
    let (words, given) = (wanted.wording(), stated.wording());
    wanted.kind == stated.kind
        && match relate(wanted, stated) {
            Relation::Same => words.len() * 2 >= given.len(),
            Relation::Wider => words.is_within(given),
            Relation::Fragment => given.len() >= 2 || words.len() <= 3,
            Relation::Different => {
                wanted.kind == Kind::Text && words.shared(given) >= 2 && words.likeness(given) >= 0.6
            }
        }
}
