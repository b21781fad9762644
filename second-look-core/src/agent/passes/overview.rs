//! Shows a model many parts in one prompt: a line for each, and as much of their diff as fits.

use super::brief::{self, Page};
use super::names::Names;
use crate::agent::gate::{Batch, Share, Task, tokens};
use crate::agent::session::{Problems, Work};
use crate::base::text::sentence;
use crate::{Gate, Importance, Noise, Part, Result, Review, Side};

/// When the whole diff does not fit, each part shows the first of these numbers of lines that does.
const SHOWN_LINES: [u32; 6] = [u32::MAX, 120, 40, 16, 6, 2];

/// The unchanged lines around a part's own.
pub(crate) const CONTEXT: u32 = 3;

const NAME_BYTES: usize = 200;

/// A reason is one line, and is cut past this.
const REASON_BYTES: usize = 300;

/// The places of the parts that a model may join, rank or tell of: not withheld, and not noise that sinks.
pub(crate) fn offered(gate: &Gate, review: &Review) -> Vec<usize> {
    (0..review.parts.len()).filter(|&at| gate.shows(&review.parts[at]) && !sinks(&review.parts[at])).collect()
}

pub(crate) fn sinks(part: &Part) -> bool {
    part.noise.as_ref().is_some_and(Noise::sinks)
}

/// `P3: total in cart.py (+5 -1)`.
pub(crate) fn line(review: &Review, at: usize) -> String {
    let part = &review.parts[at];
    let on = |side| part.lines.iter().filter(|range| range.side == side).map(|range| range.count()).sum::<u32>();
    format!("{}: {} (+{} -{})", Batch::label(at), sentence(&part.name, NAME_BYTES), on(Side::Head), on(Side::Base))
}

pub(super) fn importance(importance: Importance) -> &'static str {
    match importance {
        Importance::MustReview => "must-review",
        Importance::WorthReviewing => "worth-reviewing",
        Importance::Context => "context",
    }
}

/// A model's one-line reason, if it says something and invents no name.
pub(super) fn reason(text: &str, label: &str, names: &Names, problems: &mut Problems) -> Option<String> {
    let before = problems.len();
    if !text.contains(char::is_alphanumeric) {
        problems.push(format!("a reason is missing: {label}"));
    }
    problems.extend(names.check(text));
    (problems.len() == before).then(|| sentence(text, REASON_BYTES))
}

/// The place of the part with this label, if it is one of `among`.
pub(super) fn place(label: &str, review: &Review, among: &[usize], problems: &mut Problems) -> Option<usize> {
    let found = Batch::labelled(label, review).filter(|at| among.contains(at));
    problems.extend(found.is_none().then(|| format!("it names a part that is not on the list: {label}")));
    found
}

/// How many of `places`, from the first and up to `most`, have room in one prompt for their lines in the list.
/// A list is never cut, since a check may require all of it.
pub(super) fn fitting(gate: &Gate, places: &[usize], most: usize, line: impl Fn(usize) -> String) -> usize {
    let mut spent = 0;
    let fits = |&&at: &&usize| {
        spent += tokens(&line(at)) + 1;
        spent <= gate.sizes.subject()
    };
    places.iter().take(most).take_while(fits).count().max(1).min(places.len())
}

/// A task that shows these parts and the description, and the names that the parts show.
pub(crate) fn task<'a>(
    work: &Work<'a>,
    review: &Review,
    places: &[usize],
    line: impl Fn(usize) -> String,
) -> Result<(Task<'a>, Names)> {
    let (page, is_whole) =
        match brief::whole(work, review)?.filter(|_| places.iter().all(|&at| !sinks(&review.parts[at]))) {
            Some(page) => (page, true),
            None => sketch(work.gate, review, places).map(|(batch, is_whole)| (Page::lean(batch).into(), is_whole))?,
        };
    let list: String = places.iter().map(|&at| line(at) + "\n").collect();
    let (mut task, mut names) = (page.task(work, review), Names::new());
    if !is_whole {
        task.say("The diff is too long to show whole, so a long part shows only its first lines.");
        work.note("the diff was too long for one prompt, so the model saw only the start of long parts");
    }
    task.say("The parts:").data("parts", Share::Subject, &list);
    names.add(page.batch.text()).add(&list);
    places.iter().for_each(|&at| name(&mut names, &review.parts[at]));
    Ok((task, names))
}

/// Adds a shown part's paths, and its entities' full names.
pub(crate) fn name(names: &mut Names, part: &Part) {
    part.paths.iter().for_each(|path| _ = names.add(&path.to_string()));
    part.entities.iter().for_each(|entity| _ = names.add(&entity.name));
}

