//! One pass over a text for the words that the scanners wait for.
//!
//! A regular expression is compiled and run only once a text has one of its cues. Most texts have none, and compiling
//! them all costs as much as the rest of a small review's scan.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex::{Captures, Regex};

use super::{cookie, name, sign_in};

/// An expression, after the cues of which each match holds one, in either case.
pub(super) type Form = (&'static [&'static str], &'static str);

/// What a word is a cue for.
#[derive(Clone, Copy)]
enum For {
    Credential,
    SigningIn,
    Cookie,
    /// One of [`sign_in::forms`], by index.
    Form(usize),
}

struct Finder {
    words: AhoCorasick,
    /// By the word's index.
    meanings: Vec<For>,
    forms: Vec<(&'static str, OnceLock<Regex>)>,
}

static FINDER: LazyLock<Finder> = LazyLock::new(|| {
    let words = name::stems().map(|word| (word, For::Credential));
    let words = words.chain(sign_in::words_for().map(|word| (word, For::SigningIn)));
    let words = words.chain(cookie::CUES.map(|word| (word, For::Cookie)));
    let cues =
        sign_in::forms().enumerate().flat_map(|(at, (cues, _))| cues.iter().map(move |&cue| (cue, For::Form(at))));
    let (words, meanings): (Vec<&str>, Vec<For>) = words.chain(cues).unzip();
    let words = AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA)).build(words);
    let forms = sign_in::forms().map(|(_, pattern)| (pattern, OnceLock::new())).collect();
    Finder { words: words.expect("the tests build it"), meanings, forms }
});

/// The cues in one text.
#[derive(Default)]
pub(super) struct Cues {
    /// Each name that holds a word for a credential, once.
    pub credentials: Vec<Range<usize>>,
    /// Each name that holds a word for signing in, once.
    pub signing_in: Vec<Range<usize>>,
    pub has_cookie: bool,
    /// A bit for each form.
    forms: u64,
}

impl Cues {
    pub fn of(text: &str) -> Self {
        let mut cues = Self::default();
        for word in FINDER.words.find_overlapping_iter(text) {
            let add = |names: &mut Vec<Range<usize>>| {
                let is_new = names.last().is_none_or(|last| last.end <= word.start());
                names.extend(is_new.then(|| name::around(text, word.range())));
            };
            match FINDER.meanings[word.pattern()] {
                For::Credential => add(&mut cues.credentials),
                For::SigningIn => add(&mut cues.signing_in),
                For::Cookie => cues.has_cookie = true,
                For::Form(at) => cues.forms |= 1 << at,
            }
        }
        cues
    }

    /// Each match of a form in that text, after the form's index.
    pub fn matches<'t>(&self, text: &'t str) -> impl Iterator<Item = (usize, Captures<'t>)> {
        let cued = FINDER.forms.iter().enumerate().filter(|(at, _)| self.forms & 1 << at != 0);
        cued.flat_map(move |(at, (pattern, regex))| {
            let regex = regex.get_or_init(|| Regex::new(pattern).expect("the tests compile it"));
            regex.captures_iter(text).map(move |groups| (at, groups))
        })
    }
}

#[cfg(test)]
mod tests {
    use regex_syntax::hir::{Class, Hir, HirKind};

    use super::*;

    fn drawn(tree: &Hir, random: &mut fastrand::Rng) -> String {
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

    #[test]
    fn no_match_is_missed_for_want_of_a_cue() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut check = |pattern: &str, is_cued: &dyn Fn(&str) -> bool| {
            let (tree, regex) = (regex_syntax::parse(pattern).unwrap(), Regex::new(pattern).unwrap());
            let texts = (0..300).map(|_| drawn(&tree, &mut random)).filter(|text| regex.is_match(text));
            let (found, missed): (Vec<String>, Vec<String>) = texts.partition(|text| is_cued(text));
            assert!(found.len() > 100 && missed.is_empty(), "{pattern}: {:?}", missed.first());
        };
        for (index, (_, pattern)) in sign_in::forms().enumerate() {
            check(pattern, &|text| Cues::of(text).matches(text).any(|(form, _)| form == index));
        }
        check(cookie::WRITTEN.as_str(), &|text| Cues::of(text).has_cookie);
    }
}
