//! The facts of a part that is joined from several.

use super::{Facts, Grave, Novelty, summary};
use crate::Signal;
use crate::lang::role::Role;
use crate::review::uses::Used;

/// The facts of these pieces together, each with its role. The piece that ranks highest comes first.
pub(crate) fn joined(pieces: &[(Role, &Facts)], changed: u32) -> Facts {
    let role = pieces.iter().map(|&(role, _)| role).min().unwrap_or(Role::Code);
    let mut all = Facts { used: Used::joined(pieces.iter().map(|(_, facts)| &facts.used)), ..Facts::default() };
    for &(own, facts) in pieces {
        all.grave.extend(facts.grave.iter().cloned());
        // A test's conditions say nothing of the code beside it.
        if own == role {
            all.lines.extend(&facts.lines);
            all.folded_lines.extend(&facts.folded_lines);
            all.said.join(&facts.said);
            all.input = all.input.or_else(|| facts.input.clone());
            all.comments += facts.comments;
            all.conditions += facts.conditions;
            all.functions += facts.functions;
        }
        all.folded += facts.folded;
        all.hides |= facts.hides;
        all.adds_code |= facts.adds_code;
        all.surface.added += facts.surface.added;
        all.surface.removed += facts.surface.removed;
        all.surface.redeclared += facts.surface.redeclared;
        all.surface.moved += facts.surface.moved;
        all.surface.breaks_callers |= facts.surface.breaks_callers;
        all.surface.mentions = all.surface.mentions.max(facts.surface.mentions);
    }
    all.grave.sort_by_key(|grave| grave.level);
    let once = |like: &[Grave]| match like.len() {
        1 => like[0].clone(),
        places => Grave { text: format!("{} ({places} places)", like[0].text), ..like[0].clone() },
    };
    all.grave = all.grave.chunk_by(|a, b| a.key == b.key).map(once).collect();

    let mut roles: Vec<Signal> = Vec::new();
    for signal in pieces.iter().filter_map(|(_, facts)| facts.signals.get(1)) {
        roles.extend((!roles.contains(signal)).then(|| signal.clone()));
    }
    let mut novelties = pieces.iter().filter(|(own, _)| *own == role).map(|(_, facts)| facts.novelty);
    all.novelty = novelties.next().filter(|&first| novelties.all(|other| other == first)).unwrap_or_default();
    // What only comments or imports are says nothing beside code.
    let has_code = |facts: &Facts| facts.adds_code || facts.removed > 0;
    let any_code = pieces.iter().any(|(_, facts)| has_code(facts));
    let kept = pieces.iter().filter(|(own, facts)| has_code(facts) || !any_code || *own == Role::Docs);
    let mut texts: Vec<(&str, String)> = Vec::new();
    for (facts, what) in kept.filter_map(|(_, facts)| Some((facts, &facts.signals.first()?.text))) {
        // New and removed code together are changed code.
        let noun = what.strip_prefix(facts.novelty.key()).unwrap_or(what);
        match texts.iter_mut().find(|(own, _)| *own == noun) {
            Some((_, text)) if text != what => *text = format!("{}{noun}", Novelty::Changed.key()),
            Some(_) => {}
            None => texts.push((noun, what.clone())),
        }
    }
    let texts: Vec<String> = texts.into_iter().take(3).map(|(_, text)| text).collect();
    let what = Signal { key: all.novelty.key().to_owned(), text: texts.join(", "), value: None };
    all.signals = summary::counted([vec![what], roles].concat(), &all, changed, role);
    all
}
