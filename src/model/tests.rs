//! The tests, groups and hooks of a file, found as Playwright finds them: by following the file from its top.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, Detail, Flow, Model, Reached, Summary};
use crate::facts::{Kind, Node};
use crate::resolve::{Closure, Expr, Hook, Modifiers, Reads, Role, Runner, Value, Verb};
use crate::source::Span;

/// A `test.describe`.
pub struct Group<'a> {
    pub call: Expr<'a>,
    pub modifiers: Modifiers,
    /// `Undefined` where it has none.
    pub title: Value<'a>,
    pub details: Value<'a>,
    pub parent: Option<&'a Group<'a>>,
}

/// One test. A declaration in a loop over known data gives one for each turn.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    /// The call of Playwright's `test`, which may be in a helper of another file.
    pub call: Expr<'a>,
    /// Where its title is given: that call, or the call of a wrapper that hands the title on.
    pub site: Node<'a>,
    /// The innermost call in this file that leads to it.
    pub entry: Node<'a>,
    pub runner: &'a Runner<'a>,
    pub title: Value<'a>,
    pub details: Value<'a>,
    pub body: Option<&'a Closure<'a>>,
    pub group: Option<&'a Group<'a>>,
    /// It is in a function that this file never calls, so it is a test only of the files that do.
    pub is_template: bool,
    pub is_in_setup_file: bool,
}

#[derive(Clone, Copy)]
pub struct HookUse<'a> {
    pub call: Expr<'a>,
    pub hook: Hook,
    pub body: Option<&'a Closure<'a>>,
    pub group: Option<&'a Group<'a>>,
}

/// Each list is in the order of declaration.
#[derive(Default)]
pub struct Outline<'a> {
    pub tests: Vec<Test<'a>>,
    pub groups: Vec<&'a Group<'a>>,
    pub hooks: Vec<HookUse<'a>>,
    /// Positions in `hooks`, by the call that declares their group.
    hooks_by_group: FxHashMap<Option<Expr<'a>>, Vec<usize>>,
}

impl<'a> Group<'a> {
    /// This group and those around it, innermost first.
    pub fn outwards(group: Option<&'a Group<'a>>) -> impl Iterator<Item = &'a Group<'a>> {
        std::iter::successors(group, |group| group.parent)
    }
}

impl<'a> Test<'a> {
    /// Innermost first.
    pub fn groups(&self) -> impl Iterator<Item = &'a Group<'a>> + use<'a> {
        Group::outwards(self.group)
    }

    /// Its own and its groups'.
    pub fn modifiers(&self) -> Modifiers {
        self.groups().fold(self.runner.modifiers, |all, group| all | group.modifiers)
    }

    /// Where a finding about the test sits: the title at its site, or the site itself.
    pub fn anchor(&self) -> Node<'a> {
        let callee = self.site.first();
        let gap = |title: &Node| callee.file().source.slice(Span::new(callee.span().start, title.span().start));
        self.site.argument(0).filter(|title| !gap(title).contains('\n')).unwrap_or(callee)
    }

    /// The title, with `${…}` for what cannot be computed.
    pub fn title_text(&self) -> String {
        self.title.forms().find_map(Value::text).map_or_else(|| "${…}".to_owned(), ToString::to_string)
    }

    /// Whether it prepares or cleans up for other tests, by the name of its file or of its `test`.
    pub fn is_setup(&self) -> bool {
        let callee = self.site.first();
        let name = if callee.is(Kind::Member) { callee.first().name() } else { callee.name() };
        self.is_in_setup_file || is_setup_word(name) || name == "cleanup"
    }
}

fn is_setup_word(word: &str) -> bool {
    matches!(word, "setup" | "teardown" | "seed")
}

/// `auth.setup.ts`, `global-setup.ts` and `setup/auth.ts` are. `account-setup.spec.ts` tests a feature.
fn is_setup_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let parts: Vec<_> = name.split('.').collect();
    let is_spec = parts.iter().any(|part| matches!(*part, "spec" | "test" | "e2e"));
    let folder = path.parent().and_then(|folder| folder.file_name()?.to_str()).unwrap_or("");
    parts.iter().any(|part| is_setup_word(part.trim_start_matches("global").trim_start_matches(['-', '_'])))
        || !is_spec && (is_setup_word(folder) || parts[0].rsplit(['-', '_']).next().is_some_and(is_setup_word))
}

