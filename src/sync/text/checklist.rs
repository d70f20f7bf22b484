//! Reads what the checklist apps store in their custom fields.

use serde_json::Value;

use super::{Block, Item, wiki};

/// Issue Checklist writes `* [x] item` and `--- Header`. Smart Checklist writes `- open`, `+ done` and `# Header`.
pub fn from_text(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (marker, rest) = line.split_once(' ').unwrap_or((line, ""));
        let item = |text: &str| Item::new(vec![Block::Paragraph(wiki::inline(text))]);
        match marker {
            "*" | "-" | "~" => push(&mut blocks, item(rest), false),
            "+" => push(&mut blocks, item(rest), true),
            _ if marker == "---" || marker.bytes().all(|byte| byte == b'#') => {
                blocks.push(Block::Heading(1, wiki::inline(rest)));
            }
            _ => push(&mut blocks, item(line), false),
        }
    }
    blocks
}

/// Okapya's `{name, checked, isHeader}`, or the options of a field with several values.
pub fn from_values(values: &[Value]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for value in values {
        let Some(name) = [value, &value["name"], &value["value"]].into_iter().find_map(Value::as_str) else { continue };
        if value["isHeader"] == true {
            blocks.push(Block::Heading(1, wiki::inline(name)));
        } else {
            push(&mut blocks, Item::new(vec![Block::Paragraph(wiki::inline(name))]), value["checked"] == true);
        }
    }
    blocks
}

fn push(blocks: &mut Vec<Block>, mut item: Item, done: bool) {
    item.done.get_or_insert(done);
    match blocks.last_mut() {
        Some(Block::List { items, .. }) => items.push(item),
        _ => blocks.push(Block::List { start: None, items: vec![item] }),
    }
}
