//! The CI logs that a verdict can rest on.

use crate::agent::gate::{self, Share, Task, tokens};
use crate::agent::passes::evidence::Cited;
use crate::base::text::{Text, squeezed};
use crate::{Background, Citation, Gate, Within};

/// The trimmed logs as a model sees them, and the passing checks whose logs can be offered.
pub(super) struct Logs {
    read: Vec<(String, Within, Text)>,
    pub offered: Vec<String>,
}

impl Logs {
    pub fn of(gate: &Gate, background: &Background) -> Self {
        let name = |check: &String| squeezed(&gate.redacted(check));
        let mut read: Vec<_> = (background.logs.iter())
            .map(|log| {
                let within = if log.passed { Within::PassingLog } else { Within::Log };
                (name(&log.check), within, Text::from(gate.redacted(&log.text)))
            })
            .collect();
        // A passing check's log is here only because the reviewer asked, so it must not be crowded out.
        read.sort_by_key(|(_, within, _)| *within != Within::PassingLog);
        Self { read, offered: background.passing_checks.iter().map(name).collect() }
    }

    /// Adds each log, or its end if the prompt has no room for all. Gives how many lines it left out of each.
    pub fn show(&self, task: &mut Task<'_>) -> Vec<u32> {
        let mut left_out = Vec::new();
        for (index, (check, within, text)) in self.read.iter().enumerate() {
            let (is_asked, left) = (*within == Within::PassingLog, self.read.len() - index);
            let heading = format!("=== {check}\n");
            let share = task.room(Share::Related) / if is_asked { left.min(2) } else { left };
            let mut room = share.saturating_sub(tokens(&heading));
            let fitting = |line: String| {
                room = room.checked_sub(tokens(&line))?;
                Some(line)
            };
            let numbered = (0..text.line_count()).rev().map(|row| format!("{}   {}\n", row + 1, text.line(row)));
            let mut lines: Vec<String> = numbered.map_while(fitting).collect();
            left_out.push(text.line_count() - lines.len() as u32);
            if lines.len() < text.line_count() as usize {
                task.notes.push(format!("the model saw only the last {} lines of the log of {check}", lines.len()));
            }
            if !lines.is_empty() {
                lines.push(heading);
                lines.reverse();
                task.say(if is_asked { "The log of a check that passed:" } else { "The log of a check that failed:" });
                task.data("CI log", Share::Related, &lines.concat());
            }
        }
        if !self.offered.is_empty() {
            task.say("These checks passed. You cannot read their logs, but the reviewer can be offered one:");
            task.data("passing checks", Share::Subject, &self.offered.join("\n"));
        }
        left_out
    }

    /// The citation, or what is wrong with it. It is `None` if no log has that name. `left_out` is from [`Self::show`].
    pub fn cite(&self, cited: &Cited, left_out: &[u32]) -> Option<Result<Citation, String>> {
        let named = self.read.iter().zip(left_out).filter(|((check, ..), _)| check == cited.path.trim());
        named
            .map(|((check, within, text), &left_out)| {
                gate::cite_near(text, *within, check, cited.line(), &cited.quote, |line| line > left_out)
            })
            .reduce(Result::or)
    }
}
