//! The comments beside a piece of code, and whether they give a reason.

use super::words::{is_listed, words};
use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::source::{Source, Span};

/// The prose of the comments beside some code, without commented-out code and without directives to tools.
pub struct Remark(String);

const DIRECTIVES: [&str; 7] = ["eslint-", "pwlint-", "biome-", "oxlint-", "prettier-", "@ts-", "cspell"];

/// How a comment starts that only says what the code does.
const NARRATING: &str = "act add and arrange assert cancel check choose clear click clicking close collapse confirm \
    create delete disable double drag edit enable enter expand fill finally find first focus force given go hover \
    navigate next now open pick press remove right save scroll search select set start step submit switch tap then \
    tick toggle try turn type uncheck use verify wait when";

/// The starts of words with which such a comment goes on to say why.
const EXPLAINING: &str = "actionab although animat avoid because behind block bug bypass cannot cover despite disabled \
    due even flak hid intercept invisible issue necessary need never obscur otherwise overla pointer prevent requir \
    since sometimes stab though transparen unstable workaround";

/// How far above a statement a comment can be and still be about it.
const PARAGRAPH_LINES: u32 = 4;

impl Remark {
    fn of<'c>(source: &Source, comments: impl Iterator<Item = &'c Span>) -> Self {
        let lines = comments.flat_map(|&comment| source.slice(comment).lines());
        let is_prose =
            |line: &&str| !line.is_empty() && !is_code(line) && !DIRECTIVES.iter().any(|it| line.starts_with(it));
        Self(
            lines
                .map(|line| line.trim().trim_matches(['/', '*']).trim())
                .filter(is_prose)
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    pub fn text(&self) -> &str {
        &self.0
    }

    /// Whether it holds more than a marker such as `TODO`.
    pub fn says_something(&self) -> bool {
        let is_marker = |word: &str| matches!(word, "todo" | "fixme" | "fix" | "me" | "this" | "skip" | "test");
        self.0.contains(|it: char| it.is_ascii_digit()) || words(&self.0).any(|word| !is_marker(&word))
    }

    /// Whether it says why an action is as it is, where "Click the button" only says what it does.
    pub fn explains(&self) -> bool {
        let words: Vec<_> = words(&self.0).collect();
        let narrates = words.first().is_some_and(|first| is_listed(NARRATING, first));
        let gives_cause = |word: &String| {
            matches!(&**word, "as" | "so" | "not") || EXPLAINING.split(' ').any(|start| word.starts_with(start))
        };
        self.says_something() && (!narrates || words.iter().any(gives_cause))
    }
}

/// The statement, declaration or class member that a node is a part of.
fn statement_of(node: Node<'_>) -> Node<'_> {
    let holder =
        node.climb().find(|(_, it)| matches!(it.kind(), Kind::Block | Kind::Module | Kind::Case | Kind::Class));
    holder.map_or(node, |(statement, _)| statement)
}

fn is_code(line: &str) -> bool {
    let is_statement = ["await ", "const ", "let ", "test(", "test.", "expect("].iter().any(|it| line.starts_with(it));
    is_statement && line.contains(['(', '=']) && line.ends_with([';', ')', '{', ',', '(']) || line.ends_with(");")
}

impl Model<'_> {
    /// The comments directly above the statement that holds `node`, and those from there to the end of the line on
    /// which `until` lies. The node may be in any file.
    pub fn remark(&self, node: Node, until: u32) -> Remark {
        let (source, comments) = (&node.file().source, node.file().comments());
        let start = statement_of(node).span().start;
        let inside = comments.partition_point(|comment| comment.start < start);
        let (mut first, mut line) = (inside, source.line(start));
        while let Some(above) = first.checked_sub(1).map(|index| comments[index]) {
            let own_line = source.line(above.start);
            let before = source.slice(Span::new(source.line_span(own_line).start, above.start));
            if source.line(above.end) + 1 < line || !before.trim().is_empty() {
                break;
            }
            (first, line) = (first - 1, own_line);
        }
        let end = source.line_span(source.line(until)).end;
        Remark::of(source, comments[first..].iter().take_while(|comment| comment.start < end))
    }

    /// The comments of the few lines above a node that speak of `word`, within its function.
    pub fn remark_about(&self, node: Node, word: &str) -> Remark {
        let (source, comments) = (&node.file().source, node.file().comments());
        let start = statement_of(node).span().start;
        let top = source.line_span(source.line(start).saturating_sub(PARAGRAPH_LINES).max(1)).start;
        let top = top.max(node.function().map_or(0, |function| function.span().start));
        let above = comments[..comments.partition_point(|comment| comment.start < start)].iter().rev();
        let near = above.take_while(|comment| comment.end > top);
        // One that is above an earlier use of the word is about that.
        let is_about = |comment: &&Span| {
            let between = source.slice(Span::new(comment.end, start));
            source
                .slice(**comment)
                .to_lowercase()
                .split(|it: char| !it.is_alphabetic() && it != '-')
                .any(|it| it.starts_with(word))
                && !between.contains(word)
        };
        Remark::of(source, near.filter(is_about))
    }
}
