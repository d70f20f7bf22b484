//! What a rule sees and how it reports.

pub struct Context;
