//! A plan and its scenarios.

use std::sync::{Arc, OnceLock};

use super::ids::{self, Id, Mention};
use super::{
    Criterion, Document, Passage, Statement, Unreadable, check_values, checked, gherkin, markdown, scenarios, topic,
    triggers,
};
use crate::finding::Place;
use crate::source::{Source, Span};
use crate::trace::prose::Voice;
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Moment, Topic, Value};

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

impl Plan {
    pub fn read(source: &Arc<Source>) -> Result<Self, Unreadable> {
        let source = checked(source)?;
        let plan =
            if gherkin::is_feature(source) { gherkin::read(source)? } else { scenarios::read(markdown::read(source)?) };
        let scenarios = plan.scenarios.iter().map(|it| (&it.place, &it.statements));
        check_values(scenarios.chain(plan.criteria.iter().map(|it| (&it.place, &it.statements))))?;
        Ok(plan)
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
        let own = ids::of_title(title);
        Self {
            ids: own.into_iter().filter(Id::can_name_scenario).collect(),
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

    /// Marks what leads to each page, and the results that a further step follows.
    pub(super) fn finish(&mut self) {
        triggers::mark(&mut self.statements);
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

impl Passage for Scenario {
    fn statements(&self) -> &[Statement] {
        &self.statements
    }

    fn topic(&self) -> &Topic {
        self.topic.get_or_init(|| topic(&self.statements).with(&Topic::of(&self.title)))
    }
}
