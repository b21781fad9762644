//! Labels whole files as noise, by name, marker and attribute.
//!
//! A change cannot sink its own files: one that the base has is noise only if both sides say so, and
//! attributes and settings count only from the base.

mod attributes;
mod claims;
mod evidence;
mod folders;
mod markers;
mod names;
mod notebook;
mod self_marked;
#[cfg(test)]
mod tests;

use claims::{Claim, Claims};
pub(crate) use notebook::outputs;

use crate::change::diff::ChangedFile;
use crate::change::settings::{Settings, is_settings_file};
use crate::checks::outcome::{Note, Outcome, Place, Rule};
use crate::{Change, Noise, RepoPath, Result};

/// The `noise/…` rules.
pub(crate) static RULES: &[&Rule] = &[&self_marked::SELF_MARKED, &self_marked::MOVED_IN];

/// The label of each changed file.
pub(crate) fn label(
    change: &Change,
    files: &[ChangedFile],
    settings: &Settings,
    outcome: &mut Outcome,
) -> Result<Vec<Option<Noise>>> {
    let changes =
        |is_it: fn(&RepoPath) -> bool| files.iter().any(|file| is_it(&file.path) || file.old_path().is_some_and(is_it));
    let head_settings = changes(is_settings_file).then(|| Settings::of(&*change.head, &[]).0);
    let mut base = Claims::new(&*change.base, settings);
    let mut head = Claims::new(&*change.head, head_settings.as_ref().unwrap_or(settings));
    let mut marked = self_marked::Marked::default();

    let mut labels = Vec::with_capacity(files.len());
    for (index, file) in files.iter().enumerate() {
        let before = file.base.as_ref().and_then(|old| base.of(&old.entry.path, old.text.as_str()));
        let after = file.head.as_ref().and_then(|new| head.of(&file.path, new.text.as_str()));
        // What the base's attributes and settings make of the file as it now is.
        let allowed = file
            .head
            .as_ref()
            .zip(after.as_ref())
            .and_then(|(new, _)| base.of_in(&file.path, new.text.as_str(), Some(&mut head)));
        let sinks = |claim: &Option<Claim>| claim.as_ref().is_some_and(Claim::sinks);
        let is_new_mark = sinks(&after) && !sinks(if file.base.is_some() { &before } else { &allowed });
        if let Some(claim) = after.as_ref().filter(|_| is_new_mark) {
            marked.add(index, file, claim, sinks(&allowed), outcome);
        }
        let claim = match (&file.base, &file.head) {
            (_, None) => before,
            (Some(_), _) if before.is_none() => None,
            _ => allowed.filter(|claim| !claim.sinks() || sinks(&after) && !is_new_mark),
        };
        labels.push(claim.map(|claim| claim.noise()));
        if let Some((path, fault)) = base.take_unreadable() {
            let text = format!("{path} {fault}, so its attributes label nothing");
            outcome.notes.push(Note { place: Place::file(index), text });
        }
    }
    marked.report(change, files, &mut base, &mut head, outcome)?;
    Ok(labels)
}
