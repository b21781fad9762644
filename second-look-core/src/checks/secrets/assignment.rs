//! Values given to a name that says that they are credentials.

use std::ops::Range;

use super::name::{self, Kind, Name, is_in, is_name_char};
use super::{Secret, Source, ahead, behind, literal, rule, run, structure, value};
use crate::Severity;
use crate::base::text::spaced;
use crate::checks::outcome::Rule;

pub(super) static RULE: Rule = rule("secret/credential-assignment", Severity::ShouldFix);

/// The most that is read before a name.
const LEAD_BYTES: usize = 64;
/// The most that may stand between a name and its value.
const GAP_BYTES: usize = 120;
const VALUE_BYTES: usize = 4096;

/// What may stand between `=` and a string, and leaves it the value.
const WRAPPERS: &[&str] = &[
    "(",
    "\\\n",
    "\\\r\n",
    "[]byte(",
    "String::from(",
    "Some(",
    "new String(",
    "Buffer.from(",
    "SecretStr(",
    "Field(default=",
    "ConvertTo-SecureString ",
];

/// How a value is given.
struct Given {
    bytes: Range<usize>,
    /// Whether the syntax leaves no doubt that this is text, and that it belongs to the name.
    is_plain: bool,
}

pub(super) fn scan(source: &Source<'_>, names: &[(Range<usize>, Name<'_>)], found: &mut Vec<Secret>) {
    let text = source.text;
    let mut seen_to = 0;
    for (bytes, name) in names {
        if bytes.start < seen_to {
            continue;
        }
        let lead = behind(text, bytes.start, LEAD_BYTES);
        let beside = given(source, lead, name.written, bytes.end).and_then(|given| {
            let secret = judge(source, *name, given.bytes.clone(), given.is_plain);
            if secret.is_some() || given.bytes.len() >= GAP_BYTES {
                seen_to = given.bytes.end;
            }
            secret
        });
        let secret =
            beside.or_else(|| judge(source, *name, structure::labelled(source, bytes.clone())?, true)).or_else(|| {
                judge(source, Name { is_sure: false, ..*name }, loosely_given(source, *name, bytes.clone())?, true)
            });
        found.extend(secret);
    }
}

/// The secret at `bytes`, if what stands there for `name` may be one. `is_plain` is as in [`Given`].
pub(super) fn judge(source: &Source<'_>, name: Name<'_>, bytes: Range<usize>, is_plain: bool) -> Option<Secret> {
    let text = source.text;
    let has_scheme = scheme_length(&text[bytes.clone()]) > 0;
    let bytes = without_scheme(text, default_of_variable(text, bytes));
    let written = &text[bytes.clone()];
    if value::is_reference(written) || written.contains("://") || written.starts_with("-----") {
        return None;
    }
    // A version or a part is pinned too.
    if spaced(name.written).ends_with("pin") && !written.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let is_random = written.len() >= 12 && !written.contains(' ') && value::looks_random(written);
    let is_mixed = !value::is_wordy(written) && written.contains(char::is_alphabetic) && !is_version(written);
    let is_likely = name.is_sure
        && value::is_chosen(written)
        && match name.kind {
            _ if is_random => true,
            _ if !is_plain => false,
            Kind::Password => is_mixed || source.is_env_file() && written.len() >= 8,
            Kind::Token => is_mixed && written.len() >= 16 && written.contains(|c: char| c.is_ascii_digit()),
        };
    if is_likely && !guards_nothing(source, name, bytes.clone()) {
        let is_grave = source.is_env_file() || is_plain && is_random && written.len() >= 20;
        let secret = reported(name.written, bytes, if is_grave { Severity::MustFix } else { RULE.severity });
        return Some(Secret { kind: word_for(name.kind), ..secret });
    }
    // The name itself is a label, as in `"password": "Password"`.
    let is_label =
        value::is_label(written) || name.written.to_ascii_lowercase().contains(&written.to_ascii_lowercase());
    let is_number = written.len() >= 4 && written.bytes().all(|byte| byte.is_ascii_digit());
    let is_enough = source.is_env_file()
        || written.len() >= name.shortest_word
        || (is_mixed || has_scheme) && written.len() >= 8
        || is_number && name.kind == Kind::Password;
    (is_likely || is_random || is_plain && !is_label && is_enough).then(|| Secret::hidden(word_for(name.kind), bytes))
}

