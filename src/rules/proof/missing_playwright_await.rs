use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node, Operator};
use crate::finding::Fix;
use crate::fix::{Fixer, can_await};
use crate::model::Model;
use crate::model::promises::{Fate, LostPromise, Promiser};
use crate::playwright::{Effect, Method, Returns};
use crate::rules::{Check, Context, Fixes, Level, Options, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "missing-playwright-await",
    summary: "Await every matcher, action, step and async helper.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Awaited>(),
    fixes: Fixes::Safe,
    replaces: &["missing-playwright-await"],
    biome: &["noPlaywrightMissingAwait"],
};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Awaited {
    /// Async matchers whose definitions cannot be reached from the `expect` that a test imports.
    custom_matchers: Vec<String>,
    /// Report the methods of pages, locators and Playwright's other objects. Their waits are reported regardless.
    include_page_locator_methods: bool,
}

impl Default for Awaited {
    fn default() -> Self {
        Self { custom_matchers: Vec::new(), include_page_locator_methods: true }
    }
}

fn check(model: &Model, cx: &mut Context) {
    let options = cx.options::<Awaited>();
    for lost in model.lost_promises(|matcher| options.custom_matchers.iter().any(|it| it == matcher)) {
        if let Promiser::Method(method) = lost.by
            && !options.include_page_locator_methods
            && !is_wait(method)
        {
            continue;
        }
        let node = lost.call.node();
        let name = excerpt(node.file().source.slice(node.name_span()));
        let cost = match lost.by {
            Promiser::Matcher => "the test can pass before the check is made",
            _ => "the test goes on before it is done and may miss its failure",
        };
        let message = match (lost.fate, lost.by) {
            (Fate::Mistaken, _) => format!(
                "`{name}()` gives a promise, which is used here as if it were the result. A promise is always truthy and equals nothing. Add `await`."
            ),
            (_, Promiser::Callback) => format!(
                "`{name}()` does not wait for an async callback, so {cost}. Use `for…of`, or `await Promise.all(items.map(…))`."
            ),
            (Fate::Ignored(each), _) => format!(
                "`{}()` does not wait for the promise of `{name}()`, so {cost}. Use `for…of` and `await`.",
                each.first().name()
            ),
            (Fate::Forgotten, _) => format!(
                "The promise of `{name}()` is stored but never awaited, so {cost}. Await it, or several with `Promise.all`."
            ),
            _ if matches!(lost.by, Promiser::Method(_)) && model.waits_for_event(node) => format!(
                "The promise of `{name}()` is dropped, so nothing is waited for. Keep it in a variable, and await that after the action."
            ),
            _ => format!("The promise of `{name}()` is dropped, so {cost}. Add `await`."),
        };
        let span = if matches!(lost.by, Promiser::Callback) { node.name_span() } else { node.head_span() };
        let finding = cx.report(node.place_at(span), message);
        finding.fix = fix(model, &lost);
        if let Promiser::Helper(function) = lost.by {
            finding.relate(function.place_at(function.head_span()), "it gives a promise");
        }
    }
}

fn is_wait(method: &Method) -> bool {
    method.name.starts_with("waitFor") && method.effect != Effect::Sleep
}

fn fix<'a>(model: &Model<'a>, lost: &LostPromise<'a>) -> Option<Fix> {
    let call = lost.call.node();
    let method = if let Promiser::Method(method) = lost.by { Some(method) } else { None };
    // A wait that is started before its cause would never end, and one that is started after it would come too late.
    let waits_for_event = |code: Node<'a>| !matches!(lost.by, Promiser::Matcher) && model.waits_for_event(code);
    let may_precede_cause = !matches!(lost.by, Promiser::Step | Promiser::Combination) && waits_for_event(call);
    let (promise, is_certain) = match lost.fate {
        Fate::Dropped(promise) if promise.is(Kind::Call) => {
            let next = promise.ancestors().find(|it| it.is(Kind::Statement)).and_then(|it| it.later_siblings().next());
            (promise, next.is_none_or(|next| !method.is_some_and(is_wait) && !waits_for_event(next)))
        }
        Fate::Mistaken => {
            let has_result = method.is_none_or(|it| it.returns != Returns::Nothing && !is_wait(it));
            let is_last_link = call.chained().is_none_or(|next| model.is_promise(next) != Some(true));
            // `**` takes no `await` on its left.
            (call, has_result && is_last_link && call.parent().is_some_and(|it| it.operator() != Operator::Other))
        }
        _ => return None,
    };
    (is_certain && !may_precede_cause && can_await(promise))
        .then(|| Fixer::new(model.file).insert_await(promise).safe())?
}
