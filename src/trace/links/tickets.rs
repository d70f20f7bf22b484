//! Looks tickets and criteria up by key, path and name.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Part;
use super::plans::owners;
use crate::source::shared_depth;
use crate::trace::documents::ids::{self, Id};
use crate::trace::documents::{Criterion, Ticket, stem};
use crate::trace::library::Library;
use crate::trace::values::words::{normal, split_names};

pub struct Index<'a> {
    pub tickets: &'a [Ticket],
    by_key: FxHashMap<&'a Id, Vec<usize>>,
    by_path: FxHashMap<&'a OsStr, usize>,
    by_name: OnceLock<FxHashMap<String, Vec<usize>>>,
    /// For each ticket, its criteria by their ids and by those that they are numbered under.
    criteria: Vec<OnceLock<FxHashMap<Id, Vec<usize>>>>,
    /// For each id that is written before a criterion, its ticket if only one has it.
    owners: OnceLock<FxHashMap<Id, Option<usize>>>,
    projects: FxHashSet<&'a str>,
    /// Keys that belong to scenarios and to Xray's tests.
    test_keys: OnceLock<FxHashSet<Id>>,
    library: &'a Library,
}

impl<'a> Index<'a> {
    pub fn new(library: &'a Library) -> Self {
        let tickets = &library.tickets[..];
        let mut index = Self {
            tickets,
            by_key: FxHashMap::default(),
            by_path: FxHashMap::default(),
            by_name: OnceLock::new(),
            criteria: vec![OnceLock::new(); tickets.len()],
            owners: OnceLock::new(),
            projects: FxHashSet::default(),
            test_keys: OnceLock::new(),
            library,
        };
        for (at, ticket) in tickets.iter().enumerate() {
            let stories = ticket.criteria.iter().filter_map(|it| it.story.as_ref());
            for key in ticket.key.iter().chain(&ticket.other_keys).chain(stories) {
                let holders = index.by_key.entry(key).or_default();
                holders.extend(Some(at).filter(|it| holders.last() != Some(it)));
                index.projects.insert(key.family());
            }
            if !ticket.is_plan {
                index.by_path.insert(ticket.document.path().as_os_str(), at);
            }
        }
        index
    }

    pub fn by_key(&self, key: &Id, from: &Path) -> Option<usize> {
        let holders = self.by_key.get(key)?;
        // An epic may list a story that has a file of its own.
        let own: Vec<usize> = holders
            .iter()
            .copied()
            .filter(|&at| holders.len() > 1 && self.tickets[at].key.as_ref() == Some(key))
            .collect();
        self.nearest(if own.is_empty() { holders } else { &own }, from)
    }

    pub fn has_keys(&self) -> bool {
        !self.by_key.is_empty()
    }

    pub fn by_path(&self, path: &Path) -> Option<usize> {
        self.by_path.get(path.as_os_str()).copied()
    }

    /// The ticket whose file has the same stem. Among several, the one in the folders most like the file's.
    pub fn by_stem(&self, path: &Path) -> Option<usize> {
        let (by_name, name) = (self.by_name.get_or_init(|| names(self.tickets)), plain_name(path));
        self.nearest(
            by_name.get(&name).or_else(|| by_name.get(&story_number(&name).filter(|_| is_story(path))?))?,
            path,
        )
    }

    /// The tickets whose keys are in a file's name, or else in that of a folder above it.
    pub fn by_path_key(&self, path: &Path) -> Vec<usize> {
        let of_name = |name: &Path| -> Vec<usize> {
            let keys = ids::keys_in_name(name.file_name().and_then(|it| it.to_str()).unwrap_or_default());
            keys.filter_map(|key| self.by_key(&key, path)).collect()
        };
        path.ancestors().take(4).map(of_name).find(|it| !it.is_empty()).unwrap_or_default()
    }

