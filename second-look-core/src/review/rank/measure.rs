//! What the rank of a part is drawn from, and how that is joined for a part made of several.

use std::collections::{BTreeSet, HashMap};

use super::order::{Standing, Tier};
use super::reason;
use crate::checks::outcome::Hit;
use crate::lang::examined::Examined;
use crate::lang::role::Role;
use crate::review::parts::Sketch;
use crate::review::row_map::{At, RowMap, each_row};
use crate::review::signals::{self, Facts};
use crate::{FileStatus, NoiseState, Severity, Side, Signal};

/// All that ranking knows of one part.
#[derive(Clone)]
pub(crate) struct Measure {
    pub(super) role: Role,
    pub(super) tier: Tier,
    pub(super) facts: Facts,
    changed: u32,
    /// The lines that its score is spread over: those of its own role.
    scored: u32,
    /// The severity and rule of its gravest finding, and how many it has.
    findings: Option<(Severity, &'static str, usize)>,
    /// Its signals of noise and of an odd line.
    marks: Vec<Signal>,
    /// Those of its lines that have a finding or a grave edit or are odd, with what to say of each.
    pub(super) pointed: Vec<(At, String)>,
    /// The sketches that it is made of, by index.
    sketches: Vec<usize>,
    /// The sketches whose changed lines use one of its entities.
    users: Vec<usize>,
    /// How many of its lines are not folded.
    pub(super) unfolded: u32,
}

/// The measure of each sketch. `hits` has each one's findings, gravest first, and `odd` what is odd in some.
pub(crate) fn measures(
    sketches: &[Sketch<'_>],
    files: &[Examined<'_>],
    facts: Vec<Facts>,
    hits: &[Vec<&Hit>],
    odd: &HashMap<usize, (At, String)>,
    folded: &RowMap,
) -> Vec<Measure> {
    let has_substance = |sketch: &Sketch<'_>, facts: &Facts| {
        // A file with no lines, such as a binary one, can hold anything.
        let is_opaque = sketch.rows.is_empty() && files[sketch.files[0]].file.status() != FileStatus::Deleted;
        !facts.restates && (facts.removed > 0 || facts.adds_code || facts.only_imports || is_opaque)
    };
    let changes_product = sketches
        .iter()
        .zip(&facts)
        .any(|(sketch, facts)| sketch.role == Role::Code && !sketch.sinks() && has_substance(sketch, facts));
    let owners = RowMap::of(sketches.iter().map(|sketch| &sketch.rows));
    let is_renamed = |sketch: &Sketch<'_>| sketch.rows.is_empty() && files[sketch.files[0]].file.old_path().is_some();
    let measure = |(index, (sketch, facts)): (usize, (&Sketch<'_>, Facts))| {
        let findings = hits[index].first().map(|hit| (hit.severity, hit.rule.name, hits[index].len()));
        let is_to_read = match sketch.role {
            _ if files[sketch.files[0]].excluded || !has_substance(sketch, &facts) => false,
            Role::Code | Role::Configuration => true,
            // A changed expectation is a claim about behaviour. A new test backs the code beside it.
            Role::Test => facts.removed > 0 || !changes_product || is_renamed(sketch),
            Role::Docs => false,
        };
        let tier = match (findings.map(|it| it.0), facts.grave.first(), &sketch.noise) {
            (Some(Severity::MustFix), ..) => Tier::MustFix,
            (_, Some(grave), _) => Tier::Grave(grave.level),
            (Some(Severity::ShouldFix), ..) => Tier::ShouldFix,
            (.., Some(noise)) if noise.sinks() && noise.state == NoiseState::Confirmed => Tier::ConfirmedNoise,
            (.., Some(noise)) if noise.sinks() => Tier::ClaimedNoise,
            _ if is_to_read || findings.is_some() || odd.contains_key(&index) => Tier::ToRead(sketch.role),
            _ => Tier::Context(sketch.role),
        };
        let is_shown = |&(file, side, row): &At| folded.get(file, side, row).is_none();
        let found = hits[index].iter().filter(|hit| sketch.holds(hit.place)).filter_map(|hit| {
            let (side, row) = hit.place.row?;
            Some(((hit.place.file, side, row), reason::finding_signal(hit.rule.name, 1).text))
        });
        let grave = facts.grave.iter().filter_map(|grave| Some((grave.at?, grave.text.clone())));
        let breaks = odd.get(&index).map(|&(at, _)| (at, "breaks the pattern of a repeated edit".to_owned()));
        let pointed = found.chain(grave).chain(breaks).filter(|(at, _)| is_shown(at)).collect();
        let sites = facts.used.sites.iter().filter(|site| !site.is_test);
        let users = sites.filter_map(|site| owners.get(site.file?, Side::Head, site.row)).collect();
        let unfolded = each_row(&sketch.rows).filter(is_shown).count() as u32;
        let odd =
            odd.get(&index).map(|(_, text)| Signal { key: reason::ODD.to_owned(), text: text.clone(), value: None });
        let changed = sketch.count(Side::Base) + sketch.count(Side::Head);
        let marks = sketch.noise.as_ref().map(reason::noise_signal).into_iter().chain(odd).collect();
        Measure {
            role: sketch.role,
            tier,
            changed,
            scored: changed,
            facts,
            findings,
            marks,
            pointed,
            sketches: vec![index],
            users,
            unfolded,
        }
    };
    sketches.iter().zip(facts).enumerate().map(measure).collect()
}

/// What the rule looks at in each part, with the parts that use it.
pub(super) fn standings(measures: &[Measure]) -> Vec<Standing> {
    let code =
        measures.iter().enumerate().filter(|(_, it)| it.role == Role::Code && it.tier <= Tier::ToRead(Role::Code));
    let parts: HashMap<usize, usize> =
        code.flat_map(|(part, it)| it.sketches.iter().map(move |&at| (at, part))).collect();
    let standing = |(part, measure): (usize, &Measure)| {
        let users = measure.users.iter().filter_map(|user| parts.get(user).copied()).filter(|&user| user != part);
        let mut standing = measure.standing();
        standing.users = Vec::from_iter(users.collect::<BTreeSet<_>>());
        standing
    };
    measures.iter().enumerate().map(standing).collect()
}

impl Measure {
    /// The measure of these pieces as one part.
    pub fn join(pieces: &[&Self]) -> Self {
        if let [only] = pieces {
            return (*only).clone();
        }
        let role = pieces.iter().map(|piece| piece.role).min().unwrap_or(Role::Code);
        let changed = pieces.iter().map(|piece| piece.changed).sum();
        let found = || pieces.iter().filter_map(|piece| piece.findings);
        let is_noise = |mark: &&Signal| pieces.iter().all(|piece| piece.marks.contains(mark));
        let odd = pieces.iter().flat_map(|piece| &piece.marks).find(|mark| mark.key == reason::ODD);
        Self {
            role,
            tier: pieces.iter().map(|piece| piece.tier).min().unwrap_or(Tier::ToRead(role)),
            facts: signals::joined(&pieces.iter().map(|piece| (piece.role, &piece.facts)).collect::<Vec<_>>(), changed),
            changed,
            pointed: pieces.iter().flat_map(|piece| piece.pointed.iter().cloned()).collect(),
            sketches: pieces.iter().flat_map(|piece| piece.sketches.iter().copied()).collect(),
            users: pieces.iter().flat_map(|piece| piece.users.iter().copied()).collect(),
            unfolded: pieces.iter().map(|piece| piece.unfolded).sum(),
            // Code does not rank lower for having tests.
            scored: pieces.iter().filter(|piece| piece.role == role).map(|piece| piece.scored).sum(),
            findings: found().min().map(|(severity, rule, _)| (severity, rule, found().map(|it| it.2).sum())),
            marks: pieces[0]
                .marks
                .iter()
                .filter(|mark| mark.key != reason::ODD)
                .filter(is_noise)
                .chain(odd)
                .cloned()
                .collect(),
        }
    }

    fn is_odd(&self) -> bool {
        self.marks.iter().any(|mark| mark.key == reason::ODD)
    }

    /// Whether it has a finding, a grave edit or an odd line.
    fn stands_out(&self) -> bool {
        self.findings.is_some() || !self.facts.grave.is_empty() || self.is_odd()
    }

    /// Whether it has a place of its own in the order: it stands out, or has a condition or breaks its callers.
    pub fn stays_apart(&self) -> bool {
        self.stands_out() || self.role == Role::Code && (self.facts.conditions > 0 || self.facts.surface.breaks_callers)
    }

    /// Among the pieces of one part, the least is where the part opens.
    pub fn opens_late(&self) -> impl Ord + use<> {
        (!self.stands_out(), self.tier, !self.facts.adds_code)
    }

    fn standing(&self) -> Standing {
        Standing::new(self.tier, &self.facts, self.scored, self.findings.map(|it| it.0), self.is_odd())
    }

    /// Its facts, with the signals of its findings and marks.
    pub(super) fn signalled(&self) -> Facts {
        let mut facts = self.facts.clone();
        facts.signals.extend(self.findings.map(|(_, rule, count)| reason::finding_signal(rule, count)));
        facts.signals.extend(self.marks.iter().cloned());
        facts
    }
}
