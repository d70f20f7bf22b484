//! Shapes of options that several of these rules take.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::model::blocks::BlockKind;

/// A call that takes a title.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub enum Declarer {
    #[serde(rename = "test")]
    Test,
    #[serde(rename = "test.describe")]
    Describe,
    #[serde(rename = "test.step")]
    Step,
}

impl Declarer {
    pub fn declares(self, kind: BlockKind) -> bool {
        matches!(
            (self, kind),
            (Self::Test, BlockKind::Test) | (Self::Describe, BlockKind::Group) | (Self::Step, BlockKind::Step)
        )
    }
}

/// A JavaScript regular expression.
#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", inline)]
pub struct Regex {
    source: String,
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
