//! Tests that filter, search or sort, and whether they then look at the results.

use super::words::{mentions, words};
use super::{Proof, destructured_from, written_value};
use crate::facts::{Kind, Node};
use crate::model::{Assertion, Call, Detail, Flow, Model, Reached, Summary, Test};
use crate::playwright::{Effect, Matcher, Type};
use crate::resolve::{ApiCall, Expr, Origin, Value};

/// A check of the URL that lies deeper is a helper's own precaution, such as that the session still holds.
const MAX_HELPERS: usize = 2;

const NARROWING: [&str; 14] = [
    "filter",
    "filters",
    "filtered",
    "filtering",
    "facet",
    "search",
    "searches",
    "searching",
    "searchbox",
    "sort",
    "sorts",
    "sorted",
    "sorting",
    "columnheader",
];
/// Words of a control on which a click goes on with the input, or sends it off.
const CONFIRMING: [&str; 9] = ["apply", "checkbox", "combobox", "enter", "find", "go", "option", "radio", "submit"];
/// Words of a helper or a control that only has to do with narrowing, as `openSearchPage` and `Clear filters` have.
const OTHER_PURPOSES: [&str; 15] = [
    "clear", "close", "delete", "goto", "link", "menuitem", "navigate", "open", "reset", "result", "results", "save",
    "saved", "tab", "visit",
];
/// What the words of `NARROWING` start with.
const STEMS: [&str; 5] = ["filter", "search", "sort", "facet", "columnheader"];
const QUERY_KEYS: [&str; 9] = ["sortby", "q", "query", "search", "keyword", "filter", "sort", "order", "orderby"];

/// Parameters that a choice sets without narrowing anything.
const PREFERENCES: [&str; 9] = ["country", "currency", "lang", "language", "locale", "region", "tab", "theme", "view"];

fn is_choice(action: &ApiCall) -> bool {
    matches!(action.method.name, "selectOption" | "check" | "setChecked")
}

fn has_stem(text: &str) -> bool {
    STEMS.iter().any(|stem| mentions(text, stem))
}

fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&&**word))
}

/// What a test has done since it began to narrow a list.
struct Narrowed<'a> {
    /// The call in the test.
    action: Node<'a>,
    /// False until the title or the URL shows that an unnamed action narrows.
    is_certain: bool,
    /// The last action was no mere click, which may have followed a link.
    is_input: bool,
    /// The words of the control, if the last action chose an option.
    chosen: Vec<String>,
    url_check: Option<Node<'a>>,
}

impl<'a> Model<'a> {
    /// Where a test filters, searches or sorts, and the assertion of the URL, if it checks nothing else after that.
    pub fn url_only_check(&self, test: &Test<'a>) -> Option<(Node<'a>, Node<'a>)> {
        let function = test.body?.function.node;
        // These spare most tests the full walk.
        self.last_check(function, MAX_HELPERS)?.assertion().filter(|last| self.is_about_url(last))?;
        (has_stem(&test.title_text()) || function.calls().any(|call| self.hints_at_narrowing(call))).then_some(())?;
        let body = self.body_of(test.body?);
        let title: Vec<_> = words(&test.title_text()).collect();
        let (mut narrowed, mut looks) = (None::<Narrowed>, false);
        let is_complete = self.reach(body, Detail::Any, |reached| {
            let (call, site) = (reached.call, reached.site_in(body.node).unwrap_or(body.node));
            match (call.api(), call.assertion(), &mut narrowed) {
                (Some(api), ..) if api.method.effect == Effect::Act => {
                    narrowed = self.after_action(narrowed.take(), api, reached, site);
                }
                (Some(api), ..) if api.method.effect == Effect::Navigate && api.method.name == "goto" => {
                    narrowed = None
                }
                (_, _, None) => {}
                (_, Some(assertion), Some(state)) if self.is_about_url(&assertion) => {
                    state.is_certain |= self.shows_narrowing(&assertion, &title, state);
                    state.url_check = Some(site);
                    // A predicate that it is given is about the URL too.
                    return Flow::Pass;
                }
                (Some(api), _, Some(state)) if matches!(api.method.name, "waitFor" | "waitForSelector") => {
                    looks = state.is_certain;
                    narrowed = None;
                }
                (_, _, Some(state)) if self.proof_of(&call) != Proof::None => {
                    looks = state.is_certain;
                    narrowed = None;
                }
                _ => {}
            }
            if looks { Flow::Stop } else { Flow::Enter }
        });
        let narrowed = narrowed.filter(|it| it.is_certain && is_complete)?;
        Some((narrowed.action, narrowed.url_check?))
    }

    /// Whether a call, or any that it leads to, has a word of narrowing. No arguments are followed, so all tests share the work.
    fn hints_at_narrowing(&self, node: Node<'a>) -> bool {
        let call = self.call(node);
        if let Some(action) = call.api().filter(|api| api.method.effect == Effect::Act) {
            return is_choice(&action) || has_any(&self.words_of_target(action), &NARROWING);
        } else if let Some(assertion) = call.assertion() {
            return self.is_about_url(&assertion) && self.expected_keys(&assertion).any(is_query_key);
        }
        call.function().map(|it| it.function.node).is_some_and(|helper| {
            let find = || Vec::from_iter(helper.calls().find(|&inner| self.hints_at_narrowing(inner)));
            let is_named = |text: Node| has_stem(text.name());
            node.subtree().any(is_named) || !self.summary(Summary::HintsAtNarrowing, helper, find).is_empty()
        })
    }

