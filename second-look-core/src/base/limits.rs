//! The limits of a review. They count bytes and steps, never time, so that the same input always
//! gives the same result.

/// A larger file is listed, but not compared.
pub(crate) const COMPARED_BYTES: u64 = 128 << 20;

/// So is a file with more lines.
pub(crate) const COMPARED_LINES: usize = 8_000_000;

/// A larger file is not shown whole.
pub(crate) const SHOWN_BYTES: u64 = 32 << 20;

/// A larger file is compared, but not parsed.
pub(crate) const PARSED_BYTES: usize = 4 << 20;

/// No parse takes more steps. Each may leave a node, and so this bounds a tree's memory.
pub(crate) const PARSE_STEPS: usize = 3_000_000;

/// The trees of only one larger changed file are held at a time, however many threads there are.
pub(crate) const SIDE_BY_SIDE_BYTES: usize = 256 << 10;

/// A larger file is not searched for folds.
pub(crate) const FOLDED_BYTES: usize = 4 << 20;

/// The search for places that a repeated edit missed reads no more than this.
pub(crate) const MISSED_EDIT_BYTES: usize = 64 << 20;

/// A larger lock file is not checked.
pub(crate) const LOCKFILE_BYTES: usize = 32 << 20;

/// A lock file with more entries than this for one package's name is not checked.
pub(crate) const LOCK_ENTRIES_PER_NAME: usize = 1_000;

/// A workspace's members are looked for in at most this many steps, one for each pattern and folder.
pub(crate) const WORKSPACE_STEPS: usize = 100_000;

/// A workspace pattern is no longer than this.
pub(crate) const WORKSPACE_PATTERN_BYTES: usize = 256;

/// A syntax tree is walked no deeper than this.
pub(crate) const SYNTAX_DEPTH: usize = 500;

/// Renames with edits are looked for while deleted times added files stay within this.
pub(crate) const RENAME_PAIRS: usize = 4_000 * 4_000;

/// A range's description holds the messages of no more commits than this.
pub(crate) const DESCRIBED_COMMITS: usize = 250;

/// A larger file is not searched for mentions.
pub(crate) const MENTIONED_BYTES: u64 = 4 << 20;

/// A head with more files and folders is not searched for mentions.
pub(crate) const MENTIONED_ENTRIES: u32 = 1_000_000;

/// The uses of one name are looked for in no more files than this, the nearest to its own.
pub(crate) const FILES_PER_NAME: usize = 48;

/// Beside the changed files, the rules on names parse no more than this, and nor does the search for uses.
pub(crate) const NAME_BYTES: usize = 4 << 20;

/// Each of the two looks at no more references than this.
pub(crate) const NAME_STEPS: usize = 1_000_000;

/// A larger file that is not in the change is not parsed for its names.
pub(crate) const NAMED_FILE_BYTES: usize = 1 << 20;

/// A larger `.second-look.toml` is reported, and not used.
pub(crate) const SETTINGS_BYTES: usize = 64 << 10;

/// [`Change::from_patch`](crate::Change::from_patch) refuses a larger patch.
pub const PATCH_BYTES: usize = 64 << 20;

/// A patch is refused if its hunks' line numbers imply more lines than this in all.
pub(crate) const PATCH_ROWS: u64 = 16_000_000;

/// A series is refused if its patches go over more lines than this that earlier ones have shown.
pub(crate) const SERIES_STEPS: usize = 32_000_000;

/// A Rust crate with more folders and source files is not searched for the macros that it defines.
pub(crate) const CRATE_ENTRIES: usize = 5_000;

/// A model's tools read no larger file.
pub(crate) const GATE_FILE_BYTES: u64 = 8 << 20;

/// One search by a model reads no more than this.
pub(crate) const SEARCHED_BYTES: usize = 256 << 20;

/// One run makes no more tool calls than this.
pub(crate) const TOOL_CALLS: usize = 60;
