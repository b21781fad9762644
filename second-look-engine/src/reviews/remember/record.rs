//! Saves a fresh review, and sets it against the stored work.

use std::path::Path;

use second_look_core::identity::Exact;
use second_look_core::{Options, Target as Local};

use super::looks::{self, Seen};
use super::{Memory, results, submitted, versions};
use crate::reviews::comments::take_over;
use crate::sources::context::Context;
use crate::sources::local;
use crate::sources::source::Located;
use crate::store::{
    Checkout, Home, Keys, Origin, STAGED, Saved, Subject, WHOLE, WORK, WORKTREE, Whereabouts, digest, storable,
};
use crate::{Result, Review, ReviewRequest, Target};

/// Starts the scope of a review of one commit of a larger change.
pub(crate) const ONE_COMMIT: &str = "commit ";

/// A review that is set against the stored work.
pub(crate) struct Recorded {
    /// As it is stored.
    pub saved: Saved,
    /// The same without what an agent found earlier, for the passes to start from.
    pub plain: Review,
    /// Without the findings that are set aside.
    pub review: Review,
    pub memory: Memory,
}

/// It fails only if it is cancelled.
pub(crate) fn record(
    request: &ReviewRequest,
    located: &Located,
    review: Review,
    exact: &Exact,
    options: &Options,
    context: &Context<'_>,
) -> Result<Recorded> {
    let (store, target) = (context.store, &request.source.target);
    let from = located.repository.as_ref().map(Checkout::of);
    let mut saved = Saved {
        subject: subject(target, located, from.as_ref(), context),
        folder: located.folder.clone(),
        origin: origin(request, located, &review, context),
        scope: narrowed(scope(target, located, &review), request, located),
        keys: Keys::of(&located.change, &review, &exact.pieces, &store.salt),
        exclude: request.exclude.clone(),
        within: located.within.clone(),
        numbered: Vec::new(),
        review,
    };

    let read = |saved: &Saved| saved.change(context);
    let mut memory = Memory::default();
    let mut former_name = None;
    if let (Subject::PullRequest { api, repository, number }, Some(opened)) = (&saved.subject, &located.pull)
        && !request.no_save
        && !opened.asked.eq_ignore_ascii_case(repository)
    {
        let old = Subject::PullRequest { api: api.clone(), repository: opened.asked.clone(), number: *number };
        let moved = store.carry_over(&old, &saved.subject, &read).map(|()| Some(opened.asked.clone()));
        former_name = memory.or_say("some work stays under the repository's former name", moved);
    }
    let mut earlier = Vec::new();
    if let Some(checkout) = from.as_ref().filter(|_| !request.no_save) {
        earlier = memory.or_say("earlier work is not carried over", inherit(&saved, located, checkout, context));
    }
    store.adopt(&mut saved, &located.change, exact, &read);
    saved.keys.rename(&exact.snapshot, &saved.review.snapshot);
    let cancel = &context.control.cancel;
    let news = versions::find_news(store, &mut saved, &located.change, cancel);
    memory.or_say("what differs from the version that you read is not known", news);
    let plain = saved.review.clone();
    // A review that cannot be read is reported when it is to be replaced.
    let replaced = store.saved(&saved.subject).ok().flatten().filter(|_| !request.no_save);
    if !request.no_save && !request.fresh && !request.is_plain {
        let shelved = memory.or_say("earlier results are left out", store.shelved(&saved.subject));
        let earlier: Vec<&Saved> = earlier.iter().chain(&replaced).chain(&shelved).collect();
        results::keep(&mut saved, &earlier, &located.change, store, cancel);
    }
    let stored = looks::before(store, &saved);
    let is_readable = stored.is_ok();
    let mut before: Option<Seen> = memory.or_say("what is new is not known", stored);
    if let (None, true, Some(opened)) = (&before, request.new, &located.pull) {
        let found = submitted::look(opened, located.repository.as_ref(), options, context);
        context.control.check()?;
        before = memory.or_say("every part counts as new", found);
    }
    memory.since = before.as_ref().map(|before| before.compared_with(&saved));

    if !request.no_save {
        let named = match target {
            Target::Named { name } if located.pull.is_none() => Some(storable(name.trim())),
            _ => former_name,
        };
        // First, since the review that is replaced may be the only way to some former keys. A file that cannot be
        // read is reported below.
        let _ = store.rekey(&saved);
        memory.or_say("the review before this one is not kept", store.shelve(replaced, &saved, request.fresh));
        let written = store.save(&saved, from, named);
        let is_saved = written.is_ok();
        memory.or_say("this review is not saved, so your previous review is still the latest one", written);
        if is_saved && is_readable {
            memory.or_say(
                "this look is not recorded",
                looks::record(store, &saved, before, *target == Target::Auto && saved.scope == STAGED),
            );
        }
    }
    Ok(Recorded { review: memory.recall(saved.clone(), store), saved, plain, memory })
}

