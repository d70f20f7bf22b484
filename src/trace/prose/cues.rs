//! The words that say what an author means by the values around them.

use std::sync::OnceLock;

use crate::trace::values::{Element, Stance};

pub const REQUEST_METHODS: [&str; 6] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// Opens a clause that states the circumstances.
    Condition,
    /// What follows is needed of the caller, not of the application.
    Requisite,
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

/// Every word of every document comes here. A match on bytes branches letter by letter, where one on `str` tries each arm.
#[rustfmt::skip]
pub fn cue(word: &str) -> Cue {
    match word.as_bytes() {
        b"given" | b"when" | b"whenever" | b"if" | b"after" | b"once" | b"while" | b"unless" | b"upon" | b"before"
        | b"until" | b"wenn" | b"quand" | b"cuando" => Cue::Condition,
        b"click" | b"clicks" | b"clicking" | b"press" | b"presses" | b"pressing" | b"tap" | b"taps" | b"tapping"
        | b"enter" | b"enters" | b"entering" | b"type" | b"types" | b"typing" | b"fill" | b"fills" | b"filling"
        | b"select" | b"selects" | b"selecting" | b"choose" | b"chooses" | b"choosing" | b"submit" | b"submits"
        | b"submitting" | b"search" | b"searches" | b"searching" | b"upload" | b"uploads" | b"uploading" | b"send"
        | b"sending" | b"posting" | b"calling" | b"visit" | b"visits" | b"visiting" | b"opening" | b"navigating"
        | b"add" | b"adding" | b"using" | b"via" | b"pick" | b"picks" | b"hover" | b"hovers" | b"hovering"
        | b"filtering" | b"sorting" | b"ticks" | b"ticking" | b"paste" | b"applying" | b"removing" | b"deleting"
        | b"requesting" | b"borrowing" => Cue::Action,
        b"open" | b"opens" | b"navigate" | b"navigates" | b"go" | b"goes" | b"loads" => Cue::Movement,
        b"redirect" | b"redirects" | b"redirected" | b"redirection" | b"taken" | b"takes" | b"land" | b"lands"
        | b"navigated" | b"directed" | b"routed" | b"sent" | b"sends" | b"forwarded" | b"url" | b"stay" | b"stays"
        | b"remain" | b"remains" | b"arrives" | b"ends" | b"leads" | b"returned" | b"brought" | b"location"
        | b"address" | b"bounced" | b"destination" | b"back" | b"moves" => Cue::Arrival,
        b"see" | b"sees" | b"seeing" | b"blocked" | b"greeted" | b"notified" | b"warned" | b"show" | b"shows" | b"shown" | b"showing" | b"display" | b"displays" | b"displayed"
        | b"displaying" | b"appear" | b"appears" | b"read" | b"reads" | b"reading" | b"say" | b"says" | b"saying"
        | b"stating" | b"return" | b"returns" | b"respond" | b"responds" | b"answers" | b"replies" | b"contain"
        | b"contains" | b"containing" | b"matching" | b"labelled" | b"labeled" | b"include" | b"includes" | b"lists"
        | b"gets" | b"receive" | b"receives" | b"gives" | b"yields" | b"becomes" | b"equals" | b"told" | b"renders"
        | b"reports" | b"produces" | b"rejected" | b"refused" | b"fails" | b"changes" | b"updates" | b"defaults"
        | b"triggers" | b"raises" | b"offers" | b"finds" | b"leaves" | b"asks" | b"confirms" | b"prompted" | b"prompts" | b"warns" | b"suggests" | b"recommends" => Cue::Display,
        b"then" | b"should" | b"must" | b"shall" | b"expect" | b"expected" | b"verify" | b"assert" | b"ensure"
        | b"dann" | b"alors" | b"entonces" => Cue::Demand,
        b"e.g" | b"eg" | b"example" | b"examples" | b"like" | b"such" | b"instance" | b"similar" | b"perhaps"
        | b"maybe" | b"might" | b"optionally" | b"ideally" | b"z.b" => Cue::Example,
        b"today" | b"currently" | b"presently" | b"previously" | b"formerly" | b"wrongly" | b"incorrectly"
        | b"mistakenly" | b"actual" | b"actually" | b"observed" => Cue::Today,
        b"not" | b"never" | b"no" | b"cannot" | b"nor" | b"neither" | b"without" | b"hides" | b"hide" | b"removes"
        | b"clears" | b"dismiss" | b"dismisses" | b"prevents" | b"suppresses" | b"loses" | b"none" | b"nobody"
        => Cue::Negation,
        b"a" | b"an" | b"the" | b"any" | b"be" | b"to" | b"ever" | b"longer" | b"more" | b"have" | b"text" | b"status"
        | b"http" | b"with" | b"on" | b"just" | b"element" | b"elements" | b"paragraph" | b"of" | b"form" | b"other"
        | b"its" | b"their"
        => Cue::Filler,
        [.., b'n', b'\'', b't'] => Cue::Negation,
        // The commonest cues of Spanish, Portuguese, French and German that are no English words.
        b"quando" | b"lorsque" | b"sobald" => Cue::Condition,
        b"clic" | b"clica" | b"clicar" | b"clique" | b"cliquer" | b"klickt" | b"klicken" | b"pulsa" | b"pulsar"
        | b"presiona" | b"presionar" | b"escribe" | b"digita" | b"digitar" | b"preenche" | b"preencher" | b"saisir"
        | b"saisit" | b"selecciona" | b"seleciona" => Cue::Action,
        b"navegar" | b"navega" | b"redirige" | b"redirigido" | b"redireciona" | b"redirecionado" | b"vuelve" => Cue::Arrival,
        b"muestra" | b"muestran" | b"mostrar" | b"mostra" | b"aparece" | b"aparecen" | b"aparecem" | b"exibe" | b"exibir"
        | b"presentar" | b"affiche" | b"affichent" | b"contient" | b"zeigt" | b"erscheint" => Cue::Display,
        b"sin" | b"sem" | b"sans" | b"ni" | b"ne" | b"pas" | b"aucun" | b"aucune" | b"ninguna" | b"nenhum" | b"nenhuma"
        | b"nunca" | b"jamais" | b"nicht" | b"kein" | b"keine" | b"ohne" | b"desaparece" | b"desaparecen" => Cue::Negation,
        _ if word.is_ascii() => Cue::Other,
        _ => match word {
            "não" | "ningún" => Cue::Negation,
            "apparaît" | "affiché" => Cue::Display,
            "→" | "⇒" => Cue::Demand,
            "例" | "例えば" | "例如" => Cue::Example,
            "現在" | "現状" => Cue::Today,
            _ if word.ends_with("n’t") => Cue::Negation,
            _ => Cue::Other,
        },
    }
}

