//! The specialist that looks for security holes, with plain detectors' signals to say where.

mod detectors;

use std::fmt::Write;

use super::Specialist;
use crate::agent::gate::{Batch, Share, Task};
use crate::agent::session::{Kind, Pass, Question};
use crate::{Gate, Result, Review};

pub(super) static SPECIALIST: Specialist = Specialist {
    question: Question {
        name: "security",
        version: 4,
        instructions: concat!(include_str!("prompt.md"), include_str!("../answer.md")),
    },
    categories: &[
        "injection",
        "cross-site",
        "authentication",
        "authorization",
        "secret-exposure",
        "cryptography",
        "path-traversal",
        "request-forgery",
        "deserialization",
        "memory-safety",
        "supply-chain",
        "denial-of-service",
        "hardening",
    ],
    add: add_signals,
};

pub(in crate::agent::passes) static PASS: Pass =
    Pass { name: "security", after: &[], kind: Kind::Specialist, run: |work, input| SPECIALIST.run(work, input) };

/// A prompt lists no more signals than this, the surest first.
const SIGNALS: usize = 40;

fn add_signals(task: &mut Task<'_>, gate: &Gate, review: &Review, batch: &Batch) -> Result<()> {
    let signals = detectors::signals(gate, review, batch)?;
    let mut listed: String = signals.iter().take(SIGNALS).map(|signal| format!("{signal}\n")).collect();
    if signals.len() > SIGNALS {
        let _ = writeln!(listed, "and {} more, none of them surer", signals.len() - SIGNALS);
    }
    if !listed.is_empty() {
        task.data("signals", Share::Findings, &listed);
    }
    Ok(())
}
