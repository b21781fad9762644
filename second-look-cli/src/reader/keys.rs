//! The keys. The help is made from the same table, so it cannot drift.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::text::{Runs, padded, run, wrap};
use crate::render::style::{FAINT, PLACE, PLAIN, STRONG};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Forward,
    Back,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Line(Way),
    HalfPage(Way),
    Page(Way),
    End(Way),
    Change(Way),
    Focus(Way),
    Part(Way),
    Remark(Way),
    Place(Way),
    Exception(Way),
    OtherEnd,
    Uses,
    Definitions,
    Commit(Way),
    Side(Way),
    MarkAndGo,
    Mark,
    Undo,
    Open,
    OpenAll,
    Context(Way),
    Function,
    File,
    Layout,
    List,
    Search,
    Again(Way),
    Filter,
    Unread,
    Comment,
    CommentWidely,
    Select,
    Suggest,
    Reply,
    Resolve,
    Edit,
    Dismiss,
    KeepOpen,
    Copy,
    Send,
    Overview,
    Remarks,
    Pulls,
    Editor,
    Agent,
    Draft,
    Fix,
    Reload,
    Keys,
    Back,
    Quit,
}

use Action::*;
use Way::{Back as Up, Forward as Down};

/// Keys with their actions, and what they do. Of the names of one action, the help shows the first.
type Row = (&'static [(&'static str, Action)], &'static str);

const GROUPS: &[(&str, &[Row])] = &[
    (
        "Move",
        &[
            (&[("j ↓ ^N ^E", Line(Down)), ("k ↑ ^P ^Y", Line(Up))], "a line"),
            (&[("^D", HalfPage(Down)), ("^U", HalfPage(Up))], "half a page"),
            (&[("^F PgDn", Page(Down)), ("^B PgUp b", Page(Up))], "a page"),
            (&[("g Home", End(Up)), ("G End", End(Down))], "the top, the bottom"),
            (&[("}", Change(Down)), ("{", Change(Up))], "a change in the part"),
            (&[(")", Focus(Down)), ("(", Focus(Up))], "a line to read first, and why"),
            (&[("]", Part(Down)), ("[", Part(Up))], "a part"),
            (&[("t", Remark(Down)), ("T", Remark(Up))], "a finding, thread or comment"),
            (&[(".", Place(Down)), (",", Place(Up))], "a place of a fold"),
            (&[("x", Exception(Down)), ("X", Exception(Up))], "an exception to a fold"),
            (&[("%", OtherEnd)], "the other end of a move"),
            (&[(">", Commit(Down)), ("<", Commit(Up))], "commit by commit"),
        ],
    ),
    (
        "Read",
        &[
            (&[("Space", MarkAndGo)], "mark, and open the next unread"),
            (&[("m", Mark)], "mark or unmark"),
            (&[("u", Undo)], "undo"),
            (&[("Enter z", Open), ("Z", OpenAll)], "open or close a fold, or all"),
            (&[("+ =", Context(Down)), ("-", Context(Up))], "more or less context"),
            (&[("w", Function), ("W", File)], "the whole function, or file"),
            (&[("*", Uses), ("# ^]", Definitions)], "the part's uses; a definition"),
            (&[("|", Layout)], "side by side, or stacked"),
            (&[("Tab", List)], "show or hide the parts"),
            (&[("/", Search), ("n", Again(Down)), ("N", Again(Up))], "search, next, previous"),
            (&[("f &", Filter)], "filter by path"),
            (&[("U", Unread)], "only unread, or only new"),
        ],
    ),
    (
        "Say",
        &[
            (&[("c", Comment)], "comment on the line or finding"),
            (&[("v V", Select)], "select lines"),
            (&[("h ←", Side(Up)), ("l →", Side(Down))], "the old side, the new side"),
            (&[("s", Suggest)], "suggest other lines"),
            (&[("C", CommentWidely)], "comment on the review or file"),
            (&[("r", Reply), ("R", Resolve)], "reply; resolve"),
            (&[("e", Edit), ("K", KeepOpen)], "edit a comment; keep it open"),
            (&[("d", Dismiss)], "dismiss, or remove a comment"),
            (&[("S", Send), ("y", Copy)], "send; copy the comments"),
        ],
    ),
    (
        "More",
        &[
            (&[("i", Overview)], "the overview"),
            (&[("L", Remarks)], "list findings and comments"),
            (&[("P", Pulls)], "the pull requests that wait"),
            (&[("o", Editor)], "open the file in your editor"),
            (&[("a", Agent)], "ask the agent, or fetch"),
            (&[("D", Draft), ("F", Fix)], "draft a comment; fix a finding"),
            (&[("^R", Reload)], "review again"),
            (&[("?", Keys), ("Esc", Back), ("q", Quit)], "these keys; back; leave"),
        ],
    ),
];

const SIGNS: [&str; 2] = [
    "In the diff: » read first; ~ folded or in another part; < a copy's original.",
    "In the list: ✓ read; + new; ! a finding; ● a comment; ▸ all folded.",
];

/// A key as the table writes it. `^D` is Ctrl-D.
pub fn name(key: KeyEvent) -> String {
    match key.code {
        _ if key.modifiers.contains(KeyModifiers::ALT) && !key.modifiers.contains(KeyModifiers::CONTROL) => "",
        // Windows reports AltGr as both.
        KeyCode::Char(c)
            if key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT) =>
        {
            return format!("^{}", c.to_ascii_uppercase());
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(c) => return c.into(),
        KeyCode::Down => "↓",
        KeyCode::Up => "↑",
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::PageDown => "PgDn",
        KeyCode::PageUp => "PgUp",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Enter => "Enter",
        KeyCode::Tab => "Tab",
        KeyCode::Esc => "Esc",
        KeyCode::Backspace => "Backspace",
        _ => "",
    }
    .to_owned()
}

pub fn action(name: &str) -> Option<Action> {
    let mut all = GROUPS.iter().flat_map(|(_, rows)| *rows).flat_map(|(keys, _)| *keys);
    all.find(|(names, _)| names.split(' ').any(|known| known == name)).map(|&(_, action)| action)
}

/// The help, in two columns if they fit.
pub fn help(width: usize) -> Vec<Runs> {
    let column = |groups: &[(&str, &[Row])]| {
        let mut lines = Vec::new();
        for (title, rows) in groups {
            lines.push(vec![run(STRONG, *title)]);
            for (keys, what) in *rows {
                let names: Vec<_> = keys.iter().filter_map(|(names, _)| names.split(' ').next()).collect();
                lines.push([padded(vec![run(PLACE, names.join(" "))], 8, PLAIN), vec![run(PLAIN, *what)]].concat());
            }
            lines.push(Runs::new());
        }
        lines.pop();
        lines
    };
    let signs = [Runs::new()].into_iter().chain(SIGNS.iter().flat_map(|text| wrap(&[run(FAINT, *text)], width)));
    if width < 78 {
        return column(GROUPS).into_iter().chain(signs).collect();
    }
    let (left, mut right) = (column(&[GROUPS[0], GROUPS[2]]), column(&[GROUPS[1], GROUPS[3]]).into_iter());
    let beside =
        |left: Runs| [padded(left, (width / 2).clamp(40, 46), PLAIN), right.next().unwrap_or_default()].concat();
    left.into_iter().map(beside).chain(signs).collect()
}
