//! Keeps credentials out of messages and files, even where a server or a ticket repeats them.

use serde_json::Value;

use crate::sync::text::edit_strings;

const MASK: &str = "[redacted]";
/// No real token is shorter, and hiding a short word in every ticket would damage them.
const SHORTEST_IN_CONTENT: usize = 8;

#[derive(Clone)]
pub struct Secrets(pub Vec<String>);

impl Secrets {
    pub fn hide(&self, message: &str) -> String {
        self.0.iter().fold(message.to_owned(), |message, secret| message.replace(secret, MASK))
    }

    pub fn hide_in(&self, reply: &mut Value) {
        edit_strings(reply, &|text| {
            for secret in self.0.iter().filter(|secret| secret.len() >= SHORTEST_IN_CONTENT) {
                if text.contains(secret) {
                    *text = text.replace(secret, MASK);
                }
            }
        });
    }
}
