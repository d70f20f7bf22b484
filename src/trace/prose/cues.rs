//! The words that say what an author means by the values around them.

use crate::trace::values::{Element, Stance};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Opens a clause that states the circumstances.
    Condition,
    /// Something that the user does.
    Action,
    /// Either something that the user does or where the application goes: "opens".
    Movement,
    /// The application goes somewhere.
    Arrival,
    /// The application shows or answers something.
    Display,
    /// "should", "then": what follows is required.
    Demand,
    Example,
    /// What follows describes the application as it is.
    Today,
    Negation,
    /// Small words through which a negation reaches its value.
    Filler,
    Other,
}

#[rustfmt::skip]
pub fn cue(word: &str) -> Cue {
    match word {
        "given" | "when" | "whenever" | "if" | "after" | "once" | "while" | "unless" | "upon" | "before" | "until"
        | "wenn" | "quand" | "cuando" => Cue::Condition,
        "click" | "clicks" | "clicking" | "press" | "presses" | "pressing" | "tap" | "taps" | "tapping" | "enter"
        | "enters" | "entering" | "type" | "types" | "typing" | "fill" | "fills" | "filling" | "select" | "selects"
        | "selecting" | "choose" | "chooses" | "choosing" | "submit" | "submits" | "submitting" | "search"
        | "searches" | "searching" | "upload" | "uploads" | "uploading" | "send" | "sending" | "posting" | "calling"
        | "visit" | "visits" | "visiting" | "opening" | "navigating" | "add" | "adding" | "using" | "via" | "pick"
        | "picks" | "hover" | "hovers" | "hovering" | "filtering" | "sorting" | "ticks" | "ticking" | "paste"
        | "applying" | "removing" | "deleting" | "requesting" | "borrowing" => Cue::Action,
        "open" | "opens" | "navigate" | "navigates" | "go" | "goes" | "loads" => Cue::Movement,
        "redirect" | "redirects" | "redirected" | "redirection" | "taken" | "takes" | "land" | "lands" | "navigated"
        | "directed" | "routed" | "sent" | "sends" | "forwarded" | "url" | "stay" | "stays" | "remain" | "remains"
        | "arrives" | "ends" | "leads" | "returned" | "brought" | "location" | "address" | "back" | "moves" => {
            Cue::Arrival
        }
        "see" | "sees" | "show" | "shows" | "shown" | "showing" | "display" | "displays" | "displayed" | "displaying"
        | "appear" | "appears" | "read" | "reads" | "reading" | "say" | "says" | "saying" | "stating" | "return"
        | "returns" | "respond" | "responds" | "answers" | "replies" | "contain" | "contains" | "containing"
        | "matching" | "labelled" | "labeled" | "include" | "includes" | "lists" | "gets" | "receive" | "receives" | "gives" | "yields" | "becomes"
        | "equals" | "told" | "renders" | "reports" | "produces" | "rejected" | "refused" | "fails" | "changes"
        | "updates" | "defaults" | "triggers" | "raises" | "offers" | "finds" | "leaves" => Cue::Display,
        "then" | "should" | "must" | "shall" | "expect" | "expected" | "verify" | "assert" | "ensure" | "→" | "⇒"
        | "dann" | "alors" | "entonces" => Cue::Demand,
        "e.g" | "eg" | "example" | "examples" | "like" | "such" | "instance" | "similar" | "perhaps" | "maybe"
        | "might" | "optionally" | "ideally" | "z.b" | "例" | "例えば" | "例如" => Cue::Example,
        "today" | "currently" | "presently" | "previously" | "formerly" | "wrongly" | "incorrectly" | "mistakenly"
        | "actual" | "actually" | "observed" | "現在" | "現状" => Cue::Today,
        "not" | "never" | "no" | "cannot" | "nor" | "neither" | "without" | "hides" | "hide" | "removes" => {
            Cue::Negation
        }
        _ if word.ends_with('t') && (word.ends_with("n't") || word.ends_with("n’t")) => Cue::Negation,
        "a" | "an" | "the" | "any" | "be" | "to" | "ever" | "longer" | "more" | "have" | "text" | "status" | "http"
        | "with" | "on" | "just" | "element" | "elements" | "paragraph" | "of" | "form" | "other" => Cue::Filler,
        _ => Cue::Other,
    }
}

#[rustfmt::skip]
pub fn is_actor(word: &str) -> bool {
    matches!(
        word,
        "i" | "we" | "he" | "she" | "they" | "you" | "who" | "user" | "users" | "member" | "customer" | "visitor"
            | "admin" | "guest" | "reader" | "someone" | "can" | "to"
    )
}

pub fn is_request_method(word: &str) -> bool {
    matches!(word, "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD")
}

/// A part of the application that a quotation only names, as in `the "Loans" page`.
#[rustfmt::skip]
pub fn is_place(word: &str) -> bool {
    matches!(
        word,
        "page" | "screen" | "section" | "view" | "form" | "panel" | "menu" | "flow" | "step" | "role" | "user"
            | "account" | "list" | "table" | "area" | "feature" | "mode" | "filter" | "dialog" | "modal" | "property"
            | "key" | "parameter" | "attribute" | "class" | "cookie" | "endpoint" | "array" | "row" | "card"
    )
}