/// Takes over the work from wherever this change was reviewed under another name, and gives those reviews.
fn inherit(saved: &Saved, located: &Located, checkout: &Checkout, context: &Context<'_>) -> Result<Vec<Saved>> {
    let has_branch = |name: &str| located.repository.as_ref().is_some_and(|repository| repository.has_ref(name));
    let pull_branch = located.pull.as_ref().map(|opened| opened.pull.head_branch.as_str());
    let at = Whereabouts { checkout, has_branch: &has_branch, pull_branch };
    let found = context.store.forerunners(saved, &at, &|saved| saved.change(context));
    for forerunner in found.iter().rev() {
        let from = &forerunner.saved.subject;
        context.store.copy_work(from, &saved.subject)?;
        let is_renamed = from.is_gone(has_branch)
            || matches!(from, Subject::Local { repository, branch, .. } if *repository != checkout.home.0 || branch.is_none());
        let count =
            if forerunner.is_left { take_over(from, saved, is_renamed && pull_branch.is_none(), context)? } else { 0 };
        if count > 0 && *from.to_string() != *saved.subject.to_string() {
            let comments = if count == 1 { "comment has" } else { "comments have" };
            context.control.note(format!("{count} {comments} moved from {from} to {}", saved.subject));
        }
    }
    Ok(found.into_iter().map(|forerunner| forerunner.saved).collect())
}

fn subject(target: &Target, located: &Located, from: Option<&Checkout>, context: &Context<'_>) -> Subject {
    if let Some(opened) = &located.pull {
        return Subject::of_pull_request(&opened.pull.name);
    }
    let branch = located.repository.as_ref().and_then(|repository| {
        // `main...topic` is of `topic`, whichever branch is checked out.
        let end = match target {
            Target::Named { name } => name.trim().rsplit("..").next().filter(|end| !matches!(*end, "" | "HEAD" | "@")),
            _ => None,
        };
        end.filter(|end| repository.has_ref(end)).map(str::to_owned).or_else(|| local::branch(repository, context))
    });
    let home = from.map(|from| if branch.is_some() { &from.home } else { &from.own });
    Subject::local(home.cloned().unwrap_or_else(|| Home::at(context.environment.current_dir())), branch.as_deref())
}

fn origin(request: &ReviewRequest, located: &Located, review: &Review, context: &Context<'_>) -> Origin {
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let holder = located.pull.as_ref().map(|opened| &opened.holder).or(located.repository.as_ref());
    match (&request.source.target, holder) {
        (Target::Patch { .. }, _) => Origin::Patch,
        (Target::PatchFile { path }, _) => Origin::PatchFile { path: text(&context.environment.resolve(path)) },
        (Target::Paths { paths }, _) => {
            let start = context.environment.resolve(request.source.repo.as_deref().unwrap_or(Path::new("")));
            Origin::Paths { paths: paths.iter().map(|path| text(&start.join(path))).collect() }
        }
        (_, Some(holder)) if review.head.is_some() => Origin::Commits { repository: Home::of(holder).0 },
        (Target::Work { .. }, _) if review.base.is_some() => Origin::Work,
        (target, _) if is_staged(target, located) => Origin::Staged,
        _ => Origin::Worktree,
    }
}

/// Looks are kept apart by what they were at, so that a hook's look at the index is none at the branch.
fn scope(target: &Target, located: &Located, review: &Review) -> String {
    match target {
        Target::Named { name } if located.pull.is_none() => return format!("revision {}", storable(name.trim())),
        Target::Patch { .. } | Target::PatchFile { .. } => "patch",
        Target::Paths { paths } => {
            return format!("paths {}", digest(paths.iter().map(|path| path.as_os_str().as_encoded_bytes())));
        }
        // The last commit is not the branch that may later grow from it.
        Target::Auto if matches!(located.change.chosen(), Some(Local::Revision(_))) => "revision HEAD",
        Target::Work { .. } => WORK,
        _ if review.head.is_some() => WHOLE,
        _ if is_staged(target, located) => STAGED,
        _ => WORKTREE,
    }
    .to_owned()
}

/// A look at some paths, or at one commit, is none at the whole.
fn narrowed(scope: String, request: &ReviewRequest, located: &Located) -> String {
    let scope = request.source.commit.as_ref().map_or(scope, |id| format!("{ONE_COMMIT}{id}"));
    match located.within.is_empty() {
        true => scope,
        false => format!("{scope} within {}", digest(located.within.iter().map(|path| path.as_bytes()))),
    }
}

fn is_staged(target: &Target, located: &Located) -> bool {
    *target == Target::Staged || matches!(located.change.chosen(), Some(Local::Staged))
}
