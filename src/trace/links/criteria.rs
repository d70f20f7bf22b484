//! Links scenarios, and a plan's copies of criteria, to the criteria of their tickets.

use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::plans::named_tickets;
use super::scenarios::{LazyTitle, Title};
use super::tickets::Index;
use super::{Broken, By, Cover, Links, Missing, Part, PlanLinks};
use crate::trace::documents::ids::{self, Id, Mention};
use crate::trace::documents::{Criterion, Passage, Plan, Scenario};
use crate::trace::library::Library;
use crate::trace::values::Topic;

/// Words of a title that any criterion may have.
static ANYONE: LazyLock<Topic> = LazyLock::new(|| Topic::of_words("user"));

pub fn link_scenarios(links: &mut Links, library: &Library, titles: &[Vec<Title>], index: &Index) {
    let link = |((plan, titles), linked): ((&Plan, &Vec<Title>), &mut PlanLinks)| {
        let (from, mut broken) = (plan.document.path(), Vec::new());
        for (scenario, title) in plan.scenarios.iter().zip(titles) {
            let mut cover = of_scenario(scenario, &linked.tickets, from, index, &mut broken);
            let listed = scenario.covers.iter().map(|it| &it.id).chain(&scenario.mentions).cloned();
            keep_own_story(&mut cover, || listed.chain(named_tickets(plan)).collect(), index);
            by_wording(&mut cover, &title, index);
            linked.scenarios.push(cover);
        }
        for ticket in linked.scenarios.iter().flat_map(|it| &it.tickets) {
            if !plan.is_record && linked.tickets.iter().all(|it| it.0 != ticket.0) {
                linked.tickets.push((ticket.0, By::Key));
            }
        }
        linked.originals = plan.criteria.iter().map(|copy| original(copy, &linked.tickets, index)).collect();
        broken
    };
    links.broken.par_extend(library.plans.par_iter().zip(titles).zip(&mut links.plans).flat_map_iter(link));
}

fn of_scenario(scenario: &Scenario, of_plan: &[(usize, By)], from: &Path, index: &Index, broken: &mut Broken) -> Cover {
    let mut cover = Cover::default();
    let mut in_title = ids::all(&scenario.title);
    [&scenario.group].into_iter().chain(&scenario.tags).for_each(|it| in_title.append(&mut ids::all(it)));
    for ticket in in_title.iter().chain(&scenario.ids).filter_map(|it| index.by_key(it, from)) {
        cover.add_ticket(ticket, By::Key);
    }
    // A title may speak of another ticket, though the criteria that it covers are of the plan's own.
    let has = |tickets: &[(usize, By)], id: &Id| tickets.iter().any(|it| index.criteria(it.0, id).next().is_some());
    if scenario.covers.iter().any(|it| it.id.parent().is_some() && has(of_plan, &it.id) && !has(&cover.tickets, &it.id))
    {
        cover.tickets.clear();
    }
    let own = if cover.tickets.is_empty() { of_plan } else { &cover.tickets };
    let usual: Vec<usize> = own.iter().map(|it| it.0).collect();
    by_list(&mut cover, &scenario.covers, &usual, By::Covers, from, index, broken);
    let is_listed = !cover.criteria.is_empty();
    by_ids(&mut cover, scenario.mentions.iter().filter(|it| !is_listed || !it.is_criterion()), &usual, index);
    if cover.tickets.is_empty() {
        cover.tickets.extend(of_plan.iter().map(|it| (it.0, By::Plan)));
    }
    cover
}

/// Follows a list that must hold nothing unknown. A ticket's key in it holds for the ids after it.
pub fn by_list(
    cover: &mut Cover,
    list: &[Mention],
    usual: &[usize],
    by: By,
    from: &Path,
    index: &Index,
    broken: &mut Broken,
) {
    let mut tickets = usual.to_vec();
    for Mention { id, place } in list {
        // `AC-002-05` says by itself which story it is of.
        let anywhere = || {
            let is_its = |it: &Criterion| it.id.as_ref() == Some(id) && it.has_written_id();
            let all = (0..index.tickets.len())
                .filter(|&at| index.criteria(at, id).any(|it| is_its(&index.tickets[at].criteria[it.1])));
            (id.is_padded() && id.parent().is_some()).then(|| named_by(id, &all.collect::<Vec<_>>(), index))?
        };
        if let Some(found) = named_by(id, &tickets, index).or_else(anywhere) {
            found.into_iter().for_each(|it| cover.add_criterion(it, by));
        } else if let Some(ticket) = index.by_key(id, from) {
            cover.add_ticket(ticket, by);
            tickets = vec![ticket];
        } else if id.is_key() && (by == By::Annotation || index.looks_like_ticket(id)) {
            broken.push((Missing::Ticket(id.clone()), place.clone()));
            tickets.clear();
        } else if let Some(&ticket) = tickets.first().filter(|&&it| !index.tickets[it].criteria.is_empty()) {
            let is_numbered =
                |it: &Criterion| it.id.as_ref().is_some_and(|own| own.series() == id.series() && id.series().len() > 1);
            // Risks, examples and the requirements of the whole product are numbered in documents of their own.
            let is_of_family = |it: &Criterion| it.id.as_ref().is_some_and(|own| own.family() == id.family());
            let is_usual = !matches!(id.family(), "R" | "FR" | "NFR")
                || id.family() == "R" && index.tickets[ticket].criteria.iter().any(is_of_family);
            if id.is_criterion() && is_usual || index.tickets[ticket].criteria.iter().any(is_numbered) {
                broken.push((Missing::Criterion(id.clone(), ticket), place.clone()));
            }
        }
    }
}

