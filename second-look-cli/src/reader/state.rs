//! All that the reader knows.

use std::collections::{HashMap, VecDeque};

use crossterm::event::Event;
use ratatui::layout::Rect;
use regex::Regex;
use second_look_engine::{
    Anchor, Anchored, Ask, Commit, Extent, PartView, PullRequestContext, ReviewRequest, Reviewed,
};

use super::keys::Way;
use super::layers::Layer;
use super::message::{Effect, Job, Loaded, Look, RowsKey, Wish};
use super::paint::{self, Painter};
use super::sheet::{Sheet, Spot};
use super::text::{self, Runs};
use super::typed::Typed;
use crate::render::Theme;
use crate::render::remarks::Remarks;
use crate::render::style::{GRAVE, PLAIN};

/// The list of parts is shown from this width on, and two sides from this width of the diff on.
const WITH_LIST: u16 = 100;
const WITH_SIDES: u16 = 140;
const NOTICE_ROWS: usize = 4;

/// What the command line chose.
#[derive(Clone, Default)]
pub struct Setup {
    pub request: ReviewRequest,
    pub theme: Theme,
    /// The asks, if there is an agent.
    pub asks: Option<Vec<Ask>>,
    pub context: u32,
    pub all: bool,
    pub logs: Vec<String>,
    /// Starts the names of typed texts. No other run has it.
    pub run: String,
}

pub struct Reader {
    pub(super) setup: Setup,
    pub(super) size: (u16, u16),
    pub(super) loaded: Loaded,
    pub(super) context: Option<Box<PullRequestContext>>,
    pub(super) anchored: Vec<Anchored>,
    pub(super) commits: Vec<Commit>,
    /// The index of the commit that is open, and the review of the whole change.
    pub(super) step: Option<(usize, Reviewed)>,

    /// The index of the open part in the view.
    pub(super) open: usize,
    pub(super) look: Look,
    /// The open part, or while its rows are on their way, the one before.
    pub(super) sheet: Option<Sheet>,
    /// Parts with their rows in the usual look, by id. `None` if they could not be read.
    pub(super) ready: HashMap<String, Option<PartView>>,
    pub(super) asked: Vec<Wish>,
    /// Where the cursor goes when the rows arrive.
    pub(super) goal: Option<Goal>,
    /// Keys that wait for those rows, so that none acts on lines that were not shown.
    pub(super) held: VecDeque<Event>,

    /// The id of the fold whose places are being gone through, and the index of the last one.
    pub(super) place: Option<(String, usize)>,
    /// The index of the exception that was last gone to, among those of all folds.
    pub(super) exception: Option<usize>,

    pub(super) list: Vec<Entry>,
    pub(super) filter: String,
    pub(super) only: Only,
    pub(super) search: Option<Regex>,
    pub(super) shows_matches: bool,
    /// What the reviewer chose, over what the width suggests.
    pub(super) wants_list: Option<bool>,
    pub(super) wants_sides: Option<bool>,

    pub(super) layer: Option<Layer>,
    /// What arrived while another layer was open.
    pub(super) waiting: VecDeque<Layer>,
    pub(super) notice: Option<Notice>,
    pub(super) typed: Vec<Typed>,
    pub(super) typed_so_far: usize,
    /// Whether the texts of earlier runs on this change have arrived.
    pub(super) has_recovered: bool,
    pub(super) undo: Vec<Undo>,
    /// The jobs that have not ended.
    pub(super) jobs: Vec<Job>,
    /// The seconds until the change is looked at again.
    pub(super) rest: u64,
    pub(super) has_started: bool,
    pub(super) is_touched: bool,
    pub(super) effects: Vec<Effect>,
}

