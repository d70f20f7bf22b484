//! Regular expressions in rules' options.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

/// A JavaScript regular expression.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
pub struct Regex {
    pub source: String,
    compiled: Box<regress::Regex>,
}

impl Regex {
    pub fn new(source: String, flags: &str) -> Result<Self, String> {
        match regress::Regex::with_flags(&source, flags) {
            Ok(compiled) => Ok(Self { source, compiled: Box::new(compiled) }),
            Err(error) => Err(format!("`{source}` is not a regular expression: {error}")),
        }
    }

    pub fn find(&self, text: &str) -> Option<Range<usize>> {
        self.compiled.find(text).map(|found| found.range())
    }
}

/// With the flag `u`, as ESLint compiles the expressions in its options.
impl TryFrom<String> for Regex {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        Self::new(source, "u")
    }
}

impl std::fmt::Display for Regex {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "`/{}/`", self.source)
    }
}
