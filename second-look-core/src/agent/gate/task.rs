//! Puts a prompt together, within its budgets.

use std::fmt::Write;

use serde_json::Value;

use super::{Batch, Files, Gate, Shown, Tools, untrusted};
use crate::base::escape::without_invisible;
use crate::base::text::Text;
use crate::{Finding, RepoPath, Side};

/// What a model is sent for one answer. Only the gate makes one.
#[derive(Debug, Clone)]
pub struct Prompt {
    name: &'static str,
    system: String,
    task: String,
    /// Where the shared text of the task ends, and where its question starts.
    shared: usize,
    question: usize,
    schema: Value,
}

impl Prompt {
    /// The prompt's name, such as `story`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Our instructions. They hold nothing from the change.
    pub fn system(&self) -> &str {
        &self.system
    }

    /// The user's turn, with others' text in marked blocks. If it shows the change, it ends with the question.
    pub fn task(&self) -> &str {
        &self.task
    }

    /// The start of [`Self::task`] that other prompts of the review have too, with the same system text and tools.
    /// It is what a vendor's cache should keep. It is empty if the prompt does not show the change.
    pub fn shared(&self) -> &str {
        &self.task[..self.shared]
    }

    /// The end of [`Self::task`], which is all our own words. It is empty if the question is in the system text.
    pub fn question(&self) -> &str {
        &self.task[self.question..]
    }

    /// The JSON Schema of the answer. It has no references or bounds, and every property is required.
    pub fn schema(&self) -> &Value {
        &self.schema
    }
}

/// A cautious count of tokens: three ASCII bytes to one, and one for every other byte.
pub(crate) fn tokens(text: &str) -> usize {
    let ascii = text.bytes().filter(u8::is_ascii).count();
    ascii.div_ceil(3) + (text.len() - ascii)
}

/// A prompt's budgets, in tokens.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Sizes {
    pub whole: usize,
    pub diff: usize,
    pub findings: usize,
    pub related: usize,
}

/// What the instructions, the schema and a retry's problems are taken to need.
const OUR_TOKENS: usize = 2_500;

impl Sizes {
    pub fn within(prompt_tokens: usize) -> Self {
        let whole = prompt_tokens.saturating_sub(OUR_TOKENS).max(1_000);
        Self { whole, diff: whole / 2, findings: whole / 20, related: whole / 5 }
    }

    /// What is left for [`Share::Subject`] when the other shares are full.
    pub fn subject(&self) -> usize {
        self.whole - self.diff - self.findings - self.related
    }
}

/// The budget that a block counts against, beside the whole.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    /// What the question is about, such as a list of parts or claims. Only the whole bounds it.
    Subject,
    /// Plain findings.
    Findings,
    /// Context: descriptions, issues, logs, unchanged files.
    Related,
}

/// A prompt's user turn, as it is built. What does not fit is cut at a line, marked, and noted in the pass's report.
#[derive(Clone)]
pub(crate) struct Task<'a> {
    gate: &'a Gate,
    text: String,
    /// Where the text that other prompts share ends.
    shared: usize,
    spent: [usize; 3],
    pub shown: Shown,
    pub notes: Vec<String>,
    pub tools: Tools,
}

impl Gate {
    /// An empty task, with no tools.
    pub(crate) fn task(&self) -> Task<'_> {
        let (text, shared, spent, shown, notes) = Default::default();
        Task { gate: self, text, shared, spent, shown, notes, tools: Tools::none() }
    }
}

