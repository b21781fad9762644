//! A setting that turns a defence off.

use super::{Seen, added};
use crate::lang::role::Role;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::{Line, Reading};
use crate::review::signals::tokens::{has_piece, pieces};

const DEFENCES: &[&str] = &[
    "verify",
    "verification",
    "ssl",
    "tls",
    "https",
    "secure",
    "security",
    "csrf",
    "xsrf",
    "auth",
    "authentication",
    "authorization",
    "unauthorized",
    "httponly",
    "encrypt",
    "encrypted",
    "encryption",
    "sandbox",
    "autoescape",
    "certs",
    "certificate",
    "hostname",
    "isolation",
    "verifypeer",
    "verifyhost",
    "sslmode",
];
/// Words that turn a defence's name round, as in `skip_verify`.
const REVERSALS: &[&str] = &["skip", "disable", "disabled", "no", "ignore", "bypass", "trust", "allow"];
const DANGERS: &[&str] = &["insecure", "dangerously", "danger", "privileged", "escalation", "anonymous", "publicly"];
/// Names whose mere use turns a defence off.
const SWITCHES: &[&str] = &[
    "csrf_exempt",
    "AllowAnonymous",
    "AllowAny",
    "AllowAnyOrigin",
    "PermitAll",
    "permitAll",
    "IgnoreAntiforgeryToken",
    "skip_forgery_protection",
    "CERT_NONE",
    "VERIFY_NONE",
    "SSL_VERIFY_NONE",
    "_create_unverified_context",
    "NoopHostnameVerifier",
    "InsecureTrustManagerFactory",
    "DangerousAcceptAnyServerCertificateValidator",
    "InsecureIgnoreHostKey",
    "AutoAddPolicy",
];
const FLAGS: &[&str] = &[
    "--insecure",
    "--no-check-certificate",
    "--no-sandbox",
    "--privileged",
    "StrictHostKeyChecking=no",
    "chmod 777",
    "chmod -R 777",
];

fn truth(token: &str) -> Option<bool> {
    let value = token.trim_matches(['"', '\'']);
    let is_one_of = |words: &[&str]| words.iter().any(|word| value.eq_ignore_ascii_case(word));
    if is_one_of(&["true", "yes", "on"]) {
        Some(true)
    } else {
        is_one_of(&["false", "no", "off", "disable", "disabled"]).then_some(false)
    }
}

/// The name of the setting that the line turns the unsafe way.
fn unsafe_setting<'a>(line: &Line<'a>) -> Option<&'a str> {
    let set =
        line.tokens.windows(3).filter(|three| matches!(three[1], "=" | ":" | "=>" | "(" | ",")).find_map(|three| {
            let name = three[0].trim_matches(['"', '\'']);
            let is_zero =
                three[2].trim_matches(['"', '\'']) == "0" && name.contains('_') && !name.contains(char::is_lowercase);
            let value = truth(three[2]).or(is_zero.then_some(false))?;
            // In `f(tls, false)` the word is another argument, unless it is an option's constant.
            if name.contains(' ')
                || three[1] == "," && name.contains(char::is_lowercase)
                || pieces(name).first().is_some_and(|first| matches!(first.as_str(), "is" | "has" | "was"))
            {
                return None;
            }
            // A type's constructor takes anything, and a local variable is no setting.
            let is_constructor = three[1] == "(" && name.starts_with(char::is_uppercase) && line.has(&["new"]);
            if is_constructor || line.has(&["bool", "boolean", "let", "mut"]) && name.contains(char::is_lowercase) {
                return None;
            }
            let defends = has_piece(name, DEFENCES) || name.eq_ignore_ascii_case("httponly");
            let endangers =
                has_piece(name, DANGERS) || name == "shell" || name == "DEBUG" || defends && has_piece(name, REVERSALS);
            (if endangers { value } else { defends && !value }).then_some(name)
        });
    set.or_else(|| line.tokens.iter().copied().find(|token| SWITCHES.contains(token)))
        .or_else(|| FLAGS.iter().copied().find(|flag| line.text.contains(flag)))
}

pub(super) fn detect(reading: &Reading<'_>, _: &Surroundings<'_>) -> Seen {
    if matches!(reading.sketch.role, Role::Test | Role::Docs) {
        return None;
    }
    let is_import = |line: &Line<'_>| reading.examined.outline(crate::Side::Head).is_import(line.row);
    let (line, name) =
        reading.added().filter(|line| !is_import(line)).find_map(|line| Some(line).zip(unsafe_setting(line)))?;
    added(line, format!("turns a security switch, `{name}`, the unsafe way"))
        .filter(|_| !reading.removed().any(|line| unsafe_setting(line) == Some(name)))
}
