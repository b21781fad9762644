//! Hides secrets' values in all the words of a review.

use std::borrow::Cow;

use rayon::prelude::*;

use crate::checks::secrets::{Masker, Reader};
use crate::{NotDone, Part, Review};

/// Any of them may quote the change: even a test's title, which names an entity, can hold anything.
pub(super) fn hide(review: &mut Review, masker: &Masker) {
    let commits = review.commits.iter_mut().map(|commit| &mut commit.title);
    for said in [&mut review.title, &mut review.description].into_iter().flatten().chain(commits) {
        *said = masker.text(Reader::Person, said).into_owned();
    }
    let label = |text: &mut String| {
        if let Cow::Owned(masked) = masker.label(text) {
            *text = masked;
        }
    };
    // These name branches.
    review.passed_over.iter_mut().chain([&mut review.compared]).for_each(label);
    review.findings.par_iter_mut().for_each(|finding| label(&mut finding.message));
    for fold in &mut review.folds {
        fold.exceptions.iter_mut().map(|odd| &mut odd.note).chain([&mut fold.summary]).for_each(label);
    }
    review.not_done.iter_mut().flat_map(words_of).for_each(label);
    review.parts.par_iter_mut().for_each(
        |Part { name, subject, reason, noise, entities, signals, notes, not_done, focus, uses, .. }| {
            [name]
                .into_iter()
                .chain(subject)
                .chain(notes)
                .chain(entities.iter_mut().map(|entity| &mut entity.name))
                .chain(uses.iter_mut().map(|used| &mut used.entity))
                .for_each(label);
            noise.iter_mut().map(|noise| &mut noise.blind_spot).for_each(label);
            // These are our own sentences, which only name things.
            let sentences =
                signals.iter_mut().map(|signal| &mut signal.text).chain(not_done.iter_mut().flat_map(words_of));
            for text in sentences.chain([reason]).chain(focus.iter_mut().map(|lines| &mut lines.why)) {
                if let Cow::Owned(masked) = masker.repeats(text) {
                    *text = masked;
                }
            }
        },
    );
}

fn words_of(left: &mut NotDone) -> [&mut String; 2] {
    [&mut left.what, &mut left.why]
}
