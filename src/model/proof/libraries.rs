//! Calls of code that is not read, but is known to assert nothing.

use super::words::is_listed;
use crate::facts::{Kind, Node};
use crate::model::{Call, Model};
use crate::playwright::PackageKind;
use crate::resolve::{Origin, Reads, Role, Value};

const STANDARD_GLOBALS: &str = "Array BigInt Blob Boolean Buffer Date Error File FormData Intl JSON Map Math Number \
    Object Promise RegExp Set String Symbol TextDecoder TextEncoder URL URLSearchParams atob btoa clearInterval \
    clearTimeout console crypto decodeURI decodeURIComponent encodeURI encodeURIComponent fetch isNaN parseFloat \
    parseInt performance process setInterval setTimeout structuredClone";

/// Methods of JavaScript's strings, numbers, arrays, dates and promises.
const STANDARD_METHODS: &str = "at catch charAt concat endsWith entries every filter finally find findIndex flat \
    flatMap forEach getTime includes indexOf join keys lastIndexOf map match padEnd padStart pop push reduce replace \
    replaceAll reverse shift slice some sort splice split startsWith substring then toFixed toISOString \
    toLocaleString toLowerCase toString toUpperCase trim unshift values";

impl<'a> Model<'a> {
    /// For a callee that is neither Playwright's nor the suite's own.
    pub(super) fn cannot_assert(&self, call: &Call<'a>) -> bool {
        is_plain_library_call(call) || self.only_computes(call) || self.is_resolve(call.node().first())
    }

    /// Whether a package's function is called for its result at once, with nothing of the application's.
    fn only_computes(&self, call: &Call<'a>) -> bool {
        let is_used =
            |parent: Node| matches!(parent.kind(), Kind::Declarator | Kind::Assign | Kind::Template | Kind::Property);
        let is_own_data =
            |value: &Value| !value.reads_application() && value.handle().is_none() && value.closure().is_none();
        matches!(call.callee.origin().map(Origin::root), Some(Origin::Package(_)))
            && call.node().parent().is_some_and(is_used)
            && self.arguments(call.expr).iter().all(is_own_data)
    }

    /// The first parameter of the function given to `new Promise`.
    fn is_resolve(&self, callee: Node<'a>) -> bool {
        let parameter = callee.binding().map(|it| it.declaration()).filter(|it| it.is_first_child());
        parameter.and_then(|it| it.parent_of_kind(Kind::Function)).is_some_and(|it| self.role(it) == Role::Executor)
    }
}

fn is_plain_library_call(call: &Call) -> bool {
    let name = call.node().first().name();
    match call.callee.origin().map(Origin::root) {
        // `console.assert` only logs.
        Some(Origin::Global("console")) => true,
        _ if name == "expect" || name == "assert" => false,
        Some(Origin::Global(global)) => is_listed(STANDARD_GLOBALS, global),
        Some(Origin::Package(package)) => PackageKind::of(package).is_some_and(|kind| kind != PackageKind::Rival),
        Some(_) => true,
        // A schema's `parse` throws at what does not fit.
        None if name == "parse" => false,
        None => {
            call.callee.reads().intersects(Reads::LIBRARY | Reads::NOT_PLAYWRIGHT)
                || call.node().receiver().is_some() && is_listed(STANDARD_METHODS, name)
        }
    }
}
