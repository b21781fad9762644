//! Reads the text of `.second-look.toml`. What is wrong in it is reported, and the rest is used.

use toml::{Table, Value};

use super::globs::Globs;
use super::{family, pasted_character, toml_problem};
use crate::base::text;
use crate::{Access, NoiseLabel, NotDone};

/// What is left out when the whole file is unusable.
pub(super) const ALL_SETTINGS: &str = "the repository's settings";

const KEYS: &[&str] = &["exclude", "sensitive", "criteria-heading", "noise", "rules-off", "egress"];
const NOISE_KEYS: &[&str] = &["generated", "vendored", "snapshot", "fixture", "source"];

/// What the file sets.
#[derive(Default)]
pub(super) struct Written {
    pub exclude: Globs,
    pub sensitive: Globs,
    pub criteria_heading: Option<String>,
    pub noise: Vec<(NoiseLabel, Globs)>,
    pub source: Globs,
    /// By the name of a rule or of a family.
    pub rules_off: Vec<(String, Globs)>,
    pub egress: Vec<(Access, Vec<String>)>,
    /// Why a rule that may protect a file is lost.
    pub unknown_egress: Option<String>,
}

impl Written {
    pub fn parse(text: &str, rules: &[&str]) -> (Self, Vec<NotDone>) {
        let mut reader = Reader { rules, ..Reader::default() };
        match text.parse::<Table>() {
            Ok(table) => {
                table.iter().for_each(|(key, value)| reader.top(key, value));
                let stray = table.iter().find(|(key, value)| plain(key) != "egress" && has_rule(key, value));
                let why = stray.map(|(key, _)| format!("`{key}` has a rule that belongs under `[egress]`"));
                reader.written.unknown_egress = reader.written.unknown_egress.or(why);
            }
            Err(error) => {
                reader.problems.push(NotDone::new(ALL_SETTINGS, toml_problem(text, error.span(), error.message())))
            }
        }
        (reader.written, reader.problems)
    }
}

#[derive(Default)]
struct Reader<'r> {
    rules: &'r [&'r str],
    written: Written,
    problems: Vec<NotDone>,
}

