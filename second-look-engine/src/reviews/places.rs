//! Where a part's entities are used, and where the names on a line are defined.

use std::collections::HashMap;

use second_look_core::lines::Definitions;
use serde::{Deserialize, Serialize};

use crate::{Control, Engine, Error, ErrorKind, ReadFileRequest, RepoPath, Result, Side};

/// A place's text is cut after this many characters.
const TEXT_CHARS: usize = 200;

/// Asks for a part's [`uses`](crate::Part::uses), with their code.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct UsesRequest {
    /// A [`Reviewed::id`](crate::Reviewed::id) from this engine.
    pub review: String,
    /// The part's id.
    pub part: String,
}

impl UsesRequest {
    /// The uses of this part of a review.
    pub fn new(review: impl Into<String>, part: impl Into<String>) -> Self {
        Self { review: review.into(), part: part.into() }
    }
}

/// Asks where the names on a line are defined.
#[derive(Debug, Clone, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct DefinitionsRequest {
    /// A [`Reviewed::id`](crate::Reviewed::id) from this engine.
    pub review: String,
    /// The snapshot.
    pub side: Side,
    /// Any file of it. On the base, a renamed file answers to both of its paths.
    pub path: RepoPath,
    /// The line, from 1.
    pub line: u32,
}

impl DefinitionsRequest {
    /// The names on this line of one snapshot of a review.
    pub fn new(review: impl Into<String>, side: Side, path: impl Into<RepoPath>, line: u32) -> Self {
        Self { review: review.into(), side, path: path.into(), line }
    }
}

/// A line that uses or defines a name. `readFile` gives the file around it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NamePlace {
    /// The name.
    pub name: String,
    /// The file. A changed one goes by its path in [`Review::files`](crate::Review::files).
    pub path: RepoPath,
    /// The snapshot.
    pub side: Side,
    /// The line, from 1.
    pub line: u32,
    /// Its code without its indentation, with secrets' values hidden.
    pub text: String,
    /// What to say beside it, such as `not in this change` or `test`. It may be empty.
    pub note: String,
}

impl Engine {
    /// The lines that use a part's entities, those that the change left alone first.
    pub fn uses(&self, request: &UsesRequest, control: &Control) -> Result<Vec<NamePlace>> {
        let open = self.open.get(&request.review)?;
        let part = open.review.parts.iter().find(|part| part.id == request.part);
        let missing = || format!("the review has no part {}. Give the id of one of its parts", request.part);
        let places = part.ok_or_else(|| Error::new(ErrorKind::NotFound, missing()))?.uses.iter().map(|used| {
            let note = match (used.test, used.changed) {
                (false, false) => "not in this change",
                (false, true) => "in this change",
                (true, false) => "test",
                (true, true) => "test, in this change",
            };
            let (name, path) = (used.entity.clone(), used.path.clone());
            NamePlace { name, path, side: Side::Head, line: used.line, text: String::new(), note: note.to_owned() }
        });
        self.with_text(&request.review, places.collect(), control)
    }

    /// The definitions of the names on a line. Locals, and names from libraries, have none.
    pub fn definitions(&self, request: &DefinitionsRequest, control: &Control) -> Result<Vec<NamePlace>> {
        let &DefinitionsRequest { ref review, side, ref path, line } = request;
        let open = self.open.get(review)?;
        let finder = match open.held.definitions.get() {
            Some(finder) => finder,
            None => {
                // It outlives this request, so it takes none of its control.
                let made = Definitions::new(&open.change, &self.review_options(&[], &Control::new()));
                let made = made.map_err(Error::of_open_review)?;
                open.held.definitions.get_or_init(|| made)
            }
        };
        let renamed = || open.review.files.iter().filter(|_| side == Side::Base);
        let own = renamed().find(|file| file.path == *path).and_then(|file| file.old_path.as_ref()).unwrap_or(path);
        let places = finder.on_line(side, own, line).map_err(Error::of_open_review)?.into_iter().map(|found| {
            let path = renamed().find(|file| file.old_path.as_ref() == Some(&found.path)).map(|file| file.path.clone());
            let note = if found.is_sure { "" } else { "perhaps" }.to_owned();
            let path = path.unwrap_or(found.path);
            NamePlace { name: found.name, path, side, line: found.line, text: String::new(), note }
        });
        self.with_text(review, places.collect(), control)
    }

    fn with_text(&self, review: &str, mut places: Vec<NamePlace>, control: &Control) -> Result<Vec<NamePlace>> {
        let mut texts: HashMap<RepoPath, String> = HashMap::new();
        for place in &mut places {
            if !texts.contains_key(&place.path) {
                let file = self.read_file(&ReadFileRequest::new(review, place.side, place.path.clone()), control)?;
                texts.insert(place.path.clone(), file.text.unwrap_or_default());
            }
            let line = texts[&place.path].lines().nth(place.line.saturating_sub(1) as usize);
            place.text = line.unwrap_or_default().trim().chars().take(TEXT_CHARS).collect();
        }
        Ok(places)
    }
}
