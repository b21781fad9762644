//! Calls, arguments, members and imports that come and go.

use std::cell::LazyCell;

use foldhash::HashSet;

use super::{Lines, Said, Tells, quoted};
use crate::base::text::{indent, words};
use crate::lang::mentions::is_common_method;
use crate::review::signals::does::{CHANGED, NEW, assigned, called, does};
use crate::review::signals::edit::{Line, Reading, Swap};
use crate::review::signals::tokens::{is_operand, is_word};
use crate::{EntityKind, Side};

/// How many rows above an argument its call is looked for.
const ROWS_ABOVE: u32 = 40;
/// The most tokens on either side of a replacement that is quoted.
const SWAPPED: usize = 8;

/// Whether a name of a line stands in a declaration, or directly in a type.
fn is_declaration(reading: &Reading<'_>, side: Side, line: &Line<'_>, name: &str) -> bool {
    let outline = reading.examined.outline(side);
    let start = reading.examined.file.text(side).map_or(0, |text| text.start_of(line.row));
    let at = start + (name.as_ptr().addr() - line.text.as_ptr().addr());
    let item = outline.item_at(line.row).map(|index| &outline.items[index]);
    item.is_some_and(|item| item.is_container() || item.is_called() && at < item.declaration.end)
}

fn calls<'a>(reading: &Reading<'_>, side: Side, line: &Line<'a>) -> Vec<&'a str> {
    let is_code = reading.examined.language.is_some() && !reading.examined.outline(side).is_import(line.row);
    let is_code = is_code && !matches!(line.tokens[..], ["#", "if" | "elif", ..]);
    called(line).filter(|name| is_code && !is_declaration(reading, side, line, name)).collect()
}

/// Whether a name says more than those that all code calls.
pub(super) fn is_telling(name: &str) -> bool {
    const EVERYWHERE: &[&str] = &[
        "unwrap",
        "unwrap_or",
        "map_err",
        "as_ref",
        "to_string",
        "to_owned",
        "collect",
        "enumerate",
        "isinstance",
        "int",
        "len",
        "nameof",
        "sizeof",
        "make",
        "super",
    ];
    !EVERYWHERE.contains(&name) && !is_common_method(name)
}

/// The longest names come first, since they say most.
fn telling(mut names: Vec<&str>) -> Vec<&str> {
    names.retain(|name| is_telling(name));
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names
}

pub(super) fn of_new_code(reading: &Reading<'_>, lines: &Lines<'_>, said: &mut Said) {
    let raises = |line: &&Line<'_>| matches!(line.tokens[0], "raise" | "throw");
    let errors = lines.added().filter(raises).filter_map(|line| called(line).next());
    said.list(Tells::Logic, "can raise", errors.filter(|name| name.starts_with(char::is_uppercase)));
    let all = lines.added().filter(|line| !raises(line)).flat_map(|line| calls(reading, Side::Head, line));
    said.list(Tells::Detail, "calls", telling(all.collect()));
}

/// Every word of the part's entities on one side, or of its file if it has none.
fn words_of<'a>(reading: &Reading<'a>, side: Side) -> HashSet<&'a str> {
    let source = reading.examined.file.text(side).map_or("", |text| text.as_str());
    let entities = &reading.sketch.entities;
    let own = entities.iter().filter_map(|entity| match (side, entity.was) {
        (Side::Base, Some(was)) => Some(was),
        _ => Some(entity.item).filter(|_| (side == Side::Base) == (entity.change == crate::EntityChange::Removed)),
    });
    let stretches = own.map(|item| item.bytes.clone()).chain(entities.is_empty().then_some(0..source.len()));
    stretches.flat_map(|bytes| reading.examined.outline(side).code_in(source, bytes)).flat_map(words).collect()
}

