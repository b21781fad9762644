//! Changed lines that are read together.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Finding, NotDone};
use crate::RepoPath;

/// Changed lines that are read together, named after their entities.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Part {
    /// Unique in the review, and the same for as long as the part's content is.
    pub id: String,
    /// Such as `Cart.total in web/cart.ts`.
    pub name: String,
    /// The name without the file that it opens in, such as `Cart.total`. It is empty if the name is just a path.
    /// There is none if the name does not divide so, or if version 0.1.0 saved the review.
    #[serde(default)]
    pub subject: Option<String>,
    /// How much it matters.
    pub importance: Importance,
    /// One line that says what it changes.
    pub reason: String,
    /// Set if it needs little reading.
    pub noise: Option<Noise>,
    /// The changed files that it is in.
    pub paths: Vec<RepoPath>,
    /// Its changed lines. A binary, empty or mode-only file has none.
    pub lines: Vec<LineRange>,
    /// Set if its notes stand for its lines, as a lock file's do: the lines that must be read even so.
    #[serde(default)]
    pub in_sight: Option<Vec<LineRange>>,
    /// Where to open it. A part with no lines has none.
    #[serde(default)]
    pub start: Option<Start>,
    /// The lines to read first, in the order of `lines`. They are at most a third of those that are not folded.
    /// A small part has none.
    #[serde(default)]
    pub focus: Vec<Focus>,
    /// The lines of the head that surely use its entities, at most 200: first those that the change left alone, and
    /// tests last. Imports are not among them. There may be others, which only a compiler would find.
    #[serde(default)]
    pub uses: Vec<Use>,
    /// The entities that its lines belong to.
    pub entities: Vec<Entity>,
    /// The plain facts known of it.
    pub signals: Vec<Signal>,
    /// What its lines do not show: a changed mode, a lock file's packages, an accepted secret.
    pub notes: Vec<String>,
    /// The checks that could not run on it.
    pub not_done: Vec<NotDone>,
    /// The ids of the plain review's parts that were joined into it. A plain part has none.
    #[serde(default)]
    pub pieces: Vec<String>,
    /// Who joined those pieces. A plain part has none.
    #[serde(default)]
    pub grouping: Option<Grouping>,
}

/// The line at which to open a [`Part`]: its first that says something, in an entity if it has one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Start {
    /// The file, by its path in [`Review::files`](crate::Review::files).
    pub path: RepoPath,
    /// The head, unless the part adds nothing but blank lines to what it removes.
    pub side: Side,
    /// The line, from 1.
    pub line: u32,
}

/// Consecutive changed lines of a [`Part`] to read before its others.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Focus {
    /// The file, by its path in [`Review::files`](crate::Review::files).
    pub path: RepoPath,
    /// Removed lines are on the base, added ones on the head.
    pub side: Side,
    /// The first line, from 1.
    pub from: u32,
    /// The last line.
    pub to: u32,
    /// What the lines do, such as `changes a condition`.
    pub why: String,
}

/// A line of the head that uses an entity of a [`Part`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Use {
    /// Its file, which need not be in the change.
    pub path: RepoPath,
    /// The line, from 1.
    pub line: u32,
    /// Whether the change adds this line.
    pub changed: bool,
    /// Whether it is in a test, or in code that exists for tests.
    pub test: bool,
    /// The entity, as [`Entity::name`] has it.
    pub entity: String,
}

/// How the `grouping` pass made a [`Part`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Grouping {
    /// The agent and its model, such as `codex, small`.
    pub by: String,
    /// Whether it holds the pieces that the answer left out. Only a review that version 0.1.0 saved has such a part.
    pub left_over: bool,
}

impl Part {
    /// How many lines it adds and removes, together.
    pub fn changed_lines(&self) -> u32 {
        self.lines.iter().map(LineRange::count).sum()
    }

    /// The part with only the lines that are [in sight](Self::in_sight) or that one of `findings` stands on.
    /// `None` if nothing stands for its lines.
    pub fn abridged(&self, findings: &[Finding]) -> Option<Self> {
        let mut lines = self.in_sight.clone()?;
        for finding in findings {
            let (Some(path), Some(side), Some(line)) = (&finding.path, finding.side, finding.line) else { continue };
            let holds = |own: &LineRange| own.path == *path && own.side == side && (own.from..=own.to).contains(&line);
            if self.lines.iter().any(holds) && !lines.iter().any(holds) {
                lines.push(LineRange { path: path.clone(), side, from: line, to: line });
            }
        }
        Some(Self { lines, ..self.clone() })
    }

    /// Whether it is noise that a check has proved.
    pub fn is_confirmed(&self) -> bool {
        self.noise.as_ref().is_some_and(|noise| noise.state == NoiseState::Confirmed)
    }
}

/// One of the two snapshots of a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// Before the change, where removed lines are.
    Base,
    /// After the change, where added lines are.
    Head,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Base, Self::Head];

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Base => Self::Head,
            Self::Head => Self::Base,
        }
    }
}

