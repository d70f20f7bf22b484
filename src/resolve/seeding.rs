//! Calls of unread code that give back the test's own data, and no answer of the application.

use super::Expr;
use crate::facts::{Kind, Node};

/// How many callers of a call are searched for one that seeds.
const MAX_CALLERS: usize = 8;
/// How many statements before a query are searched for the seeding of its rows.
const MAX_EARLIER: usize = 8;

/// Whether the call is that of a function such as `seedUser`, runs for one, or reads back what one has just stored.
pub(super) fn gives_test_data(call: Expr) -> bool {
    let mut callers =
        std::iter::successors(Some(call.trimmed()), |it| it.caller_of(it.node.function()?)).take(MAX_CALLERS);
    callers.any(|it| is_seeding(it.node)) || reads_back(call.node)
}

fn is_seeding(call: Node) -> bool {
    call.first().name().strip_prefix("seed").is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// Prisma's and Drizzle's ways to read rows. Any other method of a package may well ask the application, and code that
/// uses `findFirst` is not sure that the row is there.
fn is_query(call: Node) -> bool {
    matches!(call.first().name(), "findMany" | "findFirstOrThrow" | "findUniqueOrThrow")
}

/// Whether a query names something seeded, with nothing awaited since that could let the application change it.
fn reads_back(query: Node) -> bool {
    let is_idle = |statement: &Node| {
        let mut awaited = statement.subtree().filter(|it| it.is(Kind::Await)).map(Node::first);
        awaited.all(|it| it.is(Kind::Call) && (is_seeding(it) || is_query(it)))
    };
    let is_named = |declarator: Node| {
        let mut variables = declarator.first().subtree().filter_map(Node::binding);
        declarator.child(1).map(Node::unawaited).is_some_and(|it| it.is(Kind::Call) && is_seeding(it))
            && variables.any(|it| it.reads_in(query).len() > 0)
    };
    is_query(query)
        && query.ancestors().find(|it| it.is(Kind::Function) || it.parent_of_kind(Kind::Block).is_some()).is_some_and(
            |statement| {
                let earlier = statement.earlier_siblings().take(MAX_EARLIER).take_while(is_idle);
                statement.is(Kind::Variables)
                    && earlier.filter(|it| it.is(Kind::Variables)).flat_map(Node::children).any(is_named)
            },
        )
}
