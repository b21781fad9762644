//! Values under a column's heading: in CSV, in the tables of docs and terminals, and in SQL.

use std::ops::Range;

use super::name::{self, Name};
use super::{Secret, Source, ahead, assignment, behind, line_before, lines, literal, run};

const HEADING_BYTES: usize = 1000;
/// What may part two cells. Two spaces stand for any more.
const DELIMITERS: &[&str] = &["|", "\t", ",", ";", "  "];

pub(super) fn scan(source: &Source<'_>, names: &[(Range<usize>, Name<'_>)], found: &mut Vec<Secret>) {
    let mut seen_to = 0;
    for (bytes, _) in names {
        if bytes.start < seen_to {
            continue;
        }
        let Some(Table { headings, rows }) = in_sql(source.text, bytes.start).or_else(|| in_lines(source, bytes.start))
        else {
            continue;
        };
        let columns: Vec<_> = headings.into_iter().map(|cell| Name::of(inside(source.text, cell).1)).collect();
        for (cell, name) in rows.iter().flat_map(|row| row.iter().zip(&columns)) {
            seen_to = cell.end;
            let judged = |name| assignment::judge(source, name, inside(source.text, cell.clone()).0, true);
            found.extend(name.and_then(judged));
        }
    }
}

struct Table {
    headings: Vec<Range<usize>>,
    rows: Vec<Vec<Range<usize>>>,
}

/// The table whose first line holds the offset `at`.
fn in_lines(source: &Source<'_>, at: usize) -> Option<Table> {
    let text = source.text;
    let start = at - line_before(text, at, HEADING_BYTES).len();
    let line = ahead(text, start, HEADING_BYTES).split_once('\n').filter(|_| source.is_literal(at))?.0;
    let is_heading = |cell: &Range<usize>| {
        let written = inside(text, cell.clone()).1;
        written.split(' ').count() <= 4
            && written.chars().all(|c| c.is_alphanumeric() || "_- ./()#\u{feff}".contains(c))
    };
    // A list in a sentence has a space after each comma.
    let fits = |sign: &&&str| line.trim().contains(**sign) && (source.name.ends_with(".csv") || !line.contains(", "));
    let delimiter = DELIMITERS.iter().find(fits)?;
    let headings = cells(text, start..start + line.len(), delimiter);
    let previous = line_before(text, start.saturating_sub(1), HEADING_BYTES);
    let is_first = start == 0 || cells(text, start - 1 - previous.len()..start - 1, delimiter).len() != headings.len();
    // With only white space between two cells, it may as well be a setting and its value.
    let is_setting =
        delimiter.trim().is_empty() && headings.len() == 2 && Name::of(&text[headings[0].clone()]).is_some();
    (is_first && !is_setting && headings.len() >= 2 && headings.iter().all(is_heading))
        .then(|| Table { rows: rows(text, start + line.len() + 1, delimiter, headings.len()), headings })
}

/// The lines from `start` that have `width` cells. Rules between them are passed over.
fn rows(text: &str, start: usize, delimiter: &str, width: usize) -> Vec<Vec<Range<usize>>> {
    let is_rule = |line: &str| line.contains(['-', '=']) && line.chars().all(|c| "-=+|: \r\n".contains(c));
    let rows = lines(&text[start..]).filter(|(_, line)| !is_rule(line));
    rows.map(|(at, line)| cells(text, start + at..start + at + line.len(), delimiter))
        .take_while(|cells| cells.len() == width)
        .collect()
}

/// The table of the `INSERT` or `COPY` whose list of columns holds the offset `at`.
fn in_sql(text: &str, at: usize) -> Option<Table> {
    let is_listed = |c: char| name::is_name_char(c) || c.is_whitespace() || ",\"`[]".contains(c);
    ahead(text, at, HEADING_BYTES + 1).find(')')?;
    let close = at + run(ahead(text, at, HEADING_BYTES), is_listed);
    let after = ahead(text, close, 80).strip_prefix(')')?.trim_start().to_ascii_lowercase();
    let before = behind(text, at, HEADING_BYTES);
    let open = at - (before.len() - before.trim_end_matches(is_listed).len());
    let headings = cells(text, open..close, ",");
    if after.starts_with("from stdin") {
        return Some(Table {
            rows: rows(text, close + ahead(text, close, 80).find('\n')? + 1, "\t", headings.len()),
            headings,
        });
    }
    let mut next = close + ahead(text, close, 80).find('(').filter(|_| after.starts_with("values"))?;
    let mut rows = Vec::new();
    while let Some(row) = arguments(text, next) {
        next = row.last().map_or(next, |last| last.end) + 1;
        next += run(&text[next..], |c| c.is_whitespace() || c == ',');
        // The string of a cell, which may be given to a function.
        let string = |cell: Range<usize>| {
            let quote = text[cell.clone()].find(literal::is_quote);
            quote.and_then(|at| assignment::quoted(text, cell.start + at, |_| false)).unwrap_or(cell.end..cell.end)
        };
        rows.push(row.into_iter().map(string).collect());
    }
    Some(Table { headings, rows })
}

/// What commas part between the parenthesis at `open` and the one that closes it.
pub(super) fn arguments(text: &str, open: usize) -> Option<Vec<Range<usize>>> {
    let inner = ahead(text, open, 2 * HEADING_BYTES).strip_prefix('(')?;
    let (mut all, mut start, mut depth, mut quote) = (Vec::new(), open + 1, 0, None);
    for (at, byte) in (open + 1..).zip(inner.bytes()) {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' | b'`' => quote = Some(byte),
            b'(' | b'[' | b'{' => depth += 1,
            b',' | b')' if depth == 0 => {
                all.push(start..at);
                start = at + 1;
                if byte == b')' {
                    return Some(all);
                }
            }
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

fn cells(text: &str, line: Range<usize>, delimiter: &str) -> Vec<Range<usize>> {
    let (mut all, mut start, mut is_quoted) = (Vec::new(), line.start, false);
    for at in line.clone() {
        is_quoted ^= text.as_bytes()[at] == b'"' && delimiter != "|";
        if at >= start && !is_quoted && text.as_bytes()[at..line.end].starts_with(delimiter.as_bytes()) {
            all.push(start..at);
            start = at + delimiter.len();
        }
    }
    all.push(start..line.end);
    all.retain(|cell| delimiter != "  " || !text[cell.clone()].trim().is_empty());
    all
}

/// A cell without the space, the quotes and the emphasis around it.
fn inside(text: &str, cell: Range<usize>) -> (Range<usize>, &str) {
    let mut written = text[cell.clone()].trim();
    let mut start = cell.start + run(&text[cell.clone()], char::is_whitespace);
    for mark in ["**", "\"", "`"] {
        if let Some(inner) = written.strip_prefix(mark).and_then(|rest| rest.strip_suffix(mark)) {
            (written, start) = (inner, start + mark.len());
        }
    }
    (start..start + written.len(), written)
}
