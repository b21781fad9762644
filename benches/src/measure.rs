//! What a process costs.

use std::io::{Read, Seek};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

use crate::Result;

/// A program that has taken this long over its runs is not run again.
const ENOUGH_MS: f64 = 10_000.0;

/// The cost of a process with its children.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cost {
    /// User and system time, over all threads.
    pub cpu_ms: f64,
    pub wall_ms: f64,
    /// The peak resident size, mapped files included.
    pub memory_mib: f64,
}

impl Cost {
    /// Runs `command` with its output discarded. It must exit with one of `codes`.
    pub fn of(command: &mut Command, codes: &[i32]) -> Result<Self> {
        let mut errors = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(errors.try_clone()?);
        let started = Instant::now();
        let used = command.spawn().map_err(|cause| format!("cannot start {command:?}: {cause}"))?.wait4()?;
        let wall = started.elapsed();
        if !used.status.code().is_some_and(|code| codes.contains(&code)) {
            let mut said = Vec::new();
            errors.rewind().and_then(|()| errors.read_to_end(&mut said))?;
            return Err(format!("{command:?} failed ({}): {}", used.status, String::from_utf8_lossy(&said)).into());
        }
        Ok(Self {
            cpu_ms: (used.rusage.utime + used.rusage.stime).as_secs_f64() * 1e3,
            wall_ms: wall.as_secs_f64() * 1e3,
            memory_mib: used.rusage.maxrss as f64 / f64::from(1 << 20),
        })
    }
}

/// The runs of one program.
#[derive(Default)]
pub struct Runs(Vec<Cost>);

impl Runs {
    /// Runs it once more, unless it has taken long enough.
    pub fn add(&mut self, run: impl FnOnce() -> Result<Cost>) -> Result<()> {
        if self.0.iter().map(|cost| cost.wall_ms).sum::<f64>() < ENOUGH_MS {
            self.0.push(run()?);
        }
        Ok(())
    }

    /// The median of each figure, if it ran at all.
    pub fn median(&self) -> Option<Cost> {
        let median = |figure: fn(&Cost) -> f64| {
            let mut figures: Vec<f64> = self.0.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            (figures[(figures.len() - 1) / 2] + figures[figures.len() / 2]) / 2.0
        };
        (!self.0.is_empty()).then(|| Cost {
            cpu_ms: median(|cost| cost.cpu_ms),
            wall_ms: median(|cost| cost.wall_ms),
            memory_mib: median(|cost| cost.memory_mib),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_figure_has_its_own_median() {
        let cost = |(cpu_ms, wall_ms, memory_mib)| Cost { cpu_ms, wall_ms, memory_mib };
        let mut runs = Runs::default();
        assert_eq!(runs.median(), None);
        for figures in [(9.0, 1.0, 5.0), (1.0, 2.0, 6.0), (2.0, ENOUGH_MS, 4.0), (0.0, 0.0, 0.0)] {
            runs.add(|| Ok(cost(figures))).unwrap();
        }
        assert_eq!(runs.median(), Some(cost((2.0, 2.0, 5.0))));
    }

    #[test]
    fn a_program_that_fails_is_not_measured() {
        let failure = Cost::of(Command::new("git").arg("--no-such-flag"), &[0]).unwrap_err();
        assert!(failure.to_string().contains("failed ("), "{failure}");
    }
}
