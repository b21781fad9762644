//! Tells whether a cited line has to do with a claim.

use std::collections::HashSet;
use std::ops::Range;

use crate::agent::gate::Shown;
use crate::base::text::words;
use crate::{Citation, Claim, Gate, Part, Review, Side};

/// Code is tied to a part through at most this many calls, in either direction.
const STEPS: usize = 3;
/// A shorter word ties nothing, unless it is an entity's name.
const SHORTEST_WORD: usize = 4;
/// A line outside every entity counts as the part's if it is this near to one of the part's.
const NEAR_LINES: u32 = 6;

/// Words that any claim or any line may have.
const COMMON: &str = "that this with from when then than into only never always every each also does have return \
                      returns const static public private final self true false null none void class func function";

/// An entity, or one line outside all entities.
struct Piece {
    path: String,
    rows: Range<u32>,
    /// Its name and its owners'. For a lone line, these are all its longer words.
    names: Vec<String>,
    words: HashSet<String>,
    is_lone: bool,
}

/// The code that a run was shown, piece by piece.
pub(super) struct Ties(Vec<Piece>);

impl Ties {
    pub fn of(gate: &Gate, shown: &Shown) -> Self {
        let mut pieces: Vec<Piece> = Vec::new();
        for (name, lines) in shown.files(Side::Head) {
            let Ok((path, text)) = gate.files(Side::Head).read(name) else { continue };
            let (outline, mut made) = (gate.outline(&path, &text, |_| false).unwrap_or_default(), HashSet::new());
            for row in
                lines.iter().map(|line| line - 1).filter(|&row| row < text.line_count() && !outline.is_import(row))
            {
                let item = outline.item_at(row).map(|at| &outline.items[at]).filter(|item| item.is_called());
                let rows = item.map_or(row..row + 1, |item| item.rows.clone());
                if !made.insert(rows.clone()) {
                    continue;
                }
                let own: HashSet<String> = words(text.rows(rows.clone())).map(str::to_owned).collect();
                let names = match item {
                    Some(item) => words(&item.qualified).map(str::to_owned).collect(),
                    None => own.iter().filter(|word| is_telling(word)).cloned().collect(),
                };
                pieces.push(Piece { path: name.to_owned(), rows, names, words: own, is_lone: item.is_none() });
            }
        }
        Self(pieces)
    }

    /// Tells the citations of the head that lie in the claim's part, in code that uses it or that it uses, or in code
    /// that the claim speaks of. A claim that is on no part is about all of them.
    pub fn to(&self, claim: &Claim, review: &Review) -> impl Fn(&Citation) -> bool {
        let own = review.parts.iter().filter(|part| claim.part.as_ref().is_none_or(|id| *id == part.id));
        let own: Vec<&Part> = own.collect();
        let is_own = |piece: &&Piece| {
            let near = if piece.is_lone { NEAR_LINES } else { 0 };
            let ranges = own.iter().flat_map(|part| &part.lines).filter(|range| range.path.lossy() == piece.path);
            let entities = own.iter().flat_map(|part| &part.entities).filter(|it| it.path.lossy() == piece.path);
            ranges.into_iter().any(|range| range.from <= piece.rows.end + near && piece.rows.start < range.to + near)
                || entities.filter_map(|it| words(&it.name).last()).any(|name| piece.names.iter().any(|it| it == name))
        };
        let said: Vec<String> = words(&claim.quote).filter(|word| is_telling(word)).map(str::to_lowercase).collect();
        let is_spoken_of = |piece: &&Piece| {
            piece
                .names
                .iter()
                .any(|name| said.iter().any(|word| name.to_lowercase().contains(word.trim_end_matches('s'))))
        };
        let (mut tied, mut rest): (Vec<&Piece>, Vec<&Piece>) =
            self.0.iter().partition(|it| is_own(it) || is_spoken_of(it));
        let mut reached = 0;
        for _ in 0..STEPS {
            let last = &tied[std::mem::replace(&mut reached, tied.len())..];
            let used: HashSet<&String> = last.iter().flat_map(|piece| &piece.words).collect();
            let named: HashSet<&String> = last.iter().flat_map(|piece| &piece.names).collect();
            let is_linked = |piece: &mut &Piece| {
                piece.names.iter().any(|name| used.contains(name)) || piece.words.iter().any(|it| named.contains(it))
            };
            let linked: Vec<&Piece> = rest.extract_if(.., is_linked).collect();
            tied.extend(linked);
        }
        move |citation| {
            let holds = |piece: &&Piece| piece.rows.start < citation.to && citation.line <= piece.rows.end;
            rest.iter().all(|piece| piece.path != citation.path || !holds(piece))
                || tied.iter().any(|piece| piece.path == citation.path && holds(piece))
        }
    }
}

fn is_telling(word: &str) -> bool {
    word.len() >= SHORTEST_WORD && !COMMON.split(' ').any(|common| common.eq_ignore_ascii_case(word))
}
