//! Values whose telling name is not beside them: a block's label, a sibling key, an attribute, or a Secret's kind.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use regex::Regex;

use super::name::{is_in, is_name_char};
use super::{Secret, Source, ahead, assignment, behind, line_before, lines, literal, run, value};
use crate::base::text::{indent, spaced};

/// How far from a name its record is read.
const RECORD_BYTES: usize = 1000;

/// The keys of a Secret that are hidden, but guard nothing by themselves.
const OPEN_KEYS: &str = "address bucket ca cert crt database db email endpoint host id login name port pub region server \
                         user username";

/// A key under which a record keeps its value, up to that value.
static VALUE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    let key = r"(?i-u:\b(?:[a-z]*_?value|default|plaintext|secret_?(?:string|data)))";
    Regex::new(&format!(r#"{key}\\?["']?[ \t]*(?:=>|[:=])[ \t]*"#)).expect("the tests compile it")
});

/// The value of the element, block or record that the name at `name` labels.
pub(super) fn labelled(source: &Source<'_>, name: Range<usize>) -> Option<Range<usize>> {
    let text = source.text;
    let line = line_before(text, name.start, 200);
    // A label may be a path, as in `/shop/db/password`.
    let lead = line.trim_end_matches(|c| is_name_char(c) || "/.".contains(c));
    // An element's name may have a namespace.
    let tag = lead.strip_suffix(':').map(|lead| lead.trim_end_matches(is_name_char)).filter(|lead| lead.ends_with('<'));
    let lead = tag.unwrap_or(lead);
    let after = ahead(text, name.end, RECORD_BYTES);
    let key = lead.trim_end_matches(['"', '\'', '\\', ' ']).strip_suffix([':', '=']);
    let key = key.map(|key| key.trim_end_matches(['"', '\'', '\\', ' '])).unwrap_or_default();
    let is_named = ["name", "key", "id", "type"]
        .iter()
        .any(|ending| behind(key, key.len(), 4).to_ascii_lowercase().ends_with(ending));

    if lead.ends_with('<') && !line.ends_with('/') || is_named && lead.rfind('<') > lead.rfind('>') {
        let start = name.start - (line.len() - lead.rfind('<')?);
        let end = name.end + after.find('>')?;
        return value_in(source, start..end).or_else(|| content(text, end + 1));
    }
    if lead.ends_with('>') && after.starts_with("</") {
        let next = name.end + after.find('>')? + 1;
        return is_value_tag(ahead(text, next, 80).trim_start()).then(|| content(text, next))?;
    }

    let rest = after.trim_start_matches(['"', '\'', '\\']);
    let opened = rest.trim_start_matches([':', '=', ' ']);
    let opens_block = opened.starts_with('{') || rest.starts_with(':') && opened.starts_with(['\r', '\n']);
    let is_argument = lead.ends_with(literal::is_quote) && rest.starts_with(',');
    let column = run(line, |c| " \t-".contains(c));
    let record = match lead.rfind(['{', '(']) {
        Some(open) if is_named && lead[open..].starts_with('{') => {
            name.start - (line.len() - open)..name.end + after.len()
        }
        Some(open) if is_named => name.start - (line.len() - open)..under(text, name.end, column + 1, RECORD_BYTES),
        None if is_named => {
            above(text, name.start - line.len(), column, RECORD_BYTES)..under(text, name.end, column, RECORD_BYTES)
        }
        _ if opens_block || is_argument => name.end..under(text, name.end, column + 1, RECORD_BYTES),
        _ => return None,
    };
    value_in(source, record.start..text[name.end..record.end].find('}').map_or(record.end, |end| name.end + end))
}

/// Where the lines after the one at `from` stop being indented by `column` or more.
fn under(text: &str, from: usize, column: usize, limit: usize) -> usize {
    let rest = ahead(text, from, limit);
    let is_outside = |line: &str| !line.trim().is_empty() && (indent(line) < column || line.starts_with("---"));
    from + lines(rest).skip(1).find(|(_, line)| is_outside(line)).map_or(rest.len(), |(start, _)| start)
}

/// Where the record starts that has a key in `column` of the line that starts at `line_start`.
fn above(text: &str, line_start: usize, column: usize, limit: usize) -> usize {
    let mut start = line_start;
    for line in behind(text, line_start, limit).split_inclusive('\n').rev() {
        let opens_item =
            indent(ahead(text, start, column)) < column && text[start..].trim_start_matches(' ').starts_with('-');
        if opens_item || line.starts_with("---") || run(line, |c| " \t-".contains(c)) < column {
            break;
        }
        start -= line.len();
    }
    start
}

