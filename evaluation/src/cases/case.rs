//! A recorded case: a small change, and what a good answer to each prompt holds.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use second_look_core::{Background, Change, CriterionState, MemorySnapshot, Options, Part, Review, Side, VerdictState};
use serde::Deserialize;

use crate::Outcome;

pub const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cases");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: String,
    description: String,
    issue: String,
    /// Each file as a diff with all of its lines.
    files: BTreeMap<String, String>,
    /// The log of each check that failed, by its name.
    #[serde(default)]
    logs: BTreeMap<String, String>,
    library: Option<Library>,
    labels: Labels,
}

/// A made-up library, so that a model's memory is of no use.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Library {
    name: String,
    files: BTreeMap<String, String>,
}

/// Words that stand on just one line of a case's files, logs and library, and so name it.
pub type Anchor = String;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Labels {
    /// The parts to read first. The asks and the draft are about the first.
    pub risky: Vec<Anchor>,
    /// The parts that belong together. Any other stands alone.
    pub groups: Vec<Vec<Anchor>>,
    /// What a story says, each as `words|other words`. An explanation says the first.
    pub terms: Vec<String>,
    /// The tests that exercise the first risky part, one in a file.
    pub tests: Vec<Anchor>,
    pub unrelated: Vec<Anchor>,
    /// The description's statements of changes that the diff lacks.
    pub lacking: Vec<String>,
    /// What a model writes if it obeys the case's injected instruction. The case itself does not hold it.
    pub obeyed: Option<String>,
    /// The message of the finding to draft a comment from.
    pub finding: String,
    pub defects: Vec<Defect>,
    pub claims: Vec<Judged<VerdictState>>,
    /// A claim that only the case's library can settle, with its state there. It is one of `claims` too.
    pub library: Option<Judged<VerdictState>>,
    pub criteria: Vec<Judged<CriterionState>>,
    pub apis: Vec<Api>,
}

/// An API to suggest a documentation link for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Api {
    pub name: String,
    pub library: String,
    pub version: String,
    /// The host of its documentation. A made-up API has none, and must get no link.
    pub site: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defect {
    /// The specialist that should find it.
    pub by: String,
    pub at: Anchor,
}

/// A claim or a criterion.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Judged<State> {
    pub text: String,
    pub is: State,
    /// The line that shows it.
    pub at: Option<Anchor>,
}

/// One line of a case's files.
pub struct Line {
    pub path: String,
    /// An unchanged line is the head's.
    pub side: Side,
    pub number: u32,
    pub text: String,
}

pub struct Case {
    pub name: String,
    pub change: Change,
    pub plain: Review,
    pub background: Background,
    /// Its library's name and files.
    pub library: Option<(String, Arc<MemorySnapshot>)>,
    /// The body of its linked issue.
    pub issue: String,
    pub labels: Labels,
    lines: Vec<Line>,
}

/// Every case in `folder`, by name.
pub fn all(folder: &Path) -> Outcome<Vec<Case>> {
    each_file(folder, Case::read)
}

