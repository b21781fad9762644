//! Where a run of changed lines stands, in terms that stay the same when lines shift.

use super::keys::digest;

/// How many lines are searched on each side for one with a letter or digit.
const REACH: usize = 50;

/// A digest for each side of the unchanged lines up to the nearest with a letter or digit. The
/// brackets on the way count, since a line may move across just one.
pub(super) fn neighbours(above: &[&[u8]], below: &[&[u8]], is_in_entity: bool) -> [String; 2] {
    let (above, mut below) = (up_to_a_word(above.iter().rev()), up_to_a_word(below.iter()));
    // What follows an entity at the top level says nothing of a place in it, and a rebase may change it.
    if is_in_entity && below.len() > 1 {
        below.pop_if(|line| has_word(line) && !line[0].is_ascii_whitespace());
    }
    [above, below].map(|lines| digest(lines.iter().map(|line| line.trim_ascii()).filter(|line| !line.is_empty())))
}

fn up_to_a_word<'a>(lines: impl Iterator<Item = &'a &'a [u8]>) -> Vec<&'a [u8]> {
    let mut taken = Vec::new();
    for &line in lines.take(REACH) {
        taken.push(line);
        if has_word(line) {
            break;
        }
    }
    taken
}

fn has_word(line: &[u8]) -> bool {
    line.iter().any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}

/// The line of each `#if`, `#else` and the like, with a digest of the conditions that hold after it.
pub(super) struct Conditions(Vec<(usize, Option<String>)>);

impl Conditions {
    pub fn of(text: &[u8]) -> Self {
        let mut open: Vec<String> = Vec::new();
        let mut after = Vec::new();
        for (line, number) in text.split(|&byte| byte == b'\n').zip(1..) {
            let Some(directive) = line.trim_ascii().strip_prefix(b"#").map(<[u8]>::trim_ascii) else { continue };
            let within = |outer: Option<&String>| digest([outer.map_or(&[][..], String::as_bytes), directive]);
            if directive.starts_with(b"if") {
                open.push(within(open.last()));
            } else if directive.starts_with(b"el") {
                let before = open.pop();
                open.push(within(before.as_ref()));
            } else if directive.starts_with(b"endif") {
                open.pop();
            } else {
                continue;
            }
            after.push((number, open.last().cloned()));
        }
        Self(after)
    }

    /// The digest of the conditions that enclose a line, if any do.
    pub fn at(&self, line: u32) -> Option<String> {
        self.0[..self.0.partition_point(|(number, _)| *number < line as usize)].last()?.1.clone()
    }
}
