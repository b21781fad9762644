//! A file that a tool finds by its path, moved to where that tool treats it otherwise.

use crate::checks::outcome::{Hit, Place, Rule};
use crate::checks::rules::{Check, Whole};
use crate::{Result, Severity, Side};

static RULE: Rule = Rule {
    name: "code/path-matters",
    severity: Severity::Suggestion,
    why: "The file's text is much the same, so the diff shows little, but its path decides what it does.",
    check: "Is that effect meant?",
    action: "Move it back, or say so in the description.",
};

pub(in crate::checks::rules) static CHECK: Check = Check { settle, ..Check::of(&RULE) };

/// A path, as its folder and its name.
#[derive(Clone, Copy)]
struct Path<'a> {
    folder: &'a str,
    name: &'a str,
}

impl<'a> Path<'a> {
    fn of(path: &'a str) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Self { folder, name }
    }

    fn is_workflow(self) -> bool {
        self.folder == ".github/workflows" && (self.name.ends_with(".yml") || self.name.ends_with(".yaml"))
    }

    fn is_code_owners(self) -> bool {
        self.name == "CODEOWNERS" && matches!(self.folder, "" | ".github" | ".gitlab" | "docs")
    }

    fn is_middleware(self) -> bool {
        matches!(self.name, "middleware.ts" | "middleware.js") && matches!(self.folder, "" | "src")
    }

    fn is_in(self, folder: &str) -> bool {
        self.folder.split('/').any(|own| own == folder)
    }

    /// The system that a Go file's name restricts it to.
    fn system(self) -> Option<&'a str> {
        let last = self.name.strip_suffix(".go")?.trim_end_matches("_test").rsplit_once('_')?.1;
        ["windows", "linux", "darwin", "android", "ios", "js", "plan9", "amd64", "arm64"]
            .contains(&last)
            .then_some(last)
    }

    /// The number by which a migration is ordered.
    fn number(self) -> Option<u64> {
        let digits = self.name.strip_suffix(".sql")?.trim_start_matches('V').split(['_', '-', '.']).next()?;
        digits.parse().ok()
    }
}

/// What a move does. `stays` says whether any other file of the old folder stays in it.
fn effect(old: Path<'_>, new: Path<'_>, text: &str, stays: impl Fn() -> bool) -> Option<String> {
    let effect = match () {
        () if old.is_workflow() && !new.is_workflow() && !new.name.starts_with("action.") => {
            "GitHub no longer runs this workflow"
        }
        () if old.is_code_owners() && !new.is_code_owners() => "the code's owners are no longer asked to review",
        () if old.name == ".gitignore" && new.folder != old.folder && stays() => {
            "what it named in its old folder is no longer ignored"
        }
        () if old.name == "__init__.py" && new.name != old.name && new.folder == old.folder => {
            "it no longer runs when its package is imported"
        }
        () if old.is_middleware() && !new.is_middleware() && text.contains("middleware(") && stays() => {
            "Next.js no longer runs this middleware"
        }
        () if old.name.ends_with(".js")
            && new.name.ends_with(".mjs")
            && text.contains("require(")
            && !text.contains("createRequire") =>
        {
            "it is now an ES module, which has no `require`"
        }
        () if old.name.ends_with("_test.go")
            && new.name.ends_with(".go")
            && !new.name.ends_with("_test.go")
            && !text.contains("func Test") =>
        {
            "Go now builds it into the package itself"
        }
        () if old.is_in("private") && !new.is_in("private") && new.is_in("public") => "it may now be served to anyone",
        () if old.folder == new.folder && new.number() < old.number() && new.number().is_some() => {
            "this migration now runs earlier"
        }
        () => {
            let system = new
                .system()
                .filter(|_| old.name.ends_with(".go") && old.system().is_none() && !text.contains("go:build"));
            return system.map(|system| format!("Go now builds it only for {system}"));
        }
    };
    Some(effect.to_owned())
}

fn settle(whole: &Whole<'_>) -> Result<Vec<Hit>> {
    let hits = whole.files.iter().filter_map(|examined| {
        let (old, text) = (examined.file.old_path()?, examined.file.text(Side::Head)?.as_str());
        let stays = || old.parent().is_some_and(|folder| folder.parent().is_none() || !whole.is_gone(&folder));
        let effect = effect(Path::of(&old.lossy()), Path::of(&examined.file.path.lossy()), text, stays)?;
        Some(RULE.hit(Place::file(examined.index), old.to_string(), format!("it was {old}, and {effect}")))
    });
    Ok(hits.collect())
}

#[cfg(test)]
mod tests {
    use super::RULE;
    use crate::checks::rules::testing::findings;

    fn moved(from: &str, to: &str) -> Vec<String> {
        let text = "middleware(require('a'))";
        findings(RULE.name, &[(from, &format!("-{text}")), (to, &format!("+{text}"))])
    }

    #[test]
    fn a_move_that_changes_what_a_file_does_is_found() {
        assert_eq!(
            moved("auth.go", "auth_windows.go"),
            ["Suggestion 0: it was auth.go, and Go now builds it only for windows"]
        );
        let moves = ".github/workflows/a.yml .github/workflows/a.yml.off, CODEOWNERS CODEOWNERS.old, .gitignore docs/.gitignore, \
            a/__init__.py a/init.py, middleware.ts lib/middleware.ts, a.js a.mjs, a_test.go a.go, private/a.csv public/a.csv, db/002_a.sql db/000_a.sql";
        for (from, to) in moves.split(", ").filter_map(|paths| paths.split_once(' ')) {
            assert_eq!(moved(from, to).len(), 1, "{to}");
        }
    }

    #[test]
    fn a_move_that_changes_nothing_is_not() {
        let moves = ".github/workflows/a.yml .github/workflows/b.yaml, CODEOWNERS .github/CODEOWNERS, a/.gitignore b/.gitignore, \
            a/__init__.py b/__init__.py, a_linux.go b_linux.go, a.js a.cjs, db/002_a.sql db/003_a.sql";
        for (from, to) in moves.split(", ").filter_map(|paths| paths.split_once(' ')) {
            assert_eq!(moved(from, to), [""; 0], "{to}");
        }
    }
}
