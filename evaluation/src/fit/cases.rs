//! Commits whose lines a later commit had to fix.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use second_look_core::unstable::fitting::{Reorderable, Values};
use second_look_core::{Options, RepoPath, Repository, Target};

/// Line numbers of the head, by path.
pub type Lines = BTreeMap<String, BTreeSet<u32>>;

type Ranges = BTreeMap<String, Vec<(u32, u32)>>;

#[derive(serde::Deserialize)]
struct Row {
    repo: String,
    head: String,
    #[serde(default)]
    method: String,
    defect: Ranges,
    code: Ranges,
}

pub struct Case {
    pub repo: String,
    pub method: String,
    pub defect: Lines,
    pub code: Lines,
    pub review: Reorderable,
    /// The traits of each line that could have been labelled, and its share of the case's defect.
    pub samples: Vec<(Values, f64)>,
}

pub fn read(file: &Path, repos: &str, every: usize, options: &Options) -> crate::Outcome<Vec<Case>> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    let rows = text
        .trim_start_matches('\u{feff}')
        .lines()
        .enumerate()
        .filter(|(_, row)| !row.trim().is_empty())
        .step_by(every);
    let case = |(index, row): (usize, &str)| {
        case(row, repos, options).map_err(|error| format!("line {} of {}: {error}", index + 1, file.display()).into())
    };
    let cases: Vec<Case> = rows.collect::<Vec<_>>().into_iter().map(case).collect::<crate::Outcome<_>>()?;
    if cases.is_empty() { Err(format!("{} holds no case", file.display()).into()) } else { Ok(cases) }
}

fn case(row: &str, repos: &str, options: &Options) -> crate::Outcome<Case> {
    let row: Row = serde_json::from_str(row)?;
    let (owner, name) = row.repo.split_once('/').ok_or("`repo` must be owner/name")?;
    let repository = Repository::open(repos.replace("{0}", owner).replace("{1}", name))?;
    let review = Reorderable::of(&repository.change(&Target::Revision(row.head))?, options)?;
    let expand = |ranges: Ranges| -> Lines {
        ranges
            .into_iter()
            .map(|(path, ranges)| (path, ranges.into_iter().flat_map(|(from, to)| from..=to).collect()))
            .collect()
    };
    let (defect, code) = (expand(row.defect), expand(row.code));
    let share = 1.0 / defect.values().map(BTreeSet::len).sum::<usize>().max(1) as f64;
    let sample = |(path, line, values): (&RepoPath, u32, &Values)| {
        let holds = |lines: &Lines| lines.get(&path.to_string()).is_some_and(|numbers| numbers.contains(&line));
        holds(&code).then(|| (*values, if holds(&defect) { share } else { 0.0 }))
    };
    let samples = review.lines().filter_map(sample).collect();
    Ok(Case { repo: row.repo, method: row.method, defect, code, review, samples })
}
