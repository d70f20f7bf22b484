use crate::facts::{Flags, Kind, Node};
use crate::finding::Fix;
use crate::fix::Fixer;
use crate::model::Model;
use crate::playwright::{Effect, Traits, Type};
use crate::resolve::{ApiCall, Value};
use crate::rules::{Check, Context, Fixes, Level, Rule, excerpt, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "no-unsafe-references",
    summary: "Pass values to code that runs in the browser as arguments.",
    default: Level::Error,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["no-unsafe-references"],
    biome: &["noPlaywrightUnsafeReferences"],
};

fn check(model: &Model, cx: &mut Context) {
    for call in model.api_calls().iter().filter(|call| call.method.effect == Effect::Evaluate) {
        let Some(script) = call.expr.argument(call.method.selector_count()) else { continue };
        let Some(function) = model.value(script).closure().map(|it| it.function.node).filter(|&it| model.owns(it))
        else {
            continue;
        };
        let captured: Vec<_> = model.captures(function).collect();
        let mut fix = (function == script.node && !captured.is_empty())
            .then(|| pass_as_argument(model, call, function, &captured))
            .flatten();
        for used in captured {
            let (name, method) = (excerpt(used.code()), call.method.name);
            let message = format!(
                "`{name}` does not exist in the browser, where this function runs. Pass it as the argument of `{method}`."
            );
            cx.report(used, message).fix = fix.take();
        }
    }
}

/// Where the function takes no argument yet, and only reads what it captures.
fn pass_as_argument<'a>(
    model: &Model<'a>,
    call: &ApiCall<'a>,
    function: Node<'a>,
    captured: &[Node<'a>],
) -> Option<Fix> {
    let takes_target =
        call.method.has(Traits::SELECTOR) || !matches!(call.receiver.kind, Type::Page | Type::Frame | Type::Context);
    let values = || captured.iter().flat_map(|&used| model.value(used).forms());
    let is_code = |value: Value| {
        matches!(
            value,
            Value::Function(_)
                | Value::Class(_)
                | Value::Instance(_)
                | Value::Module(_)
                | Value::Handle(_)
                | Value::Expect(_)
                | Value::Runner(_)
        )
    };
    let is_read = |used: &Node| {
        used.is(Kind::Ident)
            && !used.has(Flags::WRITTEN)
            && used.called().is_none()
            && used.binding().is_some_and(|it| {
                it.writes_in(function).len() == 0
                    && (it.initializer().is_some() || it.declaration().parent_of_kind(Kind::Declarator).is_none())
            })
            && used.span().start >= function.body().span().start
    };
    let fits = function.parameters().count() == usize::from(takes_target) && function.later_siblings().next().is_none();
    (fits && captured.iter().all(is_read) && !values().any(is_code)).then_some(())?;

    let mut names: Vec<_> = captured.iter().map(|used| used.name()).collect();
    names.sort_unstable();
    names.dedup();
    let passed = if let [only] = names[..] { only.to_owned() } else { format!("{{ {} }}", names.join(", ")) };
    let head = model.file.source.slice(Span::new(function.span().start, function.body().outer_span().start));
    let is_plain_head = head.matches(['(', ')']).count() == 2 && !head.contains([',', '/']);
    let end_of_parameters = function.span().start + head.find(')').filter(|_| is_plain_head)? as u32;
    let fixer = Fixer::new(model.file)
        .insert(end_of_parameters, if takes_target { format!(", {passed}") } else { passed.clone() });
    let is_primitive = |value: Value| matches!(value, Value::Text(_) | Value::Number(_) | Value::Bool(_));
    fixer.insert(function.outer_span().end, format!(", {passed}")).safe_if(values().all(is_primitive))
}
