//! Runs every program on one case.

use std::path::{Path, PathBuf};

use crate::cases::Case;
use crate::checkout::Checkout;
use crate::measure::Cost;
use crate::{Arguments, Result};

/// What each program cost on one case.
pub struct Measured {
    pub name: String,
    pub files: usize,
    pub changed: usize,
    pub cold: Cost,
    pub warm: Cost,
    pub git_diff: Cost,
    pub git_grep: Cost,
    pub parse: Cost,
    pub inspect: Option<Cost>,
    pub difft: Option<Cost>,
}

pub fn measure(case: &Case, arguments: &Arguments, second_look: &Path) -> Result<Measured> {
    let checkout = Checkout::new(case, &arguments.clones)?;
    let runs = arguments.runs;
    let program = |program: &Path, words: &[&str], codes: &[i32]| {
        Cost::median(runs, || Cost::of(&mut checkout.command(program, words), codes))
    };
    let peer = |name: &str, words: &[&str]| {
        on_path(name).filter(|_| !arguments.no_peers).map(|path| program(&path, words, &[0])).transpose()
    };
    let review = |target: &str, cache: &Path| {
        Cost::of(checkout.command(second_look, &["review", target]).env("SECOND_LOOK_CACHE_DIR", cache), &[0])
    };

    // Reviewing the change backwards leaves the cache as a review of the parent would. Each warm run
    // starts from a copy, so that none has seen the commit before.
    let of_parent = checkout.path("cache");
    review("HEAD..HEAD^", &of_parent)?;
    let warm = Cost::median(runs, || {
        let cache = tempfile::tempdir()?;
        copy(&of_parent, cache.path())?;
        review("HEAD", cache.path())
    })?;

    let git = Path::new("git");
    Ok(Measured {
        name: case.name(),
        files: checkout.files,
        changed: checkout.changed,
        cold: Cost::median(runs, || review("HEAD", tempfile::tempdir()?.path()))?,
        warm,
        git_diff: program(git, &["diff", "HEAD^", "HEAD"], &[0])?,
        git_grep: program(git, &["grep", "-I", "-l", "-w", "-F", "Context", "HEAD"], &[0, 1])?,
        parse: program(&std::env::current_exe()?, &["--parse", "../sides"], &[0])?,
        inspect: peer("inspect", &["diff", "HEAD"])?,
        difft: peer("difft", &["../sides/base", "../sides/head"])?,
    })
}

fn on_path(name: &str) -> Option<PathBuf> {
    let name = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders)
        .find_map(|folder| folder.join(&name).canonicalize().ok().filter(|path| path.is_file()))
}

fn copy(from: &Path, to: &Path) -> std::io::Result<()> {
    if !from.is_dir() {
        return std::fs::copy(from, to).map(drop);
    }
    std::fs::create_dir_all(to)?;
    from.read_dir()?.try_for_each(|child| child.and_then(|child| copy(&child.path(), &to.join(child.file_name()))))
}
