//! Programs that are missing, old or broken. The real ones are in the command line's contract suite.

use std::path::{Path, PathBuf};

use second_look_core::{AgentErrorKind, Cancel};

use super::a_run;
use crate::{AgentConfig, agent};

/// Were this process to write it, a child of another test could hold it open when it is run.
fn script(path: PathBuf, body: &str) -> PathBuf {
    let mut write = std::process::Command::new("sh");
    write.args(["-c", r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""#]).arg(&path).arg(body);
    assert!(write.status().unwrap().success());
    path
}

fn config(name: &str, path: &Path) -> AgentConfig {
    let mut config = AgentConfig::new(name);
    config.variables = vec![("PATH".into(), path.into())];
    config
}

#[test]
fn a_program_that_cannot_be_locked_down_is_never_run() {
    for (name, program, flag) in
        [("pi", "pi", "--no-builtin-tools"), ("claude-code", "claude", "--tools"), ("codex", "codex", "--ephemeral")]
    {
        let folder = tempfile::tempdir().unwrap();
        let ran = folder.path().join("ran");
        let body = format!("case \"$*\" in --version) echo v0.1.2;; *--help) echo --print;; *) : >{ran:?};; esac");
        script(folder.path().join(program), &body);
        let error = agent(config(name, folder.path())).unwrap().run(&a_run()).unwrap_err();
        assert_eq!((error.kind, ran.exists()), (AgentErrorKind::Unusable, false));
        assert!(error.message.contains("0.1.2 cannot be locked down") && error.message.contains(flag), "{error}");
    }
}

#[test]
fn a_program_is_not_looked_for_in_the_working_folder() {
    let folder = tempfile::tempdir().unwrap();
    let program = script(folder.path().join("pi"), "echo broken >&2");
    let message = |config| agent(config).unwrap().probe(&Cancel::new()).unwrap_err().message;
    assert!(message(config("pi", folder.path())).contains("gave no version (broken)"));

    let up = "../".repeat(std::env::current_dir().unwrap().components().count());
    let mut relative = config("pi", &Path::new(&up).join(folder.path().strip_prefix("/").unwrap()));
    assert!(!message(relative.clone()).contains("broken"));
    relative.program = Some(program.with_extension("gone"));
    assert!(message(relative).contains("pi.gone is not a program"));
}