/// Consecutive changed lines on one side of one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct LineRange {
    /// The file, by its path in [`Review::files`](crate::Review::files).
    pub path: RepoPath,
    /// Removed lines are on the base, added ones on the head.
    pub side: Side,
    /// The first line, from 1.
    pub from: u32,
    /// The last line.
    pub to: u32,
}

impl LineRange {
    /// These lines of one side of a file, which are in order, as few ranges.
    pub fn runs(path: &RepoPath, side: Side, lines: impl IntoIterator<Item = u32>) -> Vec<Self> {
        let lines: Vec<u32> = lines.into_iter().collect();
        let range = |run: &[u32]| Self { path: path.clone(), side, from: run[0], to: run[run.len() - 1] };
        lines.chunk_by(|a, b| a + 1 == *b).map(range).collect()
    }

    /// How many lines it holds.
    pub fn count(&self) -> u32 {
        self.to.saturating_add(1).saturating_sub(self.from)
    }
}

/// How much a [`Part`] matters. The most important sorts first, and so is the least by `<`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Importance {
    /// Read it with care.
    MustReview,
    /// Read it.
    WorthReviewing,
    /// Read it if the other parts raise a question.
    Context,
}

/// In words, such as `must review`.
impl fmt::Display for Importance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::MustReview => "must review",
            Self::WorthReviewing => "worth reviewing",
            Self::Context => "context",
        })
    }
}

/// A plain fact about a [`Part`] that ranking may cite.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Signal {
    /// A fixed name, such as `mentions`.
    pub key: String,
    /// The fact in words.
    pub text: String,
    /// Its number, where it is a count.
    pub value: Option<u32>,
}

/// Says that a [`Part`] needs little reading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Noise {
    /// Why.
    pub label: NoiseLabel,
    /// Whether a check proved it.
    pub state: NoiseState,
    /// What the label cannot vouch for, in one line.
    pub blind_spot: String,
}

impl Noise {
    pub(crate) fn claimed(label: NoiseLabel, blind_spot: impl Into<String>) -> Self {
        Self { label, state: NoiseState::Claimed, blind_spot: blind_spot.into() }
    }

    pub(crate) fn confirmed(label: NoiseLabel, blind_spot: impl Into<String>) -> Self {
        Self { label, state: NoiseState::Confirmed, blind_spot: blind_spot.into() }
    }

    /// Whether the part goes to the end of the reading order. Snapshots and fixtures do not: they
    /// state what the code is expected to do.
    pub fn sinks(&self) -> bool {
        !matches!(self.label, NoiseLabel::Snapshot | NoiseLabel::Fixture)
    }
}

/// The kind of [`Noise`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoiseLabel {
    /// A package manager's lock file.
    Lockfile,
    /// A tool's output.
    Generated,
    /// Another project's code.
    Vendored,
    /// Only the layout differs.
    Formatting,
    /// A file or entity in another place, unchanged.
    Moved,
    /// The uses of a renamed identifier.
    Renamed,
    /// A test's recorded output.
    Snapshot,
    /// A test's input.
    Fixture,
}

impl fmt::Display for NoiseLabel {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Lockfile => "lockfile",
            Self::Generated => "generated",
            Self::Vendored => "vendored",
            Self::Formatting => "formatting",
            Self::Moved => "moved",
            Self::Renamed => "renamed",
            Self::Snapshot => "snapshot",
            Self::Fixture => "fixture",
        })
    }
}

/// How far [`Noise`] can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoiseState {
    /// Only a name, a marker or an attribute suggests it.
    Claimed,
    /// A check proved it.
    Confirmed,
}

/// A named piece of code that a change touches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Entity {
    /// Its name inside its file, such as `Cart.total`.
    pub name: String,
    /// What it is.
    pub kind: EntityKind,
    /// Whether other code may use it, by its language's rules.
    pub public: bool,
    /// What the change does to it.
    pub change: EntityChange,
    /// The changed file that it is in.
    pub path: RepoPath,
}

/// What an [`Entity`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EntityKind {
    /// A function, one assigned to a name, or a macro.
    Function,
    /// A function of a class or type, a constructor, or a property with accessors.
    Method,
    /// A class, or a block that gives a type its methods.
    Class,
    /// A struct, enum, interface, trait or type alias.
    Type,
    /// A constant, or a variable outside any function.
    Constant,
    /// A module or namespace.
    Module,
    /// A test, or a block of tests.
    Test,
    /// The handler of an HTTP route.
    Route,
    /// A key of a JSON, YAML or TOML file, or a block of Terraform.
    Key,
    /// A heading of Markdown with its text, a notebook's cell, an SQL statement, or a component's template or style.
    Section,
}

/// What a change does to an [`Entity`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EntityChange {
    /// It is only in the head.
    Added,
    /// It is only in the base.
    Removed,
    /// Its declaration differs: signature, visibility, decorators or attributes.
    Declaration,
    /// Only its body or comments differ.
    Body,
}
