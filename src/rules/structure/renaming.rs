//! Whether a fix may change the case of a title or the spaces around it.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use crate::model::Model;
use crate::model::blocks::{BlockKind, Title};
use crate::resolve::Role;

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
        // The other titles and the hooks of a helper's callers cannot be seen from here.
        let is_in_helper = || self.model.placements(title.block.site).any(|around| around.role == Some(Role::Helper));
        (title.block.kind == BlockKind::Step || !is_in_helper())
            && title.texts().all(|text| spellings[&plain(text.value)].is_some())
            && !self.depends_on_titles.get_or_init(|| self.model.depends_on_titles())
    }
}
