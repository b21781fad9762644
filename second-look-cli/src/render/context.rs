//! What surrounds a pull request: its issues, CI, pipeline report and threads.

use std::collections::HashMap;

use anstyle::Style;
use second_look_engine::words::squeezed;
use second_look_engine::{AnnotationLevel, Check, CheckState, Ci, Freshness, IssueLink, LinkedIssues, NotRead};
use second_look_engine::{ClaimSource, PullRequestContext, Side, Thread};

use super::outline::{Entry, Outline};
use super::page::style::{ADDED, FAINT, GRAVE, PLACE, PLAIN, STRONG, WARNING};
use super::report::Report;
use super::words::{self, count, number};

const ANNOTATIONS: usize = 5;
const LOG_LINES: usize = 12;
const THREADS: usize = 20;
const COMMENTS: usize = 3;
const DEEPEST: usize = 5;

const RAN_ON: &str = "ran on the merge commit, where lines may differ";

struct Writer<'a> {
    report: &'a Report<'a>,
    /// Each part's list number, by its id.
    numbers: HashMap<&'a str, usize>,
    outline: Outline,
}

/// `logs` names the jobs whose logs were asked for, which are never folded.
pub fn context<'a>(report: &'a Report<'a>, context: &PullRequestContext, logs: &[String]) -> Outline {
    let numbered = report.review.parts.iter().filter(|_| report.lists_parts());
    let numbers = numbered.map(|part| part.id.as_str()).zip(1..).collect();
    let mut writer = Writer { report, numbers, outline: Outline::default() };
    if report.is_narrowed() {
        writer.of_parts(context);
        return writer.outline;
    }
    context.linked_issues.iter().for_each(|issues| writer.issues(issues));
    context.ci.iter().for_each(|ci| writer.ci(ci, logs));
    writer.pipeline_report(context);
    context.conversation.iter().for_each(|conversation| writer.threads(&conversation.threads));
    not_read(&mut writer.outline, &context.not_read);
    writer.outline
}

pub(super) fn not_read(outline: &mut Outline, not_read: &[NotRead]) {
    if !not_read.is_empty() {
        outline.heading("Not read", "");
    }
    for each in not_read {
        outline.entry(0, Entry::new(STRONG, format!("{}:", each.what)).and(PLAIN, &each.why));
    }
}

pub(super) fn check_state(state: CheckState) -> (Style, &'static str) {
    match state {
        CheckState::Failed => (GRAVE, "failed"),
        CheckState::Pending => (WARNING, "pending"),
        CheckState::Cancelled => (WARNING, "cancelled"),
        CheckState::Passed => (ADDED, "passed"),
        _ => (FAINT, "skipped"),
    }
}

fn level(level: AnnotationLevel) -> Entry {
    match level {
        AnnotationLevel::Error => Entry::new(GRAVE, "error"),
        AnnotationLevel::Warning => Entry::new(WARNING, "warning"),
        _ => Entry::new(PLAIN, "info"),
    }
}

pub(super) fn place(path: &str, line: Option<u32>) -> String {
    line.filter(|&line| line > 0).map_or(path.to_owned(), |line| format!("{path}:{line}"))
}

