//! Decides which of the passages that may be criteria are, and numbers them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::trace::documents::blocks::{Block, Shape};
use crate::trace::documents::ids::{self, Id};
use crate::trace::documents::tables::Column;
use crate::trace::documents::{Criterion, Statement, labels, triggers};
use crate::trace::prose::{self, Voice};
use crate::trace::values::{Basis, Element, Kind, Stance, Value};

const MAX_SAMPLES: usize = 16;

/// Why some blocks are taken for a criterion, from the surest reason down.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Ground {
    Id,
    Listed,
    /// A plain line under the heading of the criteria, which may only introduce them.
    Unlisted,
    Rule,
    /// A sentence elsewhere that says "must" and names a value.
    Demand,
    /// A list item elsewhere, which counts if there is nothing better.
    Item,
}

pub struct Draft<'a> {
    pub id: Option<Id>,
    pub story: Option<&'a Id>,
    pub ground: Ground,
    pub first: &'a Block,
    pub statements: Vec<Statement>,
}

/// The values of the drafts that turn out to be no criteria go to `asides`.
pub fn settle(drafts: Vec<Draft>, asides: &mut Vec<Value>) -> Vec<Criterion> {
    let has = |test: fn(Ground) -> bool| drafts.iter().any(|it| test(it.ground));
    let (has_list, has_better) = (has(|it| it <= Ground::Listed), has(|it| it <= Ground::Unlisted));
    let numbered = drafts.iter().filter(|it| it.id.as_ref().is_some_and(|id| id.family() == "AC"));
    let with_ids: FxHashSet<Option<&Id>> = numbered.map(|it| it.story).collect();
    let (mut criteria, mut numbers) = (Vec::new(), FxHashMap::<_, [usize; 2]>::default());
    for mut draft in drafts {
        let has_ids = with_ids.contains(&draft.story) || draft.story.is_none() && !with_ids.is_empty();
        let numbers = numbers.entry(draft.story).or_default();
        let demands = draft.statements.iter().any(Statement::demands);
        let family = match draft.ground {
            Ground::Item if has_better => None,
            Ground::Unlisted if has_list && !demands => None,
            Ground::Demand if !demands => None,
            Ground::Rule if matches!(draft.first.shape, Shape::Item | Shape::Line) => Some(Some(1)),
            Ground::Id | Ground::Rule => Some(None),
            Ground::Demand if has_better => Some(None),
            Ground::Unlisted if has_list => Some(None),
            _ => Some((!has_ids).then_some(0)),
        };
        let Some(family) = family else {
            asides.extend(draft.statements.into_iter().flat_map(|it| it.values).map(as_aside));
            continue;
        };
        let number = family.map(|index: usize| {
            numbers[index] += 1;
            counted(["AC", "BR"][index], numbers[index])
        });
        let is_row = matches!(&draft.first.shape, Shape::Row(row) if row.has(Column::Message));
        let is_general =
            draft.id.as_ref().map_or(family != Some(0), |id| id.family() != "AC" && (is_row || id.family() == "BR"));
        // What is left of a criterion that is struck out but for its id.
        let is_void =
            |it: &Statement| ids::leading(&it.text).map_or(it.text.is_empty(), |(_, rest)| rest == it.text.len());
        if !draft.statements.iter().all(is_void) {
            draft.statements.iter_mut().filter(|it| is_address(it)).for_each(|it| it.values.clear());
            // An id may be set as code.
            let first = &mut draft.statements[0];
            if let Some((id, _)) = ids::leading(&first.text) {
                first.values.retain(|it| it.shown.trim_matches('"') != id.written);
            }
            name_items(&mut draft.statements);
            mark_samples(&mut draft.statements);
            triggers::mark(&mut draft.statements);
            let place = draft.statements[0].place.clone();
            criteria.push(Criterion {
                is_general,
                story: draft.story.cloned(),
                ..Criterion::new(draft.id.or(number), place, draft.statements)
            });
        }
    }
    criteria
}

/// `Application URL: https://…` says where to start.
fn is_address(statement: &Statement) -> bool {
    let is_label = |it: &str| it.split(' ').count() <= 2 && !it.starts_with("Expected");
    statement.voice == Voice::Requirement && statement.text.split_once("URL: http").is_some_and(|it| is_label(it.0))
}

/// Takes the items under a line such as `I see these options:` for their names.
fn name_items(statements: &mut [Statement]) {
    for at in 1..statements.len() {
        let (lead, rest) = statements.split_at_mut(at);
        let lead = &lead[at - 1];
        let Some(element) = prose::announces_names(&lead.text).filter(|_| lead.voice != Voice::Step) else { continue };
        let is_name = |it: &&Statement| it.values.is_empty() && labels::keyword(&it.text).is_none();
        let items: Vec<_> = rest.iter().take_while(is_name).map(|it| (it.text.as_str(), it.place.clone())).collect();
        for (name, statement) in prose::names(&items, element).into_iter().zip(rest) {
            statement.values.push(name);
        }
    }
}

/// A result that only repeats what a step puts in is sample data, for which a test may have its own.
fn mark_samples(statements: &mut [Statement]) {
    let is_entered = |it: &&Value| it.stance == Stance::Input && it.element != Element::Control && it.kind != Kind::Url;
    let steps = statements.iter().filter(|it| it.voice == Voice::Step).flat_map(|it| &it.values);
    let entered: Vec<String> = steps.filter(is_entered).take(MAX_SAMPLES).map(|it| it.shown.clone()).collect();
    let results = statements.iter_mut().flat_map(|it| &mut it.values).filter(|it| it.is_required());
    for value in
        results.filter(|it| it.element != Element::Control && it.shown.starts_with('"') && entered.contains(&it.shown))
    {
        value.basis = Basis::Suggested;
    }
}

pub fn counted(family: &str, number: usize) -> Id {
    Id::new(&format!("{family}-{number}"))
}

pub fn as_aside(value: Value) -> Value {
    Value { stance: if value.stance == Stance::Outdated { value.stance } else { Stance::Mentioned }, ..value }
}