fn word_for(kind: Kind) -> &'static str {
    if kind == Kind::Password { "password" } else { "token" }
}

/// A finding on the value of `name`.
pub(super) fn reported(name: &str, bytes: Range<usize>, severity: Severity) -> Secret {
    // What looks like a name may be the tail of another secret.
    let what = if value::looks_random(name) {
        "a credential".to_owned()
    } else {
        format!("a value for `{}`", name.trim_start_matches('-'))
    };
    Secret::new(&RULE, what, bytes, Some(severity))
}

/// Whether the value is made to be committed: it is encrypted, or only says which secret to use.
fn guards_nothing(source: &Source<'_>, name: Name<'_>, bytes: Range<usize>) -> bool {
    let (written, words) = (&source.text[bytes.clone()], spaced(name.written));
    let names_a_store = words.ends_with("secret") || words.ends_with("key");
    // In an environment file, a key is often a few words that someone made up.
    let is_own_value = source.is_env_file() && !words.contains("password") && !written.contains('/');
    words.split(' ').any(|word| is_in("encrypted sealed", word))
        || value::is_ciphertext(ahead(source.text, bytes.start, bytes.len().max(16)))
        || value::is_name_of_one(written) && (names_a_store && !is_own_value || !written.contains(char::is_lowercase))
}

/// How many bytes at the end of `lead` open a variable, as `${` and `${db.` do.
fn opened_variable(lead: &str) -> Option<usize> {
    let before = lead.trim_end_matches(|c| is_name_char(c) || c == '.').strip_suffix("${")?;
    Some(lead.len() - before.len())
}

/// The default in `${NAME:-default}` or `${NAME:default}`, or else all of `bytes`.
fn default_of_variable(text: &str, bytes: Range<usize>) -> Range<usize> {
    let inside = text[bytes.clone()].strip_prefix("${").and_then(|rest| rest.strip_suffix('}'));
    match inside.and_then(|inside| inside.split_once(':')) {
        Some((name, rest))
            if !is_in("env file ssm secret vault self opt var", name)
                && !name.contains(['{', ' '])
                && !rest.starts_with(['?', '+']) =>
        {
            bytes.end - 1 - rest.strip_prefix(['-', '=']).unwrap_or(rest).len()..bytes.end - 1
        }
        _ => bytes,
    }
}

