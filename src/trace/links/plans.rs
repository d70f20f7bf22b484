//! Links each plan to its tickets.

use std::hash::Hash;
use std::sync::LazyLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tickets::Index;
use super::{Broken, By, Cover, Links, Missing, PlanLinks};
use crate::finding::Place;
use crate::source::Files;
use crate::trace::documents::ids::{self, Id, Mention};
use crate::trace::documents::{Criterion, Document, Passage, Plan, Reference, Scenario, Ticket};
use crate::trace::library::{Library, Located};
use crate::trace::values::Topic;
use crate::trace::values::Value;

/// A plan that quotes this many of a ticket's messages was written from it.
const SHARED_MESSAGES: usize = 2;

pub fn link_tickets(links: &mut Links, library: &Library, files: &dyn Files) {
    let index = Index::new(library);
    let (messages, codes) = (LazyLock::new(|| messages(library)), LazyLock::new(|| codes(library)));
    let link = |plan: &Plan| {
        let (mut cover, mut broken) = (Cover::default(), Vec::new());
        if !plan.is_record {
            by_source_line(plan, &index, library, files, &mut cover, &mut broken);
            by_name(plan, &index, &mut cover, &mut broken);
        }
        let is_unnamed = broken.is_empty() && !plan.is_record && !library.tickets.is_empty();
        if is_unnamed && cover.tickets.is_empty() && plan.criteria.is_empty() {
            let cited = plan.scenarios.iter().flat_map(|it| &it.mentions).filter_map(|id| *codes.get(id)?);
            cited.for_each(|ticket| cover.add_ticket(ticket, By::CriterionId));
            by_shared_messages(plan, &messages, &mut cover);
        }
        if is_unnamed && cover.tickets.is_empty() {
            let only = index.only().filter(|&it| is_written_from(plan, &index, it, library.plans.len() == 1));
            cover.tickets.extend(only.map(|it| (it, By::OnlyTicket)));
        }
        (PlanLinks { tickets: cover.tickets, ..PlanLinks::default() }, broken)
    };
    let (plans, broken): (_, Vec<Broken>) = library.plans.par_iter().map(link).unzip();
    (links.plans, links.broken) = (plans, broken.concat());
}

/// The keys that a plan gives as its ticket's, whether or not that ticket is there.
pub fn named_tickets(plan: &Plan) -> Vec<Id> {
    let key = |it: &Reference| if let Reference::Key(mention) = it { Some(mention.id.clone()) } else { None };
    let keys: Vec<Id> = plan.sources.iter().filter_map(key).collect();
    if keys.is_empty() { title_keys(plan).map(|it| it.id).collect() } else { keys }
}

fn title_keys(plan: &Plan) -> impl Iterator<Item = Mention> {
    let document = &plan.document;
    let in_name = ids::keys_in_name(document.stem()).filter(|key| document.stem().contains(&key.written));
    let mut keys: Vec<Id> = ids::keys(&document.title).collect();
    keys.extend(in_name.filter(|key| ids::keys(&document.title).all(|it| it != *key)));
    keys.into_iter().map(|id| Mention { id, place: document.place.clone() })
}

fn by_source_line(
    plan: &Plan,
    index: &Index,
    library: &Library,
    files: &dyn Files,
    cover: &mut Cover,
    broken: &mut Broken,
) {
    let from = plan.document.path();
    let mut missing_files = Vec::new();
    for reference in &plan.sources {
        let Reference::Path(written, place) = reference else { continue };
        let located = library.locate(files, written, from);
        cover.tickets.extend(located.path().and_then(|it| index.by_path(it)).map(|it| (it, By::SourceLine)));
        if !matches!(located, Located::At(_)) {
            missing_files.push((Missing::File(written.clone(), located.path().cloned()), place.clone()));
        }
    }
    cover.tickets.dedup();
    let by_path = cover.tickets.len();
    for reference in &plan.sources {
        let Reference::Key(Mention { id, place }) = reference else { continue };
        let is_told = |it: &(Missing, Place)| it.1.span == place.span;
        match index.by_key(id, from).or_else(|| index.by_criterion(id)) {
            Some(ticket) => cover.add_ticket(ticket, By::SourceLine),
            None if by_path > 0
                || index.is_of_other_series(id)
                || plan.scenarios.iter().any(|it| it.ids.contains(id)) => {}
            None => {
                // The key says more than the path that holds it: `sync` can fetch it.
                missing_files.retain(|it| !is_told(it));
                broken.push((Missing::Ticket(id.clone()), place.clone()));
            }
        }
    }
    broken.append(&mut missing_files);
}

