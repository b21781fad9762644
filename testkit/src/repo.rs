//! Builds repositories with the real `git`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use tempfile::TempDir;

/// `git` in `folder`, with no configuration of the user's and a fixed author and date.
pub fn git_command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", "/dev/null").env("LC_ALL", "C");
    for role in ["AUTHOR", "COMMITTER"] {
        command.env(format!("GIT_{role}_NAME"), "author");
        command.env(format!("GIT_{role}_EMAIL"), "author@example.org");
        command.env(format!("GIT_{role}_DATE"), "2026-01-01T12:00:00Z");
    }
    command
}

/// A repository in a temporary folder, on the branch `main`. Its methods panic on failure.
pub struct Repo {
    root: PathBuf,
    folder: TempDir,
}

impl Default for Repo {
    fn default() -> Self {
        Self::new()
    }
}

impl Repo {
    /// An empty repository.
    pub fn new() -> Self {
        Self::init(&[])
    }

    /// An empty repository, made with more arguments to `git init`.
    pub fn init(arguments: &[&str]) -> Self {
        let repo = Self::unmade();
        repo.git(&[&["init", "-q", "-b", "main"], arguments].concat());
        repo
    }

    /// A clone of this repository, made with more arguments to `git clone`.
    pub fn clone_with(&self, arguments: &[&str]) -> Self {
        let repo = Self::unmade();
        let source = format!("file://{}", self.root.display());
        repo.git(&[&["clone", "-q"], arguments, &[&source, "."]].concat());
        repo
    }

    fn unmade() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap().join("repo");
        std::fs::create_dir(&root).unwrap();
        Self { root, folder }
    }

    /// The root of the working tree.
    pub fn path(&self) -> &Path {
        &self.root
    }

    /// A path outside the repository that is deleted with it.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs `git`, and returns its output without the last line break.
    pub fn git(&self, arguments: &[&str]) -> String {
        let output = git_command(&self.root).args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        let text = String::from_utf8_lossy(&output.stdout);
        text.strip_suffix('\n').unwrap_or(&text).to_owned()
    }

    /// Runs `git`, which may fail, and returns its output as it is.
    pub fn git_bytes(&self, arguments: &[&str]) -> Vec<u8> {
        git_command(&self.root).args(arguments).output().unwrap().stdout
    }

    /// Every file and folder of the repository with its date and content, to show that none changes.
    pub fn state(&self) -> BTreeMap<PathBuf, (SystemTime, Vec<u8>)> {
        let mut state = BTreeMap::new();
        let mut pending = vec![self.root.clone()];
        while let Some(path) = pending.pop() {
            let metadata = path.symlink_metadata().unwrap();
            if metadata.is_dir() {
                pending.extend(std::fs::read_dir(&path).unwrap().map(|child| child.unwrap().path()));
            }
            let content = if metadata.is_file() { std::fs::read(&path).unwrap() } else { Vec::new() };
            state.insert(path, (metadata.modified().unwrap(), content));
        }
        state
    }

    /// Writes a shell script that may be run.
    #[cfg(unix)]
    pub fn script(&self, path: impl AsRef<Path>, body: &str) -> &Self {
        use std::os::unix::fs::PermissionsExt;
        self.write(&path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.root.join(path), std::fs::Permissions::from_mode(0o755)).unwrap();
        self
    }

    /// Makes a symbolic link in the working tree.
    #[cfg(unix)]
    pub fn link(&self, path: impl AsRef<Path>, target: impl AsRef<Path>) -> &Self {
        std::os::unix::fs::symlink(target, self.root.join(path)).unwrap();
        self
    }

    /// Writes a file of the working tree, with its folders.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    /// Deletes a file of the working tree.
    pub fn remove(&self, path: impl AsRef<Path>) -> &Self {
        std::fs::remove_file(self.root.join(path)).unwrap();
        self
    }

    /// Commits all of the working tree, and returns the commit's id.
    pub fn commit(&self, message: &str) -> String {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
        self.git(&["rev-parse", "HEAD"])
    }
}
