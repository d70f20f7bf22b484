//! From ESLint's settings for `playwright/*` to `pwlint.json`. None of the project's code is run.
//!
//! `survey` finds the configurations, `script` reads those that are code as data, and `eslint` lays them out as
//! blocks of rules, each with a `scope` of `pattern`s. `translate` puts those in pwlint's terms, and `merge`
//! into the file.

mod eslint;
mod merge;
mod pattern;
mod plugin;
mod scope;
mod script;
mod survey;
mod translate;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::config::{self, Config};
use crate::init::{Change, Draft};
use crate::resolve::STACK_BYTES;
use crate::source::{Disk, Source};

/// All that `migrate` would do.
pub struct Plan {
    /// The configurations that were read.
    pub sources: Vec<PathBuf>,
    /// How many of the plugin's rules they set.
    pub rules: usize,
    pub change: Option<Change>,
    pub notes: Notes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// It could not be carried over.
    Left,
    /// It was, but works differently.
    Differs,
}

#[derive(Default)]
pub struct Notes(BTreeSet<(Topic, String)>);

impl Notes {
    fn left(&mut self, note: String) {
        self.0.insert((Topic::Left, note));
    }

    fn differs(&mut self, note: String) {
        self.0.insert((Topic::Differs, note));
    }

    pub fn about(&self, topic: Topic) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |note| note.0 == topic).map(|note| note.1.as_str())
    }
}

/// `named` takes the place of the configurations that ESLint would find.
pub fn plan(folder: &Path, named: Option<&Path>) -> anyhow::Result<Plan> {
    // A faulty file is reported as every other command reports it, and stays as it is.
    let root = Config::load(&Disk, folder)?.root;
    let mut notes = Notes::default();
    let found = stacker::grow(2 * STACK_BYTES, || survey::settings(&root, folder, named, &mut notes))?;
    let rules = found.blocks.iter().flat_map(|block| &block.rules).map(|it| &it.name).collect::<BTreeSet<_>>().len();
    let layers = translate::layers(&found.blocks, &mut notes);
    if layers.iter().all(|layer| layer.rules.is_empty()) {
        return Ok(Plan { sources: found.sources, rules, change: None, notes });
    }

    let draft = Draft::open(root.join(config::FILE_NAME))?;
    let text = merge::merge(&draft, layers, &found.ignored, &mut notes)?;
    let result = Config::parse(Source::decode(draft.path().to_owned(), text.as_bytes()));
    translate::compare(
        &result.context("the result would not load, so nothing was written")?,
        &found.blocks,
        &mut notes,
    );
    Ok(Plan { sources: found.sources, rules, change: draft.change_to(text, "ESLint's settings")?, notes })
}