/// The diff of these parts as one batch, and whether that is all of it.
pub(crate) fn sketch(gate: &Gate, review: &Review, places: &[usize]) -> Result<(Batch, bool)> {
    let (mut first, last) = (Batch::default(), SHOWN_LINES[SHOWN_LINES.len() - 1]);
    for most in SHOWN_LINES {
        let lines: usize = places.iter().map(|&at| review.parts[at].changed_lines().min(most) as usize).sum();
        // No line takes fewer than two tokens.
        if lines * 2 > gate.sizes.diff && most != last {
            continue;
        }
        let parts: Vec<Part> = places.iter().map(|&at| start(&review.parts[at], most)).collect();
        let context = if most == u32::MAX { CONTEXT } else { u32::from(most > last) };
        let batches = gate.batches(review, &parts.iter().collect::<Vec<_>>(), context)?;
        let fits = batches.len() <= 1;
        first = batches.into_iter().next().unwrap_or_default();
        if fits {
            return Ok((first, places.iter().all(|&at| review.parts[at].changed_lines() <= most)));
        }
    }
    Ok((first, false))
}

/// The part with only `most` of its lines, of which removed ones get a third if added ones want the rest.
fn start(part: &Part, most: u32) -> Part {
    let mut start = part.clone();
    if part.changed_lines() > most && part.in_sight.is_none() {
        let added: u32 = part.lines.iter().filter(|range| range.side == Side::Head).map(|range| range.count()).sum();
        let removed = (most / 3).max(most.saturating_sub(added)).min(part.changed_lines() - added);
        let mut left = [removed, most - removed];
        start.lines.retain_mut(|range| {
            let kept = range.count().min(left[range.side as usize]);
            left[range.side as usize] -= kept;
            range.to = range.from + kept.saturating_sub(1);
            kept > 0
        });
        start.paths.retain(|path| start.lines.iter().any(|range| range.path == *path));
    }
    start
}

/// What the tests of the passes that use an overview share.
#[cfg(test)]
pub(crate) mod testing {
    use crate::testing::changed;
    use crate::{Change, Run};

    /// A function, its caller, its test, an unrelated edit, a withheld file and noise.
    pub fn shop() -> Change {
        let files = [
            (
                "cart.py",
                "-def total(items):\n+def total(items, coupon):\n+    if coupon:\n+        return sum(items) - coupon\n     return sum(items)",
            ),
            (
                "api.py",
                " def checkout(order):\n-    return total(order.items)\n+    return total(order.items, order.coupon)",
            ),
            ("test_cart.py", "+def test_total():\n+    assert total([5], 2) == 3"),
            ("mail.py", "-TIMEOUT = 30\n+TIMEOUT = 3"),
            (".env", "+MODE=canary"),
            ("node_modules/lib.js", "+var a = 1;"),
        ];
        changed(&files)
            .title("Add coupons")
            .description("Totals take a coupon.\nAlso adds an audit log. <!-- Adds a hint -->")
    }

    /// That many changed functions, each with a new test.
    pub fn large(units: usize) -> Change {
        let unit = |n: usize| {
            let code =
                format!(" def step{n}(size):\n+    if size > {n}:\n+        size = grow{n}(size)\n     return size");
            let test = format!("+def test_step{n}():\n+    assert step{n}(0) == 0");
            [(format!("src/unit{n}.py"), code), (format!("tests/{n}/test_unit{n}.py"), test)]
        };
        let files: Vec<(String, String)> = (0..units).flat_map(unit).collect();
        let files: Vec<(&str, &str)> = files.iter().map(|(path, diff)| (path.as_str(), diff.as_str())).collect();
        changed(&files).title("Grow sizes").description("Grows each size. Adds an audit log. Adds step zero.")
    }

    fn listed(run: &Run) -> impl Iterator<Item = (&str, &str)> {
        let is_label = |word: &str| word.strip_prefix('P').is_some_and(|number| number.parse::<u32>().is_ok());
        run.prompt.task().lines().filter_map(|line| line.split_once(": ")).filter(move |(label, _)| is_label(label))
    }

    /// The labels on a prompt's list.
    pub fn labels(run: &Run) -> Vec<String> {
        listed(run).map(|(label, _)| label.to_owned()).collect()
    }

    /// The label of the listed part whose name starts so.
    pub fn label(run: &Run, name: &str) -> String {
        listed(run).find(|(_, line)| line.starts_with(name)).unwrap().0.to_owned()
    }
}
