//! The commits that are measured.

/// A commit, compared with its first parent.
pub struct Case {
    /// Its repository on GitHub, as `owner/name`.
    pub repository: &'static str,
    pub kind: &'static str,
    pub commit: &'static str,
}

/// The folder that `git clone` gives a repository.
pub fn folder_of(repository: &str) -> &str {
    repository.rsplit('/').next().unwrap_or(repository)
}

impl Case {
    pub fn name(&self) -> String {
        format!("{} {}", folder_of(self.repository), self.kind)
    }
}

const fn case(repository: &'static str, kind: &'static str, commit: &'static str) -> Case {
    Case { repository, kind, commit }
}

pub const CASES: [Case; 12] = [
    case("pallets/flask", "small", "c77a5203438f"),
    case("pallets/flask", "medium", "c2705ffd9ce1"),
    case("pallets/flask", "reformat", "025589ee7662"),
    case("BurntSushi/ripgrep", "small", "626b8951acbc"),
    case("BurntSushi/ripgrep", "medium", "e824531e387b"),
    case("BurntSushi/ripgrep", "reformat", "0bc4f0447b05"),
    case("sympy/sympy", "small", "1f6f057570c2"),
    case("sympy/sympy", "medium", "1225fd8854c1"),
    case("sympy/sympy", "reformat", "d60d9fe5655a"),
    case("sympy/sympy", "huge", "1baf9538663f"),
    case("netty/netty", "medium", "dacd5c0feca5"),
    case("babel/babel", "small", "05f28c8a329d"),
];
