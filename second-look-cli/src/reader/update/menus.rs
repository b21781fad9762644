//! The menus, and the keys that reach the agent, GitHub or the working tree.

use second_look_engine::{Anchor, AskRequest, Evidence, FetchRequest, FixRequest, ListGroup, Place, PullRequestList};
use second_look_engine::{Selection, SendRequest, Side, SubmitAs, Target, Which};

use crate::reader::keys::Action;
use crate::reader::layers::{Choice, Content, Layer, Menu, Sheaf};
use crate::reader::message::{Effect, Job, Why};
use crate::reader::state::{Goal, Reader};
use crate::reader::text::{Runs, run};
use crate::reader::typed::{Purpose, text_of};
use crate::render::style::{FAINT, PLACE, PLAIN, WARNING};
use crate::render::words::{count, shortened};
use crate::render::{self, Outline};

const NO_AGENT: &str = "That needs an agent. Start with --agent, or set `agent` in config.toml.";

fn plain(text: impl Into<String>) -> Runs {
    vec![run(PLAIN, text)]
}

fn gist(text: &str) -> String {
    shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), 120)
}

impl Reader {
    fn menu(&mut self, title: impl Into<String>, entries: Vec<(Runs, Choice)>) {
        self.show(Layer::Menu(Menu { title: title.into(), entries, at: 0 }));
    }

    fn which(&self) -> Which {
        Which::Open(self.reviewed().id.clone())
    }

    pub(super) fn choose(&mut self, choice: Choice) {
        match choice {
            Choice::Do(job) => self.start(*job),
            Choice::Act(action) => self.act(action),
            Choice::Write(place) => self.write(place, Purpose::New, String::new()),
            Choice::Visit(place) => self.visit_place(place),
            Choice::Resume(typed) => self.resume(typed),
            Choice::Show(page) => self.show(Layer::Page(page)),
            Choice::StopAgent => self.effects.push(Effect::StopAgent),
            Choice::Go(each) => match (each.part, each.anchor) {
                (Some(index), anchor) => self.open_part(index, Some(Goal::Remark(anchor))),
                (None, Anchor::Comment { number }) => {
                    let comment = self.remarks().comments.iter().find(|comment| comment.number == number).cloned();
                    comment.into_iter().for_each(|comment| {
                        self.write(comment.place.clone(), Purpose::Edit(number), text_of(&comment))
                    });
                }
                (None, _) => self.act(Action::Overview),
            },
        }
    }

    pub(super) fn wide_comment_menu(&mut self) {
        let path = self.sheet.as_ref().and_then(|sheet| sheet.path()).cloned();
        let file = path.map(|path| (vec![run(PLACE, path.to_string())], Choice::Write(Place::File { path })));
        self.menu(
            "Comment on",
            [(plain("The whole review"), Choice::Write(Place::Review))].into_iter().chain(file).collect(),
        );
    }

    pub(super) fn remarks_menu(&mut self) {
        let typed = self.typed.iter().filter(|typed| !typed.is_open).map(|typed| {
            (
                vec![
                    run(WARNING, "not saved  "),
                    run(PLACE, typed.title()),
                    run(PLAIN, format!("  {}", gist(&typed.text))),
                ],
                Choice::Resume(typed.clone()),
            )
        });
        let said = self.anchored.iter().filter_map(|each| {
            let remark = self.remarks().get(&each.anchor)?;
            let ((style, label), texts) = (remark.label(), remark.texts());
            let line = each.line.map(|(_, line)| format!(":{line}")).unwrap_or_default();
            let place = each.path.as_ref().map(|path| format!("{}{line}  ", String::from_utf8_lossy(path.name())));
            let text = texts.first().map(|((_, lead), text)| format!("{lead}{}", gist(text))).unwrap_or_default();
            Some((
                vec![run(style, label + "  "), run(PLACE, place.unwrap_or_default()), run(PLAIN, text)],
                Choice::Go(each.clone()),
            ))
        });
        match typed.chain(said).collect::<Vec<_>>() {
            entries if entries.is_empty() => self.say("There are no findings, threads or comments."),
            entries => self.menu("Findings, threads and comments", entries),
        }
    }

    pub(super) fn send_menu(&mut self) {
        if self.reviewed().pull_request.is_none() {
            return self.say("Only a pull request has a review to send. P lists those that wait.");
        }
        let entry = |(words, kind): (&str, SubmitAs)| {
            let mut request = SendRequest::new(Which::Open(self.whole().id.clone()), kind);
            request.token.clone_from(&self.setup.request.source.token);
            (plain(words), Choice::job(Job::Preview(request)))
        };
        let kinds = [
            ("As a comment", SubmitAs::Comment),
            ("As an approval", SubmitAs::Approval),
            ("As a request for changes", SubmitAs::RequestForChanges),
        ];
        self.menu("Preview the review", kinds.map(entry).into());
        let unsaved = self.typed.iter().filter(|typed| !typed.is_open).count();
        if unsaved > 0 {
            self.say(format!("Not saved, and so not sent: {}. L lists what you typed.", count(unsaved, "text")));
        }
    }

