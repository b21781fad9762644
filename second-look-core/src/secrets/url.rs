//! Passwords in URLs.

use super::{Secret, Source, ahead, rule, run, value};
use crate::Severity;
use crate::outcome::Rule;

pub(super) static RULE: Rule = rule("secret/url-credentials", Severity::MustFix);

/// The longest user, password and host, together.
const AUTHORITY_BYTES: usize = 2048;

pub(super) fn scan(source: &Source<'_>, found: &mut Vec<Secret>) {
    for at in memchr::memmem::find_iter(source.text.as_bytes(), "://") {
        let start = at + "://".len();
        let rest = ahead(source.text, start, AUTHORITY_BYTES);
        let authority = &rest[..run(rest, |c| !c.is_whitespace() && !"/\"'`\\".contains(c))];
        let Some((user, host)) = authority.rsplit_once('@') else { continue };
        let (password, is_likely) = match user.split_once(':') {
            // A port, and then a list or a query that holds an address.
            Some((_, rest)) if rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['?', ',', ';']) => {
                continue;
            }
            Some((name, password)) => (password, password != name && value::is_chosen(password)),
            // A token in the user's place. Some services put a public key there.
            None if user.len() >= 20 && value::looks_random(user) => (user, false),
            None => continue,
        };
        if value::is_reference(password) {
            continue;
        }
        let is_local = ["localhost", "127.0.0.1", "0.0.0.0", "[::1]"].iter().any(|local| host.starts_with(local));
        let is_a_name = password.chars().all(|c| c.is_ascii_uppercase() || c == '_');
        let severity = if is_local {
            Severity::Suggestion
        } else if value::is_wordy(password) {
            Severity::ShouldFix
        } else {
            RULE.severity
        };
        let end = start + user.len();
        found.push(Secret::new(
            &RULE,
            "a password in a URL",
            end - password.len()..end,
            (is_likely && !is_a_name).then_some(severity),
        ));
    }
}