/// A value that follows its name with no operator, or in a sentence. It is too unsure to report.
fn loosely_given(source: &Source<'_>, name: Name<'_>, bytes: Range<usize>) -> Option<Range<usize>> {
    let text = source.text;
    let (lead, after) = (super::line_before(text, bytes.start, LEAD_BYTES), ahead(text, bytes.end, 300));
    let after = after.lines().next()?;
    let offset = |rest: &str| bytes.end + after.len() - rest.len();
    if let Some(length) = opened_variable(lead) {
        return Some(bytes.start - length..bytes.end + after.find('}')? + 1);
    }
    let words = spaced(name.written);
    // As in `put("password", "…")`.
    let call = lead.strip_suffix(literal::is_quote).and_then(|lead| lead.trim_end().strip_suffix('('));
    if call.is_some_and(|call| call.ends_with(char::is_alphanumeric)) {
        let rest = after.strip_prefix(literal::is_quote)?.strip_prefix(',')?.trim_start();
        return quoted(text, offset(rest), |_| false)
            .filter(|value| ahead(text, value.end + 1, 8).trim_start().starts_with(')'));
    }
    if let Some(rest) = after.strip_prefix('(') {
        let looks_up =
            words.ends_with("secret") || words.split(' ').any(|word| is_in("get getpass ask has is prompt read", word));
        return quoted(text, offset(rest), |_| false).filter(|_| !looks_up && name.shortest_word <= 8);
    }
    // A number needs no quotes, in any syntax.
    if let Some(rest) = after.trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '=']).map(str::trim_start)
        && let digits @ 4.. = run(rest, |c| c.is_ascii_digit())
        && rest[digits..].chars().next().is_none_or(|next| " ,;)}".contains(next))
    {
        return Some(offset(rest)..offset(rest) + digits).filter(|_| name.kind == Kind::Password);
    }
    let rest = after.trim_start_matches(['*', '`']);
    let assigned = rest.trim_start().strip_prefix([':', '=']).map(|rest| rest.trim_start_matches('*'));
    let rest = assigned.or(rest.strip_prefix(" is")).unwrap_or(rest);
    let is_tight = after.starts_with('=') && !rest.starts_with(' ');
    let value = rest.trim_start();
    if assigned.is_none() && value.len() == rest.len() {
        return None;
    }
    let is_open = |quote: char| lead.matches(quote).count() % 2 == 1;
    if let Some(value) = quoted(text, offset(value), is_open) {
        // As in "do not pass `this` to it".
        let is_verb = name.written.eq_ignore_ascii_case("pass")
            && ahead(text, value.end + 1, 2).starts_with(' ')
            && assigned.is_none();
        let is_given = (assigned.is_none() || source.is_prose()) && !is_verb;
        return is_given.then_some(value).filter(|_| name.shortest_word <= 8);
    }
    let word = &value[..run(value, |c| !c.is_whitespace() && !"\"'`;&,<()\\".contains(c))];
    let is_last = value[word.len()..].trim().is_empty();
    let is_value = if assigned.is_some() {
        // A word that holds the name again is a variable.
        let is_variable = word.contains(['.', '['])
            || value::is_wordy(word) && name::all(word, &super::Cues::of(word)).next().is_some();
        (is_tight || is_last && after.starts_with([':', '*'])) && !is_variable && !value[word.len()..].starts_with('(')
    } else {
        // A line of settings, as in `requirepass …` and in `machine … login … password …`.
        let first = lead.split_whitespace().next();
        source.has_bare_values
            && !value[word.len()..].contains(char::is_lowercase)
            && first.is_none_or(|first| is_in("machine default user username enable set snmp-server", first))
    };
    (is_value && source.is_literal(bytes.start)).then(|| offset(value)..offset(value) + word.len())
}

fn is_version(written: &str) -> bool {
    written.trim_start_matches(['^', '~', 'v', '=', '>']).split('.').take(2).all(|number| number.parse::<u32>().is_ok())
}

