//! Finds the lines that a comment was written on in a later version of their file.

use std::ops::Range;

use super::versions::differences;
use crate::checks::secrets::{Reader, with_plain_marks};
use crate::{Cancel, Change, RepoPath, Result, Revision, RevisionState};

/// The neighbours that are looked at on each side.
const CONTEXT: usize = 3;
/// What replaces the lines may be this much longer.
const GROWTH: usize = 40;
/// A place is known only by lines with this many bytes that are not white space.
const EVIDENCE: usize = 8;
/// An edited line has this share of its pairs of letters in common with its old form.
const ALIKE: f64 = 0.7;

/// Lines as they were when a comment was written on them, as [`shown_lines`](super::versions::shown_lines) gives them.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Written {
    /// The number that the first had.
    pub line: u32,
    /// A few lines above them.
    pub before: Vec<String>,
    /// The lines themselves.
    pub lines: Vec<String>,
    /// A few lines below them, as far as those are known.
    pub after: Vec<String>,
}

impl Written {
    /// The last `count` head lines of a unified diff's hunk, which start at `line`.
    pub fn of_hunk(
        change: &Change,
        path: &RepoPath,
        hunk: &str,
        line: u32,
        count: usize,
        cancel: &Cancel,
    ) -> Result<Self> {
        let head: String =
            hunk.lines().filter_map(|line| Some(format!("{}\n", line.strip_prefix([' ', '+'])?))).collect();
        let masked = change.masker(cancel)?.file(Reader::Person, path, &head);
        let mut before: Vec<String> = masked.lines().map(|line| with_plain_marks(line).into_owned()).collect();
        let lines = before.split_off(before.len().saturating_sub(count));
        before.drain(..before.len().saturating_sub(CONTEXT));
        Ok(Self { line, before, lines, after: Vec::new() })
    }

    /// What has become of them in `all`, the file's lines today.
    pub fn revision(&self, all: &[String]) -> Revision {
        let Some(rows) = self.place(all).or_else(|| self.edited(all)) else {
            let diff = self.lines.iter().map(|line| format!("-{line}")).collect();
            return Revision { state: RevisionState::Gone, line: None, lines: Vec::new(), diff };
        };
        let above = beside(self.before.iter().rev(), all[..rows.start].iter().rev());
        let below = beside(self.after.iter(), all[rows.end..].iter());
        let mut diff = unified(&self.before[self.before.len() - above.0..], &all[rows.start - above.1..rows.start]);
        diff.extend(unified(&self.lines, &all[rows.clone()]));
        diff.extend(unified(&self.after[..below.0], &all[rows.end..rows.end + below.1]));
        let state = match () {
            () if all[rows.clone()] != self.lines[..] => RevisionState::Changed,
            () if diff.iter().all(|line| line.starts_with(' ')) => RevisionState::Unchanged,
            () => RevisionState::Nearby,
        };
        diff.retain(|_| state != RevisionState::Unchanged);
        let line = rows.start.min(all.len().saturating_sub(1)) as u32 + 1;
        Revision { state, line: Some(line), lines: all[rows].to_vec(), diff }
    }

