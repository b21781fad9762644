//! The specialist that looks at every eligible change for code that does the wrong thing.

use super::Specialist;
use crate::agent::session::{Kind, Pass, Question};

pub(super) static SPECIALIST: Specialist = Specialist {
    question: Question {
        name: "correctness",
        version: 4,
        instructions: concat!(include_str!("correctness.md"), include_str!("answer.md")),
    },
    categories: &[
        "logic",
        "crash",
        "data-loss",
        "concurrency",
        "error-handling",
        "resource-leak",
        "api-misuse",
        "performance",
    ],
    add: |_, _, _, _| Ok(()),
};

pub(in crate::agent::passes) static PASS: Pass =
    Pass { name: "correctness", after: &[], kind: Kind::Specialist, run: |work, input| SPECIALIST.run(work, input) };
