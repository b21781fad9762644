//! Many ordinary commits, beside another build of Second Look.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use crate::checkout::Checkout;
use crate::measure::Cost;
use crate::{Arguments, Result};

/// The reviews of one commit.
const COLUMNS: [&str; 5] = ["cold", "warm", "once more", "working tree", "after an edit"];

/// Milliseconds of CPU for each of [`COLUMNS`].
type Costs = [f64; COLUMNS.len()];

/// Prints the mean cost of the commits in `list`, which has a line such as `{"repo": "owner/name", "head": "…"}` for each.
pub fn print(list: &Path, arguments: &Arguments, program: &Path) -> Result<()> {
    let other = arguments.against.as_deref().map(Path::canonicalize).transpose()?;
    let programs: Vec<&Path> = [program].into_iter().chain(other.as_deref()).collect();
    let mut commits: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for line in std::fs::read_to_string(list)?.lines().step_by(arguments.every as usize) {
        let case: serde_json::Value = serde_json::from_str(line)?;
        let field = |name: &str| case[name].as_str().map(str::to_owned).ok_or(format!("{line} has no `{name}`"));
        commits.entry(field("repo")?).or_default().push(field("head")?);
    }
    commits.retain(|repository, _| repository.contains(&arguments.only));
    println!(
        "| mean CPU ms, this build and the other | {} |\n|---|{}",
        COLUMNS.join(" | "),
        "--:|".repeat(COLUMNS.len())
    );
    let mut all = Vec::new();
    for (repository, commits) in &commits {
        let checkout = Checkout::empty(repository, &arguments.clones)?;
        let costs = commits.iter().map(|commit| measure(&checkout, commit, &programs)).collect::<Result<Vec<_>>>()?;
        println!("{}", row(repository, &costs));
        all.extend(costs);
    }
    println!("{}", row(&format!("all {}", all.len()), &all));
    Ok(())
}

/// `commits` has each program's costs for each commit.
fn row(name: &str, commits: &[Vec<Costs>]) -> String {
    let mean = |program: usize, column: usize| {
        format!("{:.0}", commits.iter().map(|costs| costs[program][column]).sum::<f64>() / commits.len() as f64)
    };
    let programs = 0..commits.first().map_or(0, Vec::len);
    let cell = |column| programs.clone().map(|program| mean(program, column)).collect::<Vec<_>>().join(", ");
    format!("| {name} | {} |", (0..COLUMNS.len()).map(cell).collect::<Vec<_>>().join(" | "))
}

fn measure(checkout: &Checkout, commit: &str, programs: &[&Path]) -> Result<Vec<Costs>> {
    let (parent, backwards) = (format!("{commit}^"), format!("{commit}..{commit}^"));
    checkout.git(&["checkout", "-q", "--force", "--detach", commit])?;
    checkout.git(&["clean", "-qdxf"])?;
    let changed = checkout.paths(&["diff", "-z", "--name-only", "--diff-filter=AM", &parent, commit])?;
    // Files written in the same second as the index are all read again.
    std::thread::sleep(Duration::from_millis(1100));
    checkout.git(&["reset", "-q", &parent])?;
    let edited = changed.get(changed.len() / 2).map(|path| checkout.path("repo").join(path)).filter(|it| it.is_file());
    let of_program = |program: &&Path| -> Result<Costs> {
        let review = |target: &str, home: &Path| -> Result<f64> {
            Ok(Cost::of(checkout.command(program, &["review", target]).env("HOME", home), &[0])?.cpu_ms)
        };
        let homes = [tempfile::tempdir()?, tempfile::tempdir()?, tempfile::tempdir()?];
        let [cold, warm, working] = homes.each_ref().map(tempfile::TempDir::path);
        review(&backwards, warm)?;
        review(&backwards, working)?;
        let committed = [review(commit, cold)?, review(commit, warm)?, review(commit, warm)?];
        let first = review("--worktree", working)?;
        if let Some(path) = &edited {
            std::fs::File::options().append(true).open(path)?.write_all(b"\n")?;
        }
        Ok([committed[0], committed[1], committed[2], first, review("--worktree", working)?])
    };
    programs.iter().map(of_program).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_has_each_programs_mean() {
        let commits = [vec![[1.0; 5], [10.0; 5]], vec![[3.0, 5.0, 7.0, 9.0, 11.0], [30.0; 5]]];
        assert_eq!(super::row("shop", &commits), "| shop | 2, 20 | 3, 20 | 4, 20 | 5, 20 | 6, 20 |");
    }
}
