//! Turns Markdown, or plain text, into blocks that keep their positions.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::blocks::{Block, Blocks, Shape};
use super::{Document, Unreadable, labels, wiki};
use crate::finding::Place;
use crate::source::{Source, Span};
use crate::trace::prose::{NO_BREAK_SPACE, Prose};
use crate::trace::values::words::normal;

/// How deeply lists, quotes and emphasis may nest.
const MAX_DEPTH: usize = 100;

pub struct Outline {
    pub document: Document,
    pub front_matter: Vec<Block>,
    pub blocks: Vec<Block>,
}

#[derive(Default)]
struct Reader {
    blocks: Blocks,
    comments: Vec<Span>,
    /// The finished lines of the current paragraph, and the one being read.
    lines: Vec<Prose>,
    line: Prose,
    cells: Vec<Prose>,
    in_cell: bool,
    in_code: bool,
    starts_item: bool,
    lists: u8,
    /// Whether the current paragraph is outside the list that Markdown puts it in.
    is_outdented: bool,
    struck: u32,
    bold_from: Option<usize>,
    /// A link's target, which is kept if it may name a ticket.
    link: Option<String>,
}

pub fn read(source: &Arc<Source>) -> Result<Outline, Unreadable> {
    let is_wiki = wiki::is_wiki(source.text());
    let mut text = if is_wiki { wiki::as_markdown(source.text()) } else { Cow::Borrowed(source.text()) };
    if !text.contains('\n') {
        text = text.replace('\r', "\n").into();
    }
    if text.contains(NO_BREAK_SPACE) {
        text = text.split_inclusive('\n').map(with_plain_marker).collect::<String>().into();
    }
    let start = front_matter_length(&text);
    let front_matter = lines(&text, 0..start).map(|prose| Block::new(Shape::Line, 0, prose)).collect();
    let mut reader = Reader::default();
    let mut depth = 0;
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    for (event, range) in Parser::new_ext(&text[start..], options).into_offset_iter() {
        let range = range.start + start..range.end + start;
        depth = match event {
            Event::Start(Tag::Item) | Event::End(TagEnd::Item) => depth,
            Event::Start(_) => depth + 1,
            Event::End(_) => depth - 1,
            _ => depth,
        };
        if depth > MAX_DEPTH {
            let reason = format!("it nests more than {MAX_DEPTH} levels deep; flatten it");
            return Err(Unreadable { span: (range.start..range.start).into(), reason });
        }
        reader.take(event, range, &text);
    }
    let blocks = reader.blocks.finish();
    let is_title = |it: &&Block| matches!(it.shape, Shape::Heading(_)) && it.label.is_none_or(|it| it.1 < 12);
    let title = blocks.iter().take(8).find(is_title).filter(|it| it.shape == Shape::Heading(1)).or(blocks.first());
    let place = Place::new(source, title.map_or_else(Span::default, |it| it.prose.span()));
    let title = title.map(|it| it.prose.text.clone()).unwrap_or_default();
    let text = blocks.iter().map(|it| it.prose.text.as_str()).collect::<Vec<_>>().join("\n");
    Ok(Outline { document: Document::new(title, place, text, reader.comments), front_matter, blocks })
}

/// Word and Jira put a no-break space after `-`, `1.` and `#`. Two spaces take as many bytes, so positions stay true.
fn with_plain_marker(line: &str) -> Cow<'_, str> {
    let is_marker = |it: &str| !it.is_empty() && it.bytes().all(|it| b"-*+#.)".contains(&it) || it.is_ascii_digit());
    match line.split_once(NO_BREAK_SPACE) {
        Some((lead, rest)) if is_marker(lead.trim_start()) && !lead.ends_with(char::is_numeric) => {
            format!("{lead}  {rest}").into()
        }
        _ => line.into(),
    }
}

/// `**Expected:**` at the margin, right under the last step, ends the list of steps. To Markdown it continues that step.
fn starts_with_lone_label(text: &str) -> bool {
    let line = text.lines().next().unwrap_or_default();
    !line.starts_with([' ', '\t'])
        && line.trim_end().ends_with([':', '：', '*', '_'])
        && labels::exact(&normal(line)).is_some()
}