/// A row of the list, by its index in the view.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Entry {
    Section(usize),
    Part(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Only {
    All,
    Unread,
    New,
}

pub(super) enum Goal {
    /// The spot, so many rows below the top.
    Stay(Spot, usize),
    Line(Spot),
    Remark(Anchor),
    Match(Way),
}

pub(super) struct Notice {
    pub text: String,
    pub is_error: bool,
}

pub(super) enum Undo {
    Job(Box<Job>),
    Typed(Typed),
}

/// The places on the screen.
pub(super) struct Areas {
    pub bar: Rect,
    pub list: Option<Rect>,
    /// All between the bar and the foot.
    pub middle: Rect,
    pub heading: Rect,
    pub body: Rect,
    pub foot: Rect,
}

impl Reader {
    pub(super) fn empty(setup: Setup, loaded: Loaded, size: (u16, u16)) -> Self {
        Self {
            look: setup.look(),
            only: if setup.request.new { Only::New } else { Only::All },
            setup,
            size,
            loaded,
            context: None,
            anchored: Vec::new(),
            commits: Vec::new(),
            step: None,
            open: 0,
            sheet: None,
            ready: HashMap::new(),
            asked: Vec::new(),
            goal: None,
            held: VecDeque::new(),
            place: None,
            exception: None,
            list: Vec::new(),
            filter: String::new(),
            search: None,
            shows_matches: false,
            wants_list: None,
            wants_sides: None,
            layer: None,
            waiting: VecDeque::new(),
            notice: None,
            typed: Vec::new(),
            typed_so_far: 0,
            has_recovered: false,
            undo: Vec::new(),
            jobs: Vec::new(),
            rest: 0,
            has_started: false,
            is_touched: false,
            effects: Vec::new(),
        }
    }

    /// The review that is open.
    pub fn reviewed(&self) -> &Reviewed {
        &self.loaded.reviewed
    }

    /// The review of the whole change, even while one commit is open.
    pub fn whole(&self) -> &Reviewed {
        self.step.as_ref().map_or(self.reviewed(), |(_, whole)| whole)
    }

    pub(super) fn part(&self) -> Option<&PartView> {
        self.loaded.view.parts.get(self.open)
    }

    pub(super) fn key(&self) -> Option<RowsKey> {
        Some(RowsKey { review: self.reviewed().id.clone(), part: self.part()?.id.clone(), look: self.look.clone() })
    }

    /// Whether the open part's rows are on their way.
    pub fn is_loading(&self) -> bool {
        self.key().is_some_and(|key| self.sheet.as_ref().is_none_or(|sheet| sheet.key != key))
    }

    /// The indexes of the parts that the filters let through, in reading order.
    pub(super) fn listed(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        self.list.iter().filter_map(|entry| if let Entry::Part(index) = entry { Some(*index) } else { None })
    }

    pub(super) fn remarks(&self) -> Remarks<'_> {
        // A thread's lines count in the head, and so not in one commit.
        let conversation =
            self.context.as_ref().filter(|_| self.step.is_none()).and_then(|read| read.conversation.as_ref());
        Remarks {
            findings: &self.reviewed().review.findings,
            threads: conversation.map(|conversation| &conversation.threads[..]).unwrap_or_default(),
            comments: self.loaded.pending().map(|pending| &pending.comments[..]).unwrap_or_default(),
        }
    }

    pub(super) fn painter(&self) -> Option<Painter<'_>> {
        Some(Painter { reader: self, sheet: self.sheet.as_ref()?, width: usize::from(self.pane().1) })
    }

    /// Where the diff starts, and its width.
    fn pane(&self) -> (u16, u16) {
        let width = self.size.0;
        let has_list = self.wants_list.unwrap_or(width >= WITH_LIST && self.loaded.view.parts.len() > 1);
        let list = if has_list { (width / 7 * 2).clamp(30, 46).min(width / 2) } else { 0 };
        (list, width - list)
    }

    pub(super) fn is_split(&self, sheet: &Sheet) -> bool {
        self.wants_sides.unwrap_or(self.pane().1 >= WITH_SIDES) && sheet.has_two_sides
    }

    pub(super) fn notice_rows(&self) -> Vec<Runs> {
        let Some(Notice { text, is_error }) = &self.notice else { return Vec::new() };
        let style = if *is_error { GRAVE } else { PLAIN };
        let mut rows =
            text::wrap(&[text::run(style, text.replace('\n', " "))], usize::from(self.size.0.saturating_sub(2)));
        rows.truncate(NOTICE_ROWS);
        rows
    }

    pub(super) fn areas(&self) -> Areas {
        let ((width, height), (left, pane)) = (self.size, self.pane());
        let foot = (self.notice_rows().len() as u16).max(1).min(height.saturating_sub(1));
        let middle = Rect::new(0, height.min(1), width, height.saturating_sub(1 + foot));
        // Its last row is a rule.
        let heading =
            (paint::heading(self, usize::from(pane.saturating_sub(2))).len() as u16 + 1).min(middle.height / 2);
        Areas {
            bar: Rect::new(0, 0, width, height.min(1)),
            list: (left > 0).then_some(Rect { width: left, ..middle }),
            middle,
            heading: Rect::new(left, middle.y, pane, heading),
            body: Rect::new(left, middle.y + heading, pane, middle.height - heading),
            foot: Rect::new(0, middle.bottom(), width, foot),
        }
    }

    /// The first entry of the list that is in sight. The open part stays near the middle.
    pub(super) fn list_top(&self, height: u16) -> usize {
        let at = self.list.iter().position(|entry| *entry == Entry::Part(self.open)).unwrap_or(0);
        at.saturating_sub(usize::from(height / 2)).min(self.list.len().saturating_sub(usize::from(height)))
    }

    /// The rows of the box in which a comment is written.
    pub(super) fn compose_height(&self, body: Rect) -> u16 {
        let Some(Layer::Compose(compose)) = &self.layer else { return 0 };
        let room = usize::from(body.width.saturating_sub(12)).max(1);
        let rows: usize = compose.area.lines().iter().map(|line| line.len() / room + 1).sum();
        (rows.clamp(3, 12) as u16 + 2).min(body.height.saturating_sub(1))
    }
}

impl Setup {
    pub(super) fn look(&self) -> Look {
        Look { context: self.context, extent: Extent::Near, all: self.all, unfold: Vec::new() }
    }
}
