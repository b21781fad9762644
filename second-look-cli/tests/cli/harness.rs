//! Runs the binary with an emptied environment, a private home and a fixed width.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A user with a home, and so a cache, of their own, which last for as long as this value.
pub struct Cli {
    home: TempDir,
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
}

/// One finished run.
#[derive(Debug)]
#[must_use = "assert something of the run"]
pub struct Run {
    pub stdout: String,
    pub stderr: String,
    /// The exit code, or -1 after a signal.
    pub status: i32,
}

impl Cli {
    /// Runs in `folder`, 80 columns wide. Only `PATH` is inherited.
    pub fn at(folder: impl AsRef<Path>) -> Self {
        Self { home: tempfile::tempdir().unwrap(), folder: folder.as_ref().to_owned(), variables: Vec::new() }
    }

    /// Sets a variable for every later run.
    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name.as_ref().to_owned(), value.as_ref().to_owned()));
        self
    }

    /// Points the API agents at a scripted model.
    pub fn model(self, model: &testkit::model::Model) -> Self {
        model.variables().into_iter().fold(self, |cli, (name, value)| cli.env(name, value))
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Any program, in the folder and environment that the binary gets.
    pub fn program(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder).env_clear().env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.env("HOME", self.home()).env("COLUMNS", "80").env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(self.variables.iter().cloned());
        command
    }

    /// The binary, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_second-look"));
        command.args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.run_with_input(arguments, b"")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &[u8]) -> Run {
        let mut command = self.command(arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // A run that fails early reads none of it.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().unwrap()
        });
        Run {
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
            status: output.status.code().unwrap_or(-1),
        }
    }

    /// The JSON of `second-look review` with these arguments, which must succeed.
    #[track_caller]
    pub fn review(&self, arguments: &[&str]) -> Value {
        self.run(&[&["review", "--format", "json"], arguments].concat()).json()
    }
}

impl Run {
    /// The stdout of a run that must have succeeded.
    #[track_caller]
    pub fn success(self) -> String {
        assert_eq!(self.status, 0, "{self:#?}");
        self.stdout
    }

    /// The JSON of a run that must have succeeded.
    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.success()).unwrap()
    }

    /// The stderr of a run that must have ended with this code and printed no result.
    #[track_caller]
    pub fn failure(self, status: i32) -> String {
        assert_eq!((self.status, self.stdout.as_str()), (status, ""), "{self:#?}");
        self.stderr
    }
}

/// The paths of a review's files.
pub fn paths(review: &Value) -> Vec<&str> {
    review["files"].as_array().unwrap().iter().map(|file| file["path"].as_str().unwrap()).collect()
}
