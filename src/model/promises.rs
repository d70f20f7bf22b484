//! Which calls give promises, and what becomes of them.
