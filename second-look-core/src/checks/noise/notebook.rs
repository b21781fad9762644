//! Sets apart what running a notebook wrote into it.

use crate::checks::outcome::{Proven, Rows};
use crate::lang::examined::Examined;
use crate::{Noise, NoiseLabel, Side};

const SUBJECT: &str = "counters and outputs";
const BLIND_SPOT: &str = "not checked: that the cells give these outputs, which can hold private data or scripts";

/// The changed rows that hold only a cell's counter, its timings or its outputs.
pub(crate) fn outputs(examined: &Examined<'_>) -> Option<Proven> {
    let (file, mut rows) = (examined.file, Vec::new());
    for side in Side::BOTH.into_iter().filter(|&side| !examined.outline(side).outputs.is_empty()) {
        let own: Vec<u32> = file.changed_rows(side).filter(|&row| examined.outline(side).is_output(row)).collect();
        let run = |run: &[u32]| Rows { file: examined.index, side, rows: run[0]..run[0] + run.len() as u32 };
        rows.extend(own.chunk_by(|a, b| a + 1 == *b).map(run));
    }
    // A fixture may be there for its outputs.
    (!rows.is_empty() && examined.noise.is_none()).then(|| Proven {
        name: format!("{SUBJECT} in {}", file.path),
        subject: Some(SUBJECT.to_owned()),
        noise: Noise::claimed(NoiseLabel::Generated, BLIND_SPOT),
        rows,
    })
}
