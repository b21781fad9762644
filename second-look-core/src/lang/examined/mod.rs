//! One changed file, with what is known of it before any other is looked at.

mod matching;

use std::ops::Range;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tree_sitter::Tree;

pub(crate) use self::matching::Matching;
use crate::base::limits;
use crate::change::diff::ChangedFile;
use crate::lang::data::{self, Document};
use crate::lang::role::Role;
use crate::lang::syntax::{self, Language, Outline};
use crate::{Cancel, FileContent, Noise, NotDone, Side};

/// What needs a syntax tree, as [`NotDone`] names it.
const NEEDS_SYNTAX: &str = "entities, noise proofs and rules on code";
const IS_NOISE: &str = "it is labelled as noise";
const NO_GRAMMAR: &str = "there is no grammar for this kind of file";

/// A changed file, outlined. This outlives its trees, which in a large change are too large to keep.
pub(crate) struct Examined<'a> {
    /// Its place among the changed files.
    pub index: usize,
    pub file: &'a ChangedFile,
    pub role: Role,
    /// Its language, if both sides have the same one.
    pub language: Option<&'static Language>,
    /// Whether the reviewer or the repository keeps it from the rules.
    pub excluded: bool,
    /// The label of the whole file.
    pub noise: Option<Noise>,
    /// Set if a summary stands for its lines: the changed rows that must be read even so.
    pub in_sight: Option<Vec<(Side, Range<u32>)>>,
    pub not_done: Vec<NotDone>,
    /// The functions with a syntax error that reaches no further. The rest of the file is sound.
    pub broken: Vec<Broken>,
    pub parse_time: Duration,
    outlines: [Outline; 2],
    matching: OnceLock<Matching>,
}

/// All that parsing gives an [`Examined`] file.
pub(crate) type Parsed = ([Outline; 2], Vec<Broken>, Vec<NotDone>);

/// A function that cannot be parsed.
#[derive(Serialize, Deserialize)]
pub(crate) struct Broken {
    pub side: Side,
    /// Its index among that side's entities.
    pub item: usize,
    /// What to say of a part that changes it.
    pub not_done: NotDone,
}

/// The syntax trees of an [`Examined`] file, which may hold errors, or the values of a data file.
#[derive(Default)]
pub(crate) struct Trees {
    syntax: [Option<Tree>; 2],
    /// The same without the [`Broken`] functions, on a side that has some.
    sound: [Option<Tree>; 2],
    documents: [Option<Document>; 2],
    /// Whether the head was parsed by editing the base's tree.
    pub reuses_base: bool,
}

impl Trees {
    /// `None` if that side is absent or was not parsed.
    pub fn get(&self, side: Side) -> Option<&Tree> {
        self.syntax[side as usize].as_ref()
    }

    /// `None` unless that side is JSON, YAML or TOML.
    pub fn document(&self, side: Side) -> Option<&Document> {
        self.documents[side as usize].as_ref()
    }

    /// The same syntax trees without their [`Broken`] functions, if they have any.
    pub fn sound(&self) -> Option<Self> {
        let syntax = [0, 1].map(|side| self.sound[side].clone().or_else(|| self.syntax[side].clone()));
        self.sound.iter().any(Option::is_some).then(|| Self { syntax, ..Self::default() })
    }

    /// The same syntax trees, with the head parsed from nothing.
    pub fn afresh(&self, examined: &Examined<'_>, cancel: &Cancel) -> Option<Self> {
        let head = syntax::parse(examined.language?, examined.file.text(Side::Head)?.as_str(), cancel).ok()?;
        Some(Self { syntax: [self.syntax[0].clone(), Some(head)], ..Self::default() })
    }
}

impl<'a> Examined<'a> {
    /// It has no outline until it is given one by [`Self::parse`] or [`Self::recall`].
    pub fn new(index: usize, file: &'a ChangedFile, noise: Option<Noise>, excluded: bool) -> Self {
        let mut examined = Self {
            index,
            file,
            role: Role::of(&file.path),
            language: None,
            excluded,
            in_sight: None,
            noise,
            not_done: Vec::new(),
            broken: Vec::new(),
            parse_time: Duration::ZERO,
            outlines: Default::default(),
            matching: OnceLock::new(),
        };
        let languages = examined.languages();
        let is_text = matches!(file.content, FileContent::Text | FileContent::Excerpt);
        let kind = |language: Option<&Language>| language.map(|language| (language.name, language.component));
        let one_language = languages.windows(2).all(|pair| kind(pair[0]) == kind(pair[1]));
        examined.language = languages.last().copied().flatten().filter(|_| is_text && one_language);
        examined
    }