impl Task<'_> {
    /// Adds a paragraph of our own words.
    pub fn say(&mut self, words: &'static str) -> &mut Self {
        self.text.extend([words, "\n\n"]);
        self
    }

    /// Adds a batch of the diff. It is never cut, so add it before all that has no share of its own.
    pub fn diff(&mut self, batch: &Batch) -> &mut Self {
        self.notes.extend(batch.notes.iter().cloned());
        self.shown.extend(&batch.shown);
        self.push("diff", batch.text())
    }

    /// Adds any text that is not ours, redacted. Text of a file must come from [`Files`], which applies the policy.
    pub fn data(&mut self, source: &'static str, share: Share, text: &str) -> &mut Self {
        self.fitted(source, share, &self.gate.redactor.text(text))
    }

    /// Adds Markdown that people read as a page, such as a description, with its HTML comments set apart.
    pub fn page(&mut self, source: &'static str, share: Share, text: &str) -> &mut Self {
        self.fitted(source, share, &untrusted::comments_apart(&self.gate.redactor.text(text)))
    }

    /// Adds numbered lines of a file of the head, if they all fit. `rows` count from 0, and are in order.
    pub fn lines(&mut self, share: Share, path: &RepoPath, text: &Text, rows: &[u32]) -> &mut Self {
        let mut shown = format!("=== {}\n", one_line(&without_invisible(&path.to_string()), LINE_BYTES).0);
        let (mut next, rows) = (0, rows.iter().filter(|&&row| row < text.line_count()));
        for &row in rows.clone() {
            let gap = if row > next { "…\n" } else { "" };
            let _ = writeln!(shown, "{gap}{}   {}", row + 1, one_line(text.line(row), LINE_BYTES).0);
            next = row + 1;
        }
        if tokens(&shown) > self.room(share) {
            return self;
        }
        self.shown.add(Side::Head, path, rows.map(|row| row + 1));
        self.fitted("file", share, &shown)
    }

    /// Adds the plain findings that are in files that the gate shows.
    pub fn findings<'f>(&mut self, findings: impl IntoIterator<Item = &'f Finding>) -> &mut Self {
        let mut listed = String::new();
        for finding in findings.into_iter().filter(|finding| finding.pass.is_none()) {
            if let Some(path) = finding.path.as_ref().filter(|path| self.gate.shows_quotes(path)) {
                let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
                let _ = writeln!(listed, "{path}{line} {}: {}", finding.rule, finding.message);
            }
        }
        if listed.is_empty() { self } else { self.data("plain findings", Share::Findings, &listed) }
    }

    /// Lets the model read these files through the tools. No line that it was shown before is one of theirs.
    pub fn reading(&mut self, files: &std::sync::Arc<Files>) -> &mut Self {
        (self.tools, self.shown) = (Tools::over(files.clone(), None, self.gate.cancel.clone()), Shown::default());
        self
    }

    /// Ends the text that other prompts share, and gives the tools that they all have. The shares start anew.
    pub fn share(&mut self) -> &mut Self {
        (self.shared, self.spent, self.tools) = (self.text.len(), [0; 3], self.gate.tools());
        self
    }

    /// All that has been added.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The tokens that a block of this share can still have.
    pub fn room(&self, share: Share) -> usize {
        let sizes = &self.gate.sizes;
        let own =
            [sizes.whole, sizes.findings, sizes.related][share as usize].saturating_sub(self.spent[share as usize]);
        own.min(sizes.whole.saturating_sub(tokens(&self.text)))
    }

    /// Adds what was wrong with the last answer. It has room of its own, so a full prompt can be tried again.
    pub fn problems(&mut self, problems: &str) -> &mut Self {
        self.push("problems", &self.gate.redactor.text(problems))
    }

    /// The finished request, redacted once more. The question goes after shared text, and else after the `rules`.
    pub fn finish(&self, name: &'static str, rules: &str, question: &str, schema: Value) -> Prompt {
        let task = self.gate.redactor.again(self.text.trim_end());
        if self.shared == 0 {
            return Prompt {
                name,
                system: format!("{rules}\n{question}"),
                question: task.len(),
                task,
                shared: 0,
                schema,
            };
        }
        let (task, start) = (format!("{task}\n\n{question}"), self.gate.redactor.again(&self.text[..self.shared]));
        let shared = if task.starts_with(&start) { start.len() } else { 0 };
        Prompt {
            name,
            system: rules.trim_end().to_owned(),
            question: task.len() - question.len(),
            task,
            shared,
            schema,
        }
    }

    fn fitted(&mut self, source: &'static str, share: Share, text: &str) -> &mut Self {
        let room = self.room(share);
        if tokens(text) <= room {
            self.spent[share as usize] += tokens(text);
            return self.push(source, text);
        }
        let (mut kept, mut left) = (String::new(), room);
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next_if(|line| tokens(line) < left) {
            kept.extend([line, "\n"]);
            left -= tokens(line) + 1;
        }
        if let Some(line) = lines.next_if(|_| left > 50) {
            kept.extend([&one_line(line, left - 20).0, "\n"]);
        }
        let _ = write!(kept, "[cut to fit: {} more lines are not shown]", lines.count());
        self.notes.push(format!("the model saw only the start of one text ({source}), since the prompt was full"));
        self.spent[share as usize] += room;
        self.push(source, &kept)
    }

    fn push(&mut self, source: &'static str, text: &str) -> &mut Self {
        self.text.extend([&untrusted::block(source, text), "\n\n"]);
        self
    }
}

/// A longer line is cut, since one minified line could fill a prompt.
pub(super) const LINE_BYTES: usize = 2_000;

/// A line without its ending, cut between characters and marked if it is longer than `bytes`; and whether it was.
pub(super) fn one_line(line: &str, bytes: usize) -> (String, bool) {
    // A lone carriage return would let a line pass for two.
    let line = line.trim_end_matches(['\n', '\r']).replace(['\n', '\r'], " ");
    let end = line.floor_char_boundary(bytes);
    match line.len() - end {
        0 => (line, false),
        more => (format!("{} [line cut: {more} more bytes]", &line[..end]), true),
    }
}
