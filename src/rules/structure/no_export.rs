use crate::facts::{Flags, Kind, Node};
use crate::model::Model;
use crate::rules::{Check, Context, Rule, rule};

pub static RULE: Rule = rule! {
    name: "no-export",
    summary: "Export nothing from a file of tests.",
    check: Check::File(check),
    replaces: &["no-export"],
    biome: &["noExportsInTest"],
};

fn check(model: &Model, cx: &mut Context) {
    if model.tests().next().is_none() {
        return;
    }
    let file = model.file;
    // Importing a type does not load the file.
    let is_type = |declared: Node| {
        declared.has(Flags::TYPE)
            || declared
                .binding()
                .is_some_and(|it| it.declaration().has(Flags::TYPE) && it.declaration().is(Kind::Ident))
    };
    for export in file.exports().filter(|&it| !is_type(it)).chain(file.star_exports()).chain(file.whole_export()) {
        let statement = export.climb().last().map_or(export, |(statement, _)| statement);
        let message = "Importing from this file declares its tests too, which Playwright refuses in another spec. Move what is shared to a file without tests.";
        cx.report(statement.place_at(statement.head_span()), message);
    }
}
