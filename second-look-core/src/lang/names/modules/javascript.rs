//! The files that JavaScript's and TypeScript's imports lead to.

use std::sync::Arc;

use serde_json::Value;

use super::WHOLE_EXPORT;
use crate::lang::mentions::Word;
use crate::lang::names::files::family_of;
use crate::lang::names::symbols::{EXPORTS, Family, Role};
use crate::lang::names::{ABSENT, Answer, Ask, Resolver};
use crate::{Entry, RepoPath};

const ENDINGS: [&str; 10] = ["", ".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts"];

/// No more files than this are read of those that a `tsconfig.json` extends, or of those that it refers to.
const LINKED: usize = 8;

/// A `tsconfig.json`, and its folder.
type Project = (Arc<Value>, RepoPath);

impl Resolver<'_> {
    pub(super) fn javascript_module(self, from: &RepoPath, path: &str) -> Answer {
        let path = path.split('?').next().unwrap_or(path);
        let entry = match path.starts_with('.') {
            true => from.parent().and_then(|folder| self.javascript_file(&folder.follow(path)?)),
            false => self.by_settings(from, path).or_else(|| self.in_workspace(path)),
        };
        // A bundler may add other endings, such as `.json` or `.ios.tsx`.
        let has_other_ending = |path: RepoPath| {
            let (listed, start) = (self.list(&path.parent().unwrap_or_default()), [path.as_bytes(), b"."].concat());
            let next = listed.get(listed.partition_point(|entry| entry.path.as_bytes() < &start[..]));
            next.is_some_and(|entry| {
                entry.path.as_bytes().starts_with(&start) && !entry.path.lossy().contains(".test.")
            })
        };
        let entry = match entry {
            Some(entry) => entry,
            None if !path.starts_with('.') => return Answer::Outside,
            None if from.parent().and_then(|it| it.follow(path)).is_some_and(has_other_ending) => {
                return Answer::Unknown;
            }
            None => return ABSENT,
        };
        if family_of(&entry.path) != Some(Family::JavaScript) {
            return Answer::Unknown;
        }
        let module = self.module(&entry);
        let Some(file) = module.sure().first().map(|module| module.file.clone()) else { return module };
        match self.declared_in(&file, EXPORTS, Ask::new(Word::of(WHOLE_EXPORT), Role::Import, &file)) {
            whole @ Answer::Sure(_) => whole,
            _ => module,
        }
    }

    /// The file at a path that may lack its ending, have the compiled one, or name a folder.
    fn javascript_file(self, path: &RepoPath) -> Option<Entry> {
        let written = path.lossy();
        let stem = [".js", ".jsx", ".mjs", ".cjs"].iter().find_map(|ending| written.strip_suffix(ending));
        let index = path.join("index");
        let stems = [Some(&*written), stem, Some(&index.lossy())].map(|stem| stem.map(str::to_owned));
        let paths = stems.iter().flatten().flat_map(|stem| ENDINGS.map(|ending| format!("{stem}{ending}")));
        paths.into_iter().find_map(|path| self.entry(&path.as_str().into()).filter(|entry| entry.kind.is_file()))
    }

    fn settings(self, path: &RepoPath) -> Option<Arc<Value>> {
        let mut known = self.known().settings.borrow_mut();
        known
            .entry(path.clone())
            .or_insert_with(|| crate::lang::data::settings(&self.text(path)?).map(Arc::new))
            .clone()
    }

    /// By the nearest `tsconfig.json`, or else by a project beside it that it refers to.
    fn by_settings(self, from: &RepoPath, path: &str) -> Option<Entry> {
        let files = from.folders().flat_map(|folder| ["tsconfig.json", "jsconfig.json"].map(|name| folder.join(name)));
        let (settings, folder) = files.into_iter().find_map(|file| Some((self.settings(&file)?, file.parent()?)))?;
        self.in_project((settings.clone(), folder.clone()), path).or_else(|| {
            let references = settings["references"].as_array()?.iter().take(LINKED);
            let projects = references.filter_map(|it| self.project(&folder, it["path"].as_str()?));
            projects.filter(|project| project.1 == folder).find_map(|project| self.in_project(project, path))
        })
    }

    fn project(self, folder: &RepoPath, name: &str) -> Option<Project> {
        let file = folder.follow(&format!("{}.json", name.trim_end_matches(".json")))?;
        Some((self.settings(&file)?, file.parent()?))
    }

    /// By its `paths` and `baseUrl`. Each comes whole from the nearest file that has it, and of several bases the last.
    fn in_project(self, project: Project, path: &str) -> Option<Entry> {
        let (mut files, mut waiting) = (Vec::new(), vec![project]);
        while let Some((settings, folder)) = waiting.pop().filter(|_| files.len() < LINKED) {
            let extends = &settings["extends"];
            let names = extends.as_array().map_or(std::slice::from_ref(extends), Vec::as_slice);
            waiting.extend(names.iter().take(LINKED).filter_map(|name| self.project(&folder, name.as_str()?)));
            files.push((settings, folder));
        }
        let option = |key: &str| files.iter().find_map(|(it, folder)| Some((it["compilerOptions"].get(key)?, folder)));
        let base = option("baseUrl").and_then(|(url, folder)| folder.follow(url.as_str()?));
        let mapped = || {
            let (paths, folder) = option("paths")?;
            let matching = paths.as_object()?.iter().filter_map(|(pattern, targets)| match pattern.split_once('*') {
                Some((before, after)) => Some((before.len(), path.strip_prefix(before)?.strip_suffix(after)?, targets)),
                None => (pattern == path).then_some((usize::MAX, "", targets)),
            });
            let (_, rest, targets) = matching.max_by_key(|&(fixed, ..)| fixed)?;
            let (base, mut targets) = (base.as_ref().unwrap_or(folder), targets.as_array()?.iter());
            targets.find_map(|target| self.javascript_file(&base.follow(&target.as_str()?.replace('*', rest))?))
        };
        mapped().or_else(|| self.javascript_file(&base.as_ref()?.follow(path)?))
    }

    /// In the package of the repository that has this name, by its sources if it keeps them as is usual.
    fn in_workspace(self, path: &str) -> Option<Entry> {
        let ends = path.match_indices('/').nth(usize::from(path.starts_with('@')));
        let (name, rest) = path.split_at(ends.map_or(path.len(), |(at, _)| at));
        let last = name.rsplit('/').next()?;
        let mut words: Vec<Word> = crate::base::text::words(name).map(Word::of).collect();
        words.extend(["name", "version"].map(Word::of));
        let holders = self.names.mentions().holding(&words, &RepoPath::default());
        let is_likely =
            |folder: &RepoPath| folder.parent().is_none() || last.ends_with(&*String::from_utf8_lossy(folder.name()));
        let folders = holders.iter().filter(|it| it.path.name() == b"package.json").filter_map(|it| it.path.parent());
        folders.filter(is_likely).take(super::DECLARING_FILES).find_map(|folder| {
            let manifest = self.settings(&folder.join("package.json")).filter(|manifest| manifest["name"] == name)?;
            let entries = ["source", "module", "main"]
                .into_iter()
                .filter_map(|key| manifest[key].as_str().filter(|_| rest.is_empty()));
            let places = entries.map(str::to_owned).chain([format!("src{rest}"), format!(".{rest}")]);
            places.into_iter().find_map(|place| self.javascript_file(&folder.follow(&place)?))
        })
    }
}
