//! Runs every program on one case.

use std::path::{Path, PathBuf};

use crate::cases::Case;
use crate::checkout::Checkout;
use crate::measure::{Cost, Runs};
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
    let program =
        |program: &Path, words: &[&str], codes: &[i32]| Cost::of(&mut checkout.command(program, words), codes);
    let review = |target: &str, cache: &Path| {
        Cost::of(checkout.command(second_look, &["review", target]).env("SECOND_LOOK_CACHE_DIR", cache), &[0])
    };
    let [mut inspect_path, mut difft_path] =
        ["inspect", "difft"].map(|name| on_path(name).filter(|_| !arguments.no_peers));
    let git = Path::new("git");

    // Reviewing the change backwards leaves the cache as a review of the parent would. Each warm run
    // starts from a copy, so that none has seen the commit before.
    let of_parent = checkout.path("cache");
    review("HEAD..HEAD^", &of_parent)?;

    // The programs take turns, so that a busy spell of the machine falls on all alike.
    let [mut cold, mut warm, mut git_diff, mut git_grep, mut parse, mut inspect, mut difft] =
        std::array::from_fn(|_| Runs::default());
    for _ in 0..arguments.runs {
        cold.add(|| review("HEAD", tempfile::tempdir()?.path()))?;
        warm.add(|| {
            let cache = tempfile::tempdir()?;
            copy(&of_parent, cache.path())?;
            review("HEAD", cache.path())
        })?;
        git_diff.add(|| program(git, &["diff", "HEAD^", "HEAD"], &[0]))?;
        git_grep.add(|| program(git, &["grep", "-I", "-l", "-w", "-F", "Context", "HEAD"], &[0, 1]))?;
        parse.add(|| program(&std::env::current_exe()?, &["--parse", "../sides"], &[0]))?;
        let peers = [
            (&mut inspect_path, &mut inspect, ["diff", "HEAD"]),
            (&mut difft_path, &mut difft, ["../sides/base", "../sides/head"]),
        ];
        for (place, runs, words) in peers {
            let Some(path) = place.clone() else { continue };
            if let Err(error) = runs.add(|| program(&path, &words, &[0])) {
                eprintln!("left out of {}: {error}", case.name());
                *place = None;
            }
        }
    }

    let median = |runs: Runs| runs.median().ok_or("there must be at least one run");
    Ok(Measured {
        name: case.name(),
        files: checkout.files,
        changed: checkout.changed,
        cold: median(cold)?,
        warm: median(warm)?,
        git_diff: median(git_diff)?,
        git_grep: median(git_grep)?,
        parse: median(parse)?,
        inspect: inspect.median(),
        difft: difft.median(),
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
