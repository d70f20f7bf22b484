//! What a fix must know to write valid code.

use crate::facts::{Flags, Kind, Node};

/// Whether `await` is legal at the node: in the body of an `async` function. A file's top level does not count,
/// because Playwright may load the file as CommonJS.
pub fn can_await(node: Node) -> bool {
    let is_boundary = |&(child, parent): &(Node, Node)| {
        parent.is(Kind::Function) || parent.is(Kind::Class) && !child.is_first_child()
    };
    let boundary = node.climb().find(is_boundary);
    boundary.is_some_and(|(child, function)| function.has(Flags::ASYNC) && child == function.body())
}

/// Whether the node is called or has a member read, so that an operator in its place needs parentheses.
pub fn is_operand(node: Node) -> bool {
    let is_postfix = |it: Node| matches!(it.kind(), Kind::Member | Kind::Index | Kind::Call | Kind::New | Kind::Tagged);
    node.is_first_child() && node.parent().is_some_and(is_postfix)
}

/// A string literal for `text`. It has the quotes of `like` if that is a string and otherwise those of its file,
/// unless the other kind spares an escape.
pub fn quote(text: &str, like: Node) -> String {
    let mark_of = |node: Node| {
        let is_string = node.is(Kind::Text) && node.has(Flags::QUOTED);
        node.code().chars().next().filter(|&mark| is_string && mark != '`')
    };
    let usual = mark_of(like).or_else(|| like.file().root().subtree().take(2000).find_map(mark_of)).unwrap_or('\'');
    let other = if usual == '"' { '\'' } else { '"' };
    let mark = if text.contains(usual) && !text.contains(other) { other } else { usual };
    let mut literal = String::from(mark);
    for character in text.chars() {
        match character {
            '\\' | '\n' | '\r' | '\t' => literal.extend(character.escape_default()),
            _ if character == mark => literal.extend(['\\', mark]),
            _ if character.is_control() || character.is_whitespace() && character != ' ' => {
                literal += &format!("\\u{:04x}", u32::from(character));
            }
            _ => literal.push(character),
        }
    }
    literal.push(mark);
    literal
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::facts::File;
    use crate::source::Source;

    fn at_x<T>(code: &str, ask: impl Fn(Node) -> T) -> T {
        let file = File::parse(Source::decode("a.ts".into(), code.as_bytes()));
        ask(file.root().subtree().find(|node| node.name() == "x").unwrap())
    }

    #[test]
    fn await_is_legal_only_in_the_body_of_an_async_function() {
        for code in ["async () => x", "class A { async b() { if (c) x; } }"] {
            assert!(at_x(code, can_await), "{code}");
        }
        for code in ["x", "async () => () => x", "async (a = x) => {}", "async () => class { a = x }"] {
            assert!(!at_x(code, can_await), "{code}");
        }
    }

    #[test]
    fn quotes_follow_the_old_literal_and_then_the_file() {
        assert_eq!(at_x(r#"f('a', "x")"#, |x| quote("b", x)), r#""b""#);
        assert_eq!(at_x(r#"f("a", `x`)"#, |x| quote("b", x)), r#""b""#);
        assert_eq!(at_x("f('x')", |x| quote("it's", x)), r#""it's""#);
        assert_eq!(at_x("f('x')", |x| quote("'\"\\\n\u{2028}é", x)), r#"'\'"\\\n\u2028é'"#);
    }
}