/// A measure, as opposed to a thing that a page shows so many of.
#[rustfmt::skip]
pub fn is_unit(word: &str) -> bool {
    matches!(
        word.strip_suffix('s').unwrap_or(word),
        "%" | "percent" | "second" | "sec" | "m" | "" | "millisecond" | "minute" | "min" | "hour" | "day" | "week"
            | "month" | "year" | "character" | "char" | "digit" | "letter" | "time" | "attempt" | "px" | "pixel" | "kb"
            | "mb" | "gb" | "decimal" | "click" | "step" | "point"
    )
}

pub fn number_word(word: &str) -> Option<f64> {
    let words = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let may_be =
        matches!(word.as_bytes(), [b'z' | b'o' | b't' | b'f' | b's' | b'e' | b'n', _, _, ..]) && word.len() <= 5;
    may_be.then(|| words.iter().position(|it| *it == word))?.map(|it| it as f64)
}

pub fn is_http_status(number: f64) -> bool {
    number.fract() == 0.0 && matches!(number as u32, 200..=208 | 301..=308 | 400..=431 | 451 | 500..=511)
}

#[rustfmt::skip]
pub fn precedes_status(word: &str) -> bool {
    matches!(
        word,
        "status" | "http" | "code" | "return" | "returns" | "returned" | "returning" | "respond" | "responds"
            | "response" | "reply" | "replies" | "answer" | "answers" | "answered" | "gives" | "gets" | "get"
            | "receives" | "receive" | "yields" | "rejected" | "refused" | "fails" | "succeeds" | "statuscode" | "→"
            | "ステータス" | "レスポンス"
    )
}

#[rustfmt::skip]
pub fn follows_status(word: &str) -> bool {
    matches!(
        word,
        "ok" | "created" | "accepted" | "bad" | "unauthorized" | "unauthorised" | "forbidden" | "conflict" | "gone"
            | "unprocessable" | "internal" | "error" | "status" | "response" | "not" | "too" | "no" | "redirect"
    )
}

/// The stance that a predicate gives the value before it: `"Saved" is not shown`. `words` follow the value.
pub fn predicate<'a>(words: impl Iterator<Item = &'a str>) -> Option<Stance> {
    let mut is_negated = false;
    for word in words.take(16) {
        let stance = match word {
            "visible" | "shown" | "displayed" | "appear" | "appears" | "present" | "returned" | "rendered"
            | "exist" | "exists" | "listed" | "available" | "enabled" | "disabled" => Stance::Expected,
            "hidden" | "gone" | "removed" | "absent" | "disappear" | "disappears" | "dismissed" | "cleared"
            | "vanishes" | "invisible" => Stance::Absent,
            "clicked" | "pressed" | "entered" | "typed" | "submitted" | "chosen" | "tapped" => Stance::Input,
            "replaced" => Stance::Outdated,
            "is" | "are" | "should" | "must" | "shall" | "will" | "be" | "does" | "do" | "longer" | "still"
            | "then" | "also" | "now" | "text" | "becomes" | "remains" | "stays" | "" | "," | ")" | "/" | "and"
            | "or" => continue,
            _ if Element::named(word).is_some() || is_place(word) => continue,
            _ if cue(word) == Cue::Negation => {
                is_negated = true;
                continue;
            }
            _ => return None,
        };
        return Some(match (stance, is_negated && !matches!(word, "enabled" | "disabled")) {
            (Stance::Expected, true) => Stance::Absent,
            (Stance::Absent, true) => Stance::Expected,
            (stance, _) => stance,
        });
    }
    None
}

/// Japanese puts the verb last. `rest` is a run of the clause after the value.
pub fn japanese_predicate(rest: &str) -> Option<Stance> {
    let verbs = &[
        ("を入力", Stance::Input),
        ("と入力", Stance::Input),
        ("クリック", Stance::Input),
        ("を選択", Stance::Input),
        ("を押", Stance::Input),
        ("押下", Stance::Input),
        ("を開", Stance::Input),
        ("にアクセス", Stance::Input),
        ("など", Stance::Mentioned),
        ("の行", Stance::Mentioned),
        ("欄", Stance::Mentioned),
        ("表示されな", Stance::Absent),
        ("表示されず", Stance::Absent),
        ("表示しな", Stance::Absent),
        ("非表示", Stance::Absent),
        ("存在しな", Stance::Absent),
        ("含まれな", Stance::Absent),
        ("消え", Stance::Absent),
        ("表示", Stance::Expected),
        ("遷移", Stance::Expected),
        ("リダイレクト", Stance::Expected),
        ("戻る", Stance::Expected),
        ("のまま", Stance::Expected),
    ];
    let starting = |at: usize| {
        verbs.iter().find(|it| {
            rest.as_bytes()[at..].first_chunk::<3>() == it.0.as_bytes().first_chunk() && rest[at..].starts_with(it.0)
        })
    };
    rest.char_indices().find_map(|(at, _)| starting(at)).map(|it| it.1)
}

pub fn japanese_element(text: &str) -> Option<Element> {
    let nouns = [
        ("エラー", Element::Message),
        ("メッセージ", Element::Message),
        ("見出し", Element::Heading),
        ("ボタン", Element::Control),
        ("リンク", Element::Control),
        ("フィールド", Element::Field),
        ("プレースホルダ", Element::Field),
    ];
    nouns.iter().find(|(noun, _)| text.contains(noun)).map(|&(_, element)| element)
}
