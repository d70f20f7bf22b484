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
mod plan;
mod scenarios;
mod tables;
mod ticket;
mod triggers;
mod wiki;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use blocks::{Block, Shape};
pub use plan::{Plan, Reference, Scenario, Step};
pub use ticket::{Criterion, Ticket};

use super::prose::{self, Prose, Voice};
use super::values::Topic;
use super::values::words::normal;
use super::values::{Basis, Stance, Value};
use crate::finding::Place;
use crate::source::{Source, Span};

pub const EXTENSIONS: [&str; 4] = [".md", ".markdown", ".txt", ".feature"];
/// The largest ticket or plan that is read, in bytes.
const MAX_SIZE: usize = 4 << 20;
/// The most values in one criterion or scenario, each of which is held against each of the other.
const MAX_VALUES: usize = 10_000;
const MAX_BODY_LINES: usize = 60;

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

    pub fn holds(&self, value: &Value) -> bool {
        self.values.as_ptr_range().contains(&std::ptr::from_ref(value))
    }

    fn has_values(&self) -> bool {
        self.values.iter().any(|it| it.basis < Basis::Capitals)
    }

    fn demands(&self) -> bool {
        self.values.iter().any(|it| it.is_required() || it.stance == Stance::Absent && it.basis < Basis::Suggested)
    }

    /// Reads the last of these blocks, a line of code. It demands nothing, unless it is of a body that is announced.
    fn read_code(blocks: &[Block], voice: Voice, source: &Arc<Source>) -> Self {
        let prose = &blocks[blocks.len() - 1].prose;
        let lead = || blocks.iter().rev().take(MAX_BODY_LINES).find(|it| it.shape != Shape::Code);
        let fields = prose::of_body(prose, 0..prose.text.len(), source);
        let is_body = !fields.is_empty()
            && matches!(voice, Voice::Requirement | Voice::Result)
            && lead().is_some_and(|it| prose::announces_body(&it.prose.text));
        let values = if is_body { fields } else { prose::values(prose, Voice::Aside, source) };
        Self { text: prose.text.clone(), place: Place::new(source, prose.span()), voice: Voice::Aside, values }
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
        // Line by line, since most can be done the quick way.
        let lines = || self.text.lines().map(normal).filter(|it| !it.is_empty());
        self.words.get_or_init(|| lines().collect::<Vec<_>>().join(" "))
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

/// A file's name without its endings. The dot of `story-4.8.plan.md` that stands between digits starts none.
pub fn stem(path: &Path) -> &str {
    let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
    let is_digit = |it: char| it.is_ascii_digit();
    let starts_ending = |&at: &usize| !name[..at].ends_with(is_digit) || !name[at + 1..].starts_with(is_digit);
    &name[..name.match_indices('.').map(|it| it.0).find(starts_ending).unwrap_or(name.len())]
}

/// A criterion or a scenario, as the source of demands.
pub trait Passage: Sync {
    fn statements(&self) -> &[Statement];

    fn topic(&self) -> &Topic;
}

fn topic(statements: &[Statement]) -> Topic {
    Topic::of_normal(&normal(&statements.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(" ")))
}

fn check_values<'a>(passages: impl Iterator<Item = (&'a Place, &'a Vec<Statement>)>) -> Result<(), Unreadable> {
    let mut sizes =
        passages.map(|(place, statements)| (place, statements.iter().map(|it| it.values.len()).sum::<usize>()));
    let Some((place, _)) = sizes.find(|it| it.1 > MAX_VALUES) else { return Ok(()) };
    Err(Unreadable { span: place.span, reason: format!("this section has more than {MAX_VALUES} values; split it") })
}

fn checked(source: &Arc<Source>) -> Result<&Arc<Source>, Unreadable> {
    let reason = match source.text() {
        text if text.len() > MAX_SIZE => format!("it is larger than {} MiB; split it", MAX_SIZE >> 20),
        // A binary file has a NUL early on. Further down, one may have been pasted into a text.
        text if text.bytes().take(256).any(|it| it == 0) => "it is not text; save it as UTF-8".to_owned(),
        _ => return Ok(source),
    };
    Err(Unreadable { span: Span::default(), reason })
}
