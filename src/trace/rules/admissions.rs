//! Comments and titles that say that a test follows the application instead of the requirement.

use rayon::prelude::*;

use super::Findings;
use crate::finding::Place;
use crate::rules::{Check, Level, Rule, rule};
use crate::source::Span;
use crate::trace::Evidence;
use crate::trace::suite::{Spec, State, Test};
use crate::trace::values::words::{each_phrase, find_phrase, has_any, normal};

pub static ADMITTED_DEVIATION: Rule = rule! {
    name: "admitted-deviation",
    summary: "Test the requirement, and mark the test `test.fail` while the application differs.",
    default: Level::Warning,
    check: Check::Trace,
};

const REQUIREMENT: &str =
    "ticket|requirement|requirements|spec|specification|story|acceptance criteria|criterion|ac|brief|jira|plan";
const SAYS: &str = "says|said|states|asks|wants|expects|expected|requires|specifies|demands|calls for|mentions";
const APPLICATION: &str =
    "app|application|page|site|ui|api|server|backend|implementation|product|endpoint|it|live|actual|actually|reality";
const CONTRAST: &str = "but|however|whereas|although|though|instead|yet";
const DEPARTS: &str = "differs from|different from|deviates from|deviation from|deviating from|contrary to|\
    departs from|diverges from|despite|instead of|rather than|not what|not the|unlike|contradicts|violates|\
    does not match|doesn t match|does not follow|doesn t follow|does not meet|not per|not as per|not as in";
const FOLLOWS: &str = "match|matches|matching|reflect|reflects|reflecting|follow|follows|following|assert|asserts|\
    asserting|document|documents|documenting|accept|accepts|accepting|based on|per|use|uses|using|testing|tests|pin|\
    pins|verify|verifies|verifying|expect|expecting|align with|aligned with";
const AS_BUILT: &str = "actual behaviour|actual behavior|current behaviour|current behavior|observed behaviour|\
    observed behavior|actual app|actual application|actual implementation|current implementation|buggy behaviour|\
    buggy behavior|live behaviour|live behavior|real behaviour|real behavior";
const AS_SHOWN: &str = "what the app|what the application|what the page|what the api|what the ui|what the site|\
    live page|live site|live app|actual message|actual text|actual wording|actual response|actual ui|actual status";
const DENIAL: &str = "not the actual|not the current|not actual|not current|never the actual|do not follow|\
    don t follow|not what the app|not what the page|rather than the actual|instead of the actual|\
    rather than the current|instead of the current|will fail|expected to fail|fails until";
const IN_JAPANESE: &str = "仕 様 と 異 な|仕 様 と は 異 な|実 装 に 合 わ せ|実 際 の 挙 動 に";
const CHANGED: &str = "updated|changed|adjusted|relaxed|loosened|healed|adapted|modified";

pub(super) fn check(evidence: &Evidence, findings: &mut Findings) {
    let suite = &evidence.project.suite;
    if !evidence.job.config.may_run(&ADMITTED_DEVIATION) {
        return;
    }
    let of_file = |tests: &[Test]| {
        let running = tests.iter().filter(|it| it.state == State::Runs);
        let titles =
            running.flat_map(|test| test.groups.iter().map(|it| (&it.0, &it.1)).chain([(&test.title, &test.place)]));
        let titles = titles.filter(|it| admission(it.0).is_some()).map(|it| (it.1.clone(), "title"));
        let comments = suite.spec_of(&tests[0].place).map(|spec| comments(spec, tests)).unwrap_or_default();
        titles.chain(comments.into_iter().map(|it| (it, "comment"))).collect::<Vec<_>>()
    };
    let found: Vec<_> = suite.tests.par_chunk_by(Test::is_beside).flat_map_iter(of_file).collect();
    found.iter().for_each(|(place, what)| report(findings, place, what));
}