    /// The rows with the most evidence: the lines themselves, or what is between their neighbours.
    fn place(&self, all: &[String]) -> Option<Range<usize>> {
        let count = self.lines.len();
        let run = |old: &mut dyn Iterator<Item = &String>, new: &mut dyn Iterator<Item = &String>| -> usize {
            old.zip(new).take_while(|(a, b)| a == b).map(|(line, _)| weight(line)).sum()
        };
        let up: Vec<usize> =
            (0..=all.len()).map(|row| run(&mut self.before.iter().rev(), &mut all[..row].iter().rev())).collect();
        let down: Vec<usize> = (0..=all.len()).map(|row| run(&mut self.after.iter(), &mut all[row..].iter())).collect();

        let own: Vec<usize> = (0..all.len()).filter(|&row| count > 0 && all[row..].starts_with(&self.lines)).collect();
        let own_weight = if own.len() == 1 { self.lines.iter().map(|line| weight(line)).sum() } else { 0 };
        let itself = own.iter().map(|&row| {
            let kept = |old: &[String], near: &[String]| {
                old.iter().filter(|it| near.contains(it)).map(|it| weight(it)).sum::<usize>()
            };
            let above = kept(&self.before, &all[row.saturating_sub(CONTEXT + GROWTH / 4)..row]);
            let below = kept(&self.after, &all[row + count..all.len().min(row + count + CONTEXT + GROWTH / 4)]);
            // Lines that are where they were need no other evidence.
            let is_still = row + 1 == self.line as usize && all[..row].ends_with(&self.before);
            (above + below + own_weight + if is_still { EVIDENCE } else { 1 }, row..row + count)
        });
        let (starts, ends) = ((0..=all.len()).filter(|&row| up[row] > 0), (0..=all.len()).filter(|&row| down[row] > 0));
        let whole: usize = self.before.iter().chain(&self.after).map(|line| weight(line)).sum();
        let evidence = |rows: &Range<usize>| {
            let found = up[rows.start] + down[rows.end];
            // Between all their neighbours, other lines are as likely to be theirs as a twin elsewhere is.
            let is_replaced = found == whole && !own.iter().any(|row| rows.contains(row));
            found + if is_replaced { own_weight + 1 } else { 0 }
        };
        let between = starts.clone().flat_map(|start| {
            let ends = (start..=all.len().min(start + count + GROWTH)).filter(|&end| down[end] > 0);
            ends.map(move |end| start..end).map(|rows| (evidence(&rows), rows))
        });
        let under = starts.map(|start| (up[start], start..all.len().min(start + count)));
        let over = ends.map(|end| (down[end], end.saturating_sub(count)..end));
        let places = itself.chain(between).chain(under).chain(over).filter(|&(evidence, _)| evidence >= EVIDENCE);
        let cost = |(evidence, rows): &(usize, Range<usize>)| {
            (std::cmp::Reverse(*evidence), (rows.start + 1).abs_diff(self.line as usize), rows.len().abs_diff(count))
        };
        places.min_by_key(cost).map(|(_, rows)| rows)
    }

    /// The rows that start with a line much like the first, near any of its old neighbours.
    fn edited(&self, all: &[String]) -> Option<Range<usize>> {
        let first = self.lines.first().filter(|line| weight(line) >= EVIDENCE)?;
        let is_neighbour =
            |line: &String| weight(line) >= EVIDENCE && (self.before.contains(line) || self.after.contains(line));
        let near = |row: usize| &all[row.saturating_sub(CONTEXT)..all.len().min(row + self.lines.len() + CONTEXT)];
        let rows = (0..all.len()).filter(|&row| !is_neighbour(&all[row]) && near(row).iter().any(is_neighbour));
        let alike = rows.filter(|&row| strsim::sorensen_dice(first, &all[row]) >= ALIKE);
        let row = alike.min_by_key(|row| (row + 1).abs_diff(self.line as usize))?;
        Some(row..all.len().min(row + self.lines.len()))
    }
}

fn weight(line: &str) -> usize {
    if line.contains(char::is_alphanumeric) { line.trim().len() } else { 0 }
}

/// How many old and new neighbours on one side to compare. Both are given from the nearest outwards.
fn beside<'a>(old: impl Iterator<Item = &'a String>, new: impl Iterator<Item = &'a String>) -> (usize, usize) {
    let (old, new): (Vec<&String>, Vec<&String>) = (old.collect(), new.take(CONTEXT + GROWTH).collect());
    let last = differences(&old, &new).pop().filter(|(gone, came)| gone.end == old.len() && came.end == new.len());
    match last {
        // Both sides run to the file's edge.
        Some((gone, came)) if old.len() < CONTEXT && !gone.is_empty() && came.len() <= CONTEXT => {
            (old.len(), new.len())
        }
        // The new side runs on past the lines that were kept, so only a line that starts alike counts as a new form.
        Some((gone, came)) => {
            let start = |line: &str| line.trim().chars().take(EVIDENCE / 2).collect::<String>();
            let edited = old[gone].iter().zip(&new[came.clone()]).take_while(|(a, b)| start(a) == start(b));
            (old.len(), came.start + edited.count())
        }
        None => (old.len(), new.len()),
    }
}

