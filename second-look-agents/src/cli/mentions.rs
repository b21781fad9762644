//! Keeps a CLI from reading `@path` or `$name` in a task as an order to load a file.
//!
//! Each such sign gives way to a character that the task does not hold, so the swap can be undone
//! exactly in what the model writes.

use std::collections::HashSet;

use serde_json::Value;

/// From an ASCII character to its full-width form, which models read as the same sign.
const FULL_WIDTH: u32 = 0xfee0;
/// Where to look for a stand-in when the task holds the full-width form.
const SPARE: char = '\u{2460}';

/// The signs that a task holds, each with its stand-in.
#[derive(Clone)]
pub(super) struct Mentions(Vec<(char, char)>);

impl Mentions {
    pub(super) fn new(signs: &[char], task: &str) -> Self {
        let mut taken: HashSet<char> = task.chars().filter(|c| !c.is_ascii()).collect();
        let pair = |sign: &char| {
            let mut choices = char::from_u32(u32::from(*sign) + FULL_WIDTH).into_iter().chain(SPARE..=char::MAX);
            (*sign, choices.find(|choice| !choice.is_whitespace() && taken.insert(*choice)).unwrap_or('?'))
        };
        Self(signs.iter().filter(|sign| task.contains(**sign)).map(pair).collect())
    }

    /// Signs that nothing follows, as in a hunk's `@@`, name nothing and stay.
    pub(super) fn disarm(&self, task: &str) -> String {
        let mut names_nothing = true;
        let swap = |c: char| match self.0.iter().find(|(sign, _)| *sign == c) {
            Some((_, stand_in)) if !names_nothing => *stand_in,
            Some(_) => c,
            None => {
                names_nothing = matches!(c, ' ' | '\n');
                c
            }
        };
        let backwards: String = task.chars().rev().map(swap).collect();
        backwards.chars().rev().collect()
    }

    /// For the system prompt.
    pub(super) fn note(&self) -> String {
        let sentence = |(sign, stand_in): &(char, char)| {
            format!("In the task, {stand_in} stands for {sign} and is no defect: the real text has {sign} there.")
        };
        self.0.iter().map(sentence).collect::<Vec<_>>().join(" ")
    }

    /// Puts the signs back in a model's text. JSON may spell a stand-in as an escape.
    pub(super) fn restore(&self, text: &str) -> String {
        if self.0.is_empty() {
            return text.to_owned();
        }
        let plain = serde_json::from_str::<Value>(text).map_or_else(|_| text.to_owned(), |json| json.to_string());
        plain.chars().map(|c| self.0.iter().find(|(_, stand_in)| *stand_in == c).map_or(c, |pair| pair.0)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mention_is_left_and_every_text_comes_back() {
        let alphabet = ['@', '$', '＠', '①', ' ', '\n', '/'];
        // Every text of five of these characters.
        for number in 0..alphabet.len().pow(5) {
            let task: String = (0..5).map(|at| alphabet[number / alphabet.len().pow(at) % alphabet.len()]).collect();
            let mentions = Mentions::new(&['@', '$'], &task);
            let sent = mentions.disarm(&task);
            for (at, _) in sent.match_indices(['@', '$']) {
                let rest = sent[at..].trim_start_matches(['@', '$']);
                assert!(rest.is_empty() || rest.starts_with([' ', '\n']), "{sent:?}");
            }
            assert_eq!(mentions.restore(&sent), task);
        }
    }

    #[test]
    fn a_hunk_keeps_its_header_and_an_escape_is_restored() {
        let task = "@@ P1\n+ @/etc/hosts @@/../x";
        let mentions = Mentions::new(&['@', '$'], task);
        assert_eq!(mentions.disarm(task), "@@ P1\n+ ＠/etc/hosts ＠＠/../x");
        assert_eq!(mentions.restore(r#"{"quote": "\uFF20/etc/hosts ＄"}"#), r#"{"quote":"@/etc/hosts ＄"}"#);
    }
}