fn comments(spec: &Spec, tests: &[Test]) -> Vec<Place> {
    let (source, mut found) = (&spec.source, Vec::new());
    let is_one = |above: &Span, below: &Span| {
        let between = source.slice(Span::new(above.end, below.start));
        between.trim().is_empty() && between.matches('\n').count() == 1
    };
    for run in spec.comments.chunk_by(is_one) {
        let whole = run[0].to(run[run.len() - 1]);
        let text = source.slice(whole);
        let Some(sentence) = admission(text).filter(|_| !text.contains("pwlint-disable")) else { continue };
        let is_around =
            |test: &&Test| test.extent.contains(whole) || spec.comments_around(test.extent).0.contains(&run[0]);
        let concerned: Vec<&Test> = tests.iter().filter(is_around).collect();
        if concerned.iter().any(|it| it.state == State::Runs)
            || concerned.is_empty()
                && tests.iter().all(|it| it.state != State::Fails)
                && tests.iter().any(|it| it.state == State::Runs)
        {
            let start = whole.start + (sentence.as_ptr().addr() - text.as_ptr().addr()) as u32;
            let end = source.line_span(source.line(start)).end.min(whole.end);
            found.push(Place::new(source, Span::new(start, end)));
        }
    }
    found
}

fn report(findings: &mut Findings, place: &Place, what: &str) {
    let remedy = "Assert the requirement, mark the test `test.fail`, and report the difference as a possible bug";
    let message = format!(
        "This {what} says that the test follows the application, so it passes whether or not the requirement is met. {remedy}."
    );
    findings.add(&ADMITTED_DEVIATION, place, message);
}

/// The sentence in which an admission starts.
fn admission(text: &str) -> Option<&str> {
    // Most comments have none of these, and need no closer look.
    let has_hint = |text: &str| {
        let fold = |it: u8| if (it | 0x20).is_ascii_lowercase() { it | 0x20 } else { 0 };
        let lower: Vec<u8> = text.bytes().map(fold).collect();
        let hints = lower.split(|&it| it == 0).fold(0, |all, word| all | hint(word));
        hints == OF_REQUIREMENT | OF_CONTRAST || !text.is_ascii() && text.contains(['仕', '実'])
    };
    if !has_hint(text) {
        return None;
    }
    let sentences: Vec<&str> = text
        .split_inclusive(". ")
        .flat_map(|it| it.split_inclusive(".\n"))
        .map(|it| it.trim_start_matches(['/', '*', ' ', '\t', '\r', '\n']))
        .collect();
    let next = |at: usize| sentences.get(at + 1).copied().unwrap_or_default();
    let found = (0..sentences.len()).find(|&at| has_hint(sentences[at]) && admits(&normal(sentences[at]), next(at)));
    found.map(|at| sentences[at])
}

fn admits(sentence: &str, next: &str) -> bool {
    let is_key = |word: &str| word.strip_prefix("ac").is_some_and(|it| it.parse::<u32>().is_ok());
    let sentence = &sentence.split(' ').map(|it| if is_key(it) { "ac" } else { it }).collect::<Vec<_>>().join(" ");
    (contrasts(sentence, next) || follows_application(sentence)) && !has_any(sentence, DENIAL)
}

/// "The ticket says 14 days, but the app gives 21."
fn contrasts(sentence: &str, next: &str) -> bool {
    let is_answered = |rest: &str| {
        after(rest, CONTRAST).is_some_and(|rest| has_any(rest, APPLICATION))
            || has_any(rest, "actual|the app|the application|in practice|in reality|in fact")
            || has_any(sentence, "actually|currently")
            || near(&normal(next), "the|but|however|actual", "app|application|page|api|actual|actually|live", 2)
                .is_some()
    };
    if !has_any(sentence, REQUIREMENT) {
        return false;
    }
    near(sentence, REQUIREMENT, SAYS, 3).is_some_and(is_answered)
        || near(sentence, DEPARTS, REQUIREMENT, 3).is_some() && has_any(sentence, APPLICATION)
        || after(sentence, "different|differently")
            .is_some_and(|rest| near(rest, "than|from", REQUIREMENT, 2).is_some())
            && has_any(sentence, APPLICATION)
        || has_any(sentence, "should")
            && near(sentence, "according to|per", REQUIREMENT, 2)
                .is_some_and(|rest| has_any(rest, "currently|actually"))
}

