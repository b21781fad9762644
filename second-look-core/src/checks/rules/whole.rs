//! A whole change, as a rule sees it. Each summary is made when a rule first asks for it.

use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::site::without_layout;
use crate::base::text::words;
use crate::checks::outcome::{Note, Proven};
use crate::lang::examined::Examined;
use crate::lang::names::{File, Names};
use crate::lang::role::Role;
use crate::{Cancel, RepoPath, Side};

pub(super) struct Whole<'a> {
    pub files: &'a [Examined<'a>],
    proven: &'a [Proven],
    pub names: &'a Names,
    pub cancel: &'a Cancel,
    /// What a rule left unchecked.
    pub notes: RefCell<Vec<Note>>,
    added_lines: OnceCell<HashSet<String>>,
    gone_words: OnceCell<HashSet<&'a str>>,
    by_path: OnceCell<HashMap<&'a RepoPath, &'a Examined<'a>>>,
}

impl<'a> Whole<'a> {
    pub fn new(files: &'a [Examined<'a>], proven: &'a [Proven], names: &'a Names, cancel: &'a Cancel) -> Self {
        let (added_lines, gone_words, by_path) = Default::default();
        Self { files, proven, names, cancel, notes: RefCell::default(), added_lines, gone_words, by_path }
    }

    /// The project's own code that loses lines, and whose head, if any, was parsed too.
    pub fn shrunk(&self) -> impl Iterator<Item = &'a Examined<'a>> + use<'a> {
        self.files.iter().filter(|examined| {
            let is_outlined = examined.language.is_some() && !examined.outline(Side::Base).items.is_empty();
            is_outlined && examined.noise.is_none() && examined.file.changed_count(Side::Base) > 0
        })
    }

    /// The changed file that has this path in the head.
    pub fn head_of(&self, path: &RepoPath) -> Option<&'a Examined<'a>> {
        let present = || self.files.iter().filter(|it| it.file.head.is_some()).map(|it| (&it.file.path, it)).collect();
        self.by_path.get_or_init(present).get(path).copied()
    }

    /// What that file was in the base.
    pub fn base_of(&self, path: &RepoPath) -> Option<Arc<File>> {
        self.names.on(Side::Base).file(&self.head_of(path)?.file.base.as_ref()?.entry.path)
    }

    /// Whether the head has nothing at a path.
    pub fn is_gone(&self, path: &RepoPath) -> bool {
        self.names.on(Side::Head).entry(path).is_none()
    }

    /// The removed rows of a file that a check has proved to be only renamed or reformatted.
    pub fn proved_rows(&self, file: usize) -> HashSet<u32> {
        let rows = self.proven.iter().flat_map(|proven| &proven.rows);
        rows.filter(|rows| rows.file == file && rows.side == Side::Base).flat_map(|rows| rows.rows.clone()).collect()
    }

    /// Whether the change removes or rewrites any code that is not tests. If not, all that a test
    /// covered is surely still there.
    pub fn alters_source(&self) -> bool {
        let alters = |examined: &Examined<'_>| {
            let outline = examined.outline(Side::Base);
            let is_source = |row| outline.item_at(row).is_none_or(|index| !outline.items[index].test);
            examined.role == Role::Code && examined.file.changed_rows(Side::Base).any(is_source)
        };
        self.files.iter().any(alters)
    }

    /// Whether the change adds this line anywhere, whatever its layout.
    pub fn adds_line(&self, line: &str) -> bool {
        let added = || {
            let code = self.files.iter().filter(|examined| examined.language.is_some());
            code.flat_map(|examined| examined.file.changed_lines(Side::Head))
                .map(|(_, line)| without_layout(line))
                .collect()
        };
        self.added_lines.get_or_init(added).contains(&without_layout(line))
    }

    /// Whether the change takes a name out of the code that is not tests: an entity, a module, or a
    /// telling word that a file no longer holds and that no added line does.
    pub fn removes_word(&self, word: &str) -> bool {
        self.gone_words.get_or_init(|| self.find_gone_words()).contains(word)
    }

    fn find_gone_words(&self) -> HashSet<&'a str> {
        let is_source = |examined: &&Examined<'_>| examined.role == Role::Code && examined.noise.is_none();
        let mut gone = HashSet::default();
        let mut added = HashSet::default();
        for examined in self.files.iter().filter(is_source) {
            added.extend(changed_words(examined, Side::Head));
            let Some(base) = examined.file.base.as_ref().filter(|_| examined.file.changed_count(Side::Base) > 0) else {
                continue;
            };
            let stays: HashSet<&str> =
                examined.file.text(Side::Head).into_iter().flat_map(|text| words(text.as_str())).collect();
            let entities = examined
                .outline(Side::Base)
                .items
                .iter()
                .filter(|item| !item.test)
                .filter_map(|item| item.identifier());
            let module = std::str::from_utf8(base.entry.path.name()).ok().and_then(|name| words(name).next());
            let telling = changed_words(examined, Side::Base).filter(|word| is_telling(word));
            gone.extend(
                entities
                    .chain(telling)
                    .chain(module.filter(|_| examined.file.head.is_none()))
                    .filter(|word| !stays.contains(word)),
            );
        }
        gone.retain(|word| !added.contains(word));
        gone
    }
}

/// The words on one side's changed rows, but for those of tests.
fn changed_words<'a>(examined: &'a Examined<'a>, side: Side) -> impl Iterator<Item = &'a str> {
    let outline = examined.outline(side);
    let lines = examined.file.changed_lines(side);
    lines
        .filter(move |&(row, _)| outline.item_at(row).is_none_or(|index| !outline.items[index].test))
        .flat_map(|(_, line)| words(line))
}

/// Whether a word is too particular to turn up by chance: long, or made of several.
pub(super) fn is_telling(word: &str) -> bool {
    let has_hump = word.as_bytes().windows(2).any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    word.len() >= 9 || word.len() >= 5 && (has_hump || word.trim_matches('_').contains('_'))
}
