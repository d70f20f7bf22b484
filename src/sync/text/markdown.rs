//! Writes blocks as GitHub-flavoured Markdown.

use super::markdown_line::{line, longest_backtick_run};
use super::{Block, Cell, Item, Run, split_lines, without_controls};

/// The text has no line end after its last line.
pub fn to_markdown(blocks: &[Block]) -> String {
    join(blocks, false)
}

fn join(blocks: &[Block], in_item: bool) -> String {
    let mut text = String::new();
    let mut previous: Option<&Block> = None;
    let mut other_marker = false;
    for block in blocks {
        // Two lists in a row stay two only if their markers differ.
        let follows_its_kind = matches!((previous, block), (Some(Block::List { start: a, .. }), Block::List { start: b, .. }) if a.is_some() == b.is_some());
        let marker = follows_its_kind && !other_marker;
        let written = write(block, marker);
        if written.is_empty() {
            continue;
        }
        let is_sublist = in_item
            && matches!((previous, block), (Some(Block::Paragraph(_)), Block::List { start: None | Some(1), .. }));
        if previous.is_some() {
            text += if is_sublist { "\n" } else { "\n\n" };
        }
        text += &written;
        (previous, other_marker) = (Some(block), marker);
    }
    text
}

fn write(block: &Block, other_marker: bool) -> String {
    match block {
        Block::Paragraph(runs) => lines(runs).map(escape_start).collect::<Vec<_>>().join("  \n"),
        Block::Heading(level, runs) => match lines(runs).collect::<Vec<_>>().join(" ") {
            title if title.is_empty() => title,
            title => format!("{} {}", "#".repeat(usize::from(*level)), title.replace(" #", " \\#")),
        },
        Block::List { start, items } => list(*start, items, other_marker),
        Block::Quote(blocks) => indent(&to_markdown(blocks), "> ", "> "),
        Block::Code { language, text } => {
            let text = without_controls(text);
            let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
            let language = language.replace(|it: char| !it.is_ascii_alphanumeric() && !"+#-".contains(it), "");
            format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
        }
        Block::Table { has_header, rows } => table(*has_header, rows),
        Block::Rule => "***".into(),
    }
}

fn lines(runs: &[Run]) -> impl Iterator<Item = String> {
    split_lines(runs).into_iter().map(|runs| line(&runs)).filter(|line| !line.is_empty())
}

/// Keeps a line of text from becoming a heading, a quotation or a table. A list that somebody typed by hand
/// is left to become one.
fn escape_start(mut line: String) -> String {
    let is_only = |text: &str, marks: &str| !text.is_empty() && text.chars().all(|mark| marks.contains(mark));
    let mut start = 0;
    while !is_only(&line[start..], "-=:| ")
        && let Some((marker, rest)) = line[start..].split_once(' ')
        && (matches!(marker, "-" | "+" | "*")
            || marker.strip_suffix(['.', ')']).is_some_and(|it| is_only(it, "0123456789")))
    {
        start = line.len() - rest.trim_start().len();
    }
    let rest = &line[start..];
    let is_heading = is_only(rest.split(' ').next().unwrap_or(rest), "#");
    if is_heading || rest.starts_with('>') || is_only(rest, "-=:|+ ") {
        line.insert(start, '\\');
    }
    line
}

fn list(start: Option<u64>, items: &[Item], other_marker: bool) -> String {
    let written = items.iter().zip(0..).map(|(item, index)| {
        let marker = match start {
            Some(start) => format!("{}{} ", start + index, if other_marker { ')' } else { '.' }),
            None => if other_marker { "* " } else { "- " }.to_owned(),
        };
        let body = join(&item.blocks, true);
        let body = match item.done {
            Some(done) if !body.is_empty() => format!("[{}] {body}", if done { 'x' } else { ' ' }),
            _ => body,
        };
        indent(&body, &marker, &" ".repeat(marker.len()))
    });
    written.filter(|item| !item.is_empty()).collect::<Vec<_>>().join("\n")
}

fn indent(text: &str, first: &str, others: &str) -> String {
    let lines = text.lines().enumerate().map(|(index, line)| {
        let prefix = if index == 0 { first } else { others };
        if line.is_empty() { prefix.trim_end().to_owned() } else { format!("{prefix}{line}") }
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn table(has_header: bool, rows: &[Vec<Cell>]) -> String {
    let Some(width @ 1..) = rows.iter().map(Vec::len).max() else { return String::new() };
    let cells = |row: &Vec<Cell>| row.iter().map(|cell| flatten(cell).replace('|', "\\|")).collect::<Vec<_>>();
    let mut rows = rows.iter().filter(|row| !row.is_empty()).map(cells);
    // Markdown has no table without a header, so such a table gets an empty one.
    let mut header = if has_header { rows.next().unwrap_or_default() } else { Vec::new() };
    header.resize(width, String::new());
    let rows = [header, vec!["---".to_owned(); width]].into_iter().chain(rows);
    rows.map(|cells| format!("| {} |", cells.join(" | "))).collect::<Vec<_>>().join("\n")
}

/// A cell must fit on one line.
fn flatten(blocks: &[Block]) -> String {
    let parts = blocks.iter().flat_map(|block| -> Vec<String> {
        match block {
            Block::Paragraph(runs) | Block::Heading(_, runs) => lines(runs).collect(),
            Block::Code { text, .. } => lines(&[Run::new(text, super::Style::CODE)]).collect(),
            Block::Quote(blocks) => vec![flatten(blocks)],
            Block::List { start, items } => (items.iter().zip(0..))
                .map(|(item, index)| match (item.done, start) {
                    (Some(done), _) => format!("[{}] {}", if done { 'x' } else { ' ' }, flatten(&item.blocks)),
                    (None, Some(start)) => format!("{}. {}", start + index, flatten(&item.blocks)),
                    (None, None) => format!("- {}", flatten(&item.blocks)),
                })
                .collect(),
            Block::Table { rows, .. } => {
                rows.iter().map(|row| row.iter().map(|cell| flatten(cell)).collect::<Vec<_>>().join("; ")).collect()
            }
            Block::Rule => Vec::new(),
        }
    });
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("<br>")
}
