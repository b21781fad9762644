//! Regular expressions that are compiled and run only on a text that could match. Most texts cannot, and compiling
//! them all costs as much as the rest of a small review's scan.

use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::{Captures, Regex};

/// An expression, after the cues of which each match holds one, in either case.
pub(super) type Form = (&'static [&'static str], &'static str);

pub(super) struct Cued {
    forms: Vec<(&'static str, OnceLock<Regex>)>,
    cues: AhoCorasick,
    /// The index of each cue's form.
    owners: Vec<usize>,
}

impl Cued {
    pub fn new(forms: impl IntoIterator<Item = Form>) -> Self {
        let forms: Vec<Form> = forms.into_iter().collect();
        let cues = forms.iter().enumerate().flat_map(|(index, (cues, _))| cues.iter().map(move |cue| (*cue, index)));
        let (cues, owners): (Vec<&str>, Vec<usize>) = cues.unzip();
        let cues = AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(cues);
        let forms = forms.into_iter().map(|(_, pattern)| (pattern, OnceLock::new())).collect();
        Self { forms, cues: cues.expect("the tests build it"), owners }
    }

    /// Each match, after the index of its form.
    pub fn matches<'t>(&self, text: &'t str) -> Vec<(usize, Captures<'t>)> {
        let mut is_cued = vec![false; self.forms.len()];
        self.cues.find_overlapping_iter(text).for_each(|cue| is_cued[self.owners[cue.pattern()]] = true);
        let cued = self.forms.iter().enumerate().filter(|&(index, _)| is_cued[index]);
        let matches = cued.flat_map(|(index, (pattern, regex))| {
            let regex = regex.get_or_init(|| Regex::new(pattern).expect("the tests compile it"));
            regex.captures_iter(text).map(move |groups| (index, groups))
        });
        matches.collect()
    }

    /// Checks on texts drawn from each expression that it compiles, and that its cues miss no match.
    #[cfg(test)]
    pub fn check(&self) {
        let mut random = fastrand::Rng::with_seed(1);
        for (index, (pattern, _)) in self.forms.iter().enumerate() {
            let (tree, regex) = (regex_syntax::parse(pattern).unwrap(), Regex::new(pattern).unwrap());
            let texts = (0..300).map(|_| tests::drawn(&tree, &mut random)).filter(|text| regex.is_match(text));
            let is_found = |text: &String| self.matches(text).iter().any(|(form, _)| *form == index);
            let (found, missed): (Vec<String>, Vec<String>) = texts.partition(is_found);
            assert!(found.len() > 100 && missed.is_empty(), "{pattern}: {:?}", missed.first());
        }
    }
}

#[cfg(test)]
mod tests {
    use regex_syntax::hir::{Class, Hir, HirKind};

    pub fn drawn(tree: &Hir, random: &mut fastrand::Rng) -> String {
        match tree.kind() {
            HirKind::Empty | HirKind::Look(_) => String::new(),
            HirKind::Literal(literal) => String::from_utf8(literal.0.to_vec()).unwrap(),
            HirKind::Class(Class::Unicode(class)) => random.choice(class.ranges()).unwrap().start().into(),
            HirKind::Class(Class::Bytes(class)) => char::from(random.choice(class.ranges()).unwrap().start()).into(),
            HirKind::Repetition(many) => {
                let count = random.u32(many.min..=many.max.unwrap_or(many.min + 2));
                (0..count).map(|_| drawn(&many.sub, random)).collect()
            }
            HirKind::Capture(group) => drawn(&group.sub, random),
            HirKind::Concat(all) => all.iter().map(|tree| drawn(tree, random)).collect(),
            HirKind::Alternation(any) => drawn(random.choice(any).unwrap(), random),
        }
    }
}
