//! What a repository says about its own reviews.

mod file;
mod globs;
mod pasted;
mod protected;
#[cfg(test)]
mod tests;

use file::Written;
pub(crate) use globs::Globs;
pub use pasted::{pasted_character, toml_problem};
pub(crate) use protected::Protected;

use crate::base::limits;
use crate::{Access, EntryKind, Error, NoiseLabel, NotDone, Options, RepoPath, Result, Snapshot};

/// The name of the settings file, at the root of a snapshot.
pub(crate) const FILE_NAME: &str = ".second-look.toml";

/// The base snapshot's `.second-look.toml`, with the caller's excludes.
#[derive(Default)]
pub(crate) struct Settings {
    /// The caller's patterns, which overrule the repository's.
    asked_excludes: Globs,
    written: Written,
    /// What the excludes and egress rules were made from.
    sources: String,
}

impl Settings {
    /// Adds the caller's excludes. A bad pattern among them is an error.
    pub fn with(self, options: &Options) -> Result<Self> {
        let (asked_excludes, refused) = Globs::new(options.excludes.iter().map(String::as_str));
        if let Some(why) = refused.first() {
            return Err(Error::Invalid(format!("cannot exclude: {why}. Write it as a line of a .gitignore file")));
        }
        Ok(Self { asked_excludes, sources: format!("{:?} {}", options.excludes, self.sources), ..self })
    }

    /// The settings that a snapshot holds, and what of them could not be used. They may turn off any of `rules`.
    pub fn of(snapshot: &dyn Snapshot, rules: &[&str]) -> (Self, Vec<NotDone>) {
        let text = text_in(snapshot);
        let (mut written, problems) = match &text {
            Ok(text) => Written::parse(text, rules),
            Err(why) => (Written::default(), vec![NotDone::new(file::ALL_SETTINGS, why)]),
        };
        let may_have_rules = text
            .as_ref()
            .map_or(true, |text| ["egress", "deny", "redact"].iter().any(|word| text.to_lowercase().contains(word)));
        let loses_rules = |problem: &&NotDone| problem.what == file::ALL_SETTINGS && may_have_rules;
        if let Some(problem) = problems.iter().find(loses_rules) {
            written.unknown_egress = Some(problem.why.clone());
        }
        (Self { written, sources: text.unwrap_or_default(), ..Self::default() }, problems)
    }

    /// Adds the egress rules that another snapshot holds.
    pub fn tightened_by(mut self, snapshot: &dyn Snapshot) -> Self {
        let (Self { written, sources, .. }, _) = Self::of(snapshot, &[]);
        self.written.egress.extend(written.egress);
        self.sources += &sources;
        self.written.unknown_egress = self.written.unknown_egress.or(written.unknown_egress);
        self
    }

    /// The repository's egress rules, each with its patterns as they were written.
    pub fn egress(&self) -> &[(Access, Vec<String>)] {
        &self.written.egress
    }

    /// Why some of the repository's egress rules could not be read, if so.
    pub fn unknown_egress(&self) -> Option<&str> {
        self.written.unknown_egress.as_deref()
    }

    /// Differs between settings that withhold different files.
    pub fn fingerprint(&self) -> &str {
        &self.sources
    }

    pub fn excludes(&self, path: &RepoPath) -> bool {
        self.asked_excludes.verdict(path).unwrap_or_else(|| self.written.exclude.matches(path))
    }

    pub fn is_sensitive(&self, path: &RepoPath) -> bool {
        self.written.sensitive.matches(path)
    }

    pub fn turns_off(&self, rule: &str, path: &RepoPath) -> bool {
        let family = family(rule);
        self.written.rules_off.iter().any(|(name, paths)| (name == rule || name == family) && paths.matches(path))
    }

    /// Whether the repository says that a file is never noise, whatever its name or marker.
    pub fn is_source(&self, path: &RepoPath) -> bool {
        self.written.source.matches(path)
    }

    /// The label that the repository gives a file.
    pub fn label(&self, path: &RepoPath) -> Option<NoiseLabel> {
        self.written.noise.iter().find(|(_, paths)| paths.matches(path)).map(|&(label, _)| label)
    }

    /// The heading under which a linked issue lists its criteria.
    pub fn criteria_heading(&self) -> Option<&str> {
        self.written.criteria_heading.as_deref()
    }
}

/// The settings file's text, which is empty if there is none.
fn text_in(snapshot: &dyn Snapshot) -> Result<String, String> {
    let unreadable = |error: Error| format!("it could not be read: {error}");
    let mut entries = snapshot.list(&snapshot.root()).map_err(unreadable)?;
    entries.retain(|entry| is_settings_file(&entry.path));
    // A patch can claim that the base had a folder of that name, which must not hide the file.
    let chosen = entries.into_iter().max_by_key(|entry| (entry.kind != EntryKind::Folder, entry.path.clone()));
    let Some(entry) = chosen else { return Ok(String::new()) };
    if !entry.kind.is_file() {
        return Err("it is not a regular file, and links are not followed".to_owned());
    }
    let too_large = || format!("it is larger than {} KiB; shorten it", limits::SETTINGS_BYTES >> 10);
    if snapshot.size(&entry).is_some_and(|size| size > limits::SETTINGS_BYTES as u64) {
        return Err(too_large());
    }
    let bytes =
        snapshot.prepare(std::slice::from_ref(&entry)).and_then(|()| snapshot.read(&entry)).map_err(unreadable)?;
    if bytes.len() > limits::SETTINGS_BYTES {
        return Err(too_large());
    }
    let (text, _) = crate::base::text::decode(&bytes).ok_or("it is not text; save it as UTF-8")?;
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub(crate) fn is_settings_file(path: &RepoPath) -> bool {
    path.as_bytes().eq_ignore_ascii_case(FILE_NAME.as_bytes())
}

/// The part of a rule's name before its slash.
fn family(rule: &str) -> &str {
    rule.split('/').next().unwrap_or(rule)
}
