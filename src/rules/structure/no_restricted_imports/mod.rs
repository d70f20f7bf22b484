mod restrictions;

use self::restrictions::Restrictions;
use crate::facts::{Flags, Kind, Node};
use crate::model::{Call, Model};
use crate::playwright::PackageKind;
use crate::resolve::{Value, Verb};
use crate::rules::{Check, Context, Options, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-restricted-imports",
    summary: "Take test from the project's fixtures file.",
    check: Check::File(check),
    options: Options::of::<Restrictions>(),
    biome: &["noRestrictedImports"],
};

fn check(model: &Model, cx: &mut Context) {
    let restrictions = cx.options::<Restrictions>();
    for specifier in model.file.specifiers() {
        let (Some(import), module) = (specifier.parent(), specifier.name()) else { continue };
        let is_playwright = PackageKind::of(module).is_some_and(PackageKind::is_playwright);
        for limit in restrictions.on(module) {
            if is_playwright && is_fixtures_file(model) {
                break;
            }
            let advice =
                limit.message.as_deref().unwrap_or("Take it from the module that the project provides for it.");
            let mut taken = taken(import);
            let is_for_effect = taken.is_empty() && !import.has(Flags::TYPE);
            taken.retain(|(_, at)| !limit.allow_type_imports || !at.has(Flags::TYPE));
            if !limit.is_by_name() {
                if is_for_effect || !taken.is_empty() {
                    cx.report(
                        specifier,
                        format!("This project does not import from `{}` here. {advice}", excerpt(module)),
                    );
                }
                continue;
            }
            for (name, at) in taken {
                // The default export of Playwright's package is `test`.
                let forbids = |name| limit.forbids(name) || is_playwright && name == "default" && limit.forbids("test");
                if name.is_none_or(forbids) {
                    let what = name.map_or("everything".into(), |name| format!("`{}`", excerpt(name)));
                    cx.report(
                        at,
                        format!("This project does not import {what} from `{}` here. {advice}", excerpt(module)),
                    );
                }
            }
        }
    }
}

/// The file that builds the project's `test` or `expect` has to start from Playwright's.
fn is_fixtures_file(model: &Model) -> bool {
    let builds = |call: &Call| match call.callee {
        Value::Runner(runner) => runner.verb == Verb::Extend,
        Value::Expect(_) => call.node().first().name() == "extend",
        _ => matches!(call.external(), Some((_, "mergeTests" | "mergeExpects" | "createBdd"))),
    };
    model.tests().next().is_none() && model.calls().iter().any(builds)
}

/// The names that an `Import` or a `Require` takes, each where it does. `None` stands for all of the module.
fn taken(import: Node<'_>) -> Vec<(Option<&str>, Node<'_>)> {
    if import.is(Kind::Require) {
        return taken_from(import.parent_of_kind(Kind::Await).unwrap_or(import), true);
    }
    if import.file().star_exports().any(|specifier| specifier == import.first()) {
        return vec![(None, import)];
    }
    let names = import.children().skip(1).flat_map(|imported| match imported.child(1).and_then(Node::binding) {
        _ if !imported.has(Flags::NAMESPACE) => vec![(Some(imported.child(0).map_or("default", Node::name)), imported)],
        Some(module) if !imported.has(Flags::TYPE) && module.reads().len() > 0 => {
            module.reads().flat_map(|read| taken_from(read, false)).collect()
        }
        _ => vec![(None, imported)],
    });
    names.collect()
}

/// What the code around an expression that is a whole module takes from it.
fn taken_from(module: Node<'_>, follows_variable: bool) -> Vec<(Option<&str>, Node<'_>)> {
    let named = |node| (Some(Node::name(node)).filter(|name| !name.is_empty()), node);
    match module.parent().map(|parent| (parent, parent.kind())) {
        Some((_, Kind::Statement)) => Vec::new(),
        Some((member, Kind::Member | Kind::Index)) => vec![named(member)],
        Some((declarator, Kind::Declarator)) if declarator.first().is(Kind::ObjectPattern) => {
            declarator.first().children().map(named).collect()
        }
        Some((declarator, Kind::Declarator)) if follows_variable => {
            let reads = declarator.first().binding().into_iter().flat_map(|variable| variable.reads());
            reads.flat_map(|read| taken_from(read, false)).collect()
        }
        _ => vec![(None, module)],
    }
}
