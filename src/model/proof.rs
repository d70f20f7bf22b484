//! What a test proves.
