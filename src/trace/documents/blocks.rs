//! The blocks of a document. Pasted text has headings, lists and tables that Markdown takes for one paragraph.

use std::sync::Arc;

use super::labels::Label;
use super::tables::{Column, Row};
use super::{ids, labels, wiki};
use crate::trace::prose::Prose;

/// The level of a bold or bare line, or an item, that serves as a heading.
pub const BARE: u8 = 7;
/// No text is wrapped at fewer columns than this, so a shorter line was ended on purpose.
const NARROWEST_WRAP: usize = 55;

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Heading(u8),
    Item,
    Line,
    Row(Box<Row>),
    /// A line of a program or of data.
    Code,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub shape: Shape,
    /// The number of list items that it is inside, not counting itself.
    pub depth: u8,
    pub prose: Prose,
    /// The label that it is or starts with, and where its content starts.
    pub label: Option<(Label, usize)>,
}

impl Block {
    pub fn new(shape: Shape, depth: u8, prose: Prose) -> Self {
        Self { label: labels::of(&shape, &prose), shape, depth, prose }
    }
}

#[derive(Default)]
pub struct Blocks {
    blocks: Vec<Block>,
    /// Those of the table that is open.
    columns: Option<Arc<[Column]>>,
    names: Arc<[String]>,
}

impl Blocks {
    pub fn finish(self) -> Vec<Block> {
        self.blocks
    }

    pub fn add(&mut self, shape: Shape, depth: u8, prose: Prose) {
        // To Markdown, the head of a pasted table whose first column is `#` is a title.
        if shape == Shape::Heading(1)
            && let Some(cells) = cells(&prose).filter(|_| prose.text.contains('\t'))
        {
            return self.head(&[&[Prose::default()], &cells[..]].concat());
        }
        // An item that is struck out is kept, so that those after it keep their numbers.
        if !prose.text.is_empty() || shape == Shape::Item {
            self.columns.take_if(|_| !matches!(shape, Shape::Row(_)));
            self.blocks.push(Block::new(shape, depth, prose));
        }
    }

    pub fn head(&mut self, cells: &[Prose]) {
        self.columns = Some(cells.iter().map(|it| Column::named(&it.text)).collect());
        self.names = cells.iter().map(|it| it.text.clone()).collect();
    }

    pub fn row(&mut self, cells: Vec<Prose>, depth: u8) {
        let mut prose = cells.first().cloned().unwrap_or_default();
        for cell in cells.iter().skip(1).filter(|it| !it.text.is_empty()) {
            prose.text.push_str(" |");
            prose.join(cell);
        }
        let columns = self.columns.get_or_insert_default().clone();
        self.add(Shape::Row(Box::new(Row { columns, names: Arc::clone(&self.names), cells })), depth, prose);
    }

    /// Joins the lines that are wrapped, and gives each of the others a block of its own.
    pub fn paragraph(&mut self, lines: &mut Vec<Prose>, lists: u8, starts_item: bool) {
        lines.retain(|it| !it.text.is_empty());
        if starts_item && lines.is_empty() {
            self.add(Shape::Item, lists.saturating_sub(1), Prose::default());
        }
        let (mut is_wrapped, mut is_quoting) = (false, false);
        let mut lines = lines.drain(..).enumerate().peekable();
        while let Some((index, line)) = lines.next() {
            let next = lines.peek().map(|it| &it.1);
            let goes_on_quoting = next.is_some() && is_quoting ^ has_open_quotation(&line);
            let mut goes_on = next.is_some_and(|next| goes_on_quoting || runs_on_to(&line, next, lists > 0));
            if starts_item && index == 0 {
                self.add(Shape::Item, lists.saturating_sub(1), line);
            } else if let Some(level) = wiki::heading_level(&line.text) {
                self.add(Shape::Heading(level), 0, line.after(3));
                goes_on = false;
            } else if let Some((nesting, length)) = bullet(&line.text).filter(|_| !is_quoting) {
                self.add(Shape::Item, lists.saturating_sub(1).saturating_add(nesting), line.after(length));
            } else if let Some(cells) = cells(&line) {
                self.pasted_row(cells, &line, lists);
                goes_on = false;
            } else if let Some(last) = self.blocks.last_mut().filter(|_| is_wrapped) {
                // A label that was all of its line is only a word of the whole.
                last.label.take_if(|it| it.1 == last.prose.text.len() && !last.prose.text.ends_with(':'));
                last.prose.join(&line);
            } else {
                self.add(Shape::Line, lists, line);
            }
            (is_wrapped, is_quoting) = (goes_on, goes_on && goes_on_quoting);
        }
    }

