//! What a rule says about itself.

use std::any::Any;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;

use super::{Context, Mark};
use crate::model::Model;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Off,
    Warning,
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixes {
    None,
    /// Only with `--unsafe`.
    Unsafe,
    /// Safe wherever a fix is certain. Some occurrences may get an unsafe one, or none.
    Safe,
}

#[derive(Clone, Copy, Debug)]
pub enum Check {
    /// Judges one file and what it imports.
    File(fn(&Model, &mut Context)),
    /// Compares files. `mark` runs on each file of the suite, even when only some are checked. Then `judge` gets
    /// each mark of a checked file that has twins, and all the twins, itself among them, by path and position.
    Suite { mark: fn(&Model, &mut Context), judge: fn(&Mark, &[&Mark], &mut Context) },
    /// Run by `pwlint trace`.
    Trace,
    /// Reported whatever rules are selected, and cannot be turned off.
    Always,
}

pub type ParsedOptions = Arc<dyn Any + Send + Sync>;

/// The type of a rule's options, erased so that the configuration can read any rule's.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub schema: fn(&mut SchemaGenerator) -> Schema,
    pub parse: fn(&serde_json::Value) -> Result<ParsedOptions, serde_path_to_error::Error<serde_json::Error>>,
    pub default: fn() -> ParsedOptions,
}

impl Options {
    pub const fn of<T: DeserializeOwned + JsonSchema + Default + Send + Sync + 'static>() -> Option<Self> {
        Some(Self {
            schema: T::json_schema,
            parse: |value| Ok(Arc::new(serde_path_to_error::deserialize::<_, T>(value)?)),
            default: || Arc::new(T::default()),
        })
    }
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// The text of `rules/NAME.md`.
    pub page: &'static str,
    /// The rule as one imperative sentence, as it reads in a rulebook.
    pub summary: &'static str,
    pub default: Level,
    pub check: Check,
    pub options: Option<Options>,
    pub fixes: Fixes,
    /// Rules of eslint-plugin-playwright, without their prefix, that this one makes needless.
    pub replaces: &'static [&'static str],
    /// Biome's nearest rules.
    pub biome: &'static [&'static str],
}

impl Rule {
    /// What [`rule!`] fills in for the fields that a declaration leaves out.
    pub(crate) const BLANK: Rule = Rule {
        name: "",
        page: "",
        summary: "",
        default: Level::Off,
        check: Check::Always,
        options: None,
        fixes: Fixes::None,
        replaces: &[],
        biome: &[],
    };
}

/// Each rule is one `static`.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Rule {}

/// Declares a rule and compiles its page in.
macro_rules! rule {
    (name: $name:literal, $($field:ident: $value:expr),+ $(,)?) => {
        $crate::rules::Rule {
            name: $name,
            page: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/rules/", $name, ".md")),
            $($field: $value,)+
            ..$crate::rules::Rule::BLANK
        }
    };
}
pub(crate) use rule;
