//! Every reference of a snapshot with its answer, for a compiler to judge.

use super::{Answer, Names, family_of};
use crate::base::text::{Text, word_at};
use crate::change::snapshot::files_under;
use crate::{Change, Options, RepoPath, Result, Side};

/// A reference, as the resolver answers it.
pub struct Resolved {
    /// Its file.
    pub path: RepoPath,
    /// Its line, from 1.
    pub line: u32,
    /// As it is written.
    pub name: String,
    /// The file and line of each definition, if the answer is sure. A local counts.
    pub sure: Vec<(RepoPath, u32)>,
    /// Whether those are locals, which no part lists the uses of.
    pub is_local: bool,
}

/// Resolves every reference in the head of a change.
pub fn resolve_all(change: &Change) -> Result<Vec<Resolved>> {
    let (names, mut all) = (Names::new(change, Vec::new(), &Options::new()), Vec::new());
    let head = names.on(Side::Head);
    for entry in files_under(&*change.head, change.head.root())?.iter().filter(|it| family_of(&it.path).is_some()) {
        names.renew();
        let Some((file, text)) = head.load(entry).zip(Text::decode(&change.head.read(entry)?)) else { continue };
        for (number, reference) in (0..).zip(&file.refs) {
            let answer = head.answer(&file, number);
            let sure = if let Answer::Sure(ids) = &answer { &ids[..] } else { &[] };
            all.push(Resolved {
                path: file.path.clone(),
                line: reference.row + 1,
                name: word_at(text.as_str(), reference.at as usize).to_owned(),
                sure: sure.iter().map(|id| (id.file.path.clone(), id.def().row + 1)).collect(),
                is_local: sure.iter().any(|id| id.number == 0 || id.file.is_local(id.def())),
            });
        }
    }
    Ok(all)
}
