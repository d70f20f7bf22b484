//! Tickets and plans, read from the shapes in which people and agents write them.

mod blocks;
mod criteria;
#[cfg(test)]
mod fuzz;
mod gherkin;
pub mod ids;
mod labels;
mod manual;
mod markdown;
mod scenarios;
mod tables;
mod wiki;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use blocks::{Block, Shape};
use ids::{Id, Mention};
use labels::Label;

use super::prose::{self, Prose, Voice};
use super::values::Topic;
use super::values::words::{has_any, normal};
use super::values::{Basis, Moment, Stance, Value};
use crate::finding::Place;
use crate::source::{Source, Span};

/// The largest ticket or plan that is read, in bytes.
const MAX_SIZE: usize = 4 << 20;

/// Why a document could not be read, and where.
#[derive(Debug)]
pub struct Unreadable {
    pub span: Span,
    pub reason: String,
}

/// A sentence, list item or row, with the values that it names.
#[derive(Clone, Debug)]
pub struct Statement {
    pub text: String,
    pub place: Place,
    pub voice: Voice,
    pub values: Vec<Value>,
}

/// What tickets and plans have in common.
#[derive(Clone, Debug)]
pub struct Document {
    pub title: String,
    /// The title's place, which also gives the file.
    pub place: Place,
    /// The text without markup, comments and front matter.
    pub text: String,
    pub comments: Vec<Span>,
    words: OnceLock<String>,
}

#[derive(Debug)]
pub struct Ticket {
    pub document: Document,
    pub key: Option<Id>,
    /// The keys that it had before it was moved.
    pub former_keys: Vec<Id>,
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
    /// A business rule or a field's row, which holds for every scenario of its ticket without being named by one.
    pub is_general: bool,
    pub place: Place,
    pub statements: Vec<Statement>,
    topic: OnceLock<Topic>,
}

#[derive(Debug)]
pub struct Plan {
    pub document: Document,
    /// What its source line and front matter name.
    pub sources: Vec<Reference>,
    pub scenarios: Vec<Scenario>,
    /// Its copy of its ticket's criteria, or its own.
    pub criteria: Vec<Criterion>,
    /// Whether these are the manual tests of the Xray record, which nobody writes or approves here.
    pub is_record: bool,
}

#[derive(Clone, Debug)]
pub enum Reference {
    Key(Mention),
    Path(String, Place),
}

#[derive(Clone, Debug)]
pub struct Scenario {
    /// The keys and ids that are its own.
    pub ids: Vec<Id>,
    /// Its number in the outline: `1.2`.
    pub number: Option<String>,
    pub title: String,
    /// The title of the heading above it.
    pub group: String,
    pub place: Place,
    /// All of it, from its title on.
    pub extent: Span,
    pub file: Option<String>,
    /// What its `Covers:` names, all of which must exist.
    pub covers: Vec<Mention>,
    /// Other ids in its heading, its row or its results.
    pub mentions: Vec<Id>,
    pub statements: Vec<Statement>,
    /// For Gherkin: its steps once for each row of its examples.
    pub runs: Vec<Vec<Step>>,
    pub tags: Vec<String>,
    /// Whether it holds a table of messages, which in a design document is a catalogue and no expectation.
    pub lists_messages: bool,
    topic: OnceLock<Topic>,
}

/// A Gherkin step, as a step definition sees it.
#[derive(Clone, Debug)]
pub struct Step {
    pub text: String,
    pub is_background: bool,
    pub values: Vec<Value>,
}

impl Statement {
    fn read(prose: &Prose, voice: Voice, source: &Arc<Source>) -> Self {
        let (place, values) = (Place::new(source, prose.span()), prose::values(prose, voice, source));
        Self { text: prose.text.clone(), place, voice, values }
    }

    /// Whether a step only looks.
    pub fn is_observation(&self) -> bool {
        let first = self.text.split(' ').next().unwrap_or_default();
        let verbs = ["verify", "check", "observe", "inspect", "confirm", "assert", "ensure", "read", "note", "locate"];
        verbs.iter().any(|it| first.eq_ignore_ascii_case(it))
    }

    fn has_values(&self) -> bool {
        self.values.iter().any(|it| it.basis < Basis::Capitals)
    }

    fn demands(&self) -> bool {
        self.values.iter().any(|it| it.is_required() || it.stance == Stance::Absent && it.basis < Basis::Suggested)
    }

    /// Reads a block that the one before may have announced as the text of a message.
    fn read_after(before: Option<&Block>, block: &Block, prose: &Prose, voice: Voice, source: &Arc<Source>) -> Self {
        let is_announced = before.is_some_and(|it| {
            let is_sibling =
                matches!(block.shape, Shape::Item) && matches!(it.shape, Shape::Item) && it.depth >= block.depth;
            !is_sibling && prose::announces_message(&it.prose)
        });
        let mut statement = Self::read(prose, voice, source);
        if is_announced && voice != Voice::Aside && labels::keyword(&prose.text).is_none() {
            statement.values = prose::whole_message(prose, source).map_or(statement.values, |message| vec![message]);
        }
        statement
    }
}

impl Document {
    fn new(title: String, place: Place, text: String, comments: Vec<Span>) -> Self {
        Self { title, place, text, comments, words: OnceLock::new() }
    }

    /// The text in [`normal`] form.
    pub fn words(&self) -> &str {
        self.words.get_or_init(|| normal(&self.text))
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.place.source
    }

    pub fn path(&self) -> &Path {
        self.place.source.path()
    }

    /// The file's name up to its first dot.
    pub fn stem(&self) -> &str {
        stem(self.path())
    }
}