pub(super) fn say<'a>(reading: &Reading<'_>, lines: &Lines<'a>, said: &mut Said) {
    let known = Side::BOTH.map(|side| LazyCell::new(move || words_of(reading, side)));
    let [before, after] = &known;
    let members = |side: Side, lines: &[&'_ Line<'_>]| -> Vec<String> {
        let names = lines.iter().filter_map(|line| member(reading, side, line));
        names.filter(|name| !known[side.other() as usize].contains(name)).map(str::to_owned).collect()
    };
    let (added, removed): (Vec<_>, Vec<_>) = (lines.added().collect(), lines.removed().collect());
    said.nouns(Tells::Logic, "removes the member", members(Side::Base, &removed).iter().map(String::as_str));
    said.nouns(Tells::Logic, "adds the member", members(Side::Head, &added).iter().map(String::as_str));

    let come = lines.added().flat_map(|line| calls(reading, Side::Head, line)).filter(|name| !before.contains(name));
    let went = lines.removed().flat_map(|line| calls(reading, Side::Base, line)).filter(|name| !after.contains(name));
    match (super::distinct(come), super::distinct(went)) {
        (come, went) if come.len() == 1 && went.len() == 1 && !said.unsaid(come.clone()).is_empty() => {
            said.add(Tells::Logic, format!("calls `{}` in place of `{}`", come[0], went[0]));
        }
        (come, went) => {
            said.list(Tells::Logic, "now calls", telling(said.unsaid(come)));
            said.list(Tells::Logic, "no longer calls", telling(said.unsaid(went)));
        }
    }
    let swaps: Vec<Swap<'_>> = lines.edited.iter().map(|&[old, new]| Swap::of(old, new)).collect();
    let inserted = swaps.iter().filter_map(|swap| inserted_argument(reading, swap));
    let arguments = inserted.chain(lines.new.iter().filter_map(|line| own_argument(reading, line)));
    for (argument, call) in arguments.filter(|(_, call)| before.contains(call)).take(1) {
        said.add(Tells::Detail, format!("passes `{argument}` to `{call}`"));
    }
    if !said.0.is_empty() {
        return;
    }
    for (swap, [old, new]) in swaps.iter().zip(&lines.edited).take(2) {
        let is_text =
            |tokens: &[&str]| matches!(tokens, [only] if only.len() > 1 && only.starts_with(['"', '\'', '`']));
        let is_plain = |tokens: &[&str]| {
            tokens.len() <= SWAPPED
                && !tokens.contains(&"=")
                && tokens.iter().any(|it| it.contains(char::is_alphanumeric))
        };
        match quoted(old, swap.old).zip(quoted(new, swap.new)) {
            Some((old, new)) if is_plain(swap.old) && is_plain(swap.new) => {
                said.add(Tells::Detail, format!("`{old}` becomes `{new}`"));
            }
            _ if is_text(swap.old) && is_text(swap.new) => said.add(Tells::Detail, "changes a string"),
            _ => {
                said.list(Tells::Detail, "changes the value of", assigned(new).filter(|&it| assigned(old) == Some(it)))
            }
        }
    }
    if said.0.is_empty() {
        let field = |line: &Line<'a>| match line.tokens[..] {
            [name, ":", .., ","] if is_operand(name) && !is_declaration(reading, Side::Head, line, name) => Some(name),
            _ => assigned(line),
        };
        said.list(Tells::Detail, "sets", lines.new.iter().filter_map(|line| field(line)));
    }
    if said.0.is_empty() && reading.examined.language.is_some() {
        let each = added
            .iter()
            .filter(|line| line.says_something())
            .take(2)
            .map(|line| does(reading.examined, line.row, false));
        each.filter(|text| text != NEW && text != CHANGED).for_each(|text| said.add(Tells::Detail, text));
    }
    let is_same = added.is_empty() && removed.is_empty() && reading.added().count() == reading.removed().count();
    if is_same && reading.edits.iter().all(|edit| edit.added.len().min(edit.removed.len()) <= super::PAIRED) {
        let is_in_order = reading.added().map(|line| &line.tokens).eq(reading.removed().map(|line| &line.tokens));
        let stays = is_in_order && reading.edits.iter().all(|edit| edit.added.len() == edit.removed.len());
        said.add(Tells::Detail, if stays { "changes only spacing or comments" } else { "moves lines" });
    }
}

