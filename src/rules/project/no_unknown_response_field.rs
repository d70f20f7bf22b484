use crate::config::nearest;
use crate::model::Model;
use crate::openapi::{Api, Misread, misreads};
use crate::rules::{Check, Context, Level, Rule, excerpt, rule};

pub static RULE: Rule = rule! {
    name: "no-unknown-response-field",
    summary: "Read only the fields that the API's documentation gives a response.",
    default: Level::Error,
    check: Check::File(check),
};

const MAX_NAMED: usize = 8;

fn check(model: &Model, cx: &mut Context) {
    let api = match model.suite.shared(|| Api::load(model.suite.files, &cx.config.root, &cx.config.api)) {
        Ok(api) => api,
        Err(reason) => return cx.fail(reason),
    };
    for Misread { at, read, route, path, name, lack } in misreads(model, api) {
        let mut names = lack.names.iter().copied();
        let advice = match nearest(name, names.clone()) {
            Some(meant) => format!("Did you mean `{}`?", excerpt(meant)),
            None if lack.names.is_empty() => format!("That value is of type `{}`.", excerpt(lack.kind)),
            None => {
                let some: Vec<_> = names.by_ref().take(MAX_NAMED).map(excerpt).collect();
                format!("It has `{}`{}.", some.join("`, `"), if names.next().is_some() { " and more" } else { "" })
            }
        };
        let message = format!(
            "The documented response of `{}` has no `{}`, so the test works with `undefined`. {advice}",
            excerpt(route),
            excerpt(&path)
        );
        let finding = cx.report(at.place_at(at.name_span()), message);
        if read != at {
            finding.relate(read.place_at(read.name_span()), "named here");
        }
        finding.relate(lack.place.clone(), "documented here");
    }
}
