//! Separates an issue's acceptance criteria from the rest of its description.

use std::sync::LazyLock;

use anyhow::Result;
use regex_lite::Regex;
use serde_json::Value;

use super::issue::{CriteriaField, Issue};
use super::text::{self, Block, Run, Style, adf, checklist, plain_text, split_lines, wiki};

/// The title, alone or before a colon.
static TITLE: LazyLock<Regex> = LazyLock::new(|| {
    let names = "acceptance criteri(a|on|as)|acs?|akzeptanzkriterien|critères d['’]acceptation|criterios de aceptación|critérios de aceitação|acceptatiecriteria";
    Regex::new(&format!(r"(?i)^[^\w]*(\d+\.\s*)?({names})\s*(\(acs?\))?\s*(:\s*|$)")).unwrap()
});
static CRITERION: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)^\W*(ac\W*\d|scenario|criterion)").unwrap());
/// Where bold lines stand for headings, only a known title ends the criteria: others group them.
static OTHER_TITLE: LazyLock<Regex> = LazyLock::new(|| {
    let names = "out.of.scope|not in scope|non.goals|(\\w+ )?notes?|technical \\w+|definition of \\w+|context|designs?|dependencies|assumptions|(open )?questions|references|links|attachments|test data|(actual|current) \\w+";
    Regex::new(&format!(r"(?i)^\W*({names})\s*:?\s*$")).unwrap()
});

pub struct Parts {
    pub description: Vec<Block>,
    pub criteria: Vec<Block>,
}

pub fn split(issue: &Issue) -> Result<Parts> {
    let mut criteria = Vec::new();
    let mut description = take_sections(rich_text(&issue.description)?, &mut criteria);
    text::shift_headings(&mut description, 2);
    text::shift_headings(&mut criteria, 3);
    for field in &issue.criteria {
        let mut blocks = field_blocks(field)?;
        if blocks.first().and_then(title_of).is_some_and(|(_, rest)| rest.is_empty()) {
            blocks.remove(0);
        }
        text::shift_headings(&mut blocks, 3);
        criteria.extend(blocks);
    }
    Ok(Parts { description, criteria })
}

fn rich_text(value: &Value) -> Result<Vec<Block>> {
    value.as_str().map_or_else(|| Ok(adf::read(value)), wiki::read)
}

fn field_blocks(field: &CriteriaField) -> Result<Vec<Block>> {
    Ok(match &field.value {
        Value::Array(values) => checklist::from_values(values),
        Value::String(text) if field.is_checklist => checklist::from_text(text),
        // Cloud wraps a checklist's text in paragraphs.
        value if field.is_checklist => {
            let blocks = adf::read(value);
            let lines = blocks
                .iter()
                .map(|block| if let Block::Paragraph(runs) = block { Some(plain_text(runs)) } else { None });
            lines.collect::<Option<Vec<_>>>().map_or(blocks, |lines| checklist::from_text(&lines.join("\n")))
        }
        value => rich_text(value)?,
    })
}

/// Moves each section of criteria to `criteria`, and returns the other blocks.
fn take_sections(blocks: Vec<Block>, criteria: &mut Vec<Block>) -> Vec<Block> {
    let mut others = Vec::new();
    let mut blocks = blocks.into_iter().flat_map(split_at_titles).peekable();
    while let Some(block) = blocks.next() {
        if let Some((level, rest)) = title_of(&block) {
            criteria.push(Block::Paragraph(rest));
            criteria.extend(std::iter::from_fn(|| blocks.next_if(|next| !ends_section(next, level))));
        } else if let Block::Quote(inner) = block {
            others.push(Block::Quote(take_sections(inner, criteria)));
        } else {
            others.push(block);
        }
    }
    others
}

/// Gives a title that is one line of a paragraph a paragraph of its own.
fn split_at_titles(block: Block) -> Vec<Block> {
    let Block::Paragraph(runs) = &block else { return vec![block] };
    let is_title = |line: &Vec<Run>| [&TITLE, &OTHER_TITLE].iter().any(|title| title.is_match(&plain_text(line)));
    let lines = split_lines(runs);
    let groups = lines.chunk_by(|above, below| !is_title(above) && !is_title(below));
    groups.map(|lines| Block::Paragraph(lines.join(&Run::plain("\n")))).collect()
}

/// If the block is the criteria's title: its level as a heading, and what follows the colon.
fn title_of(block: &Block) -> Option<(Option<u8>, Vec<Run>)> {
    let (level, runs) = match block {
        Block::Heading(level, runs) => (Some(*level), runs),
        Block::Paragraph(runs) => (None, runs),
        _ => return None,
    };
    let mut to_skip = TITLE.find(&plain_text(runs)).filter(|_| !runs[0].style.contains(Style::STRUCK))?.end();
    let rest = runs.iter().filter_map(|run| {
        let skipped = to_skip.min(run.text.len());
        to_skip -= skipped;
        (skipped < run.text.len()).then(|| Run { text: run.text[skipped..].to_owned(), ..run.clone() })
    });
    Some((level, rest.collect()))
}

fn ends_section(block: &Block, title_level: Option<u8>) -> bool {
    title_of(block).is_some()
        || match block {
            Block::Heading(level, runs) => {
                title_level.is_none_or(|title| *level <= title) && !CRITERION.is_match(&plain_text(runs))
            }
            Block::Paragraph(runs) => title_level.is_none() && OTHER_TITLE.is_match(&plain_text(runs)),
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_section_is_found_however_it_is_titled() {
        for (wiki, description, criteria) in [
            (
                "a\nh2. Acceptance Criteria\n* b\nh3. More\nc\nh2. Notes\nd",
                "a\n\n## Notes\n\nd",
                "- b\n\n### More\n\nc",
            ),
            (
                "a\n*Acceptance criteria:*\nb\n*Errors*\nc\n*Out of scope*\nd",
                "a\n\n**Out of scope**\n\nd",
                "b  \n**Errors**  \nc",
            ),
            ("*AC:* one _thing_", "", "one _thing_"),
            ("h3. ✅ Acceptance criteria\nh3. AC1: b\nh3. Design", "### Design", "### AC1: b"),
            ("{panel:title=Acceptance Criteria}\n# b\n{panel}\nd", "d", "1. b"),
            ("Acceptance criteria are to follow.\nAC-1 x", "Acceptance criteria are to follow.  \nAC-1 x", ""),
        ] {
            let mut found = Vec::new();
            let others = take_sections(wiki::read(wiki).unwrap(), &mut found);
            assert_eq!((&*text::to_markdown(&others), &*text::to_markdown(&found)), (description, criteria));
        }
    }
}
