use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::resolve::{Modifiers, Value, Verb};
use crate::rules::{Check, Context, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-commented-out-tests",
    summary: "Do not comment tests out.",
    check: Check::File(check),
    replaces: &["no-commented-out-tests"],
};

fn check<'a>(model: &Model<'a>, cx: &mut Context) {
    let root = model.file.root();
    let is_runner = |name: &Node<'a>| matches!(model.value(*name), Value::Runner(it) if matches!(it.verb, Verb::Test | Verb::Describe));
    let names = std::cell::LazyCell::new(|| {
        let declared = root.children().filter(|it| matches!(it.kind(), Kind::Import | Kind::Variables));
        let names =
            declared.flat_map(Node::subtree).filter(|it| it.binding().is_some_and(|name| name.declaration() == *it));
        names.filter(|name| name.function().is_none()).filter(is_runner).map(Node::name).collect::<Vec<_>>()
    });
    for &comment in model.file.comments() {
        let text = model.file.source.slice(comment)[2..].trim_start_matches('/');
        if !text.contains('(') {
            continue;
        }
        let mut callees = text.lines().filter_map(declaring_name);
        if callees.any(|name| matches!(name, "test" | "describe") || names.contains(&name)) {
            let message = "A commented-out test is in no report, and goes stale unseen. Delete it, or park it with test.fixme and a reason.";
            cx.report(root.place_at(comment), message);
        }
    }
}

/// `name` in a line that reads like `name.describe.skip('title', …`.
fn declaring_name(line: &str) -> Option<&str> {
    let (callee, arguments) = line.trim().split_once('(')?;
    let mut words = callee.trim_end().split(['.', '[']).map(|word| word.trim_matches([']', '\'', '"', '`']));
    let name = words.next().filter(|name| !name.contains(' '))?;
    let is_declaring =
        words.all(|word| word == "describe" || Modifiers::from_name(&word.to_ascii_uppercase()).is_some());
    let arguments = arguments.trim_start();
    let has_title =
        arguments.starts_with(['\'', '"', '`']) && (!callee.contains(['.', '[']) || arguments.contains(','));
    let goes_on = arguments.is_empty() || arguments.ends_with('{');
    // `test.skip(({ isMobile }) => isMobile)` only modifies.
    let is_condition = arguments.starts_with("({");
    (is_declaring && !is_condition && (has_title || goes_on || arguments.contains("=>"))).then_some(name)
}
