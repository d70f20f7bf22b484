//! Locators as their chains make them.
