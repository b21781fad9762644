//! The command line, and the engine requests that it stands for.

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};
use clap_complete::Shell;
use second_look_engine::{Error, ErrorKind, Overrides, PassesRequest, Result, ReviewRequest, Severity, Source, Target};

const EXAMPLES: &str = "\
Examples:
  second-look review                  what you are working on
  second-look review HEAD~2           one commit
  second-look review main...topic     a range, as git diff reads it
  second-look review acme/shop#12     a pull request; its URL works too
  second-look review --staged --diff  read the staged change, riskiest part first

Exit codes: 0 reviewed, 1 failed, 2 bad usage, 3 a finding met --fail-on.";

/// What to read in a change, in what order, and why.
#[derive(Parser)]
#[command(name = "second-look", version, after_help = EXAMPLES, max_term_width = 100)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,

    /// Keep the cache here [env: SECOND_LOOK_CACHE_DIR]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath, display_order = 100)]
    cache_dir: Option<PathBuf>,

    /// When to use colour; auto is on a terminal, unless NO_COLOR is set
    #[arg(long, global = true, value_enum, value_name = "WHEN", default_value_t, display_order = 101)]
    pub color: When,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the open pull requests that ask for your review, then yours, then this repository's
    List(crate::list::List),
    /// Rank the parts of a change, and report what must not be missed
    #[command(after_help = EXAMPLES)]
    Review(Review),
    /// Open the saved review, or one part with its diff, offline
    Show(crate::remember::Show),
    /// Mark parts as reviewed, or unmark them
    Mark(crate::remember::Mark),
    /// Set findings aside, so that they are not raised again
    Dismiss(crate::remember::Dismiss),
    /// Print a sha256: id that depends only on the exact change
    Snapshot(SourceArguments),
    /// Have the agent explain a part, find its tests, or verify a claim
    #[command(after_help = crate::ask::EXAMPLES)]
    Ask(crate::ask::Arguments),
    /// Have the agent draft a comment from a finding
    Draft(crate::draft::Arguments),
    /// Add, edit, list or remove pending comments on a pull request
    Comment(crate::comment::Arguments),
    /// Show what would go to GitHub, ask, and send it as one review
    Send(crate::send::Arguments),
    /// Download the pinned source of a library, and judge a claim again with it
    Fetch(crate::fetch::Fetch),
    /// Preview findings' fixes and apply them to the working tree, or undo them
    Fix(crate::fix::Arguments),
    /// Have the specialists look several times with fresh eyes, and fix what must be fixed
    #[command(mut_arg("target", |target| target.help(crate::again::TARGET).long_help(None)))]
    Again(crate::again::Arguments),
    /// Remove the old runs of `again`
    Tidy(crate::again::Tidy),
    /// Add a review to git's pre-commit hook, or take it out
    Hook(crate::hook::Arguments),
    /// Show what an agent supports, and what its model can and cannot read
    Probe(crate::agent::Probe),
    /// Print the portable PDBs in a .NET file as JSON: source files, hashes and Source Link
    Pdb {
        /// A .pdb, an assembly, a .nupkg or a .snupkg
        #[arg(value_hint = ValueHint::FilePath)]
        file: PathBuf,
    },
    /// Answer an editor's requests as JSON-RPC 2.0, on stdin and stdout
    Serve,
    /// Offer a coding agent read-only review tools as an MCP server, on stdin and stdout
    Mcp(crate::stdio::Mcp),
    /// Print the completion script for a shell
    Completions {
        /// The shell that will load it
        shell: Shell,
    },
}

#[derive(Args)]
pub struct Review {
    #[command(flatten)]
    source: SourceArguments,

    #[command(flatten)]
    pub output: Output,

    /// Keep matching files from the rules, but still list them (gitignore syntax; repeatable)
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Exit with 3 if a finding is at least this severe
    #[arg(long, value_enum, value_name = "SEVERITY", ignore_case = true)]
    pub fail_on: Option<FailOn>,

    /// Link the documentation of pinned libraries' APIs, which downloads inventories [default: on with an agent]
    #[arg(long, overrides_with = "no_doc_links")]
    pub doc_links: bool,

    /// Find no documentation links
    #[arg(long, overrides_with = "doc_links")]
    no_doc_links: bool,

    /// Do not save the review, or count it as a look
    #[arg(long)]
    no_save: bool,

    #[command(flatten)]
    pub context: crate::context::ContextArguments,

    #[command(flatten)]
    pub agent: crate::agent::AgentArguments,

    /// Run just these passes, or all [default: the specialists for a staged or working-tree change, else the reading passes]
    #[arg(long, value_name = "PASS,…", value_delimiter = ',', help_heading = "Agent")]
    pub only: Vec<String>,

    /// Exit with 1 if a pass fell back, so that a gate cannot pass by failing
    #[arg(long, help_heading = "Agent")]
    pub require_complete: bool,

    /// Print what would be sent to the model, and send nothing
    #[arg(long, help_heading = "Agent")]
    pub show_egress: bool,
}

/// How a review is printed.
#[derive(Args, Clone)]
pub struct Output {
    /// How to print the review
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    pub format: Format,

    /// Also show the diff, in reading order, with confirmed noise folded
    #[arg(long)]
    pub diff: bool,

    /// List every part and finding, with nothing folded
    #[arg(long)]
    pub all: bool,

