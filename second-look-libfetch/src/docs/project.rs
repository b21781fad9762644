//! What a C# file's project pins, and the usings that it gives every file.

use std::collections::{HashMap, HashSet};

use second_look_core::{Entry, RepoPath};

use crate::Project;
use crate::dotnet::framework::Framework;
use crate::dotnet::msbuild::Build;
use crate::dotnet::pins;
use crate::ecosystems::Pin;
use crate::project::{Folder, Search};

/// No more folders are listed for the names of types.
const MOST_FOLDERS: usize = 2_000;

/// What `ImplicitUsings` adds, and then what it adds for ASP.NET Core and workers.
const IMPLICIT: &str = "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading \
                        System.Threading.Tasks";
const HOSTED: &str = "Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection \
                      Microsoft.Extensions.Hosting Microsoft.Extensions.Logging";
const WEB: &str = "System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting \
                   Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing";

pub(super) struct CSharpProject {
    /// The newest of its target frameworks.
    pub framework: Option<(Pin, Framework)>,
    pub usings: Vec<String>,
    /// By name in lower case.
    packages: HashMap<String, Pin>,
    /// The names of its files, which by custom are those of its types.
    types: HashSet<String>,
}

impl CSharpProject {
    /// The projects of `files`, and the place among them of the one nearest each file.
    pub fn nearest<'a>(
        head: &Project<'_>,
        files: impl Iterator<Item = &'a RepoPath>,
    ) -> (Vec<Self>, Vec<Option<usize>>) {
        let (mut projects, mut known) = (Vec::new(), HashMap::new());
        let place = |file: &RepoPath| {
            let above = head.above(file);
            let (folder, entry) = above.iter().filter(|folder| !pins::is_built(&folder.path)).find_map(|folder| {
                folder.files().find(|(name, _)| name.ends_with(".csproj")).map(|(_, entry)| (folder, entry))
            })?;
            *known.entry(entry.path.clone()).or_insert_with(|| {
                projects.push(Self::read(&mut head.search(), folder, entry)?);
                Some(projects.len() - 1)
            })
        };
        let places = files.map(place).collect();
        (projects, places)
    }

    /// None if it pins nothing.
    fn read(search: &mut Search<'_>, folder: &Folder, file: &Entry) -> Option<Self> {
        let build = Build::read(search, folder, Some(file));
        let framework = build.frameworks().and_then(|(names, by)| {
            let (framework, name) = names.split(';').filter_map(|name| Some((Framework::parse(name)?, name))).max()?;
            Some((Pin::new(".NET", name.trim(), by), framework))
        });
        let mut packages = HashMap::new();
        for reference in build.references() {
            let pin = reference.version.map(|version| Pin::new(&reference.name, &version, &reference.by));
            packages.extend(pin.ok().map(|pin| (pin.name.to_ascii_lowercase(), pin)));
        }
        // A lock file's names are in lower case.
        for pin in pins::locked(search, folder).into_iter().rev() {
            let name = packages.get(&pin.name).map_or(&pin.name, |written| &written.name).clone();
            packages.insert(pin.name.clone(), Pin { name, ..pin });
        }
        if framework.is_none() && packages.is_empty() {
            return None;
        }

        let mut usings = build.usings.clone();
        if build
            .property("ImplicitUsings")
            .is_some_and(|value| ["enable", "true"].contains(&value.to_ascii_lowercase().as_str()))
        {
            let (is_web, is_worker) = (build.sdk.ends_with(".Web"), build.sdk.ends_with(".Worker"));
            let groups = [(IMPLICIT, true), (HOSTED, is_web || is_worker), (WEB, is_web)];
            usings.extend(
                groups.iter().filter(|(_, is_on)| *is_on).flat_map(|(group, _)| group.split(' ')).map(str::to_owned),
            );
        }
        let sources = sources(search, &folder.path);
        for file in sources.iter().filter(|file| type_in(file).to_ascii_lowercase().contains("using")) {
            usings.extend(global_usings(&search.text(file).unwrap_or_default()));
        }
        let types = sources.iter().map(type_in).collect();
        Some(Self { framework, usings, packages, types })
    }

    pub fn has_type(&self, name: &str) -> bool {
        self.types.contains(name)
    }

    /// The package with the longest name that `name` starts with. Its `.Abstractions` stands in for it.
    pub fn package_of(&self, name: &str) -> Option<&Pin> {
        let name = name.to_ascii_lowercase();
        let mut starts = std::iter::successors(Some(name.as_str()), |name| Some(name.rsplit_once('.')?.0));
        starts
            .find_map(|start| self.packages.get(start).or_else(|| self.packages.get(&format!("{start}.abstractions"))))
    }
}

/// The names of the types that any of the repository's projects has a file for.
pub(super) fn all_types(head: &Project<'_>) -> HashSet<String> {
    sources(&head.search(), &RepoPath::default()).iter().map(type_in).collect()
}

/// The C# files under a folder.
fn sources(search: &Search<'_>, start: &RepoPath) -> Vec<Entry> {
    let (mut files, mut pending) = (Vec::new(), vec![start.clone()]);
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = pending.pop().and_then(|path| search.folder(&path)) else { break };
        files.extend(folder.files().filter(|(name, _)| name.ends_with(".cs")).map(|(_, file)| file.clone()));
        pending.extend(folder.folders().filter(|path| !pins::is_built(path)).cloned());
    }
    files
}

fn type_in(file: &Entry) -> String {
    String::from_utf8_lossy(file.path.name()).split('.').next().unwrap_or_default().to_owned()
}

fn global_usings(text: &str) -> Vec<String> {
    let namespace = |line: &str| {
        let rest = line.trim().strip_prefix("global using ")?.split(';').next()?.trim().trim_start_matches("global::");
        (rest.len() <= 300 && !rest.contains([' ', '='])).then(|| rest.to_owned())
    };
    text.lines().filter_map(namespace).collect()
}
