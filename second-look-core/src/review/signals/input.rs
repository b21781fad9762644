//! Code that reads what someone outside the program can send it.

use super::edit::Reading;
use crate::{EntityChange, EntityKind};

const REQUESTS: &[&str] = &["request", "Request", "req"];
/// What of a request its sender chooses.
const SENT: &[&str] = &[
    "args",
    "body",
    "Body",
    "cookies",
    "Cookies",
    "Cookie",
    "data",
    "files",
    "form",
    "Form",
    "FormValue",
    "GET",
    "POST",
    "get_json",
    "getHeader",
    "getParameter",
    "Header",
    "headers",
    "Headers",
    "json",
    "params",
    "query",
    "Query",
];
const SOURCES: &[&str] = &[
    "argv",
    "stdin",
    "Stdin",
    "FormValue",
    "FromBody",
    "FromForm",
    "FromQuery",
    "PathVariable",
    "RequestBody",
    "RequestParam",
    "_COOKIE",
    "_GET",
    "_POST",
    "_REQUEST",
];

/// How the part's added lines take outside input, as words to follow `takes outside input`.
pub(super) fn taken(reading: &Reading<'_>) -> Option<String> {
    let read = reading.added().find_map(|line| {
        let of_request = |at: usize| {
            let [owner, ".", field, after @ ..] = &line.tokens[at..] else { return None };
            // A client fills in the same fields.
            let is_written = matches!(after, ["=", ..] | [".", "Set" | "Add" | "set" | "add", ..]);
            (REQUESTS.contains(owner) && SENT.contains(field) && !is_written).then(|| format!("{owner}.{field}"))
        };
        let source = || line.tokens.iter().find(|token| SOURCES.contains(token)).map(|&token| token.to_owned());
        let is_import = reading.examined.outline(crate::Side::Head).is_import(line.row);
        (0..line.tokens.len()).find_map(of_request).or_else(source).filter(|_| !is_import)
    });
    let mut new = reading.sketch.entities.iter().filter(|entity| entity.change == EntityChange::Added);
    read.map(|name| format!(" from `{name}`"))
        .or_else(|| new.any(|it| it.item.kind == EntityKind::Route).then(String::new))
}