    /// Whether passes are about to run, so that nothing is called not checked.
    #[arg(skip)]
    pub awaits_passes: bool,

    /// Show only the parts that are new since your last look
    #[arg(long)]
    pub new: bool,

    /// Print straight to the terminal, with no pager
    #[arg(long)]
    pub no_pager: bool,
}

#[derive(Args)]
pub struct SourceArguments {
    #[command(flatten)]
    target: TargetArguments,

    /// The repository, or any folder in it [default: here]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    repo: Option<PathBuf>,

    /// The GitHub token [default: GH_TOKEN, GITHUB_TOKEN, then gh auth token]
    #[arg(long)]
    token: Option<String>,
}

#[derive(Args)]
#[group(multiple = false)]
struct TargetArguments {
    /// A pull request (URL, owner/repo#12, 12), a commit, A..B, A...B, or - for a patch on stdin
    /// [default: the first with changes of staged, worktree, branch, last commit]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    target: Option<String>,

    /// Compare HEAD and the index
    #[arg(long, alias = "cached", help_heading = "Other targets")]
    staged: bool,

    /// Compare HEAD and the working tree, with untracked files
    #[arg(long, help_heading = "Other targets")]
    worktree: bool,

    /// Compare the merge base with BASE and HEAD [default: the default branch]
    #[arg(long, value_name = "BASE", help_heading = "Other targets")]
    branch: Option<Option<String>>,

    /// Review whole files or folders, as if they were new
    #[arg(long, num_args = 1.., value_hint = ValueHint::AnyPath, help_heading = "Other targets")]
    path: Vec<PathBuf>,

    /// Review a unified diff or git format-patch mail; - is stdin
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Other targets")]
    patch: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
    #[value(alias = "md")]
    Markdown,
    Sarif,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum When {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    MustFix,
    ShouldFix,
    Suggestion,
}

impl FailOn {
    pub fn severity(self) -> Severity {
        match self {
            Self::MustFix => Severity::MustFix,
            Self::ShouldFix => Severity::ShouldFix,
            Self::Suggestion => Severity::Suggestion,
        }
    }
}

impl Arguments {
    /// Refuses what clap's own rules cannot express.
    pub fn checked(self) -> Result<Self, clap::Error> {
        if let Command::Review(Review { output, .. }) | Command::Show(crate::remember::Show { output, .. }) =
            &self.command
            && output.format == Format::Sarif
            && output.diff
        {
            let message = "SARIF holds findings only, so it cannot show --diff. Drop one of the two\n";
            return Err(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message));
        }
        if let Command::Review(review) = &self.command {
            let wrong = |error: Error| clap::Error::raw(clap::error::ErrorKind::InvalidValue, format!("{error}\n"));
            review.passes("").check().map_err(wrong)?;
        }
        Ok(self)
    }

    pub fn overrides(&self) -> Overrides {
        self.cache_dir.iter().fold(Overrides::new(), Overrides::cache_dir)
    }
}

impl Review {
    pub fn passes(&self, review: &str) -> PassesRequest {
        let mut request = PassesRequest::new(review, self.agent.options());
        request.only.clone_from(&self.only);
        request.doc_links = (self.doc_links || self.no_doc_links).then_some(self.doc_links);
        request
    }

    pub fn request(&self) -> Result<ReviewRequest> {
        let mut request = self.exclude.iter().fold(ReviewRequest::new(self.source.source()?), ReviewRequest::exclude);
        (request.new, request.no_save) = (self.output.new, self.no_save || self.show_egress);
        Ok(request)
    }
}

impl SourceArguments {
    pub fn source(&self) -> Result<Source> {
        let mut source = Source::new(self.target.target()?);
        source.repo = self.repo.clone();
        // `--token "$UNSET"` means no token, not an empty one.
        source.token = self.token.clone().filter(|token| !token.trim().is_empty()).map(Into::into);
        Ok(source)
    }
}

impl TargetArguments {
    fn target(&self) -> Result<Target> {
        Ok(match self {
            Self { target: Some(name), .. } if name == "-" => patch_on_stdin()?,
            Self { target: Some(name), .. } => Target::named(name),
            Self { patch: Some(path), .. } if path.as_os_str() == "-" => patch_on_stdin()?,
            Self { patch: Some(path), .. } => Target::PatchFile { path: path.clone() },
            Self { staged: true, .. } => Target::Staged,
            Self { worktree: true, .. } => Target::Worktree,
            Self { branch: Some(base), .. } => Target::Branch { base: base.clone() },
            Self { path, .. } if !path.is_empty() => Target::Paths { paths: path.clone() },
            _ => Target::Auto,
        })
    }
}

fn patch_on_stdin() -> Result<Target> {
    if std::io::stdin().is_terminal() {
        let message = "`-` reads a patch from stdin, which is a terminal. Pipe one in: git diff | second-look review -";
        return Err(Error::new(ErrorKind::Invalid, message));
    }
    Target::read_patch(std::io::stdin().lock())
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "second-look", &mut script);
    // For bash, clap_complete spells a name with a hyphen in two ways, so that no subcommand matches.
    String::from_utf8_lossy(&script).replace("second__subcmd__look", "second__look").into_bytes()
}

/// The formats of every command but `review`.
#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Plain {
    #[default]
    Human,
    Json,
}
