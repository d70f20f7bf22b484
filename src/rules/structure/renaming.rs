//! Whether a fix may change the case of a title or the spaces around it.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Kind, Node};
use crate::model::blocks::Title;
use crate::model::{Assertion, Detail, Flow, Model};
use crate::playwright::Type;

/// Worked out once for a file, when the first fix asks.
pub struct Renaming<'m, 'a> {
    model: &'m Model<'a>,
    depends_on_titles: OnceCell<bool>,
    /// The first spelling of each title, or `None` if it has several that differ only in case or outer spaces.
    spellings: OnceCell<FxHashMap<String, Option<&'a str>>>,
}

fn plain(title: &str) -> String {
    title.trim().to_lowercase()
}

impl<'m, 'a> Renaming<'m, 'a> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, depends_on_titles: OnceCell::new(), spellings: OnceCell::new() }
    }

    /// It is not if two titles could become one, or if the tests' behaviour depends on their titles.
    pub fn is_harmless(&self, title: &Title<'a>) -> bool {
        let spellings = self.spellings.get_or_init(|| {
            let mut spellings = FxHashMap::default();
            for text in self.model.block_titles().iter().flat_map(Title::texts) {
                let spelling = spellings.entry(plain(text.value)).or_insert(Some(text.value));
                *spelling = spelling.filter(|&first| first == text.value);
            }
            spellings
        });
        title.texts().all(|text| spellings[&plain(text.value)].is_some())
            && !self.depends_on_titles.get_or_init(|| self.takes_snapshot_or_reads_title())
    }

    /// A snapshot's file is named after its test, and a template may put the title into the path of a named one.
    fn takes_snapshot_or_reads_title(&self) -> bool {
        let model = self.model;
        let reads_title = |node: Node<'a>| {
            node.is(Kind::Member)
                && matches!(node.name(), "title" | "titlePath" | "testId")
                && model.value(node.first()).is_a(Type::TestInfo)
        };
        let is_snapshot = |it: &Assertion| it.matcher.ends_with("Snapshot") || it.matcher.ends_with("Screenshot");
        let mut found = model.assertions().iter().any(is_snapshot) || model.file.root().subtree().any(reads_title);
        let mut entered = FxHashSet::default();
        model.reach(model.file.root().into(), Detail::Any, |reached| {
            found |= reached.call.assertion().as_ref().is_some_and(is_snapshot);
            let helper = reached.call.function().map(|closure| closure.function.node);
            if let Some(helper) = helper.filter(|&helper| !model.owns(helper) && entered.insert(helper)) {
                found |= helper.subtree().any(reads_title);
            }
            if found { Flow::Stop } else { Flow::Enter }
        });
        found
    }
}
