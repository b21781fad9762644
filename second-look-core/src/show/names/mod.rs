//! The imported names on added lines, from which documentation links are made.

mod imported;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use crate::UnreadFile;
use crate::change::settings::Settings;
use crate::lang::names::Names;
use crate::show::excerpt;
use crate::{Change, FileChange, FileContent, LineRange, NoiseLabel, Options, RepoPath, Result, Review, Side};
use imported::Imported;

/// A longer name is no API's.
const NAME_BYTES: usize = 300;

const LANGUAGES: [&str; 4] = ["python", "csharp", "rust", "go"];

/// The names from outside their files that a change's added lines use.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UsedNames {
    /// The files that use any, by path.
    pub files: Vec<FileNames>,
    /// The source files with added lines that were not read.
    pub not_read: Vec<UnreadFile>,
}

/// The names that one file's added lines use.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileNames {
    /// The file.
    pub path: RepoPath,
    /// `python`, `csharp`, `rust` or `go`.
    pub language: &'static str,
    /// Each name with its line, in order. Imports are resolved: `httpx.Client`, `serde::Serialize`,
    /// `example.org/kit/log.Info`. A C# name is relative to one of `namespaces`, and a generic one ends in
    /// its number of arguments, as in ``List`1``.
    pub names: Vec<(String, u32)>,
    /// The namespaces of a C# file's usings.
    pub namespaces: Vec<String>,
}

/// Finds the imported names on the added lines of Python, C#, Rust and Go. `review` must be the review of
/// `change` with `options`.
///
/// ```
/// use second_look_core::libraries::used_names;
/// use second_look_core::{Change, MemorySnapshot, Options, review};
///
/// let change = Change::new(MemorySnapshot::new(), MemorySnapshot::new().file("a.py", "import httpx as h\nh.get(u)\n"));
/// let used = used_names(&change, &review(&change, &Options::new())?, &Options::new())?;
/// assert_eq!(used.files[0].names, [("httpx.get".to_owned(), 2)]);
/// # Ok::<(), second_look_core::Error>(())
/// ```
pub fn used_names(change: &Change, review: &Review, options: &Options) -> Result<UsedNames> {
    let settings = Settings::read(change, options, &mut Vec::new())?;
    let entries = change.changed_entries(&options.cancel)?;
    let mut added: HashMap<&RepoPath, Vec<&LineRange>> = HashMap::new();
    let is_copied = |label| matches!(label, NoiseLabel::Generated | NoiseLabel::Vendored);
    for part in review.parts.iter().filter(|part| !part.noise.as_ref().is_some_and(|noise| is_copied(noise.label))) {
        part.lines
            .iter()
            .filter(|range| range.side == Side::Head)
            .for_each(|range| added.entry(&range.path).or_default().push(range));
    }
    added.values_mut().for_each(|ranges| ranges.sort_by_key(|range| range.from));

    let masker = change.masker(&options.cancel)?;
    let resolver = Names::new(change, Vec::new(), options);
    let read = |file: &FileChange| -> Result<FileNames, String> {
        if settings.excludes(&file.path) {
            return Err("it is excluded".into());
        }
        let language = LANGUAGES.into_iter().find(|&name| file.language.as_deref() == Some(name));
        let language = language.ok_or("only Python, C#, Rust and Go are read")?;
        let ranges = added.get(&file.path).ok_or("it is generated or vendored")?;
        if file.content != FileContent::Text {
            return Err("its whole text is not known".into());
        }
        let text =
            excerpt::read(change, &entries, file, Side::Head, &options.cancel).map_err(|error| error.to_string())?;
        resolver.renew();
        let head = resolver.on(Side::Head);
        let symbols = head.file(&file.path).ok_or("it is too large, or cannot be parsed")?;
        let imported = Imported { names: head, file: &symbols, source: text.as_str() };
        let (mut names, namespaces) = (imported.names(), imported.namespaces());
        let is_added = |line: u32| {
            ranges.get(ranges.partition_point(|range| range.to < line)).is_some_and(|range| range.from <= line)
        };
        names.retain(|(name, line)| is_added(*line) && name.len() <= NAME_BYTES && masker.label(name) == *name);
        names.sort_by_key(|(_, line)| *line);
        Ok(FileNames { path: file.path.clone(), language, names, namespaces })
    };
    let sources: Vec<&FileChange> =
        review.files.iter().filter(|file| file.added > 0 && file.language.is_some()).collect();
    let results: Vec<_> = sources.iter().map(|file| read(file)).collect();
    options.cancel.check()?;
    let mut used = UsedNames::default();
    for (file, result) in sources.into_iter().zip(results) {
        match result {
            Ok(names) => used.files.extend(Some(names).filter(|file| !file.names.is_empty())),
            Err(why) => used.not_read.push(UnreadFile::new(file.path.clone(), why)),
        }
    }
    Ok(used)
}
