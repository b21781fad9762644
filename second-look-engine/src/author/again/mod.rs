//! Looks at a change several times with fresh eyes, and fixes it in between.

mod fixing;
mod folder;
mod markdown;
mod messages;
mod tidy;

use std::collections::HashSet;
use std::sync::{Arc, mpsc};

use second_look_core::fix::Merger;
use second_look_core::{Agent, Background, Budget, Change, Passes, Session, SessionOptions};

use self::fixing::Fixing;
use self::folder::Folder;
pub use self::messages::{Again, AgainRequest};
pub use self::tidy::{Tidied, TidyRequest};
use crate::reviews::open::Open;
use crate::store::Saved;
use crate::{AgainFix, AgainPass, AgainRun, Ended, Reviewed, Severity, Target};
use crate::{
    Control, Engine, ErrorKind, Finding, MergedState, PassOutcome, RefusalKind, Result, Review, ReviewRequest,
};

/// A run while it goes on.
struct Running<'a> {
    engine: &'a Engine,
    control: &'a Control,
    open: &'a Open,
    agent: Arc<dyn Agent>,
    /// They name no cache, so no pass is answered from one.
    options: SessionOptions,
    budget: Budget,
    folder: Folder,
    merger: Merger,
    run: AgainRun,
}

impl Engine {
    /// Runs the passes, saves each as it ends, and reports it as an [`Event::Again`](crate::Event::Again).
    ///
    /// Once a run has started it may have edited files, so cancelling is no error: it ends as [`Ended::Interrupted`].
    pub fn again(&self, request: &AgainRequest, control: &Control) -> Result<Again> {
        let (least, most) = request.counts()?;
        let mut options = self.agent_options(&request.agent)?;
        if request.agent.model.is_none() {
            options.model = options.model_of(request.tier.unwrap_or_default())?;
        }
        let agent = self.agent_for(&options, control)?;
        let reviewed = self.plain_review(request, control)?;
        let open = self.open.get(&reviewed.id)?;
        let plain = open.held.latest().review.clone();
        let mut run = AgainRun {
            version: messages::VERSION,
            id: folder::new_id(),
            folder: None,
            compared: plain.compared.clone(),
            ended: Ended::Done,
            only_reviewed: None,
            passes: Vec::new(),
            findings: Vec::new(),
            fixes: Vec::new(),
            undo: None,
            usage: open.held.downloads.used(),
        };
        if plain.files.is_empty() {
            return Ok(Again { run, reviewed });
        }

        let (context, budget) = (self.context(control), options.budget(run.usage));
        let options = self.gate_options(&open, &options, control).budget(budget.clone());
        let session = Session::new(&open.change, &plain, agent.clone(), options.clone())?;
        session.agent().map_err(Clone::clone)?.warnings.iter().for_each(|warning| control.note(warning));
        let mut fixing =
            if request.no_fix { Err("no fixes were asked for") } else { Fixing::start(&open, &run.id, &context) };
        let folder = Folder::create(open.held.root.as_deref().unwrap_or(context.environment.current_dir()), &run.id)?;
        run.folder = Some(folder.path.to_string_lossy().into_owned().into());
        (run.ended, run.only_reviewed) = (Ended::Running, fixing.as_ref().err().map(|&why| why.to_owned()));

        let mut running =
            Running { engine: self, control, open: &open, agent, options, budget, folder, merger: Merger::new(), run };
        running.publish()?;
        let ended = match &mut fixing {
            Ok(fixing) => running.in_turn(session, plain.clone(), fixing, (least, most)),
            Err(_) => running.side_by_side(&session, &plain, least),
        };
        running.run.ended = ended.unwrap_or_else(|error| {
            if error.kind != ErrorKind::Cancelled {
                control.note(error.message);
            }
            Ended::Interrupted
        });
        let reviewed = running.keep_open_findings(&plain, fixing.as_ref().ok(), request.keep_fixed);
        running.save().unwrap_or_else(|error| control.note(error.message));
        Ok(Again { run: running.run, reviewed })
    }

    fn plain_review(&self, request: &AgainRequest, control: &Control) -> Result<Reviewed> {
        let review = |target: Target| {
            let mut source = request.source.clone();
            source.target = target;
            self.review(
                &ReviewRequest {
                    exclude: request.exclude.clone(),
                    no_save: request.no_save,
                    is_plain: true,
                    ..ReviewRequest::new(source)
                },
                control,
            )
        };
        match &request.source.target {
            Target::Auto => review(Target::Staged),
            named @ Target::Named { name } => review(named.clone()).or_else(|error| {
                let start = self.context(control).environment.resolve(request.source.repo.clone().unwrap_or_default());
                let is_path =
                    matches!(error.kind, ErrorKind::NotFound | ErrorKind::Invalid) && start.join(name).exists();
                if is_path { review(Target::Paths { paths: vec![name.into()] }) } else { Err(error) }
            }),
            target => review(target.clone()),
        }
    }
}

fn look(session: &Session, plain: &Review, specialists: &Passes) -> Result<Review> {
    Ok(session.run(plain, &Background::new(), specialists, |_| {})?)
}

/// A plain finding has no fix, and every pass gives it alike, so it is no reason to go on.
fn must_fix(finding: &Finding) -> bool {
    finding.severity == Severity::MustFix && finding.pass.is_some()
}

