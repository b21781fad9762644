//! One edit that is made in many places.

mod explain;
mod infer;
mod odd;
mod pairs;
mod rule;
mod statement;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rayon::prelude::*;

use self::explain::Rules;
use self::odd::Odd;
use self::pairs::{Cut, Pair};
pub(super) use self::rule::{Piece, Rule};
use super::moved::Gap;
use super::sheet::Sheets;
use super::{Exception, Found, Site};
use crate::checks::outcome::Rows;
use crate::{Cancel, ExceptionKind, FoldKind, Result};

/// An edit is repeated if it is made in this many places.
const PLACES: usize = 3;
/// Its fold must take this many lines away.
const LINES: usize = 3;
/// Of an edit in at most this many places, those within `NEAR` rows of another edit stay in sight. On real history they
/// were fixed later more often than other lines.
const FEW: usize = 5;
const NEAR: u32 = 2;
/// Rules that fail to make a fold are dropped, and their pairs are tried again, this often.
const ROUNDS: usize = 4;

/// The rules that a fold states, and the pairs that it holds.
struct Group {
    rules: Vec<usize>,
    pairs: Vec<usize>,
}

pub(super) fn find<'a>(sheets: &mut Sheets<'a>, gaps: Vec<Gap<'a>>, cancel: &Cancel) -> Result<Vec<Found<'a>>> {
    let stretches = pairs::stretches(sheets, gaps);
    let (mut found, mut stated): (Vec<Found<'a>>, HashMap<Vec<Rule<'a>>, usize>) = Default::default();
    for cut in [Cut::Hunks, Cut::Statements, Cut::Rest] {
        cancel.check()?;
        let folds = fold(sheets, &pairs::cut(sheets, &stretches, cut), cut);
        folds.iter().for_each(|fold| sheets.take(&fold.sites));
        for fold in folds {
            // One edit may be found in two cuts, or both as a whole line and inside one. It is to be judged once.
            match *stated.entry(fold.rules.iter().map(Rule::anywhere).collect()).or_insert(found.len()) {
                same if same < found.len() => join(&mut found[same], fold),
                _ => found.push(fold),
            }
        }
    }
    // A later cut may have accounted for what an earlier one found odd.
    for fold in &mut found {
        fold.exceptions.retain(|odd| odd.file.is_some_and(|file| sheets.get(file, crate::Side::Head).is_open(odd.row)));
    }
    let odd: HashSet<_> = found.iter().flat_map(|fold| &fold.exceptions).map(|odd| (odd.file, odd.row)).collect();
    let is_amid_edits = |rows: &Rows| {
        let (sheet, near) = (sheets.of(rows), rows.rows.start.saturating_sub(NEAR)..rows.rows.end + NEAR);
        near.into_iter()
            .any(|row| sheet.is_open(row) && sheet.weight(row) > 0 && !odd.contains(&(Some(rows.file), row)))
    };
    found.retain_mut(|fold| {
        // An edit that another fold's sites make too must still be stated.
        if fold.places.len() > FEW || fold.places.len() > fold.sites.len() {
            return true;
        }
        fold.sites.retain(|site| !site.head.as_ref().is_some_and(is_amid_edits));
        fold.sites.len() > 1 && fold.sites.iter().any(|site| site.is_typical)
    });
    Ok(found)
}

fn join<'a>(fold: &mut Found<'a>, other: Found<'a>) {
    let order = |rows: &Rows| (rows.file, rows.rows.start);
    fold.sites.extend(other.sites);
    fold.sites.sort_by_key(|site| site.place().map(order));
    fold.places.extend(other.places);
    fold.places.sort_by_key(order);
    fold.exceptions.extend(other.exceptions);
    fold.exceptions.sort_by_key(|odd| (odd.file, odd.row));
    fold.exceptions.dedup_by_key(|odd| (odd.file, odd.row));
    fold.rules.extend(other.rules.into_iter().filter(|rule| !fold.rules.contains(rule)).collect::<Vec<_>>());
    fold.is_quotable &= other.is_quotable;
}