fn by_name(plan: &Plan, index: &Index, cover: &mut Cover, broken: &mut Broken) {
    let from = plan.document.path();
    let titled = title_keys(plan).filter_map(|it| index.by_key(&it.id, from));
    for ticket in titled.chain(index.by_path_key(from)) {
        cover.add_ticket(ticket, By::Key);
    }
    if !cover.tickets.is_empty() || !broken.is_empty() {
        return;
    }
    cover.tickets.extend(index.by_stem(from).map(|it| (it, By::Stem)));
    if cover.tickets.is_empty() {
        let missing = title_keys(plan).find(|it| index.looks_like_ticket(&it.id) && !plan.scenarios.is_empty());
        if let Some(Mention { id, place }) = missing {
            return broken.push((Missing::Ticket(id), place));
        }
        let text = if index.has_keys() { &plan.document.text } else { "" };
        let mut mentioned: Vec<usize> = ids::keys(text).filter_map(|it| index.by_key(&it, from)).collect();
        mentioned.dedup();
        cover.tickets.extend(mentioned.iter().filter(|_| mentioned.len() == 1).map(|&it| (it, By::Key)));
    }
}

/// For each demanded text of several words, the only ticket that demands it.
fn messages(library: &Library) -> FxHashMap<&str, Option<usize>> {
    owners(library, |ticket| long_texts(ticket.criteria.iter().flat_map(Criterion::values)))
}

/// For each id of a team's own making, such as the error code `E104`, the only ticket that has it.
fn codes(library: &Library) -> FxHashMap<&Id, Option<usize>> {
    owners(library, |ticket| ticket.criteria.iter().filter_map(|it| it.id.as_ref()).filter(|it| !it.is_criterion()))
}

pub fn owners<'a, T: Hash + Eq, I: Iterator<Item = T>>(
    library: &'a Library,
    items: impl Fn(&'a Ticket) -> I,
) -> FxHashMap<T, Option<usize>> {
    let mut owners = FxHashMap::default();
    for (at, ticket) in library.tickets.iter().enumerate() {
        for item in items(ticket) {
            let owner = owners.entry(item).or_insert(Some(at));
            *owner = owner.filter(|&it| it == at);
        }
    }
    owners
}

fn long_texts<'a>(values: impl Iterator<Item = &'a Value>) -> impl Iterator<Item = &'a str> {
    values.filter(|it| it.is_required() && it.wording().len() >= 2).flat_map(Value::texts)
}

fn by_shared_messages(plan: &Plan, messages: &FxHashMap<&str, Option<usize>>, cover: &mut Cover) {
    let texts: FxHashSet<&str> = long_texts(plan.scenarios.iter().flat_map(Scenario::values)).collect();
    let mut owners: Vec<usize> = texts.into_iter().filter_map(|text| *messages.get(text)?).collect();
    owners.sort_unstable();
    let sources = owners.chunk_by(usize::eq).filter(|it| it.len() >= SHARED_MESSAGES);
    sources.for_each(|it| cover.add_ticket(it[0], By::SharedValues));
}

/// Whether a plan that names no ticket shows that it is about this one.
fn is_written_from(plan: &Plan, index: &Index, ticket: usize, is_only_plan: bool) -> bool {
    let original = &index.tickets[ticket];
    let name = |it: &Document| Topic::of(&format!("{} {}", it.title, it.stem()));
    let shared = name(&plan.document).without(&Topic::of("plan story user e2e ui")).shared(&name(&original.document));
    if !plan.criteria.is_empty() {
        let is_copy = |own: &Criterion| original.criteria.iter().any(|it| it.topic().likeness(own.topic()) >= 0.5);
        return plan.criteria.iter().take(20).any(is_copy);
    }
    let is_cited = |id: &Id| index.criteria(ticket, id).next().is_some();
    shared + usize::from(is_only_plan) >= 2 || ids::all(&plan.document.text).iter().any(is_cited)
}