pub fn stem(path: &Path) -> &str {
    path.file_name().and_then(|it| it.to_str()?.split('.').next()).unwrap_or_default()
}

impl Ticket {
    pub fn read(source: &Arc<Source>) -> Result<Self, Unreadable> {
        if gherkin::is_feature(source) {
            let Plan { document, scenarios, .. } = Plan::read(source)?;
            let key = ids::keys_in_name(document.stem()).chain(ids::keys(&document.title)).next();
            let criteria = criteria::of_scenarios(scenarios);
            return Ok(Self { document, key, former_keys: Vec::new(), criteria, asides: Vec::new(), is_plan: false });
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
                    .find_map(|it| ids::leading(&it.prose.text).filter(|it| it.0.is_key()))
                    .map(|it| it.0)
            });
        let (criteria, asides) = criteria::read(&outline.blocks, key.as_ref(), criteria::Scope::Ticket, source);
        let formerly = outline.front_matter.iter().filter(|it| it.prose.text.starts_with("formerly:"));
        let former_keys = formerly.flat_map(|it| ids::keys(&it.prose.text)).collect();
        Ok(Self { document: outline.document, key, former_keys, criteria, asides, is_plan: false })
    }

    /// Lets a plan's own criteria stand as its source.
    pub fn of_plan(plan: &mut Plan) -> Self {
        let (document, criteria) = (plan.document.clone(), std::mem::take(&mut plan.criteria));
        Self { document, key: None, former_keys: Vec::new(), criteria, asides: Vec::new(), is_plan: true }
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
    fn new(id: Option<Id>, place: Place, statements: Vec<Statement>) -> Self {
        Self { id, is_general: false, place, topic: OnceLock::new(), statements }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.statements.iter().flat_map(|it| &it.values)
    }

    /// Its id, or else its line.
    pub fn name(&self) -> String {
        self.id.as_ref().map_or_else(|| format!("line {}", self.place.start().line), |id| id.written.clone())
    }
}

impl Plan {
    pub fn read(source: &Arc<Source>) -> Result<Self, Unreadable> {
        if gherkin::is_feature(source) {
            return gherkin::read(checked(source)?);
        }
        Ok(scenarios::read(markdown::read(checked(source)?)?))
    }

    /// Whether it calls itself a test plan, or most of its scenarios read like test cases.
    pub fn is_about_tests(&self) -> bool {
        let name = normal(&format!("{} {}", self.document.title, self.document.stem()));
        let cases = self.scenarios.iter().filter(|it| it.is_case()).count();
        cases * 2 > self.scenarios.len()
            || !self.scenarios.is_empty() && has_any(&name, "test plan|test cases|test scenarios")
    }
}

impl Scenario {
    /// `title` may start with a number and with ids.
    pub fn new(title: &str, place: Place) -> Self {
        let (number, title) = ids::outline_number(title);
        let (own, _) = ids::split_title(title);
        Self {
            ids: own.into_iter().filter(|it| !it.is_criterion()).collect(),
            number: number.map(str::to_owned),
            title: title.to_owned(),
            group: String::new(),
            extent: place.span,
            place,
            file: None,
            covers: Vec::new(),
            mentions: ids::all(title),
            statements: Vec::new(),
            runs: Vec::new(),
            tags: Vec::new(),
            lists_messages: false,
            topic: OnceLock::new(),
        }
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.statements.iter().flat_map(|it| &it.values)
    }

    pub fn has(&self, voice: Voice) -> bool {
        self.statements.iter().any(|it| it.voice == voice)
    }

    pub fn has_results(&self) -> bool {
        self.has(Voice::Result) || self.values().any(Value::is_required)
    }

    /// Whether it reads like a test case, as a section of a design or a table of error messages does not.
    pub fn is_case(&self) -> bool {
        let is_named = !self.ids.is_empty() || !self.covers.is_empty() || self.mentions.iter().any(Id::is_criterion);
        self.has_results() && (is_named || self.has(Voice::Step) && self.has(Voice::Result))
    }

    /// Marks the results that a further step follows.
    fn finish(&mut self) {
        if self.runs.len() > 1 {
            return;
        }
        let is_action = |it: &Statement| it.voice == Voice::Step && !it.is_observation();
        let last_result = self.statements.iter().rposition(|it| it.voice == Voice::Result).unwrap_or(0);
        let last_action = self.statements[..last_result].iter().rposition(is_action).unwrap_or(0);
        for value in self.statements[..last_action].iter_mut().flat_map(|it| &mut it.values) {
            value.moment = Moment::Midway;
        }
    }
}

/// A criterion or a scenario, as the source of demands.
pub trait Passage: Sync {
    fn statements(&self) -> &[Statement];

    fn topic(&self) -> &Topic;
}

impl Passage for Criterion {
    fn statements(&self) -> &[Statement] {
        &self.statements
    }

    fn topic(&self) -> &Topic {
        self.topic.get_or_init(|| topic(&self.statements))
    }
}

impl Passage for Scenario {
    fn statements(&self) -> &[Statement] {
        &self.statements
    }

    fn topic(&self) -> &Topic {
        self.topic.get_or_init(|| topic(&self.statements).with(&Topic::of(&self.title)))
    }
}

fn topic(statements: &[Statement]) -> Topic {
    Topic::of_normal(&normal(&statements.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ")))
}

fn checked(source: &Arc<Source>) -> Result<&Arc<Source>, Unreadable> {
    let reason = match source.text() {
        text if text.len() > MAX_SIZE => format!("it is larger than {} MiB; split it", MAX_SIZE >> 20),
        text if text.contains('\0') => "it is not text; save it as UTF-8".to_owned(),
        _ => return Ok(source),
    };
    Err(Unreadable { span: Span::default(), reason })
}