impl Writer<'_> {
    /// Only the annotations, claims and threads that are on the named parts.
    fn of_parts(&mut self, context: &PullRequestContext) {
        let report = self.report;
        let is_on = |on: &Option<String>| report.is_about(on);
        let checks = context.ci.iter().flat_map(|ci| &ci.checks);
        let annotations = checks.flat_map(|check| check.annotations.iter().map(move |each| (check, each)));
        for (index, (check, each)) in annotations.filter(|(_, each)| is_on(&each.part)).enumerate() {
            if index == 0 {
                self.outline.heading("CI", RAN_ON);
            }
            let entry = level(each.level).and(PLACE, place(&each.path, Some(each.start_line)));
            self.outline
                .entry(0, entry.and(STRONG, format!("{}:", check.name)).and(PLAIN, self.report.brief(&each.message)));
        }
        let unlisted = if self.lists_claims() { &[][..] } else { &context.claims };
        for (index, claim) in unlisted.iter().filter(|claim| is_on(&claim.part)).enumerate() {
            if index == 0 {
                self.outline.heading("Claims of the pipeline report", "not checked");
            }
            let at = place(claim.path.as_deref().unwrap_or_default(), claim.line);
            self.outline.entry(0, Entry::new(PLACE, at).and(PLAIN, self.report.brief(&claim.quote)));
        }
        let threads = context.conversation.iter().flat_map(|conversation| &conversation.threads);
        self.threads(&threads.filter(|thread| is_on(&thread.part)).cloned().collect::<Vec<_>>());
    }

    /// Whether the review's own list of claims says, or is about to, how the pipeline report's stand.
    fn lists_claims(&self) -> bool {
        self.report.awaits_passes || self.report.review.claims.iter().any(|claim| claim.source == ClaimSource::Pipeline)
    }

    fn issues(&mut self, linked: &LinkedIssues) {
        if linked.issues.is_empty() && linked.note.is_none() {
            return;
        }
        let total = if linked.issues.is_empty() { "none".to_owned() } else { number(linked.issues.len()) };
        self.outline.heading("Linked issues", &total);
        if let Some(note) = &linked.note {
            self.outline.entry(0, Entry::new(PLAIN, note));
        }
        for issue in &linked.issues {
            let link = if issue.link == IssueLink::Closes { "closes" } else { "referred to by" };
            let mut remarks = vec![match issue.criteria.len() {
                0 => format!("no list under \"{}\"", linked.criteria_heading),
                _ if self.report.awaits_passes => "with criteria".to_owned(),
                _ if self.report.review.criteria.iter().any(|each| each.issue == issue.name) => {
                    "see Criteria above".to_owned()
                }
                _ => "criteria not checked".to_owned(),
            }];
            remarks.extend(issue.closed.then(|| "closed".to_owned()));
            remarks.extend(issue.has_hidden_text.then(|| "has hidden text".to_owned()));
            let entry = Entry::new(PLAIN, link).and(PLACE, &issue.name).and(STRONG, self.report.brief(&issue.title));
            self.outline.entry(0, entry.and(FAINT, format!("({})", remarks.join("; "))));
            let mut deepest = 0;
            for criterion in &issue.criteria {
                deepest = (criterion.depth as usize).min(deepest).min(DEEPEST) + 1;
                let quote = squeezed(&criterion.quote);
                let entry = Entry::new(FAINT, format!("line {}:", criterion.line)).and(PLAIN, quote);
                let hidden = if criterion.has_hidden_text { "(GitHub hides some of this text)" } else { "" };
                self.outline.entry(deepest, entry.and(WARNING, hidden));
            }
        }
    }

    fn ci(&mut self, ci: &Ci, logs: &[String]) {
        let states = ci.checks.chunk_by(|a, b| a.state == b.state);
        let mut states: Vec<_> =
            states.map(|all| format!("{} {}", number(all.len()), check_state(all[0].state).1)).collect();
        states.extend((!ci.complete).then(|| "some not read".to_owned()));
        if states.is_empty() {
            return;
        }
        self.outline.heading("CI", &format!("{}; {RAN_ON}", states.join(", ")));
        for check in &ci.checks {
            let is_quiet = check.state >= CheckState::Passed && check.annotation_count == 0 && check.log.is_none();
            if self.report.options.all || !is_quiet {
                self.check(check, logs.iter().any(|name| name.trim().eq_ignore_ascii_case(&check.name)));
            }
        }
    }

    fn check(&mut self, check: &Check, is_asked: bool) {
        let (style, word) = check_state(check.state);
        let entry = Entry::new(style, format!("{word}:")).and(STRONG, &check.name);
        let entry = entry.and(PLAIN, self.report.brief(check.summary.as_deref().unwrap_or_default()));
        self.outline.entry(0, entry.and(PLACE, check.url.clone().unwrap_or_default()));
        let mut annotations: Vec<_> = check.annotations.iter().collect();
        annotations.sort_by_key(|annotation| (annotation.part.is_none(), annotation.level));
        let (shown, rest) = words::split(&annotations, self.report.limit(ANNOTATIONS));
        for each in shown {
            let entry = level(each.level).and(PLACE, place(&each.path, Some(each.start_line)));
            self.outline.entry(1, entry.and(FAINT, self.on(&each.part)).and(PLAIN, self.report.brief(&each.message)));
        }
        self.more(1, rest.len(), "more annotation");
        let unread = (check.annotation_count as usize).saturating_sub(check.annotations.len());
        if unread > 0 {
            self.outline.entry(1, Entry::new(FAINT, format!("and {} on GitHub", count(unread, "more annotation"))));
        }
        let Some(log) = &check.log else { return };
        let most = if is_asked { usize::MAX } else { self.report.limit(LOG_LINES) };
        let (folded, shown) = log.lines.split_at(log.lines.len().saturating_sub(most));
        let step = log.step.as_ref().map_or("the job".to_owned(), |step| format!("the step \"{step}\""));
        let more = if folded.is_empty() { String::new() } else { format!("; --all shows {}", log.lines.len()) };
        self.outline.entry(1, Entry::new(FAINT, format!("log of {step}: {}{more}", count(shown.len(), "line"))));
        self.outline.code(shown);
    }

    fn pipeline_report(&mut self, context: &PullRequestContext) {
        let report = &context.pipeline_report;
        let commit = report.commit.as_deref().unwrap_or_default();
        let detail = match report.state {
            Freshness::Fresh if self.lists_claims() => "fresh; its open findings are claims".to_owned(),
            Freshness::Fresh => "fresh; its open findings are claims, not checked".to_owned(),
            Freshness::Stale => format!("stale, so not trusted: it is of {commit:.7}, not the head"),
            Freshness::Missing if report.steps.is_empty() => return,
            Freshness::Missing => "missing its attestation, so not trusted".to_owned(),
            _ => "malformed, so not trusted".to_owned(),
        };
        self.outline.heading("Pipeline report", &detail);
        // The claims are the open findings, in the same order.
        let mut claims = context.claims.iter();
        for step in &report.steps {
            let said: Vec<_> = step.status.iter().chain(&step.summary).map(|text| self.report.brief(text)).collect();
            self.outline.entry(0, Entry::new(STRONG, format!("{}:", step.name)).and(PLAIN, said.join(", ")));
            for finding in &step.open {
                let at = finding.path.as_ref().map(|path| place(path, finding.line)).unwrap_or_default();
                let part = claims.next().map(|claim| self.on(&claim.part)).unwrap_or_default();
                let entry = level(finding.level).and(PLACE, at).and(FAINT, part);
                self.outline.entry(1, entry.and(PLAIN, self.report.brief(&finding.text)));
            }
        }
    }

    fn threads(&mut self, threads: &[Thread]) {
        if threads.is_empty() {
            return;
        }
        let open = threads.iter().filter(|thread| !thread.resolved).count();
        let detail = format!("{} open, {} resolved", number(open), number(threads.len() - open));
        self.outline.heading("Threads", &detail);
        let mut sorted: Vec<_> = threads.iter().collect();
        sorted.sort_by_key(|thread| (thread.resolved, self.number(&thread.part).unwrap_or(usize::MAX), thread.line));
        let (shown, rest) = words::split(&sorted, self.report.limit(THREADS));
        for thread in shown {
            let state = if thread.resolved { Entry::new(FAINT, "resolved") } else { Entry::new(WARNING, "open") };
            let entry = state.and(FAINT, if thread.outdated { "and outdated" } else { "" });
            let entry = entry.and(PLACE, place(&thread.path, thread.line));
            let entry = entry.and(FAINT, if thread.side == Side::Base { "of the base" } else { "" });
            self.outline.entry(0, entry.and(FAINT, self.on(&thread.part)).and(FAINT, format!("id {}", thread.id)));
            let most = self.report.limit(if thread.resolved { 1 } else { COMMENTS });
            let (comments, rest) = words::split(&thread.comments, most);
            for comment in comments {
                let by = format!("{}{}:", comment.author, if comment.pending { " (pending)" } else { "" });
                self.outline.entry(1, Entry::new(STRONG, by).and(PLAIN, self.report.brief(&comment.body)));
            }
            self.more(1, rest.len(), "more comment");
            if let Some(since) = &thread.since {
                self.outline.entry(1, Entry::new(WARNING, format!("since you wrote, {}", since.state)));
                since.diff.first().into_iter().for_each(|_| self.outline.code(&since.diff));
            }
            let unread = (thread.comment_count as usize).saturating_sub(thread.comments.len());
            if unread > 0 {
                self.outline.entry(1, Entry::new(FAINT, format!("and {} on GitHub", count(unread, "more comment"))));
            }
        }
        self.more(0, rest.len(), "more thread");
    }

    fn more(&mut self, depth: usize, folded: usize, noun: &str) {
        if folded > 0 {
            self.outline.entry(depth, Entry::new(FAINT, format!("and {}; --all shows them", count(folded, noun))));
        }
    }

    fn number(&self, part: &Option<String>) -> Option<usize> {
        self.numbers.get(part.as_deref()?).copied()
    }

    fn on(&self, part: &Option<String>) -> String {
        self.number(part).map(|number| format!("(part {number})")).unwrap_or_default()
    }
}
