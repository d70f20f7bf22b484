//! Runs the rules that compare files, once every file has been marked.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Checked, Job, Scan, Scanned};
use crate::model::Model;
use crate::rules::{Check, Context, Mark, Rule, Verdicts};
use crate::source::{Source, has_word};

pub fn compare(job: Job, scan: &Scan, sources: &[PathBuf], checked: &mut [Checked]) -> anyhow::Result<()> {
    let own: Vec<Vec<Mark>> = checked.iter_mut().map(|file| std::mem::take(&mut file.verdicts.marks)).collect();
    if own.iter().all(Vec::is_empty) {
        return Ok(());
    }
    let others = marks_of_the_rest(job, scan, sources, &own)?;

    let mut twins: FxHashMap<(&str, &str), Vec<&Mark>> = FxHashMap::default();
    for mark in own.iter().flatten().chain(&others) {
        twins.entry((mark.rule.name, &mark.identity)).or_default().push(mark);
    }
    for group in twins.values_mut() {
        group.sort_by_key(|mark| (mark.place.source.path().as_os_str(), mark.place.span));
    }
    for (file, marks) in checked.iter_mut().zip(&own) {
        for mark in marks {
            let group = &twins[&(mark.rule.name, &*mark.identity)];
            if let (Check::Suite { judge, .. }, Some(severity), 2..) =
                (mark.rule.check, file.rules.severity(mark.rule), group.len())
            {
                judge(
                    mark,
                    group,
                    &mut Context::new(job.config, &file.rules, (mark.rule, severity), &mut file.verdicts),
                );
            }
        }
    }
    Ok(())
}

/// One declaration is one mark, however often a loop runs it.
pub fn deduplicate(marks: &mut Vec<Mark>) {
    marks.sort_by(|left, right| {
        (left.place.span, left.rule.name, &left.identity).cmp(&(right.place.span, right.rule.name, &right.identity))
    });
    marks.dedup_by(|left, right| {
        (left.place.span, left.rule, &left.identity) == (right.place.span, right.rule, &right.identity)
    });
}

/// With more marks than this, searching for each costs as much as parsing.
const MAX_SEARCHED: usize = 64;

/// A rule whose marks need twins looked for.
struct Wanted<'m> {
    rule: &'static Rule,
    /// The words of each mark, if all have some.
    clues: Option<Vec<Vec<&'m str>>>,
}

impl<'m> Wanted<'m> {
    fn by_rule(own: &'m [Vec<Mark>]) -> Vec<Self> {
        let mut marks: Vec<_> = own.iter().flatten().collect();
        marks.sort_by_key(|mark| mark.rule.name);
        let wanted = |marks: &[&'m Mark]| {
            let words = |mark: &&'m Mark| Some(mark.clues.words(&mark.place.source)).filter(|it| !it.is_empty());
            let clues = (marks.len() <= MAX_SEARCHED).then(|| marks.iter().map(words).collect()).flatten();
            Self { rule: marks[0].rule, clues }
        };
        marks.chunk_by(|left, right| left.rule == right.rule).map(wanted).collect()
    }

    fn may_be_in(&self, text: &str) -> bool {
        self.clues.as_ref().is_none_or(|all| all.iter().any(|words| words.iter().all(|word| has_word(text, word))))
    }
}

/// The suite is all that is under the configuration's folder, however few of its files are checked.
fn marks_of_the_rest(job: Job, scan: &Scan, sources: &[PathBuf], own: &[Vec<Mark>]) -> anyhow::Result<Vec<Mark>> {
    let root = &job.config.root;
    if job.paths.iter().any(|path| root.starts_with(path)) || !job.paths.iter().any(|path| path.starts_with(root)) {
        return Ok(Vec::new());
    }
    let mut rest = scan.sources(std::slice::from_ref(root))?;
    rest.retain(|path| sources.binary_search_by_key(&path.as_os_str(), |source| source.as_os_str()).is_err());
    let wanted = Wanted::by_rule(own);
    if wanted.iter().all(|it| it.clues.is_some()) {
        let has_clue = |source: Source| wanted.iter().any(|it| it.may_be_in(source.text()));
        rest = rest.into_par_iter().filter(|path| job.files.source(path).is_ok_and(has_clue)).collect();
    }
    let marks_of = |model: &Model| {
        let (rules, mut verdicts) = (job.config.rules_for(model.file.path()), Verdicts::default());
        let is_wanted = |rule| wanted.iter().any(|it| it.rule == rule && it.may_be_in(model.file.source.text()));
        for &active in rules.active.iter().filter(|active| is_wanted(active.0)) {
            if let Check::Suite { mark, .. } = active.0.check {
                mark(model, &mut Context::new(job.config, &rules, active, &mut verdicts));
            }
        }
        deduplicate(&mut verdicts.marks);
        verdicts.marks
    };
    let scanned = scan.analyse(&rest, marks_of).into_iter();
    Ok(scanned.flat_map(|file| if let Scanned::Analysed(_, marks) = file { marks } else { Vec::new() }).collect())
}
