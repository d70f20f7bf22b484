use schemars::JsonSchema;
use serde::Deserialize;

use crate::facts::{Kind, Node};
use crate::model::Model;
use crate::model::blocks::{BlockKind, Title};
use crate::playwright::selector::HOLE;
use crate::resolve::Value;
use crate::rules::regex::Regex;
use crate::rules::{Check, Context, Level, Options, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "valid-test-tags",
    summary: "Start each tag with @, and use only the agreed tags.",
    default: Level::Error,
    check: Check::File(check),
    options: Options::of::<Agreed>(),
    replaces: &["valid-test-tags"],
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Agreed {
    /// The only tags that may be used.
    allowed_tags: Vec<Tag>,
    /// Tags that may not be used.
    disallowed_tags: Vec<Tag>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a tag, or a valid regular expression as { \"source\": \"…\" }"
)]
enum Tag {
    Exact(String),
    Matching(Expression),
}

#[derive(Deserialize, JsonSchema)]
#[serde(try_from = "WrittenExpression")]
#[schemars(with = "WrittenExpression")]
struct Expression(Regex);

/// A JavaScript regular expression.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "TagPattern")]
struct WrittenExpression {
    source: String,
    #[serde(default)]
    flags: String,
}

impl TryFrom<WrittenExpression> for Expression {
    type Error = String;

    fn try_from(written: WrittenExpression) -> Result<Self, String> {
        Regex::new(written.source, &written.flags).map(Expression)
    }
}

impl Agreed {
    fn objection(&self, tag: &str) -> Option<String> {
        let is_among = |tags: &[Tag]| {
            tags.iter().any(|known| match known {
                Tag::Exact(known) => known == tag,
                Tag::Matching(Expression(pattern)) => pattern.find(tag).is_some(),
            })
        };
        let shown = excerpt(tag);
        if !tag.starts_with(['@', HOLE]) {
            Some(format!(
                "The tag `{shown}` does not start with `@`, so Playwright fails to load the file. Write `@{shown}`."
            ))
        } else if tag.contains(HOLE) {
            None
        } else if is_among(&self.disallowed_tags) {
            Some(format!("The tag `{shown}` is among this project's `disallowedTags`. Remove it."))
        } else {
            (!self.allowed_tags.is_empty() && !is_among(&self.allowed_tags)).then(|| {
                format!("The tag `{shown}` is not among this project's `allowedTags`, so no run chooses by it. Use one of those.")
            })
        }
    }
}

fn check(model: &Model, cx: &mut Context) {
    let agreed = cx.options::<Agreed>();
    for title in model.block_titles().iter().filter(|title| title.block.kind != BlockKind::Step) {
        let details = title.block.site.argument(1).unwrap_or(title.argument);
        for tag in model.one_or_many(model.member(title.details, "tag")) {
            match tag {
                Value::Text(tag) => judge(cx, agreed, title, (tag.value, tag.origin()), details),
                Value::Number(_)
                | Value::Bool(_)
                | Value::Object(_)
                | Value::List(_)
                | Value::Regex(_)
                | Value::Function(_) => {
                    cx.report(details, "This tag is not a string, so Playwright fails to load the file. Write '@name', or an array of such.");
                }
                _ => {}
            }
        }
        // A tag in a title starts with `@`, so only the lists can object to it.
        if agreed.allowed_tags.is_empty() && agreed.disallowed_tags.is_empty() {
            continue;
        }
        // The end of an e-mail address is a tag to Playwright, but not to its author.
        let starts_word = |tag: &str| title.texts().any(|text| text.value.split_whitespace().any(|word| word == tag));
        for tag in model.own_tags(title.value, Value::Undefined).into_iter().filter(|(tag, _)| starts_word(tag)) {
            judge(cx, agreed, title, tag, title.argument);
        }
    }
}

fn judge<'a>(
    cx: &mut Context,
    agreed: &Agreed,
    title: &Title<'a>,
    (tag, origin): (&str, Node<'a>),
    argument: Node<'a>,
) {
    let Some(message) = agreed.objection(tag).filter(|_| title.answers_for(origin)) else { return };
    if title.block.site.contains(origin) {
        cx.report(origin.parent_of_kind(Kind::Template).unwrap_or(origin), message);
    } else {
        cx.report(argument, message).relate(origin, "written here");
    }
}
