//! Code that runs on the machine of whoever installs or builds the project.

use super::{Seen, added};
use crate::FileStatus;
use crate::lang::role::Role;
use crate::review::signals::Surroundings;
use crate::review::signals::edit::Reading;

const HOOKS: &[&str] = &[
    "preinstall",
    "install",
    "postinstall",
    "prepare",
    "pre-install-cmd",
    "post-install-cmd",
    "post-update-cmd",
    "post-autoload-dump",
];

fn pipes_download_to_shell(line: &str) -> bool {
    let Some((download, run)) = line.rsplit_once('|') else { return false };
    let shell = run.split_whitespace().find(|word| *word != "sudo" && !word.starts_with('-'));
    (download.contains("curl ") || download.contains("wget "))
        && shell.is_some_and(|shell| matches!(shell.trim_end_matches(['"', '\'', ',']), "sh" | "bash" | "zsh"))
}

pub(super) fn detect(reading: &Reading<'_>, _: &Surroundings<'_>) -> Seen {
    if matches!(reading.sketch.role, Role::Test | Role::Docs) {
        return None;
    }
    let file = reading.examined.file;
    let is_new = file.status() == FileStatus::Added;
    let runs_at_install = match file.path.lower_name().as_str() {
        "package.json" | "composer.json" => reading.added().find(|line| {
            let is_hook = |pair: &[&str]| pair[1] == ":" && HOOKS.contains(&pair[0].trim_matches('"'));
            // A comma after it is no change to the script.
            let was_there = |entry: &[&str]| reading.removed().any(|old| old.tokens.windows(3).any(|old| old == entry));
            line.tokens.windows(3).any(|entry| is_hook(entry) && !was_there(entry))
        }),
        "setup.py" => reading.added().find(|line| line.has(&["cmdclass", "subprocess", "system", "urlopen", "exec"])),
        "build.rs" => reading.added().next().filter(|_| is_new && !file.path.lossy().contains("src/")),
        name => reading.added().find(|line| name.ends_with(".pth") && line.tokens[0] == "import"),
    };
    if let Some(line) = runs_at_install {
        return added(line, "changes a script that runs on install or build");
    }
    let line = reading.added().find(|line| pipes_download_to_shell(line.text))?;
    added(line, "pipes a download into a shell")
        .filter(|_| !reading.removed().any(|line| pipes_download_to_shell(line.text)))
}