impl<'a> Model<'a> {
    /// The tests that Playwright would list for this file.
    pub fn tests(&self) -> impl Iterator<Item = &Test<'a>> {
        self.outline().tests.iter().filter(|test| !test.is_template)
    }

    /// The tests whose title is written in this file, templates included: those that its findings are about.
    pub fn authored_tests(&self) -> impl Iterator<Item = &Test<'a>> {
        let awaits_caller = |test: &Test<'a>| test.is_template && self.takes_title_from_caller(test.site);
        self.outline().tests.iter().filter(move |test| self.owns(test.site) && !awaits_caller(test))
    }

    /// The hooks that run around a test.
    pub fn hooks_of(&self, test: &Test<'a>) -> impl Iterator<Item = &HookUse<'a>> {
        let Outline { hooks, hooks_by_group, .. } = self.outline();
        let scopes = test.groups().map(|group| Some(group.call)).chain([None]);
        let mut positions: Vec<usize> =
            scopes.filter_map(|scope| hooks_by_group.get(&scope)).flatten().copied().collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| &hooks[position])
    }

    /// The tags of a test and of its groups, outermost first, each with its `@`.
    pub fn tags(&self, test: &Test<'a>) -> Vec<&'a str> {
        let mut levels: Vec<_> = test.groups().map(|group| (group.title, group.details)).collect();
        levels.reverse();
        levels.push((test.title, test.details));
        let mut seen = FxHashSet::default();
        let tags = levels.into_iter().flat_map(|(title, details)| self.own_tags(title, details));
        tags.map(|(tag, _)| tag).filter(|&tag| seen.insert(tag)).collect()
    }

    /// The tags that one title and its details give, each with the literal that wrote it. They may have holes.
    pub fn own_tags(&self, title: Value<'a>, details: Value<'a>) -> Vec<(&'a str, Node<'a>)> {
        let in_title = title.forms().filter_map(Value::text).filter(|text| text.value.contains('@')).flat_map(|text| {
            let words = text.value[text.value.find('@').unwrap_or(0)..]
                .split_whitespace()
                .filter_map(|word| Some(&word[word.find('@')?..]));
            words
                .filter(|tag| tag.len() > 1)
                .map(|tag| (tag, text.origin_at(tag.as_ptr().addr() - text.value.as_ptr().addr())))
        });
        let declared = self.one_or_many(self.member(details, "tag")).filter_map(Value::text);
        in_title.chain(declared.map(|tag| (tag.value, tag.origin()))).collect()
    }

    /// The possible items of an option that takes one value or an array.
    pub fn one_or_many(&self, option: Value<'a>) -> impl Iterator<Item = Value<'a>> {
        let items = option.forms().flat_map(|form| {
            let (listed, other): (&[Value], _) = match form {
                Value::List(&(items, _)) => (items, None),
                Value::Many((item, _)) => (std::slice::from_ref(item), Some(Value::UNKNOWN)),
                single => (&[], Some(single)),
            };
            listed.iter().copied().chain(other)
        });
        items.flat_map(Value::forms).filter(|item| !item.is_nullish())
    }

    pub fn outline(&self) -> &Outline<'a> {
        self.outline.get_or_init(|| {
            let mut outline = Outline::default();
            let mut seen = FxHashSet::default();
            self.follow(self.file.root().into(), false, &mut outline, &mut seen);
            for call in self.calls.iter().filter(|call| self.declares_test(call)) {
                let functions = call.node().ancestors().filter(|node| node.is(Kind::Function));
                let unentered = functions.take_while(|function| !seen.contains(function)).last();
                if let Some(function) = unentered.filter(|&function| self.role(function) == Role::Helper) {
                    seen.insert(function);
                    self.follow(function.body().into(), true, &mut outline, &mut seen);
                }
            }
            outline
        })
    }

    /// Adds what `code` declares. `seen` gets the functions in which anything was reached.
    fn follow(&self, code: Expr<'a>, is_template: bool, outline: &mut Outline<'a>, seen: &mut FxHashSet<Node<'a>>) {
        let (mut groups, mut wrapped) = (FxHashMap::default(), FxHashSet::default());
        self.reach(code, Detail::Every, |reached| {
            let call = reached.call;
            seen.extend(call.node().function());
            let Some(runner) = call.runner() else {
                let has_callback = call.node().arguments().any(|it| it.is(Kind::Function));
                let is_worth = match call.callee {
                    Value::Function(helper) => has_callback || self.may_declare(helper.function.node),
                    callee => callee.is_unknown(),
                };
                return if is_worth { Flow::Enter } else { Flow::Pass };
            };
            let group = reached.trail.iter().rev().find_map(|outer| groups.get(&outer.expr).copied());
            let arguments = self.arguments(call.expr);
            let before_body = |index: usize| arguments.get(index).copied().filter(|_| index + 1 < arguments.len());
            let [title, details] = [0, 1].map(|index| before_body(index).unwrap_or(Value::Undefined));
            let body = arguments.last().and_then(|body| body.closure());
            match runner.verb {
                Verb::Describe => {
                    let group = self.keep(Group {
                        call: call.expr,
                        modifiers: runner.modifiers,
                        title,
                        details,
                        parent: group,
                    });
                    groups.insert(call.expr, group);
                    outline.groups.push(group);
                    return Flow::Enter;
                }
                Verb::Hook(hook) => {
                    outline
                        .hooks_by_group
                        .entry(group.map(|it: &Group| it.call))
                        .or_default()
                        .push(outline.hooks.len());
                    outline.hooks.push(HookUse { call: call.expr, hook, body, group });
                }
                Verb::Test if self.declares_test(&call) => {
                    let (site, entry) = (self.site(reached), reached.site_in(self.file.root()).unwrap_or(call.node()));
                    let title = if title.is_nullish() { Value::UNKNOWN } else { title };
                    // A wrapper that picks `test` or `test.skip` by a setting declares one test, not two.
                    let wrapper = reached.path().find(|it| it.node() == site && site != call.node());
                    if wrapper.is_some_and(|it| !wrapped.insert((it.expr, title.text().map(|text| text.value)))) {
                        let earlier =
                            outline.tests.last_mut().filter(|it| it.site == site && runner.modifiers.is_empty());
                        earlier.into_iter().for_each(|test| test.runner = runner);
                        return Flow::Pass;
                    }
                    let is_in_setup_file =
                        outline.tests.last().map_or_else(|| is_setup_file(self.file.path()), |it| it.is_in_setup_file);
                    outline.tests.push(Test {
                        call: call.expr,
                        site,
                        entry,
                        runner,
                        title,
                        details,
                        body,
                        group,
                        is_template,
                        is_in_setup_file,
                    });
                }
                _ => {}
            }
            Flow::Pass
        });
    }

    /// Whether a helper uses `test`, calls what it is given, or calls a helper that does.
    fn may_declare(&self, function: Node<'a>) -> bool {
        let may_declare = |&node: &Node<'a>| match self.call(node).callee {
            Value::Runner(_) => true,
            Value::Function(helper) => self.may_declare(helper.function.node),
            callee => {
                callee.is_unknown()
                    && callee.reads().intersects(Reads::PARAMETERS | Reads::CONSTRUCTION)
                    && !callee.reads().contains(Reads::NOT_PLAYWRIGHT)
            }
        };
        !self
            .summary(Summary::Declares, function, || function.calls().find(may_declare).into_iter().collect())
            .is_empty()
    }

    fn site(&self, reached: &Reached<'_, 'a>) -> Node<'a> {
        let mut wrappers = reached.trail.iter().rev().filter(|outer| outer.function().is_some()).map(Call::node);
        let mut site = reached.call.node();
        while let Some(wrapper) = wrappers.next().filter(|_| self.takes_title_from_caller(site)) {
            site = wrapper;
        }
        site
    }

    /// Whether a parameter of the helper around `call` goes into its title or details.
    fn takes_title_from_caller(&self, call: Node<'a>) -> bool {
        let functions = call.ancestors().filter(|node| node.is(Kind::Function));
        let Some(helper) = functions.into_iter().find(|&function| self.role(function) == Role::Helper) else {
            return false;
        };
        let count = call.arguments().count();
        let given = call.arguments().take(if count > 1 { count - 1 } else { count }).flat_map(Node::subtree);
        given
            .filter(|node| node.is(Kind::Ident))
            .any(|name| self.value(name).reads().intersects(Reads::parameter_of(helper)))
    }
}
