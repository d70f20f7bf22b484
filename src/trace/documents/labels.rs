//! What headings, field names and column names mean.

use super::blocks::{Block, Shape};
use super::ids;
use crate::trace::prose::{Prose, Voice};
use crate::trace::values::words::{has_any, normal};

/// A longer heading is a title, whatever words it has.
const MAX_HEADING: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Criteria,
    /// Business rules and field definitions.
    Rules,
    /// What the ticket does not ask for.
    Excluded,
    /// How the application behaves today.
    Today,
    /// Notes, data and other background.
    Aside,
    Description,
    Scenarios,
    Steps,
    Expected,
    Covers,
    File,
    Source,
    Id,
}

/// The meaning of a name that is all there is before a colon, or in a heading.
#[rustfmt::skip]
pub fn exact(name: &str) -> Option<Label> {
    Some(match name.strip_suffix(" s").unwrap_or(name) {
        "acceptance criteria" | "acceptance criterion" | "criteria" | "ac" | "acs" | "requirements" | "acceptance"
        | "functional requirements" | "conditions of satisfaction" | "acceptance tests" | "done when"
        | "akzeptanzkriterien" | "critères d acceptation" | "criterios de aceptación" | "critérios de aceitação"
        | "受 け 入 れ 条 件" | "受 入 条 件" | "受 け 入 れ 基 準" | "機 能 要 件" | "验 收 标 准" => Label::Criteria,
        "business rules" | "business rule" | "rules" | "validation" | "validations" | "validation rules" | "fields"
        | "field rules" | "error messages" | "messages" | "constraints" | "バ リ デ ー シ ョ ン" => Label::Rules,
        "out of scope" | "not in scope" | "non goals" | "non goal" | "exclusions" | "excluded" | "future" | "later"
        | "future work" | "won t do" | "not included" | "deferred" | "nice to have" | "not covered" | "対 象 外"
        | "ス コ ー プ 外" => Label::Excluded,
        "actual" | "actual result" | "actual results" | "actual behaviour" | "actual behavior" | "current behaviour"
        | "current behavior" | "current state" | "current" | "currently" | "today" | "as is" | "observed"
        | "observed behaviour" | "observed behavior" => Label::Today,
        "note" | "notes" | "technical notes" | "background" | "context" | "example" | "examples" | "test data"
        | "data" | "evidence" | "comments" | "comment" | "open questions" | "questions" | "assumptions" | "links"
        | "definition of done" | "dependencies" | "references" | "attachments" | "design" | "history" | "risks"
        | "priority" | "seed" | "tags" | "type" | "layer" | "browser" | "device" | "environment"
        | "failure conditions" | "failure criteria" | "postconditions" | "cleanup" | "locators" | "selectors"
        | "test credentials" | "credentials" | "changelog" | "rationale" | "備 考" => Label::Aside,
        "description" | "summary" | "user story" | "story description" | "overview" | "details" | "scope"
        | "in scope" | "objective" | "goal" | "purpose" => Label::Description,
        "scenarios" | "test scenarios" | "test cases" | "tests" | "cases" => Label::Scenarios,
        "steps" | "step" | "test steps" | "actions" | "action" | "preconditions" | "precondition" | "pre conditions"
        | "prerequisites" | "setup" | "starting state" | "steps to reproduce" | "request" | "input" | "procedure"
        | "pasos" | "passos" | "étapes" | "schritte" | "precondiciones" | "pré condições" | "préconditions"
        | "vorbedingungen" | "手 順" | "前 提 条 件" | "操 作" | "步 骤" => Label::Steps,
        "expect" | "expects" | "expected" | "expectations" | "assertions" | "assert" | "verify" | "verification"
        | "verifications" | "success criteria" | "pass criteria" | "result" | "results" | "outcome" | "checks"
        | "resultado esperado" | "resultados esperados" | "résultat attendu" | "résultats attendus"
        | "erwartetes ergebnis" | "response"
        | "期 待 結 果" | "期 待 値" | "確 認 内 容" | "確 認 事 項" | "预 期 结 果" => Label::Expected,
        "covers" | "covered" | "cover" | "ac mapping" | "ac ref" | "ac reference" | "ac covered" | "acs covered"
        | "criterion" | "criteria covered" | "requirement" | "traces to" | "traceability" | "maps to" | "verifies"
        | "validates" | "related ac" | "linked ac" | "satisfies" | "cubre" | "cobre" | "couvre" | "ac couverts"
        | "critères couverts" => Label::Covers,
        "file" | "spec" | "spec file" | "test file" => Label::File,
        "source" | "sources" | "ticket" | "tickets" | "story" | "jira" | "jira ticket" | "jira issue" | "issue"
        | "brief" | "source ticket" | "source story" | "based on" | "reference" => Label::Source,
        "id" | "key" | "test id" | "test key" | "xray" | "xray key" | "xray test" | "case id" | "test case id"
        | "scenario id" | "issue key" | "story id" | "ticket id" | "jira key" | "tc" | "tc id" => Label::Id,
        _ if name.starts_with("expected ") && name.split(' ').count() <= 4 => Label::Expected,
        _ => return None,
    })
}