impl Reader<'_> {
    fn top(&mut self, key: &str, value: &Value) {
        match (plain(key).as_str(), value) {
            ("exclude", _) => self.written.exclude = self.globs(key, value),
            ("sensitive", _) => self.written.sensitive = self.globs(key, value),
            ("criteria-heading", Value::String(heading)) if !heading.trim().is_empty() => {
                self.written.criteria_heading = Some(heading.trim().to_owned());
            }
            ("criteria-heading", _) => self.refuse(key, "it must be a heading's text, in quotes"),
            ("noise", Value::Table(table)) => table.iter().for_each(|(key, value)| self.noise(key, value)),
            ("rules-off", Value::Table(table)) => table.iter().for_each(|(key, value)| self.rule_off(key, value)),
            ("egress", _) => {
                value
                    .as_array()
                    .map_or(std::slice::from_ref(value), Vec::as_slice)
                    .iter()
                    .for_each(|rules| self.egress(rules));
            }
            (name @ ("noise" | "rules-off"), _) => self.refuse(key, format!("it must be a table, as in `[{name}]`")),
            (name, _) if NOISE_KEYS.contains(&name) => self.refuse(key, "it belongs under `[noise]`"),
            (name, _) => self.unknown(key, name, KEYS),
        }
    }

    fn noise(&mut self, key: &str, value: &Value) {
        let shown = format!("noise.{key}");
        let label = match plain(key).as_str() {
            "generated" => NoiseLabel::Generated,
            "vendored" => NoiseLabel::Vendored,
            "snapshot" => NoiseLabel::Snapshot,
            "fixture" => NoiseLabel::Fixture,
            "source" => return self.written.source = self.globs(&shown, value),
            name => return self.unknown(&shown, name, NOISE_KEYS),
        };
        let paths = self.globs(&shown, value);
        self.written.noise.push((label, paths));
    }

    fn egress(&mut self, rules: &Value) {
        let before = self.problems.len();
        if !rules.is_table() {
            self.refuse("egress", "it must be a table, as in `[egress]`");
        }
        let mut allows = false;
        for (key, value) in rules.as_table().into_iter().flatten() {
            let shown = format!("egress.{key}");
            let access = match plain(key).as_str() {
                "deny" => Access::Deny,
                "redact" => Access::Redact,
                "allow" => {
                    allows = true;
                    continue;
                }
                name => {
                    self.unknown(&shown, name, &["deny", "redact"]);
                    continue;
                }
            };
            let patterns: Vec<String> = self.patterns(&shown, value).map(str::to_owned).collect();
            // The gate takes a backslash for a slash too.
            let slashed: Vec<String> = patterns.iter().map(|pattern| pattern.replace('\\', "/")).collect();
            self.compiled(&shown, slashed.iter().map(String::as_str));
            self.written.egress.push((access, patterns));
        }
        if let Some(problem) = self.problems.get(before) {
            self.written.unknown_egress = Some(format!("{}: {}", problem.what, problem.why));
        }
        if allows {
            self.refuse(
                "egress.allow",
                "a repository may only tighten the rules; `allow` belongs in your own settings",
            );
        }
    }

    fn rule_off(&mut self, key: &str, value: &Value) {
        let shown = format!("rules-off.{key}");
        let name = plain(key.trim_end_matches(['*', '/']));
        let known: Vec<&str> = self.rules.iter().flat_map(|&rule| [family(rule), rule]).collect();
        if known.contains(&name.as_str()) {
            let paths = self.globs(&shown, value);
            self.written.rules_off.push((name, paths));
        } else {
            self.unknown(&shown, &name, &known);
        }
    }

    fn globs(&mut self, key: &str, value: &Value) -> Globs {
        let patterns = self.patterns(key, value);
        self.compiled(key, patterns)
    }

    /// A list of patterns, or one alone.
    fn patterns<'v>(&mut self, key: &str, value: &'v Value) -> impl Iterator<Item = &'v str> + use<'v> {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if let Some(other) = values.iter().find(|value| !value.is_str()) {
            self.refuse(
                key,
                format!("it takes patterns in quotes, as in `[\"docs/**\"]`, not this {}", other.type_str()),
            );
        }
        values.iter().filter_map(Value::as_str)
    }

    fn compiled<'v>(&mut self, key: &str, patterns: impl Iterator<Item = &'v str>) -> Globs {
        let (globs, refused) = Globs::new(patterns);
        self.problems.extend(refused.into_iter().map(|why| NotDone::new(format!("a pattern of `{key}`"), why)));
        globs
    }

    fn unknown(&mut self, key: &str, name: &str, known: &[&str]) {
        if let Some(why) = pasted_character(name) {
            return self.refuse(key, why);
        } else if KEYS.contains(&name) {
            return self.refuse(key, "it belongs at the top of the file, above any `[table]`");
        }
        self.refuse(key, format!("there is no such name; the nearest is `{}`", text::nearest(name, known)));
    }

    fn refuse(&mut self, key: &str, why: impl Into<String>) {
        self.problems.push(NotDone::new(format!("the setting `{key}`"), why));
    }
}

/// Whether an egress rule stands anywhere in a setting.
fn has_rule(key: &str, value: &Value) -> bool {
    matches!(plain(key).as_str(), "egress" | "deny" | "redact")
        || value.as_table().into_iter().flatten().any(|(key, value)| has_rule(key, value))
        || value.as_array().into_iter().flatten().any(|value| has_rule("", value))
}

/// A key as the manual spells it.
fn plain(key: &str) -> String {
    key.trim().to_ascii_lowercase().replace(['_', ' '], "-")
}
