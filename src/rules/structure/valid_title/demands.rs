//! The options of `valid-title`: what a team asks of its titles.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::blocks::{BlockKind, Title};
use crate::playwright::selector::HOLE;
use crate::resolve::Text;
use crate::rules::excerpt;
use crate::rules::regex::Regex;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Demands {
    /// Allow spaces at the start and the end.
    pub ignore_spaces: bool,
    /// Allow a group's title that is not a string.
    ignore_type_of_describe_name: bool,
    /// Allow a test's title that is not a string.
    ignore_type_of_test_name: bool,
    /// Allow a step's title that is not a string.
    ignore_type_of_step_name: bool,
    /// Whole words that no title may have, in any case.
    disallowed_words: Vec<String>,
    /// What titles must match.
    must_match: Option<Patterns>,
    /// What titles must not match.
    must_not_match: Option<Patterns>,
}

impl Default for Demands {
    fn default() -> Self {
        Self {
            ignore_spaces: false,
            ignore_type_of_describe_name: false,
            ignore_type_of_test_name: false,
            ignore_type_of_step_name: true,
            disallowed_words: Vec::new(),
            must_match: None,
            must_not_match: None,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(
    expecting = "expected a valid regular expression, [expression, message], or those under `describe`, `test` and `step`"
)]
#[schemars(rename = "TitlePatterns")]
enum Patterns {
    ForAll(Explained),
    ByKind { describe: Option<Explained>, test: Option<Explained>, step: Option<Explained> },
}

/// A regular expression, with the message to show if there is one.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(rename = "TitlePattern")]
enum Explained {
    Bare(Regex),
    Alone([Regex; 1]),
    WithMessage(Regex, String),
}

impl Patterns {
    fn of(&self, kind: BlockKind) -> Option<(&Regex, Option<&String>)> {
        let explained = match (self, kind) {
            (Patterns::ForAll(all), _) => all,
            (Patterns::ByKind { describe, .. }, BlockKind::Group) => describe.as_ref()?,
            (Patterns::ByKind { step, .. }, BlockKind::Step) => step.as_ref()?,
            (Patterns::ByKind { test, .. }, _) => test.as_ref()?,
        };
        Some(match explained {
            Explained::Bare(pattern) | Explained::Alone([pattern]) => (pattern, None),
            Explained::WithMessage(pattern, message) => (pattern, Some(message)),
        })
    }
}

impl Demands {
    pub fn checks_type(&self, kind: BlockKind) -> bool {
        !match kind {
            BlockKind::Group => self.ignore_type_of_describe_name,
            BlockKind::Step => self.ignore_type_of_step_name,
            _ => self.ignore_type_of_test_name,
        }
    }

    /// What the team's words and patterns have against a title. A part that cannot be computed may be anything.
    pub fn objection<'a>(&self, title: &Title<'a>, text: &Text<'a>) -> Option<String> {
        let is_own = |offset: usize| title.answers_for(text.origin_at(offset));
        if let Some(word) = self.disallowed_words.iter().find(|word| offsets_of_word(text.value, word).any(is_own)) {
            return Some(format!(
                "`{}` is among this project's `disallowedWords`. Say it more exactly.",
                excerpt(word)
            ));
        }
        let kind = title.block.kind;
        if let Some((pattern, message)) = self.must_not_match.as_ref().and_then(|patterns| patterns.of(kind))
            && pattern.find(text.value).is_some_and(|found| {
                is_own(found.start) && (text.is_complete() || !found.is_empty() && !text.value[found].contains(HOLE))
            })
        {
            let standard = || format!("This title matches {pattern}, which this project forbids. Reword it.");
            return Some(message.cloned().unwrap_or_else(standard));
        }
        let (pattern, message) = self.must_match.as_ref()?.of(kind)?;
        let standard = || format!("This title does not match {pattern}, which this project requires. Reword it.");
        (text.is_complete() && pattern.find(text.value).is_none()).then(|| message.cloned().unwrap_or_else(standard))
    }
}

/// Where `word` stands in `text` as a whole word, in any case.
fn offsets_of_word(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let joins = |next: char| next.is_alphanumeric() || next == '_' || next == HOLE;
    let word = word.to_lowercase();
    text.char_indices().map(|(start, _)| start).filter(move |&start| {
        !word.is_empty()
            && !text[..start].ends_with(joins)
            && text.get(start..start + word.len()).is_some_and(|found| found.to_lowercase() == word)
            && !text[start + word.len()..].starts_with(joins)
    })
}
