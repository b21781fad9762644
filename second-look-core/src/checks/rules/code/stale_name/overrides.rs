//! A rename that parts a member from what overrides it, or from what it overrides.

use std::sync::Arc;

use super::Lost;
use crate::checks::rules::Whole;
use crate::checks::rules::code::defined::subject;
use crate::lang::names::symbols::{Family, flag};
use crate::lang::names::{Answer, File, Id};
use crate::{Severity, Side};

/// The end of the finding's message. `files` are those of the head that mention the old name.
pub(super) fn problem(whole: &Whole<'_>, lost: &Lost<'_>, files: &[Arc<File>]) -> Option<(String, Severity)> {
    let (base, head, old) = (whole.names.on(Side::Base), whole.names.on(Side::Head), lost.id.def());
    if old.is(flag::PRIVATE) || old.is(flag::ASSIGNED) || lost.id.file.family == Family::Go {
        return None;
    }
    lost.id.file.holder(old)?;
    let is_left = |id: &Id| {
        let overrode = || {
            let twin = whole.base_of(&id.file.path).unwrap_or(id.file.clone());
            let holder = |id: &Id| id.file.holder(id.def()).map(|holder| id.file.type_name(holder));
            let mut twins = twin.named(old.name).iter().map(|&def| Id::new(&twin, def));
            twins.any(|twin| holder(&twin) == holder(id) && base.above(&twin, old.name).ids().contains(&lost.id))
        };
        // A method that only loses what it overrode is still of use, unless it says that it overrides.
        (lost.renamed.is_some() || id.def().is(flag::OVERRIDE))
            && !id.def().is(flag::ASSIGNED)
            && match head.above(id, old.name) {
                Answer::Missing { is_open } => {
                    (!is_open || lost.renamed.is_some()) && !is_kept_as_alias(id, lost) && overrode()
                }
                _ => false,
            }
    };
    let namesakes = files.iter().flat_map(|file| file.named(old.name).iter().map(|&def| Id::new(file, def)));
    let left: Vec<_> =
        namesakes.filter(|id| id.file.holder(id.def()).is_some() && is_left(id)).map(|id| id.place()).collect();
    if !left.is_empty() {
        return Some((
            format!("but {} it by that name", subject(left, ["still overrides", "still override"])),
            Severity::ShouldFix,
        ));
    }

    let new = lost.renamed.map(|(head, new)| head.id(new)).filter(|new| !new.def().is(flag::OVERRIDE))?;
    let (had, has) = (base.above(&lost.id, old.name), head.above(&new, new.def().name));
    let is_overridable =
        |above: &&Id| !above.def().is(flag::PRIVATE) && (!new.file.family.has_overloads() || head.hides(&new, above));
    let still_there = head.above(&new, old.name);
    match (had.sure(), has.sure().iter().find(is_overridable)) {
        ([_, ..], None) => {
            let (path, row) = Id::place(still_there.sure().iter().find(is_overridable)?);
            Some((format!("so it no longer overrides the one at {path}:{}", row + 1), Severity::Suggestion))
        }
        // Unless the base class gains that member in this change.
        ([], Some(above)) if !base.above(&lost.id, new.def().name).sure().is_empty() => {
            let (path, row) = Id::place(above);
            Some((format!("so it now overrides the one at {path}:{}", row + 1), Severity::Suggestion))
        }
        _ => None,
    }
}

/// Whether its type has the new name too, so that the old one is kept on purpose.
fn is_kept_as_alias(left: &Id, lost: &Lost<'_>) -> bool {
    lost.renamed.is_some_and(|(head, new)| !left.file.named_in(head.file.def(new).name, left.def().scope).is_empty())
}