pub fn is_click(word: &str) -> bool {
    cue(word) == Cue::Action && ["click", "press", "tap"].iter().any(|it| word.starts_with(it))
}

#[rustfmt::skip]
pub fn is_actor(word: &str) -> bool {
    matches!(
        word,
        "i" | "we" | "he" | "she" | "they" | "you" | "who" | "user" | "users" | "member" | "customer" | "visitor"
            | "admin" | "guest" | "reader" | "someone" | "can" | "to"
    )
}

/// A part of the application that a quotation only names, as in `the "Loans" page`.
#[rustfmt::skip]
pub fn is_place(word: &str) -> bool {
    matches!(word, "roles" | "object" | "objects" | "scope" | "permission") || matches!(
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
            | "mb" | "gb" | "g" | "kg" | "l" | "ml" | "mm" | "cm" | "km" | "lb" | "oz" | "decimal" | "click" | "step" | "point"
    )
}

#[rustfmt::skip]
pub fn number_word(word: &str) -> Option<f64> {
    Some(match word.as_bytes() {
        b"zero" => 0., b"one" => 1., b"two" => 2., b"three" => 3., b"four" => 4., b"five" => 5., b"six" => 6.,
        b"seven" => 7., b"eight" => 8., b"nine" => 9., b"ten" => 10., b"eleven" => 11., b"twelve" => 12.,
        b"thirteen" => 13., b"fourteen" => 14., b"fifteen" => 15., b"sixteen" => 16., b"seventeen" => 17.,
        b"eighteen" => 18., b"nineteen" => 19., b"twenty" => 20., b"thirty" => 30., b"forty" => 40., b"fifty" => 50.,
        b"sixty" => 60., b"seventy" => 70., b"eighty" => 80., b"ninety" => 90.,
        [.., b't', b'y', b'-', _, _, _] | [.., b't', b'y', b'-', _, _, _, _] | [.., b't', b'y', b'-', _, _, _, _, _] => {
            let (tens, ones) = word.rsplit_once('-').filter(|it| !it.0.contains('-'))?;
            number_word(tens)? + number_word(ones)?
        }
        _ => return None,
    })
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
            | "receives" | "receive" | "yields" | "rejected" | "refused" | "fails" | "succeeds" | "result" | "results" | "statuscode" | "→"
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
    let (mut is_negated, mut last) = (false, "");
    for word in words.take(16) {
        let previous = std::mem::replace(&mut last, word);
        let stance = match word {
            "visible" | "shown" | "displayed" | "appear" | "appears" | "present" | "returned" | "rendered"
            | "exist" | "exists" | "remain" | "listed" | "available" | "enabled" | "disabled" => Stance::Expected,
            "hidden" | "gone" | "removed" | "absent" | "disappear" | "disappears" | "dismissed" | "cleared"
            | "vanishes" | "invisible" | "away" => Stance::Absent,
            "rejected" if previous == "are" => Stance::Input,
            "clicked" | "pressed" | "entered" | "typed" | "submitted" | "chosen" | "tapped" => Stance::Input,
            "in" | "on" | "among" if is_negated => Stance::Expected,
            "replaced" => Stance::Outdated,
            "is" | "are" | "should" | "must" | "shall" | "will" | "be" | "does" | "do" | "longer" | "still"
            | "then" | "also" | "now" | "text" | "becomes" | "remains" | "stays" | "go" | "goes" | "" | "," | ")"
            | "/" | "and" | "or" => continue,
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
    static INITIALS: OnceLock<Vec<char>> = OnceLock::new();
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
        ("欄が表示されな", Stance::Absent),
        ("欄が表示", Stance::Expected),
        ("欄", Stance::Mentioned),
        ("表示されな", Stance::Absent),
        ("表示されていな", Stance::Absent),
        ("含まれていな", Stance::Absent),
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
    let initials = INITIALS.get_or_init(|| verbs.iter().filter_map(|it| it.0.chars().next()).collect());
    let starting = |(at, _)| verbs.iter().find(|it| rest[at..].starts_with(it.0));
    rest.char_indices().filter(|it| initials.contains(&it.1)).find_map(starting).map(|it| it.1)
}

pub fn japanese_element(text: &str) -> Option<Element> {
    let nouns = [
        ("エラー", Element::Message),
        ("メッセージ", Element::Message),
        ("見出し", Element::Heading),
        ("ボタン", Element::Control),
        ("リンク", Element::Control),
        ("フィールド", Element::Field),
        ("入力欄", Element::Field),
        ("列ヘッダ", Element::Field),
        ("プレースホルダ", Element::Field),
    ];
    // Each of them has one of these.
    text.find(['ー', 'ン', '見', '欄', '列'])?;
    nouns.iter().find(|(noun, _)| text.contains(noun)).map(|&(_, element)| element)
}