/// The field or variant that a line declares.
fn member<'a>(reading: &Reading<'_>, side: Side, line: &Line<'a>) -> Option<&'a str> {
    let (outline, text) = (reading.examined.outline(side), reading.examined.file.text(side)?);
    let item = &outline.items[outline.item_at(line.row)?];
    // In some grammars a type is all declaration.
    let opens = if item.declaration.end == item.bytes.end { item.declaration.start } else { item.declaration.end };
    let body = (text.row_of(opens) + 1..item.rows.end).map(|row| text.line(row));
    let depth = body
        .map(|line| (indent(line), line))
        .find(|(depth, line)| *depth > 0 && line.contains(char::is_alphanumeric))?
        .0;
    let is_member = matches!(item.kind, EntityKind::Class | EntityKind::Type)
        && text.start_of(line.row) > opens
        && indent(line.text) == depth
        && line.tokens.strip_prefix(&["#"]).unwrap_or(&line.tokens).first().is_some_and(|first| is_word(first))
        && !line.has(&["del", "struct", "enum", "class", "interface", "where"]);
    let language = reading.examined.language.filter(|_| is_member)?.name;
    // The body of a class in Ruby is code that runs.
    if language == "ruby" && line.tokens.get(1) != Some(&"=") {
        return None;
    }
    let tokens = line.tokens.strip_prefix(&["pub", "(", "crate", ")"]).unwrap_or(&line.tokens);
    let lead = tokens.split(|token| matches!(*token, ":" | "=" | ";" | "(" | "{")).next()?;
    let mut names = lead.iter().copied().filter(|token| is_operand(token));
    if language == "go" { names.next() } else { names.next_back() }
}

/// The one argument that an edit puts into a call, and the call.
fn inserted_argument<'a>(reading: &Reading<'_>, swap: &Swap<'a>) -> Option<(&'a str, &'a str)> {
    let argument = match (swap.old, swap.new) {
        ([], [",", argument @ ..]) if matches!(swap.after.first(), Some(&(")" | ","))) => argument,
        ([], [argument @ .., ","]) if matches!(swap.before.last(), Some(&("(" | ","))) => argument,
        _ => return None,
    };
    let mut depth = 0;
    let open = swap.before.iter().rposition(|token| {
        depth += i32::from(matches!(*token, ")" | "]" | "}")) - i32::from(matches!(*token, "(" | "[" | "{"));
        depth < 0
    })?;
    let call = *swap.before.get(open.checked_sub(1)?).filter(|_| swap.before[open] == "(")?;
    quoted(swap.line, argument).zip(calls(reading, Side::Head, swap.line).contains(&call).then_some(call))
}

/// An argument that has a line of its own, and its call.
fn own_argument<'a>(reading: &Reading<'a>, line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let argument =
        quoted(line, line.tokens.strip_suffix(&[","]).filter(|tokens| is_word(line.tokens[0]) && !tokens.is_empty())?)?;
    let mut above = (line.row.saturating_sub(ROWS_ABOVE)..line.row).rev();
    let opener = above.find_map(|row| {
        Line::at(reading.examined, Side::Head, row).filter(|above| indent(above.text) < indent(line.text))
    })?;
    let is_kept = reading.examined.file.hunk_at(Side::Head, opener.row).is_none();
    let call = calls(reading, Side::Head, &opener).pop().filter(|call| opener.tokens.ends_with(&[call, "("]))?;
    is_kept.then_some((argument, call))
}

pub(super) fn imports(reading: &Reading<'_>, said: &mut Said) {
    for (side, lead) in [(Side::Head, "now imports"), (Side::Base, "no longer imports")] {
        let (outline, text) = (reading.examined.outline(side.other()), reading.examined.file.text(side.other()));
        let others = outline.imports.iter().filter_map(|rows| Some(text?.rows(rows.clone())));
        let others: HashSet<&str> = others.flat_map(words).collect();
        let own: Vec<_> = if side == Side::Base { reading.removed().collect() } else { reading.added().collect() };
        let names = own.iter().flat_map(|line| {
            let ends = |&at: &usize| matches!(line.tokens.get(at + 1), None | Some(&("," | ";" | "}" | ")" | "from")));
            (0..line.tokens.len()).filter(ends).map(|at| line.tokens[at])
        });
        said.list(Tells::Detail, lead, names.filter(|name| is_operand(name) && !others.contains(name)));
    }
}
