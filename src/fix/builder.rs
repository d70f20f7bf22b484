//! How a rule describes a fix.

use crate::facts::{File, Kind, Node};
use crate::finding::{Edit, Fix};
use crate::source::Span;

/// Collects the edits of one fix. Write line breaks as `\n`: they become the file's own.
#[must_use]
pub struct Fixer<'a> {
    file: &'a File,
    edits: Vec<Edit>,
}

impl<'a> Fixer<'a> {
    pub fn new(file: &'a File) -> Self {
        Self { file, edits: Vec::new() }
    }

    pub fn replace(mut self, span: Span, text: impl Into<String>) -> Self {
        self.edits.push(Edit { span, text: text.into() });
        self
    }

    /// Insertions at one offset keep the order in which they are made.
    pub fn insert(self, offset: u32, text: impl Into<String>) -> Self {
        self.replace(Span::new(offset, offset), text)
    }

    pub fn remove(self, span: Span) -> Self {
        self.replace(span, "")
    }

    /// Removes an argument, an element or a property, with the comma that parts it from the others.
    pub fn remove_item(self, item: Node) -> Self {
        let Some(list) = item.parent() else { return self };
        let callees = usize::from(matches!(list.kind(), Kind::Call | Kind::New));
        let before = list.children().skip(callees).take_while(|&other| other != item).last();
        let own = item.outer_span();
        self.remove(match (before, item.later_siblings().next()) {
            (_, Some(next)) => Span::new(own.start, next.outer_span().start),
            (Some(before), None) => Span::new(before.outer_span().end, own.end),
            (None, None) if callees == 1 => Span::new(opening_parenthesis(list) + 1, list.span().end - 1),
            (None, None) => Span::new(list.span().start + 1, list.span().end - 1),
        })
    }

    /// Puts `await` before a call or a variable, in parentheses where the code goes on to use its value.
    /// Ask [`can_await`](super::can_await) first.
    pub fn insert_await(self, node: Node) -> Self {
        let span = node.span();
        if super::is_operand(node) && node.outer_span() == span {
            return self.insert(span.start, "(await ").insert(span.end, ")");
        }
        self.insert(span.start, "await ")
    }

    /// A fix that certainly keeps the meaning. It becomes unsafe if it drops a comment.
    pub fn safe(self) -> Option<Fix> {
        self.safe_if(true)
    }

    /// A fix that needs `--unsafe`.
    pub fn unsafe_(self) -> Option<Fix> {
        self.safe_if(false)
    }

    /// There is no fix if it would join two statements in code that is written without semicolons.
    pub fn safe_if(mut self, keeps_meaning: bool) -> Option<Fix> {
        self.edits.retain(|edit| self.file.source.slice(edit.span) != edit.text);
        self.edits.sort_by_key(|edit| edit.span);
        let overlaps = self.edits.windows(2).any(|pair| pair[0].span.end > pair[1].span.start);
        debug_assert!(!overlaps, "the edits of one fix overlap: {:?}", self.edits);
        if overlaps || self.edits.is_empty() || self.edits.iter().any(|edit| self.joins_lines(edit)) {
            return None;
        }
        Some(Fix { safe: keeps_meaning && !self.drops_comment(), edits: self.edits })
    }

    /// A comment that is part of some code which the fix copies elsewhere is not dropped.
    fn drops_comment(&self) -> bool {
        let comments = self.file.comments();
        self.edits.iter().any(|edit| {
            let from = comments.partition_point(|comment| comment.end <= edit.span.start);
            let mut covered = comments[from..].iter().take_while(|comment| comment.start < edit.span.end);
            covered.any(|&comment| !self.edits.iter().any(|it| it.text.contains(self.file.source.slice(comment))))
        })
    }

    /// Whether a line would newly start with a character that continues the expression on the line before.
    fn joins_lines(&self, edit: &Edit) -> bool {
        const CONTINUING: [char; 6] = ['(', '[', '`', '+', '-', '/'];
        let (text, start) = (self.file.source.text(), edit.span.start as usize);
        let new = if edit.text.is_empty() { text[edit.span.end as usize..].trim_start() } else { &edit.text };
        if !new.starts_with(CONTINUING) || new.starts_with("//") || new.starts_with("/*") {
            return false;
        }
        let before = code_before(self.file, start);
        let is_open = before.is_empty() || before.ends_with([';', '{', '(', '[', ',', '=', ':', '?', '&', '|']);
        text[before.len()..start].contains(['\n', '\r'])
            && !text[start..].starts_with(CONTINUING)
            && !is_open
            && !before.ends_with("=>")
    }
}

/// The text before `offset`, without the white space and comments at its end.
fn code_before(file: &File, offset: usize) -> &str {
    let (text, comments) = (file.source.text(), file.comments());
    let mut before = text[..offset].trim_end();
    for comment in comments[..comments.partition_point(|comment| (comment.start as usize) < offset)].iter().rev() {
        if (comment.end as usize) < before.len() {
            break;
        }
        before = text[..comment.start as usize].trim_end();
    }
    before
}

/// Of a call with arguments.
fn opening_parenthesis(call: Node) -> u32 {
    code_before(call.file(), call.second().outer_span().start as usize).len() as u32 - 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    /// The text after a fix of the variable `x`, and whether the fix is safe.
    fn fixed(code: &str, describe: impl for<'a> Fn(Fixer<'a>, Node) -> Fixer<'a>) -> Option<(String, bool)> {
        let file = File::parse(Source::decode("a.ts".into(), code.as_bytes()));
        let x = file.root().subtree().find(|node| node.name() == "x").unwrap();
        let fix = describe(Fixer::new(&file), x).safe()?;
        Some((crate::fix::apply::apply(code, vec![&fix]).0, fix.safe))
    }

    #[test]
    fn an_item_goes_with_its_comma() {
        for (before, after) in [
            ("f(x, b)", "f(b)"),
            ("f(a, (x), b)", "f(a, b)"),
            ("f(\n  a,\n  x,\n)", "f(\n  a,\n)"),
            ("f<T>(\n  x,\n)", "f<T>()"),
            ("f({ x: 1, })", "f({})"),
        ] {
            assert_eq!(fixed(before, |fixer, x| fixer.remove_item(x)), Some((after.into(), true)));
        }
    }

    #[test]
    fn dropping_a_comment_is_unsafe_and_moving_it_is_not() {
        assert_eq!(fixed("f(x /* why */, b)", |fixer, x| fixer.remove_item(x)), Some(("f(b)".into(), false)));
        let moved = fixed("f(x /* why */)", |fixer, x| fixer.replace(x.parent().unwrap().span(), "g(/* why */)"));
        assert_eq!(moved, Some(("g(/* why */)".into(), true)));
    }

    #[test]
    fn await_gets_parentheses_where_needed_but_never_joins_statements() {
        let awaited = |code| fixed(code, |fixer, x| fixer.insert_await(x)).map(|(text, _)| text);
        assert_eq!(awaited("a()\nx").as_deref(), Some("a()\nawait x"));
        assert_eq!(awaited("a();\nx.b()").as_deref(), Some("a();\n(await x).b()"));
        assert_eq!(awaited("a() // done;\nx.b()"), None);
    }
}
