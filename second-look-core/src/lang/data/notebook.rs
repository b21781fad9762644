//! The cells of a Jupyter notebook, and what running it wrote.

use std::collections::HashSet;
use std::ops::Range;

use super::json;
use crate::base::text::{Text, indent};
use crate::change::diff::ChangedFile;
use crate::lang::syntax::{Item, Outline};
use crate::{EntityKind, RepoPath, Side};

/// The keys of a cell's metadata under which runners keep their timings.
const TIMINGS: [&str; 3] = ["execution", "ExecuteTime", "executionInfo"];

/// A line of a notebook as it reads in its cell: without the quotes, escapes and comma of its JSON string.
///
/// `None` if `path` is no notebook, or the line holds anything but one line of a cell's source or output.
pub fn notebook_line(path: &RepoPath, line: &str) -> Option<String> {
    let (margin, written) = line.split_at(indent(line));
    let written = Some(written.trim_end()).filter(|it| it.starts_with('"') && path.lower_name().ends_with(".ipynb"))?;
    let value: String = serde_json::from_str(written.strip_suffix(',').unwrap_or(written)).ok()?;
    let value = value.strip_suffix('\n').unwrap_or(&value);
    (!value.contains('\n')).then(|| format!("{margin}{value}"))
}

/// An entry of a list, or a key with its value.
struct Member<'a> {
    key: &'a str,
    /// Where its key starts.
    start: usize,
    value: Range<usize>,
}

/// What is directly in the list or map that starts at `at`, in JSON that is known to parse.
fn members(source: &str, mut at: usize) -> Vec<Member<'_>> {
    let (mut members, mut depth, mut open) = (Vec::new(), 0, None::<Member<'_>>);
    loop {
        at = source.len() - source[at..].trim_start().len();
        let Some(length) = json::length(&source[at..]) else { return members };
        let (start, token) = (at, &source[at..at + length]);
        at += length;
        match (token, depth) {
            ("{" | "[", 0) => depth = 1,
            (_, 0) => return members,
            ("," | "}" | "]", 1) => {
                members.extend(open.take());
                if token != "," {
                    return members;
                }
            }
            (":", 1) => open.iter_mut().for_each(|member| {
                (member.key, member.value) = (source[member.value.clone()].trim_matches('"'), at..at);
            }),
            _ => {
                open.get_or_insert(Member { key: "", start, value: start..at }).value.end = at;
                depth += i32::from(matches!(token, "{" | "[")) - i32::from(matches!(token, "}" | "]"));
            }
        }
    }
}

/// The outline of one side, and the rows by which each cell is known on the other.
fn outline(text: &Text) -> (Outline, Vec<Vec<Range<u32>>>) {
    let (source, mut outline, mut marks) = (text.as_str(), Outline::default(), Vec::new());
    let rows = |member: &Member<'_>| text.row_of(member.start)..text.row_of(member.value.end - 1) + 1;
    // A row that holds anything else has to be read.
    let has_own_rows = |member: &&Member<'_>| {
        let Range { start, end } = rows(member);
        source[text.start_of(start)..member.start].trim().is_empty()
            && matches!(source[member.value.end..text.start_of(end)].trim(), "" | ",")
    };
    let top = members(source, 0);
    let cells = top.iter().rfind(|member| member.key == "cells").map(|cells| members(source, cells.value.start));
    for (number, cell) in (1..).zip(cells.unwrap_or_default()) {
        let own = members(source, cell.value.start);
        let find = |key: &str| own.iter().rfind(|member| member.key == key);
        let metadata = find("metadata").map(|it| members(source, it.value.start)).unwrap_or_default();
        let written = own.iter().filter(|member| matches!(member.key, "execution_count" | "outputs"));
        let timings = metadata.iter().filter(|member| TIMINGS.contains(&member.key));
        outline.outputs.extend(written.chain(timings).filter(has_own_rows).map(rows));
        let (id, lines) = (find("id").map(rows), find("source").map(rows));
        let inside = lines.clone().map(|rows| rows.start + 1..rows.end - 1);
        marks.push([id, inside, lines].into_iter().flatten().collect());
        outline.items.push(Item::named(format!("cell {number}"), EntityKind::Section, text, cell.value));
    }
    outline.outputs.sort_by_key(|rows| rows.start);
    if outline.items.windows(2).any(|pair| pair[0].rows.end > pair[1].rows.start) {
        outline.items.clear();
    }
    (outline, marks)
}

/// A cell goes by its number in the head, so one that is put in does not make others of those after it.
pub(super) fn outlines(file: &ChangedFile) -> [Outline; 2] {
    let [(mut base, marks), (head, _)] = Side::BOTH.map(|side| file.text(side).map(outline).unwrap_or_default());
    let mut taken = HashSet::new();
    let mut named = vec![false; base.items.len()];
    for surest in 0..3 {
        for (index, rows) in marks.iter().enumerate().filter_map(|(index, all)| Some((index, all.get(surest)?))) {
            let kept = rows.clone().find(|&row| file.hunk_at(Side::Base, row).is_none());
            let now = kept.and_then(|row| head.item_at(file.facing(Side::Base, row).start));
            if let Some(now) = now.filter(|&now| named.get(index) == Some(&false) && taken.insert(now)) {
                (base.items[index].name, named[index]) = (head.items[now].name.clone(), true);
            }
        }
    }
    for (item, is_named) in base.items.iter_mut().zip(named) {
        item.name += if is_named || file.head.is_none() { "" } else { " of the base" };
        item.qualified.clone_from(&item.name);
    }
    [base, head]
}
