//! Gives each key and click to the layer that is open, or else to the diff.

use crossterm::event::{Event, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use second_look_engine::Side;

use crate::reader::draw::menu_area;
use crate::reader::keys::{self, Action, Way};
use crate::reader::layers::{Content, Layer, Menu, Prompt, Sheaf};
use crate::reader::message::{Effect, Job};
use crate::reader::state::{Entry, Reader};

const WHEEL: usize = 3;

impl Reader {
    pub(super) fn input(&mut self, event: Event) {
        let name = match &event {
            Event::Key(key) if key.kind != KeyEventKind::Release => keys::name(*key),
            Event::Mouse(MouseEvent { kind: MouseEventKind::Moved | MouseEventKind::Up(_), .. }) => return,
            Event::Mouse(_) | Event::Paste(_) => String::new(),
            _ => return,
        };
        self.is_touched = true;
        let needs_no_rows =
            self.layer.is_some() || matches!(keys::action(&name), Some(Action::Part(_) | Action::Quit | Action::Keys));
        match name.as_str() {
            "^C" => self.effects.push(Effect::Quit),
            "^Z" => self.effects.push(Effect::Suspend),
            "^L" => self.effects.push(Effect::Redraw),
            _ if self.held.is_empty() && (needs_no_rows || !self.is_loading()) => self.handle(event),
            _ => self.held.push_back(event),
        }
    }

    pub(super) fn handle(&mut self, event: Event) {
        self.notice = None;
        let name = event.as_key_event().map(keys::name).unwrap_or_default();
        let action = match &event {
            Event::Mouse(MouseEvent { kind: MouseEventKind::ScrollDown, .. }) => Some(Action::Line(Way::Forward)),
            Event::Mouse(MouseEvent { kind: MouseEventKind::ScrollUp, .. }) => Some(Action::Line(Way::Back)),
            _ => keys::action(&name),
        };
        match (self.layer.take(), event) {
            (Some(Layer::Compose(compose)), event) => self.in_compose(compose, &name, event),
            (Some(Layer::Prompt(prompt)), event) => self.in_prompt(prompt, &name, event),
            (Some(Layer::Page(page)), event) => {
                self.in_page(page, &name, action, if event.is_mouse() { WHEEL } else { 1 })
            }
            (Some(Layer::Menu(menu)), event) => self.in_menu(menu, &name, action, event.as_mouse_event()),
            (None, Event::Mouse(mouse)) => self.mouse(mouse),
            (None, _) => action.into_iter().for_each(|action| self.act(action)),
        }
    }

    fn in_page(&mut self, mut page: Sheaf, name: &str, action: Option<Action>, step: usize) {
        let height = usize::from(self.areas().middle.height);
        match (action, &page.content) {
            _ if name == "y" && page.agreed.is_some() => {
                return page.agreed.into_iter().for_each(|(_, job)| self.start(*job));
            }
            _ if name == "n" && page.agreed.is_some() => return,
            (Some(Action::Back | Action::Quit | Action::Open), _) => return,
            (Some(Action::Keys), Content::Keys) | (Some(Action::Overview), Content::Overview) => return,
            (Some(Action::OtherEnd), Content::Line(..)) => return,
            (Some(action @ (Action::Exception(_) | Action::Uses)), Content::Line(..)) => return self.act(action),
            (Some(Action::Definitions), &Content::Line(ref file, line)) => {
                return self.start(Job::Definitions { path: file.path.clone(), side: file.side, line });
            }
            (Some(Action::MarkAndGo), _) => page.top += height.saturating_sub(1),
            (Some(action), _) => page.top = moved(page.top, action, step, height),
            (None, _) => {}
        }
        page.top = page.top.min(page.lines.len().saturating_sub(height));
        self.layer = Some(Layer::Page(page));
    }

    fn in_menu(&mut self, mut menu: Menu, name: &str, action: Option<Action>, mouse: Option<MouseEvent>) {
        let (area, top) = menu_area(&menu, self.areas().middle);
        let chosen = match (action, mouse) {
            (Some(Action::Back | Action::Quit), _) => return,
            (Some(Action::Open), _) => Some(menu.at),
            (None, Some(MouseEvent { kind: MouseEventKind::Down(MouseButton::Left), column, row, .. })) => {
                if !area.contains(Position::new(column, row)) {
                    return;
                }
                (row > area.y && row + 1 < area.bottom()).then(|| top + usize::from(row - area.y - 1))
            }
            _ => name.parse::<usize>().ok().and_then(|number| number.checked_sub(1)),
        };
        if let Some(index) = chosen.filter(|&index| index < menu.entries.len()) {
            return self.choose(menu.entries.swap_remove(index).1);
        }
        let at = action.map_or(menu.at, |action| moved(menu.at, action, 1, usize::from(area.height)));
        menu.at = at.min(menu.entries.len().saturating_sub(1));
        self.layer = Some(Layer::Menu(menu));
    }

    fn in_prompt(&mut self, mut prompt: Prompt, name: &str, event: Event) {
        match (name, event) {
            ("Enter", _) if prompt.is_filter => return,
            ("Enter", _) => return self.search_for(&prompt.text),
            ("Esc", _) if prompt.is_filter => return self.set_filter(""),
            ("Esc", _) => return,
            ("Backspace" | "^H", _) if prompt.text.pop().is_none() => return,
            ("^U" | "^W", _) => prompt.text.clear(),
            (_, Event::Paste(text)) => prompt.text.extend(text.lines().next()),
            (_, Event::Key(KeyEvent { code, .. })) if name == "Space" || name.chars().count() == 1 => {
                prompt.text.extend(code.as_char())
            }
            _ => {}
        }
        if prompt.is_filter {
            self.set_filter(&prompt.text);
        }
        self.layer = Some(Layer::Prompt(prompt));
    }

    fn mouse(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) {
        let (areas, at) = (self.areas(), Position::new(column, row));
        let way = if kind == MouseEventKind::ScrollUp { Way::Back } else { Way::Forward };
        match (kind, areas.list.filter(|list| list.contains(at))) {
            (MouseEventKind::ScrollDown | MouseEventKind::ScrollUp, Some(_)) => self.step_part(way),
            (MouseEventKind::ScrollDown | MouseEventKind::ScrollUp, None) => self.scroll(way, WHEEL),
            (MouseEventKind::Down(MouseButton::Left), Some(list)) => {
                if let Some(&Entry::Part(index)) = self.list.get(self.list_top(list.height) + usize::from(row - list.y))
                {
                    self.open_part(index, None);
                }
            }
            (MouseEventKind::Down(MouseButton::Left) | MouseEventKind::Drag(MouseButton::Left), None)
                if areas.body.contains(at) =>
            {
                let (Some(index), Some(sheet)) = (self.item_on(usize::from(row - areas.body.y)), &mut self.sheet)
                else {
                    return;
                };
                if let MouseEventKind::Drag(_) = kind {
                    sheet.selected = sheet.selected.or(Some(sheet.cursor));
                    sheet.cursor = index;
                    return;
                }
                (sheet.cursor, sheet.selected) = (index, None);
                if sheet.is_split {
                    sheet.side = if column - areas.body.x < areas.body.width / 2 { Side::Base } else { Side::Head };
                }
                if sheet.row_at(index).is_some_and(|row| sheet.line(row).is_none()) {
                    self.open_here();
                }
            }
            _ => {}
        }
    }
}

/// Where a key of movement leads in a plain list. The caller keeps it within the end.
fn moved(at: usize, action: Action, step: usize, height: usize) -> usize {
    let (way, by) = match action {
        Action::Line(way) => (way, step),
        Action::HalfPage(way) => (way, height / 2),
        Action::Page(way) => (way, height.saturating_sub(1)),
        Action::End(way) => (way, usize::MAX),
        _ => return at,
    };
    if way == Way::Forward { at.saturating_add(by) } else { at.saturating_sub(by) }
}
