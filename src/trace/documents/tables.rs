//! Table rows, whose columns say what their cells mean.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Statement;
use super::ids::{self, Id};
use super::labels::{self, Label};
use crate::finding::Place;
use crate::source::Source;
use crate::trace::prose::{self, Prose, Voice};
use crate::trace::values::Topic;
use crate::trace::values::words::{has_any, normal};
use crate::trace::values::{Element, Kind, Stance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Id,
    Title,
    Covers,
    File,
    Steps,
    Expected,
    /// Holds the text of a message, often without quotation marks.
    Message,
    /// Holds the text on a control.
    Caption,
    Today,
    Aside,
    Other,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub columns: Arc<[Column]>,
    /// What its table's head calls them.
    pub names: Arc<[String]>,
    pub cells: Vec<Prose>,
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns && self.cells.iter().map(|it| &it.text).eq(other.cells.iter().map(|it| &it.text))
    }
}

impl Column {
    pub fn named(name: &str) -> Self {
        let name = normal(name);
        let has = |phrases| has_any(&name, phrases);
        match labels::exact(&name) {
            // A plan that expects what it has observed is the very one to hold against its ticket.
            _ if has("current|today|actual|old|observed") && !name.starts_with("expected result") => Self::Today,
            _ if has("example|examples|sample") || has("count|total|number") && has("acs|criteria") => Self::Aside,
            _ if has("ac|acs|covers|criterion|criteria") && !has("success|pass") => Self::Covers,
            _ if has("id|key|code|コ ー ド") && !has("status|http|response") || matches!(&*name, "" | "no") => {
                Self::Id
            }
            _ if has("message|messages|wording|copy|toast|メ ッ セ ー ジ") => Self::Message,
            _ if matches!(&*name, "error" | "error text" | "text" | "expected error" | "expected text") => {
                Self::Message
            }
            _ if has("label|caption") => Self::Caption,
            Some(Label::Id) => Self::Id,
            Some(Label::Covers | Label::Criteria) => Self::Covers,
            Some(Label::File) => Self::File,
            Some(Label::Expected) => Self::Expected,
            Some(Label::Steps) => Self::Steps,
            _ if has("expected|asserts|verifies|then|status|response|redirect|destination|ス テ ー タ ス|遷 移 先") => {
                Self::Expected
            }
            _ if has("step|steps|given|when|situation|input|condition|trigger|data|value") => Self::Steps,
            Some(Label::Aside | Label::Excluded) => Self::Aside,
            _ if has("scenario|scenarios|title|test|tests|case|cases|name|description|summary") => Self::Title,
            _ => Self::Other,
        }
    }
}

impl Row {
    pub fn has(&self, column: Column) -> bool {
        self.columns.contains(&column)
    }

    /// Whether its table sets ids beside the texts of requirements: `| ID | Requirement |`.
    pub fn is_requirement(&self) -> bool {
        let is_text = |it: &Prose| it.text.contains(' ') && !ids::starts(&it.text);
        self.columns.first() == Some(&Column::Id) && self.cells_of(Column::Covers).any(is_text)
    }

    pub fn cells_of(&self, wanted: Column) -> impl Iterator<Item = &Prose> {
        self.columns.iter().zip(&self.cells).filter(move |it| *it.0 == wanted).map(|it| it.1)
    }

    /// The id that starts its first cell or a cell of ids.
    pub fn id(&self) -> Option<Id> {
        let mut cells = self.cells.first().into_iter().chain(self.cells_of(Column::Id));
        cells.find_map(|cell| ids::leading(&cell.text)).map(|it| it.0)
    }

    /// The whole row as one statement. `voice` is for the columns whose names say nothing.
    pub fn statement(&self, whole: &Prose, voice: Voice, source: &Arc<Source>) -> Statement {
        let (mut values, subject) = (Vec::new(), LazyCell::new(|| Topic::of(&self.cells[0].text)));
        for (index, cell) in self.cells.iter().enumerate() {
            let column = self.columns.get(index).copied().unwrap_or(Column::Other);
            let read = |voice| prose::values(cell, voice, source);
            let mut found = match column {
                Column::Id if !cell.text.contains(' ') => continue,
                Column::File => continue,
                // How the test fares today is not what it expects.
                Column::Expected if cell.text.starts_with("RED ") || cell.text.starts_with("FAIL") => continue,
                Column::Message | Column::Caption => {
                    prose::whole_message(cell, source).map_or_else(|| read(Voice::Result), |it| vec![it])
                }
                Column::Expected => read(Voice::Result),
                Column::Steps => read(Voice::Step),
                Column::Today | Column::Aside => read(Voice::Aside),
                _ => read(voice),
            };
            for value in &mut found {
                match column {
                    Column::Today => value.stance = Stance::Outdated,
                    _ if voice == Voice::Aside && !self.has(Column::Expected) && !self.has(Column::Message) => {
                        value.stance = Stance::Mentioned;
                    }
                    Column::Message if value.kind == Kind::Text => value.element = Element::Message,
                    Column::Caption => (value.element, value.stance) = (Element::Control, Stance::Implied),
                    _ => {}
                }
                if value.kind == Kind::Text || value.element == Element::Amount {
                    value.subject = value.subject.with(&subject);
                }
            }
            values.append(&mut found);
        }
        let voice = if self.has(Column::Expected) || self.has(Column::Message) { Voice::Result } else { voice };
        Statement { text: whole.text.clone(), place: Place::new(source, whole.span()), voice, values }
    }
}