/// "Asserts the actual behaviour", "updated to match the live page".
fn follows_application(sentence: &str) -> bool {
    let is_remark = || {
        ["actual behaviour", "actual behavior"]
            .iter()
            .any(|it| sentence.trim_start_matches("note ").starts_with(it) || sentence.ends_with(it))
    };
    let is_set_against =
        || has_any(sentence, "not the|instead|rather than|bug|should") && has_any(sentence, REQUIREMENT);
    let was_adapted = |rest: &str| {
        near(rest, "match|reflect|to", AS_SHOWN, 3).is_some()
            || near(rest, "match|reflect", "app|application|ui|implementation|site", 3).is_some()
    };
    let agrees = || {
        let rest = after(sentence, AS_BUILT).filter(|it| !has_any(it, "not|doesn|but"));
        rest.and_then(|it| near(it, "matches|meets|follows|equals|against|conforms|is as", REQUIREMENT, 3)).is_some()
    };
    has_any(sentence, AS_BUILT)
        && !agrees()
        && (near(sentence, FOLLOWS, AS_BUILT, 3).is_some() || is_remark() || is_set_against())
        || after(sentence, CHANGED).is_some_and(was_adapted)
        || has_any(sentence, AS_SHOWN)
            && near(sentence, FOLLOWS, AS_SHOWN, 2).is_some_and(|rest| has_any(rest, REQUIREMENT))
        || has_any(sentence, IN_JAPANESE)
}

/// What follows the first of some phrases.
fn after<'a>(text: &'a str, phrases: &str) -> Option<&'a str> {
    each_phrase(phrases).filter_map(|it| find_phrase(text, it)).min().map(|end| text[end..].trim_start())
}

/// What follows one of `second`, where that starts within so many words after one of `first`.
fn near<'a>(text: &'a str, first: &str, second: &str, words: usize) -> Option<&'a str> {
    let rests = each_phrase(first).filter_map(|it| find_phrase(text, it)).map(|end| text[end..].trim_start());
    rests.into_iter().find_map(|rest| {
        let is_close = |phrase: &str| {
            find_phrase(rest, phrase).filter(|end| rest[..end - phrase.len()].matches(' ').count() < words)
        };
        each_phrase(second).find_map(is_close).map(|end| rest[end..].trim_start())
    })
}

const OF_REQUIREMENT: u8 = 1;
const OF_CONTRAST: u8 = 2;

/// Every admission has a word of each sort, or one that is of both.
#[rustfmt::skip]
fn hint(word: &[u8]) -> u8 {
    match word {
        b"actual" | b"behaviour" | b"behavior" | b"live" | b"implementation" | b"updated" | b"changed" | b"adjusted"
        | b"relaxed" | b"loosened" | b"healed" | b"adapted" | b"modified" => OF_REQUIREMENT | OF_CONTRAST,
        b"ticket" | b"requirement" | b"requirements" | b"spec" | b"specification" | b"story" | b"ac" | b"criterion"
        | b"criteria" | b"plan" | b"brief" | b"jira" => OF_REQUIREMENT,
        b"says" | b"said" | b"states" | b"asks" | b"wants" | b"expects" | b"expected" | b"requires" | b"specifies"
        | b"demands" | b"calls" | b"mentions" | b"differs" | b"different" | b"differently" | b"deviates" | b"deviation"
        | b"deviating" | b"contrary" | b"departs" | b"diverges" | b"despite" | b"instead" | b"rather" | b"not" | b"doesn"
        | b"unlike" | b"contradicts" | b"violates" | b"currently" | b"actually" | b"what" => OF_CONTRAST,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_phrase_is_lost_for_want_of_a_hint() {
        let both = OF_REQUIREMENT | OF_CONTRAST;
        let lists = [
            (REQUIREMENT, OF_REQUIREMENT),
            (SAYS, OF_CONTRAST),
            (DEPARTS, OF_CONTRAST),
            (AS_SHOWN, OF_CONTRAST),
            (AS_BUILT, both),
            (CHANGED, both),
        ];
        for (phrase, needed) in
            lists.into_iter().flat_map(|(list, needed)| each_phrase(list).map(move |it| (it, needed)))
        {
            let hints = phrase.split(' ').fold(0, |all, word| all | hint(word.as_bytes()));
            assert_eq!(hints & needed, needed, "{phrase}");
        }
    }
}