/// The value after the name that ends at `end`. `lead` is what stands before the name.
fn given(source: &Source<'_>, lead: &str, name: &str, end: usize) -> Option<Given> {
    let text = source.text;
    if opened_variable(lead).is_some() {
        return None;
    }
    let gap = ahead(text, end, GAP_BYTES);
    let offset = |rest: &str| end + gap.len() - rest.len();
    let closed = gap.trim_start_matches(['\\', '"', '\'', '[', ']']);
    let after_name = closed.trim_start_matches([' ', '\t']);
    let after_name = without_type(without_accessors(after_name));
    let operator = [":=", "=>", "?=", "||=", "===", "==", "!==", "!=", "=", ":"]
        .into_iter()
        .find(|sign| after_name.starts_with(sign));
    let rest = match operator {
        Some(sign) => &after_name[sign.len()..],
        None => after_name
            .strip_prefix([',', '('])
            .or(after_name.strip_prefix("||"))
            .or(after_name.strip_prefix("??"))
            .unwrap_or(after_name),
    };
    // In `"Password: " + password + "…"`, the quote ends the string that holds the name.
    let line = lead.rsplit('\n').next().unwrap_or_default();
    let is_open = |quote: char| closed.len() == gap.len() && line.matches(quote).count() % 2 == 1;
    let rest = if source.has_bare_values { without_tag(rest) } else { rest };
    let inner = if operator.is_some() { unwrapped(rest) } else { rest.trim_start() };
    if let Some(bytes) = quoted(text, offset(inner), is_open) {
        let is_choice = operator == Some(":") && line.contains(" ? ") || line.contains("case ");
        let is_own_line = rest[..rest.len() - rest.trim_start().len()].contains('\n');
        return Some(Given {
            bytes,
            is_plain: operator.is_some() && !is_choice && !(is_own_line && operator == Some(":")),
        });
    }
    if let Some(bytes) = operator.and(fallback(rest)).and_then(|rest| quoted(text, offset(rest), is_open)) {
        return Some(Given { bytes, is_plain: false });
    }
    let is_yaml = source.name.ends_with(".yml") || source.name.ends_with(".yaml");
    if is_yaml
        && operator == Some(":")
        && let Some(bytes) = on_next_line(text, offset(rest), line.len() - line.trim_start().len())
    {
        return Some(Given { bytes, is_plain: true });
    }
    let start = offset(rest.trim_start_matches([' ', '\t']));
    if operator.is_none() && !(start > end && (name.starts_with("--") || line.ends_with("ENV "))) {
        return None;
    }
    let rest = ahead(text, start, VALUE_BYTES);
    let scheme = scheme_length(rest);
    let starts_line = line.trim().is_empty() || line.trim_start().chars().all(|c| is_name_char(c) || ". ".contains(c));
    let is_whole_line = source.has_bare_values && starts_line && !source.name.ends_with("sh");
    let is_tight = operator == Some("=") && start == end + 1;
    let in_connection_string = is_tight && line.trim_end().ends_with(';') && line.contains('=');
    let stops = match (is_whole_line, in_connection_string) {
        (true, _) => "\"'`",
        (_, true) => "\"'`;\\",
        _ => "\"'`;&,<>()|\\",
    };
    let length = scheme + run(&rest[scheme..], |c| !c.is_whitespace() && !stops.contains(c));
    let written = &rest[..length];
    let is_variable = is_tight && !name.contains(char::is_lowercase) && !written.contains(['.', '[', '_']);
    let is_sentence = operator == Some(":")
        && rest[length..].strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_alphabetic));
    // In a file of settings, a passphrase runs to the end of its line.
    if is_whole_line && source.name.contains('.') && scheme == 0 && operator.is_some() && !value::is_reference(written)
    {
        let phrase = rest.lines().next().and_then(|line| line.split(" #").next()).unwrap_or_default().trim_end();
        if !phrase.contains(['=', '{', '$']) && !value::looks_random(written) && value::is_wordy(written) {
            return Some(Given { bytes: start..start + phrase.len(), is_plain: true });
        }
    }
    let is_plain = !is_sentence && (source.has_bare_values || in_connection_string || is_variable || scheme > 0);
    let is_code = !is_whole_line && rest[length..].starts_with('(') || !is_plain && written.contains(['.', '[', ':']);
    (!is_code).then_some(Given { bytes: start..start + length, is_plain })
}

/// Skips white space, and what only wraps a string.
fn unwrapped(value: &str) -> &str {
    let mut rest = value.trim_start();
    while let Some(inner) = WRAPPERS.iter().find_map(|wrapper| rest.strip_prefix(*wrapper)) {
        rest = inner.trim_start();
    }
    rest
}

/// Skips YAML's anchor or type before a value, as in `&shared …` and `!!str …`.
fn without_tag(value: &str) -> &str {
    let tag = value.strip_prefix(" &").or(value.strip_prefix(" !!"));
    tag.map(|tag| tag.trim_start_matches(is_name_char)).filter(|rest| rest.starts_with(' ')).unwrap_or(value)
}