fn front_matter_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let Some(opening) = lines.next().filter(|it| it.trim_end() == "---") else { return 0 };
    let is_field = |line: &str| line.split_once(':').is_some_and(|(name, _)| !name.contains([' ', '*', '#']));
    if !lines.clone().find(|it| !it.starts_with('#') && !it.trim().is_empty()).is_some_and(is_field) {
        return 0;
    }
    let mut length = opening.len();
    let closing = lines.find(|line| {
        length += line.len();
        matches!(line.trim_end(), "---" | "...")
    });
    closing.map_or(0, |_| length)
}

fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Prose> {
    let mut at = range.start;
    text[range].split_inclusive('\n').map(move |line| {
        at += line.len();
        Prose::new(line, (at - line.len()..at).into()).trimmed()
    })
}

impl Reader {
    fn take(&mut self, event: Event, range: Range<usize>, text: &str) {
        match event {
            Event::Text(_) if self.in_code => self.lines.extend(lines(text, range)),
            Event::Text(content) => self.push(&content, range),
            Event::Code(content) => {
                let ticks = text[range.clone()].bytes().take_while(|&it| it == b'`').count();
                self.push("`", range.start..range.start + 1);
                self.push(&content, range.start + ticks..range.end - ticks);
                self.push("`", range.end - 1..range.end);
            }
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => self.html(range, text),
            Event::SoftBreak | Event::HardBreak if self.lists > 0 && starts_with_lone_label(&text[range.end..]) => {
                self.end_paragraph();
                self.is_outdented = true;
            }
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::Start(Tag::Strikethrough) => self.struck += 1,
            Event::End(TagEnd::Strikethrough) => self.struck = self.struck.saturating_sub(1),
            Event::Start(Tag::Strong | Tag::Emphasis) => self.bold_from = self.bold_from.or(Some(self.line.text.len())),
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => self.end_bold(),
            Event::Start(Tag::Link { dest_url, .. }) => self.link = Some(dest_url.into_string()),
            Event::End(TagEnd::Link) => {
                let is_source = |it: &String| it.ends_with(".md") || it.contains("/browse/");
                let is_told = |it: &String| self.line.text.contains(it.rsplit('/').next().unwrap_or(it));
                if let Some(target) = self.link.take().filter(|it| is_source(it) && !is_told(it)) {
                    self.push(&format!(" {target}"), range);
                }
            }
            Event::Start(Tag::List(_)) => {
                self.end_paragraph();
                self.lists += 1;
            }
            Event::End(TagEnd::List(_)) => self.lists -= 1,
            Event::Start(Tag::Item) => {
                if self.starts_item {
                    self.end_paragraph();
                }
                self.starts_item = true;
            }
            // A number on a line of its own belongs to the text under it. To Markdown it is an empty item.
            Event::End(TagEnd::Item)
                if text[range.clone()].trim().trim_end_matches(['.', ')']).parse::<u8>().is_ok() => {}
            Event::End(TagEnd::Heading(level)) => {
                self.end_line();
                // A rule under the last line of a pasted paragraph makes all of it a heading.
                let title = self.lines.pop();
                let is_sentence =
                    title.as_ref().is_some_and(|it| !text[range].starts_with('#') && it.text.contains(['"', '“']));
                self.lines.extend(title.clone().filter(|_| is_sentence));
                self.end_paragraph();
                self.blocks.add(Shape::Heading(level as u8), 0, title.filter(|_| !is_sentence).unwrap_or_default());
            }
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_paragraph();
                self.in_code = true;
            }
            Event::End(TagEnd::CodeBlock) => {
                let fence = text[range].lines().next().unwrap_or_default().trim();
                let language = fence.strip_prefix("```").or(fence.strip_prefix("~~~")).unwrap_or_default();
                if !matches!(language.trim(), "" | "gherkin" | "feature" | "cucumber" | "text" | "txt" | "plain" | "md")
                {
                    std::mem::take(&mut self.lines)
                        .into_iter()
                        .for_each(|it| self.blocks.add(Shape::Code, self.lists, it));
                }
                self.end_paragraph();
                self.in_code = false;
            }
            Event::Start(Tag::TableCell) => self.in_cell = true,
            Event::End(TagEnd::TableCell) => {
                self.cells.push(std::mem::take(&mut self.line).trimmed());
                self.in_cell = false;
            }
            Event::End(TagEnd::TableHead) => self.blocks.head(&std::mem::take(&mut self.cells)),
            Event::End(TagEnd::TableRow) => self.blocks.row(std::mem::take(&mut self.cells), self.lists),
            Event::Start(Tag::Paragraph | Tag::Table(_) | Tag::Heading { .. } | Tag::BlockQuote(_))
                if !self.starts_item || !self.line.text.is_empty() =>
            {
                self.end_paragraph();
            }
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock) => self.end_paragraph(),
            _ => {}
        }
    }

    fn push(&mut self, text: &str, range: Range<usize>) {
        if self.struck == 0 {
            self.line.push(text, range.into());
        }
    }

    /// Keeps the text and the comments, and obeys the few tags that change what the text says.
    fn html(&mut self, range: Range<usize>, text: &str) {
        let mut at = range.start;
        while at < range.end {
            let rest = &text[at..range.end];
            let closed_by = |closer: &str| rest.find(closer).map_or(rest.len(), |found| found + closer.len());
            let length = match rest.as_bytes() {
                [b'<', b'!', b'-', b'-', ..] => closed_by("-->"),
                [b'<', ..] => closed_by(">"),
                [b'\n', ..] => 1,
                _ => rest.find(['<', '\n']).unwrap_or(rest.len()),
            };
            let (part, place) = (&rest[..length], at..at + length);
            let tag = part.strip_prefix('<').and_then(|it| it.split([' ', '>']).next()).map(str::to_ascii_lowercase);
            match tag.as_deref().map(|it| it.trim_end_matches('/')) {
                _ if part.starts_with("<!--") => self.comments.push(place.into()),
                Some("s" | "del" | "strike") => self.struck += 1,
                Some("/s" | "/del" | "/strike") => self.struck = self.struck.saturating_sub(1),
                Some("br") if self.in_cell => self.push(" ; ", place),
                Some("br" | "/li" | "/p" | "/tr") => self.end_line(),
                Some("code" | "/code") => self.push("`", place),
                Some(name) if is_layout_tag(name.trim_start_matches('/')) => {}
                None if part == "\n" => self.end_line(),
                // Any other tag is a placeholder, as in `Welcome, <name>`.
                _ => self.push(part, place),
            }
            at += length;
        }
    }

    fn end_bold(&mut self) {
        let range = self.bold_from.take().map(|from| from..self.line.text.len());
        self.line.bold.extend(range.filter(|it| !it.is_empty()));
    }

    fn end_line(&mut self) {
        self.end_bold();
        let line = std::mem::take(&mut self.line);
        if !line.text.is_empty() {
            self.lines.push(line.trimmed());
        }
    }

    fn end_paragraph(&mut self) {
        self.end_line();
        self.struck = 0;
        let lists = if std::mem::take(&mut self.is_outdented) { 0 } else { self.lists };
        if self.starts_item || !self.lines.is_empty() {
            self.blocks.paragraph(&mut self.lines, lists, std::mem::take(&mut self.starts_item));
        }
    }
}

#[rustfmt::skip]
fn is_layout_tag(name: &str) -> bool {
    matches!(
        name,
        "a" | "b" | "i" | "u" | "p" | "em" | "strong" | "span" | "div" | "details" | "summary" | "ul" | "ol" | "li"
            | "table" | "thead" | "tbody" | "tr" | "td" | "th" | "img" | "kbd" | "sub" | "sup" | "font" | "mark"
    )
}
