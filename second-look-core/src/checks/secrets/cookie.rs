//! The values of cookies, which may look like any word.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Cues, Secret, Source, value};

/// What a server says of a cookie, after its value.
const ATTRIBUTES: &[&str] = &["domain", "expires", "max-age", "path", "priority", "samesite"];

/// Each form of [`WRITTEN`] holds one of these.
pub(super) const CUES: [&str; 2] = ["cookie", "curl"];

/// Where cookies are written out. The first group is a list of them, and any other one value.
pub(super) static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"(?:["']?\]?[ \t]*[:=][ \t]*["'`]?|["'], ?["'`]| ["'])"#;
    let pair = r#"[[:word:].-]+=[^[:space:];"'`=][^[:space:];"'`]*"#;
    let forms = [
        format!(r#"(?:(?i-u:cookie){before}|--cookie |curl(?: [ -~]{{0,120}}?)? -b ["']?)({pair}(?:; ?{pair})*)"#),
        r#"(?i-u:cookie)["']?\]?[ \t]*[:=][ \t]*["']([[:word:].%+/-]{8,})["']"#.to_owned(),
        r#"(?m:Cookie: ([[:word:].%+/-]{8,})\r?$)"#.to_owned(),
        r#"(?i-u:cookies)["']?[ \t]*[:=][ \t]*\{[[:space:]]*["']?[[:word:].-]+["']?: ?["']([^"'\r\n]+)["']"#.to_owned(),
    ];
    Regex::new(&forms.join("|")).expect("the tests compile it")
});

pub(super) fn scan(source: &Source<'_>, cues: &Cues, found: &mut Vec<Secret>) {
    if !cues.has_cookie {
        return;
    }
    let values = values(source.text).into_iter().filter(|bytes| !value::is_reference(&source.text[bytes.clone()]));
    found.extend(values.map(|bytes| Secret::hidden("cookie", bytes)));
}

fn values(text: &str) -> Vec<Range<usize>> {
    let mut values = Vec::new();
    for groups in WRITTEN.captures_iter(text) {
        values.extend(groups.iter().skip(2).flatten().map(|value| value.range()));
        let Some(list) = groups.get(1) else { continue };
        let mut end = list.start();
        for pair in list.as_str().split(';') {
            end += pair.len();
            let (name, value) = pair.split_once('=').unwrap_or_default();
            if !ATTRIBUTES.iter().any(|attribute| attribute.eq_ignore_ascii_case(name.trim())) {
                values.push(end - value.len()..end);
            }
            end += 1;
        }
    }
    values
}