/// Skips a property's `{ get; set; }`.
fn without_accessors(after_name: &str) -> &str {
    let rest = after_name.strip_prefix("{ get;").and_then(|rest| rest.split_once('}'));
    rest.map_or(after_name, |(_, rest)| rest.trim_start_matches(' '))
}

/// A YAML value of one word on the line under its key, whose colon ends at `start`.
fn on_next_line(text: &str, start: usize, indent: usize) -> Option<Range<usize>> {
    let (style, rest) = ahead(text, start, GAP_BYTES).split_once('\n')?;
    if !style.chars().all(|c| " |>+-\r".contains(c)) {
        return None;
    }
    let depth = run(rest, |c| c == ' ');
    let from = start + style.len() + 1 + depth;
    let word = ahead(text, from, VALUE_BYTES).lines().next()?.trim_end();
    let is_value = !word.contains(' ') && !word.ends_with(':') && !word.starts_with(['-', '#', '[', '{']);
    (depth > indent && is_value).then_some(from..from + word.len())
}

/// What stands in for a value that is looked up, as after `env.A ||` or `getenv("A",`.
fn fallback(value: &str) -> Option<&str> {
    let value = value.trim_start_matches(' ');
    let (lookup, rest) = value.split_at(run(value, |c| c.is_ascii_alphanumeric() || "_.$[]()'\"".contains(c)));
    let is_open_call = lookup.contains('(') && !lookup.contains(')') && lookup.to_ascii_lowercase().contains("env");
    let signs: &[&str] = if is_open_call { &[","] } else { &["||", "??", "or "] };
    signs.iter().find_map(|sign| rest.trim_start_matches(' ').strip_prefix(sign)).map(str::trim_start)
}

/// Skips a type, as in `: &'static str =` or ` string =`.
fn without_type(after_name: &str) -> &str {
    let rest = after_name.strip_prefix(':').unwrap_or(after_name);
    let (written, rest) = rest.split_at(run(rest, |c| c.is_ascii_alphanumeric() || " &'[]<>?|".contains(c)));
    let is_type = written.to_ascii_lowercase().contains("str") && written.ends_with(' ')
        || written.contains("u8")
        || written.contains("Final");
    if is_type && rest.strip_prefix('=').is_some_and(|next| next.starts_with(char::is_whitespace)) {
        rest
    } else {
        after_name
    }
}

/// The inside of the string that starts at `start`, if one does and ends on that line.
pub(super) fn quoted(text: &str, start: usize, is_open: impl Fn(char) -> bool) -> Option<Range<usize>> {
    let rest = ahead(text, start, VALUE_BYTES);
    let opened =
        rest.strip_prefix("r#").or(rest.strip_prefix(['b', 'f', 'r', 'u', 'L', 'N', '@', '\\'])).unwrap_or(rest);
    let quote = opened.chars().next().filter(|&c| "\"'`".contains(c) && (rest.starts_with('\\') || !is_open(c)))?;
    let opening = if opened.chars().take(3).eq([quote; 3]) { 3 } else { 1 };
    let inside = &opened[opening..];
    let mut escaped = false;
    let length = inside.find(|c| {
        let ends = c == '\n' || c == quote && (!escaped || rest.starts_with('\\'));
        escaped = c == '\\' && !escaped;
        ends
    })?;
    let from = start + rest.len() - inside.len();
    let escape = usize::from(rest.starts_with('\\') && inside[..length].ends_with('\\'));
    inside[length..].starts_with(quote).then_some(from..from + length - escape)
}

fn scheme_length(written: &str) -> usize {
    let starts = |scheme: &&str| written.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme));
    ["bearer ", "basic ", "token "].into_iter().find(starts).map_or(0, str::len)
}

fn without_scheme(text: &str, bytes: Range<usize>) -> Range<usize> {
    bytes.start + scheme_length(&text[bytes.clone()])..bytes.end
}
