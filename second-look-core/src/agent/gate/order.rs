//! Puts the passages of one file in line order, whichever parts they are of.

use std::collections::BTreeMap;

use crate::{ExcerptLine, Side};

/// How many unchanged lines come before a line; then removed, added or unchanged; then its number.
type Place = (u32, u8, u32);

/// The part whose changed lines it holds, and each line with the part that it is shown for.
type Run = (Option<usize>, Vec<(usize, ExcerptLine)>);

/// One file's lines, each once.
#[derive(Clone)]
pub(super) struct Order<'a> {
    /// The numbers of all the file's changed lines, on each side, in order.
    changed: &'a [Vec<u32>; 2],
    /// Each line, with the part that it is shown for. Lines that a fold has brought to a place come before it.
    lines: BTreeMap<(Place, usize), (usize, ExcerptLine)>,
}

impl<'a> Order<'a> {
    pub fn new(changed: &'a [Vec<u32>; 2]) -> Self {
        Self { changed, lines: BTreeMap::new() }
    }

    /// Adds a passage of a part. A line that is there as context gives way to the same line as a changed one.
    pub fn add(&mut self, part: usize, passage: &[ExcerptLine]) {
        let mut places: Vec<Option<Place>> = passage.iter().map(|line| self.place(line)).collect();
        let mut next = places.iter().flatten().last().map(|&(before, kind, number)| (before, kind, number + 1));
        for place in places.iter_mut().rev() {
            next = place.or(next);
            *place = next;
        }
        for (line, place) in passage.iter().zip(places) {
            let turn = if line.origin.is_some() { self.lines.len() } else { usize::MAX };
            let kept = self.lines.entry((place.unwrap_or_default(), turn)).or_insert_with(|| (part, line.clone()));
            if line.changed().is_some() && kept.1.changed().is_none() {
                *kept = (part, line.clone());
            }
        }
    }

    /// The lines in runs, each with the one part whose changed lines it holds.
    pub fn runs(self) -> Vec<(usize, Vec<ExcerptLine>)> {
        let mut runs: Vec<Run> = Vec::new();
        let mut reached = 0;
        for (((before, kind, _), _), (part, line)) in self.lines {
            let is_apart = before > std::mem::replace(&mut reached, before + u32::from(kind == 2));
            let own = line.changed().map(|_| part);
            match runs.last_mut() {
                Some((owner @ None, _)) => *owner = own,
                Some((Some(owner), lines)) if !is_apart => {
                    if own.is_some_and(|own| own != *owner) {
                        let leads = |(near, line): &&(usize, ExcerptLine)| *near == part && line.changed().is_none();
                        let lead = lines.split_off(lines.len() - lines.iter().rev().take_while(leads).count());
                        runs.push((own, lead));
                    }
                }
                _ => runs.push((own, Vec::new())),
            }
            runs.last_mut().into_iter().for_each(|(_, lines)| lines.push((part, line.clone())));
        }
        let run =
            |(owner, lines): Run| (owner.unwrap_or(lines[0].0), lines.into_iter().map(|(_, line)| line).collect());
        runs.into_iter().map(run).collect()
    }

    fn place(&self, line: &ExcerptLine) -> Option<Place> {
        let (side, number) = match (line.head, line.base) {
            _ if line.origin.is_some() => return None,
            (Some(head), _) => (Side::Head, head),
            (None, base) => (Side::Base, base?),
        };
        let (kind, changed_before) = match self.changed[side as usize].binary_search(&number) {
            Ok(before) => (side as u8, before),
            Err(before) => (2, before),
        };
        Some(((number - 1).saturating_sub(changed_before as u32), kind, number))
    }
}
