//! A part's uses, for a program that hands them to a model.

use super::{Gate, task, untrusted};
use crate::{Part, Side, Use};

impl Gate {
    /// Each of a part's uses as `path:line: code`, in one marked block. `None` if no file that may be shown has one.
    pub fn uses(&self, part: &Part) -> Option<String> {
        let with_code = |used: &Use| {
            let (_, text) = self.files(Side::Head).read(&used.path.to_string()).ok()?;
            let code = task::one_line(text.line(used.line.checked_sub(1)?).trim(), task::LINE_BYTES).0;
            Some(format!("{}:{}: {code}\n", used.path, used.line))
        };
        let lines: String = part.uses.iter().filter_map(with_code).collect();
        (!lines.is_empty()).then(|| self.redactor.again(&untrusted::block("uses", &lines)))
    }
}
