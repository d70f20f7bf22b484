use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{Binding, Kind, Node};
use crate::model::blocks::{Repeats, declaring_arm};
use crate::model::{Group, Model};
use crate::resolve::{Role, Text, jump_target};
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-identical-title",
    summary: "Give each test and group a title of its own.",
    default: Level::Warning,
    check: Check::File(check),
    replaces: &["no-identical-title"],
    biome: &["noIdenticalTestTitle"],
};

/// What Playwright puts before a title. Groups with the same titles, from the file's top down, share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Prefix<'a> {
    File,
    /// A helper that only other files call.
    Helper(Node<'a>),
    /// By its place in the outline.
    Group(usize),
}

type Prefixes<'a> = FxHashMap<*const Group<'a>, Prefix<'a>>;

fn check(model: &Model, cx: &mut Context) {
    let prefixes = check_groups(model, cx);
    let (mut repeats, mut runs) = (Repeats::default(), FxHashSet::default());
    for test in &model.outline().tests {
        let Some(title) = test.title.as_str() else { continue };
        let site = test.own_site();
        let prefix = match test.group {
            Some(group) => prefixes[&std::ptr::from_ref(group)],
            None if test.is_template => outermost_helper(model, site),
            None => Prefix::File,
        };
        // A wrapper that chooses between `test` and `test.skip` reaches two calls, but makes only one.
        let is_run_again = !runs.insert((prefix, title, site, test.call.node));
        let earlier = repeats.earlier((prefix, title), site);
        let Some(earlier) = earlier.filter(|_| !is_called_in_branch(model, site)) else { continue };
        let title = excerpt(title);
        if earlier != site {
            let message = format!(
                "Another test here is also titled `{title}`, and Playwright refuses to run a file with two. Say in each title what differs."
            );
            cx.report(title_of(site), message).relate(title_of(earlier), "the other test");
        } else if is_run_again && is_always_reached(site) {
            let message = format!(
                "This declares `{title}` more than once, and Playwright refuses to run such a file. Put what varies into the title."
            );
            cx.report(title_of(site), message);
        }
    }
}

/// Also gives each group's prefix. A group that is reported gets one of its own, so that its tests are not.
fn check_groups<'a>(model: &Model<'a>, cx: &mut Context) -> Prefixes<'a> {
    let (mut prefixes, mut repeats, mut first_runs) = (Prefixes::default(), Repeats::default(), FxHashMap::default());
    for (index, &group) in model.outline().groups.iter().enumerate() {
        let (site, own) = (written_at(model, group), Prefix::Group(index));
        let outer = group.parent.map_or_else(|| outermost_helper(model, site), |it| prefixes[&std::ptr::from_ref(it)]);
        let is_sure = || is_always_reached(site) && !is_called_in_branch(model, site);
        let prefix = match group.title.as_str().map(|title| (title, repeats.earlier((outer, title), site))) {
            Some((title, Some(earlier))) if earlier != site && model.owns(site) => {
                let message = format!(
                    "Another group here is also titled `{}`, so reports show the two as one. Merge them or rename one.",
                    excerpt(title)
                );
                cx.report(title_of(site), message).relate(title_of(earlier), "the other group");
                own
            }
            // One group that is declared again and again is a fault only if its tests' titles repeat too.
            Some((title, earlier)) => {
                let first = *first_runs.entry((outer, title, site)).or_insert(own);
                if earlier.is_some() && is_sure() { first } else { own }
            }
            None if group.title.is_nullish() && is_sure() => outer,
            None => own,
        };
        prefixes.insert(group, prefix);
    }
    prefixes
}

fn outermost_helper<'a>(model: &Model<'a>, site: Node<'a>) -> Prefix<'a> {
    let helpers = model.placements(site).filter(|around| around.role == Some(Role::Helper));
    let is_exported_only =
        |helper: &Node<'a>| name_of(*helper).is_none_or(|name| name.reads().all(|read| read.called().is_none()));
    helpers.last().map(|helper| helper.scope).filter(is_exported_only).map_or(Prefix::File, Prefix::Helper)
}

fn name_of(helper: Node<'_>) -> Option<Binding<'_>> {
    helper.parent_of_kind(Kind::Declarator)?.first().binding()
}

/// The call that gives a group its title: a wrapper's in this file, or Playwright's own.
fn written_at<'a>(model: &Model<'a>, group: &Group<'a>) -> Node<'a> {
    let mut calls = group
        .title
        .text()
        .into_iter()
        .flat_map(Text::origins)
        .filter_map(|piece| piece.ancestors().find(|it| it.is(Kind::Call)));
    let leads_here =
        |&call: &Node<'a>| model.block_at(call).is_some_and(|it| it.is_wrapped() && it.call.node == group.call.node);
    calls.find(leads_here).unwrap_or(group.call.node)
}

fn title_of(site: Node<'_>) -> Node<'_> {
    site.argument(0).unwrap_or(site)
}

/// Whether a branch decides if a helper around the declaration is called.
fn is_called_in_branch<'a>(model: &Model<'a>, site: Node<'a>) -> bool {
    let helpers = model.placements(site).filter(|around| around.role == Some(Role::Helper));
    let mut names = helpers.filter_map(|helper| name_of(helper.scope));
    names.any(|name| name.reads().any(|read| declaring_arm(read).is_some()))
}

/// Whether no branch, and no earlier `continue`, `break` or `return`, can keep a turn of a loop from the declaration.
fn is_always_reached(site: Node) -> bool {
    let mut loops = site.ancestors().filter(|around| around.kind().is_loop() || around.is(Kind::Function));
    declaring_arm(site).is_none()
        && !loops.any(|around| {
            let mut earlier = around.jumps().take_while(|jump| jump.id() < site.id());
            earlier.any(|jump| jump_target(jump) == Some(around))
        })
}
