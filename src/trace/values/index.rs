//! Finds, among many texts and URLs, the few that may be the same as another, or a part of it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Kind, Value};

/// A word in more values than this tells none of them apart.
const COMMON: usize = 256;

/// Values by their words, each with what it belongs to.
pub struct ValueIndex<'a, T>(FxHashMap<u32, SmallVec<[(T, &'a Value); 2]>>);

impl<'a, T: Copy> ValueIndex<'a, T> {
    pub fn new(values: impl Iterator<Item = (T, &'a Value)>) -> Self {
        let mut by_stem: FxHashMap<u32, SmallVec<_>> = FxHashMap::default();
        for entry in values.filter(|it| matches!(it.1.kind, Kind::Text | Kind::Url)) {
            entry.1.wording().stems().for_each(|stem| by_stem.entry(stem).or_default().push(entry));
        }
        Self(by_stem)
    }

    /// Those that may have all of a value's words.
    pub fn holding(&self, value: &Value) -> &[(T, &'a Value)] {
        value.wording().stems().map(|stem| self.with(stem)).min_by_key(|it| it.len()).unwrap_or_default()
    }

    /// Those that share a telling word with a value, each once.
    pub fn near(&self, value: &Value) -> impl Iterator<Item = (T, &'a Value)> {
        let telling = || value.wording().stems().filter(|&stem| self.with(stem).len() <= COMMON);
        telling().flat_map(move |stem| {
            let is_first = move |it: &(T, &Value)| telling().find(|&own| it.1.wording().holds(own)) == Some(stem);
            self.with(stem).iter().copied().filter(is_first)
        })
    }

    fn with(&self, stem: u32) -> &[(T, &'a Value)] {
        self.0.get(&stem).map_or(&[], SmallVec::as_slice)
    }
}
