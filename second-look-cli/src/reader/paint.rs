//! Turns the open part's heading and items into rows of the screen. Only what is in sight is ever painted.

use anstyle::{AnsiColor, Style};
use second_look_engine::{Anchor, LineKind, LineRow, PartView, Row, SectionKind, Side};
use unicode_width::UnicodeWidthStr;

use super::sheet::{Item, Sheet, numbers};
use super::state::Reader;
use super::text::{self, Runs, fit, on, padded, run, spread, wrap, wrap_hanging};
use crate::render::remarks::Remark;
use crate::render::style::{ADDED, FAINT, NOTE, PLACE, PLAIN, REMOVED, STRONG, WARNING};
use crate::render::words::{count, number};
use crate::render::{FOCUS, importance_style, place, sign};

const REASON_ROWS: usize = 3;
const ODD: Style = AnsiColor::Yellow.on_default();
const HANG: usize = 2;
const WIDEST_CARD: usize = 100;

pub struct Painter<'a> {
    pub reader: &'a Reader,
    pub sheet: &'a Sheet,
    pub width: usize,
}

/// The open part's name, place and size, and the reason to read it.
pub fn heading(reader: &Reader, width: usize) -> Vec<Runs> {
    let Some(view) = reader.part() else { return Vec::new() };
    let part = view.of(&reader.loaded.reviewed.review);
    let mut title = vec![run(FAINT, format!("{}. ", view.number)), run(STRONG, &view.title.subject)];
    let standing = standing(view);
    match &view.opens {
        Some(_) if part.paths.len() > 1 => title.extend([run(PLAIN, ", in "), run(PLACE, &view.title.files)]),
        Some(at) => {
            title.push(run(PLAIN, &view.title.joint));
            let room = width.saturating_sub(text::width(&title) + text::width(&standing));
            title.push(run(PLACE, within(place(at, |path| path), room)));
        }
        None => {}
    }
    title.extend(standing);
    let why = match (view.section, &part.noise) {
        (SectionKind::Ranked { importance }, _) => {
            vec![run(importance_style(importance), &view.standing), run(PLAIN, format!(": {}", part.reason))]
        }
        (_, Some(noise)) => {
            vec![run(STRONG, &view.standing), run(PLAIN, format!(". Blind spot: {}", noise.blind_spot))]
        }
        _ => vec![run(STRONG, &view.standing)],
    };
    let most = |runs: &[(Style, String)], rows: usize| {
        let mut all = wrap(runs, width);
        let rest = all.split_off(all.len().min(rows - 1));
        all.extend((!rest.is_empty()).then(|| fit(&rest.concat(), width)));
        all
    };
    [most(&title, 2), most(&why, REASON_ROWS)].concat()
}

/// A part's size, and whether it is read.
fn standing(view: &PartView) -> Runs {
    let sizes = [(ADDED, "+", view.added), (REMOVED, "-", view.removed)];
    let sizes = sizes.into_iter().filter(|&(_, _, lines)| lines > 0);
    let mut runs = vec![run(PLAIN, " ")];
    runs.extend(sizes.map(|(style, sign, lines)| run(style, format!(" {sign}{}", number(lines)))));
    runs.extend(view.to_read().map(|text| run(FAINT, format!("  {text}"))));
    runs.extend(view.is_marked.then(|| run(ADDED, "  ✓ reviewed")));
    runs.extend((view.is_new && !view.is_marked).then(|| run(NOTE, "  new")));
    runs
}

/// A place without as many of its first folders as make it fit. If that is not enough, it gets a row of its own.
fn within(place: String, room: usize) -> String {
    let mut shorter = place.match_indices('/').map(|(at, _)| format!("…{}", &place[at..]));
    if place.width() <= room { place } else { shorter.find(|end| end.width() <= room).unwrap_or(place.clone()) }
}

