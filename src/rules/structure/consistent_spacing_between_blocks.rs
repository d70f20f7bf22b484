use rustc_hash::FxHashSet;

use crate::facts::{File, Kind, Node};
use crate::finding::Fix;
use crate::fix::Fixer;
use crate::model::Model;
use crate::rules::{Check, Context, Fixes, Rule, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "consistent-spacing-between-blocks",
    summary: "Put a blank line around each test, group, step and hook.",
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["consistent-spacing-between-blocks"],
};

fn check(model: &Model, cx: &mut Context) {
    let with_callback = model.blocks().iter().filter(|block| model.callback(block).is_some() || !block.is_wrapped());
    let statements: FxHashSet<_> = with_callback.filter_map(|block| statement_of(block.site)).collect();
    let lists: FxHashSet<_> = statements.iter().filter_map(|statement| statement.parent()).collect();
    for list in lists.into_iter().filter(|list| matches!(list.kind(), Kind::Module | Kind::Block | Kind::Case)) {
        let written = list.children().skip(usize::from(list.is(Kind::Case))).filter(|it| it.code() != ";");
        for (before, after) in written.clone().zip(written.skip(1)) {
            if !statements.contains(&before) && !statements.contains(&after) {
                continue;
            }
            // In code without semicolons, the one that ends a statement may start the next line.
            let end = before.span().start + before.code().trim_end_matches(';').trim_end().len() as u32;
            let gaps = between_comments(model.file, Span::new(end, after.span().start));
            if !gaps.iter().any(|&gap| has_blank_line(model.file.source.slice(gap))) {
                let message =
                    "Blocks that touch their neighbours are hard to tell apart. Put a blank line before this.";
                cx.report(after.place_at(after.head_span()), message).fix = blank_line(model.file, &gaps);
            }
        }
    }
}

/// The statement that is only this call, awaited or kept in a variable.
fn statement_of(call: Node<'_>) -> Option<Node<'_>> {
    let around = call.ancestors().find(|around| !matches!(around.kind(), Kind::Await | Kind::Declarator))?;
    matches!(around.kind(), Kind::Statement | Kind::Variables).then_some(around)
}

fn between_comments(file: &File, gap: Span) -> Vec<Span> {
    let later = &file.comments()[file.comments().partition_point(|comment| comment.start < gap.start)..];
    let inside = later.iter().take_while(|comment| comment.end <= gap.end);
    let starts = std::iter::once(gap.start).chain(inside.clone().map(|comment| comment.end));
    let ends = inside.map(|comment| comment.start).chain([gap.end]);
    starts.zip(ends).map(|(start, end)| Span::new(start, end)).collect()
}

fn has_blank_line(gap: &str) -> bool {
    gap.matches('\n').count().max(gap.matches('\r').count()) > 1
}

/// It goes after the comments on the first statement's line, and before those that introduce the second.
fn blank_line(file: &File, gaps: &[Span]) -> Option<Fix> {
    let line_end = gaps.iter().find_map(|&gap| Some(gap.start + file.source.slice(gap).find(['\n', '\r'])? as u32))?;
    let trailing = file.source.slice(Span::new(gaps[0].start, line_end));
    let directs_next_line = trailing.contains("next-line") || trailing.contains("@ts-");
    Fixer::new(file).insert(line_end, "\n").safe().filter(|_| !directs_next_line)
}
