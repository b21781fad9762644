//! Orders the product code by how its parts rest on each other: the centre first, and what follows from a part
//! after it.

use super::order::{Standing, risk, rounded};
use super::weights;
use crate::review::signals::traits::Values;

/// So many parts are taken for the centre, since no rule tells it from its next two.
const LEADERS: usize = 3;

/// How likely the change is to have been made for this part: it has much new logic, and other parts use it.
/// The second weight sets more store by risk, and so lets a small, dense part rival a large one.
fn weigh(standing: &Standing, fitted: &Values) -> [f32; 2] {
    let new: f32 = standing.lines.iter().filter(|line| line.is_new).map(|line| risk(line, fitted)).sum();
    let pull = (weights::LEAST_LOGIC + new).ln()
        + weights::CENTRE_PER_USER * (standing.users.len() as f32).ln_1p()
        + weights::CENTRE_PER_COMMENT * (standing.comments as f32).ln_1p();
    let mean = standing.mean_risk(fitted).ln();
    let rival = weights::RIVAL_PER_RISK * (mean + standing.input) + weights::RIVAL_PER_CONTRACT * standing.lift(fitted);
    [pull + mean, pull + rival].map(rounded)
}

/// `code` holds the parts by score. From the place `settled` on, the parts that use each other stand together.
pub(super) fn arrange(code: &mut [usize], settled: usize, standings: &[Standing], fitted: &Values) {
    let leaders = lead(code, standings, fitted);
    let mut places = vec![None; standings.len()];
    code.iter().enumerate().for_each(|(place, &index)| places[index] = Some(place));
    let mut neighbours = vec![Vec::new(); code.len()];
    // For each part that only follows from others, the place of the first of those.
    let mut sources: Vec<Option<usize>> = vec![None; code.len()];
    for (used, standing) in code.iter().map(|&index| &standings[index]).enumerate() {
        for user in standing.users.iter().filter_map(|&user| places[user]) {
            neighbours[used].push(user);
            neighbours[user].push(used);
            if standings[code[user]].is_plumbing && !standing.is_plumbing {
                sources[user].get_or_insert(used);
            }
        }
    }
    let mut order: Vec<usize> = (0..code.len()).collect();
    order.sort_by_key(|&place| match sources[place] {
        Some(source) if source > place && place >= leaders => (source, true),
        _ => (place, false),
    });
    let mut turns = vec![0; code.len()];
    order.iter().enumerate().for_each(|(turn, &place)| turns[place] = turn);

    let (mut arranged, mut is_placed) = (Vec::with_capacity(code.len()), vec![false; code.len()]);
    for (turn, &place) in order.iter().enumerate() {
        let is_free = turn >= settled.max(leaders) && !is_placed[place];
        let mut group = if is_free { std::mem::take(&mut neighbours[place]) } else { Vec::new() };
        group.push(place);
        group.sort_by_key(|&place| turns[place]);
        let new = group.into_iter().filter(|&place| !std::mem::replace(&mut is_placed[place], true));
        arranged.extend(new.map(|place| code[place]));
    }
    code.copy_from_slice(&arranged);
}

/// Brings the parts that may be the centre to the front, and says how many they are.
fn lead(code: &mut [usize], standings: &[Standing], fitted: &Values) -> usize {
    let has_new = |&index: &usize| standings[index].lines.iter().any(|line| line.is_new);
    let mut weighed: Vec<([f32; 2], usize)> =
        code.iter().copied().filter(has_new).map(|index| (weigh(&standings[index], fitted), index)).collect();
    let Some(&(_, heaviest)) = weighed.iter().min_by(|a, b| b.0[0].total_cmp(&a.0[0])) else { return 0 };
    weighed.sort_by(|a, b| b.0[1].total_cmp(&a.0[1]));
    let rivals = weighed.iter().take_while(|(own, _)| weighed[0].0[1] - own[1] <= rounded(weights::RIVALS_WITHIN));
    let rivals = rivals.map(|&(_, index)| index).filter(|&index| index != heaviest);
    let leaders: Vec<usize> = std::iter::once(heaviest).chain(rivals).take(LEADERS).collect();
    let is_leader = |index: usize| leaders.contains(&index);
    // Among them the score decides, but for outside input, and for plumbing that needs another of them.
    let follows = |index: usize| {
        let is_source = |&other: &usize| !standings[other].is_plumbing && standings[other].users.contains(&index);
        standings[index].is_plumbing && leaders.iter().any(is_source)
    };
    code.sort_by_key(|&index| is_leader(index).then(|| (!standings[index].takes_input, follows(index))).ok_or(()));
    leaders.len()
}