    /// The language of each side that is there.
    pub fn languages(&self) -> Vec<Option<&'static Language>> {
        let versions = [&self.file.base, &self.file.head].into_iter().flatten();
        versions.map(|version| syntax::language_of(&version.entry.path, version.text.as_str())).collect()
    }

    /// Parses and outlines both sides, or notes what cannot be done, and why.
    pub fn parse(&mut self, cancel: &Cancel) -> Trees {
        self.try_parse(cancel).unwrap_or_else(|(what, why)| {
            let is_no_code = matches!(self.role, Role::Docs | Role::Configuration);
            let routine = why == IS_NOISE || why == NO_GRAMMAR && is_no_code;
            self.not_done.push(NotDone { routine, ..NotDone::new(what, why).at(&self.file.path) });
            Trees::default()
        })
    }

    /// Its [`Parsed`], to be stored.
    pub fn parsed(&self) -> impl Serialize {
        (&self.outlines, &self.broken, &self.not_done)
    }

    pub fn recall(&mut self, parsed: Parsed) {
        (self.outlines, self.broken, self.not_done) = parsed;
    }

    /// Empty for a side that is absent or was not parsed.
    pub fn outline(&self, side: Side) -> &Outline {
        &self.outlines[side as usize]
    }

    /// Which entity of the base is which of the head.
    pub fn matching(&self) -> &Matching {
        self.matching.get_or_init(|| Matching::of(self))
    }

    /// The rows of a broken function on either side.
    pub fn rows_of(&self, broken: &Broken, side: Side) -> Range<u32> {
        let index =
            if side == broken.side { Some(broken.item) } else { self.matching().counterpart(broken.side, broken.item) };
        index.map_or(0..0, |index| self.outline(side).items[index].rows.clone())
    }

    fn try_parse(&mut self, cancel: &Cancel) -> Result<Trees, (&'static str, String)> {
        let file = self.file;
        let skip = |why: &str| Err((NEEDS_SYNTAX, why.to_owned()));
        match file.content {
            FileContent::NotCompared => return Err(("comparison", file.not_compared.clone().unwrap_or_default())),
            FileContent::Binary => return Err(("comparison", "it is binary".to_owned())),
            FileContent::LfsPointer => {
                return Err(("comparison", "only its Git LFS pointer is in the repository".to_owned()));
            }
            FileContent::Submodule => {
                return Err(("comparison", "the submodule's commits are in another repository".to_owned()));
            }
            FileContent::Link => return Ok(Trees::default()),
            _ if self.excluded => return Err(("entities, noise proofs and rules", "it is excluded".to_owned())),
            _ if file.hunks.is_empty() => return Ok(Trees::default()),
            FileContent::Excerpt => return skip("only the patch's own lines are known"),
            FileContent::Text => {}
        }
        if self.noise.as_ref().is_some_and(Noise::sinks) {
            return skip(IS_NOISE);
        }
        if let Some(read) = data::read(file) {
            let read = read.map_err(|why| ("entities and noise proofs", why))?;
            self.outlines = read.outlines;
            return Ok(Trees { documents: read.documents, ..Trees::default() });
        }
        // A file renamed into another language, such as `.js` to `.ts`, is outlined side by side,
        // but nothing can be proved by comparing trees of two grammars.
        let Some(languages) = self.languages().into_iter().collect::<Option<Vec<_>>>() else {
            return skip(NO_GRAMMAR);
        };
        let mut trees = Trees::default();
        let mut outlines: [Outline; 2] = Default::default();
        let (mut too_deep, mut broken) = (None, Vec::new());
        let sides = Side::BOTH.into_iter().filter_map(|side| Some((side, file.text(side)?)));
        for ((side, text), language) in sides.zip(languages) {
            let started = Instant::now();
            let base = trees.get(Side::Base).zip(file.text(Side::Base)).filter(|_| self.language.is_some());
            let edited = base.and_then(|base| syntax::reparse(language, base, &file.hunks, text, cancel));
            trees.reuses_base = edited.is_some();
            let tree = edited.map_or_else(|| syntax::parse(language, text.as_str(), cancel), Ok);
            self.parse_time += started.elapsed();
            let tree = tree.map_err(|why| (NEEDS_SYNTAX, why))?;
            let outline = Outline::of(language, &tree, text, |rows| file.touches(side, rows));
            let version = if side == Side::Base { "base" } else { "head" };
            let cannot_parse = |what: &str, row: u32| {
                let why = format!("Second Look cannot parse line {} of the {version} as {}", row + 1, language.name);
                NotDone::new(what, why).at(&file.path).on_row(row)
            };
            let error = syntax::first_error_row(&tree);
            let confined = error.filter(|_| outline.too_deep.is_none());
            if let Some((sound, items)) =
                confined.and_then(|_| syntax::without_broken(language, &tree, text, &outline, cancel))
            {
                trees.sound[side as usize] = Some(sound);
                let one =
                    |(item, row)| Broken { side, item, not_done: cannot_parse("noise proofs in one function", row) };
                broken.extend(items.into_iter().map(one));
            } else if let Some(row) = error {
                self.not_done = vec![cannot_parse("noise proofs, and entities near the error", row)];
            } else if let Some(row) = outline.too_deep {
                let limit = limits::SYNTAX_DEPTH;
                let why = format!("the {version} nests past the limit of {limit} levels, from line {}", row + 1);
                too_deep =
                    Some(NotDone::new("noise proofs, and entities past that depth", why).at(&file.path).on_row(row));
            }
            outlines[side as usize] = outline;
            trees.syntax[side as usize] = Some(tree);
        }
        (self.outlines, self.broken) = (outlines, broken);
        self.not_done.extend(too_deep);
        if self.language.is_none() {
            return Err(("noise proofs and rules on code", "its two versions are in different languages".to_owned()));
        }
        Ok(trees)
    }
}
