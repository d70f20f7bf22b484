//! What pwlint knows about Playwright itself: its API, its matchers and its selector language.

mod api;
mod files;
mod matchers;
mod packages;
pub mod selector;
mod table;

pub use api::{Effect, Method, OWN_TEST_MEMBERS, Returns, TEST_NAMES, Traits, Type, builtin_fixture, event_payload};
pub use files::has_spec_name;
pub use matchers::{Matcher, is_asymmetric_matcher};
pub use packages::PackageKind;
