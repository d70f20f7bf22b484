//! One file may hold several stories, each under a heading with its key and with criteria of its own.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::blocks::{Block, Shape};
use super::ids::{self, Id};
use super::labels::Label;

pub struct Story {
    pub key: Id,
    /// From its heading on.
    pub blocks: Range<usize>,
}

/// Empty unless there are at least two.
pub fn find(blocks: &[Block]) -> Vec<Story> {
    let mut headings = blocks.iter().enumerate().filter_map(|(at, it)| match it.shape {
        Shape::Heading(level) => Some((at, level)),
        _ => None,
    });
    let mut stories = Vec::new();
    while let Some((start, level)) = headings.next() {
        let Some(key) = key_of(&blocks[start].prose.text) else { continue };
        let end = headings.clone().find(|it| it.1 <= level).map_or(blocks.len(), |it| it.0);
        // The stories of an epic stand under its key, which is the file's.
        let has_stories = || {
            headings
                .clone()
                .take_while(|it| it.0 < end)
                .filter(|it| key_of(&blocks[it.0].prose.text).is_some())
                .nth(1)
                .is_some()
        };
        if blocks[start + 1..end].iter().any(starts_criteria)
            && !(start == 0 && has_stories())
            && stories.last().is_none_or(|it: &Story| it.blocks.end <= start)
        {
            stories.push(Story { key, blocks: start..end });
        }
    }
    let keys: FxHashSet<&Id> = stories.iter().map(|it| &it.key).collect();
    if keys.len() < stories.len().max(2) { Vec::new() } else { stories }
}

fn key_of(heading: &str) -> Option<Id> {
    let title = ids::outline_number(heading).1;
    let title = ["User Story", "User story", "Story"].iter().find_map(|it| title.strip_prefix(it)).unwrap_or(title);
    ids::leading(title.trim_start_matches([' ', ':'])).map(|it| it.0).filter(Id::is_key)
}

fn starts_criteria(block: &Block) -> bool {
    matches!(block.label, Some((Label::Criteria, _)))
        || ids::leading(&block.prose.text).is_some_and(|it| it.0.is_criterion())
}