impl Running<'_> {
    fn in_turn(
        &mut self,
        mut session: Session,
        mut plain: Review,
        fixing: &mut Fixing,
        (least, most): (u32, u32),
    ) -> Result<Ended> {
        let context = self.engine.context(self.control);
        let mut specialists = Passes::specialists();
        for number in 1..=most {
            let review = self.without_set_aside(&fixing.change, look(&session, &plain, &specialists)?);
            self.merger.add(&review);
            self.finished(number, &review)?;
            if number >= least && !review.findings.iter().any(must_fix) {
                return Ok(Ended::Done);
            }
            // No pass would review a fix that came after the last.
            if number == most {
                break;
            }
            let fixes = fixing.apply(number, &review, &mut self.merger, &context)?;
            let has_edits = fixes.iter().any(AgainFix::stands);
            let undoes = fixes.iter().flat_map(|fix| &fix.refusal).any(|refusal| refusal.kind == RefusalKind::Undoes);
            self.run.fixes.extend(fixes);
            self.run.undo = self.run.fixes.iter().any(|fix| fix.refusal.is_none()).then(|| self.run.id.clone());
            if has_edits {
                self.publish()?;
                let options = self.engine.review_options(&self.open.held.latest().exclude, self.control);
                plain = second_look_core::review(&fixing.change, &options)?;
                session = Session::new(&fixing.change, &plain, self.agent.clone(), self.options.clone())?;
                specialists = Passes::specialists();
            } else if number >= least && undoes {
                return Ok(Ended::Undoing);
            } else if number >= least {
                // This code has had its passes. Only a specialist with a must-fix finding may yet find its fix.
                specialists = Passes::named(review.findings.iter().filter(|it| must_fix(it)).flat_map(|it| &it.pass))?;
            }
        }
        Ok(Ended::MaxPasses)
    }

    /// One session serves them all, so that they share its limit on runs at once.
    fn side_by_side(&mut self, session: &Session, plain: &Review, count: u32) -> Result<Ended> {
        let (sender, ended) = mpsc::channel();
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, count as usize) {
                scope.spawn(move || sender.send(look(session, plain, &Passes::specialists())).is_ok());
            }
            // They are alike, so they are numbered as they end.
            for (review, number) in ended.into_iter().flatten().zip(1..) {
                let review = self.without_set_aside(&self.open.change, review);
                self.merger.add(&review);
                self.finished(number, &review)?;
            }
            Ok(if self.run.passes.len() == count as usize { Ended::Done } else { Ended::Interrupted })
        })
    }

    /// What the author has dismissed is neither reported nor fixed.
    fn without_set_aside(&self, change: &Change, review: Review) -> Review {
        let store = self.engine.context(self.control).store;
        let mut saved = Saved { review, ..self.open.held.latest().clone() };
        saved.keys.renew_findings(change, &saved.review, &store.salt);
        store.adopt_findings(&mut saved, change);
        let mut set_aside = store.set_aside(&saved).unwrap_or_default().into_iter();
        let mut review = saved.review;
        review.findings.retain(|_| set_aside.next().flatten().is_none());
        review
    }

    fn finished(&mut self, number: u32, review: &Review) -> Result<()> {
        let (snapshot, findings, reports) = (review.snapshot.clone(), review.findings.clone(), review.passes.clone());
        let pass = AgainPass { version: messages::VERSION, number, snapshot, findings, reports };
        self.run.passes.push(pass.clone());
        self.folder.put_pass(&pass)?;
        self.publish()
    }

    fn publish(&mut self) -> Result<()> {
        self.run.findings = self.merger.merged();
        self.save()?;
        self.control.again(&self.run);
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.run.usage = self.budget.used();
        self.folder.put_result(&self.run)
    }

    /// Adds the specialists' open findings to the saved review, so that `show`, `fix` and `dismiss` know them.
    fn keep_open_findings(&mut self, plain: &Review, fixing: Option<&Fixing>, keep_fixed: bool) -> Reviewed {
        self.run.findings = self.merger.merged();
        let ways_back = fixing.map(Fixing::ways_back).unwrap_or_default();
        let mut ids = HashSet::new();
        let mut open: Vec<_> = self.run.findings.iter_mut().filter(|each| each.state == MergedState::Open).collect();
        let mut added = Vec::new();
        for each in open.iter_mut().filter(|each| each.finding.pass.is_some()) {
            // Findings of different passes may share an id.
            while !ids.insert(each.finding.id.clone()) {
                each.finding.id = crate::store::digest([&each.finding.id]);
            }
            let mut finding = each.finding.clone();
            finding.path.clone().and_then(|path| ways_back.get(&path)).inspect(|map| map.follow(&mut finding));
            // A fix of lines that an earlier fix wrote cannot be checked against the saved review.
            each.finding.fix.take_if(|_| finding.fix.is_none());
            added.push(finding);
        }
        // Until the first fix, the passes saw the reviewed lines themselves.
        let unfixed = self.run.passes.iter().filter(|pass| keep_fixed && pass.snapshot == self.run.passes[0].snapshot);
        let was_unfixed = |number| unfixed.clone().any(|pass| pass.number == number);
        for fix in self.run.fixes.iter().filter(|fix| keep_fixed && fix.stands()) {
            let mut finding = fix.finding.clone();
            let way_back = finding.path.clone().and_then(|path| ways_back.get(&path));
            way_back.filter(|_| !was_unfixed(fix.after_pass)).inspect(|map| map.follow(&mut finding));
            added.extend(ids.insert(finding.id.clone()).then_some(finding));
        }
        let answers = |pass: &&AgainPass| pass.reports.iter().filter(|it| it.outcome != PassOutcome::FellBack).count();
        let mut review = plain.clone();
        review.findings.extend(added);
        review.passes = self.run.passes.iter().max_by_key(answers).map(|pass| pass.reports.clone()).unwrap_or_default();
        review.usage = self.budget.used();
        let reviewed = self.engine.amend(self.open, self.control, |saved| {
            saved.review.replace_with(&review);
            saved.numbered.clear();
        });
        open.iter_mut().for_each(|each| each.number = reviewed.memory.numbers.get(&each.finding.id).copied());
        reviewed
    }
}
