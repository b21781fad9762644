//! Paths as the reviewer can open them.

/// Turns a path in the repository into one that opens from the current folder.
#[derive(Default)]
pub struct Way {
    /// The folders from the root to the current one, if that is in the working tree.
    pub inside: Vec<String>,
    /// Else, the way to the root.
    pub prefix: String,
}

impl Way {
    pub fn to(&self, path: &str) -> String {
        let mut rest = path;
        let mut shared = 0;
        while let Some(below) =
            self.inside.get(shared).and_then(|name| rest.strip_prefix(name.as_str())?.strip_prefix('/'))
        {
            (rest, shared) = (below, shared + 1);
        }
        format!("{}{}{rest}", self.prefix, "../".repeat(self.inside.len() - shared))
    }
}
