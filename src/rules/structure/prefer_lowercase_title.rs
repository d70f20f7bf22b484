use schemars::JsonSchema;
use serde::Deserialize;

use super::declarer::Declarer;
use super::renaming::Renaming;
use crate::fix::Fixer;
use crate::model::Model;
use crate::model::blocks::BlockKind;
use crate::rules::house::require_xray_key::convention;
use crate::rules::{Check, Context, Fixes, Options, Rule, rule};
use crate::source::Span;

pub static RULE: Rule = rule! {
    name: "prefer-lowercase-title",
    summary: "Start titles with a lowercase letter.",
    check: Check::File(check),
    options: Options::of::<Exceptions>(),
    fixes: Fixes::Safe,
    replaces: &["prefer-lowercase-title"],
    biome: &["useLowercaseTestTitle"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Exceptions {
    /// What a title may start with, such as `GET`.
    allowed_prefixes: Vec<String>,
    /// The calls whose titles are not checked.
    ignore: Vec<Declarer>,
    /// Do not check the groups at the top of a file.
    ignore_top_level_describe: bool,
}

fn check(model: &Model, cx: &mut Context) {
    let (options, keys, renaming) = (cx.options::<Exceptions>(), convention(cx.rules), Renaming::new(model));
    for title in model.block_titles() {
        let kind = title.block.kind;
        if kind == BlockKind::Step
            || options.ignore.iter().any(|it| it.declares(kind))
            || kind == BlockKind::Group && options.ignore_top_level_describe && model.depth(title) == 0
        {
            continue;
        }
        for text in title.texts().filter(|text| text.value.starts_with(char::is_uppercase) && title.has_own_start(text))
        {
            if keys.key_at(text.value).is_some() || options.allowed_prefixes.iter().any(|it| text.value.starts_with(it))
            {
                continue;
            }
            let fix = title.quoted().and_then(|(start, end)| {
                let written = model.file.source.slice(Span::new(start, end));
                let (initial, rest) =
                    written.split_at(written.chars().next().filter(|it| it.is_uppercase())?.len_utf8());
                // `API`, `GitHub` and `T12` are names, which a small first letter would spoil.
                let word = rest.split(|it: char| !it.is_alphanumeric()).next()?;
                let is_plain = if word.is_empty() {
                    initial == "A" && rest.starts_with(' ')
                } else {
                    word.chars().all(char::is_lowercase)
                };
                let fixer = Fixer::new(model.file)
                    .replace(Span::new(start, start + initial.len() as u32), initial.to_lowercase());
                fixer.safe_if(is_plain.then(|| renaming.is_harmless(title))?)
            });
            let message = "This title starts with a capital, so it does not read on from its group's title. Start it with a small letter.";
            cx.report(title.argument, message).fix = fix;
        }
    }
}