fn value_in(source: &Source<'_>, record: Range<usize>) -> Option<Range<usize>> {
    let start = record.start + VALUE_KEY.find(&source.text[record])?.end();
    let bare =
        || source.has_bare_values.then(|| start..start + run(ahead(source.text, start, 4096), |c| !c.is_whitespace()));
    assignment::quoted(source.text, start, |_| false).or_else(bare)
}

fn is_value_tag(text: &str) -> bool {
    let tag = text.strip_prefix('<').map(|tag| tag[..run(tag, is_name_char)].to_ascii_lowercase());
    tag.is_some_and(|tag| tag.ends_with("value") || is_in("string td dd", &tag))
}

/// The one line of text in the element whose opening tag ends at `start`, or in its `<value>`.
fn content(text: &str, start: usize) -> Option<Range<usize>> {
    let all = ahead(text, start, 4096);
    let mut rest = all.trim_start();
    if is_value_tag(rest) {
        rest = rest.split_once('>')?.1.trim_start();
    }
    let (rest, closing) = rest.strip_prefix("<![CDATA[").map_or((rest, "</"), |rest| (rest, "]]>"));
    let written = rest.split_once(closing)?.0.trim_end();
    let from = start + all.len() - rest.len();
    (!written.contains(['\n', '<'])).then_some(from..from + written.len())
}

/// Every value under `data` or `stringData` of a Kubernetes Secret, whatever its key.
pub(super) fn scan(source: &Source<'_>, found: &mut Vec<Secret>) {
    let text = source.text;
    let mut seen_to = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), "Secret") {
        let line = line_before(text, at, 80);
        let column = run(line, |c| " \t-".contains(c));
        let is_kind = line[column..].chars().filter(|c| !" \"'".contains(*c)).eq("kind:".chars());
        if at - line.len() < seen_to || !is_kind || text[at + "Secret".len()..].starts_with(is_name_char) {
            continue;
        }
        let start = above(text, at - line.len(), column, at - line.len() - seen_to);
        seen_to = under(text, at, column, text.len());
        data_of_secret(text, start..seen_to, column, found);
    }
}

fn data_of_secret(text: &str, record: Range<usize>, column: usize, found: &mut Vec<Secret>) {
    // The key of the record that the line is under, and how far that one's own keys are indented.
    let (mut section, mut keys) = ("", None);
    for (start, line) in lines(&text[record.clone()]) {
        let depth = run(line, |c| " \t-".contains(c));
        let written = line[depth..].trim_end();
        if written.is_empty() || written.starts_with('#') || written.starts_with("{{") {
            continue;
        }
        let (key, rest) = written.split_once(':').unwrap_or(("", written));
        let key = key.trim_matches(literal::is_quote);
        if depth <= column {
            (section, keys) = (key, None);
        }
        if !matches!(section, "data" | "stringData") {
            continue;
        }
        let is_entry = depth > column && depth <= *keys.get_or_insert(depth);
        let rest = if is_entry || depth <= column { rest.trim_start() } else { written };
        let from = record.start + start + depth + written.len() - rest.len();
        let bytes = match assignment::quoted(text, from, |_| false).filter(|_| is_entry) {
            Some(inside) => inside,
            None if depth <= column && rest.len() > 2 && rest.ends_with('}') && rest.starts_with('{') => {
                from + 1..from + rest.len() - 1
            }
            None => from..from + rest.split(" #").next().unwrap_or(rest).len(),
        };
        let stored = &text[bytes.clone()];
        if value::is_reference(stored) && !(section == "data" && stored.starts_with('/')) {
            continue;
        }
        let decoded = base64::engine::general_purpose::STANDARD.decode(stored).ok().filter(|_| section == "data");
        let meant = decoded.as_deref().map_or(stored.into(), String::from_utf8_lossy);
        let is_open = spaced(key).rsplit(' ').next().is_some_and(|last| is_in(OPEN_KEYS, last));
        let is_likely = is_entry && !is_open && !value::is_ciphertext(stored) && is_credential(meant.trim_end());
        found.push(match is_likely {
            true => assignment::reported(key, bytes, assignment::RULE.severity),
            false => Secret::hidden("password", bytes),
        });
    }
}

fn is_credential(meant: &str) -> bool {
    let has_password = |(_, rest): (&str, &str)| rest.split_once('@').is_some_and(|(user, _)| user.contains(':'));
    value::is_chosen(meant)
        && meant
            .split_once("://")
            .map_or_else(|| !value::is_wordy(meant) && meant.contains(char::is_alphabetic), has_password)
        && !value::is_name_of_one(meant)
}
