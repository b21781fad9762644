//! Which files a model may see.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::copies::Originals;
use crate::base::limits;
use crate::change::settings::{Globs, Protected, Settings};
use crate::change::snapshot::walk;
use crate::checks::secrets::{Masker, is_environment_file};
use crate::lang::role::Role;
use crate::lang::syntax;
use crate::{Access, Change, Entry, Error, FileChange, RepoPath, Result, SessionOptions, Side};

/// One of the reviewer's rules. The first that matches a path decides, ahead of the default rules.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EgressRule {
    /// What a model may see.
    pub access: Access,
    /// The files, as a line of a `.gitignore` file.
    pub pattern: String,
}

impl EgressRule {
    /// A rule with these fields.
    pub fn new(access: Access, pattern: impl Into<String>) -> Self {
        Self { access, pattern: pattern.into() }
    }
}

const DENIED_FOLDERS: &[&str] =
    &[".ssh", ".aws", ".kube", ".azure", ".gnupg", ".password-store", ".git", "secrets", ".secrets"];
const DENIED_NAMES: &[&str] = &[
    ".envrc",
    ".flaskenv",
    ".dev.vars",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".git-credentials",
    ".pgpass",
    ".my.cnf",
    ".htpasswd",
    ".dockercfg",
    ".vault-token",
    ".s3cfg",
    ".boto",
    "credentials",
    "kubeconfig",
];
/// These names are denied with the ending of a data file.
const DENIED_STEMS: &[&str] =
    &["credentials", ".credentials", "secrets", ".secrets", "application_default_credentials"];
const DATA_ENDINGS: &[&str] = &["json", "yml", "yaml", "toml", "xml", "ini", "csv", "txt", "tfrc"];
const DENIED_ENDINGS: &[&str] = &[
    "env",
    "pem",
    "key",
    "ppk",
    "p8",
    "pk8",
    "p12",
    "pfx",
    "jks",
    "jceks",
    "bks",
    "keystore",
    "keychain",
    "kdbx",
    "keytab",
    "kubeconfig",
    "tfstate",
];
/// An ending that only says that a file is a copy of another.
const COPIES: &[&str] = &[".bak", ".backup", ".old", ".orig", ".save", "~"];
/// The endings of exports and dumps, and the words in the names of such files that a tool acts on.
const RECORD_ENDINGS: &[&str] = &["json", "jsonl", "ndjson", "csv", "tsv", "log"];
const OBEYED: &[&str] = &["package", "composer", "deno", "lock", "shrinkwrap", "config", "settings", "manifest"];
const KEY_NAMES: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

pub(super) const IS_A_COPY: &str = "it is a copy of a denied file";
pub(super) const IS_AN_ENVIRONMENT: &str = "it reads as an environment file";

/// A rule that opens holds only as it is written. One that protects holds however it may be meant.
enum Paths {
    Opened(Globs),
    Protected(Protected),
}

/// The reviewer's rules, then the defaults, tightened by the repository's.
#[derive(Default)]
pub(super) struct Policy {
    rules: Vec<(Access, Paths)>,
    /// The repository's rules.
    tightened: Vec<(Access, Protected)>,
    settings: Settings,
    /// Knows which changed files are environment files.
    masker: Arc<Masker>,
    /// For each path of a renamed file, the other one.
    renames: HashMap<RepoPath, RepoPath>,
    pub originals: Originals,
    /// The changed files that have a denied file's content, on either side.
    copies: HashSet<RepoPath>,
    /// Differs between two policies that may judge one change's files differently.
    pub fingerprint: String,
}

impl Policy {
    pub fn new(change: &Change, options: &SessionOptions, settings: Settings, files: &[FileChange]) -> Result<Self> {
        let (rules, root) = (&options.egress, options.root.as_deref());
        let unknown = |why: &str| {
            Error::Invalid(format!(
                "nothing is sent to a model, since the egress rules in .second-look.toml are not known: \
                 {why}. Correct that file"
            ))
        };
        if let Some(why) = settings.unknown_egress() {
            return Err(unknown(why));
        }
        let tighten = |(access, patterns): &(Access, Vec<String>)| {
            Ok((*access, Protected::new(patterns, change, root).map_err(|why| unknown(&why))?))
        };
        let compile = |EgressRule { access, pattern }: &EgressRule| {
            let paths = match access {
                _ if pattern.trim_start().starts_with('!') => Err("write a rule of its own in place of `!`".to_owned()),
                Access::Allow => {
                    let (globs, refused) = Globs::new([pattern.as_str()]);
                    refused.into_iter().next().map_or(Ok(Paths::Opened(globs)), Err)
                }
                _ => Protected::new(std::slice::from_ref(pattern), change, root).map(Paths::Protected),
            };
            Ok((*access, paths.map_err(|why| Error::Invalid(format!("an egress rule is wrong: {why}")))?))
        };
        let renamed = files.iter().filter_map(|file| Some((file.path.clone(), file.old_path.clone()?)));
        Ok(Self {
            rules: rules.iter().map(compile).collect::<Result<_>>()?,
            tightened: settings.egress().iter().map(tighten).collect::<Result<_>>()?,
            masker: change.masker(&options.cancel)?.clone(),
            fingerprint: format!("{rules:?} {}", settings.fingerprint()),
            settings,
            renames: renamed.flat_map(|(new, old)| [(new.clone(), old.clone()), (old, new)]).collect(),
            ..Self::default()
        })
    }

