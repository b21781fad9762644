//! Project files, read as text. No condition is evaluated, and no import followed.

use std::collections::HashMap;

use roxmltree::Node;
use second_look_core::{Entry, RepoPath};

use super::{version, xml};
use crate::project::{Folder, Search};

pub(super) const CENTRAL: &str = "Directory.Packages.props";
const SHARED: &str = "Directory.Build.props";
/// A property may be made of others, this many deep.
const MOST_SUBSTITUTIONS: usize = 16;

/// A project file, with the `Directory.Build.props` and `Directory.Packages.props` nearest it.
#[derive(Default)]
pub(crate) struct Build {
    /// By name in lower case. None where a condition decides the value.
    properties: HashMap<String, Option<String>>,
    /// The last file that names the target frameworks.
    frameworks_by: Option<RepoPath>,
    references: Vec<Item>,
    /// The `PackageVersion` items, by name in lower case.
    central: HashMap<String, Vec<Item>>,
    /// The namespaces of its `Using` items.
    pub usings: Vec<String>,
    /// Such as `Microsoft.NET.Sdk.Web`.
    pub sdk: String,
}

#[derive(Clone)]
struct Item {
    name: String,
    version: Option<String>,
    by: RepoPath,
}

/// A package that a project asks for.
pub(crate) struct Reference {
    pub name: String,
    /// The exact version, or why there is none.
    pub version: Result<String, String>,
    pub by: RepoPath,
}

/// The C#, F# and VB projects in a folder.
pub(crate) fn projects(folder: &Folder) -> impl Iterator<Item = &Entry> {
    let is_project = |name: &str| [".csproj", ".fsproj", ".vbproj"].iter().any(|ending| name.ends_with(ending));
    folder.files().filter(move |(name, _)| is_project(name)).map(|(_, entry)| entry)
}

impl Build {
    /// Without a `project`, it is what every project in `folder` shares.
    pub fn read(search: &mut Search<'_>, folder: &Folder, project: Option<&Entry>) -> Self {
        let mut build = Self::default();
        let shared = [SHARED, CENTRAL].map(|name| nearest(search, folder, name));
        for file in shared.iter().flatten().chain(project) {
            let Some(text) = search.text(file) else { continue };
            match xml::parse(&text) {
                Ok(document) => build.add(document.root_element(), &file.path),
                Err(why) => search.unreadable(file, why),
            }
        }
        build
    }

    fn add(&mut self, root: Node<'_, '_>, by: &RepoPath) {
        self.sdk = xml::attribute(root, "Sdk").unwrap_or_default().to_owned();
        for group in root.descendants().filter(|node| xml::is(*node, "PropertyGroup")) {
            for property in group.children().filter(Node::is_element) {
                let name = property.tag_name().name().to_ascii_lowercase();
                let is_conditional = group.parent() != Some(root)
                    || [group, property].iter().any(|node| xml::attribute(*node, "Condition").is_some());
                if name.starts_with("targetframework") {
                    self.frameworks_by = Some(by.clone());
                }
                let value = Some(xml::text(property).to_owned());
                let known = self.properties.entry(name).or_insert_with(|| value.clone());
                *known = value.filter(|value| !is_conditional || known.as_ref() == Some(value));
            }
        }
        for node in root.descendants().filter(Node::is_element) {
            let value = |name| xml::attribute(node, name).or_else(|| xml::children(node, name).next().map(xml::text));
            let Some(name) = xml::attribute(node, "Include").or_else(|| xml::attribute(node, "Update")) else {
                continue;
            };
            let version = value("VersionOverride").or_else(|| value("Version")).map(str::to_owned);
            let item = Item { name: name.to_owned(), version, by: by.clone() };
            if xml::is(node, "PackageVersion") {
                self.central.entry(name.to_ascii_lowercase()).or_default().push(item);
            } else if xml::is(node, "PackageReference") || xml::is(node, "GlobalPackageReference") {
                self.references.push(item);
            } else if xml::is(node, "Using") && value("Alias").or_else(|| value("Static")).is_none() {
                self.usings.push(item.name);
            }
        }
    }

    /// A property's value, if it has just one.
    pub fn property(&self, name: &str) -> Option<String> {
        self.expanded(&format!("$({name})"))
    }

    /// The target frameworks as they are written, and the file that names them.
    pub fn frameworks(&self) -> Option<(String, &RepoPath)> {
        let old = || Some(format!("netframework{}", self.property("TargetFrameworkVersion")?.strip_prefix('v')?));
        let one = self.property("TargetFramework").filter(|name| !name.is_empty());
        one.or_else(|| self.property("TargetFrameworks")).or_else(old).zip(self.frameworks_by.as_ref())
    }

    /// Each package that is referred to, once for each version that it is given.
    pub fn references(&self) -> Vec<Reference> {
        let mut seen = std::collections::HashSet::new();
        let mut all = Vec::new();
        for item in &self.references {
            if item.version.is_some() {
                all.push(self.resolved(item));
            } else if seen.insert(item.name.to_ascii_lowercase()) {
                let central = self.central(&item.name);
                all.extend(central.is_empty().then(|| self.resolved(item)).into_iter().chain(central));
            }
        }
        all
    }

    /// The versions that `Directory.Packages.props` gives a package.
    pub(super) fn central(&self, name: &str) -> Vec<Reference> {
        self.central.get(&name.to_ascii_lowercase()).into_iter().flatten().map(|item| self.resolved(item)).collect()
    }

    fn resolved(&self, Item { name, version, by }: &Item) -> Reference {
        let exact = |written: &String| {
            let expanded = self.expanded(written);
            let expanded = expanded.ok_or_else(|| format!("{by} gives {name} the unresolved property {written}"))?;
            version::exact(&expanded).ok_or_else(|| format!("{by} gives {name} {expanded}, which is no exact version"))
        };
        let version = version.as_ref().map_or_else(|| Err(format!("{by} gives {name} no version")), exact);
        Reference { name: name.clone(), version, by: by.clone() }
    }

    fn expanded(&self, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        for _ in 0..MOST_SUBSTITUTIONS {
            let Some((before, rest)) = text.split_once("$(") else { return Some(text) };
            let (name, after) = rest.split_once(')')?;
            let value =
                self.properties.get(&name.trim().to_ascii_lowercase())?.as_ref().filter(|value| value.len() < 1024)?;
            text = format!("{before}{value}{after}");
        }
        None
    }
}

/// The file of this name in `folder`, or else in the nearest folder above it.
fn nearest(search: &Search<'_>, folder: &Folder, name: &str) -> Option<Entry> {
    let mut above = std::iter::successors(folder.path.parent(), RepoPath::parent);
    folder.file(name).cloned().or_else(|| above.find_map(|path| search.folder(&path)?.file(name).cloned()))
}
