//! Reads Jira's wiki markup: the blocks here, the text within them in `inline`.

mod inline;
mod macros;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};

use super::{Block, Cell, Item, Run};
pub use inline::inline;
use macros::Macro;

const DEEPEST: usize = 32;

pub fn read(text: &str) -> Result<Vec<Block>> {
    blocks(&text.replace("\r\n", "\n").replace('\r', "\n"), 0)
}

enum Line<'a> {
    Blank,
    Rule,
    Heading(u8, &'a str),
    Quote(&'a str),
    Item { markers: &'a str, text: &'a str },
    Row,
    Text,
}

fn classify(line: &str) -> Line<'_> {
    let line = line.trim();
    let (first, rest) = line.split_once([' ', '\t', '\u{a0}']).unwrap_or((line, ""));
    let is_made_of = |marks: &str| first.chars().all(|mark| marks.contains(mark));
    match line.as_bytes() {
        [] => Line::Blank,
        [b'h' | b'H', level @ b'1'..=b'6', b'.', ..] => Line::Heading(level - b'0', &line[3..]),
        [b'b', b'q', b'.', ..] => Line::Quote(&line[3..]),
        [b'|', _, ..] => Line::Row,
        [b'-', b'-', b'-', b'-', ..] if rest.is_empty() && is_made_of("-") => Line::Rule,
        // Two or three hyphens are a dash.
        _ if is_made_of("*#-") && !first.starts_with("--") && (first.len() == 1 || !rest.is_empty()) => {
            Line::Item { markers: first, text: rest }
        }
        _ => Line::Text,
    }
}

fn blocks(text: &str, depth: usize) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    let mut lines = macros::lines(text).into_iter().peekable();
    while let Some(line) = lines.next() {
        // A line of plain text carries on the paragraph or the item before it.
        let mut carried_on = |start: &str| {
            let more = std::iter::from_fn(|| lines.next_if(|next| matches!(classify(next), Line::Text)));
            more.fold(start.to_owned(), |text, next| text + "\n" + next)
        };
        match classify(line) {
            Line::Blank => {}
            Line::Rule => blocks.push(Block::Rule),
            Line::Heading(level, title) => {
                blocks.extend(prose(title, depth)?.into_iter().map(|block| match block {
                    Block::Paragraph(runs) => Block::Heading(level, runs),
                    other => other,
                }));
            }
            Line::Quote(text) => blocks.push(Block::Quote(prose(text, depth)?)),
            Line::Text => blocks.extend(prose(&carried_on(line), depth)?),
            Line::Item { markers, text } => {
                let item = Item::new(prose(&carried_on(text), depth)?);
                add_item(&mut blocks, markers.as_bytes(), item, depth)?;
            }
            Line::Row => {
                // A cell may hold several lines, even a list, up to the bar that ends the row.
                let mut row = line.trim().to_owned();
                while !row.ends_with('|')
                    && let Some(next) = lines.next_if(|next| matches!(classify(next), Line::Text | Line::Item { .. }))
                {
                    row = row + "\n" + next.trim();
                }
                let (is_header, cells) = cells(&row, depth)?;
                match blocks.last_mut() {
                    Some(Block::Table { rows, .. }) if !is_header => rows.push(cells),
                    _ => blocks.push(Block::Table { has_header: is_header, rows: vec![cells] }),
                }
                if lines.next_if(|next| matches!(classify(next), Line::Blank)).is_some() {
                    blocks.push(Block::Paragraph(Vec::new()));
                }
            }
        }
    }
    Ok(blocks)
}

fn deeper(depth: usize) -> Result<usize> {
    ensure!(depth < DEEPEST, "its wiki markup is nested more than {DEEPEST} levels deep");
    Ok(depth + 1)
}

fn add_item(blocks: &mut Vec<Block>, markers: &[u8], item: Item, depth: usize) -> Result<()> {
    let depth = deeper(depth)?;
    let start = (markers.last() == Some(&b'#')).then_some(1);
    match blocks.last_mut() {
        Some(Block::List { items, .. }) if markers.len() > 1 => {
            let parent = items.last_mut().expect("a list starts with an item");
            return add_item(&mut parent.blocks, &markers[1..], item, depth);
        }
        Some(Block::List { items, start: other }) if *other == start => items.push(item),
        _ => blocks.push(Block::List { start, items: vec![item] }),
    }
    Ok(())
}

/// Paragraphs, and the macros between them.
fn prose(mut text: &str, depth: usize) -> Result<Vec<Block>> {
    let paragraph = |text: &str| (!text.trim().is_empty()).then(|| Block::Paragraph(inline(text.trim())));
    let mut found = Vec::new();
    let whole = text;
    for Macro { name, parameters, body, range } in macros::find(whole) {
        found.extend(paragraph(&whole[whole.len() - text.len()..range.start]));
        text = &whole[range.end..];
        let parameter =
            |name: &str| parameters.split('|').find_map(|it| it.trim().strip_prefix(name)?.strip_prefix('='));
        let title = parameter("title").map(Block::title);
        if matches!(name, "code" | "noformat") {
            let language = parameter("language").or(parameters.split('|').find(|it| !it.contains('=')));
            found.extend(title);
            found.push(Block::Code { language: language.unwrap_or_default().to_owned(), text: body.to_owned() });
        } else {
            found.push(Block::Quote(title.into_iter().chain(blocks(body, deeper(depth)?)?).collect()));
        }
    }
    found.extend(paragraph(text));
    Ok(found)
}

/// Whether all of a row's cells are headings, and the cells.
fn cells(row: &str, depth: usize) -> Result<(bool, Vec<Cell>)> {
    let bytes = row.as_bytes();
    let mut macros = macros::find(row).into_iter().peekable();
    let (mut cells, mut is_header) = (Vec::new(), true);
    let (mut start, mut at) = (0, 0);
    while at <= bytes.len() {
        if let Some(found) = macros.next_if(|found| found.range.start <= at) {
            at = at.max(found.range.end);
            continue;
        }
        match bytes.get(at) {
            Some(b'|') | None => {
                if at > start {
                    is_header &= row[..start].ends_with("||");
                    cells.push(cell(&row[start..at], depth)?);
                }
                at += 1;
                start = at;
            }
            Some(b'\\') if matches!(bytes.get(at + 1), Some(b'|' | b'\\' | b'[')) => at += 2,
            Some(b'[' | b'!' | b'{') => at += inline::enclosed(&row[at..]).map_or(1, |(length, _)| length),
            Some(_) => at += 1,
        }
    }
    Ok((is_header, cells))
}

fn cell(text: &str, depth: usize) -> Result<Cell> {
    // A lone `#` or `-` is a column's name or a missing value, not an empty list.
    if text.trim().len() == 1 {
        return Ok(vec![Block::Paragraph(vec![Run::plain(text)])]);
    }
    blocks(text, deeper(depth)?)
}
