//! Fits the rank's weights to real defects, and scores them on repositories left out of the fit.

mod cases;
mod model;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use second_look_core::unstable::fitting::{self, Values};
use second_look_core::{LineRange, Options, Side};

use cases::{Case, Lines};

/// The share of the defect lines in the first third of all changed lines, and of the new code alone: with parts read
/// whole, and then with every part's focus read first.
type Scores = [f64; 4];

/// Fits the rank's weights to a file of cases, and validates them by leaving one repository out
#[derive(clap::Args)]
pub struct Arguments {
    /// One JSON object a line, with `repo`, `head`, `method`, `defect` and `code`; see docs/contributing/evaluation.md
    cases: PathBuf,
    /// Where each clone is: {0} stands for its owner, and {1} for its name
    #[arg(long)]
    repos: String,
    /// Keep the name index here, which makes the run quicker
    #[arg(long)]
    cache_dir: Option<PathBuf>,
    /// Also fit and score without each trait in turn, which takes many times as long
    #[arg(long)]
    ablate: bool,
    /// Take only every Nth case
    #[arg(long, default_value = "1")]
    every: std::num::NonZeroUsize,
}

pub fn run(arguments: Arguments) -> crate::Outcome {
    let options = arguments.cache_dir.map_or_else(Options::new, |folder| Options::new().cache_dir(folder));
    let cases = cases::read(&arguments.cases, &arguments.repos, arguments.every.get(), &options)?;
    let all: Vec<&Case> = cases.iter().collect();
    let (fitted, typical) = (model::fit(&all, None), model::typical(&all));
    let left_out = validate(&cases, None);

    println!("| trait | weight now | fitted | typical | new code without it |\n|---|---|---|---|---|");
    for (index, (key, weight)) in fitting::weights().into_iter().enumerate() {
        let without = arguments.ablate.then(|| figure(validate(&cases, Some(index)).iter().map(|scores| scores[1])));
        let without = without.unwrap_or_default();
        println!("| `{key}` | {weight} | {:.2} | {:.2} | {without} |", fitted[index], typical[index]);
    }

    println!(
        "\n| order | cases | all lines | new code | all lines, focus first | new code, focus first |\n|---|---|---|---|---|---|"
    );
    let row = |name: &str, scores: &[Scores]| {
        let figures = [0, 1, 2, 3].map(|column| figure(scores.iter().map(|score| score[column])));
        println!("| {name} | {} | {} |", scores.len(), figures.join(" | "));
    };
    let now = fitting::weights().map(|(_, weight)| weight);
    row("the weights now, on all cases", &cases.iter().map(|case| score(case, &now)).collect::<Vec<_>>());
    row("each repository left out of its fit", &left_out);
    let mut groups: BTreeMap<String, Vec<Scores>> = BTreeMap::new();
    for (case, scores) in cases.iter().zip(&left_out) {
        groups.entry(format!("left out, `{}` cases", case.method)).or_default().push(*scores);
        groups.entry(format!("left out, {}", case.repo)).or_default().push(*scores);
    }
    groups.iter().for_each(|(name, scores)| row(name, scores));

    println!("\n| signal | commits with it |\n|---|---|");
    let mut signals: BTreeMap<&str, usize> = BTreeMap::new();
    for case in &cases {
        let keys: BTreeSet<&str> = case
            .review
            .ordered(&now)
            .into_iter()
            .flat_map(|(part, _)| &part.signals)
            .map(|signal| signal.key.as_str())
            .collect();
        keys.into_iter().for_each(|key| *signals.entry(key).or_default() += 1);
    }
    signals.iter().for_each(|(key, count)| println!("| `{key}` | {count} |"));
    Ok(())
}

/// Each case's scores, with weights fitted to the other repositories and rounded as the table's are.
fn validate(cases: &[Case], without: Option<usize>) -> Vec<Scores> {
    let repos: BTreeSet<&str> = cases.iter().map(|case| case.repo.as_str()).collect();
    let fit = |repo: &str| {
        model::fit(&cases.iter().filter(|case| case.repo != repo).collect::<Vec<_>>(), without)
            .map(|weight| (weight * 20.0).round() / 20.0)
    };
    let weights: BTreeMap<&str, Values> = repos.into_iter().map(|repo| (repo, fit(repo))).collect();
    cases.iter().map(|case| score(case, &weights[case.repo.as_str()])).collect()
}

fn score(case: &Case, weights: &Values) -> Scores {
    let among = |ranges: &[LineRange], lines: &Lines| {
        let count = |range: &LineRange| Some(lines.get(&range.path.to_string())?.range(range.from..=range.to).count());
        ranges.iter().filter(|range| range.side == Side::Head).filter_map(count).sum::<usize>() as f64
    };
    let size = |lines: &Lines| lines.values().map(BTreeSet::len).sum::<usize>() as f64;
    // How many changed lines some ranges hold, how many of new code, and what share of the defect.
    let measure = |ranges: &[LineRange]| {
        let changed = ranges.iter().map(|range| f64::from(range.count())).sum();
        [changed, among(ranges, &case.code), among(ranges, &case.defect) / size(&case.defect)]
    };
    let parts = case.review.ordered(weights);
    let (whole, focus): (Vec<_>, Vec<_>) =
        parts.iter().map(|(part, focus)| (measure(&part.lines), measure(focus))).unzip();
    let rest = whole.iter().zip(&focus).map(|(whole, focus)| [0, 1, 2].map(|at| whole[at] - focus[at]));
    let focus_first: Vec<_> = focus.iter().copied().chain(rest).collect();
    let totals = [whole.iter().map(|part| part[0]).sum(), size(&case.code)];
    [(&whole, 0), (&whole, 1), (&focus_first, 0), (&focus_first, 1)].map(|(order, among)| {
        let column = |at: usize| order.iter().map(|part| part[at]).collect::<Vec<f64>>();
        first_third(&column(among), &column(2), totals[among])
    })
}

/// The sum of `shares` over the first third of `total` lines. A part across the cut counts pro rata.
fn first_third(sizes: &[f64], shares: &[f64], total: f64) -> f64 {
    let mut left = total / 3.0;
    let mut found = 0.0;
    for (&size, share) in sizes.iter().zip(shares).filter(|(size, _)| **size > 0.0) {
        found += share * (left / size).clamp(0.0, 1.0);
        left -= size;
    }
    found
}

/// The mean in per cent, with its standard error.
fn figure(scores: impl Iterator<Item = f64>) -> String {
    let scores: Vec<f64> = scores.collect();
    let count = scores.len() as f64;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
    format!("{:.1} ± {:.1}", 100.0 * mean, 100.0 * (variance / count).sqrt())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_part_across_the_cut_counts_pro_rata() {
        assert_eq!(super::first_third(&[2.0, 0.0, 4.0, 6.0], &[0.25, 0.0, 0.5, 0.25], 12.0), 0.5);
    }
}
