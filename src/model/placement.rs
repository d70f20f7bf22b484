//! Where a call stands: in a test, a hook, a group or a helper.
