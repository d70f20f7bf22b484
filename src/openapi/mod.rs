//! What the application's API is documented to respond with, and where a file reads something else.
//!
//! `document` reads files, `load` turns them into `route`s and `schema`s, `request` and `axios` say which of them a
//! response belongs to, `parts` which schemas a value answers to, and `reads` holds a file's fields against that.

mod axios;
pub mod document;
mod load;
mod parts;
mod reads;
mod request;
mod route;
mod schema;

pub use reads::{Misread, misreads};

/// Everything that `api` in the configuration names.
#[derive(Default)]
pub struct Api {
    routes: Vec<route::Route>,
    schemas: schema::Schemas,
}