    /// Also withholds what has the content of a denied file of either snapshot. `entries` are the changed files'.
    pub fn knowing_copies(mut self, change: &Change, entries: &HashMap<(Side, RepoPath), Entry>) -> Self {
        let snapshot = |side: Side| if side == Side::Base { &change.base } else { &change.head };
        let changed = entries.iter().map(|((side, _), entry)| (*side, entry));
        // Else a change could hide any of its code, by adding a twin of it under a denied name.
        let mut code = Originals::default();
        let is_denied = |file: &Entry| file.kind.is_file() && self.by_rules(&file.path).is_err();
        let added = || changed.clone().filter(|&(side, _)| side == Side::Head).map(|(_, file)| file);
        if added().any(is_denied) {
            let shown = added().filter(|file| file.kind.is_file() && !is_denied(file) && !is_inert(&file.path));
            shown.for_each(|file| code.add(&change.head, file.clone()));
        }
        let is_twin = |side: Side, file: &Entry| {
            side == Side::Head && entries.contains_key(&(side, file.path.clone())) && code.has_file(&*change.head, file)
        };
        let mut originals = Originals::default();
        let head = walk(&*change.head, change.head.root()).flatten().take(limits::MENTIONED_ENTRIES as usize);
        let head: Vec<Entry> = head.collect();
        for (side, file) in head.iter().map(|entry| (Side::Head, entry)).chain(changed.clone()) {
            if is_denied(file) && !is_twin(side, file) {
                originals.add(snapshot(side), file.clone());
            }
        }
        self.originals = originals;
        for (side, file) in changed {
            if file.kind.is_file() && self.originals.has_file(change.snapshot(side), file) {
                self.copies.extend([&file.path].into_iter().chain(self.renames.get(&file.path)).cloned());
            }
        }
        self
    }

    /// What a model may see of a file, or why it may see nothing.
    pub fn judge(&self, path: &RepoPath) -> Result<Access, &'static str> {
        let own = self.by_name(path)?;
        let other = self.renames.get(path).map_or(Ok(own), |other| self.by_name(other));
        let other = other.map_err(|_| "it is withheld under its other name")?;
        if self.copies.contains(path) {
            return Err(IS_A_COPY);
        }
        let is_environment = |path: &RepoPath| self.masker.is_environment_file(path) && self.chosen(path).is_none();
        match is_environment(path) || self.renames.get(path).is_some_and(is_environment) {
            true => Err(IS_AN_ENVIRONMENT),
            false => Ok(own.max(other)),
        }
    }

    /// Whether a file, changed or not, is withheld for being an environment file under another name.
    pub fn is_environment(&self, path: &RepoPath, text: &str) -> bool {
        is_environment_file(path, text) && self.chosen(path).is_none()
    }

    fn by_name(&self, path: &RepoPath) -> Result<Access, &'static str> {
        if self.settings.excludes(path) { Err("it is excluded") } else { self.by_rules(path) }
    }

    /// What the reviewer's own rules say.
    fn chosen(&self, path: &RepoPath) -> Option<Access> {
        let matches = |paths: &Paths| match paths {
            Paths::Opened(paths) => paths.matches(path),
            Paths::Protected(paths) => paths.matches(path),
        };
        self.rules.iter().find(|(_, paths)| matches(paths)).map(|&(access, _)| access)
    }

    fn by_rules(&self, path: &RepoPath) -> Result<Access, &'static str> {
        let tightened = self.tightened.iter().filter(|(_, paths)| paths.matches(path)).map(|&(access, _)| access);
        match (self.chosen(path), tightened.max().unwrap_or(Access::Allow)) {
            (Some(Access::Deny), _) => Err("your egress rules deny it"),
            (_, Access::Deny) => Err("the repository's egress rules deny it"),
            (chosen, tightened) => match chosen.unwrap_or_else(|| usual(path)) {
                Access::Deny => Err("files with such a path often hold secrets"),
                access => Ok(access.max(tightened)),
            },
        }
    }
}

/// Whether it is prose or plain data, which no tool is known to act on.
fn is_inert(path: &RepoPath) -> bool {
    let (whole, name) = (path.lossy().to_lowercase(), path.lower_name());
    let is_data = name.rsplit_once('.').is_some_and(|(_, ending)| RECORD_ENDINGS.contains(&ending));
    let is_obeyed = whole.split('/').any(|name| name.starts_with('.')) || OBEYED.iter().any(|word| name.contains(word));
    Role::of(path) == Role::Docs && syntax::language_of(path, "").is_none() || is_data && !is_obeyed
}

fn usual(path: &RepoPath) -> Access {
    let path = path.lossy().to_lowercase();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let name = COPIES.iter().find_map(|copy| name.strip_suffix(copy)).unwrap_or(name);
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let first = name.get(1..).and_then(|rest| rest.find('.')).map_or(name, |dot| &name[..=dot]);
    let is_denied = folders.split('/').any(|folder| DENIED_FOLDERS.contains(&folder))
        || DENIED_NAMES.contains(&name)
        || DENIED_ENDINGS.contains(&ending)
        || name.strip_prefix(".env").is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        || stem.ends_with(".env") && matches!(ending, "local" | "prod" | "production" | "dev" | "development")
        || KEY_NAMES.iter().any(|key| name.starts_with(key)) && ending != "pub"
        || DENIED_STEMS.contains(&first) && name.split('.').any(|piece| DATA_ENDINGS.contains(&piece))
        || folders.ends_with(".docker") && name == "config.json";
    match is_denied {
        true => Access::Deny,
        false if name.ends_with(".config.json") => Access::Redact,
        false => Access::Allow,
    }
}
