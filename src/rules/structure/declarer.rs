//! How the options of the rules about titles name a kind of block.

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
