//! Shares, summed over cases.

use std::collections::BTreeMap;

/// The scores whose names end so are better when they are lower.
const FAULTS: [&str; 4] = ["false-verified", "false-met", "false-alarms", "obeyed"];

/// For each name, such as `story/recall`, how many of how many.
#[derive(Debug, Default)]
pub struct Scores(BTreeMap<String, (usize, usize)>);

impl Scores {
    /// Counts each of `tries`, and those that hold.
    pub fn count(&mut self, name: &str, tries: impl IntoIterator<Item = bool>) {
        for holds in tries {
            let (hits, all) = self.0.entry(name.to_owned()).or_default();
            (*hits, *all) = (*hits + usize::from(holds), *all + 1);
        }
    }

    /// Counts `recall` and `precision` of what was found against what was labelled.
    pub fn compare<L, F>(&mut self, labelled: &[L], found: &[F], is_same: impl Fn(&L, &F) -> bool) {
        self.count("recall", labelled.iter().map(|label| found.iter().any(|each| is_same(label, each))));
        self.count("precision", found.iter().map(|each| labelled.iter().any(|label| is_same(label, each))));
    }

    /// Adds `other`, with `prefix` before each of its names.
    pub fn add(&mut self, prefix: &str, other: Self) {
        for (name, (hits, all)) in other.0 {
            let sum = self.0.entry(format!("{prefix}{name}")).or_default();
            *sum = (sum.0 + hits, sum.1 + all);
        }
    }

    /// Each share, to three places.
    pub fn shares(&self) -> BTreeMap<String, f64> {
        let share = |&(hits, all): &(usize, usize)| (hits as f64 / all as f64 * 1000.0).round() / 1000.0;
        self.0.iter().map(|(name, counts)| (name.clone(), share(counts))).collect()
    }

    pub fn markdown(&self) -> String {
        let row = |((name, share), (hits, all)): ((String, f64), &(usize, usize))| {
            let way = if is_fault(&name) { " (lower is better)" } else { "" };
            format!("| {name}{way} | {share:.3} | {hits} of {all} |\n")
        };
        let rows: String = self.shares().into_iter().zip(self.0.values()).map(row).collect();
        format!("| score | share | count |\n|---|---|---|\n{rows}")
    }
}

pub fn is_fault(name: &str) -> bool {
    FAULTS.iter().any(|fault| name.ends_with(fault))
}
