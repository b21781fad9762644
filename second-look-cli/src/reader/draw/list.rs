//! The parts in reading order.

use ratatui::layout::Rect;
use second_look_engine::{Anchor, PartView, SectionKind};
use unicode_width::UnicodeWidthStr;

use super::Canvas;
use crate::reader::state::{Entry, Reader};
use crate::reader::text::{Runs, on, run, spread};
use crate::render::importance_style;
use crate::render::style::{ADDED, FAINT, NOTE, PLAIN, STRONG};
use crate::render::words::number;

/// The rule under the heading meets the list at the row `rule`.
pub(super) fn draw(reader: &Reader, area: Rect, rule: u16, canvas: &mut Canvas<'_>) {
    let (view, width, top) =
        (&reader.loaded.view, usize::from(area.width.saturating_sub(1)), reader.list_top(area.height));
    for row in 0..usize::from(area.height) {
        let mut runs = match reader.list.get(top + row) {
            Some(&Entry::Section(index)) => {
                let section = &view.sections[index];
                let style = if let SectionKind::Ranked { importance } = section.kind {
                    importance_style(importance)
                } else {
                    STRONG
                };
                spread(&[run(style, format!(" {}", section.title))], Runs::new(), width)
            }
            Some(&Entry::Part(index)) if index == reader.open => {
                on(canvas.theme.chosen(), part(reader, &view.parts[index], width))
            }
            Some(&Entry::Part(index)) => part(reader, &view.parts[index], width),
            None => spread(&[], Runs::new(), width),
        };
        runs.push(run(FAINT, if row == usize::from(rule) { "├" } else { "│" }));
        canvas.put(area, row, &runs);
    }
}

fn part(reader: &Reader, part: &PartView, width: usize) -> Runs {
    let is_open = part.number == reader.open + 1;
    let digits = reader.loaded.view.parts.len().to_string().len();
    let (style, sign) = match part {
        PartView { is_marked: true, .. } => (ADDED, "✓".to_owned()),
        PartView { is_new: true, .. } => (NOTE, "+".to_owned()),
        _ => (FAINT, part.number.to_string()),
    };
    let (state, room) = (run(style, format!("{sign:>digits$} ")), width.saturating_sub(digits + 6));
    let name = run(if part.is_left || is_open { PLAIN } else { FAINT }, short_name(part, reader, room));
    let file = part.title.files.rsplit('/').next().filter(|_| !part.title.subject.is_empty());
    // A stump of a file's name says nothing.
    let file = file.filter(|file| name.1.width() + file.width().min(10) + 2 <= room);
    let left = [
        run(NOTE, if is_open { "▌" } else { " " }),
        state,
        name,
        run(FAINT, file.map(|file| format!(" {file}")).unwrap_or_default()),
    ];
    let remark = reader.anchored.iter().find(|each| each.part == Some(part.number - 1)).and_then(|each| {
        let sign = if let Anchor::Finding { .. } = each.anchor { "! " } else { "● " };
        Some(run(reader.remarks().get(&each.anchor)?.label().0, sign))
    });
    let size = match part.lines_in_sight() {
        0 if part.folded > 0 => "▸".to_owned(),
        lines => number(lines),
    };
    spread(&left, remark.into_iter().chain([run(FAINT, size + " ")]).collect(), width)
}

/// Where a member's name does not fit, its owner's gives way first.
fn short_name(part: &PartView, reader: &Reader, room: usize) -> String {
    let (name, entities) = (&part.title.short, &part.of(&reader.reviewed().review).entities);
    let first = entities.iter().find(|entity| name.width() > room && name.starts_with(&entity.name));
    let start = first.filter(|entity| !entity.name.contains(' ')).and_then(|entity| entity.name.rfind(['.', ':']));
    start.map_or_else(|| name.clone(), |at| format!("…{}", &name[at + 1..]))
}
