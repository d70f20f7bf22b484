use super::retrying::{self, Retrying};
use super::rewrite::{argument_code, spelt};
use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::model::assertion::{Chain, Counterpart, Reading, Sort, State};
use crate::resolve::Value;
use crate::rules::{Check, Context, Fixes, Level, Rule, rule};

pub static RULE: Rule = rule! {
    name: "prefer-web-first-assertions",
    summary: "Assert on the locator with a matcher that retries, not on a value read once.",
    default: Level::Error,
    check: Check::File(check),
    fixes: Fixes::Safe,
    replaces: &["prefer-web-first-assertions"],
};

fn check(model: &Model, cx: &mut Context) {
    for chain in model.chains(|it| it.is_equality() || matches!(it.matcher, "toBeTruthy" | "toBeFalsy")) {
        let Some(reading) = retrying::reading(model, cx, &chain, chain.subject) else { continue };
        let method = reading.api.method.name;
        let Some(counterpart) = Counterpart::of(method) else { continue };
        let new = replacement(model, &chain, &reading, counterpart);
        let advice =
            new.as_ref().map_or_else(|| counterpart.matcher().to_owned(), |new| spelt(new.is_negated, new.matcher));
        let message = format!(
            "`{method}()` reads the page once, so this fails whenever the page is a moment late. Write `await expect(locator).{advice}(…)`, which retries."
        );
        let finding = cx.report(chain.call, message);
        finding.fix = new.and_then(|new| retrying::fix(model, &chain, &reading, &new));
        if reading.variable.is_some() {
            finding.relate(reading.api.expr.node, "read here");
        }
    }
}

fn replacement<'a>(
    model: &Model<'a>,
    chain: &Chain<'a>,
    reading: &Reading<'a>,
    counterpart: Counterpart,
) -> Option<Retrying> {
    let mut given = reading.api.expr.node.arguments().skip(reading.api.method.selector_count());
    let mut arguments = Vec::new();
    if counterpart == Counterpart::Attribute {
        arguments.push(argument_code(given.next().filter(|name| !name.is(Kind::Spread))?).to_owned());
    }
    let mut options = Vec::from_iter(given.next().map_or(Some(None), |options| timeout(options).map(Some))?);

    let mut new = Retrying {
        is_negated: chain.not.is_some(),
        matcher: counterpart.matcher(),
        arguments: String::new(),
        is_exact: true,
    };
    if let (Counterpart::State(state, reads), Some(truth)) = (counterpart, chain.asserted_truth()) {
        (new.is_negated, new.matcher) = state.matcher_for(truth == reads);
    } else {
        let expected = chain.expected()?;
        let sort = model.sort_of(expected);
        let wanted = match counterpart {
            Counterpart::State(state, reads) => {
                new.matcher = state.matcher;
                options.insert(0, state_option(state, reads, expected));
                Sort::Boolean
            }
            Counterpart::Attribute if expected.is(Kind::Null) => {
                new.is_negated = !new.is_negated;
                Sort::Nullish
            }
            Counterpart::Text { is_rendered: false, .. } if model.reads_unshown_text(reading) => return None,
            Counterpart::Text { is_rendered, is_list } => {
                options.extend(is_rendered.then(|| "useInnerText: true".to_owned()));
                // `toHaveText` ignores differences in white space, which these assertions may be about.
                new.is_exact = !is_list && !new.is_negated && !model.value(expected).forms().any(has_odd_spacing);
                if is_list { Sort::Array } else { Sort::Text }
            }
            Counterpart::Attribute | Counterpart::Value => Sort::Text,
        };
        // `textContent()` and `getAttribute()` may give null, which no such matcher takes.
        if sort.map_or_else(|| model.reading(expected).is_some(), |sort| sort != wanted) {
            return None;
        }
        new.is_exact &= sort.is_some();
        arguments.extend(matches!(wanted, Sort::Text | Sort::Array).then(|| argument_code(expected).to_owned()));
    }
    arguments.extend((!options.is_empty()).then(|| format!("{{ {} }}", options.join(", "))));
    Some(Retrying { arguments: arguments.join(", "), ..new })
}

/// The property of options that hold a timeout and nothing else.
fn timeout(options: Node) -> Option<String> {
    let only = options.child(0).filter(|_| options.is(Kind::Object) && options.child(1).is_none())?;
    (only.name() == "timeout").then(|| only.code().to_owned())
}

/// Such as `visible: isOpen`. `reads` is what the method answers when the state holds.
fn state_option(state: &State, reads: bool, expected: Node) -> String {
    let (option, code) = (state.option, argument_code(expected));
    match expected.kind() {
        _ if reads => format!("{option}: {code}"),
        Kind::Ident | Kind::Member | Kind::Call if code == expected.code() => format!("{option}: !{code}"),
        _ => format!("{option}: !({code})"),
    }
}

fn has_odd_spacing(expected: Value) -> bool {
    let is_odd =
        |word: &str| word.is_empty() || word.contains(|it: char| it.is_whitespace() || "\u{200b}\u{ad}".contains(it));
    expected.text().is_some_and(|text| !text.value.is_empty() && text.value.split(' ').any(is_odd))
}
