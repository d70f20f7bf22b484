//! Rendering findings: one file per format.
