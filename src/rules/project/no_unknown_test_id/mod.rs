mod inventory;
mod template;

use std::sync::LazyLock;

use regex_lite::Regex;

use self::inventory::Inventory;
use crate::model::{Model, Sink};
use crate::playwright::selector::{self, Engine, HOLE};
use crate::resolve::Value;
use crate::rules::house::report_handed;
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-unknown-test-id",
    summary: "Use only test ids that the application has.",
    default: Level::Warning,
    check: Check::File(check),
};

/// The attributes that Playwright has selector engines for.
const STANDARD: [&str; 3] = ["data-testid", "data-test-id", "data-test"];

/// An id that a text asks for.
struct Wanted<'t> {
    /// Empty where they are not known.
    attributes: Vec<&'t str>,
    /// With holes for what is not known.
    id: String,
    range: std::ops::Range<usize>,
}

fn check(model: &Model, cx: &mut Context) {
    let (root, sources) = (&cx.config.root, &cx.config.test_ids.sources);
    if sources.is_empty() {
        return;
    }
    let inventory = match model.suite.shared(|| Inventory::load(model.suite.files, root, sources)) {
        Ok(inventory) => inventory,
        Err(reason) => return cx.fail(reason),
    };
    let configured = model.test_id_attributes(root).unwrap_or_default();
    let unknown_in = |sink, text| {
        let mut all = wanted(sink, text, configured);
        all.retain(|it| !inventory.has(&it.attributes, &it.id) && !is_rendered_by_test(model, &it.id));
        all
    };
    let handed = [Sink::TestId, Sink::Selector].map(|sink| model.handovers(sink).iter().map(move |it| (sink, it)));
    for (sink, handover) in handed.into_iter().flatten() {
        for Wanted { attributes, id, range } in unknown_in(sink, handover.text.value) {
            // Where a wrapper's own template is wrong, no caller can help it.
            let mut templates = model.value(handover.arrival).forms().filter_map(Value::text);
            let is_own_fault = templates.any(|text| !unknown_in(sink, text.value).is_empty());
            let blamed = range.take(if is_own_fault { 1 } else { usize::MAX }).find_map(|at| model.blame(handover, at));
            let Some(blame) = blamed else { continue };
            let advice = match inventory.nearest(&attributes, &id) {
                Some(meant) => format!("Did you mean `{}`?", excerpt(meant)),
                None => "Take the id from the source, or add it there.".to_owned(),
            };
            let message = format!(
                "Neither the application nor its page maps have the test id `{}`, so this finds nothing, and a check that it is absent always passes. {advice}",
                excerpt(&id)
            );
            report_handed(cx, blame, message);
        }
    }
}

/// Markup that a test gives to `setContent` or to a route.
fn is_rendered_by_test(model: &Model, id: &str) -> bool {
    let text = model.file.source.text();
    let is_in_tag = |before: &str| before.rfind(['<', '>', '[', '(']).is_some_and(|at| before[at..].starts_with('<'));
    text.match_indices(&format!("=\"{id}\"")).any(|(at, _)| is_in_tag(&text[..at]))
}

fn wanted<'t>(sink: Sink, text: &'t str, configured: &[&'t str]) -> Vec<Wanted<'t>> {
    static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[\[@]\s*([\w-]+)\s*([\^$*]?)=\s*(?:"([^"\\]+)"|'([^'\\]+)'|([^\s\]"'\\]+))\s*(?:\]|and |or )"#)
            .unwrap()
    });
    let is_test_id = |name: &str| configured.contains(&name) || STANDARD.contains(&name);
    let mut all = Vec::new();
    if sink == Sink::TestId {
        all.push(Wanted { attributes: configured.to_vec(), id: text.to_owned(), range: 0..text.len() });
    }
    for part in selector::parts(text).filter(|_| sink == Sink::Selector) {
        match part.engine {
            Engine::Named(name) if STANDARD.contains(&name) => {
                let (id, range) =
                    (part.body.trim_matches(['"', '\'']), part.body_offset..part.body_offset + part.body.len());
                all.push(Wanted { attributes: vec![name], id: id.to_owned(), range });
            }
            Engine::Css | Engine::XPath if part.body.contains('=') => {
                for found in ATTRIBUTE.captures_iter(part.body).filter(|found| is_test_id(&found[1])) {
                    let (Some(name), Some(value)) = (found.get(1), (3..=5).find_map(|group| found.get(group))) else {
                        continue;
                    };
                    let mut id = value.as_str().to_owned();
                    if matches!(&found[2], "$" | "*") {
                        id.insert(0, HOLE);
                    }
                    id.extend(matches!(&found[2], "^" | "*").then_some(HOLE));
                    let range = part.body_offset + value.start()..part.body_offset + value.end();
                    all.push(Wanted { attributes: vec![name.as_str()], id, range });
                }
            }
            _ => {}
        }
    }
    all
}
