//! Input that is absurd, or merely saved another way, and properties that must hold of any suite.

mod limits;
mod properties;
mod variations;