fn unified(old: &[String], new: &[String]) -> Vec<String> {
    let signed = |sign: char, lines: &[String]| lines.iter().map(|line| format!("{sign}{line}")).collect::<Vec<_>>();
    let (mut diff, mut done) = (Vec::new(), 0);
    for (gone, came) in differences(old, new) {
        diff.extend(
            [signed(' ', &old[done..gone.start]), signed('-', &old[gone.clone()]), signed('+', &new[came])].concat(),
        );
        done = gone.end;
    }
    diff.extend(signed(' ', &old[done..]));
    diff
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "def pay(order):\n    total = order.total()\n    charge(total)\n    log(order)\n    return None\n\n\
                        def refund(order):\n    undo(order)\n    return None";

    /// The state, line and changed lines of a comment on `line` of [`FILE`], once `from` has become `to`.
    fn after(line: usize, from: &str, to: &str) -> (RevisionState, Option<u32>, String) {
        let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
        let (all, row) = (lines(FILE), line - 1);
        let (before, after) = (all[row.saturating_sub(3)..row].to_vec(), all[line..all.len().min(line + 3)].to_vec());
        let written = Written { line: line as u32, before, lines: vec![all[row].clone()], after };
        let Revision { state, line, diff, .. } = written.revision(&lines(&FILE.replacen(from, to, 1)));
        let changed =
            diff.iter().filter(|line| !line.starts_with(' ')).map(|line| format!("{}{}", &line[..1], line[1..].trim()));
        (state, line, changed.collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn a_comment_finds_its_lines_or_what_took_their_place() {
        use RevisionState::*;
        assert_eq!(after(8, "def pay", "import a\ndef pay"), (Unchanged, Some(9), String::new()));
        assert_eq!(after(3, "    charge", "    check(total)\n    charge"), (Nearby, Some(4), "+check(total)".into()));
        assert_eq!(
            after(3, "charge(total)", "if total:\n        charge(total)"),
            (Changed, Some(3), "-charge(total) +if total: +charge(total)".into())
        );
        assert_eq!(after(3, "    charge(total)\n", ""), (Changed, Some(3), "-charge(total)".into()));
        assert_eq!(after(5, "    total = order.total()\n", ""), (Nearby, Some(4), "-total = order.total()".into()));
        assert_eq!(
            after(8, "undo(order)\n    return None", "undo(order)\n    raise Stop"),
            (Nearby, Some(8), "-return None +raise Stop".into())
        );
        assert_eq!(after(3, FILE, "x = 1"), (Gone, None, "-charge(total)".into()));
    }

    #[test]
    fn an_edited_line_is_found_though_the_lines_above_it_have_gone() {
        let lines = |text: &str| text.lines().map(str::to_owned).collect::<Vec<_>>();
        let before = lines("def total(items, coupon):\n    print(items)\n    print(coupon)");
        let written = Written { line: 4, before, lines: lines("    return sum(items) - coupon"), after: Vec::new() };
        let now = |last: &str| written.revision(&lines(&format!("def total(items, coupon):\n    {last}"))).state;
        assert_eq!(now("return max(sum(items) - coupon, 0)"), RevisionState::Changed);
        assert_eq!(now("raise NotImplementedError"), RevisionState::Gone);
    }

    #[test]
    fn a_twin_elsewhere_does_not_pass_for_an_edited_line() {
        let wanted = (RevisionState::Changed, Some(5), "-return None +return total".into());
        assert_eq!(after(5, "return None", "return total"), wanted);
    }

    #[test]
    fn nor_does_a_twin_with_the_same_neighbours() {
        let body = ["load(user)", "prepare(user)", "check(user)", "save(user)", "log(user)", "close(user)", "return"];
        let body = body.map(str::to_owned);
        for line in [4, 11] {
            let (before, lines, after) = (body[..3].to_vec(), body[3..4].to_vec(), body[4..].to_vec());
            let mut all = [body.clone(), body.clone()].concat();
            all.splice(line - 1..line, ["lock(user)".to_owned(), "store(user)".to_owned()]);
            let now = Written { line: line as u32, before, lines, after }.revision(&all);
            assert_eq!((now.state, now.line), (RevisionState::Changed, Some(line as u32)));
        }
    }
}
