mod demands;

use self::demands::Demands;
use super::renaming::Renaming;
use crate::facts::Kind;
use crate::finding::Fix;
use crate::fix::Fixer;
use crate::model::Model;
use crate::model::blocks::{BlockKind, Title};
use crate::resolve::{Text, Value};
use crate::rules::{Check, Context, Fixes, Level, Options, Rule, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "valid-title",
    summary: "Give tests, groups and steps well-formed titles.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Demands>(),
    fixes: Fixes::Safe,
    replaces: &["valid-title"],
    biome: &["useValidTestTitle"],
};

fn check(model: &Model, cx: &mut Context) {
    let (demands, renaming) = (cx.options::<Demands>(), Renaming::new(model));
    for title in model.block_titles() {
        let is_no_string = |form: Value| {
            matches!(
                form,
                Value::Number(_)
                    | Value::Bool(_)
                    | Value::Regex(_)
                    | Value::Object(_)
                    | Value::List(_)
                    | Value::Function(_)
                    | Value::Class(_)
                    | Value::Instance(_)
            )
        };
        if demands.checks_type(title.block.kind)
            && (title.value.forms().any(is_no_string) || title.argument.is(Kind::Null))
        {
            cx.report(title.argument, "This title is not a string, which Playwright needs for its reports and for --grep. Say in words what is tested.");
        }
        if let Some((message, fix)) = title.texts().find_map(|text| fault(title, text, demands, &renaming)) {
            cx.report(title.argument, message).fix = fix;
        }
    }
}

/// The first thing that is wrong with a title.
fn fault<'a>(
    title: &Title<'a>,
    text: &Text<'a>,
    demands: &Demands,
    renaming: &Renaming<'_, 'a>,
) -> Option<(String, Option<Fix>)> {
    let Some(last) = text.value.len().checked_sub(1) else {
        return Some(("An empty title says nothing in a report. Say what is tested.".to_owned(), None));
    };
    let file = title.argument.file();
    let written = title.quoted().map(|(start, end)| (start, file.source.slice(Span::new(start, end)), end));
    let has_space_at = |offset: usize, is_there: bool| is_there && title.answers_for(text.origin_at(offset));
    if !demands.ignore_spaces
        && (has_space_at(0, text.value.starts_with(char::is_whitespace))
            || has_space_at(last, text.value.ends_with(char::is_whitespace)))
    {
        let fix = written.and_then(|(start, written, end)| {
            let from = start + (written.len() - written.trim_start().len()) as u32;
            let kept = Some(written.trim()).filter(|kept| !kept.is_empty() && !kept.ends_with('\\'))?;
            let fixer =
                Fixer::new(file).remove(Span::new(start, from)).remove(Span::new(from + kept.len() as u32, end));
            fixer.safe_if(renaming.is_harmless(title))
        });
        let message =
            "This title starts or ends with a space, which no report shows but an exact match trips over. Remove it.";
        return Some((message.to_owned(), fix));
    }

    let name = match title.block.kind {
        BlockKind::Group => "describe",
        BlockKind::Step => "step",
        _ => "test",
    };
    let starts_with_name = |title: &str| title.split(' ').next().is_some_and(|word| word.eq_ignore_ascii_case(name));
    if starts_with_name(text.value) && title.has_own_start(text) {
        // The word may belong to the sentence, as in `Test plan is saved`, and `Step 1: …` needs more than a cut.
        let fix = written.filter(|(_, written, _)| starts_with_name(written)).and_then(|(start, written, end)| {
            let rest = Some(written[name.len()..].trim_start()).filter(|rest| rest.starts_with(char::is_alphabetic))?;
            Fixer::new(file).remove(Span::new(start, end - rest.len() as u32)).unsafe_()
        });
        return Some((
            format!("This title starts with `{name}`, which the call says already. Start with what is tested."),
            fix,
        ));
    }
    Some((demands.objection(title, text)?, None))
}