    /// Whether a call filters or searches, by the name of its control or its helper, and so may leave a list empty.
    pub(super) fn may_empty_list(&self, call: &Call<'a>) -> bool {
        let named = match call.api() {
            Some(action) if action.method.effect == Effect::Act => self.words_of_target(action),
            None if call.function().is_some() => words(call.node().first().name()).collect(),
            _ => return false,
        };
        let is_check = || call.api().is_none() && !self.acts(call.expr);
        has_any(&named, &["filter", "search", "searchbox", "facet"]) && !has_any(&named, &OTHER_PURPOSES) && !is_check()
    }

    fn after_action(
        &self,
        earlier: Option<Narrowed<'a>>,
        action: ApiCall<'a>,
        reached: &Reached<'_, 'a>,
        site: Node<'a>,
    ) -> Option<Narrowed<'a>> {
        let target = self.words_of_target(action);
        let names_narrowing = |words: &[String]| has_any(words, &NARROWING) && !has_any(words, &OTHER_PURPOSES);
        let helpers = reached.trail.iter().filter(|call| call.function().is_some());
        let is_in_helper =
            helpers.into_iter().any(|it| names_narrowing(&words(it.node().first().name()).collect::<Vec<_>>()));
        let is_input = !matches!(action.method.name, "click" | "dblclick" | "tap" | "hover" | "focus")
            || has_any(&target, &CONFIRMING);
        // A link named "Sort by price" sorts, where one named "Search" leads to a page.
        let sorts = has_any(&target, &["sort"]);
        let is_certain = is_in_helper || sorts || names_narrowing(&target);
        let clears = has_any(&target, &["clear", "reset"]);
        let chosen = if is_choice(&action) { target } else { Vec::new() };
        match earlier {
            Some(earlier) if earlier.is_certain && (is_certain || is_input || clears) => Some(earlier),
            // Opening one of the results shows that there are some.
            Some(earlier) if earlier.is_certain => None,
            _ => Some(Narrowed { action: site, is_certain, is_input, chosen, url_check: None }),
        }
    }

    /// The words by which an action's element is found and named.
    fn words_of_target(&self, action: ApiCall<'a>) -> Vec<String> {
        let mut all: Vec<_> = action.expr.node.receiver().into_iter().flat_map(|it| words(it.name())).collect();
        let chain = std::iter::successors(action.receiver.made_by, |call| call.receiver.made_by);
        let selects = (action.method.selector_count() > 0).then_some(action);
        for call in selects.into_iter().chain(chain.filter(|call| call.method.effect == Effect::Locate).take(1)) {
            let given = [self.argument(call.expr, 0), self.member(self.argument(call.expr, 1), "name")];
            all.extend(given.into_iter().filter_map(text_of).flat_map(words));
        }
        all
    }

    fn is_about_url(&self, assertion: &Assertion<'a>) -> bool {
        let takes_value = || assertion.matcher == "toPass" || assertion.kind() != Matcher::WebFirst;
        assertion.matcher == "toHaveURL"
            || takes_value() && assertion.subject().is_some_and(|it| self.is_from_url(it, 6))
    }

    /// `page.url()`, or a part of it such as `new URL(page.url()).searchParams.get('q')`.
    fn is_from_url(&self, expr: Expr<'a>, steps: usize) -> bool {
        let node = written_value(expr.node);
        // Other values are not worth working out.
        let may_be_url = match node.kind() {
            Kind::Call => {
                let helper = self.call(expr.at(node)).function();
                mentions(helper.map_or(node.first().name(), |it| it.function.node.code()), "url")
            }
            kind => kind == Kind::Ident || mentions(node.name(), "url"),
        };
        if may_be_url && let Some(Origin::Answer(call)) = self.value(expr).origin().map(Origin::root) {
            return call.method.name == "url" && matches!(call.receiver.kind, Type::Page | Type::Frame);
        }
        let source = match node.kind() {
            Kind::Member | Kind::Index => Some(node.first()),
            Kind::Call | Kind::New => node.receiver().or(node.argument(0)),
            Kind::Function => Some(node.body()),
            Kind::Ident => destructured_from(node),
            _ => None,
        };
        source.is_some_and(|source| steps > 0 && self.is_from_url(expr.at(source), steps - 1))
    }

    /// Two signs together: the title, an input as the last action, and a parameter in the expected URL.
    fn shows_narrowing(&self, assertion: &Assertion<'a>, title: &[String], state: &Narrowed) -> bool {
        let (title_narrows, is_input) = (has_any(title, &NARROWING), state.is_input);
        // "The search page asks for a password" is about no search.
        if is_input && title_narrows && !has_any(title, &OTHER_PURPOSES) && !has_any(title, &["page"]) {
            return true;
        }
        let is_chosen = |key: &str| !PREFERENCES.contains(&key) && has_any(&state.chosen, &[key]);
        self.expected_keys(assertion).any(|key| title_narrows || is_input && is_query_key(key) || is_chosen(key))
    }

    /// The names of the parameters in the expected URL.
    fn expected_keys(&self, assertion: &Assertion<'a>) -> impl Iterator<Item = &'a str> {
        let expected = assertion.expected().and_then(|it| text_of(self.value(it))).unwrap_or("");
        expected.rsplit('=').skip(1).filter_map(|before| before.rsplit(['?', '&', ']']).next())
    }
}

fn is_query_key(key: &str) -> bool {
    QUERY_KEYS.contains(&&*words(key).collect::<String>())
}

fn text_of(value: Value<'_>) -> Option<&str> {
    value.forms().find_map(|form| match form {
        Value::Text(text) | Value::Regex(&(text, _)) => Some(text.value),
        _ => None,
    })
}