/// The meaning of a heading, which may say more than a label does: `3. Acceptance criteria (draft)`.
pub fn of_heading(text: &str) -> Option<Label> {
    let text = ids::outline_number(text).1;
    if ids::starts(text) || text.is_ascii() && text.len() > MAX_HEADING {
        return None;
    }
    let name = normal(text);
    // `Deferred (no cases yet)`
    if let Some((lead, _)) = text.split_once(" (")
        && exact(&normal(lead)) == Some(Label::Excluded)
    {
        return Some(Label::Excluded);
    }
    let loose = [
        ("out of scope|not in scope|non goals|future enhancements|future considerations", Label::Excluded),
        ("current behaviour|current behavior|actual behaviour|actual behavior", Label::Today),
        ("acceptance criteria|functional requirements", Label::Criteria),
        ("business rules|validation rules|field definitions|field validation", Label::Rules),
        ("notes|test data|credentials|prerequisites|open questions|assumptions", Label::Aside),
        // What the developer adds to a story while building it.
        ("subtasks|agent record|change log|debug log|code review|developer review|review findings", Label::Excluded),
    ];
    let is_titled = || name.bytes().filter(|&it| it == b' ').count() >= 6;
    exact(&name)
        .or_else(|| if is_titled() { None } else { loose.iter().find(|it| has_any(&name, it.0)).map(|it| it.1) })
}

/// The label that a block is or starts with, and where its content starts.
pub fn of(shape: &Shape, prose: &Prose) -> Option<(Label, usize)> {
    let text = prose.text.as_str();
    let colon = match text.get(..text.len().min(40)).filter(|it| it.is_ascii()) {
        Some(start) => memchr::memchr(b':', start.as_bytes()).map(|at| at + 1),
        None => text.char_indices().take(40).find(|it| matches!(it.1, ':' | '：')).map(|(at, it)| at + it.len_utf8()),
    };
    let bold = prose.bold.first().filter(|it| it.start == 0).map(|it| it.end);
    let named = |end: usize| {
        let name = &text[..text[..end].bytes().position(|it| it == b'(').unwrap_or(end)];
        // Every other line of a planner's plan starts so.
        if name == "expect:" {
            return Some((Label::Expected, end));
        }
        let is_numbered = name.bytes().any(|it| it.is_ascii_digit()) && !name.contains(['x', 'X']);
        // No label has a number, but one like `Expected 201`.
        if is_numbered { None } else { Some((exact(&normal(name))?, end)) }
    };
    colon.and_then(named).or_else(|| match shape {
        Shape::Heading(_) => Some((of_heading(text)?, text.len())),
        Shape::Line if prose.is_all_bold() || colon == Some(text.len()) => Some((of_heading(text)?, text.len())),
        Shape::Line | Shape::Item if text.len() < 40 && bold.is_none() => named(text.len()),
        Shape::Line | Shape::Item => bold.and_then(named),
        _ => None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    Given,
    When,
    Then,
    And,
}

/// The Gherkin keyword that starts a line.
pub fn keyword(text: &str) -> Option<Keyword> {
    // The last of these starts a no-break space.
    let length = text.bytes().take(6).take_while(|it| !b" :,\t\xC2".contains(it)).count();
    Some(match text.get(..length)? {
        "Given" if text[length..].starts_with(" Name") => return None,
        "GIVEN" | "Given" => Keyword::Given,
        "WHEN" | "When" => Keyword::When,
        "THEN" | "Then" => Keyword::Then,
        "AND" | "And" | "BUT" | "But" => Keyword::And,
        _ => return None,
    })
}

/// `@smoke @AC-1`
pub fn is_tag_line(text: &str) -> bool {
    text.starts_with('@') && text.split_whitespace().all(|it| it.starts_with('@'))
}

/// Whether a GIVEN or a WHEN has its THEN on the same line, so that an AND below it is a result.
pub fn runs_on_to_then(text: &str) -> bool {
    [" Then ", " THEN ", ", then "].iter().any(|it| text.contains(it))
}

/// The voice of a line that starts with a keyword. `before` is that of the line above, and `next` the line below.
pub fn voice(text: &str, before: Voice, next: Option<&Block>) -> Option<Voice> {
    Some(match keyword(text)? {
        Keyword::Then => Voice::Result,
        Keyword::And => before,
        Keyword::Given if !text.contains(", ") || runs_on_to_then(text) => Voice::Step,
        // `When the list is empty, it says "No loans"` is a whole requirement.
        Keyword::Given | Keyword::When => match next.and_then(|it| keyword(&it.prose.text)) {
            Some(Keyword::Then | Keyword::And) => Voice::Step,
            Some(Keyword::When) if keyword(text) == Some(Keyword::Given) => Voice::Step,
            _ => Voice::Requirement,
        },
    })
}
