//! Reads the Atlassian Document Format. Of an unknown node, the content is kept.
//!
//! The recursion is bounded by serde_json, which refuses JSON that is nested more than 128 levels deep.

use serde_json::Value;

use super::{Block, Cell, Item, Run, Style, push_run};

const WIDEST_SPAN: u64 = 50;
const HIGHEST_LIST_NUMBER: u64 = 99_999_999;
const INLINE: [&str; 10] = [
    "text",
    "hardBreak",
    "mention",
    "emoji",
    "date",
    "status",
    "inlineCard",
    "placeholder",
    "mediaInline",
    "inlineExtension",
];

pub fn read(node: &Value) -> Vec<Block> {
    let mut blocks = Vec::new();
    for group in children(node).chunk_by(|left, right| is_inline(left) && is_inline(right)) {
        if is_inline(&group[0]) {
            blocks.push(Block::Paragraph(runs(group)));
        } else {
            blocks.extend(block(&group[0]));
        }
    }
    blocks
}

fn children(node: &Value) -> &[Value] {
    node["content"].as_array().map_or(&[], Vec::as_slice)
}

fn kind(node: &Value) -> &str {
    node["type"].as_str().unwrap_or_default()
}

fn attribute<'a>(node: &'a Value, name: &str) -> Option<&'a str> {
    node["attrs"][name].as_str().filter(|value| !value.is_empty())
}

fn is_inline(node: &Value) -> bool {
    INLINE.contains(&kind(node)) || node["text"].is_string()
}

fn block(node: &Value) -> Vec<Block> {
    let number = |name| node["attrs"][name].as_u64();
    vec![match kind(node) {
        "paragraph" => Block::Paragraph(runs(children(node))),
        "heading" => Block::Heading(number("level").unwrap_or(1).clamp(1, 6) as u8, runs(children(node))),
        "bulletList" | "taskList" | "decisionList" => Block::List { start: None, items: items(node) },
        "orderedList" => {
            Block::List { start: Some(number("order").unwrap_or(1).min(HIGHEST_LIST_NUMBER)), items: items(node) }
        }
        "blockquote" | "panel" | "expand" | "nestedExpand" => {
            Block::Quote(attribute(node, "title").map(Block::title).into_iter().chain(read(node)).collect())
        }
        "codeBlock" => Block::Code {
            language: attribute(node, "language").unwrap_or_default().to_owned(),
            text: super::plain_text(&runs(children(node))),
        },
        "table" => table(node),
        "rule" => Block::Rule,
        "media" | "blockCard" | "embedCard" | "extension" | "syncBlock" => {
            Block::Paragraph(runs(std::slice::from_ref(node)))
        }
        _ => return read(node),
    }]
}

fn items(list: &Value) -> Vec<Item> {
    let mut items: Vec<Item> = Vec::new();
    for node in children(list) {
        match (kind(node), items.last_mut()) {
            // A nested task list is the sibling of the item that it belongs to.
            ("taskList", Some(parent)) => parent.blocks.extend(block(node)),
            ("taskList", None) => items = self::items(node),
            ("taskItem" | "blockTaskItem", _) => {
                items.push(Item { done: Some(attribute(node, "state") == Some("DONE")), blocks: read(node) });
            }
            _ => items.push(Item::new(read(node))),
        }
    }
    items
}

/// Empty cells stand in for merged ones, so that each value stays under its heading.
fn table(node: &Value) -> Block {
    // For each column, the first row that no cell from above reaches into.
    let mut free_from: Vec<usize> = Vec::new();
    let mut rows = Vec::new();
    for (index, row) in children(node).iter().enumerate() {
        let mut cells: Vec<Cell> = Vec::new();
        for cell in children(row) {
            while free_from.get(cells.len()).is_some_and(|&free| free > index) {
                cells.push(Cell::new());
            }
            let span = |name| cell["attrs"][name].as_u64().unwrap_or(1).clamp(1, WIDEST_SPAN) as usize;
            let columns = cells.len()..cells.len() + span("colspan");
            free_from.resize(free_from.len().max(columns.end), 0);
            free_from[columns.clone()].fill(index + span("rowspan"));
            cells.push(read(cell));
            cells.resize(columns.end, Cell::new());
        }
        rows.push(cells);
    }
    let first = children(node).first().map_or(&[][..], children);
    Block::Table { has_header: first.iter().all(|cell| kind(cell) == "tableHeader"), rows }
}

fn runs(nodes: &[Value]) -> Vec<Run> {
    let mut runs = Vec::new();
    for node in nodes {
        let mut run = Run::plain(text(node));
        for mark in node["marks"].as_array().into_iter().flatten() {
            match kind(mark) {
                "strike" => run.style |= Style::STRUCK,
                "strong" => run.style |= Style::STRONG,
                "em" => run.style |= Style::EMPHASIS,
                "code" => run.style |= Style::CODE,
                "link" => run.link = attribute(mark, "href").map(str::to_owned),
                _ => {}
            }
        }
        push_run(&mut runs, run);
    }
    runs
}

fn text(node: &Value) -> String {
    let first = |names: &[&str]| names.iter().find_map(|name| attribute(node, name));
    match kind(node) {
        "hardBreak" => "\n".into(),
        // A template's hint, which only the editor shows.
        "placeholder" => String::new(),
        "date" => attribute(node, "timestamp").and_then(date).unwrap_or_default(),
        "mention" => first(&["text"]).unwrap_or("@someone").into(),
        "media" | "mediaInline" => attachment(first(&["alt", "url"])),
        "extension" | "inlineExtension" | "syncBlock" => {
            first(&["text"]).unwrap_or("(content shown only in Jira)").into()
        }
        _ => (node["text"].as_str().or(first(&["text", "shortName", "url"])).or(node["attrs"]["data"]["url"].as_str()))
            .map_or_else(|| super::plain_text(&runs(children(node))), str::to_owned),
    }
}

pub(super) fn attachment(name: Option<&str>) -> String {
    name.map_or("(attachment)".into(), |name| format!("(attachment: {name})"))
}

/// Milliseconds since 1970, as `2026-03-09`.
fn date(timestamp: &str) -> Option<String> {
    const YEAR_10000: u64 = 253_402_300_800_000;
    let milliseconds = timestamp.parse().ok().filter(|&it| it < YEAR_10000)?;
    let written = httpdate::fmt_http_date(std::time::UNIX_EPOCH + std::time::Duration::from_millis(milliseconds));
    let [_, day, month, year, ..] = written.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some(format!("{year}-{:02}-{day}", "JanFebMarAprMayJunJulAugSepOctNovDec".find(month)? / 3 + 1))
}