    /// The ticket with a criterion whose id, such as `AC-04-1` or `NAV-3`, is not of those that any ticket may count.
    pub fn by_criterion(&self, id: &Id) -> Option<usize> {
        let owners = self.owners.get_or_init(|| {
            let ids = |ticket: &'a Ticket| {
                ticket
                    .criteria
                    .iter()
                    .filter(|it| !ticket.is_plan && it.has_written_id())
                    .filter_map(|it| it.id.clone())
            };
            owners(self.library, ids)
        });
        owners.get(id).copied()?.filter(|_| !matches!(id.family(), "AC" | "BR") || id.parent().is_some())
    }

    /// The one ticket of a project that has only one.
    pub fn only(&self) -> Option<usize> {
        (self.by_path.len() == 1).then_some(0)
    }

    /// The criteria with this id or numbered under it, or else the one that it is a part of.
    pub fn criteria(&self, ticket: usize, id: &Id) -> impl Iterator<Item = Part> {
        let criteria = &self.tickets[ticket].criteria;
        let by_id = self.criteria[ticket].get_or_init(|| numbering(criteria));
        // `AC-003-01` is of story 3, and no part of the third item of a list.
        let may_have_parts = |it: &Criterion| it.has_written_id() || !id.is_padded();
        let is_whole = |id: &Id| {
            by_id.get(id).is_some_and(|it| {
                it.len() == 1 && criteria[it[0]].id.as_ref() == Some(id) && may_have_parts(&criteria[it[0]])
            })
        };
        // A plan may call the second business rule `Rule 2`.
        let as_rule = || id.number().filter(|_| id.family() == "RULE").map(|it| Id::new(&format!("BR-{it}")));
        let found = by_id.get(id).or_else(|| by_id.get(&id.parent().filter(is_whole).or_else(as_rule)?));
        found.into_iter().flatten().map(move |&at| (ticket, at))
    }

    /// Whether a key that is not labelled as a ticket's can be taken for one.
    pub fn looks_like_ticket(&self, key: &Id) -> bool {
        // Jira starts counting at 1, and pads no number.
        let is_of_project =
            if self.by_path.is_empty() { !key.is_padded() } else { self.projects.contains(key.family()) };
        is_of_project
            && key.number() != Some(0)
            && !self.test_keys.get_or_init(|| test_keys(self.library)).contains(key)
    }

    /// Jira pads no number, so beside tickets that are keyed otherwise, `RISK-001` is none.
    pub fn is_of_other_series(&self, key: &Id) -> bool {
        key.is_padded() && !self.by_path.is_empty() && !self.projects.contains(key.family())
    }

    fn nearest(&self, candidates: &[usize], from: &Path) -> Option<usize> {
        if let [only] = candidates {
            return Some(*only);
        }
        let closeness = |&at: &usize| {
            let path = self.tickets[at].document.path();
            let mirrored = path.iter().rev().zip(from.iter().rev()).skip(1).take_while(|(left, right)| left == right);
            (shared_depth(path, from), mirrored.count())
        };
        candidates.iter().copied().rev().max_by_key(closeness)
    }
}

fn numbering(criteria: &[Criterion]) -> FxHashMap<Id, Vec<usize>> {
    let mut by_id: FxHashMap<Id, Vec<usize>> = FxHashMap::with_capacity_and_hasher(criteria.len(), Default::default());
    for (at, id) in criteria.iter().enumerate().filter_map(|(at, it)| Some((at, it.id.clone()?))) {
        id.parent().into_iter().chain([id]).for_each(|id| by_id.entry(id).or_default().push(at));
    }
    by_id
}

fn is_story(path: &Path) -> bool {
    stem(path).to_ascii_lowercase().starts_with("story")
}

/// `4-8-renew-a-loan` is story 4.8.
fn story_number(name: &str) -> Option<String> {
    let numbers: Vec<&str> = name.split(' ').take_while(|it| it.starts_with(|it: char| it.is_ascii_digit())).collect();
    Some(numbers.join(" ")).filter(|it| numbers.len() > 1 && numbers[0].len() < 4 && it != name)
}

/// The tickets by the names of their files, with and without their keys, and by their numbers.
fn names(tickets: &[Ticket]) -> FxHashMap<String, Vec<usize>> {
    let mut by_name: FxHashMap<String, Vec<usize>> = FxHashMap::default();
    for (at, ticket) in tickets.iter().enumerate().filter(|it| !it.1.is_plan) {
        let name = plain_name(ticket.document.path());
        let without_key = ticket.key.as_ref().and_then(|key| name.strip_prefix(&(normal(&key.written) + " ")));
        without_key
            .map(str::to_owned)
            .into_iter()
            .chain(story_number(&name))
            .chain([name])
            .for_each(|it| by_name.entry(it).or_default().push(at));
    }
    by_name
}

fn test_keys(library: &Library) -> FxHashSet<Id> {
    let scenario_ids = library.plans.iter().flat_map(|it| &it.scenarios).flat_map(|it| {
        it.ids.iter().cloned().chain(ids::leading(&it.group).map(|it| it.0).filter(|id| id.is_padded()))
    });
    scenario_ids.chain(library.test_keys.iter().map(|it| Id::new(it))).collect()
}

/// A file's stem without the words that say what sort of file it is: `loans` for `loans-test-plan.md`.
pub fn plain_name(path: &Path) -> String {
    let name = normal(&split_names(stem(path)).replace('.', "-"));
    let is_sort = |word: &&str| {
        matches!(
            *word,
            "plan"
                | "test"
                | "tests"
                | "spec"
                | "story"
                | "ticket"
                | "brief"
                | "e2e"
                | "atdd"
                | "checklist"
                | "frd"
                | "prd"
        )
    };
    let plain = name.split(' ').filter(|it| !is_sort(it)).collect::<Vec<_>>().join(" ");
    // `loans/plan.md` and `loans/index.md` go by their folder.
    let is_generic = |name: &str| matches!(name, "" | "index" | "acceptance criteria" | "requirement" | "requirements");
    let mut folders = path.ancestors().skip(1).take(2).map(|it| normal(stem(it)));
    if is_generic(&plain) { folders.find(|it| it != "requirement").unwrap_or(plain) } else { plain }
}
