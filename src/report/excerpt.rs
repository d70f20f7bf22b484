//! A place with its code, drawn by miette.

use std::fmt;
use std::path::Path;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};

use super::printable;
use super::text::is_command;
use crate::finding::Place;
use crate::source::{Position, Span, relative};

/// How many bytes of a long line are shown on either side of a place's start.
const REACH: usize = 140;

/// The first line of the place, underlined. A place without a label is a finding's own, and gets the line above too.
pub fn render(place: &Place, label: Option<&str>, folder: &Path) -> String {
    let (excerpt, underline) = Excerpt::new(place, label.is_none(), folder);
    let mut theme = GraphicalTheme { characters: ThemeCharacters::unicode(), styles: ThemeStyles::ansi() };
    if label.is_some() {
        theme.styles.highlights = vec![theme.styles.advice];
    }
    let label = LabeledSpan::new_with_span(label.map(|text| printable(text).into_owned()), underline);
    let mut drawn = String::new();
    let handler = GraphicalReportHandler::new_themed(theme).with_primary_span_start().tab_width(2);
    handler.render_report(&mut drawn, &Labelled { excerpt, label }).expect("the label lies within the excerpt");
    // The first line is the empty message: the caller has written its own heading.
    drawn.split_once('\n').map_or("", |(_, code)| code).to_owned()
}

/// `miette::Report` would do, but asks the terminal for its size each time that one is made.
#[derive(Debug)]
struct Labelled {
    excerpt: Excerpt,
    label: LabeledSpan,
}

impl fmt::Display for Labelled {
    fn fmt(&self, _: &mut fmt::Formatter) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Labelled {}

impl Diagnostic for Labelled {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpt)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(std::iter::once(self.label.clone())))
    }
}

/// The few characters that miette gets to see. Given the file, it would scan it for every label and print whole lines.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    first_line: usize,
    start: Position,
}

impl Excerpt {
    fn new(place: &Place, with_line_above: bool, folder: &Path) -> (Self, SourceSpan) {
        let (source, start) = (&place.source, place.start());
        let whole = source.text();
        let line = source.line_span(start.line).range();
        let at = (place.span.start as usize).min(line.end);
        let from = whole.ceil_char_boundary(at.saturating_sub(REACH).max(line.start));
        let to = whole.floor_char_boundary((at + REACH).min(line.end));
        let end = (place.span.end as usize).clamp(at, to);

        let (mut text, mut first_line) = (String::new(), start.line as usize);
        let above = if start.line > 1 { source.line_span(start.line - 1) } else { Span::default() };
        if with_line_above && above.range().len() <= REACH && !source.slice(above).trim().is_empty() {
            text = visible(source.slice(above)) + "\n";
            first_line -= 1;
        }
        text += if from > line.start { "…" } else { "" };
        text += &visible(&whole[from..at]);
        let underline_start = text.len();
        text += &visible(&whole[at..end]);
        let underline = (underline_start..text.len()).into();
        text += &visible(&whole[end..to]);
        text += if to < line.end { "…\n" } else { "\n" };
        (Self { name: printable(&relative(source.path(), folder)).into_owned(), text, first_line, start }, underline)
    }
}

fn visible(code: &str) -> String {
    code.replace(|character| character != '\t' && is_command(character), "\u{fffd}")
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _span: &SourceSpan,
        lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        // miette asks with context for the lines to draw, and without for the position in the heading.
        let (line, column) = match lines_before {
            0 => (self.start.line as usize - 1, self.start.column as usize - 1),
            _ => (self.first_line - 1, 0),
        };
        let (all, lines) = ((0..self.text.len()).into(), self.text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(self.name.clone(), self.text.as_bytes(), all, line, column, lines)))
    }
}
