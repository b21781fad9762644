//! A case, checked out in a temporary folder.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::Result;
use crate::cases::{Case, folder_of};

/// `repo` has the commit checked out, since `inspect` reads the working tree. `sides/base` and
/// `sides/head` have the changed files, for `difft` and the floor.
pub struct Checkout {
    folder: TempDir,
    pub files: usize,
    pub changed: usize,
}

impl Checkout {
    /// Shares the objects of a repository's clone, and has no commit checked out.
    pub fn empty(repository: &str, clones: &Path) -> Result<Self> {
        let clone = clones.join(folder_of(repository)).canonicalize().map_err(|_| {
            let folder = clones.display();
            format!("{repository} is not cloned: run `git clone https://github.com/{repository}` in {folder}")
        })?;
        let checkout = Self { folder: tempfile::tempdir()?, files: 0, changed: 0 };
        std::fs::create_dir(checkout.path("repo"))?;
        checkout.git(&["clone", "-q", "--shared", "--no-checkout", &clone.to_string_lossy(), "."])?;
        Ok(checkout)
    }

    pub fn new(case: &Case, clones: &Path) -> Result<Self> {
        let mut checkout = Self::empty(case.repository, clones)?;
        checkout.git(&["checkout", "-q", "--detach", case.commit])?;
        checkout.files = checkout.paths(&["ls-files", "-z"])?.len();
        checkout.changed = checkout.paths(&["diff", "-z", "--name-only", "HEAD^", "HEAD"])?.len();
        for (side, commit, absent) in [("base", "HEAD^", "--diff-filter=a"), ("head", "HEAD", "--diff-filter=d")] {
            let folder = checkout.path("sides").join(side);
            std::fs::create_dir_all(&folder)?;
            for path in checkout.paths(&["diff", "-z", "--name-only", "--no-renames", absent, "HEAD^", "HEAD"])? {
                let file = folder.join(&path);
                std::fs::create_dir_all(file.parent().unwrap_or(&folder))?;
                std::fs::write(file, checkout.git(&["cat-file", "blob", &format!("{commit}:{path}")])?)?;
            }
        }
        Ok(checkout)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A command in the checkout, with none of the user's settings.
    pub fn command(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.path("repo")).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.path("home")).env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn git(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let output = self.command("git", arguments).output()?;
        if !output.status.success() {
            return Err(format!("git {}: {}", arguments.join(" "), String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(output.stdout)
    }

    pub fn paths(&self, arguments: &[&str]) -> Result<Vec<String>> {
        Ok(String::from_utf8_lossy(&self.git(arguments)?).split_terminator('\0').map(str::to_owned).collect())
    }
}
