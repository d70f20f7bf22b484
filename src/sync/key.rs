//! Jira issue keys.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

const LONGEST: usize = 100;

/// `PROJECT-number`. Only text of this form becomes a file name, a URL or a part of a query.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Key(String);

impl Key {
    pub fn parse(text: &str) -> Option<Self> {
        let (project, number) = text.split_once('-')?;
        let is_key = text.len() <= LONGEST
            && project.starts_with(|first: char| first.is_ascii_uppercase())
            && project.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
            && !number.is_empty()
            && number.bytes().all(|byte| byte.is_ascii_digit());
        is_key.then(|| Self(text.to_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn project(&self) -> &str {
        self.0.split_once('-').map_or("", |(project, _)| project)
    }

    pub fn number(&self) -> &str {
        &self.0[self.project().len() + 1..]
    }

    pub fn join<'a>(keys: impl IntoIterator<Item = &'a Key>, separator: &str) -> String {
        keys.into_iter().map(Key::as_str).collect::<Vec<_>>().join(separator)
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| {
            format!("{:?} is not an issue key such as LIB-100", &text[..text.floor_char_boundary(LONGEST)])
        })
    }
}

/// `LIB-9` comes before `LIB-10`.
impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.project(), self.0.len(), &self.0).cmp(&(other.project(), other.0.len(), &other.0))
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_and_queries_are_no_keys() {
        for text in ["../A-1", "A-1/..", "A-1) OR (x", "C:\\A-1", "A-", "-1", "a-1", "A-1\n", "A-B-1"] {
            assert_eq!(Key::parse(text), None, "{text}");
        }
        assert!(Key::parse("A_2-9").unwrap() < Key::parse("A_2-10").unwrap());
    }
}
