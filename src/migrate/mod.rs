//! From ESLint's settings to `pwlint.json`.
