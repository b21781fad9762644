//! What can stand over the diff, and take the keys.

use ratatui_textarea::TextArea;
use second_look_engine::{Anchored, FileText, Fixes, NamePlace, Place, Preview, Sent, View, ViewOptions};

use super::keys::{self, Action};
use super::message::Job;
use super::state::Reader;
use super::text::{self, Runs, run};
use super::typed::Typed;
use crate::render::style::{FAINT, NOTE, PLACE, PLAIN};
use crate::render::{self, Outline, Page, Report, Way};

/// Prose is no wider than this.
const WIDEST: usize = 110;
/// So many lines are shown of a file that is only looked into.
const NEAR: usize = 200;

pub enum Layer {
    Page(Sheaf),
    Menu(Menu),
    Prompt(Prompt),
    Compose(Box<Compose>),
}

/// A text that fills the screen.
pub struct Sheaf {
    pub content: Content,
    pub lines: Vec<Runs>,
    pub top: usize,
    /// What `y` does, in a word and as a job.
    pub agreed: Option<(&'static str, Box<Job>)>,
}

pub enum Content {
    Keys,
    Overview,
    /// A line of any file, among its neighbours.
    Line(FileText, u32),
    Outline(Outline),
    Preview(Preview),
    Sent(Sent),
    Fixes(Fixes),
}

pub struct Menu {
    pub title: String,
    pub entries: Vec<(Runs, Choice)>,
    pub at: usize,
}

pub enum Choice {
    Do(Box<Job>),
    Act(Action),
    Go(Anchored),
    Visit(NamePlace),
    Write(Place),
    Resume(Typed),
    Show(Sheaf),
    StopAgent,
}

/// One line that is typed at the foot of the screen.
pub struct Prompt {
    pub is_filter: bool,
    pub text: String,
}

pub struct Compose {
    pub typed: Typed,
    pub area: TextArea<'static>,
    /// The text that it opened with, if that is nothing to keep.
    pub given: Option<String>,
}

impl Choice {
    pub fn job(job: Job) -> Self {
        Self::Do(Box::new(job))
    }
}

impl Sheaf {
    pub fn of(content: Content) -> Self {
        Self { content, lines: Vec::new(), top: 0, agreed: None }
    }

    pub fn offering(self, word: &'static str, job: Job) -> Self {
        Self { agreed: Some((word, Box::new(job))), ..self }
    }
}

impl Content {
    /// Its rows, as the commands print them.
    pub fn lines(&self, reader: &Reader, width: usize) -> Vec<Runs> {
        let (page, way) = (|| Page::new(width.min(WIDEST), true), Way::default());
        let written = match self {
            Self::Keys => return keys::help(width),
            Self::Line(file, line) => return around(file, *line, reader, width),
            Self::Overview => overview(reader, page),
            Self::Outline(outline) => outline.human(page()),
            Self::Preview(preview) => render::sending::preview(preview, reader.remarks().threads, page()),
            Self::Sent(sent) => render::sending::sent(sent, page()),
            Self::Fixes(fixes) => render::fixes::preview(fixes, page(), &way),
        };
        text::of_page(&written, width)
    }
}

fn around(file: &FileText, line: u32, reader: &Reader, width: usize) -> Vec<Runs> {
    let why = file.reason.as_deref().unwrap_or("Esc goes back");
    let title = [run(PLACE, format!("{}:{line}", file.path)), run(FAINT, format!("  {why}"))];
    let mut rows = [text::wrap(&title, width), vec![Runs::new()]].concat();
    let above = u32::from(reader.size.1 / 4);
    let near = (1..).zip(file.text.iter().flat_map(|text| text.lines())).skip(line.saturating_sub(above + 1) as usize);
    for (number, code) in near.take(NEAR) {
        for (at, row) in text::wrap(&[run(PLAIN, code)], width.saturating_sub(8).max(2)).into_iter().enumerate() {
            let gutter = run(FAINT, format!("{:>5}  ", if at == 0 { number.to_string() } else { "↳".to_owned() }));
            let row = [vec![run(NOTE, if number == line { "▌" } else { " " }), gutter], row].concat();
            rows.push(if number == line {
                text::on(reader.setup.theme.chosen(), text::padded(row, width, PLAIN))
            } else {
                row
            });
        }
    }
    rows
}

fn overview(reader: &Reader, page: impl Fn() -> Page) -> String {
    let mut reviewed = reader.loaded.reviewed.clone();
    if reader.step.is_none() && reviewed.review.commits != reader.commits && !reader.commits.is_empty() {
        std::sync::Arc::make_mut(&mut reviewed.review).commits.clone_from(&reader.commits);
    }
    let mut options = ViewOptions::default();
    options.all = true;
    // It lists no parts, so the view need not hold them all.
    let mut narrow = options.clone();
    narrow.parts.extend(reader.part().map(|part| part.id.clone()));
    let mut report = Report::of(&reviewed, View::of(&reviewed, &narrow), options);
    report.awaits_passes = reader.jobs.iter().any(|job| matches!(job, Job::Passes));
    let context = reader.context.as_deref().filter(|_| reader.step.is_none());
    let around = context.map(|context| render::context(&report, context, &reader.setup.logs).human(page()));
    format!("{}\n{}", render::overview(&report, page(), &Way::default()), around.unwrap_or_default())
}