fn fold<'a>(sheets: &Sheets<'a>, pairs: &[Pair<'a>], cut: Cut) -> Vec<Found<'a>> {
    let propose = if cut == Cut::Statements { infer::proposals } else { infer::whole };
    let mut rules = Rules::new(pairs.par_iter().map(|pair| propose(&pair.old, &pair.new)).collect());
    let mut used: Vec<Option<Vec<usize>>> =
        pairs.par_iter().enumerate().map(|(index, pair)| rules.explain(index, pair)).collect();
    let mut round = 0;
    let groups = loop {
        let (groups, failed): (Vec<Group>, Vec<Group>) =
            grouped(&used).into_iter().partition(|group| is_worth_folding(sheets, pairs, group));
        if failed.is_empty() {
            break groups;
        }
        round += 1;
        failed.iter().flat_map(|group| &group.rules).for_each(|&rule| rules.is_live[rule] = false);
        used.par_iter_mut().enumerate().for_each(|(index, used)| {
            if used.iter().flatten().any(|&rule| !rules.is_live[rule]) {
                *used = (round < ROUNDS).then(|| rules.explain(index, &pairs[index])).flatten();
            }
        });
    };

    let stating: HashMap<usize, usize> =
        groups.iter().enumerate().flat_map(|(at, group)| group.rules.iter().map(move |&rule| (rule, at))).collect();
    rules.is_live.iter_mut().enumerate().for_each(|(rule, is_live)| *is_live = stating.contains_key(&rule));
    // A site with several edits is in one fold, and is a place of each.
    let mut places: Vec<Vec<(&Pair<'a>, &[usize])>> = vec![Vec::new(); groups.len()];
    for (pair, rules) in pairs.iter().zip(&used).filter_map(|(pair, rules)| Some((pair, rules.as_deref()?))) {
        let stated: BTreeSet<usize> = rules.iter().map(|rule| stating[rule]).collect();
        stated.into_iter().for_each(|fold| places[fold].push((pair, rules)));
    }
    let found = |(group, places): (&Group, &Vec<(&Pair<'a>, &[usize])>)| {
        let order = |rows: &Rows| (rows.file, rows.rows.start);
        let site = |&pair: &usize| Site { is_typical: used[pair] == used[group.pairs[0]], ..pairs[pair].site.clone() };
        let mut sites: Vec<Site> = group.pairs.iter().map(site).collect();
        sites.sort_by_key(|site| site.place().map(order));
        let rules = statement::of(&rules.all, &group.rules, places);
        let mut places: Vec<Rows> = places.iter().filter_map(|(pair, _)| pair.site.place().cloned()).collect();
        places.sort_by_key(order);
        // Several rules on white space read alike.
        let mut said = BTreeSet::new();
        let sentences: Vec<String> = rules.iter().map(Rule::to_string).filter(|it| said.insert(it.clone())).collect();
        let summary = sentences.join(", and ");
        let is_quotable = sites.iter().any(|site| site.is_typical && sheets.is_quotable(site));
        Found { rules, places, is_quotable, ..Found::new(FoldKind::Repeated, summary, sites) }
    };
    let mut found: Vec<Found<'a>> = groups.iter().zip(&places).map(found).collect();
    let count = |rule: usize| places[stating[&rule]].len();
    let unexplained = pairs.par_iter().enumerate().filter(|&(index, _)| used[index].is_none());
    let odd = unexplained.filter_map(|(index, pair)| Some((&pair.site, odd::of(&rules, index, pair, count)?)));
    for (site, Odd { rule, note, is_of_value }) in odd.collect::<Vec<_>>() {
        let Some(rows) = &site.head else { continue };
        let is_quotable = sheets.is_quotable(site) && found[stating[&rule]].is_quotable;
        let note = if is_quotable { note } else { "is not quite what the edit gives".to_owned() };
        let (sheet, row) = (sheets.of(rows), rows.rows.start);
        // One import is much like another.
        if !(sheet.is_import(row) && rules.all[rule].is_one_sided()) {
            let (file, path) = (Some(rows.file), sheet.examined.file.path.clone());
            found[stating[&rule]].exceptions.push(Exception {
                kind: ExceptionKind::Differs,
                file,
                path,
                row,
                note,
                is_of_value,
            });
        }
    }
    found
}

/// A fold for each rule, or for the rules that never come alone. A pair with several goes to the rarest.
fn grouped(used: &[Option<Vec<usize>>]) -> Vec<Group> {
    let mut sets: BTreeMap<&[usize], Vec<usize>> = BTreeMap::new();
    for (pair, rules) in used.iter().enumerate() {
        rules.iter().for_each(|rules| sets.entry(rules).or_default().push(pair));
    }
    let mut sets: Vec<(&[usize], Vec<usize>)> = sets.into_iter().collect();
    sets.sort_by_key(|(rules, pairs)| (rules.len(), Reverse(pairs.len())));
    let (mut groups, mut stating): (Vec<Group>, HashMap<usize, usize>) = Default::default();
    for (rules, pairs) in sets {
        let new: Vec<usize> = rules.iter().copied().filter(|rule| !stating.contains_key(rule)).collect();
        match rules.iter().max().filter(|_| new.is_empty()) {
            Some(rarest) => groups[stating[rarest]].pairs.extend(pairs),
            None => {
                stating.extend(new.iter().map(|&rule| (rule, groups.len())));
                groups.push(Group { rules: new, pairs });
            }
        }
    }
    groups
}

fn is_worth_folding(sheets: &Sheets<'_>, pairs: &[Pair<'_>], group: &Group) -> bool {
    let rows = group.pairs.iter().skip(1).flat_map(|&pair| pairs[pair].site.rows());
    group.pairs.len() >= PLACES && rows.map(|rows| sheets.worded(rows)).sum::<usize>() >= LINES
}