pub fn by_ids<'a>(cover: &mut Cover, ids: impl Iterator<Item = &'a Id>, tickets: &[usize], index: &Index) {
    for id in ids {
        named_by(id, tickets, index).into_iter().flatten().for_each(|it| cover.add_criterion(it, By::CriterionId));
    }
}

/// `None` if none of the tickets has the id, and empty if several do: that says no more than that it is one of them.
fn named_by(id: &Id, tickets: &[usize], index: &Index) -> Option<Vec<Part>> {
    let mut found: Vec<Part> = tickets.iter().flat_map(|&ticket| index.criteria(ticket, id)).collect();
    // `AC-1-2` is no part of the first item of one document if another has that very id.
    let is_exact = |&(ticket, at): &Part| index.tickets[ticket].criteria[at].id.as_ref() == Some(id);
    let exact: Vec<usize> = found.iter().filter(|it| is_exact(it) && id.parent().is_some()).map(|it| it.0).collect();
    found.retain(|it| exact.is_empty() || exact.contains(&it.0));
    // A story's design repeats its criteria, under its key.
    let (first, _) = *found.first()?;
    let is_same = |it: &Part| {
        it.0 == first
            || !exact.is_empty()
                && index.tickets[first].key.is_some()
                && index.tickets[it.0].key == index.tickets[first].key
    };
    Some(if found.iter().all(is_same) { found } else { Vec::new() })
}

/// Where several stories of one file have an id, keeps the criterion of the story that is named. `keys` are asked for nearest first.
pub fn keep_own_story(cover: &mut Cover, keys: impl FnOnce() -> Vec<Id>, index: &Index) {
    let criterion = |(ticket, at): Part| &index.tickets[ticket].criteria[at];
    let is_shared = |part: Part| {
        let Criterion { id, story, .. } = criterion(part);
        let mut namesakes = id.iter().filter(|_| story.is_some()).flat_map(|id| index.criteria(part.0, id));
        namesakes.any(|it| criterion(it).story != *story)
    };
    let shared: FxHashSet<Option<&Id>> =
        cover.criteria.iter().filter(|it| is_shared(it.0)).map(|it| criterion(it.0).story.as_ref()).collect();
    if !shared.is_empty() {
        let own = keys().into_iter().find(|it| shared.contains(&Some(it)));
        cover.criteria.retain(|it| criterion(it.0).story == own || !is_shared(it.0));
    }
}

/// Where each section of a document numbers its criteria afresh, keeps of each id the one that the title speaks of.
pub fn tell_apart(cover: &mut Cover, title: LazyTitle, index: &Index) {
    let criterion = |(ticket, at): Part| &index.tickets[ticket].criteria[at];
    let named = cover.criteria.clone();
    let score = |part: Part| criterion(part).topic().shared(&title.topic);
    cover.criteria.retain(|&(part, _)| {
        let is_namesake = |it: &Part| *it != part && it.0 == part.0 && criterion(*it).id == criterion(part).id;
        named.iter().map(|it| it.0).filter(is_namesake).all(|other| score(other) < score(part))
    });
}

/// Where no criterion is named, takes the one that the title clearly speaks of.
pub fn by_wording(cover: &mut Cover, title: LazyTitle, index: &Index) {
    if !cover.criteria.is_empty() || cover.tickets.is_empty() {
        return;
    }
    let title = &title.topic.without(&ANYONE);
    let criteria = cover.tickets.iter().flat_map(|&(ticket, _)| {
        index.tickets[ticket].criteria.iter().enumerate().map(move |(at, it)| ((ticket, at), it))
    });
    let score = |it: &Criterion| {
        it.topic().shared(title) + if title.restates(it.topic()) { title.causes_in(it.topic()).len() } else { 0 }
    };
    let mut best: Vec<_> = criteria.map(|(part, it)| (part, it, score(it))).collect();
    let (is_only, most) = (best.len() == 1, best.iter().map(|it| it.2).max().unwrap_or(0));
    if !is_only && (most * 2 < title.len() || most < 2 && title.len() != 1 || most == 0) {
        return;
    }
    best.retain(|it| it.2 == most);
    if best.len() > 1 {
        // Others may have the same words somewhere, but one has them for its own title.
        best.retain(|it| {
            it.1.statements.len() > 1 && most >= 2 && title.is_within(&Topic::of(&it.1.statements[0].text))
        });
    }
    if let [(part, ..)] = best[..] {
        cover.criteria.push((part, By::Wording));
    }
}

fn original(copy: &Criterion, tickets: &[(usize, By)], index: &Index) -> Option<(Part, By)> {
    let criterion = |(ticket, at): Part| &index.tickets[ticket].criteria[at];
    let likeness = |part: Part| criterion(part).topic().likeness(copy.topic());
    let by_likeness = |left: &Part, right: &Part| likeness(*left).total_cmp(&likeness(*right));
    let is_alike = |&part: &Part| likeness(part) >= 0.25;
    let numbered = |id| tickets.iter().flat_map(|it| index.criteria(it.0, id)).max_by(by_likeness);
    if let Some(part) = copy.id.as_ref().filter(|_| copy.has_written_id()).and_then(numbered).filter(is_alike) {
        return Some((part, By::CriterionId));
    }
    let all = tickets.iter().flat_map(|it| (0..index.tickets[it.0].criteria.len()).map(|at| (it.0, at)));
    let by_position = || copy.id.as_ref().and_then(numbered).filter(is_alike);
    all.max_by(by_likeness).filter(|&it| likeness(it) >= 0.5).or_else(by_position).map(|it| (it, By::Wording))
}
