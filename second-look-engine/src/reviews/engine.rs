//! Answers requests.

use std::collections::HashMap;
use std::sync::Arc;

use second_look_core::identity::review_exactly;
use second_look_core::{Agent, Budget, Options, Values, excerpts_with};

use crate::host::cache::{Area, Cache};
use crate::reviews::comments::Removed;
use crate::reviews::open::{Held, OpenReviews};
use crate::reviews::remember::{self, Recorded};
use crate::sources::context::Context;
use crate::store::Store;
use crate::{Control, Environment, Error, ErrorKind, Excerpt, Overrides, Part, Result, Settings, Source};
use crate::{ExcerptsRequest, ReviewRequest, Reviewed};

/// Answers requests, from any number of threads at once. Each call blocks until it is done.
pub struct Engine {
    environment: Environment,
    overrides: Overrides,
    settings: Settings,
    cache: Cache,
    store: Store,
    pub(crate) open: OpenReviews,
    pub(crate) removed: Removed,
    pub(crate) own_agents: HashMap<String, Arc<dyn Agent>>,
}

impl Engine {
    /// An engine with its settings read: `overrides` beat `environment`, which beats the user's
    /// `config.toml`. It reads that one file, and writes nothing.
    pub fn new(environment: Environment, overrides: Overrides) -> Result<Self> {
        let settings = Settings::read(&environment, overrides.clone())?;
        let cache = Cache::new(settings.cache_dir.clone(), settings.cache_size);
        let store = Store::new(settings.data_dir.clone(), settings.cache_dir.as_deref());
        let (open, removed) = Default::default();
        Ok(Self { environment, overrides, settings, cache, store, open, removed, own_agents: HashMap::new() })
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The settings as they would be read now. A rule that keeps a file from a model must not wait for a restart.
    pub(crate) fn settings_now(&self) -> Result<Settings> {
        Settings::read(&self.environment, self.overrides.clone())
    }

    /// Reviews a change, and saves the review. The 16 reviews that were used last stay open for requests that name one.
    pub fn review(&self, request: &ReviewRequest, control: &Control) -> Result<Reviewed> {
        let request = &ReviewRequest { no_save: request.no_save || request.source.commit.is_some(), ..request.clone() };
        let context = Context { wanted: request.context.as_ref(), ..self.context(control) };
        let located = request.source.locate(&context)?;
        let options = self.review_options(&request.exclude, control);
        let (review, exact) = review_exactly(&located.change, &options)?;
        let Recorded { saved, plain, review, memory } =
            remember::record(request, &located, review, &exact, &options, &context)?;
        self.cache.trim_if_due();
        let held =
            Held::fresh(saved, plain, located.root.clone(), !request.no_save, context.budget, memory.problems.clone());
        let open = self.open.add(located.change, review, Arc::new(held));
        if let Some(reading) = located.pull.and_then(|pull| pull.reading) {
            open.held.reading.get_or_init(|| reading.saved_if(!request.no_save));
        }
        Ok(Reviewed {
            id: open.id.clone(),
            root: located.root,
            pull_request: open.held.pull_request.clone(),
            review: open.review.clone(),
            memory,
        })
    }

    /// The `sha256:` id of the exact change, without a review.
    pub fn snapshot(&self, source: &Source, control: &Control) -> Result<String> {
        let id = second_look_core::snapshot_id(&source.locate(&self.context(control))?.change, &options(control))?;
        self.cache.trim_if_due();
        Ok(id)
    }

    /// The diff lines of parts of an open review. Each file is read once for each request.
    pub fn excerpts(&self, request: &ExcerptsRequest, control: &Control) -> Result<Vec<Excerpt>> {
        let open = self.open.get(&request.review)?;
        let by_id: HashMap<&str, &Part> = open.review.parts.iter().map(|part| (part.id.as_str(), part)).collect();
        let find = |id: &String| {
            let unknown =
                || Error::new(ErrorKind::NotFound, format!("the review has no part {id}. Use an id that it lists"));
            by_id.get(id.as_str()).copied().ok_or_else(unknown)
        };
        let parts: Vec<&Part> = request.parts.iter().map(find).collect::<Result<_>>()?;
        excerpts_with(
            Values::revealed_if(request.reveal),
            &open.change,
            &open.review,
            &parts,
            request.context,
            &control.cancel,
        )
        .map_err(Error::of_open_review)
    }

    pub(crate) fn review_options(&self, exclude: &[String], control: &Control) -> Options {
        let options = self.settings.exclude.iter().chain(exclude).fold(options(control), Options::exclude);
        // The result is the same without the index, so a cache that cannot be written is no failure.
        self.cache.area(Area::Index).into_iter().fold(options, Options::cache_dir)
    }

    pub(crate) fn context<'a>(&'a self, control: &'a Control) -> Context<'a> {
        Context {
            environment: &self.environment,
            cache: &self.cache,
            store: &self.store,
            control,
            budget: Budget::default(),
            wanted: None,
        }
    }
}

fn options(control: &Control) -> Options {
    let listener = control.clone();
    Options::new().cancel(control.cancel.clone()).on_progress(move |progress| listener.progress(progress))
}