impl Painter<'_> {
    /// A fold's text with just the name of the part's only file, which the heading places.
    fn briefly(&self, text: &str) -> String {
        let path = &self.sheet.part.title.files;
        let name = path.rsplit('/').next().unwrap_or(path);
        text.replace(&format!(" {path}:"), &format!(" {name}:"))
    }

    /// At least one row.
    pub fn item(&self, index: usize) -> Vec<Runs> {
        let is_chosen = self.sheet.selection().contains(&index);
        let mut rows = match &self.sheet.items[index] {
            Item::Row(row) => match &self.sheet.rows()[*row] {
                Row::Line(line) => self.line(line, Side::Head, self.width.saturating_sub(1), is_chosen),
                _ => self.between(*row),
            },
            Item::Sides(rows) => self.sides(*rows, is_chosen),
            Item::Remark(anchor) => self.remark(anchor, index == self.sheet.cursor),
            Item::Typed(name) => {
                let typed = self.reader.typed.iter().filter(|typed| typed.name == *name);
                let texts = typed.map(|typed| (run(PLAIN, ""), typed.text.clone())).collect();
                self.card(WARNING, vec![run(WARNING, "not saved"), run(FAINT, "  e goes on with it")], texts)
            }
            Item::Note(text) => wrap(&[run(FAINT, text)], self.width.saturating_sub(1)),
        };
        let pointer = match (index == self.sheet.cursor, is_chosen) {
            (true, _) => run(NOTE, "▌"),
            (_, true) => run(NOTE, "┃"),
            _ => run(PLAIN, " "),
        };
        rows.iter_mut().for_each(|row| row.insert(0, pointer.clone()));
        rows
    }

    fn sides(&self, rows: [Option<usize>; 2], is_chosen: bool) -> Vec<Runs> {
        let room = self.width.saturating_sub(2);
        let widths = [room / 2, room - room / 2];
        let side = if rows[self.sheet.side as usize].is_some() {
            self.sheet.side as usize
        } else {
            1 - self.sheet.side as usize
        };
        let [old, new] = [0, 1].map(|at| {
            let line = rows[at].and_then(|row| self.sheet.line(row));
            let ground = line.map_or(PLAIN, |line| self.reader.setup.theme.line(line.change));
            let painted =
                line.map(|line| self.line(line, [Side::Base, Side::Head][at], widths[at], is_chosen && at == side));
            let blank = padded(vec![run(PLAIN, " ".repeat(self.sheet.digits + 1))], widths[at], ground);
            (painted.unwrap_or_default(), blank)
        });
        let row = |at: usize| {
            [old.0.get(at).unwrap_or(&old.1), &vec![run(FAINT, "│")], new.0.get(at).unwrap_or(&new.1)]
                .map(Vec::as_slice)
                .concat()
        };
        (0..old.0.len().max(new.0.len())).map(row).collect()
    }

    fn line(&self, line: &LineRow, side: Side, width: usize, is_chosen: bool) -> Vec<Runs> {
        let (theme, kind, digits) = (self.reader.setup.theme, line.change, self.sheet.digits);
        let number = numbers(line)[side as usize].or(numbers(line)[1 - side as usize]);
        let mut runs: Runs = line.spans.iter().map(|span| run(theme.span(kind, span), &span.text)).collect();
        if let Some(pattern) = self.reader.search.as_ref().filter(|_| self.reader.shows_matches) {
            runs = lit(runs, pattern.find_iter(&line.text()).map(|found| found.range()));
        }
        runs.extend((line.cut > 0).then(|| run(NOTE, format!(" … Enter shows {}", count(line.cut, "more character")))));
        runs.extend(line.lacks_break.then(|| run(FAINT, "  \\ no line break")));
        let room = width.saturating_sub(digits + 3).max(2);
        let row = |(at, text): (usize, Runs)| {
            let number =
                if at == 0 { number.map(|number| number.to_string()).unwrap_or_default() } else { "↳".to_owned() };
            let gutter = match (is_chosen, &line.focus) {
                (true, _) => theme.chosen().bold(),
                (_, Some(_)) => NOTE,
                _ => FAINT,
            };
            let gutter = run(gutter, format!("{number:>digits$}{}", if line.focus.is_some() { FOCUS } else { " " }));
            let ground = theme.line(kind);
            [vec![gutter, run(theme.sign(kind), format!("{} ", sign(kind)))], on(ground, padded(text, room, PLAIN))]
                .concat()
        };
        let mut rows: Vec<Runs> = wrap_hanging(&runs, room, HANG).into_iter().enumerate().map(row).collect();
        let odd = line.odd.iter().flat_map(|odd| wrap_hanging(&[run(ODD, format!("^ {odd}"))], room, HANG));
        rows.extend(odd.map(|odd| [vec![run(PLAIN, " ".repeat(digits + 3))], padded(odd, room, PLAIN)].concat()));
        rows
    }

    /// A row that is no line of a file.
    fn between(&self, row: usize) -> Vec<Runs> {
        let (width, digits, aside) = (self.width.saturating_sub(1), self.sheet.digits, self.reader.setup.theme.aside());
        let band = |sign: (Style, &str), runs: Runs| -> Vec<Runs> {
            let room = width.saturating_sub(digits + 3).max(2);
            let row = |(at, text): (usize, Runs)| {
                let sign = run(sign.0, format!("{:>digits$}   ", if at == 0 { sign.1 } else { "" }));
                on(aside, [vec![sign], padded(text, room, PLAIN)].concat())
            };
            wrap(&runs, room).into_iter().enumerate().map(row).collect()
        };
        match &self.sheet.rows()[row] {
            Row::File { at, .. } => {
                let gone = run(FAINT, if at.side == Side::Base { " (deleted)" } else { "" });
                band((PLAIN, ""), vec![run(PLACE.bold(), at.path.to_string()), gone])
            }
            Row::Passage { text, .. } => {
                let head = |row: usize| self.sheet.line(row).filter(|line| line.change != LineKind::Removed)?.head;
                let skipped = head(row + 1)
                    .zip(row.checked_sub(1).and_then(head))
                    .and_then(|(to, from)| to.checked_sub(from + 1));
                let text =
                    skipped.filter(|&lines| lines > 0).map_or(text.clone(), |lines| count(lines as usize, "line"));
                vec![fit(&[run(FAINT, format!("{:>digits$}   {text}", "┆"))], width)]
            }
            Row::Fold { fold, text, notes, is_open, .. } => {
                let mut rows = band((NOTE, if *is_open { "▾" } else { "▸" }), vec![run(STRONG, self.briefly(text))]);
                let places = self.reader.loaded.view.folds.iter().find(|view| view.id == *fold);
                let places = places.and_then(|view| view.places.as_ref());
                // A key goes through the places, so one row of them is enough.
                let note = |note: &String| match Some(note) == places {
                    true => fit(&[run(FAINT, self.briefly(note))], width.saturating_sub(digits + 3)),
                    false => vec![run(ODD, self.briefly(note))],
                };
                rows.extend(notes.iter().flat_map(|text| band((PLAIN, ""), note(text))));
                rows
            }
            Row::Summary { text, .. } => band((NOTE, "▸"), vec![run(PLAIN, text)]),
            _ => vec![Runs::new()],
        }
    }

    fn remark(&self, anchor: &Anchor, has_cursor: bool) -> Vec<Runs> {
        let Some(remark) = self.reader.remarks().get(anchor) else { return vec![Runs::new()] };
        let ((style, label), mut texts) = (remark.label(), [remark.texts(), remark.since()].concat());
        let mut title = vec![run(style, label)];
        match remark {
            Remark::Finding(finding) => {
                let name =
                    self.reader.loaded.reviewed.memory.numbers.get(&finding.id).map(|number| format!("F{number}  "));
                title.push(run(FAINT, format!("  {}{}", name.unwrap_or_default(), finding.rule)));
                title.extend(finding.fix.is_some().then(|| run(ADDED, "  has a fix")));
                // A plain rule gives the same advice each time.
                let first = self.reader.remarks().findings.iter().find(|other| other.rule == finding.rule);
                if finding.pass.is_none() && !has_cursor && first.is_some_and(|first| first.id != finding.id) {
                    texts.truncate(1);
                }
            }
            Remark::Thread(thread) if thread.resolved && !has_cursor => texts.clear(),
            _ => {}
        }
        self.card(style, title, texts)
    }

    fn card(&self, style: Style, title: Runs, texts: Vec<((Style, String), String)>) -> Vec<Runs> {
        let indent = self.sheet.digits + 1;
        let room = self.width.saturating_sub(indent + 4).clamp(2, WIDEST_CARD);
        let mut rows = vec![spread(&title, Runs::new(), room)];
        for (lead, text) in texts {
            let mut lead = Some(lead);
            for line in text.trim_matches(['\n', '\r']).lines() {
                rows.extend(wrap(&lead.take().into_iter().chain([run(PLAIN, line)]).collect::<Runs>(), room));
            }
        }
        let boxed = |row: Runs| {
            let inside = [vec![run(style, "┃ ")], padded(row, room + 1, PLAIN)].concat();
            [vec![run(PLAIN, " ".repeat(indent))], on(self.reader.setup.theme.aside(), inside)].concat()
        };
        rows.into_iter().map(boxed).collect()
    }
}

/// `runs` with these bytes of their text lit up.
fn lit(runs: Runs, matches: impl Iterator<Item = std::ops::Range<usize>>) -> Runs {
    let (matches, mut out, mut start) = (matches.collect::<Vec<_>>(), Runs::new(), 0);
    for (style, text) in runs {
        let mut done = 0;
        for found in matches.iter().filter(|found| found.start < start + text.len() && found.end > start) {
            let (from, to) = (found.start.saturating_sub(start), (found.end - start).min(text.len()));
            out.extend([run(style, &text[done..from]), run(WARNING.invert().underline(), &text[from..to])]);
            done = to;
        }
        out.push(run(style, &text[done..]));
        start += text.len();
    }
    out
}
