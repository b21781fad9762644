//! What a changed file defines on each side, as the rules on names compare it.

use std::sync::Arc;

use foldhash::HashMap;

use crate::base::text::word_at;
use crate::checks::rules::Whole;
use crate::lang::examined::Examined;
use crate::lang::mentions::Word;
use crate::lang::names::symbols::{EXPORTS, Family, Kind};
use crate::lang::names::{File, Id, Use};
use crate::{RepoPath, Side};

/// A message names no more places than this.
const LISTED: usize = 6;

/// One side of a changed file.
pub(super) struct Defined<'a> {
    pub examined: &'a Examined<'a>,
    pub side: Side,
    pub file: Arc<File>,
    /// The functions, and all else that is no local, by [`Self::key`].
    pub by_key: HashMap<Word, Vec<u32>>,
}

impl<'a> Defined<'a> {
    /// `None` if that side is absent, or is not the project's own code.
    pub fn of(whole: &Whole<'a>, examined: &'a Examined<'a>, side: Side) -> Option<Self> {
        let version = examined.file.version(side).filter(|_| examined.noise.is_none())?;
        let file = whole.names.on(side).already_read(&version.entry)?;
        let mut defined = Self { examined, side, file: file.clone(), by_key: HashMap::default() };
        for &def in
            file.by_name.iter().filter(|&&def| !file.is_local(file.def(def)) || file.def(def).kind == Kind::Function)
        {
            defined.by_key.entry(defined.key(def)).or_default().push(def);
        }
        Some(defined)
    }

    /// Stands for the place of a definition's scope: its package, and the types around it.
    pub fn home(&self, def: u32) -> Word {
        let (file, scope) = (&self.file, self.file.def(def).scope);
        let start = match file.family {
            Family::Go => Word::of(&file.path.parent().unwrap_or_default().lossy()),
            _ if scope == EXPORTS => Word::of("export"),
            _ => Word::NONE,
        };
        file.owners(scope).fold(start, |key, owner| key.then(file.type_name(owner)))
    }

    pub fn key(&self, def: u32) -> Word {
        self.home(def).then(self.file.def(def).name)
    }

    pub fn id(&self, def: u32) -> Id {
        Id::new(&self.file, def)
    }

    pub fn source(&self) -> &'a str {
        self.examined.file.text(self.side).map_or("", |text| text.as_str())
    }

    pub fn name(&self, def: u32) -> &'a str {
        word_at(self.source(), self.file.def(def).at as usize)
    }

    /// A definition's name with its owner's, as the outline has it where it does.
    pub fn qualified(&self, def: u32) -> String {
        let (outline, name) = (self.examined.outline(self.side), self.name(def));
        match outline.item_at(self.file.def(def).row).map(|item| &outline.items[item]) {
            Some(item) if item.identifier() == Some(name) => item.qualified.clone(),
            _ => {
                match self.file.holder(self.file.def(def)).filter(|&holder| self.file.def(holder).name != Word::NONE) {
                    Some(holder) => format!("{}.{name}", self.name(holder)),
                    None => name.to_owned(),
                }
            }
        }
    }
}

pub(super) fn place(found: &Use) -> (RepoPath, u32) {
    (found.file.path.clone(), found.reference().row)
}

/// Places as the subject of a verb, which is given for one and for several: "a.py:1 and b.py:7 still use".
pub(super) fn subject(mut places: Vec<(RepoPath, u32)>, [one, several]: [&str; 2]) -> String {
    places.sort();
    places.dedup();
    let mut listed: Vec<String> = places.iter().take(LISTED).map(|(path, row)| format!("{path}:{}", row + 1)).collect();
    listed.extend((places.len() > LISTED).then(|| format!("at least {} more", places.len() - LISTED)));
    match listed.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last} {several}", others.join(", ")),
        _ => format!("{} {one}", listed.concat()),
    }
}
