//! A value as a ticket, a plan or a test states it, and how two of them relate.

mod compare;
mod index;
pub mod pattern;
mod route;
mod topic;
pub mod words;

pub use compare::{Relation, is_same, relate};
pub use index::ValueIndex;
pub use route::{Route, is_host};
pub use topic::{REFUSAL, Topic};

use std::sync::OnceLock;

use crate::finding::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Text,
    Url,
    /// A page that is named in words: `the cart page`.
    Page,
    /// What a message must say, in the document's own words: `an error saying which field is missing`.
    Gist,
    Status,
    Number,
    /// `true` or `false`, in the field that its subject names.
    Flag,
}

/// One thing that a value accepts.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A [`words::normal`] text.
    Words(String),
    Route(Route),
    /// Both ends are included.
    Range(f64, f64),
}

impl Form {
    pub fn range(&self) -> Option<(f64, f64)> {
        if let Self::Range(low, high) = *self { Some((low, high)) } else { None }
    }
}

/// What the author means by naming a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It must be there.
    Expected,
    /// It may be checked, but need not be: a rate, a period, a field's name.
    Implied,
    /// It must not be there.
    Absent,
    /// The user enters, clicks or opens it.
    Input,
    /// The application has it today, and the ticket wants it changed.
    Outdated,
    /// A bound, which the test need not reach: `at most 20`, `4 or more`.
    Limit,
    /// An example or a name.
    Mentioned,
}

/// The sort of thing that shows a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Unknown,
    Message,
    Heading,
    /// The title of the browser's tab.
    Title,
    /// A button, link, tab or option.
    Control,
    Field,
    /// What a record is marked as: `overdue`, `Approved`.
    State,
    /// A field of a JSON body, which the value's subject names.
    Property,
    /// A number of things.
    Count,
    /// A sum of money.
    Amount,
}

impl Element {
    /// The element that a word of a document, a selector or a name in code speaks of.
    pub fn named(word: &str) -> Option<Self> {
        Self::of_bytes(word.as_bytes())
    }

    #[rustfmt::skip]
    pub fn of_bytes(word: &[u8]) -> Option<Self> {
        Some(match word.strip_suffix(b"s").unwrap_or(word) {
            b"message" | b"msg" | b"error" | b"notice" | b"banner" | b"toast" | b"alert" | b"warning"
            | b"notification" | b"confirmation" | b"snackbar" | b"flash" | b"feedback" | b"tooltip" | b"hint"
            => Self::Message,
            b"heading" | b"header" | b"headline" | b"title" | b"h1" | b"h2" | b"h3" => Self::Heading,
            b"button" | b"btn" | b"link" | b"tab" | b"option" | b"menuitem" | b"checkbox" | b"radio" | b"cta"
            => Self::Control,
            b"field" | b"input" | b"textbox" | b"searchbox" | b"combobox" | b"dropdown" | b"placeholder"
            | b"column" | b"columnheader" => Self::Field,
            _ => return None,
        })
    }
}

/// When a scenario or a test looks at a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Moment {
    /// In a hook, or before the first action.
    SetUp,
    Midway,
    /// After the last action.
    Outcome,
}

/// What shows that some words of a document are a value, from surest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Basis {
    /// Quotation marks, a cue such as `the message is:`, or its own form.
    Marked,
    /// It is the name in `the Save button`.
    Unquoted,
    /// Its sentence suggests it, as in `a fee of $5`.
    Suggested,
    /// Only its capitals, as in `the columns Name, Date and Total`.
    Capitals,
    /// It is described, and not given.
    Described,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub kind: Kind,
    /// Any one of these will do.
    pub forms: Vec<Form>,
    /// As a message quotes it.
    pub shown: String,
    pub place: Place,
    pub stance: Stance,
    pub element: Element,
    pub moment: Moment,
    pub basis: Basis,
    pub(super) wording: OnceLock<Topic>,
    /// The words that say what it is the value of.
    pub subject: Topic,
    /// For a URL or a page: what is clicked or done to get there.
    pub trigger: Topic,
}

impl Value {
    pub fn new(kind: Kind, forms: Vec<Form>, shown: String, place: Place) -> Self {
        let (stance, element, moment) = (Stance::Expected, Element::Unknown, Moment::Outcome);
        Self {
            kind,
            forms,
            shown,
            place,
            stance,
            element,
            moment,
            basis: Basis::Marked,
            wording: OnceLock::new(),
            subject: Topic::default(),
            trigger: Topic::default(),
        }
    }

