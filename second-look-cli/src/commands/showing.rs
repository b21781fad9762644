//! Prints a review, with the lines and the context that its format needs.

use std::cell::{Cell, OnceCell};

use second_look_engine::{Anchored, CommentAction, CommentRequest, ContextRequest, Control, Engine, ExcerptsRequest};
use second_look_engine::{Result, Reviewed, UsesRequest, View, ViewOptions, Which};

use crate::arguments::{Format, Output};
use crate::render::{self, Report, Theme};
use crate::terminal::Terminal;

/// A fresh or a saved review, to print.
pub struct Showing<'a> {
    pub reviewed: &'a Reviewed,
    /// The ids of the only parts to show, if some were named.
    pub parts: &'a [String],
    /// Why a saved review is out of date.
    pub stale: Option<&'a str>,
    /// The jobs whose logs were asked for.
    pub logs: &'a [String],
    /// The plain review, if that is printed already with its context, so that only what is new follows.
    pub shown: Option<&'a Reviewed>,
    /// Whether passes are about to run. Then the diff waits, no pager holds the screen, and nothing is called not checked.
    pub awaits_passes: bool,
    /// Whether those passes can give the parts other numbers.
    pub is_renumbered: bool,
}

impl<'a> Showing<'a> {
    pub fn of(reviewed: &'a Reviewed) -> Self {
        Self { reviewed, parts: &[], stale: None, logs: &[], shown: None, awaits_passes: false, is_renumbered: false }
    }
}

pub fn print(showing: &Showing<'_>, output: &Output, engine: &Engine, terminal: &Terminal<'_>) -> Result<()> {
    let Showing { reviewed, parts, stale, logs, shown, awaits_passes, is_renumbered } = *showing;
    let is_asked = output.diff || output.reveal || output.context_lines.is_some();
    let (diff, is_human) = (is_asked && !awaits_passes || !parts.is_empty(), output.format == Format::Human);
    let is_paged = is_human && (diff || output.all) && !output.no_pager && !awaits_passes;
    let theme = terminal.page_for_code(is_paged && diff).theme();
    let mut options = ViewOptions::default();
    (options.parts, options.new, options.reveal) = (parts.to_vec(), output.new, output.reveal);
    // SARIF lists every finding anyway, and its notes stay short.
    options.all = output.all && output.format != Format::Sarif;
    options.rows = diff && matches!(output.format, Format::Human | Format::Markdown);
    options.syntax = is_human && theme != Theme::None;
    options.context = output.context_lines.unwrap_or(options.context);
    let mut view = terminal.with_progress(|control| engine.view_of(reviewed, &options, control))?;
    let lines = |control: &Control| {
        // A program gets the lines of marked parts too.
        let in_full = view.parts.iter().filter(|part| !(part.is_summed_up && part.is_confirmed)).map(|part| &part.id);
        let request = ExcerptsRequest::new(&reviewed.id, in_full).context(options.context);
        engine.excerpts(&request.reveal(output.reveal), control)
    };
    let excerpts = (diff && output.format == Format::Json).then(|| terminal.with_progress(lines)).transpose()?;
    let read = OnceCell::new();
    let context = || {
        let request = ContextRequest::new(&reviewed.id);
        let read = read.get_or_init(|| {
            let read = terminal.with_notes(|control| engine.pull_request_context(&request, control));
            // A saved review whose lines are gone is not open, and has said so.
            if let (Err(error), None) = (&read, stale) {
                terminal.note(&error.message);
            }
            read.ok().flatten()
        });
        read.as_ref()
    };
    let list = CommentRequest::new(Which::Open(reviewed.id.clone()), CommentAction::List);
    let has_pending = diff && is_human && reviewed.memory.pending > 0;
    let pending = has_pending.then(|| engine.comment(&list, &Control::new()).ok()).flatten();
    let of_part = |part| engine.uses(&UsesRequest::new(&reviewed.id, part), &Control::new()).unwrap_or_default();
    let uses: Vec<_> = parts.iter().filter(|_| is_human).flat_map(of_part).collect();
    // The rows wait for the threads that stand under them.
    let is_diff_later = is_human && diff && parts.is_empty();
    let later_view = Cell::new(is_diff_later.then(|| std::mem::replace(&mut view, View::of(reviewed, &options))));
    let report_of = |view, context| {
        let mut report = Report::of(reviewed, view, options.clone());
        (report.excerpts, report.context) = (excerpts.as_deref(), context);
        report.comments = pending.as_ref().map(|pending| &pending.comments[..]).unwrap_or_default();
        (report.stale, report.shown, report.is_renumbered, report.uses) = (stale, shown, is_renumbered, &uses);
        (report.awaits_passes, report.awaits_diff) = (awaits_passes, is_diff_later);
        report
    };
    let report = report_of(view, (output.format == Format::Json || !parts.is_empty()).then(context).flatten());
    let (page, way) = (|| terminal.page().themed(theme), terminal.way_to(reviewed.root.as_deref()));
    let text = match output.format {
        Format::Human => render::human(&report, page(), &way),
        Format::Json => render::json(&report)?,
        Format::Markdown => render::markdown(&report),
        Format::Sarif => render::sarif(&report)?,
    };
    reviewed.memory.problems.iter().map(String::as_str).chain(stale).for_each(|problem| terminal.note(problem));
    // The parts are printed before this waits for GitHub.
    let later = || {
        let outline = || shown.is_none().then(context).flatten().map(|context| render::context(&report, context, logs));
        let around = match output.format {
            Format::Human => outline().map(|outline| outline.human(page())),
            Format::Markdown => outline().map(|outline| outline.markdown()),
            Format::Json | Format::Sarif => None,
        };
        let diff = later_view.take().map(|view| {
            let mut report = report_of(view, context());
            let anchored = Anchored::all(&reviewed.review, report.remarks().threads, pending.as_ref());
            Anchored::place(&anchored, &mut report.view.parts);
            render::diff(&report, page(), &way)
        });
        around.into_iter().chain(diff).filter(|text| !text.is_empty()).map(|text| format!("\n{text}")).collect()
    };
    terminal.print_then(text.as_bytes(), &later, is_paged)
}