    pub(super) fn pulls_menu(&mut self, list: PullRequestList, is_offer: bool) {
        let waiting = list.pull_requests.len();
        match list.not_read.first() {
            _ if is_offer && waiting == 0 && !self.reviewed().id.is_empty() => return,
            _ if is_offer && waiting > 0 && self.is_touched => {
                return self.say(format!("P lists {}.", count(waiting, "open pull request")));
            }
            Some(unread) => self.say(format!("Not read: {}: {}", unread.what, unread.why)),
            None if waiting == 0 => self.say("No open pull request waits for you."),
            None => {}
        }
        let entry = |pull: &second_look_engine::ListedPullRequest| {
            let mut request = self.setup.request.clone();
            (request.source.target, request.source.within) = (Target::named(&pull.url), Vec::new());
            let whose = match pull.group {
                ListGroup::Requested => run(WARNING, format!("  {} asks for your review", pull.author)),
                ListGroup::Own => run(FAINT, "  yours"),
                _ => run(FAINT, format!("  by {}", pull.author)),
            };
            let words = vec![run(PLACE, &pull.name), run(PLAIN, format!("  {}", shortened(&pull.title, 60))), whose];
            (words, Choice::job(Job::Open { request, known: None, why: Why::Other }))
        };
        if waiting > 0 {
            self.menu("Pull requests that wait", list.pull_requests.iter().map(entry).collect());
        }
    }

    pub(super) fn agent_menu(&mut self) {
        let (Some(asks), Some(part)) = (&self.setup.asks, self.part()) else { return self.say(NO_AGENT) };
        let review = &self.reviewed().review;
        let claims = || (1..).zip(&review.claims).filter(|(_, claim)| claim.part.as_ref() == Some(&part.id));
        let mut entries = Vec::new();
        for ask in asks {
            let mut add = |words: String, about: &dyn Fn(&mut AskRequest)| {
                let mut request = AskRequest::new(self.which(), &ask.name);
                about(&mut request);
                entries.push((plain(words), Choice::job(Job::Ask(request))));
            };
            if !ask.takes_claim {
                add(ask.title.clone(), &|request| request.part = Some(part.id.clone()));
                continue;
            }
            if let Some((Place::Lines { path, side: Side::Head, from, to }, _)) =
                self.sheet.as_ref().and_then(|sheet| sheet.chosen())
            {
                let lines = if from == to { format!("line {from}") } else { format!("lines {from}-{to}") };
                add(format!("{}: {lines}", ask.title), &|request| {
                    request.selection = Some(Selection::new(path.clone(), from, to))
                });
            }
            for (number, claim) in claims() {
                add(format!("{}: C{number}, {}", ask.title, gist(&claim.quote)), &|request| {
                    request.claim = Some(claim.id.clone())
                });
            }
        }
        for (number, claim) in claims() {
            let Some(offer) = claim.verdict.offer.as_ref().filter(|offer| offer.evidence.is_some()) else { continue };
            let (mut outline, mut request) = (Outline::default(), FetchRequest::claim(self.which(), &claim.id));
            request.decompile = offer.evidence == Some(Evidence::Decompiled);
            render::library::offer(&mut outline, 0, offer, &format!("C{number}"));
            let page = Sheaf::of(Content::Outline(outline)).offering("fetches it", Job::Fetch(request));
            entries.push((plain(format!("Fetch {} to judge C{number}", offer.library)), Choice::Show(page)));
        }
        if self.finding_here().is_some() {
            entries.push((plain("Draft a comment from this finding"), Choice::Act(Action::Draft)));
        }
        if self.jobs.iter().any(Job::uses_agent) {
            entries.push((plain("Stop the agent"), Choice::StopAgent));
        } else if review.passes.is_empty() || review.passes.iter().any(|pass| !pass.outcome.is_complete()) {
            entries.push((plain("Run the passes"), Choice::job(Job::Passes)));
        }
        self.menu("Ask the agent", entries);
    }

    pub(super) fn draft(&mut self) {
        match (self.finding_here(), self.loaded.comments.clone()) {
            _ if self.setup.asks.is_none() => self.say(NO_AGENT),
            (None, _) => self.say("There is no finding here. t goes to the next one."),
            // That is better heard before a model is paid.
            (_, Err(error)) => self.fail(&error),
            (Some(finding), _) => self.start(Job::Draft(finding.id)),
        }
    }

    pub(super) fn fix(&mut self) {
        match self.finding_here() {
            Some(finding) if finding.fix.is_some() => self.start(Job::Fix(FixRequest::new(self.which(), [finding.id]))),
            Some(_) => self.say("This finding has no fix."),
            None => self.say("There is no finding here. t goes to the next one."),
        }
    }

    pub(super) fn open_editor(&mut self) {
        let Some((sheet, path)) = self.sheet.as_ref().and_then(|sheet| Some((sheet, sheet.path()?))) else { return };
        let Some(root) = &self.reviewed().root else {
            return self.say("This change is in no working tree here, so there is no file to open.");
        };
        // A removed line stands where it was taken from.
        let row = sheet.row().unwrap_or(0);
        let head = |row: usize| sheet.line(row).filter(|_| sheet.path_of(row) == Some(path))?.head;
        let line = (row..sheet.rows().len()).chain((0..row).rev()).find_map(head).unwrap_or(1);
        self.effects.push(Effect::EditFile(root.join(path.to_string()), line));
    }
}
