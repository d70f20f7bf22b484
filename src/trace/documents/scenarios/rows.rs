//! What a plan's tables hold: scenarios, the steps or fields of one, or a list of what covers each criterion.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::Reader;
use crate::finding::Place;
use crate::trace::documents::ids::{self, Id, Mention};
use crate::trace::documents::labels::{self, Label};
use crate::trace::documents::tables::{Column, Row};
use crate::trace::documents::{Scenario, Statement, gherkin};
use crate::trace::prose::{Prose, Voice};
use crate::trace::values::words::normal;

impl Reader<'_> {
    pub(super) fn row(&mut self, row: &Row, index: usize) {
        let (source, whole) = (self.source, &self.blocks[index].prose);
        if let steps @ [_, ..] = &self.filled_with(row)[..] {
            return self.current().scenario.statements.extend_from_slice(steps);
        }
        let id = row.id();
        let has_results = row.has(Column::Expected) && row.cells_of(Column::Expected).any(|it| it.text.len() > 2)
            || row.has(Column::Message);
        let is_summary = !has_results && (!row.has(Column::Steps) || row.cells.len() == 2);
        if let Some(criterion) =
            id.clone().filter(|it| it.is_criterion() && (is_summary || self.is_under(&[Label::Criteria])))
        {
            let mention = Mention { id: criterion, place: Place::new(source, row.cells[0].span()) };
            let numbers = |cell: &'_ Prose| {
                cell.text.split([',', ' ']).filter(|it| it.contains('.')).map(Id::new).collect::<Vec<_>>()
            };
            let named = row.cells[1..].iter().flat_map(|cell| ids::all(&cell.text).into_iter().chain(numbers(cell)));
            return self.matrix.extend(named.map(|scenario| (scenario, mention.clone())));
        }
        if let [name, content] = &row.cells[..]
            && let Some(label) = labels::exact(&normal(&name.text))
        {
            return match label {
                Label::Covers | Label::Criteria | Label::Source | Label::Id | Label::File => self.link(label, content),
                _ => self.statement(index, content, Some(label), false),
            };
        }
        let statement = || row.statement(whole, Voice::Aside, source);
        let is_step = !self.current().scenario.ids.is_empty() && self.current().level > 1 || self.current().has_fields;
        let is_own = id.is_some() || (row.has(Column::Title) || row.has(Column::Covers)) && !is_step;
        if !is_own || is_summary && (id.is_none() || !row.has(Column::Title) && !row.has(Column::Covers)) {
            self.current().has_fields |= has_results;
            self.current().scenario.lists_messages |= row.has(Column::Message);
            return self.current().scenario.statements.extend(has_results.then(statement));
        }
        let title = row.cells_of(Column::Title).last().or(row.cells.first()).map_or("", |it| &it.text);
        let mut scenario = Scenario::new(title, Place::new(source, whole.span()));
        // A row that starts with `LIB-100/AC1` only says which test covers that.
        let after_id = id.as_ref().and_then(|it| row.cells[0].text.strip_prefix(&it.written)?.strip_prefix('/'));
        let is_citation = after_id.is_some_and(|it| it.starts_with("AC"));
        scenario.ids.splice(0..0, id.filter(|it| it.can_name_scenario() && !is_citation));
        scenario.ids.extend(row.cells_of(Column::Id).skip(1).filter_map(|it| Some(ids::leading(&it.text)?.0)));
        scenario.ids.dedup();
        scenario.mentions = ids::all(&whole.text);
        scenario.covers = row.cells_of(Column::Covers).flat_map(|it| ids::listed(it, source)).collect();
        scenario.file = row.cells_of(Column::File).next().map(|it| it.text.trim_matches('`').to_owned());
        scenario.statements.extend((!is_summary && !is_citation).then(statement));
        self.is_taken[index] = true;
        if !self.is_under(&[Label::Excluded, Label::Aside]) {
            self.add(scenario);
        }
    }

    /// The steps of a Gherkin outline for which a row is an example.
    fn filled_with(&self, row: &Row) -> Vec<Statement> {
        let example = LazyCell::new(|| row.names.iter().map(String::as_str).zip(row.cells.clone()).collect::<Vec<_>>());
        let fill = |(step, voice): &(Prose, Voice)| {
            let filled = Some(gherkin::filled(step, &example)).filter(|it| it.text != step.text)?;
            Some(Statement::read(&filled, *voice, self.source))
        };
        self.outline.iter().filter_map(fill).collect()
    }
}

/// Makes one scenario of a line in a summary and the section with the same id, and applies a table of criteria.
pub fn merged(mut found: Vec<Scenario>, matrix: Vec<(Id, Mention)>) -> Vec<Scenario> {
    found.sort_by_key(|it| it.place.span);
    let mut scenarios: Vec<Scenario> = Vec::with_capacity(found.len());
    let mut by_id: FxHashMap<Id, usize> = FxHashMap::default();
    for mut scenario in found {
        match scenario.ids.first().and_then(|id| by_id.get(id)).map(|&at| &mut scenarios[at]) {
            Some(twin) if !twin.has_results() || !scenario.has_results() => {
                if scenario.has_results() {
                    std::mem::swap(twin, &mut scenario);
                }
                twin.covers.append(&mut scenario.covers);
                twin.file = twin.file.take().or(scenario.file);
            }
            _ => {
                by_id.extend(scenario.ids.first().map(|id| (id.clone(), scenarios.len())));
                scenarios.push(scenario);
            }
        }
    }
    if matrix.is_empty() {
        return scenarios;
    }
    let numbers = scenarios.iter().enumerate().filter_map(|(at, it)| Some((Id::new(it.number.as_ref()?), at)));
    by_id.extend(numbers.collect::<Vec<_>>());
    for (scenario, criterion) in matrix {
        by_id.get(&scenario).into_iter().for_each(|&at| scenarios[at].covers.push(criterion.clone()));
    }
    scenarios
}
