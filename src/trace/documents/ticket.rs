//! A ticket and its criteria.

use std::sync::{Arc, OnceLock};

use super::blocks::{Block, Shape};
use super::ids::{self, Id};
use super::labels::Label;
use super::{
    Document, Passage, Plan, Statement, Unreadable, check_values, checked, criteria, gherkin, markdown, stem, topic,
};
use crate::finding::Place;
use crate::source::Source;
use crate::trace::values::{Topic, Value};

#[derive(Debug)]
pub struct Ticket {
    pub document: Document,
    pub key: Option<Id>,
    /// The keys that it had before it was moved, or that only its folder has.
    pub other_keys: Vec<Id>,
    pub criteria: Vec<Criterion>,
    /// The values outside the criteria.
    pub asides: Vec<Value>,
    /// Whether these are the criteria of a plan that has no ticket.
    pub is_plan: bool,
}

#[derive(Clone, Debug)]
pub struct Criterion {
    /// As written, or counted: the second of a list is `AC-2`.
    pub id: Option<Id>,
    /// The key of its story, where a file holds several.
    pub story: Option<Id>,
    /// A business rule or a field's row, which holds for every scenario of its ticket without being named by one.
    pub is_general: bool,
    pub place: Place,
    pub statements: Vec<Statement>,
    pub(super) topic: OnceLock<Topic>,
}

impl Ticket {
    pub fn read(source: &Arc<Source>) -> Result<Self, Unreadable> {
        if gherkin::is_feature(source) {
            let Plan { document, scenarios, .. } = Plan::read(source)?;
            let key = ids::keys_in_name(document.stem()).chain(ids::keys(&document.title)).next();
            let criteria = criteria::of_scenarios(scenarios);
            return Ok(Self { document, key, other_keys: Vec::new(), criteria, asides: Vec::new(), is_plan: false });
        }
        let outline = markdown::read(checked(source)?)?;
        let is_key_field = |it: &&Block| matches!(it.label, Some((Label::Id | Label::Source, _)));
        let field = |blocks: &[Block]| {
            blocks.iter().take(12).filter(is_key_field).find_map(|it| ids::keys(&it.prose.text).next())
        };
        let in_name = ids::keys_in_name(outline.document.stem()).next();
        let is_written = |key: &Id| {
            outline.document.stem().contains(&key.written) || ids::keys(&outline.document.title).any(|it| it == *key)
        };
        let key = field(&outline.front_matter)
            .or_else(|| in_name.clone().filter(is_written))
            .or_else(|| ids::keys(&outline.document.title).next())
            .or_else(|| field(&outline.blocks))
            .or(in_name)
            .or_else(|| {
                outline
                    .blocks
                    .iter()
                    .take(3)
                    .filter(|it| !matches!(&it.shape, Shape::Row(row) if row.is_requirement()))
                    .find_map(|it| ids::leading(&it.prose.text).filter(|it| it.0.is_key()))
                    .map(|it| it.0)
            });
        let (criteria, asides) = criteria::read(&outline.blocks, key.as_ref(), criteria::Scope::Ticket, source);
        check_values(criteria.iter().map(|it| (&it.place, &it.statements)))?;
        let formerly = outline.front_matter.iter().filter(|it| it.prose.text.starts_with("formerly:"));
        let mut other_keys: Vec<Id> = formerly.flat_map(|it| ids::keys(&it.prose.text)).collect();
        let folder = source.path().parent().filter(|_| key.is_none()).map_or("", stem);
        other_keys.extend(ids::keys(folder));
        Ok(Self { document: outline.document, key, other_keys, criteria, asides, is_plan: false })
    }

    /// Lets a plan's own criteria stand as its source.
    pub fn of_plan(plan: &mut Plan) -> Self {
        let (document, criteria) = (plan.document.clone(), std::mem::take(&mut plan.criteria));
        Self { document, key: None, other_keys: Vec::new(), criteria, asides: Vec::new(), is_plan: true }
    }

    /// Its key, or else its file's name.
    pub fn name(&self) -> &str {
        self.key.as_ref().map_or(self.document.stem(), |key| &key.written)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.criteria.iter().flat_map(Criterion::values).chain(&self.asides)
    }
}

impl Criterion {
    pub(super) fn new(id: Option<Id>, place: Place, statements: Vec<Statement>) -> Self {
        Self { id, story: None, is_general: false, place, topic: OnceLock::new(), statements }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.statements.iter().flat_map(|it| &it.values)
    }

    pub fn has_written_id(&self) -> bool {
        self.id.as_ref().is_some_and(|id| self.statements[0].text.contains(&id.written))
    }

    /// Its id, or else its line.
    pub fn name(&self) -> String {
        self.id.as_ref().map_or_else(|| format!("line {}", self.place.start().line), |id| id.written.clone())
    }
}

impl Passage for Criterion {
    fn statements(&self) -> &[Statement] {
        &self.statements
    }

    fn topic(&self) -> &Topic {
        self.topic.get_or_init(|| topic(&self.statements))
    }
}
