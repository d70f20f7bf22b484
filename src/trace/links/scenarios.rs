//! Finds the scenario that a test was written from.

use std::ffi::OsStr;
use std::hash::Hash;
use std::ops::Deref;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::tickets::plain_name;
use super::{By, Part};
use crate::trace::documents::ids::{self, Id};
use crate::trace::documents::{Passage, Plan, Scenario};
use crate::trace::suite::Test;
use crate::trace::values::Topic;
use crate::trace::values::words::normal;

/// A word in more titles than this tells none of them apart.
const COMMON: usize = 64;
/// How alike two titles must be for an id that several plans have to mean that plan's scenario.
const NAMESAKE_LIKENESS: f32 = 0.3;
const MAX_DRIFT: usize = 6;

pub struct Index<'a> {
    plans: &'a [Plan],
    by_id: Table<&'a Id>,
    by_name: FxHashMap<String, Vec<usize>>,
    /// For each plan, those of its scenarios.
    titles: &'a [Vec<Title>],
    tables: OnceLock<Tables<'a>>,
}

/// What only a test without a known id needs.
#[derive(Default)]
struct Tables<'a> {
    by_title: Table<String>,
    by_file: Table<String>,
    by_word: Table<u32>,
    by_number: FxHashMap<(usize, &'a str), Part>,
}

/// Scenarios by something that they have, in the order of their plans.
#[derive(Default)]
struct Table<K>(FxHashMap<K, Vec<Part>>);

/// What is known of a test before its scenario is.
pub struct Clues<'a> {
    pub test: &'a Test,
    pub title: LazyTitle<'a>,
    pub ids: &'a [Id],
    /// The plans that its `// spec:` names.
    pub named: &'a [usize],
    /// The plans of its tickets, and those with its file's name.
    pub likely: &'a [usize],
    pub has_ticket: bool,
    pub names_missing_ticket: bool,
    pub is_alone_in_file: bool,
}

impl<K: Hash + Eq> Table<K> {
    fn add(&mut self, key: K, part: Part) {
        let parts = self.0.entry(key).or_default();
        parts.extend(Some(part).filter(|it| parts.last() != Some(it)));
    }

    fn all(&self, key: &K) -> &[Part] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    fn within(&self, key: &K, plans: &[usize]) -> Vec<Part> {
        let all = self.all(key);
        let of_plan =
            |&plan: &usize| all[all.partition_point(|it| it.0 < plan)..].iter().take_while(move |it| it.0 == plan);
        plans.iter().flat_map(of_plan).copied().collect()
    }

    /// Those in the plans that the test names or suggests, and otherwise all, unless it names a plan.
    fn near(&self, key: &K, clues: &Clues, is_global: bool) -> Vec<Part> {
        let found = [clues.named, clues.likely].iter().map(|plans| self.within(key, plans)).find(|it| !it.is_empty());
        let is_bound = !is_global && (!clues.named.is_empty() || !clues.likely.is_empty());
        found.unwrap_or_else(|| {
            Some(self.all(key)).filter(|it| it.len() <= COMMON && !is_bound).unwrap_or_default().to_vec()
        })
    }
}

/// A title without its number, ids and tags.
pub struct Title {
    words: String,
    pub topic: Topic,
}

impl Title {
    pub fn new(written: &str) -> Self {
        let words = plain_title(written);
        Self { topic: Topic::of_normal(&words), words }
    }
}

/// A test's title, which most links are made without.
pub type LazyTitle<'a> = &'a dyn Deref<Target = Title>;

fn plain_title(title: &str) -> String {
    let title = ids::rest_of_title(ids::outline_number(title).1);
    if !title.contains('@') {
        return normal(title);
    }
    let words = title.split(' ').filter(|it| !it.starts_with('@'));
    normal(&words.collect::<Vec<_>>().join(" "))
}

fn file_name(path: &str) -> String {
    path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase()
}

impl<'a> Index<'a> {
    pub fn new(plans: &'a [Plan], titles: &'a [Vec<Title>]) -> Self {
        let (mut by_id, mut by_name) = (Table(FxHashMap::default()), FxHashMap::<_, Vec<_>>::default());
        for (plan_at, plan) in plans.iter().enumerate() {
            by_name.entry(plain_name(plan.document.path())).or_default().push(plan_at);
            for (at, scenario) in plan.scenarios.iter().enumerate() {
                scenario.ids.iter().for_each(|id| by_id.add(id, (plan_at, at)));
            }
        }
        Self { plans, by_id, by_name, titles, tables: OnceLock::new() }
    }

    fn topic(&self, (plan, at): Part) -> &Topic {
        &self.titles[plan][at].topic
    }