    /// A text, which is a number if it holds nothing else. `text` may hold gaps and holes, which `shown` spells out.
    pub fn text(text: &str, shown: &str, place: Place) -> Self {
        // A plan that quotes code writes a line break as `\n`, which `C:\new` is not.
        let is_broken = words::has_byte(text, b'\\') && text.contains("\\n") && !text.contains(":\\");
        let normal = if is_broken { words::normal(&text.replace("\\n", " ")) } else { words::normal(text) };
        let shown = words::in_quotes(shown);
        match normal.starts_with(|it: char| it.is_ascii_digit()).then(|| normal.parse()) {
            Some(Ok(number)) => {
                let element = if text.contains(is_currency) { Element::Amount } else { Element::Unknown };
                Self { element, ..Self::new(Kind::Number, vec![Form::Range(number, number)], shown, place) }
            }
            _ => Self::new(Kind::Text, vec![Form::Words(normal)], shown, place),
        }
    }

    pub fn flag(truth: bool, place: Place) -> Self {
        Self::new(Kind::Flag, vec![Form::Words(truth.to_string())], truth.to_string(), place)
    }

    /// Makes this value accept what `other` does too.
    pub fn or(&mut self, other: Value) {
        self.shown = format!("{} or {}", self.shown, other.shown);
        self.wording.take();
        self.forms.extend(other.forms);
    }

    /// Whether a document surely asks for it. Any other may be contradicted, but is not missed and makes no criterion.
    pub fn is_required(&self) -> bool {
        self.stance == Stance::Expected && self.basis < Basis::Suggested
    }

    /// The content words of the value itself.
    pub fn wording(&self) -> &Topic {
        let of_form = |form: &Form| match form {
            Form::Words(text) => Topic::of_normal(text),
            Form::Route(route) => route.topic(),
            Form::Range(..) => Topic::default(),
        };
        self.wording
            .get_or_init(|| self.forms.iter().map(of_form).reduce(|all, next| all.with(&next)).unwrap_or_default())
    }

    /// Whether it is said to be there, needed or not.
    pub fn is_stated(&self) -> bool {
        matches!(self.stance, Stance::Expected | Stance::Implied)
    }

    /// Whether it has no spelling of its own to compare.
    pub fn is_notion(&self) -> bool {
        matches!(self.kind, Kind::Page | Kind::Gist)
    }

    pub fn is_destination(&self) -> bool {
        matches!(self.kind, Kind::Url | Kind::Page) && self.stance == Stance::Expected
    }

    pub fn is_rate(&self) -> bool {
        self.kind == Kind::Number
            && self.shown.contains(['%', 'p'])
            && ["%", "percent", "per cent"].iter().any(|it| self.shown.contains(it))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.forms.iter().filter_map(|form| if let Form::Words(text) = form { Some(text.as_str()) } else { None })
    }

    /// Each of its choices as a value of its own.
    pub fn choices(&self) -> impl Iterator<Item = Value> {
        self.forms.iter().map(|form| Value { forms: vec![form.clone()], wording: OnceLock::new(), ..self.clone() })
    }

    /// Whether there is nothing to compare, as in a text that is all punctuation.
    pub fn is_blank(&self) -> bool {
        self.kind == Kind::Text && self.texts().all(str::is_empty)
    }

    /// Whether it is a text of which no word is given: `<id>`, or `/\w+/`.
    pub fn is_placeholder(&self) -> bool {
        self.kind == Kind::Text && self.texts().flat_map(words::fixed_parts).next().is_none()
    }

    /// Whether its choices are in two scripts, as those of a suite that runs in two languages are.
    pub fn is_bilingual(&self) -> bool {
        self.forms.len() > 1 && self.texts().any(words::is_latin) && !self.texts().all(words::is_latin)
    }

    /// Whether invalid bytes in its file have cost it a character.
    pub fn is_damaged(&self) -> bool {
        // Its first byte is rare, and quicker to look for.
        words::has_byte(&self.shown, 0xEF) && self.shown.contains(char::REPLACEMENT_CHARACTER)
    }
}

pub const CURRENCY_CODES: [&str; 5] = ["EUR", "USD", "GBP", "CHF", "円"];

pub fn is_currency(character: char) -> bool {
    matches!(character, '$' | '€' | '£' | '¥' | '￥' | '₹' | '₩' | '₽')
}
