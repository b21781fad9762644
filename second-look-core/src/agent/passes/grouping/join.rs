//! Makes one part of several, and keeps the order.

use std::collections::{HashMap, HashSet};

use crate::review::parts;
use crate::review::pipeline::Analysis;
use crate::review::rank::{self, Measure};
use crate::{EntityKind, Error, Grouping, Part, Result, Review};

/// A part is named after this many entities, and a last one that counting would not shorten.
const NAMED: usize = 2;

/// The review's parts, with those of each of `joins` made one where they are of one importance. A joined part has
/// the place of its first piece. A piece that is less important than its group's first says which that is.
pub(super) fn parts(plain: &Review, joins: &[(Vec<String>, Grouping)], analysis: &Analysis) -> Result<Vec<Part>> {
    let known: HashMap<&String, &Measure> = analysis.parts.iter().map(|(id, measure)| (id, measure)).collect();
    let measures: Option<Vec<&Measure>> = plain.parts.iter().map(|part| known.get(&part.id).copied()).collect();
    let measures = measures.ok_or_else(|| {
        Error::NotFound("the change is no longer the one that was reviewed. Review it again".to_owned())
    })?;
    let joined: HashMap<&String, usize> =
        joins.iter().enumerate().flat_map(|(join, (ids, _))| ids.iter().map(move |id| (id, join))).collect();
    let (mut groups, mut places): (Vec<Vec<usize>>, HashMap<_, usize>) = Default::default();
    for (at, part) in plain.parts.iter().enumerate() {
        let place = joined.get(&part.id).map(|&join| *places.entry((join, part.importance)).or_insert(groups.len()));
        match place.and_then(|place| groups.get_mut(place)) {
            Some(group) => group.push(at),
            None => groups.push(vec![at]),
        }
    }

    let measure = |group: &Vec<usize>| Measure::join(&group.iter().map(|&at| measures[at]).collect::<Vec<_>>());
    let ranks = rank::rank(&groups.iter().map(measure).collect::<Vec<_>>());
    let (mut parts, mut leads): (Vec<Part>, HashMap<usize, String>) = Default::default();
    for (group, ranked) in groups.iter().zip(ranks) {
        let pieces: Vec<&Part> = group.iter().map(|&at| &plain.parts[at]).collect();
        let (lead, which) = (pieces[0], joined.get(&pieces[0].id).copied());
        let mut part = match which.filter(|_| pieces.len() > 1) {
            Some(which) => {
                let part = ranked.of(join(&pieces, joins[which].1.clone()));
                Part { importance: lead.importance, reason: format!("{}: {}", titles(&[lead]), lead.reason), ..part }
            }
            None => lead.clone(),
        };
        if let Some(which) = which {
            part.notes.extend(leads.get(&which).map(|lead| format!("the model says that it goes with {lead}")));
            leads.entry(which).or_insert_with(|| part.name.clone());
        }
        parts.push(part);
    }
    check_coverage(&plain.parts, &parts).map(|()| parts)
}

/// The piece that ranks highest comes first, and its file leads the part's.
fn join(pieces: &[&Part], grouping: Grouping) -> Part {
    let mut part = Part { pieces: pieces.iter().map(|piece| piece.id.clone()).collect(), ..parts::join(pieces) };
    part.pieces.sort();
    let titles = titles(pieces);
    (part.name, part.subject) = match &part.paths[..] {
        [only] if only.name() == titles.as_bytes() => (only.to_string(), Some(String::new())),
        [only] => (format!("{titles} in {only}"), Some(titles)),
        paths => (format!("{titles} in {} files", paths.len()), Some(titles)),
    };
    Part { grouping: Some(grouping), ..part }
}

/// Such as `total, checkout and 2 more`. Each piece gives the entity that leads its own name.
fn titles(pieces: &[&Part]) -> String {
    let title = |piece: &Part| {
        let named = piece.entities.iter().filter(|entity| piece.name.starts_with(&entity.name));
        let entity = named.max_by_key(|entity| entity.name.len());
        let file = || piece.paths.first().map(|path| String::from_utf8_lossy(path.name()).into_owned());
        // A heading or a key says little without its file.
        let entity = entity.filter(|entity| !matches!(entity.kind, EntityKind::Section | EntityKind::Key));
        entity.map(|entity| entity.name.clone()).or_else(file)
    };
    let mut seen = HashSet::new();
    let titles: Vec<String> = pieces.iter().copied().filter_map(title).filter(|it| seen.insert(it.clone())).collect();
    match titles.len() {
        0..=NAMED => titles.join(" and "),
        all if all == NAMED + 1 => format!("{} and {}", titles[..NAMED].join(", "), titles[NAMED]),
        all => format!("{} and {} more", titles[..NAMED].join(", "), all - NAMED),
    }
}

/// Fails unless the parts hold just the lines and the files that the plain ones do, and each line as often.
fn check_coverage(plain: &[Part], parts: &[Part]) -> Result<()> {
    let [before, after] = [plain, parts].map(|parts| {
        let lines = parts.iter().flat_map(|part| &part.lines);
        let mut lines: Vec<_> = lines.map(|range| (&range.path, range.side, range.from, range.to)).collect();
        lines.sort_unstable();
        (lines, parts.iter().flat_map(|part| &part.paths).collect::<HashSet<_>>())
    });
    match before == after {
        true => Ok(()),
        false => Err(Error::Internal("the grouped parts do not hold each changed line once".to_owned())),
    }
}
