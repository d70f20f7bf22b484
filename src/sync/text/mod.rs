//! Jira's rich text. ADF, wiki markup and checklists are read into one tree, which is written as Markdown.

pub mod adf;
pub mod checklist;
mod markdown;
mod markdown_line;
pub mod wiki;

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;

pub use markdown::to_markdown;
pub use markdown_line::escape;

#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    Paragraph(Vec<Run>),
    Heading(u8, Vec<Run>),
    /// Numbered from `start`, or bulleted without one.
    List {
        start: Option<u64>,
        items: Vec<Item>,
    },
    /// A quotation, a panel or a collapsed section. A title is its first block.
    Quote(Vec<Block>),
    Code {
        language: String,
        text: String,
    },
    Table {
        has_header: bool,
        rows: Vec<Vec<Cell>>,
    },
    Rule,
}

pub type Cell = Vec<Block>;

#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// `Some` in a task list.
    pub done: Option<bool>,
    pub blocks: Vec<Block>,
}

/// Text in one style. A `\n` in it is a line break.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub text: String,
    pub style: Style,
    pub link: Option<String>,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Style: u8 {
        const STRUCK = 1;
        const STRONG = 2;
        const EMPHASIS = 4;
        const CODE = 8;
    }
}

impl Run {
    pub fn new(text: impl Into<String>, style: Style) -> Self {
        Self { text: text.into(), style, link: None }
    }

    pub fn plain(text: impl Into<String>) -> Self {
        Self::new(text, Style::empty())
    }
}

impl Block {
    pub fn title(text: &str) -> Self {
        Self::Paragraph(vec![Run::new(text, Style::STRONG)])
    }
}

impl Item {
    /// Wiki markup has no task lists, so people and checklist apps start an item with `[x]` or `[ ]`.
    fn new(mut blocks: Vec<Block>) -> Self {
        const BOXES: [(&str, bool); 6] =
            [("[x] ", true), ("[X] ", true), ("[done] ", true), ("[ ] ", false), ("[] ", false), ("[open] ", false)];
        let mut done = None;
        if let Some(Block::Paragraph(runs)) = blocks.first_mut()
            && let Some(first) = runs.first_mut().filter(|first| !first.style.contains(Style::CODE))
            && let Some((mark, state)) = BOXES.iter().find(|(mark, _)| first.text.starts_with(mark))
        {
            first.text.drain(..mark.len());
            done = Some(*state);
        }
        Self { done, blocks }
    }
}

pub fn plain_text(runs: &[Run]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

pub fn split_lines(runs: &[Run]) -> Vec<Vec<Run>> {
    let mut lines = vec![Vec::new()];
    for run in runs {
        for (index, text) in run.text.split('\n').enumerate() {
            if index > 0 {
                lines.push(Vec::new());
            }
            let line = lines.last_mut().expect("there is a first line");
            push_run(line, Run { text: text.to_owned(), style: run.style, link: run.link.clone() });
        }
    }
    lines
}

/// Joins neighbours of one style, so that text is escaped as a whole.
fn push_run(runs: &mut Vec<Run>, run: Run) {
    match runs.last_mut() {
        _ if run.text.is_empty() => {}
        Some(last) if last.style == run.style && last.link == run.link => last.text.push_str(&run.text),
        _ => runs.push(run),
    }
}

/// Leaves out what a terminal would obey, but keeps tabs and line ends.
fn without_controls(text: &str) -> String {
    text.replace(|character: char| character.is_control() && !matches!(character, '\t' | '\n'), "")
}

/// Text with composed accents and ordinary spaces. Editors, spreadsheets and macOS swap those for look-alikes.
pub fn normalized(text: &str) -> String {
    text.nfc().map(|it| if matches!(it, '\u{a0}' | '\u{2007}' | '\u{202f}') { ' ' } else { it }).collect()
}

/// Edits each string in a JSON value, except the keys.
pub fn edit_strings(value: &mut Value, edit: &dyn Fn(&mut String)) {
    match value {
        Value::String(text) => edit(text),
        Value::Array(values) => values.iter_mut().for_each(|value| edit_strings(value, edit)),
        Value::Object(fields) => fields.values_mut().for_each(|value| edit_strings(value, edit)),
        _ => {}
    }
}

/// Printable text with single spaces between its words.
pub fn one_line(text: &str) -> String {
    without_controls(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Shifts the headings so that the highest is of level `top`.
pub fn shift_headings(blocks: &mut [Block], top: u8) {
    let mut levels = Vec::new();
    heading_levels(blocks, &mut levels);
    let highest = levels.iter().map(|level| **level).min().unwrap_or(top);
    levels.into_iter().for_each(|level| *level = (*level - highest + top).min(6));
}

fn heading_levels<'a>(blocks: &'a mut [Block], levels: &mut Vec<&'a mut u8>) {
    for block in blocks {
        match block {
            Block::Heading(level, _) => levels.push(level),
            Block::Quote(blocks) => heading_levels(blocks, levels),
            _ => {}
        }
    }
}