    fn pasted_row(&mut self, cells: Vec<Prose>, line: &Prose, depth: u8) {
        let is_rule = line.text.chars().all(|it| "|-: ".contains(it));
        let is_head = self.columns.is_none() && !ids::starts(&cells[0].text) && !line.text.contains('"');
        if line.text.starts_with("||") || is_head && !is_rule {
            self.head(&cells);
        } else if !is_rule {
            self.row(cells, depth);
        }
    }
}

fn has_open_quotation(line: &Prose) -> bool {
    let starts = memchr::memchr3_iter(b'"', 0xE2, 0xE3, line.text.as_bytes());
    starts.filter(|&at| line.text[at..].starts_with(['"', '“', '”', '「', '」'])).count() % 2 == 1
}

fn runs_on_to(above: &Prose, line: &Prose, is_in_item: bool) -> bool {
    let is_label = |prose: &Prose| labels::of(&Shape::Line, prose);
    let is_bold_name = line.bold.first().is_some_and(|it| it.start == 0 && line.text[..it.end].ends_with([':', '：']));
    let runs_on = above.text.ends_with(|it: char| it.is_lowercase() || it == ',');
    let last_word = above.text.rsplit(' ').next().unwrap_or_default();
    let is_unfinished = matches!(last_word, "the" | "a" | "an" | "to" | "of" | "and" | "with" | "in" | "see" | "is");
    let starts_own = labels::keyword(&line.text).is_some()
        || ids::starts(&line.text) && !is_unfinished
        || line.text.starts_with("Scenario")
        || labels::is_tag_line(&line.text)
        || is_bold_name
        || line.is_all_bold()
        || is_label(line)
            .is_some_and(|it| !line.text.starts_with(char::is_lowercase) || line.text[..it.1].ends_with(':'));
    let ends_own = || above.is_all_bold() || is_label(above).is_some_and(|it| it.1 == above.text.len());
    if starts_own || ends_own() {
        return false;
    }
    let starts_sentence = line.text.starts_with(|it: char| it.is_alphabetic() && !it.is_lowercase());
    let is_full = runs_on && above.text.len() >= NARROWEST_WRAP && !is_sentence_opener(&line.text);
    is_in_item || !starts_sentence || is_unfinished || is_full
}

fn is_sentence_opener(text: &str) -> bool {
    matches!(text.split(' ').next(), Some("The" | "A" | "An" | "If" | "After" | "User" | "Users" | "On" | "It"))
}

/// The nesting and the length of a list marker that Markdown does not know.
fn bullet(text: &str) -> Option<(u8, usize)> {
    let (marker, _) = text.split_once([' ', '\t'])?;
    let numbering = marker.strip_suffix(['.', ')']).map(|it| it.trim_start_matches('('));
    let nesting = match marker {
        "•" | "●" | "▪" | "·" | "-" | "–" | "*" | "✓" | "✔" | "✅" | "☐" | "・" => 0,
        "◦" | "○" | "**" => 1,
        "***" => 2,
        _ if numbering.is_some_and(|it| it.len() <= 2 && it.parse::<u8>().is_ok()) => 0,
        _ => return None,
    };
    Some((nesting, marker.len()))
}

/// The cells of a row that is set out with tabs, or with pipes but no rule under its head.
fn cells(line: &Prose) -> Option<Vec<Prose>> {
    let is_piped = line.text.starts_with('|') && line.text.len() > 1;
    let separator = if line.text.starts_with("||") {
        "||"
    } else if is_piped {
        "|"
    } else {
        line.text.contains('\t').then_some("\t")?
    };
    let mut at = 0;
    let mut cells = Vec::new();
    for cell in line.text.split(separator) {
        cells.push(line.slice(at..at + cell.len()));
        at += cell.len() + separator.len();
    }
    if is_piped {
        cells.remove(0);
        cells.pop_if(|it| it.text.is_empty());
    }
    (cells.len() > 1 && labels::keyword(&line.text).is_none()).then_some(cells)
}