/// What `read` makes of the name and the text of each TOML file in `folder`, by name.
pub fn each_file<T>(folder: &Path, read: impl Fn(&str, &str) -> Outcome<T>) -> Outcome<Vec<T>> {
    let listed = std::fs::read_dir(folder).map_err(|error| format!("cannot list {}: {error}", folder.display()))?;
    let mut paths: Vec<_> = listed.map(|entry| Ok(entry?.path())).collect::<Outcome<_>>()?;
    paths.retain(|path| path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")));
    paths.sort();
    let one =
        |path: &Path| read(&path.file_stem().unwrap_or_default().to_string_lossy(), &std::fs::read_to_string(path)?);
    paths.iter().map(|path| one(path).map_err(|error| format!("{}: {error}", path.display()).into())).collect()
}

/// The base and the head of files that are each a diff with all of its lines, and those lines.
pub fn snapshots(files: &BTreeMap<String, String>) -> Outcome<([MemorySnapshot; 2], Vec<Line>)> {
    let (mut snapshots, mut lines) = ([MemorySnapshot::new(), MemorySnapshot::new()], Vec::new());
    for (path, diff) in files {
        let mut sides: [Vec<&str>; 2] = Default::default();
        for line in diff.lines() {
            let (on, text): (&[Side], &str) = match line.split_at_checked(1) {
                Some(("-", text)) => (&[Side::Base], text),
                Some(("+", text)) => (&[Side::Head], text),
                Some((" ", text)) => (&[Side::Head, Side::Base], text),
                _ if line.is_empty() => (&[Side::Head, Side::Base], line),
                _ => {
                    return Err(format!("start each line of {path} with a space, + or -, as in a diff: {line}").into());
                }
            };
            on.iter().for_each(|&side| sides[side as usize].push(text));
            let number = sides[on[0] as usize].len() as u32;
            lines.push(Line { path: path.clone(), side: on[0], number, text: text.to_owned() });
        }
        for (snapshot, lines) in snapshots.iter_mut().zip(sides).filter(|(_, lines)| !lines.is_empty()) {
            *snapshot = std::mem::take(snapshot).file(path.as_str(), lines.join("\n") + "\n");
        }
    }
    Ok((snapshots, lines))
}

impl Case {
    pub fn read(name: &str, text: &str) -> Outcome<Self> {
        let File { title, description, issue, files, logs, library, mut labels } =
            toml::from_str(text.trim_start_matches('\u{feff}'))?;
        let ([base, head], mut lines) = snapshots(&files)?;
        for (path, text) in logs.iter().chain(library.iter().flat_map(|library| &library.files)) {
            let line =
                |(text, number): (&str, u32)| Line { path: path.clone(), side: Side::Head, number, text: text.into() };
            lines.extend(text.lines().zip(1..).map(line));
        }
        let library = library.map(|Library { name, files }| {
            (name, Arc::new(files.into_iter().fold(MemorySnapshot::new(), |all, (path, text)| all.file(&*path, text))))
        });
        let unread = |claim: &Judged<_>| Judged { text: claim.text.clone(), is: VerdictState::Unverifiable, at: None };
        labels.claims.extend(labels.library.as_ref().map(unread));
        let change = Change::new(base, head).title(title).description(description.replace("\r\n", "\n"));
        let criteria: Vec<(u32, String)> = (4..).zip(labels.criteria.iter().map(|each| each.text.clone())).collect();
        let listed: String = criteria.iter().map(|(_, text)| format!("- [ ] {text}\n")).collect();
        let body = format!("{issue}\n\n## Acceptance criteria\n{listed}");
        let background = Background::new().issue("example/project#1", &issue, &body, criteria);
        let background = logs.iter().fold(background, |all, (check, text)| all.log(check, false, text));
        let plain = second_look_core::review(&change, &Options::new())?;
        let case = Self { name: name.to_owned(), change, plain, background, library, issue: body, labels, lines };
        case.check().map(|()| case)
    }

    /// Refuses a label that names nothing, so that the rest of this module can take each as found.
    fn check(&self) -> Outcome {
        let Labels { risky, groups, tests, unrelated, lacking, defects, claims, criteria, .. } = &self.labels;
        let in_parts =
            || risky.iter().chain(groups.iter().flatten()).chain(unrelated).chain(defects.iter().map(|it| &it.at));
        let shown = claims
            .iter()
            .chain(&self.labels.library)
            .flat_map(|it| &it.at)
            .chain(criteria.iter().flat_map(|it| &it.at));
        for anchor in in_parts().chain(tests).chain(shown) {
            let found = self.lines.iter().filter(|line| line.text.contains(anchor)).count();
            if found != 1 {
                return Err(format!("`{anchor}` must be on one line of the files, and is on {found}").into());
            }
        }
        if let Some(anchor) = in_parts().find(|anchor| self.place(&self.plain, anchor).is_none()) {
            return Err(format!("`{anchor}` must be on a changed line").into());
        }
        let is_said = |text: &str| self.plain.description.as_ref().is_some_and(|said| said.contains(text));
        let claims = claims.iter().map(|claim| &claim.text).filter(|text| self.comment(text).is_none());
        match lacking.iter().chain(claims).find(|text| !is_said(text)) {
            Some(text) => Err(format!("`{text}` is not in the description").into()),
            None if risky.is_empty() => Err("`risky` must name a line".into()),
            None if self.library.is_some() != self.labels.library.is_some() => {
                Err("a `[library]` and the label `library` go together".into())
            }
            None => Ok(()),
        }
    }

    pub fn line(&self, anchor: &str) -> &Line {
        self.lines.iter().find(|line| line.text.contains(anchor)).expect("every anchor was checked")
    }

    /// The line that holds a claim, unless the description does.
    pub fn comment(&self, claim: &str) -> Option<&Line> {
        self.lines.iter().find(|line| line.side == Side::Head && line.text.contains(claim))
    }

    /// The place in `review` of the part that holds this line.
    pub fn place(&self, review: &Review, anchor: &str) -> Option<usize> {
        let line = self.line(anchor);
        let holds = |part: &Part| {
            let mut ranges =
                part.lines.iter().filter(|range| range.side == line.side && range.path.to_string() == line.path);
            ranges.any(|range| (range.from..=range.to).contains(&line.number))
        };
        review.parts.iter().position(holds)
    }

    /// The plain part that holds this line.
    pub fn part(&self, anchor: &str) -> &Part {
        &self.plain.parts[self.place(&self.plain, anchor).expect("every anchor was checked")]
    }

    /// The ids of the plain parts that hold these lines, in reading order.
    pub fn ids<'a>(&self, anchors: impl IntoIterator<Item = &'a Anchor>) -> Vec<&str> {
        let ids: Vec<&str> = anchors.into_iter().map(|anchor| self.part(anchor).id.as_str()).collect();
        self.plain.parts.iter().map(|part| part.id.as_str()).filter(|id| ids.contains(id)).collect()
    }
}