    fn tables(&self) -> &Tables<'a> {
        self.tables.get_or_init(|| {
            let mut tables = Tables::default();
            for (plan_at, plan) in self.plans.iter().enumerate().filter(|it| !it.1.is_record) {
                for (at, (scenario, Title { topic, words })) in
                    plan.scenarios.iter().zip(&self.titles[plan_at]).enumerate()
                {
                    let part = (plan_at, at);
                    topic.stems().for_each(|stem| tables.by_word.add(stem, part));
                    tables.by_title.add(words.clone(), part);
                    scenario.file.iter().for_each(|file| tables.by_file.add(file_name(file), part));
                    tables.by_number.extend(scenario.number.as_deref().map(|number| ((plan_at, number), part)));
                }
            }
            tables
        })
    }

    /// The plans whose files have the same stem.
    pub fn plans_like(&self, path: &Path) -> &[usize] {
        self.by_name.get(&plain_name(path)).filter(|it| it.len() <= COMMON).map_or(&[], Vec::as_slice)
    }

    pub fn find(&self, clues: &Clues) -> Vec<(Part, By)> {
        let topic = || &clues.title.topic;
        let mut found = Vec::new();
        for id in clues.ids {
            let (manual, written): (Vec<Part>, Vec<Part>) = self
                .by_id
                .near(&id, clues, id.is_key() || clues.named.is_empty() && !clues.has_ticket)
                .into_iter()
                .partition(|it| self.plans[it.0].is_record);
            let manual = if manual.is_empty() { self.manual(id) } else { manual };
            let is_sure = |&part: &Part| {
                let is_near = clues.named.contains(&part.0) || clues.likely.contains(&part.0);
                id.is_key()
                    || is_near
                    || !clues.names_missing_ticket && (self.plans.len() == 1 || self.by_id.all(&id).len() == 1)
                    || self.likeness(part, topic()) >= NAMESAKE_LIKENESS
            };
            let is_local = (!id.is_key() || id.is_padded()) && clues.test.title.contains(&id.written);
            let confirmed = |part: Part| {
                let is_telling = !clues.named.contains(&part.0) && topic().len().min(self.topic(part).len()) >= 4;
                // A scenario whose title is only its id has its steps to go by.
                let is_tied = clues.named.contains(&part.0) || clues.likely.contains(&part.0);
                if self.topic(part).is_empty()
                    && !is_tied
                    && self.scenario(part).has_results()
                    && topic().len() >= 4
                    && self.scenario(part).topic().shared(topic()) * 3 < topic().len()
                {
                    return (part, By::IdAlone);
                }
                match self.scenario(part).covers.is_empty().then(|| self.renumbered(part, topic())).flatten() {
                    Some(neighbour) => (neighbour, By::SimilarTitle),
                    None => {
                        let likeness = self.likeness(part, topic());
                        let is_doubtful = !self.is_grouped(part, clues)
                            && (is_telling && likeness < 0.25 || likeness < 0.6 && self.is_elsewhere(part, clues));
                        (part, if is_doubtful { By::IdAlone } else { By::Key })
                    }
                }
            };
            let chosen = if written.len() < 2 { written.first().copied() } else { self.pick(&written, topic(), clues) };
            let chosen = chosen.filter(is_sure);
            let chosen = chosen.map(|part| if is_local { confirmed(part) } else { (part, By::Key) });
            found.extend(
                chosen
                    .into_iter()
                    .chain(manual.into_iter().map(|it| (it, By::Key)))
                    .filter(|it| !found.contains(it))
                    .collect::<Vec<_>>(),
            );
        }
        if found.iter().all(|it| self.plans[it.0.0].is_record) {
            found.extend(self.by_titles(&clues.title.words, topic(), clues));
        }
        found
    }

    /// Numbers such as `TC-12` drift apart when a plan gains a scenario. The title then points at a near neighbour.
    fn renumbered(&self, (plan, at): Part, topic: &Topic) -> Option<Part> {
        let neighbours =
            (at.saturating_sub(MAX_DRIFT)..self.titles[plan].len().min(at + MAX_DRIFT + 1)).map(|it| (plan, it));
        let least = (self.likeness((plan, at), topic) + 0.15).max(0.4);
        self.most_alike(neighbours, topic, least).filter(|&it| self.likeness(it, topic) < 1.0)
    }

    /// Whether one of several plans puts a scenario in a folder that the test is not in, and nothing else ties the two.
    fn is_elsewhere(&self, part: Part, clues: &Clues) -> bool {
        let folder = |path: &Path| path.parent()?.file_name().map(OsStr::to_owned);
        let is_tied = self.plans.len() == 1 || clues.named.contains(&part.0) || clues.likely.contains(&part.0);
        let file = self.scenario(part).file.as_ref().filter(|_| !is_tied);
        file.is_some_and(|it| folder(Path::new(it)) != folder(clues.test.place.source.path()))
    }

    /// Whether the group around a test is named after a criterion of the scenario.
    fn is_grouped(&self, part: Part, clues: &Clues) -> bool {
        let Scenario { covers, mentions, .. } = self.scenario(part);
        let own = clues.test.groups.last().and_then(|it| ids::first_of_title(&it.0)).filter(Id::is_criterion);
        own.is_some_and(|id| mentions.contains(&id) || covers.iter().any(|it| it.id == id))
    }

    fn manual(&self, id: &Id) -> Vec<Part> {
        self.by_id.all(&id).iter().take(COMMON).copied().filter(|it| self.plans[it.0].is_record).collect()
    }

    fn by_titles(&self, title: &String, topic: &Topic, clues: &Clues) -> Option<(Part, By)> {
        let path = clues.test.place.source.path();
        let in_file = self.tables().by_file.near(&file_name(&path.to_string_lossy()), clues, clues.named.is_empty());
        let equal = if title.is_empty() {
            Vec::new()
        } else {
            self.tables().by_title.near(title, clues, clues.named.is_empty())
        };
        let number = ids::outline_number(&clues.test.title).0;
        let by = |part: Part| match () {
            () if clues.named.contains(&part.0) => By::SpecComment,
            () if in_file.contains(&part) => By::File,
            () => By::Title,
        };
        let numbered = || {
            clues
                .named
                .iter()
                .chain(clues.likely)
                .find_map(|&plan| self.tables().by_number.get(&(plan, number?)).copied())
        };
        let filed = || match in_file[..] {
            [only] if clues.is_alone_in_file => Some(only),
            _ => self.most_alike(in_file.iter().copied(), topic, 0.4),
        };
        let sure = self.pick(&equal, topic, clues).or_else(|| numbered().filter(|&it| self.likeness(it, topic) > 0.0));
        sure.map(|it| (it, by(it)))
            .or_else(|| Some((filed()?, By::File)))
            .or_else(|| self.by_similar_title(topic, clues))
    }

    fn by_similar_title(&self, topic: &Topic, clues: &Clues) -> Option<(Part, By)> {
        let is_placed = !clues.named.is_empty() || !clues.likely.is_empty();
        let mut candidates: Vec<Part> =
            topic.stems().flat_map(|stem| self.tables().by_word.near(&stem, clues, false)).collect();
        candidates.sort_unstable();
        candidates.dedup();
        // A test with an id of its own is not the scenario that has another.
        candidates.retain(|&it| {
            clues.ids.iter().all(|id| self.scenario(it).ids.iter().all(|own| own.family() != id.family()))
        });
        let least = if is_placed { 0.5 } else { 0.7 };
        let of_group = || {
            let (group, _) = clues.test.groups.last().filter(|_| clues.is_alone_in_file)?;
            self.most_alike(candidates.iter().copied(), &Topic::of(group), least)
        };
        let is_ample =
            |&(plan, at): &Part| self.topic((plan, at)).shared(topic) >= 3 || self.likeness((plan, at), topic) >= 0.7;
        Some((
            self.most_alike(candidates.iter().copied(), topic, least).filter(is_ample).or_else(of_group)?,
            By::SimilarTitle,
        ))
    }

    /// The only candidate, or the one that the test's file, group or title singles out.
    fn pick(&self, candidates: &[Part], topic: &Topic, clues: &Clues) -> Option<Part> {
        if candidates.len() < 2 {
            return candidates.first().copied();
        }
        let path = clues.test.place.source.path();
        let groups: Vec<String> = clues.test.groups.iter().map(|it| plain_title(&it.0)).collect();
        let score = |part: Part| {
            let scenario = self.scenario(part);
            let is_filed = scenario.file.as_ref().is_some_and(|it| path.ends_with(it));
            let is_grouped = groups.contains(&plain_title(&scenario.group));
            self.likeness(part, topic)
                + f32::from(u8::from(is_filed) + u8::from(is_grouped))
                + 0.1 * f32::from(scenario.has_results())
        };
        clear_best(candidates.iter().map(|&it| (it, score(it))), 0.0, 0.01)
    }

    fn most_alike(&self, candidates: impl Iterator<Item = Part>, topic: &Topic, least: f32) -> Option<Part> {
        clear_best(candidates.map(|it| (it, self.likeness(it, topic))), least, 0.08)
    }

    fn likeness(&self, (plan, at): Part, topic: &Topic) -> f32 {
        self.topic((plan, at)).likeness(topic)
    }

    fn scenario(&self, (plan, at): Part) -> &Scenario {
        &self.plans[plan].scenarios[at]
    }
}

/// The best of some scored parts, if it scores enough and leads by enough.
fn clear_best(scored: impl Iterator<Item = (Part, f32)>, least: f32, lead: f32) -> Option<Part> {
    let (mut best, mut most, mut second) = (None, f32::MIN, f32::MIN);
    for (part, score) in scored {
        second = second.max(score.min(most));
        if score > most {
            (best, most) = (Some(part), score);
        }
    }
    best.filter(|_| most >= least && most - lead >= second)
}
