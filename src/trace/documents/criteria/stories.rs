//! One file may hold several stories, each under a heading with its key and with criteria of its own.

use std::ops::Range;

use crate::trace::documents::blocks::{Block, Shape};
use crate::trace::documents::ids::{self, Id};
use crate::trace::documents::labels::Label;

pub struct Story {
    pub key: Id,
    /// From its heading on.
    pub blocks: Range<usize>,
}

/// In order, and empty unless there are at least two. Of keyed headings inside each other, the innermost are the stories.
pub fn find(blocks: &[Block]) -> Vec<Story> {
    let level = |block: &Block| if let Shape::Heading(level) = block.shape { Some(level) } else { None };
    let keyed = blocks.iter().enumerate().filter_map(|(at, it)| Some((at, level(it)?, key_of(&it.prose.text)?)));
    let mut stories = Vec::new();
    for (start, own, key) in keyed {
        let ends = |it: &Block| level(it).is_some_and(|level| level <= own || key_of(&it.prose.text).is_some());
        let end = blocks[start + 1..].iter().position(ends).map_or(blocks.len(), |at| start + 1 + at);
        if blocks[start + 1..end].iter().any(starts_criteria) {
            stories.push(Story { key, blocks: start..end });
        }
    }
    if stories.len() < 2 { Vec::new() } else { stories }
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
