//! One pass over one text.

use crate::finding::Fix;
use crate::source::Span;

/// The text with as many of the fixes as do not touch each other, and how many those are.
/// A fix claims all from its first edit to its last, because it may rely on the code between them.
pub fn apply(text: &str, mut fixes: Vec<&Fix>) -> (String, usize) {
    fixes.sort_by_key(|fix| extent(fix));
    let line_end = line_end(text);
    let (mut result, mut copied, mut applied) = (String::with_capacity(text.len()), 0, 0);
    for fix in fixes {
        if applied > 0 && extent(fix).start as usize <= copied {
            continue;
        }
        for edit in &fix.edits {
            result += &text[copied..edit.span.start as usize];
            result += &edit.text.replace("\r\n", "\n").replace('\n', line_end);
            copied = edit.span.end as usize;
        }
        applied += 1;
    }
    (result + &text[copied..], applied)
}

fn extent(fix: &Fix) -> Span {
    fix.edits.iter().map(|edit| edit.span).reduce(Span::to).unwrap_or_default()
}

/// That of the first line.
fn line_end(text: &str) -> &'static str {
    match text.find(['\n', '\r']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::finding::Edit;

    fn fix(edits: &[(u32, u32, &str)]) -> Fix {
        let edits = edits.iter().map(|&(start, end, text)| Edit { span: Span::new(start, end), text: text.into() });
        Fix { edits: edits.collect(), safe: true }
    }

    #[test]
    fn a_fix_that_touches_another_or_lies_between_its_edits_waits() {
        let (outer, inner) = (fix(&[(0, 1, "A"), (4, 5, "E")]), fix(&[(2, 3, "C")]));
        let (touching, apart) = (fix(&[(5, 5, "!")]), fix(&[(6, 7, "G")]));
        assert_eq!(apply("abcdefg", vec![&apart, &touching, &inner, &outer]), ("AbcdEfG".into(), 2));
    }

    #[test]
    fn inserted_lines_end_as_the_file_does() {
        assert_eq!(apply("a\r\nb", vec![&fix(&[(3, 3, "x\ny\r\n")])]).0, "a\r\nx\r\ny\r\nb");
    }
}
